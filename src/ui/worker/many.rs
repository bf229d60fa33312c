//! Work on more than the one open gather.

use crate::{
    Analysis, Engine, Input, Selection,
    engine::Means,
    explore::Explorer,
    import::crew::Crew,
    query::compare,
    report::runs::{Grouping, Run, split},
    ui::messages::Grouped,
};

/// One run is in memory at a time. The engine is empty afterwards.
pub(super) async fn group(
    engine: &mut Engine,
    crew: &mut dyn Crew,
    inputs: &[Input<'_>],
    names: &[String],
    progress: &dyn Fn(u64),
) -> Grouped {
    let mut sorted: Vec<&Input> = inputs.iter().collect();
    sorted.sort_by_key(|input| &input.name);
    let mut runs = Vec::new();
    for name in names {
        let from_it = sorted[sorted.partition_point(|input| input.name < *name)..].iter();
        let own: Vec<Input> =
            from_it.take_while(|input| split::is_of(name, &input.name)).map(|&input| input.clone()).collect();
        if let Some(saved) = Run::of_saved(name, &own) {
            progress(own.iter().map(|input| input.size).sum());
            runs.push(saved);
        } else {
            runs.push(Run::of(name, engine.analyse_afresh(Means::new(crew, progress), &own).await));
        }
    }
    let grouping = Grouping::of(runs);
    let forms = [
        ("Markdown", "md", grouping.markdown()),
        ("Plain text", "txt", grouping.text()),
        ("CSV", "csv", grouping.csv()),
        ("JSON", "json", grouping.json()),
    ];
    Grouped { exports: forms.map(|(label, ending, text)| [label.to_owned(), ending.to_owned(), text]).into(), grouping }
}

/// The open gather with that of this number, the older first.
pub(super) fn compare(engine: &mut Engine, open: &Explorer, with: usize) -> Result<Analysis, String> {
    let own = open.analysis().input.clusters.iter().find(|choice| choice.reported).map_or(1, |choice| choice.number);
    let analysis = engine.analyse(&Selection::Number(with)).map_err(|failure| failure.problems.join(" "))?;
    let mut other = Explorer::default();
    other.library = open.library.of(engine.scope());
    other.open_analysis(analysis, engine.scope());
    // Files that are added later must join the gather that is shown.
    drop(engine.analyse(&Selection::Number(own)));
    let (before, after) = if with > own { (&other, open) } else { (open, &other) };
    Ok(compare::compare(before.side(), after.side())?.into_analysis(before.analysis(), after.analysis()))
}
