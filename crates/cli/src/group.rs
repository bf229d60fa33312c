//! `mustsee group`: reads many runs, and groups them by root cause.

use std::{
    io,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use archive::{input::Input, waiting::at_once};
use clap::{Args, ValueEnum};
use import::{layout::prow, pipeline::pool::NoWorkers};
use model::text::words::capitalised;
use report::{
    Failure,
    junit::{self, Ending, TestCase},
    runs::{Grouping, PrivateNames, Run, RunRow, Standing},
};
use session::{
    Engine,
    engine::ReadContext,
    runs::{prow_runs, saved_report, saved_run},
};

use super::{arguments::Anonymity, inputs, rules::Packs, terminal};

const EXAMPLES: &str = "\
Examples:
  mustsee group runs/*/
  mustsee group --format csv reports/ > causes.csv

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
    /// Each is one run: a Prow run's folder, a gather, or a report that --json has saved. A folder of Prow runs or of reports is all of them
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// Each path is a folder, and each entry of it a run, whatever it is
    #[arg(long)]
    each: bool,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The form of the answer
    #[arg(long, value_enum, default_value_t)]
    format: Form,
    /// How many runs to read at once. One for each core if left out
    #[arg(short, long, visible_alias = "threads", value_name = "NUMBER")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    packs: Packs,
    #[command(flatten)]
    anonymity: Anonymity,
}

impl Group {
    /// Returns whether any run is not clean.
    pub(super) fn run(&self) -> Result<bool, Failure> {
        self.packs.signatures()?;
        let runs = self.read(&self.paths()?);
        let grouping = match self.anonymity.words() {
            Some(words) => {
                let names = PrivateNames::of(&runs);
                Grouping::of(runs).anonymous(&names, words)
            }
            None => Grouping::of(runs),
        };
        if grouping.unreadable.len() == grouping.runs.len() {
            let problems = grouping.runs.iter().take(8).map(|run| {
                format!(
                    "{}: {}",
                    run.name,
                    run.remark.as_deref().unwrap_or_default()
                )
            });
            return Err(Failure {
                problems: problems.collect(),
                advice: "No run could be read.".to_owned(),
            });
        }
        let text = match if self.json { Form::Json } else { self.format } {
            Form::Text => grouping.text(),
            Form::Markdown => grouping.markdown(),
            Form::Json => grouping.json(),
            Form::Csv => grouping.csv(),
            Form::Junit => junit::suite(
                &grouping
                    .runs
                    .iter()
                    .map(|run| test_case(&grouping, run))
                    .collect::<Vec<_>>(),
            ),
        };
        terminal::print(&text).map(|()| grouping.clean.len() < grouping.runs.len())
    }

    fn paths(&self) -> Result<Vec<PathBuf>, Failure> {
        if !self.each {
            return Ok(self.runs.iter().flat_map(runs_within).collect());
        }
        let mut all = Vec::new();
        for folder in &self.runs {
            let unlisted = |error: io::Error| {
                Failure::new(
                    format!("{} cannot be listed: {error}.", folder.display()),
                    "",
                )
            };
            all.extend(entries(folder).map_err(unlisted)?);
        }
        all.sort();
        Ok(all)
    }

    /// Reads the runs on several threads, each of which holds one at a time. They come back in the order of `paths`.
    fn read(&self, paths: &[PathBuf]) -> Vec<Run> {
        let (next, bar) = (
            AtomicUsize::new(0),
            terminal::counting_bar(paths.len(), "runs"),
        );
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
        let jobs = self
            .jobs
            .or(thread::available_parallelism().ok())
            .map_or(1, usize::from)
            .min(paths.len());
        let mut runs: Vec<(usize, Run)> = thread::scope(|threads| {
            let workers: Vec<_> = (0..jobs).map(|_| threads.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|worker| {
                    worker
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        });
        bar.finish_and_clear();
        runs.sort_by_key(|(at, _)| *at);
        runs.into_iter().map(|(_, run)| run).collect()
    }

    fn read_one(&self, path: &PathBuf, engine: &mut Option<Engine>) -> Run {
        let mut analyse = |inputs: &[Input]| {
            let own = engine
                .take()
                .map_or_else(|| self.packs.signatures().map(Engine::new), Ok)?;
            at_once(
                engine
                    .insert(own)
                    .report_afresh(ReadContext::new(&mut NoWorkers, &|_| {}), inputs),
            )
        };
        let name = path.to_string_lossy();
        match inputs::collect(std::slice::from_ref(path)) {
            Ok(inputs) => {
                saved_run(&name, &inputs).unwrap_or_else(|| Run::of(&name, analyse(&inputs)))
            }
            Err(failure) => Run::unreadable(&name, &failure),
        }
    }
}

/// The entries of a folder that are not hidden, sorted by name.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let shown = std::fs::read_dir(folder)?
        .flatten()
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// The Prow runs or the saved reports in a folder of several, or else the path itself.
fn runs_within(path: &PathBuf) -> Vec<PathBuf> {
    let children = entries(path).unwrap_or_default();
    // A run is told by the files at its top, so the thousands below need not be listed.
    let grandchildren = children
        .iter()
        .flat_map(|child| entries(child).unwrap_or_default());
    let names: Vec<String> = children
        .iter()
        .cloned()
        .chain(grandchildren)
        .filter_map(|file| {
            Some(
                file.strip_prefix(path)
                    .ok()?
                    .iter()
                    .fold(".".to_owned(), |name, part| {
                        format!("{name}/{}", part.display())
                    }),
            )
        })
        .collect();
    if let Some(runs) = prow_runs(names.iter().map(String::as_str)) {
        return runs
            .iter()
            .map(|run| path.join(run.trim_start_matches("./").trim_end_matches('/')))
            .collect();
    }
    let is_saved = |file: &&PathBuf| {
        file.is_file()
            && inputs::collect(std::slice::from_ref(file))
                .is_ok_and(|inputs| saved_report(&inputs).is_some())
    };
    // The page has to guess whether a grouping is wanted. Here it was asked for, so two reports are enough.
    let is_a_run = names.iter().any(|name| prow::folder_of(name) == Some("./"));
    if !is_a_run && children.iter().filter(is_saved).nth(1).is_some() {
        children
    } else {
        vec![path.clone()]
    }
}

fn test_case(grouping: &Grouping, run: &RunRow) -> TestCase {
    let titles: Vec<&str> = run
        .causes
        .iter()
        .map(|&at| &*grouping.causes[at].title)
        .collect();
    let remark = run.remark.clone().unwrap_or_default();
    let ending = match run.standing {
        Standing::Clean => Ending::Passed,
        Standing::Explained => Ending::Failed(titles.join("; "), remark),
        Standing::Unexplained | Standing::Unreadable => {
            Ending::Failed(capitalised(run.standing.word()), remark)
        }
    };
    TestCase {
        name: run.name.clone(),
        ending,
    }
}
