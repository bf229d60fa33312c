//! Gives each draft its causes, without ever closing a circle.

use super::needs;
use crate::Case;
use crate::components::Component;
use crate::window::Window;
use model::ObjectRef;
use std::collections::{BTreeMap, BTreeSet};

use crate::Draft;
use model::text::time::{MINUTE, Seconds, Time};

use super::{
    dependency::{Basis, CauseLink, Target, Via},
    draft::Significance,
};

/// How long after its victim a cause may seem to have begun, since each is noticed with its own delay.
const DELAY: Seconds = 10 * MINUTE;
/// At install, operators wait for workers from before the workers' Machines exist.
const YOUNG_WORKERS_DELAY: Seconds = 45 * MINUTE;
/// How long after its end a cause still has effects: after a boot, pods end and start for about this long.
pub(crate) const SETTLING: Seconds = 3 * MINUTE;

/// The drafts that affect each target.
type Affecting = BTreeMap<Target, Vec<usize>>;

/// Gives each draft the dependencies that hold whatever its rule, and links them all.
pub(super) fn link_observed(case: &Case, drafts: &mut [Draft]) {
    for draft in drafts.iter_mut() {
        let webhook = draft
            .clues
            .iter()
            .filter(|clue| !clue.is_nearby())
            .find_map(|clue| Target::webhook_in(&clue.message.text));
        // What runs in a product's namespace fails with that product.
        let namespaces: BTreeSet<&str> = draft.subjects.iter().map(ObjectRef::namespace).collect();
        let products = namespaces
            .into_iter()
            .filter_map(|namespace| case.namespaces.component_in(namespace))
            .filter(|one| one.description().gather.is_some());
        let products: Vec<Target> = products.map(Target::Whole).collect();
        let called: Vec<_> = draft
            .clues
            .iter()
            .filter(|clue| !clue.is_nearby())
            .take(5)
            .filter_map(|clue| needs::of_peer(case, clue))
            .collect();
        *draft = std::mem::take(draft)
            .dependencies(called)
            .depends_on(Basis::Named, webhook)
            .usually_depends_on(products);
    }
    link(drafts, case.cluster.now());
}

/// Links every draft that has no cause yet.
///
/// All drafts try one basis before any tries the next, so that a guess never takes the place of a fact.
pub(crate) fn link(drafts: &mut [Draft], now: Option<Time>) {
    let mut affecting = Affecting::new();
    let mut turns: BTreeSet<(Basis, usize)> = BTreeSet::new();
    for (index, draft) in drafts.iter().enumerate() {
        turns.extend(
            draft
                .dependencies
                .iter()
                .map(|dependency| (dependency.basis.turn(), index)),
        );
        if draft.significance == Significance::Note {
            continue;
        }
        for target in &draft.affects {
            affecting.entry(target.clone()).or_default().push(index);
        }
    }
    for (turn, victim) in turns {
        if drafts[victim].links.is_empty() {
            drafts[victim].links = links_in_turn(drafts, &affecting, victim, turn, now);
        }
    }
}

fn links_in_turn(
    drafts: &[Draft],
    affecting: &Affecting,
    victim: usize,
    turn: Basis,
    now: Option<Time>,
) -> Vec<CauseLink> {
    let mut candidates: BTreeMap<usize, (Basis, &Target)> = BTreeMap::new();
    for dependency in drafts[victim]
        .dependencies
        .iter()
        .filter(|dependency| dependency.basis.turn() == turn)
    {
        for target in &dependency.on {
            let grounds = (dependency.basis, target);
            for &cause in affecting.get(target).into_iter().flatten() {
                candidates
                    .entry(cause)
                    .and_modify(|best| *best = grounds.min(*best))
                    .or_insert(grounds);
            }
        }
    }
    candidates.retain(|&cause, _| {
        let closes_a_circle = cause == victim || ancestors(drafts, cause).contains(&victim);
        let (cause, victim) = (&drafts[cause], &drafts[victim]);
        !closes_a_circle && began_in_time(cause, victim, turn) && met_in_time(cause, victim, now)
    });
    // A cause that would excuse its victim gives way to one that would not.
    if candidates.keys().any(|&cause| !drafts[cause].is_young()) {
        candidates.retain(|&cause, _| !drafts[cause].is_young());
    }
    let link = |(cause, (basis, target)): (usize, (Basis, &Target))| CauseLink {
        cause,
        via: Via::Dependency(target.clone(), basis),
    };
    candidates.into_iter().map(link).collect()
}

/// A cause does not begin long after its effect.
fn began_in_time(cause: &Draft, victim: &Draft, basis: Basis) -> bool {
    let Some((cause_age, victim_age)) = cause.age.zip(victim.age) else {
        return !cause.is_young();
    };
    let delay = victim_age - cause_age;
    let is_about_workers = [Target::Part(Component::WORKERS), Target::NoWorkers]
        .iter()
        .any(|one| cause.affects.contains(one));
    match (cause.is_young(), is_about_workers) {
        (true, true) => delay <= YOUNG_WORKERS_DELAY,
        (true, false) => delay <= DELAY,
        (false, true) => true,
        // Tables round ages, and a failure that flaps looks younger than it is.
        (false, false) => !basis.is_guess() || delay <= DELAY + victim_age / 4,
    }
}

