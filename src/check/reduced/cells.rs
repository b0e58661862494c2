//! Gives each cell its class, and makes the copies of a level that lack some classes of cell.

use fixedbitset::FixedBitSet;

use super::blocks;
use super::rooms::Room;
use super::tiles::{Class, Tiles};
use crate::check::escapes::Escapes;
use crate::check::level::promises;
use crate::collections::mark_ancestors;
use crate::model::{Position, Tile};
use crate::rule::Properties;
use crate::ruleset::{Level, WinPlace};

/// `level` with floor in each of `cells`.
fn with_floor(level: &Level, cells: impl Iterator<Item = usize>) -> Level {
    let mut copy = level.clone();
    let mut cells = cells.peekable();
    if cells.peek().is_some() {
        let mut grid = level.grid().clone();
        for index in cells {
            grid.set(grid.position(index), level.legend().floor);
        }
        copy.board = level.board.with_grid(grid);
    }
    copy
}

/// `level` without what can change no verdict.
pub(super) fn simplify(level: &Level, tiles: &Tiles, range: &FixedBitSet, rooms: &[Room]) -> Level {
    let grid = level.grid();
    // A pickup that nothing reads still stands in the way of a block.
    let is_idle = |&index: &usize| {
        let tile = grid.tile(index);
        !tiles.has_opaque && level.legend().is_unread_pickup(tile) && !range.contains(index)
    };
    let blocks = rooms.iter().flat_map(|room| &room.blocks).map(|&cell| grid.index(cell));
    let mut simplified = with_floor(level, (0..grid.area()).filter(is_idle).chain(blocks));
    simplified.limit = None;
    simplified
}

/// `level` with floor for all but its fixed cells and walls, and with no way to win.
pub(super) fn fixed_only(level: &Level, classes: &[Class]) -> Option<Level> {
    if !classes.contains(&Class::Fixed) {
        return None;
    }
    let varies =
        |&index: &usize| !matches!(classes[index], Class::Floor | Class::Wall | Class::Fixed);
    let mut copy = with_floor(level, (0..classes.len()).filter(varies));
    copy.goal.place = WinPlace::NoWin;
    Some(copy)
}

/// The class of each cell, and whether every warp is from a fixed cell. It is `None` if a cell that
/// offers jumps cannot be fixed.
pub(super) fn classify_cells(
    level: &Level,
    tiles: &Tiles,
    range: &FixedBitSet,
    escapes: &Escapes,
) -> Option<(Vec<Class>, bool)> {
    let grid = level.grid();
    // Whether a ride pushes a block on depends on whether the pickup behind it has been taken.
    let do_rides_push = blocks::do_rides_push(level, tiles, range);
    let class_of = |(index, (cell, tile)): (usize, (Position, Tile))| match tiles[tile].class {
        _ if escapes.is_checkpoint(cell) => Class::Variable,
        Class::Harmless | Class::Lock if !do_rides_push && !tiles[tile].is_made => {
            tiles[tile].class
        }
        _ if range.contains(index) => Class::Variable,
        class => class,
    };
    let mut classes: Vec<Class> = grid.iter().enumerate().map(class_of).collect();
    // A walker who starts on a door has not shown that it can enter it.
    for start in level.start.walkers().flatten() {
        if matches!(classes[grid.index(start)], Class::Harmless | Class::Lock) {
            classes[grid.index(start)] = Class::Variable;
        }
    }

    if !tiles.forced_steps.is_empty() {
        let stops_rides = |index: usize| {
            let is_pickup =
                promises(level, grid.tile(index), Properties::PICKUP) && !range.contains(index);
            !is_pickup && !matches!(classes[index], Class::Floor | Class::Wall | Class::Fixed)
        };
        let mut varies: Vec<bool> = (0..grid.area()).map(stops_rides).collect();
        let index = |cell| grid.index(cell) as u32;
        mark_ancestors(
            &mut varies,
            tiles.forced_steps.iter().map(|step| (index(step.from), index(step.to))),
        );
        for (class, varies) in classes.iter_mut().zip(varies) {
            if varies && *class == Class::Fixed {
                *class = Class::Variable;
            }
        }
    }

    let is_fixed = |cell| classes[grid.index(cell)] == Class::Fixed;
    let jump_tiles = tiles.present.iter().filter(|&&tile| tiles[tile].offers_jumps);
    let mut pads = jump_tiles.flat_map(|&tile| level.board.cells_of(tile));
    if !pads.all(|&pad| is_fixed(pad) && level.goal.cell() != Some(pad)) {
        return None;
    }
    let are_warps_fixed =
        tiles.forced_steps.iter().all(|step| !step.is_warp || is_fixed(step.from));
    Some((classes, are_warps_fixed))
}
