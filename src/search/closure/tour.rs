//! A route for an answer that the flood has proved.
//!
//! The walkers always go to the nearest cell that has something to give, or to the goal once they
//! hold what it needs. Nothing is ever lost, so no choice is wrong, and the tour ends with all that
//! the flood found. It is not the shortest route, which no goal of this strategy asks for.

use fixedbitset::FixedBitSet;

use super::FloodState;
use crate::budget::Meter;
use crate::model::{Move, PlaceId, Position, Route};
use crate::reach::{RoutePlanner, Terrain, TileClass};
use crate::ruleset::{Level, WinPlace};
use crate::search::{Job, Stop};

/// A route being planned.
struct Tour<'a> {
    level: &'a Level,
    state: FloodState<'a>,
    walkers: Vec<Position>,
    /// The cells at which a leg has ended, by their index in the grid.
    entered: FixedBitSet,
    moves: Vec<Move>,
}

/// Plans a route that collects `total`, or that wins.
pub(super) fn plan(job: &Job, total: u64, meter: &mut Meter) -> Result<Route, Stop> {
    let level = job.level;
    let grid = level.grid();
    let table_bytes = RoutePlanner::bytes_for(level.topology()).saturating_add(grid.area() / 8);
    meter.check(table_bytes)?;
    let mut planner = RoutePlanner::new(level.topology());
    let mut tour = Tour {
        level,
        state: FloodState::at_start(job)?,
        walkers: level.start.walkers.to_vec(),
        entered: FixedBitSet::with_capacity(grid.area()),
        moves: Vec::new(),
    };
    loop {
        let has_items = level.goal.has_required_items(tour.state.inventory());
        if has_items && tour.is_complete(total) {
            return Ok(tour.moves.into_iter().collect());
        }
        let Some(leg) = planner.nearest(&tour.walkers, tour.terrain(has_items)) else {
            let reason = "a handler does not keep the properties that it declares";
            return Err(Stop::Declined(reason.into()));
        };
        tour.moves.extend(leg.moves());
        tour.walkers[leg.walker] = leg.end;
        let index = grid.index(leg.end);
        if !tour.entered.put(index) {
            tour.state.enter(grid.tile(index))?;
        }
        meter.check(table_bytes + size_of::<Move>() * tour.moves.len())?;
    }
}

impl Tour<'_> {
    /// Whether the route may end here, given that the items which the goal needs are held.
    fn is_complete(&self, total: u64) -> bool {
        match self.level.goal.place {
            WinPlace::NoWin => self.state.total(&self.level.goal) == total,
            WinPlace::Anywhere => true,
            WinPlace::Cell(goal) => self.walkers.contains(&goal),
            // Only entering an exit wins, so a walker who has been standing on one does not count.
            WinPlace::Exit => self.moves.last().is_some_and(|last| {
                let tile = self.level.grid().get(self.walkers[last.walker]);
                tile.is_some_and(|tile| self.state.class(tile).contains(TileClass::EXIT))
            }),
        }
    }

    /// What a cell is to the next leg. The goal is a target only if the walkers have its items.
    #[inline(always)]
    fn terrain(&self, has_items: bool) -> impl Fn(PlaceId) -> Terrain {
        let goal = &self.level.goal;
        let goal_cell =
            goal.cell().filter(|_| has_items).map(|cell| self.level.topology().place(cell));
        let wants_exit = has_items && matches!(goal.place, WinPlace::Exit);
        #[inline(always)]
        move |cell| {
            let class = self.state.class(self.level.grid().tile(cell.index()));
            let gives = class.intersects(TileClass::GIFT | TileClass::MARKED)
                && !self.entered[cell.index()];
            let is_goal =
                (wants_exit & class.contains(TileClass::EXIT)) | (Some(cell) == goal_cell);
            // Whether a cell is open cannot be predicted, so this is a look-up and not a branch.
            let kind = usize::from(class.is_open()) << usize::from(gives | is_goal);
            [Terrain::Blocked, Terrain::Passable, Terrain::Target][kind]
        }
    }
}
