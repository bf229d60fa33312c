//! One tree for YAML, JSON and `oc describe`, in which every value knows its line.

pub mod block_yaml;
pub mod json;
pub mod jsonpath;
mod kept;
pub mod limits;
mod syntax;
pub mod yaml;

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use crate::{
    Place, SourcedText, When,
    text::{
        excerpt,
        time::{Time, parse_age},
    },
};
use serde::{Deserialize, Serialize};

pub use kept::Kept;
pub use syntax::{BULKY_FIELDS, Syntax, is_warning};

/// Bulky fields that no importer reads. Skipping them unparsed is most of the speed on pods and Nodes.
pub const UNREAD_FIELDS: &[&str] = &[
    "affinity",
    "args",
    "command",
    "env",
    "images",
    "livenessProbe",
    "ports",
    "readinessProbe",
    "securityContext",
    "startupProbe",
    "kubectl.kubernetes.io/last-applied-configuration",
    "managedFields",
    "tolerations",
    "volumeMounts",
    "volumes",
    "availableUpdates",
    "conditionalUpdates",
];

/// The key under which an object that was pasted as a row has that row's cells, by their headings.
pub const COLUMNS: &str = "columns";

/// A document cut from a file, not yet parsed.
pub struct Item<'a> {
    pub text: &'a [u8],
    pub first_line: u32,
    pub role: Role,
    pub ending: Ending,
    /// What its JSON List has said before the items. The API's own lists state their items' kind only there.
    pub list_start: &'a [u8],
}

/// What is known of whether a document is all there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Whole,
    /// It is the last in a YAML file that opens with `---`, as those of a must-gather do.
    EndOfFile {
        has_line_end: bool,
    },
    /// It holds zeros, or belongs to the end of a List that lacks its closing `kind`.
    Lost,
}

impl<'a> Item<'a> {
    pub fn whole(text: &'a [u8], first_line: u32, role: Role) -> Self {
        Self {
            text,
            first_line,
            role,
            ending: Ending::Whole,
            list_start: &[],
        }
    }

