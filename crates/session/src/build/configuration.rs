//! Gathers what ConfigMaps tell about a cluster.

use model::{
    Cluster, ConfigMap, Install, Order,
    store::Store,
    text::{
        excerpt::{head, is_unprintable},
        redact::redact,
    },
};
use report::{BundleRow, Configuration, Fact, LeaseRow};

use super::name::name;

const MOST_ROWS: usize = 500;

pub(super) fn build(cluster: &Cluster, store: &Store) -> Configuration {
    let source = cloud_config_source(cluster);
    let lease = |one: &model::Lease| LeaseRow {
        name: name(&model::Object::key(one)),
        holder: name(&one.holder),
        renewed: one.renewed,
    };
    let printable = |text: &str| {
        redact(head(text, 20_000)).replace(|c| is_unprintable(c) && c != '\n' && c != '\t', "")
    };
    Configuration {
        facts: facts(cluster, store, source),
        cloud_config: source.map(printable),
        leases: cluster
            .leases
            .iter()
            .filter(|one| one.meta.namespace() != "kube-node-lease" && !one.holder.is_empty())
            .take(MOST_ROWS)
            .map(lease)
            .collect(),
        bundles: bundles(cluster),
    }
}

fn value<'a>(config_map: Option<&'a ConfigMap>, key: &str) -> Option<&'a str> {
    Some(&config_map?.data.get(key)?.text)
}

fn cloud_config_source(cluster: &Cluster) -> Option<&str> {
    let named = cluster
        .infrastructure()
        .and_then(|one| one.cloud_config.as_ref());
    let (name, key) = named.map_or(("cloud-provider-config", "config"), |(name, key)| {
        (name, key)
    });
    value(
        cluster.config_maps.get(&format!("openshift-config/{name}")),
        key,
    )
}

fn facts(cluster: &Cluster, store: &Store, source: Option<&str>) -> Vec<Fact> {
    let marker = cluster.install_marker();
    let config = cluster.install_config.as_ref();
    let method = marker.map(|(install, marker)| {
        let method = if install == Install::Ipi {
            "Installer-provisioned (IPI)"
        } else {
            "User-provisioned (UPI), or another installer"
        };
        format!("{method}: ConfigMap {} exists", marker.meta.name)
    });
    let planned = config.and_then(|config| {
        Some(format!(
            "{} masters, {} workers",
            config.masters?, config.workers?
        ))
    });
    let bootstrap = value(cluster.config_maps.get("kube-system/bootstrap"), "status");
    let facts = [
        ("Install method", method),
        (
            "Installer",
            value(marker.map(|(_, marker)| marker), "version").map(str::to_owned),
        ),
        (
            "Run by",
            value(marker.map(|(_, marker)| marker), "invoker").map(str::to_owned),
        ),
        (
            "Cluster domain",
            config.and_then(|config| {
                Some(format!(
                    "{}.{}",
                    config.name.as_ref()?,
                    config.base_domain.as_ref()?
                ))
            }),
        ),
        (
            "Platform in install-config",
            config.and_then(|config| Some(config.platform.clone()?.0)),
        ),
        ("Hosts in install-config", planned),
        (
            "Network type",
            config.and_then(|config| config.network_type.clone()),
        ),
        (
            "Proxy at install",
            config.map(|config| if config.has_proxy { "Yes" } else { "No" }.to_owned()),
        ),
        (
            "Control plane",
            cluster
                .infrastructure()
                .and_then(|one| one.topology.clone()),
        ),
        (
            "Bootstrap",
            bootstrap.map(|status| {
                if status == "complete" {
                    "Completed".to_owned()
                } else {
                    format!("Not completed: its status is {status}")
                }
            }),
        ),
        (
            "Cloud config",
            managed_copy(cluster, store, source).map(str::to_owned),
        ),
    ];
    facts
        .into_iter()
        .filter_map(|(label, value)| {
            Some(Fact {
                name: label.to_owned(),
                value: name(&value?),
            })
        })
        .collect()
}

fn managed_copy(cluster: &Cluster, store: &Store, source: Option<&str>) -> Option<&'static str> {
    let copy = cluster
        .config_maps
        .get("openshift-config-managed/kube-cloud-config");
    let is_listed = store.is_complete("ConfigMap", "openshift-config-managed");
    Some(match (source, value(copy, "cloud.conf")) {
        (Some(source), Some(copy)) if source.trim() == copy.trim() => {
            "The managed copy, kube-cloud-config, agrees with its source"
        }
        (Some(_), Some(_)) => {
            "The managed copy, kube-cloud-config, differs from its source. \
                On AWS and Azure the config-operator adds to it"
        }
        (Some(_), None) if is_listed => {
            "It has a source, but the managed copy, kube-cloud-config, is missing"
        }
        (Some(_), None) => "It has a source. The managed copy was not collected",
        (None, Some(_)) => {
            "The managed copy, kube-cloud-config, exists. Its source is not in the input"
        }
        (None, None) => return None,
    })
}

fn bundles(cluster: &Cluster) -> Vec<BundleRow> {
    let mut all: Vec<_> = cluster
        .bundles
        .iter()
        .filter(|one| one.certificates > 0)
        .collect();
    let content = |one: &model::Bundle| (one.last_expiry, one.first_expiry, one.certificates);
    all.order_by_key(|one| content(one));
    let row = |copies: &[&model::Bundle]| BundleRow {
        name: name(&model::Object::key(copies[0])),
        copies: copies.len(),
        certificates: copies[0].certificates,
        first_expiry: copies[0].first_expiry,
        last_expiry: copies[0].last_expiry,
    };
    all.chunk_by(|a, b| content(a) == content(b))
        .take(MOST_ROWS)
        .map(row)
        .collect()
}
