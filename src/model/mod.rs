//! The cluster as gathered. Every fact keeps its place in the input, and what is not known stays unknown.

mod ci_run;
mod cluster;
mod config;
mod csr;
pub(crate) mod digest;
pub(crate) mod install;
mod kind;
mod log;
mod machine;
mod node;
mod object;
mod objects;
mod operator;
pub(crate) mod own_path;
mod place;
mod pod;
mod reference;

pub(crate) use ci_run::CiRun;
pub(crate) use cluster::Dump;
pub use cluster::{Cluster, Gap, GapKind, Layout};
pub use config::{Bundle, ConfigMap, Infrastructure, Install, InstallConfig, Lease, Platform, Release};
pub use csr::{BOOTSTRAPPER, Csr, CsrKind, CsrRequest, CsrState};
pub(crate) use kind::Kind;
pub use log::{Crash, Level, Log, LogLine, LogSource, Run, Stamp};
pub(crate) use machine::CLUSTER_API;
pub use machine::{Address, Machine, MachineSet, Phase};
pub use node::{ConfigState, Node, Pool};
pub use object::{Condition, Conditions, Event, Fidelity, Meta, Object, Resource, Status, When};
pub(crate) use object::{CopyRank, Round};
pub use objects::Objects;
pub use operator::{ClusterVersion, Operator, Transition, TransitionSource, Update};
pub use place::{Place, SourcedText, SourcedText as Said};
pub(crate) use pod::is_central;
pub use pod::{Container, Exit, Pod, Waiting, is_platform_namespace};
pub(crate) use reference::{KindRef, Name, ObjectRef};
