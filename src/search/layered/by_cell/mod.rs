//! The search one visit at a time. It takes any costs, and is the faster way on a narrow front.
//!
//! The visits of one cost are taken in batches, each in two passes. The first marks their attempts
//! and lists those that are new. The second looks up where those lead. Whether an attempt is new,
//! and whether it meets a wall, cannot be predicted, so neither pass branches on it: each writes
//! its result to the end of a list, and then adds 0 or 1 to the list's length.

mod marks;

use std::ops::Range;

use marks::{Field, Marks};

use super::automaton::{Visit, WON};
use super::by_patch;
use super::frontier::{Ending, Frontier};
use super::history::History;
use super::table::{EntryKind, NodeId};
use crate::budget::{Meter, OutOfBudget};
use crate::search::Stop;

/// The visits in a batch. Its lists should stay in the fastest cache.
const BATCH: usize = 128;

/// The front is first looked at after so many visits, and then whenever their number has doubled.
const FIRST_LOOK: usize = 512;

/// Patches pay only if no more than one step in so many has a cost other than 1.
const STEPS_PER_WEIGHTED: usize = 16;

/// An edge, in the form that the first pass reads.
#[derive(Clone, Copy)]
struct Step {
    field: Field,
    offset: u32,
    /// Where its row begins in the table's entries.
    row_start: u32,
}

/// An expansion, in the form that the first pass reads.
#[derive(Clone)]
struct Plan {
    steps: Range<u32>,
    next_stage: Option<(u32, NodeId)>,
}

#[derive(Clone, Copy, Default)]
struct Attempt {
    cell: u32,
    row_start: u32,
}

pub(super) struct CellSearch {
    marks: Marks,
    /// By node, from its first visit on.
    plans: Vec<Option<Plan>>,
    steps: Vec<Step>,
    /// Room for the new attempts of a batch, and for what those of cost 1 lead to.
    attempts: Vec<Attempt>,
    arrivals: Vec<Visit>,
    pub(super) history: Option<History>,
    visit_count: usize,
    /// How many times a visit has been queued at a cost other than 1.
    weighted_count: usize,
    /// The number of visits at which to see whether the front is wide.
    next_look: usize,
}

