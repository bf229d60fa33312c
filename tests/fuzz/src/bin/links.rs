//! Permalinks, from their framing to the summary.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mustsee_fuzz::open_link(bytes));
