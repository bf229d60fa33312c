use crate::support::*;

#[test]
fn thousands_of_crashing_pods_make_a_short_verdict_that_can_be_saved() {
    let letters = |number: usize| number.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let row =
        |number| format!("openshift-n{0}   app{0}-0   0/1   CrashLoopBackOff   9 (1m ago)   2h\n", letters(number));
    let table =
        "NAMESPACE   NAME   READY   STATUS   RESTARTS   AGE\n".to_owned() + &(0..1200).map(row).collect::<String>();
    let report = read("pods.txt", table);
    assert_eq!(report.findings.len(), 21);
    assert!(titles(&report).iter().any(|title| title.starts_with("1180 more findings")));
    assert_eq!(read("saved.json", serde_json::to_vec(&report).unwrap()).findings, report.findings);
}
