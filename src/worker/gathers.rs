//! Work on several gathers: grouping many runs by cause, and comparing two.

use archive::input::Input;
use import::pipeline::pool::WorkerPool;
use report::{
    Report, Selection,
    messages::Grouped,
    runs::{Grouping, Run},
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
    sorted.sort_by_key(|input| &input.name);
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
    let grouping = Grouping::of(runs);
    let forms = [
        ("Markdown", "md", grouping.markdown()),
        ("Plain text", "txt", grouping.text()),
        ("CSV", "csv", grouping.csv()),
        ("JSON", "json", grouping.json()),
    ];
    Grouped {
        exports: forms
            .map(|(label, ending, text)| [label.to_owned(), ending.to_owned(), text])
            .into(),
        grouping,
    }
}

/// Compares the open gather with the one numbered `with`. The older one is "before".
pub(super) fn compare(engine: &mut Engine, open: &Explorer, with: usize) -> Result<Report, String> {
    let own = open
        .report()
        .input
        .clusters
        .iter()
        .find(|choice| choice.reported)
        .map_or(1, |choice| choice.number);
    let report = engine
        .report(&Selection::Number(with))
        .map_err(|failure| failure.problems.join(" "))?;
    let mut other = Explorer::default();
    other.library = open.library.of(engine.scope());
    other.open(report, engine.scope());
    // Files that are added later must join the gather that is shown.
    drop(engine.report(&Selection::Number(own)));
    let (before, after) = if with > own {
        (&other, open)
    } else {
        (open, &other)
    };
    Ok(compare::compare(before.side(), after.side())?.into_report(before.report(), after.report()))
}
