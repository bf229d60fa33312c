//! Takes off what a CI system, a pager or a quoting mail put before each line.
//!
//! Every line keeps its number, and what is left of it is still text of that line, so it can be quoted.

use std::borrow::Cow;

use model::{Order, composed_regex};
use regex::{Regex, regex};

/// Enough for a quote of the numbered lines of an indented CI log.
const MOST_LAYERS: usize = 8;

pub(crate) fn without_prefixes(text: &str) -> Cow<'_, str> {
    let layers = [
        line_numbers,
        pane_borders,
        margin,
        quote_marks,
        ci_times,
        times_before_output,
    ];
    let mut text = Cow::Borrowed(text);
    for _ in 0..MOST_LAYERS {
        let Some(bare) = layers.iter().find_map(|peel| peel(&text)) else {
            break;
        };
        text = Cow::Owned(bare);
    }
    text
}

fn filled(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_ascii().is_empty())
}

fn each_line(text: &str, bare: impl Fn(&str) -> &str) -> String {
    let mut result = String::with_capacity(text.len());
    for line in text.lines() {
        if !line.is_empty() {
            result.push_str(bare(line));
        }
        result.push('\n');
    }
    result
}

fn after<'a>(prefix: &Regex, line: &'a str) -> Option<&'a str> {
    prefix.find(line).map(|found| &line[found.end()..])
}

fn stripped(text: &str, prefix: &Regex) -> String {
    each_line(text, |line| after(prefix, line).unwrap_or(line))
}

/// How many lines have `prefix`, and how many there are. The start of a text speaks for all of it.
fn share(text: &str, prefix: &Regex) -> (usize, usize) {
    let sample = || filled(text).take(2000);
    (
        sample().filter(|line| prefix.is_match(line)).count(),
        sample().count(),
    )
}

/// `cat -n`, `less -N`, `grep -n` and `bat`.
fn line_numbers(text: &str) -> Option<String> {
    let prefix = regex!(r"^ *([0-9]{1,7})(?: +│ ?|[\t :-]|$)");
    let numbered = filled(text)
        .take(2000)
        .filter_map(|line| prefix.captures(line)?[1].parse().ok());
    let numbers: Vec<u32> = numbered.collect();
    let counting = numbers
        .windows(2)
        .filter(|pair| pair[1] == pair[0] + 1)
        .count();
    let is_numbered = match numbers.len() {
        0 => false,
        1 => regex!(r"^ {2,}[0-9]+[\t ][^\n]*\s*$").is_match(text),
        // Dates and clocks also start with a number, but that does not count up.
        all => counting * 2 >= all && all * 4 > filled(text).take(2000).count(),
    };
    is_numbered.then(|| stripped(text, prefix))
}

/// The column at which tmux has drawn the border between two panes, or around one.
fn border_column(text: &str) -> Option<usize> {
    let column = |line: &str| line.chars().position(|letter| letter == '│');
    let sample: Vec<Option<usize>> = filled(text).take(200).map(column).collect();
    let first = *sample.iter().take(3).flatten().next()?;
    let with_border = sample.iter().filter(|own| **own == Some(first)).count();
    (with_border > 1 && with_border * 4 > sample.len() * 3).then_some(first)
}

/// The pane with more text in it, and the other.
fn panes(text: &str) -> Option<[String; 2]> {
    let column = border_column(text)?;
    let side = |is_left: bool| {
        each_line(text, |line| match line.char_indices().nth(column) {
            Some((at, '│')) if is_left => line[..at].trim_end(),
            Some((at, '│')) => line[at + '│'.len_utf8()..].trim_end_matches(['│', ' ']),
            _ if line.contains("──") => "",
            _ => line,
        })
    };
    let mut both = [side(true), side(false)];
    both.order_by_key(|pane| std::cmp::Reverse(pane.split_whitespace().count()));
    Some(both)
}

