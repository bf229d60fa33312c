//! `mustsee PATH...`: reads the paths, and prints the report or the checklist for an update.

use diagnose::signatures::Signatures;
use model::is_platform_namespace;
use report::{
    Failure, Focus, Report, Selection,
    export::Format,
    text,
    update::{self},
};
use session::Engine;

use super::{
    arguments::Arguments,
    inputs, rules, second_opinion,
    terminal::{painted, print, progress_bar},
};

/// Returns whether to exit with 1: something is wrong, or stands in the way of the update.
pub(super) fn run(arguments: &Arguments) -> Result<bool, Failure> {
    let signatures = arguments.packs.signatures()?;
    if let Some(name) = &arguments.explain {
        return print(&rules::explain(&signatures, name)?).map(|()| false);
    }
    if arguments.list_rules {
        return print(&rules::list(&signatures)).map(|()| false);
    }
    let report = diagnose(arguments, signatures)?;
    if let Some(id) = &arguments.finding
        && report.findings.iter().all(|finding| finding.id != *id)
    {
        return Err(Failure::new(
            format!("The report has no finding {id}."),
            "Their ids are in --json.",
        ));
    }
    let report = arguments.anonymity.applied(report);
    let checklist = arguments
        .asks_for_checklist()
        .then(|| {
            update::checklist(&report, arguments.update_to.map(|(release, _)| release)).possible()
        })
        .transpose()?;
    let is_bad = match &checklist {
        Some(checklist) => !checklist.sections.is_empty(),
        None => report.has_alarm(),
    };
    let text = match checklist {
        Some(checklist) if arguments.form.format() == Format::Text => {
            text::render_checklist(&report, &checklist, &painted)
        }
        Some(checklist)
            if matches!(
                arguments.form.format(),
                Format::Reply | Format::Escalate | Format::Assistant | Format::Markdown
            ) =>
        {
            arguments.form.render(&checklist.as_report(&report), None)
        }
        _ => arguments.form.render(&report, arguments.finding.as_ref()),
    };
    print(&text).map(|()| is_bad)
}

fn diagnose(arguments: &Arguments, mut signatures: Signatures) -> Result<Report, Failure> {
    let inputs = inputs::collect(&arguments.all_paths())?;
    let bar = progress_bar(inputs.iter().map(|input| input.size).sum());
    session::packs::load(&inputs, &mut signatures);
    let mut engine = Engine::new(signatures);
    arguments
        .threads
        .read(&mut engine, &inputs, None, &|bytes| bar.inc(bytes));
    bar.finish_and_clear();
    engine.focus = Focus {
        namespaces: arguments.namespace.iter().cloned().collect(),
        update_to: arguments.update_to.map(|(release, _)| release),
        patch: arguments.update_to.and_then(|(_, patch)| patch),
        ruled_out: Default::default(),
    };
    let selection = arguments
        .cluster
        .map_or(Selection::Newest, Selection::Number);
    let mut report = second_opinion::without(&arguments.not, &mut engine, |engine| {
        engine.report(&selection)
    })?;
    let known = engine.application_namespaces();
    if let Some(unknown) = arguments
        .namespace
        .iter()
        .find(|name| !is_platform_namespace(name) && !known.contains(name))
    {
        return Err(Failure::new(
            format!("The input has no application in a namespace {unknown}."),
            "Check the name, or leave -n out.",
        ));
    }
    if arguments.asks_for_checklist() && engine.received().is_some() {
        return Err(Failure::new(
            "The checklist for an update needs the gather itself, and not a report or a link.",
            "",
        ));
    }
    if arguments.review {
        report = engine.review(&report)?;
    }
    // Freeing all that it holds would take longer than what is left to do.
    std::mem::forget(engine);
    Ok(report)
}
