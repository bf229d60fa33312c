//! Writes an answer, with stand-ins if they are wanted and with control characters escaped.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use model::text::{self, excerpt::is_unprintable};
use report::{anonymous::StandIns, layout::aligned};
use serde::Serialize;
use serde_json::{Serializer, ser::PrettyFormatter};

pub(crate) struct Out<'o> {
    sink: &'o mut dyn Write,
    stand_ins: Option<&'o mut StandIns>,
    outcome: Outcome,
}

#[derive(Default)]
pub(crate) struct Outcome {
    /// For standard error.
    pub notes: Vec<String>,
    pub has_failed: bool,
    pub write_error: Option<io::Error>,
}

impl<'o> Out<'o> {
    pub(crate) fn new(sink: &'o mut dyn Write, stand_ins: Option<&'o mut StandIns>) -> Self {
        Self {
            sink,
            stand_ins,
            outcome: Outcome::default(),
        }
    }

    pub(crate) fn write(&mut self, text: &str) {
        let text = self.anonymous(text);
        self.write_anonymous(&text);
    }

    /// Writes tab-separated lines as columns. Stand-ins are put in first, since they change the cells' widths.
    pub(super) fn columns(&mut self, with_tabs: &str, gap: usize) {
        let text = aligned(&self.anonymous(with_tabs), gap);
        self.write_anonymous(&text);
    }

    /// Writes text that has its stand-ins already.
    pub(super) fn write_anonymous(&mut self, text: &str) {
        if self.is_open() {
            self.outcome.write_error = self.sink.write_all(escaped(text).as_bytes()).err();
        }
    }

    pub(crate) fn line(&mut self, line: &str) {
        self.write(line);
        self.write("\n");
    }

    /// Indented by four, as `oc` does it.
    pub(super) fn json(&mut self, value: &impl Serialize) {
        let mut bytes = Vec::new();
        let mut serializer =
            Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b"    "));
        match value.serialize(&mut serializer) {
            Ok(()) => self.line(&text::lossy(&bytes)),
            Err(error) => self.fail(&format!("error: {error}")),
        }
    }

    /// False once a write has failed, as when `head` has closed the pipe.
    pub(super) fn is_open(&self) -> bool {
        self.outcome.write_error.is_none()
    }

    pub(crate) fn note(&mut self, note: &str) {
        let note = self.anonymous(note).into_owned();
        self.outcome.notes.extend(note.lines().map(str::to_owned));
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.outcome.has_failed
    }

    pub(super) fn fail(&mut self, note: &str) {
        self.outcome.has_failed = true;
        self.note(note);
    }

    /// Makes the exit code 1 without a message.
    pub(super) fn fail_silently(&mut self) {
        self.outcome.has_failed = true;
    }

    pub(crate) fn finish(mut self) -> Outcome {
        self.outcome.write_error = self.outcome.write_error.or_else(|| self.sink.flush().err());
        self.outcome
    }

    /// The real name behind a stand-in that the user typed.
    pub(super) fn real(&self, name: &str) -> String {
        self.stand_ins
            .as_ref()
            .map_or_else(|| name.to_owned(), |stand_ins| stand_ins.taken_out(name))
    }

    /// The real names behind the stand-ins in `pattern`. None if one of them is not known.
    pub(super) fn real_names_in(&self, pattern: &str) -> Option<Vec<String>> {
        match &self.stand_ins {
            Some(stand_ins) => stand_ins.real_names_in(pattern),
            None => Some(Vec::new()),
        }
    }

    pub(super) fn anonymous<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        let Some(stand_ins) = &mut self.stand_ins else {
            return text.into();
        };
        text.split_inclusive('\n')
            .map(|line| stand_ins.put_in_and_remember(line))
            .collect::<String>()
            .into()
    }
}

/// `text` with each character that could steer a terminal escaped, as in JSON and YAML.
fn escaped(text: &str) -> Cow<'_, str> {
    let steers = |c: char| is_unprintable(c) && c != '\n' && c != '\t';
    // Without a branch for each byte, this is many times faster than looking at characters.
    let is_plain = text.bytes().fold(true, |is_plain, byte| {
        is_plain & matches!(byte, b' '..=b'~' | b'\n' | b'\t')
    });
    if is_plain {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if steers(c) {
            safe.push_str(&format!("\\u{:04x}", u32::from(c)))
        } else {
            safe.push(c)
        }
    }
    safe.into()
}
