//! Go wraps errors as `outer: middle: inner`. The end is the cause; the rest is the way there.

use crate::failure::Mode;
use regex::regex;

use super::{excerpt::clip, split_quoted, unescape};

/// The cause in a wrapped error, with as much context as fits in `most` characters.
pub fn innermost(message: &str, most: usize) -> String {
    let error = unescape(error_field(message).unwrap_or(message));
    let whole = clip(&error, 4000);
    // Request ids and a structured logger's fields come after the cause.
    let trailer = regex!(
        r#"(?i)[,;.(]? *(?:status code: [0-9]+, )?(?:request|correlation|trace)[ _-]?id ?[:=].*| "?(?:controller|reconcileID)"?=".*"#
    );
    let end = crate::text::holds_any(&whole, &["id", "controller"])
        .then(|| trailer.find(&whole))
        .flatten()
        .map(|found| found.start())
        .filter(|&end| end > 24);
    let whole = whole[..end.unwrap_or(whole.len())].trim_end_matches([':', '.', ' ']);
    // That a command failed says less than what it printed.
    let status = regex!(r",? (?:error: )?exit (?:status|code) [0-9]+$")
        .find(whole)
        .filter(|found| whole[..found.start()].contains("stderr"));
    let whole = &whole[..status.map_or(whole.len(), |found| found.start())];
    let starts = whole.match_indices(": ").map(|(at, _)| at + 2);
    let mut tails = std::iter::once(0)
        .chain(starts)
        .map(|start| &whole[start..]);
    let last = tails.clone().last().unwrap_or(whole);
    let tail = tails.find(|tail| tail.chars().count() <= most);
    // The reason may stand before the last clause, or far into it, and must not be cut off.
    if let Some((mode, reason)) = Mode::deciding(whole)
        && mode.is_reason()
        && tail.is_none_or(|tail| tail.len() < whole.len() - reason.start)
    {
        let clause = whole[..reason.start].rfind(": ").map_or(0, |at| at + 2);
        if reason.end - clause <= most * 3 / 4 {
            return clip(&whole[clause..], most);
        }
        let words = whole[..reason.start]
            .match_indices(' ')
            .map(|(at, _)| at + 1);
        let start = words
            .into_iter()
            .find(|start| reason.end - start <= most / 2)
            .unwrap_or(reason.start);
        return clip(&format!("…{}", &whole[start..]), most);
    }
    clip(tail.unwrap_or(last), most)
}

/// `: <the cause>` for the end of a title, or nothing if no part of the message reads well at this length.
pub fn gist(message: &str, most: usize) -> String {
    let cause = innermost(message, most);
    let is_paired =
        |open: char, close: char| cause.matches(open).count() == cause.matches(close).count();
    let is_whole =
        !cause.ends_with('…') && is_paired('(', ')') && is_paired('[', ']') && is_paired('{', '}');
    let is_telling = cause.starts_with(char::is_alphanumeric)
        && (cause.len() > 24 || cause.len() + 2 > message.len());
    if (is_whole && is_telling) || Mode::of(&cause).is_some_and(Mode::is_reason) {
        format!(": {cause}")
    } else {
        String::new()
    }
}

/// The value of the error field in a structured log line.
fn error_field(message: &str) -> Option<&str> {
    let keys = [
        "\"error\"=",
        "\"error\":",
        "\"error\": ",
        " err=",
        " error=",
    ];
    keys.iter()
        .find_map(|key| Some(split_quoted(message.split_once(key)?.1)?.0))
}

/// What two errors have in common if they differ only in names, addresses and numbers.
pub fn normalised(message: &str) -> String {
    let cause = innermost(message, 160);
    regex!(r"[A-Za-z0-9._/-]*[0-9][A-Za-z0-9._/-]*|[a-z]+(-[a-z]+){2,}")
        .replace_all(&cause, "#")
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outer_layers_go_first() {
        let error =
            "w-1: reconciler failed to Create machine: failed to clone: vm 'gold' not found";
        assert_eq!(innermost(error, 40), "failed to clone: vm 'gold' not found");
        assert_eq!(innermost(error, 20), "vm 'gold' not found");
    }

    #[test]
    fn structured_lines_give_their_error_field() {
        let line =
            r#""msg"="Reconciler error" "error"="zone \"b\" is full" "controller"="machine""#;
        assert_eq!(innermost(line, 80), "zone \"b\" is full");
    }

    #[test]
    fn names_and_numbers_do_not_tell_errors_apart() {
        assert_eq!(
            normalised("lab-worker-abcde: dial 192.0.2.1"),
            normalised("lab-worker-x2: dial 192.0.2.77")
        );
        assert_ne!(normalised("disk is full"), normalised("zone is full"));
    }

    #[test]
    fn a_request_id_is_not_the_cause() {
        assert_eq!(
            innermost(
                "launch failed: Odd: the rack is on strike\n\tstatus code: 400, request id: 1f-2e",
                30
            ),
            "Odd: the rack is on strike"
        );
    }
}