/// Of two things that are over, one explains the other only if they met.
fn met_in_time(cause: &Draft, victim: &Draft, now: Option<Time>) -> bool {
    let ended = |draft: &Draft| draft.finding.until.and(Window::before(now?, draft));
    ended(cause)
        .zip(ended(victim))
        .is_none_or(|(cause, victim)| cause.widened(MINUTE, SETTLING).overlaps(victim))
}

/// All that `start` follows from.
pub(crate) fn ancestors(drafts: &[Draft], start: usize) -> BTreeSet<usize> {
    let (mut found, mut open) = (BTreeSet::new(), vec![start]);
    while let Some(index) = open.pop() {
        open.extend(drafts[index].causes().filter(|&cause| found.insert(cause)));
    }
    found
}

/// Drops each link that a longer path already makes, so that chains read step by step.
pub(crate) fn shorten(drafts: &mut [Draft]) {
    for index in 0..drafts.len() {
        let further: BTreeSet<usize> = drafts[index]
            .causes()
            .flat_map(|cause| ancestors(drafts, cause))
            .collect();
        drafts[index]
            .links
            .retain(|link| !further.contains(&link.cause));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::text::time::HOUR;

    const ETCD: Target = Target::Part(Component::ETCD);
    const API: Target = Target::Part(Component::API);

    fn breaking(target: Target) -> Draft {
        Draft::default().affects([target])
    }

    fn causes_after_linking<const N: usize>(mut drafts: [Draft; N]) -> [Vec<usize>; N] {
        link(&mut drafts, None);
        shorten(&mut drafts);
        drafts.map(|draft| draft.causes().collect())
    }

    #[test]
    fn a_fact_beats_a_guess_in_whatever_order_they_were_written() {
        let victim = Draft::default()
            .usually_depends_on([ETCD])
            .depends_on(Basis::Named, [Target::node("a")]);
        let mut drafts = [breaking(ETCD), breaking(Target::node("a")), victim];
        link(&mut drafts, None);
        assert_eq!(
            drafts[2].links,
            [CauseLink {
                cause: 1,
                via: Via::Dependency(Target::node("a"), Basis::Named)
            }]
        );
    }

    #[test]
    fn facts_of_different_kinds_all_count() {
        let victim = Draft::default()
            .depends_on(Basis::Named, [Target::node("a")])
            .depends_on(Basis::Shared, [ETCD]);
        assert_eq!(
            causes_after_linking([breaking(ETCD), breaking(Target::node("a")), victim])[2],
            [0, 1]
        );
    }

    #[test]
    fn of_two_that_need_each_other_the_nearer_layer_decides() {
        let etcd = || breaking(ETCD).depends_on(Basis::Usual { distance: 2 }, [API]);
        let api = || breaking(API).depends_on(Basis::Usual { distance: 1 }, [ETCD]);
        assert_eq!(causes_after_linking([etcd(), api()]), [vec![], vec![0]]);
        assert_eq!(causes_after_linking([api(), etcd()]), [vec![1], vec![]]);
    }

    #[test]
    fn a_guessed_cause_does_not_begin_hours_after_its_victim() {
        let is_linked = |basis: Basis| {
            let victim = Draft::default()
                .depends_on(basis, [ETCD])
                .aged(Some(5 * HOUR), MINUTE);
            causes_after_linking([breaking(ETCD).aged(Some(HOUR), MINUTE), victim])[1] == [0]
        };
        assert!(is_linked(Basis::Shared) && !is_linked(Basis::Usual { distance: 1 }));
    }

    #[test]
    fn a_young_cause_gives_way_and_a_note_is_none() {
        let victim = || {
            Draft::default()
                .depends_on(Basis::Shared, [ETCD])
                .aged(Some(6 * MINUTE), MINUTE)
        };
        let young = || breaking(ETCD).aged(Some(MINUTE), 5 * MINUTE);
        assert_eq!(causes_after_linking([young(), victim()])[1], [0]);
        assert_eq!(
            causes_after_linking([young(), breaking(ETCD), victim()])[2],
            [1]
        );
        assert!(
            causes_after_linking([breaking(ETCD).significance(Significance::Note), victim()])[1]
                .is_empty()
        );
    }

    #[test]
    fn a_chain_goes_step_by_step() {
        let api = breaking(API).depends_on(Basis::Shared, [ETCD]);
        let victim = Draft::default().depends_on(Basis::Shared, [ETCD, API]);
        assert_eq!(
            causes_after_linking([breaking(ETCD), api, victim]),
            [vec![], vec![0], vec![1]]
        );
    }
}
