//! A pack's rule over the objects of one kind.

use std::sync::Arc;

use model::{
    IntoMap, Kind, KindRef,
    document::{Field, Source, jsonpath, yaml},
    store::Stored,
    text::{
        redact::{MARK, tree},
        words::{count, grouped},
    },
};
use toml::Spanned;

use super::{
    Values, error_in_naming,
    expression::{Expression, Unanswered},
    format::ObjectDefinition,
};

/// Steps that one rule may take on all objects together, beyond what each object adds.
const BUDGET: f64 = 1e8;
/// So that no number of objects exhausts a rule of usual cost.
const BUDGET_AN_OBJECT: f64 = 1e5;
/// Placeholders that are no field.
const GIVEN: [&str; 3] = ["name", "namespace", "kind"];

pub struct ObjectRule {
    pub definition: ObjectDefinition,
    pub kind: KindRef,
    /// The fields that it tests, words and quotes.
    pub paths: Vec<String>,
    pub pack: Option<String>,
    when: Expression,
}

/// An offset in the pack's text, and what is wrong there.
type PackError = (usize, String);

/// The objects for which a rule holds, and a sentence on those that it could not judge.
pub struct Judged<'s> {
    pub hits: Vec<(Stored<'s>, Field<'s>)>,
    pub unjudged: Option<String>,
}

impl ObjectRule {
    pub(super) fn new(
        definition: Spanned<ObjectDefinition>,
        pack: Option<String>,
    ) -> Result<Self, PackError> {
        let (start, definition) = (definition.span().start, definition.into_inner());
        let kind = KindRef::parse(&definition.kind);
        let error = match error_in_naming(
            &definition.name,
            &definition.title,
            definition.link.as_deref(),
        ) {
            None if kind.group.is_empty()
                || !kind
                    .name
                    .starts_with(|c: char| c.is_ascii_uppercase() || c == '*') =>
            {
                Some(
                    "`kind` must be a kind with its API group, such as Route.route.openshift.io, or LimitRange.core",
                )
            }
            None if definition
                .review
                .is_some_and(|topic| !topic.is_of_the_review()) =>
            {
                Some("`review` must be support, resilience, capacity, access or insights")
            }
            None if definition
                .since
                .as_deref()
                .is_some_and(|since| model::Release::parse(since).is_none()) =>
            {
                Some("`since` must be a release such as \"4.12\"")
            }
            error => error,
        };
        error.map_or(Ok(()), |error| Err((start, error.to_owned())))?;
        let (source, at) = (definition.when.get_ref(), definition.when.span());
        let when = Expression::parse(source).map_err(|(line, error)| {
            // The text ends where its value does, whatever quotes it began with.
            let below: usize = source.split_inclusive('\n').skip(line).map(str::len).sum();
            (at.end.saturating_sub(below + 1).max(at.start), error)
        })?;
        let fields: Vec<&str> = placeholders(&definition)
            .filter(|name| !GIVEN.contains(name))
            .chain(definition.quote.as_deref())
            .collect();
        let is_secret = |field: &&&str| {
            kind.covers(&Kind::Secret.into())
                && !field.starts_with("metadata.")
                && **field != "type"
        };
        if let Some(field) = fields.iter().find(is_secret) {
            return Err((
                start,
                format!("{field} of a Secret may be tested, but never shown"),
            ));
        }
        let paths = when
            .paths()
            .into_iter()
            .chain(fields.iter().flat_map(|field| paths_to_show(field)))
            .collect();
        Ok(Self {
            definition,
            kind,
            paths,
            pack,
            when,
        })
    }

    pub(super) fn with_examples_checked(self) -> Result<Self, PackError> {
        let Self {
            definition, when, ..
        } = &self;
        let examples = definition
            .examples
            .iter()
            .map(|text| (text, true))
            .chain(definition.counter_examples.iter().map(|text| (text, false)));
        for (example, must_hold) in examples {
            let (text, path) = (example.get_ref(), Arc::from("example"));
            let error = match yaml::parse(text) {
                (_, Some(flaw)) => Some(format!("this example is no YAML: {}", flaw.reason)),
                (value, None) => {
                    let source = Source::new(&path, text, 1);
                    let object = source.field(&value);
                    match when.holds(object, &mut { BUDGET }) {
                        Ok(true) if must_hold => self.unfilled(object),
                        Ok(true) => Some("`when` holds for this counter-example".to_owned()),
                        Ok(false) => {
                            must_hold.then(|| "`when` does not hold for this example".to_owned())
                        }
                        Err(Unanswered::Unknown) => must_hold
                            .then(|| "`when` reads a field that this example lacks".to_owned()),
                        Err(Unanswered::TooCostly { .. }) => {
                            Some("`when` costs too much on this example".to_owned())
                        }
                        Err(Unanswered::Error(error)) => {
                            Some(format!("`when` fails on this example: {error}"))
                        }
                    }
                }
            };
            error.map_or(Ok(()), |error| Err((example.span().start, error)))?;
        }
        Ok(self)
    }

