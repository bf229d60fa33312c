use super::down_for;
use crate::components::Component;
use crate::rank::{
    hypothesis::{ended_before, weigh},
    wording,
};
use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    join::hosts::{Blocker, Host},
    rank::{clue::Clue, dependency::Target, explain},
    rules::Rule,
    signatures::{Mark, Signature},
};
use model::{
    Fidelity, Kind, ObjectRef, Phase, SourcedText,
    text::{go_error, time::MINUTE},
};
use report::Certainty;

use super::{
    Hosts, about, error_clues, machine_age, machine_grace, machines, oldest, quoting_phases,
    wording::*,
};

pub(crate) const RULE: Rule = Rule {
    name: "machine-error",
    explanation: "A Machine is stuck or Failed, and its controller says why in its status, its events or its log. \
        Machines with the same error are one finding. If a signature knows the error, the finding takes that \
        signature's name.",
    check,
    ..Rule::BASE
};

/// Why one host is stuck.
struct Reason<'c> {
    signature: Option<&'c Signature>,
    clues: Vec<Clue>,
}

/// Whether this rule speaks for the host. An error that is not worded as one counts if a signature knows it.
fn covers(case: &Case, host: &Host) -> bool {
    let is_silent = matches!(
        host.blocker,
        Some(Blocker::NoInstance | Blocker::PoweredOff | Blocker::NoStatus)
    );
    let is_like_one_with_error = || {
        case.hosts.iter().any(|known| {
            known.errors.iter().any(|error| !error.is_faint)
                && known.blocker == Some(Blocker::MachineError)
                && is_row_like(host, known)
        })
    };
    let is_row = host
        .machine
        .is_some_and(|machine| machine.meta.fidelity == Fidelity::Row);
    host.blocker == Some(Blocker::MachineError)
        || (is_silent
            && weigh(case, &error_clues(host), down_for(case, host))
                .best()
                .is_some())
        || (is_row
            && (is_silent || host.blocker == Some(Blocker::NeverAsked))
            && is_like_one_with_error())
}

/// The hosts with this blocker that no error explains.
pub(crate) fn silently_blocked<'a>(case: &'a Case, blocker: Blocker) -> Vec<&'a Host<'a>> {
    case.blocked(blocker)
        .into_iter()
        .filter(|host| !covers(case, host))
        .collect()
}

fn check(case: &Case) -> Vec<Draft> {
    let mut groups: BTreeMap<String, (Vec<&Host>, Reason)> = BTreeMap::new();
    let mut without_reason = Vec::new();
    for host in case.hosts.iter().filter(|host| covers(case, host)) {
        let Some((key, reason)) = reason(case, host) else {
            without_reason.push(host);
            continue;
        };
        let (hosts, known) = groups.entry(key).or_insert((
            Vec::new(),
            Reason {
                signature: reason.signature,
                clues: Vec::new(),
            },
        ));
        hosts.push(host);
        known.clues.extend(reason.clues.into_iter().take(1));
    }
    // A paste shows one Machine in full, and its siblings only as rows.
    for (hosts, _) in groups.values_mut() {
        let known = hosts[0];
        hosts.extend(without_reason.extract_if(.., |host| is_row_like(host, known)));
    }
    let unexplained = (!without_reason.is_empty())
        .then(|| about(failed_without_reason(&without_reason), &without_reason));
    groups
        .values()
        .map(|(hosts, reason)| draft(case, hosts, reason))
        .chain(unexplained)
        .collect()
}

fn is_row_like(host: &Host, known: &Host) -> bool {
    let pair = host.machine.zip(known.machine);
    pair.is_some_and(|(row, known)| {
        row.meta.fidelity == Fidelity::Row
            && row.phase == known.phase
            && row.is_master() == known.is_master()
    })
}

