use crate::{Case, Draft, rules::Rule};
use model::{
    SourcedText,
    text::{excerpt::clip, words::shell},
};
use report::Obstacle;

use super::span;

pub(crate) const RULE: Rule = Rule {
    name: "update-unacknowledged",
    explanation: "The release asks an administrator to acknowledge something \
        before the next minor update, and nobody has.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let maps = &case.cluster.config_maps;
    let (Some((own, target)), Some(gates)) =
        (span(case), maps.get("openshift-config-managed/admin-gates"))
    else {
        return Vec::new();
    };
    if target <= own {
        return Vec::new();
    }
    let Some(acks) = maps.get("openshift-config/admin-acks") else {
        return Vec::new();
    };
    let is_open = |key: &String| {
        key.starts_with(&format!("ack-{own}-"))
            && acks.data.get(key).is_none_or(|ack| ack.text != "true")
    };
    gates
        .data
        .iter()
        .filter(|(key, _)| is_open(key))
        .map(|(key, gate)| draft(key, gate))
        .collect()
}

fn draft(key: &str, gate: &SourcedText) -> Draft {
    let patch = shell(&serde_json::json!({"data": {key: "true"}}).to_string()).to_string();
    Draft::new(&RULE, format!("The update needs the acknowledgement {key}"), clip(&gate.text, 500))
        .keyed([key])
        .places([&gate.place])
        .step(format!(
            "Do what it asks, and then: `oc -n openshift-config patch configmap admin-acks --type merge -p {patch}`"
        ))
        .obstacle(Obstacle::Refuses)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn is_met_by_its_key() {
        on_platforms(Ipi, |mut lab| {
            let key = format!("ack-{}-removals", lab.release());
            let map = |namespace: &str, name: &str, data| {
                lab.object("v1", "ConfigMap", name, 3600)
                    .set("metadata/namespace", namespace)
                    .set("data", data)
            };
            let gates = map(
                "openshift-config-managed",
                "admin-gates",
                json!({&key: "Check your APIs."}),
            );
            let [open, given] = [json!({}), json!({&key: "true"})]
                .map(|data| map("openshift-config", "admin-acks", data));
            lab.list("openshift-config-managed", "configmaps", [gates]);
            lab.list("openshift-config", "configmaps", [open]);
            assert_eq!(lab.notes(), ["update-unacknowledged"]);
            lab.list("openshift-config", "configmaps", [given]);
            assert!(lab.notes().is_empty());
        });
    }
}
