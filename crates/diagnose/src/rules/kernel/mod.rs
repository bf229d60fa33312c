//! Rules about what the hosts' kernels and journals say.

pub(crate) mod disk_failing;
pub(crate) mod host_out_of_memory;
pub(crate) mod host_stalled;
pub(crate) mod kernel_fault;
pub(crate) mod link_flapping;
pub(crate) mod node_rebooted;

use crate::rank::draft::Significance;
use std::collections::BTreeSet;

use model::{
    Kind,
    digest::HostSign,
    text::{
        time::{DAY, HOUR, MINUTE, Seconds, duration},
        words::{count, grouped, list, shell},
    },
};
use report::Area;

use crate::{
    Case, Draft,
    join::evidence::{kernel::HostTrouble, nodes::short},
    rank::dependency::Target,
    rules::Rule,
};

pub(super) const RULES: &[Rule] = &[
    disk_failing::RULE,
    host_out_of_memory::RULE,
    host_stalled::RULE,
    kernel_fault::RULE,
    link_flapping::RULE,
    node_rebooted::RULE,
];

/// What is older says nothing of today.
const FORGOTTEN_AFTER: Seconds = DAY;

/// The troubles of the hosts that one finding is about, by Node.
struct Troubled<'c> {
    troubles: Vec<&'c HostTrouble<'c>>,
    is_going_on: bool,
    /// When the last of them was seen, if they are over.
    until: Option<model::text::time::Time>,
}

impl<'c> Troubled<'c> {
    /// The hosts on which `is_going_on` holds for some trouble with one of these signs, and apart from them the others.
    fn all(
        case: &'c Case,
        signs: &[HostSign],
        is_going_on: impl Fn(&HostTrouble) -> bool,
    ) -> Vec<Self> {
        let fitting = case
            .readings
            .kernels
            .troubles
            .iter()
            .filter(|trouble| signs.contains(&trouble.sign));
        let (current, mut past): (Vec<_>, Vec<_>) = fitting.partition(|trouble| {
            is_going_on(trouble) || (trouble.is_excerpt && trouble.sign.is_grave())
        });
        past.retain(|trouble| {
            trouble.last_age() < FORGOTTEN_AFTER
                && current.iter().all(|other| other.node != trouble.node)
        });
        let groups = [(current, true), (past, false)].map(|(troubles, is_going_on)| {
            let last = troubles.iter().map(|trouble| trouble.last_age()).min();
            let end = case
                .cluster
                .now()
                .zip(last)
                .map(|(now, age)| now.plus(-age));
            Self {
                troubles,
                is_going_on,
                until: if is_going_on { None } else { end },
            }
        });
        groups
            .into_iter()
            .filter(|group| !group.troubles.is_empty())
            .collect()
    }

    /// Without a log that names no host.
    fn nodes(&self) -> Vec<&'c str> {
        let mut nodes: Vec<&str> = self
            .troubles
            .iter()
            .map(|trouble| &*trouble.node)
            .filter(|node| !node.is_empty())
            .collect();
        nodes.dedup();
        nodes
    }

    fn hosts(&self) -> String {
        match self.nodes()[..] {
            [] => "the host".to_owned(),
            [only] => short(only).to_owned(),
            ref nodes => count(nodes.len(), "Node"),
        }
    }

    fn subjects(&self) -> String {
        let subjects: BTreeSet<&str> = self
            .troubles
            .iter()
            .map(|trouble| trouble.subject)
            .collect();
        list(&subjects.into_iter().collect::<Vec<_>>(), 3)
    }

    /// `12 times, last 3 min before the end`.
    fn how_often(&self) -> String {
        let lines: u32 = self
            .troubles
            .iter()
            .map(|trouble| trouble.count)
            .fold(0, u32::saturating_add);
        let last = self
            .troubles
            .iter()
            .map(|trouble| trouble.last_age())
            .min()
            .filter(|&age| age >= MINUTE);
        let times = if lines == 1 {
            "once".to_owned()
        } else {
            format!("{} times", grouped(lines))
        };
        times
            + &last
                .map(|age| format!(", last {} before the log was taken", duration(age)))
                .unwrap_or_default()
    }

    /// Runs a command on the first host.
    fn on_host(&self, command: &str) -> String {
        self.nodes().first().map_or(command.to_owned(), |node| {
            format!("oc debug node/{} -- chroot /host {command}", shell(node))
        })
    }

    fn draft(&self, rule: &Rule, title: String, summary: String) -> Draft {
        // What happened hours ago explains nothing that fails now.
        let recent = self
            .troubles
            .iter()
            .filter(|trouble| self.is_going_on || trouble.last_age() < 2 * HOUR);
        let draft = Draft::new(rule, title, summary)
            .in_area(Area::Kernel)
            .about_named(Kind::Node, self.nodes())
            .quotes(self.troubles.iter().map(|trouble| trouble.message).take(4))
            .affects(recent.map(|trouble| Target::node(&trouble.node)))
            .mild_unless(self.is_going_on)
            .until(self.until)
            .aged(
                self.troubles
                    .iter()
                    .map(|trouble| trouble.first_age)
                    .max()
                    .filter(|&age| age > 0),
                0,
            );
        // Beside the lines that someone picked out, others may tell more.
        if self.troubles.iter().all(|trouble| trouble.is_excerpt) {
            draft.significance(Significance::Hint)
        } else {
            draft
        }
    }
}
