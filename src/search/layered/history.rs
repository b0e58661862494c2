//! The visits in the order in which they were taken, from which a route is walked back.
//!
//! No parent is stored. A *round* is some visits of one cost that were taken together, and every
//! visit but the first was queued by one of an earlier round. So one backward scan finds a whole
//! route: it looks in each round for a visit with a move that leads to the present one at just the
//! right cost, and goes on from there. The scan is linear in what is stored.
//!
//! A round is stored as words of 32 bits, in one of two forms:
//!
//! - Single visits. Each is one word, `node << cell_bits | cell`, if that leaves the top bit clear.
//!   Otherwise it takes two: the node with the top bit set, and then the cell.
//! - Patches of one node. Each is `index << 4 | filled`, where `filled` has a bit for each of its
//!   four 64-bit parts that is not empty, and then two words for each of those parts.

use std::num::NonZero;

use super::automaton::{Automaton, Edge, Visit};
use super::frame::Frame;
use super::patch::{Patch, Tiling};
use super::table::NodeId;
use crate::bits::members;
use crate::collections::BranchlessVec;
use crate::model::{Action, Border, Move, Route};

const TWO_WORDS: u32 = 1 << 31;

/// Room for so many words a cell is reserved at first. It costs nothing until it is used.
const WORDS_RESERVED: usize = 16;

struct Round {
    /// Where it begins in [`History::words`].
    start: u32,
    /// By how much its cost is above that of the round before. No single step costs more.
    rise: u32,
    /// Its node, if it is stored as patches.
    node: Option<NonZero<NodeId>>,
}

pub(super) struct History {
    start: Visit,
    cell_bits: u32,
    tiling: Tiling,
    words: BranchlessVec<u32>,
    rounds: Vec<Round>,
    /// The cost of the last round.
    cost: u64,
}

/// The cells, and the patches, from which one move might lead to some cell.
#[derive(Clone, Copy)]
struct Vicinity {
    cell: u32,
    cell_reach: u32,
    patch_reach: u32,
}

impl Vicinity {
    const EVERYWHERE: Self = Self { cell: 0, cell_reach: u32::MAX, patch_reach: u32::MAX };
}

impl History {
    pub(super) fn new(frame: Frame, start: Visit) -> Self {
        let room = frame.area().saturating_mul(WORDS_RESERVED).min(1 << 26);
        Self {
            start,
            cell_bits: usize::BITS - frame.area().leading_zeros(),
            tiling: Tiling::new(frame),
            words: crate::huge_pages::with_capacity(room).into(),
            rounds: Vec::new(),
            cost: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.rounds[..])
    }

    fn begin_round(&mut self, cost: u64, node: Option<NonZero<NodeId>>) {
        debug_assert!(cost - self.cost <= u64::from(u32::MAX));
        let rise = (cost - self.cost) as u32;
        self.rounds.push(Round { start: self.words.len() as u32, rise, node });
        self.cost = cost;
    }

    pub(super) fn record_visits(&mut self, cost: u64, visits: &[Visit]) {
        self.begin_round(cost, None);
        for visits in visits.chunks(1024) {
            let mut words = self.words.appender(2 * visits.len());
            for visit in visits {
                let packed = u64::from(visit.node) << self.cell_bits | u64::from(visit.cell);
                if packed < u64::from(TWO_WORDS) {
                    words.push_if(packed as u32, true);
                } else {
                    words.push_if(visit.node | TWO_WORDS, true);
                    words.push_if(visit.cell, true);
                }
            }
        }
    }

    /// Records `count` patches, each with its number. `node` has not won.
    #[inline(always)]
    pub(super) fn record_patches(
        &mut self,
        cost: u64,
        node: NodeId,
        count: usize,
        patches: impl Iterator<Item = (usize, Patch)>,
    ) {
        self.begin_round(cost, NonZero::new(node));
        let mut words = self.words.appender(9 * count);
        for (index, Patch(parts)) in patches {
            let filled = parts.iter().rfold(0, |filled, &part| filled << 1 | u32::from(part != 0));
            words.push_if((index as u32) << 4 | filled, true);
            for part in parts {
                words.push_if(part as u32, part != 0);
                words.push_if((part >> 32) as u32, part != 0);
            }
        }
    }

