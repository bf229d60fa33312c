//! An object as the page shows it: its conditions, what is related to it, and its YAML.

use std::{collections::BTreeSet, rc::Rc, sync::Arc};

use diagnose::join::relations::{self, Related, Relation, Selector};
use import::objects::x509;
use model::{
    CsrRequest, Kind, KindRef, ObjectRef, Order,
    document::{Field, Item, Role, Syntax},
    health,
    store::Stored,
    text::{excerpt::head, indent, redact::redact_in_file, time::Time, yaml},
};

use crate::query::{
    columns::Datum,
    listing::{Listing, Row},
    objects::Objects,
};

const LONGEST_YAML: usize = 400_000;

pub struct Description {
    pub id: ObjectRef,
    pub path: Arc<str>,
    pub line: u32,
    pub created: Option<Time>,
    pub labels: Vec<String>,
    /// The single objects that it points at.
    pub related: Vec<(Relation, ObjectRef)>,
    /// The namespaces among a ClusterOperator's `relatedObjects`.
    pub related_namespaces: Vec<String>,
    pub request: Option<CsrRequest>,
    pub conditions: Vec<StatusRow>,
    pub containers: Vec<StatusRow>,
    /// The pods or Machines that it selects or holds.
    pub members: Option<(KindRef, Excerpt)>,
    pub yaml: Vec<YamlPiece>,
}

/// A condition or a container.
pub struct StatusRow {
    pub values: Vec<Datum>,
    pub line: u32,
    pub is_bad: bool,
}

/// Some rows of a listing.
pub struct Excerpt {
    pub listing: Rc<Listing>,
    indices: Vec<usize>,
}

/// The only text that a query gives with its credentials, for when the user asks to see them.
pub struct YamlPiece {
    /// The key of a piece that is better folded.
    pub folded_key: Option<&'static str>,
    pub masked: String,
    pub unmasked: String,
}

impl Description {
    pub(crate) const CONDITION_COLUMNS: [&str; 5] =
        ["Type", "Status", "Since (UTC)", "Reason", "Message"];
    pub(crate) const CONTAINER_COLUMNS: [&str; 5] =
        ["Name", "Ready", "Restarts", "State", "Last state"];
}

impl Excerpt {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.indices.iter().map(|&index| &self.listing.rows[index])
    }
}

impl Objects<'_, '_> {
    /// None if the object is not in the input, or can no longer be read.
    pub fn describe(self, id: &ObjectRef) -> Option<Description> {
        let (stored, mut found) = (self.find(id)?, None);
        self.read(&[stored], &mut |_, object, item| {
            let id = stored.id();
            let (mut related, mut selection) = (Vec::new(), None);
            for (relation, target) in relations::of(&id, object) {
                match target {
                    Related::Object(target) => related.push((relation, target)),
                    Related::Labelled(kind, selector) => selection = Some((kind, selector)),
                }
            }
            let namespaces = object
                .at("status.relatedObjects")
                .items()
                .filter(|one| one.get("resource").text() == "namespaces");
            let containers = object
                .at("status.initContainerStatuses")
                .items()
                .chain(object.at("status.containerStatuses").items());
            let description = Description {
                path: stored.file().path.clone(),
                line: stored.line(),
                created: self.clock().time(object.at("metadata.creationTimestamp")),
                labels: relations::labels(object.at("metadata.labels")),
                related,
                related_namespaces: namespaces
                    .filter_map(|one| one.get("name").string())
                    .collect(),
                request: x509::request(object.at("spec.request").text()),
                conditions: object
                    .at("status.conditions")
                    .items()
                    .map(condition)
                    .collect(),
                containers: containers.map(container).collect(),
                members: None,
                yaml: pieces(&yaml_of(stored, object, item), &id.kind),
                id,
            };
            found = Some((description, selection));
        });
        // Listing them reads too, which cannot be done in the middle of a read.
        found.map(|(description, selection)| Description {
            members: self.members(&description.id, selection),
            ..description
        })
    }

    /// Empty if the object is not in the input.
    pub(crate) fn yaml(self, id: &ObjectRef) -> Vec<YamlPiece> {
        let (stored, mut found) = (self.find(id), Vec::new());
        self.read(stored.as_slice(), &mut |_, object, item| {
            if let Some(stored) = stored {
                found = pieces(&yaml_of(stored, object, item), &id.kind);
            }
        });
        found
    }

    /// The events about `id`, also if that object is gone.
    pub fn events_of(self, id: &ObjectRef) -> Option<Excerpt> {
        Some(self.excerpt(self.kind(Kind::Event.name())?, |event| {
            event.about.as_ref().is_some_and(|about| about.may_be(id))
        }))
    }

