//! What earlier releases stored must keep opening, with every field that they wrote.

use report::{
    Report,
    export::{Format, Options},
    notes::{Judged, PinKind},
    runs::{Grouping, Run},
};
use serde_json::Value;

use crate::support::*;

/// Opens `stored` as the user's input, and checks that it has all the fields of `then`.
#[track_caller]
fn opened_whole(stored: &str, then: &str) -> Report {
    let report = read("stored", stored);
    let now = report.export(&Options {
        format: Format::Json,
        ..Options::default()
    });
    let parsed = |json: &str| serde_json::from_str::<Value>(json).unwrap();
    assert!(holds(&parsed(&now), &parsed(then)), "{now}");
    report
}

#[test]
fn a_report_opens_whole_and_gains_what_it_lacked() {
    let json = include_str!("../frozen/report-1.json");
    let report = opened_whole(json, json);
    assert!(!json.contains("fingerprint"));
    assert!(
        report
            .findings
            .iter()
            .all(|finding| !finding.fingerprint.is_empty())
    );
}

#[test]
fn grouping_migrates_a_report_as_opening_does() {
    let json = include_str!("../frozen/report-1.json");
    let grouping = Grouping::of(vec![Run::of_saved("run", json).unwrap()]);
    assert_eq!(
        grouping.causes[0].fingerprint,
        read("stored", json).findings[0].fingerprint
    );
}

#[test]
fn a_link_opens_whole() {
    let link = format!("#share={}", include_str!("../frozen/permalink-1.txt"));
    let report = opened_whole(&link, include_str!("../frozen/permalink-1.json"));
    assert!(!report.findings[0].evidence[0].quote.is_empty());
}

#[test]
fn a_case_opens_whole_as_json_and_as_a_link() {
    let json = include_str!("../frozen/case-1.json");
    let saved = opened_whole(json, json);
    let linked = opened_whole(
        include_str!("../frozen/case-1-link.txt"),
        include_str!("../frozen/case-1-link.json"),
    );
    assert_eq!(linked.notes, saved.notes);
    assert_eq!(saved.judged(&saved.findings[0]), Some(Judged::Confirmed));
    assert_eq!(
        saved.notes.own_cause,
        "The switch port is down.\nAsk the network team."
    );
    let kinds: Vec<PinKind> = saved.notes.pins.iter().map(|pin| pin.kind).collect();
    assert_eq!(
        kinds,
        [
            PinKind::Line,
            PinKind::Object,
            PinKind::Range,
            PinKind::Finding
        ]
    );
    assert_eq!(saved.notes.pins[0].place.get("path"), "day 2+/cluster.yaml");
}

#[test]
fn a_comparison_opens_whole_as_json_and_as_a_link() {
    let json = include_str!("../frozen/comparison-1.json");
    let link = include_str!("../frozen/comparison-1-link.txt");
    for report in [
        opened_whole(json, json),
        opened_whole(link, include_str!("../frozen/comparison-1-link.json")),
    ] {
        let comparison = report.comparison.unwrap();
        assert_eq!(
            comparison.findings.new[0].title,
            "Master demo-master-0 is NotReady: the kubelet stopped reporting"
        );
        let mut fields = comparison.objects.iter().flat_map(|object| &object.fields);
        let replicas = fields.find(|field| field.path == "spec.replicas").unwrap();
        assert_eq!((&replicas.before, &replicas.after), (&2.into(), &0.into()));
    }
}
