//! From a Deployment whose new pods fail, to what its last rollout changed.

use model::{KindRef, ObjectRef, text::words::list};
use report::Certainty;

use super::{Found, differences, lead::Lead};
use crate::{
    Case,
    join::evidence::changes::Record,
    rank::{
        draft::{Draft, Significance},
        naming,
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "revision-differs",
    explanation: "A Deployment's newest pods fail without saying why, while a pod of the revision before works. The finding gives the \
        fields in which the two differ.",
    reads: &[(
        "ReplicaSet",
        &[
            "spec.template.spec.containers.name",
            "spec.template.spec.containers.image",
            "spec.template.spec.containers.args",
            "spec.template.spec.containers.command",
            "spec.template.spec.containers.env.name",
            "spec.template.spec.containers.env.value",
            "spec.template.spec.containers.resources",
            "spec.template.spec.serviceAccountName",
        ],
    )],
    ..Rule::BASE
};

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    let pod = lead.pods.first().filter(|pod| !pod.is_sound())?;
    if lead.says_why() {
        return None;
    }
    let own_set = ObjectRef::new(
        KindRef::parse("ReplicaSet"),
        pod.meta.namespace(),
        &pod.owner.as_ref()?.1,
    );
    let (change, old, new) =
        case.readings
            .changes
            .iter()
            .find_map(|change| match change.record {
                Record::Copies {
                    old: Some(old),
                    new,
                } if new.id() == own_set => Some((change, old, new)),
                _ => None,
            })?;
    let is_old_and_working = |other: &&model::Pod| {
        other.is_sound()
            && other
                .owner
                .as_ref()
                .is_some_and(|(_, owner)| owner == old.name())
    };
    if !case
        .pods_in(pod.meta.namespace())
        .iter()
        .any(is_old_and_working)
    {
        return None;
    }
    let found = differences::of(
        new.fields()?.at("spec.template.spec"),
        &[old.fields()?.at("spec.template.spec")],
    );
    let mut names: Vec<&str> = found.iter().map(|one| one.name()).collect();
    names.dedup();
    names.first()?;
    let title = format!(
        "The last rollout of Deployment {} changed its {}, and only the new pods fail",
        change.object.key(),
        list(&names, 2)
    );
    let cause = Draft::new(
        &RULE,
        title,
        format!(
            "{}. A pod of the revision before still works.",
            change.sentence()
        ),
    )
    .certainty(if names.len() <= 3 {
        Certainty::Likely
    } else {
        Certainty::Suspected
    })
    .significance(Significance::Common)
    .in_area(report::Area::Changes)
    .about([change.object.clone()])
    .keyed([&*change.object.name])
    .places(
        found
            .iter()
            .filter(|one| !one.may_be_secret())
            .map(|one| &one.place),
    )
    .places([&change.place])
    .table(differences::table(
        &found,
        "Failing revision",
        "Revision before",
    ))
    .step(format!(
        "Correct that, or go back: `{}`",
        naming::command("rollout undo", &change.object)
    ));
    Some(Found {
        cause,
        way: "this is where it differs from the revision that works".to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_silent_crash_is_put_down_to_what_the_rollout_changed() {
        let mut lab = Lab::new("AWS", Ipi);
        for (revision, hash, image) in [(1, "5d9c7b6f4", "cart:1"), (2, "7f8b9c6d5", "cart:2")] {
            let name = format!("cart-{hash}");
            let set = lab
                .object("apps/v1", "ReplicaSet", &name, 100 - 30 * revision)
                .set("metadata/namespace", "shop")
                .set(
                    "metadata/annotations",
                    json!({"deployment.kubernetes.io/revision": revision.to_string()}),
                )
                .set(
                    "metadata/ownerReferences",
                    json!([{"apiVersion": "apps/v1", "kind": "Deployment", "name": "cart"}]),
                )
                .set(
                    "spec/template/spec/containers",
                    json!([{"name": "cart", "image": image}]),
                );
            let pod = if revision == 1 {
                lab.pod("shop", "cart")
            } else {
                lab.crashing_pod("shop", "cart", 9)
            };
            lab.add(pod.set("metadata/name", format!("{name}-x2kzq")).set(
                "metadata/ownerReferences",
                json!([{"kind": "ReplicaSet", "name": name}]),
            ));
            lab.add(set);
        }
        assert_eq!(
            lab.has_root("revision-differs", "changed its image").table[1],
            ["containers[cart].image", "cart:2", "cart:1"]
        );
    }
}
