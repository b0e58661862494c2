//! The few operations that some processors do much faster, and a way to compile a loop for each.

use super::ByteClassifier;

/// The 64 bytes from `start` on. If there are fewer, they are copied into `spare`, and the rest of
/// the block is arbitrary.
#[inline(always)]
pub(crate) fn load_block<'a>(
    bytes: &'a [u8],
    start: usize,
    spare: &'a mut [u8; 64],
) -> &'a [u8; 64] {
    let rest = &bytes[start..];
    if let Some(block) = rest.first_chunk() {
        return block;
    }
    spare[..rest.len()].copy_from_slice(rest);
    spare
}

/// The operations of one vector path. The bodies given here are the portable path.
pub(crate) trait Instructions: Copy {
    /// For each of the classifier's questions, a word in which bit `n` is the answer for byte `n`.
    #[inline(always)]
    fn classify<const N: usize>(
        self,
        bytes: &[u8; 64],
        classifier: &ByteClassifier<N>,
    ) -> [u64; N] {
        let table = &classifier.table[..256];
        let mut answers = [0; N];
        for (index, eight) in bytes.as_chunks::<8>().0.iter().enumerate() {
            let entries = u64::from_le_bytes(eight.map(|byte| table[usize::from(byte)]));
            for (answer, mask) in answers.iter_mut().zip(classifier.masks) {
                *answer |= nonzero_bytes(entries & u64::from_le_bytes([mask; 8])) << (8 * index);
            }
        }
        answers
    }

    /// Whether the entry of every byte is 1. All entries must be 0 or 1, and those past ASCII 0.
    #[inline(always)]
    fn are_all_in(self, bytes: &[u8; 128], set: &ByteClassifier<1>) -> bool {
        let table = &set.table[..256];
        bytes.iter().fold(1, |all, &byte| all & table[usize::from(byte)]) != 0
    }

    /// Hints that `bytes[index]`, if there is one, will soon be read.
    #[inline(always)]
    fn prefetch(self, _bytes: &[u8], _index: usize) {}

    /// The runs of ones in `runs` that hold any of `seeds`. The seeds must all lie in runs, and the
    /// top bit must not.
    #[inline(always)]
    fn fill_runs(self, seeds: u64, runs: u64) -> u64 {
        debug_assert_eq!(seeds & !runs, 0, "a seed lies outside the runs");
        debug_assert_eq!(runs >> 63, 0, "no bit is left for the carry out of the top run");
        self.fill_runs_unchecked(seeds, runs)
    }

    /// What a path implements of [`Self::fill_runs`].
    #[inline(always)]
    fn fill_runs_unchecked(self, seeds: u64, runs: u64) -> u64 {
        // The carry of an addition climbs from a seed to the top of its run.
        let mut filled = seeds | (((runs + seeds) ^ runs) & runs);
        // Coming down takes doubling strides. `clear` has the bits from which a stride stays in a
        // run.
        let mut clear = runs;
        for stride in [1, 2, 4, 8, 16, 32] {
            filled |= clear & filled >> stride;
            clear &= clear >> stride;
        }
        filled
    }
}

/// Bit `n` of the result is set if byte `n` of `word` is not zero.
#[inline(always)]
fn nonzero_bytes(word: u64) -> u64 {
    const LOW_SEVEN: u64 = u64::from_le_bytes([0x7f; 8]);
    // Adding 0x7f to the low seven bits of a byte carries into its top bit, unless they are zero.
    let top_bits = (((word & LOW_SEVEN) + LOW_SEVEN) | word) & !LOW_SEVEN;
    // The product gathers one bit of each byte into the top byte.
    (top_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// What a native path does with a block that is not all ASCII. It is out of line, so that it takes
/// no registers from the usual case.
// Some processors have no native path.
#[allow(dead_code)]
#[cold]
#[inline(never)]
pub(super) fn classify_past_ascii<const N: usize>(
    bytes: &[u8; 64],
    classifier: &ByteClassifier<N>,
) -> [u64; N] {
    Portable.classify(bytes, classifier)
}

/// Work that is compiled once for each vector path.
///
/// A path's instructions are enabled only in the function that calls `run`. So `run`, and all that
/// it calls in its inner loops, must be `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;

    fn run(self, instructions: impl Instructions) -> Self::Output;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Instructions for Portable {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Vectors;

    struct Classify<'a>(&'a [u8; 64], &'a ByteClassifier<2>);

    impl Kernel for Classify<'_> {
        type Output = [u64; 2];

        fn run(self, instructions: impl Instructions) -> [u64; 2] {
            instructions.classify(self.0, self.1)
        }
    }

    struct FillRuns {
        seeds: u64,
        runs: u64,
    }

    impl Kernel for FillRuns {
        type Output = u64;

        fn run(self, instructions: impl Instructions) -> u64 {
            instructions.fill_runs(self.seeds, self.runs)
        }
    }

    #[test]
    fn every_path_classifies_as_a_plain_table_look_up_does() {
        let mut random = fastrand::Rng::with_seed(2);
        for round in 0..500 {
            let highest = if round % 2 == 0 { 127 } else { 255 };
            let bytes = [0; 64].map(|_| random.u8(..=highest));
            let table = [0; 300].map(|_| random.u8(..));
            let masks = [random.u8(..), 1 << random.u8(..8)];
            let mut classifier = ByteClassifier::new(table.len(), masks);
            for (index, &flags) in table.iter().enumerate() {
                // The second entry must replace the first.
                classifier.set(index, u8::MAX);
                classifier.set(index, flags);
            }
            let answer = |index: usize, mask| table[usize::from(bytes[index])] & mask != 0;
            let expected: [u64; 2] = masks
                .map(|mask| (0..64).map(|index| u64::from(answer(index, mask)) << index).sum());
            for vectors in Vectors::available() {
                assert_eq!(vectors.run(Classify(&bytes, &classifier)), expected, "{vectors:?}");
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
                let filled = vectors.run(FillRuns { seeds, runs });
                assert_eq!(filled, expected, "{seeds:x} in {runs:x} on {vectors:?}");
            }
        }
    }
}
