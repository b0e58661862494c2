//! The grids that can be cut into chunks.

use crate::model::{Cells, Direction, Tile};
use crate::ruleset::Level;

/// A plain rectangle of tiles, in reading order, with one byte for each.
#[derive(Clone, Copy)]
pub(crate) struct ByteGrid<'a> {
    pub(super) tiles: &'a [u8],
    pub(super) height: usize,
    pub(super) width: usize,
}

impl<'a> ByteGrid<'a> {
    /// The level's grid, if the flood of chunks can take it and is worth its memory.
    pub(crate) fn of(level: &'a Level) -> Option<Self> {
        let topology = level.topology();
        let rectangle = topology.as_plain_rectangle()?;
        let Cells::Narrow(tiles) = level.grid().cells() else { return None };
        let height = rectangle.height as usize;
        let width = rectangle.width as usize;
        // The chunks of a long, thin grid would lie mostly off the map.
        let is_thin = height.min(width) < 16 && tiles.len() > 1 << 16;
        let is_suited = Direction::are_orthogonal(topology.directions()) && !is_thin;
        is_suited.then_some(Self { tiles, height, width })
    }

    #[inline(always)]
    pub(super) fn tile(self, index: usize) -> Tile {
        Tile(self.tiles[index].into())
    }
}
