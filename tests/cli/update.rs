//! The update's way, from the update service's graph data.

use model::Install;
use serde_json::{Value, json};
use synthetic::Lab;

use crate::{Asked, run};

/// The checklist for going from 4.14.9 to 4.16 on AWS, with graph data of this schema.
fn checklist(schema: &str) -> (i32, Value) {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.working_host("worker-a", true);
    let asked = Asked::of(&lab);
    let write = |path: &str, text: String| {
        let path = asked.0.path().join("graph-data").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    write("version", format!("{schema}\n"));
    for (name, versions) in [
        ("stable-4.15", ["4.14.9", "4.15.2", "4.15.10"]),
        ("stable-4.16", ["4.15.10", "4.16.0", "4.16.3"]),
    ] {
        write(
            &format!("channels/{name}.yaml"),
            json!({"name": name, "versions": versions}).to_string(),
        );
    }
    let on = |platform: &str| {
        format!(
            "cluster_infrastructure_provider{{type=\"{platform}\"}} or 0 * cluster_infrastructure_provider"
        )
    };
    for (to, name, query) in [
        ("4.15.10", "Kites", on("AWS")),
        ("4.16.3", "Pigeons", on("Azure")),
        ("4.16.3", "Rain", "max(rain_today) > 3".to_owned()),
    ] {
        let rules = json!([{"type": "PromQL", "promql": {"promql": query}}]);
        let block = json!({"to": to, "from": ".*", "name": name, "message": format!("{name} fall."), "fixedIn": "4.16.4",
            "url": format!("https://example.com/{name}"), "matchingRules": rules});
        write(
            &format!("blocked-edges/{to}-{name}.yaml"),
            block.to_string(),
        );
    }
    let (code, json, _) = run(
        asked.0.path(),
        &[
            "--json",
            "--update-to",
            "4.16",
            "gather.tar.gz",
            "graph-data",
        ],
        b"",
    );
    (code, serde_json::from_str(&json).unwrap())
}

fn rows(table: &Value, columns: usize) -> Vec<String> {
    let cells = |row: &Value| {
        row["cells"].as_array().unwrap()[..columns]
            .iter()
            .map(|cell| cell.as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" | ")
    };
    table["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(cells)
        .collect()
}

#[test]
fn the_way_leads_over_two_releases_and_each_risk_has_its_outcome() {
    let (code, report) = checklist("1.1.0");
    assert_eq!(
        rows(&report["update_way"][0], 2),
        ["4.14.9 | 4.15.10", "4.15.10 | 4.16.3"]
    );
    assert_eq!(
        rows(&report["update_way"][1], 3),
        [
            "4.15.10 | Kites | applies",
            "4.16.3 | Rain | cannot be told",
            "4.16.3 | Pigeons | does not apply"
        ]
    );
    let links: Vec<&Value> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| &one["link"])
        .collect();
    assert!(
        code == 1
            && links.contains(&&json!("https://example.com/Kites"))
            && !links.contains(&&json!("https://example.com/Pigeons"))
    );
}

#[test]
fn an_unknown_schema_is_refused_by_name() {
    let report = checklist("2.0.0").1.to_string();
    assert!(
        report.contains("of schema 2.0.0") && !report.contains("Kites"),
        "{report}"
    );
}

#[test]
fn a_call_to_a_removed_api_is_on_the_checklist_only_for_the_release_that_removes_it() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.working_host("worker-a", true);
    let calls = json!([{"username": "system:serviceaccount:shop:till", "userAgent": "till/1", "requestCount": 9}]);
    let counts = lab.object(
        "apiserver.openshift.io/v1",
        "APIRequestCount",
        "things.v1beta1.apps",
        3600,
    );
    lab.add(counts.set(
        "status",
        json!({"removedInRelease": "1.29", "last24h": [{"byNode": [{"byUser": calls}]}]}),
    ));
    let asked = Asked::of(&lab);
    let names_it = |release: &str| {
        run(
            asked.0.path(),
            &["--update-to", release, "gather.tar.gz"],
            b"",
        )
        .1
        .contains("things.v1beta1.apps")
    };
    assert_eq!(["4.15", "4.16"].map(names_it), [false, true]);
}

#[test]
fn a_reply_has_the_checklist() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.working_host("worker-a", true);
    let asked = Asked::of(&lab);
    let reply = run(
        asked.0.path(),
        &["--update-to", "4.16", "--format", "reply", "gather.tar.gz"],
        b"",
    )
    .1;
    assert!(
        reply.contains("Before the update: From 4.14 to 4.16 takes 2 updates")
            && !reply.contains("no fault"),
        "{reply}"
    );
}

#[test]
fn a_saved_report_gives_no_checklist_since_it_lacks_what_was_not_asked_for() {
    let asked = Asked::of(&Lab::new("AWS", Install::Ipi));
    let saved = run(asked.0.path(), &["--json", "gather.tar.gz"], b"").1;
    let (code, _, error) = run(asked.0.path(), &["--update", "-"], saved.as_bytes());
    assert!(
        code == 2 && error.contains("needs the gather itself"),
        "{error}"
    );
}
