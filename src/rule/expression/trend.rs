//! How the value of an expression follows the inventory.

use super::tree::{Expression, Operator, Variable};

/// What holding more can do to a value, while all else stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Trend {
    pub(crate) may_rise: bool,
    pub(crate) may_fall: bool,
}

impl Trend {
    pub(crate) const CONSTANT: Self = Self { may_rise: false, may_fall: false };

    fn reversed(self) -> Self {
        Self { may_rise: self.may_fall, may_fall: self.may_rise }
    }

    fn or(self, other: Self) -> Self {
        Self {
            may_rise: self.may_rise || other.may_rise,
            may_fall: self.may_fall || other.may_fall,
        }
    }

    fn either_way(self) -> Self {
        self.or(self.reversed())
    }

    fn scaled(self, factor: i64) -> Self {
        if factor < 0 { self.reversed() } else { self }
    }
}

impl Expression {
    /// A trend that allows for all that its value can do. It may allow for more.
    pub(crate) fn trend(&self) -> Trend {
        let Self::Binary(operator, operands) = self else {
            let may_rise = matches!(self, Self::Variable(Variable::Item(_)));
            return Trend { may_rise, may_fall: false };
        };
        let left = operands[0].trend();
        let right = operands[1].trend();
        match (operator, &**operands) {
            (Operator::Add | Operator::Min | Operator::Max, _) => left.or(right),
            (Operator::Subtract, _) => left.or(right.reversed()),
            (Operator::Less | Operator::LessOrEqual, _) => left.reversed().or(right),
            (Operator::Multiply | Operator::Divide, &[_, Self::Constant(by)]) => left.scaled(by),
            (Operator::Multiply, &[Self::Constant(by), _]) => right.scaled(by),
            (Operator::Multiply, both) if both.iter().all(Self::is_never_negative) => {
                left.or(right)
            }
            _ => left.or(right).either_way(),
        }
    }

    fn is_never_negative(&self) -> bool {
        match self {
            Self::Constant(value) => *value >= 0,
            Self::Variable(variable) => matches!(variable, Variable::Item(_) | Variable::Time),
            Self::Binary(operator, _) => operator.is_comparison(),
        }
    }
}
