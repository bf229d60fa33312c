//! The ways in which things fail, and the words by which programs say so.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use serde::Deserialize;

/// How or why something fails. The order matters: first what says least, then the ways to lose a call, then the reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The text says only that something failed.
    Failed,
    /// Too few pods, Nodes or members are ready.
    Short,
    NotFound,
    TimedOut,
    Refused,
    Unreachable,
    Dropped,
    Unavailable,
    ResolverFails,

    Unresolved,
    Expired,
    Untrusted,
    WrongName,
    WrongProtocol,
    Unauthenticated,
    Forbidden,
    /// Something that only a person can supply is absent, such as an image or a variable.
    Missing,
    Invalid,
    InUse,
    Quota,
    Throttled,
    NoSpace,
    NoMemory,
    /// A limit on files, processes, connections or addresses is reached.
    Exhausted,
    ReadOnly,
    Corrupt,
}

/// In lower case, and parted by `|`. Of two phrases that start at one place, the longer counts.
const PHRASES: &[(Mode, &str)] = &[
    (
        Mode::Failed,
        "fail|error|err=|errimage|exception|fatal|unable to|cannot|can't|could not|couldn't|back-off|backoff|\
        degraded|unhealthy|rejected|exceeded|exit status|exit code|segfault|emerg|mismatch|does not match|conflict|\
        already exists|not allowed|not registered|blocked for more than|lockup|too many|too long|too large|skew|excluded|x509:|emergency mode|emergency shell",
    ),
    (
        Mode::Short,
        "not ready|unready|notready|not available|unavailable|replicas|is not scheduled|not yet scheduled|\
        nodes are available|members are available|pods available|nodes are active|no endpoints|daemonset|rollout|roll out|\
        insufficient|incomplete status",
    ),
    (Mode::NotFound, "not found|notfound|does not exist|no such"),
    (
        Mode::TimedOut,
        "timed out|timeout|deadline exceeded|deadlineexceeded|etimedout",
    ),
    (Mode::Refused, "refused|econnrefused"),
    (
        Mode::Unreachable,
        "no route|unreachable|ehostunreach|communications link failure",
    ),
    (
        Mode::Dropped,
        "eof|reset by peer|econnreset|connection closed|broken pipe",
    ),
    (
        Mode::Unavailable,
        "unable to handle the request|service unavailable|bad gateway|status code 50|statuscode: 50|\
        code = unavailable|no healthy upstream|etcdserver: |leader changed",
    ),
    (
        Mode::ResolverFails,
        "server misbehaving|servfail|temporary failure in name resolution|eai_again",
    ),
    (
        Mode::Unresolved,
        "no such host|nxdomain|could not resolve host|name or service not known|domain name not found|\
        unknownhostexception|enotfound|name resolver error|host not found",
    ),
    (
        Mode::Expired,
        "has expired|is expired|have expired|expired certificate|not yet valid|before issued",
    ),
    (
        Mode::Untrusted,
        "unknown authority|unable to get local issuer|self signed certificate|self-signed certificate|\
        certificate verify failed|pkix path building failed|bad certificate",
    ),
    (
        Mode::WrongName,
        "certificate is valid for|not valid for any names|contain any ip sans|hostname mismatch",
    ),
    (
        Mode::WrongProtocol,
        "http response to https client|does not look like a tls handshake|wrong version number|\
        malformed http response|http request to an https server",
    ),
    (
        Mode::Unauthenticated,
        "unauthorized|unauthorised|unauthenticated|invalid credentials|authentication failed|\
        authentication required|access denied for user|incorrect user name or password|invalid jwt|must be logged in|\
        invalid_grant|invalid_client|invalidclienttokenid|invalidaccesskeyid|signaturedoesnotmatch|authfailure|\
        expiredtoken|aadsts|wrongpass",
    ),
    (
        Mode::Forbidden,
        "forbidden|denied|not permitted|not authorized|accessdenied|unauthorizedoperation|\
        authorizationfailed|violates",
    ),
    (
        Mode::Missing,
        "manifest unknown|name unknown|error looking up service account|couldn't find key|is undefined|\
        is not set|must be set|is required|no module named|executable file not found|command not found|unknown database",
    ),
    (
        Mode::Invalid,
        "invalid|unsupported|unknown flag|unknown field|cannot unmarshal|syntax error|exec format error|\
        malformed|is immutable|is not supported|does not match public key|between private key and",
    ),
    (Mode::InUse, "already in use|multi-attach"),
    (
        Mode::Quota,
        "exceeded quota|failed quota|quota exceeded|quotaexceeded|quota_exceeded",
    ),
    (
        Mode::Throttled,
        "too many requests|toomanyrequests|rate exceeded|rate limit exceeded|requestlimitexceeded",
    ),
    (
        Mode::NoSpace,
        "no space left|disk quota exceeded|disk full|disk is full|database space exceeded|full osd",
    ),
    (
        Mode::NoMemory,
        "out of memory|outofmemory|cannot allocate memory|oomkill|oom-kill",
    ),
    (
        Mode::Exhausted,
        "too many open files|too many connections|too many clients|connection slots|table full|no ip addresses available|\
        failed to create new os thread|inotify_add_watch|inotify instances|inotify watches",
    ),
    (
        Mode::ReadOnly,
        "read-only file system|read-only option|read-only transaction|read-only mode",
    ),
    (
        Mode::Corrupt,
        "corrupt|checksum mismatch|input/output error",
    ),
];

