//! Every object in the input, by kind. One quick pass finds their names; a kind is parsed when it is first shown.

use std::{cell::OnceCell, collections::BTreeMap, sync::Arc};

use super::{
    Library,
    columns::{self, Column},
    sheet::Cell,
};
use crate::{
    document::{Field, Item, Role, Source, block_yaml, json, yaml, yaml_list},
    import::{
        documents::Syntax,
        objects::event::event_fields,
        route::{Content, route},
    },
    text::{route::Route, time::Time},
};

/// Bulky, and in no column.
const UNPARSED: &[&str] =
    &["managedFields", "openAPIV3Schema", "kubectl.kubernetes.io/last-applied-configuration", "images"];

#[derive(Default)]
pub(crate) struct Catalog {
    pub kinds: Vec<Kind>,
    definitions: OnceCell<Vec<(String, String, Vec<Column>)>>,
}

#[derive(Default)]
pub(crate) struct Kind {
    pub name: String,
    pub group: String,
    /// By namespace and name.
    pub objects: Vec<Entry>,
    listing: OnceCell<Listing>,
}

#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub namespace: String,
    pub name: String,
    pub file: usize,
    /// Among the documents of its file.
    ordinal: usize,
    pub line: u32,
}

/// What tables and related objects need of a kind.
pub(crate) struct Listing {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub(crate) struct Row {
    pub cells: Vec<Cell>,
    pub namespace: String,
    pub labels: Vec<String>,
    pub is_unhealthy: bool,
    /// The kind and name of a pod's Node, or of what an event is about.
    pub about: (String, String),
    /// When an event was first and last seen.
    pub seen: Option<(Time, Time)>,
}

impl Catalog {
    pub(crate) fn new(library: &Library) -> Self {
        let files: Vec<usize> =
            library.paths().filter(|(_, path)| may_hold_objects(path)).map(|(file, _)| file).collect();
        let mut kinds: BTreeMap<(String, String), Vec<Entry>> = BTreeMap::new();
        let mut untyped: Vec<Entry> = Vec::new();
        documents(library, &files, &mut |file, ordinal, syntax, item| {
            let [mut kind, version, mut namespace, name] = identify(syntax, item);
            let mut group = version.rsplit_once('/').map_or("core", |(group, _)| group).to_owned();
            if ordinal == 0 {
                untyped.clear();
            }
            if item.role == Role::List {
                if let Some(kind) = kind.strip_suffix("List").filter(|kind| !kind.is_empty()) {
                    kinds.entry((kind.to_owned(), group)).or_default().append(&mut untyped);
                }
                return;
            }
            if kind.is_empty()
                && let Content::Objects { kind: expected, namespace: within, .. } = route(library.path(file)).content
            {
                (kind, group) = (expected.name().to_owned(), expected.group().to_owned());
                namespace =
                    Some(namespace).filter(|own| !own.is_empty()).or(within.map(str::to_owned)).unwrap_or_default();
            }
            let name = if name.is_empty() && kind == "Event" { format!("event-{file}-{ordinal}") } else { name };
            if !name.is_empty() {
                let all = if kind.is_empty() { &mut untyped } else { kinds.entry((kind, group)).or_default() };
                all.push(Entry { namespace, name, file, ordinal, line: item.first_line });
            }
        });
        let kind = |((name, group), mut objects): ((String, String), Vec<Entry>)| {
            // Of two copies, the one that was read last stays.
            objects.reverse();
            objects.sort_by(|a, b| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
            objects.dedup_by(|a, b| (&a.namespace, &a.name) == (&b.namespace, &b.name));
            Kind { name, group, objects, ..Kind::default() }
        };
        Self { kinds: kinds.into_iter().map(kind).collect(), ..Self::default() }
    }

    /// `Pod`, or `Node.config.openshift.io` where the name alone would mean another kind.
    pub(crate) fn find(&self, key: &str) -> Option<&Kind> {
        let (name, group) = key.split_once('.').unwrap_or((key, ""));
        let named = self.kinds.iter().filter(|kind| kind.name == name && (group.is_empty() || kind.group == group));
        named.min_by_key(|kind| {
            ["core", "machine.openshift.io", "apps"].iter().position(|group| *group == kind.group).unwrap_or(9)
        })
    }

    pub(crate) fn key(&self, kind: &Kind) -> String {
        if self.find(&kind.name).is_some_and(|usual| usual.group == kind.group) {
            kind.name.clone()
        } else {
            format!("{}.{}", kind.name, kind.group)
        }
    }

    /// The rows of a kind, or none if it was not collected.
    pub(crate) fn rows(&self, library: &Library, key: &str) -> &[Row] {
        self.find(key).map_or(&[], |kind| &self.listing(library, kind).rows)
    }

    pub(crate) fn listing<'k>(&self, library: &Library, kind: &'k Kind) -> &'k Listing {
        kind.listing.get_or_init(|| {
            if kind.name == "Event" {
                return events(library, kind);
            }
            let (key, mut columns) = (self.key(kind), self.columns(library, kind));
            if columns.iter().all(|(name, _)| name != "Age") {
                columns.push(("Age".to_owned(), columns::Source::Age(".metadata.creationTimestamp".to_owned())));
            }
            let is_namespaced = kind.objects.iter().any(|entry| !entry.namespace.is_empty());
            let mut rows: Vec<Row> = kind.objects.iter().map(|_| Row::default()).collect();
            parse(library, &kind.objects, |index, object, _| {
                let (entry, is_unhealthy) = (&kind.objects[index], columns::is_unhealthy(&kind.name, object));
                let name = Cell::from(&entry.name).to(Route::object(&key, &entry.namespace, &entry.name));
                let first = is_namespaced.then(|| Cell::from(&entry.namespace)).into_iter().chain([if is_unhealthy {
                    name.fine_if(false)
                } else {
                    name
                }]);
                rows[index] = Row {
                    cells: first.chain(columns.iter().map(|(_, source)| source.cell(object, library.now))).collect(),
                    namespace: entry.namespace.clone(),
                    labels: pairs(object.at("metadata.labels")),
                    is_unhealthy,
                    about: ("Node".to_owned(), object.at("spec.nodeName").text().to_owned()),
                    seen: None,
                };
            });
            rows.retain(|row| !row.cells.is_empty());
            let first = ["Namespace", "Name"].into_iter().skip(usize::from(!is_namespaced)).map(str::to_owned);
            Listing { columns: first.chain(columns.into_iter().map(|(name, _)| name)).collect(), rows }
        })
    }

