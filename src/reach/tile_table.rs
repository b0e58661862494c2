//! Sorts tiles into open, shut, gift and exit, by trying their handlers on an inventory.
//!
//! One answer speaks for every cell of a tile only if that tile is `LOCAL`, and for every direction
//! only if it is `UNDIRECTED`. The caller checks those properties, as far as it relies on them.

use crate::model::{Direction, Inventory, Item, Tile};
use crate::rule::{Board, Probe, Properties, Reply, Writes};

bitflags::bitflags! {
    /// What a tile is to a walker who holds certain items. A wall has no flag.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct TileClass: u8 {
        /// The walker gets through and lives. Only then are the flags after `SHUT` set.
        const OPEN = 0x80;
        /// The walker does not get through, but might with other items.
        const SHUT = 0x40;
        /// Entering changes the inventory.
        const GIFT = 0x20;
        /// No handler sets this. A caller may, to single out some tiles for its own purpose.
        const MARKED = 0x10;
        /// Entering reaches an exit.
        const EXIT = 0x08;
        /// Entering takes what is in the cell, and leaves floor.
        const TAKEN = 0x04;
        /// Entering turns the cell into another tile.
        const REPLACED = 0x02;
    }
}

impl TileClass {
    #[inline]
    pub(crate) fn of(reply: Reply) -> Self {
        if !reply.gets_through() {
            return if reply.asked == 0 { Self::empty() } else { Self::SHUT };
        }
        let mut class = Self::OPEN;
        class.set(Self::GIFT, reply.changed_inventory);
        class.set(Self::EXIT, reply.is_exit);
        class.set(Self::TAKEN, reply.writes.contains(Writes::TAKEN));
        class.set(Self::REPLACED, reply.writes.contains(Writes::OWN_CELL));
        class
    }

    #[inline]
    pub(crate) fn is_open(self) -> bool {
        self.contains(Self::OPEN)
    }
}

/// What came of [`TileTable::enter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrival {
    /// The class of the tile just before it was entered.
    pub(crate) class: TileClass,
    /// Whether the cell stays and would give more at the next entry. No flood is exact then, as it
    /// enters each cell once.
    pub(crate) gives_again: bool,
}

/// An inventory, and the class that each tile had when it was last classified.
pub(crate) struct TileTable<'a> {
    board: &'a Board,
    probe: Probe<'a>,
    /// By tile number.
    classes: Vec<TileClass>,
}

impl<'a> TileTable<'a> {
    /// A table in which every tile is a wall until it is classified.
    pub(crate) fn new(board: &'a Board, inventory: Inventory) -> Self {
        let classes = vec![TileClass::empty(); board.legend.tiles.len()];
        Self { board, probe: Probe::new(board, inventory), classes }
    }

    #[inline]
    pub(crate) fn inventory(&self) -> &Inventory {
        self.probe.inventory()
    }

    /// Replaces the inventory. The classes stay as they were until they are classified again.
    pub(crate) fn hold(&mut self, inventory: &Inventory) {
        self.probe.hold(inventory);
    }

    /// The class that was last recorded for `tile`.
    #[inline]
    pub(crate) fn class(&self, tile: Tile) -> TileClass {
        self.classes[tile.index()]
    }

    /// Records a class that the caller has adjusted.
    #[inline]
    pub(crate) fn set_class(&mut self, tile: Tile, class: TileClass) {
        self.classes[tile.index()] = class;
    }

    /// Finds and records the class of `tile` for the inventory as it is now.
    pub(crate) fn classify(&mut self, tile: Tile) -> TileClass {
        let class = TileClass::of(self.ask(tile, None));
        self.set_class(tile, class);
        class
    }

    /// The class of `tile` for a step in `direction`, which is not recorded. A tile that is not
    /// `LOCAL` is asked at its first cell.
    pub(crate) fn class_toward(&mut self, tile: Tile, direction: Direction) -> TileClass {
        if !self.board.legend.tile(tile).properties.contains(Properties::LOCAL) {
            self.probe.stand_at(self.board.cells_of(tile).first().copied().unwrap_or_default());
        }
        TileClass::of(self.ask(tile, Some(direction)))
    }

    /// What entering `tile` would add to the inventory.
    pub(crate) fn gifts(&mut self, tile: Tile) -> Vec<(Item, u32)> {
        let gets_through = self.probe.enter(tile, None).gets_through();
        let mut gifts: Vec<_> = self.inventory().iter().collect();
        self.probe.undo();
        gifts.retain_mut(|(item, count)| {
            *count = count.saturating_sub(self.inventory().count(*item));
            gets_through && *count > 0
        });
        gifts
    }

    /// What it would cost to enter `tile` by a move whose own cost is `move_cost`.
    pub(crate) fn cost(&mut self, tile: Tile, move_cost: u32) -> u32 {
        let usual = std::mem::replace(&mut self.probe.cost, move_cost);
        let cost = self.ask(tile, None).cost;
        self.probe.cost = usual;
        cost
    }

    /// Enters a cell of `tile` if it is open, and keeps what that does to the inventory. No class
    /// is recorded.
    pub(crate) fn enter(&mut self, tile: Tile) -> Arrival {
        let class = TileClass::of(self.probe.enter(tile, None));
        if !class.is_open() {
            self.probe.undo();
        }
        self.probe.commit();
        let gives_again = class.contains(TileClass::GIFT)
            && !class.contains(TileClass::TAKEN)
            && self.ask(tile, None).changed_inventory;
        Arrival { class, gives_again }
    }

    /// Tries the handler, and takes back what it did.
    fn ask(&mut self, tile: Tile, direction: Option<Direction>) -> Reply {
        let reply = self.probe.enter(tile, direction);
        self.probe.undo();
        reply
    }
}
