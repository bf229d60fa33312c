//! Writes YAML as `oc` does. The YAML crates write version 1.2, whose bare `on` or time reads back as another type in
//! the tools that this output is given to.

use regex::regex;
use serde_json::Value;

use super::excerpt::is_unprintable;

pub fn write(value: &Value) -> String {
    let mut text = String::new();
    append(value, 0, &mut text);
    text
}

/// Goes on in the line that `text` ends in. Further lines are indented by `depth`.
fn append(value: &Value, depth: usize, text: &mut String) {
    let start_line = |is_first: bool, text: &mut String| {
        text.extend(std::iter::repeat_n(' ', if is_first { 0 } else { depth }))
    };
    match value {
        Value::Object(entries) if !entries.is_empty() => {
            for (index, (key, value)) in entries.iter().enumerate() {
                start_line(index == 0, text);
                text.push_str(&one_line(key));
                let below = match value {
                    Value::Object(entries) if !entries.is_empty() => Some(depth + 2),
                    Value::Array(items) if !items.is_empty() => Some(depth),
                    _ => None,
                };
                text.push_str(&below.map_or(": ".to_owned(), |depth| format!(":\n{:depth$}", "")));
                append(value, below.unwrap_or(depth + 2), text);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                start_line(index == 0, text);
                text.push_str("- ");
                append(item, depth + 2, text);
            }
        }
        Value::String(lines) if fits_a_block(lines) => {
            text.push_str(if lines.ends_with('\n') { "|\n" } else { "|-\n" });
            for line in lines.lines() {
                start_line(line.is_empty(), text);
                text.extend([line, "\n"]);
            }
        }
        Value::String(line) => text.extend([&one_line(line), "\n"]),
        other => text.extend([&other.to_string(), "\n"]),
    }
}

fn needs_an_escape(c: char) -> bool {
    is_unprintable(c)
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

fn fits_a_block(text: &str) -> bool {
    let has_plain_ends = !text.starts_with(char::is_whitespace) && !text.ends_with("\n\n");
    text.contains('\n')
        && has_plain_ends
        && !text.contains(|c| needs_an_escape(c) && c != '\n' && c != '\t')
}

fn one_line(text: &str) -> String {
    let word = regex!(r"^(?i:~|=|<<|null|y|n|yes|no|on|off|true|false|[-+]?\.(?:inf|nan))$");
    let number = regex!(
        r"^[-+]?(?i:0[xob][0-9a-f_]+|[0-9_]*(?::[0-5]?[0-9])*\.?[0-9_]*(?:[0-9.]e[-+]?[0-9]+)?)$"
    );
    let time = regex!(r"^[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt ] *[0-9]{1,2}:.*)?$");
    let has_syntax = text.starts_with([
        ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`', ' ',
    ]) || ["- ", "? ", "---", "..."]
        .iter()
        .any(|start| text.starts_with(start))
        || text == "?"
        || text.ends_with([':', ' '])
        || text.contains(": ")
        || text.contains(" #");
    if text.contains(needs_an_escape)
        || word.is_match(text)
        || number.is_match(text)
        || time.is_match(text)
    {
        let escaped = |c: char| {
            if needs_an_escape(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        };
        Value::from(text).to_string().chars().map(escaped).collect()
    } else if has_syntax {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn texts_that_look_like_something_else_are_quoted() {
        let value = serde_json::json!({
            "a": ["on", "1.5", "10.0.0.1", "2025-03-10T09:00:00Z", "", "it's: so", "x\n\n y\n", {"b": [], "c": {"d": 1}}],
            "y": "\u{1b}\n",
        });
        let expected = "a:\n- \"on\"\n- \"1.5\"\n- 10.0.0.1\n- \"2025-03-10T09:00:00Z\"\n- \"\"\n- 'it''s: so'\n- |\n  x\n\n   y\n\
            - b: []\n  c:\n    d: 1\n\"y\": \"\\u001b\\n\"\n";
        assert_eq!(super::write(&value), expected);
    }
}
