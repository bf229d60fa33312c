//! A line diff.

use similar::{Algorithm, ChangeTag, DiffTag, capture_diff_slices, group_diff_ops};

const CONTEXT: usize = 3;

/// Lines that start with `-`, `+` or a space, and `@@` where unchanged ones are left out.
pub fn unified(old: &str, new: &str) -> String {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let mut text = String::new();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT) {
        if hunk
            .first()
            .is_some_and(|first| first.tag() == DiffTag::Equal && first.old_range().start > 0)
        {
            text.push_str("@@\n");
        }
        for change in hunk
            .iter()
            .flat_map(|operation| operation.iter_changes(&old, &new))
        {
            let mark = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            text.push_str(&format!("{mark}{}\n", change.value()));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn shows_changes_with_their_context() {
        let lines = |text: &str| text.replace(' ', "\n");
        assert_eq!(
            super::unified(&lines("1 2 3 4 5 a b c 6"), &lines("1 2 3 4 5 b x c 6")),
            "@@\n 3\n 4\n 5\n-a\n b\n+x\n c\n 6\n"
        );
    }
}
