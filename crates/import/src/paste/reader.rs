//! Walks down a paste, and gives each command, table, block and log line to what reads it.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use crate::logs::{Scanner, Watchlist};
use model::{
    Cluster, Kind, Level, LogSource, Place,
    document::{Source, Syntax, Value, yaml},
};
use regex::regex;

use super::{
    block::Block,
    clean::{Line, laid_out},
    command::Command,
    describe, events,
    failure::{self, Sign},
    fragment,
    header::{self, Table},
    indentation, outline, rows, wrap,
};

pub(crate) struct Paste<'a> {
    pub path: &'a Arc<str>,
    pub text: &'a str,
    /// The same lines without prefixes such as line numbers and quote marks.
    pub bare: &'a str,
    pub source: LogSource,
    /// The user gave this very text. One that merely lay in a folder may be a manual that quotes errors.
    pub is_picked: bool,
}

#[derive(Default)]
pub(crate) struct Found {
    pub is_recognised: bool,
    /// Whole Lists, on the lines that they have in the paste, for the importer of documents.
    pub lists: Vec<(Syntax, String)>,
    /// What was left out, to complete a sentence that starts with the path.
    pub problem: Option<String>,
}

/// Up to this many lines were picked out by a person. In more, a line must say outright that it is an error.
const HAND_PICKED: usize = 40;
/// Up to this many lines may be nothing but a message.
const LONE_MESSAGE: usize = 8;

pub(super) struct Reader<'a> {
    cluster: &'a mut Cluster,
    paste: &'a Paste<'a>,
    watchlist: &'a Watchlist,
    command: Command,
    table: Table,
    /// The object to which rows of `Events:` belong.
    described: Option<(Kind, String, String)>,
    logs: BTreeMap<LogSource, Scanner<'a>>,
    /// What it takes for a line without a level to be an error.
    least_sign: Sign,
    /// The lines below one with a level are a part of it.
    is_below_level: bool,
    /// Whole Lists, each with the number of its first line.
    lists: [(Syntax, Vec<(u32, String)>); 2],
    found: Found,
}

impl<'a> Reader<'a> {
    pub(super) fn read(
        cluster: &'a mut Cluster,
        paste: &'a Paste,
        watchlist: &'a Watchlist,
        lines: &[Line],
    ) -> Found {
        let mut reader = Self {
            cluster,
            paste,
            watchlist,
            command: Command {
                log: Some(paste.source.clone()),
                ..Command::default()
            },
            table: Table::default(),
            described: None,
            logs: BTreeMap::new(),
            least_sign: if paste.is_picked {
                least_sign(lines)
            } else {
                Sign::Label
            },
            is_below_level: false,
            lists: [(Syntax::Yaml, Vec::new()), (Syntax::Json, Vec::new())],
            found: Found::default(),
        };
        let mut at = 0;
        while at < lines.len() {
            at += reader.next(&lines[at..]);
        }
        let Self {
            cluster,
            logs,
            lists,
            found,
            ..
        } = reader;
        logs.into_values()
            .for_each(|scanner| scanner.finish(cluster));
        let lists = lists.into_iter().filter(|(_, texts)| !texts.is_empty());
        Found {
            lists: lists
                .map(|(syntax, texts)| (syntax, laid_out(1, texts.into_iter())))
                .collect(),
            ..found
        }
    }

    /// Reads the next thing in `lines`, and returns how many lines it took.
    fn next(&mut self, lines: &[Line]) -> usize {
        let (line, text) = (&lines[0], lines[0].content());
        let was_below_level = std::mem::take(&mut self.is_below_level);
        if text.is_empty() {
            return 1;
        }
        if line.is_log() {
            self.found.is_recognised = true;
        } else if let Some(command) = Command::parse(text) {
            self.table = Table {
                kind: command.kind,
                ..Table::default()
            };
            (self.command, self.described) = (command, None);
            return 1;
        } else if let Some(mut table) = Table::of_header(text) {
            table.kind = table.kind.or(self.command.kind);
            (self.table, self.described, self.found.is_recognised) = (table, None, true);
            return 1;
        } else if let Some(block) = Block::starting_with(text) {
            let length = block.length(lines);
            self.block(block, &lines[..length]);
            return length;
        } else if self.event(line) || self.row(line) || events::is_normal(text) {
            self.found.is_recognised = true;
            return 1;
        }
        let (record, length) = wrap::log_record(lines);
        // Whole logs of healthy services are full of such words, and what counts in those is for the log's reader.
        let is_of_whole_log = self.least_sign == Sign::Label && line.is_log();
        let least_sign = if was_below_level {
            Sign::Label
        } else {
            self.least_sign
        };
        self.log(&record, (!is_of_whole_log).then_some(least_sign));
        self.is_below_level = was_below_level || line.header().level != Level::Unknown;
        length
    }

