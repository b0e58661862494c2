//! A set of ASCII bytes, against which a long text can be checked quickly.

use super::{ByteClassifier, Instructions, Kernel, Vectors};

pub(crate) struct ByteSet(ByteClassifier<1>);

impl ByteSet {
    /// Bytes that are not ASCII are left out.
    pub(crate) fn new(members: impl IntoIterator<Item = u8>) -> Self {
        let mut classifier = ByteClassifier::new(0, [1]);
        for byte in members.into_iter().filter(u8::is_ascii) {
            classifier.set(byte.into(), 1);
        }
        Self(classifier)
    }

    #[inline]
    pub(crate) fn contains(&self, byte: u8) -> bool {
        self.0.get(byte.into()) != 0
    }

    /// The index of the first byte that is no member.
    pub(crate) fn first_non_member(&self, bytes: &[u8], vectors: Vectors) -> Option<usize> {
        vectors.run(FirstNonMember { set: self, bytes })
    }
}

struct FirstNonMember<'a> {
    set: &'a ByteSet,
    bytes: &'a [u8],
}

impl Kernel for FirstNonMember<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run(self, instructions: impl Instructions) -> Option<usize> {
        let Self { set, bytes } = self;
        let mut checked = 0;
        for block in bytes.as_chunks().0 {
            if !instructions.are_all_in(block, &set.0) {
                break;
            }
            checked += block.len();
        }
        // A last block that overlaps the others spares looking at the rest one by one.
        if let Some(last) = bytes.last_chunk()
            && checked + last.len() >= bytes.len()
            && instructions.are_all_in(last, &set.0)
        {
            return None;
        }
        let offset = bytes[checked..].iter().position(|&byte| !set.contains(byte))?;
        Some(checked + offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_finds_every_non_member_at_every_place() {
        let members = b"*.$azAZ\x7f";
        let set = ByteSet::new(*members);
        for vectors in Vectors::available() {
            assert_eq!(set.first_non_member(&[b'z'; 300], vectors), None);
            for byte in 0..=255 {
                for place in [0, 31, 32, 64, 127, 128, 255, 256, 299] {
                    let mut text = [b'*'; 300];
                    text[place] = byte;
                    let expected = (!members.contains(&byte)).then_some(place);
                    let found = set.first_non_member(&text, vectors);
                    assert_eq!(found, expected, "{byte} on {vectors:?}");
                }
            }
        }
    }
}
