//! A set of ASCII bytes, against which a long text can be checked quickly.

use fixedbitset::FixedBitSet;

use super::{ByteClassifier, Instructions, Kernel, Vectors, load_block};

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

impl ByteClassifier<1> {
    /// The indices of the `bytes` for which the answer is yes.
    pub(crate) fn places_in(&self, bytes: &[u8], vectors: Vectors) -> FixedBitSet {
        let words = vectors.run(Answers { classifier: self, bytes });
        let parts = (0..u64::BITS).step_by(usize::BITS as usize);
        let blocks =
            words.iter().flat_map(|word| parts.clone().map(move |low| (word >> low) as usize));
        FixedBitSet::with_capacity_and_blocks(bytes.len(), blocks)
    }
}

struct Answers<'a> {
    classifier: &'a ByteClassifier<1>,
    bytes: &'a [u8],
}

impl Kernel for Answers<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run(self, instructions: impl Instructions) -> Vec<u64> {
        let mut words = Vec::with_capacity(self.bytes.len().div_ceil(64));
        let mut spare = [0; 64];
        for start in (0..self.bytes.len()).step_by(64) {
            let block = load_block(self.bytes, start, &mut spare);
            let [word] = instructions.classify(block, self.classifier);
            words.push(word & crate::bits::lowest(64.min(self.bytes.len() - start)));
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_finds_the_places_of_the_members() {
        let ByteSet(classifier) = ByteSet::new([0, b'a']);
        let text =
            Vec::from_iter((0..300).map(|index| [0, b'a', b'b', 200, 1][index * index % 7 % 5]));
        let expected = Vec::from_iter((0..300).filter(|&index| matches!(text[index], 0 | b'a')));
        for vectors in Vectors::available() {
            assert_eq!(Vec::from_iter(classifier.places_in(&text, vectors).ones()), expected);
        }
    }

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
