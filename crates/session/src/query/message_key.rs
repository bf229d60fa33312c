//! Tells which log lines say the same.

use std::hash::Hasher;

use import::logs::fold::LONGEST_LINE;
use rustc_hash::FxHasher;

/// Equal for lines that differ only in numbers and in names with a hyphen, which Kubernetes generates. All other words
/// count, since a wrapped error has its cause at the end.
pub(super) fn message_key(body: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    let words = body[..body.len().min(LONGEST_LINE)]
        .split(|byte| !(byte.is_ascii_alphanumeric() || *byte == b'-'));
    for word in words.filter(|word| !word.is_empty() && word.iter().all(u8::is_ascii_alphabetic)) {
        hasher.write(word);
    }
    hasher.finish()
}
