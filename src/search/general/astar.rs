//! A* for the cheapest win, under a consistent lower bound.
//!
//! The *rank* of a state is its cost plus its bound. Ranks never fall along an edge, so states are
//! visited in order of rank, and the first visit of a state is its cheapest. Of equal ranks the
//! newest state comes first, so the search dives for the goal instead of filling a plateau.
//!
//! A *free step* costs nothing and changes nothing but the walker's place, not even the bound. All
//! that a state reaches by free steps is its *region*, and is visited at once. Only the state by
//! which a region is entered is queued and kept in the search tree, so it stands for all the
//! others.

use super::visited::{QueuedState, VisitedStates};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{BucketQueue, SearchTree, breadth_first_path};
use crate::graph::{Node, Space};
use crate::model::Route;
use crate::search::{Found, Job};

/// A bound on the cost of a win that is *consistent*: it is 0 in a won state, and along an edge it
/// falls by no more than the cost of that edge.
pub(super) trait LowerBound {
    /// Called before each new [`Space`], which numbers its worlds afresh.
    fn forget_worlds(&mut self);

    /// The bound at `node`, or `None` if it is proved that no win can be reached from there.
    fn cost_to_win(&mut self, space: &Space, node: Node) -> Option<u64>;

    fn bytes(&self) -> usize;
}

/// The cheapest win. It returns `None` if it has not ended after visiting `max_states`.
pub(super) fn search(
    job: &Job,
    bound: &mut impl LowerBound,
    max_states: u64,
    meter: &mut Meter,
) -> Result<Option<Found>, OutOfBudget> {
    let limit = job.level.limit.unwrap_or(u64::MAX);
    let last_state = meter.states().saturating_add(max_states);
    let mut space = Space::new(job.level, &job.profile().handling);
    bound.forget_worlds();
    let Some(first_rank) = bound.cost_to_win(&space, space.start()) else {
        return Ok(Some(Found::Unsolvable));
    };
    let mut visited = VisitedStates::for_level(job.level);
    // Each entry is a state with its cost.
    let mut tree = SearchTree::default();
    // The queue's costs are the ranks above the first.
    let mut queue = BucketQueue::new(QueuedState { node: space.start(), parent: 0 });
    let mut region = Vec::new();
    let mut edges = Vec::new();
    while first_rank.saturating_add(queue.cost()) <= limit {
        let Some(QueuedState { node: entrance, parent }) = queue.now.pop() else {
            if queue.advance(false) {
                continue;
            }
            break;
        };
        if !visited.insert(entrance) {
            continue;
        }
        let rest = bound.cost_to_win(&space, entrance).expect("dead ends are not queued");
        let cost = (first_rank + queue.cost()).saturating_sub(rest);
        let index = tree.push(Some(parent), (entrance, cost));
        if space.is_won(entrance) {
            meter.count(1);
            let route = job.wants_route.then(|| route(&mut space, &tree.path_to(index)));
            return Ok(Some(Found::Solved(cost, route)));
        } else if meter.states() > last_state {
            return Ok(None);
        }
        region.push(entrance);
        while let Some(node) = region.pop() {
            let lists = || queue.bytes() + tree.bytes() + size_of_val(&region[..]);
            meter.spend(1, || space.bytes() + bound.bytes() + visited.bytes() + lists())?;
            space.expand(
                node,
                #[inline(always)]
                |edge| {
                    if !visited.contains(edge.to) {
                        edges.push((edge.to, edge.cost));
                    }
                },
            );
            for (next, step_cost) in edges.drain(..) {
                let Some(next_rest) = bound.cost_to_win(&space, next) else { continue };
                debug_assert!(step_cost + next_rest >= rest, "the bound is not consistent");
                let rise = (step_cost + next_rest).saturating_sub(rest);
                if step_cost > 0 || rise > 0 || next.world != node.world {
                    queue.push(rise, QueuedState { node: next, parent: index });
                } else if visited.insert(next) {
                    region.push(next);
                }
            }
        }
    }
    Ok(Some(Found::Unsolvable))
}

/// The moves through `entrances`, each with its cost. The steps within a region are searched again.
fn route(space: &mut Space, entrances: &[&(Node, u64)]) -> Route {
    let mut moves = Vec::new();
    for (&&(from, cost_before), &&(to, cost_after)) in entrances.iter().zip(&entrances[1..]) {
        let successors = |node| {
            let mut successors = Vec::new();
            space.expand(node, |edge| {
                let is_free = edge.cost == 0 && edge.to.world == from.world;
                if is_free || (edge.to == to && cost_before + edge.cost <= cost_after) {
                    successors.push(edge.to);
                }
            });
            successors
        };
        let nodes = breadth_first_path(from, successors, |node| node == to).unwrap_or_default();
        moves.extend(nodes.windows(2).filter_map(|pair| space.move_between(pair[0], pair[1])));
    }
    Route::from_iter(moves)
}
