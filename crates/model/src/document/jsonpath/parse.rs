//! Text to a [`Path`].

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::{Operand, Path, Step};

/// The longer first.
const COMPARISONS: [(&str, &[Ordering]); 6] = [
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// A CRD's paths come from the input, and filters nest.
const LONGEST: usize = 1000;

impl Path {
    /// The braces around it and its first dot may be left out.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err(format!("it is over {LONGEST} characters long"));
        }
        let (mut steps, mut rest) = (
            Vec::new(),
            text.trim()
                .trim_matches(['{', '}'])
                .trim()
                .trim_start_matches(['$', '@']),
        );
        while !rest.is_empty() {
            if let Some(inside) = rest.strip_prefix('[') {
                let end = find_bare(inside, "]").ok_or("unterminated array")?;
                steps.push(subscript(inside[..end].trim())?);
                rest = &inside[end + 1..];
                continue;
            }
            if rest.starts_with("..") && !matches!(steps.last(), Some(Step::Descendants)) {
                steps.push(Step::Descendants);
            }
            rest = rest.trim_start_matches('.');
            let mut ends = rest.match_indices(['.', '[']).map(|(at, _)| at);
            let (key, after) = rest.split_at(
                ends.find(|&at| !rest[..at].ends_with('\\'))
                    .unwrap_or(rest.len()),
            );
            match key {
                "" => {}
                "*" => steps.push(Step::Children),
                _ => steps.push(Step::Key(key.replace('\\', ""))),
            }
            rest = after;
        }
        Ok(Self(steps))
    }
}

/// Where `mark` first stands outside of quotes and brackets.
pub fn find_bare(text: &str, mark: &str) -> Option<usize> {
    let (mut quote, mut depth, mut is_escaped) = (None, 0, false);
    for (at, c) in text.char_indices() {
        match (c, quote) {
            _ if is_escaped => is_escaped = false,
            ('\\', _) => is_escaped = true,
            (_, Some(open)) => quote = (c != open).then_some(open),
            _ if depth == 0 && text[at..].starts_with(mark) => return Some(at),
            ('"' | '\'', None) => quote = Some(c),
            ('[', None) => depth += 1,
            (']', None) => depth -= 1,
            _ => {}
        }
    }
    None
}

pub(super) fn unquoted(text: &str) -> Option<&str> {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

fn subscript(inside: &str) -> Result<Step, String> {
    if let Some(test) = inside.strip_prefix("?(") {
        return filter(test.strip_suffix(')').ok_or("unterminated filter")?);
    }
    if let Some(comma) = find_bare(inside, ",") {
        return Ok(Step::Union(vec![
            subscript(inside[..comma].trim())?,
            subscript(inside[comma + 1..].trim())?,
        ]));
    }
    if let Some(key) = unquoted(inside) {
        return Ok(Step::Quoted(key.replace('\\', "")));
    }
    let invalid = || format!("invalid array index {inside}");
    let number = |text: &str| {
        (!text.is_empty())
            .then(|| text.parse::<isize>().map_err(|_| invalid()))
            .transpose()
    };
    let numbers: Vec<Option<isize>> = inside
        .replace('*', ":")
        .split(':')
        .map(number)
        .collect::<Result<_, _>>()?;
    let slice = |from: Option<isize>, to, step: isize| Step::Slice {
        from: from.unwrap_or(0),
        to,
        step: step as usize,
    };
    match numbers[..] {
        [index] => Ok(Step::Index(index.unwrap_or(0))),
        [from, to] | [from, to, None] => Ok(slice(from, to, 1)),
        [from, to, Some(step @ 1..)] => Ok(slice(from, to, step)),
        _ => Err(invalid()),
    }
}

fn filter(test: &str) -> Result<Step, String> {
    if ["&&", "||", "=~"]
        .iter()
        .any(|mark| find_bare(test, mark).is_some())
    {
        return Err("a filter takes one comparison, and no regular expression".to_owned());
    }
    let Some((at, (mark, orders))) = COMPARISONS
        .into_iter()
        .find_map(|one| Some((find_bare(test, one.0)?, one)))
    else {
        return Ok(Step::Filter(Path::parse(test)?, None));
    };
    let right = test[at + mark.len()..].trim();
    let operand = if right.starts_with('@') {
        Operand::Path(Path::parse(right)?)
    } else {
        Operand::Literal(unquoted(right).unwrap_or(right).to_owned())
    };
    Ok(Step::Filter(
        Path::parse(&test[..at])?,
        Some((orders, operand)),
    ))
}
