//! Replays the scheduler for each Node, and gives the one reason that keeps a pod off the Nodes that it is meant for.

use model::{
    Pod, SourcedText,
    document::Field,
    store::Reads,
    text::{
        quantity,
        words::{agree, list, shell},
    },
};
use regex::regex;
use report::Certainty;

use super::pod::{FailingPod, Reason};
use crate::{
    Case,
    join::{
        evidence::nodes::short,
        relations::{self, Selector},
    },
};

pub(super) const READS: &[Reads] = &[(
    "Node",
    &[
        "metadata.labels",
        "spec.taints",
        "spec.unschedulable",
        "status.allocatable",
    ],
)];

const MOST_ROWS: usize = 12;

/// What keeps a pod off one Node. The later in this order, the nearer the Node came to taking it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    Selector(String),
    Affinity,
    Cordon,
    Taint(String),
    /// A resource of which the Node has too little, even when empty.
    TooSmall(String),
    /// The rest depends on the other pods, so only the scheduler's own words tell it.
    VolumeZone,
    HostPort,
    Spread,
    PodAffinity,
    AntiAffinity,
    Full(String),
}

struct Verdict<'c> {
    node: &'c str,
    fields: Field<'c>,
    obstacle: Option<Obstacle>,
}

pub(super) fn replay(case: &Case, failing: &FailingPod, refusal: &SourcedText) -> Option<Reason> {
    let nodes = case
        .fields_of("Node")
        .filter(|(_, fields)| fields.at("metadata.labels").entries().count() > 2);
    let judge = |spec| {
        nodes
            .map(|(node, fields)| Verdict {
                node: node.name(),
                fields,
                obstacle: obstacle(spec, node.name(), fields),
            })
            .collect()
    };
    let verdicts: Vec<Verdict> = failing.spec.map(judge).unwrap_or_default();
    let meant = meant_for_it(case, &verdicts);
    let replayed = if meant.is_empty() {
        verdicts
            .iter()
            .map(|one| one.obstacle.clone())
            .max()
            .flatten()
    } else {
        meant
            .iter()
            .map(|one| one.obstacle.clone())
            .collect::<Option<Vec<_>>>()
            .and_then(|all| all.into_iter().max())
    };
    let certainty = if replayed.is_some() {
        Certainty::Established
    } else {
        Certainty::Likely
    };
    // The scheduler's words cannot overrule the replay, but a description does not print affinity.
    let has_a_fit = verdicts.iter().any(|one| one.obstacle.is_none());
    let obstacle = match replayed {
        Some(obstacle) => obstacle,
        None => stated(&refusal.text, failing, !verdicts.is_empty()).filter(|stated| {
            !has_a_fit
                || stated.is_of_other_pods()
                || (*stated == Obstacle::Affinity && !failing.pod.meta.is_full())
        })?,
    };
    // If some Node has this label, the whole selector is reported: no Node has all its labels.
    let obstacle = match (obstacle, failing.spec) {
        (Obstacle::Selector(label), Some(spec))
            if verdicts.iter().any(|one| {
                relations::labels(one.fields.at("metadata.labels")).contains(&label)
            }) =>
        {
            Obstacle::Selector(relations::labels(spec.get("nodeSelector")).join(","))
        }
        (other, _) => other,
    };
    let blocking: Vec<&Verdict> = meant
        .iter()
        .copied()
        .filter(|one| one.obstacle.as_ref() == Some(&obstacle))
        .collect();
    let row = |one: &Verdict| {
        vec![
            one.node.to_owned(),
            one.obstacle.as_ref().map_or(
                "Another pod on it is in the way".to_owned(),
                Obstacle::label,
            ),
        ]
    };
    let header =
        (!verdicts.is_empty()).then(|| vec!["Node".to_owned(), "Why it is ruled out".to_owned()]);
    // The platform's rollouts wait for an old pod to make room.
    let waits_for_room =
        obstacle.is_of_other_pods() && crate::join::pods::is_of_the_platform(case, failing.pod);
    let may_pass = waits_for_room || case.is_settling() || is_being_replaced(case, failing.pod);
    Some(Reason {
        certainty,
        table: header
            .into_iter()
            .chain(verdicts.iter().take(MOST_ROWS).map(row))
            .collect(),
        grace: (!may_pass).then_some(0),
        ..worded(failing, &obstacle, &blocking, &meant)
    })
}

/// The Nodes that its selector and affinity allow. Masters count only where no other is allowed.
fn meant_for_it<'v, 'c>(case: &Case, verdicts: &'v [Verdict<'c>]) -> Vec<&'v Verdict<'c>> {
    let allowed = verdicts.iter().filter(|one| {
        !matches!(
            one.obstacle,
            Some(Obstacle::Selector(_) | Obstacle::Affinity)
        )
    });
    let is_master = |one: &&Verdict| {
        case.cluster
            .nodes
            .get(one.node)
            .is_some_and(model::Node::is_master)
            && one.obstacle.is_some()
    };
    let (masters, others): (Vec<&Verdict>, Vec<&Verdict>) = allowed.partition(is_master);
    if others.is_empty() { masters } else { others }
}

