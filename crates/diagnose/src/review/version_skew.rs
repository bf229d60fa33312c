use model::{
    Kind, Node, Release,
    text::words::{count, list},
};
use report::Topic;

use super::{Urgency, item};
use crate::{Case, Draft, join::evidence::nodes::short, rules::Rule};

pub(super) const RULE: Rule = Rule {
    name: "kubelet-behind",
    explanation: "In the review: a Node's kubelet is of an older minor release than the masters', and no update is under way.",
    reads: &[("Node", &["status.nodeInfo.kubeletVersion"])],
    ..Rule::BASE
};

const LINK: &str = "https://docs.okd.io/latest/architecture/control-plane.html";

pub(super) fn check(case: &Case) -> Vec<Draft> {
    let minor = |node: &Node| Some(Release::parse(node.kubelet_version.as_ref()?)?.1);
    let nodes = &case.cluster.nodes;
    let Some(newest) = nodes
        .iter()
        .filter(|node| node.is_master())
        .filter_map(minor)
        .max()
    else {
        return Vec::new();
    };
    let behind: Vec<&Node> = nodes
        .iter()
        .filter(|node| minor(node).is_some_and(|own| own < newest))
        .collect();
    let is_updating = case
        .cluster
        .version()
        .is_some_and(|version| version.upgrade().is_some());
    let Some(oldest) = behind
        .iter()
        .filter_map(|node| minor(node))
        .min()
        .filter(|&oldest| !is_updating || newest - oldest > 1)
    else {
        return Vec::new();
    };
    let names: Vec<&str> = behind.iter().map(|node| short(&node.meta.name)).collect();
    let title = format!(
        "The kubelet of {} is {} behind the masters",
        list(&names, 2),
        count((newest - oldest) as usize, "release")
    );
    let summary = format!(
        "It is at 1.{oldest}, and they are at 1.{newest}. OpenShift allows a skew of one release, and of two only while the control plane \
         is on an even one. At that limit the next minor update is refused."
    );
    let places: Vec<_> = behind
        .iter()
        .filter_map(|node| {
            Some(
                case.fields(&model::ObjectRef::named(Kind::Node, &node.meta.name))?
                    .at("status.nodeInfo.kubeletVersion")
                    .place(),
            )
        })
        .collect();
    let draft = Draft::new(&RULE, title, summary)
        .about_named(Kind::Node, behind.iter().map(|node| &node.meta.name))
        .places(&places)
        .step("See whether their pool is paused or degraded, and let it finish: `oc get machineconfigpools`".to_owned());
    vec![item(
        draft,
        Topic::Support,
        if newest - oldest > 1 {
            Urgency::High
        } else {
            Urgency::Medium
        },
        LINK,
    )]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn compares_with_the_masters() {
        let mut lab = Lab::new("AWS", Ipi);
        for (name, version) in [
            ("master-0", "v1.27.8"),
            ("worker-a", "v1.27.2"),
            ("worker-b", "v1.25.4"),
        ] {
            lab.add(
                lab.node(name)
                    .set("status/nodeInfo/kubeletVersion", version),
            );
        }
        assert_eq!(
            lab.reviewed("kubelet-behind"),
            ["The kubelet of lab-worker-b is 2 releases behind the masters"]
        );
    }
}
