//! Infrastructure, ConfigMaps, Leases and the install-config to their typed forms.

use crate::objects::x509;
use model::{
    Bundle, Cluster, ConfigMap, Infrastructure, InstallConfig, IntoMap, Lease, Meta, Platform,
    document::{Field, Source, json, yaml},
};

/// Whether rules read this ConfigMap's data.
pub fn is_read_config_map(namespace: &str, name: &str) -> bool {
    match namespace {
        "openshift-config" => {
            name.starts_with("openshift-install") || name.contains("cloud") || name == "admin-acks"
        }
        "openshift-config-managed" => name == "kube-cloud-config" || name == "admin-gates",
        "kube-system" => name == "bootstrap" || name == "cluster-config-v1",
        "openshift-etcd" => name == "cluster-config-v1",
        _ => ConfigMap::OS_IMAGE.split_once('/') == Some((namespace, name)),
    }
}

pub(super) fn infrastructure(meta: Meta, object: Field) -> Infrastructure {
    let (status, cloud_config) = (object.get("status"), object.at("spec.cloudConfig"));
    let platform = status
        .at("platformStatus.type")
        .or(status.get("platform"))
        .string();
    Infrastructure {
        meta,
        platform: platform.map(Platform),
        infra_id: status.get("infrastructureName").string(),
        topology: status.get("controlPlaneTopology").string(),
        cloud_config: cloud_config
            .get("name")
            .string()
            .map(|name| (name, cloud_config.get("key").text().to_owned())),
    }
}

pub(crate) fn add_config_map(cluster: &mut Cluster, meta: Meta, object: Field) {
    let leader = object
        .at("metadata.annotations")
        .get("control-plane.alpha.kubernetes.io/leader");
    if let Ok(record) = json::parse(leader.text()) {
        let source = Source::new(&meta.place.path, "", 0);
        add_holder(cluster, meta.clone(), source.field(&record));
    }
    for (key, value) in object.get("data").entries() {
        if x509::is_own_bundle(value.text()) {
            let expiries: Vec<_> = x509::certificates(value.text())
                .map(|one| one.until)
                .collect();
            let (first_expiry, last_expiry) = (
                expiries.iter().min().copied(),
                expiries.iter().max().copied(),
            );
            let (meta, key) = (meta.clone(), key.to_owned());
            cluster.bundles.insert(Bundle {
                meta,
                key,
                certificates: expiries.len(),
                first_expiry,
                last_expiry,
            });
        }
    }
    let mut config_map = ConfigMap {
        meta,
        ..ConfigMap::default()
    };
    if is_read_config_map(config_map.meta.namespace(), &config_map.meta.name) {
        config_map.data = object
            .get("data")
            .entries()
            .filter_map(|(key, value)| Some((key.to_owned(), value.sourced_text()?)))
            .into_map();
    }
    if let Some(text) = config_map.data.get("install-config") {
        cluster.install_config = install_config(&text.text).or(cluster.install_config.take());
    }
    cluster.config_maps.insert(config_map);
}

pub(crate) fn add_lease(cluster: &mut Cluster, meta: Meta, object: Field) {
    add_holder(cluster, meta, object.get("spec"));
}

fn add_holder(cluster: &mut Cluster, meta: Meta, record: Field) {
    let renewed = record.get("renewTime").time();
    cluster.tick(renewed);
    cluster.leases.insert(Lease {
        meta,
        holder: record.get("holderIdentity").text().to_owned(),
        renewed,
    });
}

/// Only the fields that describe the cluster's shape: the rest holds credentials.
pub fn install_config(text: &str) -> Option<InstallConfig> {
    let (path, (value, _)) = ("".into(), yaml::parse(text));
    install_config_of(Source::new(&path, text, 1).field(&value))
}

pub fn install_config_of(config: Field) -> Option<InstallConfig> {
    let workers: Vec<u32> = config
        .get("compute")
        .items()
        .filter_map(|pool| pool.get("replicas").number())
        .collect();
    config.get("platform").exists().then(|| InstallConfig {
        name: config.at("metadata.name").string(),
        base_domain: config.get("baseDomain").string(),
        platform: config
            .get("platform")
            .entries()
            .find_map(|(name, _)| Platform::recognise(name)),
        masters: config.at("controlPlane.replicas").number(),
        workers: workers.into_iter().reduce(u32::saturating_add),
        network_type: config.at("networking.networkType").string(),
        has_proxy: config.get("proxy").exists(),
    })
}
