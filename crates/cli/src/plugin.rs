//! Runs as `oc mustsee` and `kubectl mustsee`, which start a program that is named after them.

use std::{ffi::OsString, path::Path};

pub(super) struct Program {
    /// As the user typed it.
    pub name: &'static str,
    /// Whether the shell is asking, through `oc` or `kubectl`, how a command could go on.
    pub is_completer: bool,
}

impl Default for Program {
    fn default() -> Self {
        Self {
            name: "mustsee",
            is_completer: false,
        }
    }
}

impl Program {
    pub(super) fn of(path: &OsString) -> Self {
        match Path::new(path).file_stem().and_then(|name| name.to_str()) {
            Some("oc-mustsee") => Self {
                name: "oc mustsee",
                ..Self::default()
            },
            Some("kubectl-mustsee") => Self {
                name: "kubectl mustsee",
                ..Self::default()
            },
            name => Self {
                is_completer: name.is_some_and(|name| name.ends_with("_complete-mustsee")),
                ..Self::default()
            },
        }
    }
}

/// What the last of `words` could become, a line each. Without any, the shell offers files.
pub(super) fn completions(all: &clap::Command, words: &[OsString]) -> String {
    let begun = words
        .last()
        .map(|word| word.to_string_lossy())
        .unwrap_or_default();
    let command = match words {
        [first, _, ..] => all.find_subcommand(first).unwrap_or(all),
        _ => all,
    };
    let mut offers = Vec::new();
    if begun.starts_with('-') {
        let flags = command.get_arguments().filter(|flag| !flag.is_hide_set());
        offers.extend(flags.filter_map(|flag| Some(format!("--{}", flag.get_long()?))));
    }
    if words.len() <= 1 {
        offers.extend(
            command
                .get_subcommands()
                .map(|command| command.get_name().to_owned()),
        );
    }
    offers
        .into_iter()
        .filter(|offer| offer.starts_with(&*begun))
        .map(|offer| offer + "\n")
        .collect()
}
