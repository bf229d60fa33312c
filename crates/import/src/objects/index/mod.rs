//! Enters objects of any kind in the store.

mod identity;
mod insights;
mod reports;

use std::{
    io::{self, BufRead},
    sync::Arc,
};

use model::{
    Kind, KindRef, Layout, ObjectRef,
    document::{BULKY_FIELDS, Field, Item, Kept, Role, Syntax},
    store::{Document, File, Found, Intake, Store, Writer},
};

use super::documents::Expected;
use crate::{
    digest,
    layout::route::{self, Route},
    objects::lists,
};
use identity::Identity;

pub use reports::ToolReport;

/// They are much of a gather, and no finding comes from them.
const UNDIGESTED_GROUPS: [&str; 3] = [
    "apiextensions.k8s.io",
    "image.openshift.io",
    "template.openshift.io",
];

/// Where the objects of one member go.
pub struct Destination<'d> {
    pub store: &'d mut Store,
    pub intake: &'d Intake,
    pub cache_room: &'d mut usize,
    pub origin: &'d str,
    pub path: &'d Arc<str>,
}

impl Destination<'_> {
    fn writer(&mut self, syntax: Syntax) -> Writer<'_> {
        Writer::new(
            self.store,
            self.intake,
            self.cache_room,
            File {
                origin: self.origin.to_owned(),
                path: self.path.clone(),
                syntax,
            },
        )
    }

    pub(crate) fn indexer<'i>(&'i mut self, syntax: Syntax, expected: Expected<'i>) -> Indexer<'i> {
        let kind_by_path =
            insights::kind_at(self.path).or_else(|| expected.kind.map(KindRef::from));
        let is_wanted = kind_by_path
            .as_ref()
            .is_none_or(|kind| self.intake.takes(kind) || is_digested(kind, self.intake));
        Indexer {
            writer: self.writer(syntax),
            kind_by_path,
            namespace_by_path: expected.namespace,
            is_wanted,
            ordinal: 0,
            untyped: Vec::new(),
            last_kind: None,
            has_facts: false,
        }
    }

    /// Reads a member of which the typed cluster takes nothing. Returns whether it held facts for some rule.
    pub fn index(&mut self, content: &mut dyn BufRead) -> io::Result<bool> {
        let by_name = self.path.ends_with(".yaml").then_some(Syntax::Yaml);
        let Some(syntax) = Syntax::of(content.fill_buf()?).or(by_name) else {
            return Ok(false);
        };
        let mut indexer = self.indexer(syntax, Expected::default());
        lists::split(syntax, content, &mut |item| indexer.take(&item, None))?;
        Ok(indexer.has_facts)
    }
}

/// Whether a member of which the typed cluster takes nothing may hold objects that `intake` wants.
pub(crate) fn is_worth_indexing(path: &str, route: &Route, intake: &Intake) -> bool {
    // A must-gather files each object under its API group.
    let is_in = |group: &str| path.split('/').any(|part| part == group);
    let is_bulky =
        route.layout == Layout::MustGather && UNDIGESTED_GROUPS.iter().any(|group| is_in(group));
    let is_for_rules = if is_bulky {
        intake.declared_kinds().any(|kind| is_in(&kind.group))
    } else {
        intake.is_for_rules()
    };
    route::may_hold_objects(path) && (intake.takes_all || is_for_rules)
}

fn is_digested(kind: &KindRef, intake: &Intake) -> bool {
    intake.is_for_rules()
        && digest::objects::concerns(kind)
        && !UNDIGESTED_GROUPS.contains(&&*kind.group)
}

/// Takes each document of one file in turn.
pub(crate) struct Indexer<'i> {
    writer: Writer<'i>,
    /// For objects that do not state their own.
    kind_by_path: Option<KindRef>,
    namespace_by_path: Option<&'i str>,
    is_wanted: bool,
    ordinal: u32,
    /// Items that state no kind, as in the API's own lists. The end of their list gives it.
    untyped: Vec<(Document, u32, Vec<u8>)>,
    /// With the API version that gave it. It spares each item of a list two allocations.
    last_kind: Option<(KindRef, String)>,
    has_facts: bool,
}