/// A pod that is on its way out still holds its place.
fn is_being_replaced(case: &Case, pod: &Pod) -> bool {
    case.pods_in(pod.meta.namespace())
        .iter()
        .any(|other| other.meta.deleted.is_some() && other.workload() == pod.workload())
}

fn obstacle(spec: Field, name: &str, node: Field) -> Option<Obstacle> {
    let mut labels = relations::labels(node.at("metadata.labels"));
    // Every kubelet sets this one, so only the input can lack it.
    if !node
        .at("metadata.labels")
        .get("kubernetes.io/hostname")
        .exists()
    {
        labels.push(format!("kubernetes.io/hostname={name}"));
    }
    let terms = spec.at(
        "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
    );
    let fits_term = |term: Field| {
        let is_numeric = term
            .get("matchExpressions")
            .items()
            .any(|one| ["Gt", "Lt"].contains(&one.get("operator").text()));
        let fits_labels = is_numeric
            || !term.get("matchExpressions").exists()
            || Selector::stated(term).is_none_or(|selector| selector.selects(&labels));
        // A DaemonSet pins each pod this way. The only field that can be matched is the Node's name.
        let fits_name = term.get("matchFields").items().all(|one| {
            let is_listed = one.get("values").items().any(|value| value.text() == name);
            is_listed == (one.get("operator").text() == "In")
        });
        fits_labels && fits_name
    };
    let taint = blocking_taint(spec, node);
    let is_too_large = |resource: &&str| {
        quantity::parse(node.at("status.allocatable").get(resource).text())
            .is_some_and(|has| model::pod_amount(spec, "requests", resource) > has)
    };
    if let Some(label) = relations::labels(spec.get("nodeSelector"))
        .into_iter()
        .find(|label| !labels.contains(label))
    {
        Some(Obstacle::Selector(label))
    } else if terms.exists() && !terms.items().any(fits_term) {
        Some(Obstacle::Affinity)
    } else if taint.is_some_and(|taint| taint.get("key").text().ends_with("/unschedulable"))
        || (node.at("spec.unschedulable").is_true() && !node.at("spec.taints").exists())
    {
        Some(Obstacle::Cordon)
    } else if let Some(taint) = taint {
        Some(Obstacle::taint(
            taint.get("key").text(),
            taint.get("value").text(),
        ))
    } else {
        ["cpu", "memory"]
            .into_iter()
            .find(is_too_large)
            .map(|resource| Obstacle::TooSmall(resource.to_owned()))
    }
}

fn blocking_taint<'n>(spec: Field, node: Field<'n>) -> Option<Field<'n>> {
    node.at("spec.taints").items().find(|&taint| {
        let mut tolerations = spec.get("tolerations").items();
        taint.get("effect").text() != "PreferNoSchedule"
            && !tolerations.any(|toleration| tolerates(toleration, taint))
    })
}

fn tolerates(toleration: Field, taint: Field) -> bool {
    let is_open_or = |key: &str| [taint.get(key).text(), ""].contains(&toleration.get(key).text());
    is_open_or("effect")
        && is_open_or("key")
        && (toleration.get("operator").text() == "Exists"
            || toleration.get("value").text() == taint.get("value").text())
}

/// The nearest miss in the scheduler's own words. They do not tell a selector from an affinity, but the pod's spec may.
fn stated(refusal: &str, failing: &FailingPod, is_replayed: bool) -> Option<Obstacle> {
    let refusal = refusal.split(" preemption:").next().unwrap_or_default();
    let selector = failing
        .spec
        .map(|spec| relations::labels(spec.get("nodeSelector")).join(","));
    let by_labels = match selector {
        Some(selector) if is_replayed || selector.is_empty() => Obstacle::Affinity,
        selector => Obstacle::Selector(selector.unwrap_or_default()),
    };
    let taints = regex!(r"taint \{([^:}]+): ?([^}]*)\}")
        .captures_iter(refusal)
        .filter(|found| !found[1].starts_with("node-role.kubernetes.io/"));
    let taint = taints
        .last()
        .map(|found| Obstacle::taint(&found[1], &found[2]));
    let lacking = regex!(r"Insufficient ([a-z0-9./-]*[a-z0-9])")
        .captures(refusal)
        .map(|found| Obstacle::Full(found[1].to_owned()));
    let phrases = [
        (
            "Too many pods",
            Some(Obstacle::Full("pod slots".to_owned())),
        ),
        ("anti-affinity", Some(Obstacle::AntiAffinity)),
        ("pod affinity", Some(Obstacle::PodAffinity)),
        ("topology spread", Some(Obstacle::Spread)),
        ("free ports", Some(Obstacle::HostPort)),
        ("volume node affinity", Some(Obstacle::VolumeZone)),
        ("selector", Some(by_labels)),
        ("taint", taint),
        ("were unschedulable", Some(Obstacle::Cordon)),
    ];
    // The scheduler tries cordons and taints first, so a Node that fails later has passed those.
    lacking.or_else(|| {
        phrases.into_iter().find_map(|(words, obstacle)| {
            if refusal.contains(words) {
                obstacle
            } else {
                None
            }
        })
    })
}

