//! Connected components and distances, by breadth-first search in linear time.

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::model::{PlaceId, Position, Topology};

/// A graph whose nodes are numbered from 0.
pub(crate) trait Adjacency {
    type Node: Copy;

    fn node_count(&self) -> usize;
    fn node(&self, index: usize) -> Self::Node;
    fn index(&self, node: Self::Node) -> usize;
    fn for_each_neighbor(&self, node: Self::Node, visit: impl FnMut(Self::Node));
}

/// The cells of the map, in reading order. The outside is left out, so it joins no two cells.
impl Adjacency for Topology {
    type Node = Position;

    fn node_count(&self) -> usize {
        self.outside().index()
    }

    #[inline]
    fn node(&self, index: usize) -> Position {
        self.position(PlaceId(index as u32))
    }

    #[inline]
    fn index(&self, cell: Position) -> usize {
        self.place(cell).index()
    }

    #[inline]
    fn for_each_neighbor(&self, cell: Position, mut visit: impl FnMut(Position)) {
        self.for_each_step(cell, |_, to| {
            if to != Position::OUTSIDE {
                visit(to);
            }
        });
    }
}

impl<N, E> Adjacency for DiGraph<N, E> {
    type Node = NodeIndex;

    fn node_count(&self) -> usize {
        DiGraph::node_count(self)
    }

    fn node(&self, index: usize) -> NodeIndex {
        NodeIndex::new(index)
    }

    fn index(&self, node: NodeIndex) -> usize {
        node.index()
    }

    fn for_each_neighbor(&self, node: NodeIndex, visit: impl FnMut(NodeIndex)) {
        self.neighbors(node).for_each(visit);
    }
}

/// Calls `visit` with each connected set of nodes that have the same `kind`, and with that kind.
///
/// `kind` is given a node's index, and leaves the node out by returning `None`. The components come
/// in the order of their lowest nodes, and each lists its nodes breadth first from that one. Where
/// an edge has no reverse, a component is what its lowest node reaches and no earlier one does.
pub(crate) fn components<G: Adjacency, K: PartialEq>(
    graph: &G,
    kind: impl Fn(usize) -> Option<K>,
    mut visit: impl FnMut(K, &[G::Node]),
) {
    let mut visited = FixedBitSet::with_capacity(graph.node_count());
    // The component so far, of which the nodes from `next` on are the queue.
    let mut members = Vec::new();
    for first in 0..graph.node_count() {
        if visited.contains(first) {
            continue;
        }
        let Some(shared_kind) = kind(first) else { continue };
        visited.insert(first);
        members.clear();
        members.push(graph.node(first));
        let mut next = 0;
        while let Some(&node) = members.get(next) {
            graph.for_each_neighbor(node, |neighbor| {
                let index = graph.index(neighbor);
                if !visited.contains(index) && kind(index).as_ref() == Some(&shared_kind) {
                    visited.insert(index);
                    members.push(neighbor);
                }
            });
            next += 1;
        }
        visit(shared_kind, &members);
    }
}

/// The nodes at each distance from the nearest of `sources`, which are at distance 0.
///
/// The search enters a node, be it a source or not, only if `claim` returns true, which it must do
/// at most once for each node. The caller thus keeps the visited set, and several searches can
/// share one and cost only what they enter.
pub(crate) fn distances<G: Adjacency>(
    graph: &G,
    sources: impl IntoIterator<Item = G::Node>,
    mut claim: impl FnMut(G::Node) -> bool,
) -> Vec<Vec<G::Node>> {
    let mut by_distance = Vec::new();
    let mut frontier: Vec<_> = sources.into_iter().filter(|&node| claim(node)).collect();
    while !frontier.is_empty() {
        let mut next = Vec::new();
        for &node in &frontier {
            graph.for_each_neighbor(node, |neighbor| {
                if claim(neighbor) {
                    next.push(neighbor);
                }
            });
        }
        by_distance.push(std::mem::replace(&mut frontier, next));
    }
    by_distance
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Border, Direction, Grid, Tile};

    fn topology(height: u32, width: u32, border: Border) -> Topology {
        Topology::new(&Grid::filled(height, width, Tile(0)), &Direction::ORTHOGONAL, border)
    }

    fn indices<G: Adjacency>(graph: &G, nodes: &[G::Node]) -> Vec<usize> {
        let mut indices: Vec<_> = nodes.iter().map(|&node| graph.index(node)).collect();
        indices.sort_unstable();
        indices
    }

    fn components_of(graph: &impl Adjacency, kinds: &str) -> Vec<(char, Vec<usize>)> {
        let mut found = Vec::new();
        let kind = |index| kinds.chars().nth(index).filter(|&kind| kind != '#');
        components(graph, kind, |kind, nodes| found.push((kind, indices(graph, nodes))));
        found
    }

    #[test]
    fn cells_of_one_kind_are_joined_round_the_edge_but_not_through_the_outside() {
        let kinds = concat!("aa#a", "bb#a");
        let apart = [('a', vec![0, 1]), ('a', vec![3, 7]), ('b', vec![4, 5])];
        assert_eq!(components_of(&topology(2, 4, Border::Closed), kinds), apart);
        assert_eq!(components_of(&topology(2, 4, Border::Open), kinds), apart);
        let joined = [('a', vec![0, 1, 3, 7]), ('b', vec![4, 5])];
        assert_eq!(components_of(&topology(2, 4, Border::Wrapping), kinds), joined);
    }

    #[test]
    fn a_graph_has_components_too() {
        let graph = DiGraph::<(), ()>::from_edges([(0, 2), (2, 0), (2, 3), (3, 2), (3, 1), (1, 3)]);
        assert_eq!(components_of(&graph, "aaa#"), [('a', vec![0, 2]), ('a', vec![1])]);
    }

    #[test]
    fn distances_count_from_the_nearest_source_and_stop_at_what_is_not_claimed() {
        let topology = topology(1, 8, Border::Closed);
        let mut is_free = [true, true, true, true, true, true, false, true];
        let sources = [0, 4, 6].map(|column| Position::new(0, column));
        let claim = |cell: Position| std::mem::take(&mut is_free[cell.column as usize]);
        let found = distances(&topology, sources, claim);
        let found: Vec<_> = found.iter().map(|cells| indices(&topology, cells)).collect();
        assert_eq!(found, [vec![0, 4], vec![1, 3, 5], vec![2]]);
    }
}
