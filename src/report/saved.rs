//! Opens a report that was saved as JSON. Like a link, it is untrusted input.

use super::{Analysis, Failure, Report, VERSION};
use crate::{
    archive::input::Input,
    import::encoding::start_of,
    text::{excerpt::is_unprintable, regex},
};

const LARGEST: u64 = 128 << 20;
const MOST_FINDINGS: usize = 1000;

/// None if `inputs` are anything else than one saved report.
pub fn open(inputs: &[Input]) -> Option<Result<Report, Failure>> {
    open_analysis(inputs).map(|opened| opened.map(Analysis::into_report))
}

pub(crate) fn open_analysis(inputs: &[Input]) -> Option<Result<Analysis, Failure>> {
    // A pipe has no size, and cannot be read twice.
    let [input @ Input { size: 1.., .. }] = inputs else { return None };
    let start = start_of(input, 200);
    let pattern = || regex!(r#"^[ \r\n]*\{[ \r\n]*"version": ?([0-9]+),[ \r\n]*"verdict""#);
    let version: u32 = start.contains("\"verdict\"").then(|| pattern().captures(&start))??[1].parse().ok()?;
    let failure = |problem: &str| {
        Failure::new(
            format!("{} is a saved report, but {problem}.", input.name),
            "Ask for it again, or open the gather itself.",
        )
    };
    if version > VERSION {
        return Some(Err(failure("from a newer mustsee than this one")));
    }
    let report = serde_json::from_slice(start_of(input, LARGEST).as_bytes())
        .map_err(|error| failure(&format!("damaged at line {}", error.line())));
    Some(report.and_then(|report| harmless(&report).ok_or_else(|| failure("far larger than any that mustsee writes"))))
}

/// Without control characters, and with no link that is not to a web page.
pub(super) fn harmless(report: &Analysis) -> Option<Analysis> {
    let mut printable = |field: &str, text: &str| {
        text.replace(|c| is_unprintable(c) && c != '\t' && (c != '\n' || field != "cloud_config"), " ")
    };
    let mut report = report
        .map_texts(&mut printable)
        .filter(|report| report.findings.len() <= MOST_FINDINGS && report.timeline.lanes.len() <= MOST_FINDINGS)?;
    report
        .report
        .findings
        .iter_mut()
        .for_each(|finding| drop(finding.link.take_if(|link| !link.starts_with("https://"))));
    Some(report)
}
