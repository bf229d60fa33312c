//! A file of YAML or JSON objects to facts.

use std::{
    io::{self, BufRead},
    sync::Arc,
};

use archive::{limits, lines};
use model::document::UNREAD_FIELDS;
use model::{
    Cluster, ConfigMap, Event, Fidelity, Kind, Meta, Place,
    document::{
        Ending, Field, Item, Role, Source, Syntax, json,
        yaml::{self, Flaw},
    },
    text::time::Time,
};

use super::{
    cut,
    event::LAST_SEEN,
    fields::Context,
    identity::{Identity, Peek},
    index::{Destination, Indexer},
    intervals,
};
use crate::objects::{self, lists};

/// What the path says a file holds.
#[derive(Clone, Copy, Default)]
pub struct Expected<'a> {
    pub kind: Option<Kind>,
    pub namespace: Option<&'a str>,
    pub is_list: bool,
    /// Whether to read every ConfigMap in full, for leases and certificates. A must-gather has better sources for those.
    pub in_depth: bool,
    /// Whether it is short enough to be a paste, of which the rules see every object.
    pub is_pasted: bool,
    /// Whether a command picked its objects by name or label, so that its List is not all that there are.
    pub is_selection: bool,
}

pub struct Reader<'a> {
    pub cluster: &'a mut Cluster,
    pub path: &'a Arc<str>,
    pub expected: Expected<'a>,
    /// The first thing that was wrong, to complete a sentence that starts with the path.
    pub problem: Option<String>,
    /// Documents that were understood, whether or not rules read their kind.
    pub understood: usize,
}

impl<'a> Reader<'a> {
    pub fn new(cluster: &'a mut Cluster, path: &'a Arc<str>, expected: Expected<'a>) -> Self {
        Self {
            cluster,
            path,
            expected,
            problem: None,
            understood: 0,
        }
    }

    /// Every object goes to the store too.
    pub fn read(
        &mut self,
        syntax: Syntax,
        content: &mut dyn BufRead,
        destination: &mut Destination,
    ) -> io::Result<()> {
        let mut indexer = Indexer::new(
            destination,
            syntax,
            self.expected.kind,
            self.expected.namespace,
        );
        indexer.keeps_all_pods = self.expected.is_pasted;
        let oversized = lists::split(syntax, content, &mut |item| match syntax {
            Syntax::Yaml => self.yaml_item(&item, &mut indexer),
            Syntax::Json => self.json_item(&item, &mut indexer),
        })?;
        if oversized > 0 {
            let (document, line) = (limits::DOCUMENT >> 20, limits::LINE >> 20);
            self.problem = Some(format!(
                "has a document over {document} MiB or a line over {line} MiB, which was left out"
            ));
        }
        if self.problem.is_none() && !self.expected.is_selection {
            indexer.mark_complete();
        }
        Ok(())
    }

    fn yaml_item(&mut self, item: &Item, indexer: &mut Indexer) {
        let peek = Peek::of(item);
        if cut::shows_in_text(item, self.is_in_gather()) {
            self.note_cut(item);
            indexer.take(item, &peek.identity, None);
        } else if self.take_by_peeking(item, &peek) {
            self.understood += 1;
            indexer.take(item, &peek.identity, None);
        } else {
            let mut read = |root: Field, flaw| match flaw {
                None => root
                    .items()
                    .for_each(|object| self.yaml_object(item, object)),
                Some(flaw) => self.flawed_yaml(item, &flaw),
            };
            indexer.take(item, &peek.identity, Some(&mut read));
        }
    }

    /// People redact and trim by hand. If that broke only fields that say nothing of its health, the object still counts.
    fn flawed_yaml(&mut self, item: &Item, flaw: &Flaw) {
        let text = item.as_str();
        let pruned = yaml::pruned(&text, &[UNREAD_FIELDS, &["containers"]].concat());
        let (value, None) = yaml::parse(&pruned) else {
            return self.flawed("YAML", item, flaw);
        };
        let source = Source::new(self.path, &text, item.first_line);
        for object in source.field(&value).items() {
            self.yaml_object(item, object);
        }
    }

    fn yaml_object(&mut self, item: &Item, object: Field) {
        let may_be_cut =
            self.is_in_gather() && item.role == Role::Alone && item.ending != Ending::Whole;
        match self.expected.kind {
            Some(kind) if may_be_cut && cut::shows_in_fields(kind, item, object) => {
                self.note_cut(item)
            }
            _ => self.object(object, item.role),
        }
    }

    fn is_in_gather(&self) -> bool {
        self.expected.kind.is_some() && !self.expected.in_depth
    }

    fn note_cut(&mut self, item: &Item) {
        self.problem.get_or_insert_with(|| match item.role {
            Role::List => "is truncated: its List ends early".to_owned(),
            _ => format!(
                "is truncated: the object at line {} ends early, and was left out",
                item.first_line
            ),
        });
    }