fn worded(
    failing: &FailingPod,
    obstacle: &Obstacle,
    blocking: &[&Verdict],
    meant: &[&Verdict],
) -> Reason {
    let who = &failing.who;
    let names: Vec<&str> = blocking.iter().map(|one| short(one.node)).collect();
    let first = shell(blocking.first().map_or("NODE", |one| one.node));
    let edit = |what: &str| format!("{what}: `{}`", failing.edit);
    let (title, step) = match obstacle {
        Obstacle::Selector(label) if label.is_empty() => (
            format!("No Node matches the node selector or affinity of {who}"),
            edit("Label a Node to match, or correct the pod"),
        ),
        Obstacle::Selector(label) => (
            format!("No Node has the label {label}, which {who} selects"),
            edit("Label a Node to match, or correct the node selector"),
        ),
        Obstacle::Affinity => (
            format!("No Node matches the node affinity of {who}"),
            edit("Label a Node to match, or correct the affinity"),
        ),
        Obstacle::Cordon if names.is_empty() => (
            format!("The Nodes that {who} may use are cordoned"),
            "Uncordon one: `oc adm uncordon NODE`".to_owned(),
        ),
        Obstacle::Cordon => (
            format!(
                "{who} fits only on {}, which {} cordoned",
                list(&names, 2),
                agree(names.len(), "is", "are")
            ),
            format!("If its maintenance is over, uncordon it: `oc adm uncordon {first}`"),
        ),
        Obstacle::Taint(taint) => (
            format!("{who} does not tolerate the taint {taint} of its Nodes"),
            edit("Remove the taint, or add a toleration"),
        ),
        Obstacle::TooSmall(resource) => (
            format!("{who} requests more {resource} than any Node that it may use has"),
            edit("Lower its request, or add a larger Node"),
        ),
        Obstacle::Full(resource) => (
            format!("No Node has enough free {resource} for {who}"),
            edit("Add Nodes, or lower its request"),
        ),
        Obstacle::VolumeZone => (
            format!("The volume of {who} is in a zone without a Node for it"),
            "Add a Node where its volume is.".to_owned(),
        ),
        Obstacle::HostPort => (
            format!("The host port of {who} is taken on every Node"),
            edit("Drop the hostPort, or run fewer replicas"),
        ),
        Obstacle::Spread => (
            format!("The topology spread of {who} rules out every Node"),
            edit("Add Nodes in the domain that lacks them, or allow ScheduleAnyway"),
        ),
        Obstacle::PodAffinity => (
            format!("No Node runs the pods beside which {who} must run"),
            edit("Start those pods, or correct the pod affinity"),
        ),
        Obstacle::AntiAffinity => (
            format!("The pod anti-affinity of {who} rules out every Node"),
            edit("Add Nodes, run fewer replicas, or make the rule a preferred one"),
        ),
    };
    let mut reason = Reason {
        title,
        steps: vec![step],
        ..Reason::default()
    };
    match (obstacle, failing.spec) {
        (Obstacle::TooSmall(resource) | Obstacle::Full(resource), Some(spec)) => {
            let requests: Vec<SourcedText> = ["initContainers", "containers"]
                .into_iter()
                .flat_map(|list| spec.get(list).items())
                .filter_map(|one| one.at("resources.requests").get(resource).sourced_text())
                .collect();
            let size = |text: &SourcedText| quantity::parse(&text.text).unwrap_or_default();
            let largest = meant
                .iter()
                .filter_map(|one| {
                    one.fields
                        .at("status.allocatable")
                        .get(resource)
                        .sourced_text()
                })
                .max_by(|a, b| size(a).total_cmp(&size(b)));
            if let Some(has) = largest
                && !requests.is_empty()
            {
                reason.detail = format!(
                    "It requests {}, and the largest Node has {} for all its pods.",
                    quantity::format(resource, model::pod_amount(spec, "requests", resource)),
                    has.text
                );
                reason.places = requests
                    .into_iter()
                    .chain([has])
                    .map(|one| one.place)
                    .collect();
            }
        }
        (Obstacle::Selector(_), Some(spec)) => {
            reason.places = spec
                .get("nodeSelector")
                .entries()
                .map(|(_, value)| value.place())
                .collect()
        }
        (Obstacle::Cordon | Obstacle::Taint(_), Some(spec)) => {
            reason.places = blocking
                .iter()
                .filter_map(|one| Some(blocking_taint(spec, one.fields)?.get("key").place()))
                .collect();
        }
        _ => {}
    }
    reason
}

