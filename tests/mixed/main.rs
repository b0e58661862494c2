//! Rule sets that stack every pair of handlers, and mix them with expressions, kinds of move,
//! headings, time, floors and every goal. Each strategy and the checker must agree with a naive
//! solver, and each route must replay.

mod naive;
mod puzzle;
mod things;

use std::collections::HashMap;

use keygrid::{Level, Registry, Solver, Strategy, Verdict};
use puzzle::{Goal, HANDLERS, Puzzle};

/// Each pair of handlers comes up four times, unless `KEYGRID_ROUNDS` says otherwise.
fn rounds() -> u64 {
    let default = 4 * HANDLERS.len().pow(2) as u64;
    std::env::var("KEYGRID_ROUNDS").map_or(default, |rounds| rounds.parse().unwrap())
}

/// How `strategy` differs from `expected`, or `None` if it declines.
fn try_strategy(
    strategy: Strategy,
    level: &Level,
    expected: Option<u64>,
    has_a_win: bool,
) -> Option<Result<(), String>> {
    for with_route in [false, true] {
        let solution = Solver::new().with_route(with_route).solve_by(strategy, level).ok()?;
        if solution.number() != expected {
            return Some(Err(format!(
                "{strategy} gives {:?}, not {expected:?}",
                solution.number()
            )));
        }
        if let Some(route) = solution.route {
            let saved = level.rules().parse_route(&route.to_string()).unwrap();
            match Solver::new().replay(level, &saved) {
                Verdict::Wins { cost, collected, .. }
                    if Some(collected.unwrap_or(cost)) == expected => {}
                Verdict::Wins { .. } if !has_a_win => {}
                verdict => return Some(Err(format!("{strategy}'s route {route}: {verdict:?}"))),
            }
        }
    }
    Some(Ok(()))
}

#[test]
fn every_strategy_and_the_checker_agree_with_the_naive_solver() {
    let registry = Registry::builtin();
    let mut faults = Vec::new();
    let mut by_strategy = HashMap::<Strategy, u64>::new();
    let mut by_goal = HashMap::<Goal, u64>::new();
    let mut soft_locks = 0;
    for seed in 0..rounds() {
        let puzzle = Puzzle::new(seed);
        let Some(truth) = naive::solve(&puzzle) else { continue };
        let context = format!("seed {seed}\n{}\n{}", puzzle.rules(), puzzle.picture());
        let level = registry.parse(&puzzle.rules()).and_then(|rules| puzzle.level(&rules));
        let level = level.unwrap_or_else(|error| panic!("{error}\n{context}"));
        let has_a_win =
            !matches!(puzzle.goal, Goal::Keys | Goal::CellsReached | Goal::CellsChanged);

        let mut results = Vec::new();
        for &strategy in Strategy::ALL {
            if let Some(result) = try_strategy(strategy, &level, truth.answer, has_a_win) {
                *by_strategy.entry(strategy).or_default() += u64::from(truth.answer > Some(0));
                results.push(result);
            }
        }
        *by_goal.entry(puzzle.goal).or_default() += u64::from(truth.answer > Some(0));
        if has_a_win {
            let report = keygrid::check::check(&level);
            let can_be_won = truth.answer.is_some();
            let is_soft_locked = report.soft_lock().is_some();
            soft_locks += u64::from(is_soft_locked);
            if report.solvable != Some(can_be_won) {
                results.push(Err(format!("the checker says solvable: {:?}", report.solvable)));
            } else if can_be_won && puzzle.limit.is_none() && is_soft_locked != truth.has_dead_end {
                results.push(Err(format!("the checker says soft-locked: {is_soft_locked}")));
            }
        }
        let found: Vec<String> = results.into_iter().filter_map(Result::err).collect();
        if !found.is_empty() {
            faults.push(format!("{}\n{context}", found.join("\n")));
        }
    }
    let first = faults[..faults.len().min(8)].join("\n\n");
    assert!(faults.is_empty(), "{} levels differ. The first are:\n{first}", faults.len());
    let is_tried = |count: &u64| *count > rounds() / 400;
    assert!(by_goal.len() == 12 && by_goal.values().all(is_tried), "{by_goal:?}");
    assert!(is_tried(&by_strategy[&Strategy::Layered]) && is_tried(&soft_locks), "{by_strategy:?}");
}

#[test]
fn the_properties_that_are_inferred_pass_the_audit() {
    for seed in (0..rounds()).step_by(97) {
        let rules = Puzzle::new(seed).rules();
        keygrid::audit(&Registry::builtin().parse(&rules).unwrap())
            .unwrap_or_else(|error| panic!("{error}\n{rules}"));
    }
}
