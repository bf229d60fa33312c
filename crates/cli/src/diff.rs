//! `mustsee diff`: reads two gathers, and prints what differs.

use std::{path::PathBuf, thread};

use clap::Args;
use model::text::words::count;
use report::{
    Failure,
    comparison::{ObjectChange, ObjectFilter},
    export::{self, Format, Options},
};
use session::{
    explore::Explorer,
    query::{compare, kind_names},
};

use super::{arguments::Anonymity, index::snapshot, inputs, source::Reading, terminal};

const EXAMPLES: &str = "\
Examples:
  mustsee diff before.tar.gz after.tar.gz
  mustsee diff --kind mc,nodes --json before.tar.gz after.tar.gz
  mustsee diff -n shop staging.tar.gz production.tar.gz

Exits 0 if nothing differs, 1 if something does, and 2 if a side could not be read.";

/// Say what changed between two gathers, or how two clusters are set up differently
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Diff {
    /// An archive, a folder or a file
    before: PathBuf,
    /// The same
    after: PathBuf,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The form of the comparison
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The page that links open in
    #[arg(long, value_name = "URL", default_value = export::SITE)]
    site: String,
    /// Only the objects of these kinds
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only the objects in this namespace
    #[arg(short, long, value_name = "NAME")]
    namespace: Option<String>,
    /// Only the objects with this change
    #[arg(long, value_parser = ["added", "removed", "changed"])]
    change: Option<String>,
    /// Only the objects with this text in their name, a field or a value
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    #[command(flatten)]
    anonymity: Anonymity,
    #[command(flatten)]
    reading: Reading,
}

impl Diff {
    /// Returns whether anything differs.
    pub(super) fn run(&self) -> Result<bool, Failure> {
        if self.format == Format::Junit {
            return Err(Failure::new(
                "A comparison has no JUnit form.",
                "Use --json.",
            ));
        }
        let [before, after] = self.both()?;
        for (path, side) in [(&self.before, &before), (&self.after, &after)] {
            if side.report().comparison.is_some() {
                return Err(Failure::new(
                    format!("{} is a comparison itself.", path.display()),
                    "",
                ));
            }
            if let several @ 2.. = side.report().input.clusters.len() {
                terminal::tell(&format!(
                    "mustsee: {} holds {several} gathers, of which one is compared.",
                    path.display()
                ));
            }
        }
        let mut comparison = compare::compare(before.side(), after.side())
            .map_err(|problem| Failure::new(problem, ""))?;
        let [namespace, change, text] = [&self.namespace, &self.change, &self.filter]
            .map(|word| word.as_deref().unwrap_or_default());
        let filter = ObjectFilter {
            kinds: self.kind.iter().map(String::as_str).collect(),
            namespace,
            change,
            text,
        };
        let all = comparison.objects.len();
        comparison
            .objects
            .retain(|object| object.passes(&filter, kind_names::is_called));
        comparison.replaced.retain(|one| {
            ObjectChange {
                subject: one.subject.clone(),
                ..ObjectChange::default()
            }
            .passes(&filter, kind_names::is_called)
        });
        comparison.filtered_out = all - comparison.objects.len();
        if let hidden @ 1.. = comparison.filtered_out {
            comparison.not_compared.push(format!(
                "The filter leaves out {}.",
                count(hidden, "object")
            ));
        }
        let differs = comparison.has_differences();
        let mut report = comparison.into_report(before.report(), after.report());
        if let Some(words) = self.anonymity.words() {
            report = report.anonymous(words);
        }
        let format = if self.json { Format::Json } else { self.format };
        let text = report.export(&Options {
            format,
            site: self.site.clone(),
            ..Options::default()
        });
        terminal::print(&(text + if format.is_link() { "\n" } else { "" })).map(|()| differs)
    }

    /// Reads both sides at once. An explorer cannot cross threads, so the first comes back as a snapshot.
    fn both(&self) -> Result<[Explorer<'static>; 2], Failure> {
        let (before, after) = (
            std::slice::from_ref(&self.before),
            std::slice::from_ref(&self.after),
        );
        if !self.before.is_file() && !self.before.is_dir() {
            return Ok([self.reading.open(before)?, self.reading.open(after)?]);
        }
        let lost = || {
            Failure::new(
                format!("{} changed while it was read.", self.before.display()),
                "",
            )
        };
        let as_bytes = || {
            snapshot::encode(&self.reading.opened(before, false)?, |pieces| {
                Ok(pieces.concat())
            })
            .map_err(|_| lost())
        };
        let (bytes, second) = thread::scope(|threads| {
            let (first, second) = (threads.spawn(as_bytes), self.reading.open(after));
            (
                first
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                second,
            )
        });
        Ok([
            snapshot::decode(bytes?, &inputs::collect(before)?)
                .ok_or_else(lost)?
                .explorer,
            second?,
        ])
    }
}
