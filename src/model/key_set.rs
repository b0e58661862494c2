use smallvec::SmallVec;

use super::Item;
use crate::bits::members;

/// The kept keys that are held, as a bitmask: one inline word up to 64 keys, more beyond.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeySet {
    /// Never ends in a zero word, so that equal sets compare and hash alike.
    words: SmallVec<[u64; 1]>,
}

impl KeySet {
    /// Whether no key is held.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// How many keys are held.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether `item` is a kept key that is held.
    #[inline]
    pub fn contains(&self, item: Item) -> bool {
        let bit = item.index();
        item.is_kept_key()
            && self.words.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    /// The keys held.
    pub fn iter(&self) -> impl Iterator<Item = Item> + '_ {
        let of_word = |(index, &word): (usize, &u64)| {
            members(word).map(move |bit| Item::kept_key(64 * index + bit))
        };
        self.words.iter().enumerate().flat_map(of_word)
    }

    pub(crate) fn is_superset(&self, other: &Self) -> bool {
        self.words.len() >= other.words.len()
            && self.words.iter().zip(&other.words).all(|(a, b)| a & b == *b)
    }

    #[inline]
    pub(crate) fn set(&mut self, key: Item, held: bool) {
        let (word, bit) = (key.index() / 64, 1 << (key.index() % 64));
        match self.words.get_mut(word) {
            Some(word) if held => *word |= bit,
            Some(word) if *word != bit => *word &= !bit,
            _ => self.set_and_resize(word, bit, held),
        }
    }

    fn set_and_resize(&mut self, word: usize, bit: u64, held: bool) {
        while self.words.len() <= word {
            self.words.push(0);
        }
        self.words[word] = if held { self.words[word] | bit } else { self.words[word] & !bit };
        while self.words.last() == Some(&0) {
            self.words.pop();
        }
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// Takes back what [`Self::words`] gave.
    pub(crate) fn load(&mut self, words: impl Iterator<Item = u64>) {
        self.words.clear();
        self.words.extend(words);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixty_four_keys_stay_in_one_inline_word() {
        let mut keys = KeySet::default();
        (0..64).for_each(|bit| keys.set(Item::kept_key(bit), true));
        assert_eq!((keys.len(), keys.words.spilled()), (64, false));
    }

    #[test]
    fn a_set_that_lost_its_far_key_equals_one_that_never_had_it() {
        let (mut wide, mut narrow) = (KeySet::default(), KeySet::default());
        wide.set(Item::kept_key(200), true);
        wide.set(Item::kept_key(3), true);
        narrow.set(Item::kept_key(3), true);
        assert!(wide.is_superset(&narrow) && !narrow.is_superset(&wide));
        wide.set(Item::kept_key(200), false);
        assert_eq!(wide, narrow);
    }
}
