//! The report as one HTML file, with no script and nothing to fetch.

use html_escape::encode_double_quoted_attribute as escaped;
use model::text::time::Time;

use super::{
    HostRow, Lane, Report,
    markup::Markup,
    outline,
    wording::{Piece, pieces},
};
use crate::{STEPS, Step};

const STYLE: &str = include_str!("export.css");
const MOST_HOSTS: usize = 500;
const MOST_SPANS: usize = 200;

pub(crate) fn render(report: &Report) -> String {
    let mut html = Html(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>mustsee: {}</title>\n<style>\n{STYLE}</style>\n<main>\n",
        escaped(&report.verdict.headline)
    ));
    outline::write(report, &mut html);
    if !report.hosts.is_empty() && report.comparison.is_none() {
        html.heading(3, "Hosts");
        html.0 += &format!(
            "<table><tr><th>Host<th>Machine<th>Node<th>Pending CSRs<th>Stopped before\n{}</table>\n",
            report
                .hosts
                .iter()
                .take(MOST_HOSTS)
                .map(host)
                .collect::<String>()
        );
    }
    if let Some(range @ (from, to)) = report.timeline.from.zip(report.timeline.to) {
        html.heading(3, "Operator timeline");
        html.paragraph(&format!(
            "{} to {}. From the top of each lane: unavailable, degraded, progressing. Grey is unknown.",
            from.spoken(),
            to.spoken()
        ));
        for one in &report.timeline.lanes {
            html.0 += &lane(one, range);
        }
    }
    html.0 + "</main>\n"
}

fn host(host: &HostRow) -> String {
    let node = host
        .node_state
        .as_ref()
        .map_or("none", |node| if node.ready { "Ready" } else { "NotReady" });
    let stopped = STEPS
        .iter()
        .zip(&host.steps)
        .find(|(_, step)| **step == Step::Stopped)
        .map_or("", |(name, _)| name);
    let machine = host
        .machine_state
        .as_ref()
        .map_or("none", |machine| &machine.phase);
    format!(
        "<tr><td>{}<td>{}<td>{node}<td>{}<td>{stopped}\n",
        escaped(&host.name),
        escaped(machine),
        host.pending[0].saturating_add(host.pending[1])
    )
}

fn lane(lane: &Lane, (from, to): (Time, Time)) -> String {
    let percent = |time: Time| time.since(from) as f64 / to.since(from).max(1) as f64 * 100.0;
    let bar = |class: &str, start: Time, end: Time, title: &str| {
        format!(
            "<i class=\"{class}\" style=\"left:{:.2}%;width:{:.2}%\" title=\"{}\"></i>",
            percent(start),
            percent(end) - percent(start),
            escaped(title)
        )
    };
    let spans = &lane.spans[lane.spans.len().saturating_sub(MOST_SPANS)..];
    let known_from = if spans.len() < lane.spans.len() {
        Some(spans[0].from)
    } else {
        lane.known_from
    };
    let bars: String = spans
        .iter()
        .map(|span| {
            bar(
                &format!("{:?} of-{}", span.state, escaped(&span.condition)),
                span.from,
                span.to,
                &span.message,
            )
        })
        .collect();
    format!(
        "<div class=\"lane\"><span>{}</span><div>{}{bars}</div></div>\n",
        escaped(&lane.operator),
        bar("Unknown", from, known_from.unwrap_or(to), "Unknown")
    )
}

struct Html(String);

impl Markup for Html {
    fn heading(&mut self, level: usize, text: &str) {
        self.0 += &format!("<h{0}>{1}</h{0}>\n", level - 1, escaped(text));
    }

    fn paragraph(&mut self, text: &str) {
        self.0 += &format!("<p>{}</p>\n", escaped(text));
    }

    fn caution(&mut self, text: &str) {
        self.0 += &format!(
            "<p class=\"caution\"><b>Caution:</b> {}</p>\n",
            escaped(text)
        );
    }

    fn quote(&mut self, source: &str, text: &str) {
        self.0 += &format!(
            "<pre>{}</pre><small>{}</small>\n",
            escaped(text),
            escaped(source)
        );
    }

    fn list(&mut self, items: &[(usize, &str)]) {
        let items: String = items
            .iter()
            .map(|(depth, text)| {
                format!(
                    "<li style=\"margin-left:{}em\">{}\n",
                    depth * 2,
                    escaped(text)
                )
            })
            .collect();
        self.0 += &format!("<ul>{items}</ul>\n");
    }

    fn steps(&mut self, steps: &[String]) {
        let piece = |piece: Piece| match piece {
            Piece::Prose(prose) => escaped(prose.trim_start_matches(['.', ','])).into_owned(),
            Piece::Command(command) => format!("<pre>{}</pre>", escaped(command)),
        };
        self.0 += &format!(
            "<ol>{}</ol>\n",
            steps
                .iter()
                .map(|step| format!("<li>{}\n", pieces(step).map(piece).collect::<String>()))
                .collect::<String>()
        );
    }

    fn diff(&mut self, text: &str) {
        self.0 += &format!("<pre>{}</pre>\n", escaped(text));
    }

    fn table(&mut self, headings: &[&str], rows: &[Vec<String>]) {
        let heading: String = headings
            .iter()
            .map(|heading| format!("<th>{}", escaped(heading)))
            .collect();
        let row = |row: &Vec<String>| {
            format!(
                "<tr>{}\n",
                row.iter()
                    .map(|cell| format!("<td>{}", escaped(cell)))
                    .collect::<String>()
            )
        };
        self.0 += &format!(
            "<table><tr>{heading}\n{}</table>\n",
            rows.iter().map(row).collect::<String>()
        );
    }

    fn link(&mut self, address: &str) {
        self.0 += &format!(
            "<p><a href=\"{0}\" rel=\"noreferrer\">{0}</a></p>\n",
            escaped(address)
        );
    }
}
