//! The tree of an expression, and its value.

use crate::model::Item;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    /// An index of the level's header numbers.
    Header(usize),
    Height,
    Width,
    /// As many of an item as the map hands out.
    Supply(Item),
    /// As many of an item as are held.
    Item(Item),
    /// The values of the cell that is left and of the cell that is entered.
    Here,
    There,
    Direction,
    Heading,
    Time,
}

impl Variable {
    /// Whether it has one value for a whole level.
    pub(crate) fn is_fixed(self) -> bool {
        matches!(self, Self::Header(_) | Self::Height | Self::Width | Self::Supply(_))
    }
}

/// The parser writes every other operator in terms of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Division and its remainder are Euclidean, so a remainder is never negative.
    Divide,
    Remainder,
    Min,
    Max,
    /// The absolute difference.
    Distance,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
}

impl Operator {
    /// The result, unless it is a division by zero or an overflow.
    #[inline]
    pub(super) fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Distance => left.abs_diff(right).try_into().ok(),
            Self::Less => Some((left < right).into()),
            Self::LessOrEqual => Some((left <= right).into()),
            Self::Equal => Some((left == right).into()),
            Self::NotEqual => Some((left != right).into()),
        }
    }

    pub(super) fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual | Self::Equal | Self::NotEqual)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Constant(i64),
    Variable(Variable),
    Binary(Operator, Box<[Expression; 2]>),
}

impl Expression {
    pub(crate) fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// Its value. A level is refused if an operator could fail on it, except for a header number
    /// with an offset, which stops at the ends of the range.
    pub(crate) fn evaluate(&self, value_of: &impl Fn(Variable) -> i64) -> i64 {
        match self {
            Self::Constant(value) => *value,
            Self::Variable(variable) => value_of(*variable),
            Self::Binary(operator, operands) => {
                let left = operands[0].evaluate(value_of);
                let right = operands[1].evaluate(value_of);
                operator.apply(left, right).unwrap_or(if left < 0 { i64::MIN } else { i64::MAX })
            }
        }
    }

    /// Whether it reads any variable that passes `test`.
    pub(crate) fn reads(&self, test: impl Fn(Variable) -> bool + Copy) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Variable(variable) => test(*variable),
            Self::Binary(_, operands) => operands.iter().any(|operand| operand.reads(test)),
        }
    }

    /// Whether it is a header number, alone or with a constant added or taken away.
    pub(crate) fn is_header_with_offset(&self) -> bool {
        match self {
            Self::Binary(Operator::Add | Operator::Subtract, operands) => {
                matches!(**operands, [Self::Variable(Variable::Header(_)), Self::Constant(_)])
            }
            _ => matches!(self, Self::Variable(Variable::Header(_))),
        }
    }
}
