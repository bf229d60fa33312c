//! The report on some paths.

use std::process::{Command, Stdio};

use model::{Install, text::time::Time};
use synthetic::Lab;

use super::run;

/// A folder with `healthy.tar`, and the older `broken.tar.gz` both packed and unpacked.
fn inputs() -> tempfile::TempDir {
    let (folder, broken) = (
        tempfile::tempdir().unwrap(),
        synthetic::example("demo", Time(1_700_000_000)).tar(),
    );
    std::fs::write(
        folder.path().join("healthy.tar"),
        Lab::new("GCP", Install::Ipi).tar(),
    )
    .unwrap();
    std::fs::write(
        folder.path().join("broken.tar.gz"),
        synthetic::gzip(&broken),
    )
    .unwrap();
    tar::Archive::new(&broken[..])
        .unpack(folder.path())
        .unwrap();
    folder
}

#[test]
fn the_exit_code_tells_healthy_from_faulty_from_unreadable() {
    let folder = inputs();
    let (code, text, _) = run(folder.path(), &["healthy.tar"], b"");
    assert!(
        code == 0 && text.starts_with("No fault found") && text.contains("3 of 3 Nodes are Ready"),
        "{text}"
    );
    let (code, text, _) = run(folder.path(), &["broken.tar.gz"], b"");
    assert!(
        code == 1 && text.contains("Root cause: DNS cannot resolve") && !text.contains('\u{1b}'),
        "{text}"
    );
    for (path, problem) in [
        ("absent", "absent cannot be opened"),
        ("-", "stdin is empty"),
    ] {
        let (code, text, complaint) = run(folder.path(), &[path], b"");
        assert!(
            code == 2 && text.is_empty() && complaint.contains(problem),
            "{complaint}"
        );
    }
}

#[test]
fn an_archive_a_folder_and_standard_input_give_the_same_findings() {
    let folder = inputs();
    let findings = |path: &str, input: &[u8]| {
        serde_json::from_str::<serde_json::Value>(&run(folder.path(), &["--json", path], input).1)
            .unwrap()["findings"]
            .take()
    };
    let expected = findings("broken.tar.gz", b"");
    assert_eq!(expected[0]["rule"], "vm-name-unresolved");
    assert_eq!(findings("must-gather", b""), expected);
    assert_eq!(
        findings(
            "-",
            &std::fs::read(folder.path().join("broken.tar.gz")).unwrap()
        ),
        expected
    );
}

#[test]
fn one_cluster_is_reported_and_the_other_is_named() {
    let folder = inputs();
    let (code, text, _) = run(folder.path(), &["broken.tar.gz", "healthy.tar"], b"");
    assert!(
        code == 0 && text.contains("--cluster 2: broken.tar.gz"),
        "{text}"
    );
    assert_eq!(
        run(
            folder.path(),
            &["--cluster", "2", "broken.tar.gz", "healthy.tar"],
            b""
        )
        .0,
        1
    );
}

#[test]
fn every_form_is_written_and_a_saved_report_converts() {
    let folder = inputs();
    let out = |arguments: &[&str]| run(folder.path(), arguments, b"").1;
    std::fs::write(
        folder.path().join("saved.json"),
        out(&["--json", "broken.tar.gz"]),
    )
    .unwrap();
    for (format, start) in [
        ("markdown", "## 1 root cause"),
        ("html", "<!doctype html>"),
        ("link", "mustsee.html#share=1."),
        ("short-link", "mustsee.html#share=1."),
    ] {
        let text = out(&["--format", format, "broken.tar.gz"]);
        assert!(
            text.starts_with(start) && text == out(&["--format", format, "saved.json"]),
            "{text}"
        );
    }
    let text = out(&[
        "--anonymise",
        "--site",
        "https://example.com/m/",
        "broken.tar.gz",
    ]);
    assert!(
        !text.contains("demo-worker") && text.contains("\nLink: https://example.com/m/#share=1."),
        "{text}"
    );
}

#[test]
fn the_users_own_words_are_replaced_in_any_case_and_within_words() {
    let log = "E0811 16:42:40.583648 1 a.go:1] failed: no quota for TeamZebra in Überlingen\n";
    let text = run(
        inputs().path(),
        &["--anonymise-word", "zebra,überlingen", "-"],
        log.as_bytes(),
    )
    .1;
    assert!(
        text.contains("no quota for Teamword-1 in word-2") && text.contains("are stand-ins"),
        "{text}"
    );
}

