//! What a view counts in a range of time is what a plain count of the input's lines gives.

use model::{Install, text::time::Time};

use super::*;

const LOG: &str = "must-gather/namespaces/shop/pods/web-6d9c8b7f54-q8m2v/web/web/logs/current.log";

/// At each of these times, every source has one line.
fn gather_with(times: &[Time]) -> Vec<u8> {
    let mut lab = Lab::new("AWS", Install::Ipi);
    let mut events = Vec::new();
    for (number, &time) in times.iter().enumerate() {
        lab.raw_log(
            ["shop", "web", "web"],
            "current",
            &format!("{time} [ERROR] tick {number}\n"),
        );
        let sync = json!({"level": "warn", "ts": time, "caller": "wal/wal.go:805", "msg": "slow fdatasync", "took": "1.5s"});
        lab.file(
            "namespaces/openshift-etcd/pods/etcd-lab-master-0/etcd/etcd/logs/current.log",
            &format!("{time} {sync}\n"),
        );
        let request = lab
            .request(0, "ann", "delete secrets", 200)
            .set("objectRef/name", format!("key-{number}"))
            .set("requestReceivedTimestamp", time)
            .set("stageTimestamp", time);
        lab.audit(1, request);
        let event = lab.event(
            ["Pod", "shop", "web"],
            0,
            "Ticked",
            &format!("tick {number}"),
        );
        events.push(
            event
                .set("metadata/namespace", "shop")
                .set("metadata/creationTimestamp", time)
                .set("lastTimestamp", time)
                .set("count", 1),
        );
    }
    lab.list("shop", "events", events);
    lab.tar()
}

#[test]
fn every_view_counts_the_lines_of_its_range() {
    let start = Time::parse("2025-03-10T09:30:00Z").unwrap();
    let times: Vec<Time> = (0..60).map(|step| start.plus(step * 12)).collect();
    let bytes = gather_with(&times);
    let mut explorer = explorer(&[("g", &bytes)]);
    for (range, seconds) in [
        ("from=09:32&to=09:33", 120..180),
        ("from=09:39&to=09:39", 540..600),
        ("from=09:31:00&to=09:34:59", 60..300),
        ("from=09:00&to=09:31", 0..60),
        ("from=09:40&to=09:59", 600..720),
    ] {
        let count = times
            .iter()
            .filter(|time| seconds.contains(&time.since(start)))
            .count();
        for (view, expected) in [
            ("api", format!("\nann|{count}|100%")),
            ("etcd", format!("Slow syncs|{count}|")),
            ("events", format!("{count} events in 1 group")),
            ("moment", format!("q8m2v web|{count}|")),
        ] {
            let shown = sheet(&mut explorer, &format!("view={view}&{range}"), None);
            assert!(shown.contains(&expected), "{view} {range}: {shown}");
        }
        for (view, word) in [("changes", "deleted"), ("resources&kind=Event", "Ticked")] {
            let shown = sheet(&mut explorer, &format!("view={view}&{range}"), None);
            assert_eq!(shown.matches(word).count(), count, "{view} {range}");
        }
        let log = Route::from(format!("view=file&path={LOG}&{range}"));
        assert_eq!(lines(&mut explorer, &log).total, count, "{range}");
        assert_eq!(
            explorer.log_overview(&log).messages[0].count as usize,
            count
        );
    }
    let quiet = sheet(&mut explorer, "view=etcd&from=09:45&to=09:55", None);
    assert!(quiet.contains("Slow syncs|none"), "{quiet}");
    // Requests are counted by the minute, so the view says which minutes those are.
    let dragged = sheet(&mut explorer, "view=api&from=09:32:30&to=09:34:00", None);
    assert!(
        dragged.contains(
            "10 of 60 requests in 1 audit log, from 2025-03-10 09:32:00 to 2025-03-10 09:33:59"
        ),
        "{dragged}"
    );
}

#[test]
fn a_range_hides_neither_a_file_without_times_nor_the_line_that_was_opened() {
    let start = Time::parse("2025-03-10T09:30:00Z").unwrap();
    let bytes = gather_with(&[start, start.plus(600), start.plus(1200)]);
    let mut explorer = explorer(&[("g", &bytes), ("plain.log", b"one\ntwo\n")]);
    let yaml = search(&mut explorer, "Ticked").files[0].path.clone();
    let whole = lines(&mut explorer, &Route::file(&yaml, 0)).total;
    let mut shown = |path: &str, line: u32| {
        let lines = lines(
            &mut explorer,
            &Route::file(path, line).with("from", "09:35"),
        );
        (lines.total, lines.focus, lines.note.is_some())
    };
    assert_eq!(shown(&yaml, 0), (whole, None, true));
    assert_eq!(shown("plain.log", 0), (2, None, true));
    assert_eq!(shown(LOG, 2), (2, Some(0), false));
    assert_eq!(shown(LOG, 1), (3, Some(0), true));
}

#[test]
fn errors_are_folded_by_their_cause_and_none_goes_uncounted() {
    let mut lab = example();
    let way = "failed to check if the machine exists: ".repeat(12);
    for cause in ["i/o timeout", "connection refused", "connection refused"] {
        lab.log(["shop", "web", "web"], 5, 'E', &format!("{way}{cause}"));
    }
    for length in 1..=103 {
        lab.log(["shop", "db", "db"], 5, 'E', &"x".repeat(length));
    }
    let bytes = lab.tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let folded = lines(&mut explorer, &Route::file(LOG, 0).with("fold", 1));
    assert_eq!(
        Vec::from_iter(folded.rows.iter().map(|row| row.count)),
        [Some(2), Some(1)]
    );
    let moment = sheet(&mut explorer, "view=moment&from=09:55&to=09:55", None);
    for row in [
        format!("|2|{way}connection refused"),
        format!("|1|{way}i/o timeout"),
        "|3|Errors of other kinds".to_owned(),
    ] {
        assert!(moment.contains(&row), "{row} in {moment}");
    }
}
