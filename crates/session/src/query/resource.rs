//! What a word such as `deploy` stands for, and whether the input can speak for that kind.

use model::{KindRef, KnownKind, Order, document::Field, store::Stored};

use super::{kind_names, objects::Objects};

/// What `oc get all` lists, in its order, before the kinds whose CRDs ask for it.
const ALL: &str = "po rc svc ds deploy rs sts hpa cj job dc bc build is route";

#[derive(Clone)]
pub struct Resource {
    pub kind: KindRef,
    /// In lower case.
    pub plural: String,
    pub short_names: Vec<String>,
    pub categories: Vec<String>,
    /// Empty if only its objects can tell.
    pub api_version: String,
    pub is_namespaced: bool,
}

impl Resource {
    fn built_in(known: &KnownKind) -> Self {
        let kind = known.kind();
        Self {
            plural: kind.plural().to_ascii_lowercase(),
            short_names: known.short_names().map(str::to_owned).collect(),
            categories: ALL
                .split(' ')
                .any(|word| kind_names::is_called(&kind, word))
                .then(|| "all".to_owned())
                .into_iter()
                .collect(),
            api_version: known.api_version(),
            is_namespaced: known.is_namespaced,
            kind,
        }
    }

    fn defined(definition: Field) -> Self {
        let (spec, names) = (definition.get("spec"), definition.at("spec.names"));
        let group = spec.get("group").text();
        let stored = spec
            .get("versions")
            .items()
            .find(|version| version.get("storage").is_true());
        Self {
            kind: KindRef::new(names.get("kind").text(), group),
            plural: names.get("plural").text().to_owned(),
            short_names: names.get("shortNames").strings().unwrap_or_default(),
            categories: names.get("categories").strings().unwrap_or_default(),
            api_version: format!(
                "{group}/{}",
                stored
                    .map_or(spec.get("version"), |stored| stored.get("name"))
                    .text()
            ),
            is_namespaced: spec.get("scope").text() == "Namespaced",
        }
    }

    fn is_called(&self, word: &str) -> bool {
        let names = self
            .short_names
            .iter()
            .map(String::as_str)
            .chain([&*self.kind.name, &self.plural]);
        kind_names::is_one_of(&self.kind, names, word)
    }

    /// Empty for the core group.
    pub fn group(&self) -> &str {
        if &*self.kind.group == KindRef::CORE {
            ""
        } else {
            &self.kind.group
        }
    }

    fn with_group(&self, name: &str) -> String {
        format!("{name}.{}", self.group())
            .trim_end_matches('.')
            .to_owned()
    }

    /// `deployment.apps`.
    pub fn singular_in_full(&self) -> String {
        self.with_group(&self.kind.name.to_ascii_lowercase())
    }

    /// `deployments.apps`.
    pub fn plural_in_full(&self) -> String {
        self.with_group(&self.plural)
    }
}

impl Objects<'_, '_> {
    /// The kind that `word` names, or the collected kinds of that category. Empty if the word is not known.
    pub fn resources_called(self, word: &str) -> Vec<Resource> {
        if word == "all" {
            return ALL
                .split(' ')
                .flat_map(|word| self.resources_called(word))
                .filter(|one| self.has(one))
                .collect();
        }
        let built_in = || {
            KnownKind::built_in()
                .find(|known| kind_names::is_called(&known.kind(), word))
                .map(Resource::built_in)
        };
        let collected = || {
            Some(
                self.resource(
                    self.kinds()
                        .find(|(kind, _)| kind_names::is_called(kind, word))?
                        .0,
                ),
            )
        };
        if let Some(found) = built_in().or_else(collected) {
            return vec![found];
        }
        // The CRDs come last, since each of them has to be read.
        let mut defined = self.defined_resources();
        match defined.iter().position(|one| one.is_called(word)) {
            Some(at) => vec![defined.swap_remove(at)],
            None => defined
                .into_iter()
                .filter(|one| one.categories.iter().any(|own| own == word) && self.has(one))
                .collect(),
        }
    }

    /// The resources of all kinds that were collected.
    pub fn resources(self) -> Vec<Resource> {
        let defined = self.defined_resources();
        let described = |kind: &KindRef| {
            let mut resource = defined
                .iter()
                .find(|one| one.kind == *kind)
                .cloned()
                .unwrap_or_else(|| self.undefined(kind));
            let objects = self.all(kind);
            self.read(&objects[..objects.len().min(1)], &mut |_, object, _| {
                let stated = object
                    .get("apiVersion")
                    .string()
                    .filter(|version| KindRef::group_of(version) == &*kind.group);
                resource.api_version = stated.unwrap_or(std::mem::take(&mut resource.api_version));
            });
            resource
        };
        self.kinds().map(|(kind, _)| described(kind)).collect()
    }

    fn resource(self, kind: &KindRef) -> Resource {
        self.with_definition(kind, Resource::defined)
            .unwrap_or_else(|| self.undefined(kind))
    }

    pub(super) fn undefined(self, kind: &KindRef) -> Resource {
        let guessed = || Resource {
            kind: kind.clone(),
            plural: kind.plural().to_ascii_lowercase(),
            short_names: Vec::new(),
            categories: Vec::new(),
            api_version: String::new(),
            is_namespaced: self
                .all(kind)
                .iter()
                .any(|object| !object.namespace().is_empty()),
        };
        KnownKind::of(kind).map_or_else(guessed, Resource::built_in)
    }

    fn defined_resources(self) -> Vec<Resource> {
        let mut all = Vec::new();
        self.each("CustomResourceDefinition", |_, definition| {
            all.push(Resource::defined(definition))
        });
        all.order_by(|a, b| a.kind.group.cmp(&b.kind.group));
        all
    }

    fn has(self, resource: &Resource) -> bool {
        self.kinds().any(|(kind, _)| kind.may_be(&resource.kind))
    }

    /// Whether the lack of an object means that the cluster had none. Without a namespace, whether it does anywhere.
    pub fn covers(self, resource: &Resource, namespace: Option<&str>) -> bool {
        if !self.has(resource) {
            return false;
        }
        let namespace = match namespace {
            Some(namespace) if resource.is_namespaced => namespace,
            _ => return true,
        };
        let objects = self.all(&resource.kind);
        let spans_namespaces = |pair: &[Stored]| {
            pair[0].namespace() != pair[1].namespace() && pair[0].file().path == pair[1].file().path
        };
        let (plural, own_folder) = (&resource.plural, format!("namespaces/{namespace}/"));
        // As a must-gather, a cluster-info dump and a support bundle name their lists.
        let ends = [
            format!("/{namespace}/{plural}."),
            format!("{plural}/{namespace}."),
        ];
        let is_its_list = |path: &str| {
            let in_folder = path
                .split_once(&own_folder)
                .and_then(|(_, rest)| rest.split('/').nth(1)?.split('.').next());
            in_folder == Some(plural) || ends.iter().any(|end| path.contains(end))
        };
        // A pasted table may not say which namespace it is of.
        objects
            .iter()
            .any(|object| [namespace, ""].contains(&object.namespace()))
            || self
                .store()
                .is_complete(&resource.kind.to_string(), namespace)
            || objects.windows(2).any(spans_namespaces)
            || self
                .library
                .paths_with(namespace)
                .any(|(_, path)| is_its_list(path))
    }
}
