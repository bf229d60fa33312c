use std::collections::BTreeSet;

use model::{
    Log, ObjectRef,
    failure::Mode,
    is_platform_namespace,
    text::{
        go_error,
        time::{MINUTE, duration},
        words::{count, grouped, list, shell},
    },
};
use report::Certainty;

use crate::{
    Case,
    components::Component,
    join::{
        addresses::Owner,
        repeats::{self, Repeating},
    },
    rank::{
        clue::Clue,
        dependency::Basis,
        draft::{Draft, Significance},
        hypothesis::weigh,
        needs,
        policy::Depth,
    },
    rules::{Rule, applications::of_application},
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "error-persists",
    explanation: "Pods that are Ready have logged one error for five minutes, and still do. It is a fault if two of these hold: it began well after their \
 start, it gives a grave reason such as rejected credentials, and a signature knows its cause. Any other error that repeats counts only in \
        the chain of a failure.",
    check,
    ..Rule::BASE
};

const LEAST_FOR_AN_ALARM: u32 = 5;

fn check(case: &Case) -> Vec<Draft> {
    // The rules for pods read the logs of those that fail.
    let is_of_a_sound_pod = |log: &&Log| {
        log.source
            .pod_id()
            .and_then(|id| case.cluster.pod(&id))
            .is_some_and(|pod| {
                !pod.is_finished() && crate::join::pods::troubles(case, pod).is_empty()
            })
    };
    let all = repeats::in_logs(case, case.cluster.logs.iter().filter(is_of_a_sound_pod));
    all.iter()
        .filter_map(|repeating| {
            Some(draft(case, repeating).significance(significance(case, repeating)?))
        })
        .collect()
}

/// None for an error that is looked at only when a failure leads to its log.
fn significance(case: &Case, repeating: &Repeating) -> Option<Significance> {
    let log = repeating.lines[0].0;
    let namespace = log.source.namespace.as_deref().unwrap_or_default();
    let has_lasted =
        repeating.count >= LEAST_FOR_AN_ALARM && repeating.age.is_none_or(|age| age >= 5 * MINUTE);
    let is_known = || {
        let clues = clues(repeating);
        weigh(case, &clues, None)
            .best()
            .is_some_and(|best| Depth::of(best.signature) == Depth::Cause)
    };
    let mode = repeating.failure.mode;
    // Any two of these make it a fault. A full disk needs no second.
    let signs = [
        repeating.has_onset,
        repeating.is_grave(),
        has_lasted && mode.is_reason() && is_known(),
    ];
    if has_lasted && (mode == Mode::NoSpace || signs.iter().filter(|&&holds| holds).count() >= 2) {
        return Some(Significance::Fault);
    }
    let is_of_a_name = matches!(mode, Mode::Unresolved | Mode::Untrusted | Mode::WrongName);
    if has_lasted && repeating.has_onset && (is_of_a_name || repeating.leaves_the_cluster(case)) {
        return Some(Significance::Hint);
    }
    if is_platform_namespace(namespace) {
        return None;
    }
    // An application's log is often too short to show an onset.
    if repeating.is_grave()
        && repeating.count >= LEAST_FOR_AN_ALARM
        && log
            .first_time
            .zip(log.last_time)
            .and_then(|(first, last)| last.since(first))
            .is_none_or(|span| span < 15 * MINUTE)
    {
        return Some(Significance::Hint);
    }
    let peer = repeating.failure.peer.as_ref()?;
    matches!(
        case.addresses.owner(peer, namespace),
        Some(Owner::Service(_))
    )
    .then_some(Significance::Common)
}

