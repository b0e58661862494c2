//! The visits in the order in which they were taken, from which a route is walked back.
//!
//! No parent is stored. Every visit but the first was queued by one that stands before it, so one
//! backward scan finds a whole route: it looks for a visit with a move that leads to the present
//! one at just the right cost, and goes on from there. The scan is linear in the visits.
//!
//! A visit is packed into one word, `node << cell_bits | cell`, if that leaves the top bit clear.
//! Otherwise it takes two: the cell, and then the node with the top bit set.

use super::automaton::{Automaton, Edge, Expansion, Visit, WON};
use crate::model::{Action, Border, Move, Route};

const TWO_WORDS: u32 = 1 << 31;

/// The visits of one cost.
struct Round {
    /// Where they begin in [`History::words`].
    start: u32,
    /// By how much the cost is above that of the round before. No single step costs more.
    rise: u32,
}

pub(super) struct History {
    cell_bits: u32,
    words: Vec<u32>,
    rounds: Vec<Round>,
    /// The cost of the last round.
    cost: u64,
}

impl History {
    pub(super) fn new(cell_count: usize) -> Self {
        Self {
            cell_bits: usize::BITS - cell_count.leading_zeros(),
            words: Vec::new(),
            rounds: vec![Round { start: 0, rise: 0 }],
            cost: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.rounds[..])
    }

    pub(super) fn record(&mut self, cost: u64, visits: &[Visit]) {
        if cost > self.cost {
            debug_assert!(cost - self.cost <= u64::from(u32::MAX));
            let rise = (cost - self.cost) as u32;
            self.rounds.push(Round { start: self.words.len() as u32, rise });
            self.cost = cost;
        }
        for visit in visits {
            let packed = u64::from(visit.node) << self.cell_bits | u64::from(visit.cell);
            if packed < u64::from(TWO_WORDS) {
                self.words.push(packed as u32);
            } else {
                self.words.extend([visit.cell, visit.node | TWO_WORDS]);
            }
        }
    }

    /// Calls `look` with each visit and its cost, the last first.
    fn scan_backward(&self, mut look: impl FnMut(u64, Visit)) {
        let mut end = self.words.len();
        let mut cost = self.cost;
        for round in self.rounds.iter().rev() {
            while end > round.start as usize {
                end -= 1;
                let word = self.words[end];
                let visit = if word & TWO_WORDS == 0 {
                    let node = u64::from(word) >> self.cell_bits;
                    Visit { cell: word ^ (node << self.cell_bits) as u32, node: node as u32 }
                } else {
                    end -= 1;
                    Visit { cell: self.words[end], node: word ^ TWO_WORDS }
                };
                look(cost, visit);
            }
            cost -= u64::from(round.rise);
        }
    }

    /// A cheapest route from `start` to a win, of which the last round must have one.
    pub(super) fn route(&self, automaton: &Automaton, start: Visit) -> Route {
        let grid = automaton.grid;
        let wraps = grid.level.topology().border() == Border::Wrapping;
        let longest_offset = grid.frame.offset(grid.frame.longest_displacement());
        let reach = if wraps { u32::MAX } else { longest_offset };
        let mut actions = Vec::new();
        let mut target = None;
        let mut target_cost = self.cost;
        self.scan_backward(|cost, visit| {
            let Some(child) = target else {
                target = (visit.node == WON).then_some(visit);
                return;
            };
            let Some(expansion) = automaton.expansion(visit.node) else { return };
            let may_lead_there =
                visit.cell.abs_diff(child.cell) <= reach || expansion.jump.is_some();
            if may_lead_there
                && (child, target_cost) != (start, 0)
                && let Some(gap) = target_cost.checked_sub(cost)
                && let Some(action) = link(automaton, visit, expansion, child, gap)
            {
                actions.extend(action);
                target = Some(visit);
                target_cost = cost;
            }
        });
        debug_assert_eq!((target, target_cost), (Some(start), 0));
        actions.into_iter().rev().map(|action| Move::new(0, action)).collect()
    }
}

/// If one edge, stage or jump leads from `from` to `to` at just `cost`, the action that it takes.
fn link(
    automaton: &Automaton,
    from: Visit,
    expansion: &Expansion,
    to: Visit,
    cost: u64,
) -> Option<Option<Action>> {
    let grid = automaton.grid;
    let cost = u32::try_from(cost).ok()?;
    if from.cell == to.cell && expansion.next_stage == Some((cost, to.node)) {
        return Some(None);
    }
    if let Some(jump) = &expansion.jump
        && jump.cost == cost
        && jump.landings.contains(&(grid.class(to.cell), to.node))
    {
        // A jump onto its own cell changes nothing, and is no move of the game.
        return Some(
            grid.frame.position(to.cell).filter(|_| from.cell != to.cell).map(Action::Jump),
        );
    }
    let leads_there = |edge: &&Edge| {
        let cell = from.cell.wrapping_add(grid.frame.offset(edge.displacement));
        automaton.resolve(automaton.table.row(edge.row), cell) == Some((cost, to))
    };
    expansion.edges.iter().find(leads_there).map(|edge| edge.action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn visits_of_one_word_and_of_two_come_back_in_reverse_with_their_costs() {
        let mut random = fastrand::Rng::with_seed(1);
        for cell_count in [5, 1 << 20, u32::MAX] {
            let mut history = History::new(cell_count as usize);
            let mut expected = Vec::new();
            let mut cost = 0;
            for _ in 0..200 {
                let node = random.u32(..TWO_WORDS) >> random.u32(..32);
                let visit = Visit { cell: random.u32(..cell_count), node };
                history.record(cost, &[visit]);
                expected.push((cost, visit));
                cost += [0, 1, u64::from(u32::MAX)][random.usize(..3)];
            }
            history.scan_backward(|cost, visit| assert_eq!(expected.pop(), Some((cost, visit))));
            assert!(expected.is_empty());
        }
    }
}
