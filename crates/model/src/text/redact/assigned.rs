//! Credentials known by their label: `DB_PASS=…`, `"apiKey": "…"`, `--token …`, `<password>…`.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::AhoCorasick;
use regex::regex;

use super::value::{JUDGED, is_harmless, is_made_up, is_name, is_random, is_reference};
use crate::{
    composed_regex,
    text::{excerpt::head, holds},
};

/// What a label says about its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    /// A credential that a person chose, so it may hold any sign.
    Password,
    /// A credential that a program made.
    Token,
    /// A credential, or the name of the object that holds one.
    Secret,
    /// Mostly the key of a map, a taint or a queue.
    Key,
}

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tie {
    /// By `=`, quotes, a flag or a tag: it is the value for sure.
    Firm,
    /// By a colon, after which a message may simply go on.
    Colon,
    /// By a space, as in a sentence.
    Space,
}

/// Every label has one of these words at or near its end.
const ENDINGS: &str = "password passwd passphrase pass pwd pw hash token secret credential credentials creds auth \
    signature key session psk otp jwt community";
/// How far from the end that word may be, as in `PASSWORD_OF_DB`.
const LONGEST_SUFFIX: usize = 20;
const TOKEN_KEYS: &str = "access account activation admin api app application auth client consumer encryption \
    integration licence license master preshared private routing secret service session shared signing subscription";
const TOKEN_SECRETS: &str =
    "api app bind client consumer cookie credential hmac jwt session shared";
const NO_PASSWORDS: &str = "askpass bypass compass surpass";
/// Secrets whose usual name is a single word.
const SECRET_NAMES: &str = "certs credentials creds etcd htpasswd kubeadmin kubeconfig tls";

pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
    static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(ENDINGS.split(' '))
            .expect("a few short words")
    });
    let mut secrets: Vec<Range<usize>> = Vec::new();
    for ending in FINDER.find_overlapping_iter(text) {
        let suffix = head(&text[ending.end()..], LONGEST_SUFFIX).find(|c| !is_in_label(c));
        if let Some(suffix) = suffix
            && secrets.last().is_none_or(|last| last.end <= ending.start())
        {
            secrets.extend(secret_after(text, ending.end() + suffix));
        }
    }
    secrets
}

