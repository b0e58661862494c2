//! The search one visit at a time. It takes any costs, and is the faster way on a narrow front.
//!
//! Each visit tries the steps of its node's [`Plan`] against the [`Marks`]. Only an attempt that is
//! new looks at its cell and its row.

mod marks;
mod plan;

use marks::{Field, Marks};
use plan::{Plan, Span, Step};

use super::automaton::{Automaton, Visit, WON};
use super::by_patch;
use super::class_grid::Class;
use super::frontier::{Ending, Frontier};
use super::history::History;
use super::table::{Entry, EntryKind, NodeId};
use crate::budget::Meter;
use crate::collections::BucketQueue;
use crate::search::Stop;

/// The budget is looked at after at most so many visits.
const BATCH: usize = 512;

/// The front is first looked at after so many visits, and then whenever their number has doubled.
const FIRST_LOOK: usize = 512;

/// Patches pay only if no more than one step in so many has a cost other than 1.
const STEPS_PER_WEIGHTED: usize = 16;

pub(super) struct CellSearch {
    marks: Marks,
    /// By node, from its first visit on.
    plans: Vec<Option<Plan>>,
    /// By node, and only where the walker can wait: the mark of a visit itself.
    visited: Vec<Option<Field>>,
    step_count: usize,
    /// The most steps in any plan.
    most_steps: usize,
    /// Room for what the steps of cost 1 lead to.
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
            visited: Vec::new(),
            step_count: 0,
            most_steps: 0,
            arrivals: Vec::new(),
            next_look: if history.is_some() { usize::MAX } else { FIRST_LOOK },
            history,
            visit_count: 0,
            weighted_count: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let plans = size_of_val(&self.plans[..]) + size_of::<Step>() * self.step_count;
        self.marks.size()
            + plans
            + size_of_val(&self.arrivals[..])
            + self.history.as_ref().map_or(0, History::bytes)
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
            if !self.visited.is_empty() {
                self.drop_repeats(&mut due);
            }
            if let Some(history) = &mut self.history {
                history.record(frontier.queue.cost(), &due);
            }
            self.visit_count += due.len();
            let mut rest = &due[..];
            while let Some(&first) = rest.first() {
                let taken = self.take(&rest[..rest.len().min(BATCH)], frontier);
                if taken == 0 {
                    if first.node == WON {
                        return Ok(Ending::Won);
                    }
                    self.plan(first.node, frontier, meter)?;
                    continue;
                }
                meter.spend(taken, || frontier.bytes() + self.bytes())?;
                rest = &rest[taken..];
            }
        }
    }

    /// A wait and a step have different rows, so most visits are queued by both. A repeat would make
    /// no new attempt, but would take time and a place in the history.
    fn drop_repeats(&mut self, due: &mut Vec<Visit>) {
        let marks = &mut self.marks.bytes[..];
        due.retain(|visit| match self.visited.get(visit.node as usize) {
            Some(Some(field)) => field.mask.mark(&mut marks[field.plane + visit.cell as usize]),
            _ => true,
        });
    }

    /// The other search starts with no marks, and so covers the same ground again. That is worth it
    /// only while most of the work is still ahead.
    #[cold]
    fn should_hand_over(&mut self, frontier: &Frontier) -> bool {
        let grid = frontier.automaton.grid;
        self.next_look = 2 * self.visit_count;
        let visits_per_row = self.visit_count / frontier.automaton.table.row_count().max(1);
        visits_per_row <= grid.classes.len() / 8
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
        self.weighted_count += frontier.open(node)?;
        let automaton = &frontier.automaton;
        let expansion = automaton.expansion(node).expect("an open node is expanded");
        let mut steps = Vec::new();
        for &edge in &expansion.edges {
            let offset = automaton.grid.frame.offset(edge.displacement);
            let field = self.marks.field(edge, automaton, meter)?;
            steps.push(Step {
                to_mark: field.plane.wrapping_add_signed(offset as i32 as isize),
                offset,
                row_start: automaton.table.start(edge.row),
                mask: field.mask,
            });
        }
        self.step_count += steps.len();
        if self.plans.len() <= node as usize {
            self.plans.resize(node as usize + 1, None);
        }
        if automaton.grid.level.legend().moves.can_wait() {
            self.visited.resize(self.plans.len(), None);
            self.visited[node as usize] = Some(self.marks.next_bit(meter)?);
        }
        let spans = Span::group(&steps).unwrap_or_default();
        if !spans.is_empty() {
            steps.clear();
        }
        let plan = Plan { steps: steps.into(), spans, next_stage: expansion.next_stage };
        self.plans[node as usize] = Some(plan);
        self.most_steps = self.most_steps.max(expansion.edges.len());
        Ok(meter.check(frontier.bytes() + self.bytes())?)
    }

    /// Makes the attempts of `batch`, and queues what the new ones lead to. It stops at a node that
    /// has no plan, and returns how many visits it took.
    ///
    /// It stays out of line so that its loop has the registers to itself.
    #[inline(never)]
    fn take(&mut self, batch: &[Visit], frontier: &mut Frontier) -> usize {
        if self.arrivals.len() < batch.len() * self.most_steps {
            self.arrivals.resize(batch.len() * self.most_steps, Visit::default());
        }
        let plans = &self.plans[..];
        let mut pass = Pass {
            marks: &mut self.marks.bytes,
            classes: &frontier.automaton.grid.classes,
            entries: frontier.automaton.table.entries(),
            automaton: &frontier.automaton,
            queue: &mut frontier.queue,
            arrivals: &mut self.arrivals,
            arrival_count: 0,
            weighted_count: &mut self.weighted_count,
        };
        let mut taken = 0;
        for &Visit { cell, node } in batch {
            let Some(Some(plan)) = plans.get(node as usize) else { break };
            taken += 1;
            pass.try_steps(cell, &plan.steps);
            for span in &plan.spans {
                if !span.is_all_marked(cell, pass.marks) {
                    pass.try_steps(cell, &span.steps);
                }
            }
            if let Some((cost, node)) = plan.next_stage {
                pass.queue_weighted(cost, Visit { cell, node });
            }
        }
        pass.queue.extend_next(&pass.arrivals[..pass.arrival_count]);
        taken
    }
}

