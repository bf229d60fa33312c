//! Writes an outline as plain text: for comparisons, notes and runs. A verdict has `text.rs`.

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
