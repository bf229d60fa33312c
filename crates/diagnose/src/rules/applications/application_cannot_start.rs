use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target},
    rules::Rule,
    signatures::{Part, Source},
};
use model::{
    Event, Pod, SourcedText,
    text::{
        self,
        excerpt::clip,
        go_error,
        time::{MINUTE, Seconds},
    },
};
use regex::regex;
use report::Certainty;

use super::{
    GRACE,
    pods::{self, Failing},
};

pub(crate) const RULE: Rule = Rule {
    name: "application-cannot-start",
    explanation: "An application's pod has a Node, and its containers cannot be made: a Secret, ConfigMap or key is \
        missing, a volume does not mount, or the pod gets no network.",
    check,
    ..Rule::BASE
};

const WITH_A_MESSAGE: &[&str] = &[
    "CreateContainerConfigError",
    "CreateContainerError",
    "RunContainerError",
];
const EVENTS: [&str; 4] = [
    "FailedMount",
    "FailedAttachVolume",
    "FailedCreatePodSandBox",
    "NetworkNotReady",
];
/// Volumes and networks often take a few tries.
const SLOW_GRACE: Seconds = 10 * MINUTE;

fn check(case: &Case) -> Vec<Draft> {
    let failing = Failing::all(case, |pod| {
        let error = error(case, pod)?;
        Some((
            missing(&error.text).unwrap_or_else(|| go_error::normalised(&error.text)),
            error,
        ))
    });
    failing.map(|failing| draft(case, &failing)).collect()
}

fn error<'c>(case: &Case<'c>, pod: &'c Pod) -> Option<&'c SourcedText> {
    if let Some(waiting) = pods::waiting(pod, WITH_A_MESSAGE) {
        return Some(&waiting.message);
    }
    pods::waiting(pod, &["ContainerCreating", "PodInitializing"])?;
    // Once an init container has run, the volumes and the network are there.
    pod.containers
        .iter()
        .all(|container| container.waiting.is_some() && container.exit.is_none())
        .then_some(())?;
    let is_failure = |event: &Event| EVENTS.contains(&&*event.reason);
    pods::event(case, pod, |event| {
        is_failure(event) && !event.message.text.starts_with("Unable to attach")
    })
    .or_else(|| pods::event(case, pod, is_failure))
}

/// Such as `Secret db is missing`.
fn missing(error: &str) -> Option<String> {
    if let Some(found) = regex!(r"couldn't find key (\S+) in (\w+) (\S+)").captures(error) {
        return Some(format!(
            "{} {} has no key {}",
            &found[2], &found[3], &found[1]
        ));
    }
    let found = regex!(r#"(secret|configmap)s? "([^"]+)" not found"#).captures(error)?;
    Some(format!(
        "{} {} is missing",
        if &found[1] == "secret" {
            "Secret"
        } else {
            "ConfigMap"
        },
        &found[2]
    ))
}

fn draft(case: &Case, failing: &Failing<&SourcedText>) -> Draft {
    let (error, missing) = (failing.sign, missing(&failing.sign.text));
    let is_network = text::holds_any(&error.text, &["sandbox", "network"]) && missing.is_none();
    let is_volume = text::holds(&error.text, "volume") && missing.is_none();
    let why = missing
        .clone()
        .unwrap_or_else(|| go_error::innermost(&error.text, 70));
    let parts = [(is_network, Part::Network), (is_volume, Part::Storage)];
    failing
        .draft(&RULE, &format!("cannot start, as {why}"), &format!("The kubelet says: {}.", clip(&error.text, 400)))
        .certainty(if missing.is_some() { Certainty::Established } else { Certainty::Likely })
        .keyed_by_error(&*error.text)
        .quotes([error])
        .clues([Clue::status(error.clone(), Source::Pod)])
        .step(missing.map(|_| {
            "Add what is missing, or correct its name in the pod's template. The pods then start by themselves."
                .to_owned()
        }))
        .step(format!("Read the pod's events: `{}`", failing.describe()))
        .usually_depends_on(parts.into_iter().filter(|(fits, _)| *fits).map(|(_, part)| Target::Part(part)))
        .aged(failing.age(case), if is_network || is_volume { SLOW_GRACE } else { GRACE })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_missing_key() {
        on_platforms(Ipi, |mut lab| {
            let pod = lab.waiting_pod(
                "shop",
                "cart",
                "CreateContainerConfigError",
                "couldn't find key url in ConfigMap shop/db",
            );
            lab.list("shop", "pods", [pod]);
            lab.has_root(
                "application-cannot-start",
                "ConfigMap shop/db has no key url",
            );
        });
    }
}
