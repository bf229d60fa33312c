//! Enters the documents of one file in the store and its digests.
//!
//! An object's identity and text decide who needs its tree: the digests, the store's kept fields, or the typed cluster.
//! It is then parsed once for all of them, without the fields that none of them reads.

use std::{
    borrow::Cow,
    io::{self, BufRead},
    sync::Arc,
};

use model::{
    Kind, KindRef, ObjectRef,
    document::{BULKY_FIELDS, Field, Item, Kept, Role, Syntax, UNREAD_FIELDS, yaml::Flaw},
    store::{Document, Found, Writer},
};

use super::{
    completeness::Completeness,
    destination::Destination,
    insights,
    wanted::{is_digested, unread_fields},
};
use crate::{
    digest,
    objects::{
        cut,
        identity::{Identity, Peek},
        lists,
    },
};

/// What came of a member of which the typed cluster takes nothing.
#[derive(Default)]
pub(crate) struct Indexed {
    /// Whether it held facts for some rule.
    pub has_facts: bool,
    /// Its damage, to complete a sentence that starts with its path.
    pub problem: Option<&'static str>,
}

/// `is_gathered` says that `oc` wrote the file, which then holds objects and ends with a line end.
pub(crate) fn index_file(
    destination: &mut Destination,
    content: &mut dyn BufRead,
    is_gathered: bool,
) -> io::Result<Indexed> {
    let (by_name, start) = (
        destination.path.ends_with(".yaml").then_some(Syntax::Yaml),
        content.fill_buf()?,
    );
    if start.is_empty() {
        return Ok(Indexed {
            has_facts: false,
            problem: is_gathered.then_some("is empty"),
        });
    }
    let Some(syntax) = Syntax::of(start).or(by_name) else {
        return Ok(Indexed::default());
    };
    let (mut indexer, mut is_cut) = (Indexer::new(destination, syntax, None, None), false);
    let outcome = lists::split(syntax, content, &mut |item| {
        is_cut |= cut::shows_in_text(&item, is_gathered);
        if indexer.is_wanted {
            let document = indexer.next_document(&item);
            indexer.identify_and_enter(&item, document, listed_kind(&item));
        }
    });
    let is_oversized = match outcome {
        Ok(oversized) => oversized > 0,
        // Its own syntax may end early. A failure of the archive around it comes up again with the next member.
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            is_cut = true;
            false
        }
        Err(error) => return Err(error),
    };
    if !is_cut && !is_oversized {
        indexer.mark_complete();
    }
    let holds_objects = is_gathered
        || indexer.has_facts
        || indexer
            .last_kind
            .as_ref()
            .is_some_and(|(kind, _)| !kind.name.is_empty());
    let problem = if holds_objects && is_cut {
        Some("is truncated: its objects end early")
    } else if holds_objects && is_oversized {
        Some("has an object that is too large, and was left out")
    } else {
        None
    };
    Ok(Indexed {
        has_facts: indexer.has_facts,
        problem,
    })
}

/// Reads an item's tree for the typed cluster. The tree may lack the [`UNREAD_FIELDS`].
type ReadTree<'r> = &'r mut dyn FnMut(Field, Option<Flaw>);

pub(crate) struct Indexer<'i> {
    writer: Writer<'i>,
    path: &'i Arc<str>,
    syntax: Syntax,
    /// The kind and namespace of objects that do not state their own.
    kind_by_path: Option<KindRef>,
    namespace_by_path: Option<&'i str>,
    /// False if the path shows that neither the store nor a digest wants this file's objects.
    is_wanted: bool,
    next_ordinal: u32,
    /// Items that state no kind, as in the API's own lists, with their first lines. The end of the list gives the kind.
    untyped: Vec<(Document, u32, Vec<u8>)>,
    /// The last kind that was stated, with its API version. It spares each item of a list two allocations.
    last_kind: Option<(KindRef, String)>,
    has_facts: bool,
    completeness: Completeness,
    /// Whether sound pods keep their fields too.
    pub keeps_all_pods: bool,
}

