use std::collections::BTreeMap;

use model::{
    Event, Kind, Order,
    text::{
        go_error,
        words::{count, grouped},
    },
};
use report::Certainty;

use super::Pick;
use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        hypothesis::is_of_the_collector,
        naming, needs,
    },
    rules::Rule,
    signatures::Source,
    window::Window,
};

pub(crate) const RULE: Rule = Rule {
    name: "event-recorded",
    explanation: "In an answer: Warning events, or events that say why an object was evicted, scaled, drained or deleted. A cluster \
        keeps its events for three hours.",
    ..Rule::BASE
};

/// The reasons of events that tell of a decision, and why it was made.
pub(crate) const DECISIONS: [&str; 9] = [
    "DetectedUnhealthy",
    "Drain",
    "Evicted",
    "MachineDeleted",
    "Preempted",
    "Reboot",
    "ScaleDown",
    "SuccessfulRescale",
    "TaintManagerEviction",
];
/// These repeat what another record says better.
const ECHOES: [&str; 4] = ["BackOff", "OperatorStatusChanged", "ProbeError", "Rebooted"];
const MOST: usize = 100;

pub(crate) fn observe(case: &Case, pick: Pick, events: &[Event]) -> Vec<Draft> {
    let mut alike: BTreeMap<_, Vec<(&Event, Window)>> = BTreeMap::new();
    for event in events
        .iter()
        .filter(|event| !ECHOES.contains(&&*event.reason))
    {
        let Some(to) = case.cluster.time(event.last) else {
            continue;
        };
        let (window, about) = (
            Window {
                from: case.cluster.time(event.first).unwrap_or(to),
                to,
            },
            event.about(),
        );
        // Of an event that repeats, only the first and the last time are known.
        let is_then = pick.window.contains(window.from) || pick.window.contains(window.to);
        if is_then && pick.takes(&about, window) && !is_of_the_collector(&Clue::event(event, None))
        {
            alike
                .entry((
                    !pick.is_asked(&about),
                    !DECISIONS.contains(&&*event.reason),
                    &event.reason,
                    go_error::normalised(&event.message.text),
                ))
                .or_default()
                .push((event, window));
        }
    }
    alike
        .values()
        .take(MOST)
        .map(|events| draft(case, events))
        .collect()
}

fn draft(case: &Case, events: &[(&Event, Window)]) -> Draft {
    let (first, window) = events[0];
    let window = events.iter().fold(window, |all, (_, own)| Window {
        from: all.from.min(own.from),
        to: all.to.max(own.to),
    });
    let mut subjects: Vec<_> = events.iter().map(|(event, _)| event.about()).collect();
    subjects.order();
    subjects.dedup();
    let who = if let [only] = &subjects[..] {
        naming::in_sentence(only)
    } else {
        count(subjects.len(), naming::noun(&subjects[0]))
    };
    let times = events
        .iter()
        .map(|(event, _)| event.count)
        .fold(0, u32::saturating_add);
    let how_often = if times > 1 {
        format!("{} times", grouped(times))
    } else {
        "once".to_owned()
    };
    let (message, is_decision) = (&first.message.text, DECISIONS.contains(&&*first.reason));
    let title = format!(
        "{} for {who}: {}",
        first.reason,
        go_error::innermost(message, 100usize.saturating_sub(who.len()).max(50))
    );
    let nodes = subjects.iter().filter_map(|subject| {
        if subject.kind.is(Kind::Node) {
            Some(&*subject.name)
        } else {
            case.cluster.pod(subject)?.node.as_deref()
        }
    });
    let source = if first.kind == "Pod" {
        Source::Pod
    } else {
        Source::Resource
    };
    Draft::new(
        &RULE,
        title,
        format!(
            "It was recorded {how_often}: {}.",
            go_error::innermost(message, 400)
        ),
    )
    .certainty(if is_decision {
        Certainty::Established
    } else {
        Certainty::Symptom
    })
    .keyed([&first.reason])
    .keyed_by_error(&**message)
    .effect("This event was recorded")
    .quotes(events.iter().take(3).map(|(event, _)| &event.message))
    .clues(
        events
            .iter()
            .take(3)
            .map(|(event, _)| Clue::event(event, Some(source))),
    )
    .depends_on_if(
        subjects.len() == 1,
        Basis::DIRECT,
        nodes.map(Target::node).collect::<Vec<_>>(),
    )
    .depends_on(Basis::Usual { distance: 1 }, needs::of_error(message))
    .about(subjects.into_iter().take(20))
    .during(case, window)
}

#[cfg(test)]
mod tests {
    use crate::{rules::check::*, why::Question};

    #[test]
    fn a_pod_that_is_gone_has_its_eviction_on_record() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.list(
            "shop",
            "events",
            [lab.event(
                ["Pod", "shop", "cart-0"],
                90,
                "Evicted",
                "The node was low on resource: memory",
            )],
        );
        let answer = lab
            .why(Question::Object("Pod/shop/cart-0".to_owned().into()))
            .findings;
        assert_eq!(
            answer[0].title,
            "Evicted for pod cart-0: The node was low on resource: memory"
        );
    }
}
