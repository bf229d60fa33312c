//! The versions on the way of an update, and which known risks apply to this cluster at each step.

mod exposure;

use model::{
    Order, Release,
    text::excerpt::clip,
    update_graph::{Block, UpdateGraph},
};

use crate::{Case, Draft, rules::Rule};
pub(crate) use exposure::{Exposure, READS};

pub(crate) struct Step<'g> {
    pub from: String,
    pub to: String,
    /// Each once, those that apply first.
    pub risks: Vec<Risk<'g>>,
}

pub(crate) struct Risk<'g> {
    pub block: &'g Block,
    pub exposure: Exposure,
    /// The file of the last version that has a risk names its fix.
    pub fixed_in: Option<&'g str>,
}

/// The newest version of each release up to `target`, or of that release the patch that was asked for.
///
/// The way ends early at a release that the channel lacks.
pub(crate) fn to<'g>(case: &Case, graph: &'g UpdateGraph, target: Release) -> Vec<Step<'g>> {
    let (Some(mut release), Some(version)) = (case.release, case.cluster.version_name()) else {
        return Vec::new();
    };
    let mut steps: Vec<Step> = Vec::new();
    while release < target {
        let has_next = graph
            .channels
            .keys()
            .any(|name| name.ends_with(&format!("-{}", release.next())));
        release = if has_next || release.0 == target.0 {
            release.next()
        } else {
            Release(target.0, 0)
        };
        let from = steps.last().map_or(version, |step| &step.to);
        let is_wanted = |version: &&str| {
            release != target
                || case
                    .focus
                    .patch
                    .is_none_or(|patch| Release::patch_in(version) == Some(patch))
        };
        let is_offered = |version: &&str| {
            graph
                .between(from, version, architecture(case))
                .iter()
                .all(|block| !block.rules.is_empty())
        };
        let Some(next) = graph
            .versions(&format!("{}-{release}", channel(case)), release)
            .into_iter()
            .filter(is_wanted)
            .find(is_offered)
        else {
            break;
        };
        steps.push(step(case, graph, from, next));
    }
    steps
}

/// The cluster's kind of channel. That for Extended Update Support has what the stable one has.
pub(crate) fn channel(case: &Case) -> &'static str {
    let own = case
        .fields_of("ClusterVersion")
        .next()
        .map_or("", |(_, version)| version.at("spec.channel").text());
    ["fast", "candidate"]
        .into_iter()
        .find(|kind| own.starts_with(kind))
        .unwrap_or("stable")
}

fn architecture<'c>(case: &Case<'c>) -> &'c str {
    let stated = case
        .fields_of("Node")
        .map(|(_, node)| node.at("metadata.labels").get("kubernetes.io/arch").text());
    stated
        .into_iter()
        .find(|name| !name.is_empty())
        .unwrap_or("amd64")
}

pub(crate) fn step<'g>(case: &Case, graph: &'g UpdateGraph, from: &str, to: &str) -> Step<'g> {
    let risk = |block: &'g Block| {
        let mut of_its_release = graph.blocks.iter().filter(|other| {
            other.name == block.name && Release::parse(&other.to) == Release::parse(to)
        });
        Risk {
            block,
            exposure: exposure::of(case, &block.rules),
            fixed_in: of_its_release.find_map(|other| other.fixed_in.as_deref()),
        }
    };
    let mut risks: Vec<Risk> = graph
        .between(from, to, architecture(case))
        .into_iter()
        .filter(|block| !block.rules.is_empty())
        .map(risk)
        .collect();
    risks.order_by_key(|risk| (&risk.block.name, risk.exposure));
    risks.dedup_by_key(|risk| &risk.block.name);
    risks.order_by_key(|risk| risk.exposure);
    Step {
        from: from.to_owned(),
        to: to.to_owned(),
        risks,
    }
}

impl Step<'_> {
    /// Words one of its risks.
    pub(crate) fn draft(
        &self,
        rule: &Rule,
        Risk {
            block, fixed_in, ..
        }: &Risk,
    ) -> Draft {
        let title = format!(
            "The update from {} to {} has the known risk {}",
            self.from, self.to, block.name
        );
        let fix = fixed_in.map_or("No fix is named yet.".to_owned(), |version| {
            format!("It is fixed in {version}.")
        });
        let mut draft = Draft::new(rule, title, clip(&block.message, 500))
            .and(fix)
            .keyed([&block.name])
            .places([&block.place]);
        draft.finding.link = Some(block.url.clone()).filter(|url| url.starts_with("https://"));
        draft
    }
}
