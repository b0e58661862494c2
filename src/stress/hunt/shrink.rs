//! Makes a failing input smaller for as long as it stays valid and still fails.

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use super::edits::Cut;
use super::lanes::TINY_CELLS;
use super::referee::{Answered, Failure, Referee, Ruling};
use super::remix::remix;
use super::{Fault, Finding, Report};
use crate::collections::Set;
use crate::random::Random;
use crate::ruleset::{Case, Limits};
use crate::stress::problem::Problem;

pub(super) struct Shrinker<'a> {
    referee: &'a Referee<'a>,
    problem: &'a Problem,
    random: Random,
    most_cases: u32,
    cases_passed: u64,
    /// The failure being cut down, and the smallest one of which there is no doubt.
    current: Failure,
    best: Failure,
    /// How long a trial may run. It is shorter than the time limit, or a hang would use up all the time.
    patience: Duration,
    deadline: Instant,
    /// The hashes of the inputs that are known to pass.
    passed: Set<u64>,
    /// Counts the changes of `current`.
    successes: u64,
}

impl<'a> Shrinker<'a> {
    const TIME: Duration = Duration::from_secs(30);
    const LEAST_PATIENCE: Duration = Duration::from_millis(250);

    pub(super) fn new(
        referee: &'a Referee,
        failure: Failure,
        report: &Report,
        seed: u64,
        most_cases: u32,
    ) -> Self {
        let time_limit = referee.hunt.time_limit;
        let (patience, time) = match failure.fault {
            // One run at the full limit must be left to confirm the result.
            Fault::Timeout(_) if time_limit > Self::TIME / 2 => (time_limit, Self::TIME),
            Fault::Timeout(_) if report.runs == 0 => {
                (Duration::from_secs(1), Self::TIME - time_limit)
            }
            Fault::Timeout(_) => (3 * report.slowest, Self::TIME - time_limit),
            _ => (Duration::from_secs(1).max(4 * report.slowest.max(failure.time)), Self::TIME),
        };
        Self {
            referee,
            problem: referee.problem,
            random: Random::new(seed, u64::MAX),
            most_cases,
            cases_passed: report.cases,
            current: failure.clone(),
            best: failure,
            patience: patience.max(Self::LEAST_PATIENCE).min(time_limit),
            deadline: Instant::now() + time,
            passed: Set::default(),
            successes: 0,
        }
    }

    pub(super) fn run(mut self) -> Finding {
        let original_cells = self.best.cells();
        self.cut_down();
        self.remix();
        let mut was_cut_short = self.is_over();
        let time_limit = self.referee.hunt.time_limit;
        if self.is_in_doubt(&self.current) {
            match self.referee.judge(self.current.cases.clone(), time_limit) {
                Ok(Ruling::Failed(confirmed)) => self.best = confirmed,
                _ => was_cut_short = true,
            }
        }
        let hint = self.best.hint();
        let Failure { cases, fault, first_wrong, expected, actual, errors, .. } = self.best;
        let levels =
            cases.iter().filter_map(|answered| answered.case.level(&self.problem.rules)).collect();
        let input = self.referee.input(&cases);
        Finding {
            fault,
            input,
            expected,
            actual,
            stderr: errors,
            hint,
            levels,
            first_wrong,
            original_cells,
            was_cut_short,
        }
    }

    fn is_over(&self) -> bool {
        self.referee.is_cancelled() || Instant::now() >= self.deadline
    }

    fn is_in_doubt(&self, failure: &Failure) -> bool {
        matches!(failure.fault, Fault::Timeout(waited) if waited < self.referee.hunt.time_limit)
    }

