//! The grid as one byte of open directions for each cell, with its dead ends filled.
//!
//! Cells are numbered in reading order, and directions in the order of the topology. Bit `n` of a
//! cell's *openings* is set if direction `n` leads to a cell that is worth entering. Openings are
//! symmetric: if one leads from a cell to another, its reverse leads back. Building the maze takes
//! time in proportion to the cells.

use super::catalog::{Catalog, MAX_DIRECTIONS};
use crate::budget::{Meter, OutOfBudget};
use crate::model::{Cells, Direction, Tile};
use crate::ruleset::Level;

/// What a cell is to this search. The kinds from `Door` on are landmarks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CellKind {
    Wall,
    Plain,
    Door,
    Site,
}

pub(super) struct Maze<'a> {
    pub(super) level: &'a Level,
    pub(super) catalog: &'a Catalog,
    pub(super) directions: &'a [Direction],
    /// By cell.
    pub(super) kinds: Vec<CellKind>,
    pub(super) openings: Vec<u8>,
    /// By direction, the bit of its reverse.
    reverse_bits: [u8; MAX_DIRECTIONS],
    /// By direction, what a step adds to a cell's number. It holds only in a plain rectangle.
    offsets: [isize; MAX_DIRECTIONS],
    is_plain_rectangle: bool,
}

/// The first direction among `openings`. The remainder spares its users a bounds check.
#[inline]
fn first_opening(openings: u8) -> usize {
    openings.trailing_zeros() as usize % MAX_DIRECTIONS
}

/// `openings` without its first direction.
#[inline]
fn later_openings(openings: u8) -> u8 {
    openings & openings.wrapping_sub(1)
}

impl<'a> Maze<'a> {
    /// The memory for a kind, the openings and a node number for each cell.
    pub(super) fn bytes(level: &Level) -> usize {
        level.grid().area().saturating_mul(6)
    }

    pub(super) fn new(
        level: &'a Level,
        catalog: &'a Catalog,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        meter.check(Self::bytes(level))?;
        let directions = level.topology().directions();
        let mut maze = Self {
            level,
            catalog,
            directions,
            kinds: cell_kinds(level, catalog),
            openings: vec![0; level.grid().area()],
            reverse_bits: Default::default(),
            offsets: Default::default(),
            is_plain_rectangle: level.topology().as_plain_rectangle().is_some(),
        };
        // A direction that is listed twice is opened only under its first number.
        let number_of = |direction: Direction| {
            directions.iter().position(|&other| other == direction).unwrap_or_default()
        };
        let width = level.grid().width() as isize;
        for (number, &direction) in directions.iter().enumerate() {
            maze.offsets[number] = direction.rows() as isize * width + direction.columns() as isize;
            maze.reverse_bits[number] = 1 << number_of(direction.reversed());
            if maze.is_plain_rectangle {
                maze.open_by_rows(number_of(direction));
            } else {
                maze.open_by_cells(number_of(direction));
            }
        }
        maze.fill_dead_ends();
        Ok(maze)
    }

