//! An object as text: what `oc describe` prints, and then its findings, what is related to it, and its file.

use std::rc::Rc;

use diagnose::join::relations::{self, Related};
use model::text::words::shell;
use model::{
    Fidelity, KindRef,
    document::{COLUMNS, Field},
    store::Stored,
};
use report::{Finding, Report};

use super::{
    access, any,
    context::{Context, trees},
    neighbours::Neighbours,
    network, node, pod, settings, storage, workloads,
    writer::Writer,
};
use crate::query::{
    columns::NONE,
    objects::{Objects, source_of},
};

pub struct Describer<'d, 'a> {
    pub objects: Objects<'d, 'a>,
    pub report: &'d Report,
    pub shows_secrets: bool,
    pub shows_events: bool,
}

impl<'d> Describer<'d, '_> {
    /// A text for each of `all` that can still be read. Tabs part its columns, which the caller aligns.
    pub fn describe(&self, kind: &KindRef, all: &[Stored<'d>]) -> impl Iterator<Item = String> {
        let (objects, shows_secrets) = (self.objects, self.shows_secrets);
        let neighbours = Rc::new(Neighbours::new(objects, all.len()));
        trees(objects, all, shows_secrets)
            .into_iter()
            .map(move |(stored, tree)| {
                let (mut writer, context) = (
                    Writer::default(),
                    Context {
                        objects,
                        neighbours: neighbours.clone(),
                        stored,
                        shows_secrets,
                    },
                );
                if stored.fidelity() == Fidelity::Row && tree.root().get(COLUMNS).exists() {
                    row(&mut writer, tree.root());
                } else {
                    writer_of(kind)(&mut writer, tree.root(), &context);
                }
                if self.shows_events {
                    events(&mut writer, tree.root(), &context);
                }
                writer.line("");
                findings(&mut writer, self.report, stored);
                related(&mut writer, tree.root(), &context);
                writer.field("Read from", source_of(stored));
                writer.into_text()
            })
    }
}

/// A kind's own description would print `<none>` for all that a table does not show.
fn row(writer: &mut Writer, object: Field) {
    writer.name(object);
    writer.under("Known only from a table", |writer| {
        for (heading, cell) in object.get(COLUMNS).entries() {
            writer.field(heading, cell.text());
        }
    });
}

fn writer_of(kind: &KindRef) -> fn(&mut Writer, Field, &Context) {
    match (&*kind.name, &*kind.group) {
        ("Pod", "core") => pod::pod,
        ("Node", "core") => node::node,
        ("Deployment", "apps") => workloads::deployment,
        ("ReplicaSet", "apps") | ("ReplicationController", "core") => workloads::replica_set,
        ("StatefulSet", "apps") => workloads::stateful_set,
        ("DaemonSet", "apps") => workloads::daemon_set,
        ("Job", "batch") => workloads::job,
        ("CronJob", "batch") => workloads::cron_job,
        ("HorizontalPodAutoscaler", "autoscaling") => settings::autoscaler,
        ("PodDisruptionBudget", "policy") => settings::budget,
        ("Namespace", "core") => settings::namespace,
        ("ResourceQuota", "core") => settings::quota,
        ("LimitRange", "core") => settings::limit_range,
        ("ConfigMap", "core") => settings::config_map,
        ("PriorityClass", "scheduling.k8s.io") => settings::priority_class,
        ("Service", "core") => network::service,
        ("Endpoints", "core") => network::endpoints,
        ("EndpointSlice", "discovery.k8s.io") => network::endpoint_slice,
        ("Ingress", "networking.k8s.io") => network::ingress,
        ("NetworkPolicy", "networking.k8s.io") => network::policy,
        ("Route", "route.openshift.io") => network::route,
        ("PersistentVolumeClaim", "core") => storage::claim,
        ("PersistentVolume", "core") => storage::volume,
        ("StorageClass", "storage.k8s.io") => storage::class,
        ("Secret", "core") => access::secret,
        ("ServiceAccount", "core") => access::service_account,
        ("Role" | "ClusterRole", "rbac.authorization.k8s.io") => access::role,
        ("RoleBinding" | "ClusterRoleBinding", "rbac.authorization.k8s.io") => access::binding,
        ("CertificateSigningRequest", _) => access::signing_request,
        _ => any::object,
    }
}

fn events(writer: &mut Writer, object: Field, context: &Context) {
    let (objects, id, uid) = (
        context.objects,
        context.stored.id(),
        object.at("metadata.uid").text(),
    );
    let events = objects.event_lines(
        &context.mentioning("Event", id.namespace(), &id.name),
        context.shows_secrets,
        |_, involved| {
            // A kubelet gives its Node's name as the uid.
            let is_same_life =
                uid.is_empty() || ["", uid, &id.name].contains(&involved.get("uid").text());
            involved.get("kind").text() == &*id.kind.name
                && involved.get("name").text() == &*id.name
                && is_same_life
        },
    );
    if events.is_empty() {
        return writer.field(
            "Events",
            if context.neighbours.has_events(id.namespace.as_deref()) {
                NONE
            } else {
                "<not collected>"
            },
        );
    }
    let rows = events.into_iter().map(|event| {
        vec![
            event.kind,
            event.reason,
            event.seen,
            event.reporter,
            event.message,
        ]
    });
    writer.under("Events", |writer| {
        writer.table(&["Type", "Reason", "Age", "From", "Message"], rows)
    });
}

fn findings(writer: &mut Writer, report: &Report, stored: Stored) {
    let line = |finding: &Finding| {
        let cause = report
            .findings
            .iter()
            .find(|cause| finding.caused_by.contains(&cause.id));
        match cause {
            Some(cause) => format!("{}. It follows from: {}", finding.title, cause.title),
            None if finding.is_root_cause() => format!("Root cause: {}", finding.title),
            None => format!("Note: {}", finding.title),
        }
    };
    writer.list("Findings", report.findings_about(&stored.id()).map(line));
    let id = stored.id();
    let namespace = id
        .namespace
        .as_ref()
        .map(|namespace| format!(" -n {}", shell(namespace)))
        .unwrap_or_default();
    writer.field(
        "History",
        format!(
            "mustsee why {}/{}{namespace}",
            shell(&id.kind.in_command()),
            shell(&id.name)
        ),
    );
}

fn related(writer: &mut Writer, object: Field, context: &Context) {
    let (id, mut lines) = (context.stored.id(), Vec::new());
    for (relation, target) in relations::of(&id, object) {
        let targets = match target {
            Related::Object(target) => vec![target],
            Related::Labelled(kind, selector) => context
                .neighbours
                .selected_by(&selector, &kind, id.namespace())
                .into_iter()
                .map(Stored::id)
                .collect(),
        };
        lines.extend(
            targets
                .iter()
                .map(|target| format!("{} {}/{}", relation.verb(), target.kind.name, target.name)),
        );
    }
    writer.list("Related", lines);
}
