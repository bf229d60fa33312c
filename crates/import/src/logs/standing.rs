//! What still stands at the end of a log that is given alone, and what has passed.

use model::{Level, Operator, Order, install::Stage, log_header::Header};

use super::{
    currency::Extent,
    fold::{Fold, Position},
    installer::InstallerReader,
    runs::Judged,
};

/// Of the errors that have passed, only the newest are worth a note.
const MOST_PASSED: usize = 200;

/// What is kept of one run.
pub(super) struct RunRecord {
    pub folds: Vec<Fold>,
    pub operators: InstallerReader,
    pub end: Position,
}

#[derive(Default)]
pub(super) struct Standing {
    pub current: Vec<Fold>,
    pub passed: Vec<Fold>,
    pub operators: Vec<Operator>,
}

/// Sorts the lines of a log's runs into current and passed ones.
///
/// `is_alone` is false for the journals of an installer bundle. All their lines stay, and rules judge them together.
pub(super) fn of(runs: Judged<RunRecord>, extent: Extent, is_alone: bool) -> Standing {
    let mut standing = Standing {
        passed: runs.passed.into_iter().flat_map(|run| run.folds).collect(),
        ..Standing::default()
    };
    let failed = runs.failed.into_iter().map(|run| (run, true));
    for (run, has_failed) in failed.chain(runs.open.map(|run| (run, false))) {
        let stage_of = |fold: &Fold| Stage::begun_by(&Header::parse(&fold.line).message());
        // What the installer waited for has come once it moves on.
        let last_milestone = run
            .folds
            .iter()
            .rfind(|fold| has_failed && stage_of(fold).is_some());
        let since = last_milestone.map_or(0, |milestone| milestone.last.ordinal);
        let (kept, others): (Vec<Fold>, Vec<Fold>) = run.folds.into_iter().partition(|fold| {
            !is_alone || stage_of(fold).is_some() || (has_failed && level(fold) >= Level::Error)
        });
        let (in_last_stage, earlier): (Vec<Fold>, Vec<Fold>) = others
            .into_iter()
            .partition(|fold| fold.last.ordinal > since);
        let (current, passed) = Extent {
            end: run.end,
            ..extent
        }
        .split(in_last_stage);
        standing.current.extend(kept.into_iter().chain(current));
        standing.passed.extend(earlier.into_iter().chain(passed));
        standing.operators.extend(run.operators.finish());
    }
    standing.current.order_by_key(|fold| fold.number);
    standing
        .passed
        .retain(|fold| is_alone && level(fold) >= Level::Error);
    standing.passed.order_by_key(|fold| fold.number);
    standing
        .passed
        .drain(..standing.passed.len().saturating_sub(MOST_PASSED));
    standing
}

fn level(fold: &Fold) -> Level {
    Header::parse(&fold.line).level
}
