//! The ways to make a case simpler. Each gives a candidate, which may or may not be valid.

use std::ops::Range;

use crate::model::{Position, Tile};
use crate::stress::case::{Case, grid_of};
use crate::stress::palette::Lock;
use crate::stress::problem::Problem;

/// What can be cut or cleared in runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    Rows,
    Columns,
    /// The same rows and columns, for grids that must stay square.
    Both,
    Keys,
    /// Cells become floor.
    Cells,
    /// Cells that are not floor become wall.
    Things,
}

impl Cut {
    pub(super) fn length(self, case: &Case) -> usize {
        match self {
            Self::Rows | Self::Both => case.grid.height() as usize,
            Self::Columns => case.grid.width() as usize,
            Self::Keys => case.keys.len(),
            Self::Cells | Self::Things => case.grid.area(),
        }
    }

    pub(super) fn shrinks_grid(self) -> bool {
        matches!(self, Self::Rows | Self::Columns | Self::Both)
    }

    /// `case` with `run` cut, unless that changes nothing or leaves no grid.
    pub(super) fn apply(self, case: &Case, run: Range<usize>, problem: &Problem) -> Option<Case> {
        let (palette, promises, grid) = (&problem.palette, &problem.promises, &case.grid);
        if self == Self::Keys {
            let mut case = case.clone();
            case.keys.drain(run);
            return Some(case);
        }
        if self.shrinks_grid() {
            let gap = |applies: bool| if applies { run.len() as u32 } else { 0 };
            let (rows, columns) = (gap(self != Self::Columns), gap(self != Self::Rows));
            let size = (grid.height() - rows, grid.width() - columns);
            let past =
                |index: u32, gap: u32| if index < run.start as u32 { index } else { index + gap };
            let old =
                |cell: Position| Position::new(past(cell.row, rows), past(cell.column, columns));
            return (problem.fit(size) == size).then(|| case.redrawn(size.0, size.1, old));
        }
        let filler = if self == Self::Cells { palette.floor } else { palette.wall };
        let may_go = |&index: &usize| {
            let tile = grid.tile(index);
            tile != filler
                && tile != palette.floor
                && (run.len() == 1 || !promises.requires(tile))
                && promises.pin(grid, grid.position(index)).is_none()
        };
        let mut cells = run.clone().filter(may_go).peekable();
        cells.peek()?;
        let mut case = case.clone();
        cells.for_each(|index| case.grid.set(grid.position(index), filler));
        Some(case)
    }
}

impl Case {
    /// The case with another grid, each cell of which is copied from its `source`.
    pub(super) fn redrawn(
        &self,
        height: u32,
        width: u32,
        source: impl Fn(Position) -> Position,
    ) -> Self {
        let grid = grid_of(height, width, |cell| self.grid.tile(self.grid.index(source(cell))));
        Self { grid, numbers: self.numbers.clone(), keys: self.keys.clone() }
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
            self.grid.find(tile).into_iter().for_each(|cell| case.grid.set(cell, floor));
        }
        case
    }

    /// The case with the keys and doors of `from` turned into those of `to`, if the two are alike.
    pub(super) fn renamed(&self, from: &Lock, to: &Lock) -> Option<Self> {
        let shape = |lock: &Lock| (lock.keys.len(), lock.doors.len(), lock.can_be_held);
        let mut case = (shape(from) == shape(to)).then(|| self.clone())?;
        if self.keys.contains(&from.item) {
            case.keys.retain(|&key| key != to.item);
            case.keys.iter_mut().filter(|key| **key == from.item).for_each(|key| *key = to.item);
        }
        for (&old, &new) in from.keys.iter().zip(&to.keys).chain(from.doors.iter().zip(&to.doors)) {
            self.grid.find(old).into_iter().for_each(|cell| case.grid.set(cell, new));
        }
        Some(case)
    }
}
