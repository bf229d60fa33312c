//! The JSONPath of printer columns: `.a.b`, `.a\.b`, `['a.b']`, `[0]`, `[*]` and `[?(@.type=="Ready")]`.

use super::Field;

pub(crate) fn select<'a>(object: Field<'a>, path: &str) -> Vec<Field<'a>> {
    let (mut found, mut rest) = (vec![object], path.trim_matches(['{', '}', '$']));
    while !rest.is_empty() && !found.is_empty() {
        let fields = std::mem::take(&mut found).into_iter();
        if let Some((inside, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            found.extend(fields.flat_map(|field| subscript(field, inside)));
            rest = after;
            continue;
        }
        rest = rest.trim_start_matches(['.', '[']);
        let end = rest
            .match_indices(['.', '['])
            .map(|(at, _)| at)
            .find(|&at| !rest[..at].ends_with('\\'))
            .unwrap_or(rest.len());
        let key = rest[..end].replace('\\', "");
        found.extend(fields.map(|field| field.get(&key)).filter(|field| field.exists()));
        rest = &rest[end..];
    }
    found
}

fn subscript<'a>(field: Field<'a>, inside: &str) -> Vec<Field<'a>> {
    let unquoted = |text: &'_ str| text.trim().trim_matches(['"', '\'']).to_owned();
    if let Some((key, wanted)) =
        inside.strip_prefix("?(@.").and_then(|test| test.trim_end_matches(')').split_once("=="))
    {
        return field.items().filter(|item| item.at(key.trim()).text() == unquoted(wanted)).collect();
    }
    match inside.trim_end_matches(':').parse::<isize>() {
        Ok(-1) => field.items().last().into_iter().collect(),
        Ok(index) => field.items().nth(index.unsigned_abs()).into_iter().collect(),
        Err(_) if inside == "*" => field.items().collect(),
        Err(_) => vec![field.get(&unquoted(inside).replace('\\', ""))],
    }
}

/// All texts at `path`, joined by commas.
pub(crate) fn text(object: Field, path: &str) -> String {
    select(object, path).into_iter().flat_map(Field::items).map(Field::text).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use crate::document::{Source, json};

    #[test]
    fn reads_the_forms_that_printer_columns_use() {
        let text = r#"{"l": {"a.b/c": "x"}, "c": [{"type": "A", "s": "1"}, {"type": "B", "s": "2"}]}"#;
        let (path, value) = ("".into(), json::parse(text).unwrap());
        let source = Source::new(&path, text, 1);
        for (path, expected) in [
            (r".l.a\.b/c", "x"),
            (".l['a.b/c']", "x"),
            (r#".c[?(@.type=="B")].s"#, "2"),
            (".c[*].s", "1,2"),
            (".c[0].s", "1"),
            (".c[", ""),
            (".no.such", ""),
        ] {
            assert_eq!(super::text(source.field(&value), path), expected, "{path}");
        }
    }
}
