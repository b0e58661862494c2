//! The strategies that search the state graph itself, and so accept everything.
//!
//! `plain` visits every state in order of cost, and is the reference for all other strategies.
//! `general` begins alike, but once cells change it also explores a [`Relaxation`] of the level,
//! with about as much work as the search has had. If the relaxation is complete first, it either
//! proves that the level cannot be won, or gives a lower bound with which A* takes over. A goal
//! that says where the blocks must be has a bound of its own. `docs/general.md` has the whole
//! account.

mod astar;
mod cells;
mod max_pickups;
mod push_bound;
mod relaxed_bound;
#[cfg(test)]
mod tests;
mod uniform_cost;
mod visited;

use std::ops::ControlFlow;

use push_bound::PushBound;
use relaxed_bound::RelaxedBound;
use uniform_cost::{FirstVisit, UniformCost};

use super::job::{Found, Job, Stop};
use super::tally::Tally;
use crate::budget::{Meter, OutOfBudget};
use crate::graph::{Handling, Relaxation, Space};
use crate::model::Tile;
use crate::ruleset::{Measure, WinPlace};

/// The plain search visits this many states between two turns of the relaxation.
const STATES_PER_TURN: u64 = 512;

/// The relaxation may play a move for so many states of the plain search, and so many moves for
/// each of its worlds. It is the worlds that multiply when a search gets out of hand.
const STATES_PER_MOVE: u64 = 16;
const MOVES_PER_WORLD: u64 = 64;

/// A relaxation that grows past this is dropped.
const MAX_RELAXATION_BYTES: usize = 64 << 20;

/// Before its bound is refined, A* may visit a state for so many of the edges that the bound took.
const EDGE_VISITS_PER_STATE: usize = 64;

/// Whether a search may go beyond visiting states in order of cost.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Plain,
    Guided,
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    Ok(explore(job, meter)?)
}

pub(super) fn plain_search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    Ok(answer(job, Mode::Plain, meter)?)
}

/// [`search`], which never declines.
pub(super) fn explore(job: &Job, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    answer(job, Mode::Guided, meter)
}

fn answer(job: &Job, mode: Mode, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    if let Some(tally) = Tally::of(job.level) {
        return most_of(job, tally, mode, meter);
    }
    let is_guided = mode == Mode::Guided;
    match job.level.goal.measure {
        Measure::EachCell => cells::cost_of_each(job, meter),
        Measure::CellsReached if is_guided && cells::has_dominance(job) => {
            cells::count_reached_undominated(job, meter)
        }
        Measure::CellsReached => cells::count_reached(job, meter),
        Measure::Sum if is_guided && PushBound::holds_for(job) => {
            meter.check(PushBound::bytes_for(job.level))?;
            let found = astar::search(job, &mut PushBound::new(job), u64::MAX, meter)?;
            Ok(found.expect("a search with no limit ends"))
        }
        _ => lowest_cost(job, mode, meter),
    }
}

fn lowest_cost(job: &Job, mode: Mode, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let handling = &job.profile().handling;
    let mut search = UniformCost::new(job.level, handling);
    let mut win = None;
    let mut watch = |space: &mut Space, visit: FirstVisit| {
        if !space.is_won(visit.node) {
            return ControlFlow::Continue(());
        }
        win = Some(visit);
        ControlFlow::Break(())
    };
    if let Some(relaxation) = race(job, handling, mode, &mut search, meter, &mut watch)? {
        if !relaxation.can_be_won() {
            return Ok(Found::Unsolvable);
        } else if job.level.goal.measure == Measure::Sum {
            drop(search);
            return lowest_cost_under(relaxation, job, meter);
        }
        drop(relaxation);
        search.run(u64::MAX, 0, meter, &mut watch)?;
    }
    let Some(win) = win else { return Ok(Found::Unsolvable) };
    Ok(Found::Solved(win.cost, job.wants_route.then(|| search.route_to(win))))
}

