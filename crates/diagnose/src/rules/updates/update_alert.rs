use std::collections::BTreeMap;

use crate::{Case, Draft, join::evidence::alerts::Alert, rules::Rule};
use model::{
    Order,
    text::{excerpt::clip, words::list},
};
use report::Obstacle;

pub(crate) const RULE: Rule = Rule {
    name: "update-alert",
    explanation: "An alert fires that `oc adm upgrade recommend` warns of, since it keeps Nodes from draining or from \
        coming back.",
    check,
    ..Rule::BASE
};

const NAMES: &[&str] = &[
    "KubeContainerWaiting",
    "KubeletHealthState",
    "KubeNodeNotReady",
    "KubeNodeReadinessFlapping",
    "KubeNodeUnreachable",
    "PodDisruptionBudgetAtLimit",
    "PodDisruptionBudgetLimit",
    "VirtHandlerDaemonSetRolloutFailing",
    "VMCannotBeEvicted",
];

fn check(case: &Case) -> Vec<Draft> {
    let is_precheck = |alert: &&Alert| {
        NAMES.contains(&alert.name) || alert.fields.at("labels.openShiftUpdatePrecheck").is_true()
    };
    let firing = case
        .readings
        .alerts
        .iter()
        .flatten()
        .filter(|alert| alert.is_firing())
        .filter(is_precheck);
    let mut by_name: BTreeMap<&str, Vec<&Alert>> = BTreeMap::new();
    for alert in firing {
        by_name.entry(alert.name).or_default().push(alert);
    }
    by_name.values().map(|alerts| draft(alerts)).collect()
}

/// `alerts` are those of one name.
fn draft(alerts: &[&Alert]) -> Draft {
    let alert = alerts[0];
    // The alerts on budgets do not name them in their text.
    let mut budgets: Vec<String> = alerts
        .iter()
        .filter(|alert| !alert.label("poddisruptionbudget").is_empty())
        .map(|alert| {
            format!(
                "{}/{}",
                alert.namespace(),
                alert.label("poddisruptionbudget")
            )
        })
        .collect();
    budgets.order();
    Draft::new(
        &RULE,
        format!(
            "The alert {} should be cleared before an update",
            alert.name
        ),
        clip(&alert.message.text, 400),
    )
    .and((!budgets.is_empty()).then(|| format!("It fires for {}.", list(&budgets, 5))))
    .about(
        alerts
            .iter()
            .flat_map(|alert| alert.subjects.iter().cloned()),
    )
    .keyed([alert.name])
    .quotes([&alert.message])
    .step("Put right what it says, and ask again: `oc adm upgrade recommend`".to_owned())
    .obstacle(Obstacle::Stalls)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_an_alert_that_bears_on_updates() {
        on_platforms(Ipi, |mut lab| {
            lab.alerts([lab.alert("VMCannotBeEvicted", "warning", &[])]);
            assert!(lab.notes().contains(&"update-alert".to_owned()));
            lab.alerts([lab.alert("Other", "warning", &[])]);
            assert!(!lab.notes().contains(&"update-alert".to_owned()));
        });
    }

    #[test]
    fn names_each_budget_at_its_limit() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.alerts(["cart", "db"].map(|budget| {
            lab.alert(
                "PodDisruptionBudgetAtLimit",
                "warning",
                &[("namespace", "shop"), ("poddisruptionbudget", budget)],
            )
        }));
        let findings = lab.has_roots(&[]);
        let summary = &findings
            .iter()
            .find(|one| one.blocks_update)
            .unwrap()
            .summary;
        assert!(
            summary.ends_with("It fires for shop/cart and shop/db."),
            "{summary}"
        );
    }
}
