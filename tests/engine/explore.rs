mod evidence;
mod files;
mod logs;
mod objects;
mod ranges;
mod statements;

use std::{cell::Cell, rc::Rc};

use archive::waiting::at_once;
use import::pipeline::pool::NoWorkers;
use model::text::route::Route;
use mustsee::{Engine, Input, Selection};
use report::{
    answer::{Answer, Hits, Lines, Query},
    sheet::{Block, Sheet},
};
use serde_json::json;
use session::{engine::ReadContext, explore::Explorer};
use synthetic::{Lab, gzip};

use crate::support::*;

fn explorer<'a>(files: &[(&str, &'a [u8])]) -> Explorer<'a> {
    explorer_of(
        &files
            .iter()
            .map(|(name, bytes)| Input::from_bytes(name, *bytes))
            .collect::<Vec<_>>(),
    )
}

/// Reads `inputs`, and records in the explorer's library how to read their files again.
pub(crate) fn read_indexed<'a>(
    engine: &mut Engine,
    explorer: &mut Explorer<'a>,
    inputs: &[Input<'a>],
) {
    at_once(engine.read_with(
        ReadContext::new(&mut NoWorkers, &|_| {}),
        inputs,
        Some(&mut explorer.library),
    ));
}

fn explorer_of<'a>(inputs: &[Input<'a>]) -> Explorer<'a> {
    let (mut engine, mut explorer) = (Engine::default(), Explorer::default());
    read_indexed(&mut engine, &mut explorer, inputs);
    explorer.open(engine.report(&Selection::Newest).unwrap(), engine.scope());
    explorer
}

fn search(explorer: &mut Explorer, text: &str) -> Hits {
    let query = Query::Search {
        route: Route::default().with("text", text),
        from: 0,
    };
    let Answer::Hits(hits) = explorer.answer(&query) else {
        panic!()
    };
    hits
}

fn lines(explorer: &mut Explorer, route: &Route) -> Lines {
    let Answer::Lines(lines, _) = explorer.answer(&Query::Lines {
        route: route.clone(),
        first: None,
        count: 10,
        revealed: None,
    }) else {
        panic!()
    };
    lines
}

fn focused(explorer: &mut Explorer, route: &Route) -> String {
    let lines = lines(explorer, route);
    lines.rows[lines.focus.unwrap() - lines.first].text.concat()
}

fn sheet_at(explorer: &mut Explorer, fragment: &str, revealed: Option<usize>) -> Sheet {
    let query = Query::Sheet {
        route: fragment.to_owned().into(),
        revealed,
    };
    let Answer::Sheet(sheet, _) = explorer.answer(&query) else {
        panic!()
    };
    sheet
}

/// Where the link with this text leads, as a fragment.
fn link(explorer: &mut Explorer, fragment: &str, text: &str) -> String {
    let cells = sheet_at(explorer, fragment, None)
        .blocks
        .into_iter()
        .flat_map(|block| match block {
            Block::Facts(facts) => facts.into_iter().map(|(_, cells)| cells).collect(),
            Block::Table(table) => table.rows,
            _ => Vec::new(),
        });
    cells
        .flatten()
        .find(|cell| cell.text == text)
        .unwrap()
        .link
        .unwrap()
        .href()
}

/// A sheet as text, with a row on each line.
fn sheet(explorer: &mut Explorer, fragment: &str, revealed: Option<usize>) -> String {
    let sheet = sheet_at(explorer, fragment, revealed);
    let row = |cells: &Vec<report::sheet::Cell>| {
        cells
            .iter()
            .map(|cell| &*cell.text)
            .collect::<Vec<_>>()
            .join("|")
            + "\n"
    };
    let block = |block: &Block| match block {
        Block::Heading(text) | Block::Note(text) => format!("{text}\n"),
        Block::Facts(facts) => facts
            .iter()
            .map(|(name, cells)| format!("{name}: {}", row(cells)))
            .collect(),
        Block::Table(table) => {
            table.columns.join("|") + "\n" + &table.rows.iter().map(row).collect::<String>()
        }
        Block::Code(code) => format!(
            "[{}]\n{}\n",
            code.title.as_deref().unwrap_or_default(),
            code.text
        ),
    };
    sheet.blocks.iter().map(block).collect()
}

