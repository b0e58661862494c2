//! What a level uses beyond one walker who walks a closed rectangle.
//!
//! Every fast path names the mechanics that it supports, and declines a level that has any other.
//! A mechanic that is added here is therefore declined everywhere until someone shows that a fast
//! path is exact with it. What single cells do is told by their `Properties` instead.

use super::{Level, Measure, WinPlace};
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
        const FLOORS = 1 << 12;
        /// There are several kinds of move, or the one kind has a condition, a cost that is an
        /// expression, or effects.
        const MOVE_RULES = 1 << 13;
        /// An expression reads the value of the cell left or of the cell entered, so a step cannot
        /// be learnt from one of its cells.
        const BOTH_CELLS = 1 << 14;
        /// One move can cover several cells in a straight line.
        const RUNS = 1 << 15;
        const WAITING = 1 << 16;
        /// The phase holds a heading, on which moves and the goal can depend.
        const HEADING = 1 << 17;
        /// An expression or a plugin reads the time.
        const CLOCK = 1 << 18;
        /// Things move, blink or watch by themselves.
        const SCHEDULE = 1 << 19;
        const AFTER_MOVE = 1 << 20;
        /// Arriving does not end the walk. The action `Stop` does.
        const OPTIONAL_STOP = 1 << 21;
        /// The goal says where the blocks must be.
        const GOAL_BLOCKS = 1 << 22;
        /// The goal has an expression, or says where every walker must be.
        const GOAL_CONDITION = 1 << 23;
        /// The answers that a [`Measure`] other than the sum asks for.
        const HIGHEST_COST = 1 << 24;
        const MOST_KEYS = 1 << 25;
        const CELLS_REACHED = 1 << 26;
        const CELLS_CHANGED = 1 << 27;
        const EACH_CELL = 1 << 28;
    }
}

impl Mechanics {
    /// Every kind of answer. Code that asks only what can be reached supports them all.
    pub(crate) const ANY_ANSWER: Self = Self::LOWEST_COST
        .union(Self::MOST_ITEMS)
        .union(Self::COUNT_AT_WIN)
        .union(Self::HIGHEST_COST)
        .union(Self::MOST_KEYS)
        .union(Self::CELLS_REACHED)
        .union(Self::CELLS_CHANGED)
        .union(Self::EACH_CELL);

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
            Self::FLOORS => "the level has several floors",
            Self::MOVE_RULES => "moves have conditions, costs or effects of their own",
            Self::BOTH_CELLS => "a step depends on the values of both its cells",
            Self::RUNS => "a move can cover several cells",
            Self::WAITING => "the walker can wait",
            Self::HEADING => "the walker has a heading",
            Self::CLOCK => "the rules read the time",
            Self::SCHEDULE => "things move, blink or watch by themselves",
            Self::AFTER_MOVE => "a plugin acts after every move",
            Self::OPTIONAL_STOP => "arriving does not end the walk",
            Self::GOAL_BLOCKS => "the goal says where the blocks must be",
            Self::GOAL_CONDITION => "the goal has a condition of its own",
            Self::HIGHEST_COST => "the answer is the highest cost of a move",
            Self::MOST_KEYS => "the answer is a count of keys",
            Self::CELLS_REACHED | Self::CELLS_CHANGED => "the answer is a count of cells",
            Self::EACH_CELL => "the answer has a value for each cell",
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
        used |= match self.goal.measure {
            Measure::Sum if counts || self.rules.goal().yes_no => Mechanics::empty(),
            Measure::Sum => Mechanics::LOWEST_COST,
            Measure::Max => Mechanics::HIGHEST_COST,
            Measure::Keys => Mechanics::MOST_KEYS,
            Measure::CellsReached => Mechanics::CELLS_REACHED,
            Measure::CellsChanged => Mechanics::CELLS_CHANGED,
            Measure::EachCell => Mechanics::EACH_CELL,
        };
        used.set(Mechanics::MOST_ITEMS, counts);
        used.set(Mechanics::COUNT_AT_WIN, counts && self.goal.place != WinPlace::NoWin);
        used.set(Mechanics::SEVERAL_WALKERS, self.start.walkers.len() > 1);
        used.set(Mechanics::MOVE_LIMIT, self.limit.is_some());
        used.set(Mechanics::ONE_WAY_MOVES, !topology.is_symmetric());
        used.set(Mechanics::CARRY_LIMIT, self.legend().carry_limit.is_some());
        used.set(Mechanics::GOAL_OUTSIDE, self.goal.is_outside);
        used.set(Mechanics::FLOORS, topology.floor_height() != self.grid().height());

        let legend = self.legend();
        used.set(Mechanics::MOVE_RULES, legend.moves.has_own_rules());
        used.set(Mechanics::BOTH_CELLS, legend.reads_both_cells);
        used.set(Mechanics::RUNS, legend.moves.has_runs());
        used.set(Mechanics::WAITING, legend.moves.can_wait());
        used.set(Mechanics::HEADING, legend.moves.steering.is_some());
        used.set(Mechanics::CLOCK, legend.reads_time);
        used.set(Mechanics::SCHEDULE, self.board.schedule.is_some());
        used.set(Mechanics::AFTER_MOVE, !legend.acting_after_moves.is_empty());
        used.set(Mechanics::OPTIONAL_STOP, !self.goal.stops);
        used.set(Mechanics::GOAL_BLOCKS, self.goal.block_targets.is_some());
        let has_condition = self.goal.condition.is_some() || self.goal.walker_targets.is_some();
        used.set(Mechanics::GOAL_CONDITION, has_condition);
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
