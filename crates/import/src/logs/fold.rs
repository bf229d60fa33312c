//! Keeps the last of each run of like lines, in bounded memory.

use std::hash::Hasher;

use model::{Stamp, text::time::Seconds};
use rustc_hash::{FxHashMap, FxHasher};

pub const LONGEST_LINE: usize = 4000;

/// Where in a log a line stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    /// Its number among the lines of the log. A paste may have other lines between them.
    pub ordinal: u32,
    pub time: Option<Stamp>,
}

impl Position {
    pub(super) fn seconds_since(self, earlier: Self) -> Option<Seconds> {
        match (self.time?, earlier.time?) {
            (Stamp::Exact(now), Stamp::Exact(then)) | (Stamp::NoYear(now), Stamp::NoYear(then)) => {
                Some(now.since(then))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Numbered<'l> {
    /// Its line number in the file.
    pub number: u32,
    /// Its number among the lines of its log.
    pub ordinal: u32,
    pub text: &'l [u8],
    pub raw: Option<&'l str>,
}

pub(super) struct Fold {
    pub count: u32,
    pub number: u32,
    pub first: Position,
    pub last_ordinal: u32,
    pub line: Vec<u8>,
    /// The input as it stands, where a paste had to be cleaned.
    pub raw: Option<String>,
    /// Holds a fragment that a signature knows, so other lines do not push it out.
    pinned: bool,
}

pub(super) struct Folds {
    by_key: FxHashMap<u64, Fold>,
    most: usize,
    pub has_dropped: bool,
}

impl Folds {
    /// Keeps the `most` newest kinds of line, and as many pinned ones.
    pub(super) fn new(most: usize) -> Self {
        Self {
            by_key: FxHashMap::default(),
            most,
            has_dropped: false,
        }
    }

    /// `first_seen` is asked only for a new kind of line: its time, and whether it is pinned.
    pub(super) fn add(
        &mut self,
        key: u64,
        line: Numbered,
        first_seen: impl FnOnce() -> (Option<Stamp>, bool),
    ) {
        let Numbered {
            number,
            ordinal,
            text: line,
            raw,
        } = line;
        let fold = self.by_key.entry(key).or_insert_with(|| {
            let (time, pinned) = first_seen();
            Fold {
                count: 0,
                number,
                first: Position { ordinal, time },
                last_ordinal: ordinal,
                line: Vec::new(),
                raw: None,
                pinned,
            }
        });
        (fold.count, fold.number, fold.last_ordinal) =
            (fold.count.saturating_add(1), number, ordinal);
        fold.raw = raw.map(str::to_owned);
        fold.line.clear();
        fold.line
            .extend_from_slice(&line[..line.len().min(LONGEST_LINE)]);
        if self.by_key.len() > 4 * self.most + 64 {
            self.trim();
        }
    }

    fn trim(&mut self) {
        let oldest_kept = |pinned: bool| {
            let mut numbers: Vec<u32> = self
                .by_key
                .values()
                .filter(|fold| fold.pinned == pinned)
                .map(|fold| fold.number)
                .collect();
            numbers.sort();
            numbers
                .len()
                .checked_sub(self.most)
                .map_or(0, |index| numbers[index])
        };
        let oldest = [oldest_kept(false), oldest_kept(true)];
        self.has_dropped |= oldest != [0, 0];
        self.by_key
            .retain(|_, fold| fold.number >= oldest[usize::from(fold.pinned)]);
    }

    /// Removes and returns the folds, in the order of their last lines.
    pub(super) fn take_all(&mut self) -> Vec<Fold> {
        self.trim();
        let mut folds: Vec<Fold> = std::mem::take(&mut self.by_key).into_values().collect();
        folds.sort_by_key(|fold| fold.number);
        folds
    }
}

/// Equal for lines whose two ends differ only in digits.
pub(crate) fn rough_key(body: &[u8]) -> u64 {
    let (start, rest) = body.split_at(body.len().min(72));
    let mut letters = [0; 128];
    let mut length = 0;
    for &byte in start.iter().chain(&rest[rest.len().saturating_sub(48)..]) {
        letters[length] = byte;
        length += usize::from(!byte.is_ascii_digit());
    }
    let mut hasher = FxHasher::default();
    hasher.write(&letters[..length]);
    hasher.finish()
}

/// Equal for lines that differ only in numbers, times and ids. Names and addresses tell lines apart.
pub(crate) fn exact_key(body: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    for word in body.split(|byte| !(byte.is_ascii_alphanumeric() || b".-".contains(byte))) {
        let is_number = word.iter().any(u8::is_ascii_digit)
            && word
                .iter()
                .all(|byte| byte.is_ascii_hexdigit() || b".-TZms".contains(byte));
        if !is_number || word.iter().filter(|&&byte| byte == b'.').count() == 3 {
            hasher.write(word);
        }
    }
    hasher.finish()
}

/// Equal for lines that differ only in numbers and in names with a hyphen, which Kubernetes generates.
pub fn pattern_key(body: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    let words =
        body[..body.len().min(400)].split(|byte| !(byte.is_ascii_alphanumeric() || *byte == b'-'));
    words
        .filter(|word| !word.is_empty() && word.iter().all(u8::is_ascii_alphabetic))
        .take(24)
        .for_each(|word| hasher.write(word));
    hasher.finish()
}
