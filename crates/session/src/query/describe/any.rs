//! The description of a kind that has none of its own: every field, under its name in words.

use model::{document::Field, text::words::capitalised};
use regex::regex;

use super::{context::Context, writer::Writer};

const ACRONYMS: [&str; 5] = ["API", "URL", "UID", "OSB", "GUID"];

pub(super) fn object(writer: &mut Writer, object: Field, _: &Context) {
    writer.field("Name", object.at("metadata.name").text());
    writer.field("Namespace", object.at("metadata.namespace").text());
    writer.labels(object);
    writer.annotations(object);
    for (key, value) in object.entries() {
        if key == "metadata" {
            let rest = value
                .entries()
                .filter(|(key, _)| !["name", "namespace", "labels", "annotations"].contains(key));
            writer.under("Metadata", |writer| {
                rest.for_each(|(key, value)| entry(writer, key, value))
            });
        } else {
            entry(writer, key, value);
        }
    }
}

pub(super) fn entries(writer: &mut Writer, map: Field) {
    map.entries()
        .for_each(|(key, value)| entry(writer, key, value));
}

fn entry(writer: &mut Writer, key: &str, value: Field) {
    let label = in_words(key);
    if value.is_map() {
        writer.under(&label, |writer| entries(writer, value));
    } else if value.is_list() {
        let item = |writer: &mut Writer, item: Field| {
            if item.is_map() {
                entries(writer, item)
            } else {
                writer.line(item.text())
            }
        };
        writer.under(&label, |writer| {
            value.items().for_each(|own| item(writer, own))
        });
    } else {
        writer.field(
            &label,
            if value.exists() {
                value.text()
            } else {
                "<nil>"
            },
        );
    }
}

/// `apiServerURL` becomes `API Server URL`.
pub(super) fn in_words(key: &str) -> String {
    if key.contains(|c: char| !c.is_ascii_alphabetic() && c != '-') {
        return key.to_owned();
    }
    let parted = regex!("([A-Z]+)([A-Z][a-z])").replace_all(key, "$1 $2");
    let word = |word: regex::Match| match word.as_str().to_ascii_uppercase() {
        acronym if ACRONYMS.contains(&&*acronym) => acronym,
        _ => capitalised(word.as_str()),
    };
    regex!("[A-Z]?[a-z]+|[A-Z]+|-+")
        .find_iter(&parted)
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}
