//! The map as the things of a schedule see it: as it is at the start, and with closed edges.

use fixedbitset::FixedBitSet;

use crate::model::{Direction, Grid, Position, Topology};
use crate::rule::{Legend, Properties, Role};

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

pub(super) struct Terrain {
    pub(super) topology: Topology,
    walls: FixedBitSet,
    /// The cells through which nothing is seen.
    opaque: FixedBitSet,
}

impl Terrain {
    pub(super) fn new(legend: &Legend, grid: &Grid, topology: &Topology) -> Self {
        let mut walls = FixedBitSet::with_capacity(grid.area());
        let mut opaque = walls.clone();
        for index in 0..grid.area() {
            let info = legend.tile(grid.tile(index));
            let is_wall = info.properties.contains(Properties::WALL);
            walls.set(index, is_wall);
            opaque
                .set(index, is_wall || matches!(info.role, Role::Door | Role::Gate | Role::Block));
        }
        Self { topology: topology.closed(), walls, opaque }
    }

    pub(super) fn area(&self) -> usize {
        self.walls.len()
    }

    #[inline]
    pub(super) fn index(&self, cell: Position) -> usize {
        self.topology.place(cell).index()
    }

    pub(super) fn is_wall(&self, cell: Position) -> bool {
        self.walls[self.index(cell)]
    }

    /// The cell one step on, unless that is a wall or off the map.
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
