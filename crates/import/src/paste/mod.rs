//! Terminal output as people paste it: tables, descriptions, YAML, JSON and logs, mixed in one text.

mod block;
mod clean;
mod command;
mod descriptions;
mod events;
mod failure;
mod fragment;
mod indentation;
mod kinds;
mod listing;
mod log_section;
pub(crate) mod long;
mod prefix;
mod reader;
mod recovery;
mod sink;
mod tables;
pub(crate) mod tree;
mod units;
mod wrap;

use model::{
    Cluster,
    document::{Span, Syntax},
    log_header::Header,
};
use regex::regex;

use super::logs::Watchlist;
use block::Block;
use command::Command;
use reader::Reader;
use tables::header;

pub(crate) use prefix::without_prefixes;
pub(crate) use reader::{Found, Paste};

/// Adds what `paste` shows to `cluster`.
pub(crate) fn read(cluster: &mut Cluster, paste: &Paste, watchlist: &Watchlist) -> Found {
    let lines = wrap::unwrapped(clean::lines(paste.text, paste.bare), watchlist);
    let before = cluster.logs.len();
    let (mut found, commands) = Reader::read(cluster, paste, watchlist, &lines);
    found.is_recognised |= cluster.logs[before..].iter().any(|log| {
        log.crash.is_some()
            || log
                .lines
                .iter()
                .chain(&log.passed)
                .any(|line| watchlist.knows(line.message.text.as_bytes()))
    });
    if !found.is_recognised {
        cluster.logs.truncate(before);
    }
    recovery::forget_what_passed(cluster, paste.path, &lines, &commands);
    found
}

/// Whether the file is named after a `logs` command.
pub(crate) fn is_named_log(path: &str) -> bool {
    Command::of_file(path).is_some_and(|command| command.log.is_some())
}

/// Whether a text that starts as YAML or JSON goes on as something else.
fn is_mixed(text: &str) -> bool {
    // Zeros are damage, which the reader of documents reports.
    let text = text.split('\0').next().unwrap_or_default();
    let mut outer = text
        .lines()
        .skip_while(|line| model::document::is_warning(line.as_bytes()));
    outer.any(|line| {
        let is_key = || {
            line.split_once(':').is_some_and(|(key, _)| {
                key.bytes().all(|byte| byte.is_ascii_alphanumeric())
                    && !key.starts_with(char::is_uppercase)
            })
        };
        !(line.is_empty() || line.starts_with([' ', '\t', '-', '{', '}', '[', ']']) || is_key())
            || line.starts_with("{\"level\"")
    })
}

/// The syntax of a text that is whole objects and nothing else, which needs no reader of pastes.
pub(crate) fn syntax_of_objects(text: &str) -> Option<Syntax> {
    let has_lost_indentation = || {
        text.lines().all(|line| clean::indent(line) < 2)
            && text.lines().any(|line| line.trim() == "metadata:")
    };
    let is_refusal_by_api =
        || text.len() < 4000 && regex!(r#""status": ?"Failure""#).is_match(text);
    let syntax = Syntax::of(text.as_bytes())?;
    (!is_mixed(text) && !has_lost_indentation() && !is_refusal_by_api()).then_some(syntax)
}

/// Whether the first lines of a text have anything of `oc` or of a log.
pub(crate) fn starts_like_output(text: &str) -> bool {
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .take(200);
    lines.any(|line| Header::parse(line.as_bytes()).is_present() || starts_block(line))
}

/// Whether `text` starts something other than a log message.
fn starts_block(text: &str) -> bool {
    Command::parse(text).is_some()
        || header::is_header(text)
        || Block::starting_with(text).is_some()
        || is_row(text)
}

/// Whether `text` is a row that needs no header.
fn is_row(text: &str) -> bool {
    tables::is_row(text)
        || events::is_normal(text)
        || events::parse(text, tree::At(Span::Lines(0, 0))).is_some()
}