    /// Runs the program on `cases`, and goes on from them if it fails.
    fn fails_on(&mut self, cases: Vec<Answered>) -> bool {
        let hash = self.passed.hasher().hash_one(self.referee.input(&cases));
        if self.is_over()
            || !self.problem.cases.contains(cases.len() as u32)
            || self.passed.contains(&hash)
        {
            return false;
        }
        if let Some(watcher) = &self.referee.hunt.watcher {
            watcher(self.cases_passed, Some(self.best.cells()));
        }
        let patience = self.patience.min(self.deadline.saturating_duration_since(Instant::now()));
        let hunts_a_hang =
            matches!(self.current.fault, Fault::Timeout(_)) && patience == self.patience;
        match self.referee.judge(cases, patience) {
            Ok(Ruling::Failed(failure))
                if hunts_a_hang || !matches!(failure.fault, Fault::Timeout(_)) =>
            {
                if !self.is_in_doubt(&failure) && failure.cells() <= self.best.cells() {
                    self.best = failure.clone();
                }
                self.current = failure;
                self.successes += 1;
                return true;
            }
            // A program that no longer starts takes nothing from the failure that is known.
            Err(_) => self.deadline = Instant::now(),
            Ok(_) => {}
        }
        self.passed.insert(hash);
        false
    }

    /// Tries `case` in place of the one at `index`.
    fn fails_with(&mut self, index: usize, case: Option<Case>) -> bool {
        let case = case.filter(|case| !self.is_over() && self.problem.is_valid(case));
        case.and_then(|case| self.referee.answer(case).ok()).is_some_and(|answered| {
            let mut cases = self.current.cases.clone();
            cases[index] = answered;
            self.fails_on(cases)
        })
    }

    fn case(&self, index: usize) -> &Case {
        &self.current.cases[index].case
    }

    fn cut_down(&mut self) {
        let mut before = None;
        while before != Some(self.successes) && !self.is_over() {
            before = Some(self.successes);
            self.drop_cases();
            for index in 0..self.current.cases.len() {
                self.cut_case(index);
                self.drop_locks(index);
                self.lower_numbers(index);
            }
        }
    }

    fn drop_cases(&mut self) {
        if let Some(wrong) = self.current.first_wrong.filter(|_| self.current.cases.len() > 1) {
            let cases = self.current.cases.clone();
            // The case alone, or else with those before it, which may have left something behind.
            if !self.fails_on(cases[wrong..=wrong].to_vec()) && wrong + 1 < cases.len() {
                self.fails_on(cases[..=wrong].to_vec());
            }
        }
        let mut run = self.current.cases.len();
        while run > 1 {
            run = run.min(self.current.cases.len()).div_ceil(2);
            let mut start = 0;
            while start < self.current.cases.len() && !self.is_over() {
                let mut cases = self.current.cases.clone();
                cases.drain(start..(start + run).min(cases.len()));
                start += if self.fails_on(cases) { 0 } else { run };
            }
        }
    }

    /// Tries every kind of cut by halves, then by quarters, and so on down to single lines and cells.
    fn cut_case(&mut self, index: usize) {
        let cuts = Cut::all(self.problem);
        let longest = |case: &Case| cuts.iter().map(|cut| cut.length(case)).fold(2, usize::max);
        let mut parts = 2;
        while parts / 2 < longest(self.case(index)) {
            for &cut in &cuts {
                // A longer run of the last round did all that this one would.
                if cut.length(self.case(index)) > parts / 2 || parts == 2 {
                    self.cut_runs(index, cut, parts);
                }
            }
            parts *= 2;
        }
    }

    fn cut_runs(&mut self, index: usize, cut: Cut, parts: usize) {
        let mut start = 0;
        while start < cut.length(self.case(index)) && !self.is_over() {
            let length = cut.length(self.case(index));
            let end = (start + length.div_ceil(parts)).min(length);
            let mut case = cut.apply(self.case(index), start..end, self.problem);
            if cut.needs_mending() {
                // Mending may put back just what was cut.
                case = case.and_then(|case| self.mended(case));
                case = case.filter(|case| cut.length(case) < length);
            }
            let has_failed = self.fails_with(index, case);
            start = if has_failed && cut.length(self.case(index)) < length { 0 } else { end };
        }
    }

