//! The rows of one kind's table, and the cache of the tables that have been made.

use std::{cell::RefCell, cmp::Reverse, collections::BTreeMap, rc::Rc, sync::Arc};

use diagnose::join::relations::Selector;
use model::{KindRef, ObjectRef, Order, text::time::Time};
use serde::{Deserialize, Serialize};

use super::columns::Datum;

#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub columns: Vec<String>,
    /// The column with each row's name, or with what an event is about.
    pub key_column: usize,
    /// By namespace and name. Events have the newest first.
    pub rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub id: ObjectRef,
    pub values: Vec<Datum>,
    pub labels: Vec<String>,
    pub is_unhealthy: bool,
    /// A pod's Node, or what an event is about.
    pub about: Option<ObjectRef>,
    pub event: Option<Sighting>,
}

/// When an event was seen, and where its message stands.
#[derive(Serialize, Deserialize)]
pub struct Sighting {
    pub first_and_last: Option<(Time, Time)>,
    pub path: Arc<str>,
    pub line: u32,
}

/// Which rows of a listing to show. A field that is empty or false lets every row pass.
#[derive(Default)]
pub struct Filter<'f> {
    pub namespace: &'f str,
    pub selector: Selector,
    pub only_unhealthy: bool,
}

impl Listing {
    pub(crate) const EVENT_COLUMNS: [&str; 7] = [
        "Last seen (UTC)",
        "Type",
        "Namespace",
        "Object",
        "Reason",
        "Count",
        "Message",
    ];

    /// Joins the parts of a listing that several workers made. None if their columns differ.
    pub fn joined(parts: Vec<Self>) -> Option<Self> {
        let mut parts = parts.into_iter();
        let mut whole = parts.next()?;
        for part in parts {
            if part.columns != whole.columns {
                return None;
            }
            whole.rows.extend(part.rows);
        }
        Some(whole.in_order())
    }

    pub(super) fn in_order(mut self) -> Self {
        self.rows
            .order_by_key(|row| Reverse(row.event.as_ref().and(row.values[0].order)));
        self
    }

    pub fn filtered(&self, filter: &Filter) -> Vec<&Row> {
        let passes = |row: &&Row| {
            (filter.namespace.is_empty() || row.id.namespace() == filter.namespace)
                && (row.is_unhealthy || !filter.only_unhealthy)
                && filter.selector.selects(&row.labels)
        };
        self.rows.iter().filter(passes).collect()
    }
}

/// The listings that have been asked for. Each is made once.
#[derive(Default)]
pub struct Listings(pub(super) RefCell<BTreeMap<KindRef, Rc<Listing>>>);

impl Listings {
    pub fn has(&self, kind: &KindRef) -> bool {
        self.0.borrow().contains_key(kind)
    }

    pub fn add(&self, kind: KindRef, listing: Listing) {
        self.0.borrow_mut().insert(kind, listing.into());
    }
}
