//! Dijkstra's search over the product of the map and a lazily built automaton of the rules.
//!
//! A local handler's answer depends on its tile, the move and the inventory, and never on the
//! place. So the handlers are asked once, and their answers fill a table ([`automaton`]). A state
//! is then a *visit*: a cell, and a node of the automaton. Each move of a visit is an *attempt*: a
//! cell to enter, and the row of the table that says what comes of it.
//!
//! The search marks attempts, not visits. Visits are taken in order of cost, so the first time that
//! an attempt is made is also the cheapest, whatever the steps cost. A repeated attempt, or one
//! whose row is dominated by that of an earlier attempt on the cell, can find nothing better and is
//! dropped. The invariant is that for each state that can be reached at some cost, a visit that
//! dominates it is taken at no higher cost. Marks only ever spare work, so it also holds if they
//! are forgotten.
//!
//! Each attempt is followed at most once, so the time is O(cells × rows × moves), and the marks
//! take at most a byte for each cell and row. The search starts [`by_cell`], and goes on
//! [`by_patch`] if the front turns out to be wide. Where things drift, arriving earlier can hurt,
//! and it goes [`by_turn`] instead.

mod automaton;
mod by_cell;
mod by_patch;
mod by_turn;
mod class_grid;
mod frame;
mod frontier;
mod history;
mod layers;
mod patch;
mod spreading;
mod table;

use automaton::Automaton;
use by_cell::CellSearch;
use class_grid::{ClassGrid, changing_cell_count};
use frame::Frame;
use frontier::{Ending, Frontier};

use super::{Found, Job, Stop};
use crate::budget::Meter;
use crate::rule::{Properties, Schedule};
use crate::ruleset::Mechanics;

/// The mechanics under which a state is one cell and one layer.
pub(super) const SUPPORTED: Mechanics = Mechanics::LOWEST_COST
    .union(Mechanics::WRAPAROUND)
    .union(Mechanics::MOVE_LIMIT)
    .union(Mechanics::ONE_WAY_MOVES)
    .union(Mechanics::CARRY_LIMIT)
    .union(Mechanics::GOAL_OUTSIDE)
    .union(Mechanics::FLOORS)
    .union(Mechanics::MOVE_RULES)
    .union(Mechanics::BOTH_CELLS)
    .union(Mechanics::WAITING)
    .union(Mechanics::HEADING)
    .union(Mechanics::CLOCK)
    .union(Mechanics::SCHEDULE);

/// The pairs of those that it does not support together.
const CONFLICTS: [(Mechanics, Mechanics, &str); 3] = [
    (Mechanics::GOAL_OUTSIDE, Mechanics::FLOORS, "only one of several floors can be left"),
    (Mechanics::SCHEDULE, Mechanics::CLOCK, "things move, and the rules also read the time"),
    (Mechanics::SCHEDULE, Mechanics::WRAPAROUND, "things move on a map that wraps round"),
];

/// Each cell that can change may double the number of layers.
const MAX_CHANGING_CELLS: usize = 12;

/// With more pairs of a cell and an arrangement of the changing cells, a search that is guided
/// toward the goal is the better bet.
const MAX_ARRANGED_CELLS: u64 = 1 << 26;

pub(super) fn accepts(job: &Job) -> Result<(), Stop> {
    for (one, other, reason) in CONFLICTS {
        Job::require(!job.mechanics.contains(one | other), reason)?;
    }
    let has_stairs =
        job.mechanics.contains(Mechanics::FLOORS) && job.level.legend().moves.needs_stairs;
    Job::require(!has_stairs, "floors are joined by stairs")?;
    job.require_all(Properties::LOCAL)?;
    // On a map that wraps round, one step could leave and enter the same cell.
    let most_changing =
        if job.mechanics.contains(Mechanics::WRAPAROUND) { 0 } else { MAX_CHANGING_CELLS };
    if changing_cell_count(job) > most_changing {
        job.require_all(Properties::STAYS)?;
    }
    if let Some(schedule) = drifting_schedule(job) {
        by_turn::accepts(job, schedule)?;
    }
    ClassGrid::fits(job)
}

pub(super) fn volunteers(job: &Job) -> Result<(), Stop> {
    let changing = changing_cell_count(job);
    let is_small = (job.level.grid().area() as u64) << changing <= MAX_ARRANGED_CELLS;
    // For a yes or a no, the general strategy takes whole regions at once.
    if changing > 0 && !(is_small && job.mechanics.contains(Mechanics::LOWEST_COST)) {
        job.require_all(Properties::STAYS)?;
    }
    Ok(())
}

/// The level's schedule, if it has things that do not spread.
fn drifting_schedule<'a>(job: &Job<'a>) -> Option<&'a Schedule> {
    job.level.board.schedule.as_deref().filter(|schedule| !schedule.only_spreads())
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    let frame = Frame::new(job.level);
    meter.check(frame.area())?;
    let grid = ClassGrid::new(job, frame);
    let automaton = Automaton::new(job, &grid);
    if let Some(schedule) = drifting_schedule(job) {
        return by_turn::search(job, schedule, automaton, meter);
    }
    let mut frontier = Frontier::new(automaton, job.wants_route);
    let mut cell_search = CellSearch::new(&frontier);
    let mut ending = cell_search.run(&mut frontier, meter)?;
    if let Ending::HandsOver = ending {
        ending = by_patch::run(&mut frontier, cell_search.bytes(), meter)?;
    }
    if let Ending::HandsOver = ending {
        ending = cell_search.run(&mut frontier, meter)?;
    }
    let Ending::Won(win) = ending else { return Ok(Found::Unsolvable) };
    drop(cell_search);
    let cost = frontier.queue.cost();
    let route = frontier.history.map(|history| history.route(&frontier.automaton, win, cost));
    Ok(Found::Solved(cost, route))
}
