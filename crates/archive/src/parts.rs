//! Puts the numbered parts of a split archive in order. Names order them; content decides whether they are parts.

use std::collections::BTreeMap;

use regex::regex;

use super::sniff::Format;

/// Files to be read as one stream.
#[derive(Debug, PartialEq, Eq)]
pub struct Whole {
    pub name: String,
    /// Indices into the given names, in reading order.
    pub parts: Vec<usize>,
    /// Completes a sentence that starts with the name.
    pub problem: Option<String>,
}

/// Groups `names` into wholes, sorted by name. `head` gives a file's first bytes.
pub fn assemble(names: &[&str], mut head: impl FnMut(usize) -> Vec<u8>) -> Vec<Whole> {
    let single = |index: usize| Whole {
        name: names[index].to_owned(),
        parts: vec![index],
        problem: None,
    };
    let mut wholes = Vec::new();
    let mut series: BTreeMap<String, Vec<(u64, usize)>> = BTreeMap::new();
    for (index, name) in names.iter().enumerate() {
        match numbered(name, names) {
            Some((stem, number)) => series.entry(stem).or_default().push((number, index)),
            None => wholes.push(single(index)),
        }
    }
    for (stem, mut parts) in series {
        parts.sort();
        let heads: Vec<Vec<u8>> = parts.iter().map(|&(_, index)| head(index)).collect();
        let continues = heads[1..]
            .iter()
            .all(|head| !matches!(Format::of(head), Some(format) if format != Format::Tar));
        let first = Format::of(&heads[0]);
        let all_tars = heads
            .iter()
            .all(|head| Format::of(head) == Some(Format::Tar));
        // A split zip starts with its own mark, and its later parts may look like whole zips.
        if heads[0].starts_with(b"PK\x07\x08") || (first.is_some() && continues && !all_tars) {
            wholes.push(consecutive(stem, &parts, names));
        } else if first.is_none()
            && continues
            && super::sniff::foreign(&heads[0]).is_some()
            && has_archive_name(&stem)
        {
            let problem = format!(
                "lacks its first part, without which {} cannot be read",
                names[parts[0].1]
            );
            wholes.push(Whole {
                name: stem,
                parts: Vec::new(),
                problem: Some(problem),
            });
        } else {
            wholes.extend(parts.iter().map(|&(_, index)| single(index)));
        }
    }
    wholes.sort_by(|a, b| a.name.cmp(&b.name));
    wholes
}

fn has_archive_name(stem: &str) -> bool {
    [".tar", ".tgz", ".gz", ".xz", ".zst", ".bz2", ".zip"]
        .iter()
        .any(|ending| stem.contains(ending))
}

/// The parts up to the first missing one: a compressed stream cannot be taken up after a hole.
fn consecutive(name: String, parts: &[(u64, usize)], names: &[&str]) -> Whole {
    let whole = parts
        .windows(2)
        .take_while(|pair| pair[1].0 == pair[0].0 + 1 || pair[1].0 == LAST)
        .count()
        + 1;
    let problem = parts.get(whole).map(|&(_, next)| {
        format!(
            "has a missing part between {} and {}; what follows it was not read",
            names[parts[whole - 1].1],
            names[next]
        )
    });
    Whole {
        name,
        parts: parts[..whole].iter().map(|&(_, index)| index).collect(),
        problem,
    }
}

/// The name of the archive that `name` would be a part of.
pub fn stem(name: &str) -> Option<String> {
    numbered(name, &[])
        .map(|(stem, _)| stem)
        .filter(|stem| has_archive_name(stem))
}

/// The number of the `.zip` that ends a series of `.z01`, `.z02`.
const LAST: u64 = u64::MAX;

