//! The signature packs that the user asked the browser to keep. Nothing else is ever stored.

use gloo::utils::window;

use crate::ui::messages::Pack;

/// The number is the version of what is stored: a JSON list of packs.
const KEY: &str = "mustsee.packs.1";

pub(crate) fn load() -> Vec<Pack> {
    let json = window().local_storage().ok().flatten().and_then(|storage| storage.get_item(KEY).ok()?);
    json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Returns whether the browser allowed it.
pub(crate) fn store(packs: &[Pack]) -> bool {
    let kept: Vec<&Pack> = packs.iter().filter(|pack| pack.is_remembered).collect();
    match (window().local_storage().ok().flatten(), serde_json::to_string(&kept)) {
        (Some(storage), Ok(json)) => {
            if kept.is_empty() { storage.remove_item(KEY) } else { storage.set_item(KEY, &json) }.is_ok()
        }
        _ => kept.is_empty(),
    }
}