    fn mended(&self, mut case: Case) -> Option<Case> {
        // A smaller grid may allow only smaller values. Keeping their order most often keeps the fault.
        if self.problem.rules.limits().is_distinct(Limits::VALUES) {
            case.rank_values(self.problem.details.values.span.min.into());
        }
        self.problem.mended(case, &mut Random::new(0, 0))
    }

    /// Drops each letter, or gives it an earlier one's name.
    fn drop_locks(&mut self, index: usize) {
        let locks = &self.problem.palette.locks;
        let floor = self.problem.palette.floor;
        for (rank, lock) in locks.iter().enumerate() {
            let case = self.case(index).clone();
            if self.is_over()
                || !case.uses(lock)
                || self
                    .fails_with(index, Some(case.without(lock, floor)).filter(|new| *new != case))
            {
                continue;
            }
            let unused = locks[..rank].iter().position(|earlier| !case.uses(earlier));
            for earlier in &locks[..unused.map_or(rank, |unused| unused + 1)] {
                let room = if self.problem.promises.has_series() {
                    case.without(earlier, floor)
                } else {
                    case.clone()
                };
                if self.fails_with(index, room.renamed(lock, earlier).filter(|new| !new.uses(lock)))
                {
                    break;
                }
            }
        }
    }

    fn lower_numbers(&mut self, index: usize) {
        let details = &self.problem.details;
        for (place, bounds) in details.numbers.iter().enumerate() {
            self.lower(index, bounds.span.min, |case| &mut case.numbers[place]);
        }
        for (list, promises) in details.lists.iter().enumerate() {
            for line in 0..self.case(index).lists[list].len() {
                for (place, bounds) in promises.numbers.iter().enumerate() {
                    self.lower(index, bounds.span.min, |case| {
                        &mut case.lists[list][line].numbers[place]
                    });
                }
            }
        }
    }

    /// Lowers one number of a case toward `least`, in steps that halve whenever the fault goes away.
    fn lower(&mut self, index: usize, least: u32, number: impl Fn(&mut Case) -> &mut i64) {
        let mut step = i64::MAX;
        while !self.is_over() {
            let mut case = self.case(index).clone();
            step = step.min(*number(&mut case) - i64::from(least));
            if step <= 0 {
                break;
            }
            *number(&mut case) -= step;
            if !self.fails_with(index, Some(case)) {
                step /= 2;
            }
        }
    }

    /// The runs and the time to spend on remixing without a gain. Far above tiny, the size itself is the likely cause.
    fn remix_effort(&self) -> (u32, Duration) {
        match self.current.cells() {
            cells if cells <= TINY_CELLS.into() => (60, Duration::from_secs(1)),
            ..=100 => (6000, Duration::from_secs(15)),
            _ => (200, Duration::from_secs(3)),
        }
    }

    /// Cutting can end where no single cut helps. Tiny cases made of the same things then often fail too.
    fn remix(&mut self) {
        let mut runs = 0;
        let mut since = Instant::now();
        while runs < self.remix_effort().0
            && since.elapsed() < self.remix_effort().1
            && !self.is_over()
        {
            let held = self.current.clone();
            let mut cases = Vec::new();
            let count = self.problem.cases.clamp(self.most_cases.min(1000)) as usize;
            for _ in 0..8 * count {
                let model = &held.cases[self.random.index(held.cases.len())].case;
                let case = (cases.len() < count)
                    .then(|| remix(self.problem, model, &mut self.random))
                    .flatten();
                cases.extend(case.and_then(|case| self.referee.answer(case).ok()));
            }
            runs += 1;
            if self.fails_on(cases) {
                self.cut_down();
                if self.current.cells() < held.cells() {
                    runs = 0;
                    since = Instant::now();
                } else if self.current.cells() > held.cells() {
                    self.current = held;
                }
            }
        }
    }
}
