//! [`Lookup`] with AVX2 and with AVX-512.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::lookup::Portable;
use super::{Kernel, Lookup, Vectors};

/// Values of these types exist only where the processor has their instructions.
#[derive(Clone, Copy)]
struct Avx2;
#[derive(Clone, Copy)]
struct Avx512;

pub(super) fn run<K: Kernel>(vectors: Vectors, kernel: K) -> K::Output {
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn avx2<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Avx2)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi")]
    fn avx512<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Avx512)
    }

    assert!(vectors.has_avx2());
    // SAFETY: a `Vectors` has exactly these features only if they were detected on this processor.
    unsafe { if vectors.has_avx512() { avx512(kernel) } else { avx2(kernel) } }
}

impl Lookup for Avx2 {
    #[inline(always)]
    fn select<const N: usize>(self, words: [u64; 8], table: &[u8; 256], masks: [u8; N]) -> [u64; N] {
        let mut selected = [0; N];
        // SAFETY: `self` proves AVX2. Each load reads 16 bytes that lie within `table`, unaligned.
        unsafe {
            let half = |at: usize| {
                _mm256_set_epi64x(words[at + 3] as i64, words[at + 2] as i64, words[at + 1] as i64, words[at] as i64)
            };
            let halves = [half(0), half(4)];
            if _mm256_movemask_epi8(_mm256_or_si256(halves[0], halves[1])) != 0 {
                return Portable.select(words, table, masks);
            }
            for (index, bytes) in halves.into_iter().enumerate() {
                // A shuffle looks up 16 entries; the byte's next three bits choose among eight of those.
                let mut parts = [bytes; 8];
                for (part, entries) in parts.iter_mut().zip(table.as_chunks::<16>().0) {
                    *part = _mm256_shuffle_epi8(
                        _mm256_broadcastsi128_si256(_mm_loadu_si128(entries.as_ptr().cast())),
                        bytes,
                    );
                }
                let choosers = [_mm256_slli_epi16(bytes, 3), _mm256_slli_epi16(bytes, 2), _mm256_slli_epi16(bytes, 1)];
                for (round, chooser) in choosers.into_iter().enumerate() {
                    for pair in 0..4 >> round {
                        parts[pair] = _mm256_blendv_epi8(parts[2 * pair], parts[2 * pair + 1], chooser);
                    }
                }
                for (bits, mask) in selected.iter_mut().zip(masks) {
                    let misses = _mm256_cmpeq_epi8(
                        _mm256_and_si256(parts[0], _mm256_set1_epi8(mask as i8)),
                        _mm256_setzero_si256(),
                    );
                    *bits |= u64::from(!_mm256_movemask_epi8(misses) as u32) << (32 * index);
                }
            }
        }
        selected
    }
}

impl Lookup for Avx512 {
    #[inline(always)]
    fn select<const N: usize>(self, words: [u64; 8], table: &[u8; 256], masks: [u8; N]) -> [u64; N] {
        let (mut selected, [a, b, c, d, e, f, g, h]) = ([0; N], words.map(u64::cast_signed));
        // SAFETY: `self` proves AVX-512 F, BW and VBMI. Each load reads one quarter of `table`, unaligned.
        unsafe {
            let (bytes, quarters) = (_mm512_set_epi64(h, g, f, e, d, c, b, a), table.as_ptr().cast::<__m512i>());
            let half = |at| {
                _mm512_permutex2var_epi8(
                    _mm512_loadu_si512(quarters.add(at)),
                    bytes,
                    _mm512_loadu_si512(quarters.add(at + 1)),
                )
            };
            let entries = match _mm512_movepi8_mask(bytes) {
                0 => half(0),
                high => _mm512_mask_blend_epi8(high, half(0), half(2)),
            };
            for (bits, mask) in selected.iter_mut().zip(masks) {
                *bits = _mm512_test_epi8_mask(entries, _mm512_set1_epi8(mask as i8));
            }
        }
        selected
    }
}
