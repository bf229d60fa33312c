//! A verdict as test results, for a CI step.

use model::text::excerpt::is_unprintable;

use super::{
    State,
    chain::{Link, chains},
    checks::{self, Check, CheckState},
    html,
};
use crate::Report;

pub struct TestCase {
    pub name: String,
    pub ending: Ending,
}

pub enum Ending {
    Passed,
    Skipped(String),
    /// With its one line, and all of it.
    Failed(String, String),
}

/// A case for each root cause and for each area that was looked at. CI follows a case by its name, so none has a host's.
pub fn render(report: &Report) -> String {
    let of_cause = |chain: Link| {
        let root = chain.finding;
        let proof = root
            .evidence
            .iter()
            .map(|one| format!("{}:{}: {}", one.path, one.line, one.quote));
        let victims = chain
            .victims
            .iter()
            .map(|victim| format!("Follows from it: {}", victim.finding.title));
        let lines = [root.summary.clone()]
            .into_iter()
            .chain(proof)
            .chain(victims)
            .chain(root.cautions.iter().chain(&root.next_steps).cloned());
        let name = format!(
            "The cluster should not have {} ({})",
            root.rule, &root.fingerprint
        );
        TestCase {
            name,
            ending: Ending::Failed(root.title.clone(), lines.collect::<Vec<_>>().join("\n")),
        }
    };
    let of_check = |check: &Check| {
        let ending = match check.state {
            CheckState::Ok => Ending::Passed,
            CheckState::NotCollected => Ending::Skipped(check.text.clone()),
            // Its cause has a case of its own.
            CheckState::Alarm => {
                Ending::Skipped(format!("It fails through a cause above. {}", check.text))
            }
        };
        TestCase {
            name: format!("{} should be fine", checks::presentation(check.area).label),
            ending,
        }
    };
    let whole = match report.verdict.state {
        State::Healthy => Some(Ending::Passed),
        State::Partial => Some(Ending::Skipped(report.verdict.headline.clone())),
        State::Faulty => None,
    };
    let whole = whole.map(|ending| TestCase {
        name: "The cluster should have no fault".to_owned(),
        ending,
    });
    let of_run = report
        .run
        .iter()
        .filter(|run| run.has_failed())
        .map(|run| TestCase {
            name: "The run should pass".to_owned(),
            ending: Ending::Failed(run.sentence(), run.sentence()),
        });
    suite(
        &chains(&report.findings)
            .into_iter()
            .map(of_cause)
            .chain(whole)
            .chain(of_run)
            .chain(report.checks.iter().map(of_check))
            .collect::<Vec<_>>(),
    )
}

pub fn suite(cases: &[TestCase]) -> String {
    // XML has no way to write most control characters.
    let safe = |text: &str| {
        html::escaped(&text.replace(
            |c| (is_unprintable(c) && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'),
            " ",
        ))
    };
    let (mut body, mut failures, mut skipped) = (String::new(), 0, 0);
    for TestCase { name, ending } in cases {
        let inside = match ending {
            Ending::Passed => String::new(),
            Ending::Skipped(reason) => {
                skipped += 1;
                format!("<skipped message=\"{}\"/>", safe(reason))
            }
            Ending::Failed(line, whole) => {
                failures += 1;
                format!(
                    "<failure message=\"{}\">{}</failure>",
                    safe(line),
                    safe(whole)
                )
            }
        };
        body += &format!(
            "  <testcase classname=\"mustsee\" name=\"{}\">{inside}</testcase>\n",
            safe(name)
        );
    }
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
        <testsuite name=\"mustsee\" tests=\"{}\" failures=\"{failures}\" skipped=\"{skipped}\">\n{body}</testsuite>\n",
        cases.len()
    )
}
