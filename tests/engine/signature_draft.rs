//! The pack that the page drafts from a pinned line.

use archive::input::Input;
use diagnose::signatures::Signatures;
use report::{
    Selection,
    signature_draft::{fragment, pack},
};
use session::Engine;

#[test]
fn a_draft_loads_and_finds_its_line() {
    let line = r#"E0310 09:00:00.000000 1 tape.go:7] error syncing shelf "b-7": the robot arm is jammed, retry 12"#;
    assert_eq!(fragment(line), "the robot arm is jammed");
    let mut signatures = Signatures::default();
    signatures.add_pack(&pack(&fragment(line), line)).unwrap();
    let mut engine = Engine::new(signatures);
    engine.read(&[Input::from_bytes("paste", line)], &|_| {});
    assert_eq!(
        engine.report(&Selection::Newest).unwrap().findings[0].rule,
        "the-robot-arm-is-jammed"
    );
}
