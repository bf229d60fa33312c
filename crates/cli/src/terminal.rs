//! Writes to the terminal: text, colours, progress bars and errors.

use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use model::text::excerpt::is_unprintable;
use report::{Failure, text::Tone};

pub(super) fn progress_bar(total: u64) -> ProgressBar {
    /// Less than this is read before a bar could be seen.
    const WORTH_A_BAR: u64 = 20 << 20;
    match ProgressStyle::with_template(
        "{bar:30} {decimal_bytes} of {decimal_total_bytes}, {decimal_bytes_per_sec}, {eta} left",
    ) {
        Ok(style) if total > WORTH_A_BAR && io::stderr().is_terminal() => {
            ProgressBar::new(total).with_style(style)
        }
        _ => ProgressBar::hidden(),
    }
}

pub(super) fn counting_bar(total: usize, things: &str) -> ProgressBar {
    match ProgressStyle::with_template(&format!(
        "{{bar:30}} {{pos}} of {{len}} {things}, {{eta}} left"
    )) {
        Ok(style) if io::stderr().is_terminal() => ProgressBar::new(total as u64).with_style(style),
        _ => ProgressBar::hidden(),
    }
}

pub(super) fn print(text: &str) -> Result<(), Failure> {
    // Only the text form has colour to take out.
    let written = if text.contains('\u{1b}') {
        write!(anstream::stdout().lock(), "{text}")
    } else {
        io::stdout().lock().write_all(text.as_bytes())
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::new(
            format!("The report could not be written: {error}."),
            "",
        )),
        _ => Ok(()),
    }
}

pub(super) fn painted(tone: Tone, text: &str) -> String {
    let style = match tone {
        Tone::Plain => Style::new(),
        Tone::Heading => Style::new().bold(),
        Tone::Error => AnsiColor::Red.on_default().bold(),
        Tone::Warning => AnsiColor::Yellow.on_default().bold(),
        Tone::Good => AnsiColor::Green.on_default().bold(),
        Tone::Command => AnsiColor::Cyan.on_default(),
        Tone::Faint => Style::new().dimmed(),
    };
    format!("{style}{text}{style:#}")
}

/// Writes a line to standard error. If even that fails, the exit code is all that is left.
pub(super) fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", line.replace(is_unprintable, " "));
}
