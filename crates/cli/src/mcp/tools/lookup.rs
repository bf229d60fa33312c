//! Finds the namespace of an object that an assistant names. Unlike a user of `oc`, it has no current one.

use model::{store::Stored, text::words};

use crate::ask::{
    context::Context,
    select::{Selection, Within},
};

/// Without a namespace, all of them.
pub(super) fn within(namespace: Option<&String>) -> Within {
    Within {
        namespace: namespace.cloned().unwrap_or_default(),
        all_namespaces: namespace.is_none(),
    }
}

/// The namespace that was given, or else the only one that has such an object.
pub(super) fn namespace_of(
    context: &Context,
    kind: &str,
    name: &str,
    namespace: Option<&String>,
) -> Result<String, String> {
    let objects = context.explorer.objects();
    let resources: Vec<_> = kind
        .split(',')
        .flat_map(|word| objects.resources_called(word))
        .collect();
    let all = resources
        .iter()
        .flat_map(|resource| objects.all(&resource.kind));
    let mut namespaces: Vec<&str> = all
        .filter(|object| object.name() == name)
        .map(Stored::namespace)
        .collect();
    namespaces.dedup();
    match (namespace, &namespaces[..]) {
        (Some(namespace), _) => Ok(namespace.clone()),
        (None, [only]) => Ok((*only).to_owned()),
        (None, []) if resources.iter().all(|resource| !resource.is_namespaced) => Ok(String::new()),
        (None, []) => Err(format!(
            "The input has no {kind} called {name}. It was deleted, or it was not collected."
        )),
        (None, several) => Err(format!(
            "Give a namespace: {name} is in {}.",
            words::list(several, 10)
        )),
    }
}

pub(super) fn selection_of(
    context: &Context,
    kind: &str,
    name: &str,
    namespace: Option<&String>,
) -> Result<Selection, String> {
    let within = within(Some(&namespace_of(context, kind, name, namespace)?));
    Ok(Selection {
        words: vec![kind.to_owned(), name.to_owned()],
        within,
        selector: None,
        field_selector: None,
    })
}
