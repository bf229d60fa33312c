use crate::components::Component;
use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Case, Draft,
    join::evidence::certificates::{Purpose, Use},
    rank::{
        dependency::{Basis, CauseLink, Target, Via},
        draft::Significance,
    },
    rules::Rule,
};
use model::{
    Kind, ObjectRef, Operator,
    text::time::{DAY, Seconds},
};

use super::behind_error;

pub(crate) const RULE: Rule = Rule {
    name: "supplied-certificate-unfit",
    explanation: "A certificate that the user supplied for a router, a route or the API has expired. From 30 days \
        before, it is a note. One that is missing, not yet valid or for another name is a note unless routes fail. Where \
        an x509 error has already led to a finding, that finding keeps its rule and names the Secret or ConfigMap.",
    check,
    ..Rule::BASE
};

const NOTICE: Seconds = 30 * DAY;

/// Expiry waits for [`add`], since an error may name it first.
fn check(case: &Case) -> Vec<Draft> {
    let mut failures = case.cluster.operators.iter().flat_map(Operator::failures);
    let has_own_error = failures.any(|failure| failure.message.contains("x509: "));
    let served = case
        .readings
        .certificates
        .uses
        .iter()
        .filter(|used| used.is_supplied && used.purpose == Purpose::Serves && !has_own_error);
    let draft = |used: &Use| {
        let part = if &*used.user.kind.name == "APIServer" {
            Component::API
        } else {
            Component::INGRESS
        };
        let draft = Draft::new(&RULE, "", "")
            .keyed(["unfit"])
            .mild_unless(false)
            .affects([Target::Whole(part)]);
        Some(behind_error::unfit(case, used)?.put_into(case, draft))
    };
    served.filter_map(draft).collect()
}

pub(crate) fn add(case: &Case, drafts: &mut Vec<Draft>) {
    let certificates = &case.readings.certificates;
    let mut named: BTreeMap<&ObjectRef, usize> = BTreeMap::new();
    for index in 0..drafts.len() {
        let Some(culprit) = drafts[index]
            .links
            .is_empty()
            .then(|| behind_error::of(case, drafts, index))
            .flatten()
        else {
            continue;
        };
        if let Some(&cause) = named.get(culprit.holder) {
            drafts[index].links.push(CauseLink {
                cause,
                via: Via::Dependency(Target::Object(culprit.holder.clone()), Basis::Shared),
            });
        } else {
            named.insert(culprit.holder, index);
            drafts[index] = culprit.put_into(case, std::mem::take(&mut drafts[index]));
        }
    }
    let supplied = certificates
        .uses
        .iter()
        .filter(|used| used.is_supplied && !named.contains_key(&used.holder));
    let holders: BTreeSet<&ObjectRef> = supplied.map(|used| &used.holder).collect();
    drafts.extend(holders.into_iter().filter_map(|holder| draft(case, holder)));
}

