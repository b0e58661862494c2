//! Which keys a win depends on, learnt by trying the level without each.

use super::explore::explore;
use super::level::CheckedLevel;
use super::reachability::Reachability;
use super::reduced::RegionMap;
use super::report::{Key, Report};
use super::search::Query;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{IndexMap, IndexSet};
use crate::graph::Walk;
use crate::model::{Fate, Position, Route, Tile};
use crate::rule::{Properties, Role};
use crate::ruleset::Level;
use crate::search::{Solver, Status};

/// Each kind of key, not yet judged.
pub(super) fn listed(checked: &CheckedLevel) -> Vec<Key> {
    // A key may share its cell with a wall or a door on one side, which stays when it is taken.
    let is_key = |&tile: &Tile| {
        let info = checked.info(tile);
        let is_beside_border = !info.description.sides.is_empty()
            && info.under.is_some_and(|under| checked.needs(under) == checked.needs(tile))
            && checked.gifts(tile).iter().any(|&(item, _)| item.is_kept_key());
        checked.role(tile) == Role::Key || is_beside_border
    };
    let mut cells = IndexMap::<String, Vec<Position>>::default();
    for tile in checked.tiles().filter(is_key) {
        let info = checked.info(tile);
        let items: IndexSet<&str> =
            checked.gifts(tile).iter().map(|&(item, _)| checked.name(item)).collect();
        let name = match items.len() {
            0 => info.name.clone(),
            2.. if info.glyph().is_some() => info.name.clone(),
            _ => Vec::from_iter(items).join(" + "),
        };
        // A key that is taken by starting on it is part of what the player begins with.
        for &cell in checked.level.board.cells_of(tile) {
            if checked.level.start.changes.get(cell).is_none() {
                cells.entry(name.clone()).or_default().push(cell);
            }
        }
    }
    cells.into_iter().map(|(name, cells)| Key { name, cells, required: None }).collect()
}

/// A level that can be won, with what its search has found.
pub(super) struct Judge<'a> {
    pub(super) checked: &'a CheckedLevel<'a>,
    pub(super) reach: &'a Reachability,
    pub(super) map: Option<&'a RegionMap>,
    pub(super) solver: &'a Solver,
    /// The best answer, if the goal asks for the most of something.
    pub(super) amount: Option<u64>,
}

impl Judge<'_> {
    /// Fills in whether each key of `report` is required.
    pub(super) fn fill_in(
        &self,
        report: &mut Report,
        meter: &mut Meter,
    ) -> Result<(), OutOfBudget> {
        for key in &mut report.keys {
            meter.check(0)?;
            key.required = Some(if key.cells.iter().all(|&cell| self.is_idle(cell)) {
                false
            } else if self.checked.needs_solver() {
                let answer = best_answer(self.solver, &without(self.checked.level, key))?;
                answer.is_none() || answer < self.amount
            } else {
                !self.is_solvable_without(key, report.route.as_ref(), meter)?
            });
        }
        Ok(())
    }

    /// Whether no route enters the pickup at `cell`, and no other cell could tell it from floor.
    fn is_idle(&self, cell: Position) -> bool {
        self.checked.profile.shared.contains(Properties::LOCAL)
            && self.checked.promises(self.checked.tile_at(cell), Properties::PICKUP)
            && !self.reach.has_reached(cell)
    }

    /// The bound or the known `route` mostly settles this, and only else does it take a search.
    fn is_solvable_without(
        &self,
        key: &Key,
        route: Option<&Route>,
        meter: &mut Meter,
    ) -> Result<bool, OutOfBudget> {
        let mut tiles: Vec<Tile> =
            key.cells.iter().map(|&cell| self.checked.tile_at(cell)).collect();
        tiles.dedup();
        if self.map.is_some_and(|map| map.is_hopeless_without(&tiles)) {
            return Ok(false);
        }
        let level = without(self.checked.level, key);
        let mut walk = Walk::new(&level);
        for &next in route.map_or(&[][..], Route::moves) {
            if walk.step(next).is_err() {
                break;
            }
        }
        if walk.state().fate() == Fate::Won {
            return Ok(true);
        }
        explore(&CheckedLevel::new(&level), Query::WIN, meter).verdict()
    }
}

/// The lowest cost or the highest count; `None` if there is no win.
pub(super) fn best_answer(solver: &Solver, level: &Level) -> Result<Option<u64>, OutOfBudget> {
    let solution = solver.solve(level);
    match solution.status {
        Status::Solved => Ok(Some(solution.achieved(level).unwrap_or(0))),
        Status::Unsolvable => Ok(None),
        Status::Unknown(cause) => Err(cause),
    }
}

/// `level` with what lies under `key` in its place, and the same goal.
fn without(level: &Level, key: &Key) -> Level {
    let mut start = level.start.clone();
    for &cell in &key.cells {
        let tile = level.grid().tile(level.grid().index(cell));
        start.changes.set(cell, Some(level.legend().left_by(tile)));
    }
    level.resumed(&start, 0)
}
