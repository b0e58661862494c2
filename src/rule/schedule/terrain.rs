//! The map as the things of a schedule see it: as it is at the start, and with closed edges.

use fixedbitset::FixedBitSet;

use crate::model::{Cells, Direction, Grid, Position, Tile, Topology};
use crate::rule::{Legend, Properties, Role};
use crate::simd::{ByteClassifier, Vectors};

bitflags::bitflags! {
    /// What things do to a cell at one time.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Presence: u8 {
        /// It cannot be entered, and kills a walker who is in it.
        const SOLID = 1;
        const DEADLY = 2;
    }
}

impl Presence {
    pub(super) fn of_body(is_solid: bool) -> Self {
        if is_solid { Self::SOLID } else { Self::DEADLY }
    }
}

/// The cells whose tile passes `test`, by their index in reading order.
pub(super) fn cells_where(
    legend: &Legend,
    grid: &Grid,
    test: impl Fn(Tile) -> bool,
) -> FixedBitSet {
    let mut classifier = ByteClassifier::new(legend.tiles.len(), [1]);
    for (tile, _) in legend.bound() {
        classifier.set(tile.index(), test(tile).into());
    }
    match grid.cells() {
        Cells::Narrow(tiles) => classifier.places_in(tiles, Vectors::chosen()),
        Cells::Wide(tiles) => {
            let mut cells = FixedBitSet::with_capacity(tiles.len());
            cells.extend((0..tiles.len()).filter(|&cell| classifier.get(tiles[cell].into()) != 0));
            cells
        }
    }
}

pub(super) struct Terrain {
    pub(super) topology: Topology,
    pub(super) walls: FixedBitSet,
    /// The cells through which nothing is seen.
    opaque: FixedBitSet,
}

impl Terrain {
    pub(super) fn new(legend: &Legend, grid: &Grid, topology: &Topology) -> Self {
        let is_wall = |tile| legend.tile(tile).properties.contains(Properties::WALL);
        let is_shut =
            |tile| matches!(legend.tile(tile).role, Role::Door | Role::Gate | Role::Block);
        let walls = cells_where(legend, grid, is_wall);
        let opaque = cells_where(legend, grid, |tile| is_wall(tile) || is_shut(tile));
        Self { topology: topology.closed(), walls, opaque }
    }

    pub(super) fn area(&self) -> usize {
        self.walls.len()
    }

    #[inline]
    pub(super) fn index(&self, cell: Position) -> usize {
        self.topology.place(cell).index()
    }

    #[inline]
    pub(super) fn is_wall(&self, cell: Position) -> bool {
        self.walls[self.index(cell)]
    }

    /// The cell one step on, unless that is a wall or off the map.
    #[inline]
    pub(super) fn ahead(&self, cell: Position, direction: Direction) -> Option<Position> {
        self.topology.neighbor(cell, direction).filter(|&next| !self.is_wall(next))
    }

    /// The cells after `cell` that lie before the next wall or the edge.
    pub(super) fn lane(
        &self,
        cell: Position,
        direction: Direction,
    ) -> impl Iterator<Item = Position> {
        std::iter::successors(Some(cell), move |&cell| self.ahead(cell, direction)).skip(1)
    }

    /// The cells that can be seen from `cell`.
    pub(super) fn line_of_sight(
        &self,
        cell: Position,
        direction: Direction,
    ) -> impl Iterator<Item = Position> {
        self.lane(cell, direction).take_while(|&cell| !self.opaque[self.index(cell)])
    }
}
