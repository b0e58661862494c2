//! How cells are numbered: in reading order, inside a margin.
//!
//! The margin is as wide as the longest move, so that a move is one addition to a cell's number and
//! needs no test for the edge. Floors lie one below the other, each with its own margin, and then a
//! whole floor of margin comes before the first and after the last.

use crate::model::{Direction, Position, Topology};
use crate::ruleset::Level;

/// A move by some rows and columns of a [`Frame`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Displacement {
    pub(super) rows: i32,
    pub(super) columns: i32,
}

/// The size of a map with its margin.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) height: usize,
    pub(super) width: usize,
    margin_rows: u32,
    margin_columns: u32,
    /// 1 if there are several floors, and otherwise 0.
    margin_floors: u32,
    floors: u32,
    /// The size of one floor, without its margin.
    floor_height: u32,
    floor_width: u32,
}

impl Frame {
    pub(super) fn new(level: &Level) -> Self {
        // Cells can force a step in a direction that is no move.
        let mut margin_rows = 1;
        let mut margin_columns = 1;
        for direction in level.board.moves().iter().filter_map(|option| option.direction) {
            margin_rows = direction.rows().unsigned_abs().max(margin_rows);
            margin_columns = direction.columns().unsigned_abs().max(margin_columns);
        }
        let floors = level.topology().floors();
        let margin_floors = u32::from(floors > 1);
        let floor_height = level.topology().floor_height();
        let floor_width = level.grid().width();
        let padded = |length: u32, margin: u32| (length + 2 * margin) as usize;
        Self {
            height: padded(floors, margin_floors).saturating_mul(padded(floor_height, margin_rows)),
            width: padded(floor_width, margin_columns),
            margin_rows,
            margin_columns,
            margin_floors,
            floors,
            floor_height,
            floor_width,
        }
    }

    pub(super) fn area(&self) -> usize {
        self.height.saturating_mul(self.width)
    }

    /// The rows of one floor with its margin.
    fn floor_rows(&self) -> u32 {
        self.floor_height + 2 * self.margin_rows
    }

    pub(super) fn cell(&self, position: Position) -> u32 {
        let floor = position.row / self.floor_height + self.margin_floors;
        let row = floor * self.floor_rows() + position.row % self.floor_height + self.margin_rows;
        row * self.width as u32 + position.column + self.margin_columns
    }

    /// The floor of `cell`, and its position on that floor. Past the margin they wrap below 0.
    #[inline]
    fn locate(&self, cell: u32) -> (u32, Position) {
        let mut floor = 0;
        let mut row = cell / self.width as u32;
        if self.floors > 1 {
            floor = (row / self.floor_rows()).wrapping_sub(self.margin_floors);
            row %= self.floor_rows();
        }
        let column = (cell % self.width as u32).wrapping_sub(self.margin_columns);
        (floor, Position::new(row.wrapping_sub(self.margin_rows), column))
    }

    /// The inverse of [`Self::cell`]. It is `None` in the margin.
    #[inline]
    pub(super) fn position(&self, cell: u32) -> Option<Position> {
        let (floor, Position { row, column }) = self.locate(cell);
        let is_inside = floor < self.floors && row < self.floor_height && column < self.floor_width;
        is_inside.then(|| Position::new(floor * self.floor_height + row, column))
    }

    /// The cell of the map that a cell of the margin stands for, if `topology` wraps round there.
    pub(super) fn wrapped(&self, cell: u32, topology: &Topology) -> Option<u32> {
        let (floor, outside) = self.locate(cell);
        if floor >= self.floors {
            return None;
        }
        let row = outside.row as i32;
        let column = outside.column as i32;
        let edge_row = row.clamp(0, self.floor_height as i32 - 1);
        let edge_column = column.clamp(0, self.floor_width as i32 - 1);
        let edge = Position::new(floor * self.floor_height + edge_row as u32, edge_column as u32);
        let outward = Direction::new(row - edge_row, column - edge_column)?;
        Some(self.cell(topology.neighbor(edge, outward)?))
    }

    /// Whether the margin is wide enough for a step in `direction`.
    pub(super) fn has_room_for(&self, direction: Direction) -> bool {
        direction.rows().unsigned_abs() <= self.margin_rows
            && direction.columns().unsigned_abs() <= self.margin_columns
            && direction.floors().unsigned_abs() <= self.margin_floors
    }

    pub(super) fn displacement(&self, direction: Direction) -> Displacement {
        debug_assert!(self.has_room_for(direction));
        let rows = direction.floors() * self.floor_rows() as i32 + direction.rows();
        Displacement { rows, columns: direction.columns() }
    }

    /// The most rows and the most columns that a step can move.
    pub(super) fn longest_displacement(&self) -> Displacement {
        let rows = self.margin_rows.max(self.margin_floors * self.floor_rows());
        Displacement { rows: rows as i32, columns: self.margin_columns as i32 }
    }

    /// What `by` adds to a cell's number, in wrapping arithmetic.
    pub(super) fn offset(&self, by: Displacement) -> u32 {
        (by.rows as u32).wrapping_mul(self.width as u32).wrapping_add_signed(by.columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Border, Grid, Tile};

    /// Two floors of 3 x 4, in a margin of one row and five columns.
    const FRAME: Frame = Frame {
        height: 20,
        width: 14,
        margin_rows: 1,
        margin_columns: 5,
        margin_floors: 1,
        floors: 2,
        floor_height: 3,
        floor_width: 4,
    };

    #[test]
    fn adding_an_offset_leads_where_the_topology_does() {
        let grid = Grid::filled(6, 4, Tile(0));
        let mut directions = vec![Direction::NEXT_FLOOR, Direction::PREVIOUS_FLOOR];
        directions.extend(
            (-1..=1)
                .flat_map(|rows| (-5..=5).map(move |columns| (rows, columns)))
                .filter_map(|(rows, columns)| Direction::new(rows, columns)),
        );
        for border in [Border::Closed, Border::Wrapping] {
            let topology = Topology::new(&grid, &[], border).with_floors(2, &[], None);
            for (from, _) in grid.iter() {
                assert_eq!(FRAME.position(FRAME.cell(from)), Some(from));
                for &direction in &directions {
                    let cell =
                        FRAME.cell(from).wrapping_add(FRAME.offset(FRAME.displacement(direction)));
                    assert!((cell as usize) < FRAME.area());
                    let wrapped = || FRAME.position(FRAME.wrapped(cell, &topology)?);
                    let to = FRAME.position(cell).or_else(wrapped);
                    assert_eq!(to, topology.neighbor(from, direction));
                }
            }
        }
    }
}
