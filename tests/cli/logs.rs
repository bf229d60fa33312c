//! `logs` and `grep`, held against the files that the gather was packed from.

use model::Install;
use serde_json::json;
use synthetic::Lab;

use super::Asked;

const POD: &str = "cart-6d9c8b7f54-q8m2v";

fn lab() -> Lab {
    let mut lab = Lab::new("GCP", Install::Ipi);
    let pod = lab.pod("shop", "cart").set("metadata/labels/app", "cart");
    lab.add(pod.set(
        "spec/containers",
        json!([{"name": "cart"}, {"name": "proxy"}]),
    ));
    let deployment = lab
        .object("apps/v1", "Deployment", "cart", 9)
        .set("metadata/namespace", "shop");
    lab.add(deployment.set("spec/selector/matchLabels/app", "cart"));
    for age in (1..=30).rev() {
        lab.log(
            ["shop", "cart", "cart"],
            age,
            if age % 10 == 0 { 'E' } else { 'I' },
            &format!("minute {age}"),
        );
    }
    lab.raw_log(["shop", "cart", "cart"], "previous", "it crashed\n");
    lab.raw_log(["shop", "cart", "cart"], "rotated/10", "older\n");
    lab.raw_log(["shop", "cart", "cart"], "rotated/9", "oldest\n");
    lab.raw_log(
        ["shop", "cart", "proxy"],
        "current",
        "listening\nlogin password=hunter22 ok\n",
    );
    let journal = ["lab-master-0", "lab-master-1"]
        .map(|host| format!("Mar 10 09:00:00.000000 {host} kubenswrapper[7]: up\n"));
    lab.file(
        "host_service_logs/masters/kubelet_service.log",
        &journal.concat(),
    );
    lab
}

#[test]
fn logs_picks_container_run_time_level_and_tail() {
    let lab = lab();
    let (asked, file) = (
        Asked::of(&lab),
        &lab.files[&format!("must-gather/namespaces/shop/pods/{POD}/cart/cart/logs/current.log")],
    );
    let logs = |flags: &str| asked.out(&format!("logs -n shop {flags}"));
    let last = |count: usize| {
        file.split_inclusive('\n')
            .skip(30 - count)
            .collect::<String>()
    };
    assert_eq!(
        asked.run(&format!("logs -n shop {POD}")),
        (
            0,
            file.clone(),
            "Defaulted container \"cart\" out of: cart, proxy\n".to_owned()
        )
    );
    assert_eq!(logs("deploy/cart --tail 3"), last(3));
    assert_eq!(logs("deploy/cart --since 5m"), last(5));
    assert_eq!(
        logs("deploy/cart --since-time 2025-03-10T09:53:00Z"),
        last(7)
    );
    assert_eq!(logs("-l app=cart"), last(10));
    assert_eq!(
        logs("deploy/cart --level error"),
        file.split_inclusive('\n')
            .filter(|line| line.contains(" E0310"))
            .collect::<String>()
    );
    assert_eq!(logs("deploy/cart -p"), "it crashed\n");
    assert_eq!(
        logs("deploy/cart --rotated"),
        format!("oldest\nolder\n{file}")
    );
    assert_eq!(
        logs("deploy/cart -c proxy"),
        "listening\nlogin password=[redacted] ok\n"
    );
    assert!(
        logs("deploy/cart --all-containers --prefix --tail 2")
            .contains(&format!("minute 1\n[pod/{POD}/proxy] listening\n"))
    );
    assert!(
        asked
            .error("logs -n shop deploy/cart -c proxy -p")
            .contains("previous terminated container \"proxy\"")
    );
    assert!(
        asked
            .error("logs -n shop deploy/cart -c nope")
            .contains("It has: cart, proxy")
    );
    assert_eq!(
        asked.out("logs node/lab-master-1 -u kubelet"),
        "Mar 10 09:00:00.000000 lab-master-1 kubenswrapper[7]: up\n"
    );
}

#[test]
fn logs_parts_the_containers_of_a_cluster_info_dump() {
    let pods = json!({"kind": "PodList", "apiVersion": "v1", "items": [
        {"metadata": {"name": "a", "namespace": "shop"}, "spec": {"containers": [{"name": "one"}, {"name": "two"}]}}]});
    let log = |name: &str| {
        format!(
            "==== START logs for container {name} of pod shop/a ====\nof \
                {name}\n==== END logs for container {name} of pod shop/a ====\n"
        )
    };
    let (folder, nodes) = (
        tempfile::tempdir().unwrap(),
        json!({"kind": "NodeList", "apiVersion": "v1", "items": []}),
    );
    let dump = [nodes, pods]
        .map(|list| {
            format!("{:#}\n", list).replacen(
                "{",
                &format!("{{\n    \"kind\": {},", list["kind"]),
                1,
            )
        })
        .concat();
    let words = ["logs", "a", "-n", "shop", "-c", "two", "--from", "-"];
    assert_eq!(
        super::run(
            folder.path(),
            &words,
            (dump + &log("one") + &log("two")).as_bytes()
        )
        .1,
        "of two\n"
    );
}

