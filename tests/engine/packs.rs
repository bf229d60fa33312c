use diagnose::signatures::Signatures;
use model::Install;
use mustsee::{Engine, Input, Selection};
use report::{Certainty, Report};
use synthetic::Lab;

use crate::support::*;

fn with(signatures: Signatures, lab: &Lab) -> Report {
    let mut engine = Engine::new(signatures);
    engine.read(&[Input::from_bytes("g", lab.tar())], &|_| {});
    engine.report(&Selection::Newest).unwrap()
}

#[test]
fn a_frozen_pack_of_version_1_names_its_fault_where_it_applies() {
    let report = |platform: &str, version: &str| {
        let (mut lab, mut signatures) = (Lab::new(platform, Install::Ipi), Signatures::built_in());
        signatures
            .add_pack(include_str!("../frozen/pack-1.toml"))
            .unwrap();
        lab.add(lab.version(version));
        lab.add(lab.machine("worker-c", 50));
        lab.controller_error("worker-c", 3, "rack r7 is on strike since monday");
        with(signatures, &lab).findings.remove(0)
    };
    let root = report("AWS", "4.14.9");
    assert_eq!(
        (&*root.title, &*root.summary),
        (
            "Rack r7 is on strike: 1 worker Machine cannot be created",
            "It stopped on monday."
        )
    );
    assert_eq!(
        (root.pack.as_deref(), root.certainty, &root.next_steps[..]),
        (
            Some("rack team"),
            Certainty::Likely,
            &["Negotiate: `rackctl talk r7`".to_owned()][..]
        )
    );
    assert_eq!(
        [report("GCP", "4.14.9").rule, report("AWS", "4.16.0").rule],
        ["machine-error"; 2]
    );
}

#[test]
fn without_signatures_the_chain_still_ends_at_the_right_line() {
    let (known, unknown) = (example().report(), with(Signatures::default(), &example()));
    assert_eq!(roots(&unknown), ["machine-error"]);
    assert_eq!(
        (
            &unknown.findings[0].subjects,
            &unknown.findings[0].evidence[0],
            unknown.findings.len()
        ),
        (
            &known.findings[0].subjects,
            &known.findings[0].evidence[0],
            known.findings.len()
        )
    );
}

#[test]
fn a_pack_may_explain_a_panic() {
    let (mut lab, mut signatures) = (Lab::new("AWS", Install::Ipi), Signatures::built_in());
    signatures
        .add_pack(
            "version = 1\nname = 't'\n[[signature]]\nname = 'known-bug'\ntitle = 'A known bug'\ncontains = ['nil map']",
        )
        .unwrap();
    lab.raw_log(
        ["openshift-dns", "dns", "dns"],
        "previous",
        "panic: assignment to entry in nil map\n",
    );
    lab.add(lab.crashing_pod("openshift-dns", "dns", 5));
    assert_eq!(roots(&with(signatures, &lab)), ["known-bug"]);
}

#[test]
fn a_pack_over_the_limit_is_refused_for_its_size() {
    let pack = format!("version = 1\nname = 't'\n{}", "# padding\n".repeat(1 << 20));
    let text = session::packs::pack_in(&Input::from_bytes("large.toml", pack)).unwrap();
    assert!(
        Signatures::default()
            .add_pack(&text)
            .unwrap_err()
            .starts_with("it is over 8 MiB")
    );
}
