//! Writes a verdict as JUnit XML, so that a CI step shows it among its test results.

use std::io;

use model::text::{excerpt::is_unprintable, lossy};
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use super::{
    State,
    chain::{Link, chains},
    checks::{self, Check, CheckState},
};
use crate::Report;

pub struct TestCase {
    pub name: String,
    pub ending: Ending,
}

pub enum Ending {
    Passed,
    Skipped(String),
    /// With a message of one line, and the details.
    Failed(String, String),
}

/// A case for each root cause and for each area that was looked at.
///
/// CI tracks a case across runs by its name, so no name contains a host name.
pub(crate) fn render(report: &Report) -> String {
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
    // The run's own failure has its case below.
    let mut causes = chains(&report.findings);
    causes.retain(|chain| !crate::run_failure::is_one(chain.finding));
    let whole = match report.verdict.state {
        State::Healthy => Some(Ending::Passed),
        State::Partial => Some(Ending::Skipped(report.verdict.headline.clone())),
        State::Faulty if causes.is_empty() => Some(Ending::Passed),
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
        &causes
            .into_iter()
            .map(of_cause)
            .chain(whole)
            .chain(of_run)
            .chain(report.checks.iter().map(of_check))
            .collect::<Vec<_>>(),
    )
}

pub fn suite(cases: &[TestCase]) -> String {
    let count = |has_ended_so: fn(&Ending) -> bool| {
        cases
            .iter()
            .filter(|case| has_ended_so(&case.ending))
            .count()
            .to_string()
    };
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    let mut write = || {
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        writer
            .create_element("testsuite")
            .with_attributes([
                ("name", "mustsee"),
                ("tests", &*count(|_| true)),
                (
                    "failures",
                    &*count(|ending| matches!(ending, Ending::Failed(..))),
                ),
                (
                    "skipped",
                    &*count(|ending| matches!(ending, Ending::Skipped(_))),
                ),
            ])
            .write_inner_content(|writer| {
                cases.iter().try_for_each(|case| write_case(writer, case))
            })
            .map(drop)
    };
    write().expect("writing to memory cannot fail");
    lossy(&writer.into_inner()).into_owned() + "\n"
}

fn write_case(writer: &mut Writer<Vec<u8>>, case: &TestCase) -> io::Result<()> {
    let element = writer.create_element("testcase").with_attributes([
        ("classname", "mustsee"),
        ("name", &*legal_in_xml(&case.name)),
    ]);
    match &case.ending {
        Ending::Passed => element.write_empty(),
        Ending::Skipped(reason) => element.write_inner_content(|writer| {
            writer
                .create_element("skipped")
                .with_attribute(("message", &*legal_in_xml(reason)))
                .write_empty()
                .map(drop)
        }),
        Ending::Failed(message, details) => element.write_inner_content(|writer| {
            writer
                .create_element("failure")
                .with_attribute(("message", &*legal_in_xml(message)))
                .write_text_content(BytesText::new(&legal_in_xml(details)))
                .map(drop)
        }),
    }
    .map(drop)
}

/// XML 1.0 has no way to write most control characters, even escaped, so they become spaces.
fn legal_in_xml(text: &str) -> String {
    text.replace(
        |c| (is_unprintable(c) && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_stay_text() {
        let case = |name: &str, ending| TestCase {
            name: name.to_owned(),
            ending,
        };
        let xml = suite(&[
            case("a <b>", Ending::Passed),
            case("c", Ending::Skipped("\"d\"".into())),
            case(
                "e",
                Ending::Failed("f & g".into(), "h\u{1b}\n</failure>".into()),
            ),
        ]);
        let expected = [
            r#"<?xml version="1.0" encoding="UTF-8"?>"#,
            r#"<testsuite name="mustsee" tests="3" failures="1" skipped="1">"#,
            r#"  <testcase classname="mustsee" name="a &lt;b&gt;"/>"#,
            r#"  <testcase classname="mustsee" name="c">"#,
            r#"    <skipped message="&quot;d&quot;"/>"#,
            r#"  </testcase>"#,
            r#"  <testcase classname="mustsee" name="e">"#,
            r#"    <failure message="f &amp; g">h "#,
            r#"&lt;/failure&gt;</failure>"#,
            r#"  </testcase>"#,
            r#"</testsuite>"#,
        ];
        assert_eq!(xml.lines().collect::<Vec<_>>(), expected);
    }
}
