//! How findings call objects. A command needs the placeholder for a name that a paste lacks; a sentence does not.

use crate::{
    model::{Kind, Meta, ObjectRef},
    text::words::capitalised,
};

/// Stands in a rule's text for what a host is: a VM, or on bare metal a server.
pub(crate) const VM: &str = "{VM}";

pub(crate) fn noun(object: &ObjectRef) -> &str {
    let everyday = [(Kind::Operator, "operator"), (Kind::Pool, "pool"), (Kind::Pod, "pod")];
    everyday.into_iter().find(|(kind, _)| object.kind.is(*kind)).map_or(&object.kind.name, |(_, noun)| noun)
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
    if name == Meta::UNNAMED { format!("the {noun}") } else { format!("{noun} {name}") }
}

/// `name`, if the input gives one.
pub(crate) fn name_or<'a>(name: &'a str, otherwise: &'a str) -> &'a str {
    if name == Meta::UNNAMED { otherwise } else { name }
}
