use crate::{Case, Draft, rules::Rule};
use model::{Release, digest::VersionCap, text::words::shell};
use report::Obstacle;

use super::span;

pub(crate) const RULE: Rule = Rule {
    name: "update-capped",
    explanation: "An add-on operator allows no OpenShift release as new as the one to update to, so OLM would refuse the \
        update.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let Some((_, target)) = span(case) else {
        return Vec::new();
    };
    case.store
        .digests
        .version_caps
        .iter()
        .filter(|cap| cap.release < target)
        .map(|cap| draft(cap, target))
        .collect()
}

fn draft(cap: &VersionCap, target: Release) -> Draft {
    let name = &cap.operator.name;
    let summary = format!(
        "Its olm.maxOpenShiftVersion is {}, so the update to {target} is refused while it is installed.",
        cap.release
    );
    Draft::new(
        &RULE,
        format!(
            "The operator {name} allows OpenShift only up to {}",
            cap.release
        ),
        summary,
    )
    .about([cap.operator.clone()])
    .keyed([name.split('.').next().unwrap_or_default()])
    .quote(&cap.place, "maxOpenShiftVersion")
    .step(format!(
        "Update it first, or remove it: `oc -n {} get subscriptions.operators.coreos.com`",
        shell(cap.operator.namespace())
    ))
    .obstacle(Obstacle::Refuses)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn compares_with_the_next_release() {
        on_platforms(Ipi, |mut lab| {
            let capped = |release: String| {
                let properties =
                    json!([{"type": "olm.maxOpenShiftVersion", "value": release}]).to_string();
                let operator = lab.object(
                    "operators.coreos.com/v1alpha1",
                    "ClusterServiceVersion",
                    "backup.v1",
                    3600,
                );
                operator.set("metadata/namespace", "backup").set(
                    "metadata/annotations",
                    json!({"olm.properties": properties}),
                )
            };
            let [at_own, far_off] = [lab.release().to_string(), "4.99".to_owned()].map(capped);
            lab.list("backup", "clusterserviceversions", [at_own]);
            assert_eq!(lab.notes(), ["update-capped"]);
            lab.list("backup", "clusterserviceversions", [far_off]);
            assert!(lab.notes().is_empty());
        });
    }
}
