//! The place of a log line that a digest quotes.

use std::sync::Arc;

use model::{Place, text};

pub(super) fn place(path: &Arc<str>, number: u32, line: &[u8]) -> Place {
    Place::new(path, number, &text::lossy(&line[..line.len().min(8000)]))
}
