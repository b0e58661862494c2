//! Where blocks can go.
//!
//! The *range* of the blocks is the set of cells that one might ever stand on. It is found in an
//! easier game, in which each block is alone on the map and the walker can cross all but walls.
//! Even there the walker has to get behind the block, so one in a dead end never comes out.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::tiles::{Class, TileFacts, Tiles};
use crate::check::escapes::Escapes;
use crate::check::level::promises;
use crate::collections::{Set, breadth_first_path};
use crate::model::{Position, Tile};
use crate::rule::Properties;
use crate::ruleset::Level;

/// The most cells that are visited to show that one side of a block is cut off, and the most for
/// all sides together. Past either, the side is taken to be within reach, which is always safe.
const MAX_CELLS_PER_SIDE: usize = 1 << 9;
const MAX_CELLS: usize = 1 << 15;

/// By cell: whether a block might ever stand there.
pub(super) fn range(level: &Level, tiles: &Tiles, escapes: &Escapes) -> FixedBitSet {
    let grid = level.grid();
    let topology = level.topology();
    let directions = topology.directions();
    let mut range = FixedBitSet::with_capacity(grid.area());
    // Each entry is the cell of a block and that of the walker.
    let mut stack: Vec<_> =
        starts(level, tiles).map(|cell| (cell, level.start.walkers[0])).collect();
    if stack.is_empty() {
        return range;
    }
    let may_be_floor = |&cell: &Position| {
        let tile = grid.tile(grid.index(cell));
        let facts = &tiles[tile];
        facts.class == Class::Floor || facts.is_made || !promises(level, tile, Properties::STAYS)
    };
    let mut sides = SideSearch::new(level, tiles, escapes);
    // By cell and direction.
    let mut pushes = FixedBitSet::with_capacity(grid.area() * directions.len());
    while let Some((block, walker)) = stack.pop() {
        range.insert(grid.index(block));
        for (push, &direction) in (grid.index(block) * directions.len()..).zip(directions) {
            if !pushes.contains(push)
                && let Some(ahead) = topology.neighbor(block, direction).filter(may_be_floor)
                && let Some(behind) = topology.step(block, direction.reversed())
                && sides.may_reach(behind, walker, block)
            {
                pushes.insert(push);
                stack.push((ahead, block));
            }
        }
    }
    range
}

/// The tiles that are blocks.
fn kinds(level: &Level, tiles: &Tiles) -> impl Iterator<Item = Tile> {
    tiles.present.iter().copied().filter(|&tile| promises(level, tile, Properties::PUSHABLE))
}

/// The cells that blocks start on.
fn starts(level: &Level, tiles: &Tiles) -> impl Iterator<Item = Position> {
    kinds(level, tiles).flat_map(|tile| level.board.cells_of(tile)).copied()
}

/// Finds which sides of a block the walker might get to.
struct SideSearch<'a> {
    level: &'a Level,
    tiles: &'a Tiles,
    escapes: &'a Escapes,
    warp_targets: Set<Position>,
    cells_left: usize,
}

impl<'a> SideSearch<'a> {
    fn new(level: &'a Level, tiles: &'a Tiles, escapes: &'a Escapes) -> Self {
        let warps = tiles.forced_steps.iter().filter(|step| step.is_warp);
        let warp_targets = warps.map(|step| step.to).collect();
        let cells_left = if tiles.has_unknown_rides { 0 } else { MAX_CELLS };
        Self { level, tiles, escapes, warp_targets, cells_left }
    }

    /// Whether a walker on `from` might get to `side` without moving the block on `block`. The
    /// search starts from `side`, as a dead end is soon exhausted.
    fn may_reach(&mut self, side: Position, from: Position, block: Position) -> bool {
        if !self.may_hold_walker(side) {
            return false;
        }
        let limit = self.cells_left.min(MAX_CELLS_PER_SIDE);
        if limit == 0 || from == block {
            return true;
        }
        let neighbors = |cell| {
            let mut next = SmallVec::<[Position; 8]>::new();
            self.level.topology().for_each_step(cell, |_, to| {
                if to != block && self.may_hold_walker(to) {
                    next.push(to);
                }
            });
            next
        };
        let mut visited = 0;
        let is_goal = |place| {
            visited += 1;
            visited == limit || place == from || self.may_appear_on(place)
        };
        let is_found = breadth_first_path(side, neighbors, is_goal).is_some();
        self.cells_left -= visited;
        is_found
    }

    fn facts(&self, cell: Position) -> &TileFacts {
        &self.tiles[self.level.grid().tile(self.level.grid().index(cell))]
    }

    fn may_hold_walker(&self, place: Position) -> bool {
        place == Position::OUTSIDE
            || self.level.start.walkers.contains(&place)
            || self.facts(place).class != Class::Wall
            || self.facts(place).is_made
    }

    /// Whether the walker might be on `place` without having walked there past the block. That
    /// includes the cells on which the walker stands when a reset moves the block.
    fn may_appear_on(&self, place: Position) -> bool {
        place == Position::OUTSIDE
            || self.facts(place).offers_jumps
            || self.warp_targets.contains(&place)
            || self.escapes.is_checkpoint(place)
            || self.escapes.is_threshold(place)
            || (self.escapes.respawns() && self.level.start.walkers.contains(&place))
    }
}

/// Whether `tile` is a block that fills nothing and leaves only floor behind.
pub(super) fn is_mere_obstacle(level: &Level, tiles: &Tiles, tile: Tile) -> bool {
    let named = &level.legend().tile(tile).tiles;
    promises(level, tile, Properties::PUSHABLE) && named.iter().all(|&tile| !tiles[tile].is_made)
}

/// The blocks of `level`, if taking one away could never hurt: every move that could be made with
/// it can be made without it, and ends in the same place. Otherwise there are none.
pub(super) fn obstacles(level: &Level, tiles: &Tiles, range: &FixedBitSet) -> Vec<Position> {
    let are_obstacles = !tiles.has_opaque
        && !do_rides_push(level, tiles, range)
        && kinds(level, tiles).all(|tile| is_mere_obstacle(level, tiles, tile));
    starts(level, tiles).filter(|_| are_obstacles).collect()
}

/// Whether a ride might run into a block.
pub(super) fn do_rides_push(level: &Level, tiles: &Tiles, range: &FixedBitSet) -> bool {
    tiles.forced_steps.iter().any(|step| range.contains(level.grid().index(step.to)))
}
