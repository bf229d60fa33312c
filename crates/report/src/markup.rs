//! What a document is written to, so that one outline serves HTML, Markdown and plain text.

/// Each method takes plain text, and must escape it.
pub(crate) trait Markup {
    fn heading(&mut self, level: usize, text: &str);
    fn paragraph(&mut self, text: &str);
    fn caution(&mut self, text: &str);
    fn quote(&mut self, source: &str, text: &str);
    /// Each item with its depth.
    fn list(&mut self, items: &[(usize, &str)]);
    /// Text in backticks is a command.
    fn steps(&mut self, steps: &[String]);
    fn link(&mut self, address: &str);
    /// Lines that stay as they are.
    fn diff(&mut self, text: &str);
    fn table(&mut self, headings: &[&str], rows: &[Vec<String>]);
}

/// A heading with a list under it, or nothing if the list is empty.
pub(crate) fn section(
    out: &mut dyn Markup,
    level: usize,
    heading: &str,
    items: Vec<(usize, &str)>,
) {
    if !items.is_empty() {
        out.heading(level, heading);
        out.list(&items);
    }
}
