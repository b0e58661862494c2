//! Visits states in order of cost. With one bucket per cost it is breadth-first search, 0-1
//! search or Dijkstra's, as the costs happen to be.

use std::ops::ControlFlow;

use crate::budget::{Meter, OutOfBudget};
use crate::collections::BucketQueue;
use crate::collections::Map;
use crate::graph::{Handling, Node, Space};
use crate::model::Route;
use crate::ruleset::Level;

/// A state, and the visit from which it was reached.
#[derive(Clone, Copy)]
struct Arrival {
    node: Node,
    parent: u32,
}

/// The first, and so cheapest, arrival at a state.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    index: u32,
    pub(super) cost: u64,
}

/// One bit a state, in words of 64 neighbouring places of one world: small enough to stay in cache.
#[derive(Default)]
struct Visited(Map<u64, u64>);

impl Visited {
    fn spot(node: Node) -> (u64, u64) {
        (u64::from(node.world) << 32 | u64::from(node.place / 64), 1 << (node.place % 64))
    }

    #[inline]
    fn contains(&self, node: Node) -> bool {
        let (key, bit) = Self::spot(node);
        self.0.get(&key).is_some_and(|word| word & bit != 0)
    }

    /// Returns whether `node` is new.
    #[inline]
    fn insert(&mut self, node: Node) -> bool {
        let (key, bit) = Self::spot(node);
        let word = self.0.entry(key).or_insert(0);
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

pub(super) struct Sweep<'a> {
    space: Space<'a>,
    limit: u64,
    visits: Vec<Arrival>,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(level: &'a Level, handling: &[Handling]) -> Self {
        Self {
            space: Space::new(level, handling),
            limit: level.limit.unwrap_or(u64::MAX),
            visits: Vec::new(),
        }
    }

    /// Shows `watch` each state within the limit on moves, cheapest first, until it breaks off.
    pub(super) fn run(
        &mut self,
        meter: &mut Meter,
        mut watch: impl FnMut(&Space, Node, Visit) -> ControlFlow<()>,
    ) -> Result<(), OutOfBudget> {
        let Self { space, limit, visits } = self;
        let (mut visited, mut arrivals) =
            (Visited::default(), BucketQueue::new(Arrival { node: space.start(), parent: 0 }));
        while arrivals.cost() <= *limit {
            let mut taken = 0;
            while let Some(&arrival) = arrivals.now.get(taken) {
                taken += 1;
                if !visited.insert(arrival.node) {
                    continue;
                }
                let parent = visits.len() as u32;
                visits.push(arrival);
                if watch(space, arrival.node, Visit { index: parent, cost: arrivals.cost() })
                    .is_break()
                {
                    return meter.spend(1, || 0).or(Ok(()));
                }
                let lists = || arrivals.bytes() + size_of_val(&visits[..]);
                meter.spend(1, || space.bytes() + 2 * visited.0.allocation_size() + lists())?;
                space.expand(
                    arrival.node,
                    #[inline(always)]
                    |edge| {
                        if !visited.contains(edge.to) {
                            arrivals.push(edge.cost, Arrival { node: edge.to, parent });
                        }
                    },
                );
            }
            if !arrivals.advance(false) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn route(&mut self, end: Visit) -> Route {
        let (mut moves, mut index) = (Vec::new(), end.index as usize);
        while index != 0 {
            let Arrival { node, parent } = self.visits[index];
            index = parent as usize;
            moves.extend(self.space.move_between(self.visits[index].node, node));
        }
        moves.into_iter().rev().collect()
    }
}
