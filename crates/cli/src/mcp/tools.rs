//! The tools that an assistant is offered. Each is a question of the command line, with fewer knobs.

use std::{collections::BTreeSet, sync::Arc};

use archive::lines;
use model::{store::Stored, text::words};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;
use session::query::{matcher::Matcher, safe_lines};

use super::brief;
use crate::ask::{
    Ask, Session,
    describe::Describe,
    events::Events,
    get::{Extras, Get},
    grep::Grep,
    kinds::Kinds,
    logs::Logs,
    select::{Selection, Within},
    show::{Show, View},
};

const WIDEST_MATCH: usize = 400;

pub(super) fn all() -> Vec<Tool> {
    vec![
        tool::<Verdict>(
            "verdict",
            "The root causes, the chain from each to its symptoms, the lines that prove \
                them, the next steps, and what was not collected. Call this first.",
        ),
        tool::<GetTool>(
            "get",
            "Lists objects as `oc get` does, each with the file and line that it was \
                read from. Without a kind, lists the kinds that were collected.",
        ),
        tool::<DescribeTool>(
            "describe",
            "One object as `oc describe` shows it, with its events, what is related to it, and the findings about it.",
        ),
        tool::<EventsTool>("events", "Kubernetes events, the oldest first."),
        tool::<LogsTool>(
            "logs",
            "The end of the log of a pod or a workload, or of a Node's journals, with line numbers.",
        ),
        tool::<Search>(
            "search",
            "Finds the lines that match in every file of the gather, logs and YAML alike, with path and line number.",
        ),
        tool::<Read>(
            "read",
            "Lines of one file of the gather, to see what stands around a line that another answer cited.",
        ),
        tool::<ShowTool>(
            "show",
            "A prepared view: hosts and their CSRs, the operators' timeline, etcd, alerts, \
                certificates, API load, recent changes, MachineConfigs and more.",
        ),
    ]
}

fn tool<T: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
    let mut tool = Tool::new(name, description, JsonObject::new()).with_input_schema::<T>();
    let offset = json!({"type": "integer", "minimum": 0, "description": "Lines to skip, as an answer that was cut gives it"});
    Arc::make_mut(&mut tool.input_schema)
        .entry("properties")
        .or_insert_with(|| json!({}))["offset"] = offset;
    tool.annotate(
        ToolAnnotations::new()
            .read_only(true)
            .destructive(false)
            .idempotent(true)
            .open_world(false),
    )
}

/// Arguments that do not fit become a question that says so.
pub(super) fn question(tool: &str, arguments: JsonObject) -> Box<dyn Ask> {
    fn parsed<T: Ask + DeserializeOwned + 'static>(arguments: JsonObject) -> Box<dyn Ask> {
        match serde_json::from_value::<T>(arguments.into()) {
            Ok(question) => Box::new(question),
            Err(mistake) => Box::new(Unfit(mistake.to_string())),
        }
    }
    match tool {
        "get" => parsed::<GetTool>(arguments),
        "describe" => parsed::<DescribeTool>(arguments),
        "events" => parsed::<EventsTool>(arguments),
        "logs" => parsed::<LogsTool>(arguments),
        "search" => parsed::<Search>(arguments),
        "read" => parsed::<Read>(arguments),
        "show" => parsed::<ShowTool>(arguments),
        _ => parsed::<Verdict>(arguments),
    }
}

struct Unfit(String);

impl Ask for Unfit {
    fn ask(&self, _: &mut Session) -> Result<(), String> {
        Err(format!("The arguments do not fit: {}.", self.0))
    }
}

/// Without a namespace, all of them.
fn within(namespace: Option<&String>) -> Within {
    Within {
        namespace: namespace.cloned().unwrap_or_default(),
        all_namespaces: namespace.is_none(),
    }
}

