//! The plain search, which visits the states of a level in order of cost.
//!
//! With one bucket for each cost, this is breadth-first search, 0-1 search or Dijkstra's search, as
//! the costs happen to be. A state may be queued several times, and its first visit is its
//! cheapest. That also holds where a walk costs as much as its dearest move, since that never falls
//! either.

use std::ops::ControlFlow;

use super::visited::{QueuedState, VisitedStates};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{BucketQueue, SearchTree};
use crate::graph::{Handling, Node, Space};
use crate::model::Route;
use crate::ruleset::{Level, Measure};

/// The first, and so the cheapest, arrival at a state.
#[derive(Clone, Copy)]
pub(super) struct FirstVisit {
    pub(super) node: Node,
    pub(super) cost: u64,
    /// Its index in the search tree.
    index: u32,
}

/// A search that can be run a part at a time.
pub(super) struct UniformCost<'a> {
    space: Space<'a>,
    limit: u64,
    /// Whether a walk costs as much as its dearest move, and not their sum.
    takes_max: bool,
    visited: VisitedStates,
    tree: SearchTree<Node>,
    queue: BucketQueue<QueuedState>,
    /// How many states of the current cost have been taken from the queue.
    taken: usize,
    /// A visited state of the newest world.
    newest: Node,
}

impl<'a> UniformCost<'a> {
    pub(super) fn new(level: &'a Level, handling: &[Handling]) -> Self {
        let space = Space::new(level, handling);
        Self {
            limit: level.limit.unwrap_or(u64::MAX),
            takes_max: level.goal.measure == Measure::Max,
            visited: VisitedStates::for_level(level),
            tree: SearchTree::default(),
            queue: BucketQueue::new(QueuedState { node: space.start(), parent: 0 }),
            taken: 0,
            newest: space.start(),
            space,
        }
    }

    /// Shows `watch` each state within the limit on moves, cheapest first, until it breaks off.
    ///
    /// It returns false if it has paused after `max_states`. The next call then goes on from there.
    /// `other_bytes` is the memory that the caller holds meanwhile.
    pub(super) fn run(
        &mut self,
        max_states: u64,
        other_bytes: usize,
        meter: &mut Meter,
        watch: &mut impl FnMut(&mut Space, FirstVisit) -> ControlFlow<()>,
    ) -> Result<bool, OutOfBudget> {
        let last_state = meter.states().saturating_add(max_states);
        while self.queue.cost() <= self.limit {
            while let Some(&QueuedState { node, parent }) = self.queue.now.get(self.taken) {
                if meter.states() >= last_state {
                    return Ok(false);
                }
                self.taken += 1;
                if !self.visited.insert(node) {
                    continue;
                }
                if node.world > self.newest.world {
                    self.newest = node;
                }
                // The start has index 0, and so is its own parent.
                let index = self.tree.push(Some(parent), node);
                if watch(&mut self.space, FirstVisit { node, cost: self.queue.cost(), index })
                    .is_break()
                {
                    meter.count(1);
                    return Ok(true);
                }
                meter.spend(1, || self.bytes() + other_bytes)?;
                let paid_for = if self.takes_max { self.queue.cost() } else { 0 };
                self.space.expand(
                    node,
                    #[inline(always)]
                    |edge| {
                        if !self.visited.contains(edge.to) {
                            let more = edge.cost.saturating_sub(paid_for);
                            self.queue.push(more, QueuedState { node: edge.to, parent: index });
                        }
                    },
                );
            }
            self.taken = 0;
            if !self.queue.advance(false) {
                break;
            }
        }
        Ok(true)
    }

    /// About how many worlds it has met.
    pub(super) fn world_count(&self) -> u64 {
        u64::from(self.newest.world) + 1
    }

    /// Whether the newest world that it has visited has a changed cell.
    pub(super) fn has_changed_cells(&self) -> bool {
        self.space.state(self.newest).is_some_and(|state| !state.changes.is_empty())
    }

    pub(super) fn bytes(&self) -> usize {
        self.space.bytes() + self.visited.bytes() + self.queue.bytes() + self.tree.bytes()
    }

    pub(super) fn route_to(&mut self, end: FirstVisit) -> Route {
        let nodes = self.tree.path_to(end.index);
        nodes.windows(2).filter_map(|pair| self.space.move_between(*pair[0], *pair[1])).collect()
    }
}
