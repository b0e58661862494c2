//! Visits the states of a level in order of cost.
//!
//! With one bucket for each cost, this is breadth-first search, 0-1 search or Dijkstra's search, as
//! the costs happen to be. A state may be queued several times, and its first visit is its cheapest.

use std::ops::ControlFlow;

use super::visited::VisitedStates;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{BucketQueue, SearchTree};
use crate::graph::{Handling, Node, Space};
use crate::model::Route;
use crate::ruleset::Level;

/// A queued state, and the index of the visit from which it was reached.
#[derive(Clone, Copy)]
struct QueuedState {
    node: Node,
    parent: u32,
}

/// The first, and so the cheapest, arrival at a state.
#[derive(Clone, Copy)]
pub(super) struct FirstVisit {
    pub(super) node: Node,
    pub(super) cost: u64,
    /// Its index in the search tree.
    index: u32,
}

pub(super) struct BestFirst<'a> {
    level: &'a Level,
    space: Space<'a>,
    tree: SearchTree<Node>,
}

impl<'a> BestFirst<'a> {
    pub(super) fn new(level: &'a Level, handling: &[Handling]) -> Self {
        Self { level, space: Space::new(level, handling), tree: SearchTree::default() }
    }

    /// Shows `watch` each state within the limit on moves, cheapest first, until it breaks off.
    pub(super) fn run(
        &mut self,
        meter: &mut Meter,
        mut watch: impl FnMut(&Space, FirstVisit) -> ControlFlow<()>,
    ) -> Result<(), OutOfBudget> {
        let Self { level, space, tree } = self;
        let limit = level.limit.unwrap_or(u64::MAX);
        let place_count = level.topology().place_count() + level.legend().tiles.len();
        let mut visited = VisitedStates::new(place_count);
        let mut queue = BucketQueue::new(QueuedState { node: space.start(), parent: 0 });
        while queue.cost() <= limit {
            let mut taken = 0;
            while let Some(&QueuedState { node, parent }) = queue.now.get(taken) {
                taken += 1;
                if !visited.insert(node) {
                    continue;
                }
                // The start has index 0, and so is its own parent.
                let index = tree.push(Some(parent), node);
                if watch(space, FirstVisit { node, cost: queue.cost(), index }).is_break() {
                    meter.count(1);
                    return Ok(());
                }
                meter
                    .spend(1, || space.bytes() + visited.bytes() + queue.bytes() + tree.bytes())?;
                space.expand(
                    node,
                    #[inline(always)]
                    |edge| {
                        if !visited.contains(edge.to) {
                            queue.push(edge.cost, QueuedState { node: edge.to, parent: index });
                        }
                    },
                );
            }
            if !queue.advance(false) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn route_to(&mut self, end: FirstVisit) -> Route {
        let nodes = self.tree.path_to(end.index);
        nodes.windows(2).filter_map(|pair| self.space.move_between(*pair[0], *pair[1])).collect()
    }
}
