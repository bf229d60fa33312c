//! Writes an outline as plain text: for comparisons, notes and runs. A verdict has `text.rs`.

use crate::wording::{Piece, pieces};
use crate::{
    layout::{WIDTH, aligned, printable, wrapping},
    markup::Markup,
};

pub(super) fn written(write: impl FnOnce(&mut dyn Markup)) -> String {
    let mut plain = Plain(String::new());
    write(&mut plain);
    plain.0.trim_start().to_owned()
}

struct Plain(String);

impl Plain {
    /// Text with a command in it stays on one line, so that the command can be copied.
    fn hanging(&mut self, indent: usize, marker: &str, text: &str) {
        let (width, under) = (
            if text.contains('`') {
                usize::MAX
            } else {
                WIDTH - indent
            },
            " ".repeat(marker.len()),
        );
        for line in textwrap::wrap(
            text,
            wrapping(width)
                .initial_indent(marker)
                .subsequent_indent(&under)
                .break_words(false),
        ) {
            self.line(indent, &line);
        }
    }

    fn line(&mut self, indent: usize, text: &str) {
        self.0 += &format!("{:indent$}{}\n", "", printable(text).trim_end());
    }
}

impl Markup for Plain {
    fn heading(&mut self, level: usize, text: &str) {
        self.0 += if level < 4 { "\n" } else { "" };
        self.line(level.saturating_sub(3) * 2, text);
    }

    fn paragraph(&mut self, text: &str) {
        textwrap::wrap(text, wrapping(WIDTH))
            .iter()
            .for_each(|line| self.line(2, line));
    }

    fn caution(&mut self, text: &str) {
        self.paragraph(&format!("Caution: {text}"));
    }

    fn quote(&mut self, source: &str, text: &str) {
        self.line(4, source);
        self.line(6, text);
    }

    fn list(&mut self, items: &[(usize, &str)]) {
        for (depth, text) in items {
            self.hanging(2 + 2 * depth, "- ", text);
        }
    }

    fn steps(&mut self, steps: &[String]) {
        for (number, step) in (1..).zip(steps) {
            let mut marker = format!("{number}. ");
            for piece in pieces(step) {
                match piece {
                    Piece::Prose(prose) => self.hanging(
                        4,
                        &std::mem::replace(&mut marker, "   ".into()),
                        prose.trim_start_matches(['.', ',', ' ']),
                    ),
                    Piece::Command(command) => self.line(9, command),
                }
            }
        }
    }

    fn link(&mut self, address: &str) {
        self.line(2, address);
    }

    fn diff(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(4, line));
    }

    fn table(&mut self, headings: &[&str], rows: &[Vec<String>]) {
        let mut text = headings.join("\t") + "\n";
        for row in rows {
            let cells: Vec<String> = row.iter().map(|cell| printable(cell)).collect();
            text += &(cells.join("\t") + "\n");
        }
        for line in aligned(&text, 3).lines() {
            self.line(2, line);
        }
    }
}
