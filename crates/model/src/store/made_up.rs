//! Kinds for what a gather holds beside Kubernetes objects, so that it is read like them.

use crate::KindRef;

const GROUP: &str = "mustsee";

pub const ALERT: &str = "Alert.mustsee";
pub const ETCD_ALARM: &str = "EtcdAlarm.mustsee";
pub const ETCD_HEALTH: &str = "EtcdEndpointHealth.mustsee";
pub const ETCD_MEMBER: &str = "EtcdMember.mustsee";
pub const ETCD_OBJECTS: &str = "EtcdObjectCount.mustsee";
pub const ETCD_STATUS: &str = "EtcdEndpointStatus.mustsee";
/// A systemd unit, named `HOST/UNIT`, with the fields `unit`, `host`, `active`, `sub`, `since` and `result`.
pub const UNIT: &str = "Unit.mustsee";

pub fn is_made_up(kind: &KindRef) -> bool {
    &*kind.group == GROUP
}
