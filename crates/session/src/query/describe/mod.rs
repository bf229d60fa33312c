//! Describes one object: `text` as `oc describe` does, and `page` as rows and links for the page. The other files write
//! the text of one family of kinds each.

mod access;
mod any;
mod context;
mod neighbours;
mod network;
mod node;
pub mod page;
mod pod;
mod pod_parts;
mod settings;
mod storage;
pub mod text;
mod volumes;
mod workloads;
mod writer;
