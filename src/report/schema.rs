//! Keeps `docs/report.schema.json` in step with the types.

#[test]
fn the_schema_in_the_docs_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/report.schema.json");
    let schema = format!("{:#}\n", schemars::schema_for!(super::analysis::Written).as_value());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "run UPDATE_DOCS=1 cargo test docs");
}
