//! A grid with its legend: all that a handler can learn of a level.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::{Legend, Number, Probe, Properties};
use crate::model::{Direction, Grid, Inventory, Item, Position, Tile, Topology};

#[derive(Clone)]
pub(crate) struct Board {
    pub(crate) legend: Arc<Legend>,
    pub(crate) grid: Grid,
    pub(crate) topology: Topology,
    /// The header numbers, in the order in which the rule set names them.
    pub(crate) numbers: SmallVec<[i64; 4]>,
    /// In the middle of a game, the board that it began on.
    first: Option<Arc<Board>>,
    tile_counts: OnceLock<Vec<u32>>,
    places: OnceLock<Vec<OnceLock<Vec<Position>>>>,
    supply: OnceLock<Inventory>,
}

impl Board {
    pub(crate) fn new(legend: Arc<Legend>, grid: Grid, numbers: SmallVec<[i64; 4]>) -> Self {
        let (tile_counts, places, supply) = Default::default();
        let topology = Topology::new(&grid, &legend.directions, legend.border);
        Self { legend, grid, topology, numbers, first: None, tile_counts, places, supply }
    }

    /// This board in the middle of a game. `grid` has changed, yet to a plugin "all" still means all
    /// there was, and the start is still the game's.
    pub(crate) fn with_grid(&self, grid: Grid) -> Self {
        let supply = self.supply().clone().into();
        let first = self.first.clone().or_else(|| Some(Arc::new(self.clone())));
        Self { first, supply, ..Self::new(self.legend.clone(), grid, self.numbers.clone()) }
    }

    /// The board that the game began on.
    #[inline]
    pub(super) fn first(&self) -> &Self {
        self.first.as_deref().unwrap_or(self)
    }

    /// How many cells hold each tile at the start.
    pub(crate) fn tile_counts(&self) -> &[u32] {
        self.tile_counts.get_or_init(|| self.grid.tile_counts(self.legend.tiles.len()))
    }

    /// The tiles on the grid at the start.
    pub(crate) fn tiles_on_grid(&self) -> impl Iterator<Item = Tile> + '_ {
        self.legend
            .bound()
            .map(|(tile, _)| tile)
            .filter(|tile| self.tile_counts()[tile.index()] > 0)
    }

    /// The cells that hold `tile` at the start, in reading order.
    pub(crate) fn cells_of(&self, tile: Tile) -> &[Position] {
        let places = self.places.get_or_init(|| vec![OnceLock::new(); self.legend.tiles.len()]);
        places[tile.index()].get_or_init(|| self.grid.find(tile))
    }

    /// All that the map's cells can hand out, if each is visited once.
    pub(crate) fn supply(&self) -> &Inventory {
        self.supply.get_or_init(|| {
            let mut supply = self.legend.empty_inventory();
            for tile in self.tiles_on_grid() {
                for (item, amount) in self.gifts(tile) {
                    let total = amount.saturating_mul(self.tile_counts()[tile.index()]);
                    supply.set(item, supply.count(item).saturating_add(total));
                }
            }
            supply
        })
    }

    /// What one cell of `tile` hands out: what it says it does, or else what it gives a walker
    /// with empty pockets.
    pub(crate) fn gifts(&self, tile: Tile) -> Vec<(Item, u32)> {
        let info = self.legend.tile(tile);
        if !info.description.gives.is_empty() {
            return info
                .description
                .gives
                .iter()
                .map(|&(item, amount)| (item, amount.value(self, |_| 0)))
                .collect();
        }
        if info.items.is_empty() {
            return Vec::new();
        }
        let mut probe = Probe::without_supply(self);
        if !info.properties.contains(Properties::LOCAL) {
            probe.stand_at(self.cells_of(tile).first().copied().unwrap_or_default());
        }
        let passes = probe.enter(tile, Some(Direction::RIGHT)).gets_through();
        probe.inventory().iter().filter(|_| passes).collect()
    }

    /// The most of `item` that can be held on this level.
    #[inline]
    pub(crate) fn capacity(&self, item: Item) -> u32 {
        // A capacity is never "all", so it needs no supply.
        self.legend.item(item).capacity.value(self, |_| 0)
    }

    /// The value of `number` on this level.
    pub(crate) fn value(&self, number: Number) -> u32 {
        number.value(self, |item| self.supply().count(item))
    }
}
