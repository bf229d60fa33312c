//! Finds private names under the encodings that hide where a word starts, or all of it.

use base64::{Engine, engine::general_purpose::STANDARD};
use regex::{Captures, Regex, regex};

/// What takes the place of binary data, such as a certificate, whose names cannot be replaced.
const BINARY: &str = "[encoded]";

/// The escapes of URLs, JSON, Go and systemd. The group is the character's code.
fn escape() -> &'static Regex {
    regex!(r"(?:%(?:25)?|\\+x|\\+u00)([0-9A-Fa-f]{2})|\\+[nrt.]")
}

pub(super) fn ends_with_escape(text: &str) -> bool {
    let tail = &text.as_bytes()[text.len().saturating_sub(6)..];
    let tail = model::text::lossy(tail);
    escape()
        .find_iter(&tail)
        .any(|found| found.end() == tail.len())
}

/// `text` with `change` applied to each piece between its escapes.
pub(super) fn between_escapes(text: &str, change: &mut dyn FnMut(&str) -> String) -> String {
    let (mut changed, mut done) = (String::new(), 0);
    for found in escape().find_iter(text) {
        changed += &change(&text[done..found.start()]);
        changed += found.as_str();
        done = found.end();
    }
    changed + &change(&text[done..])
}

/// `text` without the escapes of those signs that may stand within a name or an address.
pub(super) fn with_plain_signs(text: &str) -> String {
    let plain = |found: &Captures| {
        let code = found
            .get(1)
            .and_then(|code| u8::from_str_radix(code.as_str(), 16).ok());
        match code {
            Some(sign) if b"-._:@/=,".contains(&sign) => char::from(sign).to_string(),
            None if found[0].ends_with('.') => ".".to_owned(),
            _ => found[0].to_owned(),
        }
    };
    escape().replace_all(text, plain).into_owned()
}

/// `text` with `change` applied to each text that it holds in base64.
pub(super) fn within_base64(text: &str, change: &mut dyn FnMut(&str) -> String) -> String {
    let changed = |found: &Captures| {
        let run = &found[0];
        let share = |class: fn(&u8) -> bool| run.bytes().filter(class).count() * 100 / run.len();
        match STANDARD
            .decode(run)
            .ok()
            .and_then(|bytes| String::from_utf8(bytes).ok())
        {
            Some(plain) => STANDARD.encode(change(&plain)),
            None if run.len() >= 40
                && share(u8::is_ascii_uppercase) >= 25
                && share(u8::is_ascii_lowercase) >= 15 =>
            {
                BINARY.to_owned()
            }
            None => run.to_owned(),
        }
    };
    regex!(r"[A-Za-z0-9+/]{10,}={0,2}")
        .replace_all(text, changed)
        .into_owned()
}
