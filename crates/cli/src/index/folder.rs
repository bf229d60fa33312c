//! The folder of indexes: the owner's alone, bounded, and never with a file that is half written.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::PathBuf,
    time::{Duration, SystemTime},
};

use etcetera::BaseStrategy;
use tempfile::NamedTempFile;

const MOST_BYTES: u64 = 1 << 30;
const LONGEST_UNUSED: Duration = Duration::from_secs(14 * 24 * 60 * 60);

pub(super) struct Folder {
    pub path: PathBuf,
    most_bytes: u64,
}

impl Folder {
    pub(super) fn of_user() -> Option<Self> {
        let cache = etcetera::choose_base_strategy().ok()?.cache_dir();
        Some(Self {
            path: cache.join("mustsee").join("index"),
            most_bytes: MOST_BYTES,
        })
    }

    /// None if it is absent or damaged.
    pub(super) fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.path.join(name);
        let mut bytes = fs::read(&path).ok()?;
        let (contents, sum) = bytes.split_last_chunk()?;
        if checksum(&[contents]) != *sum {
            return None;
        }
        bytes.truncate(contents.len());
        // If the time of use cannot be set, the index is only deleted a little sooner.
        let _ = File::options()
            .append(true)
            .open(path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    /// Replaces the file atomically: of two writers the later wins, and no reader sees half a file.
    pub(super) fn write(&self, name: &str, pieces: &[&[u8]]) -> io::Result<()> {
        let sum = checksum(pieces);
        let size = pieces.iter().map(|piece| piece.len() as u64).sum::<u64>() + sum.len() as u64;
        let room = self
            .most_bytes
            .checked_sub(size)
            .ok_or_else(|| io::Error::other("it would be too large"))?;
        fs::create_dir_all(&self.path)?;
        #[cfg(unix)]
        fs::set_permissions(
            &self.path,
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )?;
        self.shrink_to(room)?;
        // It is made readable by its owner alone.
        let mut file = NamedTempFile::new_in(&self.path)?;
        let mut writer = BufWriter::with_capacity(1 << 20, &mut file);
        pieces
            .iter()
            .chain(&[&sum[..]])
            .try_for_each(|piece| writer.write_all(piece))?;
        writer.into_inner()?;
        Ok(file.persist(self.path.join(name)).map(drop)?)
    }

    /// Deletes what was not used for long, and then the least recently used. Returns how many bytes that freed.
    pub(super) fn shrink_to(&self, room: u64) -> io::Result<u64> {
        let entries = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
            entries => entries?,
        };
        let described = |entry: io::Result<fs::DirEntry>| {
            let (path, metadata) = entry
                .and_then(|entry| Ok((entry.path(), entry.metadata()?)))
                .ok()?;
            metadata
                .is_file()
                .then_some((Reverse(metadata.modified().ok()?), metadata.len(), path))
        };
        let mut files: Vec<_> = entries.filter_map(described).collect();
        files.sort();
        let (mut kept, mut freed) = (0, 0);
        for (Reverse(used), size, path) in files {
            if kept + size < room && !used.elapsed().is_ok_and(|unused| unused > LONGEST_UNUSED) {
                kept += size;
                continue;
            }
            match fs::remove_file(path) {
                // Another command may have deleted it already.
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => freed += size,
            }
        }
        Ok(freed)
    }
}

fn checksum(pieces: &[&[u8]]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    pieces.iter().for_each(|piece| crc.update(piece));
    crc.sum().to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_makes_room_and_the_long_unused_goes_anyway() {
        let home = tempfile::tempdir().unwrap();
        let folder = Folder {
            path: home.path().join("index"),
            most_bytes: 350,
        };
        let write = |name: &str, days_ago: u64| {
            folder.write(name, &[&[7; 100]]).unwrap();
            let file = File::options()
                .append(true)
                .open(folder.path.join(name))
                .unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(days_ago * 86_400))
                .unwrap();
        };
        write("forgotten", 15);
        write("read", 3);
        assert!(!folder.path.join("forgotten").exists());
        write("oldest", 2);
        write("newer", 1);
        folder.read("read").unwrap();
        write("newest", 0);
        assert_eq!(
            ["oldest", "read", "newer", "newest"].map(|name| folder.read(name).is_some()),
            [false, true, true, true]
        );
        assert!(folder.write("huge", &[&[7; 400]]).is_err());
    }
}
