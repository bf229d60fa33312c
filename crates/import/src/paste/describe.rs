//! `oc describe` output in the shape that the API gives, so that the same importers read it.

use model::{
    composed_regex,
    document::{Data, Value},
};

use super::{containers, outline::OutlineItem};

/// A map under construction.
struct Shape<'e> {
    entry: &'e OutlineItem,
    fields: Vec<(std::borrow::Cow<'static, str>, Value<'static>)>,
}

impl<'e> Shape<'e> {
    fn of(entry: &'e OutlineItem) -> Self {
        Self {
            entry,
            fields: Vec::new(),
        }
    }

    fn with(mut self, name: &str, value: impl Into<Option<Value<'static>>>) -> Self {
        self.fields
            .extend(value.into().map(|value| (name.to_owned().into(), value)));
        self
    }

    /// Takes the value of the child `key`.
    fn copy(self, name: &str, key: &str) -> Self {
        let value = self.entry.child(key).map(|child| child.text(&child.value));
        self.with(name, value)
    }

    fn text(self, name: &str, text: &str) -> Self {
        let value = self.entry.text(text);
        self.with(name, value)
    }

    fn done(self) -> Value<'static> {
        Value {
            data: Data::Map(self.fields),
            span: self.entry.span(),
        }
    }
}

fn list(parent: &OutlineItem, items: impl Iterator<Item = Value<'static>>) -> Value<'static> {
    Value {
        data: Data::List(items.collect()),
        span: parent.span(),
    }
}

pub(super) fn object(root: &OutlineItem) -> Value<'static> {
    let has = |key: &str| root.child(key).is_some();
    if has("Requesting User") {
        csr(root)
    } else if has("Roles")
        || has("Taints")
        || condition_rows(root).any(|row| is_node_condition(&row.value))
    {
        node(root)
    } else if has("Containers") || has("Controlled By") || containers::loose(root).is_some() {
        pod(root)
    } else {
        custom_resource(root)
    }
}

fn metadata(root: &OutlineItem) -> Shape<'_> {
    let pairs = |key: &str, separator: &str| {
        let entry = root.child(key)?;
        let add = |shape: Shape<'static>, (pair, at): (String, &OutlineItem)| {
            let (name, value) = pair
                .split_once(separator)
                .unwrap_or((pair.trim_end_matches(':'), ""));
            // A long value stands on the lines below its key.
            let children = if value.is_empty() {
                &at.children[..]
            } else {
                &[]
            };
            let below: Vec<String> = children
                .iter()
                .map(|more| {
                    [&*more.key, &*more.value]
                        .join(": ")
                        .trim_start_matches(": ")
                        .to_owned()
                })
                .collect();
            let span = children.last().unwrap_or(at);
            shape.with(name, span.text(&format!("{value}{}", below.join("\n"))))
        };
        static NOWHERE: OutlineItem = OutlineItem {
            key: String::new(),
            value: String::new(),
            children: Vec::new(),
            first: 0,
            last: 0,
        };
        Some(entry.list().fold(Shape::of(&NOWHERE), add).done())
    };
    Shape::of(root)
        .copy("name", "Name")
        .copy("namespace", "Namespace")
        .with("labels", pairs("Labels", "="))
        .with("annotations", pairs("Annotations", ": "))
}

fn custom_resource(root: &OutlineItem) -> Value<'static> {
    let mut meta = metadata(root);
    if let Some(Data::Map(more)) = root.child("Metadata").map(|entry| entry.to_value().data) {
        meta.fields.extend(more);
    }
    let section = |key: &str| {
        root.child(key)
            .filter(|entry| !entry.children.is_empty())
            .map(OutlineItem::to_value)
    };
    // A fragment may start inside the status, or inside its conditions.
    let conditions =
        || section("Conditions").or_else(|| root.child("Type").map(|_| root.to_value()));
    let of_machine = || {
        let is_inside =
            section("Provider Status").is_some() || root.child("Error Reason").is_some();
        is_inside.then(|| root.to_value())
    };
    let phase = || {
        root.child("Status")
            .filter(|status| ["Pending", "Bound", "Lost"].contains(&&*status.value))
            .map(|_| Shape::of(root).copy("phase", "Status").done())
    };
    let status = section("Status")
        .or_else(phase)
        .or_else(of_machine)
        .or_else(|| Some(Shape::of(root).with("conditions", conditions()?).done()));
    Shape::of(root)
        .copy("kind", "Kind")
        .copy("apiVersion", "API Version")
        .with("metadata", meta.done())
        .with("spec", section("Spec"))
        .with("status", status)
        .done()
}

fn condition_rows(root: &OutlineItem) -> impl Iterator<Item = &OutlineItem> {
    let loose = root.children.iter().filter(|row| row.key.is_empty());
    root.child("Conditions")
        .into_iter()
        .flat_map(|table| &table.children)
        .chain(loose)
}

fn node_condition() -> &'static regex::Regex {
    composed_regex!(concat!(
        r"^([A-Za-z]+)\s+(True|False|Unknown)\s+",
        r"([A-Z][a-z]{2}, [0-9]{2} [A-Z][a-z]{2} [0-9]{4} [0-9:]{8} [+-][0-9]{4})\s+",
        r"([A-Z][a-z]{2}, [0-9]{2} [A-Z][a-z]{2} [0-9]{4} [0-9:]{8} [+-][0-9]{4})\s+([^ ]+) *(.*)$"
    ))
}

