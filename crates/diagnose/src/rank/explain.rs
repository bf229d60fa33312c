//! Puts the winning hypothesis above each symptom that nothing else explains.

use std::collections::{BTreeMap, BTreeSet};

use model::{Kind, ObjectRef, text::excerpt::clip};
use regex::regex;

use super::{
    clue::Clue,
    crowd,
    dependency::{CauseLink, Target, Via},
    draft::{Draft, Origin, Rival, Significance},
    hypothesis::{Hypothesis, Weighing, weigh},
    link::{ancestors, link},
    policy::{self, Depth},
    wording::{describing, named_by},
};
use crate::{Case, rules::logs, signatures::Signature};

const MOST_RIVALS: usize = 4;

/// Explains the symptoms, and the log lines that stand alone. Each round links what it adds, so that the next one skips
/// whatever has a cause by then.
pub(super) fn explain(case: &Case, drafts: &mut Vec<Draft>) {
    let lone_clues = logs::lone_clues(case, drafts);
    let lone = weigh(case, &lone_clues, None);
    let (lone_causes, lone_effects): (Vec<_>, Vec<_>) = lone
        .best_of_each_clue()
        .into_iter()
        .partition(|one| !one.signature.entry.weak);
    let shows_health = logs::shows_health(case);
    let is_strong = |signature: &Signature| !signature.entry.weak;

    // A team may know more about a cause that a rule has named, and it alone knows its applications.
    let is_named_root = |draft: &Draft| {
        draft.links.is_empty() && (draft.names_a_cause() || draft.is_of_an_application())
    };
    let mut groups = Groups::default();
    for (index, draft) in drafts
        .iter()
        .enumerate()
        .filter(|(_, draft)| is_named_root(draft))
    {
        let weighing = weigh(case, &draft.clues, draft.age);
        if let Some(of_pack) = weighing.standing().find(|one| one.signature.pack.is_some()) {
            groups.add(case, of_pack, &weighing, Some((index, draft)));
        }
    }
    groups.become_drafts(case, drafts, Significance::Note);

    // Roots go first: once one is explained, what its victims say no longer matters.
    let significance_alone = if shows_health {
        Significance::Note
    } else {
        Significance::Fault
    };
    let mut groups = of_open_symptoms(case, drafts, |draft| draft.links.is_empty(), is_strong);
    for cause in lone_causes.iter().filter(|one| {
        drafts
            .iter()
            .all(|draft| draft.finding.rule != one.signature.entry.name)
    }) {
        groups.add(case, cause, &lone, None);
    }
    groups.become_drafts(case, drafts, significance_alone);
    of_open_symptoms(case, drafts, |draft| !draft.links.is_empty(), is_strong).become_drafts(
        case,
        drafts,
        significance_alone,
    );

    // What is still open gets the signatures that know only an effect or a way to fail.
    let mut groups = of_open_symptoms(case, drafts, |draft| draft.links.is_empty(), |_| true);
    let has_cause = drafts
        .iter()
        .any(|draft| draft.names_a_cause() && draft.may_matter());
    let likeliest = lone_effects.iter().min_by_key(|one| {
        (
            !one.signature.entry.certainty.is_sure(),
            Depth::of(one.signature),
        )
    });
    if !has_cause
        && groups.0.is_empty()
        && !shows_health
        && let Some(likeliest) = likeliest
    {
        groups.add(case, likeliest, &lone, None);
    }
    let has_fault = drafts.iter().any(Draft::is_fault);
    groups.become_drafts(
        case,
        drafts,
        if has_fault {
            Significance::Common
        } else {
            Significance::Fault
        },
    );
}

/// Explains symptoms that have ended. No line that stands alone has a part in that.
pub(super) fn explain_symptoms(case: &Case, drafts: &mut Vec<Draft>) {
    of_open_symptoms(case, drafts, |draft| draft.links.is_empty(), |_| true).become_drafts(
        case,
        drafts,
        Significance::Fault,
    );
}

/// Explains the drafts from `first` on, which were found by following a failure. Only a signature that says why adds to them.
pub(crate) fn explain_from(case: &Case, drafts: &mut Vec<Draft>, first: usize) {
    let mut groups = Groups::default();
    for (index, draft) in drafts
        .iter()
        .enumerate()
        .skip(first)
        .filter(|(_, draft)| !draft.names_a_cause())
    {
        let weighing = weigh(case, &draft.clues, draft.age);
        if let Some(best) = weighing
            .standing()
            .find(|one| Depth::of(one.signature).says_why())
        {
            groups.add(case, best, &weighing, Some((index, draft)));
        }
    }
    groups.become_drafts(case, drafts, Significance::Common);
}

