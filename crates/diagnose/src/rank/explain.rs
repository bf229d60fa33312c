//! Turns what signatures know of unexplained symptoms into findings of their own.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Case, Draft,
    rules::logs,
    signatures::{Mark, Part, Peer, Signature, Values, fill},
};
use model::{
    Kind, Meta, ObjectRef,
    text::{excerpt::clip, words},
};
use report::{Area, Certainty, Finding};

use super::{
    clue::Clue,
    dependency::{CauseLink, Target, Via},
    draft::AlarmPolicy,
    link::{ancestors, link},
    naming,
};

/// A signature's wording as a draft. `values` describes what it affects.
pub(crate) fn named_by(signature: &Signature, clues: &[&Clue], mut values: Values) -> Draft {
    let entry = &signature.entry;
    // What a message says wins over what the objects say, and the first message over the rest.
    clues
        .iter()
        .take(8)
        .rev()
        .for_each(|clue| values.extend(signature.values(&clue.message.text)));
    let who = clues
        .first()
        .and_then(|clue| clue.container.as_deref())
        .map(naming::program);
    if let Some(who) = who {
        values.entry("who".to_owned()).or_insert(who);
    }
    let peer = match clues.first() {
        Some(clue) if signature.has(Mark::CallsPeer) => Peer::of(&clue.message.text),
        _ => None,
    };
    let filled = |texts: &[String]| texts.iter().map(|text| fill(text, &values)).collect();
    let least = if entry.weak || clues.iter().all(|clue| clue.is_indirect) {
        Certainty::Likely
    } else {
        Certainty::Established
    };
    let finding = Finding {
        rule: entry.name.clone(),
        certainty: entry.certainty.max(least),
        title: as_sentence(&fill(&entry.title, &values), &entry.title),
        summary: as_sentence(&fill(&entry.summary, &values), &entry.summary),
        next_steps: filled(&entry.next_steps),
        cautions: filled(&entry.cautions),
        pack: signature.pack.clone(),
        link: entry.link.clone(),
        ..Finding::default()
    };
    let areas = (entry.breaks.first() == Some(&Part::Etcd))
        .then_some(Area::Etcd)
        .into_iter()
        .collect();
    let mut draft = Draft {
        finding,
        areas,
        is_of_signature: true,
        ..Draft::default()
    };
    if let Some(step) = peer.and_then(|peer| peer.next_step()) {
        let steps = &mut draft.finding.next_steps;
        steps.insert(steps.len().min(1), step);
    }
    let follows = entry.follows.iter().map(|&part| {
        if part == Part::Workers {
            Target::NoWorkers
        } else {
            Target::Part(part)
        }
    });
    clues
        .iter()
        .take(3)
        .fold(draft, |draft, clue| {
            draft.quote(&clue.message.place, signature.focus(&clue.message.text))
        })
        .usually_depends_on(follows)
        .effect("This error occurs")
        .keyed_by_error(
            clues
                .first()
                .and_then(|clue| signature.group_of(&clue.message.text))
                .as_deref(),
        )
}

/// With a capital, if it starts with a value. Words of the template, such as "etcd" and "vCenter", keep their case.
fn as_sentence(filled: &str, template: &str) -> String {
    let first_word = filled.split(' ').next().unwrap_or_default();
    let is_name = first_word == "etcd" || !first_word.chars().all(char::is_alphabetic);
    if template.starts_with('{') && !is_name {
        words::capitalised(filled)
    } else {
        filled.to_owned()
    }
}

