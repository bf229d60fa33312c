use crate::{
    Case, Draft,
    rank::{
        dependency::{Basis, Target},
        draft::Significance,
    },
    rules::Rule,
};
use model::{
    Level, Log, LogLine, LogSource,
    install::{Stage, is_bootstrap_failure, is_installers_last_word},
    text::{go_error, holds},
};

use super::{install_stage, is_before_cluster, lone_logs, shows_health, stages};

pub(crate) const RULE: Rule = Rule {
    name: "install-failed",
    explanation: "The installer gave up. Its last line is usually only its timer, so this follows from whatever else \
        the input shows. If there is nothing else, it says what to collect.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    lone_logs(case)
        .filter_map(|log| Some(draft(case, log, last_word(log)?)))
        .last()
        .into_iter()
        .collect()
}

/// What follows a known last word is the installer's attempt to gather logs.
fn last_word(log: &Log) -> Option<&LogLine> {
    let known = log
        .lines
        .iter()
        .rfind(|line| line.level >= Level::Error && is_installers_last_word(&line.message.text));
    known.or_else(|| {
        log.lines
            .iter()
            .rfind(|line| line.level == Level::Fatal && log.source.is(LogSource::INSTALLER))
    })
}

fn draft(case: &Case, log: &Log, last_word: &LogLine) -> Draft {
    let operators = case
        .cluster
        .operators
        .iter()
        .map(|operator| Target::operator(&operator.meta.name));
    let draft = if is_bootstrap_failure(&last_word.message.text) {
        in_bootstrap(case, log)
    } else {
        at_other_time(case, log, last_word)
    };
    let draft = draft
        .symptom()
        .effect("The installer gave up")
        .quotes([&last_word.message])
        .depends_on(
            Basis::Shared,
            operators.chain([Target::line(&last_word.message.place)]),
        )
        .usually_depends_on(stages::needs());
    if shows_health(case) {
        draft.significance(Significance::Note)
    } else {
        draft
    }
}

fn in_bootstrap(case: &Case, log: &Log) -> Draft {
    // An excerpt may lack the lines that tell the stage, and its last words tell it too.
    let says = |words: &str| log.errors().any(|line| holds(&line.message.text, words));
    let told = says("waiting for Kubernetes API")
        .then_some(Stage::BootstrapApi)
        .or(says("for bootstrapping").then_some(Stage::Masters));
    let wait = install_stage(case)
        .map(|(stage, _)| stage)
        .max(told)
        .and_then(stages::wait_in);
    let draft = match wait {
        Some(wait) => {
            let draft = Draft::new(
                &RULE,
                format!("The install failed during bootstrap: {}", wait.lack),
                wait.meaning,
            )
            .keyed([wait.lack]);
            wait.steps
                .iter()
                .fold(draft, |draft, step| draft.step((*step).to_owned()))
        }
        None => Draft::new(
            &RULE,
            "The install failed during bootstrap",
            "The input shows only that the installer stopped waiting, and not why.",
        ),
    };
    draft.step(
        "Collect the bootstrap host's and the masters' logs, and open the \
        bundle here: `openshift-install gather bootstrap --dir .`"
            .to_owned(),
    )
}

