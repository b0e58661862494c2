//! The explored part of a model, and the verdict on each node.
//!
//! The invariant is that a node with an explored path to a win is marked as winning. It is kept by
//! passing each new mark back along the edges that lead in, so all marking takes linear time. A
//! node is marked as lost only when all that follows it has been expanded and none of that wins,
//! or when the model shows that even an easier game is lost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::model::{Model, Successors, WIN};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::mark_ancestors;

/// Stands for no edge, and for the first edge of a node that is not expanded.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::check) enum Verdict {
    Unknown,
    Winning,
    Lost,
}

struct NodeRecord {
    /// Its moves are the edges `first_move..first_escape`, and its escapes `first_escape..end`.
    first_move: u32,
    first_escape: u32,
    end: u32,
    /// The head of the list of edges that lead here.
    last_incoming: u32,
    /// The number of the last call of [`Search::decide`] that visited it.
    visit: u32,
    verdict: Verdict,
}

struct EdgeRecord {
    from: u32,
    to: u32,
    previous_incoming: u32,
}

pub(in crate::check) struct Search<M> {
    pub(in crate::check) model: M,
    nodes: Vec<NodeRecord>,
    edges: Vec<EdgeRecord>,
    successors: Successors,
    visit: u32,
    /// How many nodes have been expanded, and how many were visited again by [`Self::decide`].
    pub(super) expansions: u64,
    pub(super) revisits: u64,
}

impl<M: Model> Search<M> {
    pub(in crate::check) fn new(model: M) -> Self {
        let mut search = Self {
            model,
            nodes: Vec::new(),
            edges: Vec::new(),
            successors: Successors::default(),
            visit: 0,
            expansions: 0,
            revisits: 0,
        };
        search.record_new_nodes();
        if search.model.is_hopeless() {
            search.nodes[0].verdict = Verdict::Lost;
        }
        search
    }

    pub(in crate::check) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(in crate::check) fn verdict(&self, node: u32) -> Verdict {
        if node == WIN { Verdict::Winning } else { self.nodes[node as usize].verdict }
    }

    pub(super) fn is_expanded(&self, node: u32) -> bool {
        self.nodes[node as usize].first_move != NONE
    }

    /// Where the moves of `node` lead. A node that is not expanded has none.
    pub(in crate::check) fn moves(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        let record = &self.nodes[node as usize];
        (record.first_move..record.first_escape).map(|edge| self.edges[edge as usize].to)
    }

    pub(super) fn escapes(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        let record = &self.nodes[node as usize];
        (record.first_escape..record.end).map(|edge| self.edges[edge as usize].to)
    }

