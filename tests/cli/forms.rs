//! The same cluster gives the same verdict in any form.

use model::Install;
use serde_json::Value;
use synthetic::{Lab, faults::FAULTS};

use crate::{Asked, run};

/// The rule of each root cause, and whether it is sure.
fn roots(json: &str) -> Vec<(String, bool)> {
    let report: Value = serde_json::from_str(json).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    let roots = findings
        .filter(|one| one["severity"] != "info" && one["caused_by"].as_array().unwrap().is_empty());
    roots
        .map(|one| {
            (
                one["rule"].as_str().unwrap().to_owned(),
                one["certainty"] == "established" || one["certainty"] == "likely",
            )
        })
        .collect()
}

#[test]
fn yaml_and_descriptions_give_the_same_cause_and_tables_no_other() {
    for fault in FAULTS.iter().filter(|fault| !fault.kinds.is_empty()) {
        let mut lab = Lab::new("AWS", Install::Ipi);
        (fault.write)(&mut lab);
        let asked = Asked::of(&lab);
        let read_back = |verb: &str, flags: &str| {
            let output = |kind: &str| {
                let command = format!("{verb} {kind} -A{flags}");
                format!("$ oc {command}\n{}", asked.out(&command))
            };
            let text: String = fault.kinds.split(',').map(output).collect();
            roots(&run(asked.0.path(), &["--json", "-"], text.as_bytes()).1)
        };
        let whole = roots(&run(asked.0.path(), &["--json", "gather.tar.gz"], b"").1);
        assert_eq!(whole[0].0, fault.rule);
        assert_eq!(
            read_back("get", " -o yaml"),
            whole,
            "{} as YAML",
            fault.rule
        );
        assert_eq!(
            read_back("describe", ""),
            whole,
            "{} as descriptions",
            fault.rule
        );
        let of_tables = read_back("get", " -o wide");
        assert!(
            of_tables
                .iter()
                .all(|(rule, is_sure)| rule == fault.rule || !is_sure),
            "{}: {of_tables:?}",
            fault.rule
        );
    }
}

#[test]
fn a_cause_that_is_ruled_out_gives_way_to_its_symptom() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.add(lab.degraded(
        "insights",
        25,
        "write /var/lib/insights: no space left on device",
    ));
    let asked = Asked::of(&lab);
    let verdict = |flags: &[&str]| run(asked.0.path(), &[flags, &["gather.tar.gz"]].concat(), b"");
    let first: Value = serde_json::from_str(&verdict(&["--json"]).1).unwrap();
    let fingerprint = first["findings"][0]["fingerprint"].as_str().unwrap();
    assert!(verdict(&[]).1.contains(&format!("--not {fingerprint}")));

    let (code, second, _) = verdict(&["--json", "--not", fingerprint]);
    assert_eq!(code, 1);
    assert_ne!(roots(&second)[0].0, first["findings"][0]["rule"]);
    assert!(
        verdict(&["--not", fingerprint])
            .1
            .contains("Not the cause: ")
    );
    assert!(
        verdict(&["--not", "abc"])
            .2
            .contains("No finding has the fingerprint abc.")
    );
}

#[test]
fn a_namespace_keeps_the_platforms_fault_that_its_application_follows_from() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.add(lab.silent_node("worker-a", 30));
    lab.add(lab.degraded("insights", 25, "The ledger is out of balance"));
    let refusal = "0/4 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }.";
    lab.add(
        lab.unscheduled_pod("shop", "cart", 20, refusal)
            .of_deployment("cart"),
    );
    let asked = Asked::of(&lab);
    let (code, json, _) = run(
        asked.0.path(),
        &["--json", "-n", "shop", "gather.tar.gz"],
        b"",
    );
    assert_eq!(
        (code, roots(&json)),
        (1, vec![("node-not-ready".to_owned(), false)])
    );
    assert!(json.contains("application-unschedulable") && !json.contains("operator-failing"));
}