fn at_other_time(case: &Case, log: &Log, last_word: &LogLine) -> Draft {
    // Terraform and Cluster API print the error, and the installer then says only that they failed.
    let of_provisioning = log
        .errors()
        .find(|line| line.level == Level::Error && line.message.text.starts_with("Error: "));
    let error = &of_provisioning.unwrap_or(last_word).message;
    let has_cluster = !is_before_cluster(case);
    let (meaning, step) = if has_cluster {
        (
            "That is where it stopped waiting, and rarely why.",
            "If the API answers, collect the cluster's state and open it here: `oc adm must-gather`",
        )
    } else {
        (
            "There is no cluster yet.",
            "Correct what the error names, and run the installer again.  With --log-level=debug it shows more.",
        )
    };
    let summary = format!(
        "It ends with: {}. {meaning}",
        go_error::innermost(&error.text, 400)
    );
    Draft::new(
        &RULE,
        format!("The installer gave up{}", go_error::gist(&error.text, 95)),
        summary,
    )
    .keyed_by_error(&*error.text)
    .quotes([error])
    .step(step.to_owned())
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    /// One run of a log file. Each line is a level and a message.
    fn run(lines: &[(&str, &str)]) -> String {
        let all = [("debug", "OpenShift Installer 4.17.3")]
            .into_iter()
            .chain(lines.iter().copied());
        all.map(|(level, message)| {
            format!("time=\"2025-03-10T09:00:00Z\" level={level} msg={message:?}\n")
        })
        .collect()
    }

    const WAIT: (&str, &str) = (
        "info",
        "Waiting up to 20m0s for the Kubernetes API at https://api.a.example.com:6443...",
    );
    const NO_NAME: (&str, &str) = (
        "debug",
        "Still waiting for the Kubernetes API: dial tcp: lookup api.a.example.com: no such host",
    );
    const API_UP: (&str, &str) = (
        "info",
        "Waiting up to 30m0s for bootstrapping to complete...",
    );
    const TIMEOUT: (&str, &str) = (
        "error",
        "Bootstrap failed to complete: timed out waiting for the condition",
    );

    #[test]
    fn a_later_success_clears_it() {
        with_snapshot(|| {
            let failed = run(&[WAIT, TIMEOUT]);
            assert!(
                pasted(&failed, &["install-failed"])[0]
                    .next_steps
                    .concat()
                    .contains("gather bootstrap")
            );
            pasted(&(failed + &run(&[("info", "Install complete!")])), &[]);
        });
    }

    #[test]
    fn a_run_that_only_begins_does_not_clear_it() {
        with_snapshot(|| {
            let failed = run(&[WAIT, TIMEOUT]);
            let begun = run(&[(
                "info",
                "Waiting up to 40m0s for the cluster at https://api.a.example.com:6443 to initialize",
            )]);
            pasted(&(failed.clone() + &begun), &["install-failed"]);
            pasted(
                &(failed + &run(&[]) + &run(&[("info", "Pulling debug logs")])),
                &["install-failed"],
            );
        });
    }

    #[test]
    fn a_wait_that_ended_is_not_why_the_next_one_failed() {
        with_snapshot(|| {
            pasted(&run(&[WAIT, NO_NAME, TIMEOUT]), &["name-not-resolved"]);
            assert!(
                pasted(&run(&[WAIT, NO_NAME, API_UP, TIMEOUT]), &["install-failed"])[0]
                    .title
                    .contains("masters")
            );
        });
    }

    #[test]
    fn only_the_last_run_of_a_command_counts() {
        let rejected = |field: &str| {
            run(&[(
                "fatal",
                &format!("failed to generate asset: {field}: Required value: give one"),
            )])
        };
        let gather = run(&[
            ("info", "Pulling debug logs from the bootstrap machine"),
            ("fatal", "the tape is upside down"),
        ]);
        with_snapshot(|| {
            let found = pasted(
                &(rejected("first") + &rejected("second")),
                &["field-invalid"],
            );
            assert!(
                found[0].title.contains("second") && !json!(found).to_string().contains("`oc ")
            );
            assert!(
                pasted(&(run(&[WAIT, TIMEOUT]) + &gather), &["install-failed"])[0]
                    .title
                    .contains("bootstrap")
            );
            pasted(&(run(&[("info", "Install complete!")]) + &gather), &[]);
            let false_start = run(&[("fatal", "bootstrap host address must be provided")]);
            pasted(
                &(false_start + &run(&[("info", "Pulling debug logs from the bootstrap machine")])),
                &[],
            );
            pasted(
                &run(&[(
                    "fatal",
                    "failed to generate asset \"Platform\": failed UserInput: interrupt",
                )]),
                &[],
            );
        });
    }

    #[test]
    fn terraforms_error_comes_before_its_consequences() {
        with_snapshot(|| {
            let lines = [
                ("error", "Error: the rack is on strike until further notice"),
                ("fatal", "failed to create cluster: exit 1"),
            ];
            assert!(
                pasted(&run(&lines), &["install-failed"])[0]
                    .title
                    .contains("on strike")
            );
        });
    }
}
