//! From inputs to a report: the one entry point of the page and the command line.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    io::Read,
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::{
    archive::{
        self, Visitor,
        input::{Input, Joined},
        listing, parts, sniff,
        volume::Volume,
    },
    explore::{Library, Scope},
    import::{Gather, Importer, Watchlist},
    report::{Analysis, Failure, Report, build},
    rules::{self, Case},
    signatures::Signatures,
    store::Intake,
    text::excerpt::clip,
};

/// Which cluster to report on, when the input holds several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    #[default]
    Newest,
    /// The one that the last call of [`Engine::read`] added to.
    LastRead,
    /// Counted from 1, as in [`crate::report::Input::clusters`].
    Number(usize),
}

pub struct Engine {
    signatures: Signatures,
    importer: Importer,
    origins: BTreeSet<String>,
    last_origins: BTreeSet<String>,
    scope: Scope,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Signatures::built_in())
    }
}

impl Engine {
    pub fn new(signatures: Signatures) -> Self {
        let importer =
            Importer::with_intake(Watchlist::new(signatures.telling_fragments()), Intake::declaring(rules::reads()));
        Self { signatures, importer, origins: BTreeSet::new(), last_origins: BTreeSet::new(), scope: Scope::default() }
    }

    /// Adds `inputs` to what was read before. `progress` is told each time more of their bytes are done.
    pub fn read(&mut self, inputs: &[Input], progress: &dyn Fn(u64)) {
        self.read_wholes(inputs, progress, None);
    }

    /// The same, and notes in `library` how to read every file again.
    pub fn read_into<'a>(&mut self, library: &mut Library<'a>, inputs: &[Input<'a>], progress: &dyn Fn(u64)) {
        self.read_wholes(inputs, progress, Some(library));
    }

    fn read_wholes<'a>(&mut self, inputs: &[Input<'a>], progress: &dyn Fn(u64), mut library: Option<&mut Library<'a>>) {
        let names: Vec<&str> = inputs.iter().map(|input| &*input.name).collect();
        let head = |index: usize| {
            let mut head = Vec::new();
            // A file that cannot be opened is reported when it is read.
            let _ = (inputs[index].open)(0).and_then(|file| file.take(sniff::HEAD as u64).read_to_end(&mut head));
            head
        };
        let mut folders: BTreeMap<String, String> = BTreeMap::new();
        self.last_origins.clear();
        self.importer.index_all(library.is_some());
        for whole in parts::assemble(&names, head) {
            let folder = whole.name.split_once('/').map(|(folder, _)| folder);
            let origin = match folder {
                Some(folder) => folders.entry(folder.to_owned()).or_insert_with(|| self.new_origin(folder)).clone(),
                None => self.new_origin(&whole.name),
            };
            self.importer.start(&origin, &whole.name);
            whole.problem.iter().for_each(|problem| self.importer.unreadable(&whole.name, problem));
            let parts: Vec<Input> = whole.parts.iter().map(|&index| inputs[index].clone()).collect();
            if parts.is_empty() {
                continue;
            }
            let (in_folder, size) = (folder.is_some(), parts.iter().map(|part| part.size).sum::<u64>());
            let (mut stream, index) = (Joined::new(&parts, 0, progress), RefCell::default());
            if !in_folder || self.importer.wants(&whole.name, None) {
                archive::walk(
                    &whole.name,
                    in_folder,
                    &mut stream,
                    &mut self.importer,
                    library.is_some().then_some(&index),
                );
            } else if library.is_some() {
                index.replace(listing::index_of_unwanted(&whole.name, size, &mut stream));
            }
            progress(size.saturating_sub(stream.done));
            if let Some(library) = library.as_mut() {
                library.add(origin, Volume::new(whole.name, in_folder, parts, index.into_inner()));
            }
        }
    }

    /// Forgets all that was read, and keeps the signatures.
    pub fn clear(&mut self) {
        self.importer.clear();
        self.scope = Scope::default();
        self.origins.clear();
    }

    /// Two files may have one name.
    fn new_origin(&mut self, name: &str) -> String {
        let numbered = |number: usize| if number == 1 { name.to_owned() } else { format!("{name} ({number})") };
        let origin = (1..).map(numbered).find(|origin| !self.origins.contains(origin)).unwrap_or_default();
        self.origins.insert(origin.clone());
        self.last_origins.insert(origin.clone());
        origin
    }

    /// The report on one cluster, which files that are read later and name no cluster will join.
    pub fn report(&mut self, selection: &Selection) -> Result<Report, Failure> {
        self.analyse(selection).map(Analysis::into_report)
    }

    /// The same, with each finding's fingerprint and the reason for each link.
    pub fn analyse(&mut self, selection: &Selection) -> Result<Analysis, Failure> {
        let Self { importer, signatures, last_origins, scope, .. } = self;
        // Its store is about to grow, and would have to be copied while it is shared.
        scope.store = Arc::default();
        let analysed = importer.with_gathers(|importer, gathers| {
            let index = selected(selection, gathers, last_origins)?;
            Some(index.map(|index| {
                importer.open(&gathers[index]);
                *scope = scope_of(gathers, index);
                analysis(gathers, index, signatures)
            }))
        });
        analysed.unwrap_or_else(|| Err(self.nothing_read()))
    }

    /// Which files belong to the cluster that was last reported.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    fn nothing_read(&self) -> Failure {
        let mut problems: Vec<String> =
            self.importer.problems().iter().take(8).map(|problem| clip(problem, 400)).collect();
        if problems.is_empty() {
            let names: Vec<&String> = self.last_origins.iter().collect();
            let what = if names.is_empty() { "the input".to_owned() } else { crate::text::words::list(&names, 3) };
            problems.push(clip(&format!("There is no cluster data in {what}."), 400));
        }
        Failure { problems, advice: Failure::WHAT_WORKS.to_owned() }
    }
}

/// The index of the gather that `selection` means. None if there is no gather at all.
fn selected(
    selection: &Selection,
    gathers: &[Gather],
    last_origins: &BTreeSet<String>,
) -> Option<Result<usize, Failure>> {
    let is_last_read = |gather: &Gather| gather.opened.iter().any(|opened| last_origins.contains(&opened.origin));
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
        roots.extend(gather.opened.iter().map(|one| (one.origin.clone(), one.root.clone(), index == open)));
    }
    Scope { roots, now: gathers[open].cluster.now(), store: gathers[open].store.clone() }
}

/// Diagnoses every gather, since the report on one gives the headlines of the others.
fn analysis(gathers: &[Gather], reported: usize, signatures: &Signatures) -> Analysis {
    let case_of = |index: usize| Case::with_store(&gathers[index].cluster, &gathers[index].store, signatures);
    let case = case_of(reported);
    let detailed = rules::diagnose_in_detail(&case);
    let choice = |index: usize| {
        let findings = if index == reported {
            detailed.iter().map(|(finding, _)| finding.clone()).collect()
        } else {
            rules::diagnose(&case_of(index))
        };
        build::choice(index + 1, &gathers[index], &findings, index == reported)
    };
    let clusters = (0..gathers.len()).map(choice).collect();
    build::analysis(&gathers[reported], &case, detailed, clusters)
}