fn draft(case: &Case, holder: &ObjectRef) -> Option<Draft> {
    // A bundle may keep an expired CA beside its successor.
    let certificate = case
        .readings
        .certificates
        .held_by(holder)
        .max_by_key(|certificate| certificate.until)?;
    let left = Some(certificate.until.since(case.cluster.now()?)).filter(|&left| left < NOTICE)?;
    let is_served = holder.kind.is(Kind::Secret);
    let draft = Draft::new(
        &RULE,
        "",
        if is_served {
            "Clients that check it refuse to connect once it has expired."
        } else {
            ""
        },
    )
    .significance(if left < 0 && is_served {
        Significance::Fault
    } else {
        Significance::Note
    })
    .aged((left < 0).then_some(-left), 0);
    Some(behind_error::expired(case, certificate).put_into(case, draft))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    use base64::Engine;

    use import::objects::x509;
    use model::text::time::{DAY, Time};

    const PEM: &str = synthetic::CERTIFICATE_UNTIL_2035;
    const URL: &str = "Get \"https://console.apps.XXXXXXXX.com/healthz\"";

    /// A cluster whose router has that certificate, this long after its expiry.
    fn with_router(days: i64) -> (Lab, Time) {
        let until = x509::certificates(PEM).next().unwrap().until;
        let mut lab = Lab::named("lab", until.plus(days * DAY), "None", Upi);
        lab.working_host("worker-a", false);
        let secret = lab
            .object("v1", "Secret", "wildcard", 500)
            .set("metadata/namespace", "openshift-ingress");
        lab.list(
            "openshift-ingress",
            "secrets",
            [secret.set(
                "data/tls.crt",
                base64::engine::general_purpose::STANDARD.encode(PEM),
            )],
        );
        let router = lab
            .object(
                "operator.openshift.io/v1",
                "IngressController",
                "default",
                500,
            )
            .set("metadata/namespace", "openshift-ingress-operator");
        lab.add(
            router
                .set("spec/defaultCertificate/name", "wildcard")
                .set("status/domain", "apps.XXXXXXXX.com"),
        );
        (lab, until)
    }

    #[test]
    fn warns_of_an_expiry_that_no_error_shows() {
        assert!(with_router(-90).0.findings().is_empty());
        assert!(
            with_router(-9).0.has_roots(&[])[0]
                .title
                .contains("wildcard expires on")
        );
        with_router(1).0.has_root(
            "supplied-certificate-unfit",
            "Secret openshift-ingress/wildcard expired",
        );
    }

    #[test]
    fn names_the_secret_in_the_finding_of_the_error() {
        let (expired, until) = with_router(1);
        let errors = [
            (
                expired.clone(),
                format!(
                    "certificate has expired or is not yet valid: current time {} is after {until}",
                    expired.now
                ),
                "expired on",
            ),
            (
                expired,
                "certificate has expired or is not yet valid".to_owned(),
                "expired on",
            ),
            (
                with_router(-90).0,
                "certificate signed by unknown authority".to_owned(),
                "has an untrusted issuer",
            ),
        ];
        for (mut lab, error, words) in errors {
            lab.add(lab.unavailable(
                "console",
                30,
                &format!("RouteHealthAvailable: {URL}: x509: {error}"),
            ));
            let findings = lab.findings();
            let roots: Vec<_> = findings
                .iter()
                .filter(|finding| finding.is_root_cause())
                .collect();
            assert!(
                roots.len() == 1
                    && roots[0]
                        .title
                        .contains(&format!("openshift-ingress/wildcard {words}")),
                "{findings:#?}"
            );
        }
    }

    #[test]
    fn names_the_bundle_of_an_identity_provider() {
        let mut lab = Lab::new("None", Upi);
        lab.working_host("worker-a", false);
        let provider = json!({"name": "corp", "openID": {"issuer": "https://sso.example.com/realm", "ca": {"name": "sso-ca"}}});
        lab.add(
            lab.object("config.openshift.io/v1", "OAuth", "cluster", 500)
                .set("spec/identityProviders", [provider]),
        );
        lab.add(lab.degraded(
            "authentication",
            30,
            "failed to apply IDP corp config: Get \
            \"https://sso.example.com/x\": x509: certificate signed by \
            unknown authority",
        ));
        assert_eq!(
            lab.findings()[0].title,
            "The certificate in ConfigMap openshift-config/sso-ca is not the issuer of sso.example.com"
        );
    }

    #[test]
    fn explains_failing_routes_by_a_secret_that_is_missing() {
        let (mut lab, _) = with_router(-90);
        lab.list("openshift-ingress", "secrets", []);
        assert!(
            lab.has_roots(&[])[0]
                .title
                .ends_with("openshift-ingress/wildcard is missing")
        );
        lab.add(lab.degraded("ingress", 30, "canary route checks are failing"));
        lab.has_roots(&["supplied-certificate-unfit"]);
    }
}
