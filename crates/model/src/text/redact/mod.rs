//! Removes credentials from text that may be shown or shared.
//!
//! Each submodule knows one way in which a credential gives itself away, and returns where such ones lie.

mod assigned;
pub mod document;
mod encoded;
mod outline;
mod prefixed;
mod shapes;
mod structure;
#[cfg(test)]
mod tests;
pub mod tree;
mod user_info;
mod value;

use crate::Order;
use std::{borrow::Cow, ops::Range};

use regex::regex;

use encoded::{base64_decoded, encoded_secrets};

pub use encoded::{data_url_holds_one, percent_decoded};

pub const MARK: &str = "[redacted]";

/// `text` with [`MARK`] in place of each credential, also URL- and base64-encoded ones.
pub fn redact(text: &str) -> Cow<'_, str> {
    replaced(
        text,
        [prose_secrets(text), document::in_message(text)].concat(),
    )
}

/// The same for the whole text of a file, whose structure marks credentials too. `is_secret` says that an object which
/// states no kind is a Secret.
pub fn redact_in_file(text: &str, is_secret: bool) -> String {
    let by_structure = replaced(text, document::secrets(text, is_secret));
    redact_lines_of_file(&by_structure).into_owned()
}

/// What is left to do for lines of a file once [`document::secrets`] are gone. Values that are text in base64 go too.
pub fn redact_lines_of_file(lines: &str) -> Cow<'_, str> {
    let value =
        regex!(r#"(?m)(?:: +"?|":")([A-Za-z0-9+/]{6,}={1,2}|(?:[A-Za-z0-9+/]{4}){2,})(?:"|\r?$)"#);
    let is_text = |value: &regex::Match| {
        base64_decoded(&value.as_str().replace('=', "A"))
            .iter()
            .all(|byte| matches!(byte, b' '..=b'~' | b'\n' | 0))
    };
    let values = value.captures_iter(lines).filter_map(|found| found.get(1));
    let mut secrets = prose_secrets(lines);
    secrets.extend(values.filter(is_text).map(|value| value.range()));
    replaced(lines, secrets)
}

/// `text` with [`MARK`] in place of `secrets`, which may overlap.
pub fn replaced(text: &str, mut secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    secrets.retain(|secret| !secret.is_empty());
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    secrets.order_by_key(|secret| secret.start);
    let (mut safe, mut done) = (String::new(), 0);
    for secret in secrets {
        if secret.start >= done {
            safe.push_str(&text[done..secret.start]);
            safe.push_str(MARK);
        }
        done = done.max(secret.end);
    }
    Cow::Owned(safe + &text[done..])
}

fn prose_secrets(text: &str) -> Vec<Range<usize>> {
    [plain_secrets(text), encoded_secrets(text, 2)].concat()
}

fn plain_secrets(text: &str) -> Vec<Range<usize>> {
    [
        assigned::secrets,
        prefixed::secrets,
        shapes::secrets,
        user_info::secrets,
    ]
    .iter()
    .flat_map(|secrets| secrets(text))
    .collect()
}

/// Where `part`, which was cut from `text`, lies in it.
fn range_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}
