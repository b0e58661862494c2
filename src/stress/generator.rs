//! Whole inputs for a seed.

use std::fmt;
use std::sync::Arc;

use super::case::Size;
use super::paint::Style;
use super::problem::Problem;
use super::proof::{self, Proof};
use crate::error::Error;
use crate::format::write_input;
use crate::random::Random;
use crate::ruleset::{Case, RuleSet};

/// Writes valid input for a rule set, in its own layout and within its `[limits]`.
#[derive(Clone)]
pub struct Generator {
    problem: Problem,
    size: Option<Size>,
    cases: Option<u32>,
    style: Option<Style>,
    guarantee: Guarantee,
    watcher: Option<Arc<dyn Fn(u64) + Send + Sync>>,
}

/// What is proved of every level that a [`Generator`] writes. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Guarantee {
    /// It keeps the limits and promises of the rule file.
    #[default]
    Valid,
    /// It can be won. Where only a count is asked, that is above 0.
    Solvable,
    /// It can be won from every state that a player can get into alive.
    NoSoftLock,
}

impl Generator {
    const MODEST: Size = (12, 24);
    const MAX_DRAWS: u32 = 2000;
    /// The most cells to draw, and searches to give up on, for one case.
    const MAX_CELLS_DRAWN: u64 = 200_000_000;
    const MAX_SEARCHES_LOST: u32 = 24;

    /// A generator of as few cases as the limits allow, each of a modest size and of any style.
    ///
    /// # Errors
    /// If `rules` has a reader in place of text input, or its limits leave no size.
    pub fn new(rules: &RuleSet) -> Result<Self, Error> {
        let problem = Problem::new(rules)?;
        Ok(Self {
            problem,
            size: None,
            cases: None,
            style: None,
            guarantee: Guarantee::default(),
            watcher: None,
        })
    }

    /// Gives every grid this size.
    #[must_use]
    pub fn with_size(self, height: u32, width: u32) -> Self {
        Self { size: Some((height, width)), ..self }
    }

    /// Puts this many cases in the input.
    #[must_use]
    pub fn with_cases(self, cases: u32) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// Gives every grid this style. [`Style::Worst`] also makes the largest size the default.
    #[must_use]
    pub fn with_style(self, style: Style) -> Self {
        Self { style: Some(style), ..self }
    }

    /// Keeps only levels of which this is proved.
    #[must_use]
    pub fn with_guarantee(self, guarantee: Guarantee) -> Self {
        Self { guarantee, ..self }
    }

    /// Calls `watcher` for each grid drawn, with how many have been.
    #[must_use]
    pub fn with_progress(self, watcher: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// The input for `seed`, or `None` if valid grids were drawn but none could be proved as asked.
    ///
    /// # Errors
    /// If the size or the number of cases is outside the limits, or no grid keeps the rule file's promises.
    pub fn generate(&self, seed: u64) -> Result<Option<String>, Error> {
        let problem = &self.problem;
        let count = self.cases.unwrap_or(problem.cases.min);
        let size = self.size.or((self.style == Some(Style::Worst)).then(|| problem.largest()));
        problem.allow(size.unwrap_or(problem.fit(Self::MODEST)), count)?;
        let mut cases = Vec::new();
        let mut drawn = 0;
        for index in 0..count {
            let Some(case) = self.case(&mut Random::new(seed, index.into()), size, &mut drawn)?
            else {
                return Ok(None);
            };
            cases.push(case);
        }
        Ok(Some(write_input(&problem.rules, &cases)))
    }

    /// Draws until a case is proved as asked. `drawn` counts the draws of the whole input.
    fn case(
        &self,
        random: &mut Random,
        size: Option<Size>,
        drawn: &mut u64,
    ) -> Result<Option<Case>, Error> {
        // The levels that were too large, and those that failed. Both make later draws tamer.
        let mut lost = 0;
        let mut failed = 0;
        let mut cells = 0;
        let mut last = self.problem.smallest();
        for _ in 0..Self::MAX_DRAWS {
            *drawn += 1;
            if let Some(watcher) = &self.watcher {
                watcher(*drawn);
            }
            let modest = (random.between(5, Self::MODEST.0), random.between(7, Self::MODEST.1));
            last = size.unwrap_or(self.problem.fit(modest));
            let style = self.style.unwrap_or_else(|| Style::any(random));
            if let Some(case) = self.problem.draw(random, last, style, lost + failed / 8) {
                match self.prove(&case) {
                    Proof::Holds => return Ok(Some(case)),
                    Proof::Fails => failed += 1,
                    Proof::TooLarge => lost += 1,
                }
            }
            cells += u64::from(last.0) * u64::from(last.1);
            if lost == Self::MAX_SEARCHES_LOST || cells > Self::MAX_CELLS_DRAWN {
                break;
            }
        }
        if lost + failed > 0 { Ok(None) } else { Err(self.problem.no_case_fits(last)) }
    }

    fn prove(&self, case: &Case) -> Proof {
        let Some(level) = case.level(&self.problem.rules) else { return Proof::Fails };
        if self.guarantee == Guarantee::Valid && !self.problem.promises_a_win() {
            return Proof::Holds;
        }
        match proof::is_solvable(&level, case.states_allowed()) {
            Proof::Holds if self.guarantee == Guarantee::NoSoftLock => {
                proof::has_no_soft_lock(&level, case.states_allowed())
            }
            proof => proof,
        }
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut generator = f.debug_struct("Generator");
        generator
            .field("rules", &self.problem.rules)
            .field("size", &self.size)
            .field("cases", &self.cases);
        generator
            .field("style", &self.style)
            .field("guarantee", &self.guarantee)
            .finish_non_exhaustive()
    }
}
