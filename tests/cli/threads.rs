//! The number of threads changes no byte of the output.

use model::text::time::Time;
use synthetic::Lab;

use super::run;

/// Many chunks of members, and one log that is too long for a chunk, with an error at its end.
fn large() -> Lab {
    let mut lab = synthetic::example("demo", Time(1_741_600_800));
    let maker = lab.clone();
    let chatter = format!(
        "{} I0310 09:50:00.000000 1 a.go:1] {}\n",
        lab.ago(9),
        "calm ".repeat(400)
    );
    for namespace in (0..150).map(|number| format!("openshift-part-{number}")) {
        lab.list(&namespace, "pods", [maker.pod(&namespace, "fine")]);
        lab.raw_log([&namespace, "fine", "fine"], "current", &chatter.repeat(30));
    }
    lab.list(
        "openshift-long",
        "pods",
        [maker.crashing_pod("openshift-long", "long", 9)],
    );
    let end = format!(
        "{} F0310 09:58:00.000000 1 a.go:1] the spool is on fire\n",
        lab.ago(2)
    );
    lab.raw_log(
        ["openshift-long", "long", "long"],
        "previous",
        &(chatter.repeat(9000) + &end),
    );
    lab
}

#[test]
fn one_two_and_eight_threads_give_the_same_report_also_of_damaged_input() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), large().tar());
    let mut broken = synthetic::gzip(&whole);
    let middle = broken.len() / 2;
    broken[middle..middle + 40].fill(0xff);
    for (name, bytes, message) in [
        ("whole.tar", &whole[..], "the spool is on fire"),
        (
            "cut-in-the-long-log.tar",
            &whole[..whole.len() * 6 / 10],
            r#""kind": "unreadable""#,
        ),
        (
            "cut-late.tar",
            &whole[..whole.len() * 9 / 10],
            r#""kind": "unreadable""#,
        ),
        ("broken.tar.gz", &broken[..], "damaged"),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let [one, two, eight] = ["1", "2", "8"]
            .map(|threads| run(folder.path(), &["--json", "--threads", threads, name], b""));
        assert!(
            format!("{}{}", one.1, one.2).contains(message),
            "{name}: {one:?}"
        );
        assert!(one == two && one == eight, "{name}");
    }
}

#[test]
fn a_wrong_number_of_threads_is_refused_in_plain_words() {
    let folder = tempfile::tempdir().unwrap();
    for wrong in ["0", "256", "many"] {
        let (code, _, error) = run(folder.path(), &["--threads", wrong, "--list-rules"], b"");
        assert!(
            code == 2 && error.contains("a number from 1 to 255"),
            "{error}"
        );
    }
    assert_eq!(
        run(folder.path(), &["--threads", "", "--list-rules"], b"").0,
        0
    );
}
