//! The weighted graph to which a maze is contracted.

use petgraph::Directed;
use petgraph::csr::Csr;

use crate::collections::Dijkstra;

/// More than any path costs, yet small enough that two such costs add up within an `i32`.
pub(super) const UNREACHED: i32 = 1 << 30;

/// An edge of a [`CorridorGraph`].
#[derive(Clone, Copy)]
pub(super) struct Corridor {
    pub(super) cost: u32,
    /// The number of its first step's direction. An edge that stands for several corridors has 0.
    pub(super) direction: u8,
}

/// A directed graph in which every edge has a twin that leads back, perhaps at another cost.
pub(super) struct CorridorGraph(Csr<(), Corridor, Directed, u32>);

impl CorridorGraph {
    #[inline]
    pub(super) fn node_count(&self) -> usize {
        self.0.node_count()
    }

    /// The edges out of `node`, each with its target.
    #[inline]
    pub(super) fn edges(&self, node: usize) -> impl Iterator<Item = (usize, Corridor)> {
        let targets = self.0.neighbors_slice(node as u32).iter().map(|&target| target as usize);
        targets.zip(self.0.edges_slice(node as u32).iter().copied())
    }

    /// Relaxes the edges out of `node`, which `search` has just settled at `cost`.
    #[inline]
    pub(super) fn relax_edges(&self, search: &mut Dijkstra<u32>, node: usize, cost: u32) {
        for (target, corridor) in self.edges(node) {
            // In an open room nearly every edge costs 1, and those need no heap.
            if corridor.cost == 1 {
                search.relax_unit_edge(node, target, cost + 1);
            } else {
                search.relax(node, target, cost + corridor.cost);
            }
        }
    }
}

/// Gathers the edges of a graph, node by node in rising order.
pub(super) struct GraphBuilder {
    edges: Vec<(u32, u32, Corridor)>,
}

impl GraphBuilder {
    pub(super) fn with_capacity(edges: usize) -> Self {
        Self { edges: Vec::with_capacity(edges) }
    }

    /// Adds the edges out of `node`. Loops are dropped, and of parallel edges the cheapest stays.
    pub(super) fn add(&mut self, node: usize, edges: impl Iterator<Item = (usize, Corridor)>) {
        let first = self.edges.len();
        for (target, corridor) in edges {
            if target != node {
                self.edges.push((node as u32, target as u32, corridor));
            }
        }
        self.edges[first..].sort_unstable_by_key(|&(_, target, corridor)| {
            u64::from(target) << 32 | u64::from(corridor.cost)
        });
    }

    pub(super) fn finish(mut self, node_count: usize) -> CorridorGraph {
        self.edges.dedup_by_key(|&mut (source, target, _)| (source, target));
        let mut graph =
            Csr::from_sorted_edges(&self.edges).expect("the edges are sorted and distinct");
        while graph.node_count() < node_count {
            graph.add_node(());
        }
        CorridorGraph(graph)
    }
}
