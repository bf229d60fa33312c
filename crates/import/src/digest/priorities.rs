//! An API server's table of priority levels.

use std::sync::Arc;

use model::{Place, digest::PriorityLevel};

pub(crate) fn read(path: &Arc<str>, server: &str, text: &str) -> Vec<PriorityLevel> {
    let columns: Vec<&str> = text
        .lines()
        .next()
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .collect();
    let level = |(number, line): (u32, &str)| {
        let cell = |column: &str| {
            line.split(',')
                .nth(columns.iter().position(|name| *name == column)?)
                .map(str::trim)
        };
        let amount = |column: &str| cell(column)?.parse::<u64>().ok();
        Some(PriorityLevel {
            server: server.to_owned(),
            name: cell("PriorityLevelName")?.to_owned(),
            waiting: amount("WaitingRequests")?,
            dispatched: amount("DispatchedRequests").unwrap_or(0),
            rejected: amount("RejectedRequests").unwrap_or(0),
            place: Place::new(path, number, line),
        })
    };
    (1..)
        .zip(text.lines())
        .skip(1)
        .filter_map(level)
        .take(100)
        .collect()
}