/// Gives each root that no signature has named the hypotheses that were refuted for it.
pub(super) fn note_refuted(case: &Case, drafts: &mut [Draft]) {
    for draft in drafts.iter_mut().filter(|draft| {
        draft.links.is_empty() && draft.origin == Origin::Rule && !draft.is_of_an_application()
    }) {
        let refuted = rivals(
            case,
            &weigh(case, &draft.clues, draft.age),
            None,
            &draft.subjects,
        );
        draft.rivals.extend(refuted);
    }
}

/// The hypotheses that lost, as the findings that they would have been.
pub(crate) fn rivals(
    case: &Case,
    weighing: &Weighing,
    winner: Option<&Hypothesis>,
    subjects: &[ObjectRef],
) -> Vec<Rival> {
    let mut names = BTreeSet::new();
    let lost = weighing
        .lost(winner)
        .into_iter()
        .filter(|(one, _)| names.insert(&one.signature.entry.name));
    lost.take(MOST_RIVALS)
        .map(|(one, why_not)| Rival {
            draft: cause_of(case, one.signature, &one.clues, subjects),
            why_not,
        })
        .collect()
}

fn cause_of(case: &Case, signature: &Signature, clues: &[&Clue], subjects: &[ObjectRef]) -> Draft {
    let breaks = &signature.entry.breaks;
    // A cause that breaks a whole component hits other workloads on each cluster. A local one is its workload's own.
    let workloads = if breaks.is_empty() {
        workloads_among(case, subjects)
    } else {
        BTreeSet::new()
    };
    named_by(signature, clues, describing(case, subjects))
        .affects(
            breaks
                .iter()
                .flat_map(|&component| [Target::Part(component), Target::Whole(component)]),
        )
        .affects(
            clues
                .iter()
                .filter(|clue| !clue.is_of_an_object())
                .map(|clue| Target::line(&clue.message.place)),
        )
        .keyed(workloads)
        .about(subjects.iter().cloned())
}

fn workloads_among(case: &Case, subjects: &[ObjectRef]) -> BTreeSet<String> {
    let operators = subjects
        .iter()
        .filter(|subject| subject.kind.is(Kind::Operator))
        .map(|subject| &*subject.name);
    let pods = subjects
        .iter()
        .filter_map(|subject| case.cluster.pod(subject));
    pods.map(|pod| pod.workload())
        .chain(operators)
        .map(str::to_owned)
        .collect()
}

/// The platform's symptoms that have no named cause above them, by their best hypothesis, if its signature `counts`.
fn of_open_symptoms<'c>(
    case: &Case<'c>,
    drafts: &[Draft],
    is_asked: impl Fn(&Draft) -> bool,
    counts: impl Fn(&Signature) -> bool,
) -> Groups<'c> {
    let mut groups = Groups::default();
    for (index, draft) in drafts
        .iter()
        .enumerate()
        .filter(|(_, draft)| is_asked(draft) && !draft.is_of_an_application())
    {
        let is_named = draft.names_a_cause()
            || ancestors(drafts, index)
                .iter()
                .any(|&cause| drafts[cause].names_a_cause());
        if is_named || !draft.may_matter() {
            continue;
        }
        let weighing = weigh(case, &draft.clues, draft.age);
        if let Some(best) = weighing.best().filter(|best| counts(best.signature)) {
            groups.add(case, best, &weighing, Some((index, draft)));
        }
    }
    groups
}

/// The winning hypotheses that make one finding.
struct Group<'c> {
    signature: &'c Signature,
    clues: Vec<Clue>,
    /// Each with its words that the signature knows.
    victims: Vec<(usize, String)>,
    rivals: Vec<Rival>,
    is_contested: bool,
}

/// By the signature's name and what tells its findings apart.
#[derive(Default)]
struct Groups<'c>(BTreeMap<(String, Option<String>), Group<'c>>);

