//! What `systemctl status` prints of a unit, above the last lines of its journal.

use model::{
    LogSource,
    document::Span,
    text::time::{DAY, HOUR, MINUTE, Seconds},
};
use regex::regex;

use super::{
    clean::Line,
    tree::{At, Tree},
};

pub(super) struct Unit {
    pub tree: Tree,
    pub journal: LogSource,
    pub has_failed: bool,
    /// How many lines it takes.
    pub length: usize,
}

/// The unit whose status starts `lines`. `host` is the one that the command names.
pub(super) fn parse(lines: &[Line], host: Option<&str>) -> Option<Unit> {
    if !lines.get(1)?.content().starts_with("Loaded: ") {
        return None;
    }
    let heading =
        regex!(r"^(?:[^ ] )?([A-Za-z0-9@:_.\\-]+\.(?:service|socket|mount|timer|target))(?: - |$)");
    let name = heading
        .captures(lines[0].content())?
        .get(1)?
        .as_str()
        .trim_end_matches(".service");
    let is_part = |line: &&Line| {
        let has_key = regex!(r"^(?:[A-Z][A-Za-z-]+(?: PID)?: |[├└])").is_match(line.content());
        !line.is_blank() && (line.indent() > lines[0].indent() || (has_key && !line.is_log()))
    };
    let length = 1 + lines[1..].iter().take_while(is_part).count();
    let state = lines[..length]
        .iter()
        .find(|line| line.content().starts_with("Active: "))?;
    let part = |pattern: &regex::Regex| Some(pattern.captures(state.content())?.get(1)?.as_str());
    let active = part(regex!("^Active: ([a-z]+)"))?;
    let age = part(regex!("; ([^;]+) ago")).map(|age| format!("{}s", seconds(age)));
    // The journal has the host's own name, where `ssh` may have been given an address.
    let of_journal = lines[length..]
        .iter()
        .find(|line| !line.is_blank())
        .and_then(|line| Some(String::from_utf8_lossy(line.header().host?).into_owned()));
    let is_name = |host: &&str| host.contains(char::is_alphabetic);
    let host = host
        .filter(is_name)
        .or(of_journal.as_deref())
        .or(host)
        .unwrap_or_default();
    let offset = state.number - lines[0].number;
    let (top, at) = (At(Span::Lines(0, 0)), At(Span::Lines(offset, offset)));
    let text = |text: Option<&str>| at.text(text?);
    Some(Unit {
        tree: top.object([
            ("metadata.name", top.text(&format!("{host}/{name}"))),
            ("unit", top.text(name)),
            ("host", top.text(host)),
            ("active", at.text(active)),
            ("sub", text(part(regex!(r"^Active: [a-z]+ \(([a-z-]+)\)")))),
            ("result", text(part(regex!(r"\(Result: ([a-z-]+)\)")))),
            ("since", text(age.as_deref())),
        ]),
        journal: LogSource {
            container: Some(name.to_owned()),
            node: (!host.is_empty()).then(|| host.to_owned()),
            pasted: true,
            ..LogSource::default()
        },
        has_failed: ["failed", "activating"].contains(&active),
        length,
    })
}

/// Reads an age as systemd prints it: `1 day 3h`, `5min 2s`.
fn seconds(age: &str) -> Seconds {
    let parts = regex!("([0-9]{1,6}) ?([a-z]+)")
        .captures_iter(age)
        .take(3)
        .map(|part| {
            let unit = match &part[2] {
                "s" => 1,
                "min" => MINUTE,
                "h" => HOUR,
                "day" | "days" => DAY,
                "week" | "weeks" => 7 * DAY,
                "month" | "months" => 30 * DAY,
                "year" | "years" => 365 * DAY,
                _ => 0,
            };
            unit * part[1].parse::<Seconds>().unwrap_or(0)
        });
    parts.sum()
}