fn reason<'c>(case: &Case<'c>, host: &Host) -> Option<(String, Reason<'c>)> {
    let clues = error_clues(host);
    let down_for = down_for(case, host);
    if let Some(best) = weigh(case, &clues, down_for).best() {
        let signature = best.signature;
        let key = signature.group_of(&best.clues[0].message.text);
        let clues = best.clues.iter().copied().cloned().collect();
        return Some((
            format!("{} {}", signature.entry.name, key.unwrap_or_default()),
            Reason {
                signature: Some(signature),
                clues,
            },
        ));
    }
    let (_, clue) =
        host.errors.iter().zip(clues).find(|(error, clue)| {
            !error.is_faint && ended_before(case, clue, down_for).is_none()
        })?;
    Some((
        go_error::normalised(&without_name(&clue.message, host.name)),
        Reason {
            signature: None,
            clues: vec![clue],
        },
    ))
}

/// Controllers repeat the Machine's name at each level of an error.
fn without_name(error: &SourcedText, name: &str) -> String {
    error
        .text
        .replace(&format!("{name} error: "), "")
        .replace(&format!("{name}: "), "")
}

fn draft(case: &Case, hosts: Hosts, reason: &Reason) -> Draft {
    let mut clues = reason.clues.clone();
    clues
        .iter_mut()
        .zip(hosts)
        .for_each(|(clue, host)| clue.message.text = without_name(&clue.message, host.name));
    let has_masters = hosts.iter().any(|host| host.is_master());
    let draft = match reason.signature {
        Some(signature) => {
            let subjects: Vec<_> = machines(hosts)
                .map(|machine| ObjectRef::named(Kind::Machine, &machine.meta.name))
                .collect();
            let mut values = wording::describing(case, &subjects);
            values.extend(
                ["subjects", "affected"].map(|name| (name.to_owned(), some(hosts, "Machine"))),
            );
            values.insert("who".to_owned(), "the Machine controller".to_owned());
            let mut draft = wording::named_by(signature, &clues.iter().collect::<Vec<_>>(), values);
            let all = error_clues(hosts[0]);
            let weighing = weigh(case, &all, down_for(case, hosts[0]));
            draft.rivals = explain::rivals(case, &weighing, weighing.best(), &subjects);
            // The Machine's own state confirms what its controller logs.
            draft.finding.certainty = crate::rank::policy::certainty_of(
                signature,
                true,
                weighing.best().is_some_and(|best| weighing.has_rival(best)),
            );
            let cloud = crate::components::Component::CLOUD;
            draft.affects_if(
                signature.entry.breaks.contains(&cloud),
                [Target::Part(cloud), Target::Whole(cloud)],
            )
        }
        None => unknown_error(case, hosts, &clues),
    };
    let is_failed = machines(hosts).any(|machine| machine.phase == Phase::Failed);
    let is_lasting = reason
        .signature
        .is_some_and(|signature| !signature.entry.weak && !signature.has(Mark::MayPass));
    let grace = if is_failed {
        0
    } else if is_lasting {
        5 * MINUTE
    } else {
        machine_grace(case)
    };
    let draft = quoting_phases(draft, hosts).caution(has_masters.then_some(NEVER_DELETE_MASTERS));
    about(draft, hosts).aged(
        oldest(hosts.iter().map(|host| machine_age(case, host))),
        grace,
    )
}

