//! `group`, and a verdict as test results.

use std::path::Path;

use model::{Install, text::time::Time};
use serde_json::{Value, json};
use synthetic::Lab;

use super::run;

/// A Prow run that failed in these test cases, or passed if there are none.
fn prow(folder: &Path, name: &str, failed: &[&str], log: &str, cluster: Option<Lab>) {
    let write = |path: &str, bytes: &[u8]| {
        let path = folder.join(name).join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    };
    let has_passed = failed.is_empty() && log.is_empty();
    write(
        "finished.json",
        json!({"timestamp": 1_741_600_800 + name.len(), "passed": has_passed})
            .to_string()
            .as_bytes(),
    );
    write(
        "prowjob.json",
        json!({"spec": {"job": if name.starts_with("stuck") { "=e2e-vsphere" } else { "e2e-gcp" }}})
            .to_string()
            .as_bytes(),
    );
    write("build-log.txt", log.as_bytes());
    let cases: String = failed
        .iter()
        .map(|name| format!("<testcase name=\"{name}\"><failure>no</failure></testcase>"))
        .collect();
    write(
        "artifacts/junit_operator.xml",
        format!("<testsuites><testsuite>{cases}</testsuite></testsuites>").as_bytes(),
    );
    write(
        "artifacts/e2e/gather-must-gather/finished.json",
        br#"{"passed": true}"#,
    );
    if let Some(lab) = &cluster {
        write(
            "artifacts/e2e/gather-must-gather/artifacts/must-gather.tar",
            &lab.tar(),
        );
    }
}

const NAMES: [&str; 8] = [
    "stuck",
    "stuck-too",
    "passed",
    "tests",
    "lease",
    "quota",
    "odd",
    "missing",
];

fn runs() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (at, healthy) = (folder.path(), || Some(Lab::new("GCP", Install::Ipi)));
    let pre = "Run multi-stage test pre phase";
    prow(
        at,
        "stuck",
        &[pre],
        "",
        Some(synthetic::example("one", Time(1_741_600_800))),
    );
    prow(
        at,
        "stuck-too",
        &[pre],
        "",
        Some(synthetic::example("two", Time(1_741_700_800))),
    );
    prow(at, "passed", &[], "", healthy());
    prow(
        at,
        "tests",
        &[
            "Run multi-stage test test phase",
            "Run multi-stage step e2e-suite",
        ],
        "",
        healthy(),
    );
    prow(
        at,
        "lease",
        &[],
        "error: some steps failed: failed to acquire lease for gcp-quota-slice: resources not found\n",
        None,
    );
    prow(
        at,
        "quota",
        &[pre, "install should succeed: infrastructure"],
        "Step e2e-ipi-install-install failed after 3m.\n",
        None,
    );
    prow(
        at,
        "odd",
        &[pre, "install should succeed: cluster creation"],
        "",
        healthy(),
    );
    folder
}

fn group(folder: &Path, names: &[&str], flags: &[&str]) -> (i32, String) {
    let (code, out, _) = run(folder, &[&["group"], names, flags].concat(), b"");
    (code, out)
}

