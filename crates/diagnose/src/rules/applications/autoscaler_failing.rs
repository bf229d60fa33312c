use crate::{
    Case, Draft,
    rank::{
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
};
use model::{
    KindRef, ObjectRef,
    document::Field,
    text::{excerpt::clip, time::MINUTE},
};

use super::{called, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "autoscaler-failing",
    explanation: "An application's HorizontalPodAutoscaler has been unable to find its target or its metrics for ten \
        minutes.",
    reads: &[(KIND, &["spec.scaleTargetRef", "status.conditions"])],
    check,
};

const KIND: &str = "HorizontalPodAutoscaler.autoscaling";

fn check(case: &Case) -> Vec<Draft> {
    let all = case
        .fields_of(KIND)
        .filter(|(stored, _)| !model::is_platform_namespace(stored.namespace()));
    all.filter_map(|(stored, fields)| draft(case, &stored.id(), fields))
        .collect()
}

fn draft(case: &Case, id: &ObjectRef, fields: Field) -> Option<Draft> {
    let mut conditions = ["AbleToScale", "ScalingActive"]
        .into_iter()
        .filter_map(|kind| fields.get("status").condition(kind));
    let failure = conditions.find(|one| {
        one.get("status").text() == "False" && one.get("reason").text().starts_with("Failed")
    })?;
    let (said, target) = (
        failure.get("message").sourced_text()?,
        fields.at("spec.scaleTargetRef"),
    );
    let target = ObjectRef::new(
        KindRef::parse(target.get("kind").text()),
        id.namespace(),
        target.get("name").text(),
    );
    let is_target_gone = failure.get("reason").text() == "FailedGetScale";
    let check = if is_target_gone {
        "Correct its scaleTargetRef, or delete it"
    } else {
        "Check the pods' requests and the metrics API"
    };
    let title = format!(
        "{} cannot scale {}",
        called(id),
        naming::in_sentence(&target)
    );
    let draft = of_application(
        &RULE,
        title,
        format!(
            "The number of pods no longer follows the load. It says: {}.",
            clip(&said.text, 400)
        ),
    )
    .about([id.clone()])
    .keyed([failure.get("reason").text()])
    .quotes([&said])
    .step(format!("{check}: `{}`", naming::command("describe", id)))
    .depends_on(Basis::Shared, [Target::Object(target)])
    .usually_depends_on(
        said.text
            .contains("metrics")
            .then_some(Target::AggregatedApi("metrics.k8s.io".to_owned())),
    )
    .aged(
        case.age_of(failure.get("lastTransitionTime").time()),
        10 * MINUTE,
    );
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_target() {
        on_platforms(Ipi, |mut lab| {
            let message = r#"deployments/scale.apps "cart" not found"#;
            let failed = json!([{"type": "AbleToScale", "status": "False", "reason": "FailedGetScale", "message": message}]);
            let scaler = lab
                .object("autoscaling/v2", "HorizontalPodAutoscaler", "cart", 3600)
                .set("metadata/namespace", "shop");
            let scaler = scaler
                .set(
                    "spec/scaleTargetRef",
                    json!({"kind": "Deployment", "name": "cart"}),
                )
                .set("status/conditions", failed);
            lab.list("shop", "horizontalpodautoscalers", [scaler]);
            lab.has_root("autoscaler-failing", "cannot scale Deployment cart");
        });
    }
}
