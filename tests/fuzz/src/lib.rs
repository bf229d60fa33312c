//! Each target gives its bytes to one of the project's parsers, and follows them through to a report.

use std::cell::RefCell;

use diagnose::signatures::{Query, Signatures};
use mustsee::{Engine, Input, Selection};
use report::{
    Report,
    export::{Format, Options},
    permalink, saved,
};

thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());

/// The name picks the parser.
pub fn read(name: &str, bytes: &[u8]) {
    ENGINE.with_borrow_mut(|engine| {
        engine.clear();
        engine.read(&[Input::from_bytes(name, bytes)], &|_| {});
        if let Ok(report) = engine.report(&Selection::Newest) {
            assert!(!report.export(&Options::default()).contains('\u{1b}'));
            assert!(
                report
                    .findings
                    .iter()
                    .all(|one| one.title.chars().count() <= 120
                        && one.summary.chars().count() <= 600)
            );
        }
    });
}

pub fn open_link(bytes: &[u8]) {
    permalink::decode(&String::from_utf8_lossy(bytes))
        .iter()
        .for_each(show_and_pass_on);
}

pub fn open_saved(bytes: &[u8]) {
    saved::open("saved.json", &String::from_utf8_lossy(bytes))
        .iter()
        .for_each(show_and_pass_on);
}

fn show_and_pass_on(report: &Report) {
    assert!(!report.export(&Options::default()).contains('\u{1b}'));
    report.export(&Options {
        format: Format::ShortLink,
        ..Options::default()
    });
}

/// The pack is its own text to match, since it holds its fragments.
pub fn use_pack(bytes: &[u8]) {
    let (text, mut signatures) = (String::from_utf8_lossy(bytes), Signatures::default());
    if signatures.add_pack(&text).is_ok() {
        for signature in signatures.matching(Query {
            text: &text,
            ..Query::default()
        }) {
            signature.values(&text);
        }
    }
}
