//! The grid as the search reads it: one byte a cell, inside a margin that no move can cross.

use crate::machine::zeroed;
use crate::model::{Cells, Position, Tile};
use crate::ruleset::{Level, Place};
use crate::search::Job;

/// The class of the margin.
pub(super) const MARGIN: u8 = 0;

pub(super) struct Plan {
    /// The class of each cell. Each tile present has one, and a goal cell has another.
    pub(super) classes: Vec<u8>,
    /// The tile of each class.
    pub(super) tiles: Vec<Tile>,
    pub(super) goal_class: Option<u8>,
    /// What each of the movement's directions adds to a cell's number.
    pub(super) offsets: Vec<i32>,
    stride: u32,
    origin: u32,
}

/// How far a move can lead past the edge, in rows and in columns.
fn margins(level: &Level) -> (usize, usize) {
    let ways = level.rules.0.movement.directions().iter();
    ways.fold((0, 0), |(rows, columns), way| {
        (rows.max(way.rows().unsigned_abs() as usize), columns.max(way.columns().unsigned_abs() as usize))
    })
}

impl Plan {
    pub(super) const MOST_TILES: usize = 254;

    /// Its cells, margins included. Neighbouring rows share the margin between them.
    pub(super) fn size(level: &Level) -> usize {
        let (rows, columns) = margins(level);
        (level.grid().height() as usize + 2 * rows) * (level.grid().width() as usize + columns) + columns
    }

    pub(super) fn new(job: &Job) -> Self {
        let (level, grid, (rows, columns)) = (job.level, job.level.grid(), margins(job.level));
        let (width, stride) = (grid.width() as usize, grid.width() as usize + columns);
        let tiles: Vec<Tile> =
            [level.board.legend.floor].into_iter().chain(job.profile().tiles.iter().copied()).collect();
        let mut class_of = vec![MARGIN; level.board.legend.tiles.len().max(256)];
        tiles.iter().enumerate().skip(1).for_each(|(class, tile)| class_of[tile.index()] = class as u8);
        let (mut classes, origin) = (zeroed(Self::size(level)), rows * stride + columns);
        let lines = classes[origin..].chunks_mut(stride);
        match grid.cells() {
            Cells::Narrow(cells) => {
                lines.zip(cells.chunks(width)).for_each(|(line, row)| translate(row, line, &class_of[..256]))
            }
            Cells::Wide(cells) => {
                lines.zip(cells.chunks(width)).for_each(|(line, row)| translate(row, line, &class_of))
            }
        }
        let offsets = level
            .rules
            .0
            .movement
            .directions()
            .iter()
            .map(|way| way.rows().wrapping_mul(stride as i32) + way.columns())
            .collect();
        let mut plan = Self { classes, tiles, goal_class: None, offsets, stride: stride as u32, origin: origin as u32 };
        if let Place::Cell(goal) = level.objective.place {
            let cell = plan.cell(goal) as usize;
            plan.tiles.push(plan.tiles[usize::from(plan.classes[cell])]);
            plan.classes[cell] = (plan.tiles.len() - 1) as u8;
            plan.goal_class = Some(plan.classes[cell]);
        }
        plan
    }

    #[inline]
    pub(super) fn cell(&self, position: Position) -> u32 {
        self.origin + position.row * self.stride + position.column
    }

    #[inline]
    pub(super) fn position(&self, cell: u32) -> Position {
        Position::new((cell - self.origin) / self.stride, (cell - self.origin) % self.stride)
    }

    #[inline]
    pub(super) fn class(&self, cell: u32) -> u8 {
        self.classes[cell as usize]
    }
}

#[inline]
fn translate<T: Copy + Into<usize>>(row: &[T], line: &mut [u8], class_of: &[u8]) {
    line.iter_mut().zip(row).for_each(|(class, &tile)| *class = class_of[tile.into()]);
}
