//! Bounds the names that a report takes from the input.

use model::text::excerpt::clip;

/// A name from the input, safe to show.
pub(super) fn name(text: &str) -> String {
    clip(text, 300)
}
