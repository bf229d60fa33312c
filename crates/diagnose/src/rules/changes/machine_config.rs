//! The MachineConfig that a Node was taking when it failed. A pool takes hours to reach its last Node, so time alone does not tell.

use crate::{
    Case, Draft,
    join::evidence::changes::{Change, MACHINE_CONFIG, Record},
    rank::naming,
};
use model::{
    Kind, ObjectRef,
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
    let node = nodes
        .find(|node| !node.is_ready() || (node.config.is_degraded() && root.error().is_some()))?;
    let onset = case.cluster.now()?.plus(-root.age?);
    let desired = node.config.desired.as_deref()?;
    let changes = &case.readings.changes;
    let rendering = changes.iter().find(
        |change| matches!(change.record, Record::Copies { new, .. } if new.name() == desired),
    )?;
    let is_taking_it =
        node.config.current != node.config.desired || onset.since(rendering.time) < SETTLING;
    let is_source = |change: &&Change| {
        &*change.object.kind.name == "MachineConfig"
            && change.is_deliberate()
            && (-5..=RENDERED_WITHIN).contains(&rendering.time.since(change.time))
    };
    // Every pool but the masters' takes the workers' configs too.
    let pool = node.config.pool()?;
    let is_for_pool = |change: &&Change| {
        let config = case
            .fields_of(MACHINE_CONFIG)
            .find(|(config, _)| config.name() == &*change.object.name);
        let role = config.map_or("", |(_, fields)| {
            fields
                .at("metadata.labels")
                .get("machineconfiguration.openshift.io/role")
                .text()
        });
        role.is_empty() || role == pool || (role == "worker" && pool != "master")
    };
    let source = changes.iter().filter(is_source).find(is_for_pool)?;
    (is_taking_it && onset >= rendering.time).then_some((source, onset))
}

pub(super) fn with_advice(draft: Draft, config: &ObjectRef, victim: &Draft) -> Draft {
    let mut draft = draft
        .caution(
            "Deleting or changing a MachineConfig reboots every Node that \
            has already taken it. Never delete a rendered one.",
        )
        .step(format!(
            "Read what it changes: `{} -o yaml`",
            naming::command("get", config)
        ))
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
    draft
        .finding
        .evidence
        .extend(victim.finding.evidence.first().cloned());
    draft
}
