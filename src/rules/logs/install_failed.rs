use super::{lone_logs, shows_health};
use crate::{
    model::{Level, LogLine},
    rules::{
        Case, Draft, Rule,
        engine::{
            dependency::{Basis, Target},
            draft::AlarmPolicy,
        },
    },
    signatures::Part,
    text::{self, go_error},
};

pub(crate) const RULE: Rule = Rule {
    name: "install-failed",
    explanation: "The installer gave up. Its last line is usually only its timer, so this follows from whatever else \
        the input shows. If there is nothing else, it says what to collect.",
    check,
    ..Rule::BASE
};

const BOOTSTRAP: &[&str] = &[
    "Bootstrap failed to complete",
    "waiting for Kubernetes API",
    "wait for bootstrapping to complete",
    "bootstrap process timed out",
];
const LATER: &[&str] = &[
    "failed to initialize the cluster",
    "Cluster initialization failed",
    "failed to fetch Cluster",
    "failed to create cluster",
    "Error checking cluster operator",
];

/// Whether the installer ends with this message.
pub(crate) fn is_last_word(message: &str) -> bool {
    text::holds_any(message, BOOTSTRAP) || text::holds_any(message, LATER)
}

fn check(case: &Case) -> Vec<Draft> {
    let lines = lone_logs(case).flat_map(|log| {
        log.lines.iter().filter(move |line| {
            line.level >= Level::Error
                && (is_last_word(&line.said.text) || (log.source.is("installer") && line.level == Level::Fatal))
        })
    });
    lines.last().map(|line| draft(case, line)).into_iter().collect()
}

fn draft(case: &Case, line: &LogLine) -> Draft {
    let is_bootstrap = text::holds_any(&line.said.text, BOOTSTRAP);
    let (title, step) = if is_bootstrap {
        (
            "The install failed during bootstrap",
            "Collect the bootstrap host's and the masters' logs, and open the \
                bundle here: `openshift-install gather bootstrap --dir .`",
        )
    } else {
        (
            "The installer gave up",
            "If the API answers, collect the cluster's state and open it here: `oc adm must-gather`",
        )
    };
    let operators = case.cluster.operators.iter().map(|operator| Target::operator(&operator.meta.name));
    let draft = Draft::new(
        &RULE,
        format!("{title}{}", go_error::gist(&line.said.text, 80)),
        format!(
            "Its last word is: {}. That is where it stopped waiting, and rarely why.",
            go_error::innermost(&line.said.text, 400)
        ),
    )
    .symptom()
    .effect("The installer gave up")
    .keyed_by_error(&*line.said.text)
    .quotes([&line.said])
    .step(step.to_owned())
    .depends_on(Basis::Shared, operators)
    .usually_depends_on(
        [
            Part::Install,
            Part::Masters,
            Part::Etcd,
            Part::Api,
            Part::Images,
            Part::Network,
            Part::Workers,
            Part::Ingress,
            Part::Pools,
        ]
        .map(Target::Part),
    );
    if shows_health(case) { draft.alarm_policy(AlarmPolicy::Note) } else { draft }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_later_success_clears_it() {
        with_snapshot(|| {
            let failure = "level=error msg=Bootstrap failed to complete: timed out waiting for the condition\n";
            assert!(pasted(failure, &["install-failed"])[0].next_steps[0].contains("gather bootstrap"));
            pasted(&format!("{failure}level=info msg=Install complete!\n"), &[]);
        });
    }
}
