//! The tools that give lines of files: `logs`, `search` and `read`.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use session::query::matcher::Matcher;

use super::lookup::namespace_of;
use crate::ask::{
    context::{Ask, Context},
    grep::Grep,
    logs::Logs,
};

const WIDEST_MATCH: usize = 400;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct LogsTool {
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
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let (kind, name) = self.target.split_once('/').unwrap_or(("pod", &self.target));
        // A log may have been collected without its pod.
        let sources = context
            .explorer
            .library
            .logs(name)
            .filter(|(_, source)| kind == "pod" && source.pod.as_deref() == Some(name));
        let mut namespaces: BTreeSet<String> =
            sources.filter_map(|(_, source)| source.namespace).collect();
        let of_its_log = if namespaces.len() == 1 {
            namespaces.pop_first()
        } else {
            None
        };
        let logs = Logs {
            target: Some(self.target.clone()),
            namespace: namespace_of(
                context,
                kind,
                name,
                self.namespace.as_ref().or(of_its_log.as_ref()),
            )?,
            container: self.container.clone(),
            previous: self.previous,
            level: self.only_problems.then(|| "warning".to_owned()),
            period: crate::ask::period::Period {
                since: None,
                since_time: self.since_time.clone(),
                until_time: self.until_time.clone(),
            },
            tail: self.tail.or(Some(50)),
            ..Logs::default()
        };
        logs.ask(context)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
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
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let most = self.per_file.unwrap_or(5);
        let grep = Grep {
            pattern: Some(self.pattern.clone()),
            paths: self.path.iter().cloned().collect(),
            ignore_case: true,
            fixed_strings: Matcher::exact(&self.pattern, true).is_err(),
            count: self.count,
            max_count: (!self.count).then_some(most),
            max_columns: Some(WIDEST_MATCH),
            ..Grep::default()
        };
        grep.ask(context)?;
        if !self.count && !context.out.has_failed() {
            context
                .out
                .note(&format!("[Of each file, only the first {most} matches are given. count=true counts them all.]"));
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Read {
    /// As another answer cites it, or its end
    path: String,
    /// The first line to give. 1 if left out
    line: Option<u64>,
    /// How many. 40 if left out
    lines: Option<u16>,
}

impl Ask for Read {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let first = self.line.unwrap_or(1).max(1);
        let lines = first..=first.saturating_add(self.lines.unwrap_or(40).into()) - 1;
        crate::ask::cat::Cat {
            path: self.path.clone(),
            lines: Some(lines),
        }
        .ask(context)
    }
}
