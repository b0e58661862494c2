//! What a search hands back.

use super::Strategy;
use crate::budget::OutOfBudget;
use crate::model::Route;
use crate::ruleset::{Level, RuleSet};

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The answer is exact.
    Solved,
    /// It is proved that the level cannot be won.
    Unsolvable,
    /// The search gave up, which proves nothing.
    Unknown(OutOfBudget),
}

/// What the goal asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// The lowest cost, or the most of an item.
    Number(u64),
    /// Whether the level can be won.
    YesNo(bool),
}

/// The result of solving one level.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Solution {
    /// How the search ended.
    pub status: Status,
    /// `None` if it is unknown, or a number is asked of an unsolvable level.
    pub answer: Option<Answer>,
    /// A route that achieves the answer, if the level is solved and a route was asked for.
    pub route: Option<Route>,
    /// The strategy that ran.
    pub strategy: Strategy,
    /// How many states it visited, by its own measure.
    pub states: u64,
}

impl Solution {
    /// The answer, if it is a number.
    pub fn number(&self) -> Option<u64> {
        if let Some(Answer::Number(number)) = self.answer { Some(number) } else { None }
    }

    /// The cost or the count itself, without the `plus` that the rules of `level` add to an answer.
    pub(crate) fn achieved(&self, level: &Level) -> Option<u64> {
        self.number().map(|number| number - u64::from(level.rules.goal().plus))
    }

    /// What a judge of `rules` expects, with no line end, or `unknown`.
    ///
    /// `case` is the level's number in its input, counted from 1, for an output such as `Case #1: 6`.
    #[must_use]
    pub fn text(&self, rules: &RuleSet, case: usize) -> String {
        let mut text = String::new();
        match self.status {
            Status::Solved => {
                rules.output().write(&mut text, case, Some(self.number().unwrap_or_default()))
            }
            Status::Unsolvable => rules.output().write(&mut text, case, None),
            Status::Unknown(_) => text.push_str("unknown"),
        }
        text
    }
}
