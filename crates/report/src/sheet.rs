//! A view as data, so that the page draws every table and listing in one way and parses nothing.

use model::{
    ObjectRef, Order, Place,
    text::{
        excerpt::clip,
        redact::redact,
        route::Route,
        time::{Millis, Time, millis},
        words::{grouped, percent},
    },
};
use serde::{Deserialize, Serialize};

use super::figure::Figure;

pub const ROWS_A_PAGE: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub title: String,
    /// Links to the views above and beside this one.
    pub trail: Vec<Cell>,
    pub controls: Vec<Control>,
    pub blocks: Vec<Block>,
}

/// Sets one key of the route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub key: String,
    pub label: String,
    pub kind: ControlKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ControlKind {
    Text,
    Switch,
    /// The options to choose from. The page adds one for choosing none.
    Choice(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Heading(String),
    /// Text in backticks is a command.
    Note(String),
    Facts(Vec<(String, Vec<Cell>)>),
    Table(Table),
    Code(Code),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// The number of rows on all pages together.
    pub total: usize,
    /// Whether the route's `sort` and `page` apply to it.
    pub is_main: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    /// A block with a title is folded under it, unless it is a diff.
    pub title: Option<String>,
    pub text: String,
    pub is_diff: bool,
    pub is_masked: bool,
    /// What to show in place of the text, if more than credentials must be hidden.
    #[serde(skip)]
    pub safe: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    pub link: Option<Route>,
    /// Whether its text is the address of a page elsewhere, to be shown as a link.
    pub is_web_link: bool,
    /// Shown as a mark.
    pub is_fine: Option<bool>,
    #[serde(skip)]
    pub order: Option<i64>,
    /// Drawn beside the text.
    pub figure: Option<Figure>,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        let text: String = text.into();
        Self {
            order: text.parse().ok(),
            text,
            ..Self::default()
        }
    }
}

impl Cell {
    pub fn to(self, link: Route) -> Self {
        Self {
            link: Some(link),
            ..self
        }
    }

    /// A link if `text` is an `https://` address, and otherwise plain text.
    pub fn web_link(text: &str) -> Self {
        Self {
            is_web_link: text.starts_with("https://") && !text.contains(' '),
            ..Self::from(text)
        }
    }

    pub fn fine_if(self, is_fine: bool) -> Self {
        Self {
            is_fine: Some(is_fine),
            ..self
        }
    }

    pub fn with(self, figure: Figure) -> Self {
        Self {
            figure: Some(figure),
            ..self
        }
    }

    pub fn number(number: impl Into<u64>) -> Self {
        let number = number.into();
        Self::from(grouped(number)).ordered(number as i64)
    }

    pub fn millis(length: Option<Millis>) -> Self {
        length
            .map(|length| Self::from(millis(length)).ordered(length.into()))
            .unwrap_or_default()
    }

    /// Makes the cell a link to that line of the input.
    pub fn at(self, place: &Place) -> Self {
        self.to(Route::file(&place.path, place.line))
    }

    pub fn node(name: &str) -> Self {
        Self::from(name).to(Route::view("node").with("name", name))
    }

    pub fn object(id: &ObjectRef) -> Self {
        Self::from(format!("{} {}", id.kind.name, id.key())).to(id.route())
    }

    /// `part` of `whole`, with a meter.
    pub fn share(text: String, part: u64, whole: u64) -> Self {
        Self::from(text)
            .ordered(part as i64)
            .with(Figure::Meter(percent(part, whole)))
    }

    pub fn ordered(self, order: i64) -> Self {
        Self {
            order: Some(order),
            ..self
        }
    }

    pub fn time(time: Option<Time>) -> Self {
        time.map(|time| Self::from(time.tabular()).ordered(time.0))
            .unwrap_or_default()
    }

    pub fn bytes(size: u64) -> Self {
        Self::from(model::text::words::bytes(size)).ordered(size as i64)
    }
}

/// A value that a table can be filtered and sorted by.
pub trait Sortable {
    fn key(&self) -> (Option<i64>, &str);
}

impl Sortable for Cell {
    fn key(&self) -> (Option<i64>, &str) {
        (self.order, &self.text)
    }
}

/// Whether each word of the route's `text` is in one of a row's values.
pub fn passes_filter(route: &Route, values: &[impl Sortable]) -> bool {
    route.get("text").split_whitespace().all(|word| {
        // A word within a credential does not count, or the filter would confirm a guess.
        let shows_word =
            |text: &str| model::text::holds(text, word) && model::text::holds(&redact(text), word);
        values.iter().any(|value| shows_word(value.key().1))
    })
}

impl Sheet {
    pub const EVERY_PAGE: &str = "all";

    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    pub fn after(mut self, label: &str, route: Route) -> Self {
        self.trail.push(Cell::from(label).to(route));
        self
    }

