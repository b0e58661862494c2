//! The grid as the search reads it: one word a cell, inside a margin that no move can cross.

use crate::machine::with_capacity;
use crate::model::{Cells, Position, Tile};
use crate::ruleset::{Level, Place};
use crate::search::Job;

/// The class of the margin.
pub(super) const MARGIN: u8 = 0;
/// A bit that is set in every word.
pub(super) const ALWAYS: u16 = 1 << 15;

/// Each tile present has a class, and a goal cell has another. A cell's word holds its class in the
/// low bits, and leaves the others for visits, so that a step touches memory once.
pub(super) struct Plan<'a> {
    level: &'a Level,
    /// The tile of each class.
    pub(super) tiles: Vec<Tile>,
    pub(super) goal_class: Option<u8>,
    pub(super) class_bits: u32,
    /// What each of the movement's directions adds to a cell's number.
    pub(super) offsets: Vec<i32>,
    stride: u32,
    origin: u32,
}

/// How far a move can lead past the edge, in rows and in columns.
fn margins(level: &Level) -> (usize, usize) {
    level.rules.0.movement.directions().iter().fold((0, 0), |(rows, columns), way| {
        (rows.max(way.rows().unsigned_abs() as usize), columns.max(way.columns().unsigned_abs() as usize))
    })
}

impl<'a> Plan<'a> {
    pub(super) const MOST_TILES: usize = 254;

    /// Its cells, margins included. Neighbouring rows share the margin between them.
    pub(super) fn size(level: &Level) -> usize {
        let (rows, columns) = margins(level);
        (level.grid().height() as usize + 2 * rows) * (level.grid().width() as usize + columns) + columns
    }

    pub(super) fn new(job: &Job<'a>) -> Self {
        let (level, (rows, columns)) = (job.level, margins(job.level));
        let stride = level.grid().width() + columns as u32;
        let mut tiles = [&[level.board.legend.floor], &job.profile().tiles[..]].concat();
        let goal = if let Place::Cell(goal) = level.objective.place { level.grid().get(goal) } else { None };
        tiles.extend(goal);
        let ways = level.rules.0.movement.directions().iter();
        Self {
            level,
            goal_class: goal.map(|_| (tiles.len() - 1) as u8),
            class_bits: tiles.len().next_power_of_two().ilog2(),
            tiles,
            offsets: ways.map(|way| way.rows().wrapping_mul(stride as i32) + way.columns()).collect(),
            stride,
            origin: rows as u32 * stride + columns as u32,
        }
    }

    /// The word of each cell, with no visits.
    pub(super) fn lay_out(&self) -> Vec<u16> {
        let (grid, margin) = (self.level.grid(), ALWAYS | u16::from(MARGIN));
        let mut word_of = vec![margin; self.level.board.legend.tiles.len().max(256)];
        for class in (1..self.tiles.len()).rev() {
            word_of[self.tiles[class].index()] = ALWAYS | class as u16;
        }
        let (mut words, width) = (with_capacity(Self::size(self.level)), grid.width() as usize);
        for row in 0..grid.height() {
            words.resize(self.cell(Position::new(row, 0)) as usize, margin);
            let (start, narrow) = (row as usize * width, &word_of[..256]);
            match grid.cells() {
                Cells::Narrow(cells) => {
                    words.extend(cells[start..][..width].iter().map(|&tile| narrow[usize::from(tile)]))
                }
                Cells::Wide(cells) => {
                    words.extend(cells[start..][..width].iter().map(|&tile| word_of[usize::from(tile)]))
                }
            }
        }
        words.resize(Self::size(self.level), margin);
        if let (Place::Cell(goal), Some(class)) = (self.level.objective.place, self.goal_class) {
            words[self.cell(goal) as usize] = ALWAYS | u16::from(class);
        }
        words
    }

    #[inline]
    pub(super) fn class_mask(&self) -> u16 {
        (1 << self.class_bits) - 1
    }

    /// How many layers have room in a word.
    #[inline]
    pub(super) fn layers_per_plane(&self) -> u32 {
        ALWAYS.ilog2() - self.class_bits
    }

    #[inline]
    pub(super) fn cell(&self, position: Position) -> u32 {
        self.origin + position.row * self.stride + position.column
    }

    #[inline]
    pub(super) fn position(&self, cell: u32) -> Position {
        Position::new((cell - self.origin) / self.stride, (cell - self.origin) % self.stride)
    }
}
