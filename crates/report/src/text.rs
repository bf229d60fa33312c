//! The report as text, for a terminal or a ticket.

use model::{GapKind, text::words::count};

use super::{
    MISFITS, Report,
    chain::{Link, in_full_and_in_brief},
    layout::{WIDTH, printable, wrapping},
    update::Checklist,
    wording::{Piece, pieces, short_path},
};
use crate::{Finding, Severity};

/// What a piece of text is, for a terminal to colour it by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Heading,
    Error,
    Warning,
    Good,
    Command,
    Faint,
}

pub fn render(report: &Report, paint: &dyn Fn(Tone, &str) -> String) -> String {
    let report = &report.as_marked();
    let mut page = Page {
        text: String::new(),
        report,
        paint,
    };
    page.wrapped(
        0,
        "",
        Tone::Heading,
        report.question.as_deref().unwrap_or_default(),
    );
    page.line(
        0,
        if report.has_alarm() {
            Tone::Error
        } else {
            Tone::Good
        },
        &report.verdict.headline,
    );
    page.wrapped(0, "", Tone::Faint, &report.cluster.phrases().join(" · "));
    page.wrapped(0, "", Tone::Faint, &report.areas_in_brief());
    if let Some(run) = &report.run {
        page.wrapped(0, "", Tone::Plain, &run.sentence());
    }
    if let Some(notice) = report.stand_in_notice() {
        page.wrapped(0, "", Tone::Warning, notice);
    }
    let others = report
        .input
        .clusters
        .iter()
        .filter(|choice| !choice.reported);
    page.section(
        "Also in the input, and not part of this report",
        others.map(|one| {
            format!(
                "--cluster {}: {} ({}): {}",
                one.number,
                one.source,
                one.cluster.phrases().join(", "),
                one.headline
            )
        }),
    );
    page.section(MISFITS, report.misfits().cloned());
    // Without a fault, what could not be read matters most, so it comes first.
    if !report.has_alarm() {
        page.unreadable();
    }
    if !report.notes.is_empty() {
        page.text += &format!(
            "\n{}",
            super::plain::written(|out| super::notes::write(report, out))
        );
    }
    let (in_full, in_brief) = in_full_and_in_brief(report);
    in_full.iter().for_each(|chain| page.chain(chain));
    page.section(
        "More failing applications (-n shows a namespace in full)",
        in_brief.iter().map(|chain| chain.finding.title.clone()),
    );
    page.tables(&report.tables);
    let in_brief = |one: &Finding| format!("{}. {}", one.title.trim_end_matches('…'), one.summary);
    page.section(crate::INCIDENTS, report.incidents().map(in_brief));
    page.section(
        crate::REMARKS,
        report.remarks().map(in_brief).chain(
            report
                .review_line()
                .map(|line| format!("{line}: add --review")),
        ),
    );
    page.section("Checked", report.verdict.checked.iter().cloned());
    if report.counts.operators.is_none() && report.counts.nodes.is_none() {
        page.configuration(report);
    }
    if report.has_alarm() {
        page.unreadable();
    }
    page.section("Not in the input", report.lacking().into_iter());
    page.section("Left out to fit in a link", report.left_out.iter().cloned());
    page.text
}

pub fn render_checklist(
    report: &Report,
    checklist: &Checklist,
    paint: &dyn Fn(Tone, &str) -> String,
) -> String {
    let mut page = Page {
        text: String::new(),
        report,
        paint,
    };
    page.line(
        0,
        if checklist.sections.is_empty() {
            Tone::Good
        } else {
            Tone::Warning
        },
        &checklist.headline,
    );
    page.wrapped(0, "", Tone::Faint, checklist.scope);
    page.unreadable();
    for (heading, findings) in &checklist.sections {
        page.heading(0, heading);
        for finding in findings {
            page.heading(2, &finding.title);
            page.wrapped(4, "", Tone::Plain, &finding.summary);
            for evidence in finding.evidence.iter().take(2) {
                page.line(
                    4,
                    Tone::Faint,
                    &format!("{}:{}", short_path(&evidence.path), evidence.line),
                );
            }
            page.advice(finding);
        }
    }
    page.tables(&report.update_way);
    page.section(
        "Not in the input",
        report.gaps_of(GapKind::NotCollected).cloned(),
    );
    page.text
}

