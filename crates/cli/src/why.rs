//! `mustsee why`: what happened to an object, at a time, or to cause a symptom.

use std::path::PathBuf;

use clap::Args;
use model::text::{route::Route, time::Time};
use report::{Failure, Inquiry};
use session::Engine;

use crate::{
    arguments::{Anonymity, FROM_VARIABLE, Form},
    second_opinion,
    source::Reading,
    terminal::print,
};

const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee why node/worker-0
  mustsee why pod/cart-0 -n shop
  mustsee why --at 13:18
  mustsee why login
  mustsee why the shop answers 503 --format reply

The symptoms are login, routes, api, update, nodes, storage, images, dns, monitoring, reboots, restarts, network and pods.
Exits 1 if the answer is a fault that goes on, and 2 if the question is not understood.";

/// Say what happened to an object, at a time, or to cause a symptom
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Why {
    /// KIND/NAME, or a symptom in everyday words
    #[arg(
        value_name = "WHAT",
        required_unless_present = "at",
        conflicts_with = "at"
    )]
    words: Vec<String>,
    /// The object's namespace, if several have that name
    #[arg(short, long, value_name = "NAME")]
    namespace: Option<String>,
    /// A time in UTC, such as 13:18 or 2025-03-10T09:41:00Z
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// With --at, the end of a range
    #[arg(long, value_name = "TIME", requires = "at")]
    until: Option<String>,
    /// Rule out the cause with this fingerprint, and answer again. May be given several times
    #[arg(long, value_name = "FINGERPRINT")]
    not: Vec<String>,
    /// The gather: archives, folders or files. May be given several times
    #[arg(long, env = FROM_VARIABLE, hide_env_values = true, required = true, value_name = "PATH")]
    from: Vec<PathBuf>,
    #[command(flatten)]
    form: Form,
    #[command(flatten)]
    anonymity: Anonymity,
    #[command(flatten)]
    reading: Reading,
}

impl Why {
    /// Returns whether the answer is a fault that goes on.
    pub(super) fn run(&self) -> Result<bool, Failure> {
        let (mut engine, explorer) = self.reading.with_engine(&self.from)?;
        let inquiry = match &self.at {
            Some(at) => of_time(at, self.until.as_deref(), explorer.library.now)?,
            None => Inquiry::Words {
                text: self.words.join(" "),
                namespace: self.namespace.clone().unwrap_or_default(),
            },
        };
        let answer = |engine: &mut Engine| engine.answer(&inquiry, &explorer);
        let report = second_opinion::without(&self.not, &mut engine, answer)?;
        let report = self.anonymity.applied(report);
        // Freeing all that they hold would take longer than what is left to do.
        std::mem::forget((engine, explorer));
        print(&self.form.render(&report, None)).map(|()| report.has_alarm())
    }
}

/// `now` is the gather's time, which completes a time without a date.
pub(crate) fn of_time(
    at: &str,
    until: Option<&str>,
    now: Option<Time>,
) -> Result<Inquiry, Failure> {
    match Route::default()
        .with("from", at)
        .with("to", until.unwrap_or(at))
        .range_near(now)
    {
        (Some(from), Some(to)) => Ok(Inquiry::Time(from, to)),
        _ => Err(Failure::new(
            "That time is not understood.",
            "Write it in UTC, such as 13:18, 2025-03-10 09:41 or 2025-03-10T09:41:00Z.",
        )),
    }
}
