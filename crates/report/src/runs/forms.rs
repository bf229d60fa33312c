//! Grouped runs as text, Markdown, JSON and CSV.

use crate::{
    markdown,
    markup::{self, Markup},
    plain,
};
use model::text::{
    csv,
    time::Time,
    words::{count, list},
};

use super::{Cause, Grouping, RunRow, Standing};

/// How many runs the text and Markdown list. JSON and CSV have them all.
const MOST_ROWS: usize = 200;

impl Cause {
    pub fn seen(&self) -> Option<String> {
        let (first, last) = self.first_seen.zip(self.last_seen)?;
        Some(if first == last {
            format!("Seen {}", first.spoken())
        } else {
            format!("First seen {}, last {}", first.spoken(), last.spoken())
        })
    }
}

impl RunRow {
    /// The numbers of its causes, or why it has none.
    pub fn outcome(&self) -> String {
        let numbers: Vec<String> = self.causes.iter().map(|at| (at + 1).to_string()).collect();
        if numbers.is_empty() {
            self.standing.word().to_owned()
        } else {
            numbers.join(", ")
        }
    }
}

impl Grouping {
    pub fn text(&self) -> String {
        plain::written(|out| self.write(out))
    }

    pub fn markdown(&self) -> String {
        markdown::written(|out| self.write(out))
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// A row for each cause of each run, which is what a pivot table takes.
    pub fn csv(&self) -> String {
        let mut rows = vec![
            [
                "run",
                "outcome",
                "fingerprint",
                "rule",
                "cause",
                "time",
                "platform",
                "release",
                "job",
                "result",
                "failed step",
                "install stage",
                "remark",
            ]
            .map(str::to_owned)
            .to_vec(),
        ];
        for run in &self.runs {
            let (ci, time) = (
                run.ci.clone().unwrap_or_default(),
                run.time.map(|time| time.to_string()),
            );
            let stated = [
                &time,
                &run.platform,
                &run.release,
                &ci.job,
                &ci.result,
                &ci.failed_step,
                &ci.install_stage,
                &run.remark,
            ];
            let causes = run
                .causes
                .iter()
                .map(|&at| &self.causes[at])
                .map(|cause| [&*cause.fingerprint, &cause.rule, &cause.title]);
            for cause in causes.chain(run.causes.is_empty().then_some([""; 3])) {
                let rest = stated
                    .iter()
                    .map(|value| value.as_deref().unwrap_or_default());
                let cells = [&*run.name, run.standing.word()]
                    .into_iter()
                    .chain(cause)
                    .chain(rest);
                rows.push(cells.map(str::to_owned).collect());
            }
        }
        csv::write(rows)
    }

    fn write(&self, out: &mut dyn Markup) {
        out.heading(2, &self.headline());
        if let Some(notice) = &self.stand_ins {
            out.list(&[(0, notice.as_str())]);
        }
        for (number, cause) in (1..).zip(&self.causes) {
            out.heading(
                3,
                &format!(
                    "Cause {number}, in {}: {}",
                    count(cause.runs.len(), "run"),
                    cause.title
                ),
            );
            let in_common = cause
                .in_common
                .iter()
                .map(|phrase| format!("All have {phrase}"));
            let lines: Vec<String> = cause
                .seen()
                .into_iter()
                .chain(in_common)
                .chain([format!("Runs: {}", list(&cause.runs, 6))])
                .collect();
            out.list(&lines.iter().map(|line| (0, &**line)).collect::<Vec<_>>());
            if let Some(quote) = &cause.quote {
                out.quote(&format!("For example, in {}:", cause.example), quote);
            }
        }
        for (heading, standing) in [
            ("Failed, and no cause was found", Standing::Unexplained),
            ("Could not be read", Standing::Unreadable),
            ("Clean, as far as they were collected", Standing::Clean),
        ] {
            let those = self.runs.iter().filter(|run| run.standing == standing);
            let lines: Vec<String> = those
                .filter_map(|run| Some(format!("{}: {}", run.name, run.remark.as_ref()?)))
                .take(MOST_ROWS)
                .collect();
            markup::section(
                out,
                3,
                heading,
                lines.iter().map(|line| (0, &**line)).collect(),
            );
        }
        out.heading(3, "Runs");
        let row = |run: &RunRow| {
            let stated = [
                run.time.map(Time::tabular),
                run.platform.clone(),
                run.release.clone(),
                run.job().cloned(),
            ];
            [run.name.clone(), run.outcome()]
                .into_iter()
                .chain(stated.map(Option::unwrap_or_default))
                .collect()
        };
        out.table(
            &["Run", "Causes", "Time (UTC)", "Platform", "Release", "Job"],
            &self
                .runs
                .iter()
                .take(MOST_ROWS)
                .map(row)
                .collect::<Vec<_>>(),
        );
        if self.runs.len() > MOST_ROWS {
            out.paragraph(&format!(
                "{} more runs are in the CSV and the JSON.",
                self.runs.len() - MOST_ROWS
            ));
        }
    }
}
