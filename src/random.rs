//! Random draws that are the same for a seed on every machine and in every release.

/// SplitMix64. No draw involves a float or the width of `usize`.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    /// One of the independent streams of `seed`.
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        Self(Self(Self(seed).next() ^ stream).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn under(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next()) * u128::from(bound)) >> 64) as u64
    }

    /// An index of something `length` long; 0 if that is empty.
    pub(crate) fn index(&mut self, length: usize) -> usize {
        self.under(length as u64) as usize
    }

    /// A number from `min` to `max`, both included.
    pub(crate) fn between(&mut self, min: u32, max: u32) -> u32 {
        min + self.under(u64::from(max.saturating_sub(min)) + 1) as u32
    }

    pub(crate) fn percent(&mut self, chance: u32) -> bool {
        self.under(100) < u64::from(chance)
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.index(choices.len())).copied()
    }

    pub(crate) fn one_of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.index(N)]
    }

    /// Cuts `items` down to at most `count` of them, in random order.
    pub(crate) fn keep<T>(&mut self, items: &mut Vec<T>, count: usize) {
        for place in 0..count.min(items.len()) {
            let other = place + self.index(items.len() - place);
            items.swap(place, other);
        }
        items.truncate(count);
    }
}
