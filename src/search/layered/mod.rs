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
//! [`by_patch`] if the front turns out to be wide.

mod automaton;
mod by_cell;
mod by_patch;
mod class_grid;
mod frontier;
mod history;
mod layers;
mod table;

use automaton::Automaton;
use by_cell::CellSearch;
use class_grid::ClassGrid;
use frontier::{Ending, Frontier};
use history::History;

use super::{Found, Job, Stop};
use crate::budget::Meter;
use crate::rule::Properties;
use crate::ruleset::Mechanics;

/// The mechanics under which a state is one cell and one layer.
pub(super) const SUPPORTED: Mechanics = Mechanics::LOWEST_COST
    .union(Mechanics::WRAPAROUND)
    .union(Mechanics::MOVE_LIMIT)
    .union(Mechanics::ONE_WAY_MOVES)
    .union(Mechanics::CARRY_LIMIT);

pub(super) fn accepts(job: &Job) -> Result<(), Stop> {
    job.require_all(Properties::LOCAL | Properties::STAYS)?;
    ClassGrid::fits(job)
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    meter.check(ClassGrid::bytes(job.level))?;
    let grid = ClassGrid::new(job);
    let mut frontier = Frontier::new(Automaton::new(job, &grid));
    let history = job.wants_route.then(|| History::new(grid.classes.len()));
    let mut cell_search = CellSearch::new(&frontier, history);
    let mut ending = cell_search.run(&mut frontier, meter)?;
    if let Ending::HandsOver = ending {
        ending = by_patch::run(&mut frontier, cell_search.bytes(), meter)?;
    }
    if let Ending::HandsOver = ending {
        ending = cell_search.run(&mut frontier, meter)?;
    }
    let Ending::Won = ending else { return Ok(Found::Unsolvable) };
    let route = |history: History| history.route(&frontier.automaton, frontier.start);
    Ok(Found::Solved(frontier.queue.cost(), cell_search.history.map(route)))
}
