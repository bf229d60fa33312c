//! Who can log in.

use report::Topic;

use super::{Urgency, item};
use crate::{Case, Draft, rules::Rule};

const OAUTH: &str = "OAuth.config.openshift.io";
const AUTHENTICATION: &str = "Authentication.config.openshift.io";

pub(super) const NO_PROVIDER: Rule = Rule {
    name: "no-identity-provider",
    explanation: "In the review: the cluster has no identity provider, and no external OIDC.",
    reads: &[
        (OAUTH, &["spec.identityProviders"]),
        (AUTHENTICATION, &["spec.type"]),
    ],
    ..Rule::BASE
};

pub(super) const KUBEADMIN: Rule = Rule {
    name: "kubeadmin-remains",
    explanation: "In the review: the installer's kubeadmin account is still there, though an identity provider is set up.",
    ..Rule::BASE
};

const PROVIDERS: &str =
    "https://docs.okd.io/latest/authentication/understanding-identity-provider.html";
const REMOVAL: &str = "https://docs.okd.io/latest/authentication/remove-kubeadmin.html";

pub(super) fn check(case: &Case) -> Vec<Draft> {
    let is_external = case
        .fields_of(AUTHENTICATION)
        .any(|(_, fields)| ["OIDC", "None"].contains(&fields.at("spec.type").text()));
    let Some((oauth, fields)) = case
        .fields_of(OAUTH)
        .find(|(oauth, _)| oauth.fidelity() == model::Fidelity::Full)
    else {
        return Vec::new();
    };
    let kubeadmin = case
        .cluster
        .secrets
        .get("kube-system/kubeadmin")
        .map(|secret| &secret.meta.place);
    let remove = "Make one of its users a cluster-admin, log in as that user, and remove kubeadmin: `oc -n kube-system delete secret kubeadmin`";
    let caution = "Removing kubeadmin cannot be undone. Without another cluster-admin or the installer's kubeconfig, the cluster must be installed again.";
    if !is_external && fields.at("spec.identityProviders").items().next().is_none() {
        let who = if kubeadmin.is_some() {
            "The kubeadmin account is still there, and only it and"
        } else {
            "Only"
        };
        let draft = Draft::new(&NO_PROVIDER, "The cluster has no identity provider", format!("{who} certificates can log in. So people share an account that may do anything, and no audit log says who acted."))
            .about([oauth.id()])
            .places([&oauth.place()].into_iter().chain(kubeadmin))
            .step("Add one, such as LDAP or OpenID Connect: `oc edit oauth cluster`".to_owned())
            .step(kubeadmin.map(|_| remove.to_owned()))
            .caution(kubeadmin.and(Some(caution)));
        return vec![item(draft, Topic::Access, Urgency::Medium, PROVIDERS)];
    }
    let draft = |place| {
        let summary =
            "It may do anything, its password never changes, and no audit log says who used it.";
        Draft::new(
            &KUBEADMIN,
            "The kubeadmin account is still there beside the identity provider",
            summary,
        )
        .places([place])
        .step(remove.to_owned())
        .caution(caution)
    };
    Vec::from_iter(
        kubeadmin.map(|place| item(draft(place), Topic::Access, Urgency::Medium, REMOVAL)),
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn kubeadmin_is_an_item_of_its_own_once_others_can_log_in() {
        let mut lab = Lab::new("AWS", Ipi);
        let oauth = lab.object("config.openshift.io/v1", "OAuth", "cluster", 500);
        lab.list(
            "kube-system",
            "secrets",
            [lab.object("v1", "Secret", "kubeadmin", 500)
                .set("metadata/namespace", "kube-system")],
        );
        let items = |lab: &Lab| {
            ["no-identity-provider", "kubeadmin-remains"].map(|rule| lab.reviewed(rule).len())
        };
        lab.add(oauth.clone());
        assert_eq!(items(&lab), [1, 0]);
        lab.add(oauth.set("spec/identityProviders", json!([{"name": "staff"}])));
        assert_eq!(items(&lab), [0, 1]);
    }
}
