//! An installer's log holds many runs. This says where each begins and ends, and which failures still stand.

use std::collections::BTreeMap;

use model::{
    Level,
    install::{Stage, is_installers_last_word},
    text::holds_any,
};
use regex::regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Command {
    /// Manifests, Ignition files or an image.
    Assets,
    /// Creating a cluster, or waiting for one.
    Install,
    /// Waiting for the operators, which says the same whether or not bootstrap is over.
    AwaitOperators,
    Destroy,
    Gather,
}

impl Command {
    fn waits(self) -> bool {
        matches!(self, Self::Install | Self::AwaitOperators)
    }
}

/// Only the newest releases log the command, so it is told by what it does first.
const OPENINGS: &[(Command, &[&str])] = &[
    (
        Command::Gather,
        &[
            "Pulling debug logs",
            "Fetching Bootstrap SSH Key Pair",
            "Fetching \"Bootstrap SSH Key Pair",
            "bootstrap host address",
        ],
    ),
    (
        Command::Destroy,
        &[
            "search for and delete matching",
            "Failed while preparing to destroy",
            "Failed to destroy",
        ],
    ),
    (Command::AwaitOperators, &[":6443 to initialize"]),
    (
        Command::Install,
        &[
            "Waiting up to ",
            "Fetching Metadata",
            "Terraform Variables",
            "Creating infrastructure",
            "asset directory: ",
        ],
    ),
    (
        Command::Assets,
        &[
            "Fetching Master Machines",
            "Fetching Kubeconfig Admin",
            "Fetching Agent Installer",
            "Fetching \"Master",
            "Fetching \"Kubeconfig",
        ],
    ),
];
const OTHER_SUCCESSES: &[&str] = &[
    "Config created in:",
    "Configs created in:",
    "Manifests created in:",
    "Generated ISO at",
    "Uninstallation complete",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Succeeded,
    Failed,
    Interrupted,
}

/// `T` is what is kept of one run.
pub(super) struct Runs<T> {
    /// Whether any line has shown that this is the installer's log.
    pub is_installers: bool,
    command: Option<Command>,
    outcome: Option<Outcome>,
    has_run_before: bool,
    /// The last run of each command, if it failed and nothing has succeeded since.
    standing: BTreeMap<Command, T>,
    passed: Vec<T>,
}

/// What a line does to the run that it is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    /// It is the first of another run.
    Begins,
    /// All before it has ended well.
    Succeeds,
    /// It only says that the user pressed Ctrl-C.
    Interrupts,
}

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self {
            is_installers: false,
            command: None,
            outcome: None,
            has_run_before: false,
            standing: BTreeMap::new(),
            passed: Vec::new(),
        }
    }
}

impl<T> Runs<T> {
    /// Takes the next line. `stage` is the install stage that the line begins, if any. When a run ends, `take_run` is
    /// called for what has been kept of it.
    pub(super) fn follow(
        &mut self,
        level: Level,
        message: &str,
        stage: Option<Stage>,
        take_run: impl FnOnce() -> T,
    ) -> Option<Turn> {
        let is_banner = message.starts_with("OpenShift Installer ");
        let opening = OPENINGS
            .iter()
            .find(|(_, words)| holds_any(message, words))
            .map(|(command, _)| *command);
        let is_failure = level >= Level::Error && is_installers_last_word(message);
        let is_success = level < Level::Warning
            && (opening != Some(Command::AwaitOperators)
                || (self.command == Some(Command::Install) && self.outcome.is_none()))
            && (stage >= Some(Stage::Operators) || holds_any(message, OTHER_SUCCESSES));
        self.is_installers |= is_banner
            || is_failure
            || message.contains("for the Kubernetes API at")
            || message.contains("Creating infrastructure");
        // A terminal shows no banner, and then a run is over when the next one starts to work.
        let starts_anew = self.outcome == Some(Outcome::Failed)
            && opening.is_some_and(Command::waits)
            && level < Level::Warning;
        let turn = if is_banner || starts_anew {
            self.end_run(take_run());
            Some(Turn::Begins)
        } else if is_success {
            self.passed.extend(
                std::mem::take(&mut self.standing)
                    .into_values()
                    .chain([take_run()]),
            );
            self.outcome = Some(Outcome::Succeeded);
            Some(Turn::Succeeds)
        } else if regex!(r": interrupt$|^Received interrupt signal").is_match(message) {
            self.outcome = Some(Outcome::Interrupted);
            Some(Turn::Interrupts)
        } else {
            if self.is_installers
                && (is_failure || level == Level::Fatal)
                && self.outcome != Some(Outcome::Interrupted)
            {
                self.outcome = Some(Outcome::Failed);
            }
            None
        };
        self.command = self.command.or(opening);
        turn
    }

    fn end_run(&mut self, run: T) {
        let (command, outcome) = (self.command.take(), self.outcome.take());
        let has_run_before = self.has_run_before;
        self.has_run_before |= command.is_some_and(|command| command != Command::Gather)
            || outcome == Some(Outcome::Succeeded);
        match (command.unwrap_or(Command::Assets), outcome) {
            // Gathering logs is about an earlier run, and its own failure is none of the cluster's.
            (Command::Gather, _) if has_run_before => self.passed.push(run),
            (command, Some(Outcome::Failed)) => {
                if command.waits() {
                    self.passed.extend(self.standing.remove(&Command::Install));
                    self.passed
                        .extend(self.standing.remove(&Command::AwaitOperators));
                }
                self.passed.extend(self.standing.insert(command, run));
            }
            // Old releases say nothing when they have made their files or destroyed a cluster.
            (Command::Assets | Command::Destroy, None)
                if command.is_some() && (has_run_before || !self.standing.is_empty()) =>
            {
                self.passed.extend(
                    std::mem::take(&mut self.standing)
                        .into_values()
                        .chain([run]),
                );
            }
            (command, _) => self
                .passed
                .extend(self.standing.remove(&command).into_iter().chain([run])),
        }
    }

    pub(super) fn finish(mut self, last_run: T) -> Judged<T> {
        let is_open =
            self.outcome != Some(Outcome::Failed) && self.command.is_none_or(Command::waits);
        let open = if is_open {
            // It is the last of its command, whatever became of the others.
            self.passed.extend(
                self.standing
                    .remove(&self.command.unwrap_or(Command::Assets)),
            );
            Some(last_run)
        } else {
            self.end_run(last_run);
            None
        };
        Judged {
            failed: self.standing.into_values().collect(),
            open,
            passed: self.passed,
        }
    }
}

pub(super) struct Judged<T> {
    pub failed: Vec<T>,
    /// The last run, if it was still going or was stopped. Any log but the installer's is one such run.
    pub open: Option<T>,
    pub passed: Vec<T>,
}
