//! The search itself, one cost at a time.
//!
//! Ordinary steps are left to [`Bulk`]. Every other step becomes an [`Arrival`] that waits in the
//! bucket of its cost.

use std::collections::BTreeMap;

use super::automaton::{Automaton, Passage};
use super::bulk::{Bulk, Spot};
use super::plan::{MARGIN, Plan};
use super::visited::Visited;
use crate::graph::{Map, Meter, OutOfBudget};
use crate::model::{Action, Direction, Move, Route};
use crate::rule::Properties;
use crate::ruleset::{Level, Place};
use crate::search::{Found, Job, Stop};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// Ordinary steps are marked visited as they are made, which is sound unless a step is free.
    Quick,
    /// Every step waits in a bucket.
    Careful,
    /// As `Careful`, and each visit remembers where it came from.
    Tracing,
}

pub(super) enum End {
    Done(Found),
    MetFreeMove,
}

/// How a spot was reached: from which entry of the trace, and by what.
#[derive(Clone, Copy)]
struct Trace {
    parent: u32,
    by: By,
}

#[derive(Clone, Copy)]
enum By {
    Force,
    Walking(Direction),
    Jumping(u32),
}

#[derive(Clone, Copy)]
struct Arrival {
    spot: Spot,
    wins: bool,
    trace: Trace,
}

pub(super) struct Wave<'a> {
    level: &'a Level,
    plan: &'a Plan<'a>,
    pace: Pace,
    automaton: Automaton<'a>,
    visited: Visited<'a>,
    bulk: Bulk<'a>,
    cost: u64,
    /// Arrivals at this cost, at the next, and at any higher one.
    now: Vec<Arrival>,
    next: Vec<Arrival>,
    later: BTreeMap<u64, Vec<Arrival>>,
    waiting: usize,
    /// The layers and classes from which the jumps have been made.
    jumped: Map<(u32, u8), ()>,
    traces: Vec<Trace>,
}

impl<'a> Wave<'a> {
    pub(super) fn new(job: &'a Job, plan: &'a Plan, pace: Pace) -> Self {
        let start = Spot { cell: plan.cell(job.level.start.walkers[0]), layer: 0 };
        Self {
            level: job.level,
            plan,
            pace,
            automaton: Automaton::new(job, plan),
            visited: Visited::new(plan, job.profile().shared.contains(Properties::MONOTONE)),
            bulk: Bulk::new(plan),
            cost: 0,
            now: vec![Arrival { spot: start, wins: false, trace: Trace { parent: 0, by: By::Force } }],
            next: Vec::new(),
            later: BTreeMap::new(),
            waiting: 0,
            jumped: Map::default(),
            traces: Vec::new(),
        }
    }

    pub(super) fn run(mut self, meter: &mut Meter) -> Result<End, Stop> {
        let mut unusual = Vec::new();
        self.visited.admit(&self.automaton.layers, meter)?;
        while self.level.limit.is_none_or(|limit| self.cost <= limit) {
            while let Some(arrival) = self.now.pop() {
                Job::require(!self.automaton.counts_while_riding, "a forced step changes a counter")?;
                if self.settle(arrival, meter)? {
                    return Ok(End::Done(Found::Solved(self.cost, self.route(arrival.trace))));
                }
            }
            let found = self.bulk.advance(&mut self.visited, &mut unusual);
            meter.spend(found, || self.bytes())?;
            for (spot, direction) in unusual.drain(..) {
                self.step_unusual(spot, direction, meter)?;
            }
            if !self.now.is_empty() {
                return Ok(End::MetFreeMove);
            }
            std::mem::swap(&mut self.now, &mut self.next);
            self.cost = match self.later.first_key_value() {
                _ if !self.now.is_empty() || !self.bulk.is_idle() => self.cost + 1,
                Some((&soonest, _)) => soonest,
                None => break,
            };
            if let Some(due) = self.later.remove(&self.cost) {
                self.waiting -= due.len();
                self.now.extend(due);
            }
        }
        Ok(End::Done(Found::Unsolvable))
    }

    fn bytes(&self) -> usize {
        let arrivals = self.now.capacity() + self.next.capacity() + 2 * self.waiting;
        let lists = size_of::<Arrival>() * arrivals + size_of::<Trace>() * self.traces.len();
        self.visited.bytes() + self.automaton.bytes() + self.bulk.bytes() + lists
    }

    /// Makes a step that the table does not know, and teaches it the step if it proves ordinary.
    fn step_unusual(&mut self, spot: Spot, direction: usize, meter: &mut Meter) -> Result<(), OutOfBudget> {
        let movement = &self.level.rules.0.movement;
        let way = movement.directions()[direction];
        let class = self.visited.class(spot.cell.wrapping_add_signed(self.plan.offsets[direction]));
        let to = match self.step(spot, None, (way, movement.cost(way)), Trace { parent: 0, by: By::Force }, meter)? {
            _ if class == MARGIN && movement.wraps() => return Ok(()),
            Passage::Refused | Passage::Deadly => None,
            Passage::Leads { layer, cost: 1, is_exit: false } if self.is_ordinary(layer, class) => Some(layer),
            Passage::Leads { .. } => return Ok(()),
        };
        self.bulk.learn(spot.layer, direction, class, to, &self.visited);
        Ok(())
    }

