//! The cells of a state that differ from the level's grid.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Position, ReadLog, Tile};

/// An insertion that would move more entries than this turns the list into a tree.
const LONGEST_SHIFT: usize = 1024;

/// A sorted list, which a search copies and compares quickly, until a long game outgrows that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    list: SmallVec<[(Position, Tile); 2]>,
    /// While it has any, `list` is empty.
    tree: BTreeMap<Position, Tile>,
    log: Option<Arc<ReadLog>>,
}

impl Changes {
    /// From now on, every look at these changes is noted in `log`.
    pub(crate) fn log_reads_to(&mut self, log: &Arc<ReadLog>) {
        self.log = Some(log.clone());
    }

    /// `None` stands for all the cells.
    #[inline]
    fn note_read(&self, cell: Option<Position>) {
        if let Some(log) = &self.log {
            log.note(cell);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.note_read(None);
        self.list.is_empty() && self.tree.is_empty()
    }

    /// In reading order.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Position, Tile)> + '_ {
        self.note_read(None);
        self.iter_unlogged()
    }

    /// [`Self::iter`], for code on which the outcome of a move does not depend.
    #[inline]
    pub(crate) fn iter_unlogged(&self) -> impl Iterator<Item = (Position, Tile)> + '_ {
        self.list.iter().copied().chain(self.tree.iter().map(|(&at, &tile)| (at, tile)))
    }

    #[inline]
    pub(crate) fn get(&self, position: Position) -> Option<Tile> {
        self.note_read(Some(position));
        match self.list.binary_search_by_key(&position, |&(at, _)| at) {
            Ok(found) => Some(self.list[found].1),
            Err(_) if self.tree.is_empty() => None,
            Err(_) => self.tree.get(&position).copied(),
        }
    }

    /// `None` takes a change back.
    pub(crate) fn set(&mut self, position: Position, tile: Option<Tile>) {
        let place = self.list.binary_search_by_key(&position, |&(at, _)| at);
        if self.list.len() - place.unwrap_or_else(|gap| gap) > LONGEST_SHIFT {
            self.tree = self.list.drain(..).collect();
        }
        match (place, tile) {
            (_, Some(tile)) if !self.tree.is_empty() => drop(self.tree.insert(position, tile)),
            (_, None) if !self.tree.is_empty() => drop(self.tree.remove(&position)),
            (Ok(found), Some(tile)) => self.list[found].1 = tile,
            (Ok(found), None) => drop(self.list.remove(found)),
            (Err(gap), Some(tile)) => self.list.insert(gap, (position, tile)),
            (Err(_), None) => {}
        }
    }

    /// Takes back what [`Self::iter`] gave.
    #[inline]
    pub(crate) fn load(&mut self, changes: impl Iterator<Item = (Position, Tile)>) {
        if !self.tree.is_empty() {
            self.tree.clear();
        }
        self.list.clear();
        self.list.extend(changes);
    }
}

impl PartialEq for Changes {
    fn eq(&self, other: &Self) -> bool {
        // A ride compares its own states, which differ only in cells that it has read.
        self.iter_unlogged().eq(other.iter_unlogged())
    }
}

impl Eq for Changes {}

impl Hash for Changes {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.list.len() + self.tree.len()).hash(hasher);
        self.iter().for_each(|change| change.hash(hasher));
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use super::*;

    #[test]
    fn a_list_and_a_tree_of_the_same_changes_are_alike() {
        let (mut random, hasher) = (fastrand::Rng::with_seed(1), RandomState::new());
        let (mut changes, mut expected) = (Changes::default(), BTreeMap::new());
        for round in 0..20_000 {
            let (at, tile) =
                (Position::new(random.u32(..60), random.u32(..60)), Tile(random.u16(..4)));
            changes.set(at, Some(tile).filter(|_| tile.0 > 0));
            if tile.0 > 0 {
                expected.insert(at, tile)
            } else {
                expected.remove(&at)
            };
            assert_eq!(changes.get(at), expected.get(&at).copied());
            if round % 500 == 0 {
                let mut listed = Changes::default();
                listed.load(expected.iter().map(|(&at, &tile)| (at, tile)));
                assert_eq!(
                    (&changes, hasher.hash_one(&changes)),
                    (&listed, hasher.hash_one(&listed))
                );
            }
        }
        assert!(changes.list.is_empty() && !changes.is_empty(), "it never became a tree");
    }
}
