//! `oc describe` output in the layout that the API gives, so that the same importers and rules read it.
//!
//! What a description does not print stays absent.

mod loose;
mod network;
mod nodes;
pub(super) mod outline;
mod pods;
mod storage;
mod workloads;

use model::{Fidelity, KindRef, composed_regex, document::Span};
use regex::regex;

use super::{
    clean::Line,
    command::Command,
    tables::header,
    tree::{At, Tree, set, set_all},
};
use outline::{OutlineItem, camel_case};

/// Each value with its path.
type Fields = Vec<(&'static str, Option<Tree>)>;

pub(super) struct Description {
    pub object: Tree,
    /// The most that such a description shows.
    pub fidelity: Fidelity,
    /// A Service's description shows its Endpoints too.
    pub endpoints: Option<Tree>,
}

/// The kinds that have a layout of their own, each with a key that no kind further down prints.
const TELLING_KEYS: &[(&str, &str)] = &[
    ("Requesting User", "CertificateSigningRequest"),
    ("Roles", "Node"),
    ("Taints", "Node"),
    ("StrategyType", "Deployment"),
    ("Desired Number of Nodes Scheduled", "DaemonSet"),
    ("Concurrency Policy", "CronJob"),
    ("Parallelism", "Job"),
    ("Update Strategy", "StatefulSet"),
    ("Latest Version", "DeploymentConfig"),
    ("Pods Status", "ReplicaSet"),
    ("Containers", "Pod"),
    ("Subsets", "Endpoints"),
    ("Session Affinity", "Service"),
    ("TargetPort", "Service"),
    ("Requested Host", "Route"),
    ("Default backend", "Ingress"),
    ("Reclaim Policy", "PersistentVolume"),
    ("Used By", "PersistentVolumeClaim"),
    ("Mounted By", "PersistentVolumeClaim"),
    ("Volume", "PersistentVolumeClaim"),
    ("IsDefaultClass", "StorageClass"),
    ("Image pull secrets", "ServiceAccount"),
    ("Max replicas", "HorizontalPodAutoscaler"),
    ("Min available", "PodDisruptionBudget"),
    ("Max unavailable", "PodDisruptionBudget"),
];

/// `asked` is the kind that the command names.
pub(super) fn read(lines: &[Line], asked: Option<&KindRef>) -> Description {
    let data = (0..lines.len()).find_map(|index| Some(index..index + data_lines(&lines[index..])?));
    let outside_data = lines
        .iter()
        .enumerate()
        .filter(|(index, _)| !data.as_ref().is_some_and(|data| data.contains(index)));
    let root = &outline::parse(&outside_data.map(|(_, line)| line).collect::<Vec<_>>());
    let kind = match kind_of(root, asked.map(|kind| &*kind.name)) {
        "" if data.is_some() && root.has("Type") => "Secret",
        "" if data.is_some() => "ConfigMap",
        kind => kind,
    };
    let mut object = root.at().object([("kind", root.at().text(kind))]);
    set_all(&mut object, metadata(root));
    let fields = match kind {
        "CertificateSigningRequest" => nodes::csr(root),
        "Node" => nodes::node(root),
        "Pod" => pods::pod(root),
        "Deployment"
        | "DaemonSet"
        | "StatefulSet"
        | "ReplicaSet"
        | "ReplicationController"
        | "Job"
        | "CronJob" => workloads::workload(root, kind),
        "HorizontalPodAutoscaler" => workloads::autoscaler(root),
        "PodDisruptionBudget" => workloads::budget(root),
        "ResourceQuota" => workloads::quota(root),
        "LimitRange" => workloads::limit_range(root),
        "Service" => network::service(root),
        "Endpoints" => network::endpoints(root),
        "NetworkPolicy" => network::policy(root),
        "Route" => network::route(root),
        "Ingress" => network::ingress(root),
        "PersistentVolumeClaim" => storage::claim(root),
        "PersistentVolume" => storage::volume(root),
        "StorageClass" => storage::class(root),
        "ConfigMap" => vec![(
            "data",
            data.and_then(|data| config_data(&lines[data], lines[0].number)),
        )],
        "Secret" => vec![("type", root.read("Type", At::text))],
        _ => any(root, &mut object),
    };
    set_all(&mut object, fields);
    Description {
        object,
        fidelity: if root.has("API Version") {
            Fidelity::Full
        } else {
            Fidelity::Partial
        },
        endpoints: if kind == "Service" {
            network::endpoints_of_service(root)
        } else {
            None
        },
    }
}

/// Empty if it has no layout of its own.
fn kind_of(root: &OutlineItem, asked: Option<&str>) -> &'static str {
    if root.has("API Version") {
        return "";
    }
    let has_line = |start: [&str; 2]| {
        root.children
            .iter()
            .any(|line| line.value.split_whitespace().take(2).eq(start))
    };
    match TELLING_KEYS.iter().find(|(key, _)| root.has(key)) {
        Some((_, "ReplicaSet")) if asked == Some("ReplicationController") => {
            "ReplicationController"
        }
        Some((_, kind)) => kind,
        None if condition_rows(root).any(|row| is_node_condition(&row.value))
            && asked.is_none_or(|kind| kind == "Node") =>
        {
            "Node"
        }
        None if loose::container(root).is_some() => "Pod",
        None if root.has("Controlled By") && asked.is_none() => "Pod",
        None if has_line(["Resource", "Used"]) => "ResourceQuota",
        None if has_line(["Type", "Resource"]) => "LimitRange",
        None if root
            .child("Spec")
            .is_some_and(|spec| spec.has("PodSelector")) =>
        {
            "NetworkPolicy"
        }
        // The part that tells may have been cut off.
        None if root.has("Name") => {
            let mut kinds = TELLING_KEYS.iter().map(|(_, kind)| *kind);
            kinds.find(|kind| asked == Some(kind)).unwrap_or_default()
        }
        None => "",
    }
}

