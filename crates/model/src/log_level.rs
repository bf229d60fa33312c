//! The level of a line in the many formats that applications write.

use regex::bytes::regex;

use crate::Level;

/// A level stands before the message, and so within this many bytes.
const REACH: usize = 120;

const WORDS: [(Level, &[&str]); 4] = [
    (
        Level::Info,
        &[
            "trace",
            "debug",
            "dbug",
            "dbg",
            "fine",
            "info",
            "inf",
            "information",
            "note",
            "notice",
            "log",
        ],
    ),
    (Level::Warning, &["warn", "warning", "wrn", "w"]),
    (Level::Error, &["error", "err", "severe", "fail", "e"]),
    (
        Level::Fatal,
        &[
            "fatal",
            "ftl",
            "crit",
            "critical",
            "alert",
            "emerg",
            "emergency",
            "panic",
            "f",
        ],
    ),
];

/// `body` is a line without its timestamps.
pub(crate) fn of_application(body: &[u8]) -> Level {
    let level = if body.starts_with(b"{") {
        of_json(body)
    } else {
        let start = &body[..body.len().min(REACH)];
        of_crash(start).or_else(|| of_text(start))
    };
    level.unwrap_or_default()
}

pub(crate) fn of_first_word(text: &[u8]) -> Option<Level> {
    let word = text.split(|byte| !byte.is_ascii_alphabetic()).next()?;
    WORDS
        .iter()
        .find(|(_, words)| {
            words
                .iter()
                .any(|known| known.as_bytes().eq_ignore_ascii_case(word))
        })
        .map(|(level, _)| *level)
}

fn of_json(line: &[u8]) -> Option<Level> {
    let key =
        regex!(r#"(?i-u)"(?:(?:log[._]?)?level(?:_?name)?|severity(?:_?text)?|lvl|@l|s)" ?: ?"?"#);
    key.find_iter(line)
        .find_map(|key| match &line[key.end()..] {
            // pino and bunyan count in tens.
            [tens @ b'1'..=b'6', b'0', b',' | b'}', ..] => Some(match tens {
                b'6' => Level::Fatal,
                b'5' => Level::Error,
                b'4' => Level::Warning,
                _ => Level::Info,
            }),
            value => of_first_word(value),
        })
}

/// How Python, Java, .NET, Node.js and Rust report an error that nothing has caught.
fn of_crash(start: &[u8]) -> Option<Level> {
    regex!(r"(?-u)^(?:Traceback \(most recent|Exception in thread |Unhandled exception|Caused by: |thread '.*' .*panicked at|[\w.$]*(?:Error|Exception)(?::|\s*$))")
        .is_match(start)
        .then_some(Level::Error)
}

/// The first word that is set off as a level: by capitals, by brackets, by a key, or by a colon at the start of the line.
fn of_text(start: &[u8]) -> Option<Level> {
    regex!(r"(?-u)[A-Za-z_]{3,}")
        .find_iter(start)
        .find_map(|word| {
            let (before, after) = (&start[..word.start()], &start[word.end()..]);
            let is_set_off = word.as_bytes().iter().all(u8::is_ascii_uppercase)
                || (matches!(before.last(), Some(b'[' | b':'))
                    && after.trim_ascii_start().starts_with(b"]"))
                || (before.is_empty() && matches!(after.first(), Some(b':' | b'\t')))
                || [&b"level="[..], b"lvl=", b"severity="]
                    .iter()
                    .any(|key| before.ends_with(key));
            if is_set_off && !word.as_bytes().contains(&b'_') {
                of_first_word(word.as_bytes())
            } else {
                None
            }
        })
}

#[cfg(test)]
mod tests {
    use crate::{Level::*, log_header::Header};

    #[test]
    fn each_format_gives_its_level() {
        for (line, level) in [
            (
                "2025-03-10 09:01:00.000 UTC [1] FATAL:  database is gone",
                Fatal,
            ),
            ("2025-03-10 09:01:00.000 UTC [1] LOG:  no ERROR here", Info),
            ("FATAL:  database is gone", Fatal),
            (r#"{"severity":"ERROR","message":"boom"}"#, Error),
            (r#"{"level":50,"msg":"boom"}"#, Error),
            (r#"{"level":30,"msg":"ERROR"}"#, Info),
            (r#"{"level":"SEVERE"}"#, Error),
            (r#"{"@timestamp": "2025", "log.level": "warn"}"#, Warning),
            (r#"{"t":{"$date":"2025"},"s":"E","msg":"boom"}"#, Error),
            (
                r#"Exception in thread "main" java.lang.OutOfMemoryError"#,
                Error,
            ),
            ("Traceback (most recent call last):", Error),
            ("ValueError: boom", Error),
            ("2025/03/10 09:01:00 [emerg] 1#1: bind() failed", Fatal),
            (
                "[Mon Mar 10 09:01:00 2025] [core:error] [pid 1] boom",
                Error,
            ),
            ("fail: Microsoft.Hosting[0] boom", Error),
            ("ERROR:root:boom", Error),
            ("09:01:00.123 [main] WARN  c.e.Cart - slow", Warning),
            ("at=now lvl=warn msg=slow", Warning),
            ("retrying after an error", Unknown),
            ("ON_ERROR_STOP is set", Unknown),
        ] {
            let gathered = format!("2025-03-10T09:01:00.000000000Z {line}\n");
            assert_eq!(
                Header::parse(gathered.as_bytes()).severity(),
                level,
                "{line}"
            );
        }
    }
}
