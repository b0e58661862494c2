//! A flood fill in which doors wait for their keys, over any graph whose nodes are numbered.
//!
//! A *gate* is whatever keeps a node shut, such as the tile of a door. Nodes that wait at one gate
//! are released together. A *round* lasts until the frontier is empty.
//!
//! The invariant is that a discovered node is in exactly one place: in the frontier, waiting at one
//! gate, or in the caller's hands. So the flood is linear in the graph, plus one step each time
//! that a node is released.
//!
//! The caller runs the loop, since it alone knows the edges and what entering a node does:
//!
//! ```text
//! flood.discover(start);
//! loop {
//!     while let Some(node) = flood.pop_newest() {
//!         match the gate that keeps `node` shut {
//!             Some(gate) => flood.postpone(node, gate),
//!             None => enter `node`, and discover its neighbours,
//!         }
//!     }
//!     if !flood.next_round(|gate| whether it is open now) { break; }
//! }
//! ```

use std::collections::VecDeque;
use std::hash::Hash;

use fixedbitset::FixedBitSet;

use crate::collections::IndexMap;

/// The state of one flood, with gates of type `G`.
pub(crate) struct GatedFlood<G> {
    discovered: FixedBitSet,
    frontier: VecDeque<u32>,
    /// No list is empty.
    waiting: IndexMap<G, Vec<u32>>,
}

impl<G: Copy + Eq + Hash> GatedFlood<G> {
    /// A flood over the nodes below `node_count`, of which none is discovered yet.
    pub(crate) fn new(node_count: usize) -> Self {
        debug_assert!(u32::try_from(node_count).is_ok());
        Self {
            discovered: FixedBitSet::with_capacity(node_count),
            frontier: VecDeque::new(),
            waiting: IndexMap::default(),
        }
    }

    /// Adds `node` to the frontier, unless it was discovered before.
    #[inline]
    pub(crate) fn discover(&mut self, node: usize) {
        if !self.discovered.put(node) {
            self.frontier.push_back(node as u32);
        }
    }

    /// Lets `node` wait at `gate`, unless it was discovered before.
    #[inline]
    pub(crate) fn discover_behind(&mut self, node: usize, gate: G) {
        if !self.discovered.put(node) {
            self.postpone(node, gate);
        }
    }

    /// Takes a node from the frontier, as a depth-first search would.
    #[inline]
    pub(crate) fn pop_newest(&mut self) -> Option<usize> {
        self.frontier.pop_back().map(|node| node as usize)
    }

    /// Takes a node from the frontier, as a breadth-first search would. This keeps the frontier of
    /// a grid small.
    #[inline]
    pub(crate) fn pop_oldest(&mut self) -> Option<usize> {
        self.frontier.pop_front().map(|node| node as usize)
    }

    /// Lets a node that was taken from the frontier wait at `gate`.
    pub(crate) fn postpone(&mut self, node: usize, gate: G) {
        debug_assert!(self.discovered.contains(node));
        self.waiting.entry(gate).or_default().push(node as u32);
    }

    /// Moves the nodes that wait at `gate` to the frontier.
    pub(crate) fn release(&mut self, gate: G) {
        if let Some(nodes) = self.waiting.swap_remove(&gate) {
            self.frontier.extend(nodes);
        }
    }

    /// Releases each gate at which a node waits and that `is_open`. Returns whether the frontier
    /// now holds a node.
    ///
    /// Gates are asked in the order in which they were met, unless [`Self::release`] was used.
    pub(crate) fn next_round(&mut self, mut is_open: impl FnMut(G) -> bool) -> bool {
        self.waiting.retain(|&gate, nodes| {
            let stays_shut = !is_open(gate);
            if !stays_shut {
                self.frontier.extend(nodes.iter());
            }
            stays_shut
        });
        !self.frontier.is_empty()
    }

    /// The memory in use, not counting the nodes that wait.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.discovered.len() / 8 + size_of::<u32>() * self.frontier.capacity()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Floods a corridor from its `@`. A capital is a door, which its small letter opens. Returns
    /// the round that enters each cell, or `-`.
    fn rounds(corridor: &str) -> String {
        let cells = corridor.as_bytes();
        let mut rounds = vec![b'-'; cells.len()];
        let mut keys = Vec::new();
        let mut flood = GatedFlood::new(cells.len());
        flood.discover(corridor.find('@').unwrap());
        for round in b'0'.. {
            let held_at_start = keys.clone();
            while let Some(node) = flood.pop_newest() {
                let key = cells[node].to_ascii_lowercase();
                if cells[node].is_ascii_uppercase() && !held_at_start.contains(&key) {
                    flood.postpone(node, key);
                    continue;
                }
                assert_eq!(rounds[node], b'-', "a node is entered once");
                rounds[node] = round;
                keys.push(key);
                flood.discover(node.saturating_sub(1));
                flood.discover((node + 1).min(cells.len() - 1));
            }
            if !flood.next_round(|key| keys.contains(&key)) {
                break;
            }
        }
        String::from_utf8(rounds).unwrap()
    }

    #[test]
    fn a_door_waits_for_the_round_after_its_key() {
        assert_eq!(rounds(".Ba@Ab.C.c"), "2200111---");
        assert_eq!(rounds("aA@Bb"), "--0--");
    }

    #[test]
    fn releasing_a_gate_frees_its_nodes_once_and_no_others() {
        let mut flood = GatedFlood::new(4);
        for (node, gate) in [(0, 'a'), (1, 'b'), (2, 'a'), (2, 'b')] {
            flood.discover_behind(node, gate);
        }
        flood.discover(0);
        assert_eq!(flood.pop_oldest(), None);
        flood.release('a');
        flood.release('a');
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| flood.pop_oldest())), [0, 2]);
        assert!(flood.next_round(|_| true));
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| flood.pop_oldest())), [1]);
        assert!(!flood.next_round(|_| true));
    }
}
