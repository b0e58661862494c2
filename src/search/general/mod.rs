//! The strategy that searches the state graph itself, and so accepts everything.

mod best_first;
mod max_pickups;
mod visited;

use std::ops::ControlFlow;

use best_first::{BestFirst, FirstVisit};

use super::{Found, Job, Stop};
use crate::budget::{Meter, OutOfBudget};
use crate::graph::Handling;
use crate::model::{Item, Tile};
use crate::ruleset::WinPlace;

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    Ok(explore(job, meter)?)
}

pub(super) fn explore(job: &Job, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    match job.level.goal.most {
        Some(item) => most_of(job, item, meter),
        None => lowest_cost(job, meter),
    }
}

fn lowest_cost(job: &Job, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let mut search = BestFirst::new(job.level, &job.profile().handling);
    let mut win = None;
    search.run(meter, |space, visit| {
        if !space.is_won(visit.node) {
            return ControlFlow::Continue(());
        }
        win = Some(visit);
        ControlFlow::Break(())
    })?;
    let Some(win) = win else { return Ok(Found::Unsolvable) };
    Ok(Found::Solved(win.cost, job.wants_route.then(|| search.route_to(win))))
}

/// The most of `item` that is held on winning, or in any state if the game cannot be won.
fn most_of(job: &Job, item: Item, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let level = job.level;
    let profile = job.profile();
    let mut sources: Vec<Tile> = profile.tiles.clone();
    sources.retain(|&tile| level.legend().tile(tile).items.contains(&item));
    let is_ignored = |tile: &Tile| profile.handling[tile.index()] == Handling::Ignored;
    if !sources.is_empty() && sources.iter().all(is_ignored) {
        return max_pickups::search(job, item, meter);
    }
    // The count has to be part of the state, so none of its pickups may be left out.
    let mut handling = profile.handling.clone();
    for tile in sources.into_iter().filter(is_ignored) {
        handling[tile.index()] = Handling::Asked;
    }

    let must_win = level.goal.place != WinPlace::NoWin;
    let capacity = level.board.capacity(item);
    let mut search = BestFirst::new(level, &handling);
    let mut best: Option<(u32, FirstVisit)> = None;
    search.run(meter, |space, visit| {
        if (!must_win || space.is_won(visit.node))
            && let Some(state) = space.state(visit.node)
        {
            let count = state.inventory.count(item);
            if best.is_none_or(|(best_count, _)| count > best_count) {
                best = Some((count, visit));
            }
            if count == capacity {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    })?;
    let Some((count, visit)) = best else { return Ok(Found::Unsolvable) };
    Ok(Found::Solved(count.into(), job.wants_route.then(|| search.route_to(visit))))
}
