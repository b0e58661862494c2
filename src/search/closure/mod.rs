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
use crate::graph::Meter;
use crate::rule::Properties;
use crate::ruleset::Place;

pub(super) fn accepts(job: &Job) -> Result<(), Stop> {
    let (level, rules) = (job.level, &*job.level.rules.0);
    job.require_walking()?;
    let asks_only_count = level.objective.most.is_some() && level.objective.place == Place::Nowhere;
    Job::require(asks_only_count || rules.aim.yes_no, "the goal is not just a count, or yes or no")?;
    Job::require(level.limit.is_none(), "there is a limit on moves")?;
    let directions = rules.movement.directions();
    Job::require(directions.iter().all(|way| directions.contains(&way.reversed())), "some moves cannot be undone")?;
    if rules.legend.is_simple { Ok(()) } else { job.require_all(Properties::SIMPLE - Properties::STAYS) }
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    let (level, objective) = (job.level, &job.level.objective);
    let mut ledger = Ledger::open(job)?;
    let goal_cell = if let Place::Cell(cell) = objective.place { Some(cell) } else { None };
    let reached_cell = match panels::cells_of(level) {
        Some(bytes) => panels::flood(level, bytes, &mut ledger, goal_cell, meter)?,
        None => cells::flood(level, &mut ledger, goal_cell, meter)?,
    };
    let is_there = match objective.place {
        Place::Nowhere | Place::Anywhere => true,
        Place::Exit => ledger.found_exit(),
        Place::Cell(_) => reached_cell,
    };
    if !is_there || !objective.is_content_with(ledger.inventory()) {
        return Ok(Found::Unsolvable);
    }
    let route = job.wants_route.then(|| tour::plan(job, ledger.total(), meter)).transpose()?;
    Ok(Found::Solved(ledger.total(), route))
}
