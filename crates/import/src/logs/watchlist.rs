//! Fragments of text that make a log line worth keeping, whatever its level and age.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Watchlist {
    fragments: Vec<String>,
    /// Built on first use, by each worker that the list was sent to.
    #[serde(skip)]
    searcher: OnceLock<AhoCorasick>,
}

impl Watchlist {
    pub fn new<'a>(fragments: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            fragments: fragments.into_iter().map(str::to_owned).collect(),
            searcher: OnceLock::new(),
        }
    }

    /// Whether `line` holds any of the fragments, ignoring ASCII case.
    pub fn knows(&self, line: &[u8]) -> bool {
        self.searcher.get_or_init(|| self.build()).is_match(line)
    }

    fn build(&self) -> AhoCorasick {
        // A DFA searches fastest, but takes some hundred bytes for each byte of a fragment, and a pack may be huge.
        let is_small = self.fragments.iter().map(String::len).sum::<usize>() < 64 << 10;
        AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(is_small.then_some(AhoCorasickKind::DFA))
            .build(&self.fragments)
            .expect("the size limit of a pack is far below that of the automaton")
    }
}
