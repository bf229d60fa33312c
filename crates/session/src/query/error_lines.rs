//! The error lines of all logs in a range of time.

use std::{collections::BTreeMap, io::BufRead, ops::RangeInclusive};

use archive::lines;
use model::{
    IntoMap, Level, LogSource, Order,
    log_header::Header,
    text::{excerpt::head, redact::redact, time::Time},
};
use serde::{Deserialize, Serialize};

use super::{library::Library, message_key::message_key};

/// Beyond this many kinds of error in one range, the rest of a log's are counted together.
const KINDS_A_LOG: usize = 100;
const LONGEST_MESSAGE: usize = 2000;

#[derive(Serialize, Deserialize)]
pub(crate) struct LogErrors {
    pub path: String,
    pub source: LogSource,
    pub lines: Vec<ErrorLine>,
}

/// The first of a log's error lines that have one pattern.
#[derive(Serialize, Deserialize)]
pub(crate) struct ErrorLine {
    pub time: Time,
    pub number: u32,
    pub message: String,
    pub count: u32,
}

pub(crate) fn within(library: &Library, range: &RangeInclusive<Time>) -> Vec<LogErrors> {
    let mut sources: BTreeMap<usize, LogSource> = library.logs("").into_map();
    let files: Vec<usize> = sources.keys().copied().collect();
    let mut found = Vec::new();
    library.read(&files, &mut |file, content| {
        let source = sources.remove(&file).unwrap_or_default();
        found.push(LogErrors {
            path: library.path(file).to_owned(),
            source,
            lines: of_log(content, range, library.now),
        });
    });
    found
}

fn of_log(
    content: &mut dyn BufRead,
    range: &RangeInclusive<Time>,
    now: Option<Time>,
) -> Vec<ErrorLine> {
    let (mut number, mut kinds) = (0_u32, BTreeMap::<u64, ErrorLine>::new());
    let mut others: Option<ErrorLine> = None;
    // A failed read is recorded by the library, and reported with the answer.
    let _ = lines::blocks(content, |block| {
        for header in lines::of(block).map(Header::parse) {
            number = number.saturating_add(1);
            if header.severity() < Level::Error {
                continue;
            }
            let time = header.time().and_then(|time| time.resolve(now));
            let Some(time) = time.filter(|time| range.contains(time)) else {
                continue;
            };
            let key = message_key(header.body);
            if let Some(first) = kinds.get_mut(&key) {
                first.count = first.count.saturating_add(1);
            } else if kinds.len() < KINDS_A_LOG {
                let message = redact(head(&header.message(), LONGEST_MESSAGE)).into_owned();
                kinds.insert(
                    key,
                    ErrorLine {
                        time,
                        number,
                        message,
                        count: 1,
                    },
                );
            } else {
                let rest = others.get_or_insert_with(|| ErrorLine {
                    time,
                    number,
                    message: "Errors of other kinds".to_owned(),
                    count: 0,
                });
                rest.count = rest.count.saturating_add(1);
            }
        }
    });
    let mut lines: Vec<ErrorLine> = kinds.into_values().chain(others).collect();
    lines.order_by_key(|line| line.number);
    lines
}
