//! Judging a route.

use super::tally::Tally;
use super::{Solver, Status};
use crate::budget::{Meter, OutOfBudget};
use crate::graph::{Refusal, Walk};
use crate::model::{Fate, Route};
use crate::ruleset::{Level, WinPlace};

/// What came of walking a route.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It wins; where the most of an item is asked, with all that can be had.
    #[non_exhaustive]
    Wins {
        /// What its moves cost.
        cost: u64,
        /// How much it has of what the answer counts: an item, keys or changed cells.
        collected: Option<u64>,
    },
    /// A move is refused.
    #[non_exhaustive]
    Illegal {
        /// Which move, counted from 0.
        index: usize,
        /// Why.
        refusal: Refusal,
    },
    /// A move kills the walker.
    #[non_exhaustive]
    Dies {
        /// Which move, counted from 0.
        index: usize,
    },
    /// Its moves are legal, but it ends before the goal.
    Unfinished,
    /// Its moves are legal, but another route collects more.
    #[non_exhaustive]
    FallsShort {
        /// How much it collects.
        collected: u64,
        /// The most that can be had.
        best: u64,
    },
    /// No move was found at fault, but the walk or the search for the most that can be had gave up.
    Unknown(OutOfBudget),
}

impl Solver {
    /// Walks `route` through the handlers alone. It searches only to learn the most that can be
    /// had, where that is the goal.
    #[must_use]
    pub fn replay(&self, level: &Level, route: &Route) -> Verdict {
        let budget = self.budget.started();
        let (mut walk, mut meter) = (Walk::new(level), Meter::new(&budget));
        for (index, &next) in route.moves().iter().enumerate() {
            if let Err(cause) = meter.work(|| 0) {
                return Verdict::Unknown(cause);
            }
            match walk.step(next) {
                Err(refusal) => return Verdict::Illegal { index, refusal },
                Ok(_) if walk.state().fate() == Fate::Dead => return Verdict::Dies { index },
                Ok(_) => {}
            }
        }
        if walk.state().fate() != Fate::Won && level.goal.place != WinPlace::NoWin {
            return Verdict::Unfinished;
        }
        let Some(tally) = Tally::of(level) else {
            return Verdict::Wins { cost: walk.cost(), collected: None };
        };
        let collected = tally.count(level, walk.state());
        let solution = Self::new().with_budget(budget).solve(level);
        match (solution.status, solution.achieved(level)) {
            (Status::Unknown(cause), _) => Verdict::Unknown(cause),
            (_, Some(best)) if best > collected => Verdict::FallsShort { collected, best },
            _ => Verdict::Wins { cost: walk.cost(), collected: Some(collected) },
        }
    }
}
