//! The start of a log line: its level, its time and where its message begins. Runs on every line, so no regex.

use crate::{
    Level, Stamp,
    text::{
        split_quoted,
        time::{HOUR, MINUTE, Time},
        unescape,
    },
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Style {
    #[default]
    Plain,
    /// `level=error msg="…"`
    Logfmt,
    Json,
}

#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub level: Level,
    /// What follows the header.
    pub body: &'a [u8],
    /// The host of a journal line.
    pub host: Option<&'a [u8]>,
    time: Written<'a>,
    style: Style,
}

/// A timestamp that is not yet parsed, since only a few lines are kept. One without a year includes
/// the rest of the line.
#[derive(Clone, Copy, Default)]
enum Written<'a> {
    #[default]
    None,
    Iso(&'a [u8]),
    Klog(&'a [u8]),
    Journal {
        month: &'a [u8],
        day_and_clock: &'a [u8],
    },
}

impl<'a> Header<'a> {
    pub fn parse(line: &'a [u8]) -> Self {
        let mut header = Self {
            body: line,
            ..Self::default()
        };
        header.skip_timestamp();
        if !header.klog() {
            header.skip_journal();
            let _ = header.klog()
                || header.json()
                || header.logfmt()
                || header.level_word()
                || header.level_tag();
        }
        header
    }

    /// Whether anything marks this as the start of a log line.
    pub fn is_present(&self) -> bool {
        self.level != Level::Unknown || !matches!(self.time, Written::None)
    }

    /// Whether Go's runtime starts to report a crash here. It writes no level, and neither does the trace that follows.
    pub fn starts_panic(&self) -> bool {
        let body = self.body.trim_ascii_start();
        self.level == Level::Unknown
            && (body.starts_with(b"panic: ") || body.starts_with(b"fatal error: "))
    }

    /// The level that a reader would give the line. It knows applications' formats too, which the parse leaves out for speed.
    pub fn severity(&self) -> Level {
        if self.starts_panic() {
            Level::Fatal
        } else if self.level == Level::Unknown {
            crate::log_level::of_application(self.body)
        } else {
            self.level
        }
    }

    pub fn is_logfmt(&self) -> bool {
        self.style == Style::Logfmt
    }

    /// The outermost time is the one to trust.
    fn note(&mut self, time: Written<'a>) {
        if matches!(self.time, Written::None) {
            self.time = time;
        }
    }

    fn skip_timestamp(&mut self) {
        // The kubelet's timestamp comes first, and the program's own may follow.
        while let [
            b'1' | b'2',
            _,
            _,
            _,
            b'-' | b'/',
            _,
            _,
            b'-' | b'/',
            _,
            _,
            b'T' | b' ',
            _,
            _,
            b':',
            _,
            _,
            b':',
            ..,
        ] = self.body
        {
            let end = if matches!(self.body.get(29..31), Some(b"Z "))
                && self.body[19] == b'.'
                && self.body[28].is_ascii_digit()
            {
                30
            } else {
                memchr::memchr2(b' ', b'\t', &self.body[17..])
                    .map_or(self.body.len(), |length| 17 + length)
            };
            self.note(Written::Iso(&self.body[..end]));
            self.body = self.body.get(end + 1..).unwrap_or_default();
            if let [
                b's',
                b't',
                b'd',
                _,
                _,
                _,
                b' ',
                b'F' | b'P',
                b' ',
                rest @ ..,
            ] = self.body
            {
                self.body = rest;
            }
        }
    }

    /// `Sep 14 14:12:35.425105 host unit[1]: `, with the month in any language.
    fn skip_journal(&mut self) {
        let Some(space) = self.body.iter().take(8).position(|&byte| byte == b' ') else {
            return;
        };
        let (month, rest) = (&self.body[..space], &self.body[space + 1..]);
        if let [_, b'0'..=b'9', b' ', _, _, b':', _, _, b':', _, _, ..] = rest {
            self.note(Written::Journal {
                month,
                day_and_clock: rest,
            });
            let mut words = rest[3..].splitn(3, |&byte| byte == b' ').skip(1);
            self.host = words.next();
            let from_unit = words.next().unwrap_or_default();
            let (unit, message) = from_unit.split_at(
                memchr::memchr(b' ', from_unit).map_or(from_unit.len(), |space| space + 1),
            );
            // These write no header, and their messages make sense only with their name.
            let is_named = [&b"bootkube.sh["[..], b"ignition[", b"configure-ovs.sh["]
                .iter()
                .any(|name| unit.starts_with(name));
            self.body = if is_named && !Self::parse(&message[..message.len().min(40)]).is_present()
            {
                from_unit
            } else {
                message
            };
        }
    }

    /// `E0914 09:47:08.275866       1 file.go:243] `
    fn klog(&mut self) -> bool {
        let [
            letter,
            b'0' | b'1',
            b'0'..=b'9',
            b'0'..=b'3',
            b'0'..=b'9',
            b' ',
            _,
            _,
            b':',
            _,
            _,
            b':',
            _,
            _,
            ..,
        ] = *self.body
        else {
            return false;
        };
        let Some(level) = level_of_letter(letter) else {
            return false;
        };
        self.level = level;
        self.note(Written::Klog(&self.body[1..]));
        self.body = memchr::memchr(b']', self.body)
            .map_or(self.body, |end| self.body[end + 1..].trim_ascii_start());
        true
    }

    fn json(&mut self) -> bool {
        let Some(level) = self
            .body
            .starts_with(b"{\"")
            .then(|| after(self.body, b"\"level\":\"", 100))
            .flatten()
        else {
            return false;
        };
        if let Some(time) = after(self.body, b"\"ts\":\"", 100) {
            self.note(Written::Iso(until_quote(time)));
        }
        (self.level, self.style) = (level_of_word(level), Style::Json);
        true
    }

    fn logfmt(&mut self) -> bool {
        if !matches!(self.body, [b't' | b'l', ..]) {
            return false;
        }
        let Some(level) = after(self.body, b"level=", 120) else {
            return false;
        };
        if let Some(time) = self.body.strip_prefix(b"time=\"") {
            self.note(Written::Iso(until_quote(time)));
        }
        (self.level, self.style, self.body) = (level_of_word(level), Style::Logfmt, level);
        true
    }

    /// zap's `ERROR\t`, the installer's `ERROR `, or old etcd's `W | `.
    fn level_word(&mut self) -> bool {
        if let [letter, b' ', b'|', b' ', rest @ ..] = self.body {
            (self.level, self.body) = (level_of_letter(*letter).unwrap_or(Level::Info), rest);
            return true;
        }
        // zap may start with seconds since the epoch.
        let epoch = self
            .body
            .first()
            .filter(|first| first.is_ascii_digit())
            .and_then(|_| after(self.body, b"\t", 24));
        let line = epoch.unwrap_or(self.body);
        let words: [&[u8]; 9] = [
            b"INFO", b"DEBUG", b"WARNING", b"WARN", b"ERROR", b"FATAL", b"ERRO", b"FATA", b"DEBU",
        ];
        let rest = words.iter().find_map(|word| {
            line.strip_prefix(*word)
                .filter(|rest| matches!(rest, [b' ' | b'\t' | b'[', ..]))
        });
        if let Some(rest) = rest {
            (self.level, self.body) = (level_of_word(line), rest.trim_ascii_start());
        }
        rest.is_some()
    }

    /// `[ERROR]` of CoreDNS and others, nginx's `[error]`, or NetworkManager's `<error>`.
    ///
    /// The tag stays in the message, and one that tells of no trouble sets no level: signatures know such lines whole.
    fn level_tag(&mut self) -> bool {
        let [b'[' | b'<', rest @ ..] = self.body else {
            return false;
        };
        let Some(end) = rest
            .iter()
            .take(8)
            .position(|byte| matches!(byte, b']' | b'>'))
        else {
            return false;
        };
        let words: [&[u8]; 6] = [b"warn", b"warning", b"err", b"error", b"crit", b"fatal"];
        let is_level = words
            .iter()
            .any(|word| word.eq_ignore_ascii_case(&rest[..end]));
        if is_level {
            // Only Go's logging is known to exit at its highest level.
            self.level = level_of_word(rest).min(Level::Error);
        }
        is_level
    }

    /// What [`Self::time`] leaves out.
    pub fn nanoseconds(&self) -> u32 {
        let after_seconds = match self.time {
            Written::None => None,
            Written::Iso(text) => text.get(19..),
            Written::Klog(text) => text.get(13..),
            Written::Journal { day_and_clock, .. } => day_and_clock.get(11..),
        };
        let Some([b'.' | b',', fraction @ ..]) = after_seconds else {
            return 0;
        };
        let digits = fraction
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .chain(std::iter::repeat(&b'0'));
        digits
            .take(9)
            .fold(0, |sum, digit| 10 * sum + u32::from(digit - b'0'))
    }

    pub fn time(&self) -> Option<Stamp> {
        let number = |digits: &[u8]| std::str::from_utf8(digits).ok()?.trim().parse::<i8>().ok();
        let without_year = |month: i8, day: &[u8], clock: &[u8]| {
            let [hour, minute, second] =
                [0, 3, 6].map(|at| number(&clock[at..at + 2]).map(i64::from));
            Time::from_civil(
                Stamp::LEAP_YEAR,
                month,
                number(day)?,
                hour? * HOUR + minute? * MINUTE + second?,
            )
            .map(Stamp::NoYear)
        };
        match self.time {
            Written::None => None,
            Written::Iso(text) => {
                Time::parse(&std::str::from_utf8(text).ok()?.replace('/', "-")).map(Stamp::Exact)
            }
            Written::Klog(text) => without_year(number(&text[..2])?, &text[2..4], &text[5..]),
            Written::Journal {
                month,
                day_and_clock,
            } => {
                let index = b"JanFebMarAprMayJunJulAugSepOctNovDec"
                    .chunks(3)
                    .position(|name| name.eq_ignore_ascii_case(month))?;
                without_year(index as i8 + 1, &day_and_clock[..2], &day_and_clock[3..])
            }
        }
    }

    /// The message as its program meant it, with the escapes of its style undone.
    pub fn message(&self) -> String {
        let body = crate::text::lossy(self.body.trim_ascii());
        if self.style == Style::Plain {
            return body.into_owned();
        }
        let from_key = |key: &str| body.split_once(key).map(|(_, value)| value);
        match (self.style, from_key("msg="), from_key("\"msg\":")) {
            (Style::Logfmt, Some(value), _) => split_quoted(value)
                .map_or_else(|| value.to_owned(), |(text, rest)| unescape(text) + rest),
            (Style::Json, _, Some(value)) => match split_quoted(value) {
                Some((text, rest)) => {
                    // The fields before the message are the level, time and caller. A stack trace adds nothing.
                    let fields = rest
                        .split(",\"stacktrace\":")
                        .next()
                        .unwrap_or_default()
                        .trim_matches([',', '}']);
                    format!("{} {fields}", unescape(text)).trim_end().to_owned()
                }
                None => body.into_owned(),
            },
            _ => body.into_owned(),
        }
    }
}

/// What follows `key`, if it starts within the first `reach` bytes.
fn after<'a>(text: &'a [u8], key: &[u8], reach: usize) -> Option<&'a [u8]> {
    let start = &text[..text.len().min(reach)];
    memchr::memchr_iter(key[key.len() - 1], start)
        .find(|&end| start[..=end].ends_with(key))
        .map(|end| &text[end + 1..])
}

