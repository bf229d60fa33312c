//! Weighs the signatures that know some clues. Every match is a hypothesis, and the same objections are put to all.

use model::{
    Order,
    failure::Mode,
    text::{
        go_error,
        time::{MINUTE, Seconds, duration},
    },
};

use super::{
    clue::{Bearing, Clue, Seen},
    policy::Depth,
};
use crate::{
    Case,
    signatures::{Mark, Peer, Signature, Source},
};

/// Clocks and reports lag, so an error may seem to end this long before its effect begins.
const LAG: Seconds = 10 * MINUTE;

pub(crate) struct Hypothesis<'c, 'a> {
    pub signature: &'c Signature,
    /// The clues that it knows and that nothing speaks against. If there are none, all that it knows.
    pub clues: Vec<&'a Clue>,
    against: Option<Objection>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Objection {
    /// The error was last seen this long before the failure began.
    Ended(Seconds),
    OthersHaveIt,
    OfTheCollector,
    TooRare,
    /// The clue does not bear on the failure closely enough for a signature that says so little.
    TooSlight,
    RuledOut,
}

/// All hypotheses for one symptom, the best first.
pub(crate) struct Weighing<'c, 'a>(Vec<Hypothesis<'c, 'a>>);

/// `age` is how long ago the symptom began.
pub(crate) fn weigh<'c, 'a>(
    case: &Case<'c>,
    clues: &'a [Clue],
    age: Option<Seconds>,
) -> Weighing<'c, 'a> {
    let mut matches: Vec<(&Signature, Vec<&Clue>)> = Vec::new();
    for clue in clues {
        for signature in case.signatures_of(clue) {
            match matches
                .iter_mut()
                .find(|(known, _)| std::ptr::eq(*known, signature))
            {
                Some((_, its_clues)) => its_clues.push(clue),
                None => matches.push((signature, vec![clue])),
            }
        }
    }
    let mut all: Vec<Hypothesis> = matches
        .into_iter()
        .map(|(signature, clues)| refute(case, signature, clues, age))
        .collect();
    // The sort is stable, so of equals the first clue decides, and then the order of the packs.
    let first_clue = |hypothesis: &Hypothesis| {
        clues
            .iter()
            .position(|clue| std::ptr::eq(clue, hypothesis.clues[0]))
    };
    all.order_by_key(|hypothesis| {
        (
            hypothesis.against.is_some(),
            Depth::of(hypothesis.signature),
            first_clue(hypothesis),
        )
    });
    Weighing(all)
}

fn refute<'c, 'a>(
    case: &Case,
    signature: &'c Signature,
    clues: Vec<&'a Clue>,
    age: Option<Seconds>,
) -> Hypothesis<'c, 'a> {
    let objections: Vec<Option<Objection>> = clues
        .iter()
        .map(|clue| objection(case, signature, clue, age))
        .collect();
    let standing: Vec<&Clue> = clues
        .iter()
        .zip(&objections)
        .filter(|(_, objection)| objection.is_none())
        .map(|(clue, _)| *clue)
        .collect();
    if standing.is_empty() {
        return Hypothesis {
            signature,
            clues,
            against: objections[0],
        };
    }
    let against =
        (!Clue::repeats(&standing, signature.entry.min_count)).then_some(Objection::TooRare);
    Hypothesis {
        signature,
        clues: standing,
        against,
    }
}

fn objection(
    case: &Case,
    signature: &Signature,
    clue: &Clue,
    age: Option<Seconds>,
) -> Option<Objection> {
    if case.is_ruled_out(signature, &clue.message.text) {
        Some(Objection::RuledOut)
    } else if is_of_the_collector(clue) {
        Some(Objection::OfTheCollector)
    } else if let Some(gap) = ended_before(case, clue, age) {
        Some(Objection::Ended(gap))
    } else if !is_enough_for(signature, clue) {
        Some(Objection::TooSlight)
    } else {
        others_have_it(case, clue).then_some(Objection::OthersHaveIt)
    }
}

/// must-gather's own pod is often refused by a cluster that is already broken.
pub(crate) fn is_of_the_collector(clue: &Clue) -> bool {
    let is_in_its_namespace = clue
        .pod
        .as_ref()
        .is_some_and(|pod| pod.namespace().starts_with("openshift-must-gather"));
    is_in_its_namespace
        || ["openshift-must-gather-", "pods \"must-gather-"]
            .iter()
            .any(|name| clue.message.text.contains(name))
}

/// How long before a symptom of this age the clue was last seen, if that is too long for it to be the cause.
pub(crate) fn ended_before(case: &Case, clue: &Clue, age: Option<Seconds>) -> Option<Seconds> {
    let last_seen = match clue.seen {
        Seen::Status => None,
        Seen::Events { last, .. } => case.cluster.age(last),
        Seen::Log { last, .. } => case.age_of(last?.resolve(case.cluster.now())),
    };
    Some(last_seen? - age?).filter(|&gap| gap > LAG)
}

/// The less a signature says, the closer its clue must bear on the failure.
fn is_enough_for(signature: &Signature, clue: &Clue) -> bool {
    if signature.has(Mark::AdvisesOnPanic) {
        return false;
    }
    match (Depth::of(signature), clue.bearing) {
        (Depth::Cause, _) => true,
        (_, Bearing::Nearby) => !signature.entry.weak,
        (Depth::KnownEffect | Depth::What, _) => true,
        (Depth::Reason, bearing) => bearing != Bearing::Faint,
        (Depth::How, Bearing::Routine | Bearing::Faint) => false,
        // Where an object says that it cannot reach some part of the cluster, that part is the place to look.
        (Depth::How, Bearing::Direct)
            if clue.source.is_some() && signature.has(Mark::CallsPeer) =>
        {
            Peer::of(&clue.message.text).is_some_and(|peer| !peer.is_inside_the_cluster())
        }
        // An operator's word that an object is missing is checked against the objects instead.
        (Depth::How, Bearing::Direct) => clue.source != Some(Source::Operator),
    }
}

/// Whether the clue is in the log of a failing pod, while a working pod of the same workload logs the same.
fn others_have_it(case: &Case, clue: &Clue) -> bool {
    let pod = clue.pod.as_ref().and_then(|id| case.cluster.pod(id));
    let (Seen::Log { .. }, Some(pod)) = (clue.seen, pod.filter(|pod| !pod.is_sound())) else {
        return false;
    };
    let kind = go_error::normalised(&clue.message.text);
    let working = case
        .pods_in(pod.meta.namespace())
        .iter()
        .filter(|other| other.is_sound() && other.workload() == pod.workload());
    let mut lines = working
        .take(5)
        .flat_map(|other| case.logs_of(&other.id()))
        .flat_map(|log| case.recent_errors(log));
    lines.any(|line| go_error::normalised(&line.message.text) == kind)
}

impl<'c, 'a> Weighing<'c, 'a> {
    pub(crate) fn best(&self) -> Option<&Hypothesis<'c, 'a>> {
        self.standing().next()
    }

