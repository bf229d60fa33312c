//! Fragments that make a line worth keeping whatever its level and age.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::sampler::Sampler;

#[derive(Serialize, Deserialize)]
pub struct Watchlist {
    fragments: Vec<String>,
    #[serde(skip)]
    samplers: OnceLock<Vec<Sampler>>,
}

impl Watchlist {
    pub fn new<'a>(fragments: impl IntoIterator<Item = &'a str>) -> Self {
        Self { fragments: fragments.into_iter().map(str::to_owned).collect(), samplers: OnceLock::new() }
    }

    pub fn knows(&self, body: &[u8]) -> bool {
        let samplers = self.samplers.get_or_init(|| Sampler::for_each_length(&self.fragments));
        samplers.iter().any(|sampler| sampler.finds_any(body))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search_in_any_case() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut word = |length: std::ops::Range<usize>| -> String {
            (0..random.usize(length)).map(|_| ['a', 'A', 'b', '@', '`'][random.usize(..5)]).collect()
        };
        let mut verdicts = [0, 0];
        for round in 0..4000 {
            let fragments: Vec<String> = (0..3).map(|_| word(round % 14..round % 14 + 4)).collect();
            let planted = if round % 3 == 0 { fragments[1].to_uppercase() } else { word(0..9) };
            let line = [word(0..9), planted, word(0..4)].concat();
            let expected = fragments.iter().any(|one| line.to_lowercase().contains(&one.to_lowercase()));
            let watchlist = Watchlist::new(fragments.iter().map(String::as_str));
            assert_eq!(watchlist.knows(line.as_bytes()), expected, "{fragments:?} in {line}");
            verdicts[usize::from(expected)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
    }
}
