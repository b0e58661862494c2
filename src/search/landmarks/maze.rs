//! The grid as a byte of open directions for each cell, with its dead ends filled.

use super::MAX_DIRECTIONS;
use super::catalog::Catalog;
use crate::budget::{Meter, OutOfBudget};
use crate::model::{Cells, Direction, Tile};
use crate::ruleset::Level;

/// The part that a cell plays in this search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Wall,
    Plain,
    Door,
    Site,
}

pub(super) struct Maze<'a> {
    pub(super) level: &'a Level,
    pub(super) catalog: &'a Catalog,
    pub(super) ways: &'a [Direction],
    pub(super) parts: Vec<Part>,
    /// For each cell, a bit for each of `ways` that leads to a cell worth entering.
    pub(super) openings: Vec<u8>,
    /// By way: what it adds to a cell's number, and the bit of the way back.
    offsets: [isize; MAX_DIRECTIONS],
    back: [u8; MAX_DIRECTIONS],
    wraps: bool,
}

/// The first way among `openings`.
#[inline]
pub(super) fn first_way(openings: u8) -> usize {
    openings.trailing_zeros() as usize % MAX_DIRECTIONS
}

/// `openings` less its first way.
#[inline]
pub(super) fn other_ways(openings: u8) -> u8 {
    openings & openings.wrapping_sub(1)
}

impl<'a> Maze<'a> {
    /// Counts a node number for each cell, too.
    pub(super) fn bytes(level: &Level) -> usize {
        6 * level.grid().area()
    }

    pub(super) fn new(
        level: &'a Level,
        catalog: &'a Catalog,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        meter.check(Self::bytes(level))?;
        let (ways, wraps) = (level.movement().directions(), level.movement().wraps());
        let (parts, openings) = (parts(level, catalog), vec![0; level.grid().area()]);
        let (offsets, back) = Default::default();
        let mut maze = Self { level, catalog, ways, parts, openings, offsets, back, wraps };
        // A direction that is listed twice is opened once.
        let number =
            |way: Direction| ways.iter().position(|&other| other == way).unwrap_or_default();
        for (index, &way) in ways.iter().enumerate() {
            maze.offsets[index] =
                way.rows() as isize * level.grid().width() as isize + way.columns() as isize;
            maze.back[index] = 1 << number(way.reversed());
            if wraps { maze.open_round(number(way)) } else { maze.open(number(way)) }
        }
        maze.fill_dead_ends();
        Ok(maze)
    }

    /// The cell that an open `way` leads to.
    #[inline]
    pub(super) fn step(&self, cell: usize, way: usize) -> usize {
        if self.wraps {
            self.step_round(cell, way)
        } else {
            cell.wrapping_add_signed(self.offsets[way])
        }
    }

    /// Leaves `cell` by `way` and follows the corridor until it reaches a cell that `ends` it.
    /// `each` sees every cell entered, with the way into it.
    #[inline]
    pub(super) fn follow(
        &self,
        (mut cell, mut way): (usize, usize),
        ends: impl Fn(usize) -> bool,
        mut each: impl FnMut(usize, usize),
    ) -> usize {
        loop {
            cell = self.step(cell, way);
            each(cell, way);
            if ends(cell) {
                return cell;
            }
            way = first_way(self.openings[cell] & !self.back[way]);
        }
    }

    #[inline]
    pub(super) fn cost(&self, cell: usize, way: usize) -> u32 {
        self.catalog.kind(self.level.grid().tile(cell)).map_or(0, |kind| kind.costs[way])
    }

    #[cold]
    fn step_round(&self, cell: usize, way: usize) -> usize {
        let grid = self.level.grid();
        self.level
            .topology()
            .neighbor(grid.position(cell), self.ways[way])
            .map_or(cell, |next| grid.index(next))
    }

    fn open(&mut self, way: usize) {
        let (grid, direction) = (self.level.grid(), self.ways[way]);
        let inside = |length: u32, shift: i32| {
            (-shift).max(0) as usize..(length as usize).saturating_sub(shift.max(0) as usize)
        };
        let (columns, bit) = (inside(grid.width(), direction.columns()), 1u8 << way);
        for row in inside(grid.height(), direction.rows()).filter(|_| !columns.is_empty()) {
            let from = row * grid.width() as usize + columns.start;
            let pairs = self.parts[from..]
                .iter()
                .zip(&self.parts[from.wrapping_add_signed(self.offsets[way])..]);
            for (openings, (&here, &there)) in
                self.openings[from..from + columns.len()].iter_mut().zip(pairs)
            {
                *openings |= if (here != Part::Wall) & (there != Part::Wall) { bit } else { 0 };
            }
        }
    }

    fn open_round(&mut self, way: usize) {
        for cell in 0..self.parts.len() {
            let is_open = self.parts[cell] != Part::Wall
                && self.parts[self.step_round(cell, way)] != Part::Wall;
            self.openings[cell] |= u8::from(is_open) << way;
        }
    }

    /// No shortest leg enters a cell that has one opening and is no site.
    fn fill_dead_ends(&mut self) {
        let is_dead_end = |openings: u8, part| {
            (openings != 0) & (other_ways(openings) == 0) & (part != Part::Site)
        };
        for mut cell in self.cells_where(is_dead_end) {
            let mut openings = self.openings[cell];
            while is_dead_end(openings, self.parts[cell]) {
                let way = first_way(openings);
                (self.openings[cell], self.parts[cell]) = (0, Part::Wall);
                cell = self.step(cell, way);
                openings = self.openings[cell] & !self.back[way];
                self.openings[cell] = openings;
            }
        }
    }

    /// The cells whose openings and part pass `test`.
    #[inline]
    pub(super) fn cells_where(&self, test: impl Fn(u8, Part) -> bool) -> Vec<usize> {
        // Testing a block before looking at any result lets the compiler use vectors.
        const BLOCK: usize = 512;
        let (mut cells, mut passed) = (Vec::new(), [0; BLOCK]);
        for (block, (openings, parts)) in
            self.openings.chunks(BLOCK).zip(self.parts.chunks(BLOCK)).enumerate()
        {
            for (passed, (&openings, &part)) in passed.iter_mut().zip(openings.iter().zip(parts)) {
                *passed = u8::from(test(openings, part));
            }
            cells.extend(
                memchr::memchr_iter(1, &passed[..parts.len()]).map(|cell| block * BLOCK + cell),
            );
        }
        cells
    }
}

fn parts(level: &Level, catalog: &Catalog) -> Vec<Part> {
    let part = |tile: u16| match catalog.kind(Tile(tile)) {
        None => Part::Wall,
        Some(kind) if kind.is_site => Part::Site,
        Some(kind) if kind.lock.enough != 0 => Part::Door,
        Some(_) => Part::Plain,
    };
    let mut parts: Vec<Part> = match level.grid().cells() {
        Cells::Narrow(tiles) => {
            let table: [Part; 256] = std::array::from_fn(|tile| part(tile as u16));
            tiles.iter().map(|&tile| table[usize::from(tile)]).collect()
        }
        Cells::Wide(tiles) => tiles.iter().map(|&tile| part(tile)).collect(),
    };
    let goal = level.goal.cell();
    for cell in level.start.walkers.iter().copied().chain(goal).map(|at| level.grid().index(at)) {
        if parts[cell] != Part::Wall {
            parts[cell] = Part::Site;
        }
    }
    parts
}
