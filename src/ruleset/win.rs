//! The goal as it stands on one level: when the game is won, and what the answer measures.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::model::{Direction, Inventory, Item, Phase, Position, Tile};
use crate::rule::{Goal, Number, Step};

/// What the answer measures, where it is neither yes or no nor the most of an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Measure {
    #[default]
    Sum,
    Max,
    Keys,
    CellsReached,
    CellsChanged,
    EachCell,
}

impl Measure {
    /// The cost of a walk that has cost `so_far` and then makes a move that costs `next`.
    #[inline]
    pub(crate) fn combine(self, so_far: u64, next: u64) -> u64 {
        if self == Self::Max { so_far.max(next) } else { so_far + next }
    }

    /// Whether it measures the cheapest win, and not all that can be reached.
    pub(crate) fn is_of_a_win(self) -> bool {
        matches!(self, Self::Sum | Self::Max)
    }
}

/// Where the blocks must be.
pub(crate) struct BlockTargets {
    /// The tiles that are blocks.
    pub(crate) blocks: Vec<Tile>,
    pub(crate) places: FixedBitSet,
}

impl BlockTargets {
    /// Whether every block stands on one of the places.
    pub(crate) fn are_met(&self, step: &Step) -> bool {
        let board = step.board;
        let is_astray = |cell: Position, tile: Tile| {
            !self.places[board.grid.index(cell)] && self.blocks.contains(&tile)
        };
        let mut first_cells = self.blocks.iter().flat_map(|&tile| board.cells_of(tile));
        !step.state.changed_cells().any(|(cell, tile)| is_astray(cell, tile))
            && !first_cells.any(|&cell| is_astray(cell, step.state.tile_at(&board.grid, cell)))
    }
}

/// Where a walker must be to win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WinPlace {
    /// The game is never won; only a count is asked.
    NoWin,
    Anywhere,
    Exit,
    Cell(Position),
}

/// A level's goal.
#[derive(Clone)]
pub(crate) struct LevelGoal {
    pub(crate) place: WinPlace,
    /// Whether a walker must also be off the map.
    pub(crate) is_outside: bool,
    /// What must be held, at least.
    pub(crate) needs: Vec<(Item, u32)>,
    /// The way that the walker must face, and the fewest steps that it must just have gone that way.
    pub(crate) heading: Option<Direction>,
    pub(crate) min_straight: u32,
    /// An expression that must be true.
    pub(crate) condition: Option<Number>,
    /// The places on which all walkers must stand.
    pub(crate) walker_targets: Option<Arc<FixedBitSet>>,
    pub(crate) block_targets: Option<Arc<BlockTargets>>,
    /// Whether meeting the goal ends the walk. If not, the action `Stop` does.
    pub(crate) stops: bool,
    pub(crate) measure: Measure,
    pub(crate) most: Option<Item>,
    /// If set, it alone decides a win.
    pub(crate) plugin: Option<Arc<dyn Goal>>,
}

impl LevelGoal {
    /// The one cell to reach, if the goal is that.
    pub(crate) fn cell(&self) -> Option<Position> {
        if let WinPlace::Cell(cell) = self.place { Some(cell) } else { None }
    }

    #[inline]
    pub(crate) fn has_required_items(&self, inventory: &Inventory) -> bool {
        self.needs.iter().all(|&(item, count)| inventory.count(item) >= count)
    }

    /// Whether the heading lets the walker win. One who has none yet may face any way.
    #[inline]
    pub(crate) fn accepts_phase(&self, phase: Phase) -> bool {
        let faces_right = self.heading.zip(phase.heading).is_none_or(|(wanted, own)| wanted == own);
        faces_right && !(1..self.min_straight).contains(&phase.straight)
    }

    /// Whether reaching an exit can win, even in the middle of a ride.
    #[inline]
    pub(crate) fn heeds_exits(&self) -> bool {
        self.stops && (self.place == WinPlace::Exit || self.plugin.is_some())
    }

    /// Whether a walker who reaches an exit with `inventory` wins, where the goal asks for nothing
    /// but a place and items.
    #[inline]
    pub(crate) fn wins_at_exit(&self, inventory: &Inventory) -> bool {
        debug_assert!(self.plugin.is_none());
        self.place == WinPlace::Exit && self.has_required_items(inventory)
    }

    /// Whether a walker who comes to rest on the map with `inventory` wins, where the goal asks
    /// for nothing but a place and items.
    #[inline]
    pub(crate) fn wins_at_rest(&self, is_on_goal_cell: bool, inventory: &Inventory) -> bool {
        debug_assert!(self.plugin.is_none());
        let is_there = match self.place {
            WinPlace::Anywhere => !self.is_outside,
            WinPlace::Cell(_) => is_on_goal_cell,
            WinPlace::Exit | WinPlace::NoWin => false,
        };
        is_there && self.has_required_items(inventory)
    }

    #[inline]
    pub(crate) fn is_met(&self, step: &Step) -> bool {
        if let Some(plugin) = &self.plugin {
            return plugin.is_met(step);
        }
        let is_there = match self.place {
            WinPlace::NoWin => false,
            WinPlace::Anywhere => {
                !self.is_outside || step.state.walkers.contains(&Position::OUTSIDE)
            }
            WinPlace::Exit => step.at_exit,
            WinPlace::Cell(cell) => step.state.walkers.contains(&cell),
        };
        let is_on = |targets: &FixedBitSet, at| targets[step.board.topology.place(at).index()];
        is_there
            && self.has_required_items(&step.state.inventory)
            && self.accepts_phase(step.state.phase)
            && self.condition.is_none_or(|condition| step.value(condition) > 0)
            && self.block_targets.as_ref().is_none_or(|targets| targets.are_met(step))
            && (self.walker_targets.as_ref())
                .is_none_or(|targets| step.state.walkers.iter().all(|&at| is_on(targets, at)))
    }
}
