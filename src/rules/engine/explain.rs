//! Turns what signatures know of unexplained symptoms into findings of their own.

use std::collections::BTreeMap;

use super::{
    case::Case,
    draft::{AlarmPolicy, Clue, Draft, Target},
    finding::Finding,
    link::{ancestors, link},
};
use crate::{
    model::Meta,
    rules::logs,
    signatures::{Certainty, Part, Signature, Values, fill},
    text::words,
};

/// A signature's wording as a draft. `values` describes what it affects.
pub(crate) fn named_by(signature: &Signature, clues: &[&Clue], mut values: Values) -> Draft {
    let entry = &signature.entry;
    // What a message says wins over what the objects say, and the first message over the rest.
    clues.iter().take(8).rev().for_each(|clue| values.extend(signature.values(&clue.said.text)));
    let filled = |texts: &[String]| texts.iter().map(|text| fill(text, &values)).collect();
    let least = if entry.weak || clues.iter().all(|clue| clue.is_indirect) {
        Certainty::Likely
    } else {
        Certainty::Established
    };
    let finding = Finding {
        rule: entry.name.clone(),
        certainty: entry.certainty.max(least),
        title: words::capitalised(&fill(&entry.title, &values)),
        summary: fill(&entry.summary, &values),
        next_steps: filled(&entry.next_steps),
        cautions: filled(&entry.cautions),
        pack: signature.pack.clone(),
        link: entry.link.clone(),
        ..Finding::default()
    };
    // "etcd" and "vCenter" keep their case.
    let title = if entry.title.starts_with('{') { finding.title.clone() } else { fill(&entry.title, &values) };
    let draft = Draft { finding: Finding { title, ..finding }, ..Draft::default() };
    let follows =
        entry.follows.iter().map(|&part| if part == Part::Workers { Target::NoWorkers } else { Target::Part(part) });
    clues
        .iter()
        .take(3)
        .fold(draft, |draft, clue| draft.quote(&clue.said.place, signature.focus(&clue.said.text)))
        .usually_needs(follows)
}

/// `{subjects}`, `{subject}`, `{node}` and the like, for subjects such as `Node/a`.
pub(crate) fn describing(case: &Case, subjects: &[String]) -> Values {
    let kind_of = |subject: &String| subject.split('/').next().unwrap_or_default().to_owned();
    let kind = subjects.first().map(kind_of).unwrap_or_default();
    let names: Vec<&str> = subjects
        .iter()
        .filter(|subject| kind_of(subject) == kind)
        .filter_map(|subject| subject.rsplit('/').next())
        .collect();
    let noun = match kind.as_str() {
        "ClusterOperator" => "operator",
        "MachineConfigPool" => "pool",
        "Pod" => "pod",
        kind => kind,
    };
    let phrase = match names[..] {
        _ if names.is_empty() || kind == "ClusterVersion" => "the cluster".to_owned(),
        [name] if name.len() <= 32 && name != Meta::UNNAMED => format!("{noun} {name}"),
        _ => words::count(names.len(), noun),
    };
    let first = |kind: &str| subjects.iter().find_map(|subject| subject.strip_prefix(kind)?.strip_prefix('/'));
    let namespaced = subjects.iter().find_map(|subject| subject.split_once('/')?.1.split_once('/'));
    let pod = first("Pod").and_then(|key| case.cluster.pods.get(key));
    let machine = first("Machine").and_then(|name| case.cluster.machines.get(name));
    let node = first("Node").or(pod.and_then(|pod| pod.node.as_deref()));
    let values = [
        ("subjects", Some(&*phrase)),
        ("subject", Some(*names.first().unwrap_or(&Meta::UNNAMED))),
        ("machine", first("Machine")),
        ("worker", machine.filter(|machine| !machine.is_master()).map(|machine| &*machine.meta.name)),
        ("machineset", first("MachineSet").or(machine.and_then(|machine| machine.machine_set.as_deref()))),
        ("namespace", namespaced.map(|(namespace, _)| namespace)),
        ("pod", pod.map(|pod| &*pod.meta.name)),
        ("node", node),
        ("pool", first("MachineConfigPool").or_else(|| case.cluster.nodes.get(node?)?.config.pool())),
        ("csr", first("CertificateSigningRequest")),
        ("operator", first("ClusterOperator")),
    ];
    values.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))).collect()
}

/// The matches that make one finding.
struct Group<'c> {
    signature: &'c Signature,
    clues: Vec<Clue>,
    victims: Vec<usize>,
}

#[derive(Default)]
struct Groups<'c>(BTreeMap<(String, String), Group<'c>>);

