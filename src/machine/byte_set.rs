//! A set of ASCII bytes that checks a whole block of text at once.

use super::{Instructions, Kernel, Vectors};

/// Bit `b / 16` of entry `b % 16` is set for each member `b`: the form that a byte shuffle reads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ByteSet(pub(super) [u8; 16]);

impl ByteSet {
    /// Bytes that are not ASCII are left out.
    pub(crate) fn new(members: impl IntoIterator<Item = u8>) -> Self {
        let mut set = Self::default();
        members.into_iter().filter(u8::is_ascii).for_each(|byte| set.set(byte, true));
        set
    }

    /// Adds or removes an ASCII byte.
    #[inline]
    pub(super) fn set(&mut self, byte: u8, is_member: bool) {
        let (members, bit) = (&mut self.0[usize::from(byte % 16)], 1 << (byte / 16));
        *members = *members & !bit | if is_member { bit } else { 0 };
    }

    #[inline]
    pub(crate) fn contains(&self, byte: u8) -> bool {
        u32::from(self.0[usize::from(byte % 16)]) >> (byte / 16) & 1 == 1
    }

    /// The place of the first byte that is no member.
    pub(crate) fn first_stranger(&self, bytes: &[u8], vectors: Vectors) -> Option<usize> {
        vectors.run(FirstStranger(*self, bytes))
    }
}

struct FirstStranger<'a>(ByteSet, &'a [u8]);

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
