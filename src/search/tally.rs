//! What is counted in a state, where the answer is the highest such count.

use crate::model::{Item, State};
use crate::ruleset::{Level, Measure};

/// A number that each state has.
#[derive(Clone, Copy)]
pub(super) enum Tally {
    Item(Item),
    KeptKeys,
    /// The cells that differ from the map on which the game began, of which this many differ at the
    /// start of the level.
    ChangedCells {
        at_start: u64,
    },
}

impl Tally {
    /// The tally whose most the level asks for, if any.
    pub(super) fn of(level: &Level) -> Option<Self> {
        match level.goal.measure {
            Measure::Keys => Some(Self::KeptKeys),
            Measure::CellsChanged => {
                let first = &level.board.first().grid;
                let differs = |&cell: &usize| first.tile(cell) != level.grid().tile(cell);
                Some(Self::ChangedCells {
                    at_start: (0..first.area()).filter(differs).count() as u64,
                })
            }
            _ => level.goal.most.map(Self::Item),
        }
    }

    pub(super) fn count(self, level: &Level, state: &State) -> u64 {
        match self {
            Self::Item(item) => state.inventory.count(item).into(),
            Self::KeptKeys => state.inventory.keys().len() as u64,
            Self::ChangedCells { at_start } => {
                let first = &level.board.first().grid;
                let mut count = at_start;
                for (cell, tile) in state.changed_cells() {
                    count += u64::from(first.get(cell) != Some(tile));
                    count -= u64::from(first.get(cell) != level.grid().get(cell));
                }
                count
            }
        }
    }

    /// A count that no state of `level` can pass.
    pub(super) fn ceiling(self, level: &Level) -> u64 {
        match self {
            Self::Item(item) => level.board.capacity(item).into(),
            Self::KeptKeys => level.legend().keys.len() as u64,
            Self::ChangedCells { .. } => level.grid().area() as u64,
        }
    }

    /// Whether gaining `item` raises it.
    pub(super) fn counts(self, item: Item) -> bool {
        match self {
            Self::Item(counted) => item == counted,
            Self::KeptKeys => item.is_kept_key(),
            Self::ChangedCells { .. } => false,
        }
    }
}
