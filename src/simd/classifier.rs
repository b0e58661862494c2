//! A table of flags by byte, in a form that lets a whole block of bytes be looked up at once.

use super::{Instructions, Kernel, Vectors};

/// A table of flags, with `N` questions to ask of a byte: whether its entry has any bit of each of `N` masks.
#[derive(Clone)]
pub(crate) struct ByteClassifier<const N: usize> {
    pub(super) table: Vec<u8>,
    pub(super) masks: [u8; N],
    /// For each question, bit `b / 16` of entry `b % 16` is the answer for ASCII byte `b`: the form
    /// that a byte shuffle reads.
    pub(super) answers: [[u8; 16]; N],
}

impl<const N: usize> ByteClassifier<N> {
    /// With `entries` zeros, or one for each byte if that is more.
    pub(crate) fn new(entries: usize, masks: [u8; N]) -> Self {
        Self { table: vec![0; entries.max(256)], masks, answers: [[0; 16]; N] }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> u8 {
        self.table[index]
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, flags: u8) {
        self.table[index] = flags;
        if index < 128 {
            let bit = 1 << (index / 16);
            for (answers, mask) in self.answers.iter_mut().zip(self.masks) {
                answers[index % 16] =
                    answers[index % 16] & !bit | if flags & mask != 0 { bit } else { 0 };
            }
        }
    }
}

/// A set of ASCII bytes.
pub(crate) struct ByteSet(pub(super) ByteClassifier<1>);

impl ByteSet {
    /// Bytes that are not ASCII are left out.
    pub(crate) fn new(members: impl IntoIterator<Item = u8>) -> Self {
        let mut sieve = ByteClassifier::new(0, [1]);
        members.into_iter().filter(u8::is_ascii).for_each(|byte| sieve.set(byte.into(), 1));
        Self(sieve)
    }

    #[inline]
    pub(crate) fn contains(&self, byte: u8) -> bool {
        self.0.get(byte.into()) != 0
    }

    /// The place of the first byte that is no member.
    pub(crate) fn first_non_member(&self, bytes: &[u8], vectors: Vectors) -> Option<usize> {
        vectors.run(FirstStranger(self, bytes))
    }
}

struct FirstStranger<'a>(&'a ByteSet, &'a [u8]);

impl Kernel for FirstStranger<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run(self, instructions: impl Instructions) -> Option<usize> {
        let (Self(set, bytes), mut checked) = (self, 0);
        for block in bytes.as_chunks().0 {
            if !instructions.are_all_in(block, set) {
                break;
            }
            checked += block.len();
        }
        // A last block that overlaps the others spares looking at the rest one by one.
        if let Some(last) = bytes.last_chunk()
            && checked + last.len() >= bytes.len()
            && instructions.are_all_in(last, set)
        {
            return None;
        }
        bytes[checked..].iter().position(|&byte| !set.contains(byte)).map(|place| checked + place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_finds_every_stranger_at_every_place() {
        let set = ByteSet::new(*b"*.$azAZ\x7f");
        for vectors in Vectors::available() {
            assert_eq!(set.first_non_member(&[b'z'; 300], vectors), None);
            for byte in 0..=255 {
                for place in [0, 31, 32, 127, 128, 255, 256, 299] {
                    let mut text = [b'*'; 300];
                    text[place] = byte;
                    let expected = (!b"*.$azAZ\x7f".contains(&byte)).then_some(place);
                    assert_eq!(
                        set.first_non_member(&text, vectors),
                        expected,
                        "{byte} on {vectors:?}"
                    );
                }
            }
        }
    }
}
