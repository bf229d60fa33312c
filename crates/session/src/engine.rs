//! From inputs to a report: the one entry point of the page and the command line.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    io::Read,
    sync::Arc,
};

use archive::{
    self, Visitor,
    input::{Input, Joined},
    listing, parts, sniff,
    volume::Volume,
    waiting::at_once,
};
use diagnose::{Case, diagnose, join::workloads::Topology, signatures::Signatures};
use import::{
    Gather, Importer, Watchlist,
    layout::{origin::unique_name, prow},
    pipeline::{
        dispatch::Pipeline,
        pool::{NoWorkers, WorkerPool},
    },
};
use model::{Layout, text::excerpt::clip};
use report::{Certainty, Failure, Finding, Focus, Report, Selection, messages::Provisional};

use crate::{
    build,
    explore::{Library, Scope},
    received::{Received, Sieve},
    saved_cases::SavedCases,
};

/// What a read is lent, and whom it tells.
pub struct ReadContext<'m> {
    pub pool: &'m mut dyn WorkerPool,
    pub progress: &'m dyn Fn(u64),
    pub on_merged: &'m dyn Fn(SoFar),
}

impl<'m> ReadContext<'m> {
    /// For a read that no one looks at before it ends.
    pub fn new(pool: &'m mut dyn WorkerPool, progress: &'m dyn Fn(u64)) -> Self {
        Self {
            pool,
            progress,
            on_merged: &|_| {},
        }
    }
}

/// A read that is under way.
pub struct SoFar<'s> {
    importer: &'s Importer,
    signatures: &'s Signatures,
}

impl SoFar<'_> {
    pub fn provisional(&self) -> Option<Provisional> {
        let Gather { cluster, store, .. } = &self.importer.glimpse()?;
        // Without the version or a Node, there is no cluster to speak of yet.
        if cluster.version().is_none() && cluster.nodes.is_empty() {
            return None;
        }
        let findings = diagnose(&Case::new(cluster, store, self.signatures));
        let worded = |root: Finding| match root.certainty {
            Certainty::Symptom => format!("{} (no cause yet)", root.title),
            _ => root.title,
        };
        let suspects = findings
            .into_iter()
            .filter(Finding::is_root_cause)
            .take(3)
            .map(worded);
        Some(Provisional {
            cluster: build::facts(cluster, store).phrases(),
            suspects: suspects.collect(),
        })
    }
}

pub struct Engine {
    signatures: Signatures,
    importer: Importer,
    /// The unique names of all files, folders and pastes that were given, and of those of the last read.
    origins: BTreeSet<String>,
    last_origins: BTreeSet<String>,
    /// Origins that are not read. They keep their names, so that the others do too.
    left_out: BTreeSet<String>,
    /// The saved report or link that was all of the last read.
    received: Option<Received>,
    /// The name of the gather that was last reported.
    reported: String,
    scope: Scope,
    runs: prow::Runs,
    saved_cases: SavedCases,
    pub focus: Focus,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Signatures::built_in())
    }
}

impl Engine {
    pub fn new(signatures: Signatures) -> Self {
        let importer = Importer::new(
            Watchlist::new(signatures.telling_fragments()),
            diagnose::intake(&signatures),
        );
        Self {
            signatures,
            importer,
            origins: BTreeSet::new(),
            last_origins: BTreeSet::new(),
            left_out: BTreeSet::new(),
            received: None,
            reported: String::new(),
            scope: Scope::default(),
            runs: prow::Runs::default(),
            saved_cases: SavedCases::default(),
            focus: Focus::default(),
        }
    }

    /// Adds `inputs` to what was read before. `progress` is told each time more of their bytes are done.
    ///
    /// Of two copies of an object that are otherwise equal in rank, the one of the later call counts. A name that is
    /// taken gets a number, as in `out.txt (2)`. A saved report or a link that is given alone becomes the report.
    pub fn read(&mut self, inputs: &[Input], progress: &dyn Fn(u64)) {
        at_once(self.read_with(ReadContext::new(&mut NoWorkers, progress), inputs, None));
    }

    /// The same, and notes in `library` how to read every file again.
    pub fn read_into<'a>(
        &mut self,
        library: &mut Library<'a>,
        inputs: &[Input<'a>],
        progress: &dyn Fn(u64),
    ) {
        at_once(self.read_with(
            ReadContext::new(&mut NoWorkers, progress),
            inputs,
            Some(library),
        ));
    }

