//! Which shut tiles wait for which items.

use crate::bits::members;
use crate::model::Tile;

/// For each bit of the items' fingerprints, the tiles to ask again when such an item changes.
#[derive(Clone)]
pub(super) struct Watchers {
    /// How many words hold a bit for each tile.
    words: usize,
    /// By bit of the fingerprint, then by tile.
    tiles: Vec<u64>,
}

impl Watchers {
    pub(super) fn new(tiles: usize) -> Self {
        let words = tiles.div_ceil(64);
        Self { words, tiles: vec![0; 64 * words] }
    }

    #[inline]
    pub(super) fn add(&mut self, tile: Tile, fingerprints: u64) {
        for bit in members(fingerprints) {
            self.tiles[bit * self.words + tile.index() / 64] |= 1 << (tile.index() % 64);
        }
    }

    /// The groups of 64 tiles that [`Self::take`] knows.
    pub(super) fn groups(&self) -> usize {
        self.words
    }

    /// Removes the tiles of one group that wait for any of `fingerprints`.
    #[inline]
    pub(super) fn take(
        &mut self,
        group: usize,
        fingerprints: u64,
    ) -> impl Iterator<Item = Tile> + use<> {
        let take = |all, bit| all | std::mem::take(&mut self.tiles[bit * self.words + group]);
        members(members(fingerprints).fold(0, take))
            .map(move |place| Tile((64 * group + place) as u16))
    }
}
