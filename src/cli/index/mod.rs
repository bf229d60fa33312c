//! Keeps what a first read has learnt of a large input, so that the next command need not read it again.
//!
//! An index is only ever read by the very build that wrote it, so its format has no versions. One that does not fit is
//! written anew.

mod folder;
mod identity;

use std::{io, path::PathBuf, rc::Rc};

use folder::Folder;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::source::Reading;
use crate::{
    Failure, Input,
    archive::{index::Index, volume::Volume},
    explore::{Explorer, Scope},
    store::shelved::ShelvedStore,
    text::{time::Time, words::bytes},
};

/// Less is read about as fast as an index of it.
const WORTH_AN_INDEX: u64 = 2 << 20;

/// Where the index of some inputs belongs.
pub(super) struct Slot {
    folder: Folder,
    name: String,
    identity: u64,
}

/// Followed in its file by the store's packed texts.
#[derive(Serialize, Deserialize)]
struct Contents<I> {
    identity: u64,
    /// As JSON, whose flattened fields the compact form cannot hold.
    analysis: String,
    roots: Vec<(String, String, bool)>,
    now: Option<Time>,
    volumes: Vec<KeptVolume<I>>,
    store: ShelvedStore,
}

#[derive(Serialize, Deserialize)]
struct KeptVolume<I> {
    origin: String,
    name: String,
    in_folder: bool,
    /// Indices into the inputs.
    parts: Vec<usize>,
    index: I,
}

impl Slot {
    /// None for an input that is small or is no file, and for a user without a cache folder.
    pub(super) fn of(paths: &[PathBuf], inputs: &[Input], reading: &Reading) -> Option<Self> {
        if inputs.iter().map(|input| input.size).sum::<u64>() < WORTH_AN_INDEX {
            return None;
        }
        let name = identity::name(paths, reading.cluster)?;
        Some(Self { folder: Folder::of_user()?, name, identity: identity::of(paths, inputs, &reading.packs)? })
    }

    pub(super) fn load(&self, inputs: &[Input<'static>]) -> Option<Explorer<'static>> {
        let bytes = self.folder.read(&self.name)?;
        postcard::from_bytes::<u64>(&bytes).ok().filter(|identity| *identity == self.identity)?;
        let (contents, runs): (Contents<Index>, _) = postcard::take_from_bytes(&bytes).ok()?;
        let (mut explorer, start) = (Explorer::default(), bytes.len() - runs.len());
        for KeptVolume { origin, name, in_folder, parts, index } in contents.volumes {
            let parts = parts.into_iter().map(|part| inputs.get(part).cloned()).collect::<Option<_>>()?;
            explorer.library.add(origin, Volume::new(name, in_folder, parts, index));
        }
        let scope = Scope {
            roots: contents.roots,
            now: contents.now,
            store: contents.store.into_store(bytes.into(), start)?.into(),
        };
        explorer.open_analysis(serde_json::from_str(&contents.analysis).ok()?, &scope);
        Some(explorer)
    }

    pub(super) fn save(&self, explorer: &Explorer, scope: &Scope, inputs: &[Input]) -> io::Result<()> {
        let address = |input: &Input| Rc::as_ptr(&input.open).addr();
        let numbers: FxHashMap<usize, usize> = inputs.iter().map(address).zip(0..).collect();
        let volumes = explorer.library.volumes().iter().map(|(origin, volume)| KeptVolume {
            origin: origin.clone(),
            name: volume.name.clone(),
            in_folder: volume.in_folder,
            parts: volume.parts.iter().map(|part| numbers[&address(part)]).collect(),
            index: &volume.index,
        });
        let (store, runs) = ShelvedStore::of(&scope.store);
        let contents = Contents {
            identity: self.identity,
            analysis: serde_json::to_string(explorer.analysis())?,
            roots: scope.roots.clone(),
            now: scope.now,
            volumes: volumes.collect(),
            store,
        };
        let head = postcard::to_allocvec(&contents).map_err(io::Error::other)?;
        let pieces: Vec<&[u8]> = [&head[..]].into_iter().chain(runs.iter().map(|run| run.bytes())).collect();
        self.folder.write(&self.name, &pieces)
    }
}

/// Returns what to tell the user.
pub(super) fn clear() -> Result<String, Failure> {
    let folder = Folder::of_user().ok_or_else(|| Failure::new("There is no home folder, and so no index.", ""))?;
    let place = folder.path.display();
    let freed =
        folder.shrink_to(0).map_err(|error| Failure::new(format!("{place} cannot be cleared: {error}."), ""))?;
    Ok(format!("Deleted {} from {place}.\n", bytes(freed)))
}
