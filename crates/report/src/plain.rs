//! An outline as plain text, for what has no text form of its own.

use crate::outline::Markup;
use model::text::excerpt::is_unprintable;

const WIDTH: usize = 110;

pub(super) fn written(write: impl FnOnce(&mut dyn Markup)) -> String {
    let mut plain = Plain(String::new());
    write(&mut plain);
    plain.0.trim_start().to_owned()
}

struct Plain(String);

impl Plain {
    fn line(&mut self, indent: usize, text: &str) {
        self.0 += &format!(
            "{:indent$}{}\n",
            "",
            text.replace(is_unprintable, " ").trim_end()
        );
    }
}

impl Markup for Plain {
    fn heading(&mut self, level: usize, text: &str) {
        self.0 += if level < 4 { "\n" } else { "" };
        self.line(level.saturating_sub(3) * 2, text);
    }

    fn paragraph(&mut self, text: &str) {
        textwrap::wrap(
            text,
            textwrap::Options::new(WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation),
        )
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
        items
            .iter()
            .for_each(|(depth, text)| self.line(2 + 2 * depth, &format!("- {text}")));
    }

    fn steps(&mut self, steps: &[String]) {
        (1..)
            .zip(steps)
            .for_each(|(number, step)| self.line(2, &format!("{number}. {step}")));
    }

    fn link(&mut self, address: &str) {
        self.line(2, address);
    }

    fn diff(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(4, line));
    }

    fn table(&mut self, headings: &[&str], rows: &[Vec<String>]) {
        let all: Vec<Vec<&str>> = [headings.to_vec()]
            .into_iter()
            .chain(
                rows.iter()
                    .map(|row| row.iter().map(String::as_str).collect()),
            )
            .collect();
        let width = |column: usize| {
            all.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..headings.len()).map(width).collect();
        for row in &all {
            self.line(
                2,
                &row.iter()
                    .zip(&widths)
                    .map(|(cell, width)| format!("{cell:width$}   "))
                    .collect::<String>(),
            );
        }
    }
}
