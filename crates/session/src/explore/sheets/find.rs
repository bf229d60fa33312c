//! Objects, kinds and files by name, for the page's "Go to".

use diagnose::why::Question;
use model::{
    Kind, KindRef, Order,
    store::Stored,
    text::{holds, route::Route},
};
use report::{
    sheet::{Cell, NAMED_KINDS, Sheet},
    wording::short_path,
};

use crate::{explore::explorer::Explorer, query::kind_names::is_called};

const COLUMNS: [&str; 2] = ["Name", "What"];
const MOST: usize = 40;

#[derive(Clone, Copy)]
enum Target<'t> {
    Kind(&'t KindRef),
    Object(&'t KindRef, Stored<'t>),
    File(&'t str),
}

/// How well a name fits what was typed. The best variant comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// `deploy/console`: of that kind, and with that name or a part of it.
    KindAndName,
    KindAndPart,
    Name,
    Part,
}

pub fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let words: Vec<&str> = route
        .get("text")
        .split([' ', '/'])
        .filter(|word| !word.is_empty())
        .collect();
    let Some((first, rest)) = words.split_first() else {
        return Sheet::new("Go to");
    };
    let mut named = Vec::new();
    // Within one fit kinds come before objects and files, and then short names first.
    let mut found: Vec<((Fit, u8, usize), Target)> = Vec::new();
    for (kind, _) in explorer.objects().kinds() {
        let (is_named, name) = (is_called(kind, first), kind.plural());
        if is_named && rest.is_empty() {
            named.push(kind);
        } else {
            found.extend(
                fit(&words, &name, &[&kind.group])
                    .map(|fit| ((fit, 0, name.len()), Target::Kind(kind))),
            );
        }
        if *kind.name == *Kind::Event.name() {
            continue;
        }
        // A Node comes before the CSINode and the Lease of its name.
        let order = if kind.is(Kind::Node) || kind.is(Kind::Operator) {
            1
        } else {
            2
        };
        for object in explorer.objects().all(kind) {
            let (name, context) = (object.name(), [&kind.name, object.namespace()]);
            let of_its_kind = is_named
                .then(|| fit(rest, name, &context))
                .flatten()
                .map(Fit::with_kind);
            let best = of_its_kind.or_else(|| fit(&words, name, &context));
            found.extend(best.map(|fit| ((fit, order, name.len()), Target::Object(kind, object))));
        }
    }
    for (_, path) in explorer.library.paths() {
        let name = short_path(path);
        found.extend(
            fit(&words, name, &["file"]).map(|fit| ((fit, 3, name.len()), Target::File(path))),
        );
    }
    named.order_by_key(|kind| Kind::usual_group(&kind.name) != Some(&kind.group));
    found.order_by_key(|(rank, _)| *rank);
    Sheet::new("Go to")
        .section(
            NAMED_KINDS,
            &COLUMNS,
            named
                .into_iter()
                .map(|kind| row(Target::Kind(kind)))
                .collect(),
        )
        .section(
            "Found",
            &COLUMNS,
            found
                .into_iter()
                .take(MOST)
                .map(|(_, target)| row(target))
                .collect(),
        )
        .section(
            "Ask",
            &COLUMNS,
            Vec::from_iter(question(explorer, route.get("text"))),
        )
}

/// The way to the answer, if the words name a symptom or ask about an object.
fn question(explorer: &Explorer, text: &str) -> Option<Vec<Cell>> {
    let about = match crate::query::question::in_words(explorer.objects(), text, "").ok()? {
        Question::Symptom(symptom) => symptom.name.clone(),
        Question::Object(object) => format!("{} {}", object.kind.name, object.key()),
        Question::Time(..) => return None,
    };
    Some(vec![
        Cell::from(format!("Why? {about}")).to(Route::why(text)),
        "question".into(),
    ])
}

/// Each word must be in the name or its context, and one of them in the name.
fn fit(words: &[&str], name: &str, context: &[&str]) -> Option<Fit> {
    let is_somewhere =
        |word: &&str| holds(name, word) || context.iter().any(|part| holds(part, word));
    let fits = words.iter().any(|word| holds(name, word)) && words.iter().all(is_somewhere);
    fits.then(|| {
        if words.iter().any(|word| name.eq_ignore_ascii_case(word)) {
            Fit::Name
        } else {
            Fit::Part
        }
    })
}

impl Fit {
    fn with_kind(self) -> Self {
        if self == Self::Name {
            Self::KindAndName
        } else {
            Self::KindAndPart
        }
    }
}

fn row(target: Target) -> Vec<Cell> {
    let (name, link, what) = match target {
        Target::Kind(kind) => (
            kind.plural(),
            Route::view("resources").with("kind", kind),
            format!("all of {}", kind.group),
        ),
        Target::Object(kind, object) => (
            object.name().to_owned(),
            object.id().route(),
            format!("{} {}", kind.name, object.namespace()),
        ),
        Target::File(path) => (
            short_path(path).to_owned(),
            Route::file(path, 0),
            "file".to_owned(),
        ),
    };
    vec![Cell::from(name).to(link), what.into()]
}