pub(crate) fn is_node_condition(row: &str) -> bool {
    row.contains(", ") && node_condition().is_match(row)
}

fn node(root: &OutlineItem) -> Value<'static> {
    let condition = |row: &OutlineItem| {
        let text = if row.key.is_empty() {
            row.value.clone()
        } else {
            format!("{}: {}", row.key, row.value)
        };
        let cells = node_condition().captures(&text)?;
        let names = [
            "type",
            "status",
            "lastHeartbeatTime",
            "lastTransitionTime",
            "reason",
            "message",
        ];
        Some(
            names
                .iter()
                .zip(1..)
                .fold(Shape::of(row), |shape, (name, index)| {
                    shape.text(name, &cells[index])
                })
                .done(),
        )
    };
    let addresses = root.child("Addresses").map(|all| {
        list(
            all,
            all.children.iter().map(|one| {
                Shape::of(one)
                    .text("type", &one.key)
                    .text("address", &one.value)
                    .done()
            }),
        )
    });
    let taints = root.child("Taints").map(|all| {
        list(
            all,
            all.list().map(|(taint, at)| {
                Shape::of(at)
                    .text("key", taint.split([':', '=']).next().unwrap_or_default())
                    .done()
            }),
        )
    });
    let spec = Shape::of(root)
        .copy("unschedulable", "Unschedulable")
        .copy("providerID", "ProviderID")
        .with("taints", taints);
    let info = root.child("System Info").map(|info| {
        Shape::of(info)
            .copy("kubeletVersion", "Kubelet Version")
            .done()
    });
    let status = Shape::of(root)
        .with(
            "conditions",
            list(root, condition_rows(root).filter_map(condition)),
        )
        .with("addresses", addresses)
        .with("nodeInfo", info);
    let meta = metadata(root).copy("creationTimestamp", "CreationTimestamp");
    Shape::of(root)
        .text("kind", "Node")
        .with("metadata", meta.done())
        .with("spec", spec.done())
        .with("status", status.done())
        .done()
}

fn pod(root: &OutlineItem) -> Value<'static> {
    let state = |entry: Option<&OutlineItem>| {
        let details = Shape::of(entry?)
            .copy("reason", "Reason")
            .copy("message", "Message")
            .copy("exitCode", "Exit Code")
            .copy("finishedAt", "Finished");
        Some(
            Shape::of(entry?)
                .with(&entry?.value.to_ascii_lowercase(), details.done())
                .done(),
        )
    };
    let container = |one: &OutlineItem| {
        let shape = Shape::of(one)
            .text("name", &one.key)
            .copy("ready", "Ready")
            .copy("restartCount", "Restart Count");
        shape
            .with("state", state(one.child("State")))
            .with("lastState", state(one.child("Last State")))
            .done()
    };
    let containers = ["Init Containers", "Containers"]
        .into_iter()
        .filter_map(|key| root.child(key))
        .flat_map(|all| &all.children);
    let loose = containers::loose(root);
    let containers = containers.chain(&loose);
    let condition = |row: &OutlineItem| {
        let (kind, status) = row.value.split_once(' ')?;
        Some(
            Shape::of(row)
                .text("type", kind)
                .text("status", status.trim())
                .done(),
        )
    };
    let mut status = Shape::of(root).copy("phase", "Status");
    // Among the lines of a container, a reason is the container's.
    if loose.is_none() {
        status = status.copy("reason", "Reason").copy("message", "Message");
    }
    let status = status
        .with("containerStatuses", list(root, containers.map(container)))
        .with(
            "conditions",
            list(root, condition_rows(root).filter_map(condition)),
        );
    let node = root
        .child("Node")
        .map(|node| node.text(node.value.split('/').next().unwrap_or_default()));
    let spec = Shape::of(root).with("nodeName", node);
    Shape::of(root)
        .text("kind", "Pod")
        .with("metadata", metadata(root).done())
        .with("spec", spec.done())
        .with("status", status.done())
        .done()
}

fn csr(root: &OutlineItem) -> Value<'static> {
    let values = |section: &str, key: &str| {
        let entry = root.child(section)?.child(key)?;
        Some(list(entry, entry.list().map(|(value, at)| at.text(&value))))
    };
    let common_name = root
        .child("Subject")
        .and_then(|subject| subject.child("Common Name"))
        .map(|name| name.text(&name.value));
    let request = Shape::of(root)
        .with("commonName", common_name)
        .with("organization", values("Subject", "Organization"))
        .with("dnsNames", values("Subject Alternative Names", "DNS Names"))
        .with(
            "ipAddresses",
            values("Subject Alternative Names", "IP Addresses"),
        );
    let spec = Shape::of(root)
        .copy("username", "Requesting User")
        .copy("signerName", "Signer")
        .with("request", request.done());
    let states = root.child("Status").map(|status| {
        list(
            status,
            status
                .value
                .split(',')
                .map(|state| Shape::of(status).text("type", state).done()),
        )
    });
    let (meta, status) = (
        metadata(root).copy("creationTimestamp", "CreationTimestamp"),
        Shape::of(root).with("conditions", states),
    );
    Shape::of(root)
        .text("kind", "CertificateSigningRequest")
        .with("metadata", meta.done())
        .with("spec", spec.done())
        .with("status", status.done())
        .done()
}
