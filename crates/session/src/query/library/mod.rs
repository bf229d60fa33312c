//! Every file of the open cluster, readable again by its number.

pub mod excerpt;
mod watched;

use std::{cell::RefCell, collections::BTreeSet, io::BufRead, rc::Rc, sync::Arc};

use archive::{
    input::Progress,
    volume::{Each, Volume},
};
use import::layout::{
    dumps::number_runs,
    route::{Content, route},
};
use memchr::memmem::Finder;
use model::{Layout, LogSource, store::Store, text::time::Time};

use super::read_error::ReadError;

/// Where the open cluster lies in the input.
#[derive(Clone, Default)]
pub struct Scope {
    /// The origin and root of every collection, and whether it is of the open cluster.
    pub roots: Vec<(String, String, bool)>,
    pub now: Option<Time>,
    pub layouts: BTreeSet<Layout>,
    pub store: Arc<Store>,
}

pub struct Library<'a> {
    /// Called with the number of packed bytes that were read again.
    pub progress: Progress<'a>,
    volumes: Vec<(String, Rc<Volume<'a>>)>,
    /// Each one's volume and member, in the order of the input.
    files: Vec<(usize, usize)>,
    pub now: Option<Time>,
    pub layouts: BTreeSet<Layout>,
    pub store: Arc<Store>,
    read_error: RefCell<Option<ReadError>>,
}

impl Default for Library<'_> {
    fn default() -> Self {
        Self {
            progress: Rc::new(|_| {}),
            volumes: Vec::new(),
            files: Vec::new(),
            now: None,
            layouts: BTreeSet::new(),
            store: Arc::default(),
            read_error: RefCell::default(),
        }
    }
}

impl<'a> Library<'a> {
    pub fn add(&mut self, origin: String, volume: Volume<'a>) {
        self.volumes.push((origin, volume.into()));
    }

    /// The archives and files of the input, each with its origin.
    pub fn volumes(&self) -> &[(String, Rc<Volume<'a>>)] {
        &self.volumes
    }

    /// The same input, as another of its clusters sees it.
    pub fn of(&self, scope: &Scope) -> Self {
        let mut library = Self {
            progress: self.progress.clone(),
            volumes: self.volumes.clone(),
            ..Self::default()
        };
        library.narrow(scope);
        library
    }

    pub(crate) fn narrow(&mut self, scope: &Scope) {
        let has_others = scope.roots.iter().any(|(.., is_open)| !is_open);
        (self.now, self.store) = (scope.now, scope.store.clone());
        self.layouts.clone_from(&scope.layouts);
        self.files.clear();
        for (number, (origin, volume)) in self.volumes.iter().enumerate() {
            let roots = || scope.roots.iter().filter(|(known, ..)| known == origin);
            let belongs = |path: &str| {
                let nearest = roots()
                    .filter(|(_, root, _)| path.starts_with(root))
                    .max_by_key(|(_, root, _)| root.len());
                nearest.map_or_else(
                    || roots().any(|(.., is_open)| *is_open),
                    |(.., is_open)| *is_open,
                )
            };
            let members = volume.index.members.iter().enumerate();
            let shown = members.filter(|(_, member)| {
                !member.path.contains("/._") && (!has_others || belongs(&member.path))
            });
            self.files.extend(shown.map(|(member, _)| (number, member)));
        }
    }

    fn locate(&self, file: usize) -> (&Volume<'a>, usize) {
        (&self.volumes[self.files[file].0].1, self.files[file].1)
    }

    pub fn count(&self) -> usize {
        self.files.len()
    }

    pub fn origin(&self, file: usize) -> &str {
        &self.volumes[self.files[file].0].0
    }

    pub fn path(&self, file: usize) -> &str {
        let (volume, member) = self.locate(file);
        &volume.index.members[member].path
    }

    pub fn size(&self, file: usize) -> Option<u64> {
        let (volume, member) = self.locate(file);
        volume.index.members[member].size
    }

    /// The file's size, or a guess if that is not known.
    pub fn weight(&self, file: usize) -> u64 {
        self.size(file).unwrap_or(1 << 20)
    }

    pub fn line_ends(&self, file: usize) -> Option<u64> {
        let (volume, member) = self.locate(file);
        volume.line_ends(member)
    }

    pub fn share_an_entry(&self, a: usize, b: usize) -> bool {
        self.files[a].0 == self.files[b].0
            && self
                .locate(a)
                .0
                .share_an_entry(self.files[a].1, self.files[b].1)
    }

    pub fn paths(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        (0..self.count()).map(|file| (file, self.path(file)))
    }

    /// The files that have a text in their path. This is far quicker than routing every path.
    pub(crate) fn paths_with<'s>(
        &'s self,
        name: &str,
    ) -> impl Iterator<Item = (usize, &'s str)> + use<'s, 'a> {
        let finder = Finder::new(name).into_owned();
        self.paths()
            .filter(move |(_, path)| finder.find(path.as_bytes()).is_some())
    }

