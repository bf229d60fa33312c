//! Saved reports and links as input.

use model::Install;
use mustsee::{Input, Selection};
use report::{
    State,
    export::{Format, Options},
};
use synthetic::{Lab, gzip};

use crate::support::*;

fn exported(format: Format) -> String {
    example().report().export(&Options {
        format,
        site: "https://example.com/".into(),
        ..Options::default()
    })
}

#[test]
fn a_saved_report_opens_however_it_was_packed_or_rewritten() {
    let json = exported(Format::Json);
    let fields: std::collections::BTreeMap<String, serde_json::Value> =
        serde_json::from_str(&json).unwrap();
    let forms = [
        gzip(json.as_bytes()),
        Zip::default().of(&[("case/r.json".into(), json.clone().into_bytes())]),
        serde_json::to_vec(&fields).unwrap(),
        json.replace("\n  ", "\n\t").into_bytes(),
        format!("```json\n{json}```\n").into_bytes(),
        format!("\u{feff}{json}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    ];
    for (index, bytes) in forms.iter().enumerate() {
        assert_eq!(read("r", bytes), example().report(), "{index}");
    }
}

#[test]
fn a_saved_report_beside_other_input_is_never_read_as_a_log() {
    let (json, healthy) = (exported(Format::Json), Lab::new("AWS", Install::Ipi));
    let picked = try_read(&[("g.tar", &healthy.tar()), ("r.json", json.as_bytes())]).unwrap();
    assert_eq!(
        unreadable(&picked),
        "r.json is a saved report, which opens only by itself.\n"
    );
    let beside = [
        moved(&healthy, "job/mg"),
        vec![("job/r.json".into(), json.clone().into_bytes())],
    ]
    .concat();
    assert_eq!(
        read("job.tar", tar_of(&beside)).verdict.state,
        State::Healthy
    );
    assert_eq!(
        try_read(&[("a.json", json.as_bytes()), ("b.json", json.as_bytes())])
            .unwrap_err()
            .problems
            .len(),
        2
    );

    let mut engine = engine_with(&[("g.tar", &healthy.tar())]);
    engine.read(&[Input::from_bytes("r.json", json.as_bytes())], &|_| {});
    assert!(engine.report(&Selection::LastRead).unwrap().has_alarm());
    assert!(!engine.report(&Selection::Newest).unwrap().has_alarm());
}

#[test]
fn a_saved_report_of_empty_objects_is_refused_before_they_are_built() {
    for (field, item, count) in [
        ("hosts", "{}", 3_000_000),
        ("hosts", "{}", 60_000),
        ("hosts", "[]", 400_000),
    ] {
        let json = format!(
            r#"{{"version": 1, "verdict": {{}}, "{field}": [{}]}}"#,
            vec![item; count].join(",")
        );
        assert!(
            complaints("r.json", json).contains("far larger"),
            "{item} {count}"
        );
    }
}

#[test]
fn a_link_opens_after_mail_and_prose_have_had_their_way() {
    let link = exported(Format::ShortLink);
    let lines = |width: usize| {
        link.as_bytes()
            .chunks(width)
            .map(|line| str::from_utf8(line).unwrap())
            .collect::<Vec<_>>()
    };
    let wrapped = ["\n", "\r\n", "\n> ", " ", "%20"].map(|gap| lines(76).join(gap));
    let marked = [";", "!", "?", ":", "]", "\"", ".", ").", "%22", "\nThanks"]
        .map(|mark| format!("{link}{mark}"));
    let labelled = [
        format!("Link: <{link}>\n"),
        format!("[Open in mustsee]({link})"),
    ];
    for text in wrapped.iter().chain(&marked).chain(&labelled) {
        assert_eq!(
            roots(&read("link.txt", text)),
            ["vm-name-unresolved"],
            "{text}"
        );
    }
}

#[test]
fn a_link_does_not_hide_the_output_below_it() {
    let text = format!(
        "{}\nNAME STATUS ROLES AGE VERSION\nw1 NotReady worker 5d v1.27.0\n",
        exported(Format::ShortLink)
    );
    assert_eq!(read("chat.txt", text).counts.nodes, Some(1));
}
