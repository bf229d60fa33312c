//! Groups many runs by their causes.

pub mod forms;
pub mod names;
mod run;
mod stand_ins;

pub use run::Run;
pub use stand_ins::PrivateNames;

use std::{cmp::Reverse, collections::BTreeMap};

use model::{
    CiRun, Order,
    text::{
        time::Time,
        words::{agree, count, list},
    },
};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// What `mustsee group --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grouping {
    version: u32,
    /// The cause with the most runs comes first.
    pub causes: Vec<Cause>,
    pub clean: Vec<String>,
    /// The runs that failed, and in which no cause was found.
    pub unexplained: Vec<String>,
    pub unreadable: Vec<String>,
    /// In the order in which they were given.
    pub runs: Vec<RunRow>,
    /// Says that names are stand-ins, if they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stand_ins: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    pub fingerprint: String,
    pub rule: String,
    pub title: String,
    pub runs: Vec<String>,
    /// The run that its title and its quote are from.
    pub example: String,
    pub quote: Option<String>,
    pub first_seen: Option<Time>,
    pub last_seen: Option<Time>,
    /// What all its runs have and at most half of the others do, each as a phrase.
    pub in_common: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunRow {
    pub name: String,
    pub standing: Standing,
    /// Indices into the causes.
    pub causes: Vec<usize>,
    pub time: Option<Time>,
    pub platform: Option<String>,
    pub release: Option<String>,
    pub ci: Option<CiRun>,
    /// Why it could not be read, or what its verdict lacks.
    pub remark: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Explained,
    Unexplained,
    Clean,
    #[default]
    Unreadable,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Self::Explained => "explained",
            Self::Unexplained => "unexplained",
            Self::Clean => "clean",
            Self::Unreadable => "unreadable",
        }
    }
}

impl RunRow {
    pub fn job(&self) -> Option<&String> {
        self.ci.as_ref()?.job.as_ref()
    }
}

impl Grouping {
    pub fn of(runs: Vec<Run>) -> Self {
        // A report that was saved without fingerprints joins the cause that has been seen under its title.
        let mut by_title: BTreeMap<&str, &str> = BTreeMap::new();
        for root in runs
            .iter()
            .flat_map(|run| &run.roots)
            .filter(|root| root.fingerprint != root.by_title)
        {
            by_title.entry(&root.by_title).or_insert(&root.fingerprint);
        }
        let mut groups: BTreeMap<&str, (&run::Root, Vec<usize>)> = BTreeMap::new();
        for (at, root) in runs
            .iter()
            .enumerate()
            .flat_map(|(at, run)| run.roots.iter().map(move |root| (at, root)))
        {
            let (_, members) = groups
                .entry(
                    by_title
                        .get(&*root.fingerprint)
                        .unwrap_or(&&*root.fingerprint),
                )
                .or_insert((root, Vec::new()));
            members.extend((members.last() != Some(&at)).then_some(at));
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.order_by_key(|(_, (root, members))| (Reverse(members.len()), &root.title));
        let mut rows: Vec<RunRow> = runs.iter().map(|run| run.row.clone()).collect();
        let (traits, mut causes) = (Traits::of(&runs), Vec::new());
        for (fingerprint, (root, members)) in groups {
            members
                .iter()
                .for_each(|&at| rows[at].causes.push(causes.len()));
            let members: Vec<&RunRow> = members.iter().map(|&at| &runs[at].row).collect();
            causes.push(Cause {
                fingerprint: fingerprint.to_owned(),
                rule: root.rule.clone(),
                title: root.title.clone(),
                runs: members.iter().map(|row| row.name.clone()).collect(),
                example: members[0].name.clone(),
                quote: root.quote.clone(),
                first_seen: members.iter().filter_map(|row| row.time).min(),
                last_seen: members.iter().filter_map(|row| row.time).max(),
                in_common: traits.in_common(&members),
            });
        }
        let named = |standing: Standing| {
            rows.iter()
                .filter(|row| row.standing == standing)
                .map(|row| row.name.clone())
                .collect()
        };
        let [clean, unexplained, unreadable] =
            [Standing::Clean, Standing::Unexplained, Standing::Unreadable].map(named);
        Self {
            version: VERSION,
            causes,
            clean,
            unexplained,
            unreadable,
            runs: rows,
            stand_ins: None,
        }
    }

    pub fn headline(&self) -> String {
        let explained = self
            .runs
            .iter()
            .filter(|run| run.standing == Standing::Explained)
            .count();
        let rest = [
            (&self.unexplained, "unexplained"),
            (&self.clean, "clean"),
            (&self.unreadable, "unreadable"),
        ];
        let rest = rest
            .into_iter()
            .filter(|(runs, _)| !runs.is_empty())
            .map(|(runs, word)| format!("{} {word}", runs.len()));
        let first = (explained > 0).then(|| {
            format!(
                "{explained} explained by {}",
                count(self.causes.len(), "cause")
            )
        });
        format!(
            "{}: {}",
            count(self.runs.len(), "run"),
            list(&first.into_iter().chain(rest).collect::<Vec<_>>(), 4)
        )
    }
}

type Trait = (&'static str, fn(&RunRow) -> Option<&String>);

const TRAITS: [Trait; 3] = [
    ("platform", |row| row.platform.as_ref()),
    ("release", |row| row.release.as_ref()),
    ("job", RunRow::job),
];

/// For each trait, how many runs have each value.
struct Traits<'r>([BTreeMap<&'r String, usize>; 3]);

impl<'r> Traits<'r> {
    fn of(runs: &'r [Run]) -> Self {
        Self(TRAITS.map(|(_, value)| {
            let mut counts = BTreeMap::new();
            runs.iter()
                .filter_map(|run| value(&run.row))
                .for_each(|value| *counts.entry(value).or_default() += 1);
            counts
        }))
    }

    /// The traits that set the runs of one cause apart from the others. None for a single run,
    /// which has everything in common with itself.
    fn in_common(&self, members: &[&RunRow]) -> Vec<String> {
        let phrase = |((name, value), counts): (&Trait, &BTreeMap<&String, usize>)| {
            let shared = value(members[0]).filter(|first| {
                members.len() > 1 && members.iter().all(|row| value(row) == Some(first))
            })?;
            let [alike, others] =
                [counts[shared], counts.values().sum()].map(|all| all - members.len());
            (others > 0 && 2 * alike <= others).then(|| {
                format!(
                    "{name} {shared}, as {alike} of {} {}",
                    count(others, "other run"),
                    agree(alike, "has", "have")
                )
            })
        };
        TRAITS.iter().zip(&self.0).filter_map(phrase).collect()
    }
}

/// Whether the file of this name is part of that run.
pub fn is_of(run: &str, file: &str) -> bool {
    if run.ends_with('/') {
        file.starts_with(run)
    } else {
        file == run
    }
}
