//! The names of the parts of a split archive.

/// Whether two names differ only in a part's number or letters. A quick guess, by which the page reads files together.
pub fn are_siblings(a: &str, b: &str) -> bool {
    const ENDINGS: [&str; 6] = [".tar", ".tgz", ".gz", ".xz", ".zst", ".bz2"];
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let is_whole = |name: &str| ENDINGS.iter().any(|ending| name.ends_with(ending));
    let is_numbered = |name: &str| {
        name.len() - shared <= 4
            && !is_whole(name)
            && !name.contains('/')
            && ENDINGS
                .iter()
                .chain(&[".zip", ".z0"])
                .any(|ending| name.contains(ending))
    };
    is_numbered(a) && is_numbered(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_parts_are_siblings() {
        assert!(
            are_siblings("g.tar.gz.part00", "g.tar.gz.part01") && are_siblings("g.z01", "g.zip")
        );
        assert!(!are_siblings("g1.tar.gz", "g2.tar.gz") && !are_siblings("g.tar", "g.tar.gz"));
    }
}
