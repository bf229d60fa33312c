//! Puts into words why a finding stands under its cause.

use crate::{Draft, join::relations::Relation};
use model::text::time::{DAY, MINUTE, duration};
use model::{Kind, ObjectRef, text::words::agree};

use super::{
    dependency::{Basis, Target, Via},
    naming,
};

/// One sentence with the evidence for putting `victim` under `cause`.
pub(super) fn reason(victim: &Draft, cause: &Draft, via: &Via) -> String {
    let effect = victim
        .effect
        .clone()
        .unwrap_or_else(|| effect_on(&victim.subjects));
    let lead = cause
        .age
        .zip(victim.age)
        .map(|(cause, victim)| cause - victim)
        .filter(|lead| (MINUTE..DAY).contains(lead));
    let timing = lead
        .map(|lead| format!(", which began {} earlier", duration(lead)))
        .unwrap_or_default();
    match via {
        Via::Dependency(Target::Object(object), Basis::Shared)
            if victim.subjects.contains(object) =>
        {
            let object = naming::in_sentence(object);
            format!("Trouble with {object} is also part of the cause{timing}.")
        }
        Via::Dependency(target, basis) => {
            let probably = if basis.is_guess() { ", probably" } else { "" };
            let state = state(target, *basis);
            let state = if cause.finding.until.is_some() {
                in_the_past(&state)
            } else {
                state
            };
            format!("{effect}{probably} because {state}{timing}.")
        }
        Via::Message(words) => {
            format!("{effect} with the error that this cause explains: \"{words}\".")
        }
        Via::Followed(how) => format!("{effect}, and {how}."),
        Via::Change(lead) => format!("{effect}, and that began {lead} after this change."),
        Via::Common(what) => format!("{effect}, and the failures here have {what} in common."),
    }
}

fn effect_on(subjects: &[ObjectRef]) -> String {
    let Some(first) = subjects.first() else {
        return "This happens".to_owned();
    };
    let alike = subjects
        .iter()
        .filter(|subject| subject.kind == first.kind)
        .count();

    if first.kind.is_of_a_host() {
        agree(
            alike,
            "This host is in trouble",
            "These hosts are in trouble",
        )
        .to_owned()
    } else if first.kind.is(Kind::Pod) {
        agree(alike, "This pod fails", "These pods fail").to_owned()
    } else if first.kind.is(Kind::Version) {
        "The cluster cannot reach its version".to_owned()
    } else {
        format!("{} fails", naming::at_start(first))
    }
}

fn state(target: &Target, basis: Basis) -> String {
    match target {
        Target::Object(object) => state_of_object(&naming::in_sentence(object), basis),
        Target::PodsIn(namespace) => {
            format!("pods in namespace {namespace}, which it relies on, are failing")
        }
        Target::ObjectsIn(namespace) => {
            format!("an object in its namespace {namespace} is failing")
        }
        Target::Controller(container) => {
            format!("the Machine API's container {container} is failing")
        }
        Target::Config(name) => format!("{name}, from which it is built, is missing"),
        Target::StaleClaim(operator) => {
            format!("the status of {operator} is out of date, as its operator no longer writes it")
        }
        Target::TrueClaim(operator) => format!("an object that {operator} asks for is missing"),
        Target::Line(_, number) => format!("of the error in line {number}"),
        Target::LoneLog => "of the error in the log".to_owned(),
        Target::Disk(node) => format!("a disk of {node} is failing"),
        Target::ApiCapacity => "the API servers are overloaded".to_owned(),
        Target::Webhook(name) => format!("the webhook {name} cannot be called"),
        Target::AggregatedApi(group) => format!("the API {group} does not answer"),
        Target::AnyNode => "a Node that should run pods is out of service".to_owned(),
        Target::NoWorkers => "no worker is Ready".to_owned(),
        Target::Part(part) | Target::Whole(part) => part.description().failing.clone(),
        Target::JobsIn(namespace) => format!("a Job in its namespace {namespace} has failed"),
        Target::Changed(object) if object.kind.is(Kind::Version) => {
            "the cluster was being updated".to_owned()
        }
        Target::Changed(object) => format!("{} had changed", naming::in_sentence(object)),
        Target::NodeSettings => "a setting of its Nodes had changed".to_owned(),
        Target::Absent(object) => format!("{} does not exist", naming::in_sentence(object)),
    }
}

fn in_the_past(state: &str) -> String {
    [
        (" is ", " was "),
        (" are ", " were "),
        (" does ", " did "),
        (" cannot ", " could not "),
    ]
    .iter()
    .fold(state.to_owned(), |state, (present, past)| {
        state.replace(present, past)
    })
}

fn state_of_object(object: &str, basis: Basis) -> String {
    match basis {
        Basis::Related(Relation::RunsOn) => format!("the host beneath, {object}, is in trouble"),
        Basis::Named => format!("{object}, which its message names, is in trouble"),
        _ => format!("{object}, which it needs, is failing"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_says_that_it_is_one() {
        let console = Draft::default().about([ObjectRef::named(Kind::Operator, "console")]);
        let because = |basis: Basis| {
            reason(
                &console,
                &Draft::default(),
                &Via::Dependency(Target::operator("ingress"), basis),
            )
        };
        assert_eq!(
            [because(Basis::Usual { distance: 5 }), because(Basis::Named)],
            [
                "Operator console fails, probably because operator ingress, which it needs, is failing.",
                "Operator console fails because operator ingress, which its message names, is in trouble."
            ]
        );
    }
}
