//! From inputs to a report: the one entry point of the page and the command line.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    io::Read,
};

use serde::{Deserialize, Serialize};

use crate::{
    archive::{
        self, Visitor,
        index::Index,
        input::{Input, Joined},
        parts, sniff,
        volume::Volume,
    },
    explore::{Library, Scope},
    import::{Gather, Importer, Watchlist},
    report::{self, Failure, Report},
    signatures::Signatures,
    text::excerpt::clip,
};

/// Which cluster to report on, when the input holds several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    #[default]
    Newest,
    /// The one that the last call of [`Engine::read`] added to.
    LastRead,
    /// Counted from 1, as in [`report::Input::clusters`].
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
        let importer = Importer::new(Watchlist::new(signatures.fragments()));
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
            } else {
                index.replace(Index::of_unread(&whole.name, size));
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
        let gathers = self.importer.gathers();
        if gathers.is_empty() {
            return Err(self.nothing_read());
        }
        let is_last_read =
            |gather: &Gather| gather.opened.iter().any(|opened| self.last_origins.contains(&opened.origin));
        let index = match *selection {
            Selection::Newest => 0,
            Selection::LastRead => gathers.iter().position(is_last_read).unwrap_or(0),
            Selection::Number(number) if (1..=gathers.len()).contains(&number) => number - 1,
            Selection::Number(number) => {
                return Err(Failure::new(
                    format!("There is no cluster {number}."),
                    &format!("Pick a number from 1 to {}.", gathers.len()),
                ));
            }
        };
        self.importer.open(&gathers[index]);
        let roots = |(at, gather): (usize, &Gather)| {
            gather.opened.iter().map(|one| (one.origin.clone(), one.root.clone(), at == index)).collect::<Vec<_>>()
        };
        self.scope =
            Scope { roots: gathers.iter().enumerate().flat_map(roots).collect(), now: gathers[index].cluster.now() };
        Ok(report::build(&gathers, index, &self.signatures))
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
