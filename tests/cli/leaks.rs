//! Plants credentials and private names in a gather, and looks for them in everything that the command line gives out.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use model::Install;
use serde_json::{Value, json};
use synthetic::Lab;

use super::{Asked, run};

const PACK: &str = r#"
version = 2
name = "shop team"

[[object]]
name = "settings-shown"
kind = "ConfigMap.core"
when = "has(object.data.password)"
title = "{name} has {data.password} and {data.mode}"
summary = "It has {data.file}."
"#;

/// Makes random words, and remembers them.
struct Planter {
    random: fastrand::Rng,
    words: Vec<String>,
}

impl Planter {
    fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            words: Vec::new(),
        }
    }

    fn word(&mut self) -> String {
        let word: String = (0..9).map(|_| self.random.lowercase()).collect();
        self.words.push(word.clone());
        word
    }

    /// It may hold any sign.
    fn passphrase(&mut self) -> String {
        let sign = self
            .random
            .choice([" ", "'", ", ", "! ", ";", "-", "\" "])
            .unwrap();
        format!("{}{sign}{} {}", self.word(), self.word(), self.word())
    }

    #[track_caller]
    fn assert_absent(&self, place: &str, text: &str) {
        let text = text.to_lowercase();
        let leaks: Vec<&str> = text
            .lines()
            .filter(|line| self.words.iter().any(|word| line.contains(word)))
            .collect();
        assert!(leaks.is_empty(), "{place}: {leaks:#?}");
    }

    /// `commands` must succeed or find faults, and `flags` go with each.
    fn assert_absent_from_commands(&self, asked: &Asked, commands: &[&str], flags: &str) {
        for command in commands {
            let command = format!("{command} {flags}");
            let words: Vec<&str> = command.split_whitespace().collect();
            let (code, out, error) = run(asked.0.path(), &words, b"");
            assert!(code < 2 && !out.is_empty(), "{command}: {error}");
            self.assert_absent(&command, &(out + &error));
        }
    }
}

/// The text of the answer to each call.
fn mcp(asked: &Asked, flags: &[&str], calls: &[(&str, Value)]) -> Vec<String> {
    let mut server = Command::new(env!("CARGO_BIN_EXE_mustsee"))
        .current_dir(asked.0.path())
        .env("XDG_CACHE_HOME", asked.0.path().join("cache"))
        .args(["mcp", "--from", "gather.tar.gz"])
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut send = |id: Option<usize>, method: &str, params: Value| {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        if let Some(id) = id {
            message["id"] = id.into();
        }
        writeln!(input, "{message}").unwrap();
        id.map(|_| serde_json::from_str::<Value>(&replies.next().unwrap().unwrap()).unwrap())
    };
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    send(Some(0), "initialize", hello);
    send(None, "notifications/initialized", json!({}));
    let mut answers = Vec::new();
    for (id, (name, arguments)) in (1..).zip(calls) {
        let reply = send(
            Some(id),
            "tools/call",
            json!({"name": name, "arguments": arguments}),
        )
        .unwrap();
        answers.push(
            reply["result"]["content"][0]["text"]
                .as_str()
                .unwrap()
                .to_owned(),
        );
    }
    drop(input);
    server.wait().unwrap();
    answers
}

fn every_tool() -> Vec<(&'static str, Value)> {
    vec![
        ("verdict", json!({})),
        (
            "get",
            json!({"kind": "pods,configmaps", "namespace": "shop", "output": "yaml"}),
        ),
        ("describe", json!({"kind": "pod", "name": "cart"})),
        ("events", json!({})),
        (
            "logs",
            json!({"target": "cart-6d9c8b7f54-q8m2v", "namespace": "shop"}),
        ),
        (
            "search",
            json!({"pattern": ".", "path": "shop", "per_file": 500}),
        ),
        ("read", json!({"path": "shop/core/pods.yaml", "lines": 500})),
        ("show", json!({"view": "timeline"})),
    ]
}

