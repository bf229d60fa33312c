//! The signature packs that the user asked the browser to keep. Nothing else is ever stored.

use gloo::utils::window;
use report::messages::Pack;

/// The number is the version of what is stored: a JSON list of packs.
const KEY: &str = "mustsee.packs.1";

pub(crate) fn load() -> Vec<Pack> {
    let json = window()
        .local_storage()
        .ok()
        .flatten()
        .and_then(|storage| storage.get_item(KEY).ok()?);
    json.and_then(|json| serde_json::from_slice(json.as_bytes()).ok())
        .unwrap_or_default()
}

/// Stores what changed from `before` to `after`, and keeps what other tabs have stored. Returns whether the browser allowed it.
pub(crate) fn store(before: &[Pack], after: &[Pack]) -> bool {
    let only_in = |these: &[Pack], others: &[Pack]| -> Vec<Pack> {
        these
            .iter()
            .filter(|pack| pack.is_remembered && !others.contains(pack))
            .cloned()
            .collect()
    };
    let (gone, new) = (only_in(before, after), only_in(after, before));
    if gone.is_empty() && new.is_empty() {
        return true;
    }
    let mut kept = load();
    kept.retain(|pack| {
        gone.iter()
            .chain(&new)
            .all(|changed| changed.name != pack.name)
    });
    kept.extend(new);
    match (
        window().local_storage().ok().flatten(),
        serde_json::to_string(&kept),
    ) {
        (Some(storage), _) if kept.is_empty() => storage.remove_item(KEY).is_ok(),
        (Some(storage), Ok(json)) => storage.set_item(KEY, &json).is_ok(),
        _ => kept.is_empty(),
    }
}

/// `all` with the packs that were just dropped, each in place of any of its name.
pub(crate) fn with(all: &[Pack], dropped: impl Iterator<Item = Pack>) -> Vec<Pack> {
    let mut all = all.to_vec();
    for pack in dropped {
        let is_remembered = all
            .extract_if(.., |old| old.name == pack.name)
            .any(|old| old.is_remembered);
        all.push(Pack {
            is_remembered,
            ..pack
        });
    }
    all
}