/// `{subjects}`, `{subject}`, `{node}` and the like.
pub(crate) fn describing(case: &Case, subjects: &[ObjectRef]) -> Values {
    let alike: Vec<&ObjectRef> = subjects
        .iter()
        .filter(|subject| subject.kind == subjects[0].kind)
        .collect();
    let phrase = match alike[..] {
        [only] if only.name.len() <= 32 && !only.kind.is(Kind::Version) => {
            Some(naming::in_sentence(only))
        }
        [first, ..] if !first.kind.is(Kind::Version) => {
            Some(words::count(alike.len(), naming::noun(first)))
        }
        _ => None,
    };
    let first = |kind: Kind| subjects.iter().find(|subject| subject.kind.is(kind));
    let name_of = |kind: Kind| first(kind).map(|subject| &*subject.name);
    let pod = first(Kind::Pod).and_then(|pod| case.cluster.pod(pod));
    let machine = name_of(Kind::Machine).and_then(|name| case.cluster.machines.get(name));
    let node = name_of(Kind::Node).or(pod.and_then(|pod| pod.node.as_deref()));
    let who = match (pod, subjects.first()) {
        (Some(pod), _) => Some(naming::name_or(pod.workload(), "the pod").to_owned()),
        (None, first) => first.map(naming::in_sentence),
    };
    let values = [
        ("subjects", Some(phrase.as_deref().unwrap_or("the cluster"))),
        ("affected", phrase.as_deref()),
        ("who", who.as_deref()),
        (
            "subject",
            Some(
                subjects
                    .first()
                    .map_or(Meta::UNNAMED, |subject| &subject.name),
            ),
        ),
        ("machine", name_of(Kind::Machine)),
        (
            "worker",
            machine
                .filter(|machine| !machine.is_master())
                .map(|machine| &*machine.meta.name),
        ),
        (
            "machineset",
            name_of(Kind::MachineSet)
                .or(machine.and_then(|machine| machine.machine_set.as_deref())),
        ),
        (
            "namespace",
            subjects
                .iter()
                .find_map(|subject| subject.namespace.as_deref()),
        ),
        ("pod", pod.map(|pod| &*pod.meta.name)),
        ("node", node),
        (
            "pool",
            name_of(Kind::Pool).or_else(|| case.cluster.nodes.get(node?)?.config.pool()),
        ),
        ("csr", name_of(Kind::Csr)),
        ("operator", name_of(Kind::Operator)),
        ("VM", Some(case.host_noun())),
    ];
    values
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())))
        .collect()
}

/// The matches that make one finding.
struct Group<'c> {
    signature: &'c Signature,
    clues: Vec<Clue>,
    /// Each with its words that the signature knows.
    victims: Vec<(usize, String)>,
}

#[derive(Default)]
struct Groups<'c>(BTreeMap<(String, Option<String>), Group<'c>>);

impl<'c> Groups<'c> {
    fn add(&mut self, signature: &'c Signature, clues: &[&Clue], victim: Option<usize>) {
        let text = clues.first().map_or("", |clue| &clue.message.text);
        let name = &signature.entry.name;
        let mut key = (name.clone(), signature.group_of(text));
        let alike = self
            .0
            .range((name.clone(), None)..)
            .take_while(|((other, _), _)| other == name);
        if alike.count() >= super::crowd::MOST_OF_A_KIND && !self.0.contains_key(&key) {
            key.1 = None;
        }
        let group = self.0.entry(key).or_insert(Group {
            signature,
            clues: Vec::new(),
            victims: Vec::new(),
        });
        group
            .clues
            .extend(clues.iter().take(3).map(|&clue| clue.clone()));
        // The whole text is redacted first, since the cut could hide the marker of a credential.
        group
            .victims
            .extend(victim.map(|victim| (victim, clip(signature.focus(&clip(text, 4000)), 80))));
    }