    /// Every explored edge between two nodes.
    pub(super) fn edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone + '_ {
        self.edges.iter().filter(|edge| edge.to != WIN).map(|edge| (edge.from, edge.to))
    }

    fn record_new_nodes(&mut self) {
        for node in self.nodes.len()..self.model.node_count() {
            let wins = self.model.wins_within(node as u32);
            self.nodes.push(NodeRecord {
                first_move: NONE,
                first_escape: NONE,
                end: NONE,
                last_incoming: NONE,
                visit: 0,
                verdict: if wins { Verdict::Winning } else { Verdict::Unknown },
            });
        }
    }

    /// Finds the edges out of `node`, unless that has been done.
    pub(super) fn expand(&mut self, node: u32, meter: &mut Meter) -> Result<(), OutOfBudget> {
        if self.is_expanded(node) {
            return Ok(());
        }
        // The tables are counted with room to grow.
        let own_bytes = 2 * size_of_val(&self.nodes[..]) + 2 * size_of_val(&self.edges[..]);
        meter.spend(1, || self.model.bytes() + own_bytes)?;
        if self.edges.len() > i32::MAX as usize {
            return Err(OutOfBudget::Memory);
        }
        self.successors.moves.clear();
        self.successors.escapes.clear();
        let result = self.model.expand(node, &mut self.successors, meter);
        self.record_new_nodes();
        result?;
        self.expansions += 1;

        let first_move = self.edges.len() as u32;
        let mut wins = false;
        for &to in self.successors.moves.iter().chain(&self.successors.escapes) {
            let mut previous_incoming = NONE;
            if to == WIN {
                wins = true;
            } else {
                let end = &mut self.nodes[to as usize];
                wins |= end.verdict == Verdict::Winning;
                previous_incoming = end.last_incoming;
                end.last_incoming = self.edges.len() as u32;
            }
            self.edges.push(EdgeRecord { from: node, to, previous_incoming });
        }
        let record = &mut self.nodes[node as usize];
        record.first_move = first_move;
        record.first_escape = first_move + self.successors.moves.len() as u32;
        record.end = self.edges.len() as u32;
        if wins {
            self.mark_winning(node);
        }
        Ok(())
    }

    fn mark_winning(&mut self, node: u32) {
        let mut stack = vec![node];
        while let Some(node) = stack.pop() {
            let record = &mut self.nodes[node as usize];
            debug_assert_ne!(record.verdict, Verdict::Lost);
            if record.verdict == Verdict::Winning {
                continue;
            }
            record.verdict = Verdict::Winning;
            let mut incoming = record.last_incoming;
            while let Some(edge) = self.edges.get(incoming as usize) {
                stack.push(edge.from);
                incoming = edge.previous_incoming;
            }
        }
    }

    /// Searches best first from `root` until it is proved to be winning or lost. It gives up, with
    /// [`Verdict::Unknown`], once the model's work passes `max_work`.
    pub(in crate::check) fn decide(
        &mut self,
        root: u32,
        max_work: u64,
        meter: &mut Meter,
    ) -> Result<Verdict, OutOfBudget> {
        self.record_new_nodes();
        if self.verdict(root) != Verdict::Unknown {
            return Ok(self.verdict(root));
        }
        for easier in self.model.relaxations(root) {
            if self.decide(easier, max_work, meter)? == Verdict::Lost {
                self.nodes[root as usize].verdict = Verdict::Lost;
                return Ok(Verdict::Lost);
            }
        }
        self.visit += 1;
        self.nodes[root as usize].visit = self.visit;
        let mut visited = vec![root];
        let mut frontier = BinaryHeap::from([((true, 0), Reverse(root))]);
        while let Some((_, Reverse(node))) = frontier.pop() {
            if self.model.work() > max_work {
                return Ok(Verdict::Unknown);
            }
            self.revisits += u64::from(self.is_expanded(node));
            self.expand(node, meter)?;
            if self.verdict(root) == Verdict::Winning {
                return Ok(Verdict::Winning);
            }
            let NodeRecord { first_move, end, .. } = self.nodes[node as usize];
            for edge in &self.edges[first_move as usize..end as usize] {
                let record = &mut self.nodes[edge.to as usize];
                if record.verdict == Verdict::Unknown && record.visit != self.visit {
                    record.visit = self.visit;
                    visited.push(edge.to);
                    let promise = (self.model.is_novel(edge.to), self.model.progress(edge.to));
                    frontier.push((promise, Reverse(edge.to)));
                }
            }
        }
        for node in visited {
            self.nodes[node as usize].verdict = Verdict::Lost;
        }
        Ok(Verdict::Lost)
    }

    /// Marks as lost each undecided node from which no path leads to one that is not expanded.
    pub(in crate::check) fn mark_dead_ends(&mut self) {
        let is_open = |record: &NodeRecord| record.verdict == Verdict::Unknown;
        if !self.nodes.iter().any(is_open) {
            return;
        }
        let mut has_hope: Vec<bool> =
            self.nodes.iter().map(|record| is_open(record) && record.first_move == NONE).collect();
        mark_ancestors(&mut has_hope, self.edges());
        for (record, has_hope) in self.nodes.iter_mut().zip(has_hope) {
            if is_open(record) && !has_hope {
                record.verdict = Verdict::Lost;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::model::{MoveKey, Plan};
    use super::*;
    use crate::budget::Budget;
    use crate::model::{Move, Position};

    /// The successors of each node.
    struct Listed(Vec<Vec<u32>>);

    impl Model for Listed {
        fn node_count(&self) -> usize {
            self.0.len()
        }

        fn expand(
            &mut self,
            node: u32,
            to: &mut Successors,
            _: &mut Meter,
        ) -> Result<(), OutOfBudget> {
            to.moves.clone_from(&self.0[node as usize]);
            Ok(())
        }

        fn describe_moves(&mut self, _: u32) -> Vec<(MoveKey, u64)> {
            Vec::new()
        }

        fn wins_within(&self, _: u32) -> bool {
            false
        }

        fn covers(&self, _: u32, _: Position) -> bool {
            false
        }

        fn route(&mut self, _: &Plan) -> Option<Vec<Move>> {
            None
        }

        fn work(&self) -> u64 {
            0
        }

        fn bytes(&self) -> usize {
            0
        }
    }

    #[test]
    fn verdicts_agree_with_a_fixed_point_in_any_order_and_under_any_budget() {
        const NODES: u32 = 12;
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let mut lists = vec![Vec::new(); NODES as usize];
            for _ in 0..16 {
                let to = if random.u8(..12) == 0 { WIN } else { random.u32(..NODES) };
                lists[random.usize(..NODES as usize)].push(to);
            }
            let mut wins = [false; NODES as usize];
            for node in (0..wins.len()).cycle().take(wins.len() * wins.len()) {
                wins[node] = lists[node].iter().any(|&to| to == WIN || wins[to as usize]);
            }

            let budget = Budget::new().with_max_states(round % 20);
            let mut meter = Meter::new(&budget);
            let mut search = Search::new(Listed(lists));
            let mut order = Vec::from_iter(0..NODES);
            random.shuffle(&mut order);
            let is_done = order.iter().all(|&node| search.decide(node, 0, &mut meter).is_ok());
            search.mark_dead_ends();
            for node in 0..NODES {
                match search.verdict(node) {
                    Verdict::Unknown => assert!(!is_done),
                    verdict => assert_eq!(verdict == Verdict::Winning, wins[node as usize]),
                }
            }
        }
    }
}