impl Indexer<'_> {
    /// `parsed` is the item's tree, if there is one anyway.
    pub(crate) fn take(&mut self, item: &Item, parsed: Option<Field>) {
        let document = Document {
            ordinal: self.ordinal,
            role: item.role,
        };
        self.ordinal = self.ordinal.saturating_add(1);
        if self.is_wanted {
            let listed = item
                .listed_as()
                .map(|(kind, version)| KindRef::of_object(kind, version));
            self.identify(item, document, parsed, listed.as_ref());
        }
    }

    fn identify(
        &mut self,
        item: &Item,
        document: Document,
        parsed: Option<Field>,
        listed: Option<&KindRef>,
    ) {
        let File { path, syntax, .. } = self.writer.file();
        let (path, syntax) = (path.clone(), *syntax);
        let peeked = || (syntax == Syntax::Yaml).then(|| Identity::peek(item))?;
        match parsed.map(Identity::of).or_else(peeked) {
            Some(identity) => self.add(item, document, &identity, listed),
            None => drop(syntax.with_object(&path, item, BULKY_FIELDS, |object| {
                self.add(item, document, &Identity::of(object), listed)
            })),
        }
    }

    fn add(
        &mut self,
        item: &Item,
        document: Document,
        identity: &Identity,
        listed: Option<&KindRef>,
    ) {
        if item.role == Role::List {
            return self.end_list(identity);
        }
        let Some(kind) = self
            .stated_kind(identity)
            .or_else(|| listed.cloned())
            .or_else(|| self.kind_by_path.clone())
        else {
            if item.role == Role::InList && !identity.name.is_empty() {
                self.untyped
                    .push((document, item.first_line, item.text.to_vec()));
            }
            return;
        };
        // Insights keeps events without their names.
        let numbered = (identity.name.is_empty() && kind.is(Kind::Event))
            .then(|| format!("{}#{}", self.writer.file().path, document.ordinal));
        let name = numbered.as_deref().unwrap_or(identity.name);
        if name.is_empty() {
            return;
        }
        let namespace = Some(identity.namespace)
            .filter(|own| !own.is_empty())
            .or(self.namespace_by_path)
            .unwrap_or_default();
        if is_digested(&kind, self.writer.intake()) {
            self.digest(&ObjectRef::new(kind.clone(), namespace, name), item);
        }
        if !self.writer.intake().takes(&kind) {
            return;
        }
        let is_dull = kind.is(Kind::Pod)
            && !self.writer.intake().reads_all_pods
            && !digest::pods::is_troubled_application(namespace, item.text);
        if is_dull && !self.writer.intake().takes_all {
            return;
        }
        let facts = if is_dull {
            None
        } else {
            self.facts(&kind, item)
        };
        self.has_facts |= facts.is_some();
        let revision = identity.revision.parse().unwrap_or(0);
        self.writer.add(
            &kind,
            Found {
                namespace,
                name,
                revision,
                line: item.first_line,
                document: Some((document, item.text)),
                facts,
            },
        );
    }

    fn digest(&mut self, id: &ObjectRef, item: &Item) {
        let File { path, syntax, .. } = self.writer.file();
        let (path, syntax) = (path.clone(), *syntax);
        let parse = |skipped: &[&str], read: &mut dyn FnMut(Field)| {
            syntax.with_object(&path, item, skipped, read);
        };
        digest::objects::take(id, item.text, parse, self.writer.digests());
    }

    fn stated_kind(&mut self, identity: &Identity) -> Option<KindRef> {
        let is_same = |(kind, version): &(KindRef, String)| {
            &*kind.name == identity.kind && version == identity.api_version
        };
        if !self.last_kind.as_ref().is_some_and(is_same) {
            self.last_kind = Some((
                KindRef::of_object(identity.kind, identity.api_version),
                identity.api_version.to_owned(),
            ));
        }
        self.last_kind
            .as_ref()
            .map(|(kind, _)| kind.clone())
            .filter(|kind| !kind.name.is_empty())
    }

    fn facts(&self, kind: &KindRef, item: &Item) -> Option<Kept> {
        let (paths, file) = (self.writer.intake().fields_of(kind)?, self.writer.file());
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        // Each of these may lie anywhere in a part that is kept whole.
        let is_whole = |path: &&str| {
            [
                "",
                "metadata",
                "spec",
                "status",
                "spec.template",
                "spec.template.spec",
            ]
            .contains(path)
        };
        let is_undeclared = |field: &&str| {
            paths
                .iter()
                .all(|path| !path.contains(field) && !is_whole(path))
        };
        let skipped: Vec<&str> = BULKY_FIELDS
            .iter()
            .chain(&["template", "images", "availableUpdates"])
            .copied()
            .filter(is_undeclared)
            .collect();
        file.syntax
            .with_object(&file.path, item, &skipped, |object| {
                Kept::of(object, &paths)
            })
    }

    fn end_list(&mut self, list: &Identity) {
        let untyped = std::mem::take(&mut self.untyped);
        let Some(name) = list
            .kind
            .strip_suffix("List")
            .filter(|name| !name.is_empty())
        else {
            return;
        };
        let kind = KindRef::of_object(name, list.api_version);
        if self.writer.intake().takes(&kind) {
            self.writer.mark_collected(&kind);
            for (document, first_line, text) in untyped {
                self.identify(
                    &Item::whole(&text, first_line, document.role),
                    document,
                    None,
                    Some(&kind),
                );
            }
        }
    }
}
