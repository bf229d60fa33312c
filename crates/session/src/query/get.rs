//! The table of a kind, as `oc get` shows it.

use std::{cell::RefCell, rc::Rc};

use diagnose::join::relations;
use import::objects::event::EventFields;
use model::{
    Kind, KindRef, ObjectRef,
    document::Field,
    health,
    store::Stored,
    text::{excerpt::head, redact::tree::TreeMasker},
};

use super::{
    columns::{self, Clock, Column, Datum, Shown},
    listing::{Listing, Row, Sighting},
    objects::Objects,
};

const LONGEST_MESSAGE: usize = 2000;

impl<'o> Objects<'o, '_> {
    pub fn get(self, kind: &KindRef) -> Rc<Listing> {
        self.listings
            .0
            .borrow_mut()
            .entry(kind.clone())
            .or_insert_with(|| self.listing(kind).into())
            .clone()
    }

    pub fn listing(self, kind: &KindRef) -> Listing {
        if *kind.name == *Kind::Event.name() {
            self.events(kind)
        } else {
            self.table(kind)
        }
    }

    fn table(self, kind: &KindRef) -> Listing {
        let (objects, mut columns) = (self.all(kind), self.columns(kind));
        columns.retain(|column| column.shown != Shown::IfWide);
        let is_namespaced = objects.iter().any(|object| !object.namespace().is_empty());
        let masker = RefCell::new(TreeMasker::default());
        let row = |stored: Stored, object: Field| {
            let labels = object.at("metadata.labels").entries().map(|(key, value)| {
                format!("{key}={}", masker.borrow_mut().under_key(key, value.text()))
            });
            let key = is_namespaced
                .then(|| stored.namespace())
                .into_iter()
                .chain([stored.name()])
                .map(Datum::text);
            Row {
                id: stored.id(),
                values: key
                    .chain(
                        columns
                            .iter()
                            .map(|column| column.datum(object, self.clock())),
                    )
                    .collect(),
                labels: labels.collect(),
                is_unhealthy: !health::faults(&kind.name, object).is_empty(),
                about: object
                    .at("spec.nodeName")
                    .string()
                    .map(|node| ObjectRef::named(Kind::Node, &node)),
                event: None,
            }
        };
        let rows = self.rows(&objects, row);
        let key = is_namespaced
            .then_some("Namespace")
            .into_iter()
            .chain(["Name"])
            .map(str::to_owned);
        Listing {
            columns: key
                .chain(columns.into_iter().map(|column| column.name))
                .collect(),
            key_column: usize::from(is_namespaced),
            rows,
        }
    }

    fn events(self, kind: &KindRef) -> Listing {
        let rows = self.rows(&self.all(kind), |stored, event| {
            event_row(stored, event, self.clock())
        });
        Listing {
            columns: Listing::EVENT_COLUMNS.map(str::to_owned).into(),
            key_column: 3,
            rows,
        }
        .in_order()
    }

    fn rows(self, objects: &[Stored], row: impl Fn(Stored, Field) -> Row) -> Vec<Row> {
        let mut rows: Vec<Option<Row>> = objects.iter().map(|_| None).collect();
        let skipped = objects
            .first()
            .map_or(&[][..], |object| columns::unread_fields(&object.id().kind));
        self.read_without(skipped, objects, &mut |index, object, _| {
            rows[index] = Some(row(objects[index], object))
        });
        rows.into_iter().flatten().collect()
    }

    /// A kind's columns after the name: the built-in ones, those of its CRD, or else a known CRD's or a pasted table's.
    pub fn columns(self, kind: &KindRef) -> Vec<Column> {
        let defined = || self.with_definition(kind, columns::of_definition);
        let pasted = || {
            let mut all = self.store().all(kind)?;
            let has_columns = columns::without_definition(kind).len() > 1;
            if has_columns {
                None
            } else {
                all.find_map(|one| columns::of_row(one.fields()?))
            }
        };
        columns::of_server(kind)
            .or_else(defined)
            .or_else(pasted)
            .unwrap_or_else(|| columns::without_definition(kind))
    }

    /// The CRDs that may define `kind`.
    pub(crate) fn definitions(self, kind: &KindRef) -> Vec<Stored<'o>> {
        let mut definitions = self
            .kind("CustomResourceDefinition")
            .map(|kind| self.all(kind))
            .unwrap_or_default();
        definitions.retain(|one| {
            one.name()
                .split_once('.')
                .is_some_and(|(_, group)| *group == *kind.group)
        });
        // Each must be read again, and a group can have dozens. Nearly always its name is the kind's plural.
        let usual_name = format!("{}.{}", kind.plural().to_ascii_lowercase(), kind.group);
        if let Some(&usual) = definitions.iter().find(|one| one.name() == usual_name) {
            definitions = vec![usual];
        }
        definitions
    }

    pub(super) fn with_definition<T>(self, kind: &KindRef, read: impl Fn(Field) -> T) -> Option<T> {
        let mut found = None;
        self.read(&self.definitions(kind), &mut |_, definition, _| {
            if definition.at("spec.names.kind").text() == &*kind.name {
                found = Some(read(definition));
            }
        });
        found
    }
}

fn event_row(stored: Stored, event: Field, clock: Clock) -> Row {
    let EventFields {
        involved,
        message,
        first,
        last,
        count,
    } = EventFields::of(event);
    let seen = last.or(event.at("metadata.creationTimestamp"));
    let (first, last) = (clock.time(first), clock.time(seen));
    let about = relations::reference(involved, "");
    let values = vec![
        match last {
            None if seen.when().ago.is_some() => Datum::text(&format!("{} ago", seen.text())),
            _ => Datum::time(last),
        },
        Datum::text(event.get("type").text()),
        Datum::text(stored.namespace()),
        Datum::text(
            &about
                .as_ref()
                .map(|about| format!("{}/{}", about.kind.name, about.name))
                .unwrap_or_default(),
        ),
        Datum::text(event.get("reason").text()),
        Datum::text(count.text()),
        Datum::text(head(message.text(), LONGEST_MESSAGE)),
    ];
    let first_and_last = last.map(|last| (first.unwrap_or(last), last));
    let sighting = Sighting {
        first_and_last,
        path: stored.file().path.clone(),
        line: message.line(),
    };
    let is_unhealthy = event.get("type").text() == "Warning";
    Row {
        id: stored.id(),
        values,
        labels: Vec::new(),
        is_unhealthy,
        about,
        event: Some(sighting),
    }
}
