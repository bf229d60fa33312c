//! etcd's members and endpoints, as `etcdctl` reported them.

use crate::{
    document::Field,
    explore::{
        Explorer, Route,
        sheet::{Cell, Sheet},
    },
    store::made_up::{ETCD_ALARM, ETCD_HEALTH, ETCD_MEMBER, ETCD_STATUS},
};

const MEMBER_COLUMNS: [&str; 9] =
    ["Name", "ID", "Role", "Peer", "Version", "Database", "In use", "Raft term", "Raft index"];

pub(crate) fn sheet(explorer: &Explorer, _: &Route) -> Sheet {
    let (objects, mut sheet) = (explorer.objects(), Sheet::new("etcd"));
    let collected =
        [ETCD_MEMBER, ETCD_STATUS, ETCD_HEALTH, ETCD_ALARM].map(|key| Some(objects.all(objects.kind(key)?)));
    if collected.iter().all(Option::is_none) {
        return sheet.note(
            "etcd's state was not collected, or etcd did not answer. `oc adm must-gather` saves it under etcd_info/.",
        );
    }
    for path in collected.iter().flatten().filter_map(|all| Some(&all.first()?.file().path)) {
        sheet = sheet.after(path.rsplit('/').next().unwrap_or_default(), Route::file(path, 0));
    }
    let [members, statuses, health, alarms] =
        collected.map(|all| all.map(|all| all.into_iter().filter_map(|one| one.fields()).collect::<Vec<Field>>()));
    let members = members.into_iter().flatten().map(|one| member(one, statuses.as_deref()));
    sheet
        .section("Alarms", &["Member", "Alarm"], alarms.into_iter().flatten().map(alarm).collect())
        .section("Members", &MEMBER_COLUMNS, members.collect())
        .section(
            "Endpoint health",
            &["Endpoint", "State", "Took", "Error"],
            health.into_iter().flatten().map(endpoint).collect(),
        )
}

/// As etcd's logs write it.
fn hex(id: Field) -> Cell {
    id.number::<u64>().map(|id| format!("{id:x}")).unwrap_or_default().into()
}

fn member(member: Field, statuses: Option<&[Field]>) -> Vec<Cell> {
    let (id, name) = (member.get("ID").text(), member.get("name").text());
    let status = statuses
        .into_iter()
        .flatten()
        .map(|one| one.get("Status"))
        .find(|status| status.at("header.member_id").text() == id);
    let role = match status {
        Some(status) if status.get("leader").text() == id => Cell::from("leader").fine_if(true),
        Some(_) => Cell::from(if member.get("isLearner").is_true() { "learner" } else { "follower" }).fine_if(true),
        None if statuses.is_none() => Cell::from("unknown"),
        None => Cell::from("no answer").fine_if(false),
    };
    let text = |key: &str| status.map(|status| Cell::from(status.get(key).text())).unwrap_or_default();
    let size = |key: &str| status.and_then(|status| status.get(key).number()).map(Cell::bytes).unwrap_or_default();
    vec![
        Cell::from(name).to(Route::object("Node", "", name)),
        hex(member.get("ID")),
        role,
        member.get("peerURLs").items().next().map_or("", Field::text).into(),
        text("version"),
        size("dbSize"),
        size("dbSizeInUse"),
        text("raftTerm"),
        text("raftIndex"),
    ]
}

fn endpoint(endpoint: Field) -> Vec<Cell> {
    let (address, is_healthy) = (endpoint.get("endpoint").text(), endpoint.get("health").is_true());
    // Older releases list a socket for each member that nothing can reach.
    let state = if address.starts_with("unix") {
        Cell::from("not a network endpoint")
    } else {
        Cell::from(if is_healthy { "healthy" } else { "unhealthy" }).fine_if(is_healthy)
    };
    vec![address.into(), state, endpoint.get("took").text().into(), endpoint.get("error").text().into()]
}

fn alarm(alarm: Field) -> Vec<Cell> {
    let name = match alarm.get("alarm").text() {
        "1" => "NOSPACE",
        "2" => "CORRUPT",
        other => other,
    };
    vec![hex(alarm.get("memberID")), Cell::from(name).fine_if(false)]
}
