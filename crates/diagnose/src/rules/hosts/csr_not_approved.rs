use crate::components::Component;
use crate::{
    Case, Draft,
    join::hosts::{
        Blocker, Host, Waiting,
        approver::{Check, Health, Test},
    },
    rank::dependency::{Basis, Target},
    rules::Rule,
    signatures::Source,
};
use model::text::go_error;
use report::Certainty;

use super::{Hosts, quoting_csrs, quoting_phases, waits, while_waiting, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "csr-not-approved",
    explanation: "A kubelet's CSR has been Pending for 5 minutes for none of the usual reasons. If it passes every \
        check that can be replayed, the approver itself is the suspect.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let (of_kubelets, of_others) = case
        .blocked(Blocker::Unapproved)
        .into_iter()
        .partition(|host| host.waiting.as_ref().is_none_or(is_a_kubelets));
    [of_kubelets, of_others]
        .into_iter()
        .flat_map(|hosts| while_waiting(hosts, |hosts| draft(case, hosts)))
        .collect()
}

fn is_a_kubelets(waiting: &Waiting) -> bool {
    waiting.csr.is_from_a_kubelet() && !waiting.has_strange_contents()
}

/// The failed check that would outlast the approver's own trouble.
fn refusal<'a>(case: &Case, host: &'a Host) -> Option<&'a Check> {
    let failure = host.waiting.as_ref()?.replay.own_failure()?;
    let is_waived = failure.test >= Test::MachineByNodeRef
        && host.may_be_renewing(case.cluster, &case.approver);
    (failure.test != Test::Window && !is_waived).then_some(failure)
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let health = case.approver.health();
    let is_down = !matches!(health, Health::Running | Health::Unknown);
    let failure = hosts.iter().find_map(|host| refusal(case, host));
    let may_renew = failure.is_none()
        && hosts
            .iter()
            .any(|host| host.may_be_renewing(case.cluster, &case.approver));
    let passes = is_down || waits(hosts).all(|waiting| waiting.replay.passes());
    let is_from_kubelets = waits(hosts).all(is_a_kubelets);
    let named_hosts: Vec<_> = hosts
        .iter()
        .copied()
        .filter(|host| !host.name.is_empty())
        .collect();
    let whom = if named_hosts.is_empty() {
        hosts
    } else {
        &named_hosts
    };
    let (title, reason) = match failure {
        Some(check) => (
            format!(
                "The approver refuses the CSRs of {}: {}",
                some(whom, "host"),
                describe_check(check).1
            ),
            format!("A check fails: {}.", describe_check(check).1),
        ),
        None if passes => {
            let whom = some(whom, "host");
            let (title, reason) = match health {
                Health::NoPod => (
                    format!("The approver has no pod, so the CSRs of {whom} stay Pending"),
                    "Its Deployment is scaled to zero or cannot create one.",
                ),
                Health::NotReady => (
                    format!("The approver is not running, so the CSRs of {whom} stay Pending"),
                    "Its pod is not ready.",
                ),
                Health::SwitchedOff(_) => (
                    format!(
                        "The approver's client approval is switched off, so the CSRs of {whom} stay Pending"
                    ),
                    "Its ConfigMap machine-approver-config sets nodeClientCert.disabled.",
                ),
                Health::Running | Health::Unknown => (
                    format!(
                        "The CSRs of {whom} pass every check, yet the approver has not approved them"
                    ),
                    "The approver is stuck, cannot reach the API, or has client approval switched off.",
                ),
            };
            (title, reason.to_owned())
        }
        None => (
            if named_hosts.is_empty() {
                "Hosts ask to join, and their CSRs stay Pending".to_owned()
            } else {
                format!("The CSRs of {} stay Pending", some(whom, "host"))
            },
            "The input lacks what the approver compares, so it does not show which check fails."
                .to_owned(),
        ),
    };
    let logs = || {
        case.cluster
            .logs
            .iter()
            .filter(|log| log.source.is("machine-approver-controller"))
    };
    let last_error = logs()
        .flat_map(|log| case.recent_errors(log))
        .find(|line| line.level >= model::Level::Error)
        .map(|line| &line.message);
    let draft = Draft::new(
        &RULE,
        title,
        format!(
            "{} {} waited{}. {reason}",
            named(whom),
            verb(whom, "has", "have"),
            waited(hosts)
        ),
    )
    .effect("These CSRs stay Pending")
    .keyed(failure.map(|check| describe_check(check).0))
    .and(may_renew.then(|| RENEWALS_NEED_NO_MACHINE.to_owned()))
    .and(window_closed(case, hosts))
    .quotes(if let Health::SwitchedOff(line) = health {
        Some(&line.message)
    } else {
        None
    })
    .certainty(
        if failure.is_some() || matches!(health, Health::NoPod | Health::SwitchedOff(_)) {
            Certainty::Established
        } else {
            Certainty::Symptom
        },
    )
    .and(last_error.map(|error| {
        format!(
            "Its last error is: {}.",
            go_error::innermost(&error.text, 200)
        )
    }))
    .quotes(last_error);
    quoting_phases(quoting_csrs(draft, hosts), hosts)
        .clues(
            logs()
                .flat_map(|log| case.log_clues(log, Source::Pod))
                .map(|clue| clue.nearby()),
        )
        .caution(if is_from_kubelets {
            APPROVE_ONLY_KNOWN
        } else {
            "Do not approve a CSR that no kubelet filed: it gives its author a Node's rights."
        })
        .step(format!(
            "See whether the approver runs, and what it says: `oc -n \
            openshift-cluster-machine-approver get pods` `{APPROVER_LOG} --since=1h`"
        ))
        .step(if is_from_kubelets {
            approve("To let the hosts in meanwhile", hosts)
        } else {
            None
        })
        .depends_on(
            Basis::Shared,
            is_from_kubelets.then_some(Target::Part(Component::APPROVER)),
        )
        .usually_depends_on((!passes).then_some(Target::Part(Component::WORKERS)))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_csr_that_passes_every_check_points_at_the_approver() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-c", 30));
            lab.add(lab.client_csr("lab-worker-c", 1));
            lab.is_quiet();
            lab.add(lab.client_csr("lab-worker-c", 16));
            lab.has_root("csr-not-approved", "pass every check");
            lab.add(lab.crashing_pod("openshift-cluster-machine-approver", "machine-approver", 9));
            assert_eq!(lab.chain(), ["container-crash-loop", "csr-not-approved"]);
        });
    }

    #[test]
    fn a_dead_approver_stays_the_cause_after_the_window_closes() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.provisioned("worker-c", 300));
            lab.add(lab.client_csr("lab-worker-c", 9));
            lab.add(lab.crashing_pod("openshift-cluster-machine-approver", "machine-approver", 9));
            assert!(
                lab.has_roots(&["container-crash-loop"])[1]
                    .summary
                    .contains("window of 2 h has closed")
            );
        });
    }

    #[test]
    fn a_csr_from_an_ordinary_user_is_never_offered_for_approval() {
        on_platforms(Upi, |mut lab| {
            lab.add(
                lab.client_csr("new", 8)
                    .set("spec/username", "someone")
                    .set("metadata/name", "csr-odd"),
            );
            assert!(
                lab.has_root("csr-not-approved", "comes from someone")
                    .next_steps
                    .iter()
                    .all(|step| !step.contains("csr-odd"))
            );
            lab.add(lab.client_csr("new", 12).set("metadata/name", "csr-real"));
            assert!(
                lab.has_root("csr-needs-approval", "UPI").next_steps[0]
                    .ends_with("approve csr-real`")
            );
        });
    }

    #[test]
    fn a_csr_with_strange_contents_is_never_offered_for_approval() {
        on_platforms(Ipi, |mut lab| {
            let never_approves = |lab: &Lab| {
                let findings = lab.findings();
                assert!(
                    findings
                        .iter()
                        .any(|one| one.summary.contains("not those that a kubelet asks for"))
                );
                assert!(
                    findings
                        .iter()
                        .flat_map(|one| &one.next_steps)
                        .all(|step| !step.contains("certificate approve"))
                );
            };
            lab.add(lab.provisioned("worker-c", 30));
            let sound = lab.client_csr("lab-worker-c", 16);
            let usages = [
                "digital signature",
                "key encipherment",
                "client auth",
                "server auth",
            ];
            let greedy = sound.clone().set("spec/usages", usages);
            lab.add(greedy.clone());
            never_approves(&lab);
            let subject = json!({"commonName": "system:other:lab-worker-c", "organization": ["system:nodes"]});
            lab.add(sound.set("spec/request", subject));
            never_approves(&lab);
            lab.add(greedy);
            lab.add(lab.machine("worker-c", 30));
            never_approves(&lab);
        });
    }

    #[test]
    fn a_possible_renewal_follows_from_a_dead_approver() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.serving_csr("lab-worker-a", Lab::address("worker-a"), 20));
            lab.add(lab.crashing_pod("openshift-cluster-machine-approver", "machine-approver", 9));
            assert!(
                lab.has_roots(&["container-crash-loop"])[1]
                    .summary
                    .contains("may be a renewal")
            );
            lab.add(
                lab.node("worker-a")
                    .set("metadata/creationTimestamp", lab.ago(21)),
            );
            assert!(lab.chain().contains(&"csr-needs-approval".to_owned()));
        });
    }

    #[test]
    fn a_refusal_is_read_in_the_words_of_any_release() {
        with_snapshot(|| {
            for words in ["for node", "with InternalDNS matching"] {
                let line = format!(
                    "E0310 09:58:00.1 1 csr_check.go:9] csr-k7x2p: failed to find machine {words} w-7, cannot approve\n"
                );
                assert!(
                    pasted(&line, &["csr-needs-approval"])[0]
                        .summary
                        .starts_with("w-7 has")
                );
            }
        });
    }
}
