use crate::{
    Case, Draft,
    rank::{dependency::Target, draft::Significance},
    rules::Rule,
};
use model::text::words::shell;

use super::{
    claims::{Truth, claims},
    operator_failing,
};

pub(crate) const RULE: Rule = Rule {
    name: "claim-stale",
    explanation: "An operator says that a ConfigMap or Secret is missing, and the input shows that it exists. A \
        condition is only the last thing that its operator wrote, so the operator has probably stopped working.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let draft = |claim: super::claims::Claim| {
        let Truth::Present(object) = claim.truth else {
            return None;
        };
        let (operator, name) = (&claim.operator.meta.name, claim.name);
        let summary = format!(
            "{} is present in the input, so creating it will not help. A condition is the last \
                thing that its operator wrote: this one has crashed or stopped syncing since.",
            claim.object()
        );
        let draft = Draft::new(
            &RULE,
            format!(
                "{operator} says that {name} is not found, but it exists: the condition is stale"
            ),
            summary,
        )
        .symptom()
        .effect(format!("The status of {operator} is out of date"))
        .warning()
        .significance(Significance::Common)
        .about([claim.id()])
        .keyed([claim.name])
        .quote(&claim.condition.place, name)
        .quote(&object.meta.place, name)
        .step(format!(
            "See whether the operator's pod restarts, and read its log \
                with --previous if so: `oc get pods -A | grep {}`",
            shell(operator)
        ))
        .affects([Target::StaleClaim(operator.clone())])
        .dependencies(operator_failing::dependencies_of(case, claim.operator));
        Some(draft)
    };
    claims(case).filter_map(draft).collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn stands_between_a_crash_and_its_operator() {
        on_platforms(Ipi, |mut lab| {
            lab.list(
                "openshift-dns",
                "configmaps",
                [lab.config_map("openshift-dns", "zones")],
            );
            lab.is_quiet();
            lab.add(lab.degraded("dns", 30, "configmap \"zones\" not found"));
            lab.has_root("claim-stale", "exists");
            lab.add(lab.crashing_pod("openshift-dns-operator", "dns-operator", 5));
            assert_eq!(
                lab.chain(),
                ["container-crash-loop", "claim-stale", "operator-failing"]
            );
        });
    }
}
