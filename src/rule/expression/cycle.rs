//! After how many turns an expression repeats.
//!
//! Every part `f` of an expression is *ultimately linear-periodic* in the time: from some lead-in
//! on, `f(t + period) = f(t) + gain`, whatever the other variables are. The time itself has period
//! 1 and gain 1. The whole expression must have a gain of 0, or its states would never end.

use num_integer::{gcd, lcm};

use super::range::Range;
use super::tree::{Expression, Operator, Variable};
use crate::error::Error;
use crate::model::Clock;

#[derive(Clone, Copy)]
struct Cycle {
    clock: Clock,
    gain: i128,
}

type Ranges<'a> = &'a dyn Fn(Variable) -> Range;

/// Why an expression has no clock.
enum Fault {
    NeverRepeats,
    OnThisLevel(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::OnThisLevel(error)
    }
}

fn never_repeats() -> Error {
    Error::new("cannot be shown to repeat, as the time grows without end").with_help(
        "take the remainder of the time itself, as in `time % 4`, or compare it, as in `time < 10`",
    )
}

fn clock(lead_in: i128, period: i128) -> Result<Clock, Error> {
    let turns = |count: i128| count.try_into().unwrap_or(u64::MAX);
    Clock::new(turns(lead_in), turns(period))
        .map_err(|_| Error::new(format!("takes more than {} turns to repeat", Clock::MAX_TURNS)))
}

impl Expression {
    /// A clock that tells apart any two times at which its value can differ.
    ///
    /// # Errors
    /// If there is none within the limit. The message has no subject; the caller adds one.
    pub(crate) fn clock(&self, range_of: Ranges) -> Result<Clock, Error> {
        match self.cycle(range_of) {
            Ok(Cycle { clock, gain: 0 }) => Ok(clock),
            Ok(_) | Err(Fault::NeverRepeats) => Err(never_repeats()),
            Err(Fault::OnThisLevel(error)) => Err(error),
        }
    }

    /// As [`Self::clock`], for the faults that no level could mend.
    pub(crate) fn check_use_of_time(&self) -> Result<(), Error> {
        // Whether the time cancels out depends on which variables have a single value, and hardly on
        // what that is. So 2 stands in for each of those, and 1 to 2 for the others.
        let range_of = |variable: Variable| Range::new(if variable.is_fixed() { 2 } else { 1 }, 2);
        match self.cycle(&range_of) {
            Ok(Cycle { gain: 0, .. }) | Err(Fault::OnThisLevel(_)) => Ok(()),
            Ok(_) | Err(Fault::NeverRepeats) => Err(never_repeats()),
        }
    }

    fn cycle(&self, range_of: Ranges) -> Result<Cycle, Fault> {
        let Self::Binary(operator, operands) = self else {
            let gain = (*self == Self::Variable(Variable::Time)).into();
            return Ok(Cycle { clock: Clock::STOPPED, gain });
        };
        let [left, right] = &**operands;
        let cycles = [left.cycle(range_of)?, right.cycle(range_of)?];
        let mut lead_in = i128::from(cycles[0].clock.lead_in.max(cycles[1].clock.lead_in));
        let mut period = lcm(i128::from(cycles[0].clock.period), cycles[1].clock.period.into());
        let [left_gain, right_gain] =
            cycles.map(|cycle| cycle.gain * (period / i128::from(cycle.clock.period)));

        // The range of an operand up to the end of the first period.
        let last_turn = i64::from(clock(lead_in, period)?.lead_in) + period as i64;
        let early = |operand: &Self| {
            operand.range(&|variable| match variable {
                Variable::Time => Range::new(0, last_turn),
                _ => range_of(variable),
            })
        };
        // A factor must have a single value, or the gain would vary.
        let factor = |operand: &Self| early(operand)?.single().ok_or(Fault::NeverRepeats);

        let gain = match operator {
            _ if left_gain == 0 && right_gain == 0 => 0,
            Operator::Add => left_gain + right_gain,
            Operator::Subtract => left_gain - right_gain,
            Operator::Multiply if left_gain == 0 => right_gain.saturating_mul(factor(left)?),
            Operator::Multiply | Operator::Divide | Operator::Remainder if right_gain != 0 => {
                return Err(Fault::NeverRepeats);
            }
            Operator::Multiply => left_gain.saturating_mul(factor(right)?),
            Operator::Divide => {
                let divisor = factor(right)?;
                period *= divisor.abs();
                left_gain * divisor.signum()
            }
            Operator::Remainder => {
                let divisors = early(right)?;
                let mut repeats = 1;
                // The remainder repeats once the gains add up to a multiple of the divisor.
                // A range of many divisors passes the limit within its first few dozen.
                for divisor in (divisors.low..=divisors.high).filter(|&divisor| divisor != 0) {
                    repeats = lcm(repeats, divisor.abs() / gcd(left_gain, divisor));
                    clock(lead_in, period.saturating_mul(repeats))?;
                }
                period *= repeats;
                0
            }
            // The other operators, in which `abs`, `and`, `or` and `not` are written too, depend on
            // which operand is the larger. If their gains differ, that is settled for good once the
            // gap of the first period has been made up.
            _ => {
                let drift = (left_gain - right_gain).abs();
                if drift != 0 {
                    let gap = early(left)?.minus(early(right)?).magnitude();
                    lead_in += period * (gap / drift + 1);
                }
                match operator {
                    Operator::Min => left_gain.min(right_gain),
                    Operator::Max => left_gain.max(right_gain),
                    Operator::Distance => drift,
                    _ => 0,
                }
            }
        };
        if gain.unsigned_abs() > i64::MAX as u128 {
            return Err(Error::new("can overflow 64 bits").into());
        }
        Ok(Cycle { clock: clock(lead_in, period)?, gain })
    }
}
