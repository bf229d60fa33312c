//! One object: its conditions, what is related to it, and its YAML.

use super::{logs, resources};
use crate::{
    archive::lines::indent,
    document::{Field, Item, Role},
    explore::{
        Explorer,
        catalog::{self, Entry, Kind, Row},
        columns,
        sheet::{Block, Cell, Code, Sheet},
    },
    import::{documents::Syntax, x509},
    text::{excerpt::head, redact::redact_in_file, route::Route, yaml},
};

const LONGEST_YAML: usize = 400_000;

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let (key, name) = (route.get("kind"), route.get("name"));
    let mut sheet = Sheet::new(name)
        .after("Resources", Route::view("resources"))
        .after(key, Route::view("resources").with("kind", key));
    let Some(kind) = explorer.catalog().find(key) else { return sheet.note(resources::not_collected(key)) };
    let Some(entry) = kind.get(route.get("namespace"), name) else {
        return events(
            explorer,
            &kind.name,
            route.get("namespace"),
            name,
            sheet.note("This object is not in the input. It was deleted, or its namespace was not collected."),
        );
    };
    let (mut selector, mut source) = (Vec::new(), Vec::new());
    catalog::parse(&explorer.library, std::slice::from_ref(entry), |_, object, (syntax, item)| {
        sheet = conditions(
            explorer.library.path(entry.file),
            object,
            std::mem::take(&mut sheet).block(Block::Facts(facts(explorer, kind, entry, object))),
        );
        let stated = object.at("spec.selector");
        selector = catalog::pairs(stated.get("matchLabels").or(stated));
        source = folded(&as_yaml(syntax, item), &kind.name);
    });
    let sheet = events(explorer, &kind.name, &entry.namespace, name, pods(explorer, kind, entry, &selector, sheet));
    source.into_iter().fold(sheet.heading("YAML"), |sheet, code| sheet.block(Block::Code(code)))
}

fn facts(explorer: &Explorer, kind: &Kind, entry: &Entry, object: Field) -> Vec<(String, Vec<Cell>)> {
    let (metadata, path) = (object.get("metadata"), explorer.library.path(entry.file));
    let link = |kind: &str, name: Field| {
        name.string().map(|name| Cell::from(format!("{kind} {name}")).to(Route::object(kind, &entry.namespace, &name)))
    };
    let subjects =
        [format!("{}/{}", kind.name, entry.name), format!("{}/{}/{}", kind.name, entry.namespace, entry.name)];
    let findings = explorer
        .report
        .findings
        .iter()
        .filter(|finding| subjects.iter().any(|subject| finding.subjects.contains(subject)));
    let is_own = |container: &logs::Container| {
        (container.source.pod.as_ref() == Some(&entry.name)
            && container.source.namespace.as_ref() == Some(&entry.namespace))
            || (container.source.pod.is_none() && container.source.node.as_ref() == Some(&entry.name))
    };
    let request = x509::request(object.at("spec.request").text()).unwrap_or_default();
    let texts =
        |texts: Vec<String>| texts.into_iter().filter(|text| !text.is_empty()).map(Cell::from).collect::<Vec<_>>();
    let elsewhere = match &*kind.name {
        "Node" | "Machine" | "CertificateSigningRequest" => {
            Some(("Its host", Route::view("hosts").with("host", &entry.name)))
        }
        "ClusterOperator" => Some(("Its timeline", Route::view("timeline").with("operator", &entry.name))),
        "MachineConfig" => Some(("Its files, decoded", Route::view("machineconfigs").with("name", &entry.name))),
        _ => None,
    };
    let related = object.at("status.relatedObjects").items().filter(|one| one.get("resource").text() == "namespaces");
    let facts = [
        (
            "Findings",
            findings
                .map(|finding| Cell::from(&finding.title).to(Route::view("verdict").with("finding", &finding.id)))
                .collect(),
        ),
        ("Namespace", texts(vec![entry.namespace.clone()])),
        (
            "Created (UTC)",
            metadata.get("creationTimestamp").time().map(|time| Cell::time(Some(time))).into_iter().collect(),
        ),
        (
            "Owners",
            metadata
                .get("ownerReferences")
                .items()
                .filter_map(|owner| link(owner.get("kind").text(), owner.get("name")))
                .collect(),
        ),
        ("Node", link("Node", object.at("spec.nodeName").or(object.at("status.nodeRef.name"))).into_iter().collect()),
        (
            "Pods in",
            related
                .map(|one| one.get("name").text())
                .map(|name| Cell::from(name).to(Route::view("resources").with("kind", "Pod").with("namespace", name)))
                .collect(),
        ),
        ("Subject", texts([vec![request.common_name], request.organizations].concat())),
        ("Names", texts([request.dns_names, request.ip_addresses].concat())),
        (
            "Logs",
            logs::containers(&explorer.library, &entry.name).filter(is_own).map(|container| container.link()).collect(),
        ),
        ("Labels", texts(catalog::pairs(metadata.get("labels")))),
        (
            "See also",
            elsewhere
                .into_iter()
                .chain([("Its file", Route::file(path, entry.line))])
                .map(|(label, route)| Cell::from(label).to(route))
                .collect(),
        ),
    ];
    facts
        .into_iter()
        .filter(|(_, cells): &(_, Vec<Cell>)| !cells.is_empty())
        .map(|(name, cells)| (name.to_owned(), cells))
        .collect()
}

