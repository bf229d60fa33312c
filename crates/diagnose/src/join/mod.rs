//! Facts from many objects and logs, joined once for the rules and the views alike. Nothing here words a finding.

pub(crate) mod addresses;
pub mod evidence;
pub(crate) mod failing;
pub mod hosts;
pub mod namespaces;
pub mod people;
pub(crate) mod pods;
pub mod relations;
pub(crate) mod repeats;
pub mod timeline;
pub(crate) mod update_way;
pub mod workloads;
