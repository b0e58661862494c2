//! Distances between landmarks, from a batch of sources at once.
//!
//! This is the relaxation of Bellman and Ford, with one *lane* of a vector for each source. It
//! looks at an edge more often than Dijkstra's search would, but serves all lanes in a few vector
//! operations and needs no heap. A junction is *stale* if its costs have fallen since it last
//! relaxed its edges, and the costs are final once no junction is stale.
//!
//! On a large, tangled map that takes too many passes. Dijkstra's search then takes over for good,
//! so the work stays within a constant factor of one such search for each source.

use std::ops::Range;

use super::graph::{CorridorGraph, UNREACHED};
use crate::budget::OutOfBudget;
use crate::collections::Dijkstra;

/// The most sources in a batch.
pub(super) const LANES: usize = 16;

/// Refreshing each node this often costs about as much as one search for each lane.
const MAX_REFRESHES: usize = 2 * LANES;

/// A cost for each source of a batch.
type LaneCosts = [i32; LANES];

pub(super) struct BatchSearch<'a> {
    graph: &'a CorridorGraph,
    /// The nodes below this number are landmarks, where paths end. The others are junctions.
    landmark_count: usize,
    /// The junctions of each row of the map that has any. Junctions are numbered in reading order.
    rows: Vec<Range<usize>>,
    /// By node.
    costs: Vec<LaneCosts>,
    is_stale: Vec<bool>,
    refreshes_left: usize,
}

impl<'a> BatchSearch<'a> {
    /// `cells` has the cell of each node, on a map of this `width`.
    pub(super) fn new(
        graph: &'a CorridorGraph,
        landmark_count: usize,
        cells: &[usize],
        width: usize,
    ) -> Self {
        let mut rows = Vec::new();
        let mut first = landmark_count;
        while let Some(cell) = cells.get(first) {
            let row_end = (cell / width + 1) * width;
            let length = cells[first..].iter().take_while(|&&cell| cell < row_end).count();
            rows.push(first..first + length);
            first += length;
        }
        let is_stale = vec![false; graph.node_count()];
        Self {
            graph,
            landmark_count,
            rows,
            costs: Vec::new(),
            is_stale,
            refreshes_left: usize::MAX,
        }
    }

    /// For each landmark, the cost from each of `sources` by a path that touches no third landmark.
    pub(super) fn run(
        &mut self,
        sources: Range<usize>,
        mut check_budget: impl FnMut() -> Result<(), OutOfBudget>,
    ) -> Result<&[LaneCosts], OutOfBudget> {
        debug_assert!(sources.len() <= LANES);
        let junctions = self.landmark_count..self.graph.node_count();
        self.costs.clear();
        self.costs.resize(junctions.end, [UNREACHED; LANES]);
        if self.refreshes_left == 0 {
            return self.run_one_by_one(sources, check_budget);
        }
        self.refreshes_left = MAX_REFRESHES * junctions.end;
        for (lane, source) in sources.clone().enumerate() {
            let mut costs = [UNREACHED; LANES];
            costs[lane] = 0;
            self.relax_edges(source, costs);
        }
        while self.is_stale[junctions.clone()].contains(&true) {
            if self.refreshes_left == 0 {
                return self.run_one_by_one(sources, check_budget);
            }
            check_budget()?;
            // Going both ways along each row carries a cost down a staircase of either slant in one
            // pass. Among scattered walls that takes a fifth of the refreshes of reading order.
            for row in (0..self.rows.len()).chain((0..self.rows.len()).rev()) {
                for node in self.rows[row].clone() {
                    self.refresh(node);
                }
                for node in self.rows[row].clone().rev() {
                    self.refresh(node);
                }
            }
        }
        Ok(&self.costs[..self.landmark_count])
    }

    #[cold]
    fn run_one_by_one(
        &mut self,
        sources: Range<usize>,
        mut check_budget: impl FnMut() -> Result<(), OutOfBudget>,
    ) -> Result<&[LaneCosts], OutOfBudget> {
        let mut search = Dijkstra::new(self.graph.node_count());
        for (lane, source) in sources.enumerate() {
            check_budget()?;
            search.restart_from(source, 0);
            while let Some((node, cost)) = search.settle_next() {
                if node < self.landmark_count && node != source {
                    self.costs[node][lane] = cost as i32;
                } else {
                    self.graph.relax_edges(&mut search, node, cost);
                }
            }
        }
        Ok(&self.costs[..self.landmark_count])
    }

    #[inline]
    fn refresh(&mut self, node: usize) {
        if self.is_stale[node] {
            self.is_stale[node] = false;
            self.refreshes_left = self.refreshes_left.saturating_sub(1);
            self.relax_edges(node, self.costs[node]);
        }
    }

    #[inline]
    fn relax_edges(&mut self, node: usize, costs: LaneCosts) {
        for (target, corridor) in self.graph.edges(node) {
            let mut any_fall = 0;
            for (known, cost) in self.costs[target].iter_mut().zip(costs) {
                // This takes the lower of the two costs. SSE2 has no instruction for that, so the
                // change is masked by its own sign.
                let change = cost + corridor.cost as i32 - *known;
                let fall = change & (change >> 31);
                *known += fall;
                any_fall |= fall;
            }
            self.is_stale[target] |= any_fall != 0;
        }
    }
}
