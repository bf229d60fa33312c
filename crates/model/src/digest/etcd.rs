//! What one log of an etcd member says of its disk, its peers and its leaders.

use std::{collections::BTreeMap, sync::Arc};

use crate::{Place, text::time::Time};
use serde::{Deserialize, Serialize};

use super::Series;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EtcdSign {
    SlowSync,
    SlowApply,
    LateHeartbeat,
    Election,
    /// A read waited for the other members to confirm the leader.
    SlowQuorumRead,
    /// Messages to a peer were dropped, since earlier ones had not been sent yet.
    FullBuffer,
    ClockDrift,
    NoSpace,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EtcdLog {
    pub path: Arc<str>,
    /// None for a log that was given alone.
    pub node: Option<String>,
    /// In hex, as all ids in the log are.
    pub own_id: Option<String>,
    pub quota: Option<u64>,
    pub signs: BTreeMap<EtcdSign, Series>,
    /// By the id of the peer whose clock differs.
    pub drifts: BTreeMap<String, Series>,
    /// When each of the last raft terms got its leader.
    pub terms: BTreeMap<u64, (Time, Place)>,
}
