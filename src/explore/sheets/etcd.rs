//! etcd's members and endpoints, as `etcdctl` reported them.

use serde_json::Value;

use super::{items, json_file, text};
use crate::{
    explore::{
        Explorer,
        sheet::{Cell, Sheet},
    },
    text::route::Route,
};

pub(crate) fn sheet(explorer: &Explorer, _: &Route) -> Sheet {
    let mut sheet = Sheet::new("etcd");
    let [members, statuses, health, alarms] =
        ["member_list", "endpoint_status", "endpoint_health", "alarm_list"].map(|name| {
            let found = json_file(&explorer.library, &[&format!("etcd_info/{name}.json")]);
            sheet
                .trail
                .extend(found.as_ref().map(|(path, _)| Cell::from(format!("{name}.json")).to(Route::file(path, 0))));
            found.map_or(Value::Null, |(_, value)| value)
        });
    if sheet.trail.is_empty() {
        return sheet.note(
            "etcd's state was not collected, or etcd did not answer. `oc adm must-gather` saves it under etcd_info/.",
        );
    }
    let hex = |id: &Value| id.as_u64().map(|id| format!("{id:x}")).unwrap_or_default();
    let member = |member: &Value| {
        let status =
            items(&statuses).map(|one| &one["Status"]).find(|status| status["header"]["member_id"] == member["ID"]);
        let role = match status {
            Some(status) if status["leader"] == member["ID"] => Cell::from("leader").fine_if(true),
            Some(_) => Cell::from(if member["isLearner"] == true { "learner" } else { "follower" }).fine_if(true),
            None if statuses.is_null() => Cell::from("unknown"),
            None => Cell::from("no answer").fine_if(false),
        };
        let (status, name) = (status.unwrap_or(&Value::Null), text(&member["name"]));
        let size = |key: &str| status[key].as_u64().map(Cell::bytes).unwrap_or_default();
        vec![
            Cell::from(&name).to(Route::object("Node", "", &name)),
            hex(&member["ID"]).into(),
            role,
            text(&member["peerURLs"][0]).into(),
            text(&status["version"]).into(),
            size("dbSize"),
            size("dbSizeInUse"),
            text(&status["raftTerm"]).into(),
            text(&status["raftIndex"]).into(),
        ]
    };
    let endpoint = |one: &Value| {
        let (address, is_healthy) = (text(&one["endpoint"]), one["health"] == true);
        // Older releases list a socket for each member that nothing can reach.
        let state = if address.starts_with("unix") {
            Cell::from("not a network endpoint")
        } else {
            Cell::from(if is_healthy { "healthy" } else { "unhealthy" }).fine_if(is_healthy)
        };
        vec![address.into(), state, text(&one["took"]).into(), text(&one["error"]).into()]
    };
    let alarm = |one: &Value| {
        let name = match one["alarm"].as_u64() {
            Some(1) => "NOSPACE".to_owned(),
            Some(2) => "CORRUPT".to_owned(),
            _ => text(&one["alarm"]),
        };
        vec![hex(&one["memberID"]).into(), Cell::from(name).fine_if(false)]
    };
    sheet
        .section("Alarms", &["Member", "Alarm"], items(&alarms["alarms"]).map(alarm).collect())
        .section(
            "Members",
            &["Name", "ID", "Role", "Peer", "Version", "Database", "In use", "Raft term", "Raft index"],
            items(&members["members"]).map(member).collect(),
        )
        .section("Endpoint health", &["Endpoint", "State", "Took", "Error"], items(&health).map(endpoint).collect())
}
