//! A grid with its legend: all that a handler can learn of a level.

use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{Legend, MoveOption, Number, Probe, Properties, Role, Schedule};
use crate::error::Error;
use crate::model::{Clock, Direction, Grid, Inventory, Item, Position, Tile, Topology};

#[derive(Clone)]
pub(crate) struct Board {
    pub(crate) legend: Arc<Legend>,
    pub(crate) grid: Grid,
    pub(crate) topology: Topology,
    /// The header numbers, in the order in which the rule set names them.
    pub(crate) numbers: SmallVec<[i64; 4]>,
    pub(crate) clock: Clock,
    pub(crate) schedule: Option<Arc<Schedule>>,
    moves: OnceLock<Vec<MoveOption>>,
    /// In the middle of a game, the board that it began on.
    first: Option<Arc<Board>>,
    tile_counts: OnceLock<Vec<u32>>,
    places: OnceLock<Vec<OnceLock<Vec<Position>>>>,
    supply: OnceLock<Inventory>,
}

impl Board {
    /// A board of one floor on which time stands still, until it is [prepared](Self::prepare).
    pub(crate) fn new(legend: Arc<Legend>, grid: Grid, numbers: SmallVec<[i64; 4]>) -> Self {
        Self {
            topology: Topology::new(&grid, &legend.directions, legend.border),
            legend,
            grid,
            numbers,
            clock: Clock::STOPPED,
            schedule: None,
            moves: OnceLock::new(),
            first: None,
            tile_counts: OnceLock::new(),
            places: OnceLock::new(),
            supply: OnceLock::new(),
        }
    }

    /// Cuts a new board into floors, lifts off what moves by itself, and checks the expressions.
    pub(crate) fn prepare(&mut self, floors: u32) -> Result<(), Error> {
        if floors > 1 {
            if !self.grid.height().is_multiple_of(floors) {
                let rows = self.grid.height();
                return Err(Error::new(format!("{rows} rows do not make {floors} equal floors")));
            }
            let stairs = self.legend.moves.needs_stairs.then(|| self.stairs());
            self.topology = self.topology.with_floors(floors, &self.legend.directions, stairs);
        }
        if self.legend.has_things {
            let schedule = Schedule::lift(&self.legend, &mut self.grid, &self.topology)?;
            self.schedule = schedule.map(Arc::new);
        }
        self.clock = self.check_formulas()?;
        if let Some(schedule) = &self.schedule {
            self.clock = self.clock.join(schedule.clock)?;
        }
        let moves = &self.legend.moves;
        if moves.has_runs() && moves.longest_offset(self) > Direction::LONGEST as u64 {
            let limit = Direction::LONGEST;
            return Err(Error::new(format!("a run can be longer than the limit of {limit} cells")));
        }
        Ok(())
    }

    /// The cells that have stairs, bare or under something.
    fn stairs(&self) -> FixedBitSet {
        let mut stairs = FixedBitSet::with_capacity(self.grid.area());
        for index in 0..self.grid.area() {
            let info = self.legend.tile(self.grid.tile(index));
            let ground = info.under.map_or(info, |under| self.legend.tile(under));
            stairs.set(index, ground.role == Role::Stairs);
        }
        stairs
    }

    /// What a walker may try on any cell, beside jumps, stopping and the movement's own actions.
    pub(crate) fn moves(&self) -> &[MoveOption] {
        self.moves.get_or_init(|| self.legend.moves.options(self))
    }

    /// The tiles on the map, the floor, and all that those can turn into, by their numbers.
    pub(crate) fn possible_tiles(&self) -> Vec<Tile> {
        let mut seen = FixedBitSet::with_capacity(self.legend.tiles.len());
        let mut waiting: Vec<Tile> = self.tiles_on_grid().chain([self.legend.floor]).collect();
        while let Some(tile) = waiting.pop() {
            if !seen.put(tile.index()) {
                waiting.extend(&self.legend.tile(tile).tiles);
            }
        }
        seen.ones().map(|index| Tile(index as u16)).collect()
    }

    /// This board in the middle of a game. `grid` has changed, yet to a plugin "all" still means all
    /// there was, and the start is still the game's.
    pub(crate) fn with_grid(&self, grid: Grid) -> Self {
        let supply = self.supply().clone().into();
        let first = self.first.clone().or_else(|| Some(Arc::new(self.clone())));
        Self {
            first,
            supply,
            topology: self.topology.clone(),
            clock: self.clock,
            schedule: self.schedule.clone(),
            ..Self::new(self.legend.clone(), grid, self.numbers.clone())
        }
    }

    /// The board that the game began on.
    #[inline]
    pub(crate) fn first(&self) -> &Self {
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
        let places = self.places.get_or_init(|| self.places_of_rare_tiles());
        places[tile.index()].get_or_init(|| self.grid.find(tile))
    }

    /// A map of numbers can have thousands of tiles, and a scan for each would take quadratic time.
    /// So one scan finds the cells of all the rare tiles, and leaves few to be found on demand.
    fn places_of_rare_tiles(&self) -> Vec<OnceLock<Vec<Position>>> {
        const MAX_SCANS: usize = 256;
        let mut places = vec![OnceLock::new(); self.legend.tiles.len()];
        if places.len() > MAX_SCANS {
            for (cells, &count) in places.iter_mut().zip(self.tile_counts()) {
                if count as usize <= self.grid.area() / MAX_SCANS {
                    *cells = Vec::with_capacity(count as usize).into();
                }
            }
            for (cell, tile) in self.grid.iter() {
                if let Some(cells) = places[tile.index()].get_mut() {
                    cells.push(cell);
                }
            }
        }
        places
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

    /// An inventory with as much of each item as can be held.
    pub(crate) fn full_inventory(&self) -> Inventory {
        let mut full = self.legend.empty_inventory();
        for info in self.legend.items() {
            full.set(info.item, self.capacity(info.item));
        }
        full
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

#[cfg(test)]
mod tests {
    use crate::ruleset::Registry;

    #[test]
    fn the_cells_of_rare_and_of_common_tiles_are_found_alike() {
        let rules = "format = 1\nstart = 'top-left'\ngoal = 'bottom-right'\ninput.values = 'empty'";
        // Half of the cells hold 0, and 500 other numbers occur twice each.
        let row: Vec<_> = (0..2000).map(|index| (index % 2 * (index % 1000)).to_string()).collect();
        let level = Registry::builtin().parse(rules).unwrap().level(&row.join(" ")).unwrap();
        let board = &level.board;
        assert_eq!(board.tiles_on_grid().count(), 501);
        for (tile, _) in board.legend.bound() {
            assert_eq!(board.cells_of(tile), board.grid.find(tile));
        }
    }
}
