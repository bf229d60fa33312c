//! The parts of a cluster that a verdict says it has looked at.

use serde::{Deserialize, Serialize};

use crate::{
    model::{Kind, ObjectRef},
    rules::Draft,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Area {
    #[default]
    Operators,
    Hosts,
    Pods,
    Workloads,
    Etcd,
    Alerts,
    Network,
    Kernel,
    Api,
    Certificates,
    Changes,
}

impl Area {
    /// Those that its rule has named, and those of its subjects if it has named none.
    pub(super) fn of(draft: &Draft) -> Vec<Self> {
        let of_subject = |subject: &ObjectRef| match () {
            () if subject.kind.is(Kind::Operator) || subject.kind.is(Kind::Version) => Some(Self::Operators),
            () if subject.kind.is_of_a_host() || subject.kind.is(Kind::Pool) || subject.kind.is(Kind::MachineSet) => {
                Some(Self::Hosts)
            }
            () => subject.kind.is(Kind::Pod).then_some(Self::Pods),
        };
        let mut areas = draft.areas.clone();
        if areas.iter().all(|area| matches!(area, Self::Alerts | Self::Changes)) {
            areas.extend(draft.subjects.iter().filter_map(of_subject));
        }
        areas.into_iter().collect()
    }
}
