use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    rank::{
        dependency::{Basis, Target},
        draft::Significance,
    },
    rules::Rule,
};
use model::text::words::shell;

use super::claims::{Claim, Truth, claims};

pub(crate) const RULE: Rule = Rule {
    name: "object-missing",
    explanation: "An operator says that a ConfigMap or Secret is missing, and it is: the namespace was collected, \
        and the object is not in it.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut by_object: BTreeMap<String, Vec<Claim>> = BTreeMap::new();
    claims(case)
        .filter(|claim| matches!(claim.truth, Truth::Absent))
        .for_each(|claim| by_object.entry(claim.object()).or_default().push(claim));
    let for_all = |claims: &Vec<Claim>| {
        draft(case, &claims[0]).affects(
            claims
                .iter()
                .map(|claim| Target::TrueClaim(claim.operator.meta.name.clone())),
        )
    };
    by_object.values().map(for_all).collect()
}

fn draft(case: &Case, claim: &Claim) -> Draft {
    let operator = &claim.operator.meta.name;
    let summary = format!(
        "{operator} says that it is not found, and the input agrees: the \
            namespace's {}s were collected, and it is not among them.",
        claim.kind
    );
    let draft = Draft::new(
        &RULE,
        format!("{} is missing, and {operator} needs it", claim.object()),
        summary,
    )
    .significance(Significance::Common)
    .about([claim.id()])
    .keyed([claim.name])
    .quote(&claim.condition.place, claim.name)
    .affects([Target::Config(claim.name.to_owned())]);
    if claim.name == "kube-cloud-config" {
        return cloud_config(case, draft);
    }
    draft.step(format!(
        "Restore {} from a backup or from whatever manages it. If it never \
            existed, correct the name in the configuration that refers to it.",
        shell(claim.name)
    ))
}

/// The config-operator builds it from a ConfigMap that Infrastructure names.
fn cloud_config(case: &Case, draft: Draft) -> Draft {
    let cluster = case.cluster;
    let infrastructure = cluster.infrastructure();
    let named = infrastructure.and_then(|one| one.cloud_config.as_ref());
    let name = named.map_or("cloud-provider-config", |(name, _)| name);
    let source = cluster.config_maps.get(&format!("openshift-config/{name}"));
    let is_listed = case.store.is_complete("ConfigMap", "openshift-config");
    let state = match (source, named) {
        _ if infrastructure.is_some() && named.is_none() => {
            Some("Infrastructure's spec.cloudConfig names no source to build it from.".to_owned())
        }
        (None, _) => {
            is_listed.then(|| format!("Its source, openshift-config/{name}, is missing too."))
        }
        (Some(source), Some((_, key))) if !source.data.contains_key(key) => Some(format!(
            "Its source, openshift-config/{name}, lacks the key {key} or has it empty."
        )),
        (Some(_), _) => Some(format!(
            "Its source, openshift-config/{name}, exists, so look at the config-operator, which builds the copy."
        )),
    };
    draft
        .effect("The copy is missing")
        .and(state)
        .places(source.map(|source| &source.meta.place))
        .caution("Fix the source, never the copy: the config-operator overwrites or deletes it.")
        .step(format!(
            "Check that Infrastructure names the source and its key: `oc get infrastructure cluster -o \
            jsonpath='{{.spec.cloudConfig}}'` `oc -n openshift-config describe configmap {}`",
            shell(name)
        ))
        .step(
            "Read the log of the operator that builds the copy: `oc -n \
            openshift-config-operator logs deploy/openshift-config-operator`"
                .to_owned(),
        )
        .depends_on(
            Basis::Shared,
            [Target::Config(name.to_owned()), Target::PodsIn("openshift-config-operator".to_owned())],
        )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_the_whole_list_as_proof() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.degraded(
                "machine-config",
                30,
                "openshift-config-managed/kube-cloud-config configmap is required on platform X but not found",
            ));
            lab.has_roots(&["operator-failing"]);
            lab.list(
                "openshift-config-managed",
                "configmaps",
                [lab.config_map("openshift-config-managed", "other")],
            );
            lab.has_root("object-missing", "kube-cloud-config is missing");
        });
    }

    #[test]
    fn a_deleted_source_is_one_cause() {
        on_platforms(Ipi, |mut lab| {
            lab.list(
                "openshift-config-managed",
                "configmaps",
                [lab.config_map("openshift-config-managed", "other")],
            );
            lab.add(lab.degraded(
                "machine-config",
                30,
                "configmap \"kube-cloud-config\" not found",
            ));
            for name in ["config-operator", "kube-apiserver"] {
                lab.add(lab.degraded(name, 30, "configmap \"cloud-provider-config\" not found"));
            }
            lab.has_root("object-missing", "cloud-provider-config is missing");
        });
    }
}
