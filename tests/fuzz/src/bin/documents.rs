//! The YAML and JSON List splitters, and the objects in them.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mustsee_fuzz::read(
    "g/cluster-scoped-resources/core/nodes.yaml",
    bytes
));