fn conditions(path: &str, object: Field, sheet: Sheet) -> Sheet {
    let row = |one: Field| {
        let (kind, status) = (one.get("type").or(one.get("phase")), Cell::from(one.get("status").text()));
        let status = if columns::is_bad(one) { status.fine_if(false) } else { status };
        vec![
            Cell::from(kind.text()).to(Route::file(path, one.get("message").or(kind).place().line)),
            status,
            Cell::time(one.get("lastTransitionTime").time()),
            one.get("reason").text().into(),
            one.get("message").text().into(),
        ]
    };
    let container = |one: Field| {
        let state = |key: &str| {
            one.get(key)
                .entries()
                .map(|(name, state)| format!("{name} {} {}", state.get("reason").text(), state.get("exitCode").text()))
                .collect::<String>()
        };
        vec![
            Cell::from(one.get("name").text()).to(Route::file(path, one.get("name").place().line)),
            one.get("ready").text().into(),
            one.get("restartCount").text().into(),
            state("state").into(),
            state("lastState").into(),
        ]
    };
    let containers =
        object.at("status.initContainerStatuses").items().chain(object.at("status.containerStatuses").items());
    sheet
        .section(
            "Conditions",
            &["Type", "Status", "Since (UTC)", "Reason", "Message"],
            object.at("status.conditions").items().map(row).collect(),
        )
        .section(
            "Containers",
            &["Name", "Ready", "Restarts", "State", "Last state"],
            containers.map(container).collect(),
        )
}

fn related(explorer: &Explorer, key: &str, heading: &str, is_related: impl Fn(&Row) -> bool, sheet: Sheet) -> Sheet {
    let Some(listing) = explorer.catalog().find(key).map(|kind| explorer.catalog().listing(&explorer.library, kind))
    else {
        return sheet;
    };
    let columns: Vec<&str> = listing.columns.iter().map(String::as_str).collect();
    let mut rows: Vec<&Row> = listing.rows.iter().filter(|row| is_related(row)).collect();
    rows.sort_by_key(|row| key == "Pod" && !row.is_unhealthy);
    sheet.section(heading, &columns, rows.into_iter().map(|row| row.cells.clone()).collect())
}

fn pods(explorer: &Explorer, kind: &Kind, entry: &Entry, selector: &[String], sheet: Sheet) -> Sheet {
    match &*kind.name {
        "Node" => related(explorer, "Pod", "Pods", |pod| pod.about.1 == entry.name, sheet),
        "Namespace" => related(explorer, "Pod", "Pods", |pod| pod.namespace == entry.name, sheet),
        _ if selector.is_empty() => sheet,
        name => {
            let (key, heading) = if name == "MachineSet" { ("Machine", "Machines") } else { ("Pod", "Pods") };
            related(
                explorer,
                key,
                heading,
                |row| row.namespace == entry.namespace && selector.iter().all(|label| row.labels.contains(label)),
                sheet,
            )
        }
    }
}

fn events(explorer: &Explorer, kind: &str, namespace: &str, name: &str, sheet: Sheet) -> Sheet {
    related(
        explorer,
        "Event",
        "Events",
        |event| {
            event.about.0 == kind && event.about.1 == name && (namespace.is_empty() || event.namespace == namespace)
        },
        sheet,
    )
}

fn as_yaml(syntax: Syntax, item: &Item) -> String {
    let text = item.as_str();
    if syntax == Syntax::Json {
        return serde_json::from_slice(text.as_bytes()).map_or_else(|_| text.to_string(), |value| yaml::write(&value));
    }
    let margin = if item.role == Role::InList { indent(item.text) + 2 } else { 0 };
    text.lines().map(|line| format!("{}\n", line.get(margin..).unwrap_or_default())).collect()
}

/// The text in pieces, with `managedFields` as one that is folded.
fn folded(text: &str, kind: &str) -> Vec<Code> {
    const KEY: &str = "\n  managedFields:\n";
    let code = |title: Option<&str>, text: &str| {
        let text = format!(
            "{}{}",
            head(text, LONGEST_YAML).trim_end(),
            if text.len() > LONGEST_YAML { "\n… The rest is in its file." } else { "" }
        );
        Code {
            title: title.map(str::to_owned),
            safe: Some(redact_in_file(&text, kind == "Secret")),
            text,
            ..Code::default()
        }
    };
    let Some((before, rest)) = text.split_once(KEY) else { return vec![code(None, text)] };
    let length: usize = rest
        .split_inclusive('\n')
        .take_while(|line| line.starts_with("  - ") || line.starts_with("   "))
        .map(str::len)
        .sum();
    vec![code(None, before), code(Some("  managedFields:"), &rest[..length]), code(None, &rest[length..])]
}
