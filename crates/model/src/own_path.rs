//! Keeps serialized places small, by leaving out a path that equals the current file's. A pod has
//! twenty places, and a path takes 200 bytes.

use std::{cell::RefCell, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

thread_local!(static AT_HAND: RefCell<Option<Arc<str>>> = const { RefCell::new(None) });

/// Runs `work` with this as the current file. What it serializes must be deserialized under the
/// same path, which all those places then share.
pub fn within<T>(path: &Arc<str>, work: impl FnOnce() -> T) -> T {
    let before = AT_HAND.replace(Some(path.clone()));
    let result = work();
    AT_HAND.set(before);
    result
}

pub fn serialize<S: Serializer>(path: &Arc<str>, to: S) -> Result<S::Ok, S::Error> {
    AT_HAND
        .with_borrow(|own| own.as_ref() != Some(path))
        .then_some(path)
        .serialize(to)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<str>, D::Error> {
    Ok(Option::deserialize(from)?
        .or_else(|| AT_HAND.with_borrow(Clone::clone))
        .unwrap_or_default())
}