    fn place(&self, line: &Line) -> Place {
        Place::new(self.paste.path, line.number, &line.raw)
    }

    fn row(&mut self, line: &Line) -> bool {
        let place = self.place(line);
        rows::add(
            self.cluster,
            line.content(),
            &place,
            self.table,
            self.command.namespace.as_deref(),
        )
    }

    /// A line without a level becomes an error if it has `least_sign` of one.
    fn log(&mut self, line: &Line, least_sign: Option<Sign>) {
        let mut text = Cow::from(line.content());
        if line.header().level == Level::Unknown {
            if header::is_header(line.content()) {
                return;
            } else if let Some(inner) = failure::inner_log_line(line.content()) {
                (text, self.found.is_recognised) = (inner.into(), true);
            } else if least_sign.is_some_and(|least| has_sign(line.content(), least)) {
                text = failure::as_error(line.content());
                self.found.is_recognised |= self.paste.is_picked;
            }
        }
        let source = self.command.log.clone().unwrap_or(LogSource {
            pasted: true,
            ..LogSource::default()
        });
        let (path, watchlist) = (self.paste.path, self.watchlist);
        let scanner = self
            .logs
            .entry(source)
            .or_insert_with_key(|source| Scanner::new(path, source.clone(), watchlist));
        scanner.take_pasted(line.number, &text, &line.raw);
    }

    fn event(&mut self, line: &Line) -> bool {
        let namespace = self.command.namespace.as_deref();
        let Some(mut event) = events::parse(line.content(), || self.place(line), namespace) else {
            return false;
        };
        if event.name.is_empty()
            && let Some((kind, namespace, name)) = self.object_of_event(&event.reason)
        {
            (event.kind, event.namespace, event.name) = (kind.name().to_owned(), namespace, name);
        }
        self.cluster.events.push(event);
        true
    }

    fn object_of_event(&self, reason: &str) -> Option<(Kind, String, String)> {
        let command = &self.command;
        let of_command = || {
            Some((
                command.kind?,
                command.namespace.clone().unwrap_or_default(),
                command.name.clone()?,
            ))
        };
        let of_table = || {
            let pod =
                events::is_of_a_pod(reason).then(|| fragment::only_ill_pod(self.cluster))??;
            Some((
                Kind::Pod,
                pod.meta.namespace().to_owned(),
                pod.meta.name.clone(),
            ))
        };
        self.described.clone().or_else(of_command).or_else(of_table)
    }

