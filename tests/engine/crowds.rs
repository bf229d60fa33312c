use crate::support::*;

#[test]
fn thousands_of_crashing_pods_make_a_short_verdict_that_can_be_saved() {
    let letters = |number: usize| {
        number
            .to_string()
            .bytes()
            .map(|digit| char::from(digit + 49))
            .collect::<String>()
    };
    let row = |number| {
        format!(
            "openshift-n{0}   app{0}-0   0/1   CrashLoopBackOff   9 (1m ago)   2h\n",
            letters(number)
        )
    };
    let table = "NAMESPACE   NAME   READY   STATUS   RESTARTS   AGE\n".to_owned()
        + &(0..1200).map(row).collect::<String>();
    let report = read("pods.txt", table);
    assert_eq!(report.findings.len(), 21);
    assert!(
        titles(&report)
            .iter()
            .any(|title| title.starts_with("1180 more findings"))
    );
    let json = serde_json::to_vec(&report).unwrap();
    assert_eq!(read("saved", &*json).findings, report.findings);
}

#[test]
fn a_message_of_many_thousand_lines_is_read() {
    let message = "XDegraded: failed Y\n".repeat(10_000);
    let condition = serde_json::json!({"type": "Degraded", "status": "True", "message": message});
    let operator = serde_json::json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterOperator",
        "metadata": {"name": "dns"}, "status": {"conditions": [condition]}});
    assert_eq!(roots(&read("dns.json", operator.to_string())).len(), 1);
}

#[test]
fn loose_files_have_a_limit() {
    let files: Vec<(String, &str)> = (0..10_050)
        .map(|number| {
            (
                format!("d/{number}"),
                "apiVersion: v1\nkind: Thing\nmetadata:\n  name: a\n",
            )
        })
        .collect();
    assert!(complaints("many.tar", tar_of(&files)).contains("over 10000 belong to no gather"));
}
