use model::Status;
use report::Obstacle;

use crate::{Case, Draft, review, rules::Rule};

pub(crate) const RULE: Rule = Rule {
    name: "update-refused-by-setting",
    explanation: "An override, a feature set or an old kubelet rules out the next minor update, though no operator in the \
        input says so.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let mut operators = case.cluster.operators.iter();
    // An operator that refuses the update gives these reasons itself.
    if operators.any(|one| one.conditions.when("Upgradeable", Status::False).is_some()) {
        return Vec::new();
    }
    let draft = |item: Draft| {
        let mut draft = Draft::new(&RULE, item.finding.title, item.finding.summary)
            .keyed([item.finding.rule])
            .about(item.subjects)
            .obstacle(Obstacle::Refuses);
        draft.key.extend(item.key);
        draft.finding.evidence = item.finding.evidence;
        draft.finding.next_steps = item.finding.next_steps;
        draft
    };
    review::refusing_updates(case)
        .into_iter()
        .map(draft)
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn what_the_review_calls_a_bar_to_updates_is_on_the_checklist() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(
            lab.object("operator.openshift.io/v1", "Etcd", "cluster", 600)
                .set("spec/unsupportedConfigOverrides", json!({"a": true})),
        );
        let findings = lab.has_roots(&[]);
        let blocking: Vec<&str> = findings
            .iter()
            .filter(|one| one.blocks_update)
            .map(|one| &*one.title)
            .collect();
        assert_eq!(blocking, ["Etcd cluster has unsupported overrides"]);
    }
}