#[test]
fn grep_takes_several_patterns_and_words_that_end_in_punctuation() {
    let mut lab = lab();
    lab.file("notes.txt", "error: a\nerror:b\nalpha\n--beta\n");
    let asked = Asked::of(&lab);
    assert_eq!(
        asked.lines("grep -w -F error: notes.txt"),
        ["must-gather/notes.txt:1:error: a"]
    );
    assert_eq!(
        asked.lines("grep -c -e alpha -e --beta notes.txt"),
        ["must-gather/notes.txt:2"]
    );
    assert_eq!(
        ["grep absent", "grep ("].map(|command| asked.run(command).0),
        [1, 2]
    );
}

#[test]
fn grep_gives_what_a_line_by_line_search_does_also_across_buffers() {
    let (mut lab, mut random) = (lab(), fastrand::Rng::with_seed(7));
    let word = |number: usize| {
        format!(
            "{} {number} {}",
            if random.usize(..400) == 0 {
                "needle"
            } else {
                "hay"
            },
            "-".repeat(random.usize(..900))
        )
    };
    let lines: Vec<String> = (0..6000).map(word).collect();
    lab.raw_log(["shop", "cart", "long"], "current", &lines.join("\n"));
    let (asked, path) = (
        Asked::of(&lab),
        format!("must-gather/namespaces/shop/pods/{POD}/long/long/logs/current.log"),
    );
    let hits: Vec<usize> = (0..lines.len())
        .filter(|&at| lines[at].starts_with("needle"))
        .collect();
    for (before, after) in [(0, 0), (2, 1), (150, 90)] {
        let (mut wanted, mut last) = (String::new(), None);
        for at in (0..lines.len()).filter(|at| {
            hits.iter()
                .any(|hit| at + before >= *hit && *at <= hit + after)
        }) {
            wanted += if before > 0 && last.replace(at).is_some_and(|last| last + 1 < at) {
                "--\n"
            } else {
                ""
            };
            let mark = if hits.contains(&at) { ':' } else { '-' };
            wanted += &format!("{path}{mark}{}{mark}{}\n", at + 1, lines[at]);
        }
        assert!(
            asked.out(&format!("grep -i ^NEEDLE -B {before} -A {after}")) == wanted,
            "{before} and {after}"
        );
    }
    assert_eq!(
        asked.out("grep -c needle"),
        format!("{path}:{}\n", hits.len())
    );
    assert_eq!(asked.out("grep -l -w hay shop/*.log"), format!("{path}\n"));
    assert_eq!(asked.error("grep NEEDLE"), "");
    assert_eq!(
        asked.out("grep -c -v hay /long/"),
        format!("{path}:{}\n", hits.len())
    );
    assert!(asked.run("grep (").2.contains("no regular expression"));
}

#[test]
fn grep_reads_a_long_line_to_its_end() {
    let mut lab = lab();
    let path = "monitoring/prometheus/prometheus-k8s-0/active-targets.json";
    lab.file(path, &(" ".repeat(5 << 20) + r#""health":"down""#));
    assert!(
        Asked::of(&lab)
            .out(r#"grep -l "health":"down""#)
            .trim_end()
            .ends_with(path)
    );
}

#[test]
fn a_level_is_known_in_an_applications_own_format() {
    let mut lab = lab();
    let fatal =
        "2025-03-10T09:01:00.000000000Z 2025-03-10 09:01:00.000 UTC [1] FATAL:  database is gone\n";
    lab.raw_log(
        ["shop", "pg", "pg"],
        "current",
        &format!("starting\n{fatal}"),
    );
    assert_eq!(
        Asked::of(&lab).out("logs -n shop pg-6d9c8b7f54-q8m2v --level warning"),
        fatal
    );
}

#[test]
fn of_kinds_logs_the_highest_number_is_the_current_one() {
    let mut lab = lab();
    lab.files = [2, 9, 10]
        .map(|run| {
            (
                format!("kind/kind-worker/pods/shop_web_0a1b/web/{run}.log"),
                format!("run {run}\n"),
            )
        })
        .into();
    let asked = Asked::of(&lab);
    assert_eq!(asked.out("logs -n shop web"), "run 10\n");
    assert_eq!(asked.out("logs -n shop web -p"), "run 9\n");
}
