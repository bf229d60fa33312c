//! Names the files of several drops so that each archive or folder is a run of its own.

use std::collections::{BTreeMap, BTreeSet};

/// The file or folder at the top of a path.
pub fn top(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}

/// The paths of all drops in order. A file or folder whose name is taken gets a number, as an input does.
pub fn distinct<'p>(drops: impl Iterator<Item = &'p [String]>) -> Vec<String> {
    let (mut taken, mut all) = (BTreeSet::new(), Vec::new());
    let mut free = |name: &str| {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        names
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    for paths in drops {
        let mut folders: BTreeMap<&str, String> = BTreeMap::new();
        for path in paths {
            all.push(match path.split_once('/') {
                Some((folder, rest)) => format!(
                    "{}/{rest}",
                    folders.entry(folder).or_insert_with(|| free(folder))
                ),
                None => free(path),
            });
        }
    }
    all
}

/// The length of the folders that all paths start with.
pub fn shared_folder(paths: &[String]) -> usize {
    let first = paths.first().map_or("", String::as_str);
    let folders = first.match_indices('/').map(|(at, _)| &first[..=at]);
    folders
        .take_while(|folder| paths.iter().all(|path| path.starts_with(folder)))
        .last()
        .map_or(0, str::len)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_and_folders_of_one_name_are_told_apart() {
        let drop = ["g.tar", "g.tar", "f/a", "f/b"].map(str::to_owned);
        assert_eq!(
            distinct([&drop[..], &drop[1..]].into_iter()),
            [
                "g.tar",
                "g.tar (2)",
                "f/a",
                "f/b",
                "g.tar (3)",
                "f (2)/a",
                "f (2)/b"
            ]
        );
    }
}
