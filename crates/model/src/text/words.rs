//! Counts, lists and shell words for sentences.

/// `1 Machine`, `3 Machines`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The form that agrees with `number`.
pub fn agree<'a>(number: usize, one: &'a str, many: &'a str) -> &'a str {
    if number == 1 { one } else { many }
}

/// `a, b and c`, or `a, b and 5 more` past `most` names.
pub fn list(names: &[impl AsRef<str>], most: usize) -> String {
    let shown = if names.len() > most {
        most.saturating_sub(1).max(1)
    } else {
        names.len()
    };
    let mut parts: Vec<String> = names[..shown]
        .iter()
        .map(|name| name.as_ref().to_owned())
        .collect();
    if shown < names.len() {
        parts.push(format!("{} more", names.len() - shown));
    }
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .map(|first| first.to_uppercase().chain(letters).collect())
        .unwrap_or_default()
}

/// `text` as one harmless shell word. Backticks go, since they delimit commands in advice.
pub fn shell(text: &str) -> String {
    let word: String = text
        .trim_start_matches('-')
        .chars()
        .filter(|&c| !c.is_control() && c != '`')
        .collect();
    if !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./:@=,+".contains(c))
    {
        word
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// `names` as shell words.
pub fn shell_all(names: &[impl AsRef<str>]) -> String {
    names
        .iter()
        .map(|name| shell(name.as_ref()))
        .collect::<Vec<_>>()
        .join(" ")
}

/// `text` for the prose of a next step, where a backtick would start a command.
pub fn prose(text: &str) -> String {
    text.replace('`', "'")
}

/// `512 bytes`, `81 MB`, `1.2 GB`: with a decimal place only after a single digit.
pub fn bytes(size: u64) -> String {
    if size < 1000 {
        return count(size as usize, "byte");
    }
    let places = usize::from(size.ilog10().is_multiple_of(3));
    humansize::format_size(
        size,
        humansize::DECIMAL
            .decimal_places(places)
            .decimal_zeroes(places),
    )
}

/// `412,870`.
pub fn grouped(number: impl Into<u64>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

/// `part` in hundredths of `whole`, rounded down.
pub fn percent(part: impl Into<u64>, whole: impl Into<u64>) -> u64 {
    part.into().saturating_mul(100) / whole.into().max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lists_are_counted() {
        assert_eq!(list(&["a", "b", "c"], 3), "a, b and c");
        assert_eq!(list(&["a", "b", "c", "d"], 3), "a, b and 2 more");
        assert_eq!(list(&["a"], 3), "a");
    }

    #[test]
    fn a_name_cannot_become_a_command_or_a_flag() {
        assert_eq!(shell("csr-1"), "csr-1");
        assert_eq!(shell("a; rm `x` $(y) 'z'\n"), r"'a; rm x $(y) '\''z'\'''");
        assert_eq!(shell("--all"), "all");
    }
}
