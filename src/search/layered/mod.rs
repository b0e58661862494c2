//! A search of the grid with one layer for each inventory.
//!
//! A local handler's answer depends on its tile, the direction and the inventory, never on the
//! place. So inventories get small ids, each answer is asked for once and kept in a table, as a
//! lazy DFA does. The search itself keeps one visited bit for each cell and layer, and moves its front
//! 16 x 16 cells at a time.

mod automaton;
mod boards;
mod bulk;
mod front;
mod patch;
mod plan;
mod reach;
mod visited;
mod wave;

use plan::Plan;
use wave::{End, Pace, Wave};

use super::{Found, Job, Stop};
use crate::budget::Meter;
use crate::rule::Properties;
use crate::ruleset::Mechanics;

/// The mechanics under which a state is one cell and one inventory.
pub(super) const SUPPORTED: Mechanics = Mechanics::LOWEST_COST
    .union(Mechanics::WRAPAROUND)
    .union(Mechanics::MOVE_LIMIT)
    .union(Mechanics::ONE_WAY_MOVES)
    .union(Mechanics::CARRY_LIMIT);

pub(super) fn accepts(job: &Job) -> Result<(), Stop> {
    job.require_all(Properties::LOCAL | Properties::STAYS)?;
    if job.profile().tiles.len() > Plan::MAX_TILES {
        return Err(Stop::Declined(format!(
            "the level has more than {} kinds of cell",
            Plan::MAX_TILES
        )));
    }
    Job::require(Plan::suits(job.level), "the map is too large, or too long and thin")
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    let plan = Plan::new(job);
    let mut pace = if job.wants_route { Pace::Tracing } else { Pace::Quick };
    loop {
        match Wave::new(job, &plan, pace, meter)?.run(meter)? {
            End::Done(outcome) => return Ok(outcome),
            End::MetFreeMove => pace = Pace::Careful,
        }
    }
}