fn pane_borders(text: &str) -> Option<String> {
    panes(text).map(|[fuller, _]| fuller)
}

/// The numbers of the lines that have text in a pane beside the one that is read.
pub(super) fn lines_of_other_pane(text: &str) -> Vec<u32> {
    let Some([read, other]) = panes(text).filter(|_| line_numbers(text).is_none()) else {
        return Vec::new();
    };
    let lines = (1..).zip(read.lines().zip(other.lines()));
    lines
        .filter(|(_, (read, other))| read != other && !other.trim().is_empty())
        .map(|(number, _)| number)
        .collect()
}

fn margin(text: &str) -> Option<String> {
    let mut indents = filled(text).map(super::clean::indent);
    let first = indents.next().filter(|&indent| indent > 0)?;
    let width = indents.try_fold(first, |least, indent| {
        (indent > 0).then_some(least.min(indent))
    })?;
    Some(each_line(text, |line| {
        line.get(width..).unwrap_or_default()
    }))
}

/// A mark that stands deeper is part of a text in YAML.
fn quote_marks(text: &str) -> Option<String> {
    if !text.contains('>') {
        return None;
    }
    let (quoted, all) = share(text, regex!(r"^>"));
    let prefix = if quoted * 2 > all {
        regex!(r"^>+ ?")
    } else {
        regex!(r"^ ?>+(?: |$)")
    };
    filled(text)
        .any(|line| prefix.is_match(line))
        .then(|| stripped(text, prefix))
}

/// When a CI system saw a line says nothing of the cluster, unlike the time that a kubelet puts there.
fn ci_times(text: &str) -> Option<String> {
    let jenkins = composed_regex!(concat!(
        r"^(?:\[[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9:.]{8,}Z?\]|\[[0-9]{2}:[0-9]{2}:[0-9]{2}\]|",
        r"[0-9]{2}:[0-9]{2}:[0-9]{2}|\[pod/[^ \]]+\])(?: |$)"
    ));
    // Seven decimals, perhaps after the job and step that `gh run view --log` adds.
    let actions = regex!(
        r"^(?:[^\t]{1,200}\t[^\t]{1,200}\t)?[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}\.[0-9]{7}Z(?: |$)"
    );
    if share(text, jenkins).0 > 0 {
        return Some(stripped(text, jenkins));
    }
    // Older kubelets drop trailing zeros, so a few of their lines have seven too.
    let of_kubelet = regex!(r"^[0-9-]{10}T[0-9:]{8}\.[0-9]{8,9}Z ");
    (share(text, actions).0 > share(text, of_kubelet).0).then(|| stripped(text, actions))
}

/// Any other time belongs to a log, unless what follows it is plainly the output of `oc`.
fn times_before_output(text: &str) -> Option<String> {
    let prefix = regex!(
        r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9:]{8}[0-9.,:+Z-]*(?: std(?:out|err) F)?(?: |$)"
    );
    let (stamped, all) = share(text, prefix);
    (stamped * 2 > all).then_some(())?;
    let mut bare = filled(text)
        .filter_map(|line| after(prefix, line))
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let is_output =
        super::starts_block(bare.next()?) || bare.any(super::tables::header::starts_table);
    is_output.then(|| stripped(text, prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layers_come_off_in_any_order_and_lines_keep_their_numbers() {
        let text = ">      9\t[09:44:02]   a:\n>     10\t[09:44:02]\n>     11\t[09:44:03]     b\n";
        assert_eq!(without_prefixes(text), "a:\n\n  b\n");
    }

    #[test]
    fn what_only_looks_like_a_prefix_stays() {
        for text in [
            "2025-03-10T09:00:00.123456789Z one\n2025-03-10T09:00:00.1234567Z two\n2025-03-10T09:00:01.123456789Z x\n",
            "5 errors\n9 warnings\n",
            "notes: |\n    > a quote\n",
        ] {
            assert_eq!(without_prefixes(text), text);
        }
    }
}
