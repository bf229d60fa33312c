//! An opened input as bytes, for the index and for passing it to another thread.

use std::{collections::BTreeSet, io, rc::Rc};

use archive::{index::Index, input::Input, volume::Volume};
use model::{Layout, store::serialized::SerializedStore, text::time::Time};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use session::explore::{Explorer, Scope};

/// A gather that is ready for questions.
pub(crate) struct Opened {
    pub explorer: Explorer<'static>,
    pub scope: Scope,
    pub inputs: Vec<Input<'static>>,
}

/// The first part of a snapshot. The store's packed texts follow it.
#[derive(Serialize, Deserialize)]
struct Contents<I> {
    /// As JSON, whose flattened fields the compact form cannot hold.
    report: String,
    roots: Vec<(String, String, bool)>,
    now: Option<Time>,
    layouts: BTreeSet<Layout>,
    volumes: Vec<KeptVolume<I>>,
    store: SerializedStore,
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

/// None if the bytes do not fit.
pub(crate) fn decode(bytes: Vec<u8>, inputs: &[Input<'static>]) -> Option<Opened> {
    let (contents, runs): (Contents<Index>, _) = postcard::take_from_bytes(&bytes).ok()?;
    let (mut explorer, start) = (Explorer::default(), bytes.len() - runs.len());
    for KeptVolume {
        origin,
        name,
        in_folder,
        parts,
        index,
    } in contents.volumes
    {
        let parts = parts
            .into_iter()
            .map(|part| inputs.get(part).cloned())
            .collect::<Option<_>>()?;
        explorer
            .library
            .add(origin, Volume::new(name, in_folder, parts, index));
    }
    let scope = Scope {
        roots: contents.roots,
        now: contents.now,
        layouts: contents.layouts,
        store: contents.store.into_store(bytes.into(), start)?.into(),
    };
    explorer.open(serde_json::from_str(&contents.report).ok()?, &scope);
    Some(Opened {
        explorer,
        scope,
        inputs: inputs.to_vec(),
    })
}

/// Gives `take` the pieces of the bytes, in order.
pub(crate) fn encode<T>(
    opened: &Opened,
    take: impl FnOnce(&[&[u8]]) -> io::Result<T>,
) -> io::Result<T> {
    let Opened {
        explorer,
        scope,
        inputs,
    } = opened;
    let address = |input: &Input| Rc::as_ptr(&input.open).addr();
    let numbers: FxHashMap<usize, usize> = inputs.iter().map(address).zip(0..).collect();
    let volumes = explorer
        .library
        .volumes()
        .iter()
        .map(|(origin, volume)| KeptVolume {
            origin: origin.clone(),
            name: volume.name.clone(),
            in_folder: volume.in_folder,
            parts: volume
                .parts
                .iter()
                .map(|part| numbers[&address(part)])
                .collect(),
            index: &volume.index,
        });
    let (store, runs) = SerializedStore::of(&scope.store);
    let contents = Contents {
        report: serde_json::to_string(explorer.report())?,
        roots: scope.roots.clone(),
        now: scope.now,
        layouts: scope.layouts.clone(),
        volumes: volumes.collect(),
        store,
    };
    let head = postcard::to_allocvec(&contents).map_err(io::Error::other)?;
    let pieces: Vec<&[u8]> = [&head[..]]
        .into_iter()
        .chain(runs.iter().map(|run| run.bytes()))
        .collect();
    take(&pieces)
}
