//! Certificate requests with no real key or signature, which nothing here checks.

use std::net::Ipv4Addr;

use base64::{Engine, engine::general_purpose::STANDARD};

const SEQUENCE: u8 = 0x30;
const SET: u8 = 0x31;

/// `spec.request` of a kubelet's CSR.
pub(crate) fn request(node: &str, dns_names: &[&str], addresses: &[Ipv4Addr]) -> String {
    let oid = |bytes: &[u8]| der(6, &[bytes]);
    let part = |id: u8, text: &str| {
        der(
            SET,
            &[&der(
                SEQUENCE,
                &[&oid(&[0x55, 4, id]), &der(12, &[text.as_bytes()])],
            )],
        )
    };
    let subject = der(
        SEQUENCE,
        &[
            &part(10, "system:nodes"),
            &part(3, &format!("system:node:{node}")),
        ],
    );
    let (ed25519, no_bits) = (
        der(SEQUENCE, &[&oid(&[0x2b, 0x65, 0x70])]),
        der(3, &[&[0, 0]]),
    );
    let names = dns_names.iter().map(|name| der(0x82, &[name.as_bytes()]));
    let names: Vec<u8> = names
        .chain(
            addresses
                .iter()
                .map(|address| der(0x87, &[&address.octets()])),
        )
        .flatten()
        .collect();
    let alternative_names = der(
        SEQUENCE,
        &[
            &oid(&[0x55, 0x1d, 0x11]),
            &der(4, &[&der(SEQUENCE, &[&names])]),
        ],
    );
    let extension_request = oid(&[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 9, 14]);
    let attribute = der(
        SEQUENCE,
        &[
            &extension_request,
            &der(SET, &[&der(SEQUENCE, &[&alternative_names])]),
        ],
    );
    let attributes = der(0xa0, &[if names.is_empty() { &[] } else { &attribute }]);
    let info = der(
        SEQUENCE,
        &[
            &der(2, &[&[0]]),
            &subject,
            &der(SEQUENCE, &[&ed25519, &no_bits]),
            &attributes,
        ],
    );
    let body = STANDARD.encode(der(SEQUENCE, &[&info, &ed25519, &no_bits]));
    STANDARD.encode(format!(
        "-----BEGIN CERTIFICATE REQUEST-----\n{body}\n-----END CERTIFICATE REQUEST-----\n"
    ))
}

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let length = match u16::try_from(content.len())
        .unwrap_or(u16::MAX)
        .to_be_bytes()
    {
        [0, low @ ..0x80] => vec![low],
        [0, low] => vec![0x81, low],
        [high, low] => vec![0x82, high, low],
    };
    [vec![tag], length, content].concat()
}
