//! The map as the search reads it: one byte for each cell, inside a margin.
//!
//! Cells that every handler treats alike share a *class*. Each tile on the map has one, and so do
//! the goal cell and the margin. The margin is as wide as the longest move, so that a move is one
//! addition to a cell's number and needs no test for the edge.
//!
//! Cells are numbered in reading order, margin included.

use crate::huge_pages::with_capacity;
use crate::model::{Cells, Direction, Position, Tile};
use crate::ruleset::Level;
use crate::search::{Job, Stop};

pub(super) type Class = u8;

/// The class of the cells that lie off the map.
pub(super) const MARGIN: Class = 0;

const MAX_TILES: usize = 255;

/// What the cells of a class hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Nothing,
    Fixed(Tile),
}

/// The size of a map with its margin.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    margin_rows: u32,
    margin_columns: u32,
    pub(super) height: usize,
    pub(super) width: usize,
}

impl Frame {
    fn new(level: &Level) -> Self {
        let directions = level.topology().directions();
        let longest = |length: fn(Direction) -> i32| {
            directions.iter().map(|&direction| length(direction).unsigned_abs()).max().unwrap_or(0)
        };
        let margin_rows = longest(Direction::rows);
        let margin_columns = longest(Direction::columns);
        let height = (level.grid().height() + 2 * margin_rows) as usize;
        let width = (level.grid().width() + 2 * margin_columns) as usize;
        Self { margin_rows, margin_columns, height, width }
    }

    #[inline]
    pub(super) fn cell(&self, position: Position) -> u32 {
        (position.row + self.margin_rows) * self.width as u32 + position.column + self.margin_columns
    }

    /// The inverse of [`Self::cell`]. For a cell of the margin, it is a position off the map.
    #[inline]
    pub(super) fn position(&self, cell: u32) -> Position {
        let row = cell / self.width as u32;
        let column = cell % self.width as u32;
        Position::new(row.wrapping_sub(self.margin_rows), column.wrapping_sub(self.margin_columns))
    }

    /// How many rows and columns a step in `direction` moves.
    pub(super) fn displacement(&self, direction: Direction) -> (i32, i32) {
        (direction.rows(), direction.columns())
    }

    /// What a step in `direction` adds to a cell's number, in wrapping arithmetic.
    pub(super) fn offset(&self, direction: Direction) -> u32 {
        let (rows, columns) = self.displacement(direction);
        (rows as u32).wrapping_mul(self.width as u32).wrapping_add_signed(columns)
    }

    /// The most by which one step can change a cell's number.
    pub(super) fn longest_offset(&self) -> u32 {
        self.margin_rows * self.width as u32 + self.margin_columns
    }
}

pub(super) struct ClassGrid<'a> {
    pub(super) level: &'a Level,
    pub(super) frame: Frame,
    /// By cell number.
    pub(super) classes: Vec<Class>,
    /// By class.
    pub(super) contents: Vec<Content>,
    /// The class of the goal cell, if the goal is a cell.
    pub(super) goal: Option<Class>,
}

impl<'a> ClassGrid<'a> {
    /// Declines unless the classes fit in a byte and the cells in 32 bits.
    pub(super) fn fits(job: &Job) -> Result<(), Stop> {
        let level = job.level;
        let own_classes = usize::from(level.goal.cell().is_some());
        let classes = level.board.tiles_on_grid().count() + own_classes;
        let has_few_kinds = job.profile().tiles.len().max(classes) <= MAX_TILES;
        Job::require(has_few_kinds, "the level has more than 255 kinds of cell")?;
        // A thin map under long moves would be nearly all margin.
        let frame = Frame::new(level);
        let most_cells = (16 * level.grid().area() as u64).clamp(1 << 24, u32::MAX.into());
        let is_small = frame.height as u64 * frame.width as u64 <= most_cells;
        Job::require(is_small, "the map is too large, or too long and thin")
    }

    /// The memory that [`Self::new`] takes.
    pub(super) fn bytes(level: &Level) -> usize {
        let frame = Frame::new(level);
        frame.height * frame.width
    }

    pub(super) fn new(job: &Job<'a>) -> Self {
        let level = job.level;
        let mut contents = vec![Content::Nothing];
        let mut class_of_tile = vec![MARGIN; level.legend().tiles.len().max(256)];
        for tile in level.board.tiles_on_grid() {
            class_of_tile[tile.index()] = contents.len() as Class;
            contents.push(Content::Fixed(tile));
        }
        let frame = Frame::new(level);
        let classes = match level.grid().cells() {
            Cells::Narrow(tiles) => classify(level, frame, tiles, &class_of_tile[..256]),
            Cells::Wide(tiles) => classify(level, frame, tiles, &class_of_tile),
        };
        let mut grid = Self { level, frame, classes, contents, goal: None };
        if let Some(goal) = level.goal.cell()
            && let Some(tile) = level.grid().get(goal)
        {
            grid.goal = Some(grid.single_out(goal, Content::Fixed(tile)));
        }
        grid
    }

    /// Gives the cell at `position` a class of its own.
    fn single_out(&mut self, position: Position, content: Content) -> Class {
        let class = self.contents.len() as Class;
        self.contents.push(content);
        self.classes[self.frame.cell(position) as usize] = class;
        class
    }

    #[inline]
    pub(super) fn class(&self, cell: u32) -> Class {
        self.classes[cell as usize]
    }

    pub(super) fn all_classes(&self) -> impl Iterator<Item = Class> + use<> {
        (0..self.contents.len()).map(|class| class as Class)
    }

    /// About how many cells have `class`. A cell that is singled out also counts for its tile.
    pub(super) fn count(&self, class: Class) -> usize {
        match self.contents[usize::from(class)] {
            Content::Nothing => self.classes.len() - self.level.grid().area(),
            Content::Fixed(tile) if self.goal != Some(class) => {
                self.level.board.tile_counts()[tile.index()] as usize
            }
            _ => 1,
        }
    }

    pub(super) fn cells_of(&self, class: Class) -> impl Iterator<Item = u32> {
        memchr::memchr_iter(class, &self.classes).map(|cell| cell as u32)
    }

    /// The cell of the map that a cell of the margin stands for, if the map wraps round.
    pub(super) fn wrapped(&self, cell: u32) -> Option<u32> {
        let grid = self.level.grid();
        let outside = self.frame.position(cell);
        let row = outside.row as i32;
        let column = outside.column as i32;
        let edge_row = row.clamp(0, grid.height() as i32 - 1);
        let edge_column = column.clamp(0, grid.width() as i32 - 1);
        let edge = Position::new(edge_row as u32, edge_column as u32);
        let outward = Direction::new(row - edge_row, column - edge_column)?;
        Some(self.frame.cell(self.level.topology().neighbor(edge, outward)?))
    }
}

/// The class of every cell of `frame`.
#[inline(always)]
fn classify<T: Copy + Into<usize>>(
    level: &Level,
    frame: Frame,
    tiles: &[T],
    class_of_tile: &[Class],
) -> Vec<Class> {
    let area = frame.height * frame.width;
    let mut classes = with_capacity(area);
    for (row, tiles) in tiles.chunks(level.grid().width() as usize).enumerate() {
        classes.resize(frame.cell(Position::new(row as u32, 0)) as usize, MARGIN);
        classes.extend(tiles.iter().map(|&tile| class_of_tile[tile.into()]));
    }
    classes.resize(area, MARGIN);
    classes
}
