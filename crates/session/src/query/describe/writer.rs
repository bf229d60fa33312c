//! The layout of a description: labels with their values in one column, and indented parts.

use std::fmt::Display;

use diagnose::join::relations;
use model::{document::Field, text::excerpt::head};

use crate::query::columns::NONE;

/// `oc` cuts an annotation that is longer than this.
const WIDEST_ANNOTATION: usize = 140;

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    pub(super) fn into_text(self) -> String {
        self.text
    }

    pub(super) fn line(&mut self, line: &str) {
        self.text
            .push_str(&format!("{}{line}\n", "  ".repeat(self.depth)));
    }

    pub(super) fn field(&mut self, label: &str, value: impl Display) {
        self.line(&format!("{label}:\t{value}"));
    }

    /// Writes the field under `label`, or nothing if it is absent.
    pub(super) fn stated(&mut self, label: &str, field: Field) {
        if let Some(value) = field.string() {
            self.field(label, value);
        }
    }

    /// Writes the time under `label`, or nothing if it is absent.
    pub(super) fn dated(&mut self, label: &str, time: Field) {
        if time.time().is_some() {
            self.field(label, date(time));
        }
    }

    /// One value a line.
    pub(super) fn list(&mut self, label: &str, values: impl IntoIterator<Item = String>) {
        let mut values = values.into_iter();
        self.field(label, values.next().as_deref().unwrap_or(NONE));
        values.for_each(|value| self.line(&format!("\t{value}")));
    }

    pub(super) fn under(&mut self, label: &str, write: impl FnOnce(&mut Self)) {
        self.line(&format!("{label}:"));
        self.indented(write);
    }

    pub(super) fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    /// Each item under the label, or `<none>` beside it.
    pub(super) fn each<T>(
        &mut self,
        label: &str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_none() {
            return self.field(label, NONE);
        }
        self.under(label, |writer| items.for_each(|item| write(writer, item)));
    }

    /// A map's entries under the label, if it has any.
    pub(super) fn entries(&mut self, label: &str, map: Field) {
        if map.entries().next().is_some() {
            self.each(label, map.entries(), |writer, (key, value)| {
                writer.field(key, value.text())
            });
        }
    }

    pub(super) fn table(&mut self, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        self.line(&headings.join("\t"));
        self.line(
            &headings
                .iter()
                .map(|heading| "-".repeat(heading.len()))
                .collect::<Vec<_>>()
                .join("\t"),
        );
        rows.into_iter().for_each(|row| self.line(&row.join("\t")));
    }

    /// These fields of each condition, if there are any.
    pub(super) fn conditions(&mut self, object: Field, headings: &[&str]) {
        let cell = |condition: Field, heading: &str| match condition
            .get(&(heading[..1].to_ascii_lowercase() + &heading[1..]))
        {
            time if heading.ends_with("Time") => date(time),
            field => field.text().to_owned(),
        };
        let conditions = object.at("status.conditions").items();
        let rows: Vec<Vec<String>> = conditions
            .map(|condition| {
                headings
                    .iter()
                    .map(|heading| cell(condition, heading))
                    .collect()
            })
            .collect();
        if !rows.is_empty() {
            self.under("Conditions", |writer| writer.table(headings, rows));
        }
    }

    pub(super) fn name(&mut self, object: Field) {
        self.stated("Name", object.at("metadata.name"));
        self.stated("Namespace", object.at("metadata.namespace"));
    }

    pub(super) fn labels(&mut self, object: Field) {
        self.list("Labels", pairs(object.at("metadata.labels")));
    }

    pub(super) fn annotations(&mut self, object: Field) {
        let shortened = |line: &str| {
            let most = WIDEST_ANNOTATION - 2;
            if line.len() > most {
                format!("  {}...", head(line, most))
            } else {
                format!("  {line}")
            }
        };
        let worded = |(key, value): (&str, Field)| match value
            .text()
            .strip_suffix('\n')
            .unwrap_or(value.text())
        {
            text if text.len() + key.len() + 2 > WIDEST_ANNOTATION || text.contains('\n') => {
                [format!("{key}:")]
                    .into_iter()
                    .chain(text.split('\n').map(shortened))
                    .collect()
            }
            text => vec![format!("{key}: {text}")],
        };
        let shown = object
            .at("metadata.annotations")
            .entries()
            .filter(|(key, _)| !key.ends_with("/last-applied-configuration"));
        self.list("Annotations", shown.flat_map(worded));
    }

    /// Name, namespace, labels and annotations.
    pub(super) fn heading(&mut self, object: Field) {
        self.name(object);
        self.labels(object);
        self.annotations(object);
    }

    pub(super) fn controlled_by(&mut self, object: Field) {
        if let Some(owner) = controller(object) {
            self.field("Controlled By", owner);
        }
    }
}

/// The object's controller, as `Kind/name`.
pub(super) fn controller(object: Field) -> Option<String> {
    let owner = object
        .at("metadata.ownerReferences")
        .items()
        .find(|owner| owner.get("controller").is_true())?;
    Some(format!(
        "{}/{}",
        owner.get("kind").text(),
        owner.get("name").text()
    ))
}

/// Each entry as `key=value`.
pub(super) fn pairs(map: Field) -> Vec<String> {
    relations::labels(map)
}

/// A list as Go prints it: `[a b]`.
pub(super) fn go_list(list: Field) -> String {
    format!(
        "[{}]",
        list.items().map(Field::text).collect::<Vec<_>>().join(" ")
    )
}

/// `Mon, 10 Mar 2025 09:41:07 +0000`.
pub(super) fn date(time: Field) -> String {
    let never = || "Mon, 01 Jan 0001 00:00:00 +0000".to_owned();
    time.time().map_or_else(never, |time| {
        time.civil()
            .strftime("%a, %d %b %Y %H:%M:%S +0000")
            .to_string()
    })
}