const EXPORTS: [&str; 9] = [
    "gather.tar.gz",
    "--format json gather.tar.gz",
    "--format markdown gather.tar.gz",
    "--format html gather.tar.gz",
    "--format junit gather.tar.gz",
    "group --format csv gather.tar.gz",
    "group --json gather.tar.gz",
    "diff before.tar.gz gather.tar.gz",
    "diff --json before.tar.gz gather.tar.gz",
];

fn with_credentials(plant: &mut Planter) -> Lab {
    let mut lab = Lab::new("None", Install::Upi);
    let container = |plant: &mut Planter| {
        let variables = [
            "ADMIN_PASSWORD",
            "API_TOKEN",
            "SECRET_KEY_BASE",
            "db.password",
        ];
        json!({
            "name": "app",
            "env": variables.map(|name| json!({"name": name, "value": plant.passphrase()})),
            "command": ["redis-cli", "-a", plant.passphrase()],
            "args": ["--password", plant.passphrase(), format!("--token={}", plant.passphrase())],
            "readinessProbe": {"httpGet": {"port": 80, "httpHeaders": [{"name": "Authorization", "value": format!("Basic {}", plant.word())}]}},
        })
    };
    let applied = json!({"spec": {"containers": [container(plant)]}}).to_string() + "\n";
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": applied});
    let pod = lab
        .pod("shop", "cart")
        .set("metadata/name", "cart")
        .set("metadata/annotations", annotations)
        .set("spec/containers", [container(plant)]);
    lab.list("shop", "pods", [pod, lab.pod("shop", "cart")]);
    let data = json!({
        "mode": "quite harmless",
        "password": plant.passphrase(),
        "file": format!("db:\n  password: >\n    {}\n    {}\n", plant.passphrase(), plant.word()),
        "app.properties": format!("db.password={} {}\n", plant.word(), plant.word()),
        "app.xml": format!("<db>\n  <password>\n    {}\n  </password>\n</db>\n", plant.passphrase()),
    });
    lab.list(
        "shop",
        "configmaps",
        [lab.config_map("shop", "settings").set("data", data)],
    );
    let secret = |plant: &mut Planter| {
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db", "namespace": "shop"},
            "data": {"blob": plant.word()}, "stringData": {"a": plant.word(), "b": plant.passphrase()}})
    };
    let template = json!({"apiVersion": "template.openshift.io/v1", "kind": "Template",
        "metadata": {"name": "db", "namespace": "shop"}, "objects": [secret(plant)]});
    let list = json!({"apiVersion": "v1", "items": [secret(plant), template], "kind": "List"});
    lab.file("namespaces/shop/list.json", &format!("{list:#}\n"));
    lab.file(
        "namespaces/shop/one-line.txt",
        &format!("{}\n", secret(plant)),
    );
    let message = format!(
        "failed with secret={}-{} at https://me:{}@proxy.example.com for {}",
        plant.word(),
        plant.word(),
        plant.word(),
        secret(plant)
    );
    lab.add(lab.degraded("dns", 60, &message));
    lab.log(["shop", "cart", "cart"], 3, 'E', &message);
    lab
}

fn gathers(before: &Lab, after: &Lab) -> Asked {
    let asked = Asked::of(after);
    std::fs::write(
        asked.0.path().join("before.tar.gz"),
        synthetic::gzip(&before.tar()),
    )
    .unwrap();
    asked
}

