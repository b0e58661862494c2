//! What a level uses beyond one walker who walks a closed rectangle.
//!
//! Every fast path names the mechanics that it supports, and declines a level that has any other.
//! A mechanic that is added here is therefore declined everywhere until someone shows that a fast
//! path is exact with it. What single cells do is told by their `Properties` instead.

use super::{Level, WinPlace};
use crate::model::Border;

bitflags::bitflags! {
    /// A set of mechanics. Each has a line in [`Mechanics::in_words`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Mechanics: u32 {
        const OWN_ACTIONS = 1;
        const PLUGIN_GOAL = 1 << 1;
        /// The answer is the lowest cost of a win.
        const LOWEST_COST = 1 << 2;
        /// The answer is the most of an item that can be held.
        const MOST_ITEMS = 1 << 3;
        /// That item counts only at the moment of a win.
        const COUNT_AT_WIN = 1 << 4;
        const SEVERAL_WALKERS = 1 << 5;
        const OUTSIDE = 1 << 6;
        const WRAPAROUND = 1 << 7;
        const MOVE_LIMIT = 1 << 8;
        /// Some direction lacks its reverse.
        const ONE_WAY_MOVES = 1 << 9;
        const CARRY_LIMIT = 1 << 10;
        /// The game is won by walking off the map.
        const GOAL_OUTSIDE = 1 << 11;
    }
}

impl Mechanics {
    /// Every kind of answer. Code that asks only what can be reached supports them all.
    pub(crate) const ANY_ANSWER: Self =
        Self::LOWEST_COST.union(Self::MOST_ITEMS).union(Self::COUNT_AT_WIN);

    /// The mechanics that only say who may step where, and how much may be carried and spent.
    pub(crate) const WALKING: Self = Self::SEVERAL_WALKERS
        .union(Self::OUTSIDE)
        .union(Self::WRAPAROUND)
        .union(Self::MOVE_LIMIT)
        .union(Self::ONE_WAY_MOVES)
        .union(Self::CARRY_LIMIT);

    /// The first of these mechanics as a reason to decline, such as "there are several walkers".
    pub(crate) fn in_words(self) -> Option<&'static str> {
        Some(match self.iter().next()? {
            Self::OWN_ACTIONS => "the movement has actions of its own",
            Self::PLUGIN_GOAL => "a plugin decides the goal",
            Self::LOWEST_COST | Self::COUNT_AT_WIN => "the goal is not just a count, or yes or no",
            Self::MOST_ITEMS => "the goal is a count",
            Self::SEVERAL_WALKERS => "there are several walkers",
            Self::OUTSIDE => "the walker starts outside",
            Self::WRAPAROUND => "the map wraps round",
            Self::MOVE_LIMIT => "there is a limit on moves",
            Self::ONE_WAY_MOVES => "some moves cannot be undone",
            Self::CARRY_LIMIT => "there is a carrying limit",
            Self::GOAL_OUTSIDE => "the goal is to leave the map",
            other => unreachable!("{other:?} has no words"),
        })
    }
}

impl Level {
    /// The mechanics that this level uses.
    pub(crate) fn mechanics(&self) -> Mechanics {
        let topology = self.topology();
        let counts = self.goal.most.is_some();
        let mut used = match topology.border() {
            Border::Closed => Mechanics::empty(),
            Border::Open => Mechanics::OUTSIDE,
            Border::Wrapping => Mechanics::WRAPAROUND,
        };
        used.set(Mechanics::OWN_ACTIONS, !self.movement().actions().is_empty());
        used.set(Mechanics::PLUGIN_GOAL, self.goal.plugin.is_some());
        used.set(Mechanics::LOWEST_COST, !counts && !self.rules.goal().yes_no);
        used.set(Mechanics::MOST_ITEMS, counts);
        used.set(Mechanics::COUNT_AT_WIN, counts && self.goal.place != WinPlace::NoWin);
        used.set(Mechanics::SEVERAL_WALKERS, self.start.walkers.len() > 1);
        used.set(Mechanics::MOVE_LIMIT, self.limit.is_some());
        used.set(Mechanics::ONE_WAY_MOVES, !topology.is_symmetric());
        used.set(Mechanics::CARRY_LIMIT, self.legend().carry_limit.is_some());
        used.set(Mechanics::GOAL_OUTSIDE, self.goal.is_outside);
        used
    }

    /// Whether this level uses no mechanic beyond `supported`.
    pub(crate) fn uses_only(&self, supported: Mechanics) -> bool {
        supported.contains(self.mechanics())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mechanic_has_words() {
        for mechanic in Mechanics::all().iter() {
            assert!(mechanic.in_words().is_some());
        }
        assert_eq!(Mechanics::empty().in_words(), None);
    }
}
