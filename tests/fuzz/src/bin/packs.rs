//! Signature packs, and matching with them.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mustsee_fuzz::use_pack(bytes));
