//! Gives one file to the importer for its format.

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, Read},
    sync::Arc,
};

use crate::{
    digest::{
        Digester,
        audit::{self, AuditReader},
        host_status, priorities,
    },
    encoding,
    layout::{
        collector_log, coverage,
        dumps::{
            cluster_info::{Lists, LogPart},
            minikube, support_bundle,
        },
        route::{Content, Route},
    },
    logs::{
        Scanner, Watchlist,
        line_reader::{LineReader, loose_source},
    },
    objects::{
        self,
        documents::{Expected, Reader},
        index::{Destination, index_file},
    },
    paste::{self, Found, Paste, long},
};
use archive::{limits, lines, peek::Peeked, read_buffered, sniff};
use model::{
    Cluster, ConfigMap, Fidelity, Kind, Layout, LogSource, Meta, Place, SourcedText,
    document::Syntax, text::time::Time,
};

use super::{
    facts::{Facts, unreadable},
    outcome::Outcome,
};

/// A longer text is read only if it starts like cluster data.
const LONG: usize = 2 << 20;

const CUT_JSON: &str = "is truncated: its JSON ends early, before the last bracket";

pub fn read(
    facts: &mut Facts,
    destination: Destination,
    route: Route,
    content: &mut dyn BufRead,
    watchlist: &Watchlist,
    is_picked: bool,
) -> io::Result<()> {
    let path = destination.path;
    let mut counted = Counted { content, bytes: 0 };
    let mut member = Member {
        cluster: &mut facts.cluster,
        destination,
        path,
        watchlist,
        layout: route.layout,
        is_picked,
        gave_facts: false,
    };
    let is_clock = route.content == Content::Timestamp;
    let outcome = encoding::as_utf8(&mut counted, |text| member.read(route.content, text));
    if (member.gave_facts || outcome.as_ref().is_ok_and(Outcome::has_facts)) && !is_clock {
        facts.count_file(route.layout, counted.bytes);
    }
    outcome?.note_in(facts, path, is_picked);
    Ok(())
}

/// Reads a member of which only the store takes anything. It joins `facts` if it held facts for some rule, or is damaged.
pub fn index(
    facts: &mut Option<Facts>,
    mut destination: Destination,
    route: &Route,
    content: &mut dyn BufRead,
) -> io::Result<()> {
    let path = destination.path;
    let below_root = &path[route.root.len()..];
    let is_gathered = route.layout == Layout::MustGather
        && path.ends_with(".yaml")
        && ["namespaces/", "cluster-scoped-resources/"]
            .iter()
            .any(|folder| below_root.starts_with(folder));
    let mut counted = Counted { content, bytes: 0 };
    let indexed = encoding::as_utf8(&mut counted, |text| {
        index_file(&mut destination, text, is_gathered)
    })?;
    if indexed.has_facts {
        facts
            .get_or_insert_default()
            .count_file(route.layout, counted.bytes);
    }
    if let Some(problem) = indexed.problem {
        facts
            .get_or_insert_default()
            .gaps
            .push(unreadable(path, problem));
    }
    Ok(())
}

struct Member<'a> {
    cluster: &'a mut Cluster,
    destination: Destination<'a>,
    path: &'a Arc<str>,
    watchlist: &'a Watchlist,
    layout: Layout,
    /// The user gave this very file, not a folder or an archive that holds it.
    is_picked: bool,
    /// Whether the cluster took anything from it, even if reading then ended in an error.
    gave_facts: bool,
}

type Text<'a, 'b> = &'a mut Peeked<&'b mut dyn BufRead>;

