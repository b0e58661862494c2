//! A route for an answer that the flood has proved: always to the nearest thing worth having.

use std::collections::VecDeque;

use super::ledger::{EXIT, GIFT, Ledger, OPEN, TALLY};
use crate::budget::Meter;
use crate::model::{Action, Move, Position, Route};
use crate::ruleset::{Level, WinPlace};
use crate::search::{Job, Stop};

/// How a place was reached on the current leg.
#[derive(Clone, Copy, Default)]
struct Trace {
    leg: u32,
    from: u32,
    direction: u16,
}

/// Places are cell numbers, and the grid's area for outside.
struct Tour<'a> {
    level: &'a Level,
    walkers: Vec<u32>,
    traces: Vec<Trace>,
    leg: u32,
    moves: Vec<Move>,
}

/// Plans a route that collects `total`, or that wins.
pub(super) fn plan(job: &Job, total: u64, meter: &mut Meter) -> Result<Route, Stop> {
    let (level, grid, objective) = (job.level, job.level.grid(), &job.level.goal);
    let bytes = (size_of::<Trace>() + 1) * grid.area();
    meter.check(bytes)?;
    let place = |at: Position| if grid.contains(at) { grid.index(at) } else { grid.area() } as u32;
    let walkers = level.start.walkers.iter().copied().map(place).collect();
    let mut tour = Tour {
        level,
        walkers,
        traces: vec![Trace::default(); grid.area() + 1],
        leg: 0,
        moves: Vec::new(),
    };
    let (mut ledger, mut entered) = (Ledger::open(job)?, vec![false; grid.area()]);
    loop {
        let is_ready = objective.has_required_items(ledger.inventory());
        let is_goal = |index: usize, mark: u8| match objective.place {
            WinPlace::Exit => mark & EXIT != 0,
            place => place == WinPlace::Cell(grid.position(index)),
        };
        let is_done = match objective.place {
            WinPlace::NoWin => ledger.total() == total,
            WinPlace::Anywhere => is_ready,
            // Standing on an exit is no win, but the items can only have been completed by entering it.
            _ => is_ready && tour.has_won(&ledger, is_goal),
        };
        if is_done {
            return Ok(tour.moves.into_iter().collect());
        }
        let wanted = |index: usize, mark: u8| {
            (is_ready && is_goal(index, mark)) || (mark & (GIFT | TALLY) != 0 && !entered[index])
        };
        let broken =
            || Stop::Declined("a handler does not keep the properties that it declares".into());
        let index = tour.go_to_nearest(&ledger, wanted).ok_or_else(broken)?;
        if !std::mem::replace(&mut entered[index], true) {
            ledger.enter(grid.tile(index))?;
        }
        meter.check(bytes + size_of::<Move>() * tour.moves.len())?;
    }
}

impl Tour<'_> {
    /// Whether the last walker to move is at the goal, or any walker is if the goal is a cell.
    fn has_won(&self, ledger: &Ledger, is_goal: impl Fn(usize, u8) -> bool) -> bool {
        let grid = self.level.grid();
        let counts = |walker| {
            self.level.goal.place != WinPlace::Exit
                || self.moves.last().is_some_and(|last| last.walker == walker)
        };
        let inside = self
            .walkers
            .iter()
            .map(|&place| place as usize)
            .enumerate()
            .filter(|&(_, index)| index < grid.area());
        inside
            .filter(|&(walker, _)| counts(walker))
            .any(|(_, index)| is_goal(index, ledger.mark(grid.tile(index))))
    }

    /// Moves the nearest walker onto a `wanted` cell, which may be the one that it stands on.
    fn go_to_nearest(
        &mut self,
        ledger: &Ledger,
        wanted: impl Fn(usize, u8) -> bool,
    ) -> Option<usize> {
        let (level, grid) = (self.level, self.level.grid());
        let (outside, directions) = (grid.area() as u32, level.movement().directions());
        self.leg += 1;
        self.walkers.iter().for_each(|&place| self.traces[place as usize].leg = self.leg);
        let mut queue = VecDeque::from(self.walkers.clone());
        while let Some(from) = queue.pop_front() {
            for (direction, &way) in directions.iter().enumerate() {
                let step = (from != outside)
                    .then(|| level.topology().neighbor(grid.position(from as usize), way));
                let step = step.and_then(|cell| {
                    cell.map(|cell| grid.index(cell) as u32)
                        .or(level.topology().has_outside().then_some(outside))
                });
                let entrances = (from == outside)
                    .then(|| level.topology().entrances(way).map(|cell| grid.index(cell) as u32));
                for to in step.into_iter().chain(entrances.into_iter().flatten()) {
                    let mark =
                        if to == outside { OPEN } else { ledger.mark(grid.tile(to as usize)) };
                    let trace = Trace { leg: self.leg, from, direction: direction as u16 };
                    if mark & OPEN != 0 && to != outside && wanted(to as usize, mark) {
                        self.retrace(to, trace);
                        return Some(to as usize);
                    }
                    if mark & OPEN != 0 && self.traces[to as usize].leg != self.leg {
                        self.traces[to as usize] = trace;
                        queue.push_back(to);
                    }
                }
            }
        }
        None
    }

    fn retrace(&mut self, end: u32, mut trace: Trace) {
        let (grid, directions) = (self.level.grid(), self.level.movement().directions());
        let (mut actions, mut to) = (Vec::new(), end);
        let walker = loop {
            let way = directions[usize::from(trace.direction)];
            let enters = trace.from as usize == grid.area();
            actions.push(if enters {
                Action::Enter(way, grid.position(to as usize))
            } else {
                Action::Go(way)
            });
            if let Some(walker) = self.walkers.iter().position(|&place| place == trace.from) {
                break walker;
            }
            (to, trace) = (trace.from, self.traces[trace.from as usize]);
        };
        self.walkers[walker] = end;
        self.moves.extend(actions.into_iter().rev().map(|action| Move::new(walker, action)));
    }
}
