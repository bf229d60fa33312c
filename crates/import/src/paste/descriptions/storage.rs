//! The descriptions of claims, volumes and their classes.

use super::{Fields, conditions, outline::OutlineItem, phase};
use crate::paste::tree::{At, Tree};

pub(super) fn claim(root: &OutlineItem) -> Fields {
    vec![
        ("spec.storageClassName", root.read("StorageClass", At::text)),
        ("spec.volumeName", root.read("Volume", At::text)),
        ("spec.volumeMode", root.read("VolumeMode", At::text)),
        phase(root),
        conditions(root),
        ("status.capacity.storage", root.read("Capacity", At::text)),
        (
            "status.accessModes",
            root.read("Access Modes", At::access_modes),
        ),
    ]
}

pub(super) fn volume(root: &OutlineItem) -> Fields {
    let source = root.child("Source").and_then(source);
    let spec = source.map(|(key, source)| root.at().object([(&*key, Some(source))]));
    let terms = root
        .child("Node Affinity")
        .map_or(&[][..], |affinity| affinity.under("Required Terms"));
    let term = |term: &OutlineItem| {
        let expressions = term
            .list()
            .filter_map(|(text, line)| requirement(line.at(), &text));
        term.at()
            .object([("matchExpressions", term.at().list(expressions))])
    };
    vec![
        ("spec", spec),
        ("spec.storageClassName", root.read("StorageClass", At::text)),
        (
            "spec.claimRef",
            root.read("Claim", |at, text| {
                at.reference(["namespace", "name"], text)
            }),
        ),
        (
            "spec.persistentVolumeReclaimPolicy",
            root.read("Reclaim Policy", At::text),
        ),
        (
            "spec.accessModes",
            root.read("Access Modes", At::access_modes),
        ),
        ("spec.volumeMode", root.read("VolumeMode", At::text)),
        ("spec.capacity.storage", root.read("Capacity", At::text)),
        (
            "spec.nodeAffinity.required.nodeSelectorTerms",
            root.at().list(terms.iter().map(term)),
        ),
        phase(root),
        ("status.message", root.read("Message", At::text)),
    ]
}

/// `zone in [a, b]`.
fn requirement(at: At, text: &str) -> Option<Tree> {
    let mut words = text.splitn(3, ' ');
    let (key, word) = (words.next()?, words.next()?);
    let operator = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]
        .into_iter()
        .find(|own| own.eq_ignore_ascii_case(word))?;
    Some(at.object([
        ("key", at.text(key)),
        ("operator", at.text(operator)),
        ("values", words.next().and_then(|values| at.words(values))),
    ]))
}

pub(super) fn class(root: &OutlineItem) -> Fields {
    // Its annotations stand on one line, in a form that cannot be taken apart again.
    let annotations = |at: At, is_default: &str| {
        at.map([(
            "storageclass.kubernetes.io/is-default-class",
            if is_default == "Yes" { "true" } else { "false" },
            at,
        )])
    };
    vec![
        (
            "metadata.annotations",
            root.read("IsDefaultClass", annotations),
        ),
        ("provisioner", root.read("Provisioner", At::text)),
        ("parameters", root.read("Parameters", At::pairs)),
        (
            "allowVolumeExpansion",
            root.read("AllowVolumeExpansion", At::scalar),
        ),
        ("reclaimPolicy", root.read("ReclaimPolicy", At::text)),
        (
            "volumeBindingMode",
            root.read("VolumeBindingMode", At::text),
        ),
    ]
}

/// Where a volume comes from, with the key of that type of source.
pub(super) fn source(volume: &OutlineItem) -> Option<(String, Tree)> {
    const FIELDS: [(&str, &str); 13] = [
        ("Name", "name"),
        ("SecretName", "secretName"),
        ("ClaimName", "claimName"),
        ("Optional", "optional"),
        ("ReadOnly", "readOnly"),
        ("Path", "path"),
        ("HostPathType", "type"),
        ("Medium", "medium"),
        ("SizeLimit", "sizeLimit"),
        ("Server", "server"),
        ("Driver", "driver"),
        ("FSType", "fsType"),
        ("VolumeHandle", "volumeHandle"),
    ];
    let (at, kind) = (volume.at(), volume.child("Type")?.value.split(' ').next()?);
    let key = match kind {
        "Projected" => {
            return Some((
                "projected".to_owned(),
                at.object([("sources", projected(volume))]),
            ));
        }
        "LocalVolume" => "local".to_owned(),
        "EphemeralVolume" => "ephemeral".to_owned(),
        _ if !kind.contains(char::is_lowercase) => kind.to_ascii_lowercase(),
        _ => kind.get(..1)?.to_ascii_lowercase() + kind.get(1..)?,
    };
    let read = |(label, key)| {
        let is_truth = ["Optional", "ReadOnly"].contains(&label);
        (
            key,
            volume.read(label, if is_truth { At::scalar } else { At::text }),
        )
    };
    Some((key, at.object(FIELDS.map(read))))
}

fn projected(volume: &OutlineItem) -> Option<Tree> {
    let lines = &volume.children;
    let sources = lines.iter().enumerate().filter_map(|(index, line)| {
        let at = line.at();
        let optional = lines
            .get(index + 1)
            .filter(|next| next.key.contains("Optional"));
        let optional = optional.and_then(|next| next.at().scalar(&next.value));
        let named = at.object([("name", at.text(&line.value)), ("optional", optional)]);
        Some(at.object([match &*line.key {
            "SecretName" => ("secret", Some(named)),
            "ConfigMapName" => ("configMap", Some(named)),
            "DownwardAPI" => ("downwardAPI", Some(at.object([]))),
            "TokenExpirationSeconds" => (
                "serviceAccountToken.expirationSeconds",
                at.scalar(&line.value),
            ),
            _ => return None,
        }]))
    });
    volume.at().list(sources)
}
