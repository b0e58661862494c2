//! Routes through an explored graph: to a win, into each trap, and past treasure that is then lost.

use super::graph::{Search, Verdict};
use super::model::{Model, MoveKey, Plan, WIN};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{Dijkstra, IndexMap, Set, mark_ancestors, path_to};
use crate::model::{Move, Position};
use crate::ruleset::Measure;

/// The most fatal moves that get a route.
pub(in crate::check) const MAX_TRAPS: usize = 100;

/// The most moves that are examined for the treasure that they lose.
const MAX_LOSSES: usize = 20;

/// A route into a state that is proved to be lost.
pub(in crate::check) struct Trap {
    pub(in crate::check) key: MoveKey,
    pub(in crate::check) moves: Vec<Move>,
    /// Whether the state before its last move is proved not to be lost.
    pub(in crate::check) is_last_move_fatal: bool,
}

/// A route whose last move puts `cells` out of reach. It may have taken what lay in some of them.
pub(in crate::check) struct Loss {
    pub(in crate::check) moves: Vec<Move>,
    pub(in crate::check) cells: Vec<Position>,
}

/// Shortest paths from the start, by moves alone.
pub(in crate::check) struct Tree {
    /// The nodes that have a path, nearest first.
    pub(in crate::check) order: Vec<u32>,
    /// By node: the last edge of its path, as its source and its index there.
    parents: Vec<Option<(u32, u32)>>,
    /// By node: the most that one more move may cost. It is empty if there is no limit.
    moves_left: Vec<u64>,
}

impl Tree {
    fn edges_to(&self, node: u32) -> Vec<(u32, usize)> {
        let nodes = path_to(node, |&node| self.parents[node as usize].map(|(from, _)| from));
        let edges = nodes.iter().filter_map(|&node| self.parents[node as usize]);
        edges.map(|(from, index)| (from, index as usize)).collect()
    }

    /// The path to `node`, and then its edge of this `index`.
    pub(in crate::check) fn plan(&self, node: u32, index: usize) -> Plan<'static> {
        let mut edges = self.edges_to(node);
        edges.push((node, index));
        Plan { edges, wins_in: None, avoided: &[] }
    }

    fn can_afford(&self, node: u32, cost: u64) -> bool {
        self.moves_left.get(node as usize).is_none_or(|&left| cost <= left)
    }
}

impl<M: Model> Search<M> {
    /// The paths with the fewest edges that pass only nodes that are `allowed`.
    pub(in crate::check) fn breadth_first_tree(&self, allowed: impl Fn(u32) -> bool) -> Tree {
        let parents = vec![None; self.node_count()];
        let mut tree = Tree { order: vec![0], parents, moves_left: Vec::new() };
        let mut next = 0;
        while let Some(&node) = tree.order.get(next) {
            for (index, to) in self.moves(node).enumerate() {
                if to != WIN && to != 0 && tree.parents[to as usize].is_none() && allowed(to) {
                    tree.parents[to as usize] = Some((node, index as u32));
                    tree.order.push(to);
                }
            }
            next += 1;
        }
        tree
    }

    /// The cheapest paths that cost at most `limit`. Each node must be a single state.
    pub(in crate::check) fn cheapest_tree(&mut self, limit: u64, measure: Measure) -> Tree {
        let count = self.node_count();
        let mut tree =
            Tree { order: Vec::new(), parents: vec![None; count], moves_left: vec![0; count] };
        let mut dijkstra = Dijkstra::<u64>::new(count);
        dijkstra.add_source(0, 0);
        while let Some((node, spent)) = dijkstra.settle_next() {
            tree.order.push(node as u32);
            tree.moves_left[node] = if measure == Measure::Max { limit } else { limit - spent };
            if !self.is_expanded(node as u32) {
                continue;
            }
            let described = self.model.describe_moves(node as u32);
            for (index, (to, (_, cost))) in self.moves(node as u32).zip(described).enumerate() {
                let is_affordable = to != WIN && cost <= tree.moves_left[node];
                if is_affordable && dijkstra.relax(node, to as usize, measure.combine(spent, cost))
                {
                    tree.parents[to as usize] = Some((node as u32, index as u32));
                }
            }
        }
        tree
    }

