use crate::{Case, Draft, rank::draft::Significance, rules::Rule};
use model::{
    Level,
    text::{go_error, words::count},
};

pub(crate) const RULE: Rule = Rule {
    name: "log-error-passed",
    explanation: "A note: a log that is given alone has errors that stopped, that came only at start-up or shutdown, \
        or that a later run of the installer got past.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let lines = || case.cluster.logs.iter().flat_map(|log| &log.passed);
    let Some(line) =
        lines().max_by_key(|line| (line.level == Level::Fatal, line.message.place.line))
    else {
        return Vec::new();
    };
    let summary = format!(
        "They stopped, were rare, or came only at start-up or shutdown. The last was logged {}: {}.",
        count(line.count as usize, "time"),
        go_error::innermost(&line.message.text, 400)
    );
    let note = Draft::new(
        &RULE,
        "The log has earlier errors that do not last to its end",
        summary,
    );
    vec![
        note.significance(Significance::Aside)
            .until(line.time.and_then(|time| time.resolve(case.cluster.now())))
            .quotes([&line.message]),
    ]
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use crate::rules::check::*;

    /// An hour of a log, with `error` in each of the minutes `failing`.
    fn log(error: &str, failing: Range<u32>) -> String {
        let line = |level: char, minute: u32, text: &str| {
            format!("{level}0310 09:{minute:02}:00.1 1 sync.go:9] {text}\n")
        };
        let of_minute = |minute: u32| {
            line('I', minute, "syncing")
                + &if failing.contains(&minute) {
                    line('E', minute, error)
                } else {
                    String::new()
                }
        };
        (0..60).map(of_minute).collect()
    }

    const UNTRUSTED: &str = "Get \"https://vault.example.com\": x509: certificate is valid for a.example.com, not vault.example.com";

    #[test]
    fn only_an_error_that_lasts_to_the_end_is_an_alarm() {
        with_snapshot(|| {
            pasted(&log(UNTRUSTED, 40..60), &["peer-certificate-wrong-name"]);
            assert_eq!(
                pasted(&log(UNTRUSTED, 0..40), &[])[0].rule,
                "log-error-passed"
            );
            pasted(&log(UNTRUSTED, 58..60), &[]);
        });
    }

    #[test]
    fn shutdown_and_info_lines_are_no_errors() {
        let error = "E0310 09:00:01.1 1 a.go:9] Post \"https://vault.example.com\": \
            dial tcp 192.0.2.1:443: connect: connection refused\n";
        with_snapshot(|| {
            pasted(error, &["peer-refuses-connection"]);
            pasted(
                &format!("I0310 09:00:00.1 1 a.go:1] Received SIGTERM, stopping\n{error}"),
                &[],
            );
            let hopeful = "I0310 09:00:00.1 1 a.go:1] Registered SIGTERM handler\n";
            let curious = "I0310 09:00:02.1 1 a.go:1] checking whether the cluster is installed\n";
            pasted(
                &format!("{hopeful}{error}{curious}"),
                &["peer-refuses-connection"],
            );
            pasted(&error.replacen('E', "I", 1), &[]);
        });
    }
}
