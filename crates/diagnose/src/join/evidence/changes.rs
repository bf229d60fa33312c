//! What was changed, when and by whom: from audit logs, managedFields, revisions, MachineConfigs and the version history.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::join::relations;
use model::{
    Kind, KindRef, ObjectRef, Order, Place,
    digest::{Edit, Request},
    document::Field,
    store::{Reads, Store, Stored},
    text::time::{Seconds, Time},
};

pub const MACHINE_CONFIG: &str = "MachineConfig.machineconfiguration.openshift.io";
const REVISION: &str = "deployment.kubernetes.io/revision";
const GENERATED: &str = "machineconfiguration.openshift.io/generated-by-controller-version";

pub(super) const READS: &[Reads] = &[
    (
        "ReplicaSet",
        &[
            "metadata.annotations.deployment.kubernetes.io/revision",
            "metadata.ownerReferences",
        ],
    ),
    (
        MACHINE_CONFIG,
        &[
            "metadata.labels",
            "metadata.annotations.machineconfiguration.openshift.io/generated-by-controller-version",
        ],
    ),
    ("ClusterVersion", &["status.history"]),
];

/// Two records of one object that are this near are of one change.
const AT_ONCE: Seconds = 3;

/// Audit logs name a resource, and not its kind. These are known beside the components' settings.
const KINDS: &str = "APIService ClusterRole ClusterRoleBinding ClusterVersion Config ConfigMap CronJob \
    CustomResourceDefinition DaemonSet Deployment HorizontalPodAutoscaler Job LimitRange Machine MachineConfigPool \
    MachineSet MutatingWebhookConfiguration Namespace NetworkPolicy Node PersistentVolume PersistentVolumeClaim Pod \
    PodDisruptionBudget ReplicaSet ResourceQuota Role RoleBinding Route Secret Service ServiceAccount StatefulSet \
    StorageClass Subscription ValidatingWebhookConfiguration";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Created,
    Changed,
    Scaled,
    Deleted,
    RolledOut,
    Rendered,
    Updated,
}

pub struct Change<'s> {
    pub time: Time,
    pub object: ObjectRef,
    pub action: Action,
    /// Only an audit log names a person.
    pub user: Option<&'s str>,
    /// The program that made it.
    pub tool: Option<&'s str>,
    pub record: Record<'s>,
    pub place: Place,
}

/// What a source knows of the difference.
pub enum Record<'s> {
    Nothing,
    /// Those that the tool has owned since.
    Fields(&'s [String]),
    /// Two ReplicaSets, or two MachineConfigs.
    Copies {
        old: Option<Stored<'s>>,
        new: Stored<'s>,
    },
    Versions {
        old: Option<&'s str>,
        new: &'s str,
    },
}

/// The newest first.
pub(super) fn all(store: &Store) -> Vec<Change<'_>> {
    let requests = store
        .digests
        .audit_logs
        .iter()
        .flat_map(|log| &log.writes)
        .map(of_request);
    let edits = store.digests.edits.iter().map(of_edit);
    let mut all: Vec<Change> = requests
        .chain(edits)
        .chain(revisions(store))
        .chain(machine_configs(store))
        .chain(versions(store))
        .collect();
    all.order_by(|a, b| (&a.object, a.time).cmp(&(&b.object, b.time)));
    all.dedup_by(|later, kept| kept.absorb(later));
    all.order_by_key(|change| Reverse(change.time));
    all
}

impl<'s> Change<'s> {
    fn new(
        time: Time,
        object: ObjectRef,
        action: Action,
        record: Record<'s>,
        place: Place,
    ) -> Self {
        Self {
            time,
            object,
            action,
            user: None,
            tool: None,
            record,
            place,
        }
    }

    /// Takes what `other` knows, if that is another source's record of the same change.
    fn absorb(&mut self, other: &mut Self) -> bool {
        let are_two_requests = self.user.is_some() && other.user.is_some();
        if self.object != other.object || other.time.since(self.time) > AT_ONCE || are_two_requests
        {
            return false;
        }
        if other.user.is_some() {
            (self.user, self.tool, self.place) = (other.user, other.tool, other.place.clone());
        }
        self.tool = self.tool.or(other.tool);
        self.action = self.action.max(other.action);
        if matches!(self.record, Record::Nothing)
            || matches!(
                other.record,
                Record::Copies { .. } | Record::Versions { .. }
            )
        {
            self.record = std::mem::replace(&mut other.record, Record::Nothing);
        }
        true
    }

    /// Whether a person, or a tool that acts for one, made it.
    pub fn is_deliberate(&self) -> bool {
        self.user.is_some() || self.tool.is_some() || self.action == Action::Created
    }

    /// Whether a controller wrote it, though a person may have asked for it through another object.
    pub fn is_generated(&self) -> bool {
        self.user.is_none()
            && &*self.object.kind.name == "MachineConfig"
            && self.object.name.contains("-generated-")
    }

    pub fn verb(&self) -> &'static str {
        match self.action {
            Action::Created => "created",
            Action::Changed => "changed",
            Action::Scaled => "scaled",
            Action::Deleted => "deleted",
            Action::RolledOut => "rolled out",
            Action::Rendered => "rendered",
            Action::Updated => "updated",
        }
    }

    /// ` by alice with oc`, as far as that is known.
    pub(crate) fn author(&self) -> String {
        let user = self.user.map(|user| format!(" by {user}"));
        let tool = self.tool.map(|tool| {
            if tool.starts_with("Mozilla") {
                " in a browser".to_owned()
            } else {
                format!(" with {tool}")
            }
        });
        user.into_iter().chain(tool).collect()
    }

    /// `Deployment shop/cart was scaled by alice with oc`.
    pub fn sentence(&self) -> String {
        let to = match self.record {
            Record::Versions { new, .. } => format!(" to {new}"),
            _ => String::new(),
        };
        format!(
            "{} {} was {}{to}{}",
            self.object.kind.name,
            self.object.key(),
            self.verb(),
            self.author()
        )
    }
}