    /// Of two files with one path, the one that was added last.
    pub fn find(&self, path: &str) -> Option<usize> {
        self.paths()
            .rfind(|(_, known)| *known == path)
            .map(|(file, _)| file)
    }

    /// The logs of containers and journals that are not empty, and have `name` in their path.
    pub fn logs(&self, name: &str) -> impl Iterator<Item = (usize, LogSource)> {
        self.logs_even_empty(name)
            .filter(|(file, _)| self.size(*file) != Some(0))
    }

    pub fn logs_even_empty(&self, name: &str) -> impl Iterator<Item = (usize, LogSource)> {
        let is_own = |(_, path): &(usize, &str)| !path.contains("insights-data/");
        let mut logs: Vec<(usize, LogSource)> = self
            .paths_with(name)
            .filter(is_own)
            .filter_map(|(file, path)| Some((file, log_source(path)?)))
            .collect();
        number_runs(
            logs.iter_mut()
                .map(|(file, source)| (self.path(*file), source)),
        );
        logs.into_iter()
    }

    /// What went wrong in the reads since the last call. Whoever answers a query must ask, and pass it on.
    pub fn take_read_error(&self) -> Option<ReadError> {
        self.read_error.take()
    }

    /// Takes the outcome of reading a file's lines. A failed read is already known here, but a cut line is not.
    pub fn note_cut_lines(&self, file: usize, cut_lines: std::io::Result<usize>) {
        if matches!(cut_lines, Ok(1..)) {
            self.read_error
                .borrow_mut()
                .get_or_insert_with(|| ReadError::LongLine(self.path(file).to_owned()));
        }
    }

    fn note_damaged(&self, file: usize) {
        self.read_error
            .borrow_mut()
            .get_or_insert_with(|| ReadError::Damaged(self.path(file).to_owned()));
    }

    fn note_gone(&self, volume: &Volume) {
        self.read_error
            .replace(Some(ReadError::Gone(volume.name.clone())));
    }

    /// Gives `each` these files as UTF-8. They must be in order. [`Self::take_read_error`] tells if that failed.
    pub fn read(&self, files: &[usize], each: Each) {
        for group in files.chunk_by(|&a, &b| self.files[a].0 == self.files[b].0) {
            let members: Vec<usize> = group.iter().map(|&file| self.files[file].1).collect();
            let mut is_sound = vec![false; group.len()];
            let mut as_text = |member: usize, content: &mut dyn BufRead| {
                let at = members.partition_point(|&one| one < member);
                is_sound[at] = watched::as_text(content, |text| each(group[at], text));
            };
            let volume = self.locate(group[0]).0;
            if volume.read(&members, &self.progress, &mut as_text).is_err() {
                self.note_gone(volume);
            } else if let Some(at) = is_sound.iter().position(|is_sound| !is_sound) {
                self.note_damaged(group[at]);
            }
        }
    }

    /// Reads from a line at or a little before `line`, and tells `read` which. Both count from 0.
    pub fn read_near(&self, file: usize, line: u64, read: &mut dyn FnMut(u64, &mut dyn BufRead)) {
        // Only its start says how a text is encoded, and a text saved by hand is small.
        if self.line_ends(file).is_none() || self.size(file).is_none_or(|size| size < 2 << 20) {
            return self.read(&[file], &mut |_, text| read(0, text));
        }
        let (volume, member) = self.locate(file);
        let mut as_text = |first: u64, content: &mut dyn BufRead| {
            if !watched::as_text(content, |text| read(first, text)) {
                self.note_damaged(file);
            }
        };
        if volume
            .read_near(member, line, &self.progress, &mut as_text)
            .is_err()
        {
            self.note_gone(volume);
        }
    }
}

/// Whose log a file is. One that lies in no layout goes by its name.
pub(super) fn log_source(path: &str) -> Option<LogSource> {
    let is_loose_text = !path.contains('/') && !path.ends_with(".json") && !path.ends_with(".yaml");
    match route(path).content {
        Content::Log(source) => Some(source),
        Content::Unknown if path.ends_with("/logs.txt") => {
            let mut folders = path.rsplit('/').skip(1).map(str::to_owned);
            let (pod, namespace) = (folders.next(), folders.next());
            Some(LogSource {
                namespace,
                pod,
                container: Some("all containers".to_owned()),
                ..LogSource::default()
            })
        }
        Content::Unknown if path.ends_with(".log") || is_loose_text => Some(LogSource {
            container: path.rsplit('/').next().map(str::to_owned),
            ..LogSource::default()
        }),
        _ => None,
    }
}
