//! The map as the search reads it: one byte for each cell of a [`Frame`].
//!
//! Cells that every handler treats alike share a *class*. Each tile on the map has one, and so do
//! the margin, the goal cell, and each cell that can change.

use super::frame::Frame;
use crate::graph::Handling;
use crate::huge_pages::with_capacity;
use crate::model::{Cells, Position, Tile};
use crate::rule::Properties;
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
    /// The cell is this one of [`ClassGrid::changing`], and each layer says what it holds.
    Changing(usize),
}

pub(super) struct ClassGrid<'a> {
    pub(super) level: &'a Level,
    pub(super) frame: Frame,
    /// By cell number.
    pub(super) classes: Vec<Class>,
    /// By class.
    pub(super) contents: Vec<Content>,
    /// How many classes are walls. They come right after the margin.
    pub(super) wall_count: Class,
    /// The cells that can change.
    pub(super) changing: Vec<Position>,
    /// The class of the goal cell, if the goal is a cell.
    pub(super) goal: Option<Class>,
}

/// Whether a cell of `tile` can change in a way that matters.
fn can_change(job: &Job, tile: Tile) -> bool {
    job.profile().handling[tile.index()] == Handling::Asked
        && !job.level.legend().tile(tile).properties.contains(Properties::STAYS)
}

/// How many cells of the level can change.
pub(super) fn changing_cell_count(job: &Job) -> usize {
    let board = &job.level.board;
    let tiles = board.tiles_on_grid().filter(|&tile| can_change(job, tile));
    tiles.map(|tile| board.tile_counts()[tile.index()] as usize).sum()
}

impl<'a> ClassGrid<'a> {
    /// Declines unless the classes fit in a byte and the cells in 31 bits.
    pub(super) fn fits(job: &Job) -> Result<(), Stop> {
        let level = job.level;
        let singled_out = changing_cell_count(job) + usize::from(level.goal.cell().is_some());
        let classes = level.board.tiles_on_grid().count() + singled_out;
        let has_few_kinds = job.profile().tiles.len().max(classes) <= MAX_TILES;
        Job::require(has_few_kinds, "the level has more than 255 kinds of cell")?;
        // A thin map under long moves would be nearly all margin.
        let most_cells = (16 * level.grid().area() as u64).clamp(1 << 24, i32::MAX as u64);
        let is_small = Frame::new(level).area() as u64 <= most_cells;
        Job::require(is_small, "the map is too large, or too long and thin")
    }

    pub(super) fn new(job: &Job<'a>, frame: Frame) -> Self {
        let level = job.level;
        let mut contents = vec![Content::Nothing];
        let mut changing = Vec::new();
        let mut class_of_tile = vec![MARGIN; level.legend().tiles.len().max(256)];
        let is_wall = |&tile: &Tile| {
            level.legend().tile(tile).properties.contains(Properties::WALL)
                && !can_change(job, tile)
        };
        let (mut tiles, others): (Vec<_>, Vec<_>) = level.board.tiles_on_grid().partition(is_wall);
        let wall_count = tiles.len() as Class;
        tiles.extend(others);
        for tile in tiles {
            if can_change(job, tile) {
                changing.extend(level.board.cells_of(tile));
            } else {
                class_of_tile[tile.index()] = contents.len() as Class;
                contents.push(Content::Fixed(tile));
            }
        }
        let classes = match level.grid().cells() {
            Cells::Narrow(tiles) => classify(level, frame, tiles, &class_of_tile[..256]),
            Cells::Wide(tiles) => classify(level, frame, tiles, &class_of_tile),
        };
        let mut grid = Self { level, frame, classes, contents, wall_count, changing, goal: None };
        for index in 0..grid.changing.len() {
            grid.single_out(grid.changing[index], Content::Changing(index));
        }
        if let Some(goal) = level.goal.cell()
            && let Some(tile) = level.grid().get(goal)
        {
            if !can_change(job, tile) {
                grid.single_out(goal, Content::Fixed(tile));
            }
            grid.goal = Some(grid.class(frame.cell(goal)));
        }
        grid
    }

    /// Gives the cell at `position` a class of its own.
    fn single_out(&mut self, position: Position, content: Content) {
        self.classes[self.frame.cell(position) as usize] = self.contents.len() as Class;
        self.contents.push(content);
    }

    #[inline]
    pub(super) fn class(&self, cell: u32) -> Class {
        self.classes[cell as usize]
    }

    pub(super) fn all_classes(&self) -> impl Iterator<Item = Class> + use<> {
        (0..self.contents.len()).map(|class| class as Class)
    }

    /// About how many cells have `class`. The goal cell also counts for its tile.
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
}

/// The class of every cell of `frame`.
#[inline(always)]
fn classify<T: Copy + Into<usize>>(
    level: &Level,
    frame: Frame,
    tiles: &[T],
    class_of_tile: &[Class],
) -> Vec<Class> {
    let mut classes = with_capacity(frame.area());
    for (row, tiles) in tiles.chunks(level.grid().width() as usize).enumerate() {
        classes.resize(frame.cell(Position::new(row as u32, 0)) as usize, MARGIN);
        classes.extend(tiles.iter().map(|&tile| class_of_tile[tile.into()]));
    }
    classes.resize(frame.area(), MARGIN);
    classes
}
