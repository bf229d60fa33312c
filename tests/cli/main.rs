//! Tests of the built command line, and the helpers that run it.

#![cfg(feature = "cli")]

mod diff;
mod forms;
mod group;
mod index;
mod leaks;
mod logs;
mod mcp;
mod questions;
mod threads;
mod transcripts;
mod update;
mod verdict;
mod why;

use std::{
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

/// The exit code, standard output and standard error.
fn run(folder: &Path, arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mustsee"));
    let mut child = command
        .current_dir(folder)
        .env("XDG_CACHE_HOME", folder.join("cache"))
        .env_remove("MUSTSEE_FROM")
        .env_remove("MUSTSEE_NAMESPACE")
        .env_remove("MUSTSEE_NO_INDEX")
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

/// A folder with `lab` as `gather.tar.gz`.
struct Asked(tempfile::TempDir);

impl Asked {
    fn of(lab: &synthetic::Lab) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("gather.tar.gz"),
            synthetic::gzip(&lab.tar()),
        )
        .unwrap();
        Self(folder)
    }

    /// Words are parted by spaces, and `~` stands for one within a word.
    fn run(&self, command: &str) -> (i32, String, String) {
        let words: Vec<String> = command
            .split(' ')
            .map(|word| word.replace('~', " "))
            .collect();
        let words: Vec<&str> = words
            .iter()
            .map(String::as_str)
            .chain(["--from", "gather.tar.gz"])
            .collect();
        run(self.0.path(), &words, b"")
    }

    #[track_caller]
    fn out(&self, command: &str) -> String {
        let (code, out, error) = self.run(command);
        assert_eq!(code, 0, "{command}: {error}");
        out
    }

    /// With one space between columns.
    #[track_caller]
    fn lines(&self, command: &str) -> Vec<String> {
        self.out(command)
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect()
    }

    #[track_caller]
    fn error(&self, command: &str) -> String {
        let (code, out, error) = self.run(command);
        assert_eq!((code, &*out), (1, ""), "{command}: {error}");
        error
    }
}
