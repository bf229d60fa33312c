//! A case as a bug report in Markdown: the environment, the order of events, and the whole report with its notes.

use model::{
    Order,
    text::{excerpt::clip, time::Time, words::count},
};

use crate::{Report, chain::chains, markdown, markup, notes::PinKind, outline};

pub(crate) fn render(report: &Report) -> String {
    let of_findings = chains(&report.findings)
        .first()
        .map_or(&report.verdict.headline, |chain| &chain.finding.title);
    let title = report.notes.own_cause.lines().next().unwrap_or(of_findings);
    let counts = [
        (report.counts.nodes, "Node"),
        (report.counts.machines, "Machine"),
        (report.counts.operators, "operator"),
    ];
    let counts = counts
        .into_iter()
        .filter_map(|(number, noun)| Some(count(number?, noun)));
    let facts: Vec<String> = report.cluster.phrases().into_iter().chain(counts).collect();
    let rows: Vec<Vec<String>> = order_of_events(report)
        .into_iter()
        .map(|(time, what)| vec![time.tabular(), what])
        .collect();
    markdown::written(|out| {
        out.heading(1, &clip(title, 160));
        markup::section(
            out,
            2,
            "Environment",
            facts.iter().map(|fact| (0, &**fact)).collect(),
        );
        if !rows.is_empty() {
            out.heading(2, "Order of events");
            out.table(&["Time (UTC)", "What"], &rows);
        }
        outline::write(report, out);
    })
}

fn order_of_events(report: &Report) -> Vec<(Time, String)> {
    let findings = report.findings.iter().filter(|one| !one.is_remark());
    let began = findings.filter_map(|one| Some((one.since?, one.title.clone())));
    let pins = report
        .notes
        .pins
        .iter()
        .filter(|pin| pin.kind != PinKind::Finding);
    let pinned = pins.filter_map(|pin| {
        Some((
            pin.time?,
            clip(
                if pin.note.is_empty() {
                    &pin.text
                } else {
                    &pin.note
                },
                200,
            ),
        ))
    });
    let mut moments: Vec<(Time, String)> = began.chain(pinned).collect();
    moments.order();
    moments
}
