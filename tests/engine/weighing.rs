//! What must hold for any fault, and what a verdict says of the causes that lost.

use std::collections::BTreeSet;

use diagnose::signatures::Signatures;
use fastrand::Rng;
use model::Install;
use mustsee::Selection;
use synthetic::{Lab, faults::FAULTS};

use crate::support::*;

fn working() -> Lab {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.working_host("worker-a", true);
    lab.working_host("worker-b", true);
    lab
}

/// Errors that signatures know, so that each would be a cause if it still lasted.
const KNOWN_ERRORS: [&str; 4] = [
    "dial tcp: lookup api-int.demo.example.com on 192.0.2.53:53: no such host",
    "write /var/lib/data: no space left on device",
    "failed calling webhook \"check.example.com\": connection refused",
    "x509: certificate has expired or is not yet valid: current time 2025-03-10T05:00:00Z is after 2025-03-09T00:00:00Z",
];

fn add_error_of_the_past(lab: &mut Lab, random: &mut Rng) {
    let (error, age) = (
        KNOWN_ERRORS[random.usize(..KNOWN_ERRORS.len())],
        random.i64(90..300),
    );
    match random.u8(..4) {
        0 => lab.add(lab.event(["Node", "", &lab.host("master-2")], age, "Failed", error)),
        1 => lab.controller_error("master-2", age, error),
        2 => {
            let container = [
                "openshift-insights",
                "insights-operator",
                "insights-operator",
            ];
            lab.add(lab.pod(container[0], container[1]));
            (0..5)
                .rev()
                .for_each(|earlier| lab.log(container, age + earlier, 'E', error));
            lab.log(container, 0, 'I', "All is well");
        }
        _ => lab.add(lab.event(
            ["Pod", "openshift-must-gather-x7k2p", "must-gather-q8m2v"],
            1,
            "FailedCreatePodSandBox",
            error,
        )),
    }
}

#[test]
fn errors_that_have_ended_and_the_collectors_own_change_no_root_cause() {
    let mut random = Rng::with_seed(27);
    for fault in FAULTS {
        for _ in 0..3 {
            let mut lab = working();
            (0..4).for_each(|_| add_error_of_the_past(&mut lab, &mut random));
            (fault.write)(&mut lab);
            assert_eq!(
                roots(&lab.report()),
                [fault.rule],
                "{:#?}",
                titles(&lab.report())
            );
        }
    }
}

#[test]
fn two_unrelated_faults_are_both_found() {
    for (index, one) in FAULTS.iter().enumerate() {
        for other in &FAULTS[..index] {
            let mut lab = working();
            // The silent master runs the made-up pods, and would rightly explain them.
            if [one, other].iter().any(|fault| fault.kinds == "pods") && other.kinds == "nodes" {
                lab.add(lab.silent_node("worker-b", 30));
            } else {
                (other.write)(&mut lab);
            }
            (one.write)(&mut lab);
            assert_eq!(
                BTreeSet::from_iter(roots(&lab.report())),
                BTreeSet::from([one.rule, other.rule])
            );
        }
    }
}

/// A Machine whose controller names a quota, and before that a lack of capacity.
fn with_two_errors() -> Lab {
    let mut lab = working();
    lab.add(lab.machine("worker-new", 28));
    lab.controller_error(
        "worker-new",
        6,
        "InsufficientInstanceCapacity: We currently do not have sufficient m6i.xlarge capacity",
    );
    lab.controller_error("worker-new", 2, "VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 32");
    lab
}

#[test]
fn the_cause_that_lost_is_an_alternative_and_wins_once_the_first_is_ruled_out() {
    let mut engine = engine_with(&[("gather.tar", &with_two_errors().tar())]);
    let first = engine.report(&Selection::Newest).unwrap();
    assert_eq!(roots(&first), ["provider-quota-exceeded"]);
    let (cause, alternative) = (&first.findings[0], &first.findings[0].alternatives[0]);
    assert_eq!(cause.certainty, report::Certainty::Likely);
    assert!(
        alternative.evidence[0]
            .quote
            .contains("InsufficientInstanceCapacity")
    );
    assert!(plain(&first).contains(&format!("Also weighed\n    - {}", alternative.title)));

    engine.focus.ruled_out.insert(cause.fingerprint.clone());
    let second = engine.report(&Selection::Newest).unwrap();
    assert_eq!(roots(&second), ["provider-capacity-exhausted"]);
    assert_eq!(second.findings[0].fingerprint, alternative.fingerprint);
    assert!(
        second.findings[0]
            .alternatives
            .iter()
            .any(|one| one.why_not == "You have ruled it out.")
    );
}

#[test]
fn a_silent_node_has_three_open_causes_each_with_its_test() {
    let mut lab = working();
    lab.add(lab.silent_node("worker-a", 2));
    let root = lab.report().findings.remove(0);
    assert_eq!(root.alternatives_heading(), "The cause is one of these");
    assert_eq!(
        root.alternatives
            .iter()
            .filter(|one| one.is_open() && one.test.is_some())
            .count(),
        3
    );
}

#[test]
fn each_example_of_a_signature_gives_that_signature_when_it_is_pasted() {
    let mut engine = mustsee::Engine::default();
    let mut missed = Vec::new();
    for signature in Signatures::built_in()
        .iter()
        .filter(|one| !one.has(diagnose::signatures::Mark::AdvisesOnPanic))
    {
        let entry = &signature.entry;
        for example in &entry.examples {
            let line = format!("E0310 09:58:00.000000       1 main.go:42] {example}\n");
            engine.clear();
            engine.read(
                &[mustsee::Input::from_bytes("pasted", line.as_bytes())],
                &|_| {},
            );
            let report = engine.report(&Selection::Newest).unwrap();
            let is_named = |finding: &report::Finding| {
                finding.rule == entry.name
                    || diagnose::rules::all()
                        .any(|rule| rule.name == finding.rule && finding.certainty.is_sure())
            };
            if !report.findings.iter().any(is_named) {
                missed.push(format!("{}: {:?}: {example}", entry.name, roots(&report)));
            }
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}
