use crate::components::Component;

use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Significance,
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    ClusterVersion, Condition, Kind, Status,
    text::{self, excerpt::clip, go_error, time::MINUTE},
};

pub(crate) const RULE: Rule = Rule {
    name: "cluster-version-failing",
    explanation: "ClusterVersion has refused a release, or has been unable to apply one, for 5 minutes. When it only \
        waits for failing operators, it follows from them.",
    check,
    ..Rule::BASE
};

const NAMESPACE: &str = "openshift-cluster-version";

fn check(case: &Case) -> Vec<Draft> {
    let Some(version) = case.cluster.version() else {
        return Vec::new();
    };
    let failure = version
        .conditions
        .when("ReleaseAccepted", Status::False)
        .or(version.conditions.when("Failing", Status::True));
    failure
        .map(|failure| draft(case, version, failure))
        .into_iter()
        .collect()
}

fn draft(case: &Case, version: &ClusterVersion, failure: &Condition) -> Draft {
    let cluster = case.cluster;
    let target = version.desired.as_deref().unwrap_or("its release");
    let what = if failure.kind == "ReleaseAccepted" {
        "The requested release is not accepted".to_owned()
    } else if version.is_installing() {
        format!("The install of {target} has not finished")
    } else if version.upgrade().is_some() || failure.message.starts_with("Unable to apply") {
        format!("The upgrade to {target} is stuck")
    } else {
        "ClusterVersion is failing".to_owned()
    };
    let message = failure.sourced_text().text;
    let waits_for_operators = text::holds_any(&message, &["cluster operator", "ClusterOperator"]);
    let failing = cluster
        .operators
        .iter()
        .filter(|operator| operator.failures().next().is_some());
    let (named, others): (Vec<&str>, Vec<&str>) = failing
        .map(|operator| &*operator.meta.name)
        .partition(|name| text::mentions(&message, name));
    let operators = |names: &[&str]| {
        names
            .iter()
            .map(|name| Target::operator(name))
            .collect::<Vec<_>>()
    };
    // It repeats what operators message a while ago. With all of them in view and none failing, that has passed.
    let is_echo = waits_for_operators
        && cluster.shows_all_operators()
        && named.is_empty()
        && !text::holds(&message, "updating");
    let draft = Draft::new(
        &RULE,
        format!(
            "{what}{}",
            if waits_for_operators {
                String::new()
            } else {
                go_error::gist(&failure.message, 75)
            }
        ),
        format!("ClusterVersion says: {}", clip(&failure.message, 520)),
    )
    .symptom()
    .keyed([&failure.kind])
    .keyed_by_error(&*failure.message)
    .warning_if(
        version.upgrade().is_none()
            && !version.is_installing()
            && failure.kind != "ReleaseAccepted",
    )
    .about_named(Kind::Version, [&version.meta.name])
    .quotes([&failure.sourced_text()])
    .clues(Clue::condition(failure, Source::Version))
    .step("See what it waits for: `oc adm upgrade` `oc get clusteroperators`".to_owned())
    .depends_on(Basis::Named, operators(&named))
    // A release is fetched by a Job there.
    .depends_on_if(
        !waits_for_operators,
        Basis::Named,
        [
            Target::PodsIn(NAMESPACE.to_owned()),
            Target::JobsIn(NAMESPACE.to_owned()),
        ],
    )
    .depends_on_if(
        failure.kind != "ReleaseAccepted" || !case.has_pod_logs(),
        Basis::DIRECT,
        [
            Target::Whole(Component::UPGRADE),
            Target::Part(Component::POOLS),
            Target::Whole(Component::INSTALL),
        ],
    )
    .depends_on_if(
        failure.kind != "ReleaseAccepted",
        Basis::LastResort,
        operators(&others),
    )
    .aged(cluster.age(failure.since), 5 * MINUTE);
    if is_echo {
        draft.significance(Significance::Common)
    } else {
        draft
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_refused_release_is_an_alarm_and_no_update_service_is_not() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.version("4.14.9").condition(lab.condition(
                "RetrievedUpdates",
                "False",
                90,
                "no route to the update service",
            )));
            lab.is_quiet();
            lab.add(lab.version("4.14.9").condition(lab.condition(
                "ReleaseAccepted",
                "False",
                90,
                "the tape is upside down",
            )));
            lab.has_root("cluster-version-failing", "not accepted");
        });
    }
}