    pub fn control(mut self, key: &str, label: &str, kind: ControlKind) -> Self {
        self.controls.push(Control {
            key: key.to_owned(),
            label: label.to_owned(),
            kind,
        });
        self
    }

    pub fn block(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    pub fn note(self, text: impl Into<String>) -> Self {
        self.block(Block::Note(text.into()))
    }

    /// For when the other notes, such as "Nothing matches", cannot be trusted.
    pub fn with_only_note(mut self, text: String) -> Self {
        self.blocks.retain(|block| !matches!(block, Block::Note(_)));
        self.blocks.insert(0, Block::Note(text));
        self
    }

    /// Adds a list of facts, leaving out those without a value.
    pub fn facts(self, facts: impl IntoIterator<Item = (&'static str, Vec<Cell>)>) -> Self {
        let stated = facts
            .into_iter()
            .filter(|(_, cells)| cells.iter().any(|cell| !cell.text.is_empty()));
        let facts: Vec<(String, Vec<Cell>)> = stated
            .map(|(name, cells)| (name.to_owned(), cells))
            .collect();
        if facts.is_empty() {
            self
        } else {
            self.block(Block::Facts(facts))
        }
    }

    pub fn heading(self, text: &str) -> Self {
        self.block(Block::Heading(text.to_owned()))
    }

    /// A table that is left out if it is empty.
    pub fn section(self, heading: &str, columns: &[impl AsRef<str>], rows: Vec<Vec<Cell>>) -> Self {
        let total = rows.len();
        if total == 0 {
            return self;
        }
        self.heading(heading).block(Block::Table(Table {
            columns: names(columns),
            rows,
            total,
            is_main: false,
        }))
    }

    /// The table that the route filters by `text`, sorts by `sort` and pages by `page`.
    pub fn table<R: AsRef<[Cell]>>(
        self,
        route: &Route,
        columns: &[impl AsRef<str>],
        rows: Vec<R>,
    ) -> Self {
        self.table_of(route, columns, rows, R::as_ref, |row| row.as_ref().to_vec())
    }

    /// The main table, from rows that are turned into cells only if they are shown.
    pub fn table_of<R, V: Sortable>(
        self,
        route: &Route,
        columns: &[impl AsRef<str>],
        mut rows: Vec<R>,
        values: impl Fn(&R) -> &[V],
        cells: impl Fn(&R) -> Vec<Cell>,
    ) -> Self {
        if rows.is_empty() && route.has_range() && route.keeps_to_range() {
            return self.note("Nothing matches in this range of time.");
        }
        rows.retain(|row| passes_filter(route, values(row)));
        if rows.is_empty() {
            return self.note("Nothing matches.");
        }
        let sort = route.get("sort");
        if let Some(column) = columns
            .iter()
            .position(|name| name.as_ref() == sort.trim_start_matches('-'))
        {
            rows.order_by(|a, b| {
                values(a)
                    .get(column)
                    .map(V::key)
                    .cmp(&values(b).get(column).map(V::key))
            });
            if sort.starts_with('-') {
                rows.reverse();
            }
        }
        let page = route
            .get("page")
            .parse::<usize>()
            .unwrap_or(1)
            .clamp(1, rows.len().div_ceil(ROWS_A_PAGE));
        let most = if route.get("page") == Self::EVERY_PAGE {
            rows.len()
        } else {
            ROWS_A_PAGE
        };
        let shown = rows
            .iter()
            .skip((page - 1) * ROWS_A_PAGE)
            .take(most)
            .map(cells)
            .collect();
        self.block(Block::Table(Table {
            columns: names(columns),
            rows: shown,
            total: rows.len(),
            is_main: true,
        }))
    }

    /// Cuts each table to as many rows as the page draws.
    pub fn shortened(mut self) -> Self {
        for block in &mut self.blocks {
            if let Block::Table(table) = block {
                table.rows.truncate(ROWS_A_PAGE);
            }
        }
        self
    }

    pub fn masked(mut self, revealed: Option<usize>) -> Self {
        let mask = |cell: &mut Cell| cell.text = clip(&cell.text, 1200);
        for (index, block) in self.blocks.iter_mut().enumerate() {
            match block {
                Block::Table(table) => table.rows.iter_mut().flatten().for_each(mask),
                Block::Facts(facts) => facts.iter_mut().flat_map(|(_, cells)| cells).for_each(mask),
                Block::Code(code) if revealed != Some(index) => {
                    let safe = code
                        .safe
                        .take()
                        .unwrap_or_else(|| redact(&code.text).into_owned());
                    (code.is_masked, code.text) = (safe != code.text, safe);
                }
                _ => {}
            }
        }
        self
    }
}

fn names(columns: &[impl AsRef<str>]) -> Vec<String> {
    columns
        .iter()
        .map(|name| name.as_ref().to_owned())
        .collect()
}

/// The heading over the kinds that were typed, as `oc get` takes them.
pub const NAMED_KINDS: &str = "Kinds";
