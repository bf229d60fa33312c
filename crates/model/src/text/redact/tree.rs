//! Masks the credentials in an object that is JSON. A value is judged together with the name that it stands under.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{
    MARK,
    encoded::{base64_decoded, percent_decoded},
    redact, redact_in_file,
};

/// Most texts of a cluster's objects repeat.
const MOST_REMEMBERED: usize = 200_000;

const SHORTEST_PIN: usize = 6;

#[derive(Default)]
pub struct TreeMasker {
    /// By `name: text`, what takes the text's place.
    judged: FxHashMap<String, Option<String>>,
    labelled: String,
}

impl TreeMasker {
    pub fn mask(&mut self, object: &mut Value, is_secret: bool) {
        if is_secret {
            let holders = ["/data", "/stringData", "/metadata/annotations"];
            for holder in holders {
                let entries = object
                    .pointer_mut(holder)
                    .and_then(Value::as_object_mut)
                    .into_iter()
                    .flatten();
                // Some annotations hold a copy of the whole Secret.
                let hidden = entries
                    .filter(|(_, value)| holder != holders[2] || value.to_string().contains('{'));
                hidden.for_each(|(_, value)| *value = MARK.into());
            }
        }
        self.mask_under("", object);
    }

    fn mask_under(&mut self, name: &str, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Some(safe) = self.judge(name, text) {
                    *text = safe;
                }
            }
            Value::Number(number) => {
                // Shorter ones are ports, counts and lengths of time.
                let digits = Some(number.to_string()).filter(|digits| digits.len() >= SHORTEST_PIN);
                if digits.is_some_and(|digits| self.judge(name, &digits).is_some()) {
                    *value = MARK.into();
                }
            }
            Value::Array(items) => {
                let mut flag = String::new();
                for item in items {
                    // As in `["--password", "x"]`.
                    let own = item
                        .as_str()
                        .filter(|text| text.starts_with('-') && !text.contains(['=', ' ']));
                    let own = own.unwrap_or_default().to_owned();
                    self.mask_under(
                        if flag.is_empty() || !own.is_empty() {
                            name
                        } else {
                            &flag
                        },
                        item,
                    );
                    flag = own;
                }
            }
            Value::Object(entries) => {
                // As a variable or a header has it.
                let own_name = entries
                    .get("value")
                    .and(entries.get("name"))
                    .and_then(Value::as_str)
                    .map(str::to_owned);
                for (key, value) in entries {
                    let label = match &own_name {
                        Some(name) if key == "value" => name,
                        _ => key,
                    };
                    self.mask_under(label, value);
                }
            }
            _ => {}
        }
    }

    /// None if it may stay.
    pub fn judge(&mut self, name: &str, text: &str) -> Option<String> {
        if let Some(holds_one) = data_url_holds_one(text) {
            return holds_one.then(|| format!("data:,{MARK}"));
        }
        self.labelled.clear();
        self.labelled.extend([name, ": ", text]);
        if let Some(known) = self.judged.get(&self.labelled) {
            return known.clone();
        }
        // A text of several lines is a file, which may hold a Secret.
        let safe = if text.contains('\n') {
            redact_in_file(&self.labelled, false).into()
        } else {
            redact(&self.labelled)
        };
        let own_part = || {
            safe.strip_prefix(&self.labelled[..name.len() + 2])
                .unwrap_or(MARK)
                .to_owned()
        };
        let safe = (safe != self.labelled).then(own_part);
        if self.judged.len() < MOST_REMEMBERED {
            self.judged.insert(self.labelled.clone(), safe.clone());
        }
        safe
    }
}

/// Whether a file that is written as a `data:` URL has a credential, or cannot be looked into. None for any other text.
pub fn data_url_holds_one(text: &str) -> Option<bool> {
    let (header, data) = text
        .strip_prefix("data:")?
        .split_once(',')
        .filter(|(header, _)| !header.contains(' ') && text.is_ascii())?;
    let bytes = if header.ends_with("base64") {
        base64_decoded(data.trim_end_matches('='))
    } else {
        percent_decoded(data)
    };
    Some(String::from_utf8(bytes).map_or(true, |file| {
        (file.is_empty() && !data.is_empty()) || redact(&file) != file
    }))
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
