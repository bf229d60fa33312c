//! Fragments that make a line worth keeping whatever its level and age.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde::{Deserialize, Serialize};

/// A DFA is three times as fast, and repays the time to build it after about this many bytes.
const WORTH_A_DFA: usize = 8 << 20;
/// It takes about 256 bytes for each byte of the fragments.
const MOST_FOR_A_DFA: usize = 128 << 10;

#[derive(Serialize, Deserialize)]
pub struct Watchlist {
    fragments: Vec<String>,
    #[serde(skip)]
    small: OnceLock<Option<AhoCorasick>>,
    #[serde(skip)]
    fast: OnceLock<Option<AhoCorasick>>,
    #[serde(skip)]
    scanned: AtomicUsize,
}

impl Watchlist {
    pub fn new<'a>(fragments: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            fragments: fragments.into_iter().map(str::to_owned).collect(),
            small: OnceLock::new(),
            fast: OnceLock::new(),
            scanned: AtomicUsize::new(0),
        }
    }

    pub fn knows(&self, body: &[u8]) -> bool {
        let build = |kind: AhoCorasickKind| {
            AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(kind)).build(&self.fragments).ok()
        };
        let is_worth_it = self.fast.get().is_some() || self.scanned.fetch_add(body.len(), Relaxed) > WORTH_A_DFA;
        let fits = || self.fragments.iter().map(String::len).sum::<usize>() < MOST_FOR_A_DFA;
        let fast = is_worth_it
            .then(|| self.fast.get_or_init(|| fits().then(|| build(AhoCorasickKind::DFA))?).as_ref())
            .flatten();
        fast.or_else(|| self.small.get_or_init(|| build(AhoCorasickKind::ContiguousNFA)).as_ref())
            .is_some_and(|known| known.is_match(body))
    }
}
