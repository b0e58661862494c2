//! The level being checked, with what its handlers say of themselves.

use crate::graph::Profile;
use crate::model::{Inventory, Item, Position, Tile};
use crate::rule::{Probe, Properties, Role, TileInfo};
use crate::ruleset::{Level, WinPlace};

pub(super) struct CheckedLevel<'a> {
    pub(super) level: &'a Level,
    pub(super) profile: Profile,
    /// Whether the level is the rest of a game, so that what it lacks may have been used up.
    pub(super) is_mid_game: bool,
    /// What one cell hands out, by tile number.
    gifts: Vec<Vec<(Item, u32)>>,
}

impl<'a> CheckedLevel<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        let mut gifts = vec![Vec::new(); level.legend().tiles.len()];
        let profile = Profile::of_reach(level);
        for &tile in &profile.tiles {
            gifts[tile.index()] = level.board.gifts(tile);
        }
        Self { level, profile, is_mid_game: false, gifts }
    }

    pub(super) fn info(&self, tile: Tile) -> &'a TileInfo {
        self.level.legend().tile(tile)
    }

    pub(super) fn role(&self, tile: Tile) -> Role {
        self.info(tile).description.role
    }

    pub(super) fn needs(&self, tile: Tile) -> &'a [Item] {
        &self.info(tile).description.needs
    }

    pub(super) fn gifts(&self, tile: Tile) -> &[(Item, u32)] {
        &self.gifts[tile.index()]
    }

    pub(super) fn gives(&self, tile: Tile, item: Item) -> bool {
        self.gifts(tile).iter().any(|&(gift, _)| gift == item)
    }

    pub(super) fn promises(&self, tile: Tile, properties: Properties) -> bool {
        promises(self.level, tile, properties)
    }

    /// The tiles on the map at the start.
    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        let counts = self.level.board.tile_counts();
        self.profile.tiles.iter().copied().filter(|tile| counts[tile.index()] > 0)
    }

    /// The cells whose tiles are `wanted`, tile by tile.
    pub(super) fn cells(&self, wanted: impl Fn(Tile) -> bool) -> Vec<Position> {
        let tiles = self.tiles().filter(|&tile| wanted(tile));
        tiles.flat_map(|tile| self.level.board.cells_of(tile)).copied().collect()
    }

    /// The cells of what is worth taking for its own sake.
    pub(super) fn treasure(&self) -> Vec<Position> {
        self.cells(|tile| {
            self.role(tile) == Role::Treasure && self.promises(tile, Properties::PICKUP)
        })
    }

    /// Whether `tile` is a way out, be it a locked one.
    pub(super) fn is_exit(&self, tile: Tile) -> bool {
        if self.role(tile) != Role::Door || !self.promises(tile, Properties::LOCAL) {
            return self.role(tile) == Role::Exit;
        }
        let board = &self.level.board;
        let mut keys = board.legend.empty_inventory();
        for &item in self.needs(tile) {
            keys.set(item, board.capacity(item));
        }
        Probe::new(board, keys).enter(tile, None).is_exit
    }

    pub(super) fn tile_at(&self, cell: Position) -> Tile {
        self.level.grid().tile(self.level.grid().index(cell))
    }

    /// The cells that a teleporter may lead to: those of the tile that it names, or else of its own.
    pub(super) fn landings(&self, pad: Tile) -> &'a [Position] {
        self.level.board.cells_of(self.info(pad).tiles.first().map_or(pad, |&other| other))
    }

    pub(super) fn is_door(&self, tile: Tile) -> bool {
        !self.needs(tile).is_empty() || self.role(tile) == Role::Door
    }

    /// Whether a cell of `tile` is something to find.
    pub(super) fn is_item(&self, tile: Tile) -> bool {
        !self.gifts(tile).is_empty()
            || matches!(self.role(tile), Role::Key | Role::Treasure | Role::Switch)
    }

    /// Whether the goal asks for the most of something.
    pub(super) fn is_about_amounts(&self) -> bool {
        self.level.goal.most.is_some() || self.level.goal.place == WinPlace::NoWin
    }

    /// Whether the answer rests on costs or amounts.
    pub(super) fn needs_solver(&self) -> bool {
        self.level.limit.is_some() || self.is_about_amounts()
    }

    /// Adds the gifts of `cells` cells of `tile` to `inventory`.
    pub(super) fn collect(&self, tile: Tile, cells: u32, inventory: &mut Inventory) {
        for &(item, amount) in self.gifts(tile) {
            inventory.set(item, inventory.count(item).saturating_add(amount.saturating_mul(cells)));
        }
    }

    /// What is held at the start, with all that the map hands out.
    pub(super) fn supply(&self) -> Inventory {
        let mut supply = self.level.start.inventory.clone();
        for tile in self.tiles() {
            self.collect(tile, self.level.board.tile_counts()[tile.index()], &mut supply);
        }
        supply
    }

    /// Whether `inventory` opens a door: by its handler if that can be asked away from the map,
    /// else by its description.
    pub(super) fn opens(&self, door: Tile, inventory: &Inventory) -> bool {
        if self.promises(door, Properties::LOCAL | Properties::UNDIRECTED) {
            Probe::new(&self.level.board, inventory.clone()).enter(door, None).gets_through()
        } else {
            self.needs(door).iter().all(|&item| inventory.count(item) > 0)
        }
    }

    pub(super) fn name(&self, item: Item) -> &'a str {
        &self.level.legend().item(item).name
    }

    /// "the door `A` at row 2, column 5".
    pub(super) fn the(&self, cell: Position) -> String {
        format!(
            "the {} at {}",
            self.info(self.tile_at(cell)).title(),
            self.level.describe_position(cell)
        )
    }

    /// As [`Self::the`], for cells of one tile: "the door `A` at row 2, column 5 (and 3 more)".
    pub(super) fn these(&self, cells: &[Position]) -> String {
        match cells.len() - 1 {
            0 => self.the(cells[0]),
            more => format!("{} (and {more} more)", self.the(cells[0])),
        }
    }
}

/// Whether the handlers of `tile` declare all of `properties`.
pub(super) fn promises(level: &Level, tile: Tile, properties: Properties) -> bool {
    level.legend().tile(tile).properties.contains(properties)
}
