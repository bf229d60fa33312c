//! Tells a failure by its wording, for lines that have no level: a client's error, a console line, a bare message.

use model::failure::Mode;
use std::borrow::Cow;

use model::{Level, composed_regex, log_header::Header, text::excerpt};
use regex::regex;

/// How plainly a line tells of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    /// It has a word such as `refused`.
    Word,
    /// It has such a word, and the `what: why` form in which programs write.
    Message,
    /// It starts by saying so: `error:`, `Failed to`, `[FAILED]`.
    Label,
}

pub(super) fn sign(line: &str) -> Option<Sign> {
    let message = message(line);
    // The log's reader knows a crash, and only while it has no level.
    if message.starts_with("panic") || message.starts_with("fatal error: ") {
        return None;
    }
    let lower = excerpt::head(message, 2000).to_ascii_lowercase();
    let harmless = composed_regex!(concat!(
        r#"(?:errors?|err|failed|failures?|degraded|failing)"?(?:[:=] ?| is )(?:<nil>|nil|null|none|<none>|false|0|"")(?:[ ,}]|$)|"#,
        r"(?:^|[ (])(?:no|0|without(?: any)?|not) (?:errors?|failed|failures?|degraded)|failure-?(?:policy|domain|threshold)|",
        r"^(?:warning|info|debug|note):.*|^\++ .*|^#.*"
    ));
    let text = harmless.replace_all(&lower, " ");
    let is_personal =
        regex!(r"(?:^| )(?:i|i'm|i've|we|my|our|hello|hi|thanks|anyone)(?:[ ,!]|$)|\?$");
    let is_of_a_program = text.contains(": ") || text.contains("=\"") || text.contains("\":\"");
    if starts_with_label(&text) {
        Some(Sign::Label)
    } else if Mode::of(&text).is_none() {
        None
    } else if is_personal.is_match(&text) {
        is_of_a_program.then_some(Sign::Word)
    } else if is_of_a_program {
        Some(Sign::Message)
    } else {
        Some(Sign::Word)
    }
}

pub(crate) fn is_labelled(line: &str) -> bool {
    starts_with_label(excerpt::head(message(line), 200)) && sign(line) == Some(Sign::Label)
}

/// Whether the line starts as a client's last word does.
pub(crate) fn has_error_label(line: &str) -> bool {
    ["error: ", "Error: ", "Error from server"]
        .iter()
        .any(|label| line.starts_with(label))
}

fn starts_with_label(message: &str) -> bool {
    let label = composed_regex!(concat!(
        r"(?i-u)^(?:[-*] +)?(?:\[ *(?:failed|depend|time|error) *\]|(?:[a-z]+ )?(?:error|fatal) ?: |error (?:from|while|when) |",
        r"(?:error|failed) [a-z]+ing |failed(?::| to | with )|(?:unable to|cannot|could not|couldn't) [a-z]|",
        r"dependency failed|timed out |back-off |job for [!-~]+ failed|the connection to the server |",
        r"[!-~]+\.(?:service|mount): failed|dial (?:tcp|udp|unix)|x509: |a start job is running for [ -~]*no limit)"
    ));
    label.is_match(message.trim_start_matches(['│', '•', ' ']))
}

/// What a console or a journal without dates puts first: `[  12.5] host unit[7]: `.
fn console_prefix(line: &str) -> Option<regex::Captures<'_>> {
    let pattern = regex!(
        r"^(?:\[ *[0-9]+\.[0-9]+\] +)?(?:(?:[A-Za-z0-9._-]+ )?(?<unit>[A-Za-z0-9@._-]+\[[0-9]+\]: |kernel: ))?"
    );
    line.contains(['[', ':'])
        .then(|| pattern.captures(line))?
        .filter(|found| !found[0].is_empty())
}

fn body(line: &str) -> &str {
    let length = Header::parse(line.as_bytes()).body.len();
    line.get(line.len() - length..).unwrap_or(line)
}

fn message(line: &str) -> &str {
    let body = body(line);
    body[console_prefix(body).map_or(0, |found| found[0].len())..].trim_start()
}

/// The log line inside a console line, if it has a level of its own.
pub(crate) fn inner_log_line(line: &str) -> Option<&str> {
    let inner = &line[console_prefix(line)?[0].len()..];
    (Header::parse(inner.as_bytes()).level != Level::Unknown).then_some(inner)
}

/// `line` with a header that says Error, so that the log's reader takes it like any other error.
pub(crate) fn as_error(line: &str) -> Cow<'_, str> {
    const MARK: &str = "E | ";
    let body = body(line);
    let before = &line[..line.len() - body.len()];
    let unit = console_prefix(body)
        .and_then(|found| found.name("unit"))
        .map_or("", |unit| unit.as_str());
    let message = message(line).trim_start_matches(['│', '•', ' ']);
    // A journal's header ends with the unit, which for some units is also a part of the message.
    let forms = [
        format!("{before}{MARK}{unit}{message}"),
        format!("{before}{unit}{MARK}{unit}{message}"),
    ];
    forms
        .into_iter()
        .find(|form| Header::parse(form.as_bytes()).level == Level::Error)
        .map_or(line.into(), Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_tells_how_sure_a_failure_is() {
        for (line, expected) in [
            (
                "Error from server (NotFound): tapes \"a\" not found",
                Some(Sign::Label),
            ),
            (
                "[   12.503] ignition[812]: GET error: no answer",
                Some(Sign::Label),
            ),
            (
                "Mar 10 09:00:00 w-0 systemd[1]: Failed to start Tape Winder.",
                Some(Sign::Label),
            ),
            ("sync of tape 4: access denied", Some(Sign::Message)),
            ("connection refused", Some(Sign::Word)),
            ("my cluster fails", None),
            ("finished with no errors", None),
            ("error: <nil>", None),
            ("PLAY RECAP: ok=4 failed=0", None),
            ("panic: runtime error: index out of range", None),
        ] {
            assert_eq!(sign(line), expected, "{line}");
        }
    }

    #[test]
    fn a_marked_line_keeps_its_time_and_host() {
        for unit in ["systemd[1]", "ignition[812]"] {
            let marked =
                as_error(&format!("Mar 10 09:00:00 w-0 {unit}: failed to wind")).into_owned();
            let header = Header::parse(marked.as_bytes());
            assert_eq!(
                (header.level, header.host, header.time().is_some()),
                (Level::Error, Some(&b"w-0"[..]), true)
            );
            assert!(
                header.message().ends_with("failed to wind") && !header.message().contains('|'),
                "{marked}"
            );
        }
    }
}
