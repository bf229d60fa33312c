//! Some files and objects of a library, in a form that another worker can be given.

use archive::{index::Index, input::Input, volume::Volume};
use model::{store::Store, text::time::Time};
use serde::{Deserialize, Serialize};

use super::{Library, Scope};

#[derive(Serialize, Deserialize)]
pub struct Excerpt {
    volumes: Vec<VolumeExcerpt>,
    now: Option<Time>,
    #[serde(with = "model::store::serialized::whole")]
    store: Store,
}

#[derive(Serialize, Deserialize)]
struct VolumeExcerpt {
    origin: String,
    name: String,
    in_folder: bool,
    /// How many of the inputs are its own.
    parts: usize,
    index: Index,
}

impl<'a> Library<'a> {
    /// An excerpt of these files, with the inputs that they lie in. None if they cannot be reached by seeking.
    pub fn excerpt(&self, files: &[usize], store: Store) -> Option<(Excerpt, Vec<Input<'a>>)> {
        let (mut volumes, mut inputs) = (Vec::new(), Vec::new());
        for group in files.chunk_by(|&a, &b| self.files[a].0 == self.files[b].0) {
            let (origin, volume) = &self.volumes[self.files[group[0]].0];
            volumes.push(VolumeExcerpt {
                origin: origin.clone(),
                name: volume.name.clone(),
                in_folder: volume.in_folder,
                parts: volume.parts.len(),
                index: volume
                    .index
                    .excerpt(group.iter().map(|&file| self.files[file].1))?,
            });
            inputs.extend_from_slice(&volume.parts);
        }
        Some((
            Excerpt {
                volumes,
                now: self.now,
                store,
            },
            inputs,
        ))
    }

    pub(crate) fn of_excerpt(excerpt: Excerpt, inputs: Vec<Input<'a>>) -> Self {
        let (mut library, mut inputs) = (Self::default(), inputs.into_iter());
        for VolumeExcerpt {
            origin,
            name,
            in_folder,
            parts,
            index,
        } in excerpt.volumes
        {
            library.add(
                origin,
                Volume::new(
                    name,
                    in_folder,
                    inputs.by_ref().take(parts).collect(),
                    index,
                ),
            );
        }
        library.narrow(&Scope {
            now: excerpt.now,
            store: excerpt.store.into(),
            ..Scope::default()
        });
        library
    }
}