impl CellSearch {
    /// With a `history` to keep, it never hands over.
    pub(super) fn new(frontier: &Frontier, history: Option<History>) -> Self {
        Self {
            marks: Marks::new(frontier.automaton.grid.classes.len()),
            plans: Vec::new(),
            steps: Vec::new(),
            attempts: Vec::new(),
            arrivals: Vec::new(),
            next_look: if history.is_some() { usize::MAX } else { FIRST_LOOK },
            history,
            visit_count: 0,
            weighted_count: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let plans = size_of_val(&self.plans[..]) + size_of_val(&self.steps[..]);
        let lists = size_of_val(&self.attempts[..]) + size_of_val(&self.arrivals[..]);
        self.marks.size() + plans + lists + self.history.as_ref().map_or(0, History::bytes)
    }

    /// It hands over at most once.
    pub(super) fn run(
        &mut self,
        frontier: &mut Frontier,
        meter: &mut Meter,
    ) -> Result<Ending, Stop> {
        let mut due = Vec::new();
        loop {
            if frontier.queue.now.is_empty() && !frontier.advance(false) {
                return Ok(Ending::Exhausted);
            }
            if self.visit_count >= self.next_look && self.should_hand_over(frontier) {
                self.next_look = usize::MAX;
                return Ok(Ending::HandsOver);
            }
            // Free steps add to the queue's own list while these are taken.
            due.clear();
            std::mem::swap(&mut due, &mut frontier.queue.now);
            frontier.drop_overtaken(&mut due);
            if let Some(history) = &mut self.history {
                history.record(frontier.queue.cost(), &due);
            }
            self.visit_count += due.len();
            let mut rest = &due[..];
            while let Some(&first) = rest.first() {
                let (taken, new) = self.mark_attempts(&rest[..rest.len().min(BATCH)], frontier);
                if taken == 0 {
                    if first.node == WON {
                        return Ok(Ending::Won);
                    }
                    self.plan(first.node, frontier, meter)?;
                    continue;
                }
                self.follow_attempts(new, frontier);
                meter.spend(taken, || frontier.bytes() + self.bytes())?;
                rest = &rest[taken..];
            }
        }
    }

    /// The other search starts with no marks, and so covers the same ground again. That is worth it
    /// only while most of the work is still ahead.
    #[cold]
    fn should_hand_over(&mut self, frontier: &Frontier) -> bool {
        let grid = frontier.automaton.grid;
        self.next_look = 2 * self.visit_count;
        self.visit_count <= grid.classes.len() / 2
            && STEPS_PER_WEIGHTED * self.weighted_count <= self.visit_count
            && by_patch::suits(grid, &frontier.queue.now)
    }

    #[cold]
    fn plan(
        &mut self,
        node: NodeId,
        frontier: &mut Frontier,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        frontier.open(node)?;
        let automaton = &frontier.automaton;
        let expansion = automaton.expansion(node).expect("an open node is expanded");
        let first = self.steps.len() as u32;
        for &edge in &expansion.edges {
            let row_start = u32::try_from(automaton.table.start(edge.row));
            self.steps.push(Step {
                field: self.marks.field(edge, automaton, meter)?,
                offset: automaton.grid.frame.offset(edge.displacement),
                row_start: row_start.map_err(|_| OutOfBudget::Memory)?,
            });
        }
        if self.plans.len() <= node as usize {
            self.plans.resize(node as usize + 1, None);
        }
        let steps = first..self.steps.len() as u32;
        self.plans[node as usize] = Some(Plan { steps, next_stage: expansion.next_stage });
        let room = self.attempts.len().max(BATCH * expansion.edges.len());
        self.attempts.resize(room, Attempt::default());
        self.arrivals.resize(room, Visit::default());
        Ok(meter.check(frontier.bytes() + self.bytes())?)
    }

    /// The first pass. It stops at a node that has no plan, and returns how many visits it took and
    /// how many new attempts it listed.
    #[inline]
    fn mark_attempts(&mut self, batch: &[Visit], frontier: &mut Frontier) -> (usize, usize) {
        let marks = &mut self.marks.bytes[..];
        let attempts = &mut self.attempts[..];
        let plans = &self.plans[..];
        let steps = &self.steps[..];
        let mut new = 0;
        for (taken, visit) in batch.iter().enumerate() {
            let Some(Some(plan)) = plans.get(visit.node as usize) else { return (taken, new) };
            for step in &steps[plan.steps.start as usize..plan.steps.end as usize] {
                let cell = visit.cell.wrapping_add(step.offset);
                attempts[new] = Attempt { cell, row_start: step.row_start };
                new += usize::from(step.field.mark(&mut marks[step.field.plane + cell as usize]));
            }
            if let Some((cost, node)) = plan.next_stage {
                frontier.queue.push(cost.into(), Visit { cell: visit.cell, node });
                self.weighted_count += 1;
            }
        }
        (batch.len(), new)
    }

    /// The second pass: queues what the first `count` attempts lead to.
    #[inline]
    fn follow_attempts(&mut self, count: usize, frontier: &mut Frontier) {
        let automaton = &frontier.automaton;
        let classes = &automaton.grid.classes[..];
        let entries = automaton.table.entries();
        let attempts = &mut self.attempts[..count];
        let arrivals = &mut self.arrivals[..count];
        let mut units = 0;
        let mut others = 0;
        for index in 0..count {
            let attempt = attempts[index];
            let class = classes[attempt.cell as usize];
            let entry = &entries[attempt.row_start as usize + usize::from(class)];
            arrivals[units] = Visit { cell: attempt.cell, node: entry.node };
            units += usize::from(entry.kind == EntryKind::Unit);
            attempts[others] = attempt;
            others += usize::from(matches!(entry.kind, EntryKind::Weighted | EntryKind::Wraps));
        }
        frontier.queue.extend_next(&arrivals[..units]);
        for attempt in &attempts[..others] {
            let row = &entries[attempt.row_start as usize..];
            if let Some((cost, visit)) = automaton.resolve(row, attempt.cell) {
                frontier.queue.push(cost.into(), visit);
            }
        }
        self.weighted_count += others;
    }
}