    fn block(&mut self, block: Block, lines: &[Line]) {
        if let Some(syntax) = block.whole_list(lines) {
            return self.list(syntax, lines);
        }
        let first = lines[0].number;
        if block == Block::Yaml
            && indentation::is_flat(lines)
            && lines.iter().any(|line| line.content() == "items:")
        {
            let problem = format!(
                "has a YAML List at line {first} that lost its indentation. Paste it as code"
            );
            self.found.problem.get_or_insert(problem);
        }
        let raw = laid_out(first, lines.iter().map(|line| (line.number, &line.raw)));
        let source = Source::new(self.paste.path, &raw, first);
        let (is_placed, is_whole) = if block == Block::Described {
            (
                self.objects(&source, &describe::object(&outline::parse(lines)), &raw),
                true,
            )
        } else {
            let [text, after_list] = documents(block, lines);
            // JSON is YAML too, and the YAML parser gives what came before a cut.
            let ((value, flaw), (more, later_flaw)) =
                (yaml::parse(&text), yaml::parse(&after_list));
            if let Some(flaw) = flaw.as_ref().filter(|flaw| flaw.is_limit()) {
                let problem = format!(
                    "has a document that was left out from line {}: {}",
                    first + flaw.line,
                    flaw.reason
                );
                self.found.problem.get_or_insert(problem);
            }
            (
                self.objects(&source, &fragment::completed(value, more), &raw),
                flaw.or(later_flaw).is_none(),
            )
        };
        let mut rest = lines;
        while let [line, ..] = rest {
            let mut length = 1;
            if self.event(line) {
                self.found.is_recognised = true;
            } else if !is_placed && (lines.len() == 1 || is_message_key(line)) {
                length += rest[1..]
                    .iter()
                    .take_while(|more| is_more_of(line, more))
                    .count();
                let mut message = line.clone();
                rest[1..length].iter().for_each(|more| message.append(more));
                self.log(&message, Some(self.least_sign));
            } else if !(line.is_blank() || (is_placed && is_whole)) {
                // It may still hold what a signature knows.
                self.log(line, None);
            }
            rest = &rest[length..];
        }
    }

    fn list(&mut self, syntax: Syntax, lines: &[Line]) {
        let Some((_, texts)) = self.lists.iter_mut().find(|(own, _)| *own == syntax) else {
            return;
        };
        let margin = lines[0].indent();
        let unindented = |line: &Line| {
            (
                line.number,
                line.raw
                    .get(line.indent().min(margin)..)
                    .unwrap_or(&line.raw)
                    .to_owned(),
            )
        };
        texts.push((
            lines[0].number,
            laid_out(lines[0].number, lines.iter().map(unindented))
                .trim_end()
                .to_owned(),
        ));
        self.described = None;
    }

    /// Returns whether `value` held any object.
    fn objects(&mut self, source: &Source, value: &Value, raw: &str) -> bool {
        let root = source.field(value);
        if root.at("metadata.name").exists() {
            self.described = None;
        }
        let mut is_placed = false;
        for object in root.get("items").or(root).items() {
            if let Some(added) = fragment::add(self.cluster, object, &self.command, raw) {
                (self.described, self.found.is_recognised, is_placed) = (Some(added), true, true);
            }
        }
        is_placed
    }
}

/// The less a paste holds, the likelier it is that a line was pasted because it is the error.
fn least_sign(lines: &[Line]) -> Sign {
    let filled = || lines.iter().filter(|line| !line.is_blank());
    let says_more = |line: &Line| {
        let text = line.content();
        let is_output = super::starts_block(text) && Command::parse(text).is_none();
        line.header().level != Level::Unknown || is_output || has_sign(text, Sign::Message)
    };
    match filled().take(HAND_PICKED + 1).count() {
        ..=LONE_MESSAGE if !filled().any(says_more) => Sign::Word,
        ..=HAND_PICKED => Sign::Message,
        _ => Sign::Label,
    }
}

fn has_sign(line: &str, least: Sign) -> bool {
    if least == Sign::Label {
        failure::is_labelled(line)
    } else {
        failure::sign(line) >= Some(least)
    }
}

fn documents(block: Block, lines: &[Line]) -> [String; 2] {
    if block == Block::Yaml {
        return indentation::repaired(lines).map(|text| yaml::pruned(&text));
    }
    let text = indentation::unindented(lines);
    [
        if text.starts_with('"') {
            format!("{{{text}}}")
        } else {
            text
        },
        String::new(),
    ]
}

fn is_message_key(line: &Line) -> bool {
    regex!(r#"^(?:- )?"?(?:[Ee]rror ?)?(?:[Mm]essage|[Ee]rror)"?:[ \t]"#).is_match(line.content())
}

fn is_more_of(message: &Line, line: &Line) -> bool {
    let key_column = message.indent()
        + if message.content().starts_with("- ") {
            2
        } else {
            0
        };
    let is_bare = || {
        line.indent() == 0
            && outline::key_and_value(line.content().trim_start_matches("- ")).is_none()
    };
    !line.is_blank() && !line.is_log() && (line.indent() > key_column || is_bare())
}
