//! Which places of a level adjoin.
//!
//! A *place* is a cell of the map, or the outside if the level has one. The topology knows nothing
//! of what the cells hold: walls and doors are for the handlers to enforce. All code that needs a
//! neighbour asks here, except the vector kernels, which take a [`Rectangle`] or decline.
//!
//! The floors of a level lie one below the other in its grid, the first at the top. No step within
//! a floor crosses into another, and only the first floor touches the outside.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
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
    floor_height: u32,
    directions: SmallVec<[Direction; 8]>,
    border: Border,
    /// The places that have stairs, if only two of those can join one floor to the next.
    stairs: Option<Arc<FixedBitSet>>,
}

impl Topology {
    /// The topology of a grid that is one floor.
    pub(crate) fn new(grid: &Grid, directions: &[Direction], border: Border) -> Self {
        let directions = directions.iter().copied().filter(|it| it.floors() == 0).collect();
        let height = grid.height();
        Self { height, width: grid.width(), floor_height: height, directions, border, stairs: None }
    }

    /// The same grid as `count` floors, to be walked in `directions`. With `stairs`, a step between
    /// floors needs them at both ends.
    pub(crate) fn with_floors(
        &self,
        count: u32,
        directions: &[Direction],
        stairs: Option<FixedBitSet>,
    ) -> Self {
        debug_assert_eq!(self.height % count, 0);
        let floor_height = self.height / count;
        Self { floor_height, stairs: stairs.map(Arc::new), ..self.with_directions(directions) }
    }

    #[inline]
    pub(crate) fn floors(&self) -> u32 {
        self.height / self.floor_height
    }

    #[inline]
    pub(crate) fn width(&self) -> u32 {
        self.width
    }

    /// The rows of one floor.
    #[inline]
    pub(crate) fn floor_height(&self) -> u32 {
        self.floor_height
    }

    /// The floor of `cell`, counted from 0, and its position within that floor.
    pub(crate) fn locate(&self, cell: Position) -> (u32, Position) {
        (cell.row / self.floor_height, Position::new(cell.row % self.floor_height, cell.column))
    }

    /// The same places with nothing past the edges of the map.
    pub(crate) fn closed(&self) -> Self {
        Self { border: Border::Closed, ..self.clone() }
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
        let rectangle = Rectangle { height: self.height, width: self.width, has_outside };
        (self.floor_height == self.height).then_some(rectangle)
    }

