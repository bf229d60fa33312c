//! `get`, `describe`, `events`, `api-resources` and `show`, and how a command is told from a path.

use std::process::Command;

use model::{Install, text::time::Time};
use serde_json::{Value, json};
use synthetic::Lab;

use super::{Asked, run};

const CART: &str = "cart-6d9c8b7f54-q8m2v";

fn shop() -> Asked {
    let mut lab = Lab::new("GCP", Install::Ipi);
    let variables = json!([{"name": "DB_PASSWORD", "value": "hunter22"}, {"name": "BANNER", "value": "\u{1b}[2J"}]);
    let container = json!([{"name": "cart", "image": "cart:1", "env": variables}]);
    lab.add(
        lab.crashing_pod("shop", "cart", 7)
            .set("spec/containers", container)
            .set("metadata/labels/tier", "web"),
    );
    lab.add(
        lab.pod("shop", "db")
            .set("metadata/labels/tier", "data")
            .set("spec/priority", 10),
    );
    lab.list(
        "shop",
        "events",
        [
            lab.event(["Pod", "shop", CART], 3, "BackOff", "It restarts")
                .set("metadata/namespace", "shop"),
        ],
    );
    let secret = lab
        .object("v1", "Secret", "login", 5)
        .set("metadata/namespace", "shop");
    lab.list("shop", "secrets", [secret.set("data/user", "/wAB")]);
    lab.file(
        "namespaces/idle/core/pods.yaml",
        "apiVersion: v1\nitems: []\nkind: PodList\n",
    );
    let columns = json!([{"name": "Height", "jsonPath": ".spec.height"}, {"name": "Pot", "jsonPath": ".spec.pot", "priority": 1}]);
    let spec = json!({"group": "garden.example", "scope": "Cluster", "names": {"kind": "Cactus", "plural": "cacti", "shortNames": ["ct"]},
        "versions": [{"name": "v1", "storage": true, "additionalPrinterColumns": columns}]});
    lab.add(
        lab.object(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            "cacti.garden.example",
            9,
        )
        .set("spec", spec),
    );
    for (name, height) in [("high", "1k"), ("low", "90")] {
        lab.add(
            lab.object("garden.example/v1", "Cactus", name, 9)
                .set("spec", json!({"height": height, "pot": "clay"})),
        );
    }
    Asked::of(&lab)
}

#[test]
fn get_has_the_columns_and_the_selectors_of_oc() {
    let shop = shop();
    assert_eq!(
        shop.lines("get po -n shop -l tier~notin~(data) -L tier"),
        [
            "NAME READY STATUS RESTARTS AGE TIER",
            &format!("{CART} 0/1 CrashLoopBackOff 7 (2m ago) 10h web")
        ]
    );
    assert_eq!(
        shop.lines("get pods -A --field-selector spec.priority=10 -o name"),
        ["pod/db-6d9c8b7f54-q8m2v"]
    );
    assert_eq!(
        shop.lines("get ct --sort-by .spec.height"),
        ["NAME HEIGHT", "low 90", "high 1k"]
    );
    assert_eq!(
        shop.lines("get cacti.garden.example/low no/lab-master-0 -o wide")[..2],
        ["NAME HEIGHT POT", "cactus.garden.example/low 90 clay"]
    );
    assert_eq!(
        shop.out("get nodes -o jsonpath={.items[1:].metadata.name}"),
        "lab-master-1 lab-master-2"
    );
    assert_eq!(
        shop.lines("get ct low -o custom-columns=A:.spec,B:.no"),
        ["A B", "map[height:90 pot:clay] <none>"]
    );
    assert_eq!(
        shop.lines("get ct low --columns POT:.spec.pot --no-headers"),
        [format!("{} clay", shop.lines("get ct low --no-headers")[0])]
    );
    assert!(
        shop.lines("api-resources")
            .contains(&"cacti ct garden.example/v1 false Cactus".to_owned())
    );
    assert_eq!(
        shop.lines(&format!("events -n shop --for pod/{CART} --no-headers"))
            .len(),
        1
    );
}

