//! The password or token before the `@` of a URL. People do not escape these, so they may hold any sign.

use std::ops::Range;

use super::{
    range_of,
    value::{is_harmless, is_made_up},
};

pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
    if !text.contains('@') {
        return Vec::new();
    }
    let words = text.split(|c: char| c.is_ascii_whitespace() || c == '"');
    let urls = words.flat_map(|word| word.split("://").skip(1));
    urls.filter_map(secret_in)
        .map(|secret| range_of(secret, text))
        .collect()
}

/// `url` is what follows the scheme.
fn secret_in(url: &str) -> Option<&str> {
    let is_digest = |at: usize| {
        ["@sha256:", "@sha512:"]
            .iter()
            .any(|mark| url[at..].starts_with(mark))
    };
    let (at, _) = url.rmatch_indices('@').find(|&(at, _)| !is_digest(at))?;
    let info = &url[..at];
    let Some((user, password)) = info.split_once(':') else {
        return (info.len() >= 12 && !info.contains(['/', '@']) && is_made_up(info))
            .then_some(info);
    };
    // One slash may part a domain from its user. More are a path.
    let is_in_path =
        user.matches('/').count() > 1 || user.starts_with('[') || is_host_and_port(user, password);
    (!is_in_path && !is_harmless(password)).then_some(password)
}

/// `api.example.com:6443/users/me` is no user and password, though `me:12/ab` is.
fn is_host_and_port(host: &str, rest: &str) -> bool {
    let port = rest
        .split_once('/')
        .and_then(|(port, _)| port.parse::<u16>().ok());
    (host.contains('.') || host == "localhost") && matches!(port, Some(80 | 443 | 1000..))
}