    /// A route that wins, if one has been found.
    pub(in crate::check) fn winning_route(&mut self, tree: &Tree) -> Option<Vec<Move>> {
        let plan = tree.order.iter().find_map(|&node| {
            if self.model.wins_within(node) {
                return Some(Plan {
                    edges: tree.edges_to(node),
                    wins_in: Some(node),
                    avoided: &[],
                });
            }
            Some(tree.plan(node, self.moves(node).position(|to| to == WIN)?))
        })?;
        self.model.route(&plan)
    }

    /// The nearest edge of each move that leads from a node with the verdict `before` to a lost one.
    pub(in crate::check) fn fatal_edges(
        &mut self,
        tree: &Tree,
        before: Verdict,
    ) -> IndexMap<MoveKey, (u32, usize)> {
        let mut fatal = IndexMap::default();
        for &node in &tree.order {
            if self.verdict(node) != before
                || self.moves(node).all(|to| self.verdict(to) != Verdict::Lost)
            {
                continue;
            }
            let described = self.model.describe_moves(node);
            for (index, (to, (key, cost))) in self.moves(node).zip(described).enumerate() {
                if self.verdict(to) == Verdict::Lost && tree.can_afford(node, cost) {
                    fatal.entry(key).or_insert((node, index));
                }
            }
        }
        fatal
    }

    /// The moves that leave the game winnable and put some `treasure` out of reach, and whether
    /// those are all. Every node must be expanded. `treasure` holds groups of cells that are always
    /// reached together.
    pub(in crate::check) fn losses(
        &mut self,
        tree: &Tree,
        treasure: &[Vec<Position>],
        max_work: u64,
        meter: &mut Meter,
    ) -> Result<(Vec<Loss>, bool), OutOfBudget> {
        if self.edges().next().is_none() {
            return Ok((Vec::new(), true));
        }
        let is_winning = |node: u32| node != WIN && self.verdict(node) == Verdict::Winning;
        // The edges that lose something, by their places in the tree's order, with what they lose.
        let mut losing: IndexMap<(usize, usize), Vec<Position>> = IndexMap::default();
        let work_per_group = (self.node_count() + self.edges().count()) as u64;
        let group_count =
            treasure.len().min((max_work / work_per_group).try_into().unwrap_or(usize::MAX));
        for cells in &treasure[..group_count] {
            meter.check(0)?;
            let mut can_have: Vec<bool> = (0..self.node_count() as u32)
                .map(|node| is_winning(node) && self.model.covers(node, cells[0]))
                .collect();
            mark_ancestors(&mut can_have, self.edges());
            for (rank, &node) in tree.order.iter().enumerate() {
                for (index, to) in self.moves(node).enumerate() {
                    if can_have[node as usize] && is_winning(to) && !can_have[to as usize] {
                        losing.entry((rank, index)).or_default().extend(cells);
                    }
                }
            }
        }
        losing.sort_unstable_keys();

        let mut is_complete = group_count == treasure.len();
        let mut losses = Vec::new();
        let mut tried = Set::default();
        for ((rank, index), mut cells) in losing {
            let node = tree.order[rank];
            let (key, _) = self.model.describe_moves(node)[index];
            cells.retain(|&cell| tried.insert((key, cell)));
            if cells.is_empty() {
                continue;
            }
            if losses.len() == MAX_LOSSES {
                is_complete = false;
                break;
            }
            cells.sort_unstable();
            let detour = self.breadth_first_tree(|node| !self.model.forces(node, &cells));
            let has_detour = detour.parents[node as usize].is_some();
            let plan = if has_detour { detour.plan(node, index) } else { tree.plan(node, index) };
            if let Some(moves) = self.model.route(&Plan { avoided: &cells, ..plan }) {
                losses.push(Loss { moves, cells });
            }
        }
        Ok((losses, is_complete))
    }
}
