//! What a breadth-first search has seen of a graph that proved too large.

use crate::collections::mark_ancestors;

/// Its nodes are numbered in the order found.
#[derive(Default)]
pub(super) struct PartialGraph {
    /// For each node that was expanded, whether it wins.
    pub(super) wins: Vec<bool>,
    pub(super) edges: Vec<(u32, u32)>,
}

impl PartialGraph {
    /// Whether some node leads neither to a win nor to a node that was never expanded.
    pub(super) fn has_dead_end(mut self) -> bool {
        let found = self.edges.iter().map(|&(_, to)| to as usize + 1).max().unwrap_or(0);
        self.wins.resize(found.max(self.wins.len()), true);
        mark_ancestors(&mut self.wins, self.edges.iter().copied());
        self.wins.contains(&false)
    }
}
