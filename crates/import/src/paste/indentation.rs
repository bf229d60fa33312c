//! Gives a piece of YAML back the indentation that selecting it or a bug tracker took.

use super::{
    block::is_yaml_key,
    clean::{Line, laid_out},
};

struct Row<'a> {
    number: u32,
    indent: usize,
    /// A dash that the selection left out.
    dash: &'static str,
    text: &'a str,
}

impl Row<'_> {
    fn is_item(&self) -> bool {
        self.text.starts_with("- ") || !self.dash.is_empty()
    }

    /// The key and its value, also on the first line of an item.
    fn pair(&self) -> Option<(&str, &str)> {
        let text = self.text.trim_start_matches("- ");
        let (key, value) = text.split_once(':')?;
        is_yaml_key(text).then(|| (key, value.trim()))
    }
}

/// The text of `lines` in two parts: a piece that starts inside a list may go on with the keys after that list.
pub(super) fn repaired(lines: &[Line]) -> [String; 2] {
    let mut rows = rows(lines);
    if is_flat(lines) {
        nest_by_keys(&mut rows);
    }
    align_first(&mut rows);
    let margin = rows[0].indent;
    let leaves_list = |row: &Row| {
        rows[0].is_item() && row.indent <= margin && !row.is_item() && row.pair().is_some()
    };
    let (list, after) = rows.split_at(rows.iter().position(leaves_list).unwrap_or(rows.len()));
    [list, after].map(|part| text(lines[0].number, part))
}

/// Collapsed spaces leave one, or none.
pub(crate) fn is_flat(lines: &[Line]) -> bool {
    lines
        .iter()
        .all(|line| line.is_blank() || line.indent().abs_diff(lines[0].indent()) <= 1)
}

/// The text of `lines` as it is, without their margin.
pub(crate) fn unindented(lines: &[Line]) -> String {
    text(lines[0].number, &rows(lines))
}

fn rows<'a>(lines: &'a [Line]) -> Vec<Row<'a>> {
    let filled = lines.iter().filter(|line| !line.is_blank());
    filled
        .map(|line| Row {
            number: line.number,
            indent: line.indent(),
            dash: "",
            text: line.content(),
        })
        .collect()
}

fn text(first: u32, rows: &[Row]) -> String {
    let margin = rows.first().map_or(0, |row| row.indent);
    let line = |row: &Row| {
        [
            &" ".repeat(row.indent.saturating_sub(margin)),
            row.dash,
            row.text,
        ]
        .concat()
    };
    laid_out(first, rows.iter().map(|row| (row.number, line(row))))
}

/// With no indentation left, the keys that Kubernetes uses say where each line stood.
fn nest_by_keys(rows: &mut [Row]) {
    const OF_A_STATE: [&str; 6] = [
        "containerID",
        "exitCode",
        "finishedAt",
        "message",
        "reason",
        "startedAt",
    ];
    let (mut section, mut in_item, mut in_state) = (0, false, false);
    for row in rows {
        let starts_item = row.is_item();
        let Some((key, value)) = row.pair() else {
            row.indent = section + if starts_item { 0 } else { 8 };
            continue;
        };
        let starts_section = ["metadata", "spec", "status"].contains(&key) && value.is_empty();
        let is_state = ["waiting", "running", "terminated"].contains(&key) && value.is_empty();
        let own_level = section + if in_item { 2 } else { 0 };
        let indent = if starts_item {
            section
        } else if starts_section || (!in_item && ["apiVersion", "kind"].contains(&key)) {
            0
        } else if is_state {
            own_level + 2
        } else if in_state && OF_A_STATE.contains(&key) {
            own_level + 4
        } else {
            own_level
        };
        in_state = is_state || (in_state && !starts_item && OF_A_STATE.contains(&key));
        // Keys are sorted, so a condition ends with its type.
        in_item = starts_item || (in_item && !starts_section && key != "type");
        section = if starts_section { 2 } else { section };
        row.indent = indent;
    }
}

/// A selection starts at the first letter, and often inside an item.
fn align_first(rows: &mut [Row]) {
    let [first, rest @ ..] = rows else { return };
    let value = first.pair().map_or("", |(_, value)| value);
    let own = rest
        .iter()
        .position(Row::is_item)
        .map_or(rest.len(), |next_item| next_item + 1);
    let key_column = |row: &Row| row.indent + if row.is_item() { 2 } else { 0 };
    let mut columns = rest[..own]
        .iter()
        .filter(|row| row.pair().is_some())
        .map(key_column);
    // The lines of a long value may look like keys, but stand deeper.
    let goes_on = value.starts_with(['|', '>', '"', '\''])
        && (value.len() < 2 || !value.ends_with(['"', '\'']));
    let column = if goes_on {
        columns.min()
    } else {
        columns.next()
    };
    if !value.is_empty()
        && let Some(column) = column
    {
        first.indent += column.saturating_sub(key_column(first));
    }
    let outer = rest.iter().find(|row| row.indent < first.indent);
    if !first.is_item() && outer.is_some_and(|row| row.is_item() && row.indent + 2 == first.indent)
    {
        (first.indent, first.dash) = (first.indent - 2, "- ");
    }
}