/// The namespace that was given, or else the only one that has such an object.
fn home(
    session: &Session,
    kind: &str,
    name: &str,
    namespace: Option<&String>,
) -> Result<String, String> {
    let objects = session.explorer.objects();
    let resources: Vec<_> = kind
        .split(',')
        .flat_map(|word| objects.resources_called(word))
        .collect();
    let all = resources
        .iter()
        .flat_map(|resource| objects.all(&resource.kind));
    let mut homes: Vec<&str> = all
        .filter(|object| object.name() == name)
        .map(Stored::namespace)
        .collect();
    homes.dedup();
    match (namespace, &homes[..]) {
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

fn one(
    session: &Session,
    kind: &str,
    name: &str,
    namespace: Option<&String>,
) -> Result<Selection, String> {
    let within = within(Some(&home(session, kind, name, namespace)?));
    Ok(Selection {
        words: vec![kind.to_owned(), name.to_owned()],
        within,
        selector: None,
        field_selector: None,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Verdict {}

impl Ask for Verdict {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        session.out.write(&brief::render(session.explorer.report()));
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetTool {
    /// As for oc: pods, co, machines.machine.openshift.io, or several joined by commas
    kind: Option<String>,
    name: Option<String>,
    /// All of them if left out
    namespace: Option<String>,
    /// Such as app=cart,tier in (web,data)
    labels: Option<String>,
    /// Any fields, such as status.phase!=Running,spec.nodeName=worker-0
    fields: Option<String>,
    /// wide, name, yaml, json, jsonpath=TEMPLATE or custom-columns=NAME:PATH,... A table if left out
    output: Option<String>,
    /// Such as .metadata.creationTimestamp
    sort_by: Option<String>,
}

impl Ask for GetTool {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        let Some(kind) = &self.kind else {
            return Kinds::default().ask(session);
        };
        let selection = match kind
            .split_once('/')
            .or(self.name.as_deref().map(|name| (&**kind, name)))
        {
            Some((kind, name)) => Selection {
                selector: self.labels.clone(),
                field_selector: self.fields.clone(),
                ..one(session, kind, name, self.namespace.as_ref())?
            },
            None => Selection {
                words: vec![kind.clone()],
                within: within(self.namespace.as_ref()),
                selector: self.labels.clone(),
                field_selector: self.fields.clone(),
            },
        };
        Get {
            selection,
            output: self.output.clone(),
            sort_by: self.sort_by.clone(),
            extras: Extras::default(),
        }
        .ask(session)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DescribeTool {
    /// As for oc: pod, node, co
    kind: String,
    name: String,
    /// Needed only if several namespaces have that name
    namespace: Option<String>,
}

impl Ask for DescribeTool {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        Describe {
            selection: one(session, &self.kind, &self.name, self.namespace.as_ref())?,
            show_events: true,
        }
        .ask(session)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EventsTool {
    /// All of them if left out
    namespace: Option<String>,
    /// Only those about this object, as KIND/NAME
    about: Option<String>,
    #[serde(default)]
    only_warnings: bool,
}

impl Ask for EventsTool {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        let types = self
            .only_warnings
            .then(|| "Warning".to_owned())
            .into_iter()
            .collect();
        Events {
            within: within(self.namespace.as_ref()),
            about: self.about.clone(),
            types,
            output: None,
            no_headers: false,
        }
        .ask(session)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LogsTool {
    /// A pod's name, a workload such as deployment/cart, or node/NAME
    target: String,
    /// Needed only if several namespaces have that name
    namespace: Option<String>,
    /// A pod's container, or a Node's unit such as kubelet
    container: Option<String>,
    /// The run before the last restart
    #[serde(default)]
    previous: bool,
    /// Only warnings and errors
    #[serde(default)]
    only_problems: bool,
    /// Such as 2025-03-10T09:41:00Z
    since_time: Option<String>,
    until_time: Option<String>,
    /// How many of the last lines. 50 if left out, and -1 for all
    tail: Option<i64>,
}

impl Ask for LogsTool {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        let (kind, name) = self.target.split_once('/').unwrap_or(("pod", &self.target));
        // A log may have been collected without its pod.
        let sources = session
            .explorer
            .library
            .logs(name)
            .filter(|(_, source)| kind == "pod" && source.pod.as_deref() == Some(name));
        let mut homes: BTreeSet<String> =
            sources.filter_map(|(_, source)| source.namespace).collect();
        let of_its_log = homes.pop_first().filter(|_| homes.is_empty());
        let logs = Logs {
            target: Some(self.target.clone()),
            namespace: home(
                session,
                kind,
                name,
                self.namespace.as_ref().or(of_its_log.as_ref()),
            )?,
            container: self.container.clone(),
            previous: self.previous,
            level: self.only_problems.then(|| "warning".to_owned()),
            since_time: self.since_time.clone(),
            until_time: self.until_time.clone(),
            tail: self.tail.or(Some(50)),
            ..Logs::default()
        };
        logs.ask(session)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// A regular expression that ignores case. One that is not valid is taken as plain text
    pattern: String,
    /// Only the files that have this in their path, such as a namespace or a pod. * stands for any text
    path: Option<String>,
    /// The most lines to give of one file. 5 if left out
    per_file: Option<u64>,
    /// Give only how many lines match in each file
    #[serde(default)]
    count: bool,
}

impl Ask for Search {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        let most = self.per_file.unwrap_or(5);
        let grep = Grep {
            pattern: self.pattern.clone(),
            paths: self.path.iter().cloned().collect(),
            ignore_case: true,
            fixed_strings: Matcher::exact(&self.pattern, true).is_err(),
            count: self.count,
            max_count: (!self.count).then_some(most),
            max_columns: Some(WIDEST_MATCH),
            ..Grep::default()
        };
        grep.ask(session)?;
        if !self.count {
            session
                .out
                .note(&format!("[Of each file, only the first {most} matches are given. count=true counts them all.]"));
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    /// As another answer cites it, or its end
    path: String,
    /// The first line to give. 1 if left out
    line: Option<u64>,
    /// How many. 40 if left out
    lines: Option<u16>,
}

impl Ask for Read {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        let (library, end) = (&session.explorer.library, self.path.trim_start_matches('…'));
        let fitting: Vec<usize> = library
            .paths()
            .filter(|(_, path)| path.ends_with(end))
            .map(|(file, _)| file)
            .collect();
        let file = match (library.find(end), &fitting[..]) {
            (Some(file), _) | (None, &[file]) => file,
            (None, []) => {
                return Err(
                    "The gather has no such file. Only its own files can be read.".to_owned(),
                );
            }
            (None, several) => {
                return Err(format!(
                    "{} files end so. Give more of the path.",
                    several.len()
                ));
            }
        };
        let first = self.line.unwrap_or(1).max(1);
        let (wanted, path) = (
            first..first.saturating_add(self.lines.unwrap_or(40).into()),
            library.path(file),
        );
        library.read_near(file, first - 1, &mut |mut number, content| {
            // The library notes an error.
            let _ = lines::blocks_while(content, |block| {
                for range in safe_lines::ranges(block) {
                    number += 1;
                    if wanted.contains(&number) {
                        session.out.line(&format!(
                            "{path}:{number}:{}",
                            safe_lines::masked(path, block, range)
                        ));
                    }
                }
                number < wanted.end
            });
        });
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ShowTool {
    view: View,
    /// What the view is to be about, or for moment the first time
    name: Option<String>,
    /// The MachineConfig to compare with, or for moment the last time
    second_name: Option<String>,
    /// Only the rows that have all these words
    filter: Option<String>,
}

impl Ask for ShowTool {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        let names = self.name.iter().chain(&self.second_name).cloned().collect();
        Show {
            view: self.view,
            names,
            filter: self.filter.clone(),
            json: false,
            output: None,
        }
        .ask(session)
    }
}
