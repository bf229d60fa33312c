//! For two different clusters: which objects are configuration, and what in them is only the cluster's own name or address.

use std::cmp::Reverse;

use model::{Kind, KindRef, ObjectRef, Order, composed_regex, is_platform_namespace};
use regex::regex;
use serde_json::Value;

use super::{normalise, side::Side};

/// The kinds that are no configuration: controllers make them, or they stand for one cluster's hardware.
const MADE_KINDS: &str = "Pod Node Machine ReplicaSet ReplicationController Job Endpoints EndpointSlice CertificateSigningRequest \
    PersistentVolume VolumeAttachment CSINode CSIStorageCapacity InstallPlan ClusterServiceVersion OperatorCondition Operator \
    ClusterOperator ControllerConfig MachineConfigNode BareMetalHost HostSubnet NetNamespace CloudPrivateIPConfig Profile Build Image \
    CustomResourceDefinition APIService StorageVersionMigration OAuthClient ImageStream Template \
    APIGroupDiscovery";

/// The kinds of which a gather has only the objects that the platform's operators name.
const SAMPLED_KINDS: &str = "ClusterRole ClusterRoleBinding FlowSchema PriorityLevelConfiguration";

/// The kinds that administrators set in the platform's namespaces. Operators write all else there.
const SET_IN_THE_PLATFORM: &str = "IngressController MachineSet MachineHealthCheck MachineAutoscaler ControlPlaneMachineSet \
    Subscription CatalogSource OperatorGroup Tuned";

pub(super) fn is_configuration(id: &ObjectRef) -> bool {
    let is_of = |kinds: &str| kinds.split_whitespace().any(|kind| kind == &*id.kind.name);
    let is_made = (is_of(MADE_KINDS) && &*id.kind.group != "config.openshift.io")
        || id.kind.is(Kind::Operator);
    let is_in_every_cluster = composed_regex!(concat!(
        r"^rendered-|-generated-|^0[01]-(?:master|worker)(?:-kubelet|-container-runtime)?$|",
        r"^(?:kube-root-ca|openshift-service-ca)\.crt$|-(?:token|dockercfg)-[a-z0-9]{5}$"
    ));
    let is_set_by_hand = id.namespace() == "openshift-config"
        || id.name.ends_with("-monitoring-config")
        || is_of(SET_IN_THE_PLATFORM);
    let namespace = if is_of("Namespace") {
        &id.name
    } else {
        id.namespace()
    };
    let is_of_the_platform =
        is_of(SAMPLED_KINDS) || (!namespace.is_empty() && is_platform_namespace(namespace));
    !is_made && !is_in_every_cluster.is_match(&id.name) && (!is_of_the_platform || is_set_by_hand)
}

/// The two clusters' own names, the longest first, each with what stands for it. Both serve both sides, so that equal
/// values stay equal.
pub(super) struct ClusterNames(Vec<(String, &'static str)>);

impl ClusterNames {
    pub(super) fn of(sides: [Side; 2]) -> Self {
        let mut names = sides.map(Self::names_of).concat();
        names.retain(|(name, _)| name.len() > 2);
        names.order_by_key(|(name, _)| Reverse(name.len()));
        Self(names)
    }

    fn names_of(side: Side) -> Vec<(String, &'static str)> {
        let mut names: Vec<(String, &str)> = side
            .report
            .hosts
            .iter()
            .map(|host| (host.name.clone(), "<host>"))
            .collect();
        if let Some(id) = &side.report.cluster.name {
            names.push((id.clone(), "<cluster>"));
            // An infrastructure id is the cluster's name with five random characters.
            names.extend(
                id.rsplit_once('-')
                    .map(|(name, _)| (name.to_owned(), "<cluster>")),
            );
        }
        let mut domains = Vec::new();
        side.objects.each("DNS.config.openshift.io", |_, dns| {
            domains.extend(dns.at("spec.baseDomain").string())
        });
        side.objects.each("Infrastructure", |_, own| {
            let address = own.at("status.apiServerURL").text();
            domains.extend(
                regex!(r"//api\.([^:/]+)")
                    .captures(address)
                    .map(|found| found[1].to_owned()),
            );
        });
        for domain in domains {
            names.extend(
                domain
                    .split_once('.')
                    .filter(|(_, base)| base.contains('.'))
                    .map(|(_, base)| (base.to_owned(), "<base domain>")),
            );
            names.push((domain, "<domain>"));
        }
        names
    }

    pub(super) fn general(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (name, stand_in) in self.0.iter() {
            let is_in_word = |c: char| c.is_ascii_alphanumeric();
            let places: Vec<usize> = text.match_indices(name).map(|(at, _)| at).collect();
            for at in places.into_iter().rev() {
                if !text[..at].ends_with(is_in_word)
                    && !text[at + name.len()..].starts_with(is_in_word)
                {
                    text.replace_range(at..at + name.len(), stand_in);
                }
            }
        }
        let shapes = [
            (
                regex!(r"(?s)(?:-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----\s*)+"),
                "<certificates>\n",
            ),
            (
                regex!(
                    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(?:ami|sg|subnet|vpc)-[0-9a-f]{8,}|\b[0-9a-f]{32}\b"
                ),
                "<id>",
            ),
            (
                regex!(
                    r"\b[0-9]{1,3}(?:\.[0-9]{1,3}){3}\b|\bf[de][0-9a-f]{2}:[0-9a-f:]*:[0-9a-f]*"
                ),
                "<address>",
            ),
            (regex!(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]+Z"), "<time>"),
        ];
        shapes.into_iter().fold(text, |text, (shape, stand_in)| {
            shape.replace_all(&text, stand_in).into_owned()
        })
    }

    pub(super) fn generalise(&self, kind: &KindRef, tree: &mut Value) {
        normalise::remove(tree, "", &["status"]);
        normalise::remove(
            tree,
            "/metadata",
            &["uid", "creationTimestamp", "ownerReferences", "finalizers"],
        );
        // Operators derive these.
        normalise::remove(
            tree,
            "/spec",
            &["observedConfig", "configuration", "volumeName"],
        );
        if let Some(annotations) = tree
            .pointer_mut("/metadata/annotations")
            .and_then(Value::as_object_mut)
        {
            let is_bookkeeping = regex!(
                r"release\.openshift\.io/|hash|revision|generation|version|sa\.scc\.|pv\.kubernetes\.io/"
            );
            annotations.retain(|key, _| !is_bookkeeping.is_match(key));
        }
        // No two clusters share a credential. Which there are is still worth knowing.
        if kind.is(Kind::Secret)
            && let Some(data) = tree.get_mut("data").and_then(Value::as_object_mut)
        {
            data.values_mut().for_each(|value| *value = true.into());
        }
        self.generalise_texts(tree);
    }

    fn generalise_texts(&self, tree: &mut Value) {
        match tree {
            Value::String(text) => *text = self.general(text),
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| self.generalise_texts(item)),
            Value::Object(fields) => {
                fields.retain(|key, _| {
                    !["caBundle", "nodePort", "healthCheckNodePort"].contains(&&**key)
                });
                fields
                    .values_mut()
                    .for_each(|value| self.generalise_texts(value));
                *fields = std::mem::take(fields)
                    .into_iter()
                    .map(|(key, value)| (self.general(&key), value))
                    .collect();
            }
            _ => {}
        }
    }
}
