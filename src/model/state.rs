use smallvec::SmallVec;

use super::{Changes, Direction, Grid, Inventory, Phase, Position, Tile};

/// Whether the game goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// More moves can follow.
    #[default]
    Playing,
    /// The goal is met.
    Won,
    /// A walker died, or was carried round for ever.
    Dead,
}

/// One moment of a game: where the walkers are, what they hold, and which cells have changed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub(crate) walkers: SmallVec<[Position; 2]>,
    pub(crate) inventory: Inventory,
    pub(crate) changes: Changes,
    pub(crate) phase: Phase,
    pub(crate) fate: Fate,
}

impl State {
    /// The most walkers that a level can have.
    pub(crate) const MAX_WALKERS: usize = 64;

    /// Where each walker is; `None` for one who is outside the map.
    pub fn walkers(&self) -> impl ExactSizeIterator<Item = Option<Position>> + '_ {
        self.walkers.iter().map(|&at| (at != Position::OUTSIDE).then_some(at))
    }

    /// What the walkers hold between them.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// The cells that are no longer what the level's grid says, in reading order.
    pub fn changed_cells(&self) -> impl Iterator<Item = (Position, Tile)> + '_ {
        self.changes.iter()
    }

    /// The turns taken so far, less any whole periods after which the level repeats. It stays 0 on
    /// a level where nothing depends on the time.
    pub fn time(&self) -> u32 {
        self.phase.time
    }

    /// The way that the walker faces, if the rules keep a heading and it has one yet.
    pub fn heading(&self) -> Option<Direction> {
        self.phase.heading
    }

    /// Whether the game goes on.
    pub fn fate(&self) -> Fate {
        self.fate
    }

    /// The tile that is now at `position`, which must be on `grid`.
    #[inline]
    pub(crate) fn tile_at(&self, grid: &Grid, position: Position) -> Tile {
        self.changes.get(position).unwrap_or_else(|| grid.tile(grid.index(position)))
    }

    pub(crate) fn set_tile(&mut self, grid: &Grid, position: Position, tile: Tile) {
        self.changes.set(position, Some(tile).filter(|&tile| grid.get(position) != Some(tile)));
    }
}
