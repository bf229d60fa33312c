//! Takes the next steps that an engineer would, wherever the input can answer them.
//!
//! Each step gets a [`Lead`], a finding that has no cause yet, and may find something deeper. Some steps replay a decision of
//! the cluster, as the approver's is replayed for hosts.

mod admission;
pub(crate) mod binder;
pub(crate) mod differences;
mod egress_firewall;
mod known_risks;
mod lead;
mod lost_images;
mod machine_siblings;
mod network_policy;
mod one_node;
mod own_logs;
mod pod;
pub(crate) mod ports;
mod probe;
mod quota;
mod rbac;
mod revision;
mod same_failure;
mod scheduler;
mod setting;

use model::store::Reads;

use crate::{
    Case,
    rank::{
        dependency::{CauseLink, Via},
        draft::{Draft, Significance},
        explain, link, second_opinion,
    },
    rules::{
        Rule, certificates::supplied_certificate_unfit, changes::change_before_failure,
        operators::shared_suspect,
    },
};
use lead::Lead;

/// The names under which steps report a cause.
pub(crate) const RULES: &[Rule] = &[
    admission::RULE,
    egress_firewall::RULE,
    known_risks::RULE,
    lost_images::RULE,
    machine_siblings::RULE,
    network_policy::RULE,
    one_node::RULE,
    quota::RULE,
    revision::RULE,
    setting::RULE,
];

pub(crate) const READS: &[&[Reads]] = &[rbac::READS, scheduler::READS];

/// A cause that a step has found, and how it leads there from the victim.
struct Found {
    cause: Draft,
    /// Ends the sentence "The victim fails, and …".
    way: String,
}

type Step = fn(&Case, &Lead) -> Option<Found>;

pub(crate) fn follow(case: &Case, drafts: &mut Vec<Draft>) {
    // An error in a log may name another server, whose own log is then read.
    for _ in 0..2 {
        let known = drafts.len();
        take(case, drafts, own_logs::follow);
        explain::explain_from(case, drafts, known);
    }
    let steps: [Step; 7] = [
        admission::follow,
        network_policy::follow,
        egress_firewall::follow,
        setting::follow,
        lost_images::follow,
        machine_siblings::follow,
        quota::follow,
    ];
    for step in steps {
        take(case, drafts, step);
    }
    // These find the exact reason of the same fault, and so add no finding.
    for index in Lead::roots(drafts) {
        if let Some(reason) = pod::reason(case, &Lead::new(case, drafts, index)) {
            drafts[index] = reason.put_into(std::mem::take(&mut drafts[index]));
        }
        rbac::add_bindings(case, &mut drafts[index]);
    }
    take(case, drafts, revision::follow);
    supplied_certificate_unfit::add(case, drafts);
    one_node::join(case, drafts);
    same_failure::join(case, drafts);
    change_before_failure::add(case, drafts);
    shared_suspect::add(case, drafts);
    known_risks::add(case, drafts);
    second_opinion::withdraw(case, drafts);
}

/// The steps that hold for the past. A replay would judge it by the objects of today.
pub(crate) fn follow_past(case: &Case, drafts: &mut Vec<Draft>) {
    take(case, drafts, own_logs::follow);
    take(case, drafts, setting::follow);
    same_failure::join(case, drafts);
    change_before_failure::add(case, drafts);
}

/// Puts each root under the cause that `step` finds for it. Roots that lead to one cause share it.
fn take(case: &Case, drafts: &mut Vec<Draft>, step: Step) {
    for victim in Lead::roots(drafts) {
        let lead = Lead::new(case, drafts, victim);
        if lead.draft.is_young() {
            continue;
        }
        let Some(Found { cause, way }) = step(case, &lead) else {
            continue;
        };
        let is_same = |known: &Draft| {
            // A key leaves out the names that tell two objects apart. One error is one cause, whoever logs it.
            let is_an_error = cause.finding.rule == crate::rules::logs::error_persists::RULE.name;
            known.finding.rule == cause.finding.rule
                && known.key == cause.key
                && (is_an_error || known.subjects.first() == cause.subjects.first())
        };
        let cause = drafts.iter().position(is_same).unwrap_or_else(|| {
            drafts.push(above(cause, &drafts[victim]));
            drafts.len() - 1
        });
        if cause != victim
            && drafts[cause].significance != Significance::Note
            && !link::ancestors(drafts, cause).contains(&victim)
        {
            drafts[victim].links.push(CauseLink {
                cause,
                via: Via::Followed(way),
            });
        }
    }
    second_opinion::withdraw(case, drafts);
}

/// A cause is as grave as its victim, and belongs to the same applications.
fn above(mut cause: Draft, victim: &Draft) -> Draft {
    cause.finding.severity = victim.finding.severity;
    cause.age = cause.age.or(victim.age);
    if victim.is_of_an_application() {
        cause = cause.in_area(report::Area::Workloads);
    }
    cause.about(victim.subjects.iter().take(3).cloned())
}
