//! Saved JSON reports.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mustsee_fuzz::open_saved(bytes));
