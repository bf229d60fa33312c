//! Bounds on one parsed document, far above real use. `docs/inputs.md` lists them for users.

/// Values in one parsed document.
pub const VALUES: usize = 1_000_000;

/// Levels of nesting in one parsed document.
pub const DOCUMENT_DEPTH: usize = 100;

/// Values that the aliases of one YAML document may stand for.
pub(crate) const ALIASED_VALUES: usize = 10_000;
