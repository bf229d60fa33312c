//! Tells whether files without a cluster id fit a cluster, and words why they do not.

use std::collections::BTreeSet;

use model::{
    Cluster, Gap, GapKind,
    text::{excerpt::clip, words::list},
};

pub(crate) enum Difference {
    Nodes,
    /// A phrase about the added part, as in "names the platform AWS, not GCP".
    Other(String),
}

/// The note on an input that was not read as part of `known`.
pub(crate) fn apart(part: &str, known: &str, difference: &Difference) -> Gap {
    let (part, known) = (clip(part, 250), clip(known, 250));
    let what = match difference {
        Difference::Nodes => "has no cluster id and shares no Node".to_owned(),
        Difference::Other(what) => clip(what, 300),
    };
    Gap {
        kind: GapKind::NotCollected,
        text: format!(
            "{part} {what}, so it is kept apart from {known}. {}",
            Gap::APART_ADVICE
        ),
    }
}

/// The note on an input that was read as part of `known` all the same.
pub(crate) fn gap(part: &str, known: &str, difference: &Difference) -> Gap {
    let (part, known) = (clip(part, 250), clip(known, 250));
    let text = match difference {
        Difference::Nodes => {
            format!(
                "{part} has no cluster id and shares no Node with {known}, but was read as part of it."
            )
        }
        Difference::Other(what) => format!(
            "{part} {}, but was read as part of {known}.",
            clip(what, 350)
        ),
    };
    Gap {
        kind: GapKind::NotCollected,
        text: format!("{text} {}", Gap::MISFIT_ADVICE),
    }
}

/// The plainest sign that `part` is not of the cluster `known`. What came in one archive or folder needs a strong one.
pub(crate) fn difference(
    part: &Cluster,
    known: &Cluster,
    came_together: bool,
) -> Option<Difference> {
    let shares_a_node = || {
        part.nodes
            .iter()
            .any(|node| known.nodes.get(&node.meta.name).is_some())
    };
    if !part.nodes.is_empty()
        && !known.nodes.is_empty()
        && !shares_a_node()
        && !may_add_nodes(part, known)
    {
        return Some(Difference::Nodes);
    }
    if came_together {
        return None;
    }
    let signs = [
        other_name,
        other_platform,
        other_machines,
        other_version,
        other_install,
    ];
    signs
        .iter()
        .find_map(|sign| sign(part, known))
        .map(Difference::Other)
}

/// A few pasted Nodes are rarely all of them, and a Node may be newer than a gather.
fn may_add_nodes(part: &Cluster, known: &Cluster) -> bool {
    let masters = |cluster: &Cluster| cluster.nodes.iter().filter(|node| node.is_master()).count();
    if known.has_collector() {
        infra_id(known)
            .is_some_and(|id| part.nodes.iter().all(|node| node.meta.name.starts_with(id)))
    } else {
        masters(part) == 0 || masters(known) < 3
    }
}

fn infra_id(cluster: &Cluster) -> Option<&str> {
    cluster.infrastructure()?.infra_id.as_deref()
}

fn installed_name(cluster: &Cluster) -> Option<&str> {
    cluster.install_config.as_ref()?.name.as_deref()
}

fn other_name(part: &Cluster, known: &Cluster) -> Option<String> {
    // The installer makes the id from the start of the name.
    let start = |name: &str| {
        name.chars()
            .filter(char::is_ascii_alphanumeric)
            .take(12)
            .collect::<String>()
    };
    let mut pairs = [infra_id, installed_name]
        .into_iter()
        .filter_map(|name| name(part).zip(name(known)));
    let crossed = installed_name(part)
        .zip(infra_id(known))
        .filter(|(name, id)| {
            installed_name(known).is_none() && !start(id).starts_with(&start(name))
        });
    let (_, known) = pairs.find(|(own, known)| own != known).or(crossed)?;
    // The part's own cluster name is not shown: the merge drops it, so an anonymised report could not replace it.
    Some(format!("names a cluster other than {known}"))
}

fn other_platform(part: &Cluster, known: &Cluster) -> Option<String> {
    // An install-config may say "none" of a cluster that calls itself bare metal, so only like is compared with like.
    let stated = |cluster: &Cluster| cluster.infrastructure()?.platform.clone();
    let (own, known) = stated(part).zip(stated(known))?;
    (!own.is(&known.0)).then(|| format!("names the platform {}, not {}", own.0, known.0))
}

fn other_machines(part: &Cluster, known: &Cluster) -> Option<String> {
    let own: Vec<&str> = part.machines.iter().map(|one| &*one.meta.name).collect();
    if !known.has_collector() && known.machines.is_empty() {
        return None;
    }
    // A Machine may be newer than the gather. Its name then still starts with the cluster's.
    let prefix = infra_id(known)?;
    let belongs = |name: &&str| {
        name.starts_with(prefix)
            || known.machines.get(name).is_some()
            || known.nodes.get(name).is_some()
    };
    (!own.is_empty() && !own.iter().any(belongs)).then(|| {
        format!(
            "has only Machines that are not those of {prefix} ({})",
            list(&own, 3)
        )
    })
}

fn other_version(part: &Cluster, known: &Cluster) -> Option<String> {
    // In an update, the operators are at two versions.
    fn versions(cluster: &Cluster) -> BTreeSet<&str> {
        let of_operators = cluster
            .operators
            .iter()
            .filter_map(|one| one.version.as_deref());
        let desired = cluster
            .version()
            .and_then(|version| version.desired.as_deref());
        of_operators
            .chain(desired)
            .chain(cluster.os_image_version())
            .collect()
    }
    let (own, theirs) = (versions(part), versions(known));
    let (name, known_name) = (part.version_name()?, known.version_name()?);
    (!own.is_empty() && known.shows_all_operators() && own.is_disjoint(&theirs))
        .then(|| format!("is of OpenShift {name}, not {known_name}"))
}

/// ClusterOperators are made once, so their age tells two installs of one version apart.
fn other_install(part: &Cluster, known: &Cluster) -> Option<String> {
    let created = part.operators.iter().filter_map(|own| {
        own.meta.created.at.zip(
            known
                .operators
                .get(&own.meta.name)
                .and_then(|known| known.meta.created.at),
        )
    });
    if created.clone().any(|(own, known)| own == known) {
        return None;
    }
    let (own, known) = created.clone().next()?;
    Some(format!(
        "has operators that were installed on {}, not on {}",
        own.spoken(),
        known.spoken()
    ))
}
