//! Groups many runs by their causes.

use archive::input::Input;
use import::pipeline::pool::WorkerPool;
use model::Order;
use report::{
    messages::{Grouped, StandIns},
    runs::{Grouping, PrivateNames, Run},
};
use session::{Engine, engine::ReadContext};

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
