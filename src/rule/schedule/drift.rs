//! Things that drift, such as blizzards.
//!
//! A *lane* is a straight line of cells between two walls or edges. All things of one kind move one
//! cell along their lanes each turn, so a cell is covered if the cell that many steps back was at
//! the start.

use fixedbitset::FixedBitSet;

use super::behavior::Behavior;
use super::terrain::Terrain;
use crate::error::Error;
use crate::model::{Clock, Direction, PlaceId, Position, Tile};

pub(crate) struct Drift {
    pub(crate) tile: Tile,
    pub(crate) is_solid: bool,
    pub(crate) swaps: bool,
    pub(crate) direction: Direction,
    /// Whether a thing at the end of its lane starts again from the other end, and does not vanish.
    pub(crate) wraps: bool,
    /// The cells that are covered at time 0, by their index in reading order.
    pub(crate) starts: FixedBitSet,
    /// For each cell in reading order, where it lies in its lane.
    pub(crate) lanes: Vec<LanePlace>,
    /// What one step adds to the index of a cell.
    pub(crate) stride: i64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct LanePlace {
    /// How many steps it lies from the start of the lane.
    pub(crate) offset: u32,
    /// The cells in the lane. It is 0 for a wall.
    pub(crate) length: u32,
}

/// Where each cell lies in its lane, and what a step in `direction` adds to a cell's index.
fn lanes(terrain: &Terrain, direction: Direction) -> (Vec<LanePlace>, i64) {
    let width = terrain.topology.width();
    let rows = direction.floors() * terrain.topology.floor_height() as i32 + direction.rows();
    let stride = i64::from(rows) * i64::from(width) + i64::from(direction.columns());
    // Until the lanes are measured, a length of 1 says that the cell has another ahead of it.
    let mut lanes = Vec::with_capacity(terrain.area());
    for row in 0..terrain.area() as u32 / width {
        lanes.extend((0..width).map(|column| {
            let cell = Position::new(row, column);
            let goes_on = !terrain.is_wall(cell) && terrain.ahead(cell, direction).is_some();
            LanePlace { offset: 0, length: goes_on.into() }
        }));
    }
    let count = lanes.len();
    let in_order = (0..count).map(|index| if stride > 0 { index } else { count - 1 - index });
    let ahead = |index: usize| index.wrapping_add_signed(stride as isize);
    for index in in_order.clone() {
        if lanes[index].length == 1 {
            lanes[ahead(index)].offset = lanes[index].offset + 1;
        }
    }
    for index in in_order.rev() {
        lanes[index].length = match lanes[index] {
            LanePlace { length: 1, .. } => lanes[ahead(index)].length,
            _ if terrain.walls[index] => 0,
            LanePlace { offset, .. } => offset + 1,
        };
    }
    (lanes, stride)
}

impl Drift {
    pub(super) fn new(
        tile: Tile,
        behavior: &Behavior,
        terrain: &Terrain,
        cells: Vec<Position>,
        direction: Direction,
        wraps: bool,
    ) -> Self {
        let mut starts = FixedBitSet::with_capacity(terrain.area());
        starts.extend(cells.into_iter().map(|cell| terrain.index(cell)));
        let (lanes, stride) = lanes(terrain, direction);
        let Behavior { is_solid, swaps, .. } = *behavior;
        Self { tile, is_solid, swaps, direction, wraps, starts, lanes, stride }
    }

    pub(super) fn clock(&self) -> Result<Clock, Error> {
        let mut clock = Clock::STOPPED;
        for LanePlace { offset, length } in self.starts.ones().map(|index| self.lanes[index]) {
            if !self.wraps {
                clock.lead_in = clock.lead_in.max(length - offset);
            } else if !clock.period.is_multiple_of(length.max(1)) {
                clock = clock.join(Clock::new(0, length.into())?)?;
            }
        }
        Ok(clock)
    }

    /// The index of the cell that lies `steps` on from that of `index`, if the lane has one.
    #[inline]
    fn moved(&self, index: usize, steps: i64) -> Option<usize> {
        let LanePlace { offset, length } = self.lanes[index];
        let mut target = i64::from(offset) + steps;
        if self.wraps && length > 0 {
            target = target.rem_euclid(length.into());
        }
        let moved = index as i64 + (target - i64::from(offset)) * self.stride;
        (0..i64::from(length)).contains(&target).then_some(moved as usize)
    }

    #[inline]
    pub(super) fn covers(&self, terrain: &Terrain, time: u32, cell: Position) -> bool {
        self.moved(terrain.index(cell), -i64::from(time)).is_some_and(|start| self.starts[start])
    }

    /// Whether a thing that allows no swap goes from one cell to another place after `time`.
    pub(super) fn goes(&self, terrain: &Terrain, time: u32, from: Position, to: Position) -> bool {
        !self.swaps
            && self.moved(terrain.index(from), 1) == Some(terrain.index(to))
            && self.covers(terrain, time, from)
    }

    pub(super) fn cells_at(&self, terrain: &Terrain, time: u32) -> impl Iterator<Item = Position> {
        let indices = self.starts.ones().filter_map(move |start| self.moved(start, time.into()));
        indices.map(|index| terrain.topology.position(PlaceId(index as u32)))
    }
}
