//! Leaves out the advice that cannot be followed here.

use crate::signatures::for_platform;
use model::{CLUSTER_API, Cluster, Kind, ObjectRef, Platform, Release};
use regex::regex;

/// What is known of the place where advice will be followed.
pub(super) struct Setting<'s> {
    pub cluster: &'s Cluster,
    pub platform: Option<&'s Platform>,
    pub is_before_cluster: bool,
}

impl Setting<'_> {
    pub(super) fn fitting(&self, advice: &[String], subjects: &[ObjectRef]) -> Vec<String> {
        let is_general = |text: &String| for_platform(text, None).as_ref() == Some(text);
        // Without a platform, one general step serves better than a step for each cloud.
        let only_general = self.platform.is_none() && advice.iter().any(is_general);
        let applying = advice
            .iter()
            .filter(|text| !only_general || is_general(text))
            .filter_map(|text| for_platform(text, self.platform));
        let possible = applying
            .filter(|text| !(self.is_before_cluster && needs_a_cluster(text)))
            .map(|text| self.without_asides(&text));
        if self.are_of_cluster_api(subjects) {
            possible.map(|text| for_cluster_api(&text)).collect()
        } else {
            possible.collect()
        }
    }

    /// Leaves out the sentences that are for an older release, or for the bootstrap host of an install that is over.
    fn without_asides(&self, text: &str) -> String {
        let is_aside = |sentence: &&str| {
            let before = sentence
                .strip_prefix("Before ")
                .and_then(|rest| Release::parse(rest.split(',').next()?));
            before
                .zip(self.cluster.release())
                .is_some_and(|(before, own)| own >= before)
                || (sentence.starts_with("A bootstrap host") && self.cluster.nodes.is_collected())
        };
        let kept: String = text
            .split_inclusive(". ")
            .filter(|sentence| !is_aside(sentence))
            .collect();
        kept.trim_end().to_owned()
    }

    fn are_of_cluster_api(&self, subjects: &[ObjectRef]) -> bool {
        let meta = |subject: &ObjectRef| {
            if subject.kind.is(Kind::Machine) {
                Some(&self.cluster.machines.get(&subject.name)?.meta)
            } else if subject.kind.is(Kind::MachineSet) {
                Some(&self.cluster.machine_sets.get(&subject.name)?.meta)
            } else {
                None
            }
        };
        subjects
            .iter()
            .find_map(meta)
            .is_some_and(|meta| meta.namespace() == CLUSTER_API)
    }
}

/// Advice is written for the Machine API. Cluster API has the same objects elsewhere, and a controller for each provider.
fn for_cluster_api(step: &str) -> String {
    let controllers = "-l cluster.x-k8s.io/provider --all-containers --tail=-1";
    regex!(r"deploy/machine-api-controllers(?: -c [a-z-]+)?")
        .replace_all(step, controllers)
        .replace("openshift-machine-api", CLUSTER_API)
        .replace(".machine.openshift.io", ".cluster.x-k8s.io")
}

fn needs_a_cluster(step: &str) -> bool {
    let mut commands = regex!(r"`oc ([^`]*)").captures_iter(step);
    commands.any(|command| {
        !["adm release", "mirror", "image ", "version --client"]
            .iter()
            .any(|start| command[1].starts_with(start))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_fits_what_is_known() {
        let advice = [
            "[AWS] Ask AWS.",
            "Look: `oc get nodes`",
            "Check: `oc adm release info`",
        ]
        .map(str::to_owned);
        let aws = Platform::recognise("aws");
        let fitting = |platform, is_before_cluster, advice: &[String]| {
            Setting {
                cluster: &Cluster::default(),
                platform,
                is_before_cluster,
            }
            .fitting(advice, &[])
        };
        assert_eq!(
            fitting(aws.as_ref(), true, &advice),
            ["Ask AWS.", &advice[2]]
        );
        assert_eq!(fitting(None, false, &advice), advice[1..]);
        assert_eq!(fitting(None, false, &advice[..1]), ["On AWS: Ask AWS."]);
    }
}
