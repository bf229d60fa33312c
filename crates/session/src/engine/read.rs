//! Reads inputs into the engine: names them, unpacks them, and hands their files to the importer.

use std::{cell::RefCell, collections::BTreeMap, io::Read};

use archive::{
    Visitor,
    input::{Input, Joined},
    listing, parts, sniff,
    volume::Volume,
    waiting::at_once,
};
use import::{
    Importer,
    layout::origin::{Placement, unique_name},
    pipeline::{dispatch::Pipeline, pool::NoWorkers},
};
use model::Layout;

use super::{Engine, ReadContext, SoFar, copies::is_same_archive};
use crate::{
    query::library::Library,
    received::{Interceptor, Received},
};

impl Engine {
    /// Adds `inputs` to what was read before. `progress` is told each time more of their bytes are done.
    ///
    /// Of two copies of an object that are otherwise equal in rank, the one of the later call counts. A name that is
    /// taken gets a number, as in `out.txt (2)`. A saved report or a link that is given alone becomes the report.
    pub fn read(&mut self, inputs: &[Input], progress: &dyn Fn(u64)) {
        at_once(self.read_with(ReadContext::new(&mut NoWorkers, progress), inputs, None));
    }

    /// Reads as [`Self::read`] does, on the workers of `context`. Given a `library`, it records there how to read each
    /// file again.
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
        let volumes = library.iter().flat_map(|library| library.volumes());
        let mut earlier: Vec<(String, Vec<Input>)> = volumes
            .filter(|(_, volume)| !volume.in_folder)
            .map(|(origin, volume)| (origin.clone(), volume.parts.clone()))
            .collect();
        let has_lost_gather = std::mem::take(&mut self.has_lost_gather);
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
            if self.arrangement.left_out.contains(&origin) {
                progress(size);
                continue;
            }
            if !in_folder {
                if let Some((first, _)) =
                    earlier.iter().find(|(_, old)| is_same_archive(old, &parts))
                {
                    pipeline.settle().await;
                    if pipeline.importer.layouts_of(first).next().is_some() {
                        self.copies.insert(origin, first.clone());
                        progress(size);
                        continue;
                    }
                }
                earlier.push((origin.clone(), parts.clone()));
            }
            pipeline.importer.start(&origin, &path);
            if self.arrangement.forced.contains(&origin) {
                pipeline.importer.place(&origin, Placement::Forced);
            } else if has_lost_gather {
                pipeline.importer.place(&origin, Placement::Alone);
            }
            if let Some(problem) = &whole.problem {
                pipeline.unreadable(&path, problem);
            }
            if parts.is_empty() {
                continue;
            }
            let (mut stream, index) = (Joined::new(&parts, 0, progress), RefCell::default());
            let mut interceptor = Interceptor {
                importer: &mut pipeline,
                origin: &origin,
                received: &mut received,
                runs: &mut self.runs,
                graph_data: &mut self.graph_data,
                signatures,
            };
            if !in_folder || interceptor.wants(&path, None) {
                archive::walk(
                    &path,
                    in_folder,
                    &mut stream,
                    &mut interceptor,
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
        let firsts: Vec<String> = self
            .last_origins
            .iter()
            .filter_map(|origin| self.copies.get(origin).cloned())
            .collect();
        self.last_origins.extend(firsts);
        self.received = self.only_one_of(received);
    }

    /// The saved report or link, if the last read gave nothing else. Otherwise each becomes a gap.
    fn only_one_of(&mut self, mut received: Vec<Received>) -> Option<Received> {
        let gave_facts = |origin: &String| self.importer.layouts_of(origin).next().is_some();
        if received.len() == 1 && !self.last_origins.iter().any(gave_facts) {
            return received.pop();
        }
        let has_facts = self.origins.iter().any(gave_facts);
        for one in received {
            if let Some(Ok(report)) = &one.opened
                && has_facts
                && !report.notes.is_empty()
            {
                self.saved_cases.add(&one.path, report);
                continue;
            }
            // Nothing is missing from a gather that has its own report beside it.
            if self
                .importer
                .layouts_of(&one.origin)
                .all(|layout| layout == Layout::Loose)
            {
                self.importer
                    .record_unreadable(&one.origin, &one.path, one.problem());
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use archive::waiting::Pending;
    use import::{
        Parser,
        pipeline::{
            chunk::{Chunk, Helper, wire},
            pool::{Parsed, WorkerPool},
        },
    };
    use model::text::time::Time;
    use report::Selection;

    /// Answers as late as it may, the last helper first, and through the bytes that a worker would send.
    #[derive(Default)]
    struct LatePool {
        parser: Vec<u8>,
        waiting: [std::collections::VecDeque<Chunk>; 2],
        answered: usize,
    }

    impl WorkerPool for LatePool {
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
            (Engine::default(), Engine::default(), LatePool::default());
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
