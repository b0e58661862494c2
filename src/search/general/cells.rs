//! The answers that are about cells: the lowest cost of each, and how many can be reached.
//!
//! A cell is *reached* if a walker starts on it, or enters it in a move that it survives. Its
//! *cost* is that of the cheapest walk that ends there, so a cell that is only ever slid over has
//! none.
//!
//! One state *dominates* another if it has the same place and phase, and at least as much of every
//! item. Where holding more never hurts and no cell changes, it reaches all that the other does.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;

use super::uniform_cost::{FirstVisit, UniformCost};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{BucketQueue, Map};
use crate::graph::{Node, Space, Tracer};
use crate::model::{Inventory, Phase, Position};
use crate::rule::Properties;
use crate::ruleset::{Level, Mechanics};
use crate::search::{Found, Job};

/// The mechanics under which only the place, the phase and the inventory decide what can be
/// reached, and a move of a `MONOTONE` level enters one cell.
const DOMINANCE_SUPPORTED: Mechanics = Mechanics::CELLS_REACHED
    .union(Mechanics::OUTSIDE)
    .union(Mechanics::WRAPAROUND)
    .union(Mechanics::ONE_WAY_MOVES)
    .union(Mechanics::FLOORS)
    .union(Mechanics::MOVE_RULES)
    .union(Mechanics::BOTH_CELLS)
    .union(Mechanics::WAITING)
    .union(Mechanics::HEADING)
    .union(Mechanics::CLOCK)
    .union(Mechanics::SCHEDULE);

pub(super) fn cost_of_each(job: &Job, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let level = job.level;
    // The solution holds the table again, as rows.
    let bytes = level.grid().area().saturating_mul(2 * size_of::<Option<u64>>());
    meter.check(bytes)?;
    let mut costs = vec![None; level.grid().area()];
    let mut watch = |space: &mut Space, visit: FirstVisit| {
        for_each_occupied_cell(level, space, visit.node, |cell| {
            costs[cell].get_or_insert(visit.cost);
        });
        ControlFlow::Continue(())
    };
    UniformCost::new(level, &job.profile().handling).run(u64::MAX, bytes, meter, &mut watch)?;
    Ok(Found::EachCell(costs))
}

/// The number of cells that are reached, by visiting every state.
pub(super) fn count_reached(job: &Job, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let level = job.level;
    let limit = level.limit.unwrap_or(u64::MAX);
    let can_pass_over = job.mechanics.intersects(Mechanics::RUNS | Mechanics::OWN_ACTIONS)
        || job.profile().lacking(level, Properties::UNDIRECTED).is_some();
    let mut tracer = Tracer::new(level);
    let mut reached = FixedBitSet::with_capacity(level.grid().area());
    let mut moves = Vec::new();
    let mut watch = |space: &mut Space, visit: FirstVisit| {
        for_each_occupied_cell(level, space, visit.node, |cell| reached.insert(cell));
        if can_pass_over && let Some(mut state) = space.state(visit.node) {
            space.expand(visit.node, |edge| {
                if visit.cost + edge.cost <= limit {
                    moves.extend(edge.by);
                }
            });
            for next in moves.drain(..) {
                if let Some((_, trail)) = tracer.preview(&mut state, next) {
                    reached.extend(trail.iter().map(|&at| level.grid().index(at)));
                }
            }
        }
        ControlFlow::Continue(())
    };
    UniformCost::new(level, &job.profile().handling).run(u64::MAX, 0, meter, &mut watch)?;
    Ok(Found::Solved(reached.count_ones(..) as u64, None))
}

#[inline]
fn for_each_occupied_cell(level: &Level, space: &Space, node: Node, mut visit: impl FnMut(usize)) {
    if level.start.walkers.len() == 1 {
        if (node.place as usize) < level.grid().area() {
            visit(node.place as usize);
        }
    } else if let Some(state) = space.state(node) {
        for &at in state.walkers.iter().filter(|&&at| at != Position::OUTSIDE) {
            visit(level.grid().index(at));
        }
    }
}

