//! Credentials under URL-encoding or base64.

use std::ops::Range;

use crate::text::holds_any;
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{plain_secrets, range_of};

/// Runs of URL-encoding or base64 that hide a credential, up to `depth` encodings deep.
pub(super) fn encoded_secrets(text: &str, depth: u8) -> Vec<Range<usize>> {
    let hides_secret = |decoded: &[u8]| {
        let inner = String::from_utf8_lossy(decoded);
        holds_any(&inner, &["\"auths\"", "PRIVATE KEY"])
            || !plain_secrets(&inner).is_empty()
            || (depth > 1 && !encoded_secrets(&inner, depth - 1).is_empty())
    };
    let in_url = |c: char| !c.is_whitespace() && c != '"' && c != '\'';
    let in_base64 = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    let urls = runs(text, in_url).filter(|run| {
        let word = &text[run.clone()];
        word.contains('%') && hides_secret(&percent_decoded(word))
    });
    let base64 = runs(text, in_base64).filter(|run| {
        let word = &text[run.clone()];
        // Digests and paths have no capitals, and encoded text has many.
        let may_be_text = word.len() >= 20 && word.bytes().any(|byte| byte.is_ascii_uppercase());
        // A line of a wrapped key is long and mixed; any other run may start at any offset of its encoding.
        is_key_material(word)
            || (may_be_text && (0..4).any(|skip| hides_secret(&base64_decoded(&word[skip..]))))
    });
    urls.chain(base64).collect()
}

fn is_key_material(word: &str) -> bool {
    let share =
        |class: fn(&u8) -> bool| word.bytes().filter(class).count() * 100 / word.len().max(1);
    word.len() >= 60 && share(u8::is_ascii_uppercase) >= 25 && share(u8::is_ascii_lowercase) >= 15
}

fn runs(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    text.split(move |c| !belongs(c))
        .filter(|run| run.len() >= 8)
        .map(move |run| range_of(run, text))
}

pub(super) fn base64_decoded(word: &str) -> Vec<u8> {
    STANDARD_NO_PAD
        .decode(&word[..word.len() / 4 * 4])
        .unwrap_or_default()
}

pub fn percent_decoded(word: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(word).collect()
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
        // A URL within this one is not followed, so that no text can exhaust the stack.
        (file.is_empty() && !data.is_empty())
            || regex::regex!(r"data:\S*,").is_match(&file)
            || super::redact_in_file(&file, false) != file
    }))
}
