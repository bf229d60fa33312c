//! Certificate requests and certificates.

use std::net::IpAddr;

use base64::{Engine, engine::general_purpose::STANDARD};
use model::{CsrRequest, text::time::Time};
use x509_cert::{
    Certificate,
    der::{
        Decode,
        oid::{AssociatedOid, ObjectIdentifier},
    },
    ext::{
        Extension,
        pkix::{SubjectAltName, name::GeneralName},
    },
    request::{CertReq, ExtensionReq},
};

const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");
const ORGANIZATION: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.10");

/// Decodes a CSR's `spec.request`: base64 of a PEM PKCS#10 request.
pub fn request(encoded: &str) -> Option<CsrRequest> {
    let pem = String::from_utf8(base64(encoded)?).ok()?;
    let info = CertReq::from_der(&base64(pem_bodies(&pem).next()?)?)
        .ok()?
        .info;
    // Read as bytes: real node names pass the 64 characters that X.509 allows.
    let values = |oid: ObjectIdentifier| {
        info.subject
            .iter()
            .filter(move |one| one.oid == oid)
            .map(|one| String::from_utf8_lossy(one.value.value()).into_owned())
    };
    let mut request = CsrRequest {
        common_name: values(COMMON_NAME).next().unwrap_or_default(),
        organizations: values(ORGANIZATION).collect(),
        ..CsrRequest::default()
    };
    let requested = info
        .attributes
        .iter()
        .filter(|attribute| attribute.oid == ExtensionReq::OID);
    let extensions = requested
        .flat_map(|attribute| attribute.values.iter())
        .filter_map(|value| value.decode_as::<Vec<Extension>>().ok());
    (request.dns_names, request.ip_addresses) = alternative_names(extensions.flatten());
    Some(request)
}

/// DNS names, and addresses.
fn alternative_names(extensions: impl Iterator<Item = Extension>) -> (Vec<String>, Vec<String>) {
    let (mut dns_names, mut addresses) = (Vec::new(), Vec::new());
    let alternatives = extensions.filter(|extension| extension.extn_id == SubjectAltName::OID);
    let lists = alternatives
        .filter_map(|extension| SubjectAltName::from_der(extension.extn_value.as_bytes()).ok());
    for name in lists.flat_map(|names| names.0) {
        match name {
            GeneralName::DnsName(name) => dns_names.push(name.to_string()),
            GeneralName::IpAddress(bytes) => addresses.extend(address(bytes.as_bytes())),
            _ => {}
        }
    }
    (dns_names, addresses)
}

fn address(bytes: &[u8]) -> Option<String> {
    let v4 = <[u8; 4]>::try_from(bytes).map(IpAddr::from);
    v4.or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from))
        .ok()
        .map(|address| address.to_canonical().to_string())
}

pub struct Validity {
    pub subject: String,
    pub issuer: String,
    /// The DNS names and addresses that it is valid for.
    pub names: Vec<String>,
    pub from: Time,
    pub until: Time,
}

/// The certificates in a PEM text.
pub fn certificates(pem: &str) -> impl Iterator<Item = Validity> {
    let time = |time: x509_cert::time::Time| Time(time.to_unix_duration().as_secs() as i64);
    let named = |name: &x509_cert::name::Name| {
        name.iter()
            .filter(|one| one.oid == COMMON_NAME)
            .map(|one| String::from_utf8_lossy(one.value.value()).into_owned())
            .next()
            .unwrap_or_default()
    };
    pem_bodies(pem)
        .filter_map(|body| Certificate::from_der(&base64(body)?).ok())
        .map(move |certificate| {
            let body = certificate.tbs_certificate();
            let (dns_names, addresses) =
                alternative_names(body.extensions().into_iter().flatten().cloned());
            Validity {
                subject: named(body.subject()),
                names: [dns_names, addresses].concat(),
                issuer: named(body.issuer()),
                from: time(body.validity().not_before),
                until: time(body.validity().not_after),
            }
        })
}

/// More certificates than this are a public trust store, which says nothing about the cluster.
pub fn is_own_bundle(pem: &str) -> bool {
    (1..=40)
        .contains(&memchr::memmem::find_iter(pem.as_bytes(), "-----BEGIN CERTIFICATE-----").count())
}

fn pem_bodies(pem: &str) -> impl Iterator<Item = &str> {
    pem.split("-----BEGIN ")
        .skip(1)
        .filter_map(|block| block.split("-----").nth(1))
}

pub fn base64(text: &str) -> Option<Vec<u8>> {
    STANDARD
        .decode(text.split_ascii_whitespace().collect::<String>())
        .ok()
}
