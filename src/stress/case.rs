//! What generating and shrinking ask of a case.

use crate::format::{read_case, write_input};
use crate::model::{Cells, Grid, Position, Tile};
use crate::ruleset::{Case, Cases, Level, RuleSet};

/// The rows and the columns of one floor.
pub(super) type Size = (u32, u32);

/// A grid with `tile` of each cell, asked in reading order.
pub(super) fn grid_of(height: u32, width: u32, mut tile: impl FnMut(Position) -> Tile) -> Grid {
    let mut cells = Cells::Narrow(Vec::with_capacity(height as usize * width as usize));
    for row in 0..height {
        for column in 0..width {
            cells.push(tile(Position::new(row, column)));
        }
    }
    Grid::new(width, cells)
}

/// Whether `cell` is on the border of its floor, which has this size.
pub(super) fn is_on_border((height, width): Size, cell: Position) -> bool {
    let row = cell.row % height;
    row == 0 || cell.column == 0 || row + 1 == height || cell.column + 1 == width
}

impl Case {
    /// A case of one floor with nothing but its grid. It is not valid until it is mended.
    pub(super) fn of_grid(grid: Grid, rules: &RuleSet) -> Self {
        Self {
            grid,
            floors: 1,
            values: Vec::new(),
            numbers: smallvec::smallvec![0; rules.layout().numbers.len()],
            keys: Vec::new(),
            ends: [None; 2],
            headings: [None; 2],
            lists: vec![Vec::new(); rules.layout().lists.len()],
        }
    }

    pub(super) fn size(&self) -> Size {
        (self.floor_height(), self.grid.width())
    }

    /// How far a search of it may go before another case is the better use of the time.
    pub(super) fn states_allowed(&self) -> u64 {
        let area = self.grid.area() as u64;
        (400 * area).clamp(10_000, 300_000) + 12 * area
    }

    pub(super) fn level(&self, rules: &RuleSet) -> Option<Level> {
        self.clone().into_level(rules).ok()
    }

    /// Whether its text means this case. A line of zeros can end the input, spaces as cells can be
    /// lost, and a bare grid's first row can pass for a title.
    pub(super) fn reads_back(&self, rules: &RuleSet) -> bool {
        let layout = rules.layout();
        let has_size_first = layout.lines[0].gives_size();
        let may_end_input = layout.cases == Cases::ZeroTerminated && !has_size_first;
        if !may_end_input && !layout.space_is_glyph && !layout.starts_with_grid() {
            return true;
        }
        read_case(rules, write_input(rules, [self])).is_some_and(|read| read.grid == self.grid)
    }
}
