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
//! `docs/architecture.md` maps the modules.

#![deny(unreachable_pub)]

pub mod archive;
#[cfg(feature = "cli")]
pub mod cli;
mod compat;
mod document;
mod engine;
pub mod explore;
pub mod hosts;
pub mod import;
pub mod model;
pub mod report;
pub mod rules;
pub mod signatures;
pub mod synthetic;
pub mod text;
pub mod timeline;
#[cfg(feature = "web")]
pub mod ui;

pub use archive::input::Input;
pub use engine::{Engine, Selection};
pub use report::{Failure, Report};
