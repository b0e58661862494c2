//! The ways out of a trap that a rule file grants: respawning, and rooms whose blocks reset.
//!
//! An escape is no move. No route holds one, and none makes a level winnable. It only leads from
//! one state to another, so that the first is not lost if the second is not.

use super::level::promises;
use crate::collections::{Map, Set};
use crate::model::{Position, State, Tile};
use crate::reach::components;
use crate::rule::{Properties, Role};
use crate::ruleset::Level;

/// Floor with blocks on it, as far as it runs without a door, a ledge or a doorway.
struct Room {
    /// Its cells, and those around it.
    cells: Set<Position>,
    /// The cells that a reset gives their first tiles back: those of blocks and of what they fill.
    restored: Set<Position>,
}

#[derive(Default)]
pub(super) struct Escapes {
    respawns: bool,
    checkpoints: Set<Position>,
    rooms: Vec<Room>,
    /// The rooms that each cell lies just outside of.
    thresholds: Map<Position, Vec<usize>>,
}

impl Escapes {
    pub(super) fn new(level: &Level) -> Self {
        let Some(fields) = level.rules.escapes() else { return Self::default() };
        let checkpoints = fields.checkpoint_tiles(level.legend());
        let cells = checkpoints.iter().flat_map(|&tile| level.board.cells_of(tile));
        let mut escapes = Self {
            respawns: fields.respawn,
            checkpoints: cells.copied().collect(),
            ..Self::default()
        };
        if fields.reset {
            escapes.find_rooms(level, &fields.doorway_tiles(level.legend()));
        }
        escapes
    }

    fn find_rooms(&mut self, level: &Level, doorways: &[Tile]) {
        let grid = level.grid();
        let legend = level.legend();
        let mut restored_tiles = Set::default();
        for block in level.board.tiles_on_grid().filter(|&tile| is_block(level, tile)) {
            restored_tiles.insert(block);
            let filled = legend.tile(block).tiles.iter().copied();
            restored_tiles.extend(filled.filter(|&tile| !promises(level, tile, Properties::FLOOR)));
        }
        let is_in_a_room = |index| {
            let tile = grid.tile(index);
            let is_open = promises(level, tile, Properties::FLOOR)
                || promises(level, tile, Properties::PICKUP);
            (is_open || restored_tiles.contains(&tile)) && !doorways.contains(&tile)
        };
        let tile_at = |cell| grid.tile(grid.index(cell));
        let kind = |index| is_in_a_room(index).then_some(());
        components(level.topology(), kind, |(), inside| {
            if !inside.iter().any(|&cell| is_block(level, tile_at(cell))) {
                return;
            }
            let mut cells = Set::from_iter(inside.iter().copied());
            for &cell in inside {
                level.topology().for_each_step(cell, |_, beside| {
                    if cells.insert(beside) {
                        self.thresholds.entry(beside).or_default().push(self.rooms.len());
                    }
                });
            }
            let restored = inside.iter().filter(|&&cell| restored_tiles.contains(&tile_at(cell)));
            self.rooms.push(Room { cells, restored: restored.copied().collect() });
        });
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.respawns && self.rooms.is_empty()
    }

    pub(super) fn respawns(&self) -> bool {
        self.respawns
    }

    pub(super) fn is_checkpoint(&self, cell: Position) -> bool {
        self.checkpoints.contains(&cell)
    }

    /// Whether a walker on `cell` has just left a room that resets. A player who leaves a room can
    /// see it again only by way of such a cell, so no reset need be tried anywhere else.
    pub(super) fn is_threshold(&self, cell: Position) -> bool {
        self.thresholds.contains_key(&cell)
    }

    /// The checkpoint that counts after a move that enters the cells of `trail`.
    pub(super) fn checkpoint_after(
        &self,
        before: Option<Position>,
        trail: &[Position],
    ) -> Option<Position> {
        trail.iter().copied().rfind(|&cell| self.is_checkpoint(cell)).or(before)
    }

    /// The states to which the player can escape from `state`.
    pub(super) fn targets(
        &self,
        level: &Level,
        state: &State,
        checkpoint: Option<Position>,
    ) -> Vec<State> {
        let mut targets = Vec::new();
        for (walker, at) in state.walkers.iter().enumerate() {
            let home = checkpoint.unwrap_or(level.start.walkers[walker]);
            let is_taken =
                level.grid().contains(home) && is_block(level, state.tile_at(level.grid(), home));
            if self.respawns && !is_taken {
                let mut respawned = state.clone();
                respawned.walkers[walker] = home;
                targets.push(respawned);
            }
            for &room in self.thresholds.get(at).into_iter().flatten() {
                targets.extend(self.rooms[room].reset(level, state));
            }
        }
        targets
    }
}

impl Room {
    /// `state` with this room as it began, but for what was picked up. It is `None` if a walker is
    /// in the way, or if the reset could make a copy of a block that has been pushed far away.
    fn reset(&self, level: &Level, state: &State) -> Option<State> {
        let grid = level.grid();
        let mut after = state.clone();
        let mut new_blocks_elsewhere = 0;
        for (cell, tile) in state.changed_cells() {
            let first = grid.tile(grid.index(cell));
            if !self.cells.contains(&cell) {
                new_blocks_elsewhere += i32::from(is_block(level, tile));
                new_blocks_elsewhere -= i32::from(is_block(level, first));
            } else if self.restored.contains(&cell) {
                if state.walkers.contains(&cell) {
                    return None;
                }
                after.set_tile(grid, cell, first);
            } else if is_block(level, tile) {
                let info = level.legend().tile(first);
                let was_taken = !info.properties.contains(Properties::STAYS);
                let left = level.legend().left_by(first);
                after.set_tile(grid, cell, if was_taken { left } else { first });
            }
        }
        (new_blocks_elsewhere <= 0).then_some(after)
    }
}

fn is_block(level: &Level, tile: Tile) -> bool {
    level.legend().tile(tile).description.role == Role::Block
}
