use archive::limits;
use synthetic::gzip;

use crate::support::*;

const NODE: &str = "cluster-scoped-resources/core/nodes/a.yaml";

#[track_caller]
fn refuses(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let said = complaints(name, bytes);
    assert!(said.contains(words), "{said}");
}

#[test]
fn nesting() {
    let wrapped = |layers: usize| (0..layers).fold(example().tar(), |bytes, _| gzip(&bytes));
    assert_eq!(complaints("g", wrapped(limits::NESTING - 1)), "");
    refuses("g", wrapped(limits::NESTING), "more than 12 layers deep");
}

#[test]
fn expansion() {
    let zeros = gzip(&vec![0; 1 << 20]).repeat(2000);
    refuses(
        "g",
        gzip(&[gzip(&example().tar()), zeros].concat()),
        "decompression bomb",
    );
}

#[test]
fn members() {
    let entry = Zip {
        stored: true,
        ..Zip::default()
    }
    .of(&[("._a".into(), Vec::new())]);
    refuses(
        "g",
        entry[..entry.len() - 22].repeat(limits::MEMBERS as usize + 1),
        "more than 2000000 members",
    );
}

#[test]
fn name_length() {
    refuses(
        "g",
        tar_of(&[("a/".repeat(limits::NAME as usize / 2 + 1) + "b", "")]),
        "name or header is over 1 MiB",
    );
}

#[test]
fn line_length_costs_only_that_line() {
    let mut lab = example();
    let log = lab
        .files
        .iter_mut()
        .find(|(path, _)| path.ends_with("machine-controller/logs/current.log"))
        .unwrap()
        .1;
    log.insert_str(0, &("x".repeat(limits::LINE + 300_000) + "\n"));
    let report = lab.report();
    assert!(unreadable(&report).contains("lines over 4 MiB"));
    assert_eq!(report.findings[0].evidence[0].line, 6);
}

#[test]
fn document_size_costs_only_that_item() {
    let node = |name: &str, padding: usize| {
        format!(
            r#"{{"kind":"Node","metadata":{{"name":"{name}"}},"x":"{}"}}"#,
            "x".repeat(padding)
        )
    };
    let report = read(
        "nodes.json",
        format!(
            r#"{{"items":[{},{}]}}"#,
            node("a", limits::DOCUMENT),
            node("b", 0)
        ),
    );
    assert!(unreadable(&report).contains("document over 32 MiB"));
    assert_eq!(report.counts.nodes, Some(1));
}

#[test]
fn document_depth_and_values() {
    refuses(
        "g",
        tar_of(&[(
            NODE,
            format!("kind: Node\na: {}", "[".repeat(120) + &"]".repeat(120)),
        )]),
        "nested more than 100 levels",
    );
    refuses(
        "g",
        tar_of(&[(
            NODE,
            format!(
                "{{\"a\": [{}0]}}",
                "0,".repeat(model::document::limits::VALUES)
            ),
        )]),
        "more than 1000000 values",
    );
}

#[test]
fn aliases() {
    let level = |index: usize| {
        format!(
            "a{index}: &a{index} [{}]\n",
            format!("*a{}, ", index - 1).repeat(9)
        )
    };
    refuses(
        "g",
        tar_of(&[(
            NODE,
            format!(
                "kind: Node\na0: &a0 lol\n{}",
                (1..30).map(level).collect::<String>()
            ),
        )]),
        "aliases stand for more than 10000",
    );
}

#[test]
fn dictionary() {
    // A frame that asks for a window of 2 GiB.
    refuses("g", [0x28, 0xb5, 0x2f, 0xfd, 0, 21 << 3, 1, 0, 0], "window");
}
