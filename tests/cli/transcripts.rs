//! `get`, `describe` and `logs` on a terminal's transcript.

use super::run;

const TRANSCRIPT: &str = include_str!("../engine/transcript.txt");

#[test]
fn a_transcript_answers_as_its_cluster_did() {
    let folder = tempfile::tempdir().unwrap();
    // Long enough for an index, were it not for the pasted objects.
    let padding = format!(
        "$ cat notes\n{}",
        format!("{}\n", "x".repeat(1000)).repeat(2200)
    );
    std::fs::write(folder.path().join("short.txt"), TRANSCRIPT).unwrap();
    std::fs::write(
        folder.path().join("long.txt"),
        format!("{TRANSCRIPT}{padding}"),
    )
    .unwrap();
    let ask = |command: &str, file: &str| {
        let words: Vec<&str> = command
            .split(' ')
            .chain(["-n", "shop", "--from", file])
            .collect();
        let (code, out, error) = run(folder.path(), &words, b"");
        assert_eq!(code, 0, "{command}: {error}");
        out + &error
    };
    let out = |command: &str| ask(command, "short.txt");
    let table: String = TRANSCRIPT.split_inclusive('\n').skip(1).take(3).collect();
    assert_eq!(out("get pods -o wide"), table);
    assert_eq!(out("get jobs"), "No resources found in shop namespace.\n");
    assert_eq!(
        out("get tapes"),
        "NAME   READY   REASON   AGE\none    False   Torn     3d\n"
    );
    assert!(out("describe service cart").contains("10.1.0.7:8080"));
    assert!(out("describe pod cart").contains("30s (x9 over 9m)"));
    assert!(!out("describe pod till").contains("Volumes"));
    assert_eq!(
        out("logs cart-7d9f8-x2k4q"),
        "starting\nerror: the tape is upside down\n"
    );
    assert_eq!(
        out("logs node/w-1 -u kubelet"),
        "Mar 10 17:55:00 w-1 systemd[1]: Stopped Kubernetes Kubelet.\n"
    );

    assert_eq!(ask("get pods -o wide", "long.txt"), table);
    let indexes = std::fs::read_dir(folder.path().join("cache/mustsee/index"));
    assert_eq!(indexes.into_iter().flatten().count(), 0);
}
