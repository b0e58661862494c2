//! A search that goes from key to key instead of from cell to cell.
//!
//! Where things are kept and only open doors, a best route is a chain of shortest legs, each ending
//! where something new is picked up. So the plain cells are contracted away, and A* chooses the order
//! of the legs under a bound that never overestimates.
//!
//! A *prize* is something to pick up, a *site* is a cell where a leg can start or end, and the
//! *landmarks* are the sites and the doors.

mod astar;
mod bound;
mod catalog;
mod dijkstra;
mod joining;
mod legs;
mod locks;
mod maze;
mod network;
mod order;
mod prizes;
mod route;

use astar::Search;
use catalog::Catalog;
use legs::Legs;
use locks::Locks;
use maze::Maze;
use network::Network;
use order::Order;

use super::{Found, Job, Stop};
use crate::budget::Meter;
use crate::graph::{Handling, Regions};
use crate::model::Tile;
use crate::rule::Properties;
use crate::ruleset::Mechanics;

/// A state has a byte for each walker, and a cell has a bit for each direction.
const MAX_WALKERS: usize = 8;
const MAX_DIRECTIONS: usize = 8;

/// With fewer kinds of key, a layer for each set of them costs less than contracting the map.
const FEWEST_KEYS_WORTHWHILE: usize = 7;

/// A larger map is not contracted for keys that the goal may never need.
const LARGEST_ON_A_CHANCE: usize = 4_000_000;

/// The mechanics under which a best route is a chain of shortest legs.
pub(super) const SUPPORTED: Mechanics = Mechanics::LOWEST_COST
    .union(Mechanics::SEVERAL_WALKERS)
    .union(Mechanics::WRAPAROUND)
    .union(Mechanics::MOVE_LIMIT);

pub(super) fn accepts(job: &Job) -> Result<(), Stop> {
    let level = job.level;
    let ways = level.topology().directions();
    Job::require(level.start.walkers.len() <= MAX_WALKERS, "there are more than 8 walkers")?;
    Job::require(ways.len() <= MAX_DIRECTIONS, "there are more than 8 directions")?;
    Job::require(Regions::is_two_way(level), "some moves cannot be undone")?;
    job.require_all(Properties::SIMPLE - Properties::STAYS)?;
    let mut tiles = job.profile().tiles.iter().map(|&tile| level.legend().tile(tile));
    tiles
        .find(|info| {
            !info.properties.contains(Properties::STAYS)
                && !info.properties.contains(Properties::PICKUP)
        })
        .map_or(Ok(()), |info| Err(Stop::Declined(super::job::unpromised(info, Properties::STAYS))))
}

pub(super) fn volunteers(job: &Job) -> Result<(), Stop> {
    let (profile, legend) = (job.profile(), job.level.legend());
    let is_key = |tile: &&Tile| match profile.handling[tile.index()] {
        Handling::Asked => !legend.tile(**tile).description.gives.is_empty(),
        handling => handling == Handling::LeftLying,
    };
    let keys = match job.level.grid().area() {
        ..=LARGEST_ON_A_CHANCE => profile.tiles.iter().filter(is_key).count(),
        _ => job.level.goal.needs.len(),
    };
    let defeats_layers = job.level.start.walkers.len() > 1
        || !profile.shared.contains(Properties::STAYS)
        || keys >= FEWEST_KEYS_WORTHWHILE;
    Job::require(defeats_layers, "there is one walker and there are few keys")
}

pub(super) fn search(job: &Job, meter: &mut Meter) -> Result<Found, Stop> {
    let catalog = Catalog::new(job)?;
    let maze = Maze::new(job.level, &catalog, meter)?;
    let mut network = Network::new(&maze, meter)?;
    let landmarks = network.between_landmarks(meter)?;
    let mut locks = Locks::new(job.level, &catalog.prizes);
    let Some(order) = Order::new(&mut network, &landmarks, &catalog, &mut locks, meter)? else {
        return Ok(Found::Unsolvable);
    };
    let legs = Legs::new(&network, &landmarks, &order, meter)?;
    let Some(plan) = Search::new(legs, &mut locks, job.level.limit).run(meter)? else {
        return Ok(Found::Unsolvable);
    };
    let route = job
        .wants_route
        .then(|| route::spell_out(&plan, &maze, &network, &mut locks, meter))
        .transpose()?;
    Ok(Found::Solved(plan.cost, route))
}
