//! A report as headings, paragraphs and lists, for the forms that have markup.

use model::GapKind;

use super::{
    MISFITS, Report,
    chain::{Link, chains},
    text::{label, short_path},
};
use crate::Finding;

/// Each method takes plain text, and must escape it.
pub trait Markup {
    fn heading(&mut self, level: usize, text: &str);
    fn paragraph(&mut self, text: &str);
    fn caution(&mut self, text: &str);
    fn quote(&mut self, source: &str, text: &str);
    /// Each item with its depth.
    fn list(&mut self, items: &[(usize, &str)]);
    /// Text in backticks is a command.
    fn steps(&mut self, steps: &[String]);
    fn link(&mut self, address: &str);
    /// Lines that stay as they are.
    fn diff(&mut self, text: &str);
    fn table(&mut self, headings: &[&str], rows: &[Vec<String>]);
}

pub(crate) fn write(report: &Report, out: &mut dyn Markup) {
    if let Some(comparison) = &report.comparison {
        return super::comparison::outline::write(report, comparison, out);
    }
    out.heading(2, &report.verdict.headline);
    out.paragraph(&report.cluster.phrases().join(" · "));
    if !report.checks.is_empty() {
        out.paragraph(&report.areas_in_brief());
    }
    report
        .run
        .iter()
        .for_each(|run| out.paragraph(&run.sentence()));
    report
        .stand_in_notice()
        .iter()
        .for_each(|notice| out.paragraph(notice));
    super::notes::write(report, out);
    section(
        out,
        3,
        MISFITS,
        report.misfits().map(|text| (0, &**text)).collect(),
    );
    for chain in chains(&report.findings) {
        let root = chain.finding;
        out.heading(3, &format!("{}: {}", label(root), root.title));
        out.paragraph(&root.summary);
        root.pack
            .iter()
            .for_each(|pack| out.paragraph(&format!("Named by the signature pack \"{pack}\".")));
        out.heading(4, "Evidence");
        root.evidence.iter().for_each(|one| {
            out.quote(
                &format!("{}:{}", short_path(&one.path), one.line),
                &one.quote,
            )
        });
        let victims = victims(report, &chain, 0);
        section(
            out,
            4,
            "What follows from it",
            victims
                .iter()
                .map(|(depth, text)| (*depth, &**text))
                .collect(),
        );
        advice(out, "Next steps", root);
        chain
            .later_advice()
            .iter()
            .for_each(|follower| advice(out, &format!("Then: {}", follower.title), follower));
    }
    let gaps = |kind: GapKind| report.gaps_of(kind).map(|text| (0, &**text)).collect();
    section(
        out,
        3,
        "Notes",
        report
            .notes()
            .flat_map(|note| [(0, &*note.title), (1, &*note.summary)])
            .collect(),
    );
    section(
        out,
        3,
        "Checked",
        report
            .verdict
            .checked
            .iter()
            .map(|line| (0, &**line))
            .collect(),
    );
    section(out, 3, "Could not be read", gaps(GapKind::Unreadable));
    section(
        out,
        3,
        "Not in the input",
        report.lacking().iter().map(|text| (0, &**text)).collect(),
    );
    section(
        out,
        3,
        "Left out to fit in a link",
        report.left_out.iter().map(|what| (0, &**what)).collect(),
    );
}

/// Each with its depth, and with why it stands there.
fn victims(report: &Report, link: &Link, depth: usize) -> Vec<(usize, String)> {
    let mut items = Vec::new();
    for victim in &link.victims {
        let title = &victim.finding.title;
        let reason = victim.finding.reason(link.finding);
        items.push((
            depth,
            reason.map_or_else(|| title.clone(), |reason| format!("{title} ({reason})")),
        ));
        items.extend(victims(report, victim, depth + 1));
    }
    items
}

pub(super) fn section(
    out: &mut dyn Markup,
    level: usize,
    heading: &str,
    items: Vec<(usize, &str)>,
) {
    if !items.is_empty() {
        out.heading(level, heading);
        out.list(&items);
    }
}

fn advice(out: &mut dyn Markup, heading: &str, finding: &Finding) {
    if !finding.next_steps.is_empty() {
        out.heading(4, heading);
        finding
            .cautions
            .iter()
            .for_each(|caution| out.caution(caution));
        out.steps(&finding.next_steps);
    }
    finding
        .link
        .iter()
        .filter(|link| link.starts_with("https://"))
        .for_each(|link| out.link(link));
}
