//! The MachineConfig that a Node was taking when it failed. A pool takes hours to reach its last Node, so time alone does not tell.

use crate::{
    evidence::changes::{Change, Record},
    model::{Kind, ObjectRef},
    rules::{Case, Draft, engine::naming},
    text::time::{MINUTE, Seconds, Time},
};

/// A pool renders a new config within this time of a change to one of its parts.
const RENDERED_WITHIN: Seconds = 2 * MINUTE;
/// A Node that has taken its config may still fail of it for this long.
const SETTLING: Seconds = 30 * MINUTE;

/// The change behind the config of the first Node that `root` is about, and when `root` began.
pub(super) fn behind<'c>(case: &'c Case, root: &Draft) -> Option<(&'c Change<'c>, Time)> {
    let mut nodes = root
        .subjects
        .iter()
        .filter(|subject| subject.kind.is(Kind::Node))
        .filter_map(|subject| case.cluster.nodes.get(&subject.name));
    let node = nodes.find(|node| !node.is_ready() || node.config.is_degraded())?;
    let onset = case.cluster.now()?.plus(-root.age?);
    let desired = node.config.desired.as_deref()?;
    let changes = &case.readings.changes;
    let rendering =
        changes.iter().find(|change| matches!(change.record, Record::Copies { new, .. } if new.name() == desired))?;
    let is_taking_it = node.config.current != node.config.desired || onset.since(rendering.time) < SETTLING;
    let is_source = |change: &&Change| {
        &*change.object.kind.name == "MachineConfig"
            && change.is_deliberate()
            && (-5..=RENDERED_WITHIN).contains(&rendering.time.since(change.time))
    };
    // Of several that came together, one that is named after the pool is likeliest to be its own.
    let is_of_pool = |change: &&Change| node.config.pool().is_some_and(|pool| change.object.name.contains(pool));
    let source = changes.iter().filter(is_source).min_by_key(|change| !is_of_pool(change))?;
    (is_taking_it && onset >= rendering.time).then_some((source, onset))
}

pub(super) fn with_advice(draft: Draft, config: &ObjectRef, victim: &Draft) -> Draft {
    let mut draft = draft
        .caution(
            "Deleting or changing a MachineConfig reboots every Node that \
            has already taken it. Never delete a rendered one.",
        )
        .step(format!("Read what it changes: `{} -o yaml`", naming::command("get", config)))
        .step(
            "See on the Node's console how far it boots. The pool \
            waits for it, so no other Node is at risk yet."
                .to_owned(),
        )
        .step(
            "Correct or delete the MachineConfig. A Node that no longer \
            reaches the API must then be mended by hand, or replaced."
                .to_owned(),
        );
    draft.finding.evidence.extend(victim.finding.evidence.first().cloned());
    draft
}
