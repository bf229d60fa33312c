//! tar, zip, and the framing of gzip and zstd.
#![no_main]

use std::{
    io::{self, BufRead},
    sync::Arc,
};

use archive::{
    Visitor,
    waiting::{Pending, at_once, ready},
};

struct Discard;

impl Visitor for Discard {
    fn wants(&mut self, _: &str, _: Option<u64>) -> bool {
        true
    }

    fn file(&mut self, _: &Arc<str>, content: &mut dyn BufRead) -> Pending<'_, io::Result<()>> {
        ready(archive::drain(content))
    }

    fn unreadable(&mut self, _: &str, problem: &str) {
        assert!(!problem.is_empty());
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| at_once(archive::walk(
    "input",
    false,
    &mut { bytes },
    &mut Discard,
    Some(&Default::default())
)));
