//! Runs a program on generated inputs until it disagrees with keygrid, then shrinks that input.

mod diagnosis;
mod edits;
mod group;
mod lanes;
mod process;
mod program;
mod referee;
mod remix;
mod report;
mod shrink;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use lanes::Lanes;
use program::Program;
use referee::{Referee, Ruling};
pub use report::{Fault, Finding, Report};
use shrink::Shrinker;

use super::case::Size;
use super::problem::Problem;
use crate::error::Error;
use crate::ruleset::RuleSet;

/// A search for an input on which a program is wrong, crashes or hangs.
///
/// ```no_run
/// let rules = keygrid::RuleSet::load("boj9328")?;
/// let report = keygrid::stress::Hunt::new(&rules, "python3", ["solution.py"])?.run(1)?;
/// if let Some(finding) = report.finding {
///     println!("{} on\n{}", finding.fault, finding.input);
/// }
/// # Ok::<(), keygrid::Error>(())
/// ```
#[derive(Clone)]
pub struct Hunt {
    problem: Problem,
    program: Program,
    size: Option<Size>,
    cases: Option<u32>,
    time_limit: Duration,
    duration: Duration,
    cancel: Arc<AtomicBool>,
    watcher: Option<Arc<Watcher>>,
}

type Watcher = dyn Fn(u64, Option<u64>) + Send + Sync;

impl Hunt {
    /// The cases of a run where the rule file sets no top.
    const USUAL_CASES: u32 = 100;

    /// A hunt of ten seconds on `program`, which is started with `arguments` and no shell, reads
    /// standard input and writes standard output.
    ///
    /// # Errors
    /// If `rules` has a reader in place of text input, or its limits leave no size.
    pub fn new(
        rules: &RuleSet,
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Self, Error> {
        let mut command = vec![program.into()];
        command.extend(arguments.into_iter().map(Into::into));
        Ok(Self {
            problem: Problem::new(rules)?,
            program: Program::new(command),
            size: None,
            cases: None,
            time_limit: Duration::from_secs(10),
            duration: Duration::from_secs(10),
            cancel: Arc::default(),
            watcher: None,
        })
    }

    /// Tries no grid that is taller or wider than this. The rule file's limits still hold.
    #[must_use]
    pub fn with_max_size(self, height: u32, width: u32) -> Self {
        Self { size: Some((height, width)), ..self }
    }

    /// Puts at most this many cases into one run. The rule file's limits still hold.
    #[must_use]
    pub fn with_max_cases(self, cases: u32) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// Gives the program its input in a file of this name, in place of standard input. Each run then
    /// has an empty folder of its own.
    #[must_use]
    pub fn with_input_file(mut self, name: impl Into<PathBuf>) -> Self {
        self.program.input_file = Some(name.into());
        self
    }

    /// Takes the program's answers from a file of this name, in place of standard output. Each run
    /// then has an empty folder of its own.
    #[must_use]
    pub fn with_output_file(mut self, name: impl Into<PathBuf>) -> Self {
        self.program.output_file = Some(name.into());
        self
    }

    /// Counts it as a fault if an input twice takes longer than this. The default is ten seconds.
    #[must_use]
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Starts no new run after this long, once every size has had one. Shrinking takes up to 30 seconds more.
    #[must_use]
    pub fn with_duration(self, duration: Duration) -> Self {
        Self { duration, ..self }
    }

    /// Stops the program and reports what is known soon after `flag` is set, from any thread.
    #[must_use]
    pub fn with_cancel(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: flag, ..self }
    }

    /// Calls `watcher` before each run, with the cases passed and the cells of the smallest failure so far.
    #[must_use]
    pub fn with_progress(self, watcher: impl Fn(u64, Option<u64>) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Hunts with the inputs of `seed`. No process that it starts outlives it.
    ///
    /// # Errors
    /// If the program cannot be started, or its first run fails before it reads its input, or no
    /// valid input is as small as was asked.
    pub fn run(&self, seed: u64) -> Result<Report, Error> {
        let (largest, most_cases) = self.bounds()?;
        self.program.check_file_names()?;
        let began = Instant::now();
        let referee = Referee::new(self);
        let mut lanes = Lanes::new(&referee, seed, largest, most_cases);
        let mut report = Report::new(&self.problem.rules, self.program.command.clone());
        let mut failure = None;
        while failure.is_none()
            && !referee.is_cancelled()
            && (lanes.is_opening() || began.elapsed() < self.duration)
        {
            if let Some(watcher) = &self.watcher {
                watcher(report.cases, None);
            }
            let cases = lanes.next_input(&mut report.skipped);
            if cases.is_empty() {
                if report.runs + report.skipped == 0
                    && !lanes.is_opening()
                    && !referee.is_cancelled()
                {
                    return Err(self.problem.no_case_fits(largest));
                }
                continue;
            }
            let slow = report.judge_limit.unwrap_or(self.time_limit).max(report.slowest);
            match referee.judge_twice_if_slow(cases, slow)? {
                Ruling::Passed(cases, time) => {
                    let grids = cases.iter().map(|answered| &answered.case.grid);
                    report.count(grids.map(|grid| (grid.height(), grid.width())), time);
                }
                Ruling::Failed(found) => failure = Some(found),
                Ruling::Cancelled => {}
            }
        }
        report.elapsed = began.elapsed();
        if let Some(failure) = failure {
            if report.runs == 0 {
                referee.check_started(&failure)?;
            }
            report.finding =
                Some(Shrinker::new(&referee, failure, &report, seed, most_cases).run());
        }
        report.was_cancelled = referee.is_cancelled();
        Ok(report)
    }

    /// The largest grid, and the most cases of one run.
    fn bounds(&self) -> Result<(Size, u32), Error> {
        let problem = &self.problem;
        let largest = self.size.map_or(problem.largest(), |size| problem.fit(size));
        let most_cases =
            problem.cases.clamp(self.cases.or(problem.cases.max).unwrap_or(Self::USUAL_CASES));
        // Only a wish below the limits is refused.
        let (height, width) = self.size.unwrap_or(largest);
        problem.allow(
            (height.min(largest.0), width.min(largest.1)),
            self.cases.unwrap_or(u32::MAX).min(problem.cases.min),
        )?;
        Ok((largest, most_cases))
    }
}

impl fmt::Debug for Hunt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut hunt = f.debug_struct("Hunt");
        hunt.field("rules", &self.problem.rules).field("program", &self.program);
        hunt.finish_non_exhaustive()
    }
}
