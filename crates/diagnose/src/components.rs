//! The components of a cluster, as `components.toml` describes them.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, de::Error};

/// A component, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Component(&'static str);

/// The keys are explained at the top of `components.toml`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Description {
    name: String,
    pub failing: String,
    pub operator: Option<String>,
    pub reports_health: bool,
    pub namespaces: Vec<String>,
    pub workloads: Vec<String>,
    pub units: Vec<String>,
    pub ports: Vec<u16>,
    pub settings: Vec<String>,
    pub alerts: Vec<String>,
    pub cause_alerts: Vec<String>,
    provides: Option<String>,
    pub drivers: Vec<String>,
    pub gather: Option<String>,
}

/// Something that some operators usually fail with.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Need {
    pub of: Vec<String>,
    pub on: Vec<String>,
    pub shows: Option<Shows>,
    pub mentions: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shows {
    Call,
    Short,
}

#[derive(Deserialize)]
struct File {
    component: Vec<Description>,
    need: Vec<Need>,
}

static FILE: LazyLock<File> =
    LazyLock::new(|| toml::from_str(include_str!("../components.toml")).expect("a test parses it"));

/// The nearest first.
pub(crate) fn needs() -> &'static [Need] {
    &FILE.need
}

impl Component {
    pub(crate) const WORKERS: Self = Self("workers");
    pub(crate) const MASTERS: Self = Self("masters");
    pub(crate) const NODES: Self = Self("nodes");
    pub(crate) const ETCD: Self = Self("etcd");
    pub(crate) const API: Self = Self("api");
    pub(crate) const SCHEDULER: Self = Self("scheduler");
    pub(crate) const NETWORK: Self = Self("network");
    pub(crate) const DNS: Self = Self("dns");
    pub(crate) const INGRESS: Self = Self("ingress");
    pub(crate) const REGISTRY: Self = Self("registry");
    pub(crate) const STORAGE: Self = Self("storage");
    pub(crate) const MONITORING: Self = Self("monitoring");
    pub(crate) const IMAGES: Self = Self("images");
    pub(crate) const ADMISSION: Self = Self("admission");
    pub(crate) const POOLS: Self = Self("pools");
    pub(crate) const APPROVER: Self = Self("approver");
    pub(crate) const MACHINE_CONTROLLER: Self = Self("machine-controller");
    pub(crate) const CLOUD: Self = Self("cloud");
    pub(crate) const INSTALL: Self = Self("install");
    pub(crate) const UPGRADE: Self = Self("upgrade");

    pub(crate) fn all() -> impl Iterator<Item = (Self, &'static Description)> {
        FILE.component
            .iter()
            .map(|description| (Self(&description.name), description))
    }

    /// The first of which this holds.
    pub(crate) fn find(is_it: impl Fn(&Description) -> bool) -> Option<Self> {
        Self::all()
            .find(|(_, description)| is_it(description))
            .map(|(component, _)| component)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::find(|description| description.name == name)
    }

    pub(crate) fn of_operator(operator: &str) -> Option<Self> {
        Self::find(|description| description.operator.as_deref() == Some(operator))
    }

    pub(crate) fn on_port(port: Option<u16>) -> Option<Self> {
        Self::find(|description| port.is_some_and(|port| description.ports.contains(&port)))
    }

    /// The one whose job the pods of this workload do.
    pub(crate) fn of_workload(workload: &str) -> Option<Self> {
        Self::find(|description| description.workloads.iter().any(|own| own == workload))
    }

    pub(crate) fn name(self) -> &'static str {
        self.0
    }

    pub(crate) fn description(self) -> &'static Description {
        FILE.component
            .iter()
            .find(|description| description.name == self.0)
            .expect("a test checks the constants")
    }

    /// For a product, the component of the platform whose job it does.
    pub(crate) fn provides(self) -> Option<Self> {
        Self::named(self.description().provides.as_ref()?)
    }

    pub(crate) fn runs_in(self, namespace: &str) -> bool {
        self.description()
            .namespaces
            .iter()
            .any(|own| own == namespace)
    }
}

impl<'de> Deserialize<'de> for Component {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        Self::named(&name).ok_or_else(|| {
            let known: Vec<&str> = Self::all().map(|(component, _)| component.0).collect();
            D::Error::custom(format!(
                "unknown component `{name}`, expected one of {}",
                known.join(", ")
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_constant_and_each_name_in_the_file_is_a_component() {
        let source = include_str!("components.rs");
        for constant in regex::regex!(r#"Self = Self\("([a-z-]+)"\)"#).captures_iter(source) {
            assert!(Component::named(&constant[1]).is_some(), "{}", &constant[1]);
        }
        for (component, description) in Component::all() {
            assert_eq!(
                description.provides.is_some(),
                component.provides().is_some()
            );
        }
    }
}
