//! [`Instructions`] with AVX2 and BMI2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::instructions::Portable;
use super::{ByteClassifier, ByteSet, Instructions, Kernel, Vectors};

/// A value of this type exists only where the processor has AVX2 and BMI2.
#[derive(Clone, Copy)]
struct Avx2<const USES_PEXT: bool>;

pub(super) fn run<K: Kernel>(vectors: Vectors, kernel: K) -> K::Output {
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn with<const USES_PEXT: bool, K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Avx2::<USES_PEXT>)
    }

    assert!(vectors.has_avx2());
    // SAFETY: a `Vectors` has exactly these features only if they were detected on this processor.
    unsafe { if vectors.uses_pext() { with::<true, K>(kernel) } else { with::<false, K>(kernel) } }
}

/// Before Zen 3, which is family 0x19, AMD's designs take up to hundreds of cycles over `pext`.
#[allow(unused_unsafe)]
pub(super) fn has_quick_pext() -> bool {
    // SAFETY: every x86-64 processor has `cpuid`, with leaves 0 and 1.
    let (vendor, version) = unsafe { (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax) };
    let family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
    !matches!(&vendor, b"Auth" | b"Hygo") || family >= 0x19
}

impl<const USES_PEXT: bool> Avx2<USES_PEXT> {
    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the load reads 32 bytes of an array of 32, unaligned.
        unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) }
    }

    /// A byte of all ones for each byte of `text` whose answer is no.
    #[inline(always)]
    fn strangers(self, text: __m256i, answers: &[u8; 16]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the load reads 16 bytes of an array of 16, unaligned.
        unsafe {
            let members = _mm256_broadcastsi128_si256(_mm_loadu_si128(answers.as_ptr().cast()));
            let high = _mm256_and_si256(_mm256_srli_epi16(text, 4), _mm256_set1_epi8(15));
            let bit = _mm256_shuffle_epi8(
                _mm256_set1_epi64x(0x8040_2010_0804_0201_u64.cast_signed()),
                high,
            );
            _mm256_cmpeq_epi8(
                _mm256_and_si256(_mm256_shuffle_epi8(members, text), bit),
                _mm256_setzero_si256(),
            )
        }
    }

    /// The top bit of each byte.
    #[inline(always)]
    fn tops(self, bytes: __m256i) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(bytes).cast_unsigned().into() }
    }

    #[inline(always)]
    fn either(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(one, other) }
    }
}

impl<const USES_PEXT: bool> Instructions for Avx2<USES_PEXT> {
    #[inline(always)]
    fn classify<const N: usize>(self, bytes: &[u8; 64], sieve: &ByteClassifier<N>) -> [u64; N] {
        let halves = bytes.as_chunks().0;
        let (low, high) = (self.load(&halves[0]), self.load(&halves[1]));
        if self.tops(self.either(low, high)) != 0 {
            return sift_past_ascii(bytes, sieve);
        }
        let mut answers = [0; N];
        for (bits, set) in answers.iter_mut().zip(&sieve.answers) {
            *bits =
                !(self.tops(self.strangers(low, set)) | self.tops(self.strangers(high, set)) << 32);
        }
        answers
    }

    #[inline(always)]
    fn are_all_in(self, bytes: &[u8; 128], set: &ByteSet) -> bool {
        let (quarters, [set]) = (bytes.as_chunks().0, &set.0.answers);
        let mut strangers = self.strangers(self.load(&quarters[0]), set);
        for quarter in &quarters[1..] {
            strangers = self.either(strangers, self.strangers(self.load(quarter), set));
        }
        self.tops(strangers) == 0
    }

    #[inline(always)]
    fn prefetch(self, bytes: &[u8], index: usize) {
        // SAFETY: a prefetch reads nothing that the program can see, and faults at no address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(bytes.as_ptr().wrapping_add(index).cast()) }
    }

    #[inline(always)]
    fn fill_runs(self, seeds: u64, runs: u64) -> u64 {
        if !USES_PEXT {
            return Portable.fill_runs(seeds, runs);
        }
        // A seed carries into the bit past its run. That bit, less the run's lowest, is the run.
        let (sum, lowest, past) = (runs + seeds, runs & !(runs << 1), runs << 1 & !runs);
        // SAFETY: `self` proves BMI2.
        (sum & past) - unsafe { _pdep_u64(_pext_u64(sum, past), lowest) }
    }
}

/// Out of line, so that it takes no registers from the usual case.
#[cold]
#[inline(never)]
fn sift_past_ascii<const N: usize>(bytes: &[u8; 64], sieve: &ByteClassifier<N>) -> [u64; N] {
    Portable.classify(bytes, sieve)
}
