//! The tools that an assistant is offered. Each is a question of the command line, with fewer knobs.

mod files;
mod lookup;
mod objects;
mod verdict;

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::ask::context::{Ask, Context};
use files::{LogsTool, Read, Search};
use objects::{DescribeTool, EventsTool, GetTool, ShowTool};
use verdict::Verdict;

pub(super) fn all() -> Vec<Tool> {
    vec![
        tool::<Verdict>(
            "verdict",
            "The root causes, the chain from each to its symptoms, the lines that prove \
                them, the next steps, and what was not collected. Call this first.",
        ),
        tool::<verdict::Why>(
            "why",
            "What happened to one object, at one time, or to cause a symptom, and why. It also knows faults that are over.",
        ),
        tool::<verdict::Review>(
            "review",
            "What is risky though nothing fails: support, resilience, capacity and access, the worst first.",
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
            Err(error) => Box::new(InvalidArguments(error.to_string())),
        }
    }
    match tool {
        "why" => parsed::<verdict::Why>(arguments),
        "review" => parsed::<verdict::Review>(arguments),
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

struct InvalidArguments(String);

impl Ask for InvalidArguments {
    fn ask(&self, _: &mut Context) -> Result<(), String> {
        Err(format!("The arguments do not fit: {}.", self.0))
    }
}
