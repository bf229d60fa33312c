use crate::{Case, Draft, rank::draft::Significance, rules::Rule};
use model::text::words::shell;

use super::claims::{Claim, Truth, claims};

pub(crate) const RULE: Rule = Rule {
    name: "claim-unchecked",
    explanation: "A note: an operator says that a ConfigMap or Secret is missing, and the input cannot show whether \
        that is still true.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    claims(case)
        .filter(|claim| matches!(claim.truth, Truth::NotCollected))
        .map(|claim| draft(&claim))
        .collect()
}

fn draft(claim: &Claim) -> Draft {
    let title = format!(
        "{} says that {} is not found; the input cannot confirm it",
        claim.operator.meta.name, claim.name
    );
    let scope = claim.namespace.map_or("-A".to_owned(), |namespace| {
        format!("-n {}", shell(namespace))
    });
    Draft::new(
        &RULE,
        title,
        format!(
            "The input does not list the {}s of every namespace where it could be. A crashed \
        operator's condition may be out of date, so look before you act.",
            claim.kind
        ),
    )
    .significance(Significance::Note)
    .about([claim.id()])
    .keyed([claim.name])
    .quote(&claim.condition.place, claim.name)
    .step(format!(
        "Look for it: `oc get {} {scope} --field-selector metadata.name={}`",
        claim.kind.to_ascii_lowercase(),
        shell(claim.name)
    ))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn is_a_note_until_the_namespace_is_collected() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.degraded("dns", 30, "secret \"zone-key\" not found"));
            let has_note = |lab: &Lab| {
                lab.findings()
                    .iter()
                    .any(|note| note.rule == "claim-unchecked")
            };
            assert!(has_note(&lab));
            lab.list(
                "openshift-dns",
                "secrets",
                [lab.config_map("openshift-dns", "zone-key")
                    .set("kind", "Secret")],
            );
            assert!(!has_note(&lab));
        });
    }
}
