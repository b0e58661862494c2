//! The few operations that some processors do much faster, and a way to compile a loop for each.

use super::{ByteClassifier, ByteSet, Vectors};

/// The 64 bytes from `start` on. Those past the end are arbitrary, and make it use `spare`.
#[inline(always)]
pub(crate) fn load_block<'a>(
    bytes: &'a [u8],
    start: usize,
    spare: &'a mut [u8; 64],
) -> &'a [u8; 64] {
    bytes[start..].first_chunk().unwrap_or_else(|| {
        spare[..bytes.len() - start].copy_from_slice(&bytes[start..]);
        spare
    })
}

/// One vector path. The methods' own bodies are the portable one.
pub(crate) trait Instructions: Copy {
    /// For each of the sieve's questions, bit `n` is the answer for byte `n`.
    #[inline(always)]
    fn classify<const N: usize>(self, bytes: &[u8; 64], sieve: &ByteClassifier<N>) -> [u64; N] {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let (mut answers, table) = ([0; N], &sieve.table[..256]);
        for (index, eight) in bytes.as_chunks::<8>().0.iter().enumerate() {
            let entries = u64::from_le_bytes(eight.map(|byte| table[usize::from(byte)]));
            for (bits, mask) in answers.iter_mut().zip(sieve.masks) {
                let hits = entries & (ONES * u64::from(mask));
                let nonzero = (((hits & (0x7f * ONES)) + 0x7f * ONES) | hits) >> 7 & ONES;
                // The product gathers one bit of each byte into the top byte.
                *bits |= (nonzero.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index);
            }
        }
        answers
    }

    /// Whether every byte is a member of `set`.
    #[inline(always)]
    fn are_all_in(self, bytes: &[u8; 128], set: &ByteSet) -> bool {
        let table = &set.0.table[..256];
        bytes.iter().fold(1, |all, &byte| all & table[usize::from(byte)]) != 0
    }

    /// Hints that `bytes[index]`, if there is one, will soon be read.
    #[inline(always)]
    fn prefetch(self, _bytes: &[u8], _index: usize) {}

    /// The runs of ones in `runs` that hold any of `seeds`. The seeds must all lie in runs, and the
    /// top bit must not.
    #[inline(always)]
    fn fill_runs(self, seeds: u64, runs: u64) -> u64 {
        // An addition's carry climbs a run at once. Coming down takes doubling strides.
        let (mut filled, mut clear) = ((((runs + seeds) ^ runs) & runs) | seeds, runs);
        for stride in [1, 2, 4, 8, 16, 32] {
            filled |= clear & filled >> stride;
            clear &= clear >> stride;
        }
        filled
    }
}

/// Work that is compiled once for each vector path. Its `run` must be `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;

    fn run(self, instructions: impl Instructions) -> Self::Output;
}

impl Vectors {
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() {
            return super::x86::run(self, kernel);
        }
        kernel.run(Portable)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Instructions for Portable {}

#[cfg(test)]
mod tests {
    use super::*;

    struct Sift([u8; 64], [u8; 256], [u8; 2]);

    impl Kernel for Sift {
        type Output = [u64; 2];

        fn run(self, instructions: impl Instructions) -> [u64; 2] {
            let mut sieve = ByteClassifier::new(300, self.2);
            (0..300).for_each(|index| sieve.set(index, u8::MAX));
            self.1.into_iter().enumerate().for_each(|(index, flags)| sieve.set(index, flags));
            instructions.classify(&self.0, &sieve)
        }
    }

    struct FillRuns(u64, u64);

    impl Kernel for FillRuns {
        type Output = u64;

        fn run(self, instructions: impl Instructions) -> u64 {
            instructions.fill_runs(self.0, self.1)
        }
    }

    #[test]
    fn every_path_sifts_as_a_plain_table_look_up_does() {
        let mut random = fastrand::Rng::with_seed(2);
        for round in 0..2000 {
            let bytes = [0; 64].map(|_| random.u8(..=if round % 2 == 0 { 127 } else { 255 }));
            let (table, masks) =
                ([0; 256].map(|_| random.u8(..)), [random.u8(..), 1 << random.u8(..8)]);
            let entry = |place: usize| table[usize::from(bytes[place])];
            let expected: [u64; 2] = masks.map(|mask| {
                (0..64).map(|place| u64::from(entry(place) & mask != 0) << place).sum()
            });
            for vectors in Vectors::available() {
                assert_eq!(vectors.run(Sift(bytes, table, masks)), expected, "{vectors:?}");
            }
        }
    }

    #[test]
    fn every_path_fills_runs_as_widening_step_by_step_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..20_000 {
            let mut sparse = |draws| (0..draws).fold(u64::MAX, |bits, _| bits & random.u64(..));
            let runs = !sparse(1 + round % 8) >> 1;
            let seeds = runs & sparse(1 + round % 7);
            let expected =
                (0..64).fold(seeds, |filled, _| (filled | filled << 1 | filled >> 1) & runs);
            for vectors in Vectors::available() {
                assert_eq!(
                    vectors.run(FillRuns(seeds, runs)),
                    expected,
                    "{seeds:x} in {runs:x} on {vectors:?}"
                );
            }
        }
    }
}
