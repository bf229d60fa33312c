//! What a value looks like, where its surroundings leave in doubt whether it is a credential.

use regex::regex;

use super::MARK;

/// A value is judged by its start, so that a text of labels alone is not read once for each.
pub(super) const JUDGED: usize = 300;

/// What follows `password:`, `--token` or `Bearer` in error messages.
const WORDS: &str = "and authentication cannot context could dial error expired failed false flag for get has invalid is \
    missing must nil no none not null oauth2 open option or post required secret secrets status the to token true \
    unable unauthorized unexpected was";

/// What people write after `password:` to say how it is.
const STATES: &str = "accepted changed denied empty incorrect mismatch ok okay rejected reset revoked rotated unchanged \
    unknown unset updated valid verified wrong";

/// Words of an error message, bare punctuation, and marks of an earlier redaction.
pub(super) fn is_harmless(value: &str) -> bool {
    let word = value.trim_end_matches([':', '.', '…', '`']);
    let is_error_code = ["Invalid", "Expired", "AccessDenied"]
        .iter()
        .any(|start| word.starts_with(start))
        && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_syntax = matches!(
        word,
        "" | "|" | "|-" | "{" | "{}" | "[" | "[]" | "<nil>" | "<none>"
    );
    // In some places a value ends at a bracket.
    let is_mark = word == MARK || Some(word) == MARK.strip_suffix(']');
    is_error_code
        || is_syntax
        || is_mark
        || WORDS
            .split(' ')
            .chain(STATES.split(' '))
            .any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether it only says where a credential is: a path, a variable, a digest or a nested structure.
pub(super) fn is_reference(value: &str) -> bool {
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| value.starts_with(start));
    let is_path = starts_with_any(&["/", "./", "../", "~/"])
        && !value.contains(|c: char| c.is_ascii_uppercase());
    let is_file = [".key", ".pem", ".crt", ".json", ".yaml"]
        .iter()
        .any(|ending| value.ends_with(ending));
    // As in a command that the reader is to fill in.
    let is_placeholder = regex!(r"^[A-Z]{2,12}(?:_[A-Z]{2,12})+$").is_match(value);
    is_path
        || is_file
        || is_placeholder
        || starts_with_any(&[
            "${", "$(", "(*", "{", "[", "map[", "sha256:", "http://", "https://",
        ])
}

/// Whether all of it stands for a value that is kept elsewhere, as a pod, a template and `oc describe` write that.
pub(super) fn is_substitution(value: &str) -> bool {
    regex!(r"^(?:\$\([\w.-]+\)|\$\{\{?[\w.-]+\}?\}|<set(?: to the key .*)?)$").is_match(value)
}

/// A port, a count, a length of time or an HTTP status.
pub(super) fn is_small_number(value: &str) -> bool {
    value.len() < 6 && value.trim_end_matches([':', '.']).parse::<u32>().is_ok()
}

pub(super) fn has_both_cases(value: &str) -> bool {
    value.contains(char::is_uppercase) && value.contains(char::is_lowercase)
}

/// Whether it reads as an object's name, perhaps after its kind and namespace: lower case, in parts, one of them a word.
///
/// `hunter2` is a valid name too, but people hardly name objects so, and often choose such passwords.
pub(super) fn is_name(value: &str) -> bool {
    let name = value
        .strip_prefix("Secret/")
        .unwrap_or(value)
        .trim_matches(['(', ')', '<', '>', ']', '}', '.', ':']);
    let parts = || name.split(['-', '.', '/']);
    let is_valid = |part: &str| {
        part.bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let is_word = |part: &str| {
        part.bytes().all(|byte| byte.is_ascii_lowercase())
            && !part.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    parts().count() > 1
        && parts().all(|part| is_valid(part) && !is_random(part))
        && parts().any(is_word)
}

/// Whether it stands out from the words of a sentence, by digits or signs among its letters.
pub(super) fn is_made_up(value: &str) -> bool {
    let word = value.trim_end_matches(['.', ',', ';', '!', ')', ']', '}']);
    let is_mixed = word.contains(|c: char| c.is_ascii_alphabetic())
        && word.contains(|c: char| c.is_ascii_digit() || "!@#$%^+~".contains(c));
    // A colon or an equals sign within makes it the next part of a message, a time or an address.
    let is_one_word = !word.trim_end_matches('=').contains([':', '=', ' ', '(']);
    word.len() >= 6
        && is_mixed
        && is_one_word
        && !is_name(word)
        && !is_reference(word)
        && !is_harmless(word)
}

/// Whether it holds a long run of letters and digits in which they alternate as they do in no name.
pub(super) fn is_random(value: &str) -> bool {
    value
        .split(|c: char| !c.is_ascii_alphanumeric())
        .any(|run| {
            let changes = run
                .as_bytes()
                .windows(2)
                .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
            run.len() >= 16 && changes.count() >= 3
        })
}
