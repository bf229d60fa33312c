//! `mustsee describe`: what `oc` would say of an object, and then what mustsee knows about it.

mod access;
mod any;
mod network;
mod node;
mod pod;
mod pod_parts;
mod settings;
mod storage;
mod volumes;
mod workloads;
mod writer;

use clap::Args;
use diagnose::join::relations::{self, Related};
use model::{
    KindRef,
    document::{Field, Item, Kept, Role, Syntax},
    store::Stored,
};
use report::Finding;
use serde_json::Value;
use session::query::columns::NONE;

use super::{
    Ask, events,
    select::{IfAbsent, Selection, Sieve},
    source_of,
};
use crate::ask::Session;
use writer::Writer;

pub(super) const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee describe co ingress
  mustsee describe node worker-0
  mustsee describe pod -n shop cart        # every pod whose name starts so";

#[derive(Args)]
pub(crate) struct Describe {
    #[command(flatten)]
    pub selection: Selection,
    /// With =false, leave out the events
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", default_value_t = true, action = clap::ArgAction::Set)]
    pub show_events: bool,
}

type Describer = fn(&mut Writer, Field, &Context);

/// What lies around the object that is described.
struct Context<'c, 's> {
    session: &'c Session<'s>,
    stored: Stored<'s>,
}

impl Ask for Describe {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        let groups = self.selection.groups(session, IfAbsent::TakeAsPrefix)?;
        let mut is_first = true;
        for group in &groups {
            for (stored, object) in trees(session, &group.objects) {
                let (mut writer, context) = (Writer::default(), Context { session, stored });
                describer(&group.resource.kind)(&mut writer, object.root(), &context);
                if self.show_events {
                    context.events(&mut writer, object.root());
                }
                context.afterword(&mut writer, object.root());
                session.out.write(if std::mem::take(&mut is_first) {
                    ""
                } else {
                    "\n\n"
                });
                writer.write(&mut session.out);
            }
        }
        if is_first && !session.out.has_failed() {
            let is_namespaced = groups.iter().any(|group| group.resource.is_namespaced);
            session
                .out
                .note(&self.selection.within.none_found("resources", is_namespaced));
        }
        Ok(())
    }
}

fn describer(kind: &KindRef) -> Describer {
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

/// They are masked before they are worded, since a describer parts values from the names that give them away.
fn trees<'s>(session: &Session, objects: &[Stored<'s>]) -> Vec<(Stored<'s>, Kept)> {
    let tree = |(stored, value): (Stored<'s>, Value)| {
        let text = serde_json::to_string_pretty(&value).ok()?;
        let item = Item::whole(text.as_bytes(), 1, Role::Alone);
        Some((
            stored,
            Syntax::Json.with_object(&stored.file().path, &item, &[], |object| {
                Kept::of(object, &[""])
            })?,
        ))
    };

    session
        .values(objects, &["managedFields"])
        .into_iter()
        .filter_map(tree)
        .collect()
}

impl<'s> Context<'_, 's> {
    /// The objects of a kind in whose text `word` stands. An empty namespace is all of them.
    fn mentioning(&self, kind: &str, namespace: &str, word: &str) -> Vec<Stored<'s>> {
        let objects = self.session.objects();
        let mut all = objects
            .kind(kind)
            .map(|kind| objects.all(kind))
            .unwrap_or_default();
        all.retain(|one| namespace.is_empty() || one.namespace() == namespace);
        objects.mentioning(&all, word)
    }

    /// The same in its own namespace, as trees.
    fn near(&self, kind: &str, word: &str) -> Vec<Kept> {
        self.within(kind, self.stored.namespace(), word)
    }

    fn within(&self, kind: &str, namespace: &str, word: &str) -> Vec<Kept> {
        trees(self.session, &self.mentioning(kind, namespace, word))
            .into_iter()
            .map(|(_, tree)| tree)
            .collect()
    }

    /// Those of a kind that it controls.
    fn owned(&self, kind: &str) -> Vec<Kept> {
        let id = self.stored.id();
        let mut all = self.near(kind, &id.name);
        all.retain(|one| {
            writer::controller(one.root()) == Some(format!("{}/{}", id.kind.name, id.name))
        });
        all
    }

    fn events(&self, writer: &mut Writer, object: Field) {
        let (objects, id, uid) = (
            self.session.objects(),
            self.stored.id(),
            object.at("metadata.uid").text(),
        );
        let is_collected = objects
            .resources_called("events")
            .iter()
            .any(|events| objects.covers(events, id.namespace.as_deref()));
        let events = events::told(
            self.session,
            &self.mentioning("Event", id.namespace(), &id.name),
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
                if is_collected {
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

    fn afterword(&self, writer: &mut Writer, object: Field) {
        let (id, report) = (self.stored.id(), self.session.explorer.report());
        let mut related = Vec::new();
        for (relation, target) in relations::of(&id, object) {
            let targets = match target {
                Related::Object(target) => vec![target],
                Related::Labelled(kind, selector) => {
                    let all = self.mentioning(&kind.to_string(), id.namespace(), "");
                    Sieve::of_labels(selector)
                        .sift(self.session.objects(), all)
                        .into_iter()
                        .map(Stored::id)
                        .collect()
                }
            };
            related.extend(
                targets.iter().map(|target| {
                    format!("{} {}/{}", relation.verb(), target.kind.name, target.name)
                }),
            );
        }
        let worded = |finding: &Finding| {
            let cause = report
                .findings
                .iter()
                .find(|cause| finding.caused_by.contains(&cause.id));
            match cause {
                Some(cause) => format!("{}. It follows from: {}", finding.title, cause.title),
                None => format!(
                    "{}: {}",
                    if finding.is_root_cause() {
                        "Root cause"
                    } else {
                        "Note"
                    },
                    finding.title
                ),
            }
        };
        writer.line("");
        writer.list(
            "Findings",
            self.session
                .explorer
                .report()
                .findings_about(&id)
                .map(worded),
        );
        writer.list("Related", related);
        writer.field("Read from", source_of(self.stored));
    }
}
