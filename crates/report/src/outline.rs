//! Lays a report out as headings, paragraphs and lists, for HTML and Markdown.

use crate::Alternative;
use model::GapKind;

use super::{
    MISFITS, Report,
    chain::{Link, chains},
    markup::{Markup, section},
    wording::short_path,
};
use crate::Finding;

pub(crate) fn write(report: &Report, out: &mut dyn Markup) {
    if let Some(comparison) = &report.comparison {
        return super::comparison::outline::write(report, comparison, out);
    }
    out.heading(2, &report.verdict.headline);
    if let Some(question) = &report.question {
        out.paragraph(question);
    }
    out.paragraph(&report.cluster.phrases().join(" · "));
    if !report.checks.is_empty() {
        out.paragraph(&report.areas_in_brief());
    }
    if let Some(run) = &report.run {
        out.paragraph(&run.sentence());
    }
    if let Some(notice) = report.stand_in_notice() {
        out.paragraph(notice);
    }
    super::notes::write(report, out);
    section(
        out,
        3,
        MISFITS,
        report.misfits().map(|text| (0, &**text)).collect(),
    );
    for chain in chains(&report.findings) {
        let root = chain.finding;
        out.heading(3, &format!("{}: {}", report.label(root), root.title));
        out.paragraph(&root.summary);
        if let Some(period) = root.period() {
            out.paragraph(&format!("{}.", model::text::words::capitalised(&period)));
        }
        if let Some(pack) = &root.pack {
            out.paragraph(&format!("Named by the signature pack \"{pack}\"."));
        }
        out.heading(4, "Evidence");
        for one in &root.evidence {
            out.quote(
                &format!("{}:{}", short_path(&one.path), one.line),
                &one.quote,
            );
        }
        if let [header, rows @ ..] = &root.table[..] {
            out.table(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows);
        }
        let victims = victims(&chain, 0);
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
        for follower in chain.later_advice() {
            advice(out, &format!("Then: {}", follower.title), &follower);
        }
        let alternatives: Vec<String> = root
            .alternatives
            .iter()
            .map(Alternative::sentence)
            .collect();
        section(
            out,
            4,
            root.alternatives_heading(),
            alternatives.iter().map(|text| (0, &**text)).collect(),
        );
    }
    let gaps = |kind: GapKind| report.gaps_of(kind).map(|text| (0, &**text)).collect();
    report.tables.iter().for_each(|table| table.write(out));
    for (heading, findings) in [
        (crate::INCIDENTS, report.incidents().collect::<Vec<_>>()),
        (crate::REMARKS, report.remarks().collect()),
    ] {
        section(
            out,
            3,
            heading,
            findings
                .iter()
                .flat_map(|one| [(0, &*one.title), (1, &*one.summary)])
                .collect(),
        );
    }
    if let Some(line) = report.review_line() {
        out.paragraph(&format!("{line}."));
    }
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

/// The findings below `link`, each with its depth in the tree and the reason for its link.
fn victims(link: &Link, depth: usize) -> Vec<(usize, String)> {
    let mut items = Vec::new();
    for victim in &link.victims {
        let title = &victim.finding.title;
        let reason = victim.finding.reason(link.finding);
        items.push((
            depth,
            reason.map_or_else(|| title.clone(), |reason| format!("{title} ({reason})")),
        ));
        items.extend(victims(victim, depth + 1));
    }
    items
}

fn advice(out: &mut dyn Markup, heading: &str, finding: &Finding) {
    if !finding.next_steps.is_empty() {
        out.heading(4, heading);
        for caution in &finding.cautions {
            out.caution(caution);
        }
        out.steps(&finding.next_steps);
    }
    if let Some(link) = &finding.link
        && link.starts_with("https://")
    {
        out.link(link);
    }
}
