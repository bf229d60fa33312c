//! Finds any of many fragments, in any case, by looking at samples of a line.
//!
//! A fragment that is in a line covers one of the samples that are taken every few bytes. Aho-Corasick must look at
//! every byte, and took an eighth of a read, with the building of its automaton.

use rustc_hash::FxHashMap;

const LONGEST_STRIDE: usize = 4;
/// The filter has 2^18 bits, which fit the processor's first cache.
const FILTER_BITS: u32 = 18;

pub(super) struct Sampler {
    /// Bytes in a sample, at most 8.
    width: usize,
    stride: usize,
    /// Has a bit set for each sample in `fragments`.
    filter: Vec<u64>,
    /// By a sample that they have.
    fragments: FxHashMap<u64, Vec<Sampled>>,
}

/// A fragment, and where in it the sample is.
type Sampled = (Box<[u8]>, usize);

impl Sampler {
    /// One short fragment would make the samples of all narrow and dense, so each range of lengths has its own.
    pub(super) fn for_each_length(fragments: &[String]) -> Vec<Self> {
        let of_range = |(lengths, width): (std::ops::Range<usize>, usize)| {
            let own: Vec<&[u8]> =
                fragments.iter().map(String::as_bytes).filter(|one| lengths.contains(&one.len())).collect();
            let shortest = own.iter().map(|one| one.len()).min()?;
            let width = width.min(shortest);
            Some(Self::new(&own, width, LONGEST_STRIDE.min(shortest - width + 1)))
        };
        [(11..usize::MAX, 8), (7..11, 4), (0..7, 4)].into_iter().filter_map(of_range).collect()
    }

    fn new(all: &[&[u8]], width: usize, stride: usize) -> Self {
        let samples_of = |fragment: &[u8]| -> Vec<u64> {
            (0..=fragment.len() - width).map(|at| sample(&fragment[at..], width)).collect()
        };
        let mut uses: FxHashMap<u64, usize> = FxHashMap::default();
        all.iter().flat_map(|fragment| samples_of(fragment)).for_each(|sample| *uses.entry(sample).or_default() += 1);
        let mut sampler =
            Self { width, stride, filter: vec![0; (1 << FILTER_BITS) / 64], fragments: FxHashMap::default() };
        for &fragment in all {
            // What many fragments share, such as "failed to", many lines have too.
            let samples = samples_of(fragment);
            let commonness =
                |start: &usize| samples[*start..][..stride].iter().map(|sample| uses[sample]).sum::<usize>();
            let rarest = (0..=samples.len() - stride).min_by_key(commonness).unwrap_or(0);
            for (at, &sample) in samples.iter().enumerate().skip(rarest).take(stride) {
                let (word, bit) = place_in_filter(sample);
                sampler.filter[word] |= bit;
                sampler.fragments.entry(sample).or_default().push((fragment.into(), at));
            }
        }
        sampler
    }

    pub(super) fn finds_any(&self, line: &[u8]) -> bool {
        let mut at = 0;
        while at + self.width <= line.len() {
            let sample = sample(&line[at..], self.width);
            let (word, bit) = place_in_filter(sample);
            if self.filter[word] & bit != 0 && self.has_one_around(line, at, sample) {
                return true;
            }
            at += self.stride;
        }
        false
    }

    fn has_one_around(&self, line: &[u8], at: usize, sample: u64) -> bool {
        self.fragments.get(&sample).into_iter().flatten().any(|(fragment, offset)| {
            let there = at.checked_sub(*offset).and_then(|start| line.get(start..start + fragment.len()));
            there.is_some_and(|there| there.eq_ignore_ascii_case(fragment))
        })
    }
}

/// The first `width` bytes, with the bit set that makes a letter small.
#[inline]
fn sample(text: &[u8], width: usize) -> u64 {
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
    let bytes: [u8; 8] = text.first_chunk().copied().unwrap_or_else(padded);
    (u64::from_le_bytes(bytes) | 0x2020_2020_2020_2020) & u64::MAX.unbounded_shr(64 - 8 * width as u32)
}

#[inline]
fn place_in_filter(sample: u64) -> (usize, u64) {
    let hash = sample.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS);
    ((hash / 64) as usize, 1 << (hash % 64))
}