    /// Either of them, with helpers.
    pub async fn read_with<'a>(
        &mut self,
        context: ReadContext<'_>,
        inputs: &[Input<'a>],
        mut library: Option<&mut Library<'a>>,
    ) {
        let ReadContext {
            pool,
            progress,
            on_merged,
        } = context;
        let names: Vec<&str> = inputs.iter().map(|input| &*input.name).collect();
        let head = |index: usize| {
            let mut head = Vec::new();
            // A file that cannot be opened is reported when it is read.
            let _ = (inputs[index].open)(0)
                .and_then(|file| file.take(sniff::HEAD as u64).read_to_end(&mut head));
            head
        };
        let mut folders: BTreeMap<String, String> = BTreeMap::new();
        let mut received = Vec::new();
        self.last_origins.clear();
        self.importer.index_all(library.is_some());
        self.importer.next_round();
        let (parser, signatures) = (self.importer.parser(), &self.signatures);
        let on_merged = |importer: &Importer| {
            on_merged(SoFar {
                importer,
                signatures,
            })
        };
        let mut pipeline = Pipeline::new(&mut self.importer, &parser, pool, &on_merged);
        let mut new_origin = |name: &str| {
            // Two files may have one name.
            let origin = unique_name(name, |origin| self.origins.contains(origin));
            self.origins.insert(origin.clone());
            self.last_origins.insert(origin.clone());
            origin
        };
        for whole in parts::assemble(&names, head) {
            let folder = whole.name.split_once('/').map(|(folder, _)| folder);
            let origin = match folder {
                Some(folder) => folders
                    .entry(folder.to_owned())
                    .or_insert_with(|| new_origin(folder))
                    .clone(),
                None => new_origin(&whole.name),
            };
            let path = origin.clone() + folder.map_or("", |folder| &whole.name[folder.len()..]);
            let parts: Vec<Input> = whole
                .parts
                .iter()
                .map(|&index| inputs[index].clone())
                .collect();
            let (in_folder, size) = (
                folder.is_some(),
                parts.iter().map(|part| part.size).sum::<u64>(),
            );
            if self.left_out.contains(&origin) {
                progress(size);
                continue;
            }
            pipeline.importer.start(&origin, &path);
            whole
                .problem
                .iter()
                .for_each(|problem| pipeline.unreadable(&path, problem));
            if parts.is_empty() {
                continue;
            }
            let (mut stream, index) = (Joined::new(&parts, 0, progress), RefCell::default());
            let mut sieve = Sieve {
                importer: &mut pipeline,
                origin: &origin,
                received: &mut received,
                runs: &mut self.runs,
            };
            if !in_folder || sieve.wants(&path, None) {
                archive::walk(
                    &path,
                    in_folder,
                    &mut stream,
                    &mut sieve,
                    library.is_some().then_some(&index),
                )
                .await;
            } else if library.is_some() {
                index.replace(listing::index_of_unwanted(&path, size, &mut stream));
            }
            progress(size.saturating_sub(stream.done));
            if let Some(library) = library.as_mut() {
                library.add(
                    origin,
                    Volume::new(path, in_folder, parts, index.into_inner()),
                );
            }
        }
        pipeline.settle().await;
        drop(pipeline);
        self.received = self.only_one_of(received);
    }

    /// The saved report or link, if the last read gave nothing else. Otherwise each becomes a gap.
    fn only_one_of(&mut self, mut received: Vec<Received>) -> Option<Received> {
        let gave_facts = |origin: &String| self.importer.layouts_of(origin).next().is_some();
        if received.len() == 1 && !self.last_origins.iter().any(gave_facts) {
            return received.pop();
        }
        for one in received {
            if let Some(Ok(worked)) = one
                .opened
                .as_ref()
                .filter(|opened| opened.as_ref().is_ok_and(|report| !report.notes.is_empty()))
            {
                self.saved_cases.add(&one.path, worked);
                continue;
            }
            // Nothing is missing from a gather that has its own report beside it.
            if self
                .importer
                .layouts_of(&one.origin)
                .all(|layout| layout == Layout::Loose)
            {
                self.importer.charge(&one.origin, &one.path, one.problem());
            }
        }
        None
    }

