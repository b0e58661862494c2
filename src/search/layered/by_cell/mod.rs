//! The search one visit at a time. It takes any costs, and is the faster way on a narrow front.
//!
//! A batch of visits is taken in two passes. The first tries the steps of each node's [`Plan`]
//! against the [`Marks`], and lists the attempts that are new. The second looks up their cells and
//! rows. Neither has a branch on what the map holds, unless a step is dear or wraps round.

mod marks;
mod plan;

use marks::{Field, Marks};
use plan::{Attempt, Plan, Step, UNROLLED};

use super::automaton::{Visit, WON};
use super::by_patch;
use super::class_grid::MARGIN;
use super::frontier::{Ending, Frontier};
use super::table::{NEAR_COSTS, NodeId};
use crate::bits::{lowest, members};
use crate::budget::Meter;
use crate::collections::{BranchlessVec, BucketQueue, retain_branchless};
use crate::search::Stop;

/// A batch makes about so many attempts at the most, so that they stay in the cache.
const ATTEMPTS_PER_BATCH: usize = 2048;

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
    /// The most steps in any plan, and the visits in a batch.
    most_steps: usize,
    batch_size: usize,
    /// The new attempts of one batch.
    attempts: BranchlessVec<Attempt>,
    /// The visits that those have led to, by the cost of the step. The last list takes dead ends.
    arrivals: [Vec<Visit>; NEAR_COSTS + 1],
    visit_count: usize,
    /// How many steps have had a cost other than 1.
    weighted_count: usize,
    /// The number of visits at which to see whether the front is wide.
    next_look: usize,
}