impl Member<'_> {
    fn read(&mut self, content: Content, text: Text) -> io::Result<Outcome> {
        if self.file_name() == "event-filter.html" {
            return Ok(Outcome::Stray(
                "is the page of events that `oc` writes beside what it collects. Give the whole folder".into(),
            ));
        }
        let is_log = matches!(
            content,
            Content::Log(_) | Content::CollectorLog | Content::Audit
        );
        if let Some(what) =
            sniff::foreign(text.head()).filter(|what| !is_log || what.contains("redaction"))
        {
            let is_expected = content != Content::Unknown || self.is_named_like_data();
            return Ok(if is_expected {
                Outcome::Unreadable
            } else {
                Outcome::Stray
            }(what.to_owned()));
        }
        if text.head().trim_ascii().is_empty() && text.head().len() < sniff::HEAD {
            return match (text.take_failure(), content) {
                (Some(failure), _) => Err(failure),
                (_, Content::Objects { .. }) => Ok(Outcome::Unreadable("is empty".into())),
                (_, Content::Log(source)) if is_never_empty(self.path, &source) => {
                    Ok(Outcome::Unreadable("is empty".into()))
                }
                (_, Content::Unknown) => Ok(match self.kind_by_name() {
                    Some(kind) if kind.is_optional() => {
                        Outcome::Lacking(Some(coverage::empty_list(self.path, kind)))
                    }
                    Some(_) => {
                        Outcome::Unreadable("is empty: the command that wrote it failed".into())
                    }
                    None => Outcome::Stray("is empty".into()),
                }),
                (_, Content::CollectorLog | Content::Audit) => Ok(Outcome::Lacking(None)),
                _ => Ok(Outcome::Read),
            };
        }
        match content {
            Content::Objects {
                kind,
                namespace,
                is_list,
            } => {
                let expected = Expected {
                    kind: Some(kind),
                    namespace,
                    is_list,
                    in_depth: self.layout != Layout::MustGather,
                    ..Expected::default()
                };
                self.documents(
                    Syntax::of(text.head()).unwrap_or(Syntax::Yaml),
                    expected,
                    text,
                )
            }
            Content::Intervals => self.documents(Syntax::Json, Expected::default(), text),
            Content::Log(_) if support_bundle::is_link(text.head()) => Ok(Outcome::Lacking(None)),
            Content::Log(source) => self.log(source, text),
            Content::Audit => self.audit(text),
            Content::ClusterInfo => self.cluster_info(text),
            Content::MinikubeLogs => {
                let nodes = minikube::read(self.path, text, self.watchlist, self.cluster)?;
                if !nodes.trim_ascii().is_empty() {
                    self.pasted(nodes)?;
                }
                Ok(Outcome::Read)
            }
            Content::CollectorErrors => Ok(Outcome::Lacking(support_bundle::gap(
                self.file_name(),
                &start_of(text)?,
            ))),
            Content::KubernetesVersion => {
                self.destination.store.digests.kubernetes_version =
                    Some(start_of(text)?.trim().to_owned());
                Ok(Outcome::Read)
            }
            Content::Unknown if audit::is_start_of_one(text.head()) => self.audit(text),
            Content::Unknown
                if self.file_name().contains("dmesg") && text.head().starts_with(b"[") =>
            {
                let source = LogSource {
                    container: Some("kernel".to_owned()),
                    ..LogSource::default()
                };
                self.log(source, text)
            }
            Content::Priorities { server } => {
                let levels = priorities::read(self.path, server, &start_of(text)?);
                self.destination
                    .store
                    .digests
                    .priority_levels
                    .extend(levels);
                Ok(Outcome::Read)
            }
            Content::HostStatus { node } => {
                self.destination
                    .store
                    .digests
                    .host_logs
                    .push(host_status::read(self.path, node, &start_of(text)?));
                Ok(Outcome::Read)
            }
            Content::CollectorLog => collector_log::read(text).map(Outcome::Lacking),
            Content::Unknown => self.unknown(text),
            Content::Timestamp => self.small(text, |cluster, text| {
                cluster.stamped = text.lines().filter_map(Time::parse).max()
            }),
            Content::ClusterId => self.small(text, |cluster, text| {
                cluster.id = Some(text.trim().to_owned())
            }),
            Content::ConfigMapKey {
                namespace,
                name,
                key,
            } => {
                let path = self.path;
                self.small(text, |cluster, text| {
                    add_config_map_key(
                        cluster,
                        [namespace, name, key],
                        SourcedText {
                            text: text.to_owned(),
                            place: Place::new(path, 1, text),
                        },
                    )
                })
            }
            Content::Skip => Ok(Outcome::Stray("holds nothing that mustsee reads".into())),
        }
    }

    fn file_name(&self) -> &str {
        crate::layout::origin::file_name(self.path)
    }

    /// The kind that the file's name suggests. It is needed for an empty List, which names none.
    fn kind_by_name(&self) -> Option<Kind> {
        let (word, rest) = self.file_name().split_once('.')?;
        // `machines.cluster.x-k8s.io.json` holds other Machines than `machines.json` does.
        let group = [".io.", ".com."]
            .iter()
            .find_map(|end| Some(&rest[..rest.find(end)? + end.len() - 1]));
        Kind::of_word(word, group)
    }

    fn is_named_like_data(&self) -> bool {
        [".json", ".yaml", ".tar", ".tgz", ".gz", ".zip", ".xz"]
            .iter()
            .any(|ending| self.file_name().ends_with(ending))
    }

    fn small(&mut self, text: Text, take: impl FnOnce(&mut Cluster, &str)) -> io::Result<Outcome> {
        take(self.cluster, &start_of(text)?);
        Ok(Outcome::Read)
    }

    fn documents(
        &mut self,
        syntax: Syntax,
        expected: Expected,
        text: &mut dyn BufRead,
    ) -> io::Result<Outcome> {
        let mut reader = Reader::new(self.cluster, self.path, expected);
        let outcome = reader.read(syntax, text, &mut self.destination);
        self.gave_facts = reader.understood > 0;
        outcome?;
        Ok(match (reader.problem, self.gave_facts) {
            (None, true) => Outcome::Read,
            (Some(problem), true) => Outcome::Partly(problem),
            (Some(problem), false) => Outcome::Unreadable(problem),
            (None, false) if self.layout == Layout::MustGather => {
                Outcome::Unreadable("holds no objects".into())
            }
            (None, false) => Outcome::Stray("holds no Kubernetes objects".into()),
        })
    }

    fn cluster_info(&mut self, text: Text) -> io::Result<Outcome> {
        let (path, watchlist) = (self.path, self.watchlist);
        let (mut of_logs, mut scanner) = (Cluster::default(), None::<Scanner>);
        let mut take = |part: LogPart| {
            let next = match part {
                LogPart::Line(number, line) => {
                    if let Some(scanner) = &mut scanner {
                        scanner.take_line(number, line);
                    }
                    return;
                }
                LogPart::Start(source) => Some(Scanner::new(path, source, watchlist)),
                LogPart::End => None,
            };
            if let Some(ended) = std::mem::replace(&mut scanner, next) {
                ended.finish(&mut of_logs);
            }
        };
        let outcome = self.documents(
            Syntax::Json,
            Expected::default(),
            &mut Lists::new(text, &mut take),
        );
        take(LogPart::End);
        self.cluster.merge(of_logs, 0);
        // A pod's file has only logs.
        Ok(match outcome? {
            Outcome::Stray(_) => Outcome::Read,
            outcome => outcome,
        })
    }

    fn by_lines(&mut self, mut reader: LineReader, text: &mut dyn BufRead) -> io::Result<Outcome> {
        let tally = lines::read(text, |block| {
            reader.take_block(block);
            true
        });
        let cut_lines = tally.map(|tally| tally.cut_lines);
        let (outcome, gave_facts) = reader.finish(
            *cut_lines.as_ref().unwrap_or(&0),
            self.cluster,
            &mut self.destination.store.digests,
        );
        self.gave_facts = gave_facts;
        cut_lines.map(|_| outcome)
    }

    fn audit(&mut self, text: Text) -> io::Result<Outcome> {
        self.by_lines(LineReader::Audit(AuditReader::new(self.path)), text)
    }

    fn log(&mut self, source: LogSource, text: Text) -> io::Result<Outcome> {
        self.by_lines(LineReader::of_log(self.path, source, self.watchlist), text)
    }

    fn unknown(&mut self, text: Text) -> io::Result<Outcome> {
        let mut start = Vec::new();
        let failure = text
            .take(limits::PASTE as u64)
            .read_to_end(&mut start)
            .err();
        // In a folder of long logs, nobody has put anything between the lines.
        let is_plain_log = !self.is_picked
            && start.len() > LONG
            && has_log_lines(&start)
            && !long::has_tables(&start);
        let outcome = if long::is_too_long(&start) || is_plain_log {
            long::drop_commands(&mut start);
            self.streamed(&start, text)
        } else {
            self.pasted(start)
        };
        failure.map_or(outcome, Err)
    }

    /// What is known of a file of objects that lies in no layout.
    fn loose(&self) -> Expected<'static> {
        Expected {
            kind: self.kind_by_name(),
            is_list: true,
            in_depth: true,
            ..Expected::default()
        }
    }

    fn streamed(&mut self, start: &[u8], rest: Text) -> io::Result<Outcome> {
        let mut whole = BufReader::with_capacity(1 << 16, long::Watched::new(start.chain(rest)));
        let (outcome, read_as) = match Syntax::of(start) {
            Some(syntax) => (self.documents(syntax, self.loose(), &mut whole)?, "objects"),
            None if has_log_lines(start) || start.starts_with(b"[ ") || long::has_tables(start) => {
                (
                    self.by_lines(
                        LineReader::of_loose_log(self.path, start, self.watchlist),
                        &mut whole,
                    )?,
                    "a log",
                )
            }
            None => {
                return Ok(Outcome::Stray(format!(
                    "{}, and starts with no Kubernetes objects and no log",
                    long::is_over_the_limit()
                )));
            }
        };
        Ok(match outcome {
            Outcome::Read => whole
                .get_ref()
                .tables
                .problem(read_as)
                .map_or(Outcome::Read, Outcome::Partly),
            outcome => outcome,
        })
    }

    fn pasted(&mut self, mut bytes: Vec<u8>) -> io::Result<Outcome> {
        // Some serial consoles end lines with a carriage return alone.
        if memchr::memchr(b'\n', &bytes).is_none() {
            bytes
                .iter_mut()
                .filter(|byte| **byte == b'\r')
                .for_each(|byte| *byte = b'\n');
        }
        let last_letter = bytes.trim_ascii_end().len();
        bytes.truncate(
            memchr::memchr(b'\n', &bytes[last_letter..])
                .map_or(bytes.len(), |end| last_letter + end + 1),
        );
        let text = model::text::lossy(&bytes);
        let is_indented = text
            .trim_start_matches(['\r', '\n'])
            .starts_with([' ', '\t']);
        let as_it_is = if is_indented {
            None
        } else {
            paste::syntax_of_objects(&text)
        };
        let bare = if as_it_is.is_some() {
            Cow::from(&*text)
        } else {
            paste::without_prefixes(&text)
        };
        let syntax = as_it_is
            .or_else(|| paste::syntax_of_objects(&bare))
            .filter(|_| !paste::is_named_log(self.path));
        let expected = Expected {
            is_pasted: true,
            ..self.loose()
        };
        let as_documents =
            syntax.map(|syntax| self.documents(syntax, expected, &mut bare.as_bytes()));
        let is_worth_reading = || {
            bare.len() <= LONG
                || (as_documents.is_none()
                    && (long::has_tables(bare.as_bytes()) || paste::starts_like_output(&bare)))
        };
        let is_text = !self.gave_facts;
        let mut as_paste = if is_text && is_worth_reading() {
            self.paste(&text, &bare)
        } else {
            None
        };
        if is_text && self.digest(&text) {
            as_paste = as_paste.or(Some(Outcome::Read));
        }
        match (as_documents, as_paste) {
            (Some(Ok(Outcome::Unreadable(problem))), _) if self.gave_facts => {
                Ok(Outcome::Partly(problem))
            }
            (Some(Err(_)), _) => Ok(Outcome::Unreadable(CUT_JSON.into())),
            (_, Some(outcome)) => Ok(outcome),
            (Some(outcome), None) => outcome,
            (None, None) => Ok(Outcome::Stray(
                "is text, but no `oc` output, Kubernetes objects or log".into(),
            )),
        }
    }

    /// Returns whether the text is a log that has a digest.
    fn digest(&mut self, text: &str) -> bool {
        let mut digester = Digester::of_text(self.path, text.as_bytes());
        let lines = (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty());
        lines.for_each(|(number, line)| digester.take(number, line.trim().as_bytes()));
        digester.finish(&mut self.destination.store.digests)
    }

    /// Returns nothing if none of the text was recognised.
    fn paste(&mut self, text: &str, bare: &str) -> Option<Outcome> {
        let paste = Paste {
            origin: self.destination.origin,
            path: self.path,
            text,
            bare,
            source: loose_source(self.path),
            is_picked: self.is_picked,
        };
        let Found {
            mut is_recognised,
            lists,
            has_selection,
            pasted,
            mut problem,
        } = paste::read(self.cluster, &paste, self.watchlist);
        let expected = Expected {
            is_pasted: true,
            is_selection: has_selection,
            ..self.loose()
        };
        for (syntax, list) in lists {
            match self.documents(syntax, expected, &mut list.as_bytes()) {
                Ok(Outcome::Read | Outcome::Stray(_) | Outcome::Lacking(_)) => {}
                Ok(Outcome::Partly(flaw) | Outcome::Unreadable(flaw)) => {
                    problem = problem.or(Some(flaw))
                }
                Err(_) => problem = problem.or(Some(CUT_JSON.into())),
            }
            is_recognised |= self.gave_facts;
        }
        self.gave_facts = is_recognised;
        if is_recognised {
            self.destination.store.pasted.merge(pasted, 0);
        }
        match problem {
            Some(problem) if is_recognised => Some(Outcome::Partly(problem)),
            Some(problem) => Some(Outcome::Unreadable(problem)),
            None => is_recognised.then_some(Outcome::Read),
        }
    }
}

