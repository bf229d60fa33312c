//! Rows in columns, as `oc` prints them.

use super::out::Out;

const GAP: usize = 3;

#[derive(Default)]
pub(crate) struct Table(String);

impl Table {
    pub(crate) fn headings(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) {
        self.row(names.into_iter().map(|name| name.as_ref().to_uppercase()));
    }

    /// A cell ends at its first line break.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let one_line = |cell: &str| {
            cell.split_once(['\n', '\r'])
                .map_or(cell.to_owned(), |(first, _)| format!("{first}..."))
        };
        let cells: Vec<String> = cells
            .into_iter()
            .map(|cell| one_line(cell.as_ref()).replace('\t', " "))
            .collect();
        self.0.extend([&cells.join("\t"), "\n"]);
    }

    pub(crate) fn write(&self, out: &mut Out) {
        out.columns(&self.0, GAP);
    }
}