#[test]
fn runs_are_grouped_by_cause_and_a_failed_one_is_never_clean() {
    let folder = runs();
    let (code, json) = group(folder.path(), &NAMES, &["--json"]);
    let found: Value = serde_json::from_str(&json).unwrap();
    let causes: Vec<(&str, &Value)> = found["causes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cause| (cause["rule"].as_str().unwrap(), &cause["runs"]))
        .collect();
    assert_eq!((code, causes[0].1), (1, &json!(["stuck", "stuck-too"])));
    assert_eq!(
        causes[1..],
        [
            ("run-tests-failed", &json!(["tests"])),
            ("run-without-cluster", &json!(["lease"])),
            ("run-without-cluster", &json!(["quota"]))
        ]
    );
    assert_eq!(
        [&found["clean"], &found["unexplained"], &found["unreadable"]],
        [&json!(["passed"]), &json!(["odd"]), &json!(["missing"])]
    );
    assert_eq!(
        found["causes"][0]["in_common"],
        json!([
            "platform VSphere, as 0 of 3 other runs have",
            "job =e2e-vsphere, as 0 of 5 other runs have"
        ])
    );
    assert_eq!(
        found["runs"][5]["ci"]["failed_step"],
        "e2e-ipi-install-install"
    );
    assert_eq!(group(folder.path(), &NAMES, &["--json", "-j", "1"]).1, json);
    assert_eq!(
        [["passed"], ["missing"]].map(|names| group(folder.path(), &names, &[]).0),
        [0, 2]
    );
    let csv = group(folder.path(), &NAMES, &["--format", "csv"]).1;
    assert!(
        csv.contains("\"'=e2e-vsphere\"") && csv.lines().count() == 9,
        "{csv}"
    );
    assert!(
        group(folder.path(), &NAMES, &["--format", "markdown"])
            .1
            .contains("| stuck-too | 1 |")
    );
}

#[test]
fn a_saved_report_is_as_good_as_its_run_also_without_fingerprints() {
    let (folder, saved, names) = (runs(), tempfile::tempdir().unwrap(), &NAMES[..7]);
    for name in names {
        std::fs::write(
            saved.path().join(name),
            run(folder.path(), &["--json", name], b"").1,
        )
        .unwrap();
    }
    assert_eq!(
        group(saved.path(), names, &["--json"]),
        group(folder.path(), names, &["--json"])
    );
    let older = std::fs::read_to_string(saved.path().join("stuck"))
        .unwrap()
        .replace("\"fingerprint\"", "\"unknown\"");
    std::fs::write(saved.path().join("older"), older).unwrap();
    std::fs::write(
        saved.path().join("released"),
        include_str!("../frozen/report-1.json"),
    )
    .unwrap();
    let found: Value =
        serde_json::from_str(&group(saved.path(), &["."], &["--each", "--json"]).1).unwrap();
    assert!(
        found["causes"][0]["runs"]
            .to_string()
            .contains("./older\",")
            && found["causes"][0]["runs"]
                .to_string()
                .contains("./stuck-too")
    );
    assert_eq!(found["unreadable"], json!([]));
    assert_eq!(
        group(saved.path(), &["."], &[]),
        group(saved.path(), &["."], &["--each"])
    );
}

#[test]
fn a_verdict_is_test_results_too() {
    let folder = runs();
    let failures = |name: &str| {
        let xml = run(folder.path(), &["--format", "junit", name], b"").1;
        let document = roxmltree::Document::parse(&xml).unwrap();
        let messages: Vec<String> = document
            .descendants()
            .filter(|node| node.has_tag_name("failure"))
            .map(|node| node.text().unwrap().to_owned())
            .collect();
        assert_eq!(
            document.root_element().attribute("failures"),
            Some(&*messages.len().to_string())
        );
        messages
    };
    assert!(
        matches!(&failures("stuck")[..], [cause, run] if cause.contains("no such host") && run.contains("failed"))
    );
    assert_eq!(failures("passed"), [""; 0]);
}

#[test]
fn a_run_that_failed_only_in_its_tests_has_a_finding_and_exits_1() {
    let folder = runs();
    for (name, rule) in [("tests", "run-tests-failed"), ("odd", "run-failed")] {
        let (code, out, _) = run(folder.path(), &[name, "--json"], b"");
        let report: Value = serde_json::from_str(&out).unwrap();
        assert_eq!(
            (code, report["findings"][0]["rule"].as_str()),
            (1, Some(rule))
        );
    }
    assert_eq!(run(folder.path(), &["passed"], b"").0, 0);
}

#[test]
fn runs_are_grouped_by_the_tests_that_failed() {
    let folder = tempfile::tempdir().unwrap();
    for (name, tests) in [
        ("a", &["kites fly"][..]),
        ("b", &["kites fly", "pigeons return"]),
    ] {
        prow(
            folder.path(),
            name,
            &["Run multi-stage test test phase"],
            "",
            Some(Lab::new("GCP", Install::Ipi)),
        );
        let cases: String = tests
            .iter()
            .map(|test| format!("<testcase name=\"{test}\"><failure>no</failure></testcase>"))
            .collect();
        let junit = folder
            .path()
            .join(name)
            .join("artifacts/e2e/test/artifacts/junit");
        std::fs::create_dir_all(&junit).unwrap();
        std::fs::write(
            junit.join("junit_e2e_1.xml"),
            format!("<testsuite>{cases}</testsuite>"),
        )
        .unwrap();
    }
    let grouped: Value =
        serde_json::from_str(&run(folder.path(), &["group", "--json", "a", "b"], b"").1).unwrap();
    let causes = grouped["causes"].as_array().unwrap();
    let summary = |cause: &Value| {
        (
            cause["title"].as_str().unwrap().contains("kites fly"),
            cause["runs"].as_array().unwrap().len(),
        )
    };
    assert_eq!(
        causes.iter().map(summary).collect::<Vec<_>>(),
        [(true, 2), (false, 1)],
        "{grouped}"
    );
}
