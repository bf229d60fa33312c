//! The tools that collect a cluster's files, each in its own layout.

use serde::{Deserialize, Serialize};

/// The tool that collected a set of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Layout {
    MustGather,
    Insights,
    InstallerBundle,
    CiArtifacts,
    Sosreport,
    SupportBundle,
    ClusterInfo,
    KindLogs,
    MinikubeLogs,
    /// Single files and pasted text.
    Loose,
}

impl Layout {
    /// Whether a tool dumped whatever it could reach, in a layout that OpenShift does not define.
    pub fn is_dump(self) -> bool {
        !matches!(
            self,
            Self::MustGather | Self::Insights | Self::InstallerBundle | Self::Loose
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::MustGather => "must-gather",
            Self::Insights => "Insights archive",
            Self::InstallerBundle => "installer log bundle",
            Self::CiArtifacts => "CI logs",
            Self::Sosreport => "sosreport",
            Self::SupportBundle => "troubleshoot.sh support bundle",
            Self::ClusterInfo => "kubectl cluster-info dump",
            Self::KindLogs => "kind export logs",
            Self::MinikubeLogs => "minikube logs",
            Self::Loose => "file",
        }
    }
}
