//! A part of the map as lines of text.

use std::fmt::Write;
use std::ops::Range;

use crate::model::{Grid, Position};
use crate::view::terminal::Block;

/// The most rows and columns that are shown, so that a map fits a terminal of 80 x 24.
const WINDOW: (u32, u32) = (20, 37);

/// The part of `length` to show: all of `points` if they fit, else the part round the first.
fn crop(length: u32, room: u32, points: impl Iterator<Item = u32> + Clone) -> Range<u32> {
    let (first, last) = (points.clone().min().unwrap_or(0), points.clone().max().unwrap_or(0));
    let middle = if last - first < room { (first + last).div_ceil(2) } else { points.into_iter().next().unwrap_or(0) };
    let start = middle.saturating_sub(room / 2).min(length.saturating_sub(room));
    start..length.min(start + room)
}

/// The map round `focus`, whose first cell matters most.
pub(super) fn map(grid: &Grid, focus: &[Position], colored: bool, block: impl Fn(Position) -> Block) -> String {
    let rows = crop(grid.height(), WINDOW.0, focus.iter().map(|at| at.row));
    let columns = crop(grid.width(), WINDOW.1, focus.iter().map(|at| at.column));
    let mut text = String::new();
    for row in rows.clone() {
        let mut line = String::from("  ");
        columns.clone().for_each(|column| block(Position::new(row, column)).write(&mut line, colored));
        let _ = writeln!(text, "{}", line.trim_end());
    }
    if rows.len() * columns.len() < grid.area() {
        let _ =
            writeln!(text, "  (rows {}-{}, columns {}-{})", rows.start + 1, rows.end, columns.start + 1, columns.end);
    }
    text
}
