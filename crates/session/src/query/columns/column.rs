//! One column of a table: where its values come from, and when it is shown.

use model::{
    document::{
        COLUMNS, Field,
        jsonpath::{self, Path},
    },
    text::{
        redact::{
            redact,
            tree::{self, TreeMasker},
        },
        time::{self, Time},
    },
};

pub const NONE: &str = "<none>";
pub const UNSET: &str = "<unset>";
pub(crate) const UNKNOWN: &str = "<unknown>";

/// No shorter text holds a credential, and looking for one is most of what a cell costs.
const SHORTEST_WITH_A_CREDENTIAL: usize = 8;

/// One value of a table, without credentials.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Datum {
    pub text: String,
    /// What it sorts by before its text.
    pub order: Option<i64>,
}

impl Datum {
    pub(crate) fn text(text: &str) -> Self {
        // As in `3 (5m ago)`.
        let number = text.split_once(" (").map_or(text, |(number, _)| number);
        let safe = if text.len() < SHORTEST_WITH_A_CREDENTIAL {
            text.into()
        } else {
            redact(text)
        };
        Self {
            text: safe.into_owned(),
            order: number.parse().ok(),
        }
    }

    pub fn time(time: Option<Time>) -> Self {
        time.map_or_else(Self::default, |time| Self {
            text: time.tabular(),
            order: Some(time.0),
        })
    }
}

/// The time of the gather, from which ages count.
#[derive(Clone, Copy)]
pub struct Clock(pub Option<Time>);

impl Clock {
    /// The moment of a time, or of an age that a paste gave.
    pub fn time(self, time: Field) -> Option<Time> {
        let when = time.when();
        when.at.or_else(|| Some(self.0?.plus(-when.ago?)))
    }

    pub fn age(self, time: Field) -> String {
        Some(self.datum(time).text)
            .filter(|age| !age.is_empty())
            .unwrap_or_else(|| UNKNOWN.to_owned())
    }

    fn datum(self, time: Field) -> Datum {
        let when = time.when();
        let counted = self.0.zip(when.at).map(|(now, time)| now.since(time));
        match when.ago.or(counted) {
            Some(age) => Datum {
                text: time::exact_age(age),
                order: Some(age),
            },
            None => Datum::time(when.at),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Always,
    /// The page has room for it, and `oc` only with `-o wide`.
    OnThePage,
    IfWide,
}

enum Source {
    /// All that a path leads to.
    Texts(&'static str),
    Count(&'static str),
    /// The first of it, as for a CRD.
    First(Option<Path>),
    Age(Option<Path>),
    Computed(fn(Field) -> String),
    Timed(fn(Field, Clock) -> String),
    /// Only a pasted row has it.
    Pasted,
}

pub struct Column {
    pub name: String,
    pub shown: Shown,
    /// What `oc` prints where there is no value. The page leaves such a cell empty.
    pub blank: &'static str,
    source: Source,
}

impl Column {
    fn new(name: &str, source: Source) -> Self {
        Self {
            name: name.to_owned(),
            shown: Shown::Always,
            blank: "",
            source,
        }
    }

    pub(super) fn or(self, blank: &'static str) -> Self {
        Self { blank, ..self }
    }

    pub(super) fn wide(self) -> Self {
        Self {
            shown: Shown::IfWide,
            ..self
        }
    }

    pub(super) fn on_the_page(self) -> Self {
        Self {
            shown: Shown::OnThePage,
            ..self
        }
    }

    pub fn datum(&self, object: Field, clock: Clock) -> Datum {
        let mut cells = object.get(COLUMNS).entries();
        if let Some((_, cell)) = cells.find(|(name, _)| name.eq_ignore_ascii_case(&self.name)) {
            return match cell.when().ago {
                Some(age) => Datum {
                    text: cell.text().to_owned(),
                    order: Some(age),
                },
                None => Datum::text(cell.text()),
            };
        }
        let first = |path: &Option<Path>| path.as_ref()?.first(object);
        match &self.source {
            Source::Texts(path) => Datum::text(&jsonpath::text(object, path)),
            Source::Count(path) => Datum::text(&number(object, path).to_string()),
            Source::First(path) => match first(path) {
                Some(field) if field.is_list() || field.is_map() => {
                    let mut value = field.to_json();
                    TreeMasker::default().mask(&mut value, false);
                    Datum::text(&value.to_string())
                }
                Some(field) => Datum::text(&tree::shown(object, field, false)),
                None => Datum::default(),
            },
            Source::Age(path) => first(path)
                .map(|time| clock.datum(time))
                .unwrap_or_default(),
            Source::Computed(compute) => Datum::text(&compute(object)),
            Source::Timed(compute) => Datum::text(&compute(object, clock)),
            Source::Pasted => Datum::default(),
        }
    }
}

pub(super) fn path(name: &str, path: &'static str) -> Column {
    Column::new(name, Source::Texts(path))
}

pub(super) fn computed(name: &str, compute: fn(Field) -> String) -> Column {
    Column::new(name, Source::Computed(compute))
}

pub(super) fn timed(name: &str, compute: fn(Field, Clock) -> String) -> Column {
    Column::new(name, Source::Timed(compute))
}

pub(super) fn since(name: &str, path: &str) -> Column {
    Column::new(name, Source::Age(Path::parse(path).ok()))
}

pub(super) fn age() -> Column {
    since("Age", ".metadata.creationTimestamp").or(UNKNOWN)
}

/// A number that the API leaves out when it is zero.
pub(super) fn counted(name: &str, field: &'static str) -> Column {
    Column::new(name, Source::Count(field))
}

pub(super) fn status(condition: &str) -> Column {
    Column::new(
        condition,
        Source::First(
            Path::parse(&format!(
                ".status.conditions[?(@.type=='{condition}')].status"
            ))
            .ok(),
        ),
    )
}

pub fn number(object: Field, path: &str) -> u64 {
    object.at(path).number().unwrap_or(0)
}

pub(super) fn joined(texts: impl Iterator<Item = impl Into<String>>) -> String {
    texts.map(Into::into).collect::<Vec<String>>().join(",")
}

/// The columns of the table in which `object` was pasted, if it was.
pub(crate) fn of_row(object: Field) -> Option<Vec<Column>> {
    let cells = object.get(COLUMNS);
    let columns = cells
        .entries()
        .map(|(name, _)| Column::new(name, Source::Pasted));
    cells.is_map().then(|| columns.collect())
}

/// The columns of a CRD's stored version.
pub(crate) fn of_definition(definition: Field) -> Vec<Column> {
    let spec = definition.get("spec");
    let stored = spec
        .get("versions")
        .items()
        .find(|version| version.get("storage").is_true())
        .unwrap_or(spec);
    let column = |column: Field| {
        let path = Path::parse(column.get("jsonPath").or(column.get("JSONPath")).text()).ok();
        let source = if column.get("type").text() == "date" {
            Source::Age(path)
        } else {
            Source::First(path)
        };
        let defined = Column::new(column.get("name").text(), source);
        if number(column, "priority") == 0 {
            defined
        } else {
            defined.wide()
        }
    };
    let columns: Vec<Column> = stored
        .get("additionalPrinterColumns")
        .or(spec.get("additionalPrinterColumns"))
        .items()
        .map(column)
        .collect();
    if columns.is_empty() {
        vec![age()]
    } else {
        columns
    }
}
