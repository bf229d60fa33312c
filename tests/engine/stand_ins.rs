//! Stand-ins in every form of a report.

use model::text::route::Route;
use report::{
    Report,
    export::{Format, Options},
    permalink, text,
};

use crate::support::*;

#[test]
fn every_form_tells_its_reader_of_stand_ins() {
    let report = example().report();
    for format in [
        Format::Text,
        Format::Json,
        Format::Markdown,
        Format::Html,
        Format::Link,
        Format::ShortLink,
    ] {
        let tells = |is_anonymous: bool| {
            let shared = if is_anonymous {
                &report.anonymous(&[])
            } else {
                &report
            };
            let mut shown = shared.export(&Options {
                format,
                ..Options::default()
            });
            if format.is_link() {
                let opened = permalink::decode(Route::from(shown).get(Route::SHARE)).unwrap();
                shown = text::render(&opened, &|_, text| text.to_owned());
            }
            shown.contains("are stand-ins")
        };
        assert!(tells(true) && !tells(false), "{format:?}");
    }
}

#[test]
fn no_word_of_the_user_breaks_the_report() {
    let report = example().report();
    let words: Vec<String> = ('a'..='z')
        .chain('0'..='9')
        .chain("/.-: ".chars())
        .map(String::from)
        .collect();
    let ids = |report: &Report| {
        report
            .findings
            .iter()
            .map(|one| one.id.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(ids(&report.anonymous(&words)), ids(&report));
}

#[test]
fn a_link_from_the_input_loses_its_names_and_one_to_the_docs_stays() {
    let (id, docs) = (
        "0a1b2c3d-1111-4222-8333-444455556666",
        "https://docs.okd.io/latest/etcd/etcd-encrypt.html",
    );
    let linking = |link: String| report::Finding {
        link: Some(link),
        ..report::Finding::default()
    };
    let advisor =
        format!("https://console.redhat.com/openshift/insights/advisor/clusters/{id}?first=a");
    let findings = [
        advisor,
        "https://wiki.acme.com/runbook".to_owned(),
        docs.to_owned(),
    ]
    .map(linking)
    .to_vec();
    let text = serde_json::to_string(
        &report::Report {
            findings,
            ..report::Report::default()
        }
        .anonymous(&[]),
    )
    .unwrap();
    assert!(
        !text.contains(id) && !text.contains("acme") && text.contains(docs),
        "{text}"
    );
}