#[test]
fn every_quote_opens_at_its_line_in_every_container() {
    for (form, bytes) in packings() {
        let mut explorer = explorer(&[("g", &bytes)]);
        for evidence in explorer
            .report()
            .findings
            .clone()
            .iter()
            .flat_map(|finding| &finding.evidence)
            .rev()
            .take(12)
        {
            assert!(
                focused(&mut explorer, &Route::file(&evidence.path, evidence.line))
                    .contains(evidence.quote.trim_matches('…')),
                "{form}: {evidence:?}"
            );
        }
    }
}

#[test]
fn a_line_deep_in_a_split_gzip_is_reached_from_a_checkpoint() {
    let (mut lab, mut random) = (example(), fastrand::Rng::with_seed(8));
    lab.file(
        "namespaces/a/big.log",
        &(1..=400_000)
            .map(|line| format!("{line} is followed by {:032x}\n", random.u128(..)))
            .collect::<String>(),
    );
    let packed = gzip(&lab.tar());
    let (first, second) = packed.split_at(packed.len() / 2);
    let (mut explorer, read) = (
        explorer(&[("g.tgz.0", first), ("g.tgz.1", second)]),
        Rc::new(Cell::new(0)),
    );
    explorer.library.progress = Rc::new({
        let read = read.clone();
        move |bytes| read.set(read.get() + bytes)
    });
    for line in [400_000, 1, 333_333, 200_001, 77_777] {
        assert!(
            focused(
                &mut explorer,
                &Route::file("must-gather/namespaces/a/big.log", line)
            )
            .starts_with(&format!("{line} is"))
        );
        assert!(read.take() < packed.len() as u64 / 3, "{line}");
    }
}

#[test]
fn logs_are_filtered_folded_merged_and_masked() {
    let bytes = example().tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    let path = |container: &str| {
        example()
            .files
            .into_keys()
            .find(|path| path.ends_with(&format!("{container}/logs/current.log")))
            .unwrap()
    };
    let log = Route::file(&path("machine-controller"), 0);
    let total = |explorer: &mut Explorer, route: Route| lines(explorer, &route).total;
    assert_eq!(
        [
            total(&mut explorer, log.clone()),
            total(&mut explorer, log.with("runs", "all")),
            total(
                &mut explorer,
                log.with("runs", "all").with("level", "error")
            )
        ],
        [15, 16, 15]
    );
    assert_eq!(total(&mut explorer, log.with("text", "7XK2P")), 0);
    assert_eq!(
        total(
            &mut explorer,
            log.with("text", "(7xk2p|b4nq9):").with("regex", 1)
        ),
        10
    );
    assert_eq!(total(&mut explorer, log.with("from", "03-10 09:50")), 3);
    assert_eq!(
        lines(&mut explorer, &log.with("fold", 1)).rows[0].count,
        Some(15)
    );
    assert!(
        lines(&mut explorer, &log.with("text", "(").with("regex", 1))
            .error
            .unwrap()
            .1
            .contains("unclosed group")
    );
    let merged = Route::file(
        &format!(
            "{}\n{}",
            path("machine-controller"),
            path("machine-approver-controller")
        ),
        0,
    );
    assert!(
        lines(&mut explorer, &merged)
            .rows
            .iter()
            .map(|row| row.text.concat()[..20].to_owned())
            .is_sorted()
    );
    assert!(focused(&mut explorer, &merged.with("at", "09:30")).starts_with("2025-03-10T09:39"));
    assert!(
        lines(&mut explorer, &log.with("runs", "all")).rows[0]
            .text
            .concat()
            .ends_with("password=[redacted]")
    );
}

#[test]
fn a_search_reads_inner_archives_and_compressed_logs() {
    let inner = tar_of(
        &[
            moved(&example(), "mg"),
            vec![("mg/audit_logs/a.log.gz".into(), gzip(b"one\nthe Needle\n"))],
        ]
        .concat(),
    );
    let outer = tar_of(&[("mg.tgz", gzip(&inner))]);
    let hits = search(&mut explorer(&[("g", &outer)]), "needle");
    assert_eq!(
        (hits.files.len(), &*hits.files[0].path),
        (1, "mg.tgz!/mg/audit_logs/a.log.gz")
    );
    assert_eq!(
        hits.files[0].lines,
        [(2, ["the ", "Needle", ""].map(String::from))]
    );
}

