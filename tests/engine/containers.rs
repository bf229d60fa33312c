use report::State;
use synthetic::{Lab, gzip};

use crate::support::*;

#[test]
fn every_container_gives_the_same_findings_under_any_name() {
    let expected = example().report();
    assert_eq!(roots(&expected), ["vm-name-unresolved"]);
    for (form, bytes) in packings() {
        let report = read("notes.txt", bytes);
        assert_eq!(
            (titles(&report), unreadable(&report)),
            (titles(&expected), String::new()),
            "{form}"
        );
    }
}

#[test]
fn pax_headers_give_long_paths() {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, bytes) in moved(&example(), &"long/".repeat(70)) {
        builder
            .append_pax_extensions([("path", path.replace("//", "/").as_bytes())])
            .unwrap();
        synthetic::append(&mut builder, "cut-short", &bytes).unwrap();
    }
    assert!(
        read("a", builder.into_inner().unwrap()).findings[0].evidence[0]
            .path
            .starts_with("long/long/")
    );
}

#[test]
fn paths_lead_through_inner_archives_and_compressed_logs() {
    let zipped = |(path, bytes): (String, Vec<u8>)| {
        if path.ends_with(".log") {
            (path + ".gz", gzip(&bytes))
        } else {
            (path, bytes)
        }
    };
    let inner = tar_of(
        &moved(&example(), "mg")
            .into_iter()
            .map(zipped)
            .collect::<Vec<_>>(),
    );
    let evidence =
        &read("case.tar", tar_of(&[("files/mg.tgz", gzip(&inner))])).findings[0].evidence[0];
    assert!(
        evidence.path.starts_with("files/mg.tgz!/mg/namespaces/")
            && evidence.path.ends_with("current.log.gz")
    );
    assert_eq!(evidence.line, 5);
}

#[test]
fn parts_are_joined_in_any_order_and_a_missing_one_is_named() {
    let whole = gzip(&example().tar());
    let parts: Vec<&[u8]> = whole.chunks(whole.len() / 3 + 1).collect();
    let report = try_read(&[
        ("g.tgz.002", parts[2]),
        ("g.tgz.000", parts[0]),
        ("g.tgz.001", parts[1]),
    ])
    .unwrap();
    assert_eq!(roots(&report), ["vm-name-unresolved"]);
    let report = try_read(&[("g.tgz.002", parts[2]), ("g.tgz.000", parts[0])]).unwrap();
    assert!(unreadable(&report).contains("missing part between g.tgz.000 and g.tgz.002"));
}

#[test]
fn a_cut_archive_says_where_it_ended_and_is_never_healthy() {
    let mut lab = Lab::new("AWS", model::Install::Ipi);
    assert_eq!(lab.report().verdict.state, State::Healthy);
    lab.file("zz/big.bin", &"0123456789".repeat(9000));
    let tar = lab.tar();
    let report = read("g.tar", &tar[..tar.len() - 20_000]);
    assert!(
        unreadable(&report)
            .starts_with("g.tar is truncated: it ends early, at must-gather/zz/big.bin")
    );
    assert_eq!(
        (report.verdict.state, report.counts.nodes),
        (State::Partial, Some(3))
    );
}

#[test]
fn one_bad_member_is_a_gap() {
    let mut files = moved(&example(), "mg");
    let mut log = gzip(b"I0310 09:58:00.1 1 a.go:1] fine\n");
    log[14] ^= 0xff;
    files.insert(0, ("mg/nodes/a/a_logs_kubelet.gz".into(), log));
    files.insert(
        0,
        (
            "mg/cluster-scoped-resources/core/nodes/bad.yaml".into(),
            b"kind: Node\nmetadata: {name: \"x\n".to_vec(),
        ),
    );
    let report = read("g.tar", tar_of(&files));
    assert_eq!(roots(&report), ["vm-name-unresolved"]);
    assert!(
        unreadable(&report).contains("bad.yaml is not valid YAML at line 2")
            && unreadable(&report).contains("a_logs_kubelet.gz is ")
    );
}

#[test]
fn what_is_no_gather_is_named_for_what_it_is() {
    let encrypted = Zip {
        encrypted: true,
        ..Zip::default()
    }
    .of(&[("a".into(), vec![1; 30])]);
    let cases: [(&[u8], &str); 8] = [
        (b"", "is empty"),
        (b"\xff\xd8\xff\xe0 JFIF", "JPEG image"),
        (
            b"\n<!DOCTYPE html><title>Log in</title>",
            "login or error page",
        ),
        (
            b"\x1f\x8b\x08\0\0\0\0\0\0\0\xff\xff\xff\xff\xff",
            "gzip data is damaged",
        ),
        (b"{\"items\": [{\"kind\" 1}]}", "not valid JSON at line 1"),
        (
            b"This file contained potentially sensitive information and has been removed.",
            "redaction notice",
        ),
        (b"Dear support, it is broken.", "no `oc` output"),
        (&encrypted, "encrypted zip"),
    ];
    for (bytes, expected) in cases {
        let failure = try_read(&[("must-gather.tar.gz", bytes)]).expect_err(expected);
        assert!(
            failure.problems[0].starts_with("must-gather.tar.gz ")
                && failure.problems[0].contains(expected),
            "{failure:?}"
        );
    }
}
