//! `why`, `cat`, and `grep` in a range of time.

use model::Install;
use serde_json::Value;
use synthetic::Lab;

use crate::Asked;

fn working() -> Lab {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.working_host("worker-a", true);
    lab
}

fn with_failing_logins() -> Lab {
    let mut lab = working();
    lab.add(lab.degraded(
        "authentication",
        25,
        "write /var/lib/oauth: no space left on device",
    ));
    lab
}

#[test]
fn a_pod_that_is_gone_is_explained_by_a_normal_event() {
    let mut lab = working();
    let event = lab.event(
        ["Pod", "shop", "cart-0"],
        90,
        "Preempted",
        "Preempted by pod shop/till-0 on node lab-worker-a",
    );
    lab.list(
        "shop",
        "events",
        [event
            .set("type", "Normal")
            .set("metadata/namespace", "shop")],
    );
    let answer: Value =
        serde_json::from_str(&Asked::of(&lab).out("why pod/cart-0 -n shop --json")).unwrap();
    assert_eq!(
        answer["findings"][0]["title"],
        "Preempted for pod cart-0: Preempted by pod shop/till-0 on node lab-worker-a"
    );
}

#[test]
fn the_exit_code_tells_a_fault_from_none_and_from_a_question_that_is_not_understood() {
    let asked = Asked::of(&with_failing_logins());
    let codes = [
        "why can't~log~in",
        "why dns",
        "why bananas",
        "why --at noon",
    ]
    .map(|command| asked.run(command).0);
    assert_eq!(codes, [1, 0, 2, 2]);
    assert!(
        asked
            .out("why dns")
            .contains("Operator dns is available and not degraded")
    );
    assert!(
        asked
            .lines("describe node lab-worker-a")
            .contains(&"History: mustsee why node/lab-worker-a".to_owned())
    );
}

#[test]
fn a_cause_that_is_ruled_out_is_not_the_answer() {
    let asked = Asked::of(&with_failing_logins());
    let first = |flags: &str| {
        let answer = asked.run(&format!("why login --json{flags}")).1;
        serde_json::from_str::<Value>(&answer).unwrap()["findings"][0].take()
    };
    let cause = first("");
    let second = first(&format!(
        " --not {}",
        cause["fingerprint"].as_str().unwrap()
    ));
    assert_ne!(cause["rule"], "no-space-left");
    assert_eq!(second["rule"], "no-space-left");
}

#[test]
fn cat_prints_the_lines_of_a_file_with_credentials_masked() {
    let mut lab = working();
    lab.file("notes/plan.txt", "one\npassword=hunter22\nthree\nfour\n");
    let asked = Asked::of(&lab);
    assert_eq!(
        asked.lines("cat plan.txt --lines 2-3"),
        ["password=[redacted]", "three"]
    );
    assert!(asked.error("cat absent.txt").contains("no such file"));
}

#[test]
fn grep_keeps_to_a_range_of_time() {
    let mut lab = working();
    for age in [90, 60, 30] {
        lab.log(["shop", "cart", "cart"], age, 'I', &format!("tick {age}"));
    }
    let found = Asked::of(&lab).lines("grep tick --since-time 08:45 --until-time 09:15");
    assert!(
        matches!(&found[..], [only] if only.ends_with("tick 60")),
        "{found:?}"
    );
}
