//! The command line.

mod arguments;
mod inputs;
mod rules;

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use anstyle::{AnsiColor, Style};
use arguments::Arguments;
use clap::{CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    Analysis, Engine, Failure, Selection,
    model::is_platform_namespace,
    report::{
        export::{Format, Options},
        text::{self, Tone},
        update::{self, Checklist},
    },
    rules::Focus,
    signatures::Signatures,
    text::excerpt::is_unprintable,
};

pub fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(has_alarm) => ExitCode::from(u8::from(has_alarm)),
        Err(failure) => {
            let lines = failure.problems.iter().map(|problem| format!("mustsee: {problem}")).chain([failure.advice]);
            // If even this cannot be written, the exit code is all that is left.
            lines
                .filter(|line| !line.is_empty())
                .for_each(|line| drop(writeln!(io::stderr(), "{}", line.replace(is_unprintable, " "))));
            ExitCode::from(2)
        }
    }
}

/// Returns whether there is an alarm.
fn run(arguments: &Arguments) -> Result<bool, Failure> {
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "mustsee", &mut script);
        return print(&String::from_utf8_lossy(&script)).map(|()| false);
    }
    let signatures = rules::signatures(arguments)?;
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

fn diagnose(arguments: &Arguments, signatures: Signatures) -> Result<Analysis, Failure> {
    let inputs = inputs::collect(&arguments.paths)?;
    let bar = progress_bar(inputs.iter().map(|input| input.size).sum());
    let mut engine = Engine::new(signatures);
    engine.read(&inputs, &|bytes| bar.inc(bytes));
    bar.finish_and_clear();
    engine.focus =
        Focus { namespaces: arguments.namespace.iter().cloned().collect(), update_to: arguments.update_to.clone() };
    let analysis = engine.analyse(&arguments.cluster.map_or(Selection::Newest, Selection::Number))?;
    if let Some(unknown) = arguments
        .namespace
        .iter()
        .find(|name| !is_platform_namespace(name) && !engine.application_namespaces().contains(name))
    {
        return Err(Failure::new(
            format!("The input has no application in a namespace {unknown}."),
            "Check the name, or leave -n out.",
        ));
    }
    Ok(analysis)
}

fn checklist<'a>(report: &'a Analysis, arguments: &Arguments) -> Option<Checklist<'a>> {
    (arguments.update || arguments.update_to.is_some())
        .then(|| update::checklist(report, arguments.update_to.as_deref()))
}

fn progress_bar(total: u64) -> ProgressBar {
    /// Less than this is read before a bar could be seen.
    const WORTH_A_BAR: u64 = 20 << 20;
    match ProgressStyle::with_template(
        "{bar:30} {decimal_bytes} of {decimal_total_bytes}, {decimal_bytes_per_sec}, {eta} left",
    ) {
        Ok(style) if total > WORTH_A_BAR && io::stderr().is_terminal() => ProgressBar::new(total).with_style(style),
        _ => ProgressBar::hidden(),
    }
}

fn written(report: &Analysis, arguments: &Arguments) -> Result<String, Failure> {
    if let Some(id) = arguments.finding.as_ref().filter(|id| report.findings.iter().all(|finding| finding.id != **id)) {
        return Err(Failure::new(format!("The report has no finding {id}."), "Their ids are in --json."));
    }
    let words = &arguments.anonymise_word;
    let anonymous = (arguments.anonymise || !words.is_empty()).then(|| report.anonymous_without(words));
    let report = anonymous.as_ref().unwrap_or(report);
    let site = arguments.site.as_deref().unwrap_or(crate::report::export::SITE).to_owned();
    let export = |format: Format| {
        report.export(&Options { format, is_anonymous: false, site: site.clone(), finding: arguments.finding.clone() })
    };
    let link = |before: &str, after: &str| {
        arguments.site.as_ref().map(|_| format!("\n{before}{}{after}\n", export(Format::Link))).unwrap_or_default()
    };
    Ok(match if arguments.json { Format::Json } else { arguments.format } {
        Format::Text => match checklist(report, arguments) {
            Some(checklist) => text::render_checklist(report, &checklist, &painted),
            None => text::render_analysis(report, &painted) + &link("Link: ", ""),
        },
        Format::Markdown => export(Format::Markdown) + &link("[Open in mustsee](", ")"),
        format if format.is_link() => export(format) + "\n",
        format => export(format),
    })
}

fn print(text: &str) -> Result<(), Failure> {
    // Only the text form has colour to take out.
    let written = if text.contains('\u{1b}') {
        write!(anstream::stdout().lock(), "{text}")
    } else {
        io::stdout().lock().write_all(text.as_bytes())
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("The report could not be written: {error}."), ""))
        }
        _ => Ok(()),
    }
}

fn painted(tone: Tone, text: &str) -> String {
    let style = match tone {
        Tone::Plain => Style::new(),
        Tone::Heading => Style::new().bold(),
        Tone::Error => AnsiColor::Red.on_default().bold(),
        Tone::Warning => AnsiColor::Yellow.on_default().bold(),
        Tone::Good => AnsiColor::Green.on_default().bold(),
        Tone::Command => AnsiColor::Cyan.on_default(),
        Tone::Faint => Style::new().dimmed(),
    };
    format!("{style}{text}{style:#}")
}