/// A kernel and an etcd member log from their start, so an empty log was lost.
fn is_never_empty(path: &Arc<str>, source: &LogSource) -> bool {
    let is_of_etcd = matches!(Digester::of_log(path, source), Some(Digester::Etcd(_)));
    (is_of_etcd && source.run == model::Run::Current)
        || (source.is("kernel") && source.pod.is_none())
}

fn start_of(text: Text) -> io::Result<String> {
    let mut bytes = Vec::new();
    text.take(LONG as u64).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn has_log_lines(start: &[u8]) -> bool {
    lines::of(start)
        .take(200)
        .any(|line| model::log_header::Header::parse(line).is_present())
}

fn add_config_map_key(
    cluster: &mut Cluster,
    [namespace, name, key]: [&str; 3],
    value: SourcedText,
) {
    if key == "install-config" {
        cluster.install_config = objects::install_config(&value.text);
    }
    let meta = Meta {
        name: name.to_owned(),
        namespace: Some(namespace.to_owned()),
        fidelity: Fidelity::Partial,
        place: value.place.clone(),
        ..Meta::default()
    };
    let id = format!("{namespace}/{name}");
    if cluster.config_maps.get(&id).is_none() {
        cluster.config_maps.insert(ConfigMap {
            meta,
            ..ConfigMap::default()
        });
    }
    if objects::is_read_config_map(namespace, name)
        && let Some(config_map) = cluster.config_maps.get_mut(&id)
    {
        config_map.data.insert(key.to_owned(), value);
    }
}

struct Counted<'a> {
    content: &'a mut dyn BufRead,
    bytes: u64,
}

impl BufRead for Counted<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.content.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.bytes += length as u64;
        self.content.consume(length);
    }
}

impl Read for Counted<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        read_buffered(self, into)
    }
}