#[test]
fn no_planted_credential_reaches_an_output_or_the_cache() {
    let mut plant = Planter::new(1);
    let (before, lab) = (with_credentials(&mut plant), with_credentials(&mut plant));
    let asked = gathers(&before, &lab);
    std::fs::write(asked.0.path().join("pack.toml"), PACK).unwrap();
    plant.assert_absent_from_commands(&asked, &EXPORTS, "");
    let questions = [
        "get pods,cm,secrets,templates -n shop -o yaml",
        "describe pods,cm,secrets,templates -n shop",
        "logs -n shop cart-6d9c8b7f54-q8m2v",
        "grep . shop dns",
        "grep -v -C2 : shop",
        "show timeline dns",
    ];
    plant.assert_absent_from_commands(&asked, &questions, "--from gather.tar.gz");
    plant.assert_absent("mcp", &mcp(&asked, &[], &every_tool()).join("\n"));
    let (_, by_pack, error) = run(
        asked.0.path(),
        &["--signatures", "pack.toml", "gather.tar.gz"],
        b"",
    );
    assert!(
        by_pack.contains("settings has [redacted] and quite harmless"),
        "{by_pack}{error}"
    );
    plant.assert_absent("a pack", &by_pack);
    assert_eq!(
        asked.error(&format!("grep -c {}", plant.words.join("|"))),
        ""
    );

    // Only a large input gets an index.
    let padded = [lab.tar(), vec![0; 2 << 20]].concat();
    std::fs::write(asked.0.path().join("large.tar"), padded).unwrap();
    plant.assert_absent_from_commands(&asked, &["get pods -A --from large.tar"], "");
    let mut indexes = std::fs::read_dir(asked.0.path().join("cache/mustsee/index")).unwrap();
    let index = std::fs::read(indexes.next().unwrap().unwrap().path()).unwrap();
    plant.words.push("lab-master".to_owned());
    plant.assert_absent("the index", &String::from_utf8_lossy(&index));
    assert!(indexes.next().is_none());
}

#[test]
fn no_selector_or_order_tells_a_masked_value() {
    let mut lab = Lab::new("None", Install::Upi);
    let maps = [("a", "zebra"), ("b", "aardvark")]
        .map(|(name, password)| lab.config_map("shop", name).set("data/password", password));
    lab.list("shop", "configmaps", maps);
    let asked = Asked::of(&lab);
    let names = |flags: &str| {
        asked
            .out(&format!("get cm -n shop -o name {flags}"))
            .replace("configmap/", "")
    };
    assert_eq!(names("--field-selector data.password=zebra"), "");
    assert_eq!(
        names("--field-selector data.password=zebra --show-secrets"),
        "a\n"
    );
    assert_eq!(names("--sort-by .data.password"), "a\nb\n");
    assert_eq!(names("--sort-by .data.password --show-secrets"), "b\na\n");
}

/// Returns the gather and the full name of its private host.
fn with_private_names(plant: &mut Planter) -> (Lab, String) {
    let mut lab = Lab::new("None", Install::Upi);
    let host = format!("{}-db01.{}.com", plant.word(), plant.word());
    let id = "7c1e55aa-90b2-4f6d-8a3e-d41f0c9b27e6";
    plant
        .words
        .extend(["d41f0c9b27e6", "128.2.2", "128_2_2"].map(str::to_owned));
    lab.add(lab.node("a").set("metadata/name", &host));
    let (user, group) = (format!("{}.{}", plant.word(), plant.word()), plant.word());
    let mut spellings = vec!["::ffff:10.128.2.2".to_owned(), "IP_10_128_2_2".to_owned()];
    for name in [&host, id, "10.128.2.2", &user] {
        spellings.extend([
            name.to_uppercase(),
            format!("NODE_{}_IP", name.replace(['.', '-'], "_")),
            format!("%27{name}%27"),
            format!("https%3A%2F%2F{}%2F", name.replace('.', "%2E")),
            format!(r"first\n{name}\u0022"),
            name.replace('.', r"\.").replace('-', r"\x2d"),
        ]);
    }
    plant.random.shuffle(&mut spellings);
    let message = format!("failed: {}", spellings.join(" "));
    lab.add(lab.degraded("dns", 60, &message));
    lab.log(["shop", "cart", "cart"], 3, 'E', &message);
    let env: Vec<Value> = spellings
        .iter()
        .map(|text| json!({"name": "A", "value": text}))
        .collect();
    let pod = lab
        .pod("shop", "cart")
        .set("metadata/name", "cart")
        .set("spec/nodeName", &host);
    let pod = pod.set("spec/containers", json!([{"name": "app", "env": env}]));
    lab.list("shop", "pods", [pod, lab.pod("shop", "cart")]);
    let file = format!(
        "data:;base64,{}",
        STANDARD.encode(format!("server {host}\n"))
    );
    let data = json!({"file": file, "peer": "10.77.0.1", "other": "10.77.0.2"});
    lab.list(
        "shop",
        "configmaps",
        [lab.config_map("shop", "settings").set("data", data)],
    );
    let binding = lab
        .object("rbac.authorization.k8s.io/v1", "RoleBinding", "admins", 600)
        .set("metadata/namespace", "shop")
        .set(
            "subjects",
            json!([{"kind": "User", "name": user}, {"kind": "Group", "name": group}]),
        );
    lab.add(binding);
    (lab, host)
}

