use model::{
    Kind, ObjectRef, SourcedText, Status,
    text::{
        self,
        excerpt::clip,
        go_error,
        time::{Time, duration},
    },
};

use super::Pick;
use crate::{
    Case, Draft,
    components::Component,
    join::timeline::{self, Flip},
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        needs,
    },
    rules::Rule,
    signatures::Source,
    window::Window,
};

pub(crate) const RULE: Rule = Rule {
    name: "operator-failed",
    explanation: "In an answer: a ClusterOperator was unavailable or degraded for a time, and has recovered. Failures that began \
        during the install count only in a question about that operator.",
    ..Rule::BASE
};

/// When the first version was rolled out in full.
pub(crate) fn installed(case: &Case) -> Option<Time> {
    let first = case
        .cluster
        .version()?
        .history
        .iter()
        .rfind(|update| update.completed)?;
    first.finished.or(first.started)
}

pub(crate) fn observe(case: &Case, pick: Pick) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for ((name, condition), flips) in &timeline::histories(case.cluster) {
        let (state, bad) = match *condition {
            "Available" => ("unavailable", Status::False),
            "Degraded" => ("degraded", Status::True),
            _ => continue,
        };
        let id = ObjectRef::named(Kind::Operator, name);
        for pair in flips
            .windows(2)
            .filter(|pair| pair[0].status == bad && pair[1].status != bad)
        {
            let window = Window {
                from: pair[0].time,
                to: pair[1].time,
            };
            let is_after_install = installed(case).is_some_and(|installed| window.from > installed);
            if pick.takes(&id, window) && (is_after_install || pick.is_asked(&id)) {
                drafts.push(draft(case, &id, state, &pair[0], window));
            }
        }
    }
    drafts
}

fn draft(case: &Case, id: &ObjectRef, state: &str, flip: &Flip, window: Window) -> Draft {
    let (name, message) = (&*id.name, text::unescape(flip.message));
    let first_line = message.lines().next().unwrap_or_default();
    let title = format!(
        "{name} was {state} for {}{}",
        duration(window.length()),
        go_error::gist(first_line, 70)
    );
    let summary = if message.is_empty() {
        "Its message is not on record.".to_owned()
    } else {
        format!("It said: {}", clip(&message, 450))
    };
    let part = Component::of_operator(name)
        .filter(|component| component.description().reports_health && state == "unavailable");
    // A transition that a log tells of is kept without its line's text.
    let last_word = case.cluster.operators.get(name).and_then(|operator| {
        operator
            .conditions
            .iter()
            .find(|one| one.since.at == Some(window.to))
    });
    Draft::new(&RULE, title, summary)
        .symptom()
        .about([id.clone()])
        .keyed([name, state])
        .keyed_by_error(first_line)
        .quote(flip.place, text::excerpt::head(first_line, 80))
        .places(last_word.map(|condition| &condition.place))
        .clues(Clue::parts(
            SourcedText {
                text: message.clone(),
                place: flip.place.clone(),
            },
            Source::Operator,
        ))
        .affects(
            [Target::operator(name)]
                .into_iter()
                .chain(part.map(Target::Part)),
        )
        .depends_on(
            Basis::Named,
            text::names(&message)
                .filter(|word| case.cluster.nodes.get(word).is_some())
                .map(Target::node),
        )
        .depends_on(Basis::DIRECT, needs::of_error(&message))
        .dependencies(needs::of_operator(
            name,
            &message.lines().collect::<Vec<_>>(),
        ))
        .during(case, window)
}

#[cfg(test)]
pub(crate) mod tests {
    use crate::{rules::check::*, why::Question};

    /// The cloud's resolver did not answer from 80 to 60 minutes ago, and the console was unavailable meanwhile.
    pub(crate) fn after_an_outage() -> Lab {
        let mut lab = Lab::new("AWS", Ipi);
        for workload in ["dns-a", "dns-b"] {
            let pod = ["openshift-dns", workload, "dns"];
            lab.add(lab.pod("openshift-dns", workload));
            lab.log(pod, 500, 'I', "started");
            (60..80).rev().for_each(|age| {
                lab.log(
                    pod,
                    age,
                    'E',
                    "a.example.com. A: read udp 10.128.0.5:4000->192.0.2.53:53: i/o timeout",
                )
            });
        }
        let change = "Status for clusteroperator/console changed: Available changed from True to False (\"dial tcp: lookup a.example.com on 172.30.0.10:53: server misbehaving\")";
        lab.list(
            "default",
            "events",
            [lab.event(
                ["Deployment", "default", "console"],
                78,
                "OperatorStatusChanged",
                change,
            )
            .set("type", "Normal")],
        );
        lab.add(
            lab.operator("console")
                .condition(lab.condition("Available", "True", 59, "")),
        );
        lab
    }

    #[test]
    fn an_outage_that_is_over_has_its_cause_above_it() {
        let lab = after_an_outage();
        let answer = lab.why(Question::Time(lab.ago(70), lab.ago(70))).findings;
        assert_eq!(
            answer[0].title,
            "The DNS server 192.0.2.53 does not answer dns-a and dns-b"
        );
        assert_eq!(
            (answer[0].since, answer[0].until),
            (Some(lab.ago(79)), Some(lab.ago(60)))
        );
        assert!(
            answer
                .last()
                .unwrap()
                .title
                .starts_with("console was unavailable for 19 min"),
            "{answer:#?}"
        );
        assert_eq!(
            answer.iter().filter(|one| one.caused_by.is_empty()).count(),
            1
        );
    }
}
