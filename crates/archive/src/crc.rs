//! CRC-32 by XOR alone, after Russell's Chorba method. WASM has no carry-less multiply, and tables are several times slower.

use wide::u8x64;

/// x^300 + x^155 + x^117 + x^89 + 1 is a multiple of the CRC's polynomial, also with 128-bit words in place of bits.
/// So a word can be replaced by copies of itself this many bytes later without changing the checksum.
const DELAYS: [usize; 4] = [145 * 16, 183 * 16, 211 * 16, 300 * 16];
const TAIL: usize = DELAYS[3];
/// No byte of a block depends on another of it.
const BLOCK: usize = 2048;

#[derive(Default)]
pub(crate) struct Crc {
    sum: u32,
    scratch: Vec<u8>,
}

impl Crc {
    pub(crate) fn update(&mut self, bytes: &[u8]) {
        if cfg!(target_family = "wasm") {
            self.update_by_xor(bytes)
        } else {
            self.sum = by_zlib(self.sum, bytes)
        }
    }

    fn update_by_xor(&mut self, bytes: &[u8]) {
        let folded = bytes.len().saturating_sub(TAIL) / BLOCK * BLOCK;
        if folded < 2 * TAIL {
            self.sum = by_zlib(self.sum, bytes);
            return;
        }
        self.scratch
            .resize(self.scratch.len().max(TAIL + bytes.len()), 0);
        for (index, block) in bytes[..folded].chunks(BLOCK).enumerate() {
            let at = TAIL + index * BLOCK;
            let (before, into) = self.scratch.split_at_mut(at);
            let [a, b, c, d] = DELAYS.map(|delay| &before[at - delay..][..block.len()]);
            let into = &mut into[..block.len()];
            xor(into, [block, a, b, c, d]);
            if index == 0 {
                into.iter_mut()
                    .zip((!self.sum).to_le_bytes())
                    .for_each(|(byte, state)| *byte ^= state);
            }
        }
        // What is left takes the copies of the folded bytes, and passes none on.
        let (before, rest) = self.scratch.split_at_mut(TAIL + folded);
        let rest = &mut rest[..bytes.len() - folded];
        rest.copy_from_slice(&bytes[folded..]);
        for delay in DELAYS {
            for (word, copy) in rest
                .as_chunks_mut::<16>()
                .0
                .iter_mut()
                .zip(before[before.len() - delay..].as_chunks::<16>().0)
            {
                *word = (u128::from_ne_bytes(*word) ^ u128::from_ne_bytes(*copy)).to_ne_bytes();
            }
        }
        self.sum = by_zlib(u32::MAX, rest);
    }

    /// The checksum so far. It starts again from there.
    pub(crate) fn take(&mut self) -> u32 {
        std::mem::take(&mut self.sum)
    }
}

fn xor(into: &mut [u8], sources: [&[u8]; 5]) {
    let (into, _) = into.as_chunks_mut::<64>();
    let [a, b, c, d, e] = sources.map(|source| &source.as_chunks::<64>().0[..into.len()]);
    let load = u8x64::from_array;
    for at in 0..into.len() {
        into[at] = (load(a[at]) ^ load(b[at]) ^ load(c[at]) ^ load(d[at]) ^ load(e[at])).to_array();
    }
}

/// With the processor's own instructions, or else by table.
fn by_zlib(sum: u32, bytes: &[u8]) -> u32 {
    zlib_rs::crc32::crc32(sum, bytes)
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_table_at_any_length() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut fast, mut table) = (super::Crc::default(), flate2::Crc::new());
        for _ in 0..40 {
            let bytes: Vec<u8> = (0..random.usize(..50_000)).map(|_| random.u8(..)).collect();
            fast.update_by_xor(&bytes);
            table.update(&bytes);
        }
        assert_eq!(fast.take(), table.sum());
    }
}