    /// What each direction adds to the number of an inner cell, and the set of the other places.
    /// All steps from an *inner* cell stay within its floor, and pass no edge.
    pub(super) fn inner_steps(&self) -> (Vec<u32>, FixedBitSet) {
        let directions = &self.directions;
        let mut outer = FixedBitSet::with_capacity(self.place_count());
        outer.insert_range(..);
        let longest = |part: fn(Direction) -> i32| {
            directions.iter().map(|&direction| part(direction).unsigned_abs()).max().unwrap_or(0)
        };
        let rows = longest(Direction::rows);
        let columns = longest(Direction::columns);
        if longest(Direction::floors) == 0 && 2 * columns < self.width {
            let inner_rows = rows..self.floor_height.saturating_sub(rows);
            for row in
                (0..self.height).filter(|row| inner_rows.contains(&(row % self.floor_height)))
            {
                let first = (row * self.width + columns) as usize;
                outer.remove_range(first..first + (self.width - 2 * columns) as usize);
            }
        }
        let offset = |by: &Direction| {
            (by.rows() as u32).wrapping_mul(self.width).wrapping_add_signed(by.columns())
        };
        (directions.iter().map(offset).collect(), outer)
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
    #[inline(always)]
    pub(crate) fn neighbor(&self, from: Position, direction: Direction) -> Option<Position> {
        if self.floor_height == self.height && direction.floors() == 0 {
            self.within_floor(from, direction)
        } else {
            self.among_floors(from, direction)
        }
    }

    /// [`Self::neighbor`] for a position that is counted from the top of its floor.
    #[inline(always)]
    fn within_floor(&self, from: Position, direction: Direction) -> Option<Position> {
        let to = from.offset(direction);
        if to.row < self.floor_height && to.column < self.width {
            return Some(to);
        }
        (self.border == Border::Wrapping).then(|| self.wrapped(to))
    }

    #[cold]
    fn wrapped(&self, to: Position) -> Position {
        let wrap = |index: u32, length: u32| (index as i32).rem_euclid(length as i32) as u32;
        Position::new(wrap(to.row, self.floor_height), wrap(to.column, self.width))
    }

    fn among_floors(&self, from: Position, direction: Direction) -> Option<Position> {
        let (floor, on_floor) = self.locate(from);
        let floor =
            floor.checked_add_signed(direction.floors()).filter(|&it| it < self.floors())?;
        let on_floor = self.within_floor(on_floor, direction)?;
        let to = Position::new(floor * self.floor_height + on_floor.row, on_floor.column);
        match &self.stairs {
            Some(stairs) if direction.floors() != 0 => {
                (stairs[self.place(from).index()] && stairs[self.place(to).index()]).then_some(to)
            }
            _ => Some(to),
        }
    }

    /// Whether a step from `from` that has no [`Self::neighbor`] passes the edge of the first floor.
    #[inline]
    pub(crate) fn leads_out(&self, from: Position, direction: Direction) -> bool {
        direction.floors() == 0 && from.row < self.floor_height
    }

    /// Where a step from the cell `from` leads: to a cell, to [`Position::OUTSIDE`], or nowhere.
    #[inline]
    pub(crate) fn step(&self, from: Position, direction: Direction) -> Option<Position> {
        self.neighbor(from, direction).or_else(|| {
            (self.has_outside() && self.leads_out(from, direction)).then_some(Position::OUTSIDE)
        })
    }

    /// The cells on which a step in `direction` from the outside can land, in reading order.
    pub(crate) fn entrances(&self, direction: Direction) -> impl Iterator<Item = Position> + use<> {
        let band = |offset: i32, length: u32| match offset.unsigned_abs().min(length) {
            depth if offset > 0 => 0..depth,
            depth => length - depth..length,
        };
        let rows = band(direction.rows(), self.floor_height);
        let columns = band(direction.columns(), self.width);
        let width = self.width;
        (0..self.floor_height).flat_map(move |row| {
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
    fn floors_are_joined_by_their_stairs_alone() {
        let flat = Topology::new(&Grid::filled(4, 2, Tile(0)), &[], Border::Open);
        let floors = flat.with_floors(2, &[], Some([0, 1, 4].into_iter().chain([7]).collect()));
        let step = |row, column, direction| floors.step(Position::new(row, column), direction);
        assert_eq!(step(0, 0, Direction::NEXT_FLOOR), Some(Position::new(2, 0)));
        assert_eq!(step(2, 0, Direction::PREVIOUS_FLOOR), Some(Position::new(0, 0)));
        assert_eq!(step(0, 1, Direction::NEXT_FLOOR), None);
        assert_eq!(step(0, 0, Direction::PREVIOUS_FLOOR), None);
        assert_eq!(step(1, 0, Direction::DOWN), Some(Position::OUTSIDE));
        assert_eq!(step(2, 0, Direction::UP), None);
        assert_eq!(floors.as_plain_rectangle(), None);
    }

    #[test]
    fn an_inner_step_is_an_addition() {
        let flat = Topology::new(&Grid::filled(8, 5, Tile(0)), &[], Border::Wrapping);
        let directions = [Direction::UP, Direction::new(1, -2).unwrap()];
        let floors = flat.with_floors(2, &directions, None);
        let (offsets, outer) = floors.inner_steps();
        assert_eq!(Vec::from_iter(outer.zeroes()), [7, 12, 27, 32]);
        for place in outer.zeroes().map(|place| place as u32) {
            for (direction, offset) in directions.into_iter().zip(&offsets) {
                let to = floors.neighbor(floors.position(PlaceId(place)), direction);
                assert_eq!(to, Some(floors.position(PlaceId(place.wrapping_add(*offset)))));
            }
        }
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