    fn is_ordinary(&mut self, layer: u32, class: u8) -> bool {
        let stance = self.automaton.stance(layer, class);
        let is_resting = self.automaton.layers[layer as usize].momentum.is_none();
        is_resting && stance.leaves_freely && stance.jump_cost.is_none() && !self.wins_at_rest(layer, class)
    }

    fn is_content(&self, layer: u32) -> bool {
        self.level.objective.is_content_with(&self.automaton.layers[layer as usize].inventory)
    }

    fn wins_at_rest(&self, layer: u32, class: u8) -> bool {
        (self.level.objective.place == Place::Anywhere || self.plan.goal_class == Some(class)) && self.is_content(layer)
    }

    /// Visits an arrival, if it is new, and says whether it wins.
    fn settle(&mut self, Arrival { spot, wins, trace }: Arrival, meter: &mut Meter) -> Result<bool, OutOfBudget> {
        if wins || !self.visited.insert(spot.cell, spot.layer) {
            return Ok(wins);
        }
        meter.spend(1, || self.bytes())?;
        let (class, parent) = (self.visited.class(spot.cell), self.traces.len() as u32);
        self.traces.extend((self.pace == Pace::Tracing).then_some(trace));
        if let Some(momentum) = self.automaton.layers[spot.layer as usize].momentum {
            let trace = Trace { parent, by: By::Force };
            if let Passage::Refused = self.step(spot, Some(class), momentum, trace, meter)? {
                let layer = self.automaton.at_rest(spot.layer);
                self.send(0, Arrival { spot: Spot { layer, ..spot }, wins: false, trace }, meter)?;
            }
            return Ok(false);
        }
        if self.wins_at_rest(spot.layer, class) {
            return Ok(true);
        }
        let (stance, level) = (self.automaton.stance(spot.layer, class), self.level);
        if let Some(cost) = stance.jump_cost.filter(|_| self.jumped.insert((spot.layer, class), ()).is_none()) {
            for &landing in level.board.cells_of(self.plan.tiles[usize::from(class)]) {
                let (cell, layer) = (self.plan.cell(landing), spot.layer);
                self.send(
                    cost,
                    Arrival { spot: Spot { cell, layer }, wins: false, trace: Trace { parent, by: By::Jumping(cell) } },
                    meter,
                )?;
            }
        }
        if stance.leaves_freely && self.pace == Pace::Quick {
            self.bulk.push(spot, &self.visited);
            return Ok(false);
        }
        for &way in level.rules.0.movement.directions() {
            let (from, cost) = ((!stance.leaves_freely).then_some(class), level.rules.0.movement.cost(way));
            self.step(spot, from, (way, cost), Trace { parent, by: By::Walking(way) }, meter)?;
        }
        Ok(false)
    }

    /// Sends on the arrival of one step, if the step leads anywhere.
    #[inline]
    fn step(
        &mut self,
        spot: Spot,
        from: Option<u8>,
        (way, cost): (Direction, u32),
        trace: Trace,
        meter: &mut Meter,
    ) -> Result<Passage, OutOfBudget> {
        let Some(to) = self.level.board.neighbor(self.plan.position(spot.cell), way) else {
            return Ok(Passage::Refused);
        };
        let cell = self.plan.cell(to);
        let passage = self.automaton.passage(spot.layer, from, self.visited.class(cell), way, cost);
        if let Passage::Leads { layer, cost, is_exit } = passage {
            let wins = is_exit && self.level.objective.place == Place::Exit && self.is_content(layer);
            self.send(cost, Arrival { spot: Spot { cell, layer }, wins, trace }, meter)?;
        }
        Ok(passage)
    }

    #[inline]
    fn send(&mut self, cost: u32, arrival: Arrival, meter: &mut Meter) -> Result<(), OutOfBudget> {
        self.visited.admit(&self.automaton.layers, meter)?;
        match cost {
            // A free step must be seen even so: the spot may be marked for the next cost.
            0 if self.pace == Pace::Quick => self.now.push(arrival),
            _ if !arrival.wins && self.visited.contains(arrival.spot.cell, arrival.spot.layer) => {}
            0 => self.now.push(arrival),
            1 => self.next.push(arrival),
            _ => {
                self.later.entry(self.cost + u64::from(cost)).or_default().push(arrival);
                self.waiting += 1;
            }
        }
        Ok(())
    }

    fn route(&self, end: Trace) -> Option<Route> {
        (self.pace == Pace::Tracing).then(|| {
            let traces = std::iter::successors(Some(end), |trace| {
                (trace.parent > 0).then(|| self.traces[trace.parent as usize])
            });
            let action = |trace: Trace| match trace.by {
                By::Force => None,
                By::Walking(way) => Some(Action::Go(way)),
                By::Jumping(cell) => Some(Action::Jump(self.plan.position(cell))),
            };
            let actions: Vec<Action> = traces.filter_map(action).collect();
            actions.into_iter().rev().map(|action| Move::new(0, action)).collect()
        })
    }
}
