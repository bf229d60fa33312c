use model::{
    Kind, ObjectRef, Order, Status, is_platform_namespace,
    text::{
        time::{DAY, MINUTE},
        words::list,
    },
};

use super::Pick;
use crate::{
    Case, Draft,
    components::Component,
    follow::differences,
    join::evidence::changes::{Action, Change, Record},
    rank::dependency::{Basis, Target},
    rules::Rule,
    window::Window,
};

pub(crate) const RULE: Rule = Rule {
    name: "object-changed",
    explanation: "In an answer: someone changed an object, a Deployment rolled out, a pool got a new config, or the cluster was updated.",
    ..Rule::BASE
};

const MOST: usize = 100;

pub(super) fn observe(case: &Case, pick: Pick) -> Vec<Draft> {
    let all = &case.readings.changes;
    let (mut picked, others): (Vec<&Change>, Vec<&Change>) = all
        .iter()
        .partition(|change| pick.takes(&change.object, lasting(case, change)));
    picked.order_by_key(|change| !pick.is_asked(&change.object));
    picked.truncate(MOST);
    // A pool may roll for hours after the change that set it off.
    let sets_off_a_pool = |change: &&Change| {
        let is_after = |render: &&Change| {
            render.action == Action::Rendered
                && (0..2 * MINUTE).contains(&render.time.since(change.time))
        };
        pick.takes_others && configures_nodes(change) && picked.iter().any(is_after)
    };
    let earlier: Vec<&Change> = others.into_iter().filter(sets_off_a_pool).collect();
    picked
        .into_iter()
        .chain(earlier)
        .map(|change| draft(case, change))
        .collect()
}

fn configures_nodes(change: &Change) -> bool {
    let mut kinds = [Component::POOLS, Component::IMAGES]
        .into_iter()
        .flat_map(|component| &component.description().settings);
    change.is_deliberate() && kinds.any(|kind| **kind == *change.object.kind.name)
}

/// An update and a pool's new config go on after they were made.
fn lasting(case: &Case, change: &Change) -> Window {
    let cluster = case.cluster;
    let end = match change.action {
        Action::Updated => cluster.version().and_then(|version| {
            version
                .history
                .iter()
                .find(|update| update.started == Some(change.time))?
                .finished
        }),
        Action::Rendered => cluster
            .pools
            .get(&change.object.name)
            .and_then(|pool| pool.conditions.when("Updated", Status::True)?.since.at),
        _ => Some(change.time),
    };
    let latest = change
        .time
        .plus(DAY)
        .min(cluster.now().unwrap_or(change.time));
    Window {
        from: change.time,
        to: end.unwrap_or(latest).min(latest).max(change.time),
    }
}

fn draft(case: &Case, change: &Change) -> Draft {
    let object = &change.object;
    let in_an_update = case
        .cluster
        .version()
        .map(|version| Target::Changed(ObjectRef::named(Kind::Version, &version.meta.name)));
    let draft = Draft::new(
        &RULE,
        change.sentence(),
        if change.is_deliberate() {
            "A person did that, or a tool that acts for one."
        } else {
            "A controller did that."
        },
    )
    .about([object.clone()])
    .keyed([&*object.kind.name, &object.name, change.verb()])
    .effect(format!("It was {}", change.verb()))
    .quote(&change.place, change.user.unwrap_or_default())
    .affects([Target::Changed(object.clone())])
    .affects_if(configures_nodes(change), [Target::NodeSettings])
    .during(case, lasting(case, change));
    match (change.action, &change.record) {
        (Action::Rendered, Record::Copies { new, .. }) => {
            let mut draft = draft
                .symptom()
                .depends_on(Basis::Named, [Target::NodeSettings])
                .depends_on(Basis::DIRECT, in_an_update);
            draft.finding.title = format!(
                "MachineConfigPool {} got the new config {}",
                object.name,
                new.name()
            );
            draft
        }
        (
            Action::RolledOut,
            Record::Copies {
                old: Some(old),
                new,
            },
        ) => {
            let templates = new.fields().zip(old.fields());
            let differences_at = |path: &str| {
                templates
                    .map(|(new, old)| differences::of(new.at(path), &[old.at(path)]))
                    .unwrap_or_default()
            };
            let found = differences_at("spec.template.spec");
            let mut names: Vec<&str> = found.iter().map(|one| one.name()).collect();
            names.dedup();
            let mut draft = draft.depends_on_if(
                is_platform_namespace(object.namespace()),
                Basis::DIRECT,
                in_an_update,
            );
            if names.is_empty() {
                let annotations = differences_at("spec.template.metadata.annotations");
                let keys: Vec<&str> = annotations.iter().map(|one| &*one.path).collect();
                return with_annotations(draft, &keys);
            }
            draft.finding.title += &format!(", since its {} changed", list(&names, 3));
            draft.table(differences::table(
                &found,
                "New revision",
                "Revision before",
            ))
        }
        (_, Record::Fields(fields)) if !fields.is_empty() => {
            draft.and(format!("That tool has set {}.", list(fields, 4)))
        }
        _ => draft,
    }
}

/// An operator notes in an annotation which settings a pod has, so that a new setting replaces the pod.
fn with_annotations(mut draft: Draft, changed: &[&str]) -> Draft {
    let sentence = "Its images, commands, variables and resources stayed the same.";
    match changed {
        [] => return draft.symptom().and(sentence.to_owned()),
        ["kubectl.kubernetes.io/restartedAt"] => {
            draft.finding.title += ", since someone restarted it"
        }
        _ => draft.finding.title += &format!(", for a new {}", list(changed, 2)),
    }
    draft.and(format!(
        "{sentence} Only an annotation of its pods changed."
    ))
}

#[cfg(test)]
mod tests {
    use crate::{rules::check::*, why::Question};

    #[test]
    fn a_pod_was_replaced_by_a_rollout_of_a_new_image() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(
            lab.deployment("shop", "cart")
                .set("status/readyReplicas", 1),
        );
        for (revision, age) in [(1, 500), (2, 90)] {
            let set = lab
                .object("apps/v1", "ReplicaSet", &format!("cart-{revision}"), age)
                .set("metadata/namespace", "shop");
            let set = set.set(
                "metadata/ownerReferences",
                json!([{"apiVersion": "apps/v1", "kind": "Deployment", "name": "cart"}]),
            );
            let set = set.set(
                "metadata/annotations/deployment.kubernetes.io~revision",
                revision.to_string(),
            );
            lab.add(set.set(
                "spec/template/spec/containers",
                json!([{"name": "cart", "image": format!("cart:{revision}")}]),
            ));
        }
        lab.add(
            lab.pod("shop", "cart")
                .of_deployment("cart")
                .set("metadata/creationTimestamp", lab.ago(90)),
        );
        let answer = lab
            .why(Question::Object(
                "Pod/shop/cart-6d9c8b7f54-q8m2v".to_owned().into(),
            ))
            .findings;
        assert_eq!(
            answer[0].title,
            "Deployment shop/cart was rolled out, since its image changed"
        );
        assert_eq!(
            answer[0].table[1],
            ["containers[cart].image", "cart:2", "cart:1"]
        );
    }
}
