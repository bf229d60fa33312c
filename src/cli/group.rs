//! `mustsee group`.

use std::{
    num::NonZeroUsize,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use clap::{Args, ValueEnum};

use super::{inputs, rules::Packs, terminal};
use crate::{
    Engine, Failure, Input,
    archive::waiting::at_once,
    engine::Means,
    import::crew::NoCrew,
    report::{
        junit::{self, Ending, TestCase},
        runs::{Grouping, Run, RunRow, Standing},
    },
    text::words::capitalised,
};

const EXAMPLES: &str = "\
Examples:
  mustsee group runs/*/
  mustsee group --format csv --each reports/ > causes.csv

Exits 0 if every run is clean, 1 if one is not, and 2 if none could be read.";

#[derive(Clone, Copy, Default, ValueEnum)]
enum Form {
    #[default]
    Text,
    Markdown,
    Json,
    /// A row for each cause of each run
    Csv,
    /// A test case for each run
    Junit,
}

/// Group many runs or gathers by their root causes
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Group {
    /// Each is one run: a Prow run's folder, a gather, or a report that --json has saved. A folder of Prow runs is all of them
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// Each path is a folder, and each entry of it a run. For more runs than a command line holds
    #[arg(long)]
    each: bool,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The form of the answer
    #[arg(long, value_enum, default_value_t)]
    format: Form,
    /// How many runs to read at once. One for each core if left out
    #[arg(short, long, value_name = "NUMBER")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    packs: Packs,
}

impl Group {
    /// Returns whether any run is not clean.
    pub(super) fn run(&self) -> Result<bool, Failure> {
        self.packs.signatures()?;
        let grouping = Grouping::of(self.read(&self.paths()?));
        if grouping.unreadable.len() == grouping.runs.len() {
            let problems = grouping
                .runs
                .iter()
                .take(8)
                .map(|run| format!("{}: {}", run.name, run.remark.as_deref().unwrap_or_default()));
            return Err(Failure { problems: problems.collect(), advice: "No run could be read.".to_owned() });
        }
        let text = match if self.json { Form::Json } else { self.format } {
            Form::Text => grouping.text(),
            Form::Markdown => grouping.markdown(),
            Form::Json => grouping.json(),
            Form::Csv => grouping.csv(),
            Form::Junit => junit::suite(&grouping.runs.iter().map(|run| test_case(&grouping, run)).collect::<Vec<_>>()),
        };
        terminal::print(&text).map(|()| grouping.clean.len() < grouping.runs.len())
    }

    fn paths(&self) -> Result<Vec<PathBuf>, Failure> {
        if !self.each {
            return Ok(self.runs.iter().flat_map(runs_within).collect());
        }
        let mut all = Vec::new();
        for folder in &self.runs {
            let entries = std::fs::read_dir(folder)
                .map_err(|error| Failure::new(format!("{} cannot be listed: {error}.", folder.display()), ""))?;
            all.extend(
                entries
                    .flatten()
                    .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
                    .map(|entry| entry.path()),
            );
        }
        all.sort();
        Ok(all)
    }

    /// In the order of `paths`. Each thread holds one run at a time.
    fn read(&self, paths: &[PathBuf]) -> Vec<Run> {
        let (next, bar) = (AtomicUsize::new(0), terminal::counting_bar(paths.len(), "runs"));
        let work = || {
            let (mut engine, mut done) = (None, Vec::new());
            while let at = next.fetch_add(1, Ordering::Relaxed)
                && let Some(path) = paths.get(at)
            {
                done.push((at, self.read_one(path, &mut engine)));
                bar.inc(1);
            }
            done
        };
        let jobs = self.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from).min(paths.len());
        let mut runs: Vec<(usize, Run)> = thread::scope(|threads| {
            let workers: Vec<_> = (0..jobs).map(|_| threads.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        bar.finish_and_clear();
        runs.sort_by_key(|(at, _)| *at);
        runs.into_iter().map(|(_, run)| run).collect()
    }

    fn read_one(&self, path: &PathBuf, engine: &mut Option<Engine>) -> Run {
        let mut analyse = |inputs: &[Input]| {
            let own = engine.take().map_or_else(|| self.packs.signatures().map(Engine::new), Ok)?;
            at_once(
                engine
                    .insert(own)
                    .analyse_afresh(Means { crew: &mut NoCrew, progress: &|_| {}, on_merged: &|_| {} }, inputs),
            )
        };
        let name = path.to_string_lossy();
        match inputs::collect(std::slice::from_ref(path)) {
            Ok(inputs) => Run::of_saved(&name, &inputs).unwrap_or_else(|| Run::of(&name, analyse(&inputs))),
            Err(failure) => Run::unreadable(&name, &failure),
        }
    }
}

/// The Prow runs in a folder of several, or else the path itself.
fn runs_within(path: &PathBuf) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_run = |folder: &PathBuf| ["prowjob.json", "finished.json"].iter().any(|name| folder.join(name).is_file());
    let mut runs: Vec<PathBuf> = entries.filter(is_run).collect();
    runs.sort();
    if runs.len() > 1 && !is_run(path) { runs } else { vec![path.clone()] }
}

fn test_case(grouping: &Grouping, run: &RunRow) -> TestCase {
    let titles: Vec<&str> = run.causes.iter().map(|&at| &*grouping.causes[at].title).collect();
    let remark = run.remark.clone().unwrap_or_default();
    let ending = match run.standing {
        Standing::Clean => Ending::Passed,
        Standing::Explained => Ending::Failed(titles.join("; "), remark),
        Standing::Unexplained | Standing::Unreadable => Ending::Failed(capitalised(run.standing.word()), remark),
    };
    TestCase { name: run.name.clone(), ending }
}
