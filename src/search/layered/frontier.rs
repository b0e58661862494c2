//! What the ways of searching share: the automaton, the visits that wait, and those taken.

use super::automaton::{Automaton, Visit};
use super::history::History;
use super::spreading::Spreading;
use super::table::NodeId;
use crate::collections::BucketQueue;
use crate::search::Stop;

/// Why a way of searching stopped.
pub(super) enum Ending {
    /// This visit wins, at the queue's present cost.
    Won(Visit),
    Exhausted,
    /// The other way of searching would be faster. All that is still to do is in the queue.
    HandsOver,
}

pub(super) struct Frontier<'a> {
    pub(super) automaton: Automaton<'a>,
    pub(super) queue: BucketQueue<Visit>,
    /// The visits that have been taken, if a route is wanted.
    pub(super) history: Option<History>,
    spreading: Option<Spreading<'a>>,
    /// The highest cost that a win may have.
    limit: u64,
}

impl<'a> Frontier<'a> {
    pub(super) fn new(mut automaton: Automaton<'a>, wants_route: bool) -> Self {
        let start = automaton.start();
        let limit = automaton.grid.level.limit.unwrap_or(u64::MAX);
        let history = wants_route.then(|| History::new(automaton.grid.frame, start));
        let spreading = Spreading::new(automaton.grid);
        Self { automaton, queue: BucketQueue::new(start), history, spreading, limit }
    }

    pub(super) fn bytes(&self) -> usize {
        self.automaton.bytes()
            + self.queue.bytes()
            + self.history.as_ref().map_or(0, History::bytes)
    }

    /// Goes on to the next cost at which anything is due, or by 1 if `must_step`. Says whether
    /// there is such a cost within the limit.
    #[inline]
    pub(super) fn advance(&mut self, must_step: bool) -> bool {
        self.queue.advance(must_step) && self.queue.cost() <= self.limit
    }

    /// Drops from `due`, the visits of the present cost, those on cells that have been taken by a
    /// thing that spreads.
    #[inline]
    pub(super) fn drop_overtaken(&self, due: &mut Vec<Visit>) {
        if let Some(spreading) = &self.spreading {
            spreading.drop_overtaken(due, self.queue.cost());
        }
    }

    /// Expands `node` if this is its first visit, and then makes its jump. Where a jump lands does
    /// not depend on the cell that it starts from, so a later one could find nothing new.
    /// Returns how many visits it queued.
    pub(super) fn open(&mut self, node: NodeId) -> Result<usize, Stop> {
        if self.automaton.expansion(node).is_some() {
            return Ok(0);
        }
        self.automaton.expand(node)?;
        let mut queued = 0;
        if let Some(jump) = self.automaton.expansion(node).and_then(|known| known.jump.as_ref()) {
            for &(class, node) in &jump.landings {
                for cell in self.automaton.grid.cells_of(class) {
                    self.queue.push(jump.cost.into(), Visit { cell, node });
                    queued += 1;
                }
            }
        }
        Ok(queued)
    }
}
