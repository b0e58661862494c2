//! Keygrid's answer to a case, and the ruling on the program's.

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::process::{self, Ending, Run};
use super::{Fault, Hunt};
use crate::budget::Budget;
use crate::error::Error;
use crate::search::{Solution, Solver, Status};
use crate::stress::case::{Case, input};
use crate::stress::problem::{Problem, is_won};

/// A valid case with its proved answer.
#[derive(Clone)]
pub(super) struct Answered {
    pub(super) case: Case,
    solution: Solution,
}

/// Why a case is of no use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unfit {
    Invalid,
    OutOfBudget,
}

#[derive(Clone)]
pub(super) struct Failure {
    pub(super) cases: Vec<Answered>,
    pub(super) fault: Fault,
    pub(super) first_wrong: Option<usize>,
    pub(super) expected: String,
    pub(super) actual: String,
    pub(super) errors: String,
    pub(super) time: Duration,
}

impl Failure {
    pub(super) fn cells(&self) -> u64 {
        self.cases.iter().map(|answered| answered.case.grid.area() as u64).sum()
    }
}

pub(super) enum Ruling {
    Passed(Vec<Answered>, Duration),
    Failed(Failure),
    Cancelled,
}

pub(super) struct Referee<'a> {
    pub(super) hunt: &'a Hunt,
    pub(super) problem: &'a Problem,
    budget: Budget,
}

impl<'a> Referee<'a> {
    const LONGEST_SEARCH: Duration = Duration::from_secs(5);
    const SPARE_OUTPUT: usize = 1 << 20;

    pub(super) fn new(hunt: &'a Hunt) -> Self {
        let budget =
            Budget::default().with_timeout(Self::LONGEST_SEARCH).with_cancel(hunt.cancel.clone());
        Self { hunt, problem: &hunt.problem, budget }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.hunt.cancel.load(Ordering::Relaxed)
    }

    /// Answers a case that keeps the promises which need no search.
    pub(super) fn answer(&self, case: Case) -> Result<Answered, Unfit> {
        let level = case.level(&self.problem.rules).ok_or(Unfit::Invalid)?;
        let budget = self.budget.clone().with_max_states(case.states_allowed());
        let solution = Solver::new().with_budget(budget).solve(&level);
        match solution.status {
            Status::Unknown(_) => Err(Unfit::OutOfBudget),
            _ if self.problem.promises_a_win() && !is_won(&level, &solution) => Err(Unfit::Invalid),
            _ => Ok(Answered { case, solution }),
        }
    }

    pub(super) fn input(&self, cases: &[Answered]) -> String {
        input(&self.problem.rules, cases.iter().map(|answered| &answered.case))
    }

    /// Runs the program on `cases`, and compares word by word.
    pub(super) fn judge(
        &self,
        cases: Vec<Answered>,
        time_limit: Duration,
    ) -> Result<Ruling, Error> {
        let answer = |(answered, number): (&Answered, usize)| {
            answered.solution.text(&self.problem.rules, number) + "\n"
        };
        let answers: Vec<String> = cases.iter().zip(1..).map(answer).collect();
        let most_output = answers.iter().map(String::len).sum::<usize>() + Self::SPARE_OUTPUT;
        let mut command = Command::new(&self.hunt.program);
        let run = process::run(
            command.args(&self.hunt.arguments),
            self.input(&cases),
            most_output,
            time_limit,
            &self.hunt.cancel,
        );
        let Run { ending, output, errors, time } =
            run.map_err(|cause| self.cannot_start(&cause))?;

        let mut words = output.split_ascii_whitespace();
        let first_wrong = answers.iter().position(|answer| {
            answer.split_ascii_whitespace().any(|word| words.next() != Some(word))
        });
        let fault = match ending {
            // Where Ctrl-C reaches the program too, its end is not its fault.
            _ if self.is_cancelled() => return Ok(Ruling::Cancelled),
            Ending::Cancelled => return Ok(Ruling::Cancelled),
            Ending::TimedOut => Fault::Timeout(time_limit),
            Ending::Flooded => Fault::Flood,
            Ending::Exited(status) if !status.success() => Fault::Crash(status),
            Ending::Exited(_) if first_wrong.is_some() || words.next().is_some() => {
                Fault::WrongAnswer
            }
            Ending::Exited(_) => return Ok(Ruling::Passed(cases, time)),
        };
        Ok(Ruling::Failed(Failure {
            cases,
            fault,
            first_wrong,
            expected: answers.concat(),
            actual: output,
            errors,
            time,
        }))
    }

    fn cannot_start(&self, cause: &io::Error) -> Error {
        let (path, name) = (Path::new(&self.hunt.program), self.hunt.program.to_string_lossy());
        let error = Error::new(format!("cannot start `{name}`: {cause}"));
        match (cause.kind() == io::ErrorKind::NotFound, path.is_file()) {
            (true, true) if path.components().count() == 1 => {
                error.with_help(format!("a program in this folder is `./{name}`"))
            }
            (true, false) if name.contains(' ') => {
                error.with_help("no shell reads the command: leave out the quotes round it")
            }
            (_, true) => {
                error.with_help("compile a source file first, or name its interpreter before it")
            }
            _ => error,
        }
    }
}
