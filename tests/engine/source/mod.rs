//! Checks of the source itself.

mod folder_order;
mod imports;
mod line_length;

use std::{collections::BTreeMap, fs, path::Path};

/// The text of each file, by its path in the repository.
type Files = BTreeMap<String, String>;

const SOURCE_ENDINGS: [&str; 3] = [".rs", ".css", ".js"];
/// What tools leave there, and what may never change.
const SKIPPED_FOLDERS: [&str; 3] = ["target", "node_modules", "frozen"];

/// The source at or below a path of the repository.
fn read(path: &str) -> Files {
    let on_disk = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let mut files = Files::new();
    if on_disk.is_dir() {
        for entry in fs::read_dir(on_disk).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&name.as_str()) {
                files.extend(read(&format!("{path}/{name}")));
            }
        }
    } else if SOURCE_ENDINGS.iter().any(|ending| path.ends_with(ending)) {
        files.insert(path.to_owned(), fs::read_to_string(on_disk).unwrap());
    }
    files
}
