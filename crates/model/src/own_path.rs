//! Writes a path as nothing where it is that of the file at hand. A pod has twenty places, and a path 200 bytes.

use std::{cell::RefCell, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

thread_local!(static AT_HAND: RefCell<Option<Arc<str>>> = const { RefCell::new(None) });

/// What `work` writes must be read within the same path. All that is read then shares it.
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
