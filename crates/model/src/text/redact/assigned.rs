//! Credentials known by their label: `DB_PASS=…`, `"apiKey": "…"`, `--token …`, `<password>…`.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::AhoCorasick;
use regex::regex;

use super::{
    shapes,
    value::{
        JUDGED, has_both_cases, is_harmless, is_made_up, is_name, is_random, is_reference,
        is_small_number, is_substitution,
    },
};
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

/// Words that the names of Secrets are made of, and passphrases are not.
const WORDS_OF_SECRET_NAMES: &str = "admin api app auth aws azure bundle ca cert certificate certs client cloud cluster \
    config credentials creds data db default dockercfg encryption etcd existing gcp htpasswd ingress key keys kube \
    kubeconfig ldap login metrics oauth openshift operator peer proxy pull registry router secret secrets server service \
    serving session signer ssh tls token user";
/// The longest value of an XML element that is looked for.
const LONGEST_ELEMENT: usize = 8192;

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(ENDINGS.split(' '))
        .expect("a few short words")
});

/// Whether all of `value` is a credential, where a document's structure ties it to the key, variable or flag `name`.
pub(super) fn is_value_of(name: &str, value: &str) -> bool {
    let value = head(value.trim(), JUDGED);
    // With a space it is the start of a sentence, and no key.
    if name.contains(' ') {
        return false;
    }
    let name = &name[name.trim_end_matches(is_in_label).len()..];
    if holds(name, "authorization") || holds(name, "cookie") {
        let header = format!("{name}: {value}");
        if !shapes::secrets(&header).is_empty() {
            return true;
        }
    }
    let Some(label) = FINDER.is_match(name).then(|| Label::of(name)).flatten() else {
        return false;
    };
    // A field such as `existingSecret` mostly names a Secret.
    let may_name_secret = label == Label::Secret
        && name.contains(char::is_lowercase)
        && name.trim_start_matches('-') != "secret"
        && !value.contains(' ');
    let tie = if may_name_secret {
        Tie::Colon
    } else {
        Tie::Firm
    };
    is_credential(name, label, tie, value, value)
}

pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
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