#[test]
fn each_sheet_shows_what_the_gather_holds() {
    let mut lab = example();
    lab.list(
        "a",
        "configmaps",
        [lab.config_map("a", "ca")
            .set("data/crt", synthetic::CERTIFICATE_UNTIL_2035)],
    );
    let bytes = lab.tar();
    let mut explorer = explorer(&[("g", &bytes)]);
    for (fragment, expected) in [
        ("view=resources", "Tape|backup.example.com|1\n"),
        (
            "view=resources&kind=Tape",
            "Namespace|Name|Shelf\nbackup|weekly|B7\n",
        ),
        (
            "view=resources&kind=Pod&unhealthy=1&sort=-Name",
            "Node\nopenshift-ingress|router-default-6d9c8b7f54-q8m2v|0/0|Pending|0|9h||\n",
        ),
        (
            "view=resources&kind=Node&label=!node-role.kubernetes.io/master",
            "Nothing matches.",
        ),
        ("view=resources&kind=Route", "No Route was collected."),
        (
            "view=object&kind=Pod&name=router-default-6d9c8b7f54-q8m2v",
            "|FailedScheduling|12|0/3 nodes",
        ),
        (
            "view=object&kind=Node&name=demo-master-0",
            "|dns-operator-6d9c8b7f54-q8m2v|1/1|Running",
        ),
        (
            "view=events&each=1&unhealthy=1",
            "Message\n2025-03-10 00:20:00|Warning",
        ),
        ("view=etcd", "demo-master-1|1bbd|leader"),
        (
            "view=alerts",
            "Message\nMachineWithoutValidNode|warning|firing",
        ),
        (
            "view=machineconfigs&name=rendered-worker-1a2b&with=rendered-worker-3c4d",
            "[/etc/chrony.conf]\n-server pool.example.com iburst\n+server time.example.com iburst\n",
        ),
        (
            "view=machineconfigs&name=rendered-worker-1a2b",
            "[/etc/chrony.conf (mode: 0644)]\nserver pool",
        ),
        ("view=certificates", "example|not yet valid|2035-"),
        (
            "view=moment&from=2025-03-10 09:55&to=2025-03-10 09:55:30",
            "Error line|machine-api-controllers-6d9c8b7f54-q8m2v machine-controller|1|demo-worker-b4nq9",
        ),
        ("view=find&text=co/etcd", "What\netcd|ClusterOperator\n"),
        ("view=find&text=mcp", "What\nMachineConfigPools|"),
        ("view=find&text=tape weekly", "What\nweekly|Tape backup\n"),
        ("view=files", "etcd_info/|3|"),
        ("view=logs&text=machine-controller", "|current, rotated|"),
    ] {
        let text = sheet(&mut explorer, fragment, None);
        assert!(text.contains(expected), "{fragment}\n{text}");
    }
}

#[test]
fn a_json_object_shows_as_yaml_with_its_secrets_masked_until_asked() {
    let secret = example()
        .config_map("a", "login")
        .set("kind", "Secret")
        .set("data/value", "aHVudGVyMg==")
        .set("metadata/managedFields", json!([{"manager": "oc"}]));
    let json = json!({"kind": "List", "items": [secret.0]}).to_string();
    let mut explorer = explorer(&[("all.json", json.as_bytes())]);
    let mut shown = |revealed| {
        sheet(
            &mut explorer,
            "view=object&kind=Secret&namespace=a&name=login",
            revealed,
        )
    };
    assert!(
        shown(None).contains("value: [redacted]")
            && shown(None).contains("[  managedFields:]\n  - manager: oc"),
        "{}",
        shown(None)
    );
    assert!(shown(Some(2)).contains("aHVudGVyMg=="));
}

#[test]
fn another_cluster_in_the_input_stays_out_of_sight() {
    let (older, newer) = (
        example().tar(),
        Lab::named("new", NOW.plus(60), "AWS", model::Install::Ipi).tar(),
    );
    let nodes = sheet(
        &mut explorer(&[("a", &older), ("b", &newer)]),
        "view=resources&kind=Node",
        None,
    );
    assert!(
        nodes.contains("new-master-0") && !nodes.contains("demo"),
        "{nodes}"
    );
}
