//! Takes saved reports, links and signature packs out of the input, however they were packed, so that none is read as a log.

use std::{
    io::{self, BufRead, Read},
    sync::Arc,
};

use archive::{Visitor, peek::Peeked, waiting::Pending};
use diagnose::signatures::Signatures;
use import::layout::graph_data::{self, GraphData};
use import::{
    encoding,
    layout::{
        prow,
        route::{Content, route},
    },
};
use model::text::{lossy, route::Route};
use report::{Failure, Report, permalink, saved};

use crate::packs;

/// Of the reports in one read, only so many are opened, since each is held in memory.
const MOST_OPENED: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    SavedReport,
    Link,
}

/// A report that someone passed on.
pub struct Received {
    pub origin: String,
    pub path: String,
    pub form: Form,
    /// None if too many came before it.
    pub opened: Option<Result<Report, Failure>>,
}

impl Received {
    /// Why it was not opened beside other input, to complete a sentence that starts with its path.
    pub fn problem(&self) -> &'static str {
        match self.form {
            Form::SavedReport => "is a saved report, which opens only by itself",
            Form::Link => "holds a link to a summary, which opens only by itself",
        }
    }
}

/// The summary in the value of a link's `share`.
pub fn open_link(summary: &str) -> Result<Report, Failure> {
    permalink::decode(summary).map_err(|problem| {
        Failure::new(
            problem,
            "Ask for the link again, or open the gather itself.",
        )
    })
}

/// Keeps saved reports, links, graph data and a Prow run's records, and passes every other file on to the importer.
pub struct Interceptor<'s> {
    pub importer: &'s mut dyn Visitor,
    pub origin: &'s str,
    pub received: &'s mut Vec<Received>,
    pub runs: &'s mut prow::Runs,
    pub graph_data: &'s mut GraphData,
    pub signatures: &'s Signatures,
}

impl Visitor for Interceptor<'_> {
    fn wants(&mut self, path: &str, size: Option<u64>) -> bool {
        let is_for_the_importer =
            !prow::is_record(path) && !self.graph_data.holds(self.origin, path);
        prow::concerns(path)
            || graph_data::concerns(path)
            || (is_for_the_importer && self.importer.wants(path, size))
    }

    fn file<'s>(
        &'s mut self,
        path: &'s Arc<str>,
        content: &'s mut dyn BufRead,
    ) -> Pending<'s, io::Result<()>> {
        Box::pin(self.intercept(path, content))
    }

    fn unreadable(&mut self, path: &str, problem: &str) {
        self.importer.unreadable(path, problem);
    }
}

impl Interceptor<'_> {
    async fn intercept(&mut self, path: &Arc<str>, content: &mut dyn BufRead) -> io::Result<()> {
        if prow::concerns(path) {
            let mut start = Vec::new();
            let outcome = content.take(prow::LARGEST).read_to_end(&mut start);
            self.runs.take(path, &lossy(&start));
            if prow::is_record(path) {
                return outcome.map(drop);
            }
            return self
                .importer
                .file(path, &mut start.as_slice().chain(content))
                .await
                .and(outcome.map(drop));
        }
        if graph_data::concerns(path) {
            let mut start = Vec::new();
            content.take(graph_data::LARGEST).read_to_end(&mut start)?;
            if self
                .graph_data
                .take(self.origin, path, &text_of(&mut start.as_slice())?)
                || !self.importer.wants(path, None)
            {
                return Ok(());
            }
            return self
                .importer
                .file(path, &mut start.as_slice().chain(content))
                .await;
        }
        if route(path).content != Content::Unknown {
            return self.importer.file(path, content).await;
        }
        let mut content = Peeked::new(content, saved::HEAD);
        let head = text_of(&mut content.head())?;
        let has_room = self.received.len() < MOST_OPENED;
        let (form, opened) = if saved::is_start_of_one(&head) {
            let text = has_room.then(|| text_of(&mut content)).transpose()?;
            (Form::SavedReport, text.map(|text| saved::open(path, &text)))
        } else if let Some(link) = Route::of_link(&head) {
            (
                Form::Link,
                has_room.then(|| open_link(link.get(Route::SHARE))),
            )
        } else if packs::is_pack(path, &head) {
            if let Some(problem) = packs::problem(&text_of(&mut content)?, self.signatures) {
                self.importer.unreadable(path, &problem);
            }
            return Ok(());
        } else {
            return self.importer.file(path, &mut content).await;
        };
        self.received.push(Received {
            origin: self.origin.to_owned(),
            path: path.to_string(),
            form,
            opened,
        });
        Ok(())
    }
}

fn text_of(content: &mut dyn BufRead) -> io::Result<String> {
    let mut bytes = Vec::new();
    encoding::as_utf8(content, |text| {
        text.take(saved::LARGEST + 1).read_to_end(&mut bytes)
    })?;
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| lossy(error.as_bytes()).into_owned()))
}