impl<'c> Groups<'c> {
    fn add(&mut self, signature: &'c Signature, clues: &[&Clue], victim: Option<usize>) {
        let split = signature
            .entry
            .group
            .as_ref()
            .zip(clues.first())
            .map(|(group, clue)| fill(group, &signature.values(&clue.said.text)));
        let key = (signature.entry.name.clone(), split.unwrap_or_default());
        let group = self.0.entry(key).or_insert(Group { signature, clues: Vec::new(), victims: Vec::new() });
        group.clues.extend(clues.iter().take(3).map(|&clue| clue.clone()));
        group.victims.extend(victim);
    }

    fn become_drafts(self, case: &Case, drafts: &mut Vec<Draft>, policy_alone: AlarmPolicy) {
        for Group { signature, clues, victims } in self.0.into_values() {
            let mut subjects: Vec<String> =
                victims.iter().flat_map(|&victim| drafts[victim].finding.subjects.clone()).collect();
            subjects.dedup();
            let mut cause = named_by(signature, &clues.iter().collect::<Vec<_>>(), describing(case, &subjects));
            cause = cause
                .affects(signature.entry.breaks.iter().flat_map(|&part| [Target::Part(part), Target::WholePart(part)]));
            cause.finding.subjects = subjects;
            cause.age = victims.iter().filter_map(|&victim| drafts[victim].age).max();
            cause.alarm_policy = if victims.is_empty() { policy_alone } else { AlarmPolicy::Supporting };
            cause.finding.severity =
                victims.iter().map(|&victim| drafts[victim].finding.severity).min().unwrap_or_default();
            let index = drafts.len();
            victims.iter().for_each(|&victim| drafts[victim].causes = vec![index]);
            drafts.push(cause);
        }
        link(drafts);
    }
}

/// Asks the signatures about each symptom that no cause explains, and about log lines that stand alone.
pub(crate) fn explain(case: &Case, drafts: &mut Vec<Draft>) {
    let lone_clues = logs::lone_clues(case);
    let (weak_alone, strong_alone): (Vec<_>, Vec<_>) =
        case.explain_all(&lone_clues).into_iter().partition(|(signature, _)| signature.entry.weak);
    let is_open = |drafts: &[Draft], index: usize| {
        let draft = &drafts[index];
        !draft.names_a_cause()
            && !matches!(draft.alarm_policy, AlarmPolicy::Young | AlarmPolicy::Note)
            && ancestors(drafts, index).iter().all(|&cause| !drafts[cause].names_a_cause())
    };
    // A team may know more about a cause that a rule has named, such as a panic.
    let mut groups = Groups::default();
    for (index, draft) in
        drafts.iter().enumerate().filter(|(_, draft)| draft.names_a_cause() && draft.causes.is_empty())
    {
        let of_pack = case.explain_all(&draft.clues).into_iter().find(|(signature, _)| signature.pack.is_some());
        of_pack.iter().for_each(|(signature, clues)| groups.add(signature, clues, Some(index)));
    }
    groups.become_drafts(case, drafts, AlarmPolicy::Note);
    // Roots go first: once one is explained, what its victims say no longer matters.
    for only_roots in [true, false] {
        let mut groups = Groups::default();
        for index in
            (0..drafts.len()).filter(|&index| is_open(drafts, index) && drafts[index].causes.is_empty() == only_roots)
        {
            if let Some((signature, clues)) =
                case.explain(&drafts[index].clues).filter(|(signature, _)| !signature.entry.weak)
            {
                groups.add(signature, &clues, Some(index));
            }
        }
        let is_new = |signature: &Signature| drafts.iter().all(|draft| draft.finding.rule != signature.entry.name);
        for (signature, clues) in strong_alone.iter().filter(|(signature, _)| only_roots && is_new(signature)) {
            groups.add(signature, clues, None);
        }
        groups.become_drafts(
            case,
            drafts,
            if logs::shows_health(case) { AlarmPolicy::Note } else { AlarmPolicy::Alarm },
        );
    }
    let mut groups = Groups::default();
    for index in (0..drafts.len()).filter(|&index| is_open(drafts, index) && drafts[index].causes.is_empty()) {
        if let Some((signature, clues)) = case.explain(&drafts[index].clues) {
            groups.add(signature, &clues, Some(index));
        }
    }
    let has_alarm = drafts.iter().any(|draft| draft.alarm_policy == AlarmPolicy::Alarm);
    let has_cause = drafts.iter().any(|draft| {
        draft.names_a_cause() && matches!(draft.alarm_policy, AlarmPolicy::Alarm | AlarmPolicy::Supporting)
    });
    let likeliest = weak_alone.iter().min_by_key(|(signature, _)| signature.entry.certainty);
    if let Some((signature, clues)) =
        likeliest.filter(|_| !has_cause && groups.0.is_empty() && !logs::shows_health(case))
    {
        groups.add(signature, clues, None);
    }
    groups.become_drafts(case, drafts, if has_alarm { AlarmPolicy::Supporting } else { AlarmPolicy::Alarm });
}