/// Whether [`count_reached_undominated`] is exact on the level.
pub(super) fn has_dominance(job: &Job) -> bool {
    let needed = Properties::LOCAL | Properties::STAYS | Properties::MONOTONE;
    DOMINANCE_SUPPORTED.contains(job.mechanics) && job.profile().shared.contains(needed)
}

/// [`count_reached`], which skips every state that a visited one dominates.
///
/// Any order of visits gives the same cells. States are taken in order of how much they have spent,
/// since then a state mostly comes before those that it dominates.
pub(super) fn count_reached_undominated(
    job: &Job,
    meter: &mut Meter,
) -> Result<Found, OutOfBudget> {
    let level = job.level;
    let mut space = Space::new(level, &job.profile().handling);
    let place_count = level.topology().place_count() + level.legend().tiles.len();
    meter.check(place_count.saturating_mul(size_of::<u32>()))?;
    let mut visited = Undominated {
        holdings: Vec::new(),
        first: vec![NO_WORLD; place_count],
        others: Map::default(),
        other_count: 0,
    };
    visited.learn(&space, space.start());
    let mut queue = BucketQueue::new(space.start());
    let mut successors = Vec::new();
    loop {
        while let Some(node) = queue.now.pop() {
            if visited.dominates(node) {
                continue;
            }
            visited.insert(node);
            meter.spend(1, || space.bytes() + visited.bytes() + queue.bytes())?;
            space.expand(node, |edge| successors.push(edge.to));
            for next in successors.drain(..) {
                visited.learn(&space, next);
                if !visited.dominates(next) {
                    queue.push(visited.total(node).saturating_sub(visited.total(next)), next);
                }
            }
        }
        if !queue.advance(false) {
            break;
        }
    }
    let cells = &visited.first[..level.grid().area()];
    Ok(Found::Solved(cells.iter().filter(|&&world| world != NO_WORLD).count() as u64, None))
}

const NO_WORLD: u32 = u32::MAX;

/// What dominance needs to know of a world.
struct Holdings {
    inventory: Inventory,
    phase: Phase,
    /// The sum of all counts.
    total: u64,
}

/// The worlds in which each place was visited.
struct Undominated {
    /// By world.
    holdings: Vec<Holdings>,
    /// By place. Most places have only one world, so the later ones are kept apart.
    first: Vec<u32>,
    others: Map<u32, Vec<u32>>,
    other_count: usize,
}

impl Undominated {
    /// Unpacks every world up to that of `node`. Worlds are numbered in the order they are met.
    #[inline]
    fn learn(&mut self, space: &Space, node: Node) {
        for world in self.holdings.len() as u32..=node.world {
            let state = space.state(Node { world, place: 0 }).expect("place 0 is a cell");
            let total = state.inventory.iter().map(|(_, count)| u64::from(count)).sum();
            self.holdings.push(Holdings { inventory: state.inventory, phase: state.phase, total });
        }
    }

    fn total(&self, node: Node) -> u64 {
        self.holdings[node.world as usize].total
    }

    /// Whether a visited state dominates `node`, as it does itself once it is visited.
    #[inline]
    fn dominates(&self, node: Node) -> bool {
        let own = &self.holdings[node.world as usize];
        let is_as_good = |&world: &u32| {
            let other = &self.holdings[world as usize];
            world == node.world
                || (other.phase == own.phase && other.inventory.covers(&own.inventory))
        };
        let first = self.first[node.place as usize];
        first != NO_WORLD
            && (is_as_good(&first)
                || self.others.get(&node.place).is_some_and(|worlds| worlds.iter().any(is_as_good)))
    }

    fn insert(&mut self, node: Node) {
        match &mut self.first[node.place as usize] {
            first @ &mut NO_WORLD => *first = node.world,
            _ => {
                self.others.entry(node.place).or_default().push(node.world);
                self.other_count += 1;
            }
        }
    }

    fn bytes(&self) -> usize {
        let others = 2 * self.others.allocation_size() + 16 * self.other_count;
        size_of_val(&self.holdings[..]) + size_of_val(&self.first[..]) + others
    }
}
