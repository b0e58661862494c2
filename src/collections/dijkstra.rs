//! Dijkstra's search over numbered nodes.
//!
//! The caller drives the search, so the graph can be implicit: it takes a node from
//! [`Dijkstra::settle_next`], and relaxes the edges that it wants to follow from there.
//!
//! A node is *settled* once it has been taken, and the *frontier* holds the nodes that have a cost
//! but are not settled. No edge costs less than 0, so nodes are settled in order of cost and a
//! settled node's cost is final. A run takes O(nodes + edges × log edges) time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::path_to;

/// A cost that can be packed with a node into one integer, which the frontier compares quickly.
pub(crate) trait PathCost: Copy + Ord {
    /// The cost in the high bits, and the node in the low 32.
    type Packed: Copy + Ord;
    /// The cost of a node that no path has reached. No path may cost this much.
    const INFINITE: Self;

    fn pack(self, node: u32) -> Self::Packed;
    fn unpack(packed: Self::Packed) -> (Self, u32);
}

impl PathCost for u32 {
    type Packed = u64;
    const INFINITE: Self = Self::MAX;

    #[inline]
    fn pack(self, node: u32) -> u64 {
        u64::from(self) << 32 | u64::from(node)
    }

    #[inline]
    fn unpack(packed: u64) -> (Self, u32) {
        ((packed >> 32) as u32, packed as u32)
    }
}

impl PathCost for u64 {
    type Packed = u128;
    const INFINITE: Self = Self::MAX;

    #[inline]
    fn pack(self, node: u32) -> u128 {
        u128::from(self) << 32 | u128::from(node)
    }

    #[inline]
    fn unpack(packed: u128) -> (Self, u32) {
        ((packed >> 32) as u64, packed as u32)
    }
}

/// The state of one search. [`Self::clear`] keeps its buffers for the next.
pub(crate) struct Dijkstra<C: PathCost> {
    costs: Vec<C>,
    /// A source is its own parent.
    parents: Vec<u32>,
    /// The frontier. An entry is stale if its node has since been given a lower cost.
    heap: BinaryHeap<Reverse<C::Packed>>,
    /// The part of the frontier that came by edges of cost 1, from index `fifo_head` on.
    fifo: Vec<C::Packed>,
    fifo_head: usize,
}

impl<C: PathCost> Dijkstra<C> {
    pub(crate) fn new(node_count: usize) -> Self {
        debug_assert!(u32::try_from(node_count).is_ok());
        Self {
            costs: vec![C::INFINITE; node_count],
            parents: vec![0; node_count],
            heap: BinaryHeap::new(),
            fifo: Vec::new(),
            fifo_head: 0,
        }
    }

    /// Forgets every cost and source.
    pub(crate) fn clear(&mut self) {
        self.costs.fill(C::INFINITE);
        self.heap.clear();
        self.fifo.clear();
        self.fifo_head = 0;
    }

    /// Begins a new search, whose only source is `node`.
    #[inline]
    pub(crate) fn restart_from(&mut self, node: usize, cost: C) {
        self.clear();
        self.relax_unit_edge(node, node, cost);
    }

    /// Lets paths start at `node` with `cost`. Says whether that is its lowest cost so far.
    #[inline]
    pub(crate) fn add_source(&mut self, node: usize, cost: C) -> bool {
        self.relax(node, node, cost)
    }

    /// Offers a path that reaches `to` from `from` at a cost of `total`. Says whether it is cheaper
    /// than all earlier offers. Of nodes with equal costs, the lowest is settled first.
    #[inline]
    pub(crate) fn relax(&mut self, from: usize, to: usize, total: C) -> bool {
        let is_cheaper = self.lower_cost(from, to, total);
        if is_cheaper {
            self.heap.push(Reverse(total.pack(to as u32)));
        }
        is_cheaper
    }

    /// [`Self::relax`] for an edge of cost 1 out of the node that was settled last.
    ///
    /// Such offers come in order of cost, so they need no heap. Ties among them go to the earliest.
    #[inline]
    pub(crate) fn relax_unit_edge(&mut self, from: usize, to: usize, total: C) {
        debug_assert!(self.fifo.last().is_none_or(|&last| C::unpack(last).0 <= total));
        if self.lower_cost(from, to, total) {
            self.fifo.push(total.pack(to as u32));
        }
    }

    /// Settles the cheapest node of the frontier, and returns it with its cost.
    #[inline]
    pub(crate) fn settle_next(&mut self) -> Option<(usize, C)> {
        loop {
            let packed = match self.fifo.get(self.fifo_head) {
                Some(&first) if self.heap.peek().is_none_or(|top| first <= top.0) => {
                    self.fifo_head += 1;
                    first
                }
                _ => self.heap.pop()?.0,
            };
            let (cost, node) = C::unpack(packed);
            if cost == self.costs[node as usize] {
                return Some((node as usize, cost));
            }
        }
    }

    /// The node before a reached `node` on its cheapest path. A source is its own parent.
    #[inline]
    pub(crate) fn parent(&self, node: usize) -> usize {
        debug_assert!(self.costs[node] != C::INFINITE);
        self.parents[node] as usize
    }

    /// The cheapest path from a source to a reached `node`, both included.
    pub(crate) fn path_to(&self, node: usize) -> Vec<usize> {
        path_to(node, |&child| Some(self.parent(child)).filter(|&parent| parent != child))
    }

    #[inline]
    fn lower_cost(&mut self, from: usize, to: usize, total: C) -> bool {
        let is_cheaper = total < self.costs[to];
        if is_cheaper {
            self.costs[to] = total;
            self.parents[to] = from as u32;
        }
        is_cheaper
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_and_paths_agree_with_bellman_and_ford() {
        const NODES: usize = 12;
        let mut random = fastrand::Rng::with_seed(1);
        let mut search = Dijkstra::<u32>::new(NODES);
        for _ in 0..200 {
            let edges: Vec<(usize, usize, u32)> = (0..30)
                .map(|_| (random.usize(..NODES), random.usize(..NODES), random.u32(..4)))
                .collect();
            let mut expected = [u32::MAX; NODES];
            expected[0] = 0;
            for &(from, to, cost) in edges.iter().cycle().take(NODES * edges.len()) {
                expected[to] = expected[to].min(expected[from].saturating_add(cost));
            }

            let mut found = [u32::MAX; NODES];
            search.clear();
            search.add_source(0, 0);
            while let Some((node, cost)) = search.settle_next() {
                assert_eq!(found[node], u32::MAX, "a node is settled only once");
                found[node] = cost;
                let path = search.path_to(node);
                assert_eq!((path[0], path[path.len() - 1]), (0, node));
                for pair in path.windows(2) {
                    assert!(edges.contains(&(pair[0], pair[1], found[pair[1]] - found[pair[0]])));
                }
                for &(_, to, length) in edges.iter().filter(|edge| edge.0 == node) {
                    if length == 1 {
                        search.relax_unit_edge(node, to, cost + 1);
                    } else {
                        search.relax(node, to, cost + length);
                    }
                }
            }
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn wide_costs_keep_their_high_bits_and_ties_go_to_the_lowest_node() {
        let mut search = Dijkstra::<u64>::new(3);
        assert!(search.add_source(0, 1 << 63));
        assert!(search.add_source(2, 1 << 40));
        assert!(search.add_source(1, 1 << 40));
        assert!(!search.add_source(1, 1 << 40));
        let order: Vec<_> = std::iter::from_fn(|| search.settle_next()).collect();
        assert_eq!(order, [(1, 1 << 40), (2, 1 << 40), (0, 1 << 63)]);
    }
}