    fn columns(&self, library: &Library, kind: &Kind) -> Vec<Column> {
        let defined = || {
            let definitions = self.definitions.get_or_init(|| {
                let mut all = Vec::new();
                self.each(library, "CustomResourceDefinition", &mut |_, definition| {
                    all.push(columns::of_definition(definition))
                });
                all
            });
            definitions
                .iter()
                .find(|(name, group, columns)| (name, group) == (&kind.name, &kind.group) && !columns.is_empty())
                .map(|(.., columns)| columns.clone())
        };
        kind.group
            .contains('.')
            .then(defined)
            .flatten()
            .or_else(|| columns::of_kind(&kind.name, &kind.group))
            .unwrap_or_default()
    }

    pub(crate) fn each(&self, library: &Library, key: &str, each: &mut dyn FnMut(&Entry, Field)) {
        let objects = self.find(key).map_or(&[][..], |kind| &kind.objects);
        parse(library, objects, |index, object, _| each(&objects[index], object));
    }
}

impl Kind {
    /// Without a namespace, the first of that name in any.
    pub(crate) fn get(&self, namespace: &str, name: &str) -> Option<&Entry> {
        let named = || self.objects.iter().filter(|entry| entry.name == name);
        named()
            .find(|entry| entry.namespace == namespace)
            .or_else(|| named().find(|entry| namespace.is_empty() || entry.namespace.is_empty()))
    }
}

/// `key=value`
pub(crate) fn pairs(map: Field) -> Vec<String> {
    map.entries().map(|(key, value)| format!("{key}={}", value.text())).collect()
}

