//! Keeps what a first read has learnt of a large input, so that the next command need not read it again.
//!
//! An index is only ever read by the very build that wrote it, so its format has no versions. One that does not fit is
//! written anew.

mod cipher;
mod folder;
mod identity;
pub(super) mod snapshot;

use std::{io, path::PathBuf};

use archive::input::Input;
use model::text::words::bytes;
use report::Failure;

use super::rules::Packs;
use cipher::Cipher;
use folder::Folder;
use snapshot::Opened;

/// A smaller input is read about as fast as its index would be.
const WORTH_AN_INDEX: u64 = 2 << 20;

/// Where the index of some inputs belongs.
pub(super) struct Slot {
    folder: Folder,
    name: String,
    cipher: Cipher,
}

impl Slot {
    /// None for an input that is small or is no file, and for a user without a cache folder.
    pub(super) fn of(
        paths: &[PathBuf],
        inputs: &[Input],
        cluster: Option<usize>,
        packs: &Packs,
    ) -> Option<Self> {
        if inputs.iter().map(|input| input.size).sum::<u64>() < WORTH_AN_INDEX {
            return None;
        }
        let name = identity::name(paths, cluster)?;
        Some(Self {
            folder: Folder::of_user()?,
            name,
            cipher: Cipher::of(inputs, identity::of(paths, inputs, packs)?),
        })
    }

    pub(super) fn load(&self, inputs: &[Input<'static>]) -> Option<Opened> {
        snapshot::decode(self.cipher.decrypt(self.folder.read(&self.name)?)?, inputs)
    }

    pub(super) fn save(&self, opened: &Opened) -> io::Result<()> {
        // The store holds a pasted object whole, even a Secret, since it cannot be read from the input again.
        if opened.scope.store.pasted_objects().next().is_some() {
            return Ok(());
        }
        let encrypted = snapshot::encode(opened, |pieces| self.cipher.encrypt(pieces))?;
        self.folder.write(&self.name, &encrypted)
    }
}

/// Deletes the unencrypted indexes of earlier releases, and what a killed command has left.
pub(super) fn remove_leftovers() {
    if let Some(folder) = Folder::of_user() {
        folder.remove_leftovers();
    }
}

/// Returns what to tell the user.
pub(super) fn clear() -> Result<String, Failure> {
    let folder = Folder::of_user()
        .ok_or_else(|| Failure::new("There is no home folder, and so no index.", ""))?;
    let place = folder.path.display();
    let freed = folder
        .shrink_to(0)
        .map_err(|error| Failure::new(format!("{place} cannot be cleared: {error}."), ""))?;
    Ok(format!("Deleted {} from {place}.\n", bytes(freed)))
}
