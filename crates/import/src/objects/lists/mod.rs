//! Cuts a stream of YAML or JSON into its documents and the items of its Lists, without parsing them.

pub mod json;
pub mod yaml;

use std::io::{self, BufRead};

use model::document::{Item, Syntax};

/// Calls `each` with every document. Returns how many were over a size limit.
pub fn split(
    syntax: Syntax,
    content: &mut dyn BufRead,
    each: &mut dyn FnMut(Item),
) -> io::Result<usize> {
    match syntax {
        Syntax::Yaml => yaml::split(content, each),
        Syntax::Json => json::split(content, each),
    }
}
