//! Fills a signature's wording with captured text.

use std::collections::BTreeMap;

use model::{
    IntoMap, Platform,
    text::{excerpt::clip, words},
};

pub type Values = BTreeMap<String, String>;

/// Replaces `{name}` and `{name|fallback}`. Within backticks a value becomes one shell word.
pub fn fill(template: &str, values: &Values) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(at) = rest.find(['{', '}']) {
        filled.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        let placeholder = if brace == "{" && !after.starts_with('{') {
            after.split_once('}')
        } else {
            None
        };
        let Some((placeholder, after)) = placeholder else {
            filled.push_str(brace);
            rest = after.strip_prefix(brace).unwrap_or(after);
            continue;
        };
        let (name, fallback) = placeholder.split_once('|').unwrap_or((placeholder, ""));
        let in_command = filled.matches('`').count() % 2 == 1;
        filled.push_str(&match values.get(name).map(|value| clip(value, 200)) {
            Some(value) if in_command && is_within_quotes(&filled) => value.replace(
                |c: char| !(c.is_alphanumeric() || "-_./:@= ".contains(c)),
                "",
            ),
            Some(value) if in_command => words::shell(&value),
            Some(value) => words::prose(&value),
            // Most hosts are VMs.
            None if placeholder == "VM" => placeholder.to_owned(),
            None => fallback.to_owned(),
        });
        rest = after;
    }
    filled + rest
}

/// `template` as it reads without an input: each value that has no fallback is left out as `…`.
pub fn outline(template: &str) -> String {
    let values = regex::regex!(r"\{(\w+)\}")
        .captures_iter(template)
        .filter(|found| &found[1] != "VM")
        .map(|found| (found[1].to_owned(), "…".to_owned()));
    fill(template, &values.into_map())
}

/// Advice that starts with a tag such as `[AWS, GCP]` holds only there.
pub fn for_platform(advice: &str, platform: Option<&Platform>) -> Option<String> {
    let Some((tag, rest)) = advice
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("] "))
    else {
        return Some(advice.to_owned());
    };
    match platform {
        Some(platform) => tag
            .split(',')
            .any(|name| platform.is(name.trim()))
            .then(|| rest.to_owned()),
        None => Some(format!("On {tag}: {rest}")),
    }
}

/// Quoting a value inside a quoted word would end the quotes instead.
fn is_within_quotes(filled: &str) -> bool {
    let command = filled.rsplit('`').next().unwrap_or_default();
    let open_quote = command
        .replace("\\'", "")
        .chars()
        .fold(None, |open, c| match (open, c) {
            (None, '\'' | '"') => Some(c),
            (Some(quote), _) if quote == c => None,
            _ => open,
        });
    open_quote.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_cannot_break_out_of_a_command() {
        let values = Values::from([("vm".to_owned(), "a'; `rm` $x".to_owned())]);
        assert_eq!(
            fill("{vm}: `get {vm} '{vm}' {{.x}} {zone|any}`", &values),
            r"a'; 'rm' $x: `get 'a'\''; rm $x' 'a rm x' {.x} any`"
        );
    }

    #[test]
    fn tagged_advice_shows_on_its_platforms() {
        let on = |name: Option<&str>| {
            for_platform(
                "[AWS, GCP] Look.",
                name.and_then(Platform::recognise).as_ref(),
            )
        };
        assert_eq!(
            [on(Some("gcp")), on(Some("azure")), on(None)],
            [
                Some("Look.".into()),
                None,
                Some("On AWS, GCP: Look.".into())
            ]
        );
    }
}
