//! The descriptions of claims, volumes and their classes.

use model::{
    document::{Field, Kept},
    text::words::capitalised,
};

use super::{
    context::Context,
    volumes,
    writer::{Writer, go_list},
};
use crate::query::columns::{
    NONE, UNSET,
    phrases::{self, or},
};

/// Writes the first lines, which a claim and a volume have alike.
fn heading(writer: &mut Writer, object: Field, context: &Context) {
    writer.heading(object);
    writer.field("Finalizers", go_list(object.at("metadata.finalizers")));
    writer.field("StorageClass", phrases::storage_class(object));
    let deleted = object.at("metadata.deletionTimestamp");
    let length = deleted
        .exists()
        .then(|| format!(" (lasts {})", context.objects.clock().age(deleted)));
    writer.field(
        "Status",
        phrases::phase(object) + &length.unwrap_or_default(),
    );
    writer.stated("VolumeMode", object.at("spec.volumeMode"));
}

pub(super) fn claim(writer: &mut Writer, claim: Field, context: &Context) {
    heading(writer, claim, context);
    writer.field("Volume", claim.at("spec.volumeName").text());
    writer.field("Capacity", claim.at("status.capacity.storage").text());
    writer.field(
        "Access Modes",
        phrases::access_modes(claim.at("status.accessModes")),
    );
    let (name, pods) = (
        context.stored.name(),
        context.near("Pod", context.stored.name()),
    );
    let mounts_it = |pod: &Field| {
        pod.at("spec.volumes")
            .items()
            .any(|volume| volume.at("persistentVolumeClaim.claimName").text() == name)
    };
    writer.list(
        "Used By",
        pods.iter()
            .map(Kept::root)
            .filter(mounts_it)
            .filter_map(|pod| pod.at("metadata.name").string()),
    );
    writer.conditions(
        claim,
        &[
            "Type",
            "Status",
            "LastProbeTime",
            "LastTransitionTime",
            "Reason",
            "Message",
        ],
    );
}

pub(super) fn volume(writer: &mut Writer, volume: Field, context: &Context) {
    let spec = volume.get("spec");
    heading(writer, volume, context);
    writer.field("Claim", phrases::claim(volume));
    writer.stated("Reclaim Policy", spec.get("persistentVolumeReclaimPolicy"));
    writer.field(
        "Access Modes",
        phrases::access_modes(spec.get("accessModes")),
    );
    writer.stated("Capacity", spec.at("capacity.storage"));
    writer.each(
        "Node Affinity",
        spec.at("nodeAffinity.required").items(),
        |writer, required| {
            terms(
                writer,
                "Required Terms",
                required.get("nodeSelectorTerms"),
                "matchExpressions",
            );
        },
    );
    writer.field("Message", volume.at("status.message").text());
    writer.under("Source", |writer| volumes::source(writer, spec));
}

fn terms(writer: &mut Writer, label: &str, terms: Field, key: &str) {
    let worded = |one: Field| {
        let values = one
            .get("values")
            .strings()
            .map(|values| format!(" [{}]", values.join(", ")))
            .unwrap_or_default();
        format!(
            "{} {}{values}",
            one.get("key").text(),
            or(one.get("operator").text().to_ascii_lowercase(), "in")
        )
    };
    writer.each(label, terms.items().enumerate(), |writer, (index, term)| {
        writer.list(&format!("Term {index}"), term.get(key).items().map(worded))
    });
}

pub(super) fn class(writer: &mut Writer, class: Field, _: &Context) {
    writer.name(class);
    writer.field(
        "IsDefaultClass",
        if phrases::is_default_class(class) {
            "Yes"
        } else {
            "No"
        },
    );
    writer.field(
        "Annotations",
        or(phrases::pairs(class.at("metadata.annotations")), NONE),
    );
    writer.stated("Provisioner", class.get("provisioner"));
    writer.field(
        "Parameters",
        or(phrases::pairs(class.get("parameters")), NONE),
    );
    writer.field(
        "AllowVolumeExpansion",
        or(capitalised(class.get("allowVolumeExpansion").text()), UNSET),
    );
    writer.each(
        "MountOptions",
        class.get("mountOptions").items().map(Field::text),
        Writer::line,
    );
    writer.stated("ReclaimPolicy", class.get("reclaimPolicy"));
    writer.stated("VolumeBindingMode", class.get("volumeBindingMode"));
    if class.get("allowedTopologies").exists() {
        terms(
            writer,
            "AllowedTopologies",
            class.get("allowedTopologies"),
            "matchLabelExpressions",
        );
    }
}