/// What the inner loop reads and writes, borrowed for one batch.
struct Pass<'a> {
    marks: &'a mut [u8],
    classes: &'a [Class],
    entries: &'a [Entry],
    automaton: &'a Automaton<'a>,
    queue: &'a mut BucketQueue<Visit>,
    arrivals: &'a mut [Visit],
    arrival_count: usize,
    weighted_count: &'a mut usize,
}

impl Pass<'_> {
    #[inline(always)]
    fn try_steps(&mut self, from: u32, steps: &[Step]) {
        for step in steps {
            if !step.mask.mark(&mut self.marks[step.to_mark.wrapping_add(from as usize)]) {
                continue;
            }
            let cell = from.wrapping_add(step.offset);
            let entry = &self.entries[step.row_start + usize::from(self.classes[cell as usize])];
            if matches!(entry.kind, EntryKind::Unit | EntryKind::DeadEnd) {
                // Walls cannot be predicted, so a dead end is written too, and not counted.
                self.arrivals[self.arrival_count] = Visit { cell, node: entry.node };
                self.arrival_count += usize::from(entry.kind == EntryKind::Unit);
                continue;
            }
            let row = &self.entries[step.row_start..];
            if let Some((cost, visit)) = self.automaton.follow(entry, row, cell) {
                self.queue_weighted(cost, visit);
            }
        }
    }

    #[inline(always)]
    fn queue_weighted(&mut self, cost: u32, visit: Visit) {
        self.queue.push(cost.into(), visit);
        *self.weighted_count += 1;
    }
}
