//! The stand-ins of addresses, ids, accounts and people, which are told by their shape.

use std::net::{Ipv4Addr, Ipv6Addr};

use model::composed_regex;
use regex::{Captures, regex};

use super::Numbers;

pub(super) fn replaced(text: &str, numbers: &mut Numbers) -> String {
    let steps = [addresses, amazon_resources, owners, distinguished_names];
    steps
        .iter()
        .fold(text.to_owned(), |text, step| step(&text, numbers))
}

fn addresses(text: &str, numbers: &mut Numbers) -> String {
    let pattern = composed_regex!(concat!(
        r"(?i-u)(?<id>[0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12})|",
        r"(?<mac>\b(?:[0-9a-f]{2}[:-]){5}[0-9a-f]{2}\b)|",
        // A date and time, which stays.
        r"\b20[0-9]{2}(?:-[0-9]{2}){2,5}\b|20[0-9]{2}(?:_[0-9]{2}){2,5}|",
        // What makes an IPv6 address of the IPv4 one that follows, which stays too.
        r"(?:::|\b0:0:0:0:0:)ffff:(?<mapped>(?:[0-9]{1,3}\.){3}[0-9]{1,3})|",
        r"(?<v4>(?:[0-9]{1,3}\.){3}[0-9]{1,3}|\b[0-9]{1,3}(?:-[0-9]{1,3}){3}\b|[0-9]{1,3}(?:_[0-9]{1,3}){3})|",
        r"(?<v6>(?:\b[0-9a-f]{1,4}|:)(?::[0-9a-f]{0,4}){2,7}\b)"
    ));
    pattern
        .replace_all(text, |found: &Captures| {
            address(found, numbers).unwrap_or_else(|| found[0].to_owned())
        })
        .into()
}

fn address(found: &Captures, numbers: &mut Numbers) -> Option<String> {
    let text = &found[0];
    if let Some(mapped) = found.name("mapped") {
        let start = &text[..text.len() - mapped.len()];
        return Some(start.to_owned() + &ipv4(mapped.as_str(), numbers)?);
    }
    Some(
        match ["id", "mac", "v4", "v6"]
            .into_iter()
            .find(|class| found.name(class).is_some())?
        {
            "id" => format!(
                "00000000-0000-0000-0000-{:012}",
                numbers.of("id", &text.replace('_', "-"))
            ),
            "mac" => {
                let [a, b, c, d] = (numbers.of("mac", text) as u32).to_be_bytes();
                format!("02:00:{a:02x}:{b:02x}:{c:02x}:{d:02x}")
            }
            "v4" => ipv4(text, numbers)?,
            _ => {
                let address = text.parse::<Ipv6Addr>().ok();
                let address = address
                    .filter(|address| !address.is_loopback() && !address.is_unspecified())?;
                let first = Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 0).to_bits();
                Ipv6Addr::from(first + numbers.of("v6", &address.to_string()) as u128).to_string()
            }
        },
    )
}

/// The stand-in has the same sign between its numbers as `text`.
fn ipv4(text: &str, numbers: &mut Numbers) -> Option<String> {
    let sign = text.matches(['.', '-', '_']).next()?;
    let address: Ipv4Addr = text.replace(sign, ".").parse().ok()?;
    if address.is_loopback() || address.is_unspecified() {
        return None;
    }
    let number = numbers.of("v4", &address.to_string());
    // Both ranges are set aside, and so are on no real network.
    let first = if Numbers::HASHED.contains(&number) {
        Ipv4Addr::new(240, 0, 0, 0)
    } else {
        Ipv4Addr::new(198, 18, 0, 0)
    };
    Some(
        Ipv4Addr::from(first.to_bits() + number as u32)
            .to_string()
            .replace('.', sign),
    )
}

/// An ARN keeps its service, its region and the type of its resource.
fn amazon_resources(text: &str, numbers: &mut Numbers) -> String {
    let pattern =
        regex!(r"(?-u)(arn:aws[\w-]*:[\w-]*:[\w-]*:)([0-9]*):((?:[a-z-]+[/:])?)([\w+=.@/-]*\w)");
    let stand_in = |found: &Captures| {
        let account = if found[2].is_empty() {
            String::new()
        } else {
            format!("{:012}", numbers.of("account", &found[2]))
        };
        // A bucket's ARN has no account, and its name where others have a type.
        let kind = if found[2].is_empty() { "" } else { &found[3] };
        format!(
            "{}{account}:{kind}name-{}",
            &found[1],
            numbers.of("name", &found[4])
        )
    };
    pattern.replace_all(text, stand_in).into()
}

/// Cloud accounts, projects and resource groups, and the person in a mail address.
fn owners(text: &str, numbers: &mut Numbers) -> String {
    let pattern = composed_regex!(concat!(
        r#"(?i-u)(?<lead>\baccount(?: ?id)?[ :="']+)(?<account>[0-9]{12})\b|"#,
        r"(?<folder>\b(?:projects|resourceGroups)/)(?<name>[\w-]+)|",
        r"(?<person>[a-z0-9][\w.+-]*)(?<domain>@[a-z][\w-]*\.[a-z][\w.-]*)"
    ));
    let stand_in = |found: &Captures| match (found.name("account"), found.name("name")) {
        (Some(account), _) => format!(
            "{}{:012}",
            &found["lead"],
            numbers.of("account", account.as_str())
        ),
        (_, Some(name)) => format!(
            "{}name-{}",
            &found["folder"],
            numbers.of("name", name.as_str())
        ),
        // A unit's instance, or the user of every host.
        _ if found["domain"].ends_with(".service") || &found["person"] == "core" => {
            found[0].to_owned()
        }
        _ => format!(
            "name-{}{}",
            numbers.of("name", &found["person"]),
            &found["domain"]
        ),
    };
    pattern.replace_all(text, stand_in).into()
}

/// The names in a directory's or a certificate's `CN=…,OU=…`.
fn distinguished_names(text: &str, numbers: &mut Numbers) -> String {
    let whole = composed_regex!(concat!(
        r#"(?:(?-u:\b(?i:cn|ou|dc|uid|o|l|st))=[^,=\n"]+, ?)*"#,
        r#"(?-u:\b(?:(?i:cn|ou|dc)|O|L|ST))=[^ \t\n,/"'\\)\]]+(?: [A-Z][A-Za-z]+)*"#
    ));
    let mut part = |found: &Captures| {
        let is_platform = ["system:", "openshift", "kube"]
            .iter()
            .any(|start| found[1].starts_with(start));
        if is_platform {
            found[0].to_owned()
        } else {
            format!("=name-{}", numbers.of("name", &found[1]))
        }
    };
    whole
        .replace_all(text, |found: &Captures| {
            regex!("=([^,]+)")
                .replace_all(&found[0], &mut part)
                .into_owned()
        })
        .into()
}
