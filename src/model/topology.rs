//! Which places of a level adjoin.
//!
//! A *place* is a cell of the map, or the outside if the level has one. The topology knows nothing
//! of what the cells hold: walls and doors are for the handlers to enforce. All code that needs a
//! neighbour asks here, except the vector kernels, which take a [`Rectangle`] or decline.

use smallvec::SmallVec;

use super::{Action, Direction, Grid, Position};

/// What lies past the edge of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Border {
    /// Nothing: a move off the map is refused.
    Closed,
    /// The outside, a single place from which every edge can be entered.
    Open,
    /// The opposite edge.
    Wrapping,
}

/// The number of a place. Cells are numbered in reading order, and the outside comes after them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlaceId(pub(crate) u32);

impl PlaceId {
    /// Its index in a table of [`Topology::place_count`] entries.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A topology in which a move is a fixed offset in one rectangle, and no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rectangle {
    pub(crate) height: u32,
    pub(crate) width: u32,
    pub(crate) has_outside: bool,
}

/// The places of one level, and the steps between them.
#[derive(Clone, Debug)]
pub(crate) struct Topology {
    height: u32,
    width: u32,
    directions: SmallVec<[Direction; 8]>,
    border: Border,
}

impl Topology {
    pub(crate) fn new(grid: &Grid, directions: &[Direction], border: Border) -> Self {
        let directions = SmallVec::from_slice(directions);
        Self { height: grid.height(), width: grid.width(), directions, border }
    }

    /// The same places, adjoining in other directions.
    pub(crate) fn with_directions(&self, directions: &[Direction]) -> Self {
        Self { directions: SmallVec::from_slice(directions), ..self.clone() }
    }

    /// The directions in which a walker may step, in the order of the rule file.
    #[inline]
    pub(crate) fn directions(&self) -> &[Direction] {
        &self.directions
    }

    #[inline]
    pub(crate) fn border(&self) -> Border {
        self.border
    }

    #[inline]
    pub(crate) fn has_outside(&self) -> bool {
        self.border == Border::Open
    }

    /// Whether every step has a reverse step.
    pub(crate) fn is_symmetric(&self) -> bool {
        self.directions.iter().all(|direction| self.directions.contains(&direction.reversed()))
    }

    /// The rectangle, if every step is just its offset added to the position.
    pub(crate) fn as_plain_rectangle(&self) -> Option<Rectangle> {
        let has_outside = match self.border {
            Border::Closed => false,
            Border::Open => true,
            Border::Wrapping => return None,
        };
        Some(Rectangle { height: self.height, width: self.width, has_outside })
    }

    /// The length of a table with an entry for each place. The outside always has an entry.
    #[inline]
    pub(crate) fn place_count(&self) -> usize {
        self.outside().index() + 1
    }

    /// The number of the outside, whether or not any step leads there.
    #[inline]
    pub(crate) fn outside(&self) -> PlaceId {
        PlaceId(self.height * self.width)
    }

    /// The number of a cell of the map, or of [`Position::OUTSIDE`].
    #[inline]
    pub(crate) fn place(&self, position: Position) -> PlaceId {
        if position == Position::OUTSIDE {
            return self.outside();
        }
        debug_assert!(self.contains(position));
        PlaceId(position.row * self.width + position.column)
    }

    /// The inverse of [`Self::place`].
    #[inline]
    pub(crate) fn position(&self, place: PlaceId) -> Position {
        if place == self.outside() {
            return Position::OUTSIDE;
        }
        debug_assert!(place < self.outside());
        Position::new(place.0 / self.width, place.0 % self.width)
    }

    /// The cell of the map that lies one step from the cell `from`, if there is one.
    #[inline]
    pub(crate) fn neighbor(&self, from: Position, direction: Direction) -> Option<Position> {
        let to = from.offset(direction);
        if self.contains(to) {
            return Some(to);
        }
        if self.border != Border::Wrapping {
            return None;
        }
        let wrap = |index: u32, length: u32| (index as i32).rem_euclid(length as i32) as u32;
        Some(Position::new(wrap(to.row, self.height), wrap(to.column, self.width)))
    }

    /// Where a step from the cell `from` leads: to a cell, to [`Position::OUTSIDE`], or nowhere.
    #[inline]
    pub(crate) fn step(&self, from: Position, direction: Direction) -> Option<Position> {
        self.neighbor(from, direction).or(self.has_outside().then_some(Position::OUTSIDE))
    }

    /// The cells on which a step in `direction` from the outside can land, in reading order.
    pub(crate) fn entrances(&self, direction: Direction) -> impl Iterator<Item = Position> + use<> {
        let band = |offset: i32, length: u32| match offset.unsigned_abs().min(length) {
            depth if offset > 0 => 0..depth,
            depth => length - depth..length,
        };
        let rows = band(direction.rows(), self.height);
        let columns = band(direction.columns(), self.width);
        let width = self.width;
        (0..self.height).flat_map(move |row| {
            let span = if rows.contains(&row) { 0..width } else { columns.clone() };
            span.map(move |column| Position { row, column })
        })
    }

    /// Whether `cell` is one of the [`Self::entrances`] for `direction`.
    pub(crate) fn is_entrance(&self, cell: Position, direction: Direction) -> bool {
        self.contains(cell) && self.step(cell, direction.reversed()) == Some(Position::OUTSIDE)
    }

    /// Calls `visit` with each step out of `from` and where it leads, always in the same order.
    #[inline]
    pub(crate) fn for_each_step(&self, from: Position, mut visit: impl FnMut(Action, Position)) {
        for &direction in &self.directions {
            if from == Position::OUTSIDE {
                for cell in self.entrances(direction) {
                    visit(Action::Enter(direction, cell), cell);
                }
            } else if let Some(to) = self.step(from, direction) {
                visit(Action::Go(direction), to);
            }
        }
    }

    #[inline]
    fn contains(&self, position: Position) -> bool {
        position.row < self.height && position.column < self.width
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Tile;

    fn topology(directions: &[Direction], border: Border) -> Topology {
        Topology::new(&Grid::filled(3, 4, Tile(0)), directions, border)
    }

    #[test]
    fn the_border_decides_where_a_step_off_the_map_leads() {
        let off_the_top = |border| topology(&[], border).step(Position::new(0, 1), Direction::UP);
        assert_eq!(off_the_top(Border::Closed), None);
        assert_eq!(off_the_top(Border::Open), Some(Position::OUTSIDE));
        assert_eq!(off_the_top(Border::Wrapping), Some(Position::new(2, 1)));
    }

    #[test]
    fn places_and_positions_correspond() {
        let topology = topology(&[], Border::Open);
        for place in (0..13).map(PlaceId) {
            assert_eq!(topology.place(topology.position(place)), place);
        }
        assert_eq!(topology.position(PlaceId(6)), Position::new(1, 2));
        assert_eq!(topology.position(PlaceId(12)), Position::OUTSIDE);
    }

    #[test]
    fn the_entrances_are_the_cells_from_which_the_reverse_step_leaves_the_map() {
        let topology = topology(&[], Border::Open);
        for (rows, columns) in [(1, 0), (0, -1), (-2, 1), (5, 0)] {
            let direction = Direction::new(rows, columns).unwrap();
            let cells = (0..12).map(|index| topology.position(PlaceId(index)));
            let expected: Vec<_> =
                cells.filter(|&cell| topology.is_entrance(cell, direction)).collect();
            assert!(!expected.is_empty());
            assert_eq!(topology.entrances(direction).collect::<Vec<_>>(), expected);
        }
    }
}
