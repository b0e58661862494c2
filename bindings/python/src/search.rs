//! Solving and checking, of one level or of many.

use std::num::NonZero;
use std::time::{Duration, Instant};

use keygrid::check::{Checker, Kind, Policy};
use keygrid::{Answer, Budget, Error, Route, Solver, Status, Strategy};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{call_engine, to_python};
use crate::level::NativeLevel;
use crate::limits::{Limits, keyword_of};
use crate::workers;

/// Starting a thread costs more than most small searches. So a single level of at most this many
/// cells is first tried on the caller's thread, for this long, and only then handed to a worker.
const SMALL_LEVEL: u64 = 40_000;
const FIRST_TRY: Duration = Duration::from_millis(10);

/// The fields of a `keygrid.Solution`, in their order.
#[derive(IntoPyObject)]
pub(crate) struct SolutionFields(
    &'static str,
    Option<AnswerValue>,
    Option<String>,
    &'static str,
    u64,
    Option<&'static str>,
    String,
    String,
);

#[derive(IntoPyObject)]
enum AnswerValue {
    Number(u64),
    YesNo(bool),
}

/// A report's JSON and text, whether it is sound, and the limit that it reached.
type ReportFields = (String, String, bool, Option<&'static str>);

#[pyfunction]
pub(crate) fn solve(
    levels: Vec<NativeLevel>,
    route: bool,
    strategy: Option<&str>,
    jobs: Option<NonZero<usize>>,
    budget: &Bound<PyDict>,
) -> PyResult<Vec<SolutionFields>> {
    let strategy: Option<Strategy> = strategy.map(str::parse).transpose().map_err(to_python)?;
    search_each(levels, jobs, budget, move |level, budget| {
        let solver = Solver::new().with_route(route).with_budget(budget);
        let solution = match strategy {
            Some(strategy) => solver.solve_by(strategy, &level.level)?,
            None => solver.solve(&level.level),
        };
        let (status, cause) = match solution.status {
            Status::Solved => ("solved", None),
            Status::Unsolvable => ("unsolvable", None),
            Status::Unknown(cause) => ("unknown", Some(cause)),
            _ => ("unknown", None),
        };
        let answer = match solution.answer {
            Some(Answer::YesNo(yes)) => Some(AnswerValue::YesNo(yes)),
            _ => solution.number().map(AnswerValue::Number),
        };
        Ok(SolutionFields(
            status,
            answer,
            solution.route.as_ref().map(Route::to_string),
            solution.strategy.name(),
            solution.states,
            cause.map(keyword_of),
            solution.text(level.level.rules(), level.case),
            level.reporter().solution_json(&solution),
        ))
    })
}

#[pyfunction]
pub(crate) fn check(
    levels: Vec<NativeLevel>,
    allow: Vec<String>,
    deny: Vec<String>,
    every_finding: bool,
    jobs: Option<NonZero<usize>>,
    budget: &Bound<PyDict>,
) -> PyResult<Vec<ReportFields>> {
    let policy = policy(&allow, &deny).map_err(to_python)?;
    let every_finding = every_finding || policy.needs_every_finding();
    search_each(levels, jobs, budget, move |level, budget| {
        let checker = Checker::new().with_budget(budget).with_every_finding(every_finding);
        let report = checker.check(&level.level);
        let reporter = level.reporter().with_policy(policy);
        let cause = report.out_of_budget.map(keyword_of);
        Ok((reporter.check_json(&report), reporter.check_text(&report), report.is_sound(), cause))
    })
}

fn policy(allow: &[String], deny: &[String]) -> Result<Policy, Error> {
    let mut policy = Policy::new();
    for name in allow {
        if deny.contains(name) {
            return Err(Error::new(format!("`{name}` is both allowed and denied")));
        }
        policy = policy.with_allowed(name.parse::<Kind>()?);
    }
    for name in deny {
        policy = policy.with_denied(name.parse::<Kind>()?);
    }
    Ok(policy)
}

/// Runs `search` on each level.
fn search_each<T: Send + 'static>(
    levels: Vec<NativeLevel>,
    jobs: Option<NonZero<usize>>,
    budget: &Bound<PyDict>,
    search: impl Fn(&NativeLevel, Budget) -> Result<T, Error> + Send + Sync + 'static,
) -> PyResult<Vec<T>> {
    let py = budget.py();
    let limits = Limits::from_keywords(budget)?;
    if let [level] = &levels[..]
        && u64::from(level.height()) * u64::from(level.width()) <= SMALL_LEVEL
        && limits.timeout.is_none_or(|timeout| timeout > FIRST_TRY)
    {
        let began = Instant::now();
        let result = call_engine(py, || search(level, limits.within(FIRST_TRY)))?;
        // A result that came in time cannot have been cut short by that time-out.
        if began.elapsed() < FIRST_TRY {
            return Ok(vec![result]);
        }
    }
    workers::map(py, levels.len(), jobs, move |index, cancel| {
        search(&levels[index], limits.until(cancel))
    })
}
