//! Finds the objects that words such as `pods a b` or `deploy/cart` and the flags beside them select.

use clap::Args;
use diagnose::join::relations::{self, Selector};
use model::{Kind, document::Role, store::Stored, text::words::shell};
use session::query::{field_selector::FieldSelector, objects::Objects, resource::Resource};

use super::context::Context;

#[derive(Args)]
pub(crate) struct Within {
    /// The namespace
    #[arg(
        short,
        long,
        env = "MUSTSEE_NAMESPACE",
        default_value = "default",
        value_name = "NAME"
    )]
    pub namespace: String,
    /// All namespaces that were collected
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
}

#[derive(Args)]
pub(crate) struct Selection {
    /// KIND[,KIND...] [NAME...], or KIND/NAME...
    #[arg(required = true, value_name = "WHAT")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub within: Within,
    /// Labels, such as 'app=cart,tier in (web,data),!canary'
    #[arg(short = 'l', long, value_name = "LABELS")]
    pub selector: Option<String>,
    /// Any fields, such as 'status.phase!=Running,spec.nodeName=worker-0'
    #[arg(long, value_name = "FIELDS")]
    pub field_selector: Option<String>,
}

/// What to do about a name that no object has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IfAbsent {
    Fail,
    Ignore,
    TakeAsPrefix,
}

/// The objects of one kind.
pub(super) struct Group<'s> {
    pub resource: Resource,
    pub objects: Vec<Stored<'s>>,
}

impl Within {
    /// The one namespace that is meant, unless -A was given.
    pub(super) fn one(&self) -> Option<&str> {
        (!self.all_namespaces).then_some(&self.namespace)
    }

    /// The objects of `resource` in these namespaces, in the API server's order.
    pub(super) fn objects<'s>(
        &self,
        objects: Objects<'s, '_>,
        resource: &Resource,
    ) -> Result<Vec<Stored<'s>>, String> {
        if !objects.covers(resource, self.one()) {
            return Err(self.not_collected(resource));
        }
        let mut all = objects.all(&resource.kind);
        // A pasted table may not say which namespace it is of.
        let is_within = |object: &Stored| {
            self.one()
                .is_none_or(|namespace| [namespace, ""].contains(&object.namespace()))
        };
        all.retain(|object| !resource.is_namespaced || is_within(object));
        let key = |object: &Stored<'s>| object.namespace().bytes().chain([b'/']);
        all.sort_by(|a, b| key(a).cmp(key(b)));
        Ok(all)
    }

    fn not_collected(&self, resource: &Resource) -> String {
        let (kind, namespace) = (
            resource.plural_in_full(),
            if resource.is_namespaced {
                self.one()
            } else {
                None
            },
        );
        let place = namespace
            .map(|namespace| format!(" in namespace {namespace}"))
            .unwrap_or_default();
        let flag = namespace.map_or(
            if resource.is_namespaced { " -A" } else { "" }.to_owned(),
            |name| format!(" -n {}", shell(name)),
        );
        format!(
            "error: {kind} were not collected{place}, so the input cannot tell whether there are any.\n\
            Save the output of `oc get {}{flag} -o yaml`, and add it with --from.",
            shell(&kind)
        )
    }

    /// What `oc` prints for an empty list.
    pub(super) fn none_found(&self, what: &str, is_namespaced: bool) -> String {
        match self.one() {
            _ if !is_namespaced => format!("No {what} found"),
            Some(namespace) => format!("No {what} found in {namespace} namespace."),
            None => {
                format!("No {what} found in the namespaces that were collected.")
            }
        }
    }
}

