//! Replacing a pattern of glyphs in a grid.

use super::fields::RewriteFields;
use crate::error::Error;
use crate::model::{Cells, Grid, Position};
use crate::rule::Setup;

/// Two rectangles of one size.
#[derive(Clone, Debug)]
pub(crate) struct Rewrite {
    pub(crate) from: Grid,
    to: Grid,
}

impl Rewrite {
    /// Every cell of a grid is tried against every cell of a pattern, so patterns are kept small.
    const MAX_SIDE: usize = 16;

    pub(super) fn new(fields: &RewriteFields, setup: &Setup) -> Result<Self, Error> {
        let from = pattern(&fields.from, setup).map_err(|error| error.in_field("from"))?;
        let to = pattern(&fields.to, setup).map_err(|error| error.in_field("to"))?;
        if (from.height(), from.width()) != (to.height(), to.width()) {
            return Err(Error::new("`from` and `to` must be of one size").in_field("to"));
        }
        Ok(Self { from, to })
    }

    /// Replaces each occurrence that lies within one floor, in reading order. Returns whether the
    /// grid now holds the replacement, as it also does if someone has edited it by hand.
    pub(super) fn apply(&self, grid: &mut Grid, floor_height: u32) -> bool {
        let mut is_present = false;
        for index in 0..grid.area() {
            let corner = grid.position(index);
            if corner.row % floor_height + self.from.height() > floor_height {
                continue;
            }
            let shifted =
                |cell: Position| Position::new(corner.row + cell.row, corner.column + cell.column);
            let occurs = |pattern: &Grid, grid: &Grid| {
                pattern.iter().all(|(cell, tile)| grid.get(shifted(cell)) == Some(tile))
            };
            if occurs(&self.from, grid) {
                for (cell, tile) in self.to.iter() {
                    grid.set(shifted(cell), tile);
                }
            }
            is_present = is_present || occurs(&self.to, grid);
        }
        is_present
    }
}

fn pattern(rows: &[String], setup: &Setup) -> Result<Grid, Error> {
    let width = rows.first().map_or(0, |row| row.chars().count());
    if width == 0 || rows.iter().any(|row| row.chars().count() != width) {
        return Err(Error::new("a pattern is one or more rows of one length"));
    }
    if rows.len().max(width) > Rewrite::MAX_SIDE {
        let limit = Rewrite::MAX_SIDE;
        return Err(Error::new(format!("a pattern is past the limit of {limit} cells a side")));
    }
    let mut cells = Cells::Narrow(Vec::new());
    for glyph in rows.iter().flat_map(|row| row.chars()) {
        let unknown = || Error::new(format!("`{glyph}` is no glyph of this rule set"));
        cells.push(*setup.tiles.get(&glyph.to_string()).ok_or_else(unknown)?);
    }
    Ok(Grid::new(width as u32, cells))
}
