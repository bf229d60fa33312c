//! Questions to a gather, put and answered as with `oc`.

pub(super) mod describe;
pub(super) mod events;
mod forms;
pub(super) mod get;
pub(super) mod grep;
pub(super) mod kinds;
pub(super) mod logs;
pub(super) mod out;
pub(super) mod select;
pub(super) mod show;
pub(super) mod table;

use std::{
    io::{self, BufWriter},
    path::PathBuf,
};

use clap::{Args, Subcommand};
use model::{GapKind, Kind, store::Stored, text::redact::tree::TreeMasker};
use report::{Failure, anonymous::StandIns};
use serde_json::Value;
use session::{
    explore::Explorer,
    query::{Objects, columns::Clock, trouble::Trouble},
};

use super::{arguments::Anonymity, commands::FROM_VARIABLE, source::Reading, terminal};
use out::Out;

#[derive(Subcommand)]
pub(super) enum Question {
    /// List objects, as oc get does
    #[command(after_help = get::EXAMPLES)]
    Get(Asked<get::Get>),
    /// Show objects with their events, what is related to them, and the findings about them
    #[command(after_help = describe::EXAMPLES)]
    Describe(Asked<describe::Describe>),
    /// Print the log of a pod or a workload, or the journals of a Node
    #[command(after_help = logs::EXAMPLES)]
    Logs(Asked<logs::Logs>),
    /// List events, the oldest first
    #[command(after_help = events::EXAMPLES)]
    Events(Asked<events::Events>),
    /// List the kinds that were collected
    #[command(after_help = kinds::EXAMPLES)]
    ApiResources(Asked<kinds::Kinds>),
    /// Search every file, also the compressed ones
    #[command(after_help = grep::EXAMPLES)]
    Grep(Asked<grep::Grep>),
    /// Print one of the page's views: hosts, timeline, etcd, alerts, certificates, audit, changes and more
    #[command(after_help = show::EXAMPLES)]
    Show(Asked<show::Show>),
}

pub(super) trait Ask {
    /// The error is a line for the user, and makes the exit code 1.
    fn ask(&self, session: &mut Session) -> Result<(), String>;
}

#[derive(Args)]
pub(super) struct Asked<Q: Args> {
    #[command(flatten)]
    question: Q,
    /// The gather: archives, folders or files. May be given several times
    #[arg(long, env = FROM_VARIABLE, hide_env_values = true, required = true, value_name = "PATH", help_heading = "Input")]
    from: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Do not mask credentials
    #[arg(long)]
    show_secrets: bool,
    /// Give the path and line of each object or log line
    #[arg(long)]
    show_source: bool,
    #[command(flatten)]
    anonymity: Anonymity,
}

/// What a question is put to, and where its answer goes.
pub(super) struct Session<'s> {
    pub explorer: &'s Explorer<'static>,
    pub out: Out<'s>,
    pub shows_secrets: bool,
    pub shows_source: bool,
    /// Whether the one who asks could give --show-secrets, and so may learn what it would change.
    pub may_show_secrets: bool,
}

impl Question {
    /// Returns whether it failed.
    pub(super) fn answer(&self) -> Result<bool, Failure> {
        match self {
            Self::Get(asked) => asked.answer(),
            Self::Describe(asked) => asked.answer(),
            Self::Logs(asked) => asked.answer(),
            Self::Events(asked) => asked.answer(),
            Self::ApiResources(asked) => asked.answer(),
            Self::Grep(asked) => asked.answer(),
            Self::Show(asked) => asked.answer(),
        }
    }
}

impl<Q: Args + Ask> Asked<Q> {
    fn answer(&self) -> Result<bool, Failure> {
        let explorer = self.reading.open(&self.from)?;
        let mut stand_ins = self
            .anonymity
            .words()
            .map(|words| StandIns::of(explorer.report(), words));
        let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let out = Out::new(&mut stdout, stand_ins.as_mut());
        let mut session = Session {
            explorer: &explorer,
            out,
            shows_secrets: self.show_secrets,
            shows_source: self.show_source,
            may_show_secrets: true,
        };
        if let several @ 2.. = explorer.report().input.clusters.len()
            && self.reading.cluster.is_none()
        {
            session.out.note(&format!(
                "The input holds {several} gathers, and this is of the newest. --cluster picks another."
            ));
        }
        session.put(&self.question);
        let ending = session.out.finish();
        ending.notes.iter().for_each(|note| terminal::tell(note));
        // Freeing a large store takes longer than most answers.
        std::mem::forget(explorer);
        match ending
            .write_error
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            Some(error) => Err(Failure::new(
                format!("The answer could not be written: {error}."),
                "",
            )),
            None => Ok(ending.has_failed),
        }
    }
}

impl<'s> Session<'s> {
    pub(super) fn put(&mut self, question: &dyn Ask) {
        if let Err(mistake) = question.ask(self) {
            self.out.fail(&mistake);
        }
        let report = self.explorer.report();
        let damage: Vec<&String> = report.gaps_of(GapKind::Unreadable).collect();
        if let Some(first) = damage.first() {
            let more = if damage.len() > 1 {
                format!(" The verdict names {} more.", damage.len() - 1)
            } else {
                String::new()
            };
            self.out.note(&format!(
                "warning: this answer may lack something. {first}{more}"
            ));
        }
        if session::build::is_only_insights(report) {
            self.out.note(
                "warning: an Insights archive has only some pods, events \
                and ConfigMaps. The others were not collected.",
            );
        }
        match self.explorer.library.take_trouble() {
            Some(gone @ Trouble::Gone(_)) => self.out.fail(&format!("error: {gone}")),
            Some(damaged) => self.out.note(&format!("warning: {damaged}")),
            None => {}
        }
    }

    fn objects(&self) -> Objects<'s, 'static> {
        self.explorer.objects()
    }

    /// `text` as it may be shown under this name.
    fn masked(&self, name: &str, text: &str) -> String {
        (!self.shows_secrets)
            .then(|| TreeMasker::default().judge(name, text))
            .flatten()
            .unwrap_or_else(|| text.to_owned())
    }

    fn clock(&self) -> Clock {
        Clock(self.explorer.library.now)
    }

    /// Whole objects without the fields `skipped`, in the order given. One that can no longer be read is left out.
    fn values<'o>(&self, objects: &[Stored<'o>], skipped: &[&str]) -> Vec<(Stored<'o>, Value)> {
        let (mut values, mut masker) = (vec![None; objects.len()], TreeMasker::default());
        self.objects()
            .read_without(skipped, objects, &mut |index, object, _| {
                let mut value = object.to_json();
                // Only the quick parser skips.
                value
                    .get_mut("metadata")
                    .and_then(Value::as_object_mut)
                    .into_iter()
                    .for_each(|fields| fields.retain(|key, _| !skipped.contains(&&**key)));
                if !self.shows_secrets {
                    masker.mask(&mut value, objects[index].id().kind.is(Kind::Secret));
                }
                values[index] = Some(value);
            });
        objects
            .iter()
            .zip(values)
            .filter_map(|(&stored, value)| Some((stored, value?)))
            .collect()
    }
}

fn source_of(object: Stored) -> String {
    format!("{}:{}", object.file().path, object.line())
}
