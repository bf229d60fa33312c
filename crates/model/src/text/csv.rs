//! Lines of CSV in which no cell becomes a formula.

use super::excerpt::is_unprintable;

pub fn line<'c>(cells: impl IntoIterator<Item = &'c str>) -> String {
    let cell = |text: &str| {
        let text = text.replace(is_unprintable, " ");
        // A spreadsheet takes what follows an apostrophe as text. Where it splits at semicolons, a cell starts after each.
        let guarded = regex::regex!(r#"(^|;)([\s"]*[-=+@])"#).replace_all(&text, "$1'$2");
        format!("\"{}\"", guarded.replace('"', "\"\""))
    };
    cells.into_iter().map(cell).collect::<Vec<_>>().join(",") + "\r\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cell_is_only_ever_text() {
        assert_eq!(
            super::line(["=1+1", " @a", "a;-2", "say \"b\",\nc-d"]),
            "\"'=1+1\",\"' @a\",\"a;'-2\",\"say \"\"b\"\", c-d\"\r\n"
        );
    }
}
