//! The search over a player's real choices.
//!
//! Four reductions make one node of many states. The file that is named has the argument for each.
//!
//! 1. Moves that can be taken back join their states in one node ([`reversible`]).
//! 2. What cannot hurt is taken as soon as it can be fetched ([`tiles`], [`flood`]).
//! 3. Locks are opened too, once the keys are sure to go round ([`solvency`]).
//! 4. Blocks that can never shut a way are taken off the map ([`blocks`], [`rooms`]).
//!
//! Every node is a state that a player can really be in, and is at least as good as the states that
//! it stands for. So whether the level can be won, and what can be reached, is always exact.
//!
//! Traps need one more step, because a player may be lost only for having left something behind.
//! [`stranding`] finds each choice that allows this. The choice is then played with as little as
//! will do, which mostly shows the trap. If it does not, taking those pickups becomes a choice, and
//! the search runs again. Once nothing is stranded, every real state can get to its node, and so
//! has the same verdict. Each round takes something from a finite list, so the rounds end.

mod blocks;
mod bound;
mod cells;
mod flood;
mod guide;
mod map;
mod modes;
mod nodes;
mod prober;
mod reversible;
mod rooms;
mod solvency;
mod stranding;
mod tiles;

use bound::Bound;
use map::Exit;
pub(super) use map::RegionMap;
use nodes::Nodes;

use super::reachability::{Reachability, Traps};
use super::search::{ALLOWANCE, Effort, MAX_TRAPS, Model, Query, Search, Trap, Verdict, WIN};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{IndexSet, Set};
use crate::model::{Move, Position};
use crate::ruleset::Level;

/// Answers `query` about `level`, whose map is `map`. It is `None` if a route could not be played,
/// which takes a handler that breaks its promises.
pub(super) fn explore(
    level: &Level,
    map: &mut RegionMap,
    query: Query,
    treasure: &[Position],
    meter: &mut Meter,
) -> Option<Reachability> {
    let mut result = Reachability::blank(map.regions.clone());
    if let Err(cause) = meter.spend(map.facts.len(), || map.bytes()) {
        result.stopped = Some(cause);
        return Some(result);
    }
    let bound = Bound::new(map, &[]);
    let mut opens_locks = true;
    let mut search = Search::new(Nodes::new(map, bound.as_ref(), opens_locks));
    let mut is_playable = result.explore(&mut search, query, None, treasure, meter);
    result.reached = search.model.reached.clone();
    if query.reach {
        result.set_links(links(map, bound.as_ref(), &search.model));
    }

    let mut work = 0;
    while query.traps && result.solvable == Some(true) {
        let is_optional = !result.traps.found.is_empty() && query.effort != Effort::Thorough;
        let max_work = if is_optional { search.model.work() + ALLOWANCE } else { u64::MAX };
        let mut stranded = IndexSet::default();
        match find_stranded(&mut search, &mut result.traps, &mut stranded, max_work, meter) {
            Ok(true) if stranded.is_empty() && is_playable => break,
            Ok(_) => {}
            Err(cause) => result.stopped = Some(cause),
        }
        result.traps.is_complete = false;
        result.traps.knows_losses = treasure.is_empty();
        work += search.model.work();
        let has_trap = !result.traps.found.is_empty();
        let is_enough = has_trap && query.effort != Effort::Thorough;
        if result.stopped.is_some() || (is_enough && work > ALLOWANCE) {
            break;
        }

        if !is_playable {
            // The game was won on the way to a trap, so it matters when the goal's items are taken.
            stranded
                .extend((0..map.facts.len() as u32).filter(|&region| map.gives_goal_item(region)));
        }
        let has_opened_locks = search.model.flood.has_opened_locks;
        drop(search);
        if has_opened_locks {
            opens_locks = false;
        } else if stranded.is_empty() {
            return None;
        } else {
            for region in stranded {
                map.make_optional(region);
            }
        }
        search = Search::new(Nodes::new(map, bound.as_ref(), opens_locks));
        let effort = if is_enough { Effort::Glance } else { query.effort };
        let again = Query { route: false, reach: false, effort, ..query };
        is_playable = result.explore(&mut search, again, None, treasure, meter);
    }
    drop(search);
    if query.route && result.solvable == Some(true) && result.win.is_none() {
        return None;
    }

    let restore = |moves: &mut Vec<Move>| {
        *moves = rooms::route_past_blocks(level, &map.level, &map.rooms, std::mem::take(moves))?;
        Some(())
    };
    let traps = result.traps.found.iter_mut().map(|trap| &mut trap.moves);
    let losses = result.traps.losses.iter_mut().map(|loss| &mut loss.moves);
    result.win.iter_mut().chain(traps).chain(losses).try_for_each(restore)?;
    Some(result)
}

