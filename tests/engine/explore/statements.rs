//! What the views say of events, workloads, Nodes, hosts, changes and etcd.

use model::Install;
use report::{figure::Figure, sheet::Cell};

use super::*;

fn shown(lab: &Lab, fragment: &str) -> String {
    sheet(&mut explorer(&[("g", &lab.tar())]), fragment, None)
}

fn main_rows(lab: &Lab, fragment: &str) -> Vec<Vec<Cell>> {
    let blocks = sheet_at(&mut explorer(&[("g", &lab.tar())]), fragment, None).blocks;
    let rows = blocks.into_iter().find_map(|block| match block {
        Block::Table(table) if table.is_main => Some(table.rows),
        _ => None,
    });
    rows.unwrap()
}

#[test]
fn the_filter_finds_the_older_events_of_a_group() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    let events = [(9, "Endpoints lost"), (8, "Endpoints gone"), (1, "fine")].map(|(age, text)| {
        lab.event(["Pod", "shop", "web"], age, "Changed", text)
            .set("metadata/namespace", "shop")
    });
    lab.list("shop", "events", events);
    let found = shown(&lab, "view=events&text=endpoints");
    assert!(
        found.contains("2 events in 1 group") && found.contains("Endpoints gone"),
        "{found}"
    );
}

#[test]
fn a_broken_step_that_leads_to_no_workload_is_on_top_and_red() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    let object = |version, kind| {
        lab.object(version, kind, "web", 60)
            .set("metadata/namespace", "shop")
    };
    let deployment = object("apps/v1", "Deployment")
        .set("spec/template/metadata/labels", json!({"app": "web"}))
        .set("status/readyReplicas", 1);
    let service = object("v1", "Service").set("spec/selector", json!({"app": "web"}));
    let route = object("route.openshift.io/v1", "Route")
        .set("spec/to", json!({"kind": "Service", "name": "web-typo"}));
    lab.list("shop", "deployments", [deployment]);
    lab.list("shop", "services", [service]);
    lab.list("shop", "routes", [route]);
    let rows = main_rows(&lab, "view=workloads");
    assert_eq!(
        [&rows[0][2].text, &rows[1][2].text],
        [
            "Route web > Service web-typo",
            "Service web > Deployment web"
        ]
    );
    let Some(Figure::Chain(stops)) = &rows[0][2].figure else {
        panic!("no chain")
    };
    assert!(!stops[1].is_fine);
    assert_eq!(main_rows(&lab, "view=workloads&text=Deployment").len(), 1);
}

#[test]
fn a_node_under_pressure_is_marked_below_its_finding() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.add(lab.node("worker-a").condition(lab.condition(
        "DiskPressure",
        "True",
        30,
        "kubelet has disk pressure",
    )));
    let rows = main_rows(&lab, "view=nodes&text=worker-a");
    let [node, state, ..] = &rows[0][..] else {
        panic!("no cells")
    };
    assert_eq!(
        (node.is_fine, &*state.text, state.is_fine),
        (Some(false), "Ready, DiskPressure", Some(false))
    );
    assert!(shown(&lab, "view=nodes").starts_with("Findings: "));
}

#[test]
fn a_host_that_joined_and_was_powered_off_stopped_at_no_step() {
    let mut lab = Lab::new("GCP", Install::Ipi);
    lab.add(
        lab.node("worker-a")
            .set("status/conditions", json!([]))
            .condition(lab.condition(
                "Ready",
                "Unknown",
                30,
                "Kubelet stopped posting node status.",
            )),
    );
    lab.add(
        lab.provisioned("worker-a", Lab::AGE + 5)
            .set("status/phase", "Running")
            .set("status/nodeRef/name", lab.host("worker-a"))
            .set(
                "metadata/annotations/machine.openshift.io~instance-state",
                "TERMINATED",
            ),
    );
    let story = shown(&lab, "view=hosts&host=lab-worker-a");
    assert!(
        story.contains("powered off") && story.contains("stopped being Ready"),
        "{story}"
    );
    let hosts = shown(&lab, "view=hosts");
    assert!(hosts.contains("|Running|NotReady|0||\n"), "{hosts}");
}

#[test]
fn a_generated_machine_config_is_no_change_by_a_person() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    for name in ["97-worker-generated-kubelet", "50-chrony"] {
        lab.add(lab.object(
            "machineconfiguration.openshift.io/v1",
            "MachineConfig",
            name,
            30,
        ));
    }
    assert!(shown(&lab, "view=changes").contains("generated-kubelet"));
    let by_people = shown(&lab, "view=changes&deliberate=1");
    assert!(
        by_people.contains("50-chrony") && !by_people.contains("generated-kubelet"),
        "{by_people}"
    );
}

#[test]
fn an_alarm_of_etcd_names_its_member() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.file(
        "etcd_info/member_list.json",
        r#"{"members":[{"ID":255,"name":"lab-master-1"}]}"#,
    );
    lab.file(
        "etcd_info/alarm_list.json",
        r#"{"alarms":[{"memberID":255,"alarm":1}]}"#,
    );
    let etcd = shown(&lab, "view=etcd");
    assert!(etcd.contains("lab-master-1|NOSPACE"), "{etcd}");
}

#[test]
fn a_user_counts_also_where_many_others_ask_more() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    for (api, others, own) in [("pods.v1", 40, 1), ("nodes.v1", 0, 500)] {
        let mut users = vec![json!({"username": "ann", "requestCount": own})];
        users.extend(
            (0..others).map(|number| json!({"username": format!("u{number}"), "requestCount": 2})),
        );
        let counts = lab.object("apiserver.openshift.io/v1", "APIRequestCount", api, 60);
        lab.add(
            counts
                .set("status/requestCount", own + 2 * others)
                .set("status/last24h", json!([{"byNode": [{"byUser": users}]}])),
        );
    }
    let api = shown(&lab, "view=api");
    assert!(api.contains("ann|501|"), "{api}");
}