#[test]
fn what_was_not_collected_is_never_called_absent() {
    let shop = shop();
    for command in [
        "get routes -A",
        "get pods -n elsewhere",
        "get pod a -n elsewhere",
        "events -n elsewhere",
        "describe pv",
        "get widgets",
    ] {
        let error = shop.error(command);
        assert!(
            error.contains("not collected") && !error.contains("No resources"),
            "{command}: {error}"
        );
    }
    assert_eq!(
        shop.run("get pods -n idle"),
        (
            0,
            String::new(),
            "No resources found in idle namespace.\n".to_owned()
        )
    );
    assert_eq!(
        shop.error("get pod a -n shop"),
        "Error from server (NotFound): pods \"a\" not found\n"
    );
}

#[test]
fn describe_has_events_relations_and_findings() {
    let lines = shop().lines("describe pod cart -n shop");
    for wanted in [
        "Restart Count: 7",
        "Warning BackOff 3m",
        "Related: runs on Node/lab-master-0",
        "Findings: Root cause: ",
    ] {
        assert!(
            lines.iter().any(|line| line.starts_with(wanted)),
            "{wanted} in {lines:#?}"
        );
    }
}

#[test]
fn credentials_show_only_when_asked_for_and_nothing_steers_the_terminal() {
    let shop = shop();
    let asked = [
        "get pods,secrets -n shop -o yaml",
        "get pods,secrets -n shop -o json",
        "get pods -n shop -o jsonpath={..value}",
        "get pods -n shop -o custom-columns=V:..value",
        "get pods -n shop --columns V:..value",
        "describe pods -n shop",
        "grep -A1 DB_PASSWORD",
    ];
    for command in asked {
        let (masked, shown) = (
            shop.out(command),
            shop.out(&format!("{command} --show-secrets")),
        );
        assert!(
            masked.contains("[redacted]")
                && !masked.contains("hunter22")
                && !masked.contains("/wAB"),
            "{masked}"
        );
        assert!(
            shown.contains("hunter22") && !shown.contains('\u{1b}'),
            "{shown}"
        );
    }
    assert_eq!(shop.error("grep -c hunter2."), "");
    assert!(!shop.out("grep user:").contains("/wAB"));
    assert!(
        shop.error("get po -A --field-selector spec.containers[0].env[?(@.value>'h')].name=A")
            .contains("no field selector")
    );
    let anonymous = shop.out("get pods -n shop -o wide --anonymise");
    assert!(!anonymous.contains("lab-master-0"));
    let (headings, rows) = anonymous.split_once('\n').unwrap();
    let after_the_node = headings.find("NOMINATED NODE").unwrap();
    assert!(
        rows.lines()
            .all(|row| row[after_the_node - 1..].starts_with(" <none>")),
        "{anonymous}"
    );
}

#[test]
fn each_view_is_text_and_json() {
    let example = Asked::of(&synthetic::example("demo", Time(1_741_600_800)));
    assert!(
        example
            .lines("show hosts")
            .iter()
            .any(|line| line.starts_with("demo-worker-7xk2p worker") && line.contains(" none 5 "))
    );
    assert!(
        example
            .out("show timeline etcd")
            .contains("Degraded: 2 of 3 members are available")
    );
    for view in [
        "hosts",
        "timeline",
        "etcd",
        "alerts",
        "certificates",
        "audit",
        "changes",
        "machineconfigs",
        "nodes",
        "logs",
    ] {
        let (text, json) = (
            example.out(&format!("show {view}")),
            example.out(&format!("show {view} --json")),
        );
        let json: Value = serde_json::from_str(&json).unwrap();
        let sections = json["sections"].as_array().unwrap();
        assert!(!sections.is_empty(), "{view}");
        for table in sections.iter().filter(|section| section["rows"].is_array()) {
            let first_cell = table["rows"][0][table["columns"][0].as_str().unwrap()]
                .as_str()
                .unwrap();
            assert!(text.contains(first_cell), "{first_cell} in {text}");
        }
    }
}

