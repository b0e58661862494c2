//! A part of the map as lines of text.

use std::fmt::Write;

use crate::model::{Grid, Position};
use crate::view::terminal::Block;
use crate::window::Window;

/// The most rows and columns that are shown, so that a map fits a terminal of 80 x 24.
const WINDOW: (u32, u32) = (20, 37);

/// The map round `focus`, whose first cell matters most.
pub(super) fn map(
    grid: &Grid,
    focus: &[Position],
    colored: bool,
    block: impl Fn(Position) -> Block,
) -> String {
    let window = Window::around(grid, WINDOW, focus);
    let Window { rows, columns } = &window;
    let mut text = String::new();
    for row in rows.clone() {
        let mut line = String::from("  ");
        columns
            .clone()
            .for_each(|column| block(Position::new(row, column)).write(&mut line, colored));
        let _ = writeln!(text, "{}", line.trim_end());
    }
    if !window.is_all_of(grid) {
        let _ = writeln!(
            text,
            "  (rows {}-{}, columns {}-{})",
            rows.start + 1,
            rows.end,
            columns.start + 1,
            columns.end
        );
    }
    text
}
