use std::fmt;

use super::Direction;

/// A cell of a grid, counted from 0 at the top left. It is shown to people counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_structs, reason = "grids are flat")]
pub struct Position {
    /// Rows from the top.
    pub row: u32,
    /// Columns from the left.
    pub column: u32,
}

impl Position {
    /// Where a walker is while outside the map. No grid is tall enough to hold it.
    pub(crate) const OUTSIDE: Self = Self::new(u32::MAX, 0);

    /// The cell at `row` and `column`.
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// This position moved by `direction`, which may lie off the map. It knows nothing of a level's
    /// topology, so it serves only pictures and code that works on a plain rectangle.
    #[inline]
    pub(crate) fn offset(self, direction: Direction) -> Self {
        let row = self.row.wrapping_add_signed(direction.rows());
        Self::new(row, self.column.wrapping_add_signed(direction.columns()))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", u64::from(self.row) + 1, u64::from(self.column) + 1)
    }
}
