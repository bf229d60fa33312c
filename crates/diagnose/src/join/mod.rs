//! Facts from many objects and logs, joined once for the rules and the views alike. Nothing here words a finding.

pub mod evidence;
pub(crate) mod failing;
pub mod hosts;
pub mod people;
pub mod relations;
pub mod timeline;
pub mod workloads;