pub(super) fn is_in_label(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The credential that follows the label which ends at `end`, if there is one.
fn secret_after(text: &str, end: usize) -> Option<Range<usize>> {
    let (before, after) = text.split_at(end);
    let (before, name) = before.split_at(before.trim_end_matches(is_in_label).len());
    if let Some(value) = value_of_element(before, after) {
        return is_value_of(name, &after[value.clone()])
            .then(|| end + value.start..end + value.end);
    }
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
    let is_in_sentence = before
        .strip_suffix(' ')
        .is_some_and(|before| before.ends_with(char::is_alphabetic));
    // As in `cannot sync secret: shop-mail`.
    let is_named_secret = is_in_sentence
        && (label, tie) == (Label::Secret, Tie::Colon)
        && is_name(&start[found.clone()]);
    if is_named_secret || !is_credential(name, label, tie, &start[found], start) {
        return None;
    }
    let mut value = value_in(rest, label)?;
    let is_setting = after[..length].contains('\n') || starts_line(before, name);
    if label == Label::Password && tie != Tie::Space && !is_quoted && is_setting {
        let line = start.lines().next().unwrap_or_default().trim_end();
        // Further settings or a command may follow on the line.
        if line.len() > value.end && !line[value.end..].contains('=') && !line.contains(" -") {
            value.end = line.len();
        }
    }
    Some(end + length + value.start..end + length + value.end)
}

/// Whether the label is the first word of its line, as in a file of settings or a diff of one.
fn starts_line(before: &str, name: &str) -> bool {
    let margin = before
        .trim_end_matches(|c| is_in_label(c) || c == '.')
        .trim_end_matches([' ', '\t', '-', '+', '#']);
    !name.starts_with('-') && (margin.is_empty() || margin.ends_with('\n'))
}

/// Where in `after` the value lies, if the label is in `<label>…</label>` or in `<name>label</name><value>…</value>`.
fn value_of_element(before: &str, after: &str) -> Option<Range<usize>> {
    let is_tag = before
        .trim_end_matches(|c| is_in_label(c) || c == '.' || c == ':')
        .ends_with('<');
    if !is_tag && !after.starts_with("</") {
        return None;
    }
    let element = composed_regex!(concat!(
        r"^(?:(?: [^<>]*)?>|</[A-Za-z]+>[ \t\r\n]*<[vV]alue>)[ \t\r\n]*",
        r"(?:<!\[CDATA\[((?s:.*?))\]\]>|([^<]*[^< \t\r\n]))[ \t\r\n]*</"
    ));
    let found = element.captures(head(after, LONGEST_ELEMENT))?;
    Some(found.get(1).or(found.get(2))?.range())
}

fn is_credential(name: &str, label: Label, tie: Tie, value: &str, what_follows: &str) -> bool {
    // `pass` also counts tests and rounds, and stands in sentences.
    let is_bare_pass = name.eq_ignore_ascii_case("pass");
    match (label, tie) {
        _ if is_harmless(value) || is_substitution(value) => false,
        (Label::Password | Label::Token, Tie::Space) => !is_bare_pass && is_made_up(value),
        (Label::Password, Tie::Colon) if is_bare_pass => is_made_up(value),
        (Label::Password, _) => !(is_bare_pass && value.parse::<u8>().is_ok()),
        _ if is_small_number(value) => false,
        (Label::Token, Tie::Colon) if starts_sentence(value, what_follows) => false,
        (Label::Token, _) => value.starts_with(['{', '[']) || !is_reference(value),
        (Label::Secret, Tie::Firm) => {
            !is_reference(value) && !names_secret(name, value, what_follows)
        }
        (Label::Secret, Tie::Colon) => {
            is_made_up(value)
                || (is_name(value)
                    && !is_reference(value)
                    && !names_secret(name, value, what_follows))
        }
        (Label::Key, Tie::Firm | Tie::Colon) => {
            is_made_up(value)
                && (is_random(value) || has_both_cases(value))
                && !value.contains(['.', '-'])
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

/// Whether `value` is the name of a Secret or of a key in one. `shop-tls` is, and `correct-horse-battery` is not.
fn names_secret(label: &str, value: &str, what_follows: &str) -> bool {
    let is_word = value.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_usual = |word: &str| WORDS_OF_SECRET_NAMES.split(' ').any(|usual| usual == word);
    let label = label.to_ascii_lowercase();
    let label_says_so = label.ends_with("key")
        || label.strip_suffix("secret").is_some_and(|kind| {
            kind.rsplit(['-', '_'])
                .find(|word| !word.is_empty())
                .is_some_and(is_usual)
        });
    let is_usual_name = || {
        label_says_so
            || value.contains('/')
            || value
                .split(|c: char| !c.is_ascii_alphanumeric())
                .any(is_usual)
    };
    // A structured log gives the namespace right after the name.
    ((is_word || is_name(value)) && holds(head(what_follows, value.len() + 20), "namespace"))
        || (is_name(value) && is_usual_name())
        || SECRET_NAMES.split(' ').any(|name| name == value)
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
        } else if ends_in(joined, "token keydata keytab secretkeybase sessionid")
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
            // In a variable such as `TOKEN_FOR_CI` the word may stand anywhere, and so the value must decide.
            let has_word = name
                .split('_')
                .any(|word| ["PASSWORD", "SECRET", "TOKEN"].contains(&word));
            let names_one = ["NAME", "ID", "UID", "HASH"].contains(&last_word);
            (joined.ends_with("key") || (has_word && !names_one)).then_some(Self::Key)
        }
    }
}

impl Tie {
    /// The tie at the start of `after`, and its length.
    fn of(before: &str, name: &str, after: &str) -> Option<(Self, usize)> {
        let firm = |found: regex::Match| (Self::Firm, found.end());
        // A variable's name and value are two fields, in YAML, JSON, XML and Go's dumps.
        let field = before
            .trim_end_matches(|c| is_in_label(c) || c == '.')
            .trim_end_matches(['"', '\\', ' ']);
        let is_named = field.strip_suffix([':', '=']).is_some_and(|field| {
            let field = field.trim_end_matches(['"', '\\']);
            ["name", "Name", "key"]
                .iter()
                .any(|key| field.ends_with(key))
        });
        let is_variable = is_named || !name.contains(|c: char| c.is_ascii_lowercase());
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
        |c: char| " \t\r\n\"'\\".contains(c) || (label != Label::Password && ",;&`".contains(c));
    // A password may have an apostrophe within it.
    let goes_on = |at: usize| {
        label == Label::Password
            && text[at..]
                .strip_prefix('\'')
                .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
    };
    let end = text
        .char_indices()
        .find(|&(at, c)| (is_end(c) && !goes_on(at)) || text[at..].starts_with("</"));
    let value = text[..end.map_or(text.len(), |(at, _)| at)].trim_end_matches([',', ';']);
    Some(0..value.len())
}