impl Obstacle {
    fn taint(key: &str, value: &str) -> Self {
        Self::Taint(format!("{key}={value}").trim_end_matches('=').to_owned())
    }

    /// Whether it depends on what else runs, which is not replayed.
    fn is_of_other_pods(&self) -> bool {
        !matches!(
            self,
            Self::Selector(_) | Self::Affinity | Self::Cordon | Self::Taint(_) | Self::TooSmall(_)
        )
    }

    /// For a Node's row. Only what is replayed gets one.
    fn label(&self) -> String {
        match self {
            Self::Selector(label) => format!("Lacks the label {label}"),
            Self::Cordon => "Cordoned".to_owned(),
            Self::Taint(taint) => format!("Tainted with {taint}"),
            Self::TooSmall(resource) => format!("Has too little {resource}"),
            _ => "Does not match the node affinity".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn the_reason_is_that_of_the_nodes_that_the_pod_is_meant_for() {
        let refusal = "0/5 nodes are available: 1 node(s) were unschedulable, 4 node(s) didn't match Pod's node affinity/selector.";
        for (wanted, title) in [
            (
                "gpu",
                "Deployment shop/cart fits only on fast, which is cordoned",
            ),
            (
                "tpu",
                "No Node has the label chip=tpu, which Deployment shop/cart selects",
            ),
        ] {
            let mut lab = Lab::new("AWS", Ipi);
            let labels =
                json!({"chip": "gpu", "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"});
            lab.add(
                lab.object("v1", "Node", "fast", 9000)
                    .set("metadata/labels", labels)
                    .set("spec/unschedulable", true)
                    .condition(lab.condition("Ready", "True", 9000, "")),
            );
            lab.working_host("worker-a", true);
            let pod = lab
                .pod("shop", "cart")
                .of_deployment("cart")
                .set(
                    "spec",
                    json!({"nodeSelector": {"chip": wanted}, "containers": [{"name": "cart"}]}),
                )
                .set("status", json!({"phase": "Pending"}))
                .condition(lab.condition("PodScheduled", "False", 1, refusal));
            lab.add(pod);
            assert_eq!(lab.has_root("application-unschedulable", "").title, title);
        }
    }

    /// The root cause of a pending pod beside two Nodes of 4 CPUs, of which `w1` has two taints.
    fn refused(spec: serde_json::Value) -> report::Finding {
        let mut lab = Lab::new("AWS", Ipi);
        let taints = ["ok", "gpu"].map(|key| json!({"key": key, "effect": "NoSchedule"}));
        for (name, taints) in [("w1", &taints[..]), ("w2", &[])] {
            lab.add(
                lab.object("v1", "Node", name, 9000)
                    .set("metadata/labels", json!({"a": "1", "b": "2", "c": "3"}))
                    .set("spec/taints", json!(taints))
                    .set("status/allocatable/cpu", "4")
                    .condition(lab.condition("Ready", "True", 9000, "")),
            );
        }
        let pod = lab
            .pod("shop", "cart")
            .of_deployment("cart")
            .set("spec", spec);
        lab.add(
            pod.set("status", json!({"phase": "Pending"}))
                .condition(lab.condition("PodScheduled", "False", 30, "0/5 nodes are available")),
        );
        lab.has_root("application-unschedulable", "")
    }

    #[test]
    fn the_request_is_that_of_all_containers() {
        let container = |name| json!({"name": name, "resources": {"requests": {"cpu": "3"}}});
        let root =
            refused(json!({"nodeSelector": {"a": "1"}, "containers": (["a", "b"].map(container))}));
        assert!(
            root.summary
                .contains("It requests 6, and the largest Node has 4"),
            "{root:#?}"
        );
    }

    #[test]
    fn a_pod_that_is_pinned_by_name_is_kept_off_by_the_taint_that_it_does_not_tolerate() {
        let term =
            json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["w1"]}]});
        let root = refused(json!({
            "containers": [{"name": "cart"}],
            "tolerations": [{"key": "ok", "operator": "Exists"}],
            "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}},
        }));
        assert!(root.title.contains("the taint gpu"), "{root:#?}");
        assert!(
            root.evidence.iter().any(|one| one.quote.contains("gpu")),
            "{root:#?}"
        );
    }
}
