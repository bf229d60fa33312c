//! Walks down a paste, and gives each command, table, block and log line to what reads it.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use crate::logs::{Scanner, Watchlist};
use model::document::UNREAD_FIELDS;
use model::{
    Cluster, Fidelity, Kind, KindRef, Level, LogSource, ObjectRef,
    document::{Source, Syntax, Value, yaml},
    store::{made_up, pasted::Pasted},
    text::{holds_any, words::count},
};
use regex::regex;

use super::{
    block::Block,
    clean::{Line, laid_out},
    command::{Client, Command},
    descriptions::{self, outline},
    events,
    failure::{self, Sign},
    fragment, indentation, kinds,
    listing::Listing,
    log_section::OpenSection,
    prefix,
    sink::Sink,
    tables::{Table, header},
    tree::{self, Tree},
    units, wrap,
};

pub(crate) struct Paste<'a> {
    pub origin: &'a Arc<str>,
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
    /// Whether a command picked the objects of one of those Lists.
    pub has_selection: bool,
    pub pasted: Pasted,
    /// What was left out, to complete a sentence that starts with the path.
    pub problem: Option<String>,
}

/// Up to this many lines were picked out by a person. In more, a line must say outright that it is an error.
const HAND_PICKED: usize = 40;
/// Up to this many lines may be nothing but a message.
const LONE_MESSAGE: usize = 8;

