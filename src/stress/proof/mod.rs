//! Proves what is asked of a drawn level, or drops the level as too large.
//!
//! A seed must give the same level in every release. So whether a level is too large must not
//! depend on how well the solver and the checker prune, which improves from release to release.
//! Where cells can change, it depends on a count of the level's own states instead. A count, unlike
//! a clock, also ends a search at the same point on every machine.
//!
//! The counts only drop levels. A level is kept on the word of the solver and the checker alone.

mod lock_sets;
mod partial_graph;
mod states;

use super::problem::is_won;
use crate::budget::Budget;
use crate::check::Checker;
use crate::graph::Profile;
use crate::rule::Properties;
use crate::ruleset::{Level, WinPlace};
use crate::search::{Solver, Status, Strategy};

/// The checker counts its work in other units than the counts here, so it gets this many times as
/// much for a level that is small enough by those.
const CHECKER_ALLOWANCE: u64 = 64;

/// What became of the proof that a level is as asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Proof {
    Holds,
    Fails,
    TooLarge,
}

/// Whether `level` can be won.
pub(super) fn is_solvable(level: &Level, max_states: u64) -> Proof {
    let solver = Solver::new().with_budget(Budget::default().with_max_states(max_states));
    let mut solution = solver.solve(level);
    let has_changing_cells = || !Profile::new(level).shared.contains(Properties::STAYS);
    if matches!(solution.strategy, Strategy::Layered | Strategy::General) && has_changing_cells() {
        solution = solver.solve_by(Strategy::Plain, level).expect("plain takes every level");
    }
    match solution.status {
        Status::Unknown(_) => Proof::TooLarge,
        _ if is_won(level, &solution) => Proof::Holds,
        _ => Proof::Fails,
    }
}

/// Whether `level`, which can be won, never strands the player.
pub(super) fn has_no_soft_lock(level: &Level, max_states: u64) -> Proof {
    if level.goal.place != WinPlace::NoWin {
        let profile = Profile::of_reach(level);
        let overflow = match lock_sets::LockSets::new(level, &profile) {
            Some(sets) => sets.explore(max_states),
            None => states::explore(level, &profile, max_states),
        };
        if let Some(part) = overflow {
            return if part.has_dead_end() { Proof::Fails } else { Proof::TooLarge };
        }
    }
    let budget = Budget::default().with_max_states(max_states * CHECKER_ALLOWANCE);
    match Checker::new().with_budget(budget).check(level) {
        report if report.is_sound() => Proof::Holds,
        report if report.soft_lock().is_some() => Proof::Fails,
        _ => Proof::TooLarge,
    }
}
