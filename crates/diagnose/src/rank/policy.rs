//! The policy of a verdict: which hypothesis wins, what is an alarm, how sure each cause is, and what comes first.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use model::{
    Order,
    failure::{self, Mode},
};
use report::{Certainty, Severity};

use super::{
    dependency::Via,
    draft::{Draft, Significance},
    link::ancestors,
};
use crate::signatures::{Mark, Signature};

/// How far a signature gets. Of two hypotheses that nothing speaks against, the deeper wins, and the deepest stands first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// It knows this very message, and its cause.
    Cause,
    /// It knows this very message, which is usually an effect.
    KnownEffect,
    /// It finds a reason in any program's error, such as an expired certificate.
    Reason,
    /// It knows only which thing fails.
    What,
    /// It knows only how a call fails, as by a timeout.
    How,
}

impl Depth {
    pub(crate) fn of(signature: &Signature) -> Self {
        match (
            signature.has(Mark::General),
            signature.entry.certainty.is_sure(),
        ) {
            (true, true) => Self::Reason,
            (true, false) => Self::How,
            _ if signature.has(Mark::CatchAll) => Self::What,
            _ if signature.entry.weak => Self::KnownEffect,
            _ => Self::Cause,
        }
    }

    pub(crate) fn says_why(self) -> bool {
        matches!(self, Self::Cause | Self::Reason)
    }
}

/// How sure a signature's cause is. What its pack states is only a bound: to be established, a cause must be confirmed by
/// the state of an object, and have no rival.
pub(crate) fn certainty_of(
    signature: &Signature,
    is_confirmed: bool,
    has_rival: bool,
) -> Certainty {
    // A known effect whose cause is not in view is only where the trail ends.
    if Depth::of(signature) == Depth::KnownEffect && !signature.entry.follows.is_empty() {
        return Certainty::Suspected;
    }
    let is_established = Depth::of(signature) == Depth::Cause && is_confirmed && !has_rival;
    signature.entry.certainty.at_most(if is_established {
        Certainty::Established
    } else {
        Certainty::Likely
    })
}

/// A symptom that nothing explains is as good a cause as its own error: likely if that gives a reason, and suspected if it
/// says only how.
fn certainty_of_unexplained(draft: &Draft) -> Certainty {
    let Some((error, mode)) = draft
        .error()
        .and_then(|error| Some((error, Mode::of(error)?)))
    else {
        return Certainty::Symptom;
    };
    // An operator or the installer passes on what others report, so it is itself no suspect.
    let is_passed_on = draft.subjects.iter().any(|subject| {
        subject.kind.is(model::Kind::Operator) || subject.kind.is(model::Kind::Version)
    });
    if mode.is_reason() && !failure::is_routine(error) && draft.significance != Significance::Hint {
        Certainty::Likely
    } else if mode == Mode::Short
        || is_passed_on
        || (draft.subjects.is_empty()
            && (mode.is_lost_call() || draft.significance == Significance::Hint))
    {
        Certainty::Symptom
    } else {
        Certainty::Suspected
    }
}

/// Gives all that is no alarm the severity `Info`, takes it out of the chains, and grades the symptoms that are left as roots.
pub(super) fn decide(drafts: &mut [Draft]) {
    let is_alarm = alarms(drafts);
    let has_alarm = is_alarm.contains(&true);
    for (index, draft) in drafts.iter_mut().enumerate() {
        draft
            .links
            .retain(|link| is_alarm[index] && is_alarm[link.cause]);
        if !is_alarm[index] {
            draft.finding.severity = Severity::Info;
            if has_alarm && matches!(draft.significance, Significance::Hint | Significance::Aside) {
                draft.significance = Significance::Common;
            }
        } else if draft.links.is_empty() && !draft.names_a_cause() {
            draft.finding.certainty = certainty_of_unexplained(draft);
        }
    }
}

/// Makes notes of what has ended. A cause that has no end of its own ends with its last victim.
pub(super) fn decide_past(drafts: &mut [Draft]) {
    let mut ends = vec![None; drafts.len()];
    for index in 0..drafts.len() {
        for cause in ancestors(drafts, index) {
            ends[cause] = ends[cause].max(drafts[index].finding.until);
        }
    }
    for (draft, end) in drafts.iter_mut().zip(ends) {
        if draft.links.is_empty() && !draft.names_a_cause() {
            let certainty = certainty_of_unexplained(draft);
            // What has passed and led to nothing is merely on record.
            let is_idle = certainty == Certainty::Suspected && end.is_none();
            draft.finding.certainty = if is_idle {
                Certainty::Symptom
            } else {
                certainty
            };
        }
        draft.finding.until = draft.finding.until.or(end);
        (draft.finding.severity, draft.significance) = (Severity::Info, Significance::Mild);
    }
}