    fn members(
        self,
        id: &ObjectRef,
        selection: Option<(KindRef, Selector)>,
    ) -> Option<(KindRef, Excerpt)> {
        let pods = KindRef::from(Kind::Pod);
        let (mut excerpt, kind) = match selection {
            Some((kind, selector)) => {
                let selected: BTreeSet<ObjectRef> = self
                    .selected_by(&selector, &kind, id.namespace())
                    .into_iter()
                    .map(Stored::id)
                    .collect();
                (self.excerpt(&kind, |row| selected.contains(&row.id)), kind)
            }
            None if id.kind.is(Kind::Node) => (
                self.excerpt(&pods, |pod| pod.about.as_ref() == Some(id)),
                pods,
            ),
            None if id.kind == KindRef::parse("Namespace") => (
                self.excerpt(&pods, |pod| *pod.id.namespace() == *id.name),
                pods,
            ),
            None => return None,
        };
        excerpt
            .indices
            .order_by_key(|&index| !excerpt.listing.rows[index].is_unhealthy);
        Some((kind, excerpt))
    }

    fn excerpt(self, kind: &KindRef, is_wanted: impl Fn(&Row) -> bool) -> Excerpt {
        let listing = self.get(kind);
        let indices = (0..listing.rows.len())
            .filter(|&index| is_wanted(&listing.rows[index]))
            .collect();
        Excerpt { listing, indices }
    }
}

fn condition(condition: Field) -> StatusRow {
    let kind = condition.get("type").or(condition.get("phase"));
    let text = |key: &str| Datum::text(condition.get(key).text());
    let since = Datum::time(condition.get("lastTransitionTime").time());
    StatusRow {
        values: vec![
            Datum::text(kind.text()),
            text("status"),
            since,
            text("reason"),
            text("message"),
        ],
        line: condition.get("message").or(kind).line(),
        is_bad: health::is_bad(condition),
    }
}

fn container(status: Field) -> StatusRow {
    let text = |key: &str| Datum::text(status.get(key).text());
    let state = |key: &str| {
        let worded = |(name, state): (&str, Field)| {
            format!(
                "{name} {} {}",
                state.get("reason").text(),
                state.get("exitCode").text()
            )
        };
        Datum::text(&status.get(key).entries().map(worded).collect::<String>())
    };
    let values = vec![
        text("name"),
        text("ready"),
        text("restartCount"),
        state("state"),
        state("lastState"),
    ];
    StatusRow {
        values,
        line: status.get("name").line(),
        is_bad: false,
    }
}

/// An object that was pasted, or that a tool reported, has no text of its own.
fn yaml_of(stored: Stored, object: Field, item: Option<&Item>) -> String {
    match item {
        Some(item) => as_yaml(stored.file().syntax, item),
        None => yaml::write(&object.to_json()),
    }
}

fn as_yaml(syntax: Syntax, item: &Item) -> String {
    let text = item.as_str();
    if syntax == Syntax::Json {
        return serde_json::from_str(&text)
            .map_or_else(|_| text.to_string(), |value| yaml::write(&value));
    }
    let margin = if item.role == Role::InList {
        indent(item.text) + 2
    } else {
        0
    };
    text.lines()
        .map(|line| format!("{}\n", line.get(margin..).unwrap_or_default()))
        .collect()
}

/// The text in pieces, with `managedFields` as one that is folded.
fn pieces(text: &str, kind: &KindRef) -> Vec<YamlPiece> {
    const KEY: &str = "  managedFields:";
    let piece = |folded_key: Option<&'static str>, text: &str| {
        let cut = if text.len() > LONGEST_YAML {
            "\n… The rest is in its file."
        } else {
            ""
        };
        let unmasked = format!("{}{cut}", head(text, LONGEST_YAML).trim_end());
        YamlPiece {
            folded_key,
            masked: redact_in_file(&unmasked, *kind.name == *Kind::Secret.name()),
            unmasked,
        }
    };
    let Some((before, rest)) = text.split_once(&format!("\n{KEY}\n")) else {
        return vec![piece(None, text)];
    };
    let inside = rest
        .split_inclusive('\n')
        .take_while(|line| line.starts_with("  - ") || line.starts_with("   "));
    let (managed, after) = rest.split_at(inside.map(str::len).sum());
    vec![
        piece(None, before),
        piece(Some(KEY), managed),
        piece(None, after),
    ]
}
