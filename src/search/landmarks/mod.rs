//! A search that goes from key to key instead of from cell to cell.
//!
//! A *prize* is something to pick up, and arriving at the goal is one more, the *finish*. A *site*
//! is a start or a cell with a prize, and the *landmarks* are the sites and the doors. A *leg* is a
//! shortest walk from a site to a prize that is not yet held.
//!
//! Where things are kept and only open doors, some best route is a chain of legs. So the plain
//! cells are contracted away, and A* chooses the order of the legs under a bound that never
//! overestimates. `docs/landmarks.md` gives the reason why each step is exact.
//!
//! | step | file |
//! |---|---|
//! | learn what each tile does | `catalog`, `locks`, `prizes` |
//! | contract the map | `maze`, `network`, `batch`, `graph` |
//! | find what must come before what | `precedence` |
//! | order the legs | `astar`, `legs`, `bound`, `state` |
//! | or choose them, for the most of an item within a limit | `orienteering` |
//! | turn the legs into moves | `route` |

mod astar;
mod batch;
mod bound;
mod catalog;
mod graph;
mod legs;
mod locks;
mod maze;
mod network;
mod orienteering;
mod precedence;
mod prizes;
mod route;
mod state;

use astar::AStar;
use catalog::{Catalog, MAX_DIRECTIONS};
use legs::Legs;
use locks::LockTester;
use maze::Maze;
use network::Network;
use orienteering::Orienteering;
use precedence::Precedence;
use state::MAX_WALKERS;

use super::job::{Found, Job, Stop, unpromised};
use crate::budget::Meter;
use crate::graph::Handling;
use crate::model::{Action, Move, Route, Tile};
use crate::rule::Properties;
use crate::ruleset::{Mechanics, WinPlace};

/// With fewer kinds of key, a layer for each set of them costs less than contracting the map.
const MIN_KEYS_WORTHWHILE: usize = 7;

/// A map with more cells is not contracted for keys that the goal may never need.
const MAX_CELLS_FOR_OPTIONAL_KEYS: usize = 4_000_000;

/// The mechanics under which a best route is a chain of shortest legs.
pub(super) const SUPPORTED: Mechanics = Mechanics::LOWEST_COST
    .union(Mechanics::SEVERAL_WALKERS)
    .union(Mechanics::WRAPAROUND)
    .union(Mechanics::MOVE_LIMIT)
    .union(Mechanics::FLOORS)
    .union(Mechanics::MOST_ITEMS)
    .union(Mechanics::COUNT_AT_WIN)
    .union(Mechanics::OPTIONAL_STOP);

pub(super) fn accepts(job: &Job) -> Result<(), Stop> {
    let level = job.level;
    let directions = level.topology().directions();
    Job::require(level.start.walkers.len() <= MAX_WALKERS, "there are more than 8 walkers")?;
    Job::require(directions.len() <= MAX_DIRECTIONS, "there are more than 8 directions")?;
    if level.goal.most.is_some() {
        let has_limit = level.limit.is_some_and(|limit| u32::try_from(limit).is_ok());
        Job::require(has_limit, "the goal is a count, with no limit on moves")?;
        Job::require(level.start.walkers.len() == 1, "the goal is a count, for several walkers")?;
        // A goal that ends the walk would be a wall to the legs that pass it.
        let can_walk_on = !level.goal.stops || level.goal.place == WinPlace::NoWin;
        Job::require(can_walk_on, "the goal is a count, and arriving ends the walk")?;
    }
    job.require_all(Properties::SIMPLE - Properties::STAYS)?;
    for &tile in &job.profile().tiles {
        let info = level.legend().tile(tile);
        let promises = |properties| info.properties.contains(properties);
        if !promises(Properties::STAYS) && !promises(Properties::PICKUP) {
            return Err(Stop::Declined(unpromised(info, Properties::STAYS)));
        }
    }
    Ok(())
}

/// Declines a level on which `layered` is likely to be faster.
pub(super) fn volunteers(job: &Job) -> Result<(), Stop> {
    let level = job.level;
    let profile = job.profile();
    let is_key = |tile: Tile| match profile.handling[tile.index()] {
        Handling::Asked => !level.legend().tile(tile).description.gives.is_empty(),
        handling => handling == Handling::LeftLying,
    };
    let key_count = if level.grid().area() <= MAX_CELLS_FOR_OPTIONAL_KEYS {
        profile.tiles.iter().filter(|&&tile| is_key(tile)).count()
    } else {
        level.goal.needs.len()
    };
    let defeats_layers = level.start.walkers.len() > 1
        || !profile.shared.contains(Properties::STAYS)
        || key_count >= MIN_KEYS_WORTHWHILE;
    Job::require(defeats_layers, "there is one walker and there are few keys")
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    let level = job.level;
    let catalog = Catalog::new(job)?;
    let maze = Maze::new(level, &catalog, meter)?;
    let mut network = Network::new(&maze, meter)?;
    let graph = network.between_landmarks(level.grid().width() as usize, meter)?;
    let tester = &mut LockTester::new(level, &catalog.prizes);
    let counted = level.goal.most.map_or(0, |item| catalog.prizes.giving(item));
    let precedence = Precedence::new(&mut network, &graph, &catalog, counted, tester, meter)?;
    let Some(precedence) = precedence else { return Ok(Found::Unsolvable) };
    let legs = Legs::new(&network, &graph, &precedence, meter)?;
    let best = match level.goal.most.zip(level.limit) {
        Some((item, limit)) => {
            let worths: Vec<u64> = catalog.prizes.amounts_of(item).collect();
            let held = u64::from(level.start.inventory.count(item));
            let best = Orienteering::new(legs, tester, &worths, limit).run(meter)?;
            best.map(|(worth, states)| (held + worth, states))
        }
        None => AStar::new(legs, tester, level.limit).run(meter)?,
    };
    let Some((answer, states)) = best else { return Ok(Found::Unsolvable) };
    if !job.wants_route {
        return Ok(Found::Solved(answer, None));
    }
    let mut moves = route::moves_through(&states, &maze, &network, tester, meter)?;
    if !level.goal.stops {
        moves.push(Move::new(0, Action::Stop));
    }
    Ok(Found::Solved(answer, Some(Route::from_iter(moves))))
}
