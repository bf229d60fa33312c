//! What the page and its views need of the browser: the worker, files, the address bar and the clipboard.

pub(super) mod client;
pub(super) mod clipboard;
pub(super) mod files;
pub(super) mod location;
pub(super) mod scroll;
