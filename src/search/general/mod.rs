//! The reference strategy: it searches the state graph itself, and so accepts everything.

mod harvest;
mod sweep;

use std::ops::ControlFlow;

use sweep::Sweep;

use super::{Found, Job, Stop};
use crate::budget::{Meter, OutOfBudget};
use crate::graph::Handling;
use crate::model::Item;
use crate::ruleset::WinPlace;

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    Ok(explore(job, meter)?)
}

pub(super) fn explore(job: &Job, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let (legend, profile) = (job.level.legend(), job.profile());
    let Some(item) = job.level.goal.most else { return cheapest(job, meter) };
    let givers = profile.tiles.iter().filter(|&&tile| legend.tile(tile).items.contains(&item));
    let (ignored, others): (Vec<&_>, Vec<&_>) =
        givers.partition(|tile| profile.handling[tile.index()] == Handling::Ignored);
    if others.is_empty() && !ignored.is_empty() {
        return harvest::search(job, item, meter);
    }
    let mut handling = profile.handling.clone();
    ignored.into_iter().for_each(|tile| handling[tile.index()] = Handling::Asked);
    richest(job, item, &handling, meter)
}

fn cheapest(job: &Job, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let mut sweep = Sweep::new(job.level, &job.profile().handling);
    let mut best = None;
    sweep.run(meter, |space, node, visit| {
        if !space.is_won(node) {
            return ControlFlow::Continue(());
        }
        best = Some(visit);
        ControlFlow::Break(())
    })?;
    Ok(best.map_or(Found::Unsolvable, |visit| {
        Found::Solved(visit.cost, job.wants_route.then(|| sweep.route(visit)))
    }))
}

/// The most of `item` in any state that counts, where that count is part of the state.
fn richest(
    job: &Job,
    item: Item,
    handling: &[Handling],
    meter: &mut Meter,
) -> Result<Found, OutOfBudget> {
    let must_win = job.level.goal.place != WinPlace::NoWin;
    let most_possible = job.level.legend().item(item).max;
    let mut sweep = Sweep::new(job.level, handling);
    let mut best = None;
    sweep.run(meter, |space, node, visit| {
        let count = (!must_win || space.is_won(node))
            .then(|| Some(space.state(node)?.inventory.count(item)))
            .flatten();
        if count > best.map(|(count, _)| count) {
            best = count.map(|count| (count, visit));
        }
        if count == Some(most_possible) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    let solved = |(count, visit): (u32, _)| {
        Found::Solved(count.into(), job.wants_route.then(|| sweep.route(visit)))
    };
    Ok(best.map_or(Found::Unsolvable, solved))
}
