//! Writes CSV in which no cell can become a spreadsheet formula.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::{excerpt::is_unprintable, lossy};

/// The rows as CSV, with every cell quoted and on one line. Rows may differ in length.
pub fn write<Row: IntoIterator<Item: AsRef<str>>>(rows: impl IntoIterator<Item = Row>) -> String {
    let mut bytes = Vec::new();
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .terminator(Terminator::CRLF)
        .flexible(true)
        .from_writer(&mut bytes);
    for row in rows {
        // Writing to memory cannot fail.
        let _ = writer.write_record(row.into_iter().map(|cell| without_formula(cell.as_ref())));
    }
    drop(writer);
    lossy(&bytes).into_owned()
}

/// A spreadsheet takes what follows an apostrophe as text. In some locales it starts a new cell
/// after each semicolon, so those places are guarded too.
fn without_formula(cell: &str) -> String {
    let text = cell.replace(is_unprintable, " ");
    regex::regex!(r#"(^|;)([\s"]*[-=+@])"#)
        .replace_all(&text, "$1'$2")
        .into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cell_is_only_ever_text() {
        assert_eq!(
            super::write([
                vec!["=1+1", " @a", "a;-2", "say \"b\",\nc-d"],
                vec!["", "b"]
            ]),
            "\"'=1+1\",\"' @a\",\"a;'-2\",\"say \"\"b\"\", c-d\"\r\n\"\",\"b\"\r\n"
        );
    }
}
