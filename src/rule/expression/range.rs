//! Bounds on the value of an expression, by interval arithmetic.

use super::tree::{Expression, Operator, Variable};
use crate::error::Error;

/// The values from `low` to `high`. Both fit in 64 bits, so their products fit in these 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Range {
    pub(crate) fn new(low: i64, high: i64) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    /// Its value, if it has only one.
    pub(super) fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    /// The largest absolute value.
    pub(super) fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self { low: self.low - other.high, high: self.high - other.low }
    }

    /// The range of a function that is monotone in each of its two arguments.
    fn at_corners(self, other: Self, function: fn(i128, i128) -> i128) -> Self {
        let first = function(self.low, other.low);
        let mut range = Self { low: first, high: first };
        for (left, right) in
            [(self.low, other.high), (self.high, other.low), (self.high, other.high)]
        {
            range.low = range.low.min(function(left, right));
            range.high = range.high.max(function(left, right));
        }
        range
    }
}

impl Expression {
    /// A range that holds every value that it can take.
    ///
    /// # Errors
    /// If some operator might divide by zero or overflow. The message has no subject; the caller adds one.
    pub(crate) fn range(&self, range_of: &dyn Fn(Variable) -> Range) -> Result<Range, Error> {
        let (operator, operands) = match self {
            Self::Constant(value) => return Ok(Range::new(*value, *value)),
            Self::Variable(variable) => return Ok(range_of(*variable)),
            Self::Binary(operator, operands) => (*operator, operands),
        };
        let left = operands[0].range(range_of)?;
        let right = operands[1].range(range_of)?;
        let range = match operator {
            Operator::Divide | Operator::Remainder if right.low <= 0 && 0 <= right.high => {
                let help = "keep the divisor above 0, as in `max(1, k)`";
                return Err(Error::new("can divide by zero").with_help(help));
            }
            Operator::Add => left.at_corners(right, |a, b| a + b),
            Operator::Subtract => left.minus(right),
            Operator::Multiply => left.at_corners(right, |a, b| a * b),
            Operator::Divide => left.at_corners(right, i128::div_euclid),
            Operator::Min => left.at_corners(right, i128::min),
            Operator::Max => left.at_corners(right, i128::max),
            Operator::Less => left.at_corners(right, |a, b| (a < b).into()),
            Operator::LessOrEqual => left.at_corners(right, |a, b| (a <= b).into()),
            _ if left.single().is_some() && right.single().is_some() => {
                let value = operator.apply(left.low as i64, right.low as i64);
                let value = value.map_or(i128::MAX, i128::from);
                Range { low: value, high: value }
            }
            Operator::Remainder => Range { low: 0, high: right.magnitude() - 1 },
            Operator::Distance => Range { low: 0, high: left.minus(right).magnitude() },
            Operator::Equal | Operator::NotEqual => Range::new(0, 1),
        };
        if range.magnitude() > i64::MAX.into() {
            let help = "an item counts up to 4294967295, unless [inventory] gives it a `max`";
            return Err(Error::new("can overflow 64 bits").with_help(help));
        }
        Ok(range)
    }
}
