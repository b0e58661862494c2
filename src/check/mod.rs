//! Can a level be won, can it strand the player, and why.
//!
//! ```
//! use keygrid::check::{Kind, check};
//!
//! let level = keygrid::RuleSet::load("dungeon")?.level("a.@>.A!")?;
//! let report = check(&level);
//! assert_eq!(report.solvable, Some(true));
//! let trap = report.soft_lock().unwrap();
//! assert_eq!((trap.kind, trap.route.as_ref().unwrap().to_string()), (Kind::SoftLock, "RR".into()));
//! # Ok::<(), keygrid::Error>(())
//! ```
//!
//! A limit on moves decides whether a level can be won. Running out of moves ends the game as dying
//! does, so it is no soft-lock: that is a state, reached within the limit, from which no number of
//! moves would win. The rounds and the warnings ignore the limit.

mod blame;
mod keys;
mod locks;
mod policy;
mod report;
mod rounds;
mod states;
mod subject;
mod survey;
mod traps;
mod unreached;
mod warnings;

pub use policy::Policy;
pub use report::{Cause, Finding, Key, Kind, Report};
pub use rounds::{Progression, Round};
use subject::Subject;
use survey::{Ask, Survey};

use crate::budget::{Budget, Meter, OutOfBudget};
use crate::model::Fate;
use crate::ruleset::{Level, WinPlace};
use crate::search::{Solver, Status};

/// Checks `level` with the default [`Checker`].
#[must_use]
pub fn check(level: &Level) -> Report {
    Checker::new().check(level)
}

/// Checks levels within a budget.
#[derive(Clone, Debug, Default)]
pub struct Checker {
    budget: Budget,
}

impl Checker {
    /// A checker with the default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget for each level.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget }
    }

    /// Answers every question about `level`.
    #[must_use]
    pub fn check(&self, level: &Level) -> Report {
        Self { budget: self.budget.started() }.report(level)
    }

    fn report(&self, level: &Level) -> Report {
        let (subject, meter) = (Subject::new(level), &mut Meter::new(&self.budget));
        let solve = || self.solver().with_route(true).solve(level);
        // A survey knows neither costs nor amounts. The solver goes first, as its answer matters most.
        let solution = subject.needs_solver().then(solve);
        let mut survey = Survey::new(&subject, Ask::Everything, meter);
        let mut report = Report {
            solvable: survey.solvable,
            route: survey.win.take(),
            collected: None,
            findings: Vec::new(),
            soft_locks_omitted: 0,
            progression: survey.stopped.is_none().then(|| Progression::new(&subject, &survey)),
            keys: Vec::new(),
            out_of_budget: survey.stopped,
            knows_soft_locks: survey.knows_traps || level.goal.place == WinPlace::NoWin,
        };
        let is_time_up = matches!(survey.stopped, Some(OutOfBudget::Time | OutOfBudget::Cancelled));
        // A solver may finish where the survey could not.
        if let Some(solution) =
            solution.or_else(|| (survey.solvable.is_none() && !is_time_up).then(solve))
        {
            report.collected = solution.achieved(level).filter(|_| level.goal.most.is_some());
            report.route = solution.route;
            report.solvable = match solution.status {
                Status::Solved => Some(true),
                Status::Unsolvable => Some(false),
                Status::Unknown(cause) => {
                    report.out_of_budget = Some(cause);
                    let has_win = level.goal.place != WinPlace::NoWin;
                    survey
                        .solvable
                        .filter(|&solvable| has_win && (!solvable || level.limit.is_none()))
                }
            };
        }
        match report.solvable {
            Some(true) => {
                report.findings = traps::findings(&subject, &survey.traps, meter);
                report.soft_locks_omitted = survey.more_traps;
                report.keys = keys::listed(&subject);
                if report.is_complete() {
                    report.out_of_budget = keys::judge(
                        self,
                        &subject,
                        &survey,
                        report.collected,
                        &mut report.keys,
                        meter,
                    )
                    .err();
                }
            }
            Some(false) => {
                report.knows_soft_locks = true;
                report.findings.push(unreached::goal(&subject, &survey));
            }
            None => report.knows_soft_locks &= survey.traps.is_empty(),
        }
        report.findings.extend(
            report.progression.iter().flat_map(|rounds| rounds.out_of_reach.iter().cloned()),
        );
        report.findings.extend(warnings::findings(&subject, &survey.regions));
        report
    }

    /// Only whether `level` can be won. To ask that of a game in progress, pass
    /// [`Walk::remainder`](crate::Walk::remainder).
    ///
    /// # Errors
    /// If the budget runs out.
    pub fn is_solvable(&self, level: &Level) -> Result<bool, OutOfBudget> {
        if level.goal.place == WinPlace::NoWin {
            return Ok(level.start.fate != Fate::Dead);
        }
        if level.limit.is_some() {
            return self.best(level).map(|best| best.is_some());
        }
        Survey::new(&Subject::new(level), Ask::Win, &mut Meter::new(&self.budget)).verdict()
    }

    /// Only the rounds of `level`, and what stays out of reach.
    ///
    /// # Errors
    /// If the budget runs out.
    pub fn progression(&self, level: &Level) -> Result<Progression, OutOfBudget> {
        let subject = Subject::new(level);
        let survey = Survey::new(&subject, Ask::Reach, &mut Meter::new(&self.budget));
        survey.stopped.map_or_else(|| Ok(Progression::new(&subject, &survey)), Err)
    }

    fn solver(&self) -> Solver {
        Solver::new().with_budget(self.budget.clone())
    }

    /// The lowest cost or the highest count; `None` if there is no win.
    fn best(&self, level: &Level) -> Result<Option<u64>, OutOfBudget> {
        let solution = self.solver().solve(level);
        match solution.status {
            Status::Solved => Ok(Some(solution.achieved(level).unwrap_or(0))),
            Status::Unsolvable => Ok(None),
            Status::Unknown(cause) => Err(cause),
        }
    }
}
