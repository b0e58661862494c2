//! Which replies go stale when an item changes.
//!
//! A reply holds until one of the items that its handler read changes. Items are known by their
//! *fingerprints*, of which there are 64, so a tile may be woken for another item than its own, but
//! is never missed.

use crate::bits::members;
use crate::model::Tile;

/// For each fingerprint, the set of tiles to ask again. A *group* is 64 tiles in a row, which share
/// one word of each set.
#[derive(Clone)]
pub(crate) struct Watchers {
    /// Bit `n` of `groups[g][f]` is set if tile `64 * g + n` watches fingerprint `f`.
    groups: Vec<[u64; 64]>,
}

impl Watchers {
    pub(crate) fn new(tile_count: usize) -> Self {
        Self { groups: vec![[0; 64]; tile_count.div_ceil(64)] }
    }

    pub(crate) fn group_count(&self) -> usize {
        self.groups.len()
    }

    #[inline]
    pub(crate) fn add(&mut self, tile: Tile, fingerprints: u64) {
        for fingerprint in members(fingerprints) {
            self.groups[tile.index() / 64][fingerprint] |= 1 << (tile.index() % 64);
        }
    }

    /// The tiles of one group that watch any of `fingerprints`, which they then watch no more.
    #[inline]
    pub(crate) fn take(
        &mut self,
        group: usize,
        fingerprints: u64,
    ) -> impl Iterator<Item = Tile> + use<> {
        let mut tiles = 0;
        for fingerprint in members(fingerprints) {
            tiles |= std::mem::take(&mut self.groups[group][fingerprint]);
        }
        members(tiles).map(move |bit| Tile((64 * group + bit) as u16))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take_all(watchers: &mut Watchers, fingerprints: u64) -> Vec<u16> {
        let groups = 0..watchers.group_count();
        groups.flat_map(|group| watchers.take(group, fingerprints)).map(|tile| tile.0).collect()
    }

    #[test]
    fn a_tile_is_woken_once_by_each_fingerprint_that_it_watches() {
        let mut watchers = Watchers::new(130);
        watchers.add(Tile(3), 0b011);
        watchers.add(Tile(129), 0b001);
        watchers.add(Tile(64), 1 << 63);
        assert_eq!(take_all(&mut watchers, 0b101), [3, 129]);
        assert!(take_all(&mut watchers, 0b101).is_empty());
        assert_eq!(take_all(&mut watchers, u64::MAX), [3, 64]);
    }
}
