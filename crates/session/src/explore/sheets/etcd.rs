//! etcd: its members as `etcdctl` reported them, what each one logged over time, and what it holds.

use std::{cmp::Reverse, collections::BTreeSet};

use diagnose::join::evidence::{
    etcd::{self, Etcd, Member},
    nodes::short,
};
use model::{
    Order,
    digest::{EtcdSign, Series},
    document::Field,
    store::made_up,
    text::{
        route::Route,
        time::{DAY, HOUR, MINUTE, Seconds, Time},
        words::{bytes, percent},
    },
};
use report::{
    Area,
    figure::Figure,
    sheet::{Cell, ControlKind, Sheet},
};

use crate::explore::explorer::Explorer;

const MEMBER_COLUMNS: [&str; 9] = [
    "Name",
    "ID",
    "Role",
    "Peer",
    "Version",
    "Database",
    "In use",
    "Raft term",
    "Raft index",
];
/// The signs that are shown even if no member logged them, since that is worth knowing.
const MAIN_SIGNS: [EtcdSign; 4] = [
    EtcdSign::SlowSync,
    EtcdSign::SlowApply,
    EtcdSign::LateHeartbeat,
    EtcdSign::Election,
];

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (etcd, mut sheet) = (explorer.readings().etcd, explorer.area("etcd", Area::Etcd));
    if !etcd.has_status {
        sheet = sheet.note(
            "etcd's state was not collected, or etcd did not answer. `oc adm must-gather` saves it under etcd_info/.",
        );
    }
    let store = &explorer.library.store;
    for report in [
        made_up::ETCD_MEMBER,
        made_up::ETCD_STATUS,
        made_up::ETCD_HEALTH,
        made_up::ETCD_ALARM,
    ] {
        if let Some(path) = store.of(report).next().map(|stored| &stored.file().path) {
            sheet = sheet.after(
                path.rsplit('/').next().unwrap_or_default(),
                Route::file(path, 0),
            );
        }
    }
    let alarms = etcd.alarms.iter().map(|alarm| {
        let member = etcd
            .with_id(&alarm.member_id)
            .filter(|member| !member.name.is_empty());
        vec![
            member.map_or_else(
                || Cell::from(&alarm.member_id),
                |member| Cell::node(&member.name),
            ),
            Cell::from(&alarm.name).fine_if(false),
        ]
    });
    let reported = etcd
        .members
        .iter()
        .filter(|member| member.listed.or(member.status).is_some());
    let sheet = sheet
        .section("Alarms", &["Member", "Alarm"], alarms.collect())
        .section(
            "Members",
            &MEMBER_COLUMNS,
            reported.map(|one| member(&etcd, one)).collect(),
        )
        .section(
            "Endpoint health",
            &["Endpoint", "State", "Took", "Error"],
            store
                .fields_of(made_up::ETCD_HEALTH)
                .map(|(_, one)| endpoint(one))
                .collect(),
        );
    with_objects(with_logs(sheet, &etcd, explorer.library.now, route), &etcd)
}

fn member(etcd: &Etcd, member: &Member) -> Vec<Cell> {
    let role = match member.status {
        Some(_) if member.is_leader() => Cell::from("leader").fine_if(true),
        Some(_) => Cell::from(if member.is_learner() {
            "learner"
        } else {
            "follower"
        })
        .fine_if(true),
        None if etcd.members.iter().all(|other| other.status.is_none()) => Cell::from("unknown"),
        None => Cell::from("no answer").fine_if(false),
    };
    let text = |key: &str| {
        member
            .status
            .map(|status| Cell::from(status.get(key).text()))
            .unwrap_or_default()
    };
    let size = member.size().map(|size| match etcd.quota {
        Some(quota) => Cell::share(format!("{} of {}", bytes(size), bytes(quota)), size, quota),
        None => Cell::bytes(size),
    });
    vec![
        Cell::node(&member.name),
        member.id.clone().unwrap_or_default().into(),
        role,
        member
            .listed
            .and_then(|listed| listed.get("peerURLs").items().next())
            .map_or("", Field::text)
            .into(),
        text("version"),
        size.unwrap_or_default(),
        member.in_use().map(Cell::bytes).unwrap_or_default(),
        text("raftTerm"),
        text("raftIndex"),
    ]
}

fn endpoint(endpoint: Field) -> Vec<Cell> {
    let (address, is_healthy) = (
        endpoint.get("endpoint").text(),
        endpoint.get("health").is_true(),
    );
    let state = if etcd::is_network_endpoint(address) {
        Cell::from(if is_healthy { "healthy" } else { "unhealthy" }).fine_if(is_healthy)
    } else {
        Cell::from("not a network endpoint")
    };
    vec![
        address.into(),
        state,
        endpoint.get("took").text().into(),
        endpoint.get("error").text().into(),
    ]
}

