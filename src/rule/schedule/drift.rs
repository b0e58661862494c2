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
        let mut lanes = vec![LanePlace::default(); terrain.area()];
        let mut stride = 0;
        let mut lane = Vec::new();
        for head in
            (0..terrain.area() as u32).map(|place| terrain.topology.position(PlaceId(place)))
        {
            if terrain.is_wall(head) || terrain.ahead(head, direction.reversed()).is_some() {
                continue;
            }
            lane.clear();
            lane.push(terrain.index(head));
            lane.extend(terrain.lane(head, direction).map(|cell| terrain.index(cell)));
            for (offset, &index) in (0..).zip(&lane) {
                lanes[index] = LanePlace { offset, length: lane.len() as u32 };
            }
            if let [first, second, ..] = lane[..] {
                stride = second as i64 - first as i64;
            }
        }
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