/// The newest first.
fn events(library: &Library, kind: &Kind) -> Listing {
    let mut rows = Vec::new();
    parse(library, &kind.objects, |index, event, _| {
        let (entry, [involved, last, message]) = (&kind.objects[index], event_fields(event));
        let last = last.or(event.at("metadata.creationTimestamp")).time();
        let about = (involved.get("kind").text().to_owned(), involved.get("name").text().to_owned());
        let is_unhealthy = columns::is_unhealthy("Event", event);
        let kind = Cell::from(event.get("type").text());
        let cells = vec![
            Cell::time(last).to(Route::file(library.path(entry.file), message.place().line)),
            if is_unhealthy { kind.fine_if(false) } else { kind },
            (&entry.namespace).into(),
            if about.1.is_empty() {
                Cell::default()
            } else {
                Cell::from(format!("{}/{}", about.0, about.1)).to(Route::object(
                    &about.0,
                    involved.get("namespace").text(),
                    &about.1,
                ))
            },
            event.get("reason").text().into(),
            event.get("count").or(event.at("series.count")).text().into(),
            crate::text::excerpt::head(message.text(), 2000).into(),
        ];
        let seen = last.map(|last| (event.get("firstTimestamp").time().unwrap_or(last), last));
        rows.push(Row { cells, namespace: entry.namespace.clone(), labels: Vec::new(), is_unhealthy, about, seen });
    });
    rows.sort_by_key(|row| std::cmp::Reverse(row.seen.map(|(_, last)| last)));
    Listing {
        columns: ["Last seen (UTC)", "Type", "Namespace", "Object", "Reason", "Count", "Message"]
            .map(str::to_owned)
            .into(),
        rows,
    }
}

fn may_hold_objects(path: &str) -> bool {
    let name = path.trim_end_matches(".gz");
    let is_data = [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending)) || !path.contains('/');
    is_data
        && (path.contains("namespaces/")
            || !["insights-data/", "monitoring/", "etcd_info/", "e2e-"].iter().any(|part| path.contains(part)))
}

fn documents(library: &Library, files: &[usize], each: &mut dyn FnMut(usize, usize, Syntax, &Item)) {
    library.read(files, &mut |file, content| {
        let is_yaml = library.path(file).ends_with(".yaml");
        let Some(syntax) = content.fill_buf().ok().and_then(Syntax::of).or(is_yaml.then_some(Syntax::Yaml)) else {
            return;
        };
        let mut ordinals = 0..;
        let _ = syntax.split(content, &mut |item| each(file, ordinals.next().unwrap_or(0), syntax, &item));
    });
}

/// Its kind, API version, namespace and name.
fn identify(syntax: Syntax, item: &Item) -> [String; 4] {
    let fields = [(None, "kind"), (None, "apiVersion"), (Some("metadata"), "namespace"), (Some("metadata"), "name")];
    if syntax == Syntax::Yaml {
        let peeked = fields.map(|(parent, key)| {
            yaml_list::peek(item, parent, key)
                .map(|(value, _)| String::from_utf8_lossy(value).into_owned())
                .unwrap_or_default()
        });
        if !peeked[3].is_empty() || item.role == Role::List {
            return peeked;
        }
    }
    let read = |object: Field| {
        fields.map(|(parent, key)| {
            parent.map_or(object, |parent| object.get(parent).or(object.get("ObjectMeta"))).get(key).text().to_owned()
        })
    };
    with_object(syntax, item, read).unwrap_or_default()
}

fn with_object<T>(syntax: Syntax, item: &Item, read: impl FnOnce(Field) -> T) -> Option<T> {
    let (text, path) = (item.as_str(), Arc::from(""));
    let value = match syntax {
        Syntax::Yaml => block_yaml::parse(&text, UNPARSED).unwrap_or_else(|| yaml::parse(&text).0),
        Syntax::Json => json::parse_without(&text, UNPARSED).ok()?,
    };
    Source::new(&path, &text, item.first_line).field(&value).items().next().map(read)
}

/// Calls `each` with the index, the tree and the text of each of these objects.
pub(crate) fn parse(library: &Library, entries: &[Entry], mut each: impl FnMut(usize, Field, (Syntax, &Item))) {
    let wanted: BTreeMap<(usize, usize), usize> =
        entries.iter().enumerate().map(|(index, entry)| ((entry.file, entry.ordinal), index)).collect();
    let mut files: Vec<usize> = wanted.keys().map(|&(file, _)| file).collect();
    files.dedup();
    documents(library, &files, &mut |file, ordinal, syntax, item| {
        if let Some(&index) = wanted.get(&(file, ordinal)) {
            with_object(syntax, item, |object| each(index, object, (syntax, item)));
        }
    });
}
