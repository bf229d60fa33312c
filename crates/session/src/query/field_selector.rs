//! Selects objects by their fields, as `oc get --field-selector` does. Unlike an API server, it takes any field.

use std::cell::Cell;

use model::{
    document::{
        Field,
        jsonpath::{Path, find_bare},
    },
    text::words::prose,
};

/// Fields that the API selects by, and leaves out of an object while they are empty. None of them is misspelt.
const OFTEN_ABSENT: [&str; 14] = [
    "metadata.namespace",
    "spec.nodeName",
    "spec.hostNetwork",
    "spec.unschedulable",
    "spec.serviceAccountName",
    "status.nominatedNodeName",
    "status.podIP",
    "status.replicas",
    "status.successful",
    "involvedObject.namespace",
    "involvedObject.fieldPath",
    "involvedObject.resourceVersion",
    "reportingComponent",
    "source",
];

#[derive(Default)]
pub struct FieldSelector(Vec<Term>);

struct Term {
    field: String,
    path: Path,
    value: String,
    is_negated: bool,
    /// Whether any object has had the field. None before the first object.
    is_seen: Cell<Option<bool>>,
}

impl FieldSelector {
    /// `a.b=c` and `a.b!=c`, joined by commas. The error is for the user.
    pub fn parse(text: &str) -> Result<Self, String> {
        let term = |term: &str| {
            let error = || {
                format!(
                    "“{}” is no field selector. Write a.b=c or a.b!=c, joined by commas.",
                    prose(term)
                )
            };
            let (field, value) = term.split_at(find_bare(term, "=").ok_or_else(error)?);
            // `a<=1` would else select by a field that is called `a<`.
            let field = Some(field)
                .filter(|field| !field.contains(['<', '>']))
                .ok_or_else(error)?;
            let (field, is_negated) = field
                .strip_suffix('!')
                .map_or((field, false), |field| (field, true));
            // The API has these under other names than their own.
            let path = Path::parse(match field {
                "source" => "source.component",
                "status.successful" => "status.succeeded",
                own => own,
            })
            .map_err(|_| error())?;
            let value = value
                .strip_prefix("==")
                .unwrap_or(&value[1..])
                .trim()
                .to_owned();
            Ok(Term {
                field: field.to_owned(),
                path,
                value,
                is_negated,
                is_seen: Cell::default(),
            })
        };
        text.split(',')
            .filter(|term| !term.trim().is_empty())
            .map(term)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The fields that no object has had so far, which may be misspelt.
    pub fn unseen(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|term| {
                term.is_seen.get() == Some(false) && !OFTEN_ABSENT.contains(&&*term.field)
            })
            .map(|term| &*term.field)
    }

    pub fn selects(&self, object: Field) -> bool {
        self.0
            .iter()
            .map(
                |Term {
                     path,
                     value,
                     is_negated,
                     is_seen,
                     ..
                 }| {
                    let found = path.follow(object).unwrap_or_default();
                    is_seen.set(is_seen.get().max(Some(!found.is_empty())));
                    // The API leaves out what is empty, false or zero.
                    let fits = if found.is_empty() {
                        ["", "false", "0"].contains(&&**value)
                    } else {
                        found.iter().any(|own| own.text() == value)
                    };
                    fits != *is_negated
                },
            )
            .fold(true, |all, fits| all & fits)
    }
}
