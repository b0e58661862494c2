//! One case of a text input, as plain data.

use smallvec::SmallVec;

use super::{Axis, Layout};
use crate::model::{Direction, Grid, Item, Position, Tile};
use crate::ruleset::RuleSet;

/// All that the text of a case says. It is what is read, written, generated and shrunk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Case {
    /// The floors, one below the other, before any rewrite. A cell that is a number, or that has no
    /// text at all, holds the sample tile of its stencil.
    pub(crate) grid: Grid,
    pub(crate) floors: u32,
    /// The number in each cell, and 0 for a glyph. Empty unless cells can be numbers.
    pub(crate) values: Vec<i64>,
    /// The header numbers, in the layout's order.
    pub(crate) numbers: SmallVec<[i64; 4]>,
    /// The keys of the key line.
    pub(crate) keys: Vec<Item>,
    /// The start and the goal, and the heading at each, where the input gives them.
    pub(crate) ends: [Option<Position>; 2],
    pub(crate) headings: [Option<Direction>; 2],
    /// The lines of each of the layout's lists.
    pub(crate) lists: Vec<Vec<ListLine>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ListLine {
    /// `{cell}` and `{other}`. A line with no `{other}` has its cell twice.
    pub(crate) cells: [Position; 2],
    pub(crate) numbers: SmallVec<[i64; 2]>,
}

impl ListLine {
    /// Whether its two cells share a side, on one floor.
    pub(crate) fn is_side_by_side(&self, floor_height: u32) -> bool {
        let [first, second] = self.cells;
        first.row.abs_diff(second.row) + first.column.abs_diff(second.column) == 1
            && first.row / floor_height == second.row / floor_height
    }
}

impl RuleSet {
    /// What every cell of a case holds where the layout has no grid.
    pub(crate) fn filler(&self) -> Tile {
        self.layout().fill.as_ref().map_or(self.legend().floor, |fill| fill.sample)
    }
}

impl Case {
    pub(crate) fn floor_height(&self) -> u32 {
        self.grid.height() / self.floors
    }

    /// One coordinate of `cell`, as the input counts it.
    pub(crate) fn coordinate(&self, cell: Position, axis: Axis, layout: &Layout) -> i64 {
        let from_zero = match axis {
            Axis::Floor => cell.row / self.floor_height(),
            Axis::Row => cell.row % self.floor_height(),
            Axis::Column => cell.column,
        };
        i64::from(from_zero) + layout.counts_from
    }

    /// All the coordinates of `cell`, with `separator` between them.
    pub(crate) fn coordinates(&self, cell: Position, separator: &str, layout: &Layout) -> String {
        let numbers = layout.axes().iter().map(|&axis| self.coordinate(cell, axis, layout));
        numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(separator)
    }
}
