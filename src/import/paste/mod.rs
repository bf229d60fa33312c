//! Terminal output as people paste it: tables, descriptions, YAML, JSON and logs, mixed in one text.

mod clean;
mod command;
mod describe;
mod fragment;
mod outline;
mod recovery;
mod rows;

use std::{collections::BTreeMap, sync::Arc};

use clean::Line;
use command::Command;
use rows::Table;

use super::log::{Scanner, Watchlist};
use crate::{
    document::{Source, Value, yaml},
    model::{Cluster, Event, Kind, LogSource, Place, SourcedText, When},
    text::regex,
};

/// Adds what `text` shows to `cluster`. Returns whether any of it was recognised.
pub(crate) fn read(
    cluster: &mut Cluster,
    path: &Arc<str>,
    text: &str,
    source: LogSource,
    watchlist: &Watchlist,
) -> bool {
    let lines = clean::lines(text);
    let command = Command { log: Some(source), ..Command::default() };
    let mut reader = Reader {
        cluster,
        path,
        watchlist,
        command,
        table: Table::default(),
        described: None,
        logs: BTreeMap::new(),
        recognised: false,
    };
    let mut at = 0;
    while at < lines.len() {
        at += reader.next(&lines[at..]);
    }
    let Reader { cluster, logs, recognised, .. } = reader;
    let before = cluster.logs.len();
    logs.into_values().for_each(|scanner| scanner.finish(cluster));
    let has_signal = cluster.logs[before..]
        .iter()
        .any(|log| log.crash.is_some() || log.lines.iter().any(|line| watchlist.knows(line.said.text.as_bytes())));
    if !recognised && !has_signal {
        cluster.logs.truncate(before);
    }
    recovery::forget_what_passed(cluster, path, &lines);
    recognised || has_signal
}

