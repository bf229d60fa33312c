//! The names in a text that lead somewhere.

use std::{collections::BTreeMap, ops::Range};

use super::route::Route;

pub type Links = BTreeMap<String, Route>;

/// What could be a name: each word, and before it the pair that it starts, as in `shop/cart`.
pub fn candidates(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '.';
    let start_of = move |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let words = text
        .split(move |c| !is_in_name(c))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.len() > 2);
    words.flat_map(move |word| {
        let (start, end) = (start_of(word), start_of(word) + word.len());
        let next = text[end..]
            .strip_prefix('/')
            .and_then(|rest| rest.split(|c| !is_in_name(c)).next());
        next.map(|next| start..end + 1 + next.trim_end_matches('.').len())
            .into_iter()
            .chain(std::iter::once(start..end))
    })
}

/// `text` in pieces, each with where it leads.
pub fn pieces<'t>(text: &'t str, links: &'t Links) -> Vec<(&'t str, Option<&'t Route>)> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for range in candidates(if links.is_empty() { "" } else { text }) {
        if range.start >= done
            && let Some(route) = links.get(&text[range.clone()])
        {
            pieces.extend([
                (&text[done..range.start], None),
                (&text[range.clone()], Some(route)),
            ]);
            done = range.end;
        }
    }
    pieces.push((&text[done..], None));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_whole_and_with_its_namespace() {
        let links: Links = ["shop/cart", "w-1", "shop"]
            .map(|name| (name.to_owned(), Route::view(name)))
            .into();
        let found = pieces("pod shop/cart on node/w-1, not w-10 but w-1.", &links);
        assert_eq!(
            found
                .iter()
                .filter(|(_, link)| link.is_some())
                .map(|(name, _)| *name)
                .collect::<Vec<_>>(),
            ["shop/cart", "w-1", "w-1"]
        );
        assert_eq!(
            found.iter().map(|(piece, _)| *piece).collect::<String>(),
            "pod shop/cart on node/w-1, not w-10 but w-1."
        );
    }
}
