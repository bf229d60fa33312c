//! Words a signature's finding, from its clues and from the objects that it affects.

use model::{IntoMap, Kind, Meta, ObjectRef, text::words};
use report::{Area, Finding};

use super::{
    clue::Clue,
    dependency::Target,
    draft::{Draft, Origin},
    naming,
    policy::{self, Depth},
};
use crate::{
    Case,
    components::Component,
    signatures::{Mark, Peer, Signature, Values, fill},
};

/// A signature's wording as a draft. `values` describes what it affects, and `clues` is not empty.
pub(crate) fn named_by(signature: &Signature, clues: &[&Clue], values: Values) -> Draft {
    let (entry, first) = (&signature.entry, clues[0]);
    let values = with_captures(signature, clues, values);
    let filled = |texts: &[String]| texts.iter().map(|text| fill(text, &values)).collect();
    let mut finding = Finding {
        rule: entry.name.clone(),
        certainty: policy::certainty_of(
            signature,
            clues.iter().any(|clue| clue.is_of_an_object()),
            false,
        ),
        title: as_sentence(&fill(&entry.title, &values), &entry.title),
        summary: as_sentence(&fill(&entry.summary, &values), &entry.summary),
        next_steps: filled(&entry.next_steps),
        cautions: filled(&entry.cautions),
        pack: signature.pack.clone(),
        link: entry.link.clone(),
        ..Finding::default()
    };
    // Where the error names no host, what was being done tells which one it is.
    if finding.title.contains(" a server ")
        && let Some(operation) = model::failure::Failure::parse(&first.message.text)
            .and_then(|failure| failure.operation)
    {
        finding.title = finding.title.replace(
            " a server ",
            &format!(" the server that is called to {operation} "),
        );
    }
    // The error may give the reason that a catch-all does not know.
    if Depth::of(signature) == Depth::What
        && model::failure::Mode::of(&first.message.text)
            .is_some_and(model::failure::Mode::is_reason)
    {
        finding.title += &model::text::go_error::gist(
            &first.message.text,
            117usize.saturating_sub(finding.title.len()).max(30),
        );
    }
    if signature.has(Mark::CallsPeer)
        && let Some(step) = Peer::of(&first.message.text).and_then(|peer| peer.next_step())
    {
        finding
            .next_steps
            .insert(finding.next_steps.len().min(1), step);
    }
    let group = signature.group_of(&first.message.text);
    let origin = Origin::Signature {
        group: group.clone(),
        depth: Depth::of(signature),
    };
    let mut draft = Draft {
        finding,
        origin,
        ..Draft::default()
    };
    if entry.breaks.first() == Some(&Component::ETCD) {
        draft = draft.in_area(Area::Etcd);
    }
    for clue in clues.iter().take(3) {
        draft = draft.quote(&clue.message.place, signature.focus(&clue.message.text));
    }
    let follows = entry.follows.iter().map(|&component| {
        if component == Component::WORKERS {
            Target::NoWorkers
        } else {
            Target::Part(component)
        }
    });
    draft
        .usually_depends_on(follows)
        .effect("This error occurs")
        .keyed_by_error(group.as_deref())
        .clues(clues.iter().take(8).copied().cloned())
}

/// What a message says wins over what the objects say, and the first message over the rest.
fn with_captures(signature: &Signature, clues: &[&Clue], mut values: Values) -> Values {
    for clue in clues.iter().take(8).rev() {
        values.extend(signature.values(&clue.message.text));
    }
    if let Some(container) = &clues[0].container {
        values
            .entry("who".to_owned())
            .or_insert_with(|| naming::program(container));
    }
    values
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
        .into_map()
}
