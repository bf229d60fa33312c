//! The command line: parses the arguments, runs a command or the verdict, and sets the exit code.

mod arguments;
mod ask;
mod commands;
mod diff;
mod group;
mod index;
mod inputs;
mod mcp;
mod plugin;
mod rules;
mod second_opinion;
mod source;
mod terminal;
mod threads;
mod verdict;
mod why;

use std::process::ExitCode;

use report::Failure;

use commands::{Command, Invocation};

pub fn main() -> ExitCode {
    match run(Invocation::of(std::env::args_os().collect())) {
        Ok(is_bad) => ExitCode::from(u8::from(is_bad)),
        Err(failure) => {
            let lines = failure
                .problems
                .iter()
                .map(|problem| format!("mustsee: {problem}"))
                .chain([failure.advice]);
            lines
                .filter(|line| !line.is_empty())
                .for_each(|line| terminal::tell(&line));
            ExitCode::from(2)
        }
    }
}

/// Returns whether to exit with 1.
fn run(invocation: Invocation) -> Result<bool, Failure> {
    index::remove_leftovers();
    match invocation {
        Invocation::Print(text) => terminal::print(&text).map(|()| false),
        Invocation::Verdict(arguments) if arguments.clear_index => {
            terminal::print(&index::clear()?).map(|()| false)
        }
        Invocation::Verdict(arguments) => verdict::run(&arguments),
        Invocation::Command(command) => match *command {
            Command::Ask(question) => question.answer(),
            Command::Why(why) => why.run(),
            Command::Diff(diff) => diff.run(),
            Command::Group(group) => group.run(),
            Command::Mcp(server) => server.serve().map(|()| false),
        },
    }
}