    /// Leaves `cell` in `direction`, and follows the corridor to a cell that `is_end`, which it
    /// returns. `visit` sees each cell that is entered, with the direction of the step.
    #[inline]
    pub(super) fn follow(
        &self,
        mut cell: usize,
        mut direction: usize,
        is_end: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, usize),
    ) -> usize {
        loop {
            cell = self.step(cell, direction);
            visit(cell, direction);
            if is_end(cell) {
                return cell;
            }
            debug_assert_eq!(self.openings[cell].count_ones(), 2);
            direction = first_opening(self.openings[cell] & !self.reverse_bits[direction]);
        }
    }

    /// What it costs to enter `cell` in `direction`.
    #[inline]
    pub(super) fn cost(&self, cell: usize, direction: usize) -> u32 {
        let passable = self.catalog.passable(self.level.grid().tile(cell));
        passable.map_or(0, |passable| passable.costs[direction])
    }

    /// The landmarks, and the *junctions*, which are the plain cells with three or more openings.
    pub(super) fn landmarks_and_junctions(&self) -> Vec<usize> {
        self.cells_where(|openings, kind| {
            (kind >= CellKind::Door) | (later_openings(later_openings(openings)) != 0)
        })
    }

    /// The cell to which an open `direction` leads.
    #[inline]
    fn step(&self, cell: usize, direction: usize) -> usize {
        if self.is_plain_rectangle {
            cell.wrapping_add_signed(self.offsets[direction])
        } else {
            self.neighbor(cell, direction).unwrap_or(cell)
        }
    }

    #[cold]
    fn neighbor(&self, cell: usize, direction: usize) -> Option<usize> {
        let grid = self.level.grid();
        let next = self.level.topology().neighbor(grid.position(cell), self.directions[direction]);
        next.map(|next| grid.index(next))
    }

    /// Opens `direction` wherever it joins two cells that are not walls.
    fn open_by_cells(&mut self, direction: usize) {
        for cell in 0..self.kinds.len() {
            let is_passable = |cell: usize| self.kinds[cell] != CellKind::Wall;
            let is_open =
                is_passable(cell) && self.neighbor(cell, direction).is_some_and(is_passable);
            self.openings[cell] |= u8::from(is_open) << direction;
        }
    }

    /// [`Self::open_by_cells`] for a plain rectangle, in a form that the compiler vectorises.
    fn open_by_rows(&mut self, direction: usize) {
        let grid = self.level.grid();
        // The rows or columns from which a step of `shift` stays on the map.
        let staying = |length: u32, shift: i32| {
            (-shift).max(0) as usize..(length as usize).saturating_sub(shift.max(0) as usize)
        };
        let columns = staying(grid.width(), self.directions[direction].columns());
        if columns.is_empty() {
            return;
        }
        let bit = 1u8 << direction;
        for row in staying(grid.height(), self.directions[direction].rows()) {
            let first = row * grid.width() as usize + columns.start;
            let targets = &self.kinds[first.wrapping_add_signed(self.offsets[direction])..];
            let pairs = self.kinds[first..].iter().zip(targets);
            let row_openings = &mut self.openings[first..first + columns.len()];
            for (openings, (&here, &there)) in row_openings.iter_mut().zip(pairs) {
                let is_open = (here != CellKind::Wall) & (there != CellKind::Wall);
                *openings |= if is_open { bit } else { 0 };
            }
        }
    }

    /// No shortest leg enters a cell that has one opening and is not a site, so it becomes a wall.
    fn fill_dead_ends(&mut self) {
        let is_dead_end = |openings: u8, kind| {
            (openings != 0) & (later_openings(openings) == 0) & (kind != CellKind::Site)
        };
        for mut cell in self.cells_where(is_dead_end) {
            let mut openings = self.openings[cell];
            while is_dead_end(openings, self.kinds[cell]) {
                let direction = first_opening(openings);
                self.openings[cell] = 0;
                self.kinds[cell] = CellKind::Wall;
                cell = self.step(cell, direction);
                openings = self.openings[cell] & !self.reverse_bits[direction];
                self.openings[cell] = openings;
            }
        }
    }

    /// The cells whose openings and kind pass `test`, which should not branch.
    #[inline]
    fn cells_where(&self, test: impl Fn(u8, CellKind) -> bool) -> Vec<usize> {
        // Testing a whole block before looking at any result lets the compiler use vectors.
        const BLOCK: usize = 512;
        let mut cells = Vec::new();
        let mut results = [0; BLOCK];
        let blocks = self.openings.chunks(BLOCK).zip(self.kinds.chunks(BLOCK));
        for (block, (openings, kinds)) in blocks.enumerate() {
            for (result, (&openings, &kind)) in results.iter_mut().zip(openings.iter().zip(kinds)) {
                *result = u8::from(test(openings, kind));
            }
            let passed = memchr::memchr_iter(1, &results[..kinds.len()]);
            cells.extend(passed.map(|offset| block * BLOCK + offset));
        }
        cells
    }
}

fn cell_kinds(level: &Level, catalog: &Catalog) -> Vec<CellKind> {
    let kind_of = |tile: u16| match catalog.passable(Tile(tile)) {
        None => CellKind::Wall,
        Some(passable) if passable.is_site => CellKind::Site,
        Some(passable) if passable.lock.is_always_open() => CellKind::Plain,
        Some(_) => CellKind::Door,
    };
    let mut kinds: Vec<CellKind> = match level.grid().cells() {
        Cells::Narrow(tiles) => {
            let by_tile: [CellKind; 256] = std::array::from_fn(|tile| kind_of(tile as u16));
            tiles.iter().map(|&tile| by_tile[usize::from(tile)]).collect()
        }
        Cells::Wide(tiles) => tiles.iter().map(|&tile| kind_of(tile)).collect(),
    };
    for position in level.start.walkers.iter().copied().chain(level.goal.cell()) {
        let kind = &mut kinds[level.grid().index(position)];
        if *kind != CellKind::Wall {
            *kind = CellKind::Site;
        }
    }
    kinds
}
