//! Digests of an object: who edited it, what is wrong with it, its certificates, and who calls an API.

use std::{cmp::Reverse, collections::BTreeMap, sync::LazyLock};

use crate::objects::x509;
use memchr::memmem::{self, Finder};
use model::{
    Kind, KindRef, ObjectRef, Order, Release,
    digest::{ApiUse, ApiUser, Certificate, Digests, Edit, VersionCap},
    document::{BULKY_FIELDS, Field, UNREAD_FIELDS},
    is_platform_namespace,
    text::{self, excerpt::head},
};
use regex::regex;

use super::{pods, problems};

const MOST_FIELDS: usize = 8;
const ETCD_QUOTA: &str = "ETCD_QUOTA_BACKEND_BYTES";

/// Whether an object of this kind can have a digest.
pub(crate) fn concerns(kind: &KindRef) -> bool {
    !kind.is(Kind::Event) && !kind.is(Kind::Lease) && !kind.is(Kind::Csr)
}

/// Which digests an object may give, judged by its text before any parse.
#[derive(Default, PartialEq)]
pub(crate) struct Wanted {
    edits: bool,
    deletion: bool,
    certificates: bool,
    api_use: bool,
    pod_shape: bool,
    state: bool,
    version_cap: bool,
    etcd_quota: bool,
}

impl Wanted {
    /// None if the object can give no digest.
    pub(crate) fn of(id: &ObjectRef, text: &[u8]) -> Option<Self> {
        let has = |words: &str| memmem::find(text, words.as_bytes()).is_some();
        let is_pod = id.kind.is(Kind::Pod);
        let wanted = Self {
            edits: !is_pod && is_edited(text),
            deletion: has("deletionTimestamp"),
            certificates: (id.kind.is(Kind::Secret) && has("tls.crt"))
                || (id.kind.is(Kind::ConfigMap) && id.namespace() == "openshift-config"),
            api_use: &*id.kind.name == "APIRequestCount",
            pod_shape: is_pod && !is_platform_namespace(id.namespace()),
            state: !problems::has_own_rules(&id.kind)
                && !id.kind.is(Kind::ConfigMap)
                && !id.kind.is(Kind::Secret)
                && (has("status:") || has("\"status\""))
                && !has("olm.copiedFrom"),
            version_cap: &*id.kind.name == "ClusterServiceVersion"
                && has("olm.maxOpenShiftVersion")
                && !has("olm.copiedFrom"),
            etcd_quota: is_pod && id.namespace() == "openshift-etcd" && has(ETCD_QUOTA),
        };
        (wanted != Self::default()).then_some(wanted)
    }

    /// The fields that a parse for these digests may skip.
    pub(crate) fn unread_fields(&self) -> Vec<&'static str> {
        if self.etcd_quota {
            return Vec::new();
        }
        let mut unread = [UNREAD_FIELDS, BULKY_FIELDS, &["spec", "byVerb"]].concat();
        if self.edits {
            unread.retain(|field| *field != "managedFields");
        }
        if !self.api_use && !self.state {
            unread.push("status");
        }
        unread
    }

    pub(crate) fn take(&self, id: &ObjectRef, object: Field, digests: &mut Digests) {
        if self.edits {
            let entries = object.at("metadata.managedFields").items();
            digests
                .edits
                .extend(entries.filter_map(|entry| edit(id, object, entry)));
        }
        if let Some(held) = problems::held(id, object) {
            digests.held.push(held);
        } else if self.state {
            digests.failing.extend(problems::failing(id, object));
        }
        if self.certificates {
            digests.certificates.extend(certificates(id, object));
        }
        if self.api_use {
            digests.api_uses.push(api_use(id, object));
        }
        if self.pod_shape {
            digests.pod_shapes.extend([pods::shape(id, object)]);
        }
        if self.version_cap {
            digests.version_caps.extend(version_cap(id, object));
        }
        if self.etcd_quota {
            digests.etcd_quota = digests.etcd_quota.max(etcd_quota(object));
        }
    }
}

fn etcd_quota(pod: Field) -> Option<u64> {
    let mut variables = pod
        .at("spec.containers")
        .items()
        .flat_map(|container| container.get("env").items());
    let quota = variables.find(|variable| variable.get("name").text() == ETCD_QUOTA)?;
    quota.get("value").number().filter(|&bytes| bytes > 0)
}

