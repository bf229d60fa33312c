//! Finds the root cause in an OpenShift must-gather.
//!
//! ```
//! use mustsee::{Engine, Input, Selection};
//!
//! let paste = "NAME   STATUS     ROLES    AGE   VERSION\nm-0    NotReady   master   9d    v1.29.5\n";
//! let mut engine = Engine::default();
//! engine.read(&[Input::from_bytes("nodes.txt", paste.as_bytes())], &|_| {});
//! let report = engine.report(&Selection::Newest).unwrap();
//! assert_eq!(report.findings[0].title, "Master m-0 is NotReady");
//! ```
//!
//! [`Engine`] reads [`Input`]s and gives an [`Analysis`], which is a [`Report`] with fingerprints and reasons. The modules
//! that these docs hide are the engine's insides. What was released of them keeps working, but gains nothing new.
//! `docs/architecture.md` maps them all.

#![deny(unreachable_pub)]

#[doc(hidden)]
pub mod archive;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compat;
mod document;
mod engine;
mod evidence;
#[doc(hidden)]
pub mod explore;
#[doc(hidden)]
pub mod hosts;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod model;
mod query;
mod relations;
pub mod report;
pub mod rules;
pub mod signatures;
mod store;
#[doc(hidden)]
pub mod synthetic;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod timeline;
#[cfg(feature = "web")]
#[doc(hidden)]
pub mod ui;
mod workloads;

pub use archive::input::Input;
pub use engine::{Engine, Selection};
pub use report::{Analysis, Failure, Report};