    /// The first thing that `look` makes of a visit of round `number`. It may skip the visits that
    /// are not `near`.
    fn find<T>(
        &self,
        number: usize,
        near: Vicinity,
        mut look: impl FnMut(Visit) -> Option<T>,
    ) -> Option<T> {
        let round = &self.rounds[number];
        let end = self.rounds.get(number + 1).map_or(self.words.len(), |next| next.start as usize);
        let mut words = self.words[round.start as usize..end].iter().copied();
        let mut look = |visit: Visit| {
            (visit.cell.abs_diff(near.cell) <= near.cell_reach).then(|| look(visit)).flatten()
        };
        let Some(node) = round.node else {
            loop {
                let word = words.next()?;
                let visit = if word & TWO_WORDS == 0 {
                    let node = u64::from(word) >> self.cell_bits;
                    Visit { cell: word ^ (node << self.cell_bits) as u32, node: node as u32 }
                } else {
                    Visit { cell: words.next()?, node: word ^ TWO_WORDS }
                };
                if let Some(found) = look(visit) {
                    return Some(found);
                }
            }
        };
        let (near_index, _) = self.tiling.locate(near.cell);
        loop {
            let word = words.next()?;
            let (index, filled) = (word >> 4, word & 15);
            if index.abs_diff(near_index) > near.patch_reach {
                words.nth(2 * filled.count_ones() as usize - 1);
                continue;
            }
            let mut patch = Patch::default();
            for part in members(filled.into()) {
                patch.0[part] = u64::from(words.next()?) | u64::from(words.next()?) << 32;
            }
            let mut cells = self.tiling.cells(index as usize, patch);
            if let Some(found) = cells.find_map(|cell| look(Visit { cell, node: node.get() })) {
                return Some(found);
            }
        }
    }

    /// A cheapest route to `win`, a visit that was queued at `win_cost`.
    pub(super) fn route(self, automaton: &Automaton, win: Visit, win_cost: u64) -> Route {
        let frame = automaton.grid.frame;
        let wraps = automaton.grid.level.topology().border() == Border::Wrapping;
        let cell_reach = frame.offset(frame.longest_displacement());
        let patch_reach = self.tiling.reach(frame.longest_displacement());
        let mut actions = Vec::new();
        let mut child = win;
        let mut child_cost = win_cost;
        let mut cost = self.cost;
        for (number, round) in self.rounds.iter().enumerate().rev() {
            if (child, child_cost) == (self.start, 0) {
                break;
            }
            let near = if wraps || automaton.is_landing(child.node) {
                Vicinity::EVERYWHERE
            } else {
                Vicinity { cell: child.cell, cell_reach, patch_reach }
            };
            let gap = child_cost - cost;
            let as_parent = |visit| Some((visit, link(automaton, visit, child, gap)?));
            if let Some((parent, action)) = self.find(number, near, as_parent) {
                actions.extend(action);
                child = parent;
                child_cost = cost;
            }
            cost -= u64::from(round.rise);
        }
        debug_assert_eq!((child, child_cost), (self.start, 0));
        // A long route is about as large as the history, so the two are not held at once.
        drop(self);
        actions.into_iter().rev().map(|action| Move::new(0, action)).collect()
    }
}

/// If one edge or jump leads from `from` to `to` at just `cost`, the action that it takes.
fn link(automaton: &Automaton, from: Visit, to: Visit, cost: u64) -> Option<Option<Action>> {
    let grid = automaton.grid;
    let expansion = automaton.expansion(from.node)?;
    let cost = u32::try_from(cost).ok()?;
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
        automaton.resolve(edge.row, cell) == Some((cost, to))
    };
    expansion.edges.iter().find(leads_there).map(|edge| edge.action)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visits_of(history: &History, round: usize) -> Vec<Visit> {
        let mut visits = Vec::new();
        history.find(round, Vicinity::EVERYWHERE, |visit| {
            visits.push(visit);
            None::<()>
        });
        visits
    }

    #[test]
    fn visits_come_back_from_one_word_from_two_and_from_patches() {
        let mut random = fastrand::Rng::with_seed(1);
        let rules = crate::ruleset::RuleSet::load("dungeon").unwrap();
        let level = rules.level(&format!("@{}!", ".".repeat(100))).unwrap();
        let frame = Frame::new(&level);
        let tiling = Tiling::new(frame);
        let mut history = History::new(frame, Visit::default());
        let mut expected = Vec::new();
        for cost in 0..200 {
            let node = (random.u32(..TWO_WORDS) >> random.u32(..32)).max(1);
            let cells = [0; 3].map(|_| random.u32(..frame.area() as u32));
            let visits = cells.map(|cell| Visit { cell, node });
            if random.bool() {
                history.record_visits(cost, &visits);
            } else {
                let places = cells.map(|cell| tiling.locate(cell));
                let patches = places.map(|(index, bit)| (index as usize, Patch::only(bit)));
                history.record_patches(cost, node, patches.len(), patches.into_iter());
            }
            expected.push(visits);
        }
        for (round, visits) in expected.iter().enumerate() {
            assert_eq!(visits_of(&history, round), visits);
        }
    }
}
