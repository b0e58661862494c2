//! The paths for x86-64, with AVX2 and BMI2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::ByteClassifier;
use super::classifier::{BIT_OF_HIGH_NIBBLE, NibbleTable};
use super::instructions::{Instructions, Kernel, Portable, classify_past_ascii};

/// A value of this type exists only if the processor has AVX2, BMI1, BMI2 and POPCNT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NativePath {
    /// Whether it fills runs by BMI2's `pext` and `pdep`.
    uses_pext: bool,
}

impl NativePath {
    /// The paths that this processor can run, plainest first.
    pub(super) fn available() -> Vec<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        if has_all { vec![Self { uses_pext: false }, Self { uses_pext: true }] } else { Vec::new() }
    }

    pub(super) fn name(self) -> &'static str {
        if self.uses_pext { "pext" } else { "avx2" }
    }

    /// Whether it is quicker on this processor than the paths before it.
    pub(super) fn is_quick(self) -> bool {
        !self.uses_pext || has_quick_pext()
    }

    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn run<const USES_PEXT: bool, K: Kernel>(kernel: K) -> K::Output {
            kernel.run(Avx2::<USES_PEXT>)
        }

        // SAFETY: `self` proves that the processor has exactly these features.
        unsafe { if self.uses_pext { run::<true, K>(kernel) } else { run::<false, K>(kernel) } }
    }
}

/// Before Zen 3, which is family 0x19, AMD's designs take up to hundreds of cycles over `pext`.
// Only older compilers call `__cpuid` unsafe.
#[allow(unused_unsafe)]
fn has_quick_pext() -> bool {
    // SAFETY: every x86-64 processor has `cpuid`, with leaves 0 and 1.
    let (vendor, version) = unsafe { (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax) };
    let family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
    // These begin "AuthenticAMD" and "HygonGenuine".
    !matches!(&vendor, b"Auth" | b"Hygo") || family >= 0x19
}

/// Only [`NativePath::run`] makes a value of this type, so it proves the same features.
#[derive(Clone, Copy)]
struct Avx2<const USES_PEXT: bool>;

impl<const USES_PEXT: bool> Avx2<USES_PEXT> {
    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the load reads 32 bytes of an array of 32, unaligned.
        unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) }
    }

    /// For each of `indices`, the entry of `table` at its low nibble, or 0 if its top bit is set.
    #[inline(always)]
    fn look_up(self, table: &[u8; 16], indices: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2, and the load reads 16 bytes of an array of 16, unaligned.
        unsafe {
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast()));
            _mm256_shuffle_epi8(table, indices)
        }
    }

    /// A byte of all ones for each byte of `text` that is not in the set. No byte past ASCII is in
    /// it.
    #[inline(always)]
    fn non_members(self, text: __m256i, set: &NibbleTable) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let high_nibbles = _mm256_and_si256(_mm256_srli_epi16(text, 4), _mm256_set1_epi8(15));
            let bits = self.look_up(&BIT_OF_HIGH_NIBBLE, high_nibbles);
            let hits = _mm256_and_si256(self.look_up(set, text), bits);
            _mm256_cmpeq_epi8(hits, _mm256_setzero_si256())
        }
    }

    /// Bit `n` is the top bit of byte `n`.
    #[inline(always)]
    fn top_bits(self, bytes: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(bytes).cast_unsigned().into() }
    }

    #[inline(always)]
    fn or(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(one, other) }
    }
}

impl<const USES_PEXT: bool> Instructions for Avx2<USES_PEXT> {
    #[inline(always)]
    fn classify<const N: usize>(
        self,
        bytes: &[u8; 64],
        classifier: &ByteClassifier<N>,
    ) -> [u64; N] {
        let halves = bytes.as_chunks().0;
        let low = self.load(&halves[0]);
        let high = self.load(&halves[1]);
        if self.top_bits(self.or(low, high)) != 0 {
            return classify_past_ascii(bytes, classifier);
        }
        let mut answers = [0; N];
        for (answer, set) in answers.iter_mut().zip(&classifier.ascii) {
            let low_misses = self.top_bits(self.non_members(low, set));
            let high_misses = self.top_bits(self.non_members(high, set));
            *answer = !(low_misses | high_misses << 32);
        }
        answers
    }

    #[inline(always)]
    fn are_all_in(self, bytes: &[u8; 128], set: &ByteClassifier<1>) -> bool {
        let quarters = bytes.as_chunks().0;
        let [set] = &set.ascii;
        let mut misses = self.non_members(self.load(&quarters[0]), set);
        for quarter in &quarters[1..] {
            misses = self.or(misses, self.non_members(self.load(quarter), set));
        }
        self.top_bits(misses) == 0
    }

    #[inline(always)]
    fn prefetch(self, bytes: &[u8], index: usize) {
        // SAFETY: a prefetch reads nothing that the program can see, and faults at no address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(bytes.as_ptr().wrapping_add(index).cast()) }
    }

    #[inline(always)]
    fn fill_runs_unchecked(self, seeds: u64, runs: u64) -> u64 {
        if !USES_PEXT {
            return Portable.fill_runs_unchecked(seeds, runs);
        }
        // Each run has its lowest bit and the bit just past it, and is the difference of the two.
        let run_starts = runs & !(runs << 1);
        let run_ends = runs << 1 & !runs;
        // A seed carries into the bit past its run.
        let sum = runs + seeds;
        // SAFETY: `self` proves BMI2.
        let seeded_starts = unsafe { _pdep_u64(_pext_u64(sum, run_ends), run_starts) };
        (sum & run_ends) - seeded_starts
    }
}
