//! The fatal moves of an explored state graph, and routes through it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::links::aim;
use super::{States, home};
use crate::check::survey::{MAX_TRAPS, Trap};
use crate::collections::Map;
use crate::graph::Node;
use crate::model::{Action, Move, Route};
use crate::rule::Role;
use crate::ruleset::WinPlace;

impl States<'_> {
    /// A trap for each fatal move, and how many more there are than get one.
    pub(super) fn traps(&mut self) -> (Vec<Trap>, usize) {
        if self.subject.level.goal.place == WinPlace::NoWin {
            return Default::default();
        }
        let solvable = self.solvable(false);
        let maybe = if self.expanded() as usize == self.nodes.len() {
            solvable.clone()
        } else {
            self.solvable(true)
        };
        let order = match self.subject.level.limit {
            Some(limit) => self.cheapest_first(limit),
            None => (0..self.expanded()).map(|node| (node, u64::MAX)).collect(),
        };
        let mut fatal = self.fatal_moves(&order, &solvable, &maybe);
        let is_last_move_fatal = !fatal.is_empty();
        if !is_last_move_fatal && solvable != maybe {
            fatal = self.fatal_moves(&order, &maybe, &maybe).into_iter().take(1).collect();
        }
        let more = fatal.len().saturating_sub(MAX_TRAPS);
        let trap = |(node, outlet, by)| {
            let (mut moves, at) = self.moves_to(node);
            self.cross(at, &mut moves, |state, _| state == outlet);
            Trap { route: moves.into_iter().chain([by]).collect(), is_last_move_fatal }
        };
        (fatal.into_iter().take(MAX_TRAPS).map(trap).collect(), more)
    }

    /// The first move in `order` into each cell that leads from `before` to a node that is not
    /// `maybe`, with its node and state. `order` has the moves left at each node.
    fn fatal_moves(
        &mut self,
        order: &[(u32, u64)],
        before: &[bool],
        maybe: &[bool],
    ) -> Vec<(u32, Node, Move)> {
        let (level, grid) = (self.subject.level, self.subject.level.grid());
        let (mut seen, mut fatal, mut outlets) = (Map::default(), Vec::new(), Vec::new());
        for &(node, left) in order {
            if !before[node as usize] || self.successors(node).iter().all(|&to| maybe[to as usize])
            {
                continue;
            }
            self.outlets(self.nodes[node as usize], &mut outlets);
            for &outlet in &outlets {
                let state = self.space.state(outlet).unwrap_or_else(|| level.start.clone());
                self.space.expand(outlet, |edge| {
                    let to = self.ids[&home(self.regions, grid.width(), edge.to)];
                    let Some(by) = edge.by.filter(|_| !maybe[to as usize] && edge.cost <= left)
                    else {
                        return;
                    };
                    let cell = aim(level, state.walkers[by.walker], by);
                    let is_push = grid.contains(cell)
                        && self.subject.role(state.tile_at(grid, cell)) == Role::Block;
                    let manner =
                        (is_push || matches!(by.action, Action::Own(_))).then_some(by.action);
                    if seen.insert((cell, manner), ()).is_none() {
                        fatal.push((node, outlet, by));
                    }
                });
            }
        }
        fatal
    }

    /// The expanded nodes within `limit`, with what is left of it. Makes `parents` the cheapest
    /// ways there. Each node must be a single state.
    fn cheapest_first(&mut self, limit: u64) -> Vec<(u32, u64)> {
        let (mut costs, mut order) = (vec![u64::MAX; self.nodes.len()], Vec::new());
        let mut heap = BinaryHeap::from([Reverse((0, 0u32))]);
        costs[0] = 0;
        while let Some(Reverse((cost, node))) = heap.pop() {
            if cost > costs[node as usize] || node >= self.expanded() {
                continue;
            }
            order.push((node, limit - cost));
            self.space.expand(self.nodes[node as usize], |edge| {
                let (to, total) = (self.ids[&edge.to], cost.saturating_add(edge.cost));
                if total <= limit && total < costs[to as usize] {
                    (costs[to as usize], self.parents[to as usize]) = (total, node);
                    heap.push(Reverse((total, to)));
                }
            });
        }
        order
    }

    pub(super) fn route_to(&mut self, node: u32) -> Route {
        self.moves_to(node).0.into_iter().collect()
    }

    /// The moves from the start into `node`, and the state in which they end.
    fn moves_to(&mut self, node: u32) -> (Vec<Move>, Node) {
        let up = |&node: &u32| Some(self.parents[node as usize]);
        let path: Vec<u32> =
            std::iter::successors(Some(node), up).take_while(|&node| node != 0).collect();
        let (mut moves, mut at) = (Vec::new(), self.space.start());
        for next in path.into_iter().rev() {
            let next = self.nodes[next as usize];
            at = self.cross(at, &mut moves, |_, home| home == next);
        }
        (moves, at)
    }

    /// Walks from `start` to the nearest state that is `wanted`, given it and its node, within the
    /// node of `start` or one move beyond.
    fn cross(
        &mut self,
        start: Node,
        moves: &mut Vec<Move>,
        wanted: impl Fn(Node, Node) -> bool,
    ) -> Node {
        let home = |state| home(self.regions, self.subject.level.grid().width(), state);
        let (mut came_from, mut queue) =
            (Map::from_iter([(start, start)]), VecDeque::from([start]));
        let mut end = wanted(start, home(start)).then_some(start);
        while let Some(from) = queue.pop_front().filter(|_| end.is_none()) {
            self.space.expand(from, |edge| {
                let is_wanted = end.is_none() && wanted(edge.to, home(edge.to));
                if (is_wanted || home(edge.to) == home(start))
                    && came_from.try_insert(edge.to, from).is_ok()
                {
                    end = end.or(is_wanted.then_some(edge.to));
                    queue.push_back(edge.to);
                }
            });
        }
        let (end, first) = (end.expect("every state of a node leads to every other"), moves.len());
        let mut to = end;
        while to != start {
            moves.extend(self.space.move_between(came_from[&to], to));
            to = came_from[&to];
        }
        moves[first..].reverse();
        end
    }
}
