//! Limits on a search, and the meter that holds it to them.

mod process_limit;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use process_limit::MemoryClaim;
use web_time::Instant;

/// The memory for a search's own tables, unless the budget says otherwise. A 32-bit address space
/// must also hold the old and the new copy of a table that grows.
const DEFAULT_BYTES: u64 = if usize::BITS > 32 { 2 << 30 } else { 512 << 20 };

/// How much the work on one level may use, and how to cancel it or watch it.
///
/// Each level gets all of it afresh. Where a level takes several searches, as a check does, they
/// share the time, and none may pass the limits on states and memory.
#[derive(Clone)]
pub struct Budget {
    states: u64,
    /// `None` stands for the default, which gives way to the limits of the process.
    bytes: Option<u64>,
    timeout: Option<Duration>,
    /// When the time began to run, if that was before the search.
    since: Option<Instant>,
    cancel: Option<Arc<AtomicBool>>,
    watcher: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// No limit but 2 GiB for a search's own tables, or 512 MiB on a 32-bit target.
///
/// On Linux, where the process or its control group may have a limit on memory, the searches under
/// this budget also keep to a quarter of that between them.
impl Default for Budget {
    fn default() -> Self {
        Self {
            states: Meter::MAX_STATES,
            bytes: None,
            timeout: None,
            since: None,
            cancel: None,
            watcher: None,
        }
    }
}

impl Budget {
    /// The default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up past this many states. No search holds more than 2 billion.
    #[must_use]
    pub fn with_max_states(self, states: u64) -> Self {
        Self { states: states.min(Meter::MAX_STATES), ..self }
    }

    /// Gives up once the search's own tables take more than this many bytes.
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Self {
        Self { bytes: Some(bytes), ..self }
    }

    /// Gives up after this long.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Gives up soon after `flag` is set, from any thread.
    #[must_use]
    pub fn with_cancel(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Calls `watcher` about ten times a second during a long search.
    #[must_use]
    pub fn with_progress(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// This budget with its time running, so that all searches under it end by one deadline.
    pub(crate) fn started(&self) -> Self {
        Self { since: self.since.or_else(|| self.timeout.map(|_| Instant::now())), ..self.clone() }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut budget = f.debug_struct("Budget");
        budget
            .field("states", &self.states)
            .field("bytes", &self.bytes.unwrap_or(DEFAULT_BYTES))
            .field("timeout", &self.timeout);
        budget.finish_non_exhaustive()
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Progress {
    /// The states visited.
    pub states: u64,
    /// The bytes that its tables take.
    pub bytes: u64,
    /// The time since it began.
    pub elapsed: Duration,
}

/// Why a search gave up. It proves nothing about the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OutOfBudget {
    /// It visited too many states.
    States,
    /// Its tables grew too large.
    Memory,
    /// It took too long.
    Time,
    /// It was cancelled.
    Cancelled,
}

impl fmt::Display for OutOfBudget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::States => "the budget of states ran out",
            Self::Memory => "the memory budget ran out",
            Self::Time => "the time ran out",
            Self::Cancelled => "the search was cancelled",
        })
    }
}

impl std::error::Error for OutOfBudget {}

/// One search's running account against its [`Budget`].
pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    states: u64,
    /// The count at which to look at the clock and the memory again.
    next_look: u64,
    /// The states from one look to the next, and the time of the last look.
    stride: u64,
    looked: Duration,
    /// Only set if anything depends on the time.
    began: Option<Instant>,
    /// When the watcher was last called.
    reported: Duration,
    claim: MemoryClaim,
}

impl<'a> Meter<'a> {
    /// Leaves room in a 32-bit id for the successors of the last state.
    const MAX_STATES: u64 = 2_000_000_000;
    const STATES_BETWEEN_LOOKS: u64 = 512;
    const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(5);
    const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(100);

    pub(crate) fn new(budget: &'a Budget) -> Self {
        let is_timed = budget.timeout.is_some() || budget.watcher.is_some();
        let began = budget.since.or_else(|| is_timed.then(Instant::now));
        let claim = MemoryClaim::default();
        let (looked, reported) = (Duration::ZERO, Duration::ZERO);
        Self { budget, states: 0, next_look: 0, stride: 1, looked, began, reported, claim }
    }

    pub(crate) fn states(&self) -> u64 {
        self.states
    }

    /// Counts `states` more. `bytes` sizes the search's tables, and is called only now and then.
    #[inline]
    pub(crate) fn spend(
        &mut self,
        states: usize,
        bytes: impl FnOnce() -> usize,
    ) -> Result<(), OutOfBudget> {
        self.states += states as u64;
        if self.states < self.next_look { Ok(()) } else { self.check(bytes()) }
    }

    /// Notes a step of work that visits no state. `bytes` is called only now and then.
    #[inline]
    pub(crate) fn work(&mut self, bytes: impl FnOnce() -> usize) -> Result<(), OutOfBudget> {
        self.next_look = self.next_look.saturating_sub(1);
        self.spend(0, bytes)
    }

    /// Counts `states` more, with no look at the limits. It is for a search that has its answer.
    pub(crate) fn count(&mut self, states: usize) {
        self.states += states as u64;
    }

    /// Looks at every limit now: before a large allocation, or in work that visits no states.
    pub(crate) fn check(&mut self, bytes: usize) -> Result<(), OutOfBudget> {
        let budget = self.budget;
        let bytes = bytes as u64;
        let elapsed = self.began.map(|began| began.elapsed()).unwrap_or_default();
        if let Some(watcher) = &budget.watcher
            && elapsed >= self.reported + Self::TIME_BETWEEN_REPORTS
        {
            self.reported = elapsed;
            watcher(Progress { states: self.states, bytes, elapsed });
        }
        // A state can have thousands of moves, so a deadline needs a stride that follows the pace.
        // With no deadline the stride is fixed, so that the outcome does not depend on the clock.
        self.stride = match budget.timeout {
            Some(_) if elapsed > self.looked + Self::TIME_BETWEEN_LOOKS => self.stride.div_ceil(2),
            Some(_) => (2 * self.stride).min(Self::STATES_BETWEEN_LOOKS),
            None => Self::STATES_BETWEEN_LOOKS,
        };
        self.looked = elapsed;
        self.next_look = (self.states + self.stride).min(budget.states + 1);
        let fits = match budget.bytes {
            Some(max_bytes) => bytes <= max_bytes,
            None => bytes <= DEFAULT_BYTES && self.claim.raise_to(bytes),
        };
        if self.states > budget.states {
            Err(OutOfBudget::States)
        } else if !fits {
            Err(OutOfBudget::Memory)
        } else if budget.timeout.is_some_and(|timeout| elapsed > timeout) {
            Err(OutOfBudget::Time)
        } else if budget.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(OutOfBudget::Cancelled)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_states_do_not_carry_a_search_past_its_deadline() {
        let budget = Budget::new().with_timeout(Duration::from_millis(50));
        let mut meter = Meter::new(&budget);
        while meter.spend(1, || 0).is_ok() {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(meter.states() <= 8, "it went on for {} states", meter.states());
    }
}
