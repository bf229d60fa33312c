//! The server that a failed call was meant for.

use regex::{Captures, regex};

use crate::{composed_regex, text};

const HOST: &str = r"(?<host>[A-Za-z0-9][A-Za-z0-9.-]*[A-Za-z0-9]|\[[0-9a-f:]+\])(?:(?::| port )(?<port>[0-9]{1,5}))?";
const BEFORE_HOST: &str = r#"(?:lookup|dial (?:tcp|udp)6?|->|ipv4:|resolve host:|resolution failed for|UnknownHostException:|ECONNREFUSED|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|(?i:connect(?:ion|ing)? to)(?: the server| host)?) ?"#;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub host: String,
    pub port: Option<u16>,
    /// Empty if the error gives none.
    pub url: String,
}

impl Address {
    /// The host of the last URL in `error`, or else the one that it dialled or looked up.
    pub fn called_in(error: &str) -> Option<Self> {
        let urls = composed_regex!(&format!(
            r#"(?:https?|docker|ldaps?|redfish[a-z+-]*)://(?:[^/@ "]*@)?{HOST}[^ "]*"#
        ))
        .captures_iter(error);
        // Advice in a message points at documentation.
        let url = urls
            .filter(|url| !text::holds_any(&url["host"], &["docs.", "access.redhat.com"]))
            .last();
        let is_address =
            |found: &Captures| found["host"].contains(['.', '[']) || found.name("port").is_some();
        let is_lookup = |found: &Captures| {
            let after = &error[found.get_match().end()..];
            text::holds_any(&found[0], &["UnknownHost", "ENOTFOUND", "EAI_AGAIN"])
                || (found[0].starts_with("lookup")
                    && (after.starts_with(':') || after.starts_with(" on ")))
        };
        let mut dialled = composed_regex!(&format!("{BEFORE_HOST}{HOST}")).captures_iter(error);
        let dialled = dialled.find(|found| is_address(found) || is_lookup(found));
        Some(Self {
            host: url.as_ref().or(dialled.as_ref())?["host"]
                .trim_matches(['[', ']'])
                .to_owned(),
            port: url
                .iter()
                .chain(&dialled)
                .find_map(|found| found.name("port")?.as_str().parse().ok()),
            url: url.map(|url| url[0].to_owned()).unwrap_or_default(),
        })
    }

    /// The DNS server that was asked, as in `lookup a.example.com on 172.30.0.10:53`.
    pub(super) fn resolver_in(error: &str) -> Option<Self> {
        let found = regex!(r"lookup \S+ on \[?([0-9a-f.:]+?)\]?:53").captures(error)?;
        Some(Self {
            host: found[1].to_owned(),
            port: Some(53),
            url: String::new(),
        })
    }

    pub fn is_loopback(&self) -> bool {
        self.host == "localhost"
            || self
                .host
                .parse::<std::net::IpAddr>()
                .is_ok_and(|address| address.is_loopback())
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.port {
            Some(port) if !self.host.contains(':') => write!(f, "{}:{port}", self.host),
            _ => f.write_str(&self.host),
        }
    }
}
