//! Compares two gathers that the worker has read.

use report::{Report, Selection, messages::Against};
use session::{Engine, explore::Explorer, query::compare};

/// Compares the open gather with another. The older one is "before", unless they are swapped.
pub(super) fn compare(
    engine: &mut Engine,
    open: &Explorer,
    with: Against,
) -> Result<Report, String> {
    let own = open.report().input.reported_number();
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