    /// Most of a gather's YAML is Secrets, ConfigMaps and Normal events, of which a line or two is enough.
    /// Returns false if the item needs a parse.
    fn take_by_peeking(&mut self, item: &Item, peek: &Peek) -> bool {
        let stated = peek.identity.kind;
        if item.role == Role::List || (self.expected.kind.is_none() && stated.is_empty()) {
            return false;
        }
        match self.expected.kind.or_else(|| Kind::of_object(stated, "")) {
            // The typed cluster has no place for this kind.
            None => true,
            Some(Kind::Event) => self.take_routine_event(peek),
            Some(kind @ (Kind::Secret | Kind::ConfigMap)) => self.take_name_only(kind, item, peek),
            Some(_) => false,
        }
    }

    /// Of an event that no rule reads, only the time counts. Returns false for any other event.
    fn take_routine_event(&mut self, peek: &Peek) -> bool {
        let may_matter =
            |reason: &str| reason == "OperatorStatusChanged" || Event::WAITS.contains(&reason);
        let is_routine = peek.at("type") == Some("Normal")
            && peek.at("reason").is_some_and(|reason| !may_matter(reason));
        if is_routine {
            self.cluster.tick(
                LAST_SEEN
                    .iter()
                    .find_map(|path| Time::parse(peek.at(path)?)),
            );
        }
        is_routine
    }

    /// Notes that a Secret or ConfigMap exists. Returns false if its data is needed too, or its name was not found.
    fn take_name_only(&mut self, kind: Kind, item: &Item, peek: &Peek) -> bool {
        let name = peek.identity.name;
        let namespace = self.expected.namespace.unwrap_or(peek.identity.namespace);
        let needs_data = kind == Kind::ConfigMap
            && (self.expected.in_depth || objects::is_read_config_map(namespace, name));
        if name.is_empty() || namespace.is_empty() || needs_data {
            return false;
        }
        let (before, from_name) = item.text.split_at(peek.name_offset);
        let raw = from_name
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let line = item.first_line.saturating_add(lines::count(before));
        let meta = Meta {
            name: name.to_owned(),
            namespace: Some(namespace.to_owned()),
            fidelity: Fidelity::Partial,
            place: Place::new(self.path, line, &String::from_utf8_lossy(raw)),
            ..Meta::default()
        };
        let objects = if kind == Kind::Secret {
            &mut self.cluster.secrets
        } else {
            &mut self.cluster.config_maps
        };
        objects.insert(ConfigMap {
            meta,
            ..ConfigMap::default()
        });
        true
    }

    fn json_item(&mut self, item: &Item, indexer: &mut Indexer) {
        let text = item.as_str();
        match json::parse(&text) {
            Ok(value) => {
                let source = Source::new(self.path, &text, item.first_line);
                indexer.take(item, &Identity::of(source.field(&value)), None);
                if let Some((kind, version)) = item.listed_as() {
                    self.expected.kind = Kind::of_object(kind, version);
                    // The store has taken it, and it has no kind of its own by which to count.
                    self.understood += usize::from(self.expected.kind.is_none());
                }
                self.object(source.field(&value), item.role);
            }
            Err(flaw) => {
                indexer.take(item, &Identity::default(), None);
                self.flawed("JSON", item, &flaw);
            }
        }
    }

    fn flawed(&mut self, syntax: &str, item: &Item, flaw: &Flaw) {
        let line = item.first_line.saturating_add(flaw.line);
        let what = if flaw.is_limit() {
            "has a document that was left out".to_owned()
        } else {
            format!("is not valid {syntax}")
        };
        self.problem
            .get_or_insert_with(|| format!("{what} at line {line}: {}", flaw.reason));
    }

    fn object(&mut self, object: Field, role: Role) {
        let name = object.get("kind").text();
        if role == Role::List || (name.ends_with("List") && !object.at("metadata.name").exists()) {
            self.understood += usize::from(self.problem.is_none());
            return self.end_list(Kind::of_object(
                name.trim_end_matches("List"),
                object.get("apiVersion").text(),
            ));
        }
        if intervals::add(self.cluster, object) {
            self.understood += 1;
            return;
        }
        let kind = if name.is_empty() {
            self.expected.kind
        } else {
            Kind::of_object_in(
                name,
                object.get("apiVersion").text(),
                object.at("metadata.namespace").text(),
            )
        };
        let context = Context {
            name: None,
            namespace: self.expected.namespace,
            fidelity: Fidelity::Full,
        };
        match kind {
            Some(kind) if objects::add(self.cluster, kind, object, context) => {
                self.understood += 1;
            }
            Some(kind) => drop(
                self.problem
                    .get_or_insert_with(|| format!("holds no {} with a name", kind.name())),
            ),
            None => self.understood += usize::from(!name.is_empty()),
        }
    }

    /// A List that was read to its end proves that there are no other objects like its items.
    fn end_list(&mut self, stated: Option<Kind>) {
        let kind = if self.expected.is_list {
            stated.or(self.expected.kind)
        } else {
            stated
        };
        match kind {
            Some(Kind::Node) => self.cluster.nodes.mark_collected(),
            Some(Kind::Machine) => self.cluster.machines.mark_collected(),
            Some(Kind::MachineSet) => self.cluster.machine_sets.mark_collected(),
            Some(Kind::Csr) => self.cluster.csrs.mark_collected(),
            Some(Kind::Operator) => self.cluster.operators.mark_collected(),
            _ => {}
        }
    }
}
