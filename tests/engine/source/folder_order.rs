//! A folder of `src/` imports only from those before it, and the page's files form no circle.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Files,
    imports::{Import, Library, Path},
    read,
};

const ORDER: [&str; 20] = [
    "text",
    "archive",
    "model",
    "document",
    "store",
    "import",
    "relations",
    "hosts",
    "timeline",
    "evidence",
    "workloads",
    "signatures",
    "rules",
    "report",
    "query",
    "explore",
    "engine",
    "synthetic",
    "cli",
    "ui",
];
/// Released names that forward to any folder. They may be re-exported, but never used.
const COMPAT: &str = "compat";

fn rank(folder: &str) -> Option<usize> {
    ORDER.into_iter().chain([COMPAT]).position(|listed| listed == folder)
}

fn faults(files: &Files) -> BTreeSet<String> {
    let library = Library::parse(files);
    let unlisted = library.modules.iter().map(|module| &module[0]).filter(|folder| rank(folder).is_none());
    unlisted
        .map(|folder| format!("{folder} has no place in the order"))
        .chain(library.imports.iter().filter_map(|import| against_order(&library, import)))
        .chain(circles(&library))
        .collect()
}

fn against_order(library: &Library, import: &Import) -> Option<String> {
    let (from, file, path) = (import.module.first()?, &import.file, import.path.join("::"));
    let reached = library.reached_by(import);
    let Some(to) = reached.iter().find_map(|module| module.first()) else {
        return Some(format!("{file}: {path} names no folder"));
    };
    let is_allowed = rank(to)? <= rank(from)? || (to == COMPAT && import.is_pub_use);
    (!is_allowed).then(|| format!("{file}: {path} is in {to}, which comes after {from}"))
}

/// Which modules each one imports from, among those with the same parent.
type Graph = BTreeMap<Path, BTreeSet<Path>>;

fn circles(library: &Library) -> Vec<String> {
    let mut graph = Graph::new();
    for import in library.imports.iter().filter(|import| import.module.first().is_some_and(|folder| folder == "ui")) {
        for target in library.reached_by(import) {
            // The two paths never part if one is the other's `mod.rs`.
            let fork = import.module.iter().zip(&target).position(|(from, to)| from != to);
            if let Some(fork) = fork {
                graph.entry(import.module[..=fork].to_vec()).or_default().insert(target[..=fork].to_vec());
            }
        }
    }
    let mut circles = Vec::new();
    for (from, targets) in &graph {
        for to in targets.iter().filter(|to| leads_to(&graph, to, from)) {
            circles.push(format!("{} imports {} in a circle", from.join("/"), to.join("/")));
        }
    }
    circles
}

fn leads_to(graph: &Graph, start: &Path, goal: &Path) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(module) = waiting.pop() {
        if seen.insert(module) {
            waiting.extend(graph.get(module).into_iter().flatten());
        }
    }
    seen.contains(goal)
}

#[test]
fn imports_keep_to_the_order() {
    let faults = Vec::from_iter(faults(&read("src")));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The faults of a small sound library, once these files are changed.
fn faults_with(changed: &[(&str, &str)]) -> Vec<String> {
    let sound = [
        ("lib.rs", "mod text {} mod model; mod engine {} mod compat {} mod ui; pub use engine::Engine;"),
        ("model/mod.rs", "mod node;"),
        ("model/node.rs", ""),
        ("ui/mod.rs", "mod page; mod views;"),
        ("ui/page.rs", "use super::views::Shell;"),
        ("ui/views/mod.rs", "mod axis; mod lanes; mod shell; pub use shell::Shell; struct Props;"),
        ("ui/views/shell.rs", "use super::{Props, lanes::Lanes};"),
        ("ui/views/lanes.rs", "use super::axis::Axis;"),
        ("ui/views/axis.rs", "use crate::Engine;"),
    ];
    let files = sound.iter().chain(changed).map(|(path, text)| (format!("src/{path}"), (*text).to_owned()));
    faults(&files.collect()).into_iter().collect()
}

#[test]
fn each_way_to_name_a_later_folder_is_seen() {
    for code in [
        "use crate::{text::Time, engine::{self as later}};",
        "use crate::engine::*;",
        "use crate::*;",
        "use crate::Engine;",
        "use crate::compat::Old;",
        "use super::super::engine::Engine;",
        "mod inner { use super::super::super::Engine; }",
        "fn f(_: Vec<crate::engine::Engine>) {}",
        "fn f() { vec![(Pair { engine: crate::Engine::new() })]; }",
        "macro_rules! m { () => { $crate::engine::run() } }",
        "#[cfg(not(test))] use crate::Engine;",
    ] {
        let faults = faults_with(&[("model/node.rs", code)]);
        assert!(matches!(&faults[..], [fault] if fault.starts_with("src/model/node.rs: ")), "{code}: {faults:?}");
    }
}

#[test]
fn earlier_folders_tests_and_released_names_are_allowed() {
    for code in [
        "use crate::text::Time; use super::*;",
        "pub use crate::compat::Old;",
        "#[cfg(test)] mod tests { use crate::Engine; }",
        "#[cfg(test)] mod in_a_file_of_its_own;",
        "impl Node { #[cfg(test)] fn sample(_: crate::Engine) {} }",
    ] {
        assert_eq!(faults_with(&[("model/node.rs", code)]), [""; 0], "{code}");
    }
}

#[test]
fn an_unlisted_folder_is_seen() {
    assert_eq!(faults_with(&[("lib.rs", "mod extra {}")]), ["extra has no place in the order"]);
}

#[test]
fn circles_of_files_and_of_folders_are_seen() {
    assert_eq!(
        faults_with(&[("ui/views/axis.rs", "use super::Shell;")]),
        [
            "ui/views/axis imports ui/views/shell in a circle",
            "ui/views/lanes imports ui/views/axis in a circle",
            "ui/views/shell imports ui/views/lanes in a circle",
        ]
    );
    assert_eq!(
        faults_with(&[("ui/views/mod.rs", "use super::page::Client;")]),
        ["ui/page imports ui/views in a circle", "ui/views imports ui/page in a circle"]
    );
}
