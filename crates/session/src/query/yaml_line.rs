//! Masks one line of YAML by what stands around it, without parsing its file.

use model::text::{
    self,
    redact::{
        MARK,
        tree::{self, TreeMasker},
    },
};
use regex::regex;

const MOST_LINES_AROUND: usize = 400;
const MOST_KEYS_BESIDE: usize = 8;

/// Masks a line of YAML by the keys around it. None if they tell nothing, and the line alone must decide.
pub(super) fn by_its_place(before: &[u8], line: &str, after: &[u8]) -> Option<String> {
    let key_end = regex!(r#"^[ -]*"?[\w./-]+"?: +"#)
        .find(line)
        .map(|key| key.end());
    let (start, value) = line.split_at(key_end.unwrap_or(line.len() - line.trim_start().len()));
    let hidden = || format!("{start}{MARK}");
    if let Some(holds_one) = tree::data_url_holds_one(value.trim_matches(['"', '\'', ','])) {
        return Some(if holds_one { hidden() } else { line.to_owned() });
    }
    if matches!(value.trim(), "" | "|" | "|-") {
        return None;
    }
    let around = Around { before, after };
    let holders = around.holders(line.as_bytes());
    let name = around.name_of(line.as_bytes(), holders.first().copied());
    let is_named_one = name.is_some_and(|name| {
        TreeMasker::default()
            .judge(&name, value)
            .is_some_and(|safe| safe == MARK)
    });
    (is_named_one || holders.iter().any(|holder| around.holds_a_secret(holder))).then(hidden)
}

struct Around<'a> {
    before: &'a [u8],
    after: &'a [u8],
}

impl<'a> Around<'a> {
    /// The lines before this one, the nearest first.
    fn earlier(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.before
            .rsplit(|&byte| byte == b'\n')
            .take(MOST_LINES_AROUND)
            .filter(|line| !line.trim_ascii().is_empty())
    }

    fn later(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.after
            .split(|&byte| byte == b'\n')
            .take(MOST_LINES_AROUND)
            .filter(|line| !line.trim_ascii().is_empty())
    }

    /// The lines of the keys that `line` lies under, the innermost first.
    fn holders(&self, line: &[u8]) -> Vec<&'a [u8]> {
        let mut holders: Vec<&[u8]> = Vec::new();
        for earlier in self.earlier() {
            if depth(earlier) < depth(holders.last().unwrap_or(&line)) {
                holders.push(earlier);
            }
        }
        holders
    }

    fn holds_a_secret(&self, holder: &[u8]) -> bool {
        let kind = || {
            beside(self.later(), holder, "kind:")
                .or_else(|| beside(self.earlier(), holder, "kind:"))
        };
        key(holder) == "stringData"
            || (key(holder) == "data" && kind().is_some_and(|kind| kind == "Secret"))
    }

    /// The name of the variable whose value it is, or the key of the text that it is part of.
    fn name_of(&self, line: &[u8], holder: Option<&[u8]>) -> Option<String> {
        let text_key =
            holder.filter(|holder| regex!(r": [|>][-+]?\s*$").is_match(&text::lossy(holder)));
        let keyed = text_key.unwrap_or(line);
        match (
            key(keyed) == "value",
            keyed.trim_ascii_start().starts_with(b"- "),
        ) {
            (true, true) => beside(self.later(), keyed, "name:"),
            (true, false) => beside(self.earlier(), keyed, "name:"),
            (false, _) => text_key.map(key),
        }
    }
}

/// The value of the nearest of `lines` that has this key, and is as deep as `own`.
fn beside<'l>(lines: impl Iterator<Item = &'l [u8]>, own: &[u8], key: &str) -> Option<String> {
    let own = depth(own);
    let mut level = lines
        .take_while(|line| depth(line) >= own)
        .filter(|line| depth(line) == own)
        .take(MOST_KEYS_BESIDE);
    level.find_map(|line| {
        Some(
            text::lossy(line[own..].strip_prefix(key.as_bytes())?)
                .trim()
                .to_owned(),
        )
    })
}

fn key(line: &[u8]) -> String {
    text::lossy(&line[depth(line)..])
        .split(':')
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// Where a line's key starts, past the dash of a list.
fn depth(line: &[u8]) -> usize {
    let indent = model::text::indent(line);
    indent
        + if line[indent..].starts_with(b"- ") {
            2
        } else {
            0
        }
}