    /// Those that nothing speaks against.
    pub(crate) fn standing(&self) -> impl Iterator<Item = &Hypothesis<'c, 'a>> {
        self.0
            .iter()
            .filter(|hypothesis| hypothesis.against.is_none())
    }

    /// Each that is the best for some clue, with those clues. Lines that stand alone may tell of several faults.
    pub(crate) fn best_of_each_clue(&self) -> Vec<Hypothesis<'c, 'a>> {
        let mut taken = std::collections::BTreeSet::new();
        let with_own_clues = |hypothesis: &Hypothesis<'c, 'a>| {
            let clues: Vec<&Clue> = hypothesis
                .clues
                .iter()
                .copied()
                .filter(|&clue| taken.insert(std::ptr::from_ref(clue)))
                .collect();
            Clue::repeats(&clues, hypothesis.signature.entry.min_count).then_some(Hypothesis {
                signature: hypothesis.signature,
                clues,
                against: None,
            })
        };
        self.standing().filter_map(with_own_clues).collect()
    }

    /// Whether another cause, as deep as `winner`, stands on other clues.
    pub(crate) fn has_rival(&self, winner: &Hypothesis) -> bool {
        self.standing().any(|other| {
            other.signature.entry.name != winner.signature.entry.name
                && Depth::of(other.signature) == Depth::of(winner.signature)
                && other.signature.entry.follows.is_empty()
                && !other.shares_a_clue_with(winner)
        })
    }

    /// Those that lost to `winner`, or to no signature, each with the reason as a sentence.
    pub(super) fn lost(&self, winner: Option<&Hypothesis>) -> Vec<(&Hypothesis<'c, 'a>, String)> {
        let name = winner.map(|winner| &winner.signature.entry.name);
        let others = self
            .0
            .iter()
            .filter(|other| Some(&other.signature.entry.name) != name);
        others
            .filter_map(|other| Some((other, other.why_not(winner)?)))
            .collect()
    }
}

impl Hypothesis<'_, '_> {
    fn shares_a_clue_with(&self, other: &Hypothesis) -> bool {
        self.clues.iter().any(|own| {
            other
                .clues
                .iter()
                .any(|its| own.message.text == its.message.text)
        })
    }

    /// None if it was never a serious rival.
    fn why_not(&self, winner: Option<&Hypothesis>) -> Option<String> {
        let sentence = match self.against {
            Some(Objection::Ended(gap)) => {
                return Some(format!(
                    "This error was last seen {} before the failure began.",
                    duration(gap)
                ));
            }
            Some(Objection::OthersHaveIt) => "Pods of the same workload that work log this too.",
            Some(Objection::OfTheCollector) => {
                "This is must-gather's own error, which came after the fault."
            }
            Some(Objection::TooRare) => "This error came too seldom to explain a lasting failure.",
            Some(Objection::RuledOut) => "You have ruled it out.",
            Some(Objection::TooSlight) => return None,
            // A vaguer reading of the very same error is no other cause.
            None if self.shares_a_clue_with(winner?)
                && Depth::of(self.signature) > Depth::Cause =>
            {
                return None;
            }
            None if self.shares_a_clue_with(winner?) => "It fits the same error, but less exactly.",
            None if Depth::of(self.signature) == Depth::of(winner?.signature)
                || Mode::of(&self.clues[0].message.text).is_some_and(Mode::is_reason) =>
            {
                "Nothing speaks against it, but the chosen error is nearer to the failure. Both may hold."
            }
            None => "Its error says only what fails or how, and the chosen one says why.",
        };
        Some(sentence.to_owned())
    }
}