#[test]
fn no_spelling_of_a_private_name_is_left_among_stand_ins() {
    let mut plant = Planter::new(2);
    let ((before, _), (lab, _)) = (
        with_private_names(&mut plant),
        with_private_names(&mut plant),
    );
    let asked = gathers(&before, &lab);
    plant.assert_absent_from_commands(&asked, &EXPORTS, "--anonymise");
    let questions = [
        "get nodes,pods,cm,rolebindings -n shop -o yaml",
        "describe pods,rolebindings -n shop",
        "logs -n shop cart-6d9c8b7f54-q8m2v",
        "grep . shop dns db01",
        "show hosts",
    ];
    plant.assert_absent_from_commands(&asked, &questions, "--anonymise --from gather.tar.gz");
    plant.assert_absent(
        "mcp",
        &mcp(&asked, &["--anonymise"], &every_tool()).join("\n"),
    );
    let file = asked.out("get cm settings -n shop -o jsonpath={.data.file} --anonymise");
    let file =
        String::from_utf8(STANDARD.decode(file.split_once(',').unwrap().1).unwrap()).unwrap();
    assert!(file.starts_with("server host-"), "{file}");
    assert!(
        asked
            .out("grep ffff: shop --anonymise")
            .contains("::ffff:198.18.0.")
    );
}

#[test]
fn an_address_has_one_stand_in_in_every_command() {
    let asked = Asked::of(&with_private_names(&mut Planter::new(3)).0);
    let field = |path: &str| {
        asked.out(&format!(
            "get cm settings -n shop -o jsonpath={path} --anonymise"
        ))
    };
    let (peer, other) = (field("{.data.peer}"), field("{.data.other}"));
    assert_ne!(peer, other);
    assert_eq!(
        field("{.data.other},{.data.peer}"),
        format!("{other},{peer}")
    );
    assert!(
        asked
            .out(&format!("grep -F {peer} shop --anonymise"))
            .ends_with(&format!("peer: {peer}\n"))
    );
}

#[test]
fn an_assistant_can_ask_by_a_stand_in_and_cannot_confirm_a_real_name() {
    let (lab, host) = with_private_names(&mut Planter::new(4));
    let asked = Asked::of(&lab);
    let stand_in = asked.out("get pod cart -n shop -o jsonpath={.spec.nodeName} --anonymise");
    let calls = |name: &str| {
        [
            ("search", json!({"pattern": name, "path": "pods.yaml"})),
            ("search", json!({"pattern": "kind", "path": name})),
            ("get", json!({"kind": "node", "name": name})),
            (
                "get",
                json!({"kind": "pods", "fields": format!("spec.nodeName={name}")}),
            ),
            ("read", json!({"path": format!("{name}.yaml")})),
            ("show", json!({"view": "nodes", "filter": name})),
        ]
    };
    let wrong = "mistaken-db01.elsewhere.com";
    let all = [calls(&stand_in), calls(&host), calls(wrong)].concat();
    let answers = mcp(&asked, &["--anonymise"], &all);
    let [by_stand_in, by_real_name, by_wrong_name] =
        [0, 6, 12].map(|first| &answers[first..first + 6]);
    for ((found, right), mistaken) in by_stand_in.iter().zip(by_real_name).zip(by_wrong_name) {
        assert!(
            found.contains(&stand_in) || found.contains("cart"),
            "{found}"
        );
        assert_eq!(right.replace(&host, wrong), *mistaken);
    }
}
