//! Looks up 64 bytes in a table at once, and compiles a caller's loop for each vector path.

use super::Vectors;

/// One vector path's way to classify bytes.
pub(crate) trait Lookup: Copy {
    /// For each of `masks`, bit `n` says whether the table's entry for byte `n` has any bit of
    /// that mask. The bytes are those of `words`, lowest first.
    fn select<const N: usize>(self, words: [u64; 8], table: &[u8; 256], masks: [u8; N]) -> [u64; N];
}

/// Work that is compiled once for each vector path. Its `run` must be `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;

    fn run(self, lookup: impl Lookup) -> Self::Output;
}

impl Vectors {
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() {
            return super::lookup_x86::run(self, kernel);
        }
        kernel.run(Portable)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Lookup for Portable {
    #[inline(always)]
    fn select<const N: usize>(self, words: [u64; 8], table: &[u8; 256], masks: [u8; N]) -> [u64; N] {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let mut selected = [0; N];
        for (row, word) in words.into_iter().enumerate() {
            let entries = u64::from_le_bytes(word.to_le_bytes().map(|byte| table[usize::from(byte)]));
            for (bits, mask) in selected.iter_mut().zip(masks) {
                let hits = entries & (ONES * u64::from(mask));
                let nonzero = (((hits & (0x7f * ONES)) + 0x7f * ONES) | hits) >> 7 & ONES;
                // The product gathers one bit of each byte into the top byte.
                *bits |= (nonzero.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * row);
            }
        }
        selected
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Select([u64; 8], [u8; 256], [u8; 2]);

    impl Kernel for Select {
        type Output = [u64; 2];

        fn run(self, lookup: impl Lookup) -> [u64; 2] {
            lookup.select(self.0, &self.1, self.2)
        }
    }

    #[test]
    fn every_path_equals_a_plain_table_look_up() {
        let mut random = fastrand::Rng::with_seed(2);
        for round in 0..2000 {
            let ascii_only = if round % 2 == 0 { 0x7f7f_7f7f_7f7f_7f7f } else { u64::MAX };
            let words = [0; 8].map(|_| random.u64(..) & ascii_only);
            let (table, masks) = ([0; 256].map(|_| random.u8(..)), [random.u8(..), 1 << random.u8(..8)]);
            let entry = |place: usize| table[usize::from(words[place / 8].to_le_bytes()[place % 8])];
            let expected: [u64; 2] =
                masks.map(|mask| (0..64).map(|place| u64::from(entry(place) & mask != 0) << place).sum());
            for vectors in Vectors::available() {
                assert_eq!(vectors.run(Select(words, table, masks)), expected, "{vectors:?}");
            }
        }
    }
}
