//! A set of ASCII bytes that checks a whole block of text at once.

use super::Vectors;

/// Bit `b / 16` of entry `b % 16` is set for each member `b`: the form that a byte shuffle reads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ByteSet([u8; 16]);

impl ByteSet {
    /// Bytes that are not ASCII are left out.
    pub(crate) fn new(members: impl IntoIterator<Item = u8>) -> Self {
        let mut set = Self::default();
        members.into_iter().filter(u8::is_ascii).for_each(|byte| set.0[usize::from(byte % 16)] |= 1 << (byte / 16));
        set
    }

    #[inline]
    pub(crate) fn contains(&self, byte: u8) -> bool {
        u32::from(self.0[usize::from(byte % 16)]) >> (byte / 16) & 1 == 1
    }

    /// The place of the first byte that is no member.
    pub(crate) fn first_stranger(&self, bytes: &[u8], vectors: Vectors) -> Option<usize> {
        let checked = self.known_prefix(bytes, vectors);
        bytes[checked..].iter().position(|&byte| !self.contains(byte)).map(|place| checked + place)
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn known_prefix(&self, _bytes: &[u8], _vectors: Vectors) -> usize {
        0
    }

    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    fn known_prefix(&self, bytes: &[u8], vectors: Vectors) -> usize {
        // SAFETY: a `Vectors` has AVX2 only if the processor does.
        if vectors.has_avx2() { unsafe { self.known_prefix_avx2(bytes) } } else { 0 }
    }

    /// A length up to which `bytes` are all members, within 128 of the longest.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[allow(unsafe_code)]
    fn known_prefix_avx2(&self, bytes: &[u8]) -> usize {
        use std::arch::x86_64::*;
        let both_halves = |table: u128| _mm256_broadcastsi128_si256(_mm_set_epi64x((table >> 64) as i64, table as i64));
        let (members, bits) = (both_halves(u128::from_le_bytes(self.0)), both_halves(0x8040_2010_0804_0201));
        let is_known = |block: &&[u8; 128]| {
            let mut least = _mm256_set1_epi8(-1);
            for part in block.as_chunks::<32>().0 {
                // SAFETY: `part` is 32 readable bytes, and the load needs no alignment.
                let text = unsafe { _mm256_loadu_si256(part.as_ptr().cast()) };
                let high = _mm256_and_si256(_mm256_srli_epi16(text, 4), _mm256_set1_epi8(15));
                let found = _mm256_and_si256(_mm256_shuffle_epi8(members, text), _mm256_shuffle_epi8(bits, high));
                least = _mm256_min_epu8(least, found);
            }
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(least, _mm256_setzero_si256())) == 0
        };
        128 * bytes.as_chunks::<128>().0.iter().take_while(is_known).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_finds_every_stranger_at_every_place() {
        let set = ByteSet::new(*b"*.$azAZ\x7f");
        for vectors in Vectors::available() {
            assert_eq!(set.first_stranger(&[b'z'; 300], vectors), None);
            for byte in 0..=255 {
                for place in [0, 31, 32, 127, 128, 255, 256, 299] {
                    let mut text = [b'*'; 300];
                    text[place] = byte;
                    let expected = (!b"*.$azAZ\x7f".contains(&byte)).then_some(place);
                    assert_eq!(set.first_stranger(&text, vectors), expected, "{byte} on {vectors:?}");
                }
            }
        }
    }
}
