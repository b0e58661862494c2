//! One flood instead of a search.
//!
//! If holding more never hurts, nothing is ever lost and every move can be undone, then whatever
//! can be reached at all can be reached by one route. So the order of events does not matter: the
//! flood takes all that it touches, and a shut door waits until the inventory opens it.

mod cells;
mod ledger;
mod panels;
mod stock;
mod tour;
mod watchers;

use ledger::Ledger;

use super::{Found, Job, Stop};
use crate::budget::Meter;
use crate::rule::Properties;
use crate::ruleset::{Mechanics, WinPlace};

/// The mechanics under which the order of events does not matter.
pub(super) const SUPPORTED: Mechanics = Mechanics::MOST_ITEMS
    .union(Mechanics::SEVERAL_WALKERS)
    .union(Mechanics::OUTSIDE)
    .union(Mechanics::WRAPAROUND);

pub(super) fn accepts(job: &Job) -> Result<(), Stop> {
    if job.level.legend().is_simple {
        Ok(())
    } else {
        job.require_all(Properties::SIMPLE - Properties::STAYS)
    }
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    let (level, objective) = (job.level, &job.level.goal);
    let mut ledger = Ledger::open(job)?;
    let goal_cell = if let WinPlace::Cell(cell) = objective.place { Some(cell) } else { None };
    let reached_cell = match panels::cells_of(level) {
        Some(bytes) => panels::flood(level, bytes, &mut ledger, goal_cell, meter)?,
        None => cells::flood(level, &mut ledger, goal_cell, meter)?,
    };
    let is_there = match objective.place {
        WinPlace::NoWin | WinPlace::Anywhere => true,
        WinPlace::Exit => ledger.found_exit(),
        WinPlace::Cell(_) => reached_cell,
    };
    if !is_there || !objective.has_required_items(ledger.inventory()) {
        return Ok(Found::Unsolvable);
    }
    let route = job.wants_route.then(|| tour::plan(job, ledger.total(), meter)).transpose()?;
    Ok(Found::Solved(ledger.total(), route))
}
