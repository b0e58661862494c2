//! A table of flags by byte, in a form that lets a whole block of bytes be looked up at once.

/// A set of ASCII bytes, in the form that a byte shuffle reads: byte `b` is a member if entry `b %
/// 16` has bit `b / 16`. So one shuffle by the low nibbles and one by the high ones test a whole
/// vector.
pub(super) type NibbleTable = [u8; 16];

/// The bit of a [`NibbleTable`]'s entry for each high nibble. Bytes past ASCII have none.
// Only the native paths read it, and some processors have none.
#[allow(dead_code)]
pub(super) const BIT_OF_HIGH_NIBBLE: [u8; 16] =
    [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// A table of flags, with `N` *questions* to ask of a byte. Each asks whether the byte's entry has
/// any bit of a mask.
#[derive(Clone)]
pub(crate) struct ByteClassifier<const N: usize> {
    /// It has an entry for every byte, and may have more.
    pub(super) table: Vec<u8>,
    pub(super) masks: [u8; N],
    /// For each question, the ASCII bytes for which the answer is yes.
    pub(super) ascii: [NibbleTable; N],
}

impl<const N: usize> ByteClassifier<N> {
    /// With `entries` zeros, or one for each byte if that is more.
    pub(crate) fn new(entries: usize, masks: [u8; N]) -> Self {
        Self { table: vec![0; entries.max(256)], masks, ascii: [[0; 16]; N] }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> u8 {
        self.table[index]
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, flags: u8) {
        self.table[index] = flags;
        if index >= 128 {
            return;
        }
        let bit = 1 << (index / 16);
        for (set, mask) in self.ascii.iter_mut().zip(self.masks) {
            let entry = &mut set[index % 16];
            *entry = if flags & mask != 0 { *entry | bit } else { *entry & !bit };
        }
    }
}
