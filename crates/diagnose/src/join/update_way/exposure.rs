//! Decides the common conditions of known risks from a gather. This is no PromQL engine.
//!
//! The conditions share one shape: factors joined by `and` or `* on`, each a list of alternatives joined by `or`. The first
//! alternative that selects any series decides its factor, and `0 *` before it means "not exposed".

use model::{Kind, store::Reads, update_graph::Matching};
use regex::{RegexBuilder, regex};

use crate::Case;

const NETWORK: &str = "Network.config.openshift.io";
const FEATURE_GATE: &str = "FeatureGate.config.openshift.io";

pub(crate) const READS: &[Reads] = &[
    ("ClusterVersion", &["spec.channel"]),
    ("Node", &["metadata.labels"]),
    (NETWORK, &["status.networkType"]),
    (FEATURE_GATE, &["spec.featureSet"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exposure {
    Applies,
    CannotBeTold,
    DoesNotApply,
}

impl Exposure {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Applies => "applies",
            Self::CannotBeTold => "cannot be told",
            Self::DoesNotApply => "does not apply",
        }
    }
}

/// As in a cluster, the first rule of a known type decides.
pub(super) fn of(case: &Case, rules: &[Matching]) -> Exposure {
    match rules.iter().find(|rule| !matches!(rule, Matching::Unknown)) {
        Some(Matching::Always) => Exposure::Applies,
        Some(Matching::PromQl(query)) => of_query(case, query),
        _ => Exposure::CannotBeTold,
    }
}

#[derive(Default)]
struct Alternative<'q> {
    is_zero: bool,
    /// Whether it goes by a series' value, which a gather lacks.
    compares: bool,
    metric: &'q str,
    labels: &'q str,
}

fn of_query(case: &Case, query: &str) -> Exposure {
    let tokens = regex!(
        r#"([a-z_:]+)\{((?:"[^"]*"|[^"}])*)\}|"[^"]*"|\b0\s*\*|\*\s*on\b|\b(?:or|and|unless)\b|[<>]|[=!]=|\b(?:cluster|csv|kube)_[a-z_]+"#
    );
    // `="a|b"` matches nothing in a cluster, though its author meant `=~`.
    if regex!(r#"[a-z_]="[^"]*\|"#).is_match(query) {
        return Exposure::CannotBeTold;
    }
    let mut factors = vec![vec![Alternative::default()]];
    for token in tokens.captures_iter(query) {
        let factor = factors.len() - 1;
        let last = factors[factor].len() - 1;
        let open = &mut factors[factor][last];
        match token.get_match().as_str() {
            "unless" => return Exposure::CannotBeTold,
            "or" => factors[factor].push(Alternative::default()),
            text if text == "and" || text.starts_with('*') => {
                factors.push(vec![Alternative::default()])
            }
            text if text.starts_with('0') => open.is_zero = true,
            "<" | ">" | "==" | "!=" => open.compares = true,
            text if text.starts_with('"') => {}
            // Two series in one sum or product are beyond this shape.
            _ if !open.metric.is_empty() => return Exposure::CannotBeTold,
            text => {
                (open.metric, open.labels) = token
                    .get(1)
                    .zip(token.get(2))
                    .map_or((text, ""), |(metric, labels)| {
                        (metric.as_str(), labels.as_str())
                    })
            }
        }
    }
    // In `(a and b) or c`, a false `a` decides nothing.
    let has_two_ways =
        |factor: &Vec<Alternative>| factor.iter().filter(|one| !one.is_zero).count() > 1;
    if factors.len() > 1 && factors.iter().any(has_two_ways) {
        return Exposure::CannotBeTold;
    }
    factors
        .iter()
        .map(|factor| of_factor(case, factor))
        .max()
        .unwrap_or(Exposure::CannotBeTold)
}

fn of_factor(case: &Case, alternatives: &[Alternative]) -> Exposure {
    for (at, alternative) in alternatives.iter().enumerate() {
        if alternatives[at..].iter().all(|one| one.is_zero) {
            break;
        }
        match selects(case, alternative) {
            Some(false) => {}
            Some(true) if alternative.compares => return Exposure::CannotBeTold,
            Some(true) if alternative.is_zero => break,
            Some(true) => return Exposure::Applies,
            None => return Exposure::CannotBeTold,
        }
    }
    Exposure::DoesNotApply
}