    /// The kind and the API version of its List's items, if the List has stated them.
    pub fn listed_as(&self) -> Option<(&'a str, &'a str)> {
        let start = std::str::from_utf8(self.list_start).ok()?;
        let value = |key: &str| start.split_once(key)?.1.split('"').nth(1);
        let kind = value(r#""kind":"#)?
            .strip_suffix("List")
            .filter(|kind| !kind.is_empty())?;
        Some((kind, value(r#""apiVersion":"#).unwrap_or_default()))
    }

    pub fn as_str(&self) -> Cow<'a, str> {
        crate::text::lossy(self.text)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Alone,
    InList,
    /// What is left of a List without its items.
    List,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Span {
    /// First and last, counted from 0.
    Lines(u32, u32),
    Offset(u32),
    /// A line of the input, and the bytes of a [`Kept`] text that stand for it.
    Kept {
        line: u32,
        start: u32,
        end: u32,
        /// 0 for the file of its source. Any other counts the source's further files, from 1.
        file: u8,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Data<'a> {
    Null,
    Text(Cow<'a, str>),
    /// A number or a truth value, which stood without quotes.
    Literal(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Map(Vec<(Cow<'a, str>, Value<'a>)>),
}

impl<'a> Data<'a> {
    /// A scalar of YAML that has no quotes.
    fn plain(text: Cow<'a, str>) -> Self {
        let is_literal = match text.as_bytes() {
            b"true" | b"false" => true,
            bytes @ [b'0'..=b'9' | b'-', ..] => {
                bytes
                    .iter()
                    .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
                    && text.parse::<f64>().is_ok()
            }
            _ => false,
        };
        if is_literal {
            Self::Literal(text)
        } else {
            Self::Text(text)
        }
    }

    fn is_scalar(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Literal(_))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Value<'a> {
    pub data: Data<'a>,
    pub span: Span,
}

/// The text that a tree was parsed from.
#[derive(Serialize, Deserialize)]
pub struct Source<'a> {
    path: Cow<'a, Arc<str>>,
    /// The other files from which a merged tree has values.
    further_paths: Vec<Arc<str>>,
    text: Cow<'a, str>,
    first_line: u32,
    #[serde(skip)]
    line_starts: OnceLock<Vec<usize>>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Arc<str>, text: &'a str, first_line: u32) -> Self {
        Self {
            path: Cow::Borrowed(path),
            further_paths: Vec::new(),
            text: text.into(),
            first_line,
            line_starts: OnceLock::new(),
        }
    }

    pub fn field(&'a self, value: &'a Value<'a>) -> Field<'a> {
        Field {
            value: Some(value),
            span: value.span,
            source: self,
        }
    }

    fn place(&self, span: Span) -> Place {
        let (line, raw) = self.lines_at(span);
        Place::new(self.path_at(span), line, raw)
    }

    fn path_at(&self, span: Span) -> &Arc<str> {
        let Span::Kept {
            file: file @ 1.., ..
        } = span
        else {
            return &self.path;
        };
        self.further_paths
            .get(usize::from(file) - 1)
            .unwrap_or(&self.path)
    }

    /// The number of the first line of `span`, and its text.
    fn lines_at(&self, span: Span) -> (u32, &str) {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1))
                .collect()
        });
        let start_of = |line: usize| starts.get(line).copied().unwrap_or(self.text.len());
        let (line, raw) = match span {
            Span::Kept {
                line, start, end, ..
            } => (line, &self.text[start as usize..end as usize]),
            Span::Lines(first, last) => (
                first,
                &self.text[start_of(first as usize)..start_of(last.max(first) as usize + 1)],
            ),
            Span::Offset(offset) => {
                let line = starts.partition_point(|&start| start <= offset as usize) - 1;
                let whole = &self.text[start_of(line)..start_of(line + 1)];
                // Minified JSON is one line, of which only the part from the value on is of use.
                let skip = Some(offset as usize - start_of(line))
                    .filter(|&skip| skip > 200)
                    .unwrap_or(0);
                (
                    line as u32,
                    excerpt::head(whole.get(skip..).unwrap_or(whole), 2000),
                )
            }
        };
        (self.first_line.saturating_add(line), raw.trim_end())
    }
}

/// A value that may be absent. An absent one has the place of its parent.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    value: Option<&'a Value<'a>>,
    span: Span,
    source: &'a Source<'a>,
}

impl<'a> Field<'a> {
    fn child(self, value: Option<&'a Value<'a>>) -> Self {
        Self {
            value,
            span: value.map_or(self.span, |value| value.span),
            source: self.source,
        }
    }

    fn data(self) -> &'a Data<'a> {
        self.value.map_or(&Data::Null, |value| &value.data)
    }

    pub fn get(self, key: &str) -> Self {
        self.entries()
            .find(|(name, _)| *name == key)
            .map_or(self.child(None), |(_, field)| field)
    }

    /// Follows keys joined by dots.
    pub fn at(self, path: &str) -> Self {
        path.split('.').fold(self, Self::get)
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub fn exists(self) -> bool {
        !matches!(self.data(), Data::Null)
    }

    pub fn is_literal(self) -> bool {
        matches!(self.data(), Data::Literal(_))
    }

    pub fn is_map(self) -> bool {
        matches!(self.data(), Data::Map(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self.data(), Data::List(_))
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = if let Data::Map(entries) = self.data() {
            &entries[..]
        } else {
            &[]
        };
        entries
            .iter()
            .map(move |(key, value)| (&**key, self.child(Some(value))))
    }

    /// `oc describe` prints a list of one like the item itself, so any other value counts as one item.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = match self.data() {
            Data::List(items) => &items[..],
            Data::Null => &[],
            _ => self.value.map(std::slice::from_ref).unwrap_or_default(),
        };
        items.iter().map(move |item| self.child(Some(item)))
    }

    /// The entry of its `conditions` that has this type.
    pub fn condition(self, kind: &str) -> Option<Self> {
        self.get("conditions")
            .items()
            .find(|condition| condition.get("type").text() == kind)
    }

    pub fn text(self) -> &'a str {
        if let Data::Text(text) | Data::Literal(text) = self.data() {
            text
        } else {
            ""
        }
    }

    pub fn string(self) -> Option<String> {
        Some(self.text())
            .filter(|text| !text.is_empty())
            .map(str::to_owned)
    }

    pub fn strings(self) -> Option<Vec<String>> {
        self.exists()
            .then(|| self.items().filter_map(Self::string).collect())
    }

    pub fn number<T: std::str::FromStr>(self) -> Option<T> {
        self.text().parse().ok()
    }

    pub fn is_true(self) -> bool {
        self.text().eq_ignore_ascii_case("true")
    }

    pub fn time(self) -> Option<Time> {
        Time::parse(self.text()).or_else(|| Time::parse_described(self.string()?.as_str()))
    }

    /// A time, or the age that a paste gave in its place.
    pub fn when(self) -> When {
        When {
            at: self.time(),
            ago: parse_age(self.text()),
        }
    }

    /// When this object was created. A paste may give both the time and the age.
    pub fn created(self) -> When {
        let stated = self.at("metadata.creationTimestamp").when();
        When {
            ago: stated.ago.or(self.get(COLUMNS).get("AGE").when().ago),
            ..stated
        }
    }

    pub fn to_json(self) -> serde_json::Value {
        match self.data() {
            Data::Null => serde_json::Value::Null,
            Data::Text(text) => text.as_ref().into(),
            Data::Literal(text) => text.parse().unwrap_or_else(|_| text.as_ref().into()),
            Data::List(_) => self.items().map(Self::to_json).collect(),
            Data::Map(_) => self
                .entries()
                .map(|(key, field)| (key, field.to_json()))
                .collect(),
        }
    }

    pub fn place(self) -> Place {
        self.source.place(self.span)
    }

    pub fn line(self) -> u32 {
        self.source.lines_at(self.span).0
    }

    pub fn sourced_text(self) -> Option<SourcedText> {
        self.string().map(|text| SourcedText {
            text,
            place: self.place(),
        })
    }
}

/// `Reason: message`, at the message's place.
pub fn explained(reason: Field, message: Field) -> Option<SourcedText> {
    match (reason.sourced_text(), message.sourced_text()) {
        (Some(reason), Some(message)) => Some(SourcedText {
            text: format!("{}: {}", reason.text, message.text),
            ..message
        }),
        (reason, message) => message.or(reason),
    }
}
