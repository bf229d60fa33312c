//! What is risky in a cluster that works.
//!
//! Checks of one object are data, in `signatures/review.toml`. Those here need a sum or a join.

mod access;
mod capacity;
mod certificates;
mod insights;
mod life_cycle;
mod limits;
mod placement;
mod version_skew;

use model::Order;
use report::{Severity, Table, Topic};
use std::collections::BTreeMap;

use crate::{
    Case, Draft,
    rank::{crowd, draft::Significance, finish},
    rules::{Rule, objects},
    why::Answer,
};

pub(crate) const RULES: &[Rule] = &[
    life_cycle::RULE,
    version_skew::RULE,
    placement::ONE_ZONE,
    placement::ONE_NODE,
    placement::ONE_REPLICA,
    placement::RESTARTS,
    certificates::RULE,
    capacity::FULL,
    capacity::SMALL,
    capacity::NO_SPARE,
    limits::ADDRESSES,
    limits::ETCD,
    access::NO_PROVIDER,
    access::KUBEADMIN,
    insights::RULE,
];

/// The items, the worst first, and the figures behind them.
pub fn review(case: &Case) -> Answer {
    let mut standing = Table::new("Where the cluster stands", &["What", "How it stands"]);
    let in_rust = [
        life_cycle::check(case, &mut standing),
        version_skew::check(case),
        placement::check(case),
        certificates::check(case),
        capacity::check(case, &mut standing),
        limits::check(case, &mut standing),
        access::check(case),
        insights::check(case, &mut standing),
    ];
    let of_packs = case
        .signatures
        .object_rules()
        .iter()
        .filter(|rule| rule.definition.review.is_some());
    let all = in_rust
        .into_iter()
        .chain(of_packs.map(|rule| objects::drafts(case, rule)))
        .flatten();
    let mut by_rule: BTreeMap<String, Vec<Draft>> = BTreeMap::new();
    for item in all.filter(|item| {
        case.signatures
            .switched_off()
            .all(|name| name != item.finding.rule)
    }) {
        by_rule
            .entry(item.finding.rule.clone())
            .or_default()
            .push(item);
    }
    let mut items: Vec<Draft> = by_rule.into_values().flat_map(crowd::thinned).collect();
    items.order_by_key(|item| (item.significance, item.finding.severity, item.finding.topic));
    for item in &mut items {
        (item.finding.severity, item.significance) = (Severity::Info, Significance::Note);
    }
    let tables = [capacity::table(case), standing]
        .into_iter()
        .filter(|table| !table.rows.is_empty())
        .collect();
    Answer {
        findings: finish::findings(case, &items, &Vec::from_iter(0..items.len())),
        tables,
    }
}

/// The items that also rule out the next minor update.
pub(crate) fn refusing_updates(case: &Case) -> Vec<Draft> {
    const SETTINGS: [&str; 3] = ["unsupported-overrides", "version-overrides", "feature-set"];
    let rules = case.signatures.object_rules().iter();
    let mut items: Vec<Draft> = rules
        .filter(|rule| SETTINGS.contains(&&*rule.definition.name))
        .flat_map(|rule| objects::drafts(case, rule))
        .chain(version_skew::check(case))
        .collect();
    // A kubelet that is only one release behind is a warning.
    items.retain(|item| {
        item.finding.severity == Severity::Error && item.significance != Significance::Note
    });
    items
}

/// How soon an item should be dealt with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Urgency {
    High,
    Medium,
    Low,
}

/// It ranks as an object rule does whose severity is `error`, `warning` or `info`.
fn item(mut draft: Draft, topic: Topic, urgency: Urgency, link: &str) -> Draft {
    (draft.finding.topic, draft.finding.link) = (
        Some(topic),
        Some(link.to_owned()).filter(|link| link.starts_with("https://")),
    );
    let draft = draft.warning_if(urgency == Urgency::Medium);
    if urgency == Urgency::Low {
        draft.significance(Significance::Note)
    } else {
        draft
    }
}
