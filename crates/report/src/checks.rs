//! What a verdict rests on: each area of the cluster, and whether it is fine, failing or not collected.

use model::text::words::list;
use serde::{Deserialize, Serialize};

use crate::Area;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum CheckState {
    Ok,
    Alarm,
    #[default]
    NotCollected,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Check {
    pub area: Area,
    pub state: CheckState,
    pub text: String,
    /// What collects it, if it was not collected.
    pub command: Option<String>,
    /// With the state `not-collected`: some of it was read and has no finding, but that is too little to call it fine.
    pub inconclusive: bool,
}

impl Check {
    /// Whether the input has nothing of the area.
    pub fn is_absent(&self) -> bool {
        self.state == CheckState::NotCollected && !self.inconclusive
    }
}

/// How an area is shown.
pub struct Presentation {
    pub label: &'static str,
    /// The name of its source, for the sentence that says it was not collected.
    pub source: &'static str,
}

pub fn presentation(area: Area) -> Presentation {
    let (label, source) = match area {
        Area::Operators => ("Operators", "ClusterOperators"),
        Area::Hosts => ("Hosts", "Nodes"),
        Area::Pods => ("Pods", "pods"),
        Area::Workloads => ("Workloads", "applications"),
        Area::Etcd => ("etcd", "etcd status"),
        Area::Alerts => ("Alerts", "alerts"),
        Area::Network => ("Network", "connectivity checks"),
        Area::Kernel => ("Kernels", "kernel logs"),
        Area::Api => ("API load", "audit logs"),
        Area::Certificates => ("Certificates", "certificates"),
        Area::Changes => ("Changes", "records of changes"),
    };
    Presentation { label, source }
}

/// For the areas that were not collected: one sentence for each command that would collect some.
pub fn lacking(checks: &[Check]) -> Vec<String> {
    let mut by_command: Vec<(&str, Vec<&str>)> = Vec::new();
    // The gaps name the objects that are missing.
    for check in checks.iter().filter(|check| check.area >= Area::Etcd) {
        let Some(command) = check.command.as_deref() else {
            continue;
        };
        let source = presentation(check.area).source;
        match by_command.iter_mut().find(|(known, _)| *known == command) {
            Some((_, sources)) => sources.push(source),
            None => by_command.push((command, vec![source])),
        }
    }
    by_command
        .iter()
        .map(|(command, sources)| format!("To check {}: `{command}`", list(sources, 9)))
        .collect()
}
