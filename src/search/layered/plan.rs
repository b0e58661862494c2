//! The grid as the search reads it: classes of cells, in patches that are numbered down each strip
//! of 16 columns, inside a margin that no move can cross.

use super::patch::SIDE;
use crate::model::{Position, Tile};
use crate::ruleset::{Level, WinPlace};
use crate::search::Job;

const LENGTH: u32 = SIDE as u32;

/// Each tile present has a class, and a goal cell has another.
pub(super) struct Plan<'a> {
    pub(super) level: &'a Level,
    /// The tile of each class.
    pub(super) tiles: Vec<Tile>,
    pub(super) goal: Option<(Position, u8)>,
    /// By tile number.
    classes: Vec<u8>,
    /// Its patches, margins included.
    pub(super) patches: usize,
    /// Patches in a strip. Neighbouring strips share the margin between them.
    pub(super) stride: u32,
    /// The patch of the top left cell.
    pub(super) origin: u32,
    margins: (u32, u32),
}

/// How many patches a move can lead past the edge, in rows and in columns.
fn margins(level: &Level) -> (u32, u32) {
    let patches = |cells: i32| cells.unsigned_abs().div_ceil(LENGTH);
    let ways = level.movement().directions().iter();
    ways.fold((0, 0), |(rows, columns), way| {
        (rows.max(patches(way.rows())), columns.max(patches(way.columns())))
    })
}

impl<'a> Plan<'a> {
    pub(super) const MAX_TILES: usize = 255;

    fn count_patches(level: &Level) -> usize {
        let ((rows, columns), grid) = (margins(level), level.grid());
        let (down, across) =
            (grid.height().div_ceil(LENGTH) + rows, grid.width().div_ceil(LENGTH) + 2 * columns);
        down as usize * across as usize + rows as usize
    }

    /// Whether its cells can be numbered, and are not nearly all margin, as a long thin grid's are.
    pub(super) fn suits(level: &Level) -> bool {
        let cells = (SIDE * SIDE) as u64 * Self::count_patches(level) as u64;
        cells <= (16 * level.grid().area() as u64).clamp(1 << 24, u32::MAX.into())
    }

    pub(super) fn new(job: &Job<'a>) -> Self {
        let (level, margins) = (job.level, margins(job.level));
        let (mut tiles, mut classes) =
            (job.profile().tiles.clone(), vec![0; level.legend().tiles.len()]);
        tiles.iter().enumerate().for_each(|(class, tile)| classes[tile.index()] = class as u8);
        let mut goal = None;
        if let WinPlace::Cell(cell) = level.goal.place
            && let Some(tile) = level.grid().get(cell)
        {
            goal = Some((cell, tiles.len() as u8));
            tiles.push(tile);
        }
        let stride = level.grid().height().div_ceil(LENGTH) + margins.0;
        Self {
            level,
            tiles,
            goal,
            classes,
            patches: Self::count_patches(level),
            stride,
            origin: margins.1 * stride + margins.0,
            margins,
        }
    }

    #[inline]
    pub(super) fn class(&self, position: Position) -> u8 {
        let grid = self.level.grid();
        match self.goal {
            Some((goal, class)) if goal == position => class,
            _ => self.classes[grid.tile(grid.index(position)).index()],
        }
    }

    #[inline]
    pub(super) fn cell(&self, Position { row, column }: Position) -> u32 {
        ((self.origin + column / LENGTH * self.stride) * LENGTH + row) * LENGTH + column % LENGTH
    }

    #[inline]
    pub(super) fn position(&self, cell: u32) -> Position {
        let (row, rows) = (cell / LENGTH - self.origin * LENGTH, self.stride * LENGTH);
        Position::new(row % rows, row / rows * LENGTH + cell % LENGTH)
    }

    /// Whether a move from some cell of `patch` might leave the map.
    pub(super) fn is_near_edge(&self, patch: usize) -> bool {
        let (corner, grid) = (self.position(LENGTH * LENGTH * patch as u32), self.level.grid());
        let is_near = |at: u32, margin: u32, length: u32| {
            at < LENGTH * margin || at + LENGTH * (1 + margin) > length
        };
        is_near(corner.row, self.margins.0, grid.height())
            || is_near(corner.column, self.margins.1, grid.width())
    }
}