fn until_quote(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(b'"', text).unwrap_or(0)]
}

fn level_of_letter(letter: u8) -> Option<Level> {
    match letter {
        b'I' => Some(Level::Info),
        b'W' => Some(Level::Warning),
        b'E' => Some(Level::Error),
        b'F' | b'C' => Some(Level::Fatal),
        _ => None,
    }
}

fn level_of_word(word: &[u8]) -> Level {
    match word.first().map(u8::to_ascii_uppercase) {
        Some(b'P') => Level::Fatal,
        // Java has SEVERE, and syslog has alert.
        Some(b'S' | b'A') => crate::log_level::of_first_word(word).unwrap_or(Level::Info),
        letter => letter.and_then(level_of_letter).unwrap_or(Level::Info),
    }
}

/// Whether `line` has the kubelet's time and then klog's header at level Info.
#[inline(always)]
pub fn is_gathered_info(line: &[u8]) -> bool {
    matches!(
        line.first_chunk::<46>(),
        Some([
            b'2',
            _,
            _,
            _,
            b'-',
            ..,
            b'Z',
            b' ',
            b'I',
            b'0' | b'1',
            _,
            _,
            _,
            b' ',
            _,
            _,
            b':',
            _,
            _,
            b':',
            _,
            _,
            b'.'
        ])
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_style_gives_its_level_message_and_time() {
        let now = Time::parse("2024-03-05T00:00:00Z");
        for line in [
            "2024-03-04T10:15:02.1Z E0304 10:15:02.123456       1 file.go:12] disk is full",
            "2024-03-04T12:15:02.1+02:00 stderr F E0304 10:15:02.123456       1 file.go:12] disk is full",
            "E0304 10:15:02.123456 1 file.go:12] disk is full",
            "Mar 04 10:15:02.5 host hyperkube[9]: E0304 10:15:02.123456    9 file.go:12] disk is full",
            "time=\"2024-03-04T10:15:02Z\" level=error msg=\"disk is full\"",
            "{\"level\":\"error\",\"ts\":\"2024-03-04T10:15:02.5Z\",\"msg\":\"disk is full\"}",
            "2024-03-04T10:15:02.5Z\tERROR\tdisk is full",
            "2024-03-04 10:15:02.123456 E | disk is full",
        ] {
            let header = Header::parse(line.as_bytes());
            let found = (
                header.level,
                header.message(),
                header.time().and_then(|time| time.resolve(now)),
            );
            assert_eq!(
                found,
                (
                    Level::Error,
                    "disk is full".into(),
                    Time::parse("2024-03-04T10:15:02Z")
                ),
                "{line}"
            );
        }
    }

    #[test]
    fn every_style_gives_its_fraction_of_a_second() {
        for (line, nanoseconds) in [
            (
                "2024-03-04T10:15:02.123456789Z I0304 10:15:02.9 1 a.go:1] the outermost counts",
                123_456_789,
            ),
            ("I0304 10:15:02.000250 1 a.go:1] klog", 250_000),
            ("Mar 04 10:15:02.5 host crio[9]: a journal", 500_000_000),
            ("2024-03-04T10:15:02Z 7 has none", 0),
        ] {
            assert_eq!(
                Header::parse(line.as_bytes()).nanoseconds(),
                nanoseconds,
                "{line}"
            );
        }
    }
}
