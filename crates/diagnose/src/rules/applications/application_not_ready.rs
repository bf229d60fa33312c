use crate::{Case, Draft, rules::Rule};
use model::{
    Condition, Status,
    text::{
        excerpt::clip,
        time::{MINUTE, Seconds},
    },
};
use report::Certainty;

use super::{
    application_crashing::keeps_ending,
    pods::{self, Failing},
};

pub(crate) const RULE: Rule = Rule {
    name: "application-not-ready",
    explanation: "An application's container has run for five minutes without being ready, so its Service sends it nothing. \
        The finding quotes the readiness probe's failure.",
    check,
    ..Rule::BASE
};

const PATIENCE: Seconds = 5 * MINUTE;

fn check(case: &Case) -> Vec<Draft> {
    let failing = Failing::all(case, |pod| {
        let is_running =
            pod.phase.text == "Running" && pod.containers.iter().all(|one| one.waiting.is_none());
        let has_unready = pod.containers.iter().any(|one| !one.ready)
            && !pod.containers.iter().any(|one| keeps_ending(case, one));
        let is_of_a_job = pod.owner.as_ref().is_some_and(|(kind, _)| kind == "Job");
        if !is_running || !has_unready || is_of_a_job {
            return None;
        }
        let ready = pod.conditions.when("Ready", Status::False)?;
        let has_lasted = case
            .cluster
            .age(ready.since)
            .is_none_or(|age| age >= PATIENCE);
        has_lasted.then(|| (pod.workload().to_owned(), ready))
    });
    failing.map(|failing| draft(case, &failing)).collect()
}

fn draft(case: &Case, failing: &Failing<&Condition>) -> Draft {
    let probe = pods::event(case, failing.first(), |event| {
        event.message.text.contains("probe failed")
    });
    let (failure, summary) = match probe {
        Some(said) => (
            "its readiness probe fails",
            format!("The kubelet says: {}.", clip(&said.text, 400)),
        ),
        None => (
            "runs without becoming ready",
            "No event in the input says why.".to_owned(),
        ),
    };
    failing
        .draft(&RULE, failure, &summary)
        .certainty(if probe.is_some() {
            Certainty::Likely
        } else {
            Certainty::Suspected
        })
        .quotes(probe)
        .places([&failing.sign.place])
        .step(format!(
            "Check the probe's port and path against what the container serves: `{}`",
            failing.describe()
        ))
        .aged(case.cluster.age(failing.sign.since), PATIENCE)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn quotes_the_probe() {
        on_platforms(Ipi, |mut lab| {
            let unready =
                json!([{"type": "Ready", "status": "False", "lastTransitionTime": lab.ago(3600)}]);
            let pod = lab
                .pod("shop", "cart")
                .set("metadata/name", "cart-0")
                .set(
                    "status/containerStatuses/0/lastState/terminated/exitCode",
                    1,
                )
                .set("status/containerStatuses/0/ready", false);
            lab.list("shop", "pods", [pod.set("status/conditions", unready)]);
            let event = lab.event(
                ["Pod", "shop", "cart-0"],
                60,
                "Unhealthy",
                "Readiness probe failed: statuscode: 404",
            );
            lab.list("shop", "events", [event]);
            lab.has_root("application-not-ready", "statuscode: 404");
        });
    }
}
