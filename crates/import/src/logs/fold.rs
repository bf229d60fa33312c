//! Keeps the last of each run of like lines, in bounded memory.

use model::{Order, Spell, text::time::MINUTE};
use std::hash::Hasher;

use model::{Stamp, text::time::Seconds};
use rustc_hash::{FxHashMap, FxHasher};

pub const LONGEST_LINE: usize = 4000;
/// A controller retries at least this often.
pub(super) const LONGEST_BACKOFF: Seconds = 17 * MINUTE;
/// A kind of line that came less often is kept only while it is new.
const LEAST_HEAVY: u32 = 5;

/// Where in a log a line stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    /// Its number among the lines of the log. A paste may have other lines between them.
    pub ordinal: u32,
    pub time: Option<Stamp>,
}

impl Position {
    pub(super) fn seconds_since(self, earlier: Self) -> Option<Seconds> {
        self.time?.since(earlier.time?)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Numbered<'l> {
    /// Its line number in the file.
    pub number: u32,
    /// Its number among the lines of its log.
    pub ordinal: u32,
    pub time: Option<Stamp>,
    pub text: &'l [u8],
    pub raw: Option<&'l str>,
}

pub(super) struct Fold {
    pub count: u32,
    pub number: u32,
    pub first: Position,
    pub last: Position,
    pub spell: Spell,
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
    /// Keeps the `most` newest kinds of line, as many pinned ones, and as many of those that came most often.
    pub(super) fn new(most: usize) -> Self {
        Self {
            by_key: FxHashMap::default(),
            most,
            has_dropped: false,
        }
    }

    /// `is_pinned` is asked only for a new kind of line.
    pub(super) fn add(&mut self, key: u64, line: Numbered, is_pinned: impl FnOnce() -> bool) {
        let here = Position {
            ordinal: line.ordinal,
            time: line.time,
        };
        let new_spell = Spell {
            began: line.time,
            count: 0,
        };
        let fold = self.by_key.entry(key).or_insert_with(|| Fold {
            count: 0,
            number: line.number,
            first: here,
            last: here,
            spell: new_spell,
            line: Vec::new(),
            raw: None,
            pinned: is_pinned(),
        });
        if here
            .seconds_since(fold.last)
            .is_some_and(|pause| pause > LONGEST_BACKOFF)
        {
            fold.spell = new_spell;
        }
        fold.spell.count = fold.spell.count.saturating_add(1);
        (fold.count, fold.number, fold.last) = (fold.count.saturating_add(1), line.number, here);
        fold.raw = line.raw.map(str::to_owned);
        fold.line.clear();
        fold.line
            .extend_from_slice(&line.text[..line.text.len().min(LONGEST_LINE)]);
        if self.by_key.len() > 6 * self.most + 64 {
            self.trim();
        }
    }

    fn trim(&mut self) {
        if self.by_key.len() <= self.most {
            return;
        }
        // Line numbers tell folds apart, so the least of each top few is a threshold.
        let least_kept = |mut ranks: Vec<(u32, u32)>| {
            ranks.order();
            ranks
                .len()
                .checked_sub(self.most)
                .map_or((0, 0), |index| ranks[index])
        };
        let newest = [false, true].map(|pinned| {
            least_kept(
                self.by_key
                    .values()
                    .filter(|fold| fold.pinned == pinned)
                    .map(|fold| (fold.number, 0))
                    .collect(),
            )
            .0
        });
        let weight = |fold: &Fold| (fold.spell.count, fold.number);
        let heaviest = least_kept(self.by_key.values().map(weight).collect()).max((LEAST_HEAVY, 0));
        let before = self.by_key.len();
        self.by_key.retain(|_, fold| {
            fold.number >= newest[usize::from(fold.pinned)] || weight(fold) >= heaviest
        });
        self.has_dropped |= self.by_key.len() < before;
    }

    /// Removes and returns the folds, in the order of their last lines.
    pub(super) fn take_all(&mut self) -> Vec<Fold> {
        self.trim();
        let mut folds: Vec<Fold> = std::mem::take(&mut self.by_key).into_values().collect();
        folds.order_by_key(|fold| fold.number);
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
pub(crate) fn pattern_key(body: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    let words =
        body[..body.len().min(400)].split(|byte| !(byte.is_ascii_alphanumeric() || *byte == b'-'));
    words
        .filter(|word| !word.is_empty() && word.iter().all(u8::is_ascii_alphabetic))
        .take(24)
        .for_each(|word| hasher.write(word));
    hasher.finish()
}
