use std::collections::BTreeMap;

use crate::{Case, Draft, join::evidence::alerts::Alert, rules::Rule};
use model::text::excerpt::clip;
use report::Obstacle;

pub(crate) const RULE: Rule = Rule {
    name: "update-alert",
    explanation: "An alert fires that `oc adm upgrade recommend` warns of, since it keeps Nodes from draining or from \
        coming back.",
    check,
    ..Rule::BASE
};

const NAMES: &[&str] = &[
    "KubeletHealthState",
    "KubeNodeReadinessFlapping",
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
    let by_name: BTreeMap<&str, &Alert> = firing.map(|alert| (alert.name, alert)).collect();
    by_name.into_values().map(draft).collect()
}

fn draft(alert: &Alert) -> Draft {
    Draft::new(
        &RULE,
        format!(
            "The alert {} should be cleared before an update",
            alert.name
        ),
        clip(&alert.message.text, 500),
    )
    .about(alert.subjects.iter().cloned())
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
}