/// Collects in `stranded` what the explored choices let a player leave behind, and adds to `traps`
/// each of those choices that is fatal when it is made with as little as will do. Says whether it
/// came to the end within `max_work`.
fn find_stranded(
    search: &mut Search<Nodes>,
    traps: &mut Traps,
    stranded: &mut IndexSet<u32>,
    mut max_work: u64,
    meter: &mut Meter,
) -> Result<bool, OutOfBudget> {
    let tree = search.breadth_first_tree(|_| true);
    let mut tried: Set<_> = traps.found.iter().map(|trap| trap.key).collect();
    for &node in &tree.order {
        if search.model.work() > max_work {
            return Ok(false);
        }
        let ends: Set<u32> = search
            .moves(node)
            .filter(|&to| to != WIN && search.verdict(to) != Verdict::Lost)
            .collect();
        if search.verdict(node) != Verdict::Winning || ends.is_empty() {
            continue;
        }
        let by_edge = search.model.stranded(node, |to| ends.contains(&to));
        meter.spend(by_edge.len().min(1), || search.model.bytes())?;
        for (index, regions) in
            by_edge.into_iter().enumerate().filter(|(_, regions)| !regions.is_empty())
        {
            stranded.extend(regions);
            let (key, _) = search.model.describe_moves(node)[index];
            if tried.len() < MAX_TRAPS
                && search.model.work() <= max_work
                && tried.insert(key)
                && let Some(game) = search.model.play(&tree.plan(node, index))
            {
                let end = search.model.real_node_of(game.state, game.checkpoint);
                if search.decide(end, max_work, meter)? == Verdict::Lost {
                    traps.found.push(Trap { key, moves: game.moves, is_last_move_fatal: true });
                    max_work = max_work.min(search.model.work() + ALLOWANCE);
                }
            }
        }
    }
    Ok(true)
}

/// The steps between the regions that were reached; `None` if those are all that adjoin.
fn links(
    map: &RegionMap,
    bound: Option<&Bound>,
    nodes: &Nodes,
) -> Option<Vec<(Position, Position)>> {
    let is_reached = |region: u32| nodes.reached.contains(region as usize);
    let exits = (0..).zip(&map.exits).filter(|(_, exit)| is_reached(exit.origin));

    let is_open_step = |(index, exit): (u32, &Exit)| {
        exit.is_plain
            && !(map.always_ends_the_game(exit.origin) && map.end(index).is_some_and(is_reached))
    };
    if nodes.steps.is_empty() && exits.clone().all(is_open_step) {
        return None;
    }
    let mut steps = Vec::from_iter(nodes.steps.iter().copied());
    for (index, exit) in exits {
        let can_rest = bound.is_none_or(|bound| bound.resting.contains(exit.origin as usize));
        if can_rest && !map.always_ends_the_game(exit.origin) {
            let mut from = map.start_of(index);
            for place in map.trail(index) {
                steps.push((from, place));
                from = place;
            }
        }
    }
    Some(steps)
}