#[test]
fn a_saved_report_opens_from_standard_input_and_a_link_from_anywhere() {
    let folder = inputs();
    let out = |arguments: &[&str]| run(folder.path(), arguments, b"").1;
    let (json, link) = (
        out(&["--json", "broken.tar.gz"]),
        out(&["--format", "link", "broken.tar.gz"]),
    );
    std::fs::write(folder.path().join("link.txt"), &link).unwrap();
    for (path, input) in [
        ("-", &*json),
        ("-", &*link),
        ("link.txt", ""),
        (link.trim(), ""),
    ] {
        let (code, text, complaint) = run(folder.path(), &[path], input.as_bytes());
        assert!(
            code == 1 && text.contains("Root cause: DNS cannot resolve"),
            "{text}{complaint}"
        );
    }
}

#[test]
fn rules_are_listed_and_explained_and_a_bad_pack_names_its_line() {
    let folder = inputs();
    std::fs::write(
        folder.path().join("good.toml"),
        include_str!("../frozen/pack-1.toml"),
    )
    .unwrap();
    std::fs::write(
        folder.path().join("bad.toml"),
        include_str!("../frozen/pack-1.toml").replace("unless", "except"),
    )
    .unwrap();
    let list = run(
        folder.path(),
        &["--signatures", "good.toml", "--list-rules"],
        b"",
    )
    .1;
    assert!(list.contains("csr-flood") && list.contains("(pack rack team)"));
    assert!(
        run(folder.path(), &["--explain", "csr-flood"], b"")
            .1
            .contains("approver's limit")
    );
    assert!(
        run(folder.path(), &["--completions", "bash"], b"")
            .1
            .contains("--anonymise")
    );
    let (code, _, complaint) = run(
        folder.path(),
        &["--signatures", "bad.toml", "healthy.tar"],
        b"",
    );
    assert!(
        code == 2 && complaint.contains("bad.toml is no valid signature pack: line 10"),
        "{complaint}"
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = inputs();
    let mut command = Command::new(env!("CARGO_BIN_EXE_mustsee"));
    let mut child = command
        .current_dir(folder.path())
        .arg("healthy.tar")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn the_verdict_keeps_to_a_namespace_and_the_checklist_to_an_update() {
    let (folder, mut lab) = (tempfile::tempdir().unwrap(), Lab::new("AWS", Install::Ipi));
    lab.add(lab.version("4.16.3"));
    lab.list("shop", "pods", [lab.crashing_pod("shop", "cart", 9)]);
    lab.list("bank", "pods", [lab.pod("bank", "ledger")]);
    let status =
        serde_json::json!({"disruptionsAllowed": 0, "currentHealthy": 1, "expectedPods": 1});
    let budget = lab
        .object("policy/v1", "PodDisruptionBudget", "ledger", 60)
        .set("metadata/namespace", "bank");
    lab.list(
        "bank",
        "poddisruptionbudgets",
        [budget.set("status", status)],
    );
    let ask = |arguments: &[&str]| run(folder.path(), &[arguments, &["-"]].concat(), &lab.tar());
    assert!(ask(&["-n", "shop"]).1.contains("keeps crashing"));
    assert_eq!(
        [
            ask(&["-n", "shop"]).0,
            ask(&["-n", "bank"]).0,
            ask(&["-n", "nowhere"]).0
        ],
        [1, 0, 2]
    );
    let (code, checklist, _) = ask(&["--update-to", "4.18"]);
    assert!(
        code == 1 && checklist.starts_with("2 things to put right before the update to 4.18"),
        "{checklist}"
    );
    assert!(
        checklist.contains("What will stall it") && checklist.contains("edit pdb ledger"),
        "{checklist}"
    );
}

#[test]
fn without_a_fault_the_damage_comes_first_also_before_an_update() {
    let (folder, mut lab) = (tempfile::tempdir().unwrap(), Lab::new("GCP", Install::Ipi));
    lab.raw_log(
        ["openshift-zzz", "long", "long"],
        "current",
        &"calm\n".repeat(100_000),
    );
    let whole = lab.tar();
    std::fs::write(
        folder.path().join("cut.tar"),
        &whole[..whole.len() - 200_000],
    )
    .unwrap();
    for arguments in [&["cut.tar"][..], &["--update", "cut.tar"]] {
        let text = run(folder.path(), arguments, b"").1;
        let second_part = text.split("\n\n").nth(1).unwrap();
        assert!(
            second_part.starts_with("Could not be read\n  - cut.tar is truncated"),
            "{text}"
        );
    }
}
