//! Removes credentials from text that may be shown or shared.
//!
//! Each submodule knows one way in which a credential gives itself away, and returns where such ones lie.

mod assigned;
mod encoded;
mod prefixed;
mod shapes;
#[cfg(test)]
mod tests;
pub mod tree;
mod user_info;
mod value;

use std::{borrow::Cow, ops::Range};

use regex::regex;

use encoded::{base64_decoded, encoded_secrets};

pub use encoded::percent_decoded;

pub const MARK: &str = "[redacted]";

/// `text` with [`MARK`] in place of each credential, also URL- and base64-encoded ones.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut secrets = plain_secrets(text);
    secrets.extend(encoded_secrets(text, 2));
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    secrets.sort_by_key(|secret| secret.start);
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

/// The same for text from a file, where the values of Secrets go too: base64 of text, or of anything if `of_secrets`.
pub fn redact_in_file(text: &str, of_secrets: bool) -> String {
    let value =
        regex!(r#"(?m)(: +"?|":")([A-Za-z0-9+/]{6,}={1,2}|(?:[A-Za-z0-9+/]{4}){2,})("|\r?$)"#);
    let masked = |found: &regex::Captures| {
        let is_text = base64_decoded(&found[2].replace('=', "A"))
            .iter()
            .all(|byte| matches!(byte, b' '..=b'~' | b'\n' | 0));
        let is_no_word = found[2].contains(['=', '+', '/'])
            || (found[2].contains(char::is_uppercase) && found[2].contains(char::is_numeric));
        let is_secret = is_text || (of_secrets && is_no_word);
        if is_secret {
            format!("{}{MARK}{}", &found[1], &found[3])
        } else {
            found[0].to_owned()
        }
    };
    value.replace_all(&redact(text), masked).into_owned()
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
