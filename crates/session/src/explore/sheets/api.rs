//! The load on the API servers: requests over time by user, verb, resource and status, and the slowest.

use std::{cmp::Reverse, collections::BTreeMap, ops::RangeInclusive};

use diagnose::join::evidence::traffic::Traffic;
use model::{
    Order,
    digest::{ApiUse, ApiUser, AuditLog, Request, RequestGroup},
    text::{
        excerpt::clip,
        route::Route,
        time::{MINUTE, Seconds, Time},
        words::{count, grouped, percent},
    },
};
use report::{
    Area,
    figure::Figure,
    sheet::{Cell, ControlKind, Sheet},
};

use crate::explore::explorer::Explorer;

const ROWS: usize = 12;
/// A drop-down offers only this many values, the busiest. The others are reached by their rows' links.
const CHOICES: usize = 200;

/// What requests are counted and filtered by: the route's key, and its label.
const FACETS: [(&str, &str); 4] = [
    ("user", "User"),
    ("verb", "Verb"),
    ("resource", "Resource"),
    ("status", "Status"),
];

fn facets(user: &str, verb: &str, resource: &str, code: u16) -> [String; 4] {
    [
        user.to_owned(),
        verb.to_owned(),
        resource.to_owned(),
        code.to_string(),
    ]
}

fn passes(route: &Route, values: &[String; 4]) -> bool {
    FACETS
        .iter()
        .zip(values)
        .all(|((key, _), value)| !route.has(key) || route.get(key) == value)
}

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (traffic, sheet) = (
        explorer.readings().traffic,
        explorer.area("API load", Area::Api),
    );
    let now = explorer.library.now;
    let slots = route.in_slots(grain(&traffic), now);
    let sheet = match traffic.span {
        Some(span) if !slots.overlaps(span, now) => {
            sheet.note("The audit logs have no request in this range of time.")
        }
        Some(span) => with_audit_logs(sheet, &traffic, slots.narrowed(span, now), route),
        None => sheet.note(explorer.not_collected(Area::Api)),
    };
    with_levels(with_counts(sheet, &traffic), &traffic)
}

/// The widest of the slots that requests are counted in. The narrower ones fit into it.
fn grain(traffic: &Traffic) -> Seconds {
    let minutes = traffic.logs.iter().map(|log| log.slot_minutes).max();
    Seconds::from(minutes.unwrap_or(1)) * MINUTE
}

fn total(groups: &[&RequestGroup], counted: &RangeInclusive<Time>) -> u64 {
    slots(groups, counted)
        .map(|(_, count)| u64::from(count))
        .sum()
}

/// The slots that start within `counted`.
fn slots(
    groups: &[&RequestGroup],
    counted: &RangeInclusive<Time>,
) -> impl Iterator<Item = (Time, u32)> {
    let all = groups.iter().flat_map(|group| group.timed_slots());
    all.filter(|(time, _)| counted.contains(time))
}

/// The busiest first.
fn by_facet<'g>(
    groups: &'g [([String; 4], &RequestGroup)],
    facet: usize,
    counted: &RangeInclusive<Time>,
) -> Vec<(&'g str, Vec<&'g RequestGroup>)> {
    let mut found: BTreeMap<&str, Vec<&RequestGroup>> = BTreeMap::new();
    groups
        .iter()
        .for_each(|(values, group)| found.entry(&values[facet]).or_default().push(group));
    let mut found: Vec<_> = found.into_iter().collect();
    found.order_by_key(|(_, groups)| Reverse(total(groups, counted)));
    found
}

