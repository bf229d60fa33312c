//! One member to a [`Batch`]. This needs nothing of the other members, so any thread or worker can do it.

use std::{
    io::{self, BufRead, Read},
    sync::Arc,
};

use crate::{
    encoding,
    layout::route::{Content, Route, route},
    logs::Watchlist,
    objects::index::{self, Destination, ToolReport},
};
use archive::limits;
use model::{
    Layout,
    store::{Intake, Store},
};
use serde::{Deserialize, Serialize};

use super::{
    facts::{Facts, unreadable},
    member,
};

/// Parses members. It holds what is to be kept of them, which stays the same through a read.
#[derive(Clone, Serialize, Deserialize)]
pub struct Parser {
    pub watchlist: Arc<Watchlist>,
    pub intake: Arc<Intake>,
}

/// A member, with all that depends on the members before it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Task {
    pub origin: Arc<str>,
    pub path: Arc<str>,
    /// The user gave this very file, not an archive that holds it.
    pub is_picked: bool,
    /// The length of its root, if its content shows it to be of a cluster-info dump.
    pub cluster_info_root: Option<usize>,
    pub is_minikube_logs: bool,
    /// Whether the typed cluster reads it. If not, only the store does.
    pub is_typed: bool,
    pub cache_room: usize,
}

/// All that one member gave.
#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    pub task: Task,
    /// None if it is no part of its collection.
    pub facts: Option<Facts>,
    #[serde(with = "model::store::serialized::whole")]
    pub store: Store,
    pub cached_bytes: usize,
    /// Why it could not be read to its end, to complete a sentence that starts with its path.
    pub problem: Option<String>,
}

impl Task {
    pub fn route(&self) -> Route<'_> {
        let route = route(&self.path);
        match self.cluster_info_root {
            Some(root) => Route {
                layout: Layout::ClusterInfo,
                root: &self.path[..root],
                content: Content::ClusterInfo,
            },
            None if self.is_minikube_logs => Route {
                layout: Layout::MinikubeLogs,
                root: &self.path,
                content: Content::MinikubeLogs,
            },
            // Someone who gives this log alone wants it read as any other.
            None if route.content == Content::CollectorLog && self.is_picked => Route {
                layout: Layout::Loose,
                content: Content::Unknown,
                ..route
            },
            None => route,
        }
    }
}

impl Batch {
    pub fn of(task: &Task) -> Self {
        Self {
            task: task.clone(),
            ..Self::default()
        }
    }
}

impl Parser {
    /// What came before an error is in the batch all the same.
    pub fn parse(&self, task: &Task, content: &mut dyn BufRead) -> (Batch, io::Result<()>) {
        let (mut batch, mut cache_room) = (Batch::of(task), task.cache_room);
        let destination = Destination {
            store: &mut batch.store,
            intake: &self.intake,
            cache_room: &mut cache_room,
            origin: &task.origin,
            path: &task.path,
        };
        let outcome = self.read(task, content, destination, &mut batch.facts);
        batch.cached_bytes = task.cache_room - cache_room;
        (batch, outcome)
    }

    fn read(
        &self,
        task: &Task,
        content: &mut dyn BufRead,
        mut destination: Destination,
        facts: &mut Option<Facts>,
    ) -> io::Result<()> {
        let (route, report) = (task.route(), ToolReport::at(&task.path, &self.intake));
        let mut report_text = Vec::new();
        if let Some(report) = report {
            content
                .take(limits::DOCUMENT as u64)
                .read_to_end(&mut report_text)?;
            let mut text = Vec::new();
            encoding::as_utf8(&mut report_text.as_slice(), |decoded| {
                decoded.read_to_end(&mut text)
            })?;
            if report.index(&model::text::lossy(&text), &mut destination) {
                facts
                    .get_or_insert_default()
                    .count_file(route.layout, text.len() as u64);
                return Ok(());
            }
            // In a gather's own folders for these reports, no other file has such a name.
            if route.content == Content::Skip
                && ["monitoring/", "etcd_info/"]
                    .iter()
                    .any(|folder| task.path[route.root.len()..].starts_with(folder))
            {
                let problem = if text.trim_ascii().is_empty() {
                    "is empty: the command that wrote it failed"
                } else {
                    "is cut short, or holds an error in place of the answer"
                };
                facts
                    .get_or_insert_default()
                    .gaps
                    .push(unreadable(&task.path, problem));
                return Ok(());
            }
        }
        let mut replayed = report_text.as_slice();
        let content: &mut dyn BufRead = if report.is_some() {
            &mut replayed
        } else {
            content
        };
        if task.is_typed {
            return member::read(
                facts.get_or_insert_default(),
                destination,
                route,
                content,
                &self.watchlist,
                task.is_picked,
            );
        }
        if index::is_worth_indexing(&task.path, &route, &self.intake) {
            member::index(facts, destination, &route, content)?;
        }
        Ok(())
    }
}
