//! How the cluster was set up: platform, install method, release and the ConfigMaps that tell them.

use std::collections::BTreeMap;

use crate::text::time::Time;
use serde::{Deserialize, Serialize};

use super::{Meta, SourcedText, object::object};

/// Infrastructure's name for a platform, such as `VSphere`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Platform(pub String);

impl Platform {
    const KNOWN: [&str; 13] = [
        "AWS",
        "Azure",
        "GCP",
        "OpenStack",
        "VSphere",
        "oVirt",
        "BareMetal",
        "Nutanix",
        "PowerVS",
        "IBMCloud",
        "AlibabaCloud",
        "External",
        "None",
    ];

    /// Finds the platform whose name, in any case, starts this word: `vsphere`,
    /// `AWSMachineProviderConfig`.
    pub fn recognise(word: &str) -> Option<Self> {
        let starts = |name: &&&str| {
            word.get(..name.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(name))
        };
        Self::KNOWN
            .iter()
            .find(starts)
            .map(|name| Self((*name).to_owned()))
    }

    pub fn is(&self, name: &str) -> bool {
        self.0.eq_ignore_ascii_case(name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Install {
    Ipi,
    Upi,
}

/// A minor release, such as 4.12.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Release(pub u32, pub u32);

impl Release {
    pub fn parse(version: &str) -> Option<Self> {
        let mut numbers = version
            .trim_start_matches('v')
            .split(['.', '-', '+'])
            .map(|number| number.parse().ok());
        Some(Self(numbers.next()??, numbers.next()??)).filter(|release| release.0 > 0)
    }

    /// The third number of a version.
    pub fn patch_in(version: &str) -> Option<u32> {
        version.split(['.', '+']).nth(2)?.parse().ok()
    }

    pub fn next(self) -> Self {
        Self(self.0, self.1.saturating_add(1))
    }

    /// The release that an update goes to: the one that is `wanted`, or else the one after the cluster's `own`.
    pub fn update_target(own: Option<Self>, wanted: Option<Self>) -> Option<Self> {
        wanted.or(own.map(Self::next))
    }

    /// The release that ships this version of Kubernetes. 4.3 skipped 1.15.
    pub fn of_kubelet(version: &str) -> Option<Self> {
        match Self::parse(version)? {
            Self(1, minor @ 13..=14) => Some(Self(4, minor - 12)),
            Self(1, minor @ 16..) => Some(Self(4, minor - 13)),
            _ => None,
        }
    }
}

impl std::fmt::Display for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Infrastructure {
    pub meta: Meta,
    pub platform: Option<Platform>,
    pub infra_id: Option<String>,
    pub topology: Option<String>,
    /// The name and key of the ConfigMap in `openshift-config` that holds the cloud config.
    pub cloud_config: Option<(String, String)>,
}

object!(Infrastructure);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InstallConfig {
    pub name: Option<String>,
    pub base_domain: Option<String>,
    pub platform: Option<Platform>,
    pub masters: Option<u32>,
    pub workers: Option<u32>,
    pub network_type: Option<String>,
    pub has_proxy: bool,
}

/// Every ConfigMap is known by name. Only those that rules read have their data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ConfigMap {
    pub meta: Meta,
    pub data: BTreeMap<String, SourcedText>,
}

object!(ConfigMap, |it| format!(
    "{}/{}",
    it.meta.namespace(),
    it.meta.name
));

impl ConfigMap {
    /// The key of the ConfigMap that names the release, and is rewritten by every update.
    pub const OS_IMAGE: &str = "openshift-machine-config-operator/machine-config-osimageurl";
}

/// The holder of a leader lock, from a Lease or a ConfigMap's annotation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lease {
    pub meta: Meta,
    pub holder: String,
    pub renewed: Option<Time>,
}

object!(Lease, |it| format!(
    "{}/{}",
    it.meta.namespace(),
    it.meta.name
));

/// The certificates under one key of a ConfigMap.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bundle {
    pub meta: Meta,
    pub key: String,
    pub certificates: usize,
    pub first_expiry: Option<Time>,
    pub last_expiry: Option<Time>,
}

object!(Bundle, |it| format!(
    "{}/{}/{}",
    it.meta.namespace(),
    it.meta.name,
    it.key
));