/// A* under the bound of a complete `relaxation`. Each time that the search has had about as much
/// work as the bound, the bound is refined and the search begins again.
fn lowest_cost_under(
    relaxation: Relaxation,
    job: &Job,
    meter: &mut Meter,
) -> Result<Found, OutOfBudget> {
    let mut bound = RelaxedBound::new(relaxation, meter)?;
    loop {
        let event = bound.next_event();
        let max_states = match event {
            Some(_) => (bound.edge_visits() / EDGE_VISITS_PER_STATE) as u64,
            None => u64::MAX,
        };
        if let Some(found) = astar::search(job, &mut bound, max_states, meter)? {
            return Ok(found);
        }
        bound.track(event.expect("a search with no limit ends"), meter)?;
    }
}

/// The highest `tally` on winning, or in any state if the game cannot be won.
fn most_of(job: &Job, tally: Tally, mode: Mode, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let level = job.level;
    let profile = job.profile();
    let mut sources: Vec<Tile> = profile.tiles.clone();
    sources.retain(|&tile| level.legend().tile(tile).items.iter().any(|&item| tally.counts(item)));
    let is_ignored = |tile: &Tile| profile.handling[tile.index()] == Handling::Ignored;
    if let Tally::Item(item) = tally
        && !sources.is_empty()
        && sources.iter().all(is_ignored)
    {
        return max_pickups::search(job, item, meter);
    }
    // The count has to be part of the state, so none of its pickups may be left out.
    let mut handling = profile.handling.clone();
    for tile in sources.into_iter().filter(is_ignored) {
        handling[tile.index()] = Handling::Asked;
    }

    let must_win = level.goal.place != WinPlace::NoWin;
    let ceiling = tally.ceiling(level);
    let mut search = UniformCost::new(level, &handling);
    let mut best: Option<(u64, FirstVisit)> = None;
    let mut watch = |space: &mut Space, visit: FirstVisit| {
        if (!must_win || space.is_won(visit.node))
            && let Some(state) = space.state(visit.node)
        {
            let count = tally.count(level, &state);
            if best.is_none_or(|(best_count, _)| count > best_count) {
                best = Some((count, visit));
            }
            if count == ceiling {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    };
    // All that a relaxation can add here is a proof that there is no win.
    let mode = if must_win { mode } else { Mode::Plain };
    let relaxation = race(job, &handling, mode, &mut search, meter, &mut watch)?;
    if relaxation.is_some_and(|relaxation| relaxation.can_be_won()) {
        search.run(u64::MAX, 0, meter, &mut watch)?;
    }
    let Some((count, visit)) = best else { return Ok(Found::Unsolvable) };
    Ok(Found::Solved(count, job.wants_route.then(|| search.route_to(visit))))
}

/// Runs `search` and the level's relaxation by turns. It returns the relaxation if that is complete
/// first, and otherwise runs the search to its end.
fn race<'a>(
    job: &Job<'a>,
    handling: &[Handling],
    mode: Mode,
    search: &mut UniformCost,
    meter: &mut Meter,
    watch: &mut impl FnMut(&mut Space, FirstVisit) -> ControlFlow<()>,
) -> Result<Option<Relaxation<'a>>, OutOfBudget> {
    let mut begun: Option<Relaxation> = None;
    'turns: loop {
        let relaxation_bytes = begun.as_ref().map_or(0, Relaxation::bytes);
        if mode != Mode::Guided || relaxation_bytes > MAX_RELAXATION_BYTES {
            break;
        } else if search.run(STATES_PER_TURN, relaxation_bytes, meter, watch)? {
            return Ok(None);
        } else if begun.is_none() && !search.has_changed_cells() {
            // The relaxation would be just as large as the level.
            continue;
        }
        let relaxation = begun.get_or_insert_with(|| Relaxation::new(job.level, handling));
        let share = meter.states() / STATES_PER_MOVE + search.world_count() * MOVES_PER_WORLD;
        while relaxation.work() < share {
            match relaxation.advance() {
                Ok(true) => meter.work(|| search.bytes() + relaxation.bytes())?,
                Ok(false) => return Ok(begun),
                Err(_) => break 'turns,
            }
        }
    }
    drop(begun);
    search.run(u64::MAX, 0, meter, watch)?;
    Ok(None)
}
