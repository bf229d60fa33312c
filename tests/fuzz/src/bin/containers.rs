//! tar, zip, and the framing of gzip and zstd.
#![no_main]

use std::io::{self, BufRead};

use archive::Visitor;

struct Discard;

impl Visitor for Discard {
    fn wants(&mut self, _: &str, _: Option<u64>) -> bool {
        true
    }

    fn file(&mut self, _: &str, content: &mut dyn BufRead) -> io::Result<()> {
        archive::drain(content)
    }

    fn unreadable(&mut self, _: &str, problem: &str) {
        assert!(!problem.is_empty());
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| archive::walk(
    "input",
    false,
    &mut { bytes },
    &mut Discard,
    Some(&Default::default())
));