    fn unfilled(&self, example: Field) -> Option<String> {
        let mut fields = placeholders_in(&self.definition)
            .filter(|name| !name.contains('|') && !GIVEN.contains(name));
        fields
            .find(|field| jsonpath::text(example, field).is_empty())
            .map(|field| format!("nothing in this example fills {{{field}}}"))
    }

    pub fn judge<'s>(&self, objects: impl Iterator<Item = (Stored<'s>, Field<'s>)>) -> Judged<'s> {
        let (mut hits, mut budget, mut unjudged, mut why) = (Vec::new(), BUDGET, 0, None);
        let (mut seen, mut unknown) = (0, 0);
        for (stored, fields) in objects {
            seen += 1;
            budget += BUDGET_AN_OBJECT;
            let reason = match self.when.holds(fields, &mut budget) {
                Ok(holds) => {
                    hits.extend(holds.then_some((stored, fields)));
                    continue;
                }
                Err(Unanswered::Unknown) => {
                    unknown += 1;
                    continue;
                }
                Err(Unanswered::TooCostly { longest }) => {
                    format!(
                        "its loops would take too long, on lists of up to {} entries",
                        grouped(longest as u64)
                    )
                }
                Err(Unanswered::Error(error)) => error,
            };
            unjudged += 1;
            why.get_or_insert_with(|| {
                format!("On {} {}, {reason}.", self.kind.name, stored.id().key())
            });
        }
        // Without an example, nothing has shown that the fields are spelt right.
        let is_misspelt = self.pack.is_some()
            && seen > 0
            && unknown == seen
            && self.definition.examples.is_empty();
        let misspelt = is_misspelt.then(|| {
            format!(
                "It reads a field that no {} has. Is that spelt right?",
                self.kind.name
            )
        });
        Judged {
            hits,
            unjudged: why
                .map(|why| format!("It was not applied to {}. {why}", count(unjudged, "object")))
                .or(misspelt),
        }
    }

    /// The field to quote, unless it holds a credential.
    pub fn quote(&self, object: Field) -> Option<&str> {
        self.definition
            .quote
            .as_deref()
            .filter(|path| !shown(object, path).contains(MARK))
    }

    pub fn values(&self, stored: Stored, object: Field) -> Values {
        let given = GIVEN
            .into_iter()
            .zip([stored.name(), stored.namespace(), &stored.id().kind.name].map(str::to_owned));
        let fields = placeholders(&self.definition)
            .filter(|name| !GIVEN.contains(name))
            .map(|field| (field, shown(object, field)));
        given
            .chain(fields)
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| (name.to_owned(), value))
            .into_map()
    }
}

/// The paths that must be kept to show `field`: its own, and those beside it that may say that it is a credential.
fn paths_to_show(field: &str) -> Vec<String> {
    let own = field
        .split('[')
        .next()
        .unwrap_or_default()
        .replace('\\', "");
    let beside = [("value", "name"), ("args", "command")]
        .into_iter()
        .filter_map(|(key, other)| Some(format!("{}{other}", own.strip_suffix(key)?)));
    beside.chain([own.clone()]).collect()
}

/// The values at `path`, masked as `get` masks them. A report is made to be shared, so it has no variable's value at all.
fn shown(object: Field, path: &str) -> String {
    let fields = jsonpath::select(object, path)
        .into_iter()
        .flat_map(Field::items);
    let is_variable = path.contains("env") && path.ends_with("value");
    fields
        .map(|field| {
            if is_variable {
                MARK.to_owned()
            } else {
                tree::shown(object, field, false)
            }
        })
        .collect::<Vec<_>>()
        .join(", ")
}

/// Each with its fallback.
fn placeholders_in(definition: &ObjectDefinition) -> impl Iterator<Item = &str> {
    let wording = [&definition.title, &definition.summary]
        .into_iter()
        .chain(&definition.next_steps)
        .chain(&definition.cautions);
    let pieces = wording
        .flat_map(|text| text.split("{{"))
        .flat_map(|text| text.split('{').skip(1));
    pieces.filter_map(|rest| Some(rest.split_once('}')?.0))
}

fn placeholders(definition: &ObjectDefinition) -> impl Iterator<Item = &str> {
    placeholders_in(definition).map(|name| name.split('|').next().unwrap_or(name))
}
