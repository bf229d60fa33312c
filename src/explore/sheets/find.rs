//! Objects, kinds and files by name, for the page's "Go to".

use crate::{
    explore::{
        Explorer,
        sheet::{Cell, Sheet},
    },
    model::Kind,
    report::text::short_path,
    text::{self, route::Route},
};

const MOST: usize = 40;

pub(crate) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let typed: Vec<&str> = route.get("text").split([' ', '/']).filter(|word| !word.is_empty()).collect();
    // `co/etcd` and `mcp`, as `oc get` takes them.
    let kind_named = typed.first().and_then(|word| Kind::of_word(word, None)).map(Kind::name);
    let plural = kind_named.map(|name| format!("{name}s")).filter(|_| typed.len() == 1);
    let words: Vec<&str> = plural
        .as_deref()
        .or(kind_named)
        .into_iter()
        .chain(typed.iter().copied().skip(usize::from(kind_named.is_some())))
        .collect();
    let mut found: Vec<((u8, usize), Vec<Cell>)> = Vec::new();
    // Each word must be in the name or its context. Whole names come first, then short ones.
    let mut offer = |name: &str, context: [&str; 2], class: u8, link: &dyn Fn() -> Route| {
        let fits = |word: &&str| text::holds(name, word) || context.iter().any(|part| text::holds(part, word));
        if words.iter().all(fits) && words.iter().any(|word| text::holds(name, word)) {
            let rank = if words.iter().any(|word| name.eq_ignore_ascii_case(word)) { class } else { class + 3 };
            found.push(((rank, name.len()), vec![Cell::from(name).to(link()), context.join(" ").into()]));
        }
        if found.len() > 50 * MOST {
            found.sort_by_key(|(rank, _)| *rank);
            found.truncate(MOST);
        }
    };
    for (kind, _) in explorer.objects().kinds() {
        offer(&format!("{}s", kind.name), ["all of", &kind.group], 0, &|| Route::view("resources").with("kind", kind));
        if *kind.name != *Kind::Event.name() {
            for object in explorer.objects().all(kind) {
                offer(object.name(), [&kind.name, object.namespace()], 1, &|| object.id().route());
            }
        }
    }
    for (_, path) in explorer.library.paths() {
        offer(short_path(path), ["file", ""], 2, &|| Route::file(path, 0));
    }
    found.sort_by_key(|(rank, _)| *rank);
    Sheet::new("Go to").section("Found", &["Name", "What"], found.into_iter().take(MOST).map(|(_, row)| row).collect())
}
