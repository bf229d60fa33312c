//! Fingerprints of whole diagnoses.

use model::text::time::Time;
use report::fingerprint::*;

use crate::rules::check::*;

fn of_root(lab: &Lab) -> String {
    let findings = lab.findings();
    assert!(findings[0].is_root_cause());
    findings[0].fingerprint.clone()
}

#[test]
fn the_hash_never_changes() {
    assert_eq!(
        fingerprint("container-panic", &["dns".to_owned()]),
        "ce8e38a42b2e"
    );
}

#[test]
fn one_cause_is_the_same_on_other_hosts_platforms_and_days() {
    let stuck = |mut lab: Lab, hosts: &[&str], error: &str| {
        for host in hosts {
            lab.add(lab.machine(host, 40));
            lab.controller_error(host, 3, &error.replace("HOST", &lab.host(host)));
        }
        of_root(&lab)
    };
    let elsewhere = || Lab::named("zoo", Time(1_600_000_000), "GCP", Ipi);
    let strike = stuck(
        Lab::new("AWS", Ipi),
        &["worker-c"],
        "AWS rack a.example.com of HOST is on strike",
    );
    assert_eq!(
        strike,
        stuck(
            elsewhere(),
            &["lion", "zebra"],
            "GCP rack bb.example.org of HOST is on strike"
        )
    );
    assert_ne!(
        strike,
        stuck(
            elsewhere(),
            &["lion"],
            "GCP rack bb.example.org of HOST is on fire"
        )
    );
}

#[test]
fn panics_differ_by_function_and_not_by_line() {
    let panic_in = |platform: &str, function: &str, line: u32| {
        let mut lab = Lab::new(platform, Ipi);
        let frame = format!(
            "github.com/openshift/dns/pkg/zone.{function}(0x1)\n\t/src/pkg/zone/zone.go:{line} +0x1"
        );
        let trace =
            format!("panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\n{frame}\n");
        lab.raw_log(["openshift-dns", "dns", "dns"], "previous", &trace);
        lab.add(lab.crashing_pod("openshift-dns", "dns", line));
        of_root(&lab)
    };
    assert_eq!(panic_in("AWS", "merge", 12), panic_in("Azure", "merge", 31));
    assert_ne!(panic_in("AWS", "merge", 12), panic_in("AWS", "split", 12));
}
