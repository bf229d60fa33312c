//! All that the user gave, in order. A new worker that reads it again comes to the same clusters.

use std::collections::BTreeSet;

use model::text::part_names::are_siblings;
use model::text::words::list;
use report::{
    messages::{Arrangement, Given, Request},
    runs::names,
};

use crate::browser::{client::Client, files::Batch};

#[derive(Clone, PartialEq)]
pub(super) enum Read {
    /// With the name of the gather that was open when they were given.
    Files(Batch, Option<String>),
    /// Files of which the user has said that they are many runs.
    Runs(Batch),
    Example,
    Link(String),
}

impl Read {
    pub(super) fn batch(&self) -> Option<&Batch> {
        if let Self::Files(batch, _) | Self::Runs(batch) = self {
            Some(batch)
        } else {
            None
        }
    }

    fn batch_mut(&mut self) -> Option<&mut Batch> {
        if let Self::Files(batch, _) = self {
            Some(batch)
        } else {
            None
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Reads {
    pub all: Vec<Read>,
    pub arrangement: Arrangement,
}

impl Reads {
    pub(super) fn are_files(&self) -> bool {
        matches!(self.all.first(), Some(Read::Files(..)))
    }

    /// The files of all reads under names of their own, without those that were removed or are copies of `inputs`.
    pub(super) fn as_runs(&self, inputs: &[Given]) -> Batch {
        let batches: Vec<&Batch> = self.all.iter().filter_map(Read::batch).collect();
        let copies: Vec<&String> = inputs.iter().flat_map(|input| &input.copies).collect();
        joined(&batches).those(|path| {
            let top = names::top(path);
            !self.arrangement.left_out.contains(top) && copies.iter().all(|copy| *copy != top)
        })
    }

    pub(super) fn size_from(&self, first: usize) -> u64 {
        self.all[first..]
            .iter()
            .filter_map(Read::batch)
            .map(Batch::size)
            .sum()
    }

    pub(super) fn names_from(&self, first: usize) -> String {
        let paths = self.all[first..]
            .iter()
            .filter_map(Read::batch)
            .flat_map(|batch| &batch.names);
        let tops: BTreeSet<&str> = paths
            .filter_map(|path| path.split('/').find(|part| !part.is_empty()))
            .collect();
        list(&Vec::from_iter(tops), 3)
    }

    /// Moves into `batch` the other parts of its archives, which were dropped before. Returns whether there were any.
    pub(super) fn gather_parts(&mut self, spare: &mut Batch, batch: &mut Batch) -> bool {
        let names = batch.names.clone();
        let is_sibling = |old: &str| {
            names.iter().all(|new| new != old) && names.iter().any(|new| are_siblings(old, new))
        };
        for old in self
            .all
            .iter_mut()
            .filter_map(Read::batch_mut)
            .chain([spare])
        {
            let siblings = old.those(is_sibling);
            *old = old.those(|name| !is_sibling(name));
            batch.names.extend(siblings.names);
            batch.files.extend(siblings.files);
        }
        batch.names.len() > names.len()
    }

    /// Keeps of one read only the files whose names pass the test.
    pub(super) fn keep_of(&mut self, read: usize, test: impl Fn(&str) -> bool) {
        let Some(batch) = self.all.get_mut(read).and_then(Read::batch_mut) else {
            return;
        };
        *batch = batch.those(test);
        if batch.files.is_empty() {
            self.all.remove(read);
        }
    }

    /// Gives the worker the reads from `first` on.
    pub(super) fn send(&self, client: &Client, first: usize) {
        // Packs decide what is kept of a log, so no long read may come before they are found.
        for (read, batch) in self
            .all
            .iter()
            .enumerate()
            .skip(first)
            .filter_map(|(at, read)| Some((at, read.batch()?)))
        {
            let loose = batch.those(|name| !name.contains('/') || name.ends_with(".toml"));
            client.send(
                &Request::FindPacks {
                    read,
                    names: loose.names,
                },
                &loose.files,
            );
        }
        client.send(&Request::Arrange(self.arrangement.clone()), &[]);
        for read in &self.all[first..] {
            match read {
                Read::Files(batch, joins) => client.send(
                    &Request::Read {
                        names: batch.names.clone(),
                        joins: joins.clone(),
                    },
                    &batch.files,
                ),
                Read::Runs(batch) => {
                    client.send(&Request::ReadRuns(batch.names.clone()), &batch.files)
                }
                Read::Example => client.send(&Request::ReadExample, &[]),
                Read::Link(link) => client.send(&Request::ReadLink(link.clone()), &[]),
            }
        }
    }
}

fn joined(batches: &[&Batch]) -> Batch {
    Batch {
        names: names::distinct(batches.iter().map(|batch| &batch.names[..])),
        files: batches
            .iter()
            .flat_map(|batch| batch.files.clone())
            .collect(),
    }
}

/// The files of `runs` with those of `added` beside them. None unless those are named as saved reports are.
pub(super) fn with_reports(runs: &Batch, added: &Batch) -> Option<Batch> {
    let is_report = |name: &String| name.ends_with(".json") && !name.contains('/');
    added.names.iter().all(is_report).then(|| {
        let folder = names::shared_folder(&runs.names);
        let runs = Batch {
            names: runs
                .names
                .iter()
                .map(|name| name[folder..].to_owned())
                .collect(),
            files: runs.files.clone(),
        };
        joined(&[&runs, added])
    })
}
