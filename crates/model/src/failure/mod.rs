//! An error, taken apart: who tried what against which server, and how or why that failed.

mod address;
mod mode;

use regex::regex;

pub use address::Address;
pub use mode::{Mode, is_routine};

use crate::text::{self, excerpt::head, redact::redact};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The user that the API refused.
    pub actor: Option<String>,
    /// What follows the innermost "failed to". Verifying a certificate is only a part of some operation.
    pub operation: Option<String>,
    /// The kind, in the error's own spelling, and the name of what was not found.
    pub object: Option<(String, String)>,
    /// The server that failed. Where a lookup got no answer, that is the DNS server.
    pub peer: Option<Address>,
    pub mode: Mode,
    /// The phrase that gave the mode, in lower case. Of several with that mode, the first.
    pub detail: String,
    /// When the certificate that has expired ran out, which tells it from any other.
    pub expiry: Option<String>,
}

impl Failure {
    /// None unless `message` is worded as a failure.
    pub fn parse(message: &str) -> Option<Self> {
        // A password in a URL would pass for its host.
        let error = text::unescape(&redact(head(message, 6000)));
        let mut mode = Mode::of(&error)?;
        let (_, phrase) = Mode::all_in(error.as_bytes()).find(|(own, _)| *own == mode)?;
        // A proxy's own address follows that of the server behind it.
        let mut peer = Address::called_in(error.split("proxyconnect").last().unwrap_or_default());
        if mode.is_lost_call()
            && let Some(resolver) = Address::resolver_in(&error)
        {
            (mode, peer) = (Mode::ResolverFails, Some(resolver));
        }
        let attempts = regex!(
            r"(?i-u)(?:failed to|unable to|could not|cannot) ([a-z]+(?: [a-z][a-z0-9-]*){1,5}): "
        )
        .captures_iter(&error);
        let object = regex!(r#"([A-Za-z.0-9]+) "([^" ]+)" not found"#).captures(&error);
        Some(Self {
            actor: regex!(r#"User "([^"]+)" cannot "#)
                .captures(&error)
                .map(|found| found[1].to_owned()),
            operation: attempts
                .map(|found| found[1].to_owned())
                .filter(|operation| operation != "verify certificate")
                .last(),
            object: object.map(|found| (found[1].to_owned(), found[2].to_owned())),
            peer,
            mode,
            detail: error[phrase].to_ascii_lowercase(),
            expiry: regex!(r" is after ([0-9T:-]+Z)")
                .captures(&error)
                .map(|found| found[1].to_owned()),
        })
    }

    /// Equal for failures that have one cause wherever they occur. None for those that are each program's own affair, as
    /// a full disk is.
    pub fn shared_key(&self) -> Option<String> {
        // A provider's own code, such as invalid_grant, says which party refuses.
        let is_code = !self.detail.contains(' ') && !self.detail.starts_with("unauth");
        if self.mode == Mode::Unauthenticated && is_code {
            return Some(self.detail.clone());
        }
        if let Some(expiry) = &self.expiry {
            return Some(format!("the certificate that ran out at {expiry}"));
        }
        let host = &self.peer.as_ref().filter(|peer| !peer.is_loopback())?.host;
        match self.mode {
            mode if mode.is_lost_call() => Some(format!("no answer from {host}")),
            Mode::Unresolved
            | Mode::Expired
            | Mode::Untrusted
            | Mode::WrongName
            | Mode::WrongProtocol
            | Mode::Unauthenticated => Some(format!("{} for {host}", self.detail)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(message: &str) -> (Mode, String) {
        let failure = Failure::parse(message).unwrap();
        (
            failure.mode,
            failure
                .peer
                .map(|peer| peer.to_string())
                .unwrap_or_default(),
        )
    }

    #[test]
    fn a_reason_counts_before_a_later_timeout() {
        let pull = "mirror.example.com: manifest unknown: then dial tcp 192.0.2.1:443: i/o timeout";
        assert_eq!(parsed(pull).0, Mode::Missing);
        assert_eq!(
            parsed("pods \"a\" is forbidden: exceeded quota: q").0,
            Mode::Quota
        );
    }

    #[test]
    fn a_lookup_without_an_answer_is_the_failure_of_the_dns_server() {
        let get =
            "Get \"https://a.example.com/\": dial tcp: lookup a.example.com on 10.1.0.10:53: ";
        assert_eq!(
            parsed(&format!("{get}i/o timeout")),
            (Mode::ResolverFails, "10.1.0.10:53".into())
        );
        assert_eq!(
            parsed(&format!("{get}no such host")),
            (Mode::Unresolved, "a.example.com".into())
        );
    }

    #[test]
    fn other_languages_name_their_servers_too() {
        assert_eq!(
            parsed("Error: connect ECONNREFUSED 10.0.0.7:5432"),
            (Mode::Refused, "10.0.0.7:5432".into())
        );
        assert_eq!(
            parsed("java.net.UnknownHostException: orders"),
            (Mode::Unresolved, "orders".into())
        );
    }

    #[test]
    fn words_inside_other_words_are_no_failure() {
        assert_eq!(
            Failure::parse("the terms thereof, with --ignore-invalid-refs"),
            None
        );
    }

    #[test]
    fn only_what_reaches_several_programs_is_shared() {
        let key = |message| Failure::parse(message).unwrap().shared_key();
        assert_eq!(
            key("Get \"https://a.example.com\": invalid_grant"),
            key("b: invalid_grant, Invalid JWT")
        );
        assert_ne!(
            key("dial tcp 10.0.0.1:1: i/o timeout"),
            key("dial tcp 10.0.0.2:1: i/o timeout")
        );
        assert_eq!(key("write /data/a: no space left on device"), None);
    }
}