pub(crate) fn draft(case: &Case, repeating: &Repeating) -> Draft {
    let (log, line) = repeating.lines[0];
    let pods: BTreeSet<ObjectRef> = repeating
        .lines
        .iter()
        .filter_map(|(log, _)| log.source.pod_id())
        .collect();
    let workloads: BTreeSet<&str> = pods
        .iter()
        .map(|id| case.cluster.pod(id).map_or(&*id.name, |pod| pod.workload()))
        .collect();
    let names: Vec<&str> = workloads.iter().copied().collect();
    let (who, failure) = (list(&names, 2), &repeating.failure);
    let is_outside = repeating.leaves_the_cluster(case);
    let title = match &failure.peer {
        Some(peer) if failure.mode.is_lost_call() && peer.port == Some(53) => {
            format!("The DNS server {} does not answer {who}", peer.host)
        }
        Some(peer) if failure.mode.is_lost_call() => format!(
            "{who} cannot reach {}",
            server(case, repeating).unwrap_or_else(|| peer.to_string())
        ),
        _ => format!(
            "{who} keeps failing: {}",
            go_error::innermost(
                &line.message.text,
                100usize.saturating_sub(who.len()).max(50)
            )
        ),
    };
    let lasting = match repeating.until {
        Some(until) => format!(", last at {}", until.spoken()),
        None => format!(
            "{}, and still {}",
            repeating
                .age
                .map(|age| format!(" in the last {}", duration(age)))
                .unwrap_or_default(),
            if pods.len() == 1 { "does" } else { "do" }
        ),
    };
    let summary = format!(
        "{} logged it {} times{lasting}: {}.",
        count(pods.len(), "pod"),
        grouped(repeating.count),
        go_error::innermost(&line.message.text, 350)
    );
    let namespace = log.source.namespace.as_deref().unwrap_or_default();
    let draft = if is_platform_namespace(namespace) {
        Draft::new(&RULE, title, summary).warning()
    } else {
        of_application(&RULE, title, summary)
    };
    let remedy = match &failure.peer {
        Some(peer) if is_outside => format!(
            "The way leaves the cluster here. See whether {} is up, and whether a firewall or a proxy stands before it.",
            shell(&peer.host)
        ),
        _ => "Put right what the error names.".to_owned(),
    };
    let shared_key = failure.shared_key();
    let is_of_dns = repeating
        .namespaces()
        .iter()
        .any(|namespace| case.namespaces.component_in(namespace) == Some(Component::DNS));
    draft
        // A server outside that stopped answering is as far as the input goes.
        .certainty(if is_outside && repeating.has_onset {
            Certainty::Likely
        } else {
            Certainty::Symptom
        })
        .and(
            repeating
                .has_onset
                .then(|| "Its log had been running without it before.".to_owned()),
        )
        .about(pods.iter().take(20).cloned())
        .keyed(if shared_key.is_some() {
            Vec::new()
        } else {
            names
        })
        .keyed_by_error(&*line.message.text)
        .effect("This error repeats")
        .quotes(
            repeating
                .lines
                .iter()
                .take(3)
                .map(|(_, line)| &line.message),
        )
        .clues(clues(repeating))
        .step(remedy)
        .depends_on_if(
            !is_outside && !is_of_dns,
            Basis::DIRECT,
            needs::of_error(&line.message.text),
        )
        .aged(repeating.age, 0)
        .until(repeating.until)
}

fn clues(repeating: &Repeating) -> Vec<Clue> {
    repeating
        .lines
        .iter()
        .take(8)
        .map(|(log, line)| Clue::line(log, line, Some(Source::Pod)))
        .collect()
}

/// `Service shop/cart`, if the peer is one.
fn server(case: &Case, repeating: &Repeating) -> Option<String> {
    let namespace = repeating.lines[0].0.source.namespace.as_deref()?;
    match case
        .addresses
        .owner(repeating.failure.peer.as_ref()?, namespace)?
    {
        Owner::Service(service) => Some(format!("Service {}", service.key())),
        Owner::Node(node) => Some(format!("Node {}", node.name)),
        Owner::Route(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_ready_pod_is_at_fault_if_a_grave_error_began_late_and_lasts() {
        let error = "write /data/wal: too many open files";
        let logging = |minutes: std::ops::Range<i64>| {
            let mut lab = Lab::new("AWS", Ipi);
            lab.sound_pod_logging("openshift-monitoring", "thanos", minutes, error);
            lab
        };
        logging(0..30).has_root("too-many-open-files", "Thanos");
        // It has been there from the start, or has ended.
        logging(0..120).is_quiet();
        logging(30..60).is_quiet();
        let mut lab = Lab::new("AWS", Ipi);
        lab.sound_pod_logging(
            "shop",
            "web",
            0..30,
            "login for user bob: authentication failed",
        );
        lab.is_quiet();
    }
}
