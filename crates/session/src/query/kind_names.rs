//! Tells whether a word that the user typed, such as `deploy` or `pods.v1`, names a kind.

use model::{Kind, KindRef, KnownKind};
use regex::regex;

/// Whether `word` is the kind's singular, plural or short name, perhaps with its group after a dot.
pub fn is_called(kind: &KindRef, word: &str) -> bool {
    let plural = kind.plural();
    let short_names = KnownKind::of(kind)
        .into_iter()
        .flat_map(KnownKind::short_names);
    is_one_of(
        kind,
        short_names
            .map(|name| name as &str)
            .chain([&*kind.name, &plural]),
        word,
    )
}

/// Whether `word` is one of `names`, perhaps with the group of `kind` after a dot. The group may be cut short, and may
/// follow a version.
pub(super) fn is_one_of<'n>(
    kind: &KindRef,
    mut names: impl Iterator<Item = &'n str>,
    word: &str,
) -> bool {
    let (name, group) = word.split_once('.').unwrap_or((word, ""));
    let is_in_group = || {
        let group = regex!(r"^v[0-9]+(?:(?:alpha|beta)[0-9]+)?(?:\.|$)")
            .replace(group, "")
            .to_ascii_lowercase();
        kind.group.starts_with(Kind::home_group(&kind.name, &group))
    };
    names.any(|known| known.eq_ignore_ascii_case(name)) && is_in_group()
}
