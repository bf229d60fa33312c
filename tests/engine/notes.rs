//! Notes on a case, through exports and back.

use archive::input::Input;
use model::text::{route::Route, time::Time};
use report::{
    Report, Selection,
    export::{Format, Options},
    notes::*,
};
use session::Engine;

fn read(files: &[(&str, Vec<u8>)]) -> Report {
    let mut engine = Engine::default();
    engine.read(
        &files
            .iter()
            .map(|(name, bytes)| Input::from_bytes(name, bytes))
            .collect::<Vec<_>>(),
        &|_| {},
    );
    engine.report(&Selection::Newest).unwrap()
}

fn reply(report: &Report) -> String {
    let text = report.export(&Options {
        format: Format::Reply,
        ..Options::default()
    });
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn worked() -> (Vec<u8>, Report) {
    let gather = synthetic::example("demo", Time(1_741_600_800)).tar();
    let report = read(&[("gather.tar", gather.clone())]);
    let judgement = Judgement {
        title: String::new(),
        fingerprint: report.findings[0].fingerprint.clone(),
        state: Judged::Confirmed,
        at: None,
    };
    let note = "seen on demo-master-0 with password=hunter22".to_owned();
    let pin = Pin {
        text: "a line".to_owned(),
        place: Route::file("nodes/demo-master-0/dmesg", 7),
        note,
        ..Pin::default()
    };
    let notes = Notes {
        own_cause: "No DNS records".to_owned(),
        judgements: vec![judgement],
        pins: vec![pin],
    };
    (gather, report.with_notes(&notes))
}

#[test]
fn notes_are_in_every_form_without_credentials_and_with_stand_ins() {
    let (_, report) = worked();
    for format in [
        Format::Text,
        Format::Markdown,
        Format::Html,
        Format::Json,
        Format::Link,
    ] {
        let mut text = report.anonymous(&[]).export(&Options {
            format,
            ..Options::default()
        });
        if format.is_link() {
            text = read(&[("link", text.into_bytes())]).export(&Options::default());
        }
        assert!(
            text.contains("No DNS records")
                && text.contains("password=[redacted]")
                && text.to_lowercase().contains("confirmed"),
            "{text}"
        );
        assert!(
            !text.contains("demo-master-0") && !text.contains("hunter22"),
            "{text}"
        );
    }
}

#[test]
fn a_saved_report_beside_its_gather_brings_the_notes_and_beside_another_it_does_not() {
    let (gather, report) = worked();
    let saved = report
        .export(&Options {
            format: Format::Json,
            ..Options::default()
        })
        .into_bytes();
    let both = read(&[("gather.tar", gather), ("saved.json", saved.clone())]);
    assert_eq!((&both.notes, &both.gaps), (&report.notes, &report.gaps));
    let other = synthetic::example("other", Time(1_741_600_800)).tar();
    let apart = read(&[("gather.tar", other), ("saved.json", saved)]);
    assert!(
        apart.notes.is_empty()
            && apart
                .gaps
                .iter()
                .any(|gap| gap.text.starts_with("saved.json holds notes on another"))
    );
}

#[test]
fn the_owner_is_told_the_confirmed_cause_and_not_one_that_was_ruled_out() {
    let (_, mut report) = worked();
    let title = report.findings[0].title.clone();
    assert!(reply(&report).contains(&title));
    report.notes.judgements[0].state = Judged::NotTheCause;
    let letter = reply(&report);
    assert!(
        !letter.contains(&title) && letter.contains("No DNS records"),
        "{letter}"
    );
}

#[test]
fn a_word_that_an_address_escapes_gets_its_stand_in_too() {
    let (_, mut report) = worked();
    report.notes.pins[0].place = Route::file("Acme Corp/dmesg", 7);
    let place = report.anonymous(&["Acme Corp".to_owned()]).notes.pins[0]
        .place
        .clone();
    assert_eq!(place, Route::file("word-1/dmesg", 7));
}

/// A gather with two causes, and its report with this mark on the first finding that `pick` takes.
fn marked(state: Judged, pick: impl Fn(&report::Finding) -> bool) -> Report {
    let mut lab = synthetic::Lab::new("AWS", model::Install::Ipi);
    lab.working_host("worker-a", true);
    lab.add(lab.degraded(
        "insights",
        25,
        "write /var/lib/insights: no space left on device",
    ));
    lab.add(lab.degraded(
        "marketplace",
        25,
        "x509: certificate signed by unknown authority",
    ));
    let report = read(&[("gather.tar", lab.tar())]);
    assert_eq!(
        report
            .findings
            .iter()
            .filter(|one| one.is_root_cause())
            .count(),
        2
    );
    let fingerprint = report
        .findings
        .iter()
        .find(|one| pick(one))
        .unwrap()
        .fingerprint
        .clone();
    let judgements = vec![Judgement {
        title: String::new(),
        fingerprint,
        state,
        at: None,
    }];
    report.with_notes(&Notes {
        judgements,
        ..Notes::default()
    })
}

/// The lines of each way out that present something as a cause.
fn causes(report: &Report) -> [Vec<String>; 3] {
    [Format::Reply, Format::Escalate, Format::Assistant].map(|format| {
        let text = report.export(&Options { format, ..Options::default() });
        let heading = regex::Regex::new(r"^(#+ )?(\d\. )?(The|The likely|A possible|Root|Likely root|Confirmed|Suspected) cause[ :]").unwrap();
        text.lines().filter(|line| heading.is_match(line)).map(str::to_owned).collect()
    })
}

#[test]
fn marks_count_in_every_way_out() {
    let is_of_certificate = |line: &String| line.contains("certificate") || line.contains("trust");
    let is_its_cause = |one: &report::Finding| one.is_root_cause() && is_of_certificate(&one.title);
    for lines in causes(&marked(Judged::NotTheCause, is_its_cause)) {
        assert!(
            !lines.is_empty() && !lines.iter().any(is_of_certificate),
            "{lines:?}"
        );
    }
    let is_its_symptom =
        |one: &report::Finding| !one.caused_by.is_empty() && one.title.contains("marketplace");
    for report in [
        marked(Judged::Confirmed, is_its_cause),
        marked(Judged::Confirmed, is_its_symptom),
    ] {
        for lines in causes(&report) {
            assert_eq!(
                lines.iter().map(is_of_certificate).collect::<Vec<_>>(),
                [true, false],
                "{lines:?}"
            );
        }
    }
}