impl Selection {
    /// A kind or a name that fails is told to the user, and does not stop the others.
    pub(super) fn groups<'s>(
        &self,
        context: &mut Context<'s>,
        if_absent: IfAbsent,
    ) -> Result<Vec<Group<'s>>, String> {
        // Matching by prefix would let an assistant guess a hidden name letter by letter.
        let if_absent = match if_absent {
            IfAbsent::TakeAsPrefix if context.hides_real_names => IfAbsent::Fail,
            other => other,
        };
        let (objects, selectors) = (
            context.objects(),
            Selectors::of(self.selector.as_deref(), self.field_selector.as_deref())?,
        );
        let mut groups: Vec<Group> = Vec::new();
        for (word, name) in self.wanted()? {
            for resource in resources(objects, word)? {
                if name.is_some() && resource.is_namespaced && self.within.all_namespaces {
                    return Err(
                        "error: a resource cannot be retrieved by name across all namespaces"
                            .to_owned(),
                    );
                }
                let within = self.within.objects(objects, &resource);
                let found = within.and_then(|all| match name {
                    Some(name) => named(&all, &resource, &context.out.real(name), if_absent)
                        .map(|found| selectors.select(context, found)),
                    None => Ok(selectors.select(context, all)),
                });
                match (
                    found,
                    groups
                        .last_mut()
                        .filter(|last| last.resource.kind == resource.kind),
                ) {
                    (Ok(found), Some(last)) => last.objects.extend(found),
                    (Ok(objects), None) => groups.push(Group { resource, objects }),
                    // No cluster has every kind of a category.
                    (Err(_), _)
                        if word == "all"
                            && objects
                                .covers(&self::resource(objects, "pods")?, self.within.one()) => {}
                    (Err(error), _) => context.out.fail(&error),
                }
            }
        }
        // A misspelt field would select everything or nothing.
        if let Some(field) = selectors.fields.unseen().next() {
            return Err(format!("error: no object has the field {field}"));
        }
        Ok(groups)
    }

    /// Each kind as it was typed, with the name that is wanted of it. None stands for all its objects.
    fn wanted(&self) -> Result<Vec<(&str, Option<&str>)>, String> {
        let (kinds, names) = self
            .words
            .split_first()
            .ok_or("error: you must specify the type of resource")?;
        if self.selector.is_some() && (kinds.contains('/') || !names.is_empty()) {
            return Err("error: name cannot be provided when a selector is specified".to_owned());
        }
        let with_kind: Vec<_> = self
            .words
            .iter()
            .filter_map(|word| word.split_once('/'))
            .map(|(kind, name)| (kind, Some(name)))
            .collect();
        if !with_kind.is_empty() {
            let mixed = || {
                "error: there is no need to specify a resource type as a separate argument when passing \
                arguments in resource/name form (e.g. 'oc get resource/<resource_name>' instead of \
                'oc get resource resource/<resource_name>'"
                    .to_owned()
            };
            return (with_kind.len() == self.words.len())
                .then_some(with_kind)
                .ok_or_else(mixed);
        }
        let names: Vec<Option<&str>> = if names.is_empty() {
            vec![None]
        } else {
            names.iter().map(|name| Some(&**name)).collect()
        };
        Ok(kinds
            .split(',')
            .flat_map(|kind| names.iter().map(move |name| (kind, *name)))
            .collect())
    }

    /// Whether one object is asked for, which is then not wrapped in a List.
    pub(super) fn is_single(&self) -> bool {
        self.wanted()
            .is_ok_and(|wanted| matches!(wanted[..], [(_, Some(_))]))
    }
}

fn resources(objects: Objects, word: &str) -> Result<Vec<Resource>, String> {
    let found = objects.resources_called(word);
    if !found.is_empty() {
        return Ok(found);
    }
    Err(format!(
        "error: the server doesn't have a resource type \"{}\"\n\
        Or it was not collected: the input has no such kind. `mustsee api-resources` lists those that it has.",
        word.split('.').next().unwrap_or(word)
    ))
}

pub(super) fn resource(objects: Objects, word: &str) -> Result<Resource, String> {
    Ok(resources(objects, word)?.swap_remove(0))
}

pub(super) fn named<'s>(
    all: &[Stored<'s>],
    resource: &Resource,
    name: &str,
    if_absent: IfAbsent,
) -> Result<Vec<Stored<'s>>, String> {
    let those = |fits: &dyn Fn(&str) -> bool| {
        all.iter()
            .copied()
            .filter(|object| fits(object.name()))
            .collect::<Vec<_>>()
    };
    let mut found = those(&|own| own == name);
    if found.is_empty() && if_absent == IfAbsent::TakeAsPrefix {
        found = those(&|own| own.starts_with(name));
    }
    if found.is_empty() && if_absent != IfAbsent::Ignore {
        // A gather has whole lists, all Nodes, Machines and operators, and of the other kinds only what an operator names.
        let is_listed = all.iter().any(|object| {
            object
                .document()
                .is_some_and(|document| document.role == Role::InList)
        });
        let is_whole = all.is_empty()
            || is_listed
            || [Kind::Node, Kind::Machine, Kind::Operator, Kind::Pod]
                .into_iter()
                .any(|kind| resource.kind.is(kind));
        let doubt = if is_whole {
            ""
        } else {
            "\nOr it was not collected: a gather may have only some objects of this kind."
        };
        return Err(format!(
            "Error from server (NotFound): {} \"{name}\" not found{doubt}",
            resource.plural_in_full()
        ));
    }
    Ok(found)
}

/// Labels and fields that an object must have.
pub(super) struct Selectors {
    labels: Selector,
    fields: FieldSelector,
}

impl Selectors {
    pub(super) fn of(labels: Option<&str>, fields: Option<&str>) -> Result<Self, String> {
        let labels = Selector::parse(labels.unwrap_or_default())
            .map_err(|term| format!("error: {}", Selector::syntax_error(term)))?;
        let fields = FieldSelector::parse(fields.unwrap_or_default())
            .map_err(|error| format!("error: {error}"))?;
        Ok(Self { labels, fields })
    }

    pub(super) fn of_labels(labels: Selector) -> Self {
        Self {
            labels,
            fields: FieldSelector::default(),
        }
    }

    pub(super) fn select<'s>(&self, context: &Context, all: Vec<Stored<'s>>) -> Vec<Stored<'s>> {
        if self.labels == Selector::default() && self.fields.is_empty() {
            return all;
        }
        context
            .objects()
            .matching(all, context.shows_secrets, |object| {
                self.labels
                    .selects(&relations::labels(object.at("metadata.labels")))
                    && self.fields.selects(object)
            })
    }
}
