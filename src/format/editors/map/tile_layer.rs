//! The tiles of one layer, and the cells that they lie on.

use super::MapThing;
use crate::error::Error;
use crate::format::editors::geometry::{
    MapCell, MapPoint, MapRect, cell_at, first_middle, middles,
};

pub(in crate::format::editors) struct TileLayer {
    pub(in crate::format::editors) kinds: Vec<TileKind>,
    pub(in crate::format::editors) chunks: Vec<TileChunk>,
}

/// All the tiles of one layer that are alike.
pub(in crate::format::editors) struct TileKind {
    pub(in crate::format::editors) thing: MapThing,
    pub(in crate::format::editors) count: usize,
    /// The cell of the first of them.
    pub(in crate::format::editors) first: MapCell,
}

/// A rectangle of tiles.
pub(in crate::format::editors) struct TileChunk {
    pub(in crate::format::editors) corner: MapPoint,
    /// How many cells wide a tile is.
    pub(in crate::format::editors) scale: f64,
    pub(in crate::format::editors) width: usize,
    /// In reading order: 0 for no tile, or else 1 more than an index of the layer's kinds.
    pub(in crate::format::editors) tiles: Vec<u32>,
}

impl TileLayer {
    /// Renumbers the editor's own ids in `chunks`, of which 0 is no tile, and asks what each is.
    pub(in crate::format::editors) fn new(
        mut chunks: Vec<TileChunk>,
        mut thing_of: impl FnMut(u32) -> Result<MapThing, Error>,
    ) -> Result<Self, Error> {
        let mut numbers = foldhash::HashMap::<u32, u32>::default();
        let mut kinds: Vec<TileKind> = Vec::new();
        for TileChunk { corner, scale, width, tiles } in &mut chunks {
            let first_cell = |from: f64, tiles: usize| first_middle(from + tiles as f64 * *scale);
            let mut index = 0;
            for run in tiles.chunk_by_mut(u32::eq) {
                if run[0] != 0 {
                    let number = *numbers.entry(run[0]).or_insert(kinds.len() as u32 + 1);
                    if number as usize > kinds.len() {
                        let x = first_cell(corner.0, index % *width);
                        let y = first_cell(corner.1, index / *width);
                        kinds.push(TileKind { thing: thing_of(run[0])?, count: 0, first: (x, y) });
                    }
                    kinds[number as usize - 1].count += run.len();
                    run.fill(number);
                }
                index += run.len();
            }
        }
        Ok(Self { kinds, chunks })
    }
}

impl TileChunk {
    fn height(&self) -> usize {
        self.tiles.len().checked_div(self.width).unwrap_or(0)
    }

    /// The cells of `room` whose middles it may hold.
    pub(in crate::format::editors) fn area(&self, room: &MapRect) -> MapRect {
        // This is a cell too wide on each side, as rounding is left to `each_tile`.
        let span =
            |from: f64, tiles: usize| middles(from - 1.0, from + 1.0 + tiles as f64 * self.scale);
        MapRect { x: span(self.corner.0, self.width), y: span(self.corner.1, self.height()) }
            .within(room)
    }

    /// Calls `visit` with each cell of `room` that has a tile at its middle, and that tile's kind.
    pub(in crate::format::editors) fn each_tile(
        &self,
        room: &MapRect,
        mut visit: impl FnMut(MapCell, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let source = |cell: i64, from: f64, tiles: usize| {
            let index = usize::try_from(cell_at((cell as f64 + 0.5 - from) / self.scale)).ok();
            index.filter(|&index| index < tiles).map(|index| (cell, index))
        };
        let MapRect { x, y } = self.area(room);
        let columns: Vec<(i64, usize)> =
            x.filter_map(|x| source(x, self.corner.0, self.width)).collect();
        for (y, row) in y.filter_map(|y| source(y, self.corner.1, self.height())) {
            for &(x, column) in &columns {
                if let Some(kind) = self.tiles[row * self.width + column].checked_sub(1) {
                    visit((x, y), kind as usize)?;
                }
            }
        }
        Ok(())
    }
}