pub(super) struct Reader<'a> {
    sink: Sink<'a>,
    paste: &'a Paste<'a>,
    watchlist: &'a Watchlist,
    command: Command,
    /// The numbers of the lines with a command.
    commands: Vec<u32>,
    listing: Option<Listing>,
    section: Option<OpenSection<'a>>,
    /// Whether the next line should show an object: it comes right below a header, a row, or a command that prints objects.
    expects_object: bool,
    /// The lines that should have shown an object, and did not.
    not_understood: Vec<u32>,
    /// The object to which rows of `Events:` belong.
    described: Option<ObjectRef>,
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
    /// Returns the numbers of the lines with a command too.
    pub(super) fn read(
        cluster: &'a mut Cluster,
        paste: &'a Paste,
        watchlist: &'a Watchlist,
        lines: &[Line],
    ) -> (Found, Vec<u32>) {
        let mut reader = Self {
            sink: Sink::new(cluster, paste),
            paste,
            watchlist,
            command: Command::default(),
            commands: Vec::new(),
            listing: None,
            section: None,
            expects_object: false,
            not_understood: prefix::lines_of_other_pane(paste.text),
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
        reader.start(Command::of_file(paste.path).unwrap_or_default(), 0);
        reader.found.is_recognised = reader.section.is_some();
        // A file's name is too weak a sign to report a pod that nothing else shows, or to call its text unread.
        (reader.command.log, reader.expects_object) = (Some(paste.source.clone()), false);
        let mut at = 0;
        while at < lines.len() {
            let length = reader.next(&lines[at..]);
            if let Some(section) = &mut reader.section {
                section.take(&lines[at..at + length]);
            }
            at += length;
        }
        reader.finish()
    }

    fn finish(mut self) -> (Found, Vec<u32>) {
        self.end_output();
        for scanner in self.logs.into_values() {
            scanner.finish(self.sink.cluster);
        }
        let lists = self
            .lists
            .into_iter()
            .filter(|(_, texts)| !texts.is_empty());
        let is_recognised = self.found.is_recognised;
        let unread = self
            .not_understood
            .iter()
            .min()
            .filter(|_| is_recognised)
            .map(|first| {
                let lines = count(self.not_understood.len(), "line");
                format!(
                    "has {lines} of output that mustsee did not understand, from line {first} on"
                )
            });
        let problem = self.found.problem.or(self.sink.problem()).or(unread);
        let mut pasted = self.sink.pasted;
        pasted.shows_openshift |= holds_any(self.paste.bare, &["openshift", "linux coreos"]);
        let found = Found {
            lists: lists
                .map(|(syntax, texts)| (syntax, laid_out(1, texts.into_iter())))
                .collect(),
            pasted,
            problem,
            ..self.found
        };
        (found, self.commands)
    }

    /// Starts the output of a command that stands on this line.
    fn start(&mut self, command: Command, line: u32) {
        self.end_output();
        self.sink.pasted.shows_kubectl |= command.client == Some(Client::Kubectl);
        self.sink.pasted.shows_openshift |= command.client == Some(Client::Oc);
        if let Some(source) = command.log.as_ref().filter(|source| source.pod.is_some()) {
            self.section = Some(OpenSection::new(
                self.paste.path,
                source,
                line + 1,
                self.watchlist,
            ));
        }
        self.expects_object = command.prints_objects;
        (self.command, self.described) = (command, None);
        self.commands.push(line);
    }

    /// Ends the table or the log that is open.
    fn end_output(&mut self) {
        if let Some(listing) = self.listing.take() {
            listing.finish(&mut self.sink, &self.command);
        }
        if let Some(section) = self.section.take() {
            section.finish(&mut self.sink);
        }
    }

    /// Reads the next thing in `lines`, and returns how many lines it took.
    fn next(&mut self, lines: &[Line]) -> usize {
        let (line, text) = (&lines[0], lines[0].content());
        let was_below_level = std::mem::take(&mut self.is_below_level);
        if text.is_empty() {
            self.expects_object = false;
            if let Some(listing) = self.listing.as_mut().filter(|_| line.is_omission()) {
                listing.is_whole = false;
            }
            return 1;
        }
        if line.is_log() {
            (self.found.is_recognised, self.expects_object) = (true, false);
        } else if let Some(command) = Command::parse(text) {
            self.start(command, line.number);
            return 1;
        } else if self.header(line) {
            self.found.is_recognised = true;
            return 1;
        } else if let Some(length) = self.unit(lines) {
            return length;
        } else if let Some(block) = Block::starting_with(text) {
            let length = block.length(lines);
            self.block(block, &lines[..length]);
            self.expects_object = false;
            return length;
        } else if self.row(line)
            || self.event(line)
            || events::is_normal(text)
            || self.empty_list(line)
        {
            self.found.is_recognised = true;
            return 1;
        } else if self.expects_object && is_like_output(text) {
            self.not_understood.push(line.number);
            if let Some(listing) = &mut self.listing {
                listing.is_whole = false;
            }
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

    fn header(&mut self, line: &Line) -> bool {
        // A second table below one command may be the output of another, whose prompt was left out.
        let is_first = self.listing.is_none();
        let asked = self.command.kind.as_ref().filter(|_| is_first);
        let Some(table) = Table::of_header(line.content(), asked) else {
            return false;
        };
        // An application may print tables in its log.
        if table.kind.is_none() && self.section.is_some() {
            return false;
        }
        let is_asked = self.command.kind.is_none() || self.command.kind == table.kind;
        self.end_output();
        self.listing = Some(Listing::new(
            table,
            line.number,
            self.command.lists_all && is_asked,
        ));
        (self.described, self.expects_object) = (None, true);
        true
    }

    fn row(&mut self, line: &Line) -> bool {
        let (text, namespace) = (line.content(), self.command.namespace.as_deref());
        let read = |table: &Table| table.object(text, line.at(), namespace);
        let own_table = self.listing.as_ref().map(|listing| &listing.table);
        // Rows further down may be of another table, whose header was left out.
        let is_surely_own =
            own_table.is_some_and(|table| self.expects_object || table.is_aligned_with(text));
        let in_own_table = || Some((read(own_table?)?, true));
        let without_header = |table: Option<Table>| Some((read(&table?)?, false));
        let found = match own_table {
            Some(_) if is_surely_own => {
                in_own_table().or_else(|| without_header(Table::of_row(text)))
            }
            Some(_) => without_header(Table::of_row(text)).or_else(in_own_table),
            None if self.expects_object => without_header(Table::of_row(text))
                .or_else(|| without_header(Table::of_command(&self.command))),
            None => without_header(Table::of_row(text)),
        };
        let Some(((kind, object), is_in_table)) = found else {
            return false;
        };
        let table = self
            .listing
            .as_ref()
            .filter(|_| is_in_table)
            .map(|listing| listing.line);
        if kind.is(Kind::Event) {
            self.add_event(line, object);
            return true;
        }
        let source = Source::new(self.paste.path, &line.raw, line.number);
        let is_kept = self
            .sink
            .add(&kind, source.field(&object), Fidelity::Row, table);
        if let Some(listing) = &mut self.listing {
            listing.note_row(kind, is_kept, is_in_table);
        }
        true
    }

    /// Reads "No resources found".
    fn empty_list(&mut self, line: &Line) -> bool {
        let pattern = regex!(r"^No resources found(?: in ([a-z0-9-]+) namespace)?\.?$");
        let (Some(found), Some(kind)) = (pattern.captures(line.content()), &self.command.kind)
        else {
            return false;
        };
        let namespace = found.get(1).map(|namespace| namespace.as_str());
        if self.command.namespace.is_none() {
            self.sink
                .pasted
                .current_namespaces
                .extend(namespace.map(str::to_owned));
        }
        if self.command.lists_all {
            self.sink
                .add_whole_list(kind, &self.command, namespace, line.number);
        }
        true
    }

    /// Reads the output of `systemctl status`, and returns how many lines it took. The unit's journal follows those.
    fn unit(&mut self, lines: &[Line]) -> Option<usize> {
        let unit = units::parse(lines, self.command.host.as_deref())?;
        let lines = &lines[..unit.length];
        let raw = laid_out(
            lines[0].number,
            lines.iter().map(|line| (line.number, &line.raw)),
        );
        let source = Source::new(self.paste.path, &raw, lines[0].number);
        self.sink.add(
            &KindRef::parse(made_up::UNIT),
            source.field(&unit.tree),
            Fidelity::Partial,
            None,
        );
        self.end_output();
        self.command.log = Some(unit.journal.clone());
        if unit.has_failed {
            lines
                .iter()
                .for_each(|line| self.log(line, Some(self.least_sign)));
        }
        let below = lines.last()?.number + 1;
        self.section = Some(OpenSection::new(
            self.paste.path,
            &unit.journal,
            below,
            self.watchlist,
        ));
        self.found.is_recognised = true;
        Some(unit.length)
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
        let event = events::parse(line.content(), line.at());
        event.map(|event| self.add_event(line, event)).is_some()
    }

    fn add_event(&mut self, line: &Line, mut event: Tree) {
        let (source, at) = (
            Source::new(self.paste.path, &line.raw, line.number),
            line.at(),
        );
        let fields = source.field(&event);
        let stated = fields
            .at("metadata.namespace")
            .string()
            .or(self.command.namespace.clone());
        let about = if fields.at("involvedObject.name").exists() {
            None
        } else {
            self.object_of_event(fields.get("reason").text())
        };
        let namespace = about
            .as_ref()
            .map_or(stated.as_deref(), |about| Some(about.namespace()));
        let namespace = at.text(namespace.unwrap_or_default());
        tree::set_all(
            &mut event,
            [
                (
                    "metadata.name",
                    at.text(&format!("{}#{:07}", self.paste.path, line.number)),
                ),
                ("metadata.namespace", namespace.clone()),
                (
                    "involvedObject.kind",
                    about.as_ref().and_then(|about| at.text(&about.kind.name)),
                ),
                (
                    "involvedObject.name",
                    about.as_ref().and_then(|about| at.text(&about.name)),
                ),
                ("involvedObject.namespace", namespace),
            ],
        );
        let (kind, table) = (
            KindRef::from(Kind::Event),
            self.listing.as_ref().filter(|_| about.is_none()),
        );
        let is_kept = self.sink.add(
            &kind,
            source.field(&event),
            Fidelity::Row,
            table.map(|listing| listing.line),
        );
        if let Some(listing) = self.listing.as_mut().filter(|_| about.is_none()) {
            listing.note_row(kind, is_kept, true);
        }
    }

    fn object_of_event(&self, reason: &str) -> Option<ObjectRef> {
        let command = &self.command;
        let of_command = || {
            let kind = command.kind.clone()?;
            let namespace = command
                .namespace
                .as_deref()
                .filter(|_| !kinds::is_cluster_wide(&kind));
            Some(ObjectRef::new(
                kind,
                namespace.unwrap_or_default(),
                command.name.as_ref()?,
            ))
        };
        let of_table = || {
            let pod = events::is_of_a_pod(reason)
                .then(|| fragment::only_ill_pod(self.sink.cluster))??;
            Some(pod.id())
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
            if lines[0].content().starts_with("Name:") {
                self.end_output();
            }
            let description = descriptions::read(lines, self.command.kind.as_ref());
            if let Some(endpoints) = &description.endpoints {
                self.objects(&source, endpoints, Fidelity::Row, &raw);
            }
            (
                self.objects(&source, &description.object, description.fidelity, &raw),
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
                self.objects(
                    &source,
                    &fragment::completed(value, more),
                    Fidelity::Full,
                    &raw,
                ),
                flaw.or(later_flaw).is_none(),
            )
        };
        if !is_placed && self.expects_object && lines[0].content().starts_with("Name:") {
            self.not_understood
                .extend(lines.iter().map(|line| line.number));
        }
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
        self.found.has_selection |= self.command.prints_objects && !self.command.lists_all;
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
    fn objects(&mut self, source: &Source, value: &Value, most: Fidelity, raw: &str) -> bool {
        let root = source.field(value);
        if root.at("metadata.name").exists() {
            self.described = None;
        }
        let mut is_placed = false;
        for object in root.get("items").or(root).items() {
            if let Some(added) = fragment::add(&mut self.sink, object, most, &self.command, raw) {
                (self.described, self.found.is_recognised, is_placed) = (Some(added), true, true);
            }
        }
        is_placed
    }
}

/// Whether a line that gave no object may still hold one, unlike a client's error or warning, or a word of the sender's.
fn is_like_output(text: &str) -> bool {
    let is_remark = text.starts_with(char::is_uppercase) && !text.contains("  ");
    !is_remark && !header::is_header(text) && !failure::is_labelled(text)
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
        return indentation::repaired(lines).map(|text| yaml::pruned(&text, UNREAD_FIELDS));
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
