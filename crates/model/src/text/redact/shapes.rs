//! Credentials known by their own form, or by their place in a command, a header or a URL.

use std::{
    ops::Range,
    sync::{LazyLock, OnceLock},
};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};

use super::value::{has_both_cases, is_harmless, is_made_up};

struct Shape {
    /// Every match holds one of these, in any case. They spare most texts the pattern.
    markers: &'static [&'static str],
    /// Its last matching group is the credential. `ARGUMENT` stands for [`ARGUMENT`].
    pattern: &'static str,
    is_credential: fn(&str) -> bool,
}

/// One word of a command, quoted or not.
const ARGUMENT: &str = r#"(?:'([^'\n]+)|\\*"([^"\n]*[^"\\\n])|([^\s"']+))"#;

const fn sure(markers: &'static [&'static str], pattern: &'static str) -> Shape {
    Shape {
        markers,
        pattern,
        is_credential: |value| !is_harmless(value),
    }
}

/// For a place where an ordinary word may stand too.
const fn if_made_up(markers: &'static [&'static str], pattern: &'static str) -> Shape {
    Shape {
        markers,
        pattern,
        is_credential: is_made_up,
    }
}

const SHAPES: &[Shape] = &[
    // Keys
    sure(
        &["PRIVATE KEY"],
        r"(?s)BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}(.+?)(?:-{4,5} ?END|$)",
    ),
    sure(
        &["Private-Lines"],
        r"(?s)Private-Lines: \d+(.+?)(?:Private-MAC|$)",
    ),
    sure(&["\"kty"], r#""(?:d|p|q|dp|dq|qi|k)\\*": ?\\*"([\w-]{6,})"#),
    sure(
        &[" AAAA"],
        r"(?:ssh-[a-z0-9]+|ecdsa-[a-z0-9-]+) (AAAA[A-Za-z0-9+/=]+)",
    ),
    // Tokens without a prefix: JWT and JWE, Entra, Telegram, and the installer's password
    sure(
        &["eyJ"],
        r"(?:\b|\\[nt]|_)(eyJ[\w-]{8,}(?:\.[\w+/=-]*){1,3}\.[\w+/=-]*)",
    ),
    sure(&["7Q~", "8Q~"], r"[\w~.-]{3}[78]Q~[\w~.-]{20,}"),
    sure(&[":AA"], r"\d{8,10}:AA[\w-]{30,}"),
    // An AWS secret key has no prefix, and is known by the id beside it.
    Shape {
        markers: &["AKIA", "ASIA"],
        pattern: r"(?s)A[KS]IA[A-Z0-9]{16}.{0,100}?[^A-Za-z0-9+/]([A-Za-z0-9+/]{40})(?:$|[^A-Za-z0-9+/])",
        is_credential: has_both_cases,
    },
    Shape {
        markers: &["AKIA", "ASIA"],
        pattern: r"(?s)(?:^|[^A-Za-z0-9+/])([A-Za-z0-9+/]{40})[^A-Za-z0-9+/].{0,100}?A[KS]IA[A-Z0-9]{16}",
        is_credential: has_both_cases,
    },
    if_made_up(&["kubeadmin"], r"\b[A-Za-z0-9]{5}(?:-[A-Za-z0-9]{5}){3}\b"),
    // Hashes of passwords
    sure(
        &[
            "$1$", "$2", "$5$", "$6$", "$7$", "y$", "$apr1$", "$argon2", "$scrypt$", "$pbkdf2",
        ],
        r"\$(?:[1567]|2[abxy]?|g?y|apr1|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]*)\$[\w./+=,$-]{10,}",
    ),
    sure(
        &["SHA}", "SHA256}", "SHA512}", "MD5}", "{CRYPT}"],
        r"\{(?:S?SHA\d*|S?MD5|CRYPT)\}([\w./+=$]{6,})",
    ),
    sure(
        &["pbkdf2", "SCRAM-SHA-"],
        r"(?:pbkdf2_sha\d+\$|grub\.pbkdf2\.sha512\.|SCRAM-SHA-\d+\$)([\w./+=$:]{6,})",
    ),
    // Headers
    sure(
        &["authorization"],
        concat!(
            r#"(?i)authorization\\*["']? ?[:=][ \[\\"']*"#,
            r"(?:basic|bearer|token|bot|api-?key|key|geniekey|negotiate|ntlm|oauth|splunk|ssws|sharedkey|aws) +",
            r#"([^\s"'\\\],]+)"#,
        ),
    ),
    if_made_up(
        &["authorization"],
        r#"(?i)authorization\\*["']? ?[:=][ \[\\"']*(?:[a-z-]+ +)?([^\s"'\\\],]+)"#,
    ),
    sure(&["digest "], r#"Digest [^\n]*?response=\\*"?(\w+)"#),
    sure(
        &["bearer ", "basic "],
        r"(?i)(?:bearer +|authorization[^a-z]{1,6}basic +)([\w.~+/=-]{8,})",
    ),
    if_made_up(&["bearer "], r"(?i)bearer +([\w.~+/=-]+)"),
    sure(
        &["cookie"],
        r#"(?i)cookie\\*["']?:[ \[\\"']*([^ =\n]+=[^\n"']+)"#,
    ),
    sure(
        &["_session=", "_oauth_proxy="],
        r#"_(?:session|oauth_proxy)=([^\s"';&]{6,})"#,
    ),
    // URLs that are credentials themselves
    sure(
        &[
            "hooks.slack",
            "hooks.zapier",
            ".office.com/",
            ".office365.com/",
            "/api/webhooks/",
            "victorops.com/",
        ],
        concat!(
            r"(?:hooks\.(?:slack|slack-gov|zapier)\.com/\w+|\.office(?:365)?\.com/webhook\w*",
            r#"|discord(?:app)?\.com/api/webhooks|victorops\.com/integrations)/([^\s"'\\]*[^\s"'\\:,.)])"#,
        ),
    ),
    sure(
        &[
            "telegram.org/",
            "pagerduty.com/",
            "nosnch.in/",
            "hc-ping.com/",
            "/with/key/",
            "/bot/v2/hook/",
        ],
        concat!(
            r"(?:telegram\.org/(?:file/)?bot|pagerduty\.com/integration/|nosnch\.in/|hc-ping\.com/|/with/key/",
            r"|/bot/v2/hook/)([\w:-]*\w)",
        ),
    ),
    sure(
        &["/webhooks/"],
        r#"/buildconfigs/[\w.-]+/webhooks/([^\s/"'<]+)/"#,
    ),
    if_made_up(&["/hooks/"], r"://[\w.:-]+/hooks/([A-Za-z0-9/]{12,})"),
    sure(
        &[
            "sig=",
            "key=",
            "jwt=",
            "hmac=",
            "ticket=",
            "assertion=",
            "SAMLResponse=",
            "code=",
            "verifier=",
        ],
        concat!(
            r"(?i)(?:[?&]|&amp;|\\u0026)",
            r#"(?:(?:sig|key|jwt|hmac|ticket|(?:client_)?assertion|SAMLResponse)=([^\s"'\\&]+)"#,
            r#"|code(?:_verifier)?=([^\s"'\\&]{6,}))"#,
        ),
    ),
    sure(&["data:"], r#"data:[a-z0-9/;=+-]*,([^\s"']{16,})"#),
    // A user and a password before a host, with no scheme
    sure(
        &["@"],
        r#"(?:^|[\s="'(])[\w.-]+:([^\s"'/@]+)@[A-Za-z0-9-]+(?:\.[A-Za-z0-9]|:\d{2,5}\b)"#,
    ),
    if_made_up(
        &["@"],
        r#"(?:^|[\s="'(])[\w.-]+:([^\s"'/@]+)@[A-Za-z][\w-]*(?:$|[\s"'/,)])"#,
    ),
    sure(
        &["@tcp", "@unix(", "@(", "@/"],
        r#"[\w.-]+:([^\s"']+)@(?:(?:tcp[46]?|unix)?\(|/\w)"#,
    ),
    sure(
        &["jdbc:oracle:", "sqlplus "],
        r#"(?:jdbc:oracle:\w+:|sqlplus +)\w+/([^\s"']+)@"#,
    ),
    // Commands
    sure(
        &["login", "sshpass", "mysql", "mariadb", "mongo", "racadm"],
        concat!(
            r#"(?:login|sshpass|mysql\w*|mariadb|mongo(?:sh|dump|restore)?|racadm)"#,
            r#"(?:["', ][^\n|;]*?)??["', ]-p(?:["'], ?|[ =])?ARGUMENT"#,
        ),
    ),
    sure(
        &["ipmitool", "sqlcmd", "zip "],
        r#"(?:ipmitool|sqlcmd|zip)(?:["', ][^\n|;]*?)??["', ]-P(?:["'], ?|[ =])?ARGUMENT"#,
    ),
    sure(
        &["snmp"],
        r"snmp(?:bulk)?(?:walk|get|set)(?: [^\n|;]*?)?? -c +ARGUMENT",
    ),
    if_made_up(
        &["--from-literal"],
        r#"--from-literal[ =]["']?[\w.-]+=ARGUMENT"#,
    ),
    sure(&["redis-cli"], r"redis-cli(?: [^\n|;]*?)?? -a +ARGUMENT"),
    sure(
        &["ldap"],
        r"ldap(?:search|add|modify|delete|whoami|passwd)(?: [^\n|;]*?)?? -w *ARGUMENT",
    ),
    sure(
        &["htpasswd "],
        r"htpasswd(?: +-\w+)*? +-[a-zA-Z]*b[a-zA-Z]*(?: +-\w+)* +\S+ +\S+ +ARGUMENT",
    ),
    sure(
        &["htpasswd "],
        r"htpasswd +-[a-zA-Z]*(?:n[a-zA-Z]*b|b[a-zA-Z]*n)[a-zA-Z]* +\S+ +ARGUMENT",
    ),
    sure(
        &["chpasswd", "-stdin"],
        r"echo +(?:-n +)?ARGUMENT\S* *\|[^\n|]*(?:chpasswd|-stdin)",
    ),
    sure(&[" pass:"], r"-pass(?:in|out|word)? +pass:ARGUMENT"),
    sure(
        &[" -u", "-user", "-creds"],
        r#"(?: -[uU]|-user|-creds)[ =]?["']?[^\s:%]*:([^\s"']+)"#,
    ),
    sure(&[" -U"], r#" -U ?["']?[\w./\\@-]+%([^\s"']+)"#),
    if_made_up(&["vault "], r"vault (?:login|operator unseal) +ARGUMENT"),
    // Files and statements
    sure(&["login "], r"machine \S+\s+login \S+\s+password (\S+)"),
    sure(
        &["identified "],
        r"(?i)identified (?:with \w+ )?by +\\*'([^'\n]+)",
    ),
    sure(&["stringData"], r"stringData:\r?\n +[^:\n]+: ([^\r\n]+)"),
];

pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for index in marked_shapes(text) {
        let found = pattern(index)
            .captures_iter(text.as_bytes())
            .filter_map(|groups| groups.iter().flatten().last());
        let is_credential = |range: &Range<usize>| {
            text.get(range.clone())
                .is_some_and(SHAPES[index].is_credential)
        };
        secrets.extend(found.map(|secret| secret.range()).filter(is_credential));
    }
    secrets
}

/// The indices of the shapes whose markers are in `text`, found in one pass.
fn marked_shapes(text: &str) -> Vec<usize> {
    static FINDER: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
        let markers = SHAPES.iter().flat_map(|shape| shape.markers);
        let owners = SHAPES
            .iter()
            .enumerate()
            .flat_map(|(index, shape)| shape.markers.iter().map(move |_| index));
        let finder = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(markers);
        (finder.expect("a few short words"), owners.collect())
    });
    let (finder, owners) = &*FINDER;
    let mut marked = Vec::new();
    for marker in finder.find_overlapping_iter(text) {
        let index = owners[marker.pattern()];
        if !marked.contains(&index) {
            marked.push(index);
        }
    }
    marked
}

/// Compiled on first use, and for bytes, since Unicode's classes take milliseconds to compile.
fn pattern(index: usize) -> &'static Regex {
    static COMPILED: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];
    COMPILED[index].get_or_init(|| {
        let pattern = SHAPES[index].pattern.replace("ARGUMENT", ARGUMENT);
        RegexBuilder::new(&pattern)
            .unicode(false)
            .build()
            .expect("a valid pattern")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for (index, shape) in SHAPES.iter().enumerate() {
            assert!(!pattern(index).is_match(b""), "{}", shape.pattern);
        }
    }
}
