//! The things that move by themselves: fire, blizzards, guards, cameras.
//!
//! They take no notice of the walker, so where they are follows from the time alone, and they stay
//! out of the state. They are lifted off the grid, which keeps the ground that they started on.
//!
//! In one turn the walker moves first, and cannot enter a cell that holds a solid thing. Then the
//! things move. The walker dies if it now shares its cell with one, is watched, or has swapped
//! cells with one that does not allow that.
//!
//! Each question takes constant time for each kind of thing that spreads or drifts, and time in
//! proportion to the visits that other things pay to the cell in one period.

mod actors;
mod behavior;
mod drift;
mod spread;
mod terrain;

use actors::Actors;
pub(crate) use behavior::{Behavior, Gaze, Motion};
pub(crate) use drift::Drift;
pub(crate) use spread::Spread;
use terrain::{Presence, Terrain, cells_where};

use super::Legend;
use crate::error::Error;
use crate::model::{Clock, Direction, Grid, Position, Tile, Topology};

/// One thing at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Thing {
    pub(crate) tile: Tile,
    pub(crate) cell: Position,
    pub(crate) heading: Option<Direction>,
}

pub(crate) struct Schedule {
    pub(crate) clock: Clock,
    pub(crate) spreads: Vec<Spread>,
    pub(crate) drifts: Vec<Drift>,
    actors: Actors,
    terrain: Terrain,
}

impl Schedule {
    /// Lifts the things off `grid`. It returns `None` if there are none.
    pub(super) fn lift(
        legend: &Legend,
        grid: &mut Grid,
        topology: &Topology,
    ) -> Result<Option<Self>, Error> {
        let mut kinds = Vec::new();
        for (tile, info) in legend.bound() {
            let Some(behavior) = &info.behavior else { continue };
            let cells = grid.find(tile);
            if !behavior.is_fixture() {
                for &cell in &cells {
                    grid.set(cell, legend.left_by(tile));
                }
            }
            if !cells.is_empty() {
                kinds.push((tile, behavior, cells));
            }
        }
        if kinds.is_empty() {
            return Ok(None);
        }

        let terrain = Terrain::new(legend, grid, topology);
        let mut spreads = Vec::new();
        let mut drifts = Vec::new();
        let mut actors = Actors::default();
        let mut clock = Clock::STOPPED;
        for (tile, behavior, cells) in kinds {
            let own = match behavior.motion {
                Motion::Spreads { ref over, ref by } => {
                    let barred = cells_where(legend, grid, |tile| !over.contains(&tile));
                    let spread = Spread::new(tile, behavior, &terrain, &cells, by, barred);
                    let clock = spread.clock();
                    spreads.push(spread);
                    clock
                }
                Motion::Drifts { direction, wraps } => {
                    let drift = Drift::new(tile, behavior, &terrain, cells, direction, wraps);
                    let clock = drift.clock();
                    drifts.push(drift);
                    clock
                }
                _ => actors.add(tile, behavior, &terrain, &cells),
            };
            clock = clock.join(own?)?;
        }
        Ok(Some(Self { clock, spreads, drifts, actors, terrain }))
    }

    /// Whether all things spread, so that a cell only ever gets worse.
    pub(crate) fn only_spreads(&self) -> bool {
        self.drifts.is_empty() && !self.has_actors()
    }

    /// Whether anything patrols, blinks or watches.
    pub(crate) fn has_actors(&self) -> bool {
        !self.actors.is_empty()
    }

    /// The starting cell of a thing whose patrol runs into a wall, if there is one.
    pub(crate) fn obstructed_patrol(&self) -> Option<Position> {
        self.actors.obstructed
    }

    /// Whether a walker who moves at `time` cannot enter `cell`.
    #[inline]
    pub(crate) fn blocks(&self, time: u32, cell: Position) -> bool {
        self.presence(time, cell).contains(Presence::SOLID)
    }

    /// Whether a walker dies who is in `cell` at `time`, or passes over it in the move of that time.
    #[inline]
    pub(crate) fn is_deadly(&self, time: u32, cell: Position) -> bool {
        !self.presence(time, cell).is_empty()
    }

    /// Whether a walker who moves at `time` from one place to another dies as the things move.
    pub(crate) fn kills(&self, time: u32, from: Position, to: Position) -> bool {
        if self.is_deadly(time + 1, to) {
            return true;
        }
        let can_swap = from != to && to != Position::OUTSIDE;
        can_swap
            && (self.actors.goes(time, to, from)
                || self.drifts.iter().any(|drift| drift.goes(&self.terrain, time, to, from)))
    }

    /// Every thing that is on the map at `time` and does not spread, fixtures included.
    pub(crate) fn things_at(&self, time: u32) -> Vec<Thing> {
        let mut things = Vec::new();
        for drift in &self.drifts {
            let heading = Some(drift.direction);
            let cells = drift.cells_at(&self.terrain, time);
            things.extend(cells.map(|cell| Thing { tile: drift.tile, cell, heading }));
        }
        self.actors
            .for_each_at(time, |tile, cell, heading| things.push(Thing { tile, cell, heading }));
        things
    }

    /// The tile of each thing, or of each kind of thing that spreads or drifts.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Tile> {
        let spreads = self.spreads.iter().map(|spread| spread.tile);
        spreads.chain(self.drifts.iter().map(|drift| drift.tile)).chain(self.actors.tiles())
    }

    /// The cells that are watched at `time`, in reading order.
    pub(crate) fn watched_at(&self, time: u32) -> Vec<Position> {
        self.actors.watched_at(&self.terrain, time)
    }

    fn presence(&self, time: u32, cell: Position) -> Presence {
        if cell == Position::OUTSIDE {
            return Presence::empty();
        }
        let place = self.terrain.index(cell);
        let mut presence = self.actors.presence(time, cell);
        for spread in self.spreads.iter().filter(|spread| spread.arrival[place] <= time) {
            presence |= Presence::of_body(spread.is_solid);
        }
        for drift in self.drifts.iter().filter(|drift| drift.covers(&self.terrain, time, cell)) {
            presence |= Presence::of_body(drift.is_solid);
        }
        presence
    }
}
