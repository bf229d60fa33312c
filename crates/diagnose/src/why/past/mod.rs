//! Observes what has ended, from what the cluster keeps on record.

pub(crate) mod boots;
pub(crate) mod changes;
pub(crate) mod containers;
pub(crate) mod events;
pub(crate) mod operators;

use std::cmp::Reverse;

use model::{
    Kind, ObjectRef, Order,
    text::time::{MINUTE, Seconds},
};

use crate::{
    Case, Draft,
    join::repeats,
    rank::{self, dependency::Target, draft::Significance, policy},
    rules::logs::error_persists,
    window::Window,
};

/// How long before its effect a cause is looked for.
pub(super) const LEAD: Seconds = 15 * MINUTE;

/// Which observations are wanted.
#[derive(Clone, Copy)]
pub(super) struct Pick<'a> {
    pub window: Window,
    /// The objects that the question is about. They stand first, so that a shared cause quotes their lines.
    pub asked: &'a [ObjectRef],
    pub takes_others: bool,
}

impl<'a> Pick<'a> {
    pub(super) fn all_in(window: Window) -> Self {
        Self {
            window,
            asked: &[],
            takes_others: true,
        }
    }

    pub(super) fn only(asked: &'a [ObjectRef]) -> Self {
        Self {
            window: Window::ALWAYS,
            asked,
            takes_others: false,
        }
    }

    fn is_asked(self, object: &ObjectRef) -> bool {
        self.asked.iter().any(|asked| asked.may_be(object))
    }

    fn takes(self, object: &ObjectRef, window: Window) -> bool {
        self.window.overlaps(window) && (self.takes_others || self.is_asked(object))
    }

    pub(super) fn concerns(self, draft: &Draft) -> bool {
        draft.subjects.iter().any(|subject| self.is_asked(subject))
    }

    /// For causes, which come before their effects.
    fn earlier(self) -> Self {
        Self {
            window: self.window.widened(LEAD, 0),
            ..self
        }
    }
}

/// What happened to objects.
pub(super) fn observe(case: &Case, pick: Pick) -> Vec<Draft> {
    [
        containers::observe(case, pick),
        operators::observe(case, pick),
        boots::observe(case, pick),
        changes::observe(case, pick.earlier()),
        events::observe(case, pick, &case.cluster.events),
    ]
    .concat()
}

/// Links what was observed in a window, and `more`, to its causes. `present` is the verdict's investigation.
pub(super) fn investigate(
    case: &Case,
    pick: Pick,
    present: &[Draft],
    more: Vec<Draft>,
) -> Vec<Draft> {
    let has_ended_then = |draft: &&Draft| {
        draft.significance == Significance::Mild
            && Window::of(case, draft).is_some_and(|own| own.overlaps(pick.earlier().window))
    };
    let of_rules = present.iter().filter(has_ended_then).map(|draft| Draft {
        links: Vec::new(),
        ..draft.clone()
    });
    let mut drafts = [
        more,
        observe(case, pick),
        errors(case, pick.window),
        of_rules.collect(),
    ]
    .concat();
    drafts.order_by_key(|draft| !pick.concerns(draft));
    rank::investigate_past(case, pick.window, drafts)
}

/// The errors that logs repeated in the window, after a time without them.
fn errors(case: &Case, window: Window) -> Vec<Draft> {
    case.window.set(Some(window));
    let all = repeats::in_logs(case, case.cluster.logs.iter());
    case.window.set(None);
    let draft = |repeating: &repeats::Repeating| {
        let tells_why = repeating.failure.mode.is_reason() || repeating.leaves_the_cluster(case);
        let namespaces = repeating
            .namespaces()
            .into_iter()
            .filter_map(|namespace| case.namespaces.component_in(namespace));
        // A component that many of its own pods' logs show failing could not do its job.
        let is_widespread = tells_why && repeating.lines.len() > 1;
        error_persists::draft(case, repeating)
            .affects_if(is_widespread, namespaces.map(Target::Part))
    };
    all.iter()
        .filter(|repeating| repeating.has_onset)
        .map(draft)
        .collect()
}

/// The roots, that which explains most nearest to the window first.
pub(super) fn ranked(case: &Case, drafts: &[Draft], window: Window) -> Vec<usize> {
    let victims = policy::victims(drafts);
    let weight = |&root: &usize| {
        let chain = policy::chain_from(root, &victims);
        let sum: Seconds = chain.iter().map(|&index| weight_of(&drafts[index])).sum();
        let began = chain
            .iter()
            .filter_map(|&index| Window::of(case, &drafts[index]))
            .map(|own| window.from.since(own.from).max(0))
            .min();
        let for_a_cause = if drafts[root].names_a_cause() { 2 } else { 1 };
        Reverse(100 * sum * for_a_cause / (1 + began.unwrap_or(0) / (10 * MINUTE)))
    };
    let mut roots: Vec<usize> = (0..drafts.len())
        .filter(|&index| drafts[index].links.is_empty())
        .collect();
    roots.order_by_key(weight);
    roots
}

/// An operator or a Node serves many, and events and changes come all the time.
fn weight_of(draft: &Draft) -> Seconds {
    let is_of = |kind: Kind| {
        draft
            .subjects
            .first()
            .is_some_and(|subject| subject.kind.is(kind))
    };
    if [events::RULE.name, changes::RULE.name].contains(&&*draft.finding.rule) {
        1
    } else if is_of(Kind::Operator) || is_of(Kind::Node) {
        6
    } else {
        2
    }
}

impl Draft {
    /// What lasts until the gather has no end.
    pub(super) fn during(self, case: &Case, window: Window) -> Self {
        self.aged(case.age_of(window.from), 0)
            .until(Some(window.to).filter(|&end| Some(end) != case.cluster.now()))
    }
}