fn metadata(root: &OutlineItem) -> Fields {
    let owner = |at: At, text: &str| {
        let mut owner = at.reference(["kind", "name"], text)?;
        set(&mut owner, "controller", at.scalar("true"));
        at.list([owner])
    };
    let deleted = |at: At, status: &str| {
        at.text(
            status
                .strip_prefix("Terminating (lasts ")?
                .trim_end_matches(')'),
        )
    };
    let created = ["CreationTimestamp", "Created on"]
        .iter()
        .find_map(|key| root.read(key, |at, text| at.time(text)));
    vec![
        ("metadata.name", root.read("Name", At::text)),
        ("metadata.namespace", root.read("Namespace", At::text)),
        ("metadata.creationTimestamp", created),
        ("metadata.deletionTimestamp", root.read("Status", deleted)),
        ("metadata.labels", root.read_map("Labels", '=')),
        ("metadata.annotations", root.read_map("Annotations", ':')),
        ("metadata.finalizers", root.read("Finalizers", At::words)),
        (
            "metadata.ownerReferences",
            root.read("Controlled By", owner),
        ),
    ]
}

/// `Terminating (lasts 3h)` stands in place of the phase.
fn phase(root: &OutlineItem) -> (&'static str, Option<Tree>) {
    let read = |at: At, status: &str| {
        if status.contains("(lasts ") {
            None
        } else {
            at.text(status)
        }
    };
    ("status.phase", root.read("Status", read))
}

/// A kind without a layout of its own prints every field, under its name in words. Those go straight into `object`.
fn any(root: &OutlineItem, object: &mut Tree) -> Fields {
    const READ_APART: [&str; 6] = [
        "Name",
        "Namespace",
        "Labels",
        "Annotations",
        "Metadata",
        "Events",
    ];
    for field in root
        .under("Metadata")
        .iter()
        .filter(|field| !field.key.contains('.') && !field.key.is_empty())
    {
        set(
            object,
            &format!("metadata.{}", camel_case(&field.key)),
            Some(field.to_value()),
        );
    }
    if root.has("API Version") {
        let is_field =
            |field: &&OutlineItem| !field.key.is_empty() && !READ_APART.contains(&&*field.key);
        for field in root.children.iter().filter(is_field).take(100) {
            set(object, &camel_case(&field.key), Some(field.to_value()));
        }
    }
    let section = |key: &str| {
        root.child(key)
            .filter(|entry| !entry.children.is_empty())
            .map(OutlineItem::to_value)
    };
    let has_phase = root.child("Status").is_some_and(|status| {
        ["Pending", "Bound", "Lost", "Active", "Terminating"].contains(&&*status.value)
    });
    // A fragment may start inside the status, or inside its conditions.
    let is_inside_machine = section("Provider Status").is_some() || root.has("Error Reason");
    let mut fields = vec![
        ("kind", root.read("Kind", At::text)),
        ("spec", section("Spec")),
    ];
    if let Some(status) = section("Status") {
        fields.push(("status", Some(status)));
    } else if has_phase {
        fields.extend([phase(root), conditions(root)]);
    } else if is_inside_machine {
        fields.push(("status", Some(root.to_value())));
    } else {
        let listed = conditions(root).1.or_else(|| section("Conditions"));
        fields.push((
            "status.conditions",
            listed.or_else(|| root.has("Type").then(|| root.to_value())),
        ));
    }
    fields
}

fn condition_rows(root: &OutlineItem) -> impl Iterator<Item = &OutlineItem> {
    let loose = root.children.iter().filter(|row| row.key.is_empty());
    root.under("Conditions").iter().chain(loose)
}

