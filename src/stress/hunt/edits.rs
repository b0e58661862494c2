//! The ways to make a case simpler. Each gives a candidate, which may or may not be valid.

use std::ops::Range;

use crate::collections::Map;
use crate::model::{Position, Tile};
use crate::ruleset::Case;
use crate::stress::case::{Size, grid_of};
use crate::stress::palette::Lock;
use crate::stress::problem::Problem;

/// What can be cut or cleared in runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    Floors,
    /// The same rows of every floor.
    Rows,
    Columns,
    /// The same rows and columns, for grids that must stay square.
    Both,
    Keys,
    /// The lines of the list with this index.
    List(usize),
    /// Cells become floor.
    Cells,
    /// Cells that are not floor become wall.
    Things,
    /// The numbers in cells become the least that they may be.
    Values,
}

impl Cut {
    /// Every cut that applies to the cases of `problem`, those that remove the most first.
    pub(super) fn all(problem: &Problem) -> Vec<Self> {
        let mut cuts = vec![Self::Floors];
        cuts.extend(if problem.is_square {
            &[Self::Both][..]
        } else {
            &[Self::Rows, Self::Columns]
        });
        cuts.push(Self::Keys);
        cuts.extend((0..problem.details.lists.len()).map(Self::List));
        cuts.extend([Self::Cells, Self::Things, Self::Values]);
        cuts
    }

    pub(super) fn length(self, case: &Case) -> usize {
        match self {
            Self::Floors => case.floors as usize,
            Self::Rows | Self::Both => case.floor_height() as usize,
            Self::Columns => case.grid.width() as usize,
            Self::Keys => case.keys.len(),
            Self::List(list) => case.lists[list].len(),
            Self::Cells | Self::Things => case.grid.area(),
            Self::Values => case.values.len(),
        }
    }

    /// Whether it can take away a start, a fixed corner or a counted line, which must be made good.
    pub(super) fn needs_mending(self) -> bool {
        matches!(self, Self::Floors | Self::Rows | Self::Columns | Self::Both | Self::List(_))
    }

    /// `case` with `run` cut, unless that changes nothing or leaves no grid.
    pub(super) fn apply(self, case: &Case, run: Range<usize>, problem: &Problem) -> Option<Case> {
        let mut edited = case.clone();
        let (height, width) = case.size();
        let gap = run.len() as u32;
        // Where a line of the smaller grid was before `gap` lines were cut in front of it.
        let old = |index: u32, gap: u32| if index < run.start as u32 { index } else { index + gap };
        match self {
            Self::Floors if gap < case.floors => {
                edited = case.remapped(case.floors - gap, (height, width), |cell| {
                    let row = old(cell.row / height, gap) * height + cell.row % height;
                    Position::new(row, cell.column)
                });
            }
            Self::Floors => return None,
            Self::Rows | Self::Columns | Self::Both => {
                let rows = if self == Self::Columns { 0 } else { gap };
                let columns = if self == Self::Rows { 0 } else { gap };
                let size = (height - rows, width - columns);
                if problem.fit(size) != size {
                    return None;
                }
                edited = case.resized(size, |cell| {
                    Position::new(old(cell.row, rows), old(cell.column, columns))
                });
            }
            Self::Keys => drop(edited.keys.drain(run)),
            Self::List(list) => drop(edited.lists[list].drain(run)),
            Self::Cells => edited.clear(run, problem.palette.floor, problem),
            Self::Things => edited.clear(run, problem.palette.wall, problem),
            Self::Values => {
                for value in &mut edited.values[run] {
                    *value = i64::from(problem.details.values.span.min).min(*value);
                }
            }
        }
        (edited != *case).then_some(edited)
    }
}

impl Case {
    /// Turns the cells of `run` that are not floor into `filler`, where the promises allow.
    fn clear(&mut self, run: Range<usize>, filler: Tile, problem: &Problem) {
        let promises = &problem.promises;
        for index in run.clone() {
            let tile = self.grid.tile(index);
            let cell = self.grid.position(index);
            if tile != problem.palette.floor
                && (run.len() == 1 || !promises.requires(tile))
                && promises.pin(self, cell).is_none()
            {
                self.grid.set(cell, filler);
            }
        }
    }

    /// The case with floors of another size. Each cell is copied from its `source` on the same floor.
    pub(super) fn resized(&self, size: Size, source: impl Fn(Position) -> Position) -> Self {
        self.remapped(self.floors, size, |cell| {
            let old = source(Position::new(cell.row % size.0, cell.column));
            Position::new(cell.row / size.0 * self.floor_height() + old.row, old.column)
        })
    }

    /// The case with another grid, each cell of which is copied from its `source`. Whatever names a
    /// cell moves with it, or is dropped with it.
    fn remapped(&self, floors: u32, size: Size, source: impl Fn(Position) -> Position) -> Self {
        let old_index = |cell| self.grid.index(source(cell));
        let grid = grid_of(floors * size.0, size.1, |cell| self.grid.tile(old_index(cell)));
        let values = grid.iter().filter_map(|(cell, _)| self.values.get(old_index(cell)).copied());
        let mut case = Self { values: values.collect(), floors, grid, ..self.clone() };
        if case.ends == [None; 2] && case.lists.is_empty() {
            return case;
        }
        let moved: Map<Position, Position> =
            case.grid.iter().map(|(cell, _)| (source(cell), cell)).collect();
        case.ends = self.ends.map(|end| moved.get(&end?).copied());
        for lines in &mut case.lists {
            lines.retain(|line| line.cells.iter().all(|cell| moved.contains_key(cell)));
            for line in lines {
                line.cells = line.cells.map(|cell| moved[&cell]);
            }
        }
        case
    }

    /// Numbers the values anew from `first` with no gaps, in the same order.
    pub(super) fn rank_values(&mut self, first: i64) {
        let mut sorted = self.values.clone();
        sorted.sort_unstable();
        sorted.dedup();
        for value in &mut self.values {
            *value = first + sorted.partition_point(|other| other < value) as i64;
        }
    }

    pub(super) fn uses(&self, lock: &Lock) -> bool {
        self.keys.contains(&lock.item)
            || lock.keys.iter().chain(&lock.doors).any(|&tile| !self.grid.find(tile).is_empty())
    }

    /// The case without the keys and doors of `lock`.
    pub(super) fn without(&self, lock: &Lock, floor: Tile) -> Self {
        let mut case = self.clone();
        case.keys.retain(|&key| key != lock.item);
        for &tile in lock.keys.iter().chain(&lock.doors) {
            for cell in self.grid.find(tile) {
                case.grid.set(cell, floor);
            }
        }
        case
    }

    /// The case with the keys and doors of `from` turned into those of `to`, if the two are alike.
    pub(super) fn renamed(&self, from: &Lock, to: &Lock) -> Option<Self> {
        let shape = |lock: &Lock| (lock.keys.len(), lock.doors.len(), lock.can_be_held);
        if shape(from) != shape(to) {
            return None;
        }
        let mut case = self.clone();
        if self.keys.contains(&from.item) {
            case.keys.retain(|&key| key != to.item);
            for key in case.keys.iter_mut().filter(|key| **key == from.item) {
                *key = to.item;
            }
        }
        for (&old, &new) in from.keys.iter().zip(&to.keys).chain(from.doors.iter().zip(&to.doors)) {
            for cell in self.grid.find(old) {
                case.grid.set(cell, new);
            }
        }
        Some(case)
    }
}
