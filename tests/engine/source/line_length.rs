//! rustfmt leaves macros and long strings as they are, and nothing formats the styles or scripts.

use super::read;

const MOST_COLUMNS: usize = 160;

#[test]
fn no_line_is_too_long() {
    let mut too_long = Vec::new();
    for (path, text) in ["build.rs", "examples", "src", "static", "tests"].into_iter().flat_map(read) {
        for (index, line) in text.lines().enumerate() {
            if line.chars().count() > MOST_COLUMNS {
                too_long.push(format!("{path}:{}", index + 1));
            }
        }
    }
    assert!(too_long.is_empty(), "over {MOST_COLUMNS} columns:\n{}", too_long.join("\n"));
}
