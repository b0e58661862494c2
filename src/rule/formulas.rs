//! The expressions of one rule set, and what they come to on a level.

use super::expression::{Expression, Range, Variable};
use super::quantity::Source;
use super::{Board, Legend, Number, Properties};
use crate::error::Error;
use crate::model::{Clock, Direction, Item};

/// An expression that a [`Number`] stands for.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub(super) text: String,
    pub(super) expression: Expression,
}

impl Formula {
    /// Whether it reads the value of the cell left or of the cell entered.
    pub(crate) fn reads_both_cells(&self) -> bool {
        self.expression.reads(|variable| matches!(variable, Variable::Here | Variable::There))
    }

    pub(crate) fn reads_cell_left(&self) -> bool {
        self.expression.reads(|variable| variable == Variable::Here)
    }

    pub(crate) fn reads_heading(&self) -> bool {
        self.expression.reads(|variable| variable == Variable::Heading)
    }

    pub(crate) fn reads_time(&self) -> bool {
        self.expression.reads(|variable| variable == Variable::Time)
    }
}

impl Number {
    /// Its value where `value_of` gives the variables, before it is cut to the range of a count.
    #[inline]
    pub(super) fn evaluate(self, board: &Board, value_of: &impl Fn(Variable) -> i64) -> i64 {
        match self.0 {
            Source::Constant(number) => number.into(),
            Source::Supply(item) => value_of(Variable::Supply(item)),
            Source::Formula { index, .. } => {
                board.legend.formulas[index as usize].expression.evaluate(value_of)
            }
        }
    }

    /// Its value away from any step, where all that can change is 0. A limit may well be negative.
    pub(crate) fn exact(self, board: &Board, supply: impl Fn(Item) -> u32) -> i64 {
        self.evaluate(board, &|variable| match variable {
            Variable::Supply(item) => supply(item).into(),
            _ => board.measurement(variable),
        })
    }

    pub(super) fn value(self, board: &Board, supply: impl Fn(Item) -> u32) -> u32 {
        as_count(self.exact(board, supply))
    }
}

/// `value`, cut to the range of a count.
#[inline]
pub(super) fn as_count(value: i64) -> u32 {
    value.clamp(0, u32::MAX.into()) as u32
}

impl Legend {
    /// `number` as the rule file writes it.
    pub(crate) fn text_of(&self, number: Number) -> String {
        match number.0 {
            Source::Constant(number) => number.to_string(),
            Source::Supply(_) => "all".into(),
            Source::Formula { index, .. } => {
                format!("`{}`", self.formulas[index as usize].text.trim())
            }
        }
    }
}

impl Board {
    /// The value of a header number or of a side of the map, and 0 for any other variable.
    pub(super) fn measurement(&self, variable: Variable) -> i64 {
        match variable {
            Variable::Header(index) => self.numbers[index],
            Variable::Height => self.topology.floor_height().into(),
            Variable::Width => self.grid.width().into(),
            _ => 0,
        }
    }

    /// Checks that no expression can fail on this level, and returns the clock that they need.
    pub(crate) fn check_formulas(&self) -> Result<Clock, Error> {
        let mut clock = self.legend.clock;
        for Formula { text, expression } in &self.legend.formulas {
            if expression.is_header_with_offset() {
                continue;
            }
            let own = self.check(expression).map_err(|error| {
                let message = format!("on this level, `{}` {}", text.trim(), error.message());
                error.reworded(message)
            })?;
            clock = clock.join(own)?;
        }
        Ok(clock)
    }

    fn check(&self, expression: &Expression) -> Result<Clock, Error> {
        let range_of = |variable| self.range_of(variable);
        let clock = expression.clock(&range_of)?;
        let range = expression.range(&range_of)?;
        // An item with no `max` is bounded so loosely that any multiple of it would be refused.
        let reads_items =
            expression.reads(|it| matches!(it, Variable::Item(_) | Variable::Supply(_)));
        if range.high > u32::MAX.into() && !reads_items {
            let limit = u32::MAX;
            return Err(Error::new(format!(
                "can overflow: it reaches {}, past {limit}",
                range.high
            )));
        }
        Ok(clock)
    }

    fn range_of(&self, variable: Variable) -> Range {
        let farthest = Direction::NEXT_FLOOR.code();
        match variable {
            Variable::Header(_) | Variable::Height | Variable::Width => {
                Range::new(self.measurement(variable), self.measurement(variable))
            }
            Variable::Supply(_) => Range::new(0, u32::MAX.into()),
            Variable::Item(item) => Range::new(0, self.capacity(item).into()),
            Variable::Here | Variable::There => self.range_of_values(),
            Variable::Direction | Variable::Heading => Range::new(-farthest, farthest),
            Variable::Time => Range::new(0, Clock::MAX_TURNS.into()),
        }
    }

    /// The values of the cells on which a walker can come to stand.
    fn range_of_values(&self) -> Range {
        let mut values = Vec::new();
        let mut can_be_bare = self.topology.has_outside();
        for tile in self.possible_tiles() {
            let info = self.legend.tile(tile);
            let is_on_the_map = tile != self.legend.floor || self.tile_counts()[tile.index()] > 0;
            if is_on_the_map && !info.properties.contains(Properties::WALL) {
                values.push(info.value);
            }
            can_be_bare |= !info.properties.contains(Properties::STAYS);
        }
        if can_be_bare {
            values.extend([0, self.legend.tile(self.legend.floor).value]);
        }
        let low = values.iter().copied().min().unwrap_or(0);
        Range::new(low, values.into_iter().max().unwrap_or(0))
    }
}
