//! The commands that ask about one gather as `oc` asks a cluster: opens the gather, and runs the command.

pub(super) mod cat;
pub(super) mod context;
pub(super) mod describe;
pub(super) mod events;
mod forms;
pub(super) mod get;
pub(super) mod grep;
pub(super) mod kinds;
pub(super) mod logs;
pub(super) mod out;
pub(super) mod period;
pub(super) mod select;
pub(super) mod show;
pub(super) mod table;

use std::{
    io::{self, BufWriter},
    path::PathBuf,
};

use clap::{Args, Subcommand};
use report::{Failure, anonymous::StandIns};

use super::{
    arguments::{Anonymity, FROM_VARIABLE},
    source::Reading,
    terminal,
};
use context::{Ask, Context};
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
    /// Print one file, also a compressed one
    #[command(after_help = cat::EXAMPLES)]
    Cat(Asked<cat::Cat>),
    /// Print one of the page's views: hosts, timeline, etcd, alerts, certificates, audit, changes and more
    #[command(after_help = show::EXAMPLES)]
    Show(Asked<show::Show>),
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
            Self::Cat(asked) => asked.answer(),
            Self::Show(asked) => asked.answer(),
        }
    }
}

impl<Q: Args + Ask> Asked<Q> {
    fn answer(&self) -> Result<bool, Failure> {
        self.question
            .check()
            .map_err(|error| Failure::new(error, ""))?;
        let explorer = self.reading.open(&self.from)?;
        let mut stand_ins = self
            .anonymity
            .words()
            .map(|words| StandIns::of(explorer.report(), words));
        let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let out = Out::new(&mut stdout, stand_ins.as_mut());
        let mut context = Context {
            explorer: &explorer,
            engine: None,
            out,
            shows_secrets: self.show_secrets,
            shows_source: self.show_source,
            hides_real_names: false,
        };
        if let several @ 2.. = explorer.report().input.clusters.len()
            && self.reading.cluster.is_none()
        {
            context.out.note(&format!(
                "The input holds {several} gathers, and this is of the newest. --cluster picks another."
            ));
        }
        context.answer(&self.question);
        let outcome = context.out.finish();
        outcome.notes.iter().for_each(|note| terminal::tell(note));
        // Freeing a large store takes longer than most answers.
        std::mem::forget(explorer);
        match outcome
            .write_error
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            Some(error) => Err(Failure::new(
                format!("The answer could not be written: {error}."),
                "",
            )),
            None => Ok(outcome.has_failed),
        }
    }
}