fn with_logs(mut sheet: Sheet, etcd: &Etcd, now: Option<Time>, route: &Route) -> Sheet {
    let route = &route.in_slots(MINUTE, now);
    let is_counted = |minute: Time| route.overlaps((minute, minute), now);
    if route.has_range() && etcd.members.iter().any(|member| member.has_log) {
        sheet = sheet.note("The logs are counted in the whole minutes that the range touches.");
    }
    let times = || {
        etcd.members
            .iter()
            .flat_map(|member| member.signs.values())
            .flat_map(|series| series.minutes.keys())
            .copied()
    };
    let reach = [("The last hour", HOUR), ("The last day", DAY)];
    let span = times()
        .min()
        .zip(times().max().max(now))
        .map(|(first, last)| {
            let length = reach
                .iter()
                .find(|(name, _)| *name == route.get("chart"))
                .map_or(Seconds::MAX, |(_, length)| *length);
            route.narrowed((first.max(last.plus(-length)), last), now)
        });
    if times()
        .min()
        .zip(now)
        .is_some_and(|(first, now)| now.since(first) > 3 * HOUR)
    {
        sheet = sheet.control(
            "chart",
            "Chart only",
            ControlKind::Choice(reach.map(|(name, _)| name.to_owned()).into()),
        );
    }
    let mut members: Vec<&Member> = etcd
        .members
        .iter()
        .filter(|member| member.has_log)
        .collect();
    members.order_by_key(|member| {
        Reverse(
            member
                .signs
                .get(&EtcdSign::SlowSync)
                .map(|series| series.count),
        )
    });
    for member in members {
        let signs: BTreeSet<EtcdSign> = member.signs.keys().copied().chain(MAIN_SIGNS).collect();
        let rows = signs
            .into_iter()
            .map(|sign| logged(sign, member.signs.get(&sign), span, is_counted));
        let heading = if member.name.is_empty() {
            "In the log".to_owned()
        } else {
            format!("In the log of {}", short(&member.name))
        };
        sheet = sheet.section(
            &heading,
            &["What", "Lines", "Median", "Worst", "Over time (UTC)"],
            rows.collect(),
        );
    }
    sheet
}

fn logged(
    sign: EtcdSign,
    series: Option<&Series>,
    span: Option<(Time, Time)>,
    is_counted: impl Fn(Time) -> bool,
) -> Vec<Cell> {
    let mut cells = vec![
        Cell::from(etcd::label(sign)),
        Cell::from("none"),
        Cell::default(),
        Cell::default(),
        Cell::default(),
    ];
    let Some(series) = series else { return cells };
    let minutes = || series.minutes.iter().filter(|(time, _)| is_counted(**time));
    if minutes().count() == series.minutes.len() {
        cells[1] = Cell::number(series.count);
        cells[1].link = series
            .last
            .as_ref()
            .map(|last| Route::file(&last.place.path, last.place.line));
        if let Some((median, worst)) = series.median().zip(series.worst.as_ref()) {
            cells[2] = Cell::millis(Some(median));
            cells[3] = Cell::millis(Some(worst.length)).at(&worst.place);
        }
    } else if let Some((_, first)) = minutes().next() {
        // A minute keeps its count and its worst duration, from which no median follows.
        let lines: u64 = minutes().map(|(_, minute)| u64::from(minute.count)).sum();
        let worst = minutes().map(|(_, minute)| minute.worst).max();
        cells[1] = Cell::number(lines).at(&first.place);
        cells[3] = Cell::millis(worst.filter(|&length| length > 0));
    } else {
        return cells;
    }
    let counts = minutes().map(|(time, minute)| (*time, minute.count));
    cells[4].figure = span.map(|span| Figure::bars(span, MINUTE, counts));
    cells
}

fn with_objects(sheet: Sheet, etcd: &Etcd) -> Sheet {
    let all = etcd
        .objects
        .iter()
        .map(|population| population.count)
        .fold(0, u64::saturating_add);
    let has_sizes = etcd
        .objects
        .iter()
        .any(|population| population.bytes.is_some());
    let rows = etcd.objects.iter().take(25).map(|one| {
        let share = Cell::share(format!("{}%", percent(one.count, all)), one.count, all);
        [Cell::from(&one.resource), Cell::number(one.count), share]
            .into_iter()
            .chain(has_sizes.then(|| Cell::bytes(one.bytes.unwrap_or(0))))
            .collect()
    });
    sheet.section(
        "The most numerous objects",
        &["Resource", "Objects", "Share", "Size"][..3 + usize::from(has_sizes)],
        rows.collect(),
    )
}
