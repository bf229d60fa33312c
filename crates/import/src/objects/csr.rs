//! A CertificateSigningRequest to its typed form.

use crate::objects::x509;
use model::{Csr, CsrRequest, CsrState, Fidelity, Meta, document::Field};

pub(super) fn csr(meta: Meta, object: Field) -> Csr {
    let (spec, status) = (
        either(object, "spec", "Spec"),
        either(object, "status", "Status"),
    );
    let condition = |kind: &str| {
        either(status, "conditions", "Conditions")
            .items()
            .find(|one| one.get("type").text() == kind)
    };
    let states = [
        ("Denied", CsrState::Denied),
        ("Failed", CsrState::Failed),
        ("Approved", CsrState::Approved),
    ];
    let user = either(spec, "username", "Username");
    Csr {
        signer: either(spec, "signerName", "SignerName").string(),
        username: user.text().to_owned(),
        user_place: if user.exists() {
            user.place()
        } else {
            meta.place.clone()
        },
        groups: either(spec, "groups", "Groups").strings(),
        usages: either(spec, "usages", "Usages").strings(),
        request: x509::request(spec.get("request").text())
            .or_else(|| described_request(spec.get("request"))),
        logged_node: None,
        answered: status
            .get("conditions")
            .items()
            .find_map(|one| one.get("lastUpdateTime").time()),
        is_unsigned: condition("Approved").is_some()
            && if meta.fidelity == Fidelity::Row {
                // A row goes on with `Issued` or `Failed`.
                status.get("conditions").items().count() == 1
            } else {
                meta.is_full()
                    && spec.get("request").string().is_some()
                    && !status.get("certificate").exists()
            },
        state: states
            .into_iter()
            .find(|(kind, _)| condition(kind).is_some())
            .map_or(CsrState::Pending, |(_, state)| state),
        approved_by: condition("Approved").and_then(|approval| approval.get("reason").string()),
        meta,
    }
}

/// Insights writes CSRs with Go's field names. It masks their subjects, so those are not read.
fn either<'a>(parent: Field<'a>, name: &str, go_name: &str) -> Field<'a> {
    parent.get(name).or(parent.get(go_name))
}

fn described_request(request: Field) -> Option<CsrRequest> {
    Some(CsrRequest {
        common_name: request.get("commonName").string()?,
        organizations: request.get("organization").strings().unwrap_or_default(),
        dns_names: request.get("dnsNames").strings().unwrap_or_default(),
        ip_addresses: request.get("ipAddresses").strings().unwrap_or_default(),
    })
}
