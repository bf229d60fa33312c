//! Kinds for what a gather holds beside Kubernetes objects, so that it is read like them.

use crate::model::KindRef;

const GROUP: &str = "mustsee";

pub(crate) const ALERT: &str = "Alert.mustsee";
pub(crate) const ETCD_ALARM: &str = "EtcdAlarm.mustsee";
pub(crate) const ETCD_HEALTH: &str = "EtcdEndpointHealth.mustsee";
pub(crate) const ETCD_MEMBER: &str = "EtcdMember.mustsee";
pub(crate) const ETCD_OBJECTS: &str = "EtcdObjectCount.mustsee";
pub(crate) const ETCD_STATUS: &str = "EtcdEndpointStatus.mustsee";

pub(crate) fn is_made_up(kind: &KindRef) -> bool {
    &*kind.group == GROUP
}
