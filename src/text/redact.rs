//! Removes credentials from text that may be shown or shared.

use std::{borrow::Cow, ops::Range};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{holds_any, regex};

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
    let value = regex!(r#"(?m)(: +"?|":")([A-Za-z0-9+/]{6,}={1,2}|(?:[A-Za-z0-9+/]{4}){2,})("|\r?$)"#);
    let masked = |found: &regex::Captures| {
        let is_text =
            base64_decoded(&found[2].replace('=', "A")).iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | 0));
        let is_secret = is_text || (of_secrets && found[2].contains(['=', '+', '/']));
        if is_secret { format!("{}{MARK}{}", &found[1], &found[3]) } else { found[0].to_owned() }
    };
    value.replace_all(&redact(text), masked).into_owned()
}

fn plain_secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    // Each pattern's last matching group is the secret. The fragments spare most texts the regex.
    let mut search = |fragments: &[&str], pattern: fn() -> &'static regex::Regex| {
        if holds_any(text, fragments) {
            let found = pattern().captures_iter(text).filter_map(|groups| groups.iter().flatten().last());
            secrets.extend(found.filter(|secret| !is_harmless(secret.as_str())).map(|secret| secret.range()));
        }
    };
    search(&["PRIVATE KEY"], || regex!(r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.+?)(?:-----END|$)"));
    search(&["@"], || {
        regex!(
            r#"://[^/: \t\n"']*:([^ \t\n"']+)@|(?:^|[ ="'])[A-Za-z0-9._-]+:([^ \t\n"'/@]+)@[A-Za-z0-9-]+\.[A-Za-z0-9]"#
        )
    });
    search(&["login "], || regex!(r#"login [^\n]*?-p[ =]?(?:'([^'\n]+)|"([^"\n]+)|([^ \t\n]+))"#));
    search(&[" -u", "-user", "--creds"], || regex!(r#"(?: -[uU]|-user|--creds)[ =]?["']?[^ \t\n:]+:([^ \t\n"']+)"#));
    search(&["stringData"], || regex!(r#"stringData\\*": ?\{([^}]+)|stringData:\r?\n +[^:\n]+: ([^\r\n]+)"#));
    // A variable's value, or a flag's, on the line after its name.
    search(&["value"], || {
        regex!(
            r#"name"?: ?"?[A-Z0-9_]*(?:PASSWORD|PASSWD|SECRET|TOKEN|(?:ACCESS|API|SECRET)_KEY)"?,?[ \r\n]*"?value"?: ?["']?([^\r\n"']+)"#
        )
    });
    search(&["--"], || regex!(r#"--(?:password|token|client-secret)"?,?[ \r\n]*(?:- |")["']?([^\r\n"']+)"#));
    search(&["cookie"], || regex!(r#"(?i)cookie["']?: *["']?([^ =\n]+=[^\n"']+)"#));
    search(&["password"], || {
        regex!(
            r#"(?i)<password>([^<\n]+)|password \\*["']([^"'\\\n]+)|passw(?:or)?d[ \t]*[:=][ \t]*([^ \t\r\n"'\\]*[^ \t\r\n"'\\,;])"#
        )
    });
    search(&["bearer ", "basic "], || regex!(r"(?i)(?:bearer +|authorization[^a-z]{1,6}basic +)([a-z0-9._~+/=-]{8,})"));
    search(&["sha256~", "eyJ", "AKIA", "ASIA"], || {
        regex!(r"(?-u)sha256~[\w-]{16,}|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\bA[KS]IA[A-Z0-9]{16}\b")
    });
    search(&[" AAAA"], || regex!(r"(?:ssh-[a-z0-9]+|ecdsa-[a-z0-9-]+) (AAAA[A-Za-z0-9+/=]+)"));
    search(&["data:"], || regex!(r#"data:[a-z0-9/;=+-]*,([^ \t\n"']{16,})"#));
    search(&["--"], || regex!(r#"--(?:password|token|client-secret) ([^ \t\n-][^ \t\n]*)"#));
    search(&["pass", "pwd", "secret", "token", "auth", "key", "sig=", "session"], || {
        regex!(concat!(
            r"(?i)(?:passw(?:or)?d(?:_?hash)?|passphrase|pwd|pull_?secret|(?:client|app)[_-]?secret|token|",
            r"credential[_-]secret|session[_-]?id|(?:secret|access|account|api|private|secret[_-]?access)[_-]?key|key-data|",
            r#"["']auth|(?-u:\b)auth|[?&]sig)\\*["']?[ \t]*[:=][ \t]*"#,
            r#"(?:'([^'\n]+)|\\*"((?:\\*"auths.*)|\{.*|[^"\n]*[^"\\\n])|([^ \t\r\n"'\\,;&]+))"#
        ))
    });
    secrets
}

/// Words that follow `password:` or `token:` in error messages, and marks of an earlier redaction.
fn is_harmless(value: &str) -> bool {
    const WORDS: &[&str] = &[
        "authentication",
        "cannot",
        "context",
        "could",
        "error",
        "failed",
        "false",
        "get",
        "invalid",
        "no",
        "not",
        "null",
        "oauth2",
        "open",
        "post",
        "required",
        "secret",
        "secrets",
        "status",
        "the",
        "true",
        "unable",
        "unauthorized",
        "unexpected",
        "|",
        MARK,
    ];
    // A registry's port and an image's path look like a password before the `@` of a digest.
    let is_port = value.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let is_error_code = ["Invalid", "Expired", "AccessDenied"].iter().any(|start| value.starts_with(start))
        && value.trim_end_matches(':').bytes().all(|byte| byte.is_ascii_alphabetic());
    is_error_code || is_port || WORDS.iter().any(|word| word.eq_ignore_ascii_case(value.trim_end_matches(':')))
}

/// Runs of URL-encoding or base64 that hide a credential, up to `depth` encodings deep.
fn encoded_secrets(text: &str, depth: u8) -> Vec<Range<usize>> {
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
        // A line of a wrapped key is long and mixed; any other run may start at any offset of its encoding.
        is_key_material(word) || (word.len() >= 20 && (0..4).any(|skip| hides_secret(&base64_decoded(&word[skip..]))))
    });
    urls.chain(base64).collect()
}

fn is_key_material(word: &str) -> bool {
    let share = |class: fn(&u8) -> bool| word.bytes().filter(class).count() * 100 / word.len().max(1);
    word.len() >= 60 && share(u8::is_ascii_uppercase) >= 25 && share(u8::is_ascii_lowercase) >= 15
}

fn runs(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    text.split(move |c| !belongs(c)).filter(|run| run.len() >= 8).map(move |run| {
        let start = run.as_ptr() as usize - text.as_ptr() as usize;
        start..start + run.len()
    })
}

fn base64_decoded(word: &str) -> Vec<u8> {
    STANDARD_NO_PAD.decode(&word[..word.len() / 4 * 4]).unwrap_or_default()
}

pub fn percent_decoded(word: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(word).collect()
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::STANDARD;

    use super::*;

    const PULL_SECRET: &str = r#"{"auths":{"registry.example.com":{"auth":"hunter2hunter2"}}}"#;

    #[test]
    fn credentials_go_in_every_form() {
        let encoded = STANDARD.encode(PULL_SECRET);
        for text in [
            PULL_SECRET,
            &PULL_SECRET.replace('"', "\\\""),
            &format!("pullSecret: '{PULL_SECRET}'"),
            &format!("value {encoded} end"),
            "source: data:,%7B%22auth%22%3A%22hunter2%22%7D",
            "got %7B%22auth%22%3A%22hunter2%22%7D",
            "proxy http://me:hunter2@proxy.example.com:3128 refused",
            "proxy http://me:a@hunter2@proxy.example.com:3128 refused",
            "password = \"a hunter2 b\"",
            r#"user: \"kubeadmin\", and password: \"hunter2-abcde\""#,
            "Authorization: Bearer hunter2hunter2",
            "oc login --token hunter2",
            "aws_secret_access_key = hunter2",
            "https://me@corp:hunter2@proxy.example.com",
            "HTTP_PROXY=me:hunter2@proxy.example.com:3128",
            "oc login -u me -p hunter2",
            "curl -u me:hunter2 there",
            "password \"hunter2\" is wrong",
            "<password>hunter2</password>",
            "Cookie: soap=hunter2",
            "- name: DB_PASSWORD\n  value: hunter2",
            "- --password\n- hunter2",
            r#"{"stringData":{"db":"hunter2"}}"#,
            "password=a,b&hunter2 next",
            "-----BEGIN RSA PRIVATE KEY-----\nhunter2",
        ] {
            let safe = redact(text);
            assert!(safe.contains(MARK) && !safe.contains("hunter2") && !safe.contains(&encoded[40..60]), "{safe}");
        }
    }

    #[test]
    fn ordinary_errors_stay_whole() {
        for text in [
            "failed to get token: unable to reach https://login.example.com/a@b",
            "secret \"router-certs\" not found",
            "cannot validate the token: InvalidClientTokenId: it is wrong",
            "docker://mirror.example.com:5000/ocp/release@sha256:3f79 and cli:4.14@sha256:3f79",
            "pull registry.example.com/a@sha256:3f79bb7b435b05321651daefd374cdc681dc06faa65e374e38337b88ca046dea",
            "OAuthServerRouteEndpointAccessibleControllerDegradedAndWellKnownReadyController: EOF",
            "Cannot complete login due to an incorrect user name or password.",
        ] {
            assert_eq!(redact(text), text);
        }
    }

    #[test]
    fn in_a_file_base64_text_goes_and_words_stay() {
        assert_eq!(
            redact_in_file("db: aHVudGVyMg==\nphase: Provisioning\nkind: Endpoint", false),
            "db: [redacted]\nphase: Provisioning\nkind: Endpoint"
        );
    }
}
