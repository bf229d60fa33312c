//! The cluster as gathered. Every fact keeps its place in the input, and what is not known stays unknown.

mod ci_run;
mod cluster;
mod config;
mod csr;
pub mod digest;
pub mod document;
pub mod failure;
mod gap;
pub mod health;
pub mod install;
mod kind;
mod layout;
mod log;
pub mod log_header;
mod log_level;
mod machine;
mod node;
mod object;
mod objects;
mod operator;
mod order;
pub mod own_path;
mod place;
mod pod;
mod pod_limits;
mod reference;
pub mod store;
pub mod text;
pub mod update_graph;

pub use ci_run::CiRun;
pub use cluster::Cluster;
pub use config::{
    Bundle, ConfigMap, Infrastructure, Install, InstallConfig, Lease, Platform, Release,
};
pub use csr::{BOOTSTRAPPER, Csr, CsrKind, CsrRequest, CsrState};
pub use gap::{Gap, GapKind};
pub use kind::{Kind, KnownKind};
pub use layout::Layout;
pub use log::{Crash, LONGEST_EXCERPT, Level, Log, LogLine, LogSource, Run, Spell, Stamp};
pub use machine::CLUSTER_API;
pub use machine::{Address, Machine, MachineSet, Phase};
pub use node::{ConfigState, Node, Pool};
pub use object::{Condition, Conditions, Event, Fidelity, Meta, Object, Resource, Status, When};
pub use object::{CopyRank, Round};
pub use objects::Objects;
pub use operator::{ClusterVersion, Operator, Transition, TransitionSource, Update};
pub use order::{IntoMap, Order};
pub use place::{Place, SourcedText};
pub use pod::is_central;
pub use pod::{Container, Exit, Pod, Waiting, is_platform_namespace, pod_amount};
pub use pod_limits::PodLimits;
pub use reference::{KindRef, Name, ObjectRef};