fn is_in_label(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The credential that follows the label which ends at `end`, if there is one.
fn secret_after(text: &str, end: usize) -> Option<Range<usize>> {
    let (before, after) = text.split_at(end);
    let (before, name) = before.split_at(before.trim_end_matches(is_in_label).len());
    let (tie, length) = Tie::of(before, name, head(after, JUDGED))?;
    let label = Label::of(name)?;
    let rest = &after[length..];
    let start = head(rest, JUDGED);
    let found = value_in(start, label)?;
    let is_quoted = found.start > 0;
    let tie = match tie {
        Tie::Colon if is_quoted => Tie::Firm,
        Tie::Space if is_quoted && label == Label::Password => Tie::Firm,
        tie => tie,
    };
    if !is_credential(name, label, tie, &start[found], start) {
        return None;
    }
    value_in(rest, label).map(|value| end + length + value.start..end + length + value.end)
}

fn is_credential(name: &str, label: Label, tie: Tie, value: &str, what_follows: &str) -> bool {
    // `pass` also counts tests and rounds, and stands in sentences.
    let is_bare_pass = name.eq_ignore_ascii_case("pass");
    match (label, tie) {
        _ if is_harmless(value) => false,
        (Label::Password | Label::Token, Tie::Space) => !is_bare_pass && is_made_up(value),
        (Label::Password, Tie::Colon) if is_bare_pass => is_made_up(value),
        (Label::Password, _) => !(is_bare_pass && value.parse::<u8>().is_ok()),
        (Label::Token, Tie::Colon) if starts_sentence(value, what_follows) => false,
        (Label::Token, _) => value.starts_with(['{', '[']) || !is_reference(value),
        (Label::Secret, Tie::Firm) => !is_reference(value) && !names_secret(value, what_follows),
        (Label::Secret, Tie::Colon) => is_made_up(value),
        (Label::Key, Tie::Firm | Tie::Colon) => {
            let has_both_cases =
                value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
            is_made_up(value) && (is_random(value) || has_both_cases) && !value.contains(['.', '-'])
        }
        (Label::Secret | Label::Key, Tie::Space) => false,
    }
}

/// As in `failed to fetch token: connection refused`.
fn starts_sentence(value: &str, what_follows: &str) -> bool {
    let is_word = value.len() <= 16 && value.bytes().all(|byte| byte.is_ascii_lowercase());
    is_word
        && what_follows
            .strip_prefix(value)
            .is_some_and(|rest| rest.starts_with(' ') && rest.len() > 2)
}

/// A single word names a Secret if it is a usual name, or if a structured log gives its namespace too.
fn names_secret(value: &str, what_follows: &str) -> bool {
    let is_word = value.bytes().all(|byte| byte.is_ascii_lowercase());
    is_name(value)
        || SECRET_NAMES.split(' ').any(|name| name == value)
        || (is_word && holds(what_follows, "namespace"))
}

impl Label {
    fn of(name: &str) -> Option<Self> {
        let joined = name.replace(['-', '_'], "").to_ascii_lowercase();
        let joined = joined
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches("value");
        let ends_in = |text: &str, words: &str| words.split(' ').any(|word| text.ends_with(word));
        let is_kind_of = |noun: &str, kinds: &str| {
            joined
                .strip_suffix(noun)
                .is_some_and(|kind| ends_in(kind, kinds))
        };
        let last_word = name.rsplit(['-', '_']).next().unwrap_or_default();
        let is_key_flag_or_variable =
            name.ends_with("_KEY") || (name.starts_with("--") && name.ends_with("-key"));
        if ends_in(joined, NO_PASSWORDS) {
            None
        } else if ends_in(
            joined,
            "password passwd passphrase pass pwd passwordhash passwdhash rootpw bindpw",
        ) || last_word.eq_ignore_ascii_case("pw")
        {
            Some(Self::Password)
        } else if ends_in(joined, "token keydata sessionid")
            || ["auth", "psk", "otp"].iter().any(|word| last_word.eq_ignore_ascii_case(word))
            || is_kind_of("key", TOKEN_KEYS)
            || is_kind_of("secret", TOKEN_SECRETS)
            // With a dash it is the name of the cluster's own Secret.
            || (joined.ends_with("pullsecret") && !name.contains('-'))
            || name == "--key"
        {
            Some(Self::Token)
        } else if ends_in(
            joined,
            "secret secretid credential credentials creds signature jwt community",
        ) || is_key_flag_or_variable
            || name.starts_with("PASSWORD_")
        {
            Some(Self::Secret)
        } else {
            joined.ends_with("key").then_some(Self::Key)
        }
    }
}

impl Tie {
    /// The tie at the start of `after`, and its length.
    fn of(before: &str, name: &str, after: &str) -> Option<(Self, usize)> {
        let firm = |found: regex::Match| (Self::Firm, found.end());
        // A variable's name and value are two fields, in YAML, JSON, XML and Go's dumps.
        let is_variable =
            !name.contains(|c: char| c.is_ascii_lowercase()) || before.ends_with("key=\"");
        if is_variable
            && let Some(found) = regex!(r#"^\\*"?,?[ \r\n]*\\*"?[vV]alue\\*"?[:=] ?"#).find(after)
        {
            return Some(firm(found));
        }
        if let Some(found) = regex!(r#"^\\*["']?\]?[ \t]*(?::=|=>|[:=])[ \t]*"#).find(after) {
            let tie = if found.as_str().contains('=') {
                Self::Firm
            } else {
                Self::Colon
            };
            // A header's values are a list.
            let is_list = ["[\"", "[\\\"", "['"]
                .iter()
                .any(|start| after[found.end()..].starts_with(start));
            return Some((tie, found.end() + usize::from(is_list)));
        }
        if before.ends_with('<') && after.starts_with('>') {
            return Some((Self::Firm, 1));
        }
        if name.starts_with('-') {
            // The next word of a command, or the next item of a list of arguments.
            let found = regex!(r#"^(?:\\*["']?,[ \r\n]*|["']?[ \r\n]+- | {1,2})"#).find(after)?;
            return (!after[found.end()..]
                .trim_start_matches(['"', '\''])
                .starts_with('-'))
            .then(|| firm(found));
        }
        regex!(r"^ +(?:is:? +)?")
            .find(after)
            .map(|found| (Self::Space, found.end()))
    }
}

/// The value at the start of `text`, without its quotes.
fn value_in(text: &str, label: Label) -> Option<Range<usize>> {
    let quoted = composed_regex!(concat!(
        r#"^(?:'([^'\n]+)"#,
        // JSON in a string has quotes of its own, so the rest of the line goes.
        r#"|\\*"(\\*"auths.*|\{.*)"#,
        r#"|"((?:[^"\\\n]|\\.)+)"#,
        r#"|\\+"([^"\n]*[^"\\\n]))"#,
    ));
    if text.starts_with(['\'', '"', '\\']) {
        return quoted
            .captures(text)?
            .iter()
            .flatten()
            .last()
            .map(|value| value.range());
    }
    let is_end =
        |c: char| " \t\r\n\"'\\".contains(c) || (label != Label::Password && ",;&".contains(c));
    let end = text
        .char_indices()
        .find(|&(at, c)| is_end(c) || text[at..].starts_with("</"));
    let value = text[..end.map_or(text.len(), |(at, _)| at)].trim_end_matches([',', ';']);
    Some(0..value.len())
}
