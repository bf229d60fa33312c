//! Work on several gathers: grouping many runs by cause, and comparing two.

use archive::input::Input;
use import::pipeline::pool::WorkerPool;
use model::Order;
use report::{
    Report, Selection,
    messages::{Against, Grouped, StandIns},
    runs::{Grouping, PrivateNames, Run},
};
use session::{Engine, engine::ReadContext, explore::Explorer, query::compare};

/// Diagnoses the runs one at a time, to bound memory, and groups them. Leaves the engine empty.
pub(super) async fn group(
    engine: &mut Engine,
    pool: &mut dyn WorkerPool,
    inputs: &[Input<'_>],
    names: &[String],
    progress: &dyn Fn(u64),
) -> Grouped {
    let mut sorted: Vec<&Input> = inputs.iter().collect();
    sorted.order_by_key(|input| &input.name);
    let mut runs = Vec::new();
    for name in names {
        let from_it = sorted[sorted.partition_point(|input| input.name < *name)..].iter();
        let own: Vec<Input> = from_it
            .take_while(|input| report::runs::is_of(name, &input.name))
            .map(|&input| input.clone())
            .collect();
        if let Some(saved) = session::runs::saved_run(name, &own) {
            progress(own.iter().map(|input| input.size).sum());
            runs.push(saved);
        } else {
            runs.push(Run::of(
                name,
                engine
                    .report_afresh(ReadContext::new(pool, progress), &own)
                    .await,
            ));
        }
    }
    Grouped {
        names: PrivateNames::of(&runs),
        grouping: Grouping::of(runs),
    }
}

/// The text of a file with this ending.
pub(super) fn export_runs(grouped: &Grouped, ending: &str, stand_ins: &StandIns) -> String {
    let anonymous = stand_ins
        .words()
        .map(|words| grouped.grouping.anonymous(&grouped.names, &words));
    let grouping = anonymous.as_ref().unwrap_or(&grouped.grouping);
    match ending {
        "md" => grouping.markdown(),
        "csv" => grouping.csv(),
        "json" => grouping.json(),
        _ => grouping.text(),
    }
}

/// Compares the open gather with another. The older one is "before", unless they are swapped.
pub(super) fn compare(
    engine: &mut Engine,
    open: &Explorer,
    with: Against,
) -> Result<Report, String> {
    let own = open
        .report()
        .input
        .clusters
        .iter()
        .find(|choice| choice.reported)
        .map_or(1, |choice| choice.number);
    let report = engine
        .report(&Selection::Number(with.number))
        .map_err(|failure| failure.problems.join(" "))?;
    let mut other = Explorer::default();
    other.library = open.library.of(engine.scope());
    other.open(report, engine.scope());
    // Files that are added later must join the gather that is shown.
    drop(engine.report(&Selection::Number(own)));
    let (before, after) = if (with.number > own) != with.is_swapped {
        (&other, open)
    } else {
        (open, &other)
    };
    let mut comparison = compare::compare(before.side(), after.side())?;
    comparison.warn_of_order(before.report(), after.report());
    Ok(comparison.into_report(before.report(), after.report()))
}
