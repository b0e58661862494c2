//! The parts of a state that come round again: the time, and the way that the walker faces.

use super::Direction;
use crate::error::Error;

/// All of a state that is neither a place, an item nor a cell. Unlike an inventory, one phase is
/// never better than another. Each field keeps its default on a level that has no use for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Phase {
    /// The turns taken so far, as the level's [`Clock`] counts them.
    pub(crate) time: u32,
    /// `None` until the first step of a walker who may set out in any direction.
    pub(crate) heading: Option<Direction>,
    /// The steps just taken along the heading, counted only as far as the rules can tell.
    pub(crate) straight: u32,
    /// Whether the walker stands on an exit, where arriving does not end the walk.
    pub(crate) is_at_exit: bool,
}

impl Phase {
    /// The number of words in its packed form.
    pub(crate) const WORDS: usize = 3;
    pub(crate) const MAX_STRAIGHT: u32 = u32::MAX >> 1;

    /// The time; the heading's rows and columns in 16 bits each; and `straight`, above
    /// `is_at_exit` in bit 0.
    pub(crate) fn pack(self) -> [u32; Self::WORDS] {
        let half = |length: i32| u32::from(length as i16 as u16);
        let heading = self.heading.map_or(0, |it| half(it.rows()) << 16 | half(it.columns()));
        [self.time, heading, self.straight << 1 | u32::from(self.is_at_exit)]
    }

    pub(crate) fn unpack([time, heading, rest]: [u32; Self::WORDS]) -> Self {
        let length = |half: u32| i32::from(half as u16 as i16);
        let heading = Direction::new(length(heading >> 16), length(heading));
        Self { time, heading, straight: rest >> 1, is_at_exit: rest & 1 == 1 }
    }
}

/// A count of turns that stays finite. It counts up through its lead-in and one period, and then
/// goes back to the start of that period, since nothing on the level can tell the two apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(crate) lead_in: u32,
    pub(crate) period: u32,
}

impl Clock {
    /// The clock of a level on which nothing depends on the time. It stays at 0.
    pub(crate) const STOPPED: Self = Self { lead_in: 0, period: 1 };
    /// The most turns in a lead-in and a period together.
    pub(crate) const MAX_TURNS: u32 = 1_000_000_000;

    pub(crate) fn new(lead_in: u64, period: u64) -> Result<Self, Error> {
        if lead_in.saturating_add(period) > u64::from(Self::MAX_TURNS) {
            let limit = Self::MAX_TURNS;
            return Err(Error::new(format!("the level takes more than {limit} turns to repeat")));
        }
        Ok(Self { lead_in: lead_in as u32, period: period.max(1) as u32 })
    }

    /// The shortest clock that tells apart all the times that either of these does.
    pub(crate) fn join(self, other: Self) -> Result<Self, Error> {
        let period = num_integer::lcm(u64::from(self.period), other.period.into());
        Self::new(self.lead_in.max(other.lead_in).into(), period)
    }

    /// The time one turn after `time`.
    #[inline]
    pub(crate) fn next(self, time: u32) -> u32 {
        if time + 1 < self.lead_in + self.period { time + 1 } else { self.lead_in }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phase_unpacks_as_it_was() {
        for heading in [None, Some(Direction::UP), Direction::new(100, -100)] {
            let phase = Phase {
                time: 7,
                heading,
                straight: Phase::MAX_STRAIGHT,
                is_at_exit: heading.is_none(),
            };
            assert_eq!(Phase::unpack(phase.pack()), phase);
        }
    }

    #[test]
    fn a_joined_clock_repeats_once_both_have() {
        let clock = Clock::new(1, 2).unwrap().join(Clock::new(0, 3).unwrap()).unwrap();
        let times: Vec<u32> =
            std::iter::successors(Some(0), |&t| Some(clock.next(t))).take(9).collect();
        assert_eq!(times, [0, 1, 2, 3, 4, 5, 6, 1, 2]);
        assert!(Clock::new(0, 999_983).unwrap().join(Clock::new(0, 999_979).unwrap()).is_err());
    }
}