fn alarms(drafts: &[Draft]) -> Vec<bool> {
    let all = || 0..drafts.len();
    let above: Vec<BTreeSet<usize>> = all().map(|index| ancestors(drafts, index)).collect();

    // 1. A fault is an alarm, unless all that it follows from is young: operators fail while a master reboots.
    let is_excused = |index: usize| {
        let mut roots = above[index]
            .iter()
            .map(|&cause| &drafts[cause])
            .filter(|cause| cause.links.is_empty());
        drafts[index].significance != Significance::Critical
            && !above[index].is_empty()
            && roots.all(Draft::is_young)
    };
    let mut is_alarm: Vec<bool> = all()
        .map(|index| drafts[index].is_fault() && !is_excused(index))
        .collect();

    // 2. Without any fault, a hint is one.
    if !is_alarm.contains(&true) {
        is_alarm = all()
            .map(|index| {
                drafts[index].significance == Significance::Hint
                    && !drafts[index].is_young()
                    && !is_excused(index)
            })
            .collect();
    }

    // 3. The chain above an alarm is kept whole, though not up to a young root.
    for cause in all()
        .filter(|&index| is_alarm[index])
        .flat_map(|index| &above[index])
        .copied()
        .collect::<Vec<_>>()
    {
        is_alarm[cause] |= drafts[cause].may_matter()
            || above[cause]
                .iter()
                .any(|&further| drafts[further].is_fault());
    }

    // 4. Below an alarm, a common symptom is shown if a fact puts it there. Something young will not pass below a named cause.
    let is_explained: Vec<bool> = above
        .iter()
        .map(|causes| {
            causes
                .iter()
                .any(|&cause| is_alarm[cause] && drafts[cause].names_a_cause())
        })
        .collect();
    for index in all() {
        let draft = &drafts[index];
        let mut facts = draft
            .links
            .iter()
            .filter(|link| !matches!(link.via, Via::Dependency(_, basis) if basis.is_guess()));
        let is_common_symptom = matches!(
            draft.significance,
            Significance::Common | Significance::Hint
        ) && !draft.names_a_cause();
        if (is_common_symptom && facts.any(|link| is_alarm[link.cause]))
            || (draft.is_young() && is_explained[index])
        {
            is_alarm[index] = true;
            for &cause in &above[index] {
                is_alarm[cause] |= is_explained[cause];
            }
        }
    }
    is_alarm
}

/// The drafts to report: each chain from its root down, and then the notes.
///
/// The platform comes before applications, errors before warnings, a named cause before a symptom, and then the longer
/// chain, the surer cause and the older.
pub(crate) fn order(drafts: &[Draft]) -> Vec<usize> {
    let victims = victims(drafts);
    let (alarms, others): (Vec<usize>, Vec<usize>) =
        (0..drafts.len()).partition(|&index| drafts[index].finding.severity != Severity::Info);
    let roots = alarms
        .into_iter()
        .filter(|&index| drafts[index].links.is_empty());
    let mut chains: Vec<Vec<usize>> = roots.map(|root| chain_from(root, &victims)).collect();
    chains.order_by_key(|chain| {
        let root = &drafts[chain[0]];
        let severity = chain
            .iter()
            .map(|&index| drafts[index].finding.severity)
            .min();
        let is_of_applications = chain
            .iter()
            .all(|&index| drafts[index].is_of_an_application());
        (
            is_of_applications,
            severity,
            !root.finding.certainty.is_sure(),
            !root.names_a_cause(),
            Reverse(chain.len()),
            root.finding.certainty,
            Reverse(root.age),
        )
    });
    let mut seen = BTreeSet::new();
    let chained = chains
        .into_iter()
        .flatten()
        .filter(|&index| seen.insert(index));
    chained
        .chain(
            others
                .into_iter()
                .filter(|&index| drafts[index].significance != Significance::Common),
        )
        .collect()
}

/// By each cause, what follows directly from it.
pub(crate) fn victims(drafts: &[Draft]) -> BTreeMap<usize, Vec<usize>> {
    let mut victims: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate() {
        for cause in draft.causes() {
            victims.entry(cause).or_default().push(index);
        }
    }
    victims
}

/// `root`, and all that follows from it, each before its own victims.
pub(crate) fn chain_from(root: usize, victims: &BTreeMap<usize, Vec<usize>>) -> Vec<usize> {
    let (mut chain, mut seen, mut open) = (Vec::new(), BTreeSet::new(), vec![root]);
    while let Some(index) = open.pop() {
        if seen.insert(index) {
            chain.push(index);
            open.extend(victims.get(&index).into_iter().flatten().rev());
        }
    }
    chain
}
