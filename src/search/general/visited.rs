//! The set of states that a search has visited, with one bit for each.
//!
//! A *row* has a bit for every place of one world. The first worlds each get a whole row in one
//! dense table, where a look-up needs no hashing. On a large map most worlds have few visited
//! places, so the later worlds keep only their words that are not 0, in a hash table.

use crate::collections::Map;
use crate::graph::Node;
use crate::ruleset::Level;

/// The dense table may take this many words, whatever the size of a row.
const DENSE_WORDS: usize = 1 << 20;

/// A row of at most this many words takes no more memory than a few entries of the hash table.
const SHORT_ROW: usize = 8;

/// A state that waits for its visit, and the index of the visit from which it was reached.
#[derive(Clone, Copy)]
pub(super) struct QueuedState {
    pub(super) node: Node,
    pub(super) parent: u32,
}

pub(super) struct VisitedStates {
    row_words: usize,
    /// The worlds below this number have their rows in `dense`, which grows as they are met.
    dense_worlds: usize,
    dense: Vec<u64>,
    /// The key has the world in its high half, and the index of the word in its low half.
    sparse: Map<u64, u64>,
}

impl VisitedStates {
    pub(super) fn for_level(level: &Level) -> Self {
        // The middle of a jump has a place for each tile.
        Self::new(level.topology().place_count() + level.legend().tiles.len())
    }

    /// An empty set, for nodes whose places are below `place_count`.
    fn new(place_count: usize) -> Self {
        let row_words = place_count.div_ceil(64);
        let dense_worlds =
            if row_words <= SHORT_ROW { usize::MAX } else { DENSE_WORDS / row_words };
        Self { row_words, dense_worlds, dense: Vec::new(), sparse: Map::default() }
    }

    #[inline]
    pub(super) fn contains(&self, node: Node) -> bool {
        let word = match self.dense_index(node) {
            Some(index) => self.dense.get(index),
            None => self.sparse.get(&sparse_key(node)),
        };
        word.is_some_and(|word| word & bit(node) != 0)
    }

    /// Returns whether `node` is new.
    #[inline]
    pub(super) fn insert(&mut self, node: Node) -> bool {
        let word = match self.dense_index(node) {
            Some(index) => {
                if index >= self.dense.len() {
                    self.dense.resize((node.world as usize + 1) * self.row_words, 0);
                }
                &mut self.dense[index]
            }
            None => self.sparse.entry(sparse_key(node)).or_insert(0),
        };
        let is_new = *word & bit(node) == 0;
        *word |= bit(node);
        is_new
    }

    pub(super) fn bytes(&self) -> usize {
        // The hash table is counted twice, as growing it needs a second one.
        size_of_val(&self.dense[..]) + 2 * self.sparse.allocation_size()
    }

    #[inline]
    fn dense_index(&self, node: Node) -> Option<usize> {
        let world = node.world as usize;
        let word = node.place as usize / 64;
        debug_assert!(word < self.row_words);
        (world < self.dense_worlds).then(|| world * self.row_words + word)
    }
}

#[inline]
fn sparse_key(node: Node) -> u64 {
    u64::from(node.world) << 32 | u64::from(node.place / 64)
}

#[inline]
fn bit(node: Node) -> u64 {
    1 << (node.place % 64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collections::Set;

    #[test]
    fn dense_and_sparse_worlds_act_as_one_set() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut visited = VisitedStates::new(64 * DENSE_WORDS / 4);
        let mut expected = Set::default();
        for _ in 0..2000 {
            let node = Node { world: random.u32(..8), place: random.u32(..200) };
            assert_eq!(visited.contains(node), expected.contains(&node));
            assert_eq!(visited.insert(node), expected.insert(node));
        }
        assert!(!visited.dense.is_empty() && !visited.sparse.is_empty());
    }
}