/// What every component logs now and then, or logs of its clients rather than of itself.
const ROUTINE: &[&str] = &[
    "failed to watch",
    "failed to list",
    "watch of",
    "the object has been modified",
    "resource lock",
    "update lock",
    "context canceled",
    "TLS handshake error",
    "broken pipe",
    "took too long",
    "unable to handle the request",
    "Timeout or abort",
    "handler timeout",
    "requeu",
    "is deprecated",
    "not finished",
    "authenticate the request",
];

impl Mode {
    /// Whether it says why, so that someone can act on it. A timeout or a refusal says only how.
    pub fn is_reason(self) -> bool {
        self >= Self::Unresolved
    }

    /// Whether a call to some server got no proper answer.
    pub fn is_lost_call(self) -> bool {
        (Self::TimedOut..=Self::ResolverFails).contains(&self)
    }

    /// The mode of a text that is worded as a failure.
    pub fn of(text: &str) -> Option<Self> {
        Self::deciding(text).map(|(mode, _)| mode)
    }

    /// The phrase that tells most, and of equals the innermost, which stands last.
    pub(crate) fn deciding(text: &str) -> Option<(Self, Range<usize>)> {
        let depth = |mode: Self| (mode.is_reason(), mode > Self::Short, mode > Self::Failed);
        // The kernel reports a lack of inotify watches as a lack of space.
        let found = Self::all_in(text.as_bytes())
            .filter(|(mode, _)| *mode != Self::NoSpace || !text.contains("inotify"));
        found.max_by_key(|(mode, _)| depth(*mode))
    }

    /// Every phrase of failure in `text`, with where it stands.
    pub fn all_in(text: &[u8]) -> impl Iterator<Item = (Self, Range<usize>)> {
        static SEARCH: LazyLock<(AhoCorasick, Vec<Mode>)> = LazyLock::new(|| {
            let pairs = PHRASES
                .iter()
                .flat_map(|(mode, phrases)| phrases.split('|').map(|phrase| (phrase, *mode)));
            let (phrases, modes): (Vec<&str>, Vec<Mode>) = pairs.unzip();
            let search = AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .match_kind(MatchKind::LeftmostLongest)
                .kind(Some(AhoCorasickKind::DFA))
                .build(phrases);
            (search.expect("the phrases are few"), modes)
        });
        let found = SEARCH
            .0
            .find_iter(text)
            .map(|hit| (SEARCH.1[hit.pattern().as_usize()], hit.range()));
        // `eof` is in `thereof`, and `invalid` in `--ignore-invalid-refs`. A new word may also start at a capital.
        found.filter(move |(_, at)| {
            let before = at.start.checked_sub(1).map_or(b' ', |index| text[index]);
            !(before.is_ascii_alphabetic() || before == b'-') || text[at.start].is_ascii_uppercase()
        })
    }
}

/// Whether healthy components log this too.
pub fn is_routine(text: &str) -> bool {
    crate::text::holds_any(text, ROUTINE)
}