fn unknown_error(case: &Case, hosts: Hosts, clues: &[Clue]) -> Draft {
    let error = clues.first().map_or("", |clue| &clue.message.text);
    let phase = machines(hosts)
        .next()
        .map_or("", |machine| machine.phase.label());
    let start = format!(
        "{} {} {phase}: ",
        some(hosts, "Machine"),
        verb(hosts, "is", "are")
    );
    let title = format!(
        "{start}{}",
        go_error::innermost(error, 120usize.saturating_sub(start.len()).max(40))
    );
    let summary = format!(
        "{} {} been stuck{}. The Machine controller's last error is: {}.",
        named(hosts),
        verb(hosts, "has", "have"),
        for_how_long(case, hosts),
        go_error::innermost(error, 330)
    );
    let is_failed = machines(hosts).any(|machine| machine.phase == Phase::Failed);
    Draft::new(&RULE, title, summary)
        .certainty(Certainty::Likely)
        .keyed_by_error(error)
        .quotes(clues.iter().map(|clue| &clue.message).take(3))
        .step(format!(
            "Fix what the error names, in the provider or in the MachineSet's \
            providerSpec, and watch the controller: `{CONTROLLER_LOG} --since=20m`"
        ))
        .step(is_failed.then(|| {
            "A Failed Machine is never retried. After the fix, delete each \
            Failed worker so that its MachineSet makes a new one."
                .to_owned()
        }))
        .caution(is_failed.then_some(DELETING_DESTROYS))
}

fn failed_without_reason(hosts: Hosts) -> Draft {
    let title = format!(
        "{} {} Failed",
        some(hosts, "Machine"),
        verb(hosts, "is", "are")
    );
    let summary = format!(
        "{} will not be retried. The input does not hold the reason, which is in each Machine's status.errorMessage.",
        named(hosts)
    );
    quoting_phases(Draft::new(&RULE, title, summary), hosts)
        .symptom()
        .step(format!("Read the error: `{}`", describe_machine(hosts)))
        .usually_depends_on([Target::Whole(Component::WORKERS)])
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn machines_with_one_unknown_error_are_one_finding() {
        on_platforms(Ipi, |mut lab| {
            for name in ["worker-c", "worker-d"] {
                lab.add(lab.machine(name, 40));
                lab.controller_error(
                    name,
                    3,
                    &format!("cannot launch: the rack of {name}9 is on strike"),
                );
            }
            let root = lab.has_root("machine-error", "is on strike");
            assert_eq!(
                root.subjects,
                ["Machine/lab-worker-c", "Machine/lab-worker-d"]
            );
            assert!(root.evidence[0].path.contains("machine-controller"));
        });
    }

    #[test]
    fn two_errors_stay_two_and_a_known_one_is_named() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.machine("worker-c", 50));
            lab.controller_error("worker-c", 3, "the rack is on strike");
            lab.add(
                lab.machine("worker-d", 2)
                    .set("status/phase", "Failed")
                    .set(
                        "status/errorMessage",
                        "user data secret w-user-data: secrets \"w-user-data\" not found",
                    ),
            );
            lab.has_roots(&["user-data-secret-missing", "machine-error"]);
        });
    }

    #[test]
    fn an_error_that_passed_or_is_young_is_no_alarm() {
        on_platforms(Ipi, |mut lab| {
            lab.controller_error("worker-a", 500, "the rack is on strike");
            lab.add(lab.machine("worker-c", 3));
            lab.controller_error("worker-c", 2, "the rack is on strike");
            lab.is_quiet();
        });
    }

    #[test]
    fn judges_the_authoritative_machine_of_either_api() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.working_host("worker-a", true);
        let machine = lab
            .object("cluster.x-k8s.io/v1beta2", "Machine", "lab-worker-b", 60)
            .set("metadata/resourceVersion", "5");
        let machine = machine.set("status/phase", "Failed").set(
            "status/deprecated/v1beta1/failureMessage",
            "the tape reel is jammed",
        );
        lab.add(machine.clone().set("metadata/namespace", "clusters-guest"));
        assert!(!lab.hosts().contains(&"lab-worker-b".to_owned()));
        lab.add(machine.set("metadata/namespace", "openshift-cluster-api"));
        lab.add(
            lab.machine("worker-b", 60)
                .set("metadata/resourceVersion", "9")
                .set("status/authoritativeAPI", "ClusterAPI"),
        );
        let steps = lab
            .has_root("machine-error", "the tape reel is jammed")
            .next_steps
            .concat();
        assert!(
            steps.contains("-n openshift-cluster-api") && !steps.contains("machine-api"),
            "{steps}"
        );
    }
}