impl CellSearch {
    pub(super) fn new(frontier: &Frontier) -> Self {
        Self {
            marks: Marks::new(frontier.automaton.grid.classes.len()),
            plans: Vec::new(),
            visited: Vec::new(),
            step_count: 0,
            most_steps: UNROLLED,
            batch_size: 1,
            attempts: BranchlessVec::default(),
            arrivals: Default::default(),
            visit_count: 0,
            weighted_count: 0,
            next_look: FIRST_LOOK,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let plans = size_of_val(&self.plans[..]) + size_of::<Step>() * self.step_count;
        let arrivals = size_of::<Visit>() * self.arrivals.iter().map(Vec::capacity).sum::<usize>();
        self.marks.size() + plans + self.attempts.bytes() + arrivals
    }

    /// It hands over at most once.
    pub(super) fn run(
        &mut self,
        frontier: &mut Frontier,
        meter: &mut Meter,
    ) -> Result<Ending, Stop> {
        let mut due = Vec::new();
        loop {
            due.clear();
            let [free, next, ..] = &mut self.arrivals;
            if !free.is_empty() {
                self.weighted_count += free.len();
                std::mem::swap(&mut due, free);
            } else if frontier.queue.now.is_empty() {
                if !frontier.advance(!next.is_empty()) {
                    return Ok(Ending::Exhausted);
                }
                std::mem::swap(&mut due, next);
            }
            move_all(&mut frontier.queue.now, &mut due);
            if self.visit_count >= self.next_look && self.should_hand_over(frontier, &due) {
                return Ok(self.hand_over(frontier, &due));
            }
            frontier.drop_overtaken(&mut due);
            if !self.visited.is_empty() {
                self.drop_repeats(&mut due);
            }
            self.visit_count += due.len();
            let mut rest = &due[..];
            while let Some(&first) = rest.first() {
                let batch = &rest[..rest.len().min(self.batch_size)];
                let taken = match self.marks.has_ranks() {
                    true => self.make_attempts::<true>(batch, &mut frontier.queue),
                    false => self.make_attempts::<false>(batch, &mut frontier.queue),
                };
                if taken > 0 {
                    self.follow_attempts(frontier);
                    meter
                        .spend(taken, || frontier.bytes() + self.bytes() + size_of_val(&due[..]))?;
                    rest = &rest[taken..];
                } else if first.node == WON {
                    return Ok(Ending::Won(first));
                } else {
                    self.plan(first.node, frontier, meter)?;
                }
            }
            // The round that wins is left out, or a route might take a needless free move in it.
            if let Some(history) = &mut frontier.history {
                history.record_visits(frontier.queue.cost(), &due);
            }
        }
    }

    /// A wait and a step have different rows, so most visits are queued by both. A repeat would make
    /// no new attempt, but would take time and a place in the history.
    fn drop_repeats(&mut self, due: &mut Vec<Visit>) {
        let marks = &mut self.marks.bytes[..];
        retain_branchless(due, |visit| match self.visited.get(visit.node as usize) {
            Some(Some(field)) => {
                field.mask.mark::<false>(&mut marks[field.plane + visit.cell as usize])
            }
            _ => true,
        });
    }

    /// The other search starts with no marks, and so covers the same ground again. That is worth it
    /// only while most of the work is still ahead.
    #[cold]
    fn should_hand_over(&mut self, frontier: &Frontier, due: &[Visit]) -> bool {
        let grid = frontier.automaton.grid;
        self.next_look = 2 * self.visit_count;
        let visits_per_row = self.visit_count / frontier.automaton.table.row_count().max(1);
        visits_per_row <= grid.classes.len() / 8
            && STEPS_PER_WEIGHTED * self.weighted_count <= self.visit_count
            && by_patch::suits(grid, due)
    }

    /// Puts all that is still to do into the queue.
    #[cold]
    fn hand_over(&mut self, frontier: &mut Frontier, due: &[Visit]) -> Ending {
        frontier.queue.now.extend(due);
        frontier.queue.append(1, &mut self.arrivals[1]);
        self.next_look = usize::MAX;
        Ending::HandsOver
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
        let mut delay = None;
        for &edge in &expansion.edges {
            if edge.is_delay {
                delay = Some(*automaton.table.entry(edge.row, MARGIN));
                continue;
            }
            let offset = automaton.grid.frame.offset(edge.displacement);
            steps.push(Step::new(offset, edge.row, self.marks.field(edge, automaton, meter)?));
        }
        self.step_count += steps.len();
        self.most_steps = self.most_steps.max(steps.len());
        self.batch_size = ATTEMPTS_PER_BATCH.div_ceil(self.most_steps);
        if self.plans.len() <= node as usize {
            self.plans.resize(node as usize + 1, None);
        }
        self.plans[node as usize] = Some(Plan::new(steps, expansion.is_stage, delay));
        if automaton.grid.level.legend().moves.can_wait() {
            self.visited.resize(self.plans.len(), None);
            self.visited[node as usize] =
                Some(self.marks.next_bit(automaton.grid, false, meter)?);
        }
        Ok(meter.check(frontier.bytes() + self.bytes())?)
    }

    /// Lists the new attempts of `batch`. It stops at a node that has no plan, and returns how many
    /// visits it took.
    ///
    /// Both passes stay out of line so that their loops have the registers to themselves.
    #[inline(never)]
    fn make_attempts<const HAS_RANKS: bool>(
        &mut self,
        batch: &[Visit],
        queue: &mut BucketQueue<Visit>,
    ) -> usize {
        self.attempts.clear();
        let mut new = self.attempts.appender(batch.len() * self.most_steps);
        let marks = &mut self.marks.bytes[..];
        let plans = &self.plans[..];
        for (taken, visit) in batch.iter().enumerate() {
            let Some(Some(plan)) = plans.get(visit.node as usize) else { return taken };
            plan.attempt::<HAS_RANKS>(visit.cell, marks, &mut new);
            if let Some(delay) = &plan.delay {
                queue.push(delay.cost.into(), Visit { node: delay.node, ..*visit });
                self.weighted_count += usize::from(delay.cost != 1);
            }
        }
        batch.len()
    }

    /// Queues what the listed attempts lead to.
    #[inline(never)]
    fn follow_attempts(&mut self, frontier: &mut Frontier) {
        let Frontier { automaton, queue, .. } = frontier;
        let classes = &automaton.grid.classes[..];
        let look_up = automaton.table.look_up();
        // A bit for each list of arrivals that has grown.
        let mut grown = 0;
        for attempt in self.attempts.iter() {
            let (row, cell) = attempt.unpack();
            let entry = look_up(row, classes[cell as usize]);
            if let Some(list) = self.arrivals.get_mut(usize::from(entry.list)) {
                list.push(Visit::after(&entry, cell));
                grown |= 1 << entry.list;
            } else if let Some((cost, visit)) = automaton.resolve(row, cell) {
                queue.push(cost.into(), visit);
                self.weighted_count += 1;
            }
        }
        self.arrivals[NEAR_COSTS].clear();
        // Those of cost 0 and 1 stay, since they are due next.
        for cost in members(grown & lowest(NEAR_COSTS) & !lowest(2)) {
            self.weighted_count += self.arrivals[cost].len();
            queue.append(cost as u64, &mut self.arrivals[cost]);
        }
    }
}

/// As [`Vec::append`], but it copies nothing if `to` is empty.
#[inline]
fn move_all(from: &mut Vec<Visit>, to: &mut Vec<Visit>) {
    if to.is_empty() {
        std::mem::swap(from, to);
    } else if !from.is_empty() {
        to.append(from);
    }
}
