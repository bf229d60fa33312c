//! Tells what plain words ask about, and reads again what the answer needs.

use std::{io::Read, sync::Arc};

use diagnose::why::{Question, Rereader, Symptom};
use model::{
    Event, Kind, KindRef, ObjectRef,
    text::{excerpt::clip, lossy, route::Route, words::list},
};
use report::Failure;

use super::objects::Objects;

/// Of one file that is read again for an answer.
const LARGEST: u64 = 64 << 20;

/// An object, as `KIND/NAME`, `KIND/NAMESPACE/NAME`, `KIND NAME` or its bare name, or else a time, or else a symptom.
pub(crate) fn in_words(objects: Objects, text: &str, namespace: &str) -> Result<Question, Failure> {
    let words: Vec<&str> = text
        .split_whitespace()
        .map(|word| word.trim_matches(['?', '!', ',', '"', '\'']))
        .collect();
    if let Some((kind, key)) = words
        .iter()
        .filter_map(|word| word.split_once('/'))
        .find_map(|(kind, key)| Some((kind_called(objects, kind)?, key)))
    {
        let (namespace, name) = key.split_once('/').unwrap_or((namespace, key));
        return find(objects, &kind, namespace, name)?
            .map(Question::Object)
            .ok_or_else(|| absent(&kind, name));
    }
    // Names with neither a hyphen nor a digit are everyday words too.
    for (at, name) in words.iter().enumerate().filter(|(at, name)| {
        name.contains(|c: char| c == '-' || c.is_ascii_digit()) || (*at == 1 && words.len() == 2)
    }) {
        let stated = words[..at]
            .last()
            .and_then(|word| kind_called(objects, word));
        let usual = [
            "Node",
            "Pod",
            "Deployment",
            "StatefulSet",
            "DaemonSet",
            "Machine",
            "ClusterOperator",
        ]
        .map(KindRef::parse);
        for kind in stated
            .iter()
            .chain(if name.contains('-') { &usual[..] } else { &[] })
        {
            if let Some(object) = find(objects, kind, namespace, name)? {
                return Ok(Question::Object(object));
            }
        }
        if let Some(kind) = stated
            && name.contains('-')
        {
            return Err(absent(&kind, name));
        }
    }
    if let Some(time) =
        regex::regex!(r"(?:[0-9]{4}-[0-9]{2}-[0-9]{2}[ T])?[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}Z?)?")
            .find(text)
        && let (Some(from), Some(to)) = Route::default()
            .with("from", time.as_str())
            .with("to", time.as_str())
            .range_near(objects.library.now)
    {
        return Ok(Question::Time(from, to));
    }
    Symptom::in_words(text)
        .map(Question::Symptom)
        .ok_or_else(|| {
            let names: Vec<&str> = Symptom::all()
                .iter()
                .map(|symptom| &*symptom.name)
                .collect();
            let advice = format!(
                "Name an object as KIND/NAME, give a time, or use one of these words: {}.",
                names.join(", ")
            );
            Failure::new(
                format!(
                    "“{}” names no object of the input, and no symptom.",
                    clip(text, 100)
                ),
                &advice,
            )
        })
}

fn absent(kind: &KindRef, name: &str) -> Failure {
    Failure::new(
        clip(
            &format!(
                "The input has no {} called {name}, and no event of one.",
                kind.name
            ),
            300,
        ),
        "It was deleted long ago, or it was not collected.",
    )
}

fn kind_called(objects: Objects, word: &str) -> Option<KindRef> {
    let mut kinds = objects.kinds().map(|(kind, _)| kind.clone());
    let built_in = model::KnownKind::built_in()
        .map(model::KnownKind::kind)
        .find(|kind| super::kind_names::is_called(kind, word));
    built_in.or_else(|| kinds.find(|kind| super::kind_names::is_called(kind, word)))
}

/// Also one that only events remember. A Node may be named by the end or the start of its name, if only one fits.
fn find(
    objects: Objects,
    kind: &KindRef,
    namespace: &str,
    name: &str,
) -> Result<Option<ObjectRef>, Failure> {
    let asked = ObjectRef::new(kind.clone(), namespace, name);
    let all = objects.all(kind);
    let mut found: Vec<ObjectRef> = all
        .iter()
        .filter(|one| one.name() == name)
        .map(|one| one.id())
        .filter(|id| id.may_be(&asked))
        .collect();
    if found.is_empty() && kind.is(Kind::Node) {
        let fits =
            |own: &str| own.ends_with(&format!("-{name}")) || own.starts_with(&format!("{name}."));
        found.extend(
            all.iter()
                .filter(|one| fits(one.name()))
                .map(|one| one.id()),
        );
    }
    if found.is_empty() {
        found.extend(
            objects
                .events_about(&asked)
                .first()
                .map(|event| ObjectRef::new(kind.clone(), &event.namespace, name)),
        );
    }
    if found.len() > 1 {
        let keys: Vec<String> = found.iter().map(ObjectRef::key).collect();
        return Err(Failure::new(
            clip(&format!("That may be {}.", list(&keys, 6)), 400),
            "Give its namespace, or its whole name.",
        ));
    }
    Ok(found.pop())
}

impl Rereader for Objects<'_, '_> {
    fn files(&self, ending: &str) -> Vec<(Arc<str>, String)> {
        let library = self.library;
        let files: Vec<usize> = library
            .paths_with(ending)
            .filter(|(_, path)| path.ends_with(ending))
            .map(|(file, _)| file)
            .collect();
        let mut texts = Vec::new();
        library.read(&files, &mut |file, content| {
            let mut bytes = Vec::new();
            if content.take(LARGEST).read_to_end(&mut bytes).is_ok() {
                texts.push((library.path(file).into(), lossy(&bytes).into_owned()));
            }
        });
        texts
    }

    fn events_about(&self, about: &ObjectRef) -> Vec<Event> {
        let candidates = self.mentioning(
            &self.in_namespace(Kind::Event.name(), about.namespace()),
            &about.name,
        );
        let mut events = Vec::new();
        self.read(&candidates, &mut |index, event, _| {
            events.extend(import::objects::event::typed(
                event,
                Some(candidates[index].namespace()),
            ))
        });
        events.retain(|event| event.name == *about.name && event.kind == *about.kind.name);
        events
    }
}