#[test]
fn a_folder_that_is_named_like_a_command_is_still_read() {
    let (shop, nodes) = (
        shop(),
        "NAME   STATUS     ROLES    AGE   VERSION\nm-0    NotReady   master   9d    v1.29.5\n",
    );
    let folder = shop.0.path();
    std::fs::create_dir(folder.join("logs")).unwrap();
    std::fs::write(folder.join("logs/nodes.txt"), nodes).unwrap();
    let (code, out, error) = run(folder, &["logs"], b"");
    assert!(
        code == 1 && out.contains("m-0 is NotReady") && error.contains("logs is a path here"),
        "{out}{error}"
    );
    assert!(
        run(folder, &["--json", "logs"], b"")
            .1
            .contains("m-0 is NotReady")
    );
    assert!(shop.error("logs a -n shop").contains("NotFound"));
    assert_eq!(shop.lines("-n shop get secrets -o name"), ["secret/login"]);
    assert!(
        shop.error("-n logs get pods")
            .contains("pods were not collected in namespace logs")
    );
    let with_variable = |words: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mustsee"));
        String::from_utf8(
            command
                .current_dir(folder)
                .env("MUSTSEE_FROM", "gather.tar.gz")
                .args(words)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    assert_eq!(
        with_variable(&["get", "ct", "low", "-o", "name"]),
        "cactus.garden.example/low\n"
    );
    assert!(
        with_variable(&[]).contains("shop/cart")
            && !with_variable(&["./logs"]).contains("shop/cart")
    );
}

#[test]
fn a_cut_archive_answers_with_a_warning() {
    let shop = shop();
    let path = shop.0.path().join("gather.tar.gz");
    let whole = std::fs::read(&path).unwrap();
    std::fs::write(path, &whole[..whole.len() * 2 / 3]).unwrap();
    let (code, out, error) = shop.run("get co");
    assert!(
        code == 0 && out.contains("etcd") && error.contains("is truncated"),
        "{error}"
    );
}

#[test]
fn a_pipe_can_be_asked() {
    let shop = shop();
    let gather = std::fs::read(shop.0.path().join("gather.tar.gz")).unwrap();
    assert_eq!(
        run(
            shop.0.path(),
            &[
                "get",
                "secrets",
                "-A",
                "-o",
                "jsonpath={..name}",
                "--from",
                "-"
            ],
            &gather
        )
        .1,
        "login"
    );
}

#[cfg(unix)]
#[test]
fn as_a_plug_in_it_goes_by_that_name_and_completes() {
    let folder = tempfile::tempdir().unwrap();
    let as_program = |name: &str, words: &[&str]| {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_mustsee"), folder.path().join(name))
            .unwrap();
        String::from_utf8(
            Command::new(folder.path().join(name))
                .args(words)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    assert!(as_program("oc-mustsee", &["get", "--help"]).contains("Usage: oc mustsee get"));
    assert_eq!(
        as_program("kubectl_complete-mustsee", &["get", "--sort"]),
        "--sort-by\n"
    );
    assert!(as_program("mustsee", &["--completions", "bash"]).contains("--field-selector"));
}

#[test]
fn switches_take_values_and_a_misspelt_field_is_an_error() {
    let mut lab = synthetic::Lab::new("GCP", model::Install::Ipi);
    let job = |name: &str| {
        lab.object("batch/v1", "Job", name, 9)
            .set("metadata/namespace", "shop")
    };
    let jobs = [job("done").set("status/succeeded", 1), job("open")];
    lab.list("shop", "jobs", jobs);
    let asked = Asked::of(&lab);
    assert_eq!(
        asked.out("get nodes --no-headers=true"),
        asked.out("get nodes --no-headers")
    );
    assert_eq!(
        asked.out("get nodes --no-headers=false"),
        asked.out("get nodes")
    );
    assert_eq!(
        asked.out("get jobs -A -o name --field-selector status.successful=1"),
        "job.batch/done\n"
    );
    assert_eq!(
        asked
            .lines("get nodes -o name --field-selector spec.unschedulable=false")
            .len(),
        3
    );
    assert!(
        asked
            .error("get pods -A --field-selector status.phse!=Running")
            .contains("no object has the field status.phse")
    );
}
