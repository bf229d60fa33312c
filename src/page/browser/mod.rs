//! What the page and its views need of the browser: the worker, files, the address bar and the clipboard.

pub mod client;
pub mod clipboard;
pub mod files;
pub mod location;
pub mod scroll;