fn of_request(request: &Request) -> Change<'_> {
    let (resource, subresource) = request
        .resource
        .split_once('/')
        .unwrap_or((&request.resource, ""));
    let group = if request.group.is_empty() {
        KindRef::CORE
    } else {
        &request.group
    };
    let configuring = crate::components::Component::all()
        .flat_map(|(_, description)| &description.settings)
        .map(String::as_str);
    let mut kinds = KINDS
        .split(' ')
        .chain(configuring)
        .map(|name| KindRef::new(name, group));
    let kind = kinds
        .find(|kind| kind.plural().eq_ignore_ascii_case(resource))
        .unwrap_or_else(|| KindRef::new(resource, group));
    let action = match (&*request.verb, subresource) {
        (_, "scale") => Action::Scaled,
        ("create", _) => Action::Created,
        ("delete" | "deletecollection", _) => Action::Deleted,
        _ => Action::Changed,
    };
    // A request for a Namespace gives its name twice.
    let namespace = if resource == "namespaces" {
        ""
    } else {
        &request.namespace
    };
    let object = ObjectRef::new(
        kind,
        namespace,
        if request.name.is_empty() {
            "(unnamed)"
        } else {
            &request.name
        },
    );
    Change {
        user: Some(&request.user),
        tool: request
            .agent
            .split(['/', ' '])
            .next()
            .filter(|tool| !tool.is_empty()),
        ..Change::new(
            request.time,
            object,
            action,
            Record::Nothing,
            request.place.clone(),
        )
    }
}

fn of_edit(edit: &Edit) -> Change<'_> {
    let action = if edit.is_creation {
        Action::Created
    } else if edit.fields == ["spec.replicas"] {
        Action::Scaled
    } else {
        Action::Changed
    };
    Change {
        tool: Some(&edit.manager),
        ..Change::new(
            edit.time,
            edit.object.clone(),
            action,
            Record::Fields(&edit.fields),
            edit.place.clone(),
        )
    }
}

/// Each copy but the first of a series, as a change from the one before it.
fn successions<'s>(
    mut copies: Vec<(u64, Stored<'s>)>,
    object: &ObjectRef,
    action: Action,
) -> Vec<Change<'s>> {
    copies.order_by_key(|(order, _)| *order);
    let change = |pair: &[(u64, Stored<'s>)]| {
        let (old, new) = (pair[0].1, pair[1].1);
        Some(Change::new(
            new.created().at?,
            object.clone(),
            action,
            Record::Copies {
                old: Some(old),
                new,
            },
            new.place(),
        ))
    };
    copies.windows(2).filter_map(change).collect()
}

fn revisions(store: &Store) -> Vec<Change<'_>> {
    let mut by_owner: BTreeMap<ObjectRef, Vec<(u64, Stored)>> = BTreeMap::new();
    for (set, fields) in store.fields_of("ReplicaSet") {
        let owner = fields
            .at("metadata.ownerReferences")
            .items()
            .find_map(|owner| relations::reference(owner, set.namespace()));
        if let Some((owner, revision)) =
            owner.zip(fields.at("metadata.annotations").get(REVISION).number())
        {
            by_owner.entry(owner).or_default().push((revision, set));
        }
    }
    by_owner
        .into_iter()
        .flat_map(|(owner, sets)| successions(sets, &owner, Action::RolledOut))
        .collect()
}

fn machine_configs(store: &Store) -> Vec<Change<'_>> {
    let (mut changes, mut by_pool) = (Vec::new(), BTreeMap::<&str, Vec<(u64, Stored)>>::new());
    for (config, fields) in store.fields_of(MACHINE_CONFIG) {
        let Some(created) = config.created().at else {
            continue;
        };
        let is_generated = fields.at("metadata.annotations").get(GENERATED).exists();
        // The platform makes these from what a user has asked for.
        let is_asked_for = ["-generated-kubelet", "-generated-containerruntime"]
            .iter()
            .any(|part| config.name().contains(part));
        if let Some((pool, _)) = config
            .name()
            .strip_prefix("rendered-")
            .and_then(|rest| rest.rsplit_once('-'))
        {
            by_pool
                .entry(pool)
                .or_default()
                .push((created.0.unsigned_abs(), config));
        } else if !is_generated || is_asked_for {
            changes.push(Change::new(
                created,
                config.id(),
                Action::Created,
                Record::Copies {
                    old: None,
                    new: config,
                },
                config.place(),
            ));
        }
    }
    for (pool, rendered) in by_pool {
        changes.extend(successions(
            rendered,
            &ObjectRef::named(Kind::Pool, pool),
            Action::Rendered,
        ));
    }
    changes
}

fn versions(store: &Store) -> Vec<Change<'_>> {
    let mut changes = Vec::new();
    for (version, fields) in store.fields_of("ClusterVersion") {
        let history: Vec<Field> = fields.at("status.history").items().collect();
        for pair in history.windows(2) {
            let (new, old) = (pair[0].get("version"), pair[1].get("version"));
            let record = Record::Versions {
                old: Some(old.text()),
                new: new.text(),
            };
            changes.extend(
                pair[0].get("startedTime").time().map(|time| {
                    Change::new(time, version.id(), Action::Updated, record, new.place())
                }),
            );
        }
    }
    changes
}
