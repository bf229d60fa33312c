//! Parses the arguments, and tells a command from a path: beside a folder `logs`, `mustsee logs` is the verdict on it.

use std::{ffi::OsString, path::Path};

use clap::{CommandFactory, FromArgMatches, Parser, error::ErrorKind};

use super::{
    arguments::{Arguments, EXAMPLES, FROM_VARIABLE},
    ask::Question,
    diff::Diff,
    group::Group,
    mcp::Server,
    plugin, terminal,
};
use crate::why::Why;

/// The commands of omc that mustsee lacks, each with what to type in its place.
const OF_OMC: [(&str, &str); 7] = [
    ("use", "export MUSTSEE_FROM=PATH"),
    ("project", "export MUSTSEE_NAMESPACE=NAME"),
    ("etcd", "mustsee show etcd"),
    ("prom", "mustsee show alerts"),
    ("certs", "mustsee show certificates"),
    ("machine-config", "mustsee show machineconfigs"),
    ("node-logs", "mustsee logs node/NAME -u UNIT"),
];

#[derive(Parser)]
#[command(name = "mustsee", disable_help_subcommand = true)]
pub(super) enum Command {
    #[command(flatten)]
    Ask(Question),
    Why(Why),
    Diff(Diff),
    Group(Group),
    Mcp(Server),
}

pub(super) enum Invocation {
    Verdict(Box<Arguments>),
    Command(Box<Command>),
    Print(String),
}

impl Invocation {
    /// Exits on a error in `words`, and after the help.
    pub(super) fn of(mut words: Vec<OsString>) -> Self {
        let program = words.first().map(plugin::Program::of).unwrap_or_default();
        if program.is_completer {
            return Self::Print(plugin::completions(&everything(), &words[1..]));
        }
        words = with_plain_switches(words);
        let from_variable = std::env::var_os(FROM_VARIABLE).filter(|path| !path.is_empty());
        let is_from = |word: &OsString| word.to_string_lossy().split('=').next() == Some("--from");
        let names_a_gather = from_variable.is_some() || words.iter().any(is_from);
        let commands = Command::command().bin_name(program.name);
        let is_command = |word: &OsString| commands.find_subcommand(word).is_some();
        let parsed = |words: &[OsString]| {
            Command::from_arg_matches(&commands.clone().try_get_matches_from(words)?)
        };
        match (1..words.len())
            .find(|&at| is_command(&words[at]) && (at == 1 || !takes_a_value(&words[at - 1])))
        {
            Some(1) if !names_a_gather && Path::new(&words[1]).exists() => {
                terminal::tell(&format!(
                    "mustsee: {0} is a path here, so it is read as one. For the \
                    command {0}, give --from or go to another folder.",
                    words[1].display()
                ))
            }
            Some(1) => {
                return Self::Command(parsed(&words).unwrap_or_else(|error| error.exit()).into());
            }
            // As with oc, flags may come first.
            Some(at) if names_a_gather && words[1].as_encoded_bytes().starts_with(b"-") => {
                let mut turned = words.clone();
                turned[1..=at].rotate_right(1);
                match parsed(&turned) {
                    Ok(command) => return Self::Command(command.into()),
                    Err(error) if !Path::new(&words[at]).exists() => error.exit(),
                    Err(_) => {}
                }
            }
            _ => {}
        }
        let of_omc = |(word, _): &&(&str, &str)| {
            words
                .get(1)
                .is_some_and(|first| first == word && !Path::new(first).exists())
        };
        if let Some((word, ours)) = OF_OMC.iter().find(of_omc) {
            terminal::tell(&format!(
                "mustsee: {word} is no command here. Try `{ours}`."
            ));
        }
        let verdict = Arguments::command()
            .bin_name(program.name)
            .after_help(after_help(&commands));
        let lacks_a_path = |error: clap::Error| {
            matches!(
                error.kind(),
                ErrorKind::MissingRequiredArgument
                    | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
            )
        };
        if verdict
            .clone()
            .try_get_matches_from(&words)
            .is_err_and(lacks_a_path)
        {
            words.extend(
                from_variable
                    .into_iter()
                    .flat_map(|path| ["--from".into(), path]),
            );
        }
        let arguments = Arguments::from_arg_matches(&verdict.get_matches_from(words))
            .unwrap_or_else(|error| error.exit());
        let Some(shell) = arguments.completions else {
            return Self::Verdict(arguments.into());
        };
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut everything(), "mustsee", &mut script);
        Self::Print(String::from_utf8_lossy(&script).into_owned())
    }
}

/// As with oc, `--switch=true` is `--switch`, and `--switch=false` is nothing.
fn with_plain_switches(words: Vec<OsString>) -> Vec<OsString> {
    let is_switch = |name: &str| {
        let all = everything();
        let mut flags = all.get_subcommands().flat_map(clap::Command::get_arguments);
        flags.any(|flag| {
            let is_named = name
                .strip_prefix("--")
                .is_some_and(|long| flag.get_long() == Some(long))
                || flag
                    .get_short()
                    .is_some_and(|short| name == format!("-{short}"));
            is_named && !flag.get_action().takes_values()
        })
    };
    let (mut plain, mut is_past_flags) = (Vec::new(), false);
    for word in words {
        is_past_flags |= word == "--";
        match word.to_str().and_then(|word| word.split_once('=')) {
            Some((name, "true")) if !is_past_flags && is_switch(name) => plain.push(name.into()),
            Some((name, "false")) if !is_past_flags && is_switch(name) => {}
            _ => plain.push(word),
        }
    }
    plain
}

/// Whether `word` is a flag that the next word belongs to.
fn takes_a_value(word: &OsString) -> bool {
    let all = everything();
    let mut flags = all.get_arguments().chain(
        all.find_subcommand("get")
            .into_iter()
            .flat_map(clap::Command::get_arguments),
    );
    flags.any(|flag| {
        let mut forms = flag
            .get_long()
            .map(|long| format!("--{long}"))
            .into_iter()
            .chain(flag.get_short().map(|short| format!("-{short}")));
        flag.get_action().takes_values() && forms.any(|form| *word == *form)
    })
}

fn everything() -> clap::Command {
    Arguments::command().subcommands(Command::command().get_subcommands().cloned())
}

fn after_help(commands: &clap::Command) -> String {
    let line = |command: &clap::Command| {
        format!(
            "  {:15}{}\n",
            command.get_name(),
            command.get_about().cloned().unwrap_or_default()
        )
    };
    format!(
        "Commands, each with its own --help:\n{}\n{EXAMPLES}",
        commands.get_subcommands().map(line).collect::<String>()
    )
}
