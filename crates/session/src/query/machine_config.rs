//! All that a MachineConfig holds, as texts that can be read and compared. Credentials are still in them.

use std::{collections::BTreeMap, hash::Hasher, io::Read};

use archive::limits;
use fnv::FnvHasher;
use import::objects::x509;
use model::{
    ObjectRef,
    document::Field,
    text::{diff, redact::percent_decoded},
};

use super::objects::Objects;

const FILES: &str = "config.storage.files";
const UNITS: &str = "config.systemd.units";
const USERS: &str = "config.passwd.users";

/// Each file, unit and user by name, and all else as "Settings".
pub(crate) type Parts = BTreeMap<String, Part>;

#[derive(Default, PartialEq, Eq)]
pub struct Part {
    /// Such as a file's mode and owner, each as `key: value`.
    pub attributes: Vec<String>,
    pub text: String,
}

impl Objects<'_, '_> {
    /// None if it is not in the input, or can no longer be read.
    pub fn machine_config(self, id: &ObjectRef) -> Option<Parts> {
        let mut found = None;
        self.read(&[self.find(id)?], &mut |_, object, _| {
            found = Some(parts(object.get("spec")))
        });
        found
    }
}

pub(super) fn parts(spec: Field) -> Parts {
    let of_fields = |field: Field, apart: &[&str]| Part {
        attributes: Vec::new(),
        text: flattened(field, apart)
            .into_iter()
            .map(|line| line + "\n")
            .collect(),
    };
    let of_unit = |unit: Field| Part {
        attributes: flattened(unit, &["name", "contents", "dropins"]),
        text: unit.get("contents").text().to_owned(),
    };
    let mut all = Parts::from([(
        "Settings".to_owned(),
        of_fields(spec, &[FILES, UNITS, USERS]),
    )]);
    for file in spec.at(FILES).items() {
        let mode = file
            .get("mode")
            .number::<u32>()
            .map(|mode| format!("mode: {mode:04o}"));
        let others = flattened(
            file,
            &["path", "mode", "contents.source", "contents.compression"],
        );
        let part = Part {
            attributes: mode.into_iter().chain(others).collect(),
            text: decoded(file.get("contents")),
        };
        all.insert(file.get("path").text().to_owned(), part);
    }
    for unit in spec.at(UNITS).items() {
        let name = unit.get("name").text();
        all.insert(format!("Unit {name}"), of_unit(unit));
        for dropin in unit.get("dropins").items() {
            all.insert(
                format!("Unit {name}.d/{}", dropin.get("name").text()),
                of_unit(dropin),
            );
        }
    }
    for user in spec.at(USERS).items() {
        all.insert(
            format!("User {}", user.get("name").text()),
            of_fields(user, &["name"]),
        );
    }
    all
}

/// A line for each value under `field`, such as `disks[0].device: /dev/sda`, except under the paths that are `apart`.
fn flattened(field: Field, apart: &[&str]) -> Vec<String> {
    let mut lines = Vec::new();
    flatten(field, "", apart, &mut lines);
    lines
}

fn flatten(field: Field, path: &str, apart: &[&str], lines: &mut Vec<String>) {
    if apart.contains(&path) {
        return;
    }
    if !field.text().is_empty() {
        lines.push(format!("{path}: {}", field.text()));
    }
    for (key, child) in field.entries() {
        flatten(
            child,
            format!("{path}.{key}").trim_start_matches('.'),
            apart,
            lines,
        );
    }
    let items: Vec<Field> = if field.is_list() {
        field.items().collect()
    } else {
        Vec::new()
    };
    for (index, item) in items.into_iter().enumerate() {
        // With numbers, one more kernel argument would change the lines of all that follow.
        let path = if item.text().is_empty() {
            format!("{path}[{index}]")
        } else {
            path.to_owned()
        };
        flatten(item, &path, apart, lines);
    }
}

/// The text in a `data:` URL. What is no text has a checksum, so that a change to it shows.
fn decoded(contents: Field) -> String {
    let source = contents.get("source").text();
    let Some((header, data)) = source
        .strip_prefix("data:")
        .and_then(|rest| rest.split_once(','))
    else {
        return source.to_owned();
    };
    let mut bytes = Some(percent_decoded(data));
    if header.ends_with("base64") {
        bytes = bytes.and_then(|encoded| x509::base64(&String::from_utf8_lossy(&encoded)));
    }
    if contents.get("compression").text() == "gzip" {
        bytes = bytes.and_then(|packed| inflated(&packed));
    }
    bytes.map_or_else(
        || summary("that are damaged or too many to decode", data.as_bytes()),
        as_text,
    )
}

pub(super) fn as_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|binary| summary("that are no text", binary.as_bytes()))
}

fn inflated(packed: &[u8]) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    flate2::bufread::GzDecoder::new(packed)
        .take(limits::LINE as u64)
        .read_to_end(&mut plain)
        .ok()?;
    (plain.len() < limits::LINE).then_some(plain)
}

fn summary(what: &str, bytes: &[u8]) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    format!(
        "({} bytes {what}, with the checksum {:016x})\n",
        bytes.len(),
        hasher.finish()
    )
}

impl Part {
    /// A line diff in which line ends show, if they differ.
    pub fn diff(&self, new: &Self) -> String {
        let ends_differ = self.text.ends_with('\n') != new.text.ends_with('\n');
        let visible = |text: &str| {
            let is_open = ends_differ && !text.is_empty() && !text.ends_with('\n');
            text.replace('\r', "␍") + if is_open { "\n(no line end)" } else { "" }
        };
        diff::unified(&self.attributes.join("\n"), &new.attributes.join("\n"))
            + &diff::unified(&visible(&self.text), &visible(&new.text))
    }
}
