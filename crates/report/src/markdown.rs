//! The report as CommonMark, which GitHub and Jira's editor both take.

use model::text::excerpt::is_unprintable;

use super::{
    Report,
    markup::Markup,
    outline,
    wording::{Piece, pieces},
};

pub(crate) fn render(report: &Report) -> String {
    written(|out| outline::write(report, out))
}

pub(super) fn written(write: impl FnOnce(&mut dyn Markup)) -> String {
    let mut markdown = Markdown(String::new());
    write(&mut markdown);
    markdown.0.trim_end().to_owned() + "\n"
}

struct Markdown(String);

/// A word that could be markup, a link or a mention is set as code, where none of them counts.
fn escaped(text: &str) -> String {
    let word = |word: &str| {
        let (core, marks) = word.split_at(word.trim_end_matches(['.', ',', ':', ';']).len());
        let is_active = core.contains([
            '\\', '*', '_', '[', ']', '<', '>', '#', '|', '~', '&', '@', '$', '{',
        ]) || core.contains("://")
            || core.contains("www.");
        if is_active {
            format!("`{core}`{marks}")
        } else {
            word.to_owned()
        }
    };
    let part = |(index, part): (usize, &str)| match index % 2 {
        1 if !part.trim().is_empty() => format!("`{part}`"),
        _ => part.split(' ').map(word).collect::<Vec<_>>().join(" "),
    };
    // Two spans of code must not touch.
    let line = text
        .replace(is_unprintable, " ")
        .split('`')
        .enumerate()
        .map(part)
        .collect::<String>()
        .replace("``", "` `");
    let (number, rest) = line
        .trim()
        .split_at(line.trim().bytes().take_while(u8::is_ascii_digit).count());
    format!(
        "{number}{}{rest}",
        if rest.starts_with(['-', '+', '=']) || rest.starts_with(". ") || rest.starts_with(") ") {
            "\\"
        } else {
            ""
        }
    )
}

impl Markdown {
    fn fenced(&mut self, indent: &str, language: &str, text: &str) {
        let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        self.0 += &format!(
            "{indent}{fence}{language}\n{indent}{}\n{indent}{fence}\n",
            text.replace(
                |c| is_unprintable(c) && (c != '\n' || language != "diff"),
                " "
            )
        );
    }
}

impl Markup for Markdown {
    fn heading(&mut self, level: usize, text: &str) {
        self.0 += &format!("{} {}\n\n", "#".repeat(level), escaped(text));
    }

    fn paragraph(&mut self, text: &str) {
        self.0 += &format!("{}\n\n", escaped(text));
    }

    fn caution(&mut self, text: &str) {
        self.0 += &format!("> **Caution:** {}\n\n", escaped(text));
    }

    fn quote(&mut self, source: &str, text: &str) {
        self.paragraph(&format!("`{}`", source.replace('`', "'")));
        self.fenced("", "text", text);
        self.0.push('\n');
    }

    fn list(&mut self, items: &[(usize, &str)]) {
        items.iter().for_each(|(depth, text)| {
            self.0 += &format!("{}- {}\n", "  ".repeat(*depth), escaped(text))
        });
        self.0.push('\n');
    }

    fn steps(&mut self, steps: &[String]) {
        for (number, step) in (1..).zip(steps) {
            let mut marker = format!("{number}. ");
            let indent = " ".repeat(marker.len());
            for piece in pieces(step) {
                match piece {
                    Piece::Prose(prose) => {
                        self.0 += &format!(
                            "{}{}\n",
                            std::mem::replace(&mut marker, indent.clone()),
                            escaped(prose.trim_start_matches(['.', ',']))
                        )
                    }
                    Piece::Command(command) => self.fenced(&indent, "sh", command),
                }
            }
        }
        self.0.push('\n');
    }

    fn diff(&mut self, text: &str) {
        self.fenced("", "diff", text.trim_end());
        self.0.push('\n');
    }

    fn table(&mut self, headings: &[&str], rows: &[Vec<String>]) {
        // A bar ends a cell even within code.
        let line = |cells: Vec<&str>| {
            cells
                .iter()
                .map(|cell| format!("| {} ", escaped(cell).replace('|', "¦")))
                .collect::<String>()
                + "|\n"
        };
        self.0 += &(line(headings.to_vec()) + &"|---".repeat(headings.len()) + "|\n");
        rows.iter()
            .for_each(|row| self.0 += &line(row.iter().map(String::as_str).collect()));
        self.0.push('\n');
    }

    fn link(&mut self, address: &str) {
        self.0 += &format!(
            "More: <{}>\n\n",
            address.replace(|c: char| c.is_whitespace() || "<>".contains(c), "")
        );
    }
}
