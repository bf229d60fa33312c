//! The verdict for an assistant. Unlike the one for a terminal, it has every path and id in full, to ask further with.

use model::text::words;
use report::{Finding, Report, Severity, checks, wording::label};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ask::context::{Ask, Context};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Verdict {}

impl Ask for Verdict {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        context.out.write(&render(context.explorer.report()));
        Ok(())
    }
}

fn render(report: &Report) -> String {
    let mut lines = vec![
        report.verdict.headline.clone(),
        report.cluster.phrases().join(", "),
    ];
    let (alarms, notes): (Vec<&Finding>, Vec<&Finding>) = report
        .findings
        .iter()
        .partition(|finding| finding.severity != Severity::Info);
    for finding in alarms.iter().filter(|finding| finding.is_root_cause()) {
        lines.push(format!(
            "\n{} [{}]: {}\n{}",
            label(finding),
            finding.id,
            finding.title,
            finding.summary
        ));
        lines.push(format!("About: {}", words::list(&finding.subjects, 8)));
        lines.extend(
            finding
                .evidence
                .iter()
                .map(|proof| format!("Proof: {}:{}: {}", proof.path, proof.line, proof.quote)),
        );
        lines.extend(
            finding
                .cautions
                .iter()
                .map(|caution| format!("Caution: {caution}")),
        );
        lines.extend(
            finding
                .next_steps
                .iter()
                .map(|step| format!("Next step: {step}")),
        );
        lines.extend(
            finding
                .table
                .iter()
                .map(|row| format!("Compared: {}", row.join(" | "))),
        );
        lines.extend(
            finding
                .alternatives
                .iter()
                .map(|one| format!("{}: {}", finding.alternatives_heading(), one.sentence())),
        );
    }
    for finding in alarms.iter().filter(|finding| !finding.is_root_cause()) {
        lines.push(format!(
            "\nSymptom [{}] of {}: {}",
            finding.id,
            finding.caused_by.join(", "),
            finding.title
        ));
        lines.extend(
            finding
                .evidence
                .first()
                .map(|proof| format!("Proof: {}:{}", proof.path, proof.line)),
        );
    }
    lines.push(String::new());
    lines.extend(notes.iter().map(|note| format!("Note: {}", note.title)));
    lines.extend(report.checks.iter().map(|check| {
        format!(
            "Checked, {}: {}",
            checks::presentation(check.area).label,
            check.text
        )
    }));
    lines.extend(report.gaps.iter().map(|gap| format!("Gap: {}", gap.text)));
    lines.join("\n") + "\n"
}
