/// Something that the state remembers: a kept key, a counter, or a slot of a handler's own.
///
/// A handler gets its items from [`Setup`](crate::Setup) while it is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item(u32);

impl Item {
    const NUMBERED: u32 = 1 << 31;

    /// The key that is bit `index` of the mask.
    pub(crate) fn kept_key(index: usize) -> Self {
        Self(index as u32)
    }

    /// The counter or slot that is number `index` of the inventory.
    pub(crate) fn numbered(index: usize) -> Self {
        Self(index as u32 | Self::NUMBERED)
    }

    /// Whether this is a bit of the key mask rather than a number.
    #[inline]
    pub fn is_kept_key(self) -> bool {
        self.0 & Self::NUMBERED == 0
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.0 & !Self::NUMBERED) as usize
    }

    /// A bit that stands for this item in a set of 64, where items may share bits.
    #[inline]
    pub(crate) fn fingerprint(self) -> u64 {
        let bit = self.index() % 64;
        1 << if self.is_kept_key() { bit } else { 63 - bit }
    }
}