fn version_cap(id: &ObjectRef, object: Field) -> Option<VersionCap> {
    let annotations = object.at("metadata.annotations");
    let stated = regex!(r#"olm\.maxOpenShiftVersion"\s*,\s*"value"\s*:\s*"?([0-9]+\.[0-9]+)"#);
    ["operatorframework.io/properties", "olm.properties"]
        .into_iter()
        .map(|key| annotations.get(key))
        .find_map(|properties| {
            let release = Release::parse(&stated.captures(properties.text())?[1])?;
            Some(VersionCap {
                operator: id.clone(),
                release,
                place: properties.place(),
            })
        })
}

fn is_edited(text: &[u8]) -> bool {
    static MANAGER: LazyLock<Finder> = LazyLock::new(|| Finder::new("manager"));
    MANAGER.find_iter(text).any(|at| {
        let rest = &text[at + "manager".len()..];
        let Some(value) = rest.strip_prefix(b": ").or(rest.strip_prefix(b"\":")) else {
            return false;
        };
        let value = text::lossy(&value[..value.len().min(40)]);
        is_persons_tool(value.trim_start_matches([' ', '"']))
    })
}

/// Whether a manager or a user agent that starts like this acts for a person, rather than for a controller of the platform.
pub(super) fn is_persons_tool(name: &str) -> bool {
    const TOOLS: &[&str] = &[
        "kubectl",
        "Mozilla",
        "helm",
        "Helm",
        "argocd",
        "kustomize-controller",
        "Terraform",
        "terraform",
        "HashiCorp",
        "OpenAPI-Generator",
        "k9s",
        "config-policy-controller",
    ];
    let is_oc = name
        .strip_prefix("oc")
        .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '-'));
    is_oc || TOOLS.iter().any(|tool| name.starts_with(tool))
}

fn edit(id: &ObjectRef, object: Field, entry: Field) -> Option<Edit> {
    let manager = entry
        .get("manager")
        .sourced_text()
        .filter(|manager| is_persons_tool(&manager.text))?;
    if entry.get("subresource").text() == "status" {
        return None;
    }
    let time = entry.get("time").time()?;
    let mut fields = Vec::new();
    owned_fields(entry.get("fieldsV1"), "", &mut fields);
    // Labels and annotations seldom change what runs.
    fields.order_by_key(|field| field.starts_with("metadata"));
    fields.truncate(MOST_FIELDS);
    let is_creation = object
        .at("metadata.creationTimestamp")
        .time()
        .is_some_and(|created| time.since(created) <= 1);
    Some(Edit {
        object: id.clone(),
        time,
        manager: manager.text,
        is_creation,
        fields,
        place: manager.place,
    })
}

/// Collects the paths of the fields that a manager owns. A path ends at a list.
fn owned_fields(owned: Field, path: &str, fields: &mut Vec<String>) {
    let mut children = owned
        .entries()
        .filter_map(|(key, child)| Some((key.strip_prefix("f:")?, child)))
        .peekable();
    if children.peek().is_none()
        && !path.is_empty()
        && !path.ends_with("last-applied-configuration")
    {
        fields.push(head(path, 120).to_owned());
    }
    for (key, child) in children {
        owned_fields(
            child,
            format!("{path}.{key}").trim_start_matches('.'),
            fields,
        );
    }
}

fn certificates(id: &ObjectRef, object: Field) -> Vec<Certificate> {
    let held = |one: &x509::Validity, issuers: Vec<String>| Certificate {
        holder: id.clone(),
        subject: one.subject.clone(),
        issuers,
        names: one.names.clone(),
        from: one.from,
        until: one.until,
        place: object.at("metadata.name").place(),
    };
    if id.kind.is(Kind::Secret) {
        let pem = x509::base64(object.get("data").get("tls.crt").text()).unwrap_or_default();
        let chain: Vec<x509::Validity> = x509::certificates(&text::lossy(&pem)).take(10).collect();
        let issuers = chain.iter().map(|one| one.issuer.clone()).collect();
        return chain
            .first()
            .map(|leaf| held(leaf, issuers))
            .into_iter()
            .collect();
    }
    let bundles = object
        .get("data")
        .entries()
        .map(|(_, value)| value.text())
        .filter(|pem| x509::is_own_bundle(pem));
    bundles
        .flat_map(x509::certificates)
        .map(|one| held(&one, vec![one.issuer.clone()]))
        .collect()
}

fn api_use(id: &ObjectRef, object: Field) -> ApiUse {
    let status = object.get("status");
    let requests = |field: Field| field.get("requestCount").number::<u64>().unwrap_or(0);
    // What an account asks through `oc` is kept apart from what its programs ask.
    let mut users: BTreeMap<(&str, bool), ApiUser> = BTreeMap::new();
    let hours = status
        .get("last24h")
        .items()
        .map(|hour| (hour, false))
        .chain([(status.get("currentHour"), true)]);
    for (hour, is_current) in hours {
        for entry in hour
            .get("byNode")
            .items()
            .flat_map(|node| node.get("byUser").items())
        {
            let name = entry.get("username");
            let user = users
                .entry((
                    name.text(),
                    entry.get("userAgent").text().starts_with("oc/"),
                ))
                .or_insert_with(|| ApiUser {
                    name: name.text().to_owned(),
                    agent: head(entry.get("userAgent").text(), 100).to_owned(),
                    in_a_day: 0,
                    this_hour: 0,
                    place: name.place(),
                });
            let total = if is_current {
                &mut user.this_hour
            } else {
                &mut user.in_a_day
            };
            *total = total.saturating_add(requests(entry));
        }
    }
    let mut users: Vec<ApiUser> = users.into_values().collect();
    users.order_by_key(|user| Reverse(user.in_a_day.max(user.this_hour)));
    let removed = status.get("removedInRelease");
    ApiUse {
        api: id.name.to_string(),
        removed_in: removed.string(),
        in_a_day: requests(status),
        this_hour: requests(status.get("currentHour")),
        users,
        place: removed.or(object.at("metadata.name")).place(),
    }
}
