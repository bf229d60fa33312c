//! A finding that has no cause yet, with what the steps need to go on from it.

use std::collections::BTreeSet;

use model::{
    Kind, Pod,
    failure::{Failure, Mode},
};

use crate::{
    Case,
    rank::{
        clue::Clue,
        dependency::{Target, Via},
        draft::{Draft, Origin, Significance},
        link::ancestors,
    },
    rules::logs::error_persists,
};

/// Parsing is slow, and a finding's first clues are its own.
const MOST_CLUES: usize = 8;

pub(super) struct Lead<'d, 'c> {
    pub draft: &'d Draft,
    /// The symptoms that it reads, if it is a signature's, and otherwise itself.
    pub symptoms: Vec<&'d Draft>,
    /// Its own errors, parsed.
    pub failures: Vec<(Failure, &'d Clue)>,
    pub pods: Vec<&'c Pod>,
}

impl<'d, 'c> Lead<'d, 'c> {
    /// The drafts without a cause that are worth following: faults, what stands above a fault, and errors that still repeat.
    pub(super) fn roots(drafts: &[Draft]) -> Vec<usize> {
        let is_of_interest = |draft: &Draft| {
            draft.significance <= Significance::Hint
                || draft.finding.rule == error_persists::RULE.name
        };
        let chains = (0..drafts.len())
            .filter(|&index| is_of_interest(&drafts[index]))
            .flat_map(|index| ancestors(drafts, index).into_iter().chain([index]));
        chains
            .filter(|&index| drafts[index].links.is_empty())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub(super) fn new(case: &Case<'c>, drafts: &'d [Draft], index: usize) -> Self {
        let draft = &drafts[index];
        let is_read = |victim: &&Draft| {
            victim
                .links
                .iter()
                .any(|link| link.cause == index && matches!(link.via, Via::Message(_)))
        };
        let mut symptoms: Vec<&Draft> = drafts.iter().filter(is_read).collect();
        if symptoms.is_empty() {
            symptoms.push(draft);
        }
        // A signature's clues are those that it matched, wherever they are from.
        let own = draft
            .clues
            .iter()
            .filter(|clue| draft.origin != Origin::Rule || !clue.is_nearby());
        let failures = own
            .take(MOST_CLUES)
            .filter_map(|clue| Some((Failure::parse(&clue.message.text)?, clue)))
            .collect();
        let pods = draft
            .subjects
            .iter()
            .filter_map(|subject| case.cluster.pod(subject))
            .collect();
        Self {
            draft,
            symptoms,
            failures,
            pods,
        }
    }

    /// Whether it already gives a reason that someone can act on. A lost call never is one, whoever words it.
    pub(super) fn says_why(&self) -> bool {
        let has = |is_wanted: fn(Mode) -> bool| {
            self.failures
                .iter()
                .any(|(failure, _)| is_wanted(failure.mode))
        };
        match self.draft.origin {
            Origin::Signature { depth, .. } => {
                has(Mode::is_reason) || (depth.says_why() && !has(Mode::is_lost_call))
            }
            Origin::Rule => self.draft.finding.certainty.is_sure() || has(Mode::is_reason),
        }
    }

    /// Its own calls that got no answer, and those of the symptoms that it reads.
    pub(super) fn lost_calls(&self) -> Vec<(Failure, &'d Clue)> {
        let of_symptoms = self.symptoms.iter().flat_map(|symptom| {
            symptom
                .clues
                .iter()
                .filter(|clue| !clue.is_nearby())
                .take(MOST_CLUES)
        });
        let parsed =
            of_symptoms.filter_map(|clue| Some((Failure::parse(&clue.message.text)?, clue)));
        self.failures
            .iter()
            .cloned()
            .chain(parsed)
            .filter(|(failure, _)| failure.mode.is_lost_call() && failure.peer.is_some())
            .collect()
    }

    /// Where the failing operators run, and the pods that an alert usually speaks of.
    pub(super) fn namespaces(&self, case: &Case) -> BTreeSet<String> {
        let operators = self
            .draft
            .subjects
            .iter()
            .filter(|subject| subject.kind.is(Kind::Operator));
        let of_operators = operators
            .flat_map(|operator| case.namespaces.of(&operator.name))
            .cloned();
        if !self.pods.is_empty() {
            return of_operators.collect();
        }
        let needed = self
            .symptoms
            .iter()
            .flat_map(|symptom| &symptom.dependencies)
            .flat_map(|dependency| &dependency.on);
        let of_pods = needed.filter_map(|target| {
            if let Target::PodsIn(namespace) = target {
                Some(namespace.clone())
            } else {
                None
            }
        });
        of_operators.chain(of_pods).collect()
    }
}
