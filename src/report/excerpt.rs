//! The part of a map that a finding is about, with its cells pointed at.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use crate::check::Finding;
use crate::model::Position;
use crate::rule::Role;
use crate::ruleset::Level;
use crate::window::Window;
use crate::words::printable;

/// The rows and columns of the largest map that is shown whole, and of a window on a larger one.
const WHOLE: (u32, u32) = (24, 72);
const WINDOW: (u32, u32) = (7, 41);
const MAX_WINDOWS: usize = 3;

/// Writes the map with `^` under the cells of `finding`, and `-` under those that it blames.
pub(super) fn write(out: &mut String, level: &Level, finding: &Finding) {
    let (height, width) = (level.grid().height(), level.grid().width());
    let size = if height <= WHOLE.0 && width <= WHOLE.1 { WHOLE } else { WINDOW };
    let mut shown: Vec<Window> = Vec::new();
    for cell in finding.cells.iter().take(1).chain(&finding.blamed) {
        let is_shown = shown.iter().any(|Window { rows, columns }| {
            rows.contains(&cell.row) && columns.contains(&cell.column)
        });
        if !is_shown && shown.len() < MAX_WINDOWS {
            shown.push(Window::around(level.grid(), size, &[*cell]));
        }
    }
    // A file that names its places in its own way does not count rows as we do.
    let is_numbered =
        level.describe_position(Position::default()) == Position::default().to_string();
    let gutter = if is_numbered { height.ilog10() as usize + 5 } else { 3 };
    for window in shown {
        let (is_cropped, Window { rows, columns }) = (!window.is_all_of(level.grid()), window);
        if is_cropped && !is_numbered {
            let corner = level.describe_position(Position::new(rows.start, columns.start));
            let _ = writeln!(out, "{:gutter$} | from {}", "", printable(&corner));
        } else if is_cropped {
            let _ =
                writeln!(out, "{:gutter$} | columns {} to {}", "", columns.start + 1, columns.end);
        }
        for row in rows {
            let number = if is_numbered { (row + 1).to_string() } else { String::new() };
            let _ = write!(out, "{number:>gutter$} | ");
            out.extend(columns.clone().map(|column| symbol(level, Position::new(row, column))));
            out.push('\n');
            let mut marks = Vec::new();
            for (cells, mark) in [(&finding.blamed, '-'), (&finding.cells, '^')] {
                for cell in
                    cells.iter().filter(|cell| cell.row == row && columns.contains(&cell.column))
                {
                    let offset = (cell.column - columns.start) as usize;
                    marks.resize(marks.len().max(offset + 1), ' ');
                    marks[offset] = mark;
                }
            }
            if !marks.is_empty() {
                let _ = writeln!(out, "{:gutter$} | {}", "", String::from_iter(marks));
            }
        }
    }
}

/// A character one column wide, so that the marks line up.
fn symbol(level: &Level, cell: Position) -> char {
    let info = level.legend().tile(level.grid().tile(level.grid().index(cell)));
    let is_narrow = |symbol: &char| symbol.is_ascii_graphic() || symbol.width() == Some(1);
    info.glyph().filter(is_narrow).or(info.description.symbol.filter(is_narrow)).unwrap_or_else(
        || {
            let initial =
                info.noun().chars().next().filter(char::is_ascii_alphabetic).unwrap_or('?');
            match info.description.role {
                Role::Floor => '.',
                Role::Wall => '#',
                Role::Exit => '!',
                Role::Door => initial.to_ascii_uppercase(),
                _ => initial,
            }
        },
    )
}
