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
    /// The lowest cost, or a count of items or of cells.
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
    /// Where the goal asks for `each-cell`: by row and column, the lowest cost of a walk that ends
    /// there, if one does. The answer is then the number of cells that have a cost.
    pub cells: Option<Vec<Vec<Option<u64>>>>,
    /// A route that achieves the answer, if the level is solved and a route was asked for. The
    /// answers `cells-reached` and `each-cell` are about many walks, and have none.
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
        let plus = if self.cells.is_some() { 0 } else { level.rules.goal().plus };
        self.number().map(|number| number - u64::from(plus))
    }

    /// What a judge of `rules` expects, with no line end, or `unknown`.
    ///
    /// `case` is the level's number in its input, counted from 1, for an output such as `Case #1:
    /// 6`. For `each-cell` the answer is a table, in which a cell with no cost reads as an
    /// unsolvable case.
    #[must_use]
    pub fn text(&self, rules: &RuleSet, case: usize) -> String {
        let mut text = String::new();
        let output = rules.output();
        match (self.status, &self.cells) {
            (Status::Solved, Some(rows)) => {
                let mut no_cost = String::new();
                output.write(&mut no_cost, case, None);
                output.write(&mut text, case, Some(&table(rows, &no_cost)));
            }
            (Status::Solved, None) => {
                output.write(&mut text, case, Some(&self.number().unwrap_or_default()));
            }
            (Status::Unsolvable, _) => output.write(&mut text, case, None),
            (Status::Unknown(_), _) => text.push_str("unknown"),
        }
        text
    }
}

/// A line for each of `rows`, with spaces between its cells.
fn table(rows: &[Vec<Option<u64>>], no_cost: &str) -> String {
    let word = |cost: &Option<u64>| cost.map_or_else(|| no_cost.into(), |cost| cost.to_string());
    let line = |row: &Vec<Option<u64>>| Vec::from_iter(row.iter().map(word)).join(" ");
    Vec::from_iter(rows.iter().map(line)).join("\n")
}