    fn become_drafts(self, case: &Case, drafts: &mut Vec<Draft>, policy_alone: AlarmPolicy) {
        for group in self.0.into_values() {
            let policy = if group.victims.is_empty() {
                policy_alone
            } else {
                AlarmPolicy::Supporting
            };
            let cause = group.same_cause(drafts).unwrap_or_else(|| {
                drafts.push(group.draft(case, drafts).alarm_policy(policy));
                drafts.len() - 1
            });
            if policy == AlarmPolicy::Alarm {
                drafts[cause].alarm_policy = policy;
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
        link(drafts);
    }
}

impl Group<'_> {
    /// The draft of a rule that has seen this cause in another source.
    fn same_cause(&self, drafts: &[Draft]) -> Option<usize> {
        let name = self.signature.entry.name.as_str();
        let is_same = |draft: &Draft| {
            let is_of_rule = draft.finding.rule == name && !draft.is_of_signature;
            (is_of_rule || draft.also_called.contains(&name))
                && !draft.is_last_resort
                && matches!(
                    draft.alarm_policy,
                    AlarmPolicy::Alarm | AlarmPolicy::Supporting
                )
        };
        if self.signature.pack.is_some() {
            return None;
        }
        drafts.iter().position(is_same)
    }

    fn draft(&self, case: &Case, drafts: &[Draft]) -> Draft {
        let victims = || self.victims.iter().map(|(victim, _)| &drafts[*victim]);
        let mut subjects: Vec<ObjectRef> = victims()
            .flat_map(|victim| victim.subjects.clone())
            .collect();
        subjects.dedup();
        let breaks = &self.signature.entry.breaks;
        // A cause that breaks a whole part hits other workloads on each cluster. A local one is its workload's own.
        let workloads = if breaks.is_empty() {
            workloads_among(case, &subjects)
        } else {
            BTreeSet::new()
        };
        let mut cause = named_by(
            self.signature,
            &self.clues.iter().collect::<Vec<_>>(),
            describing(case, &subjects),
        )
        .affects(
            breaks
                .iter()
                .flat_map(|&part| [Target::Part(part), Target::WholePart(part)]),
        )
        .affects(
            self.clues
                .iter()
                .filter(|clue| !clue.is_of_an_object())
                .map(|clue| Target::line(&clue.message.place)),
        )
        .affects(self.victims.is_empty().then_some(Target::LoneLog))
        .keyed(workloads)
        .about(subjects);
        cause.age = victims().filter_map(|victim| victim.age).max();
        cause.finding.severity = victims()
            .map(|victim| victim.finding.severity)
            .min()
            .unwrap_or_default();
        cause
    }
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

/// Asks the signatures about each symptom that no cause explains, and about log lines that stand alone.
pub(crate) fn explain(case: &Case, drafts: &mut Vec<Draft>) {
    let lone_clues = logs::lone_clues(case, drafts);
    let (strong_alone, weak_alone): (Vec<Match>, Vec<Match>) = case
        .explain_all(&lone_clues)
        .into_iter()
        .partition(|(signature, _)| !signature.entry.weak);
    let policy_alone = if logs::shows_health(case) {
        AlarmPolicy::Note
    } else {
        AlarmPolicy::Alarm
    };

    refined_by_packs(case, drafts).become_drafts(case, drafts, AlarmPolicy::Note);

    // Roots go first: once one is explained, what its victims say no longer matters.
    let mut of_roots = open_symptoms(case, drafts, Depth::Roots, |signature| {
        !signature.entry.weak
    });
    let is_new = |signature: &Signature| {
        drafts
            .iter()
            .all(|draft| draft.finding.rule != signature.entry.name)
    };
    for (signature, clues) in strong_alone
        .iter()
        .filter(|(signature, _)| is_new(signature))
    {
        of_roots.add(signature, clues, None);
    }
    of_roots.become_drafts(case, drafts, policy_alone);
    open_symptoms(case, drafts, Depth::Victims, |signature| {
        !signature.entry.weak
    })
    .become_drafts(case, drafts, policy_alone);

    let mut guesses = open_symptoms(case, drafts, Depth::Roots, |_| true);
    let has_alarm = drafts
        .iter()
        .any(|draft| draft.alarm_policy == AlarmPolicy::Alarm && !draft.is_last_resort);
    let has_cause = drafts.iter().any(|draft| {
        draft.names_a_cause()
            && matches!(
                draft.alarm_policy,
                AlarmPolicy::Alarm | AlarmPolicy::Supporting
            )
    });
    if !has_cause && guesses.0.is_empty() && policy_alone == AlarmPolicy::Alarm {
        let likeliest = weak_alone.iter().min_by_key(|(signature, _)| {
            (
                signature.entry.certainty.max(Certainty::Likely),
                signature.rank(),
            )
        });
        if let Some((signature, clues)) = likeliest {
            guesses.add(signature, clues, None);
        }
    }
    guesses.become_drafts(
        case,
        drafts,
        if has_alarm {
            AlarmPolicy::Supporting
        } else {
            AlarmPolicy::Alarm
        },
    );
}

/// A signature with the clues that it knows.
type Match<'a> = (&'a Signature, Vec<&'a Clue>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Roots,
    Victims,
}

/// A team may know more about a cause that a rule has named, such as a panic.
fn refined_by_packs<'c>(case: &Case<'c>, drafts: &[Draft]) -> Groups<'c> {
    let mut groups = Groups::default();
    for (index, draft) in drafts
        .iter()
        .enumerate()
        .filter(|(_, draft)| draft.names_a_cause() && draft.links.is_empty())
    {
        let of_pack = case
            .explain_all(&draft.clues)
            .into_iter()
            .find(|(signature, _)| signature.pack.is_some());
        if let Some((signature, clues)) = of_pack {
            groups.add(signature, &clues, Some(index));
        }
    }
    groups
}

/// The symptoms that have no named cause above them, by the signature that explains each, if it `counts`.
fn open_symptoms<'c>(
    case: &Case<'c>,
    drafts: &[Draft],
    depth: Depth,
    counts: impl Fn(&Signature) -> bool,
) -> Groups<'c> {
    let mut groups = Groups::default();
    for (index, draft) in drafts
        .iter()
        .enumerate()
        .filter(|(_, draft)| draft.links.is_empty() == (depth == Depth::Roots))
    {
        let is_open = !draft.names_a_cause()
            && !matches!(draft.alarm_policy, AlarmPolicy::Young | AlarmPolicy::Note)
            && ancestors(drafts, index)
                .iter()
                .all(|&cause| !drafts[cause].names_a_cause());
        if let Some((signature, clues)) = is_open
            .then(|| case.explain(&draft.clues))
            .flatten()
            .filter(|(signature, _)| counts(signature))
        {
            groups.add(signature, &clues, Some(index));
        }
    }
    groups
}
