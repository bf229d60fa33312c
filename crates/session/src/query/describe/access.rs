//! The descriptions of Secrets, accounts, rights and signing requests.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use import::objects::x509;
use model::{
    document::{Field, Kept},
    text::{self, time},
};

use super::{context::Context, writer::Writer};
use crate::query::columns::{csr_condition, phrases};

/// The size of a value in base64. `oc adm inspect` puts a sentence with the size in place of a Secret's.
pub(super) fn decoded_size(encoded: &str) -> usize {
    let bytes = STANDARD.decode(encoded).unwrap_or_default();
    text::lossy(&bytes)
        .strip_suffix(" bytes long")
        .and_then(|size| size.parse().ok())
        .unwrap_or(bytes.len())
}

pub(super) fn secret(writer: &mut Writer, secret: Field, context: &Context) {
    writer.heading(secret);
    writer.line("");
    writer.stated("Type", secret.get("type"));
    writer.line("\nData\n====");
    context
        .objects
        .read(&[context.stored], &mut |_, unmasked, _| {
            unmasked.get("data").entries().for_each(|(key, value)| {
                writer.field(key, format!("{} bytes", decoded_size(value.text())))
            });
        });
}

pub(super) fn service_account(writer: &mut Writer, account: Field, context: &Context) {
    let names = |key: &str| {
        account
            .get(key)
            .items()
            .filter_map(|secret| secret.get("name").string())
            .collect::<Vec<_>>()
    };
    writer.heading(account);
    writer.list("Image pull secrets", names("imagePullSecrets"));
    writer.list("Mountable secrets", names("secrets"));
    let secrets = context.near("Secret", "kubernetes.io/service-account-token");
    let is_its = |secret: &Field| {
        secret
            .at("metadata.annotations")
            .get("kubernetes.io/service-account.name")
            .text()
            == context.stored.name()
    };
    writer.list(
        "Tokens",
        secrets
            .iter()
            .map(Kept::root)
            .filter(is_its)
            .filter_map(|secret| secret.at("metadata.name").string()),
    );
}

pub(super) fn role(writer: &mut Writer, role: Field, _: &Context) {
    writer.heading(role);
    let mut verbs: BTreeMap<[String; 3], Vec<String>> = BTreeMap::new();
    for rule in role.get("rules").items() {
        let texts = |key: &str| {
            rule.get(key)
                .items()
                .map(|one| one.text().to_owned())
                .collect::<Vec<_>>()
        };
        let names = Some(texts("resourceNames"))
            .filter(|names| !names.is_empty())
            .unwrap_or(vec![String::new()]);
        let mut keys: Vec<[String; 3]> = texts("nonResourceURLs")
            .into_iter()
            .map(|url| [String::new(), url, String::new()])
            .collect();
        for (group, resource) in texts("apiGroups").iter().flat_map(|group| {
            texts("resources")
                .into_iter()
                .map(move |resource| (group, resource))
        }) {
            let (kind, part) = resource.split_at(resource.find('/').unwrap_or(resource.len()));
            let in_full = format!("{}{part}", format!("{kind}.{group}").trim_end_matches('.'));
            keys.extend(
                names
                    .iter()
                    .map(|name| [in_full.clone(), String::new(), name.clone()]),
            );
        }
        keys.into_iter()
            .for_each(|key| verbs.entry(key).or_default().extend(texts("verbs")));
    }
    let row = |([resource, url, name], verbs): ([String; 3], Vec<String>)| {
        vec![
            resource,
            format!("[{url}]"),
            format!("[{name}]"),
            format!("[{}]", verbs.join(" ")),
        ]
    };
    writer.under("PolicyRule", |writer| {
        writer.table(
            &["Resources", "Non-Resource URLs", "Resource Names", "Verbs"],
            verbs.into_iter().map(row),
        )
    });
}

pub(super) fn binding(writer: &mut Writer, binding: Field, _: &Context) {
    writer.heading(binding);
    writer.each(
        "Role",
        [("Kind", "kind"), ("Name", "name")],
        |writer, (label, key)| writer.stated(label, binding.get("roleRef").get(key)),
    );
    let row = |subject: Field| {
        ["kind", "name", "namespace"]
            .map(|key| subject.get(key).text().to_owned())
            .into()
    };
    writer.under("Subjects", |writer| {
        writer.table(
            &["Kind", "Name", "Namespace"],
            binding.get("subjects").items().map(row),
        )
    });
}

pub(super) fn signing_request(writer: &mut Writer, csr: Field, context: &Context) {
    writer.name(csr);
    for (label, key) in [("Labels", "labels"), ("Annotations", "annotations")] {
        writer.list(
            label,
            Some(phrases::pairs(csr.get("metadata").get(key))).filter(|pairs| !pairs.is_empty()),
        );
    }
    writer.dated("CreationTimestamp", csr.at("metadata.creationTimestamp"));
    writer.stated("Requesting User", csr.at("spec.username"));
    writer.stated("Signer", csr.at("spec.signerName"));
    if let Some(seconds) = csr.at("spec.expirationSeconds").number() {
        writer.field("Requested Duration", time::exact_age(seconds));
    }
    writer.field("Status", csr_condition(csr));
    let mut request = None;
    context
        .objects
        .read(&[context.stored], &mut |_, unmasked, _| {
            request = x509::request(unmasked.at("spec.request").text())
        });
    let Some(request) = request else { return };
    writer.under("Subject", |writer| {
        writer.field("Common Name", &request.common_name);
        writer.field("Serial Number", "");
        request
            .organizations
            .iter()
            .for_each(|name| writer.field("Organization", name));
    });
    let names = [
        ("DNS Names", request.dns_names),
        ("IP Addresses", request.ip_addresses),
    ]
    .into_iter()
    .filter(|(_, names)| !names.is_empty());
    if names.clone().next().is_some() {
        writer.each(
            "Subject Alternative Names",
            names,
            |writer, (label, names)| writer.list(label, names),
        );
    }
}
