//! Replays the volume binder for a claim that has no volume.

use model::{
    SourcedText,
    document::Field,
    store::{Reads, Stored},
    text::{go_error, quantity},
};
use report::Certainty;

use crate::{
    Case,
    join::relations::{self, Selector},
    rank::naming,
};

pub(super) const VOLUME: &str = "PersistentVolume";
const CLASS: &str = "StorageClass.storage.k8s.io";
const NO_PROVISIONER: &str = "kubernetes.io/no-provisioner";

pub(crate) const READS: &[Reads] = &[
    (
        "PersistentVolumeClaim",
        &[
            "spec.storageClassName",
            "spec.accessModes",
            "spec.resources",
            "spec.selector",
            "status.phase",
        ],
    ),
    (
        VOLUME,
        &[
            "metadata.labels",
            "spec.storageClassName",
            "spec.accessModes",
            "spec.capacity",
            "spec.claimRef.name",
            "spec.csi.driver",
            "status.phase",
        ],
    ),
    (CLASS, &["provisioner"]),
];

pub(crate) struct Unbound {
    /// Ends the sentence "It is not bound, as …".
    pub reason: String,
    pub certainty: Certainty,
    pub evidence: Vec<SourcedText>,
    pub table: Vec<Vec<String>>,
    pub step: String,
    /// Whether it waits for a volume to be made, which takes time.
    pub is_of_a_provisioner: bool,
}

/// None for a claim that is bound, or only waits for its first pod.
pub(crate) fn replay(case: &Case, claim: Stored, fields: Field) -> Option<Unbound> {
    let phase = fields.at("status.phase").sourced_text()?;
    let unbound = |reason: String, evidence: Vec<SourcedText>, step: &str| Unbound {
        reason,
        evidence,
        certainty: Certainty::Established,
        table: Vec::new(),
        step: step.to_owned(),
        is_of_a_provisioner: false,
    };
    if phase.text == "Lost" {
        return Some(unbound(
            "its volume is gone".to_owned(),
            vec![phase],
            "Restore the volume, or make the claim anew.",
        ));
    }
    if phase.text != "Pending" {
        return None;
    }
    let class = fields.at("spec.storageClassName").sourced_text();
    let known = class.as_ref().and_then(|class| {
        case.fields_of(CLASS)
            .find(|(known, _)| known.name() == class.text)
    });
    // That it waits is repeated far more often than why.
    let id = claim.id();
    let event = case
        .all_events_of(&id)
        .filter(|event| event.reason != "WaitForFirstConsumer")
        .min_by_key(|event| event.reason == "ExternalProvisioning");
    let is_said_absent = event.is_some_and(|event| {
        event.message.text.contains("storageclass") && event.message.text.contains("not found")
    });
    // Volumes that are made by hand need no object for their class.
    let has_volumes = class.as_ref().is_some_and(|class| {
        case.fields_of(VOLUME)
            .any(|(_, volume)| volume.at("spec.storageClassName").text() == class.text)
    });
    if let Some(class) = &class
        && known.is_none()
        && !has_volumes
        && (case.store.has(CLASS) || is_said_absent)
    {
        let step = "A claim must be made anew to change its class. See which classes there are: `oc get storageclass`";
        return Some(unbound(
            format!("the StorageClass {} does not exist", class.text),
            vec![class.clone()],
            step,
        ));
    }
    let event = event?;
    let is_static = class.is_none()
        || (known.is_none() && has_volumes)
        || known.is_some_and(|(_, known)| known.get("provisioner").text() == NO_PROVISIONER);
    if is_static && let Some(mut found) = among_volumes(case, claim, fields) {
        found.evidence.push(event.message.clone());
        return Some(found);
    }
    let step = format!(
        "Put right what its provisioner says, or give it a class that has one: `{}`",
        naming::command("describe", &claim.id())
    );
    let found = unbound(
        if event.reason == "ExternalProvisioning" {
            silent_provisioner(&event.message.text)
        } else {
            go_error::innermost(&event.message.text, 300)
        },
        vec![event.message.clone()],
        &step,
    );
    Some(Unbound {
        is_of_a_provisioner: !is_static,
        certainty: if event.reason == "ExternalProvisioning" {
            Certainty::Likely
        } else {
            found.certainty
        },
        ..found
    })
}

