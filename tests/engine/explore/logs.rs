//! Files and logs as lines.

use super::*;

const POD: &str = "web-6d9c8b7f54-q8m2v";

fn path(run: &str) -> String {
    format!("must-gather/namespaces/shop/pods/{POD}/web/web/logs/{run}.log")
}

/// A gather of 10:00 whose container `web` has this log.
fn gather_with(log: &str) -> Lab {
    let mut lab = example();
    lab.raw_log(["shop", "web", "web"], "current", log);
    lab
}

fn texts(explorer: &mut Explorer, route: &Route) -> Vec<String> {
    lines(explorer, route)
        .rows
        .iter()
        .map(|row| row.text.concat())
        .collect()
}

#[test]
fn excerpts_in_an_insights_archive_are_no_runs_of_a_container() {
    let mut lab = gather_with("now\n");
    lab.raw_log(["shop", "web", "web"], "previous", "before\n");
    let insights = tar_of(&[(
        format!("config/pod/shop/logs/{POD}/web_previous.log"),
        "excerpt\n",
    )]);
    let inner = (
        "must-gather/insights-data/insights-2025.tar.gz".to_owned(),
        gzip(&insights),
    );
    let bytes = tar_of(&[moved(&lab, Lab::ROOT), vec![inner]].concat());
    let mut explorer = explorer(&[("g", &bytes)]);
    assert_eq!(
        texts(
            &mut explorer,
            &Route::file(&path("current"), 0).with("runs", "all")
        ),
        ["before", "now"]
    );
    let both = Route::file(&[path("previous"), path("current")].join("\n"), 0).with("runs", "all");
    assert_eq!(texts(&mut explorer, &both), ["before", "now"]);
}

#[test]
fn only_a_capital_that_stands_for_a_letter_makes_a_regex_mind_case() {
    let bytes = gather_with("[ERROR] one\n[error] two\n").tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let log = Route::file(&path("current"), 0).with("regex", 1);
    for (regex, expected) in [
        (r"\[error\S", 2),
        (r"error\W", 2),
        (r"err\Bor\D", 2),
        (r"\x5Berror", 2),
        (r"(?P<N>error)", 2),
        (r"ERROR\S", 1),
    ] {
        assert_eq!(
            lines(&mut explorer, &log.with("text", regex)).total,
            expected,
            "{regex}"
        );
    }
}

#[test]
fn tagged_errors_and_panics_are_errors() {
    let errors = [
        "2025-03-10T09:50:00Z 2025/03/10 09:50:00 [ERROR] the check has failed",
        "Mar 10 09:50:00.1 host NetworkManager[7]: <error> [1741600200.1] no carrier",
        "2025-03-10T09:50:00Z panic: runtime error: index out of range",
        "2025-03-10T09:50:00Z fatal error: concurrent map writes",
    ];
    let others = [
        "2025-03-10T09:50:00Z [INFO] an [ERROR] is quoted",
        "[errata] none",
        "[WARNING] slow",
    ];
    let bytes = gather_with(&[errors.join("\n"), others.join("\n")].join("\n")).tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let log = Route::file(&path("current"), 0);
    assert_eq!(texts(&mut explorer, &log.with("level", "error")), errors);
    assert_eq!(
        lines(&mut explorer, &log.with("level", "warning")).total,
        errors.len() + 1
    );
    assert_eq!(
        lines(&mut explorer, &log)
            .rows
            .iter()
            .filter(|row| row.is_error)
            .count(),
        errors.len()
    );
    let moment = sheet(
        &mut explorer,
        "view=moment&from=2025-03-10 09:50&to=2025-03-10 09:51&text=web",
        None,
    );
    assert_eq!(
        moment.matches("Error line").count(),
        errors.len(),
        "{moment}"
    );
}

#[test]
fn the_end_of_a_range_follows_its_start_even_after_the_gather() {
    let log = "2025-03-09T23:30:00Z a\n2025-03-10T00:30:00Z b\n2025-03-10T09:45:00Z c\n2025-03-10T09:55:00Z d\n";
    let bytes = gather_with(log).tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let mut between = |from, to| {
        lines(
            &mut explorer,
            &Route::file(&path("current"), 0)
                .with("from", from)
                .with("to", to),
        )
    };
    for (from, to, expected) in [
        ("09:41", "12:00", 2),
        ("09:41", "03-10 23:00", 2),
        ("", "12:00", 4),
        ("", "23:45", 1),
        ("23:00", "01:00", 2),
        ("2025-03-09 23:00", "23:59", 1),
    ] {
        assert_eq!(between(from, to).total, expected, "{from} to {to}");
    }
    assert_eq!(
        between("09:41", "2025-03-09 12:00").error.unwrap(),
        ("to".into(), "This is before From".into())
    );
}

#[test]
fn merged_logs_are_in_order_within_a_second() {
    let line = |fraction, word| {
        format!("2025-03-10T09:00:00.{fraction}Z I0310 09:00:00.{fraction} 1 a.go:1] {word}\n")
    };
    let (a, b) = (
        line("900", "second") + "\tand its trace\n",
        line("100", "first") + &line("95", "third"),
    );
    let mut explorer = explorer(&[("a.log", a.as_bytes()), ("b.log", b.as_bytes())]);
    let merged = texts(&mut explorer, &Route::file("a.log\nb.log", 0));
    let last_words: Vec<&str> = merged
        .iter()
        .filter_map(|line| line.rsplit(' ').next())
        .collect();
    assert_eq!(last_words, ["first", "second", "trace", "third"]);
}
