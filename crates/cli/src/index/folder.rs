//! The folder of indexes: the owner's alone, bounded, and never with a file that is half written.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    time::{Duration, SystemTime},
};

use etcetera::BaseStrategy;

const MOST_BYTES: u64 = 1 << 30;
const LONGEST_UNUSED: Duration = Duration::from_secs(14 * 24 * 60 * 60);
/// Writing an index takes about a second, so a file that has been unfinished for this long has lost its writer.
const LONGEST_UNFINISHED: Duration = Duration::from_secs(60);
const FINISHED: &str = ".encrypted";
const UNFINISHED: &str = ".unfinished";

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

    pub(super) fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.path.join(name.to_owned() + FINISHED);
        let bytes = fs::read(&path).ok()?;
        // If the time of use cannot be set, the index is only deleted a little sooner.
        let _ = File::options()
            .append(true)
            .open(path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    /// Replaces the file atomically: of two writers the later wins, and no reader sees half a file.
    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let room = self
            .most_bytes
            .checked_sub(bytes.len() as u64)
            .ok_or_else(|| io::Error::other("it would be too large"))?;
        fs::create_dir_all(&self.path)?;
        #[cfg(unix)]
        fs::set_permissions(
            &self.path,
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )?;
        self.shrink_to(room)?;
        // It is made readable by its owner alone.
        let mut file = tempfile::Builder::new()
            .suffix(UNFINISHED)
            .tempfile_in(&self.path)?;
        file.write_all(bytes)?;
        Ok(file
            .persist(self.path.join(name.to_owned() + FINISHED))
            .map(drop)?)
    }

    /// Deletes every file that is neither an encrypted index nor being written now.
    pub(super) fn remove_leftovers(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            let is_old = || {
                let modified = entry.metadata().and_then(|metadata| metadata.modified());
                modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_UNFINISHED))
            };
            if !name.ends_with(FINISHED) && (!name.ends_with(UNFINISHED) || is_old()) {
                // The next command tries again.
                let _ = fs::remove_file(entry.path());
            }
        }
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
            folder.write(name, &[7; 100]).unwrap();
            let file = File::options()
                .append(true)
                .open(folder.path.join(name.to_owned() + FINISHED))
                .unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(days_ago * 86_400))
                .unwrap();
        };
        write("forgotten", 15);
        write("read", 3);
        assert_eq!(folder.read("forgotten"), None);
        write("oldest", 2);
        write("newer", 1);
        folder.read("read").unwrap();
        write("newest", 0);
        assert_eq!(
            ["oldest", "read", "newer", "newest"].map(|name| folder.read(name).is_some()),
            [false, true, true, true]
        );
        assert!(folder.write("huge", &[7; 400]).is_err());
    }
}
