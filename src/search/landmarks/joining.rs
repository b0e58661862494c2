//! Distances between landmarks, for a batch of sources at once.
//!
//! This is Bellman and Ford's relaxation with one lane for each source. It looks at an edge more often
//! than Dijkstra's search would, but serves all lanes in a few vector operations and needs no heap.
//! On a large, tangled map it settles too slowly, and Dijkstra's search takes over.

use std::ops::Range;

use super::dijkstra::{Dijkstra, Next};
use super::network::{Graph, edges};
use crate::budget::OutOfBudget;

pub(super) const LANES: usize = 16;

/// Dearer than any path, yet safe to add one to.
pub(super) const UNREACHED: i32 = 1 << 30;

/// Refreshing each node this often costs about as much as one search for each lane.
const MAX_REFRESHES: usize = 2 * LANES;

type Lanes = [i32; LANES];

pub(super) struct Batch<'a> {
    graph: &'a Graph,
    /// The nodes below this are landmarks, where paths end.
    landmarks: usize,
    costs: Vec<Lanes>,
    /// Whether a node's costs have fallen since it last passed them on.
    is_stale: Vec<bool>,
    refreshes_left: usize,
}

impl<'a> Batch<'a> {
    pub(super) fn new(graph: &'a Graph, landmarks: usize) -> Self {
        Self {
            graph,
            landmarks,
            costs: Vec::new(),
            is_stale: vec![false; graph.node_count()],
            refreshes_left: 1,
        }
    }

    /// For each landmark, the cost from each of `sources` by a path that touches no other.
    pub(super) fn run(
        &mut self,
        sources: Range<usize>,
        mut may_go_on: impl FnMut() -> Result<(), OutOfBudget>,
    ) -> Result<&[Lanes], OutOfBudget> {
        let junctions = self.landmarks..self.graph.node_count();
        self.costs.clear();
        self.costs.resize(junctions.end, [UNREACHED; LANES]);
        if self.refreshes_left == 0 {
            return self.search_each(sources, may_go_on);
        }
        self.refreshes_left = MAX_REFRESHES * junctions.end;
        for (lane, source) in sources.clone().enumerate() {
            self.pass_on(
                source,
                std::array::from_fn(|other| if other == lane { 0 } else { UNREACHED }),
            );
        }
        // Junctions are in reading order, so one sweep each way carries a cost across a whole room.
        while self.is_stale[junctions.clone()].contains(&true) {
            if self.refreshes_left == 0 {
                return self.search_each(sources, may_go_on);
            }
            may_go_on()?;
            junctions.clone().for_each(|node| self.refresh(node));
            junctions.clone().rev().for_each(|node| self.refresh(node));
        }
        Ok(&self.costs[..self.landmarks])
    }

    #[cold]
    fn search_each(
        &mut self,
        sources: Range<usize>,
        mut may_go_on: impl FnMut() -> Result<(), OutOfBudget>,
    ) -> Result<&[Lanes], OutOfBudget> {
        let (mut dijkstra, costs) = (Dijkstra::new(self.graph), &mut self.costs[..self.landmarks]);
        for (lane, source) in sources.enumerate() {
            may_go_on()?;
            dijkstra.run(source, |node, cost, _| match costs.get_mut(node) {
                Some(lanes) if node != source => {
                    lanes[lane] = cost as i32;
                    Next::Prune
                }
                _ => Next::Continue,
            });
        }
        Ok(costs)
    }

    #[inline]
    fn refresh(&mut self, node: usize) {
        if self.is_stale[node] {
            self.is_stale[node] = false;
            self.refreshes_left = self.refreshes_left.saturating_sub(1);
            self.pass_on(node, self.costs[node]);
        }
    }

    #[inline]
    fn pass_on(&mut self, node: usize, costs: Lanes) {
        for (next, corridor) in edges(self.graph, node) {
            let mut falls = 0;
            for (known, cost) in self.costs[next].iter_mut().zip(costs) {
                // The lower of the two, in a form that needs no instruction beyond the baseline.
                let change = cost + corridor.cost as i32 - *known;
                let fall = change & change >> 31;
                *known += fall;
                falls |= fall;
            }
            self.is_stale[next] |= falls != 0;
        }
    }
}