/// Whether a text that starts as YAML or JSON goes on as something else.
pub(crate) fn is_mixed(text: &str) -> bool {
    let mut outer = text.lines().skip_while(|line| crate::document::yaml_list::is_warning(line.as_bytes()));
    outer.any(|line| {
        let is_key = || {
            line.split_once(':').is_some_and(|(key, _)| {
                key.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !key.starts_with(char::is_uppercase)
            })
        };
        !(line.is_empty() || line.starts_with([' ', '\t', '-', '{', '}', '[', ']']) || is_key())
            || line.starts_with("{\"level\"")
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Yaml,
    Json,
    Described,
}

impl Block {
    fn starting_with(text: &str) -> Option<Self> {
        let pattern = regex!(concat!(
            r"^(?:(?:- )?(?<yaml>apiVersion|kind|items|metadata|spec|status|conditions|providerStatus|containerStatuses|",
            r"last[A-Z][A-Za-z]+|errorMessage|message|type|phase|baseDomain):(?: |$)|",
            r#"(?<json>[{\[]$|\{ ?"(?:apiVersion|kind|items|lastTransitionTime)"|"(?:status|conditions)": ?[{\[])|"#,
            r"(?:Name|Spec|Status|Conditions|Events|Containers|Annotations|State|Last State|Last (?:Transition|Probe|Update) Time|Message):(?: |$))"
        ));
        let found = (text.contains([':', '{', '[']) && text.len() < 1 << 20).then(|| pattern.captures(text))??;
        Some(
            found
                .name("yaml")
                .map(|_| Self::Yaml)
                .or(found.name("json").map(|_| Self::Json))
                .unwrap_or(Self::Described),
        )
    }

    /// How many of `lines` belong to the block that the first starts.
    fn length(self, lines: &[Line]) -> usize {
        let margin = lines[0].indent();
        let mut in_message = false;
        let belongs = |(index, line): &(usize, &Line)| {
            let text = line.content();
            let pair = outline::key_and_value(text);
            let was_in_message = in_message;
            in_message = pair.map_or(in_message && !text.is_empty(), |(key, _)| {
                key.ends_with("Message") || (in_message && !key.contains(' ') && key.len() > 12)
            });
            if *index == 0 || text.is_empty() {
                return true;
            }
            let is_deeper = line.indent() > margin;
            let starts_next =
                |key: &str| line.indent() == margin && text.starts_with(key) && lines[0].content().starts_with(key);
            match self {
                Self::Json => is_deeper || (text.starts_with(['}', ']', '"', '{']) && !line.is_log()),
                Self::Yaml if starts_next("apiVersion:") => false,
                Self::Yaml => {
                    is_deeper
                        || (!line.is_log()
                            && (text.starts_with("- ")
                                || pair
                                    .is_some_and(|(key, _)| key.starts_with(char::is_lowercase) && !key.contains(' '))))
                }
                Self::Described if line.indent() == margin && text.starts_with("Name:") => false,
                Self::Described => {
                    let goes_on = was_in_message && Command::parse(text).is_none();
                    is_deeper
                        || (!line.is_log()
                            && (goes_on
                                || pair.is_some_and(|(key, _)| key.starts_with(char::is_uppercase) && key.len() < 30)))
                }
            }
        };
        let mut belongs = belongs;
        lines.iter().enumerate().take_while(|line| belongs(line)).count()
    }
}

/// Whether `text` starts something other than a log message.
fn starts_block(text: &str) -> bool {
    Command::parse(text).is_some()
        || Table::of_header(text).is_some()
        || Block::starting_with(text).is_some()
        || rows::is_row(text)
        || is_normal_event(text)
}

fn is_normal_event(text: &str) -> bool {
    text.split_whitespace().take(3).any(|word| word == "Normal")
}

struct Reader<'a> {
    cluster: &'a mut Cluster,
    path: &'a Arc<str>,
    watchlist: &'a Watchlist,
    command: Command,
    table: Table,
    /// The object to which rows of `Events:` belong.
    described: Option<(Kind, String, String)>,
    logs: BTreeMap<LogSource, Scanner<'a>>,
    recognised: bool,
}

impl Reader<'_> {
    /// Reads the next thing in `lines`, and returns how many lines it took.
    fn next(&mut self, lines: &[Line]) -> usize {
        let (line, text) = (&lines[0], lines[0].content());
        if text.is_empty() {
            return 1;
        }
        if line.is_log() {
            self.recognised = true;
        } else if let Some(command) = Command::parse(text) {
            self.table = Table::default();
            self.table.kind = command.kind;
            (self.command, self.described) = (command, None);
            return 1;
        } else if let Some(mut table) = Table::of_header(text) {
            table.kind = table.kind.or(self.command.kind);
            (self.table, self.recognised) = (table, true);
            return 1;
        } else if let Some(block) = Block::starting_with(text) {
            let length = block.length(lines);
            self.block(block, &lines[..length]);
            return length;
        } else if rows::add(self.cluster, text, &self.place(line), self.table, self.command.namespace.as_deref())
            || self.warning(line)
            || is_normal_event(text)
        {
            self.recognised = true;
            return 1;
        }
        let (record, length) = clean::log_record(lines);
        self.log(&record);
        length
    }

    fn place(&self, line: &Line) -> Place {
        Place::new(self.path, line.number, &line.raw)
    }

    fn log(&mut self, line: &Line) {
        let source = self.command.log.clone().unwrap_or(LogSource { pasted: true, ..LogSource::default() });
        let scanner =
            self.logs.entry(source.clone()).or_insert_with(|| Scanner::new(self.path, source, self.watchlist));
        scanner.take_pasted(line.number, line.content(), &line.raw);
    }

    fn warning(&mut self, line: &Line) -> bool {
        if !["Warning", "Normal"].iter().any(|start| line.content().starts_with(start)) {
            return false;
        }
        let spaced = line.content().replace('\t', " ");
        let Some(warning) = describe::Warning::parse(&spaced) else { return false };
        let from_command = || {
            Some((self.command.kind?, self.command.namespace.clone().unwrap_or_default(), self.command.name.clone()?))
        };
        let (kind, namespace, name) = self
            .described
            .clone()
            .or_else(from_command)
            .map_or_else(Default::default, |(kind, namespace, name)| (kind.name(), namespace, name));
        self.cluster.events.push(Event {
            kind: kind.to_owned(),
            namespace,
            name,
            reason: warning.reason.to_owned(),
            message: SourcedText { text: warning.message.to_owned(), place: self.place(line) },
            count: warning.count,
            last: When { at: None, ago: warning.age },
        });
        true
    }

    fn block(&mut self, block: Block, lines: &[Line]) {
        let raw = lines.iter().map(|line| line.raw.as_str()).collect::<Vec<_>>().join("\n");
        let source = Source::new(self.path, &raw, lines[0].number);
        let mut is_whole = true;
        if block == Block::Described {
            self.objects(&source, &describe::object(&outline::parse(lines)), &raw);
        } else {
            let margin = lines[0].indent();
            let unindented = |line: &Line| {
                format!("{}{}", &line.text[line.indent().min(margin)..], "\n".repeat(line.raw.lines().count().max(1)))
            };
            let text = yaml::pruned(&lines.iter().map(unindented).collect::<String>());
            // JSON is YAML too, and the YAML parser gives what came before a cut.
            let text = if text.starts_with('"') { format!("{{{text}}}") } else { text };
            let (value, flaw) = yaml::parse(&text);
            is_whole = flaw.is_none();
            self.objects(&source, &fragment::completed(value), &raw);
        }
        let is_placed = is_whole && self.described.is_some();
        for line in lines {
            if self.warning(line) {
                self.recognised = true;
            } else if !is_placed && !line.content().is_empty() {
                // Its messages may still hold what a signature knows.
                self.log(line);
            }
        }
    }

    fn objects(&mut self, source: &Source, value: &Value, raw: &str) {
        self.described = None;
        let root = source.field(value);
        for object in root.get("items").or(root).items() {
            if let Some((kind, name)) = fragment::add(self.cluster, object, &self.command, raw) {
                let namespace = object.at("metadata.namespace").string().or(self.command.namespace.clone());
                (self.described, self.recognised) = (Some((kind, namespace.unwrap_or_default(), name)), true);
            }
        }
    }
}
