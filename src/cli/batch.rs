//! Answers every case of some files, on several threads, with the output in order.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::options::{BudgetArgs, JobsArg};
use super::output::{Exit, Failure, complaint, print, tell};
use super::pool::in_order;
use super::progress::Spinner;
use super::source::{Source, warnings};
use crate::words::counted;
use crate::{Budget, Error, Level, Levels};

/// Answers are written in blocks, but none waits for longer than this, nor through a long search.
const LONGEST_HOLD: Duration = Duration::from_millis(20);
/// A thread draws no more cases at once than fit in its cache.
const MAX_CELLS_DRAWN: usize = 1 << 15;

/// A file to read, or why one cannot be.
pub(super) type Listed = Result<PathBuf, Error>;

/// What a case has to say on standard output and on standard error.
#[derive(Default)]
pub(super) struct CaseOutput {
    pub(super) text: String,
    pub(super) remarks: Vec<String>,
    pub(super) exit: Exit,
}

struct ReadCase<'a> {
    file: &'a Path,
    number: usize,
    level: Result<Level, Error>,
    /// Whether the next case would have to wait for its input.
    is_last_for_now: bool,
}

impl ReadCase<'_> {
    fn cells(&self) -> usize {
        self.level.as_ref().map_or(0, |level| level.grid().area())
    }
}

pub(super) struct Batch {
    spinner: Spinner,
    printer: Arc<Mutex<Printer>>,
}

impl Batch {
    pub(super) fn new() -> Self {
        let spinner = Spinner::new();
        let printer = Printer {
            spinner: spinner.clone(),
            held: String::new(),
            written: Instant::now(),
            exits: [0; 4],
            failure: None,
        };
        Self { spinner, printer: Arc::new(Mutex::new(printer)) }
    }

    /// The budget of each case. A long search shows its progress, and lets out the answers before it.
    pub(super) fn budget(&self, args: &BudgetArgs) -> Budget {
        let spinner = self.spinner.clone();
        let printer = self.printer.clone();
        args.unwatched().with_progress(move |progress| {
            lock(&printer).flush();
            spinner.show_search(progress);
        })
    }

    /// Prints what `answer` makes of each level, given its file and its number there.
    pub(super) fn run(
        &self,
        files: &[Listed],
        source: &Source,
        jobs: &JobsArg,
        answer: impl Fn(&Path, usize, &Level) -> Result<CaseOutput, Error> + Sync,
    ) {
        let mut cases = CaseReader { source, files: files.iter(), open: None };
        let work = |ReadCase { file, number, level, is_last_for_now }| {
            let output = level.and_then(|level| {
                let output = answer(file, number, &level)?;
                Ok(CaseOutput {
                    remarks: warnings(&level).chain(output.remarks).collect(),
                    ..output
                })
            });
            let refusal = |error| CaseOutput {
                remarks: vec![complaint(&error)],
                exit: Exit::BadInput,
                ..CaseOutput::default()
            };
            (output.unwrap_or_else(refusal), is_last_for_now)
        };
        in_order(
            jobs.jobs,
            |most| cases.draw(most),
            ReadCase::cells,
            work,
            |(output, is_urgent)| lock(&self.printer).take(output, is_urgent),
        );
        self.spinner.clear();
    }

    /// How many cases, or files that could not be read, ended in `exit`.
    pub(super) fn count(&self, exit: Exit) -> usize {
        lock(&self.printer).exits[exit as usize]
    }

    /// Prints `summary` last, and returns the exit code for all the cases.
    pub(super) fn finish(self, summary: &str) -> Result<Exit, Failure> {
        let worst = [Exit::BadInput, Exit::FaultFound, Exit::OutOfBudget]
            .into_iter()
            .find(|&exit| self.count(exit) > 0);
        let mut printer = lock(&self.printer);
        printer.held.push_str(summary);
        printer.flush();
        match printer.failure.take() {
            // A reader who has seen enough must not turn a failed check into a pass.
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(worst.unwrap_or_default()),
        }
    }
}

struct CaseReader<'a> {
    source: &'a Source<'a>,
    files: std::slice::Iter<'a, Listed>,
    /// The file being read, and how many cases it has given.
    open: Option<(&'a Path, usize, Levels)>,
}

impl<'a> CaseReader<'a> {
    fn draw(&mut self, most: usize) -> Vec<ReadCase<'a>> {
        let mut drawn = Vec::<ReadCase>::with_capacity(most);
        let mut cells = 0;
        while drawn.len() < most
            && cells < MAX_CELLS_DRAWN
            && drawn.last().is_none_or(|case| !case.is_last_for_now)
        {
            let Some(case) = self.next() else { break };
            cells += case.cells();
            drawn.push(case);
        }
        drawn
    }

    fn next(&mut self) -> Option<ReadCase<'a>> {
        loop {
            if let Some((file, number, levels)) = &mut self.open
                && let Some(level) = levels.next()
            {
                *number += 1;
                return Some(ReadCase {
                    file,
                    number: *number,
                    level,
                    is_last_for_now: levels.may_block(),
                });
            }
            let file = self.files.next()?.as_ref().map_err(Error::clone);
            match file.and_then(|file| Ok((file.as_path(), 0, self.source.open(file)?))) {
                Ok(opened) => self.open = Some(opened),
                Err(error) => {
                    return Some(ReadCase {
                        file: Path::new(""),
                        number: 0,
                        level: Err(error),
                        is_last_for_now: true,
                    });
                }
            }
        }
    }
}

struct Printer {
    spinner: Spinner,
    held: String,
    written: Instant,
    /// How many outputs had each exit code.
    exits: [usize; 4],
    failure: Option<io::Error>,
}

fn lock(printer: &Mutex<Printer>) -> MutexGuard<'_, Printer> {
    printer.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Printer {
    fn take(&mut self, output: CaseOutput, is_urgent: bool) -> ControlFlow<()> {
        self.held.push_str(&output.text);
        self.exits[output.exit as usize] += 1;
        if is_urgent
            || !output.remarks.is_empty()
            || self.held.len() > 1 << 16
            || self.written.elapsed() > LONGEST_HOLD
        {
            self.flush();
            self.spinner.aside(|| output.remarks.iter().for_each(tell));
            self.spinner
                .show(|| format!("{} done", counted(self.exits.iter().sum::<usize>(), "level")));
        }
        if self.failure.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn flush(&mut self) {
        if self.failure.is_none() && !self.held.is_empty() {
            self.failure = self.spinner.aside(|| print(&self.held)).err();
        }
        self.held.clear();
        self.written = Instant::now();
    }
}
