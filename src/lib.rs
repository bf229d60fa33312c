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
//! The names in this example are the whole public API. `docs/architecture.md` maps the crates behind them.

#![cfg(not(target_arch = "wasm32"))]

pub use archive::input::Input;
pub use report::Selection;
pub use session::Engine;
