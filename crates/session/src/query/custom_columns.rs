//! Columns of the user's own, as `oc get -o custom-columns` takes them.

use model::document::jsonpath::{self, Path};
use serde_json::Value;

use super::columns::NONE;

/// `NAME:.a.b,OTHER:.c`. The error is for the user.
pub fn parse(mut text: &str) -> Result<Vec<(String, Path)>, String> {
    let mut columns = Vec::new();
    while !text.is_empty() {
        let (column, rest) = text.split_at(jsonpath::find_bare(text, ",").unwrap_or(text.len()));
        let unexpected = || {
            format!("unexpected custom-columns spec: {column}, expected <header>:<json-path-expr>")
        };
        let (name, path) = column.split_once(':').ok_or_else(unexpected)?;
        columns.push((name.to_owned(), Path::parse(path)?));
        text = rest.trim_start_matches(',');
    }
    Ok(columns)
}

pub fn cell(path: &Path, item: &Value) -> String {
    let found = path.follow(item).unwrap_or_default();
    if found.is_empty() {
        NONE.to_owned()
    } else {
        found
            .into_iter()
            .map(as_go_prints)
            .collect::<Vec<_>>()
            .join(",")
    }
}

fn as_go_prints(value: &Value) -> String {
    match value {
        Value::Null => "<nil>".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(as_go_prints).collect::<Vec<_>>().join(" ")
        ),
        Value::Object(entries) => {
            let entries: Vec<String> = entries
                .iter()
                .map(|(key, value)| format!("{key}:{}", as_go_prints(value)))
                .collect();
            format!("map[{}]", entries.join(" "))
        }
        other => other.to_string(),
    }
}
