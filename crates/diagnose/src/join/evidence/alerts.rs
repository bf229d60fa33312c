//! Prometheus' alerts, with the objects that they are about.

use crate::join::evidence::nodes::NodeNames;
use model::{
    Kind, KindRef, ObjectRef, Order, SourcedText,
    document::Field,
    store::{Reads, Store, Stored, made_up},
    text::time::Time,
};

pub(super) const READS: &[Reads] = &[(made_up::ALERT, &[])];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Critical,
    Warning,
    Lower,
}

pub struct Alert<'s> {
    pub stored: Stored<'s>,
    pub fields: Field<'s>,
    pub name: &'s str,
    pub urgency: Urgency,
    pub state: &'s str,
    pub since: Option<Time>,
    pub message: SourcedText,
    pub subjects: Vec<ObjectRef>,
}

/// Each label that may name an object, with that object's kind. The most exact first.
const NAMING_LABELS: [(&str, &str); 10] = [
    ("pod", "Pod"),
    ("deployment", "Deployment"),
    ("statefulset", "StatefulSet"),
    ("daemonset", "DaemonSet"),
    ("job_name", "Job.batch"),
    ("persistentvolumeclaim", "PersistentVolumeClaim"),
    ("poddisruptionbudget", "PodDisruptionBudget.policy"),
    (
        "horizontalpodautoscaler",
        "HorizontalPodAutoscaler.autoscaling",
    ),
    ("service", "Service"),
    ("pool", "MachineConfigPool"),
];

/// The most urgent first.
pub(super) fn all<'s>(store: &'s Store, nodes: &NodeNames) -> Option<Vec<Alert<'s>>> {
    let mut alerts: Vec<Alert> = store
        .fields_of(made_up::ALERT)
        .map(|(stored, fields)| Alert::new(stored, fields, nodes))
        .collect();
    alerts.order_by_key(|alert| (alert.urgency, alert.name, alert.since));
    store.has(made_up::ALERT).then_some(alerts)
}

impl<'s> Alert<'s> {
    fn new(stored: Stored<'s>, fields: Field<'s>, nodes: &NodeNames) -> Self {
        let (name, annotations) = (fields.at("labels.alertname"), fields.get("annotations"));
        let message = ["description", "message", "summary"]
            .into_iter()
            .find_map(|key| annotations.get(key).sourced_text());
        let mut alert = Self {
            stored,
            fields,
            name: name.text(),
            urgency: match fields.at("labels.severity").text() {
                "critical" => Urgency::Critical,
                "warning" => Urgency::Warning,
                _ => Urgency::Lower,
            },
            // Prometheus and Alertmanager name these two differently.
            state: fields.get("state").or(fields.at("status.state")).text(),
            since: fields.get("activeAt").or(fields.get("startsAt")).time(),
            message: message.or(name.sourced_text()).unwrap_or_default(),
            subjects: Vec::new(),
        };
        alert.subjects = alert.find_subjects(nodes);
        alert
    }

    /// One that is silenced still fires.
    pub fn is_firing(&self) -> bool {
        !matches!(self.state, "pending" | "inactive")
    }

    pub fn label(&self, name: &str) -> &'s str {
        self.fields.get("labels").get(name).text()
    }

    pub fn namespace(&self) -> &'s str {
        self.fields
            .at("labels.exported_namespace")
            .or(self.fields.at("labels.namespace"))
            .text()
    }

    pub(crate) fn runbook(&self) -> Option<&'s str> {
        Some(self.fields.at("annotations.runbook_url").text())
            .filter(|link| link.starts_with("https://"))
    }

    pub fn node(&self) -> Option<&str> {
        self.subjects
            .iter()
            .find(|subject| subject.kind.is(Kind::Node))
            .map(|node| &*node.name)
    }

    /// Many labels name only the exporter. Those that the alert's own words repeat are its subject.
    fn find_subjects(&self, nodes: &NodeNames) -> Vec<ObjectRef> {
        let annotations = self.fields.get("annotations");
        let is_repeated = |value: &str| {
            annotations
                .entries()
                .any(|(key, said)| key != "runbook_url" && said.text().contains(value))
        };
        let trusted = |label: &str| {
            Some(self.label(label)).filter(|value| !value.is_empty() && is_repeated(value))
        };
        let of_name = match self.name {
            name if name.starts_with("ClusterOperator") => Some(Kind::Operator),
            name if name.starts_with("MachineWith") || name == "MachineNotYetDeleted" => {
                Some(Kind::Machine)
            }
            _ => None,
        };
        let named = of_name
            .zip(trusted("name"))
            .map(|(kind, name)| ObjectRef::named(kind, name));
        let labelled = NAMING_LABELS.iter().find_map(|&(label, kind)| {
            Some(ObjectRef::new(
                KindRef::parse(kind),
                if label == "pool" {
                    ""
                } else {
                    self.namespace()
                },
                trusted(label)?,
            ))
        });
        let is_of_host = self.name.starts_with("Node") || self.label("job") == "node-exporter";
        let instance = Some(self.label("instance"))
            .filter(|host| !host.is_empty() && (is_of_host || is_repeated(host)));
        let node = trusted("node").map(str::to_owned).or_else(|| {
            let host = instance?;
            if is_of_host {
                Some(nodes.name(host))
            } else {
                nodes.find(host).map(str::to_owned)
            }
        });
        named
            .or(labelled)
            .into_iter()
            .chain(node.map(|node| ObjectRef::named(Kind::Node, &node)))
            .collect()
    }
}
