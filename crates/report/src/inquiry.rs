//! What can be asked of a cluster beside its verdict. Each answer is a report of its own.

use model::text::{route::Route, time::Time};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inquiry {
    /// Why, in words that name an object or a symptom. The namespace may be empty.
    Words { text: String, namespace: String },
    /// What happened from the first time to the second.
    Time(Time, Time),
    /// What is risky though nothing fails.
    Review,
    /// What stands in the way of the update that the focus names.
    Update,
}

impl Inquiry {
    /// The one that a view shows, or that the Share view was opened from. `now` completes a time without a date.
    pub fn of(route: &Route, now: Option<Time>) -> Option<Self> {
        let view = if route.get("view") == "share" {
            route.get("of")
        } else {
            route.get("view")
        };
        match view {
            "review" => Some(Self::Review),
            "update" => Some(Self::Update),
            "why" if route.has("ask") => Some(Self::Words {
                text: route.get("ask").to_owned(),
                namespace: String::new(),
            }),
            "why" => {
                let (from, to) = route.range_near(now);
                Some(Self::Time(from.or(to)?, to.or(from)?))
            }
            _ => None,
        }
    }
}

/// Figures or checks that stand beside the findings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Table {
    pub title: String,
    /// What its rows rest on, or what they lack.
    pub note: String,
    pub columns: Vec<String>,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct TableRow {
    /// None if the input cannot tell, or the row is no check.
    pub is_fine: Option<bool>,
    pub cells: Vec<String>,
}

impl Table {
    pub fn new(title: impl Into<String>, columns: &[&str]) -> Self {
        Self {
            title: title.into(),
            columns: columns.iter().map(|&name| name.to_owned()).collect(),
            ..Self::default()
        }
    }

    /// Adds a row, without credentials or control characters.
    pub fn push(&mut self, is_fine: Option<bool>, cells: impl IntoIterator<Item = String>) {
        let cells = cells
            .into_iter()
            .map(|cell| model::text::excerpt::clip(&cell, 600))
            .collect();
        self.rows.push(TableRow { is_fine, cells });
    }

    /// Whether its last column holds sentences, which are too wide for columns of plain text.
    pub(crate) fn has_prose(&self) -> bool {
        self.rows.iter().any(|row| row.cells.concat().len() > 110)
    }

    pub(crate) fn write(&self, out: &mut dyn crate::markup::Markup) {
        out.heading(3, &self.title);
        if self.has_prose() {
            let lines: Vec<String> = self.rows.iter().map(TableRow::sentence).collect();
            out.list(&lines.iter().map(|line| (0, &**line)).collect::<Vec<_>>());
        } else if !self.rows.is_empty() {
            let rows: Vec<Vec<String>> = self.rows.iter().map(|row| row.cells.clone()).collect();
            out.table(
                &self.columns.iter().map(String::as_str).collect::<Vec<_>>(),
                &rows,
            );
        }
        if !self.note.is_empty() {
            out.paragraph(&self.note);
        }
    }
}

impl TableRow {
    fn sentence(&self) -> String {
        let filled: Vec<&str> = self
            .cells
            .iter()
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
            .collect();
        filled.join(" · ")
    }
}