/// The name that a part shares with its siblings, and its number among them.
fn numbered(name: &str, all: &[&str]) -> Option<(String, u64)> {
    if all.len() == 1 && !name.ends_with(|c: char| c.is_ascii_digit()) && !name.contains("part")
        || ["yaml", "json", "log", "txt", "tar", "bz2"].contains(&name.rsplit(['.', '/']).next()?)
    {
        return None;
    }
    // Browsers number a file that is downloaded twice.

    let name = &*regex!(r" ?\([0-9]+\)($|\.)").replace(name, "$1");
    if let Some(found) =
        regex!(r"^(.+?)[._-](?:part)?([0-9]{1,4})[_-]?of[_-]?[0-9]+$").captures(name)
    {
        return Some((found[1].to_owned(), found[2].parse().ok()?));
    }
    if let Some(stem) = name.strip_suffix(".zip") {
        return all
            .contains(&format!("{stem}.z01").as_str())
            .then(|| (name.to_owned(), LAST));
    }

    if let Some(found) = regex!(r"^(.+)\.z([0-9]{2,3})$").captures(name) {
        return Some((format!("{}.zip", &found[1]), found[2].parse().ok()?));
    }
    if let Some(found) = regex!(
        r"^(.+?)[._-]?(?:part[._-]?)?([0-9]{1,6})$|^(.+)[._-]part[._-]?([0-9]{1,6})(\.[a-z.]+)$"
    )
    .captures(name)
    {
        let text = |group: usize| found.get(group).map_or("", |group| group.as_str());
        return Some((
            [text(1), text(3), text(5)].concat(),
            [text(2), text(4)].concat().parse().ok()?,
        ));
    }
    // `split` counts aa, ab, ac.
    let found = regex!(r"^(.*?)[._-]?(?:part[._-]?)?([a-c][a-z])$").captures(name)?;
    Some((
        found[1].to_owned(),
        found[2]
            .bytes()
            .fold(0, |number, letter| number * 26 + u64::from(letter - b'a')),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assembled(names: &[&str], gzip: &[usize]) -> Vec<Whole> {
        assemble(names, |index| {
            if gzip.contains(&index) {
                vec![0x1f, 0x8b]
            } else {
                vec![1; 64]
            }
        })
    }

    #[test]
    fn parts_are_ordered_by_number_or_letter() {
        for names in [
            ["g.tgz.10", "g.tgz.8", "g.tgz.9"],
            ["g.tgz.part-ac", "g.tgz.part-aa", "g.tgz.part-ab"],
            ["xac", "xaa", "xab"],
            ["g.tgz.3of3", "g.tgz.1of3", "g.tgz.2of3"],
            ["g.tgz.02", "g.tgz (1).00", "g.tgz.01 (2)"],
        ] {
            assert_eq!(assembled(&names, &[1])[0].parts, [1, 2, 0], "{names:?}");
        }
    }

    #[test]
    fn whole_archives_with_numbered_names_stay_apart() {
        assert_eq!(assembled(&["gather.1", "gather.2"], &[0, 1]).len(), 2);
    }

    #[test]
    fn a_missing_part_is_named() {
        let wholes = assembled(&["g.tgz.part00", "g.tgz.part02"], &[0]);
        assert_eq!(wholes[0].parts, [0]);
        assert!(
            wholes[0]
                .problem
                .as_ref()
                .unwrap()
                .contains("missing part between g.tgz.part00 and g.tgz.part02")
        );
        assert!(
            assembled(&["g.tgz.part01"], &[])[0]
                .problem
                .as_ref()
                .unwrap()
                .contains("first part")
        );
    }

    #[test]
    fn a_split_zip_ends_with_its_zip_file() {
        let wholes = assemble(&["g.zip", "g.z01", "g.z02"], |index| {
            if index == 1 {
                b"PK\x07\x08"
            } else {
                b"PK\x03\x04"
            }
            .to_vec()
        });
        assert_eq!(wholes[0].parts, [1, 2, 0]);
    }

    #[test]
    fn an_ending_is_not_taken_for_the_number_of_a_part() {
        let wholes = assemble(&["run/gather.tar", "run/logs.tar.bz2"], |_| {
            vec![0x1f, 0x8b, 8, 0]
        });
        assert_eq!(
            wholes.iter().map(|whole| &*whole.name).collect::<Vec<_>>(),
            ["run/gather.tar", "run/logs.tar.bz2"]
        );
    }
}
