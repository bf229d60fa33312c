//! From several workloads that run out of one thing on one Node, to that Node.

use crate::join::evidence::nodes::short;
use std::collections::BTreeMap;

use model::{
    Kind,
    failure::{Failure, Mode},
    text::{
        self, go_error,
        words::{count, shell},
    },
};
use report::Certainty;

use super::lead::Lead;
use crate::{
    case::Case,
    rank::{
        clue::Clue,
        dependency::{CauseLink, Via},
        draft::{Draft, Significance},
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "node-limit-reached",
    explanation: "Several workloads fail on one Node, each for lack of something that its host shares out: open files or inotify \
        instances, processes, tracked connections or disk space.",
    ..Rule::BASE
};

/// What the host lacks, and the command that shows it.
fn lacking(failure: &Failure) -> Option<(&'static str, &'static str)> {
    let has = |words: &[&str]| text::holds_any(&failure.detail, words);
    match failure.mode {
        Mode::NoSpace => Some(("disk space", "df -h /var")),
        Mode::Exhausted if has(&["open files", "inotify"]) => Some((
            "open files or inotify instances",
            "sysctl fs.inotify fs.file-nr",
        )),
        Mode::Exhausted if has(&["thread"]) => {
            Some(("processes", "sysctl kernel.pid_max kernel.threads-max"))
        }
        Mode::Exhausted if has(&["table full"]) => Some((
            "tracked connections",
            "sysctl net.netfilter.nf_conntrack_max",
        )),
        _ => None,
    }
}

pub(super) fn join(case: &Case, drafts: &mut Vec<Draft>) {
    let mut groups: BTreeMap<_, Vec<(usize, Clue)>> = BTreeMap::new();
    for index in Lead::roots(drafts)
        .into_iter()
        .filter(|&index| drafts[index].may_matter())
    {
        let lead = Lead::new(case, drafts, index);
        let node = lead.pods.first().and_then(|pod| pod.node.as_deref());
        let found = lead
            .failures
            .iter()
            .find_map(|(failure, clue)| Some((lacking(failure)?, *clue)));
        if let Some((node, (lack, clue))) = node.zip(found)
            && lead
                .pods
                .iter()
                .all(|pod| pod.node.as_deref() == Some(node))
        {
            groups
                .entry((node, lack))
                .or_default()
                .push((index, clue.clone()));
        }
    }
    // On a small cluster, two workloads share a Node by chance.
    let least = if case.cluster.nodes.iter().count() > 3 {
        2
    } else {
        3
    };
    for ((node, (lack, command)), victims) in groups
        .into_iter()
        .filter(|(_, victims)| victims.len() >= least)
    {
        let summary = format!(
            "{} fail there, and only there, for lack of it. One says: {}.",
            count(victims.len(), "workload"),
            go_error::innermost(&victims[0].1.message.text, 250)
        );
        let cause = Draft::new(&RULE, format!("Node {} has run out of {lack}", short(node)), summary)
            .certainty(Certainty::Likely)
            .significance(Significance::Common)
            .about_named(Kind::Node, [node])
            .keyed([lack])
            .quotes(victims.iter().map(|(_, clue)| &clue.message))
            .step(format!("Read the limit, and raise it or find what takes so much: `oc debug node/{} -- chroot /host {command}`", shell(node)));
        let link = CauseLink {
            cause: drafts.len(),
            via: Via::Common(format!("Node {node}")),
        };
        drafts.push(super::above(cause, &drafts[victims[0].0]));
        for (victim, _) in victims {
            drafts[victim].links.push(link.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn workloads_that_lack_one_thing_have_one_cause_if_they_share_their_node() {
        for (second_host, expected) in [
            ("worker-a", &["node-limit-reached"][..]),
            ("worker-b", &["application-crashing"; 2]),
        ] {
            let mut lab = Lab::new("AWS", Ipi);
            lab.working_host("worker-a", true);
            lab.working_host("worker-b", true);
            for (name, host, error) in [
                ("cart", "worker-a", "inotify_init1: too many open files"),
                ("till", second_host, "cannot watch: too many open files"),
            ] {
                lab.add(
                    lab.crashing_pod(name, name, 8)
                        .of_deployment(name)
                        .set("spec/nodeName", lab.host(host)),
                );
                lab.log([name, name, name], 2, 'E', error);
            }
            lab.has_roots(expected);
        }
    }
}