/// What is to be taken from one object.
struct Plan<'a> {
    document: Document,
    kind: KindRef,
    namespace: &'a str,
    name: Cow<'a, str>,
    revision: u64,
    digests: Option<(ObjectRef, digest::objects::Wanted)>,
    /// Whether the store gets a record of it.
    is_stored: bool,
    /// Whether that record keeps the fields that rules have declared for its kind.
    keeps_fields: bool,
}

impl<'i> Indexer<'i> {
    /// `kind` and `namespace` are what the file's path says of its objects.
    pub(crate) fn new(
        destination: &'i mut Destination,
        syntax: Syntax,
        kind: Option<Kind>,
        namespace: Option<&'i str>,
    ) -> Self {
        let (path, intake) = (destination.path, destination.intake);
        let kind_by_path = insights::kind_at(path).or_else(|| kind.map(KindRef::from));
        Self {
            writer: destination.writer(syntax),
            path,
            syntax,
            is_wanted: kind_by_path
                .as_ref()
                .is_none_or(|kind| intake.takes(kind) || is_digested(kind, intake)),
            kind_by_path,
            namespace_by_path: namespace,
            next_ordinal: 0,
            untyped: Vec::new(),
            last_kind: None,
            has_facts: false,
            completeness: Completeness::default(),
            keeps_all_pods: false,
        }
    }

    /// Notes of which kinds the file has every object. It must have been read to its end.
    pub(crate) fn mark_complete(&mut self) {
        for (kind, namespace) in std::mem::take(&mut self.completeness).proven() {
            self.writer.mark_complete(&kind, &namespace);
        }
    }

    /// Takes the file's next document. If `typed` is given, it is called with the document's tree.
    pub(in crate::objects) fn take(
        &mut self,
        item: &Item,
        identity: &Identity,
        typed: Option<ReadTree>,
    ) {
        let document = self.next_document(item);
        self.enter(item, document, identity, listed_kind(item), typed);
    }

    fn next_document(&mut self, item: &Item) -> Document {
        let ordinal = self.next_ordinal;
        self.next_ordinal = ordinal.saturating_add(1);
        Document {
            ordinal,
            role: item.role,
        }
    }

    fn identify_and_enter(&mut self, item: &Item, document: Document, listed: Option<KindRef>) {
        match self.syntax {
            Syntax::Yaml => self.enter(item, document, &Peek::of(item).identity, listed, None),
            Syntax::Json => {
                Syntax::Json.with_object(self.path, item, BULKY_FIELDS, |object| {
                    self.enter(item, document, &Identity::of(object), listed, None)
                });
            }
        }
    }

    fn enter(
        &mut self,
        item: &Item,
        document: Document,
        identity: &Identity,
        listed: Option<KindRef>,
        typed: Option<ReadTree>,
    ) {
        // A peek finds no name in YAML that is not laid out as `oc` writes it. The plan must then wait for the tree.
        let lacks_identity =
            self.syntax == Syntax::Yaml && identity.name.is_empty() && item.role != Role::List;
        if lacks_identity && self.is_wanted {
            return Syntax::Yaml.with_tree(self.path, item, &[], |root, flaw| {
                if let Some(object) = root.items().next()
                    && let Some(plan) = self.plan(item, document, &Identity::of(object), listed)
                {
                    self.carry_out(plan, item, Some(object));
                }
                if let Some(read) = typed {
                    read(root, flaw);
                }
            });
        }
        let plan = self.plan(item, document, identity, listed);
        let Some(skipped) = self.unread_by_all(plan.as_ref(), typed.is_some()) else {
            if let Some(plan) = plan {
                self.carry_out(plan, item, None);
            }
            return;
        };
        self.syntax
            .with_tree(self.path, item, &skipped, |root, flaw| {
                if let Some(plan) = plan {
                    self.carry_out(plan, item, root.items().next());
                }
                if let Some(read) = typed {
                    read(root, flaw);
                }
            });
    }

