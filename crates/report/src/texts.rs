//! Visits every text of a report, wherever it stands.

use serde_json::Value;

use crate::Report;

impl Report {
    /// Calls `visit` with every text in it, and the name of that text's field.
    pub(crate) fn visit_texts(&self, visit: &mut dyn FnMut(&str, &str)) {
        each_text(
            &mut serde_json::to_value(self).unwrap_or_default(),
            "",
            &mut |field, text| visit(field, text),
        );
    }

    /// With `change` applied to every text in it, given the name of its field.
    pub(crate) fn map_texts(&self, change: &mut dyn FnMut(&str, &str) -> String) -> Option<Self> {
        let mut value = serde_json::to_value(self).ok()?;
        each_text(&mut value, "", &mut |field, text| {
            *text = change(field, text)
        });
        from_value(&value)
    }
}

pub(crate) fn each_text(value: &mut Value, field: &str, each: &mut dyn FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => each(field, text),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| each_text(item, field, each)),
        Value::Object(fields) => fields
            .iter_mut()
            .for_each(|(field, value)| each_text(value, field, each)),
        _ => {}
    }
}

/// By way of text, so that the page's engine holds only one reader of each type.
pub(crate) fn from_value<T: serde::de::DeserializeOwned>(value: &Value) -> Option<T> {
    serde_json::from_slice(value.to_string().as_bytes()).ok()
}
