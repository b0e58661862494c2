//! What a hunt hands back.

use std::ffi::OsString;
use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use super::diagnosis;
use crate::ruleset::{Level, RuleSet};

/// How a program failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Its words differ from keygrid's. The blanks between them do not count.
    WrongAnswer,
    /// It ended by a signal, or with an exit code other than 0.
    Crash(ExitStatus),
    /// It was still running after this long.
    Timeout(Duration),
    /// It wrote a megabyte more than the answer takes.
    Flood,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongAnswer => f.write_str("wrong answer"),
            Self::Crash(status) => write!(f, "crash ({status})"),
            Self::Timeout(limit) => {
                write!(f, "time-out (still running after {} s)", limit.as_secs_f64())
            }
            Self::Flood => f.write_str("flood of output"),
        }
    }
}

/// The smallest input on which the program was seen to fail.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// How it failed there.
    pub fault: Fault,
    /// The input.
    pub input: String,
    /// What a judge expects.
    pub expected: String,
    /// What the program wrote to standard output.
    pub actual: String,
    /// The end of what it wrote to standard error.
    pub stderr: String,
    /// Advice on the likely cause, if the run shows one.
    pub hint: Option<&'static str>,
    /// The cases of the input.
    pub levels: Vec<Level>,
    /// The index of the first case whose answer is wrong or missing, if there is one.
    pub first_wrong: Option<usize>,
    /// How many cells the failing input had before it was shrunk.
    pub original_cells: u64,
    /// Whether shrinking had more to try when its time ran out or it was cancelled.
    pub was_cut_short: bool,
}

impl Finding {
    /// The line of [`stderr`](Self::stderr) that names the exception, if the program crashed with one.
    pub fn exception(&self) -> Option<&str> {
        diagnosis::exception_line(&self.stderr).filter(|_| matches!(self.fault, Fault::Crash(_)))
    }
}

/// What a hunt tried and found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The program and its arguments, with any option that was added to enlarge its stack.
    pub command: Vec<OsString>,
    /// The failure, if there was one.
    pub finding: Option<Finding>,
    /// The runs that passed before it.
    pub runs: u64,
    /// The cases of those runs.
    pub cases: u64,
    /// The cases that were left out, as keygrid could not answer them within its budget.
    pub skipped: u64,
    /// The height and width of the smallest grid that passed.
    pub smallest: (u32, u32),
    /// The height and width of the largest grid that passed.
    pub largest: (u32, u32),
    /// The wall time of the slowest run that passed.
    pub slowest: Duration,
    /// The time limit that the rule file gives for its judge.
    pub judge_limit: Option<Duration>,
    /// The time taken, without shrinking.
    pub elapsed: Duration,
    /// Whether the hunt was cancelled.
    pub was_cancelled: bool,
}

impl Report {
    pub(super) fn new(rules: &RuleSet, command: Vec<OsString>) -> Self {
        Self {
            command,
            finding: None,
            runs: 0,
            cases: 0,
            skipped: 0,
            smallest: (0, 0),
            largest: (0, 0),
            slowest: Duration::ZERO,
            judge_limit: rules
                .limits()
                .seconds
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            elapsed: Duration::ZERO,
            was_cancelled: false,
        }
    }

    /// Adds a run that passed, on grids of these `sizes`.
    pub(super) fn count(&mut self, sizes: impl Iterator<Item = (u32, u32)>, time: Duration) {
        let area = |(height, width): (u32, u32)| u64::from(height) * u64::from(width);
        for size in sizes {
            if self.cases == 0 || area(size) < area(self.smallest) {
                self.smallest = size;
            }
            if area(size) > area(self.largest) {
                self.largest = size;
            }
            self.cases += 1;
        }
        self.runs += 1;
        self.slowest = self.slowest.max(time);
    }
}