struct Page<'a> {
    text: String,
    report: &'a Report,
    paint: &'a dyn Fn(Tone, &str) -> String,
}

impl Page<'_> {
    /// Every line passes here, so that no control character of the input reaches a terminal.
    fn line(&mut self, indent: usize, tone: Tone, text: &str) {
        self.text += &format!("{:indent$}{}\n", "", (self.paint)(tone, &printable(text)));
    }

    fn wrapped(&mut self, indent: usize, marker: &str, tone: Tone, text: &str) {
        self.wrapped_in(
            indent,
            [marker, &" ".repeat(marker.chars().count())],
            tone,
            text,
        );
    }

    fn wrapped_in(&mut self, indent: usize, [marker, hanging]: [&str; 2], tone: Tone, text: &str) {
        if text.is_empty() {
            return;
        }
        let options = wrapping(WIDTH - indent)
            .initial_indent(marker)
            .subsequent_indent(hanging)
            .break_words(false);
        for line in textwrap::wrap(text, options) {
            self.line(indent, tone, &line);
        }
    }

    fn heading(&mut self, indent: usize, heading: &str) {
        self.text.push('\n');
        self.line(indent, Tone::Heading, heading);
    }

    fn section(&mut self, heading: &str, items: impl Iterator<Item = String>) {
        for (index, item) in items.enumerate() {
            if index == 0 {
                self.heading(0, heading);
            }
            self.wrapped(2, "- ", Tone::Plain, &item);
        }
    }

    fn tables(&mut self, tables: &[crate::Table]) {
        for table in tables {
            self.text += &format!("\n{}", super::plain::written(|out| table.write(out)));
        }
    }

    fn unreadable(&mut self) {
        self.section(
            "Could not be read",
            self.report.gaps_of(GapKind::Unreadable).cloned(),
        );
    }

    fn chain(&mut self, chain: &Link) {
        let root = chain.finding;
        self.text.push('\n');
        self.line(
            0,
            match root.severity {
                Severity::Error => Tone::Error,
                Severity::Warning => Tone::Warning,
                Severity::Info => Tone::Heading,
            },
            &format!("{}: {}", self.report.label(root), root.title),
        );
        self.wrapped(
            2,
            "",
            Tone::Faint,
            &model::text::words::capitalised(&root.period().unwrap_or_default()),
        );
        self.wrapped(2, "", Tone::Plain, &root.summary);
        if let Some(pack) = &root.pack {
            self.line(
                2,
                Tone::Faint,
                &format!("Named by the signature pack \"{pack}\"."),
            );
        }
        self.heading(2, "Evidence");
        for evidence in &root.evidence {
            self.line(
                4,
                Tone::Faint,
                &format!("{}:{}", short_path(&evidence.path), evidence.line),
            );
            self.line(6, Tone::Plain, &evidence.quote);
        }
        if !root.table.is_empty() {
            self.text.push('\n');
            let rows: String = root
                .table
                .iter()
                .map(|row| {
                    row.iter()
                        .map(|cell| printable(cell))
                        .collect::<Vec<_>>()
                        .join("\t")
                        + "\n"
                })
                .collect();
            for row in super::layout::aligned(&rows, 3).lines() {
                self.line(4, Tone::Plain, row);
            }
        }
        if !chain.victims.is_empty() {
            self.heading(2, "What follows from it");
            self.victims(chain, "");
        }
        if !root.next_steps.is_empty() {
            self.heading(2, "Next steps");
        }
        self.advice(root);
        for follower in chain.later_advice() {
            self.heading(2, &format!("Then: {}", follower.title));
            self.wrapped(4, "", Tone::Plain, &follower.summary);
            self.advice(&follower);
        }
        self.alternatives(root);
    }

    fn alternatives(&mut self, root: &Finding) {
        if !root.alternatives.is_empty() {
            self.heading(2, root.alternatives_heading());
        }
        for one in &root.alternatives {
            self.wrapped(4, "- ", Tone::Plain, &one.title);
            if !one.is_open() {
                self.wrapped(6, "", Tone::Faint, &one.why_not);
            }
            if let Some(test) = &one.test {
                self.line(9, Tone::Command, test);
            }
        }
        if root.certainty != crate::Certainty::Symptom
            && self.report.left_out.is_empty()
            && self.report.question.is_none()
        {
            self.text.push('\n');
            self.line(
                2,
                Tone::Faint,
                &format!(
                    "Not the cause? For a second opinion, add --not {}",
                    root.fingerprint
                ),
            );
        }
    }

    fn victims(&mut self, link: &Link, trunk: &str) {
        for (index, victim) in link.victims.iter().enumerate() {
            let is_last = index + 1 == link.victims.len();
            self.line(
                4,
                Tone::Plain,
                &format!(
                    "{trunk}{} {}",
                    if is_last { "└─" } else { "├─" },
                    victim.finding.title
                ),
            );
            let trunk = format!("{trunk}{}", if is_last { "   " } else { "│  " });
            let stem = format!(
                "{trunk}{}",
                if victim.victims.is_empty() {
                    "  "
                } else {
                    "│ "
                }
            );
            let reason = victim.finding.reason(link.finding).unwrap_or_default();
            self.wrapped_in(4, [&stem, &stem], Tone::Faint, reason);
            self.victims(victim, &trunk);
        }
    }

    fn advice(&mut self, finding: &Finding) {
        finding
            .cautions
            .iter()
            .for_each(|caution| self.wrapped(4, "Caution: ", Tone::Warning, caution));
        for (index, step) in finding.next_steps.iter().enumerate() {
            let mut marker = format!("{}. ", index + 1);
            for piece in pieces(step) {
                match piece {
                    Piece::Prose(prose) => self.wrapped(
                        4,
                        &std::mem::replace(&mut marker, "   ".into()),
                        Tone::Plain,
                        prose.trim_start_matches(['.', ',', ' ']).trim_end(),
                    ),
                    Piece::Command(command) => self.line(9, Tone::Command, command),
                }
            }
        }
        if let Some(link) = &finding.link {
            self.line(4, Tone::Faint, &format!("More: {link}"));
        }
    }

    fn configuration(&mut self, report: &Report) {
        const SHOWN: usize = 8;
        let configuration = &report.configuration;
        let time = |time: Option<model::text::time::Time>| {
            time.map_or("an unknown time".to_owned(), |time| time.spoken())
        };
        let more = |all: usize| {
            (all > SHOWN).then(|| format!("{} more, in --json and on the page", all - SHOWN))
        };
        self.section(
            "Configuration",
            configuration
                .facts
                .iter()
                .map(|fact| format!("{}: {}", fact.name, fact.value)),
        );
        let leases = configuration.leases.iter().take(SHOWN).map(|one| {
            format!(
                "{} is held by {}, renewed {}",
                one.name,
                one.holder,
                time(one.renewed)
            )
        });
        self.section(
            "Leader leases",
            leases.chain(more(configuration.leases.len())),
        );
        let bundles = configuration.bundles.iter().take(SHOWN).map(|one| {
            format!(
                "{}: {}, valid until {}",
                one.name,
                count(one.certificates, "certificate"),
                time(one.last_expiry)
            )
        });
        self.section(
            "Certificate bundles, the soonest to expire first",
            bundles.chain(more(configuration.bundles.len())),
        );
    }
}
