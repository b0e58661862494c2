use smallvec::SmallVec;

use super::{Item, KeySet};

/// All that the walkers hold: the key mask, and a number for each counter and slot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Inventory {
    pub(crate) keys: KeySet,
    pub(crate) numbers: SmallVec<[u32; 4]>,
}

impl Inventory {
    pub(crate) fn empty(numbers: usize) -> Self {
        Self { keys: KeySet::default(), numbers: SmallVec::from_elem(0, numbers) }
    }

    /// The kept keys.
    pub fn keys(&self) -> &KeySet {
        &self.keys
    }

    /// How many of `item` are held: 0 or 1 for a kept key, the value for a slot.
    #[inline]
    pub fn count(&self, item: Item) -> u32 {
        if item.is_kept_key() {
            self.keys.contains(item).into()
        } else {
            self.numbers.get(item.index()).copied().unwrap_or(0)
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, item: Item, count: u32) {
        if item.is_kept_key() {
            self.keys.set(item, count > 0)
        } else {
            self.numbers[item.index()] = count
        }
    }

    /// Whether this holds at least as much of everything as `other`.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.keys.is_superset(&other.keys)
            && self.numbers.iter().zip(&other.numbers).all(|(a, b)| a >= b)
    }

    /// Each item held, with its count.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Item, u32)> + '_ {
        let numbered =
            self.numbers.iter().enumerate().map(|(index, &count)| (Item::numbered(index), count));
        self.keys.iter().map(|key| (key, 1)).chain(numbered.filter(|&(_, count)| count > 0))
    }
}
