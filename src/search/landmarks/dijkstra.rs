//! Dijkstra's search, with buffers that last from one run to the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{Graph, edges};

/// What to do after a node is reached.
#[derive(PartialEq, Eq)]
pub(super) enum Next {
    Continue,
    /// Go on, but not through this node.
    Prune,
    Stop,
}

pub(super) struct Dijkstra<'a> {
    graph: &'a Graph,
    costs: Vec<u32>,
    parents: Vec<u32>,
    /// Arrivals, as a cost above a node. Those by an edge of cost 1 come in order by themselves,
    /// which spares open rooms the heap.
    line: Vec<u64>,
    heap: BinaryHeap<Reverse<u64>>,
}

impl<'a> Dijkstra<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let nodes = graph.node_count();
        Self {
            graph,
            costs: vec![0; nodes],
            parents: vec![0; nodes],
            line: Vec::new(),
            heap: BinaryHeap::new(),
        }
    }

    /// Shows `visit` each node with its cost and its parent, cheapest first. `source` is its own parent.
    #[inline]
    pub(super) fn run(&mut self, source: usize, mut visit: impl FnMut(usize, u32, usize) -> Next) {
        let Self { graph, costs, parents, line, heap } = self;
        let (costs, parents, mut taken) = (&mut costs[..], &mut parents[..], 0);
        costs.fill(u32::MAX);
        (costs[source], parents[source]) = (0, source as u32);
        heap.clear();
        line.clear();
        line.push(source as u64);
        loop {
            let arrival = match line.get(taken) {
                Some(&first) if heap.peek().is_none_or(|other| first <= other.0) => {
                    taken += 1;
                    first
                }
                _ => match heap.pop() {
                    Some(Reverse(arrival)) => arrival,
                    None => return,
                },
            };
            let (cost, node) = ((arrival >> 32) as u32, arrival as u32 as usize);
            if cost > costs[node] {
                continue;
            }
            match visit(node, cost, parents[node] as usize) {
                Next::Continue => {}
                Next::Prune => continue,
                Next::Stop => return,
            }
            for (next, corridor) in edges(graph, node) {
                let total = cost + corridor.cost;
                if total < costs[next] {
                    (costs[next], parents[next]) = (total, node as u32);
                    let arrival = u64::from(total) << 32 | next as u64;
                    if corridor.cost == 1 {
                        line.push(arrival)
                    } else {
                        heap.push(Reverse(arrival))
                    }
                }
            }
        }
    }

    /// The node before `node` on its shortest path in the last run.
    pub(super) fn parent(&self, node: usize) -> usize {
        self.parents[node] as usize
    }
}
