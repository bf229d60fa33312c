//! Writes block YAML with sorted keys, as `oc` does.

use serde_json::Value;

pub fn write(value: &Value) -> String {
    lines(value).into_iter().map(|line| line + "\n").collect()
}

fn lines(value: &Value) -> Vec<String> {
    let indented = |lines: Vec<String>, first: &'static str, rest: &'static str| {
        lines
            .into_iter()
            .enumerate()
            .map(move |(index, line)| format!("{}{line}", if index == 0 { first } else { rest }))
    };
    let entry = |(key, value): (&String, &Value)| match value {
        Value::Object(entries) if !entries.is_empty() => [format!("{key}:")]
            .into_iter()
            .chain(indented(lines(value), "  ", "  "))
            .collect(),
        Value::Array(items) if !items.is_empty() => [format!("{key}:")]
            .into_iter()
            .chain(lines(value))
            .collect(),
        _ => vec![format!("{key}: {}", scalar(value))],
    };
    match value {
        Value::Object(entries) if !entries.is_empty() => entries.iter().flat_map(entry).collect(),
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .flat_map(|item| indented(lines(item), "- ", "  "))
            .collect(),
        _ => vec![scalar(value)],
    }
}

fn scalar(value: &Value) -> String {
    let is_word = |text: &&str| {
        text.starts_with(char::is_alphabetic)
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || "-./".contains(c))
    };
    value
        .as_str()
        .filter(is_word)
        .filter(|word| !["True", "False", "null"].contains(word))
        .map_or_else(|| value.to_string(), str::to_owned)
}
