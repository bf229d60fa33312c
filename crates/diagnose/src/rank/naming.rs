//! How findings call objects. A command needs the placeholder for a name that a paste lacks; a sentence does not.

use model::{
    Kind, LogSource, Meta, ObjectRef,
    text::words::{capitalised, shell},
};

/// Stands in a rule's text for what a host is: a VM, or on bare metal a server.
pub(crate) const VM: &str = "{VM}";

pub(crate) fn noun(object: &ObjectRef) -> &str {
    let everyday = [
        (Kind::Resource("Object"), "object"),
        (Kind::Operator, "operator"),
        (Kind::Pool, "pool"),
        (Kind::Pod, "pod"),
    ];
    everyday
        .into_iter()
        .find(|(kind, _)| *object.kind.name == *kind.name())
        .map_or(&object.kind.name, |(_, noun)| noun)
}

/// `operator dns`, `Node a`, `the Node`.
pub(crate) fn in_sentence(object: &ObjectRef) -> String {
    with_noun(noun(object), &object.name)
}

pub(crate) fn at_start(object: &ObjectRef) -> String {
    capitalised(&in_sentence(object))
}

/// `Node a`, or `the Node`.
pub(crate) fn with_noun(noun: &str, name: &str) -> String {
    if name == Meta::UNNAMED {
        format!("the {noun}")
    } else {
        format!("{noun} {name}")
    }
}

/// The container or unit that wrote a log.
pub(crate) fn program(name: &str) -> String {
    if name == LogSource::INSTALLER {
        "the installer".to_owned()
    } else {
        name.to_owned()
    }
}

/// `name`, if the input gives one.
pub(crate) fn name_or<'a>(name: &'a str, otherwise: &'a str) -> &'a str {
    if name == Meta::UNNAMED {
        otherwise
    } else {
        name
    }
}

/// `oc -n shop describe deployment cart`.
pub(crate) fn command(verb: &str, object: &ObjectRef) -> String {
    let namespace = object
        .namespace
        .as_ref()
        .map(|namespace| format!(" -n {}", shell(namespace)))
        .unwrap_or_default();
    format!(
        "oc{namespace} {verb} {} {}",
        shell(&object.kind.in_command()),
        shell(&object.name)
    )
}
