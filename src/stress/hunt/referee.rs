//! Keygrid's answer to a case, and the ruling on the program's.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::diagnosis::{self, NAMED_FILES};
use super::process::{Ending, Run};
use super::{Fault, Hunt};
use crate::budget::Budget;
use crate::error::Error;
use crate::format::write_input;
use crate::ruleset::Case;
use crate::search::{Solution, Solver, Status};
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
    pub(super) ignored_stdin: bool,
}

impl Failure {
    pub(super) fn cells(&self) -> u64 {
        self.cases.iter().map(|answered| answered.case.grid.area() as u64).sum()
    }

    /// Advice on the likely cause, if the run shows one.
    pub(super) fn hint(&self) -> Option<&'static str> {
        match self.fault {
            Fault::Crash(status) => diagnosis::hint(status, &self.errors),
            Fault::WrongAnswer if self.ignored_stdin || self.actual.is_empty() => Some(NAMED_FILES),
            _ => None,
        }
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
        write_input(&self.problem.rules, cases.iter().map(|answered| &answered.case))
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
        let input = Some(self.input(&cases));
        let Run { ending, output, errors, time, ignored_stdin } =
            self.hunt.program.run(input, time_limit, most_output, &self.hunt.cancel)?;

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
            ignored_stdin,
        }))
    }

    /// As [`Self::judge`] at the full time limit. A run that times out or takes longer than `slow`
    /// is repeated, and the quicker one counts, since the machine may have been busy.
    pub(super) fn judge_twice_if_slow(
        &self,
        cases: Vec<Answered>,
        slow: Duration,
    ) -> Result<Ruling, Error> {
        let time_limit = self.hunt.time_limit;
        match self.judge(cases, time_limit)? {
            Ruling::Failed(Failure { cases, fault: Fault::Timeout(_), .. }) => {
                self.judge(cases, time_limit)
            }
            Ruling::Passed(cases, first) if first > slow => {
                Ok(match self.judge(cases, time_limit)? {
                    Ruling::Passed(cases, second) => Ruling::Passed(cases, first.min(second)),
                    Ruling::Failed(Failure { cases, fault: Fault::Timeout(_), .. }) => {
                        Ruling::Passed(cases, first)
                    }
                    other => other,
                })
            }
            ruling => Ok(ruling),
        }
    }

    /// Fails if the program's first `failure` came before it looked at its input. That is a fault
    /// of the command, such as a missing class, and no verdict on the solution.
    pub(super) fn check_started(&self, failure: &Failure) -> Result<(), Error> {
        let Fault::Crash(status) = failure.fault else { return Ok(()) };
        let Some(code) = status.code() else { return Ok(()) };
        let Hunt { program, time_limit, cancel, .. } = self.hunt;
        let ignored_input = if program.input_file.is_some() {
            // Nothing shows whether a file was read, unless the program fails alike without it.
            let run = program.run(None, *time_limit, Self::SPARE_OUTPUT, cancel)?;
            matches!(run.ending, Ending::Exited(other) if other == status)
                && run.errors == failure.errors
        } else {
            failure.ignored_stdin
        };
        if !ignored_input {
            return Ok(());
        }
        let name = program.command[0].to_string_lossy();
        let mut message = format!("`{name}` ended with exit code {code} before it read its input");
        let last_line = || failure.errors.trim_end().lines().next_back();
        if let Some(line) = diagnosis::exception_line(&failure.errors).or_else(last_line) {
            message += &format!(": {line:.400}");
        }
        let help = failure.hint().unwrap_or("run the command by itself to see what it lacks");
        Err(Error::new(message).with_help(help))
    }
}
