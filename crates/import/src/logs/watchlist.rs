//! Fragments that make a line worth keeping whatever its level and age.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::sampler::Sampler;

#[derive(Serialize, Deserialize)]
pub struct Watchlist {
    fragments: Vec<String>,
    #[serde(skip)]
    samplers: OnceLock<Samplers>,
}

/// One short fragment would make the samples of all narrow and dense, so each range of lengths has its own.
struct Samplers {
    long: Long,
    short: Short,
    /// No signature has these.
    tiny: Vec<Vec<u8>>,
}

type Long = Sampler<8, 4>;
type Short = Sampler<3, 2>;

impl Samplers {
    fn new(fragments: &[String]) -> Self {
        let all: Vec<&[u8]> = fragments.iter().map(String::as_bytes).collect();
        let (long, rest): (Vec<&[u8]>, Vec<&[u8]>) =
            all.iter().partition(|one| one.len() > Long::SHORTEST);
        let (short, tiny): (Vec<&[u8]>, Vec<&[u8]>) =
            rest.iter().partition(|one| one.len() >= Short::SHORTEST);
        let tiny = tiny.into_iter().map(<[u8]>::to_vec).collect();
        Self {
            long: Long::new(&long, &all),
            short: Short::new(&short, &all),
            tiny,
        }
    }
}

impl Watchlist {
    pub fn new<'a>(fragments: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            fragments: fragments.into_iter().map(str::to_owned).collect(),
            samplers: OnceLock::new(),
        }
    }

    pub fn knows(&self, body: &[u8]) -> bool {
        let Samplers { long, short, tiny } =
            self.samplers.get_or_init(|| Samplers::new(&self.fragments));
        let has = |one: &Vec<u8>| {
            one.is_empty()
                || body
                    .windows(one.len())
                    .any(|there| there.eq_ignore_ascii_case(one))
        };
        long.finds_any(body) || short.finds_any(body) || tiny.iter().any(has)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search_in_any_case() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut word = |length: std::ops::Range<usize>| -> String {
            (0..random.usize(length))
                .map(|_| ['a', 'A', 'b', '@', '`'][random.usize(..5)])
                .collect()
        };
        let mut verdicts = [0, 0];
        for round in 0..4000 {
            let fragments: Vec<String> = (0..3).map(|_| word(round % 14..round % 14 + 4)).collect();
            let planted = if round % 3 == 0 {
                fragments[1].to_uppercase()
            } else {
                word(0..9)
            };
            let line = [word(0..9), planted, word(0..4)].concat();
            let expected = fragments
                .iter()
                .any(|one| line.to_lowercase().contains(&one.to_lowercase()));
            let watchlist = Watchlist::new(fragments.iter().map(String::as_str));
            assert_eq!(
                watchlist.knows(line.as_bytes()),
                expected,
                "{fragments:?} in {line}"
            );
            verdicts[usize::from(expected)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
    }
}