fn silent_provisioner(event: &str) -> String {
    let name = regex::regex!(r#"provisioner ["']([^"']+)"#).captures(event);
    format!(
        "{} does not create the volume",
        name.map_or("its provisioner".to_owned(), |name| format!(
            "the provisioner {}",
            &name[1]
        ))
    )
}

/// Why this volume is not for the claim, and the field that shows it. The later the reason, the nearer the volume came.
fn misfit(claim: Field, name: &str, volume: Field) -> Option<(usize, String, Option<SourcedText>)> {
    let (asked, has) = (claim.get("spec"), volume.get("spec"));
    let (size, capacity) = (
        asked.at("resources.requests.storage"),
        has.at("capacity.storage"),
    );
    let modes = has.get("accessModes").strings().unwrap_or_default();
    let holder = has.at("claimRef.name");
    if asked.get("storageClassName").text() != has.get("storageClassName").text() {
        Some((
            0,
            format!("volume {name} is of another storage class"),
            has.get("storageClassName").sourced_text(),
        ))
    } else if Selector::stated(asked.get("selector"))
        .is_some_and(|selector| !selector.selects(&relations::labels(volume.at("metadata.labels"))))
    {
        Some((
            1,
            format!("its selector does not match volume {name}"),
            None,
        ))
    } else if let Some(mode) = asked
        .get("accessModes")
        .items()
        .find(|mode| !modes.iter().any(|own| own == mode.text()))
    {
        Some((
            2,
            format!("volume {name} lacks its access mode {}", mode.text()),
            mode.sourced_text(),
        ))
    } else if quantity::parse(size.text())
        .zip(quantity::parse(capacity.text()))
        .is_some_and(|(size, capacity)| size > capacity)
    {
        Some((
            3,
            format!(
                "it asks for {}, and volume {name} has {}",
                size.text(),
                capacity.text()
            ),
            size.sourced_text(),
        ))
    } else if volume.at("status.phase").text() == "Released" {
        Some((
            4,
            format!("volume {name} is Released and still reserved for an old claim"),
            volume.at("status.phase").sourced_text(),
        ))
    } else {
        holder.exists().then(|| {
            (
                4,
                format!("volume {name} is already bound to {}", holder.text()),
                holder.sourced_text(),
            )
        })
    }
}

fn among_volumes(case: &Case, claim: Stored, fields: Field) -> Option<Unbound> {
    let misfits: Vec<(&str, _)> = case
        .fields_of(VOLUME)
        .map(|(volume, own)| (volume.name(), misfit(fields, volume.name(), own)))
        .collect();
    let row = |(name, misfit): &(&str, Option<(usize, String, _)>)| {
        vec![
            (*name).to_owned(),
            misfit.as_ref().map_or("Free", |(_, why, _)| why).to_owned(),
        ]
    };
    let table = [vec!["Volume".to_owned(), "Why it is not taken".to_owned()]]
        .into_iter()
        .chain(misfits.iter().take(12).map(row))
        .collect();
    // A description prints neither the size nor the access modes of a claim that is not bound.
    if misfits.iter().any(|(_, misfit)| misfit.is_none()) {
        return Some(Unbound {
            reason: "it fits no free volume, in size, access mode or selector".to_owned(),
            certainty: Certainty::Suspected,
            evidence: Vec::new(),
            table,
            step: format!(
                "Compare its spec with the free volumes: `{} -o yaml`",
                naming::command("get", &claim.id())
            ),
            is_of_a_provisioner: false,
        });
    }
    let (_, reason, evidence) = misfits
        .into_iter()
        .filter_map(|(_, misfit)| misfit)
        .max_by_key(|(nearness, ..)| *nearness)?;
    let step = "Add a volume that fits it, or make the claim anew to fit a free one.".to_owned();
    Some(Unbound {
        reason,
        certainty: Certainty::Established,
        evidence: evidence.into_iter().collect(),
        table,
        step,
        is_of_a_provisioner: false,
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn the_nearest_volume_gives_the_reason() {
        for (size, holder, words) in [
            ("5Gi", None, "it asks for 5Gi, and volume disk has 1Gi"),
            (
                "1Gi",
                Some("other"),
                "volume disk is already bound to other",
            ),
        ] {
            let mut lab = Lab::new("AWS", Ipi);
            let spec = json!({"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "claimRef": {"name": holder}});
            lab.add(
                lab.object("v1", "PersistentVolume", "disk", 60)
                    .set("spec", spec),
            );
            let claim = lab
                .object("v1", "PersistentVolumeClaim", "data", 2)
                .set("metadata/namespace", "shop")
                .set("status/phase", "Pending");
            lab.add(claim.set("spec/resources/requests/storage", size));
            let event = lab
                .object("v1", "Event", "data.1", 1)
                .set("metadata/namespace", "shop")
                .set("type", "Normal")
                .set("reason", "FailedBinding");
            lab.add(event.set("message", "no persistent volumes available").set(
                "involvedObject",
                json!({"kind": "PersistentVolumeClaim", "name": "data"}),
            ));
            lab.has_root("claim-unbound", words);
        }
    }
}
