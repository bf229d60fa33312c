//! From an image that the cluster's own registry lacks, to the storage that lost it.

use model::{failure::Mode, text::time::MINUTE};
use report::Certainty;

use super::{Found, lead::Lead};
use crate::{
    Case,
    rank::{
        draft::{Draft, Significance},
        naming,
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "registry-lost-images",
    explanation: "Pods ask the cluster's own registry for an image by its digest, so it was there once. The registry no longer has \
        it, and keeps its images in an emptyDir.",
    reads: &[(CONFIG, &["metadata.creationTimestamp", "spec.storage"])],
    ..Rule::BASE
};

const CONFIG: &str = "Config.imageregistry.operator.openshift.io";

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    let (config, fields) = case.fields_of(CONFIG).next()?;
    let storage = Some(fields.at("spec.storage.emptyDir")).filter(|storage| storage.exists())?;
    let clue = lead.draft.clues.iter().find(|clue| {
        let text = &clue.message.text;
        text.contains("image-registry.openshift-image-registry")
            && text.contains("sha256:")
            && Mode::of(text) == Some(Mode::Missing)
    })?;
    let pods = case
        .pods_in("openshift-image-registry")
        .iter()
        .filter(|pod| pod.workload() == "image-registry");
    // A pod that dates from the install has lost nothing: the pruner may have removed the image.
    let set_up = fields.created().at?.plus(10 * MINUTE);
    let made = pods
        .filter_map(|pod| pod.meta.created.at)
        .max()
        .filter(|&made| made > set_up)?;
    let cause = Draft::new(
        &RULE,
        "The image registry has lost its images, since it keeps them in an emptyDir",
        "An emptyDir goes with its pod.",
    )
    .and(format!(
        "The registry's pod was made anew at {}.",
        made.spoken()
    ))
    .certainty(Certainty::Likely)
    .significance(Significance::Common)
    .places([&storage.place()])
    .quotes([&clue.message])
    .step(format!(
        "Give it object storage or a volume: `{}`",
        naming::command("edit", &config.id())
    ))
    .step("Then build or push the images again.".to_owned())
    .about([config.id()]);
    Some(Found {
        cause,
        way: "the registry had that image on this storage".to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_digest_was_there_once_and_a_tag_may_be_mistyped() {
        for (version, root) in [
            ("@sha256:0a1b", "registry-lost-images"),
            (":v2", "application-image-pull"),
        ] {
            let mut lab = Lab::new("AWS", Ipi);
            lab.add(
                lab.object(
                    "imageregistry.operator.openshift.io/v1",
                    "Config",
                    "cluster",
                    900,
                )
                .set("spec/storage/emptyDir", json!({})),
            );
            lab.add(
                lab.pod("openshift-image-registry", "image-registry")
                    .of_deployment("image-registry"),
            );
            let error = format!(
                "Failed to pull image \"image-registry.openshift-image-registry.svc:5000/shop/cart{version}\": manifest unknown"
            );
            lab.add(
                lab.waiting_pod("shop", "cart", "ErrImagePull", &error)
                    .of_deployment("cart"),
            );
            lab.has_root(root, "registry");
        }
    }
}
