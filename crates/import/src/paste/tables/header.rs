//! The headers of tables, which are never a message themselves.

const COLUMNS: &[&str] = &[
    "ADDRESS",
    "AGE",
    "ATTEMPT",
    "AVAILABLE",
    "CAPACITY",
    "CONDITION",
    "CONFIG",
    "CONTAINER",
    "CREATED",
    "CURRENT",
    "DEGRADED",
    "DESIRED",
    "ENDPOINT",
    "ERROR",
    "FROM",
    "HEALTH",
    "ID",
    "IMAGE",
    "IP",
    "KIND",
    "MESSAGE",
    "NAME",
    "NODE",
    "OBJECT",
    "PHASE",
    "POD",
    "PROGRESSING",
    "READY",
    "REASON",
    "REQUESTOR",
    "RESTARTS",
    "ROLES",
    "SINCE",
    "STATE",
    "STATUS",
    "TYPE",
    "UPDATED",
    "UPDATING",
    "VERSION",
];

/// Whether `line` is a header that `oc get` prints, from its first column.
pub(crate) fn starts_table(line: &str) -> bool {
    let mut columns = line.split([' ', '\t', '|']).filter(|word| !word.is_empty());
    matches!(
        (columns.next(), columns.next()),
        (Some("NAME" | "NAMESPACE" | "LAST"), Some(_))
    ) && !line.contains(|letter: char| letter.is_ascii_lowercase())
}

/// Whether `line` is any header, a part of one or the ruler below one.
pub(crate) fn is_header(line: &str) -> bool {
    let words = || line.split([' ', '\t', '|']).filter(|word| !word.is_empty());
    let is_column = |word: &&str| {
        COLUMNS
            .iter()
            .any(|column| column.eq_ignore_ascii_case(word))
    };
    let is_ruler = line.contains("---") && line.bytes().all(|byte| b"-+|= \t".contains(&byte));
    let is_heading = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_uppercase()) && !word.ends_with(':')
    };
    let is_all_capitals = !line.contains(|letter: char| letter.is_ascii_lowercase());
    let has_headings = is_all_capitals || (line.starts_with("Type") && words().all(is_heading));
    is_ruler || starts_table(line) || (has_headings && words().filter(is_column).count() >= 2)
}
