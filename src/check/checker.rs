//! Puts the questions of a check to the search, and its answers into a report.

use super::explore::{explore, explore_and_keep_map};
use super::level::CheckedLevel;
use super::reachability::Reachability;
use super::report::Report;
use super::rounds::Progression;
use super::search::{Effort, Query};
use super::{keys, traps, unreached, warnings};
use crate::budget::{Budget, Meter, OutOfBudget};
use crate::model::Fate;
use crate::ruleset::{Level, WinPlace};
use crate::search::{Solution, Solver, Status};

/// Checks `level` with the default [`Checker`].
#[must_use]
pub fn check(level: &Level) -> Report {
    Checker::new().check(level)
}

/// Checks levels within a budget.
#[derive(Clone, Debug, Default)]
pub struct Checker {
    budget: Budget,
    lists_every_finding: bool,
}

impl Checker {
    /// A checker with the default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget for each level.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Whether to list every soft-lock and all missable treasure, as far as the budget allows. By
    /// default the search stops soon after it knows whether the level has a soft-lock.
    #[must_use]
    pub fn with_every_finding(self, lists_every_finding: bool) -> Self {
        Self { lists_every_finding, ..self }
    }

    /// Answers every question about `level`.
    #[must_use]
    pub fn check(&self, level: &Level) -> Report {
        let budget = self.budget.started();
        let meter = &mut Meter::new(&budget);
        let solver = Solver::new().with_budget(budget.clone());
        let solve = || solver.clone().with_route(true).solve(level);
        let checked = CheckedLevel::new(level);
        // The search knows neither costs nor amounts. The solver goes first, as its answer matters most.
        let solution = checked.needs_solver().then(solve);
        let amount = solution.as_ref().and_then(|solution| solution.achieved(level));
        let effort = if self.lists_every_finding { Effort::Thorough } else { Effort::Answer };
        let query =
            Query { win: true, route: solution.is_none(), reach: true, traps: true, effort };
        let (mut reach, map) = explore_and_keep_map(&checked, query, meter);

        let has_no_win = level.goal.place == WinPlace::NoWin;
        let mut report = Report {
            solvable: reach.solvable,
            route: reach.win.take().map(FromIterator::from_iter),
            collected: None,
            findings: Vec::new(),
            soft_locks_omitted: 0,
            soft_locks_partial: false,
            progression: reach.knows_reach.then(|| Progression::new(&checked, &reach)),
            keys: Vec::new(),
            out_of_budget: reach.stopped,
            knows_soft_locks: has_no_win,
            knows_missables: has_no_win,
        };
        // A solver may finish where the search could not.
        let is_time_up = matches!(reach.stopped, Some(OutOfBudget::Time | OutOfBudget::Cancelled));
        if let Some(solution) =
            solution.or_else(|| (reach.solvable.is_none() && !is_time_up).then(solve))
        {
            take_solution(&mut report, level, &reach, solution);
        }

        if report.solvable == Some(true) {
            let traps = &reach.traps;
            report.findings = traps::soft_locks(&checked, &traps.found, meter);
            report.soft_locks_omitted = traps.omitted;
            report.soft_locks_partial = !traps.found.is_empty() && !traps.is_complete;
            report.knows_soft_locks |= traps.is_complete || !traps.found.is_empty();
            report.keys = keys::listed(&checked);
            if report.is_complete() {
                let judge = keys::Judge {
                    checked: &checked,
                    reach: &reach,
                    map: map.as_ref(),
                    solver: &solver,
                    amount: amount.filter(|_| checked.is_about_amounts()),
                };
                report.out_of_budget = judge.fill_in(&mut report, meter).err();
            }
        } else if report.solvable == Some(false) {
            report.knows_soft_locks = true;
            report.knows_missables = true;
            report.findings.push(unreached::goal(&checked, &reach));
        }
        if let Some(progression) = &report.progression {
            report.findings.extend_from_slice(&progression.out_of_reach);
        }
        report.findings.extend(warnings::findings(&checked, &reach.regions));
        if report.solvable == Some(true) {
            let (missables, are_all) =
                traps::missables(&checked, &reach.traps.losses, effort, meter);
            report.findings.extend(missables);
            report.knows_missables |= reach.traps.knows_losses && are_all;
        }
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
            let solver = Solver::new().with_budget(self.budget.clone());
            return keys::best_answer(&solver, level).map(|best| best.is_some());
        }
        explore(&CheckedLevel::new(level), Query::WIN, &mut Meter::new(&self.budget)).verdict()
    }

    /// Only the rounds of `level`, and what stays out of reach.
    ///
    /// # Errors
    /// If the budget runs out.
    pub fn progression(&self, level: &Level) -> Result<Progression, OutOfBudget> {
        let checked = CheckedLevel::new(level);
        let reach = explore(&checked, Query::REACH, &mut Meter::new(&self.budget));
        reach.stopped.map_or_else(|| Ok(Progression::new(&checked, &reach)), Err)
    }
}

/// Lets the solver's answer replace that of the search, which ignores the limit on moves.
fn take_solution(report: &mut Report, level: &Level, reach: &Reachability, solution: Solution) {
    report.collected = solution.achieved(level).filter(|_| level.goal.most.is_some());
    report.route = solution.route;
    report.solvable = match solution.status {
        Status::Solved => Some(true),
        Status::Unsolvable => Some(false),
        Status::Unknown(cause) => {
            report.out_of_budget = Some(cause);
            let has_win = level.goal.place != WinPlace::NoWin;
            reach.solvable.filter(|&solvable| has_win && (!solvable || level.limit.is_none()))
        }
    };
}