fn with_audit_logs(
    mut sheet: Sheet,
    traffic: &Traffic,
    span: (Time, Time),
    route: &Route,
) -> Sheet {
    let grain = grain(traffic);
    let counted = &(span.0.floored(grain)..=span.1);
    let mut groups: Vec<_> = traffic
        .groups()
        .filter(|group| total(&[group], counted) > 0)
        .map(|group| {
            (
                facets(&group.user, &group.verb, &group.resource, group.code),
                group,
            )
        })
        .collect();
    for (facet, (key, label)) in FACETS.into_iter().enumerate() {
        let busiest = by_facet(&groups, facet, counted)
            .into_iter()
            .take(CHOICES)
            .map(|(value, _)| clip(value, 253));
        sheet = sheet.control(key, label, ControlKind::Choice(busiest.collect()));
    }
    groups.retain(|(values, _)| passes(route, values));
    let shown: Vec<&RequestGroup> = groups.iter().map(|(_, group)| *group).collect();
    let all = total(&shown, counted);
    let row = |name: Cell, groups: &[&RequestGroup]| {
        let chart = Figure::bars(span, grain, slots(groups, counted));
        let requests = total(groups, counted);
        vec![
            name,
            Cell::number(requests),
            Cell::share(format!("{}%", percent(requests, all)), requests, all),
            Cell::default().with(chart),
        ]
    };
    let capped = if traffic.logs.iter().any(|log| log.is_capped) {
        format!(
            " There are so many users that some count as {}.",
            AuditLog::OTHERS
        )
    } else {
        String::new()
    };
    sheet = sheet.note(format!(
        "{} of {} requests in {}, from {} to {} UTC. Each counts once, when it ended.{capped}",
        grouped(all),
        grouped(traffic.requests()),
        count(traffic.logs.len(), "audit log"),
        span.0.tabular(),
        span.1.tabular()
    ));
    for (facet, (key, label)) in FACETS.into_iter().enumerate() {
        let values = by_facet(&groups, facet, counted);
        let named = values
            .iter()
            .take(ROWS)
            .map(|(value, groups)| row(Cell::from(*value).to(route.with(key, value)), groups));
        let rest: Vec<&RequestGroup> = values
            .iter()
            .skip(ROWS)
            .flat_map(|(_, groups)| groups)
            .copied()
            .collect();
        let others =
            (!rest.is_empty()).then(|| row(format!("{} more", values.len() - ROWS).into(), &rest));
        let mut rows: Vec<Vec<Cell>> = named.chain(others).collect();
        Figure::to_one_scale(
            rows.iter_mut()
                .flatten()
                .filter_map(|cell| cell.figure.as_mut()),
        );
        sheet = sheet.section(
            &format!("By {key}"),
            &[label, "Requests", "Share", "Over time (UTC)"],
            rows,
        );
    }
    with_slowest(sheet, traffic, route, span)
}

fn with_slowest(sheet: Sheet, traffic: &Traffic, route: &Route, (from, to): (Time, Time)) -> Sheet {
    let mut slowest: Vec<&Request> = traffic.logs.iter().flat_map(|log| &log.slowest).collect();
    slowest.retain(|one| {
        passes(
            route,
            &facets(&one.user, &one.verb, &one.resource, one.code),
        )
    });
    slowest.retain(|one| (from..=to).contains(&one.time));
    slowest.order_by_key(|request| Reverse(request.took));
    let rows = slowest.into_iter().take(25).map(|one| {
        let object: Vec<&str> = [&*one.resource, &one.namespace, &one.name]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect();
        vec![
            Cell::millis(Some(one.took)).at(&one.place),
            Cell::millis(Some(one.in_webhooks).filter(|&length| length > 0)),
            Cell::time(Some(one.time)),
            Cell::from(&one.user),
            format!("{} {}", one.verb, object.join(" ")).into(),
            one.code.to_string().into(),
        ]
    });
    sheet.section(
        "Among the slowest of each log, without watches",
        &[
            "Took",
            "In webhooks",
            "Ended (UTC)",
            "User",
            "Request",
            "Status",
        ],
        rows.collect(),
    )
}

fn with_counts(sheet: Sheet, traffic: &Traffic) -> Sheet {
    let all: u64 = traffic.api_uses.iter().map(|used| used.in_a_day).sum();
    let sum = |uses: &[(&ApiUse, &ApiUser)], of: fn(&ApiUser) -> u64| {
        uses.iter().map(|(_, user)| of(user)).sum::<u64>()
    };
    let mut users: Vec<_> = traffic.counted_users().into_iter().collect();
    users.order_by_key(|(_, uses)| Reverse(sum(uses, |user| user.in_a_day)));
    let rows = users.into_iter().take(ROWS).map(|(name, uses)| {
        let in_a_day = sum(&uses, |user| user.in_a_day);
        let busiest = uses
            .iter()
            .max_by_key(|(_, user)| user.in_a_day)
            .map(|(used, user)| {
                let removal = used
                    .removed_in
                    .as_ref()
                    .map(|release| format!(" (removed in {release})"))
                    .unwrap_or_default();
                Cell::from(format!("{}{removal}", used.api)).at(&user.place)
            });
        let share = Cell::share(format!("{}%", percent(in_a_day, all)), in_a_day, all);
        vec![
            name.into(),
            Cell::number(in_a_day),
            share,
            Cell::number(sum(&uses, |user| user.this_hour)),
            busiest.unwrap_or_default(),
        ]
    });
    sheet.section(
        "The busiest users, by the APIRequestCounts",
        &["User", "Last day", "Share", "This hour", "Mostly"],
        rows.collect(),
    )
}

fn with_levels(sheet: Sheet, traffic: &Traffic) -> Sheet {
    let rows = traffic
        .levels
        .iter()
        .filter(|level| level.rejected > 0 || level.waiting > 0)
        .map(|level| {
            let rejected = Cell::number(level.rejected).at(&level.place);
            vec![
                Cell::from(&level.server),
                Cell::from(&level.name),
                Cell::number(level.dispatched),
                rejected,
                Cell::number(level.waiting),
            ]
        });
    sheet.section(
        "Priority levels that were full",
        &["Server", "Level", "Served", "Rejected", "Waiting"],
        rows.collect(),
    )
}
