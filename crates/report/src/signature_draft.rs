//! The start of a team's signature, from one line that someone has pinned.

use model::{log_header::Header, text::words::capitalised};
use serde_json::Value;

const MOST_WORDS: usize = 8;

/// The part of a line that is likeliest to be the same on any cluster: the last run of three or
/// more plain words in its message, or else the longest run.
pub fn fragment(line: &str) -> String {
    let message = Header::parse(line.as_bytes()).message();
    let is_plain =
        |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == '\'');
    let clauses: Vec<Vec<&str>> = message
        .split([':', ',', ';', '"', '(', ')'])
        .map(|clause| clause.split(' ').collect())
        .collect();
    let runs = clauses
        .iter()
        .flat_map(|words| words.split(|word| !is_plain(word)));
    // An error ends in its cause, so three words there say more than many before.
    let best = runs.max_by_key(|run| run.len().min(3)).unwrap_or_default();
    best[..best.len().min(MOST_WORDS)].join(" ")
}

/// A pack that loads as it is, with the places to write in.
pub fn pack(fragment: &str, line: &str) -> String {
    // A JSON string is a valid TOML string too.
    let quoted = |text: &str| Value::from(text).to_string();
    let words: Vec<String> = fragment
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
        .collect();
    let name = if words.is_empty() {
        "our-fault".to_owned()
    } else {
        words[..words.len().min(5)].join("-")
    };
    let title = capitalised(&fragment.replace(['{', '}', '`'], ""));
    format!(
        "version = 1\nname = \"our team\"\n\n[[signature]]\nname = {}\ncontains = [{}]\ntitle = {}\n\
        summary = \"Say here what this means: {{error}}.\"\nnext_steps = [\"Say \
            here what to do about it.\"]\nexamples = [{}]\n",
        quoted(&name),
        quoted(fragment),
        quoted(&title),
        quoted(line)
    )
}