    /// The verdict on these alone. Making an engine takes longer than a small run does, so one serves many.
    pub async fn report_afresh(
        &mut self,
        context: ReadContext<'_>,
        inputs: &[Input<'_>],
    ) -> Result<Report, Failure> {
        self.clear();
        self.read_with(context, inputs, None).await;
        let report = self.report(&Selection::Newest);
        self.clear();
        report
    }

    /// Forgets all that was read, and keeps the signatures.
    pub fn clear(&mut self) {
        self.importer.clear();
        self.scope = Scope::default();
        self.origins.clear();
        self.saved_cases = SavedCases::default();
        self.runs = prow::Runs::default();
        self.received = None;
    }

    /// The report on one cluster, which files that are read later and name no cluster will join.
    pub fn report(&mut self, selection: &Selection) -> Result<Report, Failure> {
        let received = self.received.as_ref().and_then(|one| one.opened.as_ref());
        if let Some(received) = received.filter(|_| *selection == Selection::LastRead) {
            return received.clone();
        }
        let Self {
            importer,
            signatures,
            last_origins,
            reported,
            scope,
            focus,
            ..
        } = self;
        // Its store is about to grow, and would have to be copied while it is shared.
        scope.store = Arc::default();
        let reported_on = importer.with_gathers(|importer, gathers| {
            let index = selected(selection, gathers, last_origins)?;
            Some(index.map(|index| {
                importer.open(&gathers[index]);
                reported.clone_from(&gathers[index].name);
                *scope = scope_of(gathers, index);
                report_on(gathers, index, signatures, focus)
            }))
        });
        let run = self.runs.only_one();
        let completed = |mut report: Report| {
            self.saved_cases.bring_into(&mut report);
            report.of_run(run.clone())
        };
        let reported_on = reported_on.map(|reported_on| reported_on.map(completed));
        let of_run_alone = || run.map(|run| Ok(build::without_cluster(run)));
        reported_on
            .or_else(|| received.cloned())
            .or_else(of_run_alone)
            .unwrap_or_else(|| Err(self.nothing_read()))
    }

    /// Which files belong to the cluster that was last reported.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Those of the cluster that was last reported that hold an application.
    pub fn application_namespaces(&self) -> Vec<String> {
        Topology::new(&self.scope.store)
            .namespaces()
            .map(|(name, _)| name.to_owned())
            .collect()
    }

    fn nothing_read(&self) -> Failure {
        let mut problems: Vec<String> = self
            .importer
            .problems()
            .iter()
            .take(8)
            .map(|problem| clip(problem, 400))
            .collect();
        if problems.is_empty() {
            let names: Vec<&String> = self.last_origins.iter().collect();
            let what = if names.is_empty() {
                "the input".to_owned()
            } else {
                model::text::words::list(&names, 3)
            };
            problems.push(clip(&format!("There is no cluster data in {what}."), 400));
        }
        Failure {
            problems,
            advice: Failure::WHAT_WORKS.to_owned(),
        }
    }
}

/// For the page, which reads everything again after a cancel, a new pack or a removal, and must get the same.
impl Engine {
    /// The unique names of what was read.
    pub fn origins(&self) -> impl Iterator<Item = &String> {
        self.origins.difference(&self.left_out)
    }

    /// From now on, inputs that get one of these names are not read.
    pub fn leave_out(&mut self, origins: BTreeSet<String>) {
        self.left_out = origins;
    }

    /// The name of the gather that was last reported. Unlike its number, it outlasts changes to other input.
    pub fn reported(&self) -> &str {
        &self.reported
    }

    /// Lets later files join the gather of this name, and returns how to select it. None if it is gone.
    pub fn reopen(&mut self, name: &str) -> Option<Selection> {
        self.scope.store = Arc::default();
        self.importer.with_gathers(|importer, gathers| {
            let index = gathers
                .iter()
                .position(|gather| gather.opened.iter().any(|opened| opened.name == name))?;
            importer.open(&gathers[index]);
            Some(Selection::Number(index + 1))
        })
    }

