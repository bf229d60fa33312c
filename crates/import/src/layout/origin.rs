//! A file, folder or paste that the user gave. Each has a name of its own, with which its paths start.

use crate::pipeline::facts::Collection;
use model::{Gap, Round};

#[derive(Clone, Default)]
pub struct Origin {
    pub round: Round,
    /// The gather that was open when it was given.
    pub added_to: Option<Collection>,
    pub placement: Placement,
    /// Damage to its archives, each with the damaged path. It is kept here since an archive may hold several clusters.
    pub damage: Vec<(String, Gap)>,
}

/// What becomes of an input that does not say which cluster it is of.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Placement {
    /// It joins the gather that it was added to, if it fits.
    #[default]
    IfItFits,
    /// The user has said that it is of that gather.
    Forced,
    /// That gather was removed, and it must not fall to another.
    Alone,
}

/// `name`, or else the first of `name (2)`, `name (3)` and so on that is free.
pub fn unique_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = |number: usize| {
        if number == 1 {
            name.to_owned()
        } else {
            format!("{name} ({number})")
        }
    };
    (1..)
        .map(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}

/// The name as it was given, which may say what the file holds.
pub(crate) fn given_name(unique: &str) -> &str {
    let numbered = unique
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("));
    numbered
        .filter(|(_, number)| number.parse::<usize>().is_ok())
        .map_or(unique, |(name, _)| name)
}

pub fn file_name(path: &str) -> &str {
    given_name(path.rsplit('/').next().unwrap_or_default())
}
