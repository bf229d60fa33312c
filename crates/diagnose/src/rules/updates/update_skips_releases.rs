use crate::{Case, Draft, rules::Rule};
use report::Obstacle;

use super::{kubernetes_minor, span};

pub(crate) const RULE: Rule = Rule {
    name: "update-skips-releases",
    explanation: "The release to update to is not the next one. The control plane takes every minor release in turn.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let Some((own, target)) = span(case) else {
        return Vec::new();
    };
    let steps = kubernetes_minor(target).saturating_sub(kubernetes_minor(own));
    if steps < 2 {
        return Vec::new();
    }
    let summary = "The control plane takes every minor release in turn. Each has acknowledgements and known risks of its \
        own, which a cluster learns of only on the way.";
    let draft = Draft::new(
        &RULE,
        format!("From {own} to {target} takes {steps} updates, not one"),
        summary,
    )
    .places(case.cluster.version().map(|version| &version.meta.place))
    .step(format!(
        "Update to {} first, and check again with a new gather.",
        own.next()
    ))
    .obstacle(Obstacle::Refuses);
    vec![draft]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;
    use model::Release;
    use report::Focus;

    #[test]
    fn counts_the_releases_on_the_way() {
        let titles = |own: &str, target: Release| {
            let mut lab = Lab::new("AWS", Ipi);
            lab.add(lab.version(own));
            let findings = diagnosed(
                "input",
                &lab.tar(),
                Focus {
                    update_to: Some(target),
                    ..Focus::default()
                },
            );
            findings
                .into_iter()
                .map(|finding| finding.title)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            titles("4.9.1", Release(4, 20)),
            ["From 4.9 to 4.20 takes 11 updates, not one"]
        );
        assert!(titles("4.9.1", Release(4, 10)).is_empty());
        assert!(titles("4.22.1", Release(5, 0)).is_empty());
    }
}
