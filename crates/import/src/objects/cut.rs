//! Signs that a YAML document has lost its end. Unlike JSON, it is still valid then, and would pass for an object
//! without a status.

use model::{
    Kind,
    document::{Ending, Field, Item},
};

/// Whether the way in which its text ends shows the cut.
pub(crate) fn shows_in_text(item: &Item, is_gathered: bool) -> bool {
    match item.ending {
        Ending::Whole => false,
        Ending::Lost => true,
        Ending::EndOfFile { has_line_end } => is_gathered && !has_line_end,
    }
}

/// Whether the last object of a gather's file lacks what the API server writes for every one of its kind.
pub(crate) fn shows_in_fields(kind: Kind, item: &Item, object: Field) -> bool {
    let conditions = || object.at("status.conditions").items();
    let has = |path: &str| object.at(path).exists();
    // Keys are sorted, so each of these comes after what rules read.
    let has_last_field = match kind {
        Kind::Node => {
            has("status.nodeInfo") || conditions().any(|one| one.get("type").text() == "Ready")
        }
        Kind::Pod => has("status.phase"),
        Kind::Csr => has("status.conditions") || (has("status") && !has("status.certificate")),
        Kind::Operator | Kind::Version | Kind::Pool | Kind::Infrastructure => {
            has("spec") || has("status")
        }
        Kind::Machine | Kind::MachineSet => has("spec"),
        _ => has("metadata"),
    };
    let ends_in_key = item
        .text
        .trim_ascii_end()
        .rsplit(|&byte| byte == b'\n')
        .next()
        .is_some_and(is_bare_key);
    // Not every custom resource gives its conditions a type.
    let lacks_type =
        !matches!(kind, Kind::Resource(_)) && conditions().any(|one| !one.get("type").exists());
    !has_last_field || ends_in_key || lacks_type
}

/// `oc` writes `null` or `{}` after a key that has no value.
fn is_bare_key(line: &[u8]) -> bool {
    line.trim_ascii()
        .strip_suffix(b":")
        .is_some_and(|key| key.iter().all(u8::is_ascii_alphanumeric))
}
