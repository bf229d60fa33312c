//! The update service's data, as its archive publishes it: the versions in each channel, and the known risks.

use std::collections::BTreeMap;

use crate::{Order, Place, Release};

#[derive(Clone, Debug, Default)]
pub struct UpdateGraph {
    pub channels: BTreeMap<String, Vec<String>>,
    pub blocks: Vec<Block>,
}

/// The updates to one version that are not offered, or that have a known risk.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// It may end in `+` and an architecture.
    pub to: String,
    /// A regular expression, to be found in a version with its architecture, such as `4.16.3+amd64`.
    pub from: String,
    pub name: String,
    pub message: String,
    pub url: String,
    pub fixed_in: Option<String>,
    /// Tried in order. Without any, the update is not offered at all.
    pub rules: Vec<Matching>,
    pub place: Place,
}

/// Which clusters a risk is for.
#[derive(Clone, Debug)]
pub enum Matching {
    Always,
    PromQl(String),
    /// Of a type that was added later.
    Unknown,
}

impl UpdateGraph {
    /// The versions of one minor release in a channel, the newest first. Release candidates do not count.
    pub fn versions(&self, channel: &str, release: Release) -> Vec<&str> {
        let listed = self
            .channels
            .get(channel)
            .into_iter()
            .flatten()
            .filter_map(|version| version.split('+').next());
        let mut versions: Vec<&str> = listed
            .filter(|version| Release::parse(version) == Some(release) && !version.contains('-'))
            .collect();
        versions.order_by_key(|version| std::cmp::Reverse(Release::patch_in(version)));
        versions
    }

    /// Those that stand between two versions.
    pub fn between(&self, from: &str, to: &str, architecture: &str) -> Vec<&Block> {
        let [from, to_there] = [from, to].map(|version| format!("{version}+{architecture}"));
        let is_from = |block: &&Block| {
            regex::RegexBuilder::new(&block.from)
                .size_limit(1 << 20)
                .build()
                .is_ok_and(|pattern| pattern.is_match(&from))
        };
        self.blocks
            .iter()
            .filter(|block| block.to == to || block.to == to_there)
            .filter(is_from)
            .collect()
    }
}