    /// The fields that none of an object's readers needs. None if nobody needs its tree.
    fn unread_by_all(&self, plan: Option<&Plan>, is_typed: bool) -> Option<Vec<&'static str>> {
        let of_digests = plan.and_then(|plan| Some(plan.digests.as_ref()?.1.unread_fields()));
        let of_store = plan
            .and_then(|plan| self.kept_paths(plan))
            .map(unread_fields);
        let of_cluster = is_typed.then(|| UNREAD_FIELDS.to_vec());
        [of_digests, of_store, of_cluster]
            .into_iter()
            .flatten()
            .reduce(|mut common, unread| {
                common.retain(|field| unread.contains(field));
                common
            })
    }

    fn kept_paths(&self, plan: &Plan) -> Option<&[String]> {
        if plan.keeps_fields {
            self.writer.intake().fields_of(&plan.kind)
        } else {
            None
        }
    }

    /// None if the item is not wanted, has no name or no kind yet, or is the rest of a List.
    fn plan<'a>(
        &mut self,
        item: &Item,
        document: Document,
        identity: &Identity<'a>,
        listed: Option<KindRef>,
    ) -> Option<Plan<'a>>
    where
        'i: 'a,
    {
        if !self.is_wanted {
            return None;
        }
        if item.role == Role::List {
            self.end_list(identity);
            let stated = identity
                .kind
                .strip_suffix("List")
                .filter(|name| !name.is_empty());
            let kind = stated
                .map(|name| KindRef::of_object(name, identity.api_version))
                .or_else(|| self.kind_by_path.clone());
            self.completeness
                .end_list(item, kind, self.path, self.namespace_by_path);
            return None;
        }
        let Some(kind) = self
            .stated_kind(identity)
            .or(listed)
            .or_else(|| self.kind_by_path.clone())
        else {
            if item.role == Role::InList && !identity.name.is_empty() {
                self.untyped
                    .push((document, item.first_line, item.text.to_vec()));
            }
            return None;
        };
        let name: Cow<str> = match identity.name {
            // Insights keeps events without their names.
            "" if kind.is(Kind::Event) => format!("{}#{}", self.path, document.ordinal).into(),
            "" => return None,
            name => name.into(),
        };
        let namespace = match identity.namespace {
            "" => self.namespace_by_path.unwrap_or_default(),
            own => own,
        };
        self.completeness.take(item, &kind, namespace, self.path);
        let intake = self.writer.intake();
        let digests = if is_digested(&kind, intake) {
            let id = ObjectRef::new(kind.clone(), namespace, &name);
            digest::objects::Wanted::of(&id, item.text).map(|wanted| (id, wanted))
        } else {
            None
        };
        let keeps_fields = intake.fields_of(&kind).is_some()
            && (!kind.is(Kind::Pod)
                || self.keeps_all_pods
                || intake.reads_all_pods
                || digest::pods::may_be_failing(item.text));
        Some(Plan {
            document,
            kind,
            namespace,
            name,
            revision: identity.revision.parse().unwrap_or(0),
            digests,
            is_stored: keeps_fields || intake.takes_all,
            keeps_fields,
        })
    }

    /// `object` is None if the plan needs no tree, or if the item could not be parsed.
    fn carry_out(&mut self, plan: Plan, item: &Item, object: Option<Field>) {
        if let (Some((id, wanted)), Some(object)) = (&plan.digests, object) {
            wanted.take(id, object, self.writer.digests());
        }
        if !plan.is_stored {
            return;
        }
        let facts = object.zip(self.kept_paths(&plan)).map(|(object, paths)| {
            Kept::of(
                object,
                &paths.iter().map(String::as_str).collect::<Vec<_>>(),
            )
        });
        self.has_facts |= facts.is_some();
        let found = Found {
            namespace: plan.namespace,
            name: &plan.name,
            revision: plan.revision,
            line: item.first_line,
            document: Some((plan.document, item.text)),
            facts,
        };
        self.writer.add(&plan.kind, found);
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

    /// Enters the items that waited for the kind of their List.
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
                let item = Item::whole(&text, first_line, document.role);
                self.identify_and_enter(&item, document, Some(kind.clone()));
            }
        }
    }
}

/// The kind that a JSON List has stated for its items.
fn listed_kind(item: &Item) -> Option<KindRef> {
    item.listed_as()
        .map(|(kind, version)| KindRef::of_object(kind, version))
}
