//! The report on some paths.

use diagnose::signatures::Signatures;
use model::is_platform_namespace;
use report::{
    Failure, Focus, Report, Selection,
    export::{Format, Options},
    text,
    update::{self, Checklist},
};
use session::Engine;

use super::{
    arguments::Arguments,
    inputs, rules,
    terminal::{painted, print, progress_bar},
};

/// Returns whether there is an alarm.
pub(super) fn run(arguments: &Arguments) -> Result<bool, Failure> {
    let signatures = arguments.packs.signatures()?;
    let (text, has_alarm) = match &arguments.explain {
        Some(name) => (rules::explain(&signatures, name)?, false),
        None if arguments.list_rules => (rules::list(&signatures), false),
        None => {
            let report = diagnose(arguments, signatures)?;
            let is_bad = match checklist(&report, arguments) {
                Some(checklist) if !checklist.is_possible => {
                    return Err(Failure::new(format!("{}.", checklist.headline), ""));
                }
                Some(checklist) => !checklist.sections.is_empty(),
                None => report.has_alarm(),
            };
            (written(&report, arguments)?, is_bad)
        }
    };
    print(&text).map(|()| has_alarm)
}

fn diagnose(arguments: &Arguments, signatures: Signatures) -> Result<Report, Failure> {
    let inputs = inputs::collect(&arguments.all_paths())?;
    let bar = progress_bar(inputs.iter().map(|input| input.size).sum());
    let mut engine = Engine::new(signatures);
    arguments
        .threads
        .read(&mut engine, &inputs, None, &|bytes| bar.inc(bytes));
    bar.finish_and_clear();
    engine.focus = Focus {
        namespaces: arguments.namespace.iter().cloned().collect(),
        update_to: arguments.update_to.clone(),
    };
    let report = engine.report(
        &arguments
            .cluster
            .map_or(Selection::Newest, Selection::Number),
    )?;
    let known = if arguments.namespace.is_empty() {
        Vec::new()
    } else {
        engine.application_namespaces()
    };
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
    // Freeing all that it holds would take longer than what is left to do.
    std::mem::forget(engine);
    Ok(report)
}

fn checklist<'a>(report: &'a Report, arguments: &Arguments) -> Option<Checklist<'a>> {
    (arguments.update || arguments.update_to.is_some())
        .then(|| update::checklist(report, arguments.update_to.as_deref()))
}

fn written(report: &Report, arguments: &Arguments) -> Result<String, Failure> {
    if let Some(id) = arguments
        .finding
        .as_ref()
        .filter(|id| report.findings.iter().all(|finding| finding.id != **id))
    {
        return Err(Failure::new(
            format!("The report has no finding {id}."),
            "Their ids are in --json.",
        ));
    }
    let anonymous = arguments
        .anonymity
        .words()
        .map(|words| report.anonymous(words));
    let report = anonymous.as_ref().unwrap_or(report);
    let site = arguments
        .site
        .as_deref()
        .unwrap_or(report::export::SITE)
        .to_owned();
    let export = |format: Format| {
        report.export(&Options {
            format,
            site: site.clone(),
            finding: arguments.finding.clone(),
        })
    };
    let link = |before: &str, after: &str| {
        arguments
            .site
            .as_ref()
            .map(|_| format!("\n{before}{}{after}\n", export(Format::Link)))
            .unwrap_or_default()
    };
    Ok(
        match if arguments.json {
            Format::Json
        } else {
            arguments.format
        } {
            Format::Text if report.comparison.is_some() => export(Format::Text),
            Format::Text => match checklist(report, arguments) {
                Some(checklist) => text::render_checklist(report, &checklist, &painted),
                None => text::render(report, &painted) + &link("Link: ", ""),
            },
            Format::Markdown => export(Format::Markdown) + &link("[Open in mustsee](", ")"),
            format if format.is_link() => export(format) + "\n",
            format => export(format),
        },
    )
}