impl<'c> Groups<'c> {
    fn add(
        &mut self,
        case: &Case<'c>,
        winner: &Hypothesis<'c, '_>,
        weighing: &Weighing,
        victim: Option<(usize, &Draft)>,
    ) {
        let signature = winner.signature;
        let (name, text) = (&signature.entry.name, &winner.clues[0].message.text);
        let mut key = (name.clone(), signature.group_of(text));
        let alike = self
            .0
            .range((name.clone(), None)..)
            .take_while(|((other, _), _)| other == name);
        if alike.count() >= crowd::MOST_OF_A_KIND && !self.0.contains_key(&key) {
            key.1 = None;
        }
        let group = self.0.entry(key).or_insert_with(|| Group {
            signature,
            clues: Vec::new(),
            victims: Vec::new(),
            rivals: rivals(
                case,
                weighing,
                Some(winner),
                victim.map_or(&[], |(_, draft)| &draft.subjects),
            ),
            is_contested: weighing.has_rival(winner),
        });
        group
            .clues
            .extend(winner.clues.iter().take(3).copied().cloned());
        if let Some((index, _)) = victim {
            // The whole text is redacted first, since the cut could hide the marker of a credential.
            group
                .victims
                .push((index, known_words(signature, &clip(text, 4000))));
        }
    }

    /// `alone` is what a cause without victims means. One with victims means as much as they do.
    fn become_drafts(self, case: &Case, drafts: &mut Vec<Draft>, alone: Significance) {
        for ((_, key), group) in self.0 {
            let significance = if group.victims.is_empty() {
                alone
            } else {
                Significance::Common
            };
            let cause = group.same_cause(key, drafts).unwrap_or_else(|| {
                drafts.push(group.draft(case, drafts).significance(significance));
                drafts.len() - 1
            });
            if significance == Significance::Fault {
                drafts[cause].significance = significance;
            }
            for (victim, words) in group.victims {
                if victim != cause && !ancestors(drafts, cause).contains(&victim) {
                    drafts[victim].links = vec![CauseLink {
                        cause,
                        via: Via::Message(words),
                    }];
                }
            }
        }
        link(drafts, case.cluster.now());
    }
}

/// The words of `text` that the signature knows, to the end of the quoted field in which they stand.
fn known_words(signature: &Signature, text: &str) -> String {
    let words = signature.focus(text).trim_start_matches(['"', ' ']);
    let before = &text[..text.find(words).unwrap_or(0)];
    let is_quoted = before.replace("\\\"", "").matches('"').count() % 2 == 1;
    match regex!(r#"^(?:[^"\\]|\\.)+"#).find(words) {
        Some(field) if is_quoted => clip(field.as_str(), 80),
        _ => clip(words, 80),
    }
}

impl Group<'_> {
    /// The draft that already tells of this cause, from another source.
    fn same_cause(&self, key: Option<String>, drafts: &[Draft]) -> Option<usize> {
        let name = self.signature.entry.name.as_str();
        drafts.iter().position(|draft| {
            let is_same = match &draft.origin {
                Origin::Signature { group, .. } => {
                    draft.finding.rule == name
                        && *group == key
                        && draft.finding.pack == self.signature.pack
                }
                Origin::Rule => {
                    self.signature.pack.is_none()
                        && (draft.finding.rule == name || draft.also_called.contains(&name))
                }
            };
            is_same && draft.may_matter() && draft.significance != Significance::Hint
        })
    }

    fn draft(&self, case: &Case, drafts: &[Draft]) -> Draft {
        let victims = || self.victims.iter().map(|(victim, _)| &drafts[*victim]);
        let mut subjects: Vec<ObjectRef> = victims()
            .flat_map(|victim| victim.subjects.clone())
            .collect();
        subjects.dedup();
        let clues: Vec<&Clue> = self.clues.iter().collect();
        let mut cause = cause_of(case, self.signature, &clues, &subjects)
            .affects(self.victims.is_empty().then_some(Target::LoneLog));
        let is_confirmed = !self.victims.is_empty() && clues.iter().any(|clue| !clue.is_nearby());
        cause.finding.certainty =
            policy::certainty_of(self.signature, is_confirmed, self.is_contested);
        cause.finding.severity = victims()
            .map(|victim| victim.finding.severity)
            .min()
            .unwrap_or_default();
        Draft {
            age: victims().filter_map(|victim| victim.age).max(),
            rivals: self.rivals.clone(),
            ..cause
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_link_quotes_no_further_than_the_field_of_its_error() {
        let mut lab = Lab::new("AWS", Ipi);
        let error = r#"err="write /var/lib/a: no space left on device" logger="setup""#;
        lab.add(lab.degraded("insights", 25, error));
        let reason = &lab.findings()[1].links[0].reason;
        assert!(
            reason.ends_with(r#": "no space left on device"."#),
            "{reason}"
        );
    }
}