/// Whether the cluster has a series that the alternative selects.
fn selects(case: &Case, alternative: &Alternative) -> Option<bool> {
    let matchers = regex!(r#"([a-z_]+)\s*(=~|!~|!=|=)\s*"([^"]*)""#)
        .captures_iter(alternative.labels)
        .map(|found| found.extract::<3>().1);
    let mut matchers: Vec<[&str; 3]> = matchers.filter(|[label, ..]| *label != "_id").collect();
    let network = case
        .fields_of(NETWORK)
        .next()
        .and_then(|(_, network)| network.at("status.networkType").string());
    let mut plugins = [
        ("ovn", "OVNKubernetes"),
        ("network.openshift.io", "OpenShiftSDN"),
        ("network[.]openshift[.]io", "OpenShiftSDN"),
    ]
    .into_iter();
    if let Some((_, plugin)) = plugins.find(|(sign, _)| {
        alternative.metric.starts_with(sign)
            || (alternative.metric == "apiserver_storage_objects"
                && alternative.labels.contains(sign))
    }) {
        return Some(network? == plugin);
    }
    if alternative.metric == "cluster_version" {
        matchers
            .extract_if(.., |matcher| *matcher == ["type", "=", "initial"])
            .next()?;
    }
    let [label, operator, wanted] = match matchers[..] {
        [] => return regex!(r"^(?:cluster_(?:installer|infrastructure_provider|operator_conditions)|apiserver_storage_objects)$").is_match(alternative.metric).then_some(true),
        [only] => only,
        _ => return None,
    };
    let pattern = if operator.ends_with('~') {
        wanted.to_owned()
    } else {
        regex::escape(wanted)
    };
    let pattern = RegexBuilder::new(&format!("^(?:{pattern})$"))
        .size_limit(1 << 20)
        .build()
        .ok()?;
    Some(
        values(case, alternative.metric, label)?
            .iter()
            .any(|value| pattern.is_match(value) != operator.starts_with('!')),
    )
}

/// What a label is in each series of a metric. None if the input does not say.
fn values(case: &Case, metric: &str, label: &str) -> Option<Vec<String>> {
    let cluster = case.cluster;
    let one = |value: &str| Some(vec![value.to_owned()]);
    match (metric, label) {
        ("cluster_infrastructure_provider", "type") => one(&case.platform.as_ref()?.0),
        ("cluster_installer", "invoker")
            if cluster.infrastructure()?.topology.as_deref() == Some("External") =>
        {
            one("hypershift")
        }
        ("cluster_installer", "invoker") => one(cluster
            .install_marker()?
            .1
            .data
            .get("invoker")
            .map_or("user", |invoker| &invoker.text)),
        ("cluster_version", "version") => one(&cluster.version()?.history.last()?.version),
        ("cluster_feature_set", "name") => one(case
            .fields_of(FEATURE_GATE)
            .next()?
            .1
            .at("spec.featureSet")
            .text()),
        ("cluster_operator_conditions", "name") if cluster.shows_all_operators() => Some(
            cluster
                .operators
                .iter()
                .map(|one| one.meta.name.clone())
                .collect(),
        ),
        // Every cluster has the package server's, so without that they were not collected.
        ("csv_succeeded", "name") => {
            let installed = cluster
                .resources
                .iter()
                .filter(|one| one.kind == "ClusterServiceVersion");
            Some(
                installed
                    .map(|one| one.meta.name.clone())
                    .collect::<Vec<_>>(),
            )
            .filter(|names| {
                cluster.shows_all_operators() && names.iter().any(|name| name == "packageserver")
            })
        }
        ("kube_node_labels", _) if cluster.nodes.is_collected() => {
            let is_it = |key: &str| {
                label.strip_prefix("label_") == Some(&key.replace(['.', '/', '-'], "_"))
            };
            let nodes = case.fields_of(Kind::Node.name());
            Some(
                nodes
                    .map(|(_, node)| {
                        node.at("metadata.labels")
                            .entries()
                            .find(|(key, _)| is_it(key))
                            .map_or("", |(_, value)| value.text())
                            .to_owned()
                    })
                    .collect(),
            )
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{Exposure::*, of_query};
    use crate::rules::check::*;

    #[test]
    fn decides_by_platform_network_and_operator_and_no_further() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(
            lab.object("config.openshift.io/v1", "Network", "cluster", 500)
                .set("status/networkType", "OpenShiftSDN"),
        );
        lab.add(
            lab.object(
                "operators.coreos.com/v1alpha1",
                "ClusterServiceVersion",
                "kite.v1",
                500,
            )
            .set("metadata/namespace", "kites"),
        );
        lab.add(
            lab.object(
                "operators.coreos.com/v1alpha1",
                "ClusterServiceVersion",
                "packageserver",
                500,
            )
            .set("metadata/namespace", "openshift-operator-lifecycle-manager"),
        );
        let on = |platforms: &str| {
            format!(
                r#"(group(cluster_infrastructure_provider{{_id="",type=~"{platforms}"}}) or 0 * group(cluster_infrastructure_provider))"#
            )
        };
        let with = |name: &str| {
            format!(
                r#"(group(csv_succeeded{{name=~"{name}[.].*"}}) or 0 * label_replace(csv_count, "a", "this or that", "", ""))"#
            )
        };
        let cases = [
            (on("AWS|GCP"), Applies),
            (on("Azure"), DoesNotApply),
            (format!("{} * on () {}", on("AWS"), with("kite")), Applies),
            (
                format!("{} and on () {}", on("AWS"), with("glider")),
                DoesNotApply,
            ),
            (
                format!("{} and pigeons_total{{}} > 3", on("AWS")),
                CannotBeTold,
            ),
            (
                format!("{} and pigeons_total{{}} > 3", on("GCP")),
                DoesNotApply,
            ),
            (
                format!("({} and {}) or pigeons_total{{}}", on("GCP"), with("kite")),
                CannotBeTold,
            ),
            (
                "group(ovnkube_egress_ips{} > 0) or 0 * group(up{})".to_owned(),
                DoesNotApply,
            ),
            (
                r#"0 * cluster_installer{invoker="hypershift"} or cluster_installer"#.to_owned(),
                Applies,
            ),
            ("vector(1)".to_owned(), CannotBeTold),
            (
                "0 * cluster_installer{} + on () cluster_version{}".to_owned(),
                CannotBeTold,
            ),
        ];
        lab.with_case(|case| {
            cases.iter().for_each(|(query, exposure)| {
                assert_eq!(of_query(case, query), *exposure, "{query}")
            })
        });
    }
}
