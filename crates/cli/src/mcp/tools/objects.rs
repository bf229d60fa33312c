//! The tools about objects and views: `get`, `describe`, `events` and `show`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::lookup::{selection_of, within};
use crate::ask::{
    context::{Ask, Context},
    describe::Describe,
    events::Events,
    get::{Extras, Get},
    kinds::Kinds,
    select::Selection,
    show::{Show, View},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GetTool {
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
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let Some(kind) = &self.kind else {
            return Kinds::default().ask(context);
        };
        let selection = match kind
            .split_once('/')
            .or(self.name.as_deref().map(|name| (&**kind, name)))
        {
            Some((kind, name)) => Selection {
                selector: self.labels.clone(),
                field_selector: self.fields.clone(),
                ..selection_of(context, kind, name, self.namespace.as_ref())?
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
        .ask(context)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DescribeTool {
    /// As for oc: pod, node, co
    kind: String,
    name: String,
    /// Needed only if several namespaces have that name
    namespace: Option<String>,
}

impl Ask for DescribeTool {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        Describe {
            selection: selection_of(context, &self.kind, &self.name, self.namespace.as_ref())?,
            show_events: true,
        }
        .ask(context)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EventsTool {
    /// All of them if left out
    namespace: Option<String>,
    /// Only those about this object, as KIND/NAME
    about: Option<String>,
    #[serde(default)]
    only_warnings: bool,
}

impl Ask for EventsTool {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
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
        .ask(context)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ShowTool {
    view: View,
    /// What the view is to be about, or for moment the first time
    name: Option<String>,
    /// The MachineConfig to compare with, or for moment the last time
    second_name: Option<String>,
    /// Only the rows that have all these words
    filter: Option<String>,
}

impl Ask for ShowTool {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let names = self.name.iter().chain(&self.second_name).cloned().collect();
        Show {
            view: self.view,
            names,
            filter: self.filter.clone(),
            json: false,
            output: None,
        }
        .ask(context)
    }
}
