//! Finds any of many fragments, in any case, by looking at samples of a line.
//!
//! A fragment that is in a line covers one of the samples that are taken every few bytes. Aho-Corasick must look at
//! every byte, and took an eighth of a read, with the building of its automaton.

use rustc_hash::FxHashMap;

/// The filter has 2^18 bits, which fit the processor's first cache.
const FILTER_BITS: u32 = 18;
const FILTER_WORDS: usize = (1 << FILTER_BITS) / 64;

/// Samples have `WIDTH` bytes, at most 8, and are taken every `STRIDE` bytes.
pub(super) struct Sampler<const WIDTH: usize, const STRIDE: usize> {
    /// Has a bit set for each sample in `fragments`.
    filter: Box<[u64; FILTER_WORDS]>,
    /// By a sample that they have.
    fragments: FxHashMap<u64, Vec<Sampled>>,
}

/// A fragment, and where in it the sample is.
type Sampled = (Box<[u8]>, usize);

impl<const WIDTH: usize, const STRIDE: usize> Sampler<WIDTH, STRIDE> {
    /// Of a fragment of this length, the last sample has one byte that lies past its end.
    pub(super) const SHORTEST: usize = WIDTH + STRIDE - 2;

    /// What many of `all` share, such as "failed to", many lines have too. So `own` are sampled where they are rarest.
    pub(super) fn new(own: &[&[u8]], all: &[&[u8]]) -> Self {
        let mut uses: FxHashMap<u64, usize> = FxHashMap::default();
        for window in all.iter().flat_map(|fragment| fragment.windows(WIDTH)) {
            *uses.entry(Self::sample(window)).or_default() += 1;
        }
        let mut sampler = Self {
            filter: Box::new([0; FILTER_WORDS]),
            fragments: FxHashMap::default(),
        };
        for &fragment in own {
            let counts: Vec<usize> = fragment
                .windows(WIDTH)
                .map(|window| uses[&Self::sample(window)])
                .collect();
            let rarest = counts
                .windows(STRIDE)
                .enumerate()
                .min_by_key(|(_, counts)| counts.iter().sum::<usize>());
            let start = rarest.map_or(0, |(start, _)| start);
            (start..start + STRIDE).for_each(|at| sampler.add(fragment, at));
        }
        sampler
    }

    fn add(&mut self, fragment: &[u8], at: usize) {
        let mut add_sample = |text: &[u8]| {
            let sample = Self::sample(text);
            let (word, bit) = place_in_filter(sample);
            self.filter[word] |= bit;
            self.fragments
                .entry(sample)
                .or_default()
                .push((fragment.into(), at));
        };
        if at + WIDTH <= fragment.len() {
            return add_sample(&fragment[at..]);
        }
        (0..=u8::MAX)
            .filter(|next| next & SMALL != 0)
            .for_each(|next| add_sample(&[&fragment[at..], &[next]].concat()));
    }

    pub(super) fn finds_any(&self, line: &[u8]) -> bool {
        let mut rest = line;
        while let Some(&bytes) = rest.first_chunk() {
            if self.finds_one_by(Self::sample_of(bytes), line, rest) {
                return true;
            }
            rest = &rest[STRIDE..];
        }
        (0..rest.len())
            .step_by(STRIDE)
            .any(|at| self.finds_one_by(Self::sample(&rest[at..]), line, &rest[at..]))
    }

    #[inline(always)]
    fn finds_one_by(&self, sample: u64, line: &[u8], rest: &[u8]) -> bool {
        let (word, bit) = place_in_filter(sample);
        self.filter[word] & bit != 0 && self.has_one_around(line, line.len() - rest.len(), sample)
    }

    #[cold]
    fn has_one_around(&self, line: &[u8], at: usize, sample: u64) -> bool {
        self.fragments
            .get(&sample)
            .into_iter()
            .flatten()
            .any(|(fragment, offset)| {
                let there = at
                    .checked_sub(*offset)
                    .and_then(|start| line.get(start..start + fragment.len()));
                there.is_some_and(|there| there.eq_ignore_ascii_case(fragment))
            })
    }

    fn sample(text: &[u8]) -> u64 {
        let mut bytes = [0; 8];
        bytes
            .iter_mut()
            .zip(text)
            .for_each(|(byte, given)| *byte = *given);
        Self::sample_of(bytes)
    }

    #[inline(always)]
    fn sample_of(bytes: [u8; 8]) -> u64 {
        (u64::from_le_bytes(bytes) | u64::from_le_bytes([SMALL; 8]))
            & (u64::MAX >> (64 - 8 * WIDTH))
    }
}

/// The bit that makes a letter small.
const SMALL: u8 = 0x20;

#[inline(always)]
fn place_in_filter(sample: u64) -> (usize, u64) {
    let hash = sample.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS);
    ((hash / 64) as usize, 1 << (hash % 64))
}
