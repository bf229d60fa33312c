//! Masks the credentials in an object that has been parsed.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{
    MARK, document, encoded::data_url_holds_one, prose_secrets, redact_in_file, replaced,
    structure::Node,
};
use crate::document::Field;

/// Most texts of a cluster's objects repeat.
const MOST_REMEMBERED: usize = 200_000;

/// Wherever a method takes `is_secret`, that says that the object is a Secret even if it states no kind.
#[derive(Default)]
pub struct TreeMasker {
    /// By each text that is no credential as a whole, what takes its place.
    judged: FxHashMap<String, Option<String>>,
}

impl TreeMasker {
    pub fn mask(&mut self, object: &mut Value, is_secret: bool) {
        let mut masked = Vec::new();
        of_json(None, object).visit_values(is_secret, &mut |text, credential| {
            masked.push(self.masked(text, credential))
        });
        replace_values(object, &mut masked.into_iter());
    }

    /// Whether [`Self::mask`] would change anything.
    pub fn finds_any(&mut self, object: Field, is_secret: bool) -> bool {
        let mut has_found = false;
        of_field(None, object).visit_values(is_secret, &mut |text, credential| {
            has_found = has_found || self.masked(text, credential).is_some();
        });
        has_found
    }

    /// `text`, which stands under the key `name`, as it may be shown.
    pub fn under_key(&mut self, name: &str, text: &str) -> String {
        let node = Node {
            key: Some(name),
            text: Some(text.into()),
            children: Vec::new(),
        };
        let mut masked = None;
        node.visit_values(false, &mut |text, credential| {
            masked = self.masked(text, credential)
        });
        masked.unwrap_or_else(|| text.to_owned())
    }

    /// None if it may stay.
    fn masked(&mut self, text: &str, credential: Option<usize>) -> Option<String> {
        if let Some(known) = self.judged.get(text).filter(|_| credential.is_none()) {
            return known.clone();
        }
        let masked = masked(text, credential);
        if credential.is_none() && self.judged.len() < MOST_REMEMBERED {
            self.judged.insert(text.to_owned(), masked.clone());
        }
        masked
    }
}

/// The text of `field`, which is a single value within `object`, as it may be shown.
pub fn shown(object: Field, field: Field, is_secret: bool) -> String {
    let mut shown = None;
    of_field(None, object).visit_values(is_secret, &mut |text, credential| {
        if std::ptr::eq(text, field.text()) {
            shown = masked(text, credential);
        }
    });
    shown.unwrap_or_else(|| field.text().to_owned())
}

fn masked(text: &str, credential: Option<usize>) -> Option<String> {
    let safe = match credential {
        Some(start) => Cow::Owned(format!("{}{MARK}", &text[..start])),
        None if data_url_holds_one(text).is_some() => return None,
        // A text of several lines is a file.
        None if text.contains('\n') => redact_in_file(text, false).into(),
        None => replaced(
            text,
            [prose_secrets(text), document::in_json(text)].concat(),
        ),
    };
    (safe != text).then(|| safe.into_owned())
}

fn of_json<'a>(key: Option<&'a str>, value: &'a Value) -> Node<'a> {
    let (text, children) = match value {
        Value::String(text) => (Some(text.into()), Vec::new()),
        Value::Number(number) => (Some(number.to_string().into()), Vec::new()),
        Value::Array(items) => (None, items.iter().map(|item| of_json(None, item)).collect()),
        Value::Object(entries) => {
            let child = |(key, value): (&'a String, _)| of_json(Some(key), value);
            (None, entries.iter().map(child).collect())
        }
        Value::Null | Value::Bool(_) => (None, Vec::new()),
    };
    Node {
        key,
        text,
        children,
    }
}

fn of_field<'a>(key: Option<&'a str>, field: Field<'a>) -> Node<'a> {
    let children = if field.is_list() {
        field.items().map(|item| of_field(None, item)).collect()
    } else {
        let child = |(key, field)| of_field(Some(key), field);
        field.entries().map(child).collect()
    };
    Node {
        key,
        text: Some(field.text())
            .filter(|text| !text.is_empty())
            .map(Cow::Borrowed),
        children,
    }
}

/// `masked` has an entry for each value that [`of_json`] gives a text, in the same order.
fn replace_values(value: &mut Value, masked: &mut impl Iterator<Item = Option<String>>) {
    match value {
        Value::String(_) | Value::Number(_) => {
            if let Some(safe) = masked.next().flatten() {
                *value = safe.into();
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| replace_values(item, masked)),
        Value::Object(entries) => entries
            .values_mut()
            .for_each(|value| replace_values(value, masked)),
        Value::Null | Value::Bool(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_known_by_the_name_beside_or_before_it() {
        let object = |secret: &str| {
            json!({"env": [{"name": "DB_PASSWORD", "value": secret}, {"name": "MODE", "value": "hunter22"}],
                "args": ["--password", secret, "--port", "80"], "password": secret, "secretName": "db-login"})
        };
        let mut masked = object("hunter22");
        TreeMasker::default().mask(&mut masked, false);
        assert_eq!(masked, object(MARK));
    }

    #[test]
    fn a_file_in_a_data_url_is_judged_whole() {
        let urls = [
            "data:,user%3Dbob%0Apassword%3D'hunter22'%0A",
            "data:;base64,cGFzc3dvcmQ9aHVudGVyMjI=",
            "data:,KEY%3D'a'",
            "data:;base64,YT1i",
        ];
        assert_eq!(
            urls.map(data_url_holds_one),
            [true, true, false, false].map(Some)
        );
    }
}
