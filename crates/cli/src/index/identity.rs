//! Names an input's index, and hashes all that would make it stale.

use std::{
    fs::Metadata,
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
};

use archive::input::Input;
use walkdir::WalkDir;

use crate::rules::Packs;

/// The same paths get the same name, so that the index of a file that has changed is replaced.
pub(super) fn name(paths: &[PathBuf], cluster: Option<usize>) -> Option<String> {
    let mut hasher = DefaultHasher::new();
    cluster.hash(&mut hasher);
    for path in paths {
        path.canonicalize()
            .ok()
            .filter(|path| path.is_file() || path.is_dir())?
            .hash(&mut hasher);
    }
    Some(format!("{:016x}", hasher.finish()))
}

/// Differs if any file of the input, a pack or this program has changed.
pub(super) fn of(paths: &[PathBuf], inputs: &[Input], packs: &Packs) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    (packs.no_built_in_signatures, packs.signatures.len()).hash(&mut hasher);
    inputs.iter().for_each(|input| input.name.hash(&mut hasher));
    for path in paths
        .iter()
        .chain(&packs.signatures)
        .chain(&[std::env::current_exe().ok()?])
    {
        for entry in WalkDir::new(path.canonicalize().ok()?) {
            let metadata = entry
                .ok()
                .and_then(|entry| entry.path().symlink_metadata().ok());
            metadata
                .filter(Metadata::is_file)
                .inspect(|file| stamp(file, &mut hasher));
        }
    }
    Some(hasher.finish())
}

fn stamp(file: &Metadata, hasher: &mut DefaultHasher) {
    (file.len(), file.modified().ok(), file.created().ok()).hash(hasher);
    // Unlike the time of modification, these cannot be set back.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (file.dev(), file.ino(), file.ctime(), file.ctime_nsec()).hash(hasher);
    }
}
