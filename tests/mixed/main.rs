//! Rule sets that stack every pair of handlers, and mix them with expressions, kinds of move,
//! headings, time, floors and every goal. Each strategy and the checker must agree with a naive
//! solver, and each route must replay.

mod naive;
mod puzzle;
mod things;

use std::collections::HashMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use keygrid::{Level, Registry, Solver, Strategy, Verdict};
use naive::Truth;
use puzzle::{Goal, HANDLERS, Puzzle};

/// Each pair of handlers comes up four times. `KEYGRID_ROUNDS` asks for more seeds or fewer, and
/// `KEYGRID_SEED` for just one.
fn seeds() -> Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    match setting("KEYGRID_SEED") {
        Some(seed) => seed..seed + 1,
        None => 0..setting("KEYGRID_ROUNDS").unwrap_or(4 * HANDLERS.len().pow(2) as u64),
    }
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

/// How many levels tried each strategy and each goal in earnest, and how many have a soft-lock.
#[derive(Debug, Default)]
struct Coverage {
    strategies: HashMap<Strategy, u64>,
    goals: HashMap<Goal, u64>,
    soft_locks: u64,
}

/// Every way in which keygrid differs from `truth`.
fn differences(puzzle: &Puzzle, truth: &Truth, coverage: &mut Coverage) -> Vec<String> {
    let level = Registry::builtin().parse(&puzzle.rules()).and_then(|rules| puzzle.level(&rules));
    let level = level.unwrap_or_else(|error| panic!("{error}"));
    let has_a_win = !matches!(puzzle.goal, Goal::Keys | Goal::CellsReached | Goal::CellsChanged);
    let is_earnest = u64::from(truth.answer > Some(0));
    *coverage.goals.entry(puzzle.goal).or_default() += is_earnest;
    let mut found = Vec::new();
    for &strategy in Strategy::ALL.iter().chain(&[Strategy::Plain]) {
        if let Some(result) = try_strategy(strategy, &level, truth.answer, has_a_win) {
            *coverage.strategies.entry(strategy).or_default() += is_earnest;
            found.extend(result.err());
        }
    }
    if has_a_win {
        let report = keygrid::check::check(&level);
        let can_be_won = truth.answer.is_some();
        let is_soft_locked = report.soft_lock().is_some();
        coverage.soft_locks += u64::from(is_soft_locked);
        if report.solvable != Some(can_be_won) {
            found.push(format!("the checker says solvable: {:?}", report.solvable));
        } else if can_be_won && puzzle.limit.is_none() && is_soft_locked != truth.has_dead_end {
            found.push(format!("the checker says soft-locked: {is_soft_locked}"));
        }
    }
    found
}

#[test]
fn every_strategy_and_the_checker_agree_with_the_naive_solver() {
    let mut faults = Vec::new();
    let mut coverage = Coverage::default();
    for seed in seeds() {
        let puzzle = Puzzle::new(seed);
        let Some(truth) = naive::solve(&puzzle) else { continue };
        let found = catch_unwind(AssertUnwindSafe(|| differences(&puzzle, &truth, &mut coverage)));
        let found = found.unwrap_or_else(|_| vec!["it panicked".into()]).join("\n");
        if !found.is_empty() {
            eprintln!("seed {seed}: {found}\n{}\n{}", puzzle.rules(), puzzle.picture());
            faults.push(seed);
        }
    }
    assert!(faults.is_empty(), "these seeds differ: {faults:?}");
    let is_tried = |count: &u64| *count > seeds().count() as u64 / 400;
    assert!(coverage.goals.len() == 12 && coverage.goals.values().all(is_tried), "{coverage:?}");
    assert!(is_tried(&coverage.strategies[&Strategy::Layered]), "{coverage:?}");
    assert!(is_tried(&coverage.soft_locks), "{coverage:?}");
}

#[test]
fn the_properties_that_are_inferred_pass_the_audit() {
    for seed in seeds().step_by(97) {
        let rules = Puzzle::new(seed).rules();
        keygrid::audit(&Registry::builtin().parse(&rules).unwrap())
            .unwrap_or_else(|error| panic!("{error}\n{rules}"));
    }
}
