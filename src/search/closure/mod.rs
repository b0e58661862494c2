//! One flood instead of a search.
//!
//! Suppose that holding more never hurts, that nothing is ever lost, and that every move can be
//! undone. Then a walker who has reached one cell can walk back and reach any other that was ever
//! in reach, so one route visits all the cells that any route visits. The order of events does not
//! matter, and there are no states to tell apart. A flood fill takes all that it touches, and a
//! shut door waits until the inventory opens it. What it ends with is the *closure* of the start.
//!
//! `FloodState` holds the inventory and knows which tiles it opens. `cells` floods any topology one
//! cell at a time, and `chunks` floods a plain rectangle one word at a time. `tour` finds a route
//! once the answer is known.

mod cells;
mod chunks;
mod flood_state;
mod tour;

use flood_state::FloodState;

use super::{Found, Job, Stop};
use crate::budget::Meter;
use crate::rule::Properties;
use crate::ruleset::{Mechanics, WinPlace};
use crate::simd::Vectors;

/// The mechanics under which the order of events does not matter.
pub(super) const SUPPORTED: Mechanics = Mechanics::MOST_ITEMS
    .union(Mechanics::MOST_KEYS)
    .union(Mechanics::SEVERAL_WALKERS)
    .union(Mechanics::OUTSIDE)
    .union(Mechanics::WRAPAROUND)
    .union(Mechanics::FLOORS);

pub(super) fn accepts(job: &Job) -> Result<(), Stop> {
    // A simple legend spares the pass over the grid that finds which tiles are present.
    if job.level.legend().is_simple {
        return Ok(());
    }
    // Cells may be taken. `FloodState` declines one that turns into anything but floor.
    job.require_all(Properties::SIMPLE - Properties::STAYS)
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    let level = job.level;
    let mut state = FloodState::at_start(job)?;
    let reached_goal_cell = match chunks::ByteGrid::of(level) {
        Some(grid) => chunks::flood(level, grid, Vectors::chosen(), &mut state, meter)?,
        None => cells::flood(level, &mut state, meter)?,
    };
    let reached_goal_place = match level.goal.place {
        WinPlace::NoWin | WinPlace::Anywhere => true,
        WinPlace::Exit => state.found_exit(),
        WinPlace::Cell(_) => reached_goal_cell,
    };
    if !reached_goal_place || !level.goal.has_required_items(state.inventory()) {
        return Ok(Found::Unsolvable);
    }
    let total = state.total(&level.goal);
    let route = if job.wants_route { Some(tour::plan(job, total, meter)?) } else { None };
    Ok(Found::Solved(total, route))
}

#[cfg(test)]
mod tests {
    use crate::graph::Walk;
    use crate::model::Position;
    use crate::ruleset::{Level, Registry};
    use crate::search::{Solver, Strategy};

    /// One row on each floor, with the walker at the left of the first.
    fn tower(directions: u32, floors: &[&str]) -> Level {
        let rules = format!(
            "format = 1
            name = 'tower'
            start = 'top-left'
            goal.answer = 'keys'
            movement.directions = {directions}
            [cells]
            '#' = 'wall'
            '.' = 'empty'
            'H' = 'stairs'
            'a-e' = 'key'
            'A-E' = 'door'"
        );
        let rules = Registry::builtin().parse(&rules).unwrap();
        let mut builder = rules.level_builder(floors.len() as u32, floors[0].len() as u32).unwrap();
        for (row, glyphs) in (0..).zip(floors) {
            for (column, glyph) in (0..).zip(glyphs.chars()) {
                let tile = rules.tile(&glyph.to_string()).unwrap();
                builder.set(Position::new(row, column), tile);
            }
        }
        builder.floors(floors.len() as u32);
        builder.build().unwrap()
    }

    /// The answer, which the route must come to as well.
    fn most_keys(level: &Level) -> u64 {
        let solution = Solver::new().with_route(true).solve_by(Strategy::Closure, level).unwrap();
        let mut walk = Walk::new(level);
        for &step in solution.route.as_ref().unwrap().moves() {
            walk.step(step).unwrap();
        }
        let keys = walk.state().inventory().keys().len() as u64;
        assert_eq!(solution.number(), Some(keys));
        keys
    }

    #[test]
    fn keys_are_fetched_from_one_floor_for_doors_on_another() {
        let floors = [".HAb#d", "aHBc.#", "#####e"];
        // Stairs join the first two floors, and nothing leads to `d` or `e`.
        assert_eq!(most_keys(&tower(4, &floors)), 3);
        // Rows of different floors adjoin in the grid, but not on the map.
        assert_eq!(most_keys(&tower(4, &["..Ab", "aHBc"])), 0);
        assert_eq!(most_keys(&tower(6, &["..Ab", "a#Dc", "##d#"])), 3);
    }
}