fn condition_row() -> &'static regex::Regex {
    composed_regex!(concat!(
        r"^(?<type>[A-Za-z][A-Za-z0-9./-]*)\s+(?<status>True|False|Unknown)",
        r"(?:(?:\s+(?<probed>[A-Z][a-z]{2}, [0-9]{2} [A-Z][a-z]{2} [0-9]{4} [0-9:]{8} [+-][0-9]{4}))?",
        r"\s+(?<since>[A-Z][a-z]{2}, [0-9]{2} [A-Z][a-z]{2} [0-9]{4} [0-9:]{8} [+-][0-9]{4}))?",
        r"(?:\s+(?<reason>[^ ]+))?(?:\s+(?<message>.*))?$"
    ))
}

pub(super) fn is_node_condition(row: &str) -> bool {
    row.contains(", ")
        && condition_row()
            .captures(row)
            .is_some_and(|cells| cells.name("probed").is_some())
}

/// The table of conditions, which has more or fewer columns for each kind.
fn conditions(root: &OutlineItem) -> (&'static str, Option<Tree>) {
    let condition = |row: &OutlineItem| {
        let (line, at) = (row.line(), row.at());
        let cells = condition_row().captures(&line)?;
        let cell = |name: &str| cells.name(name).map_or("", |cell| cell.as_str());
        Some(at.object([
            ("type", at.text(cell("type"))),
            ("status", at.text(cell("status"))),
            ("lastHeartbeatTime", at.time(cell("probed"))),
            ("lastTransitionTime", at.time(cell("since"))),
            ("reason", at.text(cell("reason"))),
            ("message", at.text(cell("message"))),
        ]))
    };
    (
        "status.conditions",
        root.at().list(condition_rows(root).filter_map(condition)),
    )
}

/// How many of `lines` are a part of a description that is neither indented nor keys and values.
pub(super) fn free_lines(lines: &[Line]) -> usize {
    let text = lines[0].content();
    if regex!(r"^(?:No (?:resource quota|LimitRange resource)\.|Resource (?:Quotas|Limits))$")
        .is_match(text)
    {
        1
    } else if regex!(r"^(?:Resource +Used +Hard$|Type +Resource +Min )").is_match(text) {
        let cells = if text.starts_with("Type") { 7 } else { 3 };
        let is_row = |line: &&Line| {
            line.content().split_whitespace().count() == cells
                && Command::parse(line.content()).is_none()
        };
        1 + lines[1..].iter().take_while(is_row).count()
    } else {
        data_lines(lines).unwrap_or(0)
    }
}

/// Each key of a ConfigMap stands above a ruler, and its text below. `first` is the description's first line.
fn config_data(lines: &[Line], first: u32) -> Option<Tree> {
    let end = lines
        .iter()
        .position(|line| line.content() == "BinaryData")
        .unwrap_or(lines.len());
    let is_key = |index: &usize| {
        lines[*index].content().ends_with(':') && lines[*index + 1].content() == "----"
    };
    let keys: Vec<usize> = (0..end.saturating_sub(1)).filter(is_key).collect();
    let at = |from: &Line, to: &Line| At(Span::Lines(from.number - first, to.number - first));
    let entries: Vec<(&str, String, At)> = keys
        .iter()
        .zip(keys.iter().skip(1).chain([&end]))
        .map(|(&key, &next)| {
            let text: Vec<&str> = lines[key + 2..next]
                .iter()
                .map(|line| line.text.trim_end())
                .collect();
            let name = lines[key].content().trim_end_matches(':');
            (
                name,
                text.join("\n").trim_end().to_owned(),
                at(&lines[key], &lines[next - 1]),
            )
        })
        .collect();
    at(&lines[0], &lines[0]).map(entries.iter().map(|(name, text, at)| (*name, &**text, *at)))
}

/// How many lines the data of a ConfigMap or a Secret takes, if `lines` start with it. It may hold any text.
fn data_lines(lines: &[Line]) -> Option<usize> {
    if lines[0].content() != "Data" || lines.get(1)?.content() != "====" {
        return None;
    }
    if lines.get(3).is_none_or(|line| line.content() != "----") {
        let is_size = |line: &&Line| {
            line.is_blank()
                || line.content().ends_with(" bytes")
                || ["BinaryData", "===="].contains(&line.content())
                || line.content().starts_with("token:")
        };
        return Some(2 + lines[2..].iter().take_while(is_size).count());
    }
    let is_end = |line: &Line| {
        let text = line.text.trim_end();
        let is_prompt = !text.starts_with(['#', ' '])
            && text.contains(['$', '#', '>', '❯'])
            && Command::parse(text).is_some_and(|command| command.client.is_some());
        text.starts_with("Events:") || is_prompt || header::starts_table(text)
    };
    Some(lines.iter().position(is_end).unwrap_or(lines.len()))
}
