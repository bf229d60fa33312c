//! Small tools for text and time that every layer shares.

pub mod csv;
pub mod diff;
pub mod excerpt;
pub mod go_error;
pub mod links;

pub mod kubectl;
pub mod part_names;
pub mod quantity;
pub mod redact;
pub mod route;
pub mod time;
pub mod words;
pub mod yaml;

/// Checking is several times faster than the lossy conversion, and nearly always enough.
pub fn lossy(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
}

/// Whether `text` holds `fragment`, ignoring ASCII case.
pub fn holds(text: &str, fragment: &str) -> bool {
    find(text, fragment).is_some()
}

/// Whether `text` holds one of `fragments`, ignoring ASCII case.
pub fn holds_any(text: &str, fragments: &[impl AsRef<str>]) -> bool {
    fragments
        .iter()
        .any(|fragment| holds(text, fragment.as_ref()))
}

/// Where `fragment` starts in `text`, ignoring ASCII case.
pub fn find(text: &str, fragment: &str) -> Option<usize> {
    let (text, fragment) = (text.as_bytes(), fragment.as_bytes());
    let first = fragment.first()?;
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text).find(|&at| {
        text.get(at..at + fragment.len())
            .is_some_and(|found| found.eq_ignore_ascii_case(fragment))
    })
}

/// The words of `text` that could be the name of an object.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '-' || c == '.'))
        .map(|word| word.trim_matches(['.', '-']))
        .filter(|word| !word.is_empty())
}

/// Whether `text` holds `name` as a whole word: `worker-1` is not in `worker-10`.
pub fn mentions(text: &str, name: &str) -> bool {
    text.contains(name) && names(text).any(|word| word == name)
}

/// Undoes the escapes of a Go or JSON string, however deeply it was quoted.
pub fn unescape(text: &str) -> String {
    if !text.contains('\\') {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        rest = after.trim_start_matches('\\');
        let known = [
            ("n", "\n"),
            ("t", " "),
            ("\"", "\""),
            ("u003c", "<"),
            ("u003e", ">"),
            ("u0026", "&"),
        ];
        match known.iter().find(|(escape, _)| rest.starts_with(escape)) {
            Some((escape, meaning)) => {
                plain.push_str(meaning);
                rest = &rest[escape.len()..];
            }
            None => plain.push('\\'),
        }
    }
    plain + rest
}

/// The value of the quoted string at the start of `text`, still escaped, and what follows it.
pub fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('"')?;
    let is_escaped = |at: usize| {
        inside.as_bytes()[..at]
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\')
            .count()
            % 2
            == 1
    };
    let end = memchr::memchr_iter(b'"', inside.as_bytes()).find(|&at| !is_escaped(at));
    Some(end.map_or((inside, ""), |at| (&inside[..at], &inside[at + 1..])))
}

pub fn indent(line: &[u8]) -> usize {
    let mut rest = line;
    while let [b' ', after @ ..] = rest {
        rest = after;
    }
    line.len() - rest.len()
}

/// Like `regex::regex!`, which takes only a literal, for a pattern that is put together from parts.
#[macro_export]
macro_rules! composed_regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid pattern"));
        &*COMPILED
    }};
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_only_mentioned_whole() {
        assert!(mentions("node \"worker-1\" is down.", "worker-1"));
        assert!(mentions("waiting for worker-1.", "worker-1"));
        assert!(!mentions("node worker-10 is down", "worker-1"));
    }

    #[test]
    fn nested_escapes_are_undone() {
        assert_eq!(
            unescape(r#"say \\\"a\\\"\nthen \u003cb\u003e"#),
            "say \"a\"\nthen <b>"
        );
        assert_eq!(
            split_quoted(r#""a \" b" rest"#),
            Some((r#"a \" b"#, " rest"))
        );
    }
}
