use crate::components::Component;
use crate::{Case, Draft, rank::dependency::Target, rules::Rule};
use model::{
    Layout, LogLine,
    install::Stage,
    text::{holds_any, words::count},
};

use super::{install_stage, lone_logs, shows_health, stages};

pub(crate) const RULE: Rule = Rule {
    name: "bootstrap-stalled",
    explanation: "The bootstrap host's journal stops at some stage. The finding says what that stage waits for.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    if shows_health(case) {
        return Vec::new();
    }
    let Some((stage, milestone)) = install_stage(case) else {
        return Vec::new();
    };
    let lines = || lone_logs(case).flat_map(|log| &log.lines);
    let is_timeout =
        |line: &&LogLine| holds_any(&line.message.text, &["error while checking pod status"]);
    let timeout = lines().filter(is_timeout).last();
    // A bundle is gathered because bootstrap failed. A journal alone may be of one that is under way.
    let is_bundle = case.cluster.layouts.contains(&Layout::InstallerBundle);
    let is_waiting_journal =
        stage >= Stage::Masters && lines().any(|line| line.message.text.contains("DoesNotExist"));
    if !is_bundle && timeout.is_none() && !is_waiting_journal {
        return Vec::new();
    }
    let Some(wait) = stages::wait_in(stage) else {
        return Vec::new();
    };
    let draft = Draft::new(
        &RULE,
        format!("Bootstrap stops: {}", wait.lack),
        wait.meaning,
    )
    .symptom()
    .effect("Bootstrap stops")
    .and(timeout.map(|line| {
        format!(
            "bootkube has given up waiting {}.",
            count(line.count as usize, "time")
        )
    }))
    .keyed([wait.lack])
    .quotes(
        [&milestone.message]
            .into_iter()
            .chain(timeout.map(|line| &line.message)),
    )
    .affects([Target::Part(Component::INSTALL)])
    .usually_depends_on(stages::needs());
    vec![
        wait.steps
            .iter()
            .fold(draft, |draft, step| draft.step((*step).to_owned())),
    ]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    fn bundle(bootkube: &[&str]) -> Vec<u8> {
        let journal = |unit: &str, lines: &[&str]| {
            lines
                .iter()
                .map(|line| format!("Mar 02 09:00:00 b {unit}[7]: {line}\n"))
                .collect()
        };
        let noise = ["E0302 09:00:00.1 7 a.go:1] Error getting node: node \"localhost.localdomain\" not found";
            9];
        let files: [(&str, String); 2] = [
            (
                "bundle/bootstrap/journals/bootkube.log",
                journal("bootkube.sh", bootkube),
            ),
            (
                "bundle/bootstrap/journals/kubelet.log",
                journal("kubelet.sh", &noise),
            ),
        ];
        synthetic::tar(files.iter().map(|(path, text)| (*path, text.as_bytes())))
    }

    #[test]
    fn names_the_furthest_stage_and_ignores_the_standalone_kubelet() {
        with_snapshot(|| {
            let mut lines = vec![
                "Rendering MCO manifests...",
                "Starting temporary bootstrap control plane...",
            ];
            assert!(
                given(&bundle(&lines), &["bootstrap-stalled"])[0]
                    .title
                    .contains("API never answers")
            );
            lines.push("Pod Status:openshift-kube-apiserver/kube-apiserver DoesNotExist");
            assert!(
                given(&bundle(&lines), &["bootstrap-stalled"])[0]
                    .title
                    .contains("masters never take over")
            );
            lines.push("bootkube.service complete");
            given(&bundle(&lines), &[]);
        });
    }
}