    /// What the last read gave in place of cluster data.
    pub fn received(&self) -> Option<&Received> {
        self.received.as_ref()
    }
}

/// The index of the gather that `selection` means. None if there is no gather at all.
fn selected(
    selection: &Selection,
    gathers: &[Gather],
    last_origins: &BTreeSet<String>,
) -> Option<Result<usize, Failure>> {
    let is_last_read = |gather: &Gather| {
        gather
            .opened
            .iter()
            .any(|opened| last_origins.contains(&opened.origin))
    };
    (!gathers.is_empty()).then(|| match *selection {
        Selection::Newest => Ok(0),
        Selection::LastRead => Ok(gathers.iter().position(is_last_read).unwrap_or(0)),
        Selection::Number(number) if (1..=gathers.len()).contains(&number) => Ok(number - 1),
        Selection::Number(number) => Err(Failure::new(
            format!("There is no cluster {number}."),
            &format!("Pick a number from 1 to {}.", gathers.len()),
        )),
    })
}

fn scope_of(gathers: &[Gather], open: usize) -> Scope {
    let mut roots = Vec::new();
    for (index, gather) in gathers.iter().enumerate() {
        roots.extend(
            gather
                .opened
                .iter()
                .map(|one| (one.origin.clone(), one.root.clone(), index == open)),
        );
    }
    Scope {
        roots,
        now: gathers[open].cluster.now(),
        layouts: gathers[open].cluster.layouts.clone(),
        store: gathers[open].store.clone(),
    }
}

/// Diagnoses every gather, since the report on one gives the headlines of the others.
fn report_on(
    gathers: &[Gather],
    reported: usize,
    signatures: &Signatures,
    focus: &Focus,
) -> Report {
    let case_of =
        |index: usize| Case::new(&gathers[index].cluster, &gathers[index].store, signatures);
    let mut case = case_of(reported);
    case.focus = focus.clone();
    let own = diagnose(&case);
    let choice = |index: usize| {
        let findings = if index == reported && focus.namespaces.is_empty() {
            own.clone()
        } else {
            diagnose(&case_of(index))
        };
        build::choice(index + 1, &gathers[index], &findings, index == reported)
    };
    let clusters = (0..gathers.len()).map(choice).collect();
    build::report(&gathers[reported], &case, own, clusters)
}

#[cfg(test)]
mod tests {
    use super::*;

    use archive::waiting::Pending;
    use import::{
        Parser,
        pipeline::{
            chunk::{Chunk, Helper, wire},
            pool::Parsed,
        },
    };
    use model::text::time::Time;

    /// Answers as late as it may, the last helper first, and through the bytes that a worker would send.
    #[derive(Default)]
    struct Tardy {
        parser: Vec<u8>,
        waiting: [std::collections::VecDeque<Chunk>; 2],
        answered: usize,
    }

    impl WorkerPool for Tardy {
        fn begin(&mut self, parser: &Parser) -> usize {
            self.parser = postcard::to_allocvec(parser).unwrap();
            2
        }

        fn send(&mut self, helper: usize, chunk: Chunk) -> Vec<u8> {
            self.waiting[helper].push_back(chunk);
            Vec::new()
        }

        fn receive(&mut self, must_wait: bool) -> Pending<'_, Option<Parsed>> {
            let helper = self
                .waiting
                .iter()
                .rposition(|chunks| must_wait && !chunks.is_empty());
            let parsed = helper.map(|helper| {
                let Chunk { items, bytes } = self.waiting[helper].pop_front().unwrap();
                let batches =
                    Helper::new(&postcard::from_bytes(&self.parser).unwrap()).parse(items, &bytes);
                self.answered += 1;
                Parsed {
                    helper,
                    batches: wire::decode(&wire::encode(&batches).unwrap()).unwrap(),
                }
            });
            Box::pin(std::future::ready(parsed))
        }
    }

    #[test]
    fn batches_that_come_late_and_as_bytes_give_the_same_report_and_a_provisional_one() {
        let mut lab = synthetic::example("demo", Time(1_741_600_800));
        for namespace in ["a", "m", "z"] {
            lab.raw_log(
                [namespace, "app", "app"],
                "current",
                &"some calm words\n".repeat(70_000),
            );
        }
        lab.raw_log(
            ["zz", "app", "app"],
            "current",
            &"some calm words\n".repeat(70_000),
        );
        let (archive, last) = (lab.tar(), RefCell::new(None));
        let inputs = [Input::from_bytes("a.tar", &archive)];
        let (mut alone, mut helped, mut pool) =
            (Engine::default(), Engine::default(), Tardy::default());
        alone.read(&inputs, &|_| {});
        let on_merged = |so_far: SoFar| drop(last.replace(so_far.provisional()));
        at_once(helped.read_with(
            ReadContext {
                pool: &mut pool,
                progress: &|_| {},
                on_merged: &on_merged,
            },
            &inputs,
            None,
        ));
        let report = alone.report(&Selection::Newest).unwrap();
        assert_eq!(
            (helped.report(&Selection::Newest).unwrap(), pool.answered),
            (report.clone(), 4)
        );
        let provisional = last.into_inner().unwrap();
        assert_eq!(
            (&provisional.suspects[0], provisional.cluster),
            (&report.findings[0].title, report.cluster.phrases())
        );
    }
}
