//! The part of a large map that there is room to show.

use std::ops::Range;

use crate::model::{Grid, Position};

pub(crate) struct Window {
    pub(crate) rows: Range<u32>,
    pub(crate) columns: Range<u32>,
}

impl Window {
    /// At most `height` by `width` cells of `grid`. Along each axis it holds all of `focus` if that fits,
    /// and else is centred on the first.
    pub(crate) fn around(grid: &Grid, (height, width): (u32, u32), focus: &[Position]) -> Self {
        Self {
            rows: crop(grid.height(), height, focus.iter().map(|at| at.row)),
            columns: crop(grid.width(), width, focus.iter().map(|at| at.column)),
        }
    }

    pub(crate) fn is_all_of(&self, grid: &Grid) -> bool {
        self.rows.len() * self.columns.len() == grid.area()
    }
}

/// At most `room` of `length` indices: all of `points` if they fit, and else round the first.
pub(crate) fn crop(
    length: u32,
    room: u32,
    points: impl Iterator<Item = u32> + Clone,
) -> Range<u32> {
    let (first, last) = (points.clone().min().unwrap_or(0), points.clone().max().unwrap_or(0));
    let middle = if last - first < room {
        (first + last).div_ceil(2)
    } else {
        points.into_iter().next().unwrap_or(0)
    };
    let start = middle.saturating_sub(room / 2).min(length.saturating_sub(room));
    start..length.min(start + room)
}
