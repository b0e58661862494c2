//! The front door: offers a level to each strategy in turn.

use super::{Answer, Found, Job, Solution, Status, Stop, Strategy, general};
use crate::budget::{Budget, Meter, OutOfBudget};
use crate::error::Error;
use crate::model::{Fate, Route};
use crate::ruleset::Level;

/// Solves `level` with the default [`Solver`].
#[must_use]
pub fn solve(level: &Level) -> Solution {
    Solver::new().solve(level)
}

/// Solves levels, with a budget and with or without routes.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    wants_route: bool,
    pub(super) budget: Budget,
}

impl Solver {
    /// A solver with the default budget that finds no routes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to find a route with each answer.
    #[must_use]
    pub fn with_route(self, wants_route: bool) -> Self {
        Self { wants_route, ..self }
    }

    /// Sets the budget of each search.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Solves `level` by the first strategy that is exact on it and expects to be fastest.
    #[must_use]
    pub fn solve(&self, level: &Level) -> Solution {
        let (job, mut meter) = (Job::new(level, self.wants_route), Meter::new(&self.budget));
        for &strategy in Strategy::ALL.iter().take_while(|&&strategy| strategy != Strategy::General)
        {
            if let Ok(solution) = attempt(strategy, true, &job, &mut meter) {
                return solution;
            }
        }
        let result = settled(&job).map_or_else(|| general::explore(&job, &mut meter), Ok);
        solution(level, Strategy::General, result, &meter)
    }

    /// Solves `level` by `strategy`.
    ///
    /// # Errors
    /// If the strategy cannot be exact on this level; the error says why.
    pub fn solve_by(&self, strategy: Strategy, level: &Level) -> Result<Solution, Error> {
        attempt(strategy, false, &Job::new(level, self.wants_route), &mut Meter::new(&self.budget))
            .map_err(|reason| {
                Error::new(format!("the {strategy} strategy cannot solve this level: {reason}"))
            })
    }
}

/// The strategy's solution, or its reason for handing the level back.
fn attempt(
    strategy: Strategy,
    may_pass: bool,
    job: &Job,
    meter: &mut Meter,
) -> Result<Solution, String> {
    let entry = strategy.entry();
    let result = entry
        .accepts(job)
        .and_then(|()| if may_pass { (entry.volunteers)(job) } else { Ok(()) })
        .and_then(|()| settled(job).map_or_else(|| (entry.search)(job, meter), Ok));
    match result {
        Ok(outcome) => Ok(solution(job.level, strategy, Ok(outcome), meter)),
        Err(Stop::OutOfBudget(cause)) => Ok(solution(job.level, strategy, Err(cause), meter)),
        Err(Stop::Declined(reason)) => Err(reason),
    }
}

/// The outcome of a game that is over before its first move.
fn settled(job: &Job) -> Option<Found> {
    let start = &job.level.start;
    let value = || job.level.goal.most.map_or(0, |item| start.inventory.count(item).into());
    match start.fate {
        Fate::Playing => None,
        Fate::Won => Some(Found::Solved(value(), job.wants_route.then(Route::default))),
        Fate::Dead => Some(Found::Unsolvable),
    }
}

fn solution(
    level: &Level,
    strategy: Strategy,
    result: Result<Found, OutOfBudget>,
    meter: &Meter,
) -> Solution {
    let goal = level.rules.goal();
    let measure = level.goal.measure;
    let plus = u64::from(goal.plus);
    let mut solution = Solution {
        status: Status::Solved,
        answer: None,
        cells: None,
        route: None,
        strategy,
        states: meter.states(),
    };
    match result {
        Ok(Found::Solved(mut value, route)) => {
            if goal.most.is_none() && measure.is_of_a_win() {
                value = measure.combine(level.start_cost, value);
            }
            let answer =
                if goal.yes_no { Answer::YesNo(true) } else { Answer::Number(value + plus) };
            solution.answer = Some(answer);
            solution.route = route;
        }
        Ok(Found::EachCell(mut costs)) => {
            for cost in costs.iter_mut().flatten() {
                *cost += level.start_cost + plus;
            }
            solution.answer = Some(Answer::Number(costs.iter().flatten().count() as u64));
            solution.cells =
                Some(costs.chunks(level.grid().width() as usize).map(Vec::from).collect());
        }
        Ok(Found::Unsolvable) => {
            solution.status = Status::Unsolvable;
            solution.answer = goal.yes_no.then_some(Answer::YesNo(false));
        }
        Err(cause) => solution.status = Status::Unknown(cause),
    }
    solution
}
