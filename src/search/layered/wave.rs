//! The search itself, one cost at a time.
//!
//! Ordinary steps are left to [`Bulk`]. Every other step becomes an [`Arrival`] that waits in the
//! bucket of its cost.

use super::automaton::{Automaton, Passage};
use super::bulk::Bulk;
use super::front::Spot;
use super::plan::Plan;
use super::visited::Visited;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::BucketQueue;
use crate::collections::Map;
use crate::model::{Action, Direction, Move, Route};
use crate::rule::Properties;
use crate::ruleset::{Level, WinPlace};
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

const UNTRACED: Trace = Trace { parent: 0, by: By::Force };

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
    visited: Visited,
    /// Only at a quick pace.
    bulk: Option<Bulk<'a>>,
    arrivals: BucketQueue<Arrival>,
    /// The layers and classes from which the jumps have been made.
    jumped: Map<(u32, u8), ()>,
    traces: Vec<Trace>,
}

impl<'a> Wave<'a> {
    pub(super) fn new(
        job: &'a Job,
        plan: &'a Plan,
        pace: Pace,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        let start = Spot { cell: plan.cell(job.level.start.walkers[0]), layer: 0 };
        Ok(Self {
            level: job.level,
            plan,
            pace,
            automaton: Automaton::new(job, plan),
            visited: Visited::new(
                plan.patches,
                job.profile().shared.contains(Properties::MONOTONE),
            ),
            bulk: (pace == Pace::Quick).then(|| Bulk::new(plan, meter)).transpose()?,
            arrivals: BucketQueue::new(Arrival { spot: start, wins: false, trace: UNTRACED }),
            jumped: Map::default(),
            traces: Vec::new(),
        })
    }

    pub(super) fn run(mut self, meter: &mut Meter) -> Result<End, Stop> {
        let mut unusual = Vec::new();
        self.visited.admit(&self.automaton.layers, meter)?;
        while self.level.limit.is_none_or(|limit| self.arrivals.cost() <= limit) {
            while let Some(arrival) = self.arrivals.now.pop() {
                Job::require(
                    !self.automaton.counts_while_riding,
                    "a forced step changes a counter",
                )?;
                if self.settle(arrival, meter)? {
                    return Ok(End::Done(Found::Solved(
                        self.arrivals.cost(),
                        self.route(arrival.trace),
                    )));
                }
            }
            if let Some(bulk) = &mut self.bulk {
                let found =
                    bulk.advance(&mut self.automaton, &mut self.visited, &mut unusual, meter)?;
                meter.spend(found, || self.bytes())?;
            }
            for (spot, way) in unusual.drain(..) {
                self.step(spot, None, (way, self.level.movement().cost(way)), UNTRACED, meter)?;
            }
            if !self.arrivals.now.is_empty() {
                return Ok(End::MetFreeMove);
            }
            if !self.arrivals.advance(self.bulk.as_ref().is_some_and(|bulk| !bulk.is_idle())) {
                break;
            }
        }
        Ok(End::Done(Found::Unsolvable))
    }

    fn bytes(&self) -> usize {
        let lists = self.arrivals.bytes() + size_of::<Trace>() * self.traces.len();
        self.visited.bytes()
            + self.automaton.bytes()
            + self.bulk.as_ref().map_or(0, Bulk::bytes)
            + lists
    }

    /// Visits an arrival, if it is new, and says whether it wins.
    fn settle(
        &mut self,
        Arrival { spot, wins, trace }: Arrival,
        meter: &mut Meter,
    ) -> Result<bool, OutOfBudget> {
        if wins || !self.visited.insert(spot.cell, spot.layer) {
            return Ok(wins);
        }
        meter.spend(1, || self.bytes())?;
        let (class, parent) =
            (self.plan.class(self.plan.position(spot.cell)), self.traces.len() as u32);
        self.traces.extend((self.pace == Pace::Tracing).then_some(trace));
        if let Some(momentum) = self.automaton.layers[spot.layer as usize].momentum {
            let trace = Trace { parent, by: By::Force };
            if let Passage::Refused = self.step(spot, Some(class), momentum, trace, meter)? {
                let layer = self.automaton.at_rest(spot.layer);
                self.send(0, Arrival { spot: Spot { layer, ..spot }, wins: false, trace }, meter)?;
            }
            return Ok(false);
        }
        if self.automaton.wins_at_rest(spot.layer, class) {
            return Ok(true);
        }
        let (stance, level) = (self.automaton.stance(spot.layer, class), self.level);
        if let Some(cost) =
            stance.jump_cost.filter(|_| self.jumped.insert((spot.layer, class), ()).is_none())
        {
            for &landing in level.board.cells_of(self.plan.tiles[usize::from(class)]) {
                let (cell, layer) = (self.plan.cell(landing), spot.layer);
                self.send(
                    cost,
                    Arrival {
                        spot: Spot { cell, layer },
                        wins: false,
                        trace: Trace { parent, by: By::Jumping(cell) },
                    },
                    meter,
                )?;
            }
        }
        if let Some(bulk) = self.bulk.as_mut().filter(|_| stance.leaves_freely) {
            bulk.push(spot);
            return Ok(false);
        }
        for &way in level.movement().directions() {
            let (from, cost) =
                ((!stance.leaves_freely).then_some(class), level.movement().cost(way));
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
        let Some(to) = self.level.topology().neighbor(self.plan.position(spot.cell), way) else {
            return Ok(Passage::Refused);
        };
        let cell = self.plan.cell(to);
        let passage = self.automaton.passage(spot.layer, from, self.plan.class(to), way, cost);
        if let Passage::Leads { layer, cost, is_exit } = passage {
            let wins = is_exit
                && self.level.goal.place == WinPlace::Exit
                && self.automaton.is_content(layer);
            self.send(cost, Arrival { spot: Spot { cell, layer }, wins, trace }, meter)?;
        }
        Ok(passage)
    }

    #[inline]
    fn send(&mut self, cost: u32, arrival: Arrival, meter: &mut Meter) -> Result<(), OutOfBudget> {
        self.visited.admit(&self.automaton.layers, meter)?;
        // A free step must be seen even if it seems to find nothing: the spot may be marked for the next cost.
        let must_be_seen = arrival.wins || (cost == 0 && self.pace == Pace::Quick);
        if must_be_seen || !self.visited.contains(arrival.spot.cell, arrival.spot.layer) {
            self.arrivals.push(cost.into(), arrival);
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
