//! Sorts tiles into open, shut, gift and exit, by trying their handlers on an inventory.
//!
//! One answer speaks for every cell of a tile only if that tile is `LOCAL`, and for every direction
//! only if it is `UNDIRECTED`. The caller checks those properties, as far as it relies on them.

use crate::model::{Direction, Inventory, Item, Tile};
use crate::rule::cache::ReplyCache;
use crate::rule::{Board, Probe, Properties, Reply, Writes};
use crate::simd::ByteClassifier;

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
    /// A flood cannot treat a cell of such a tile as wall or floor, but must look at it by itself.
    pub(crate) const SPECIAL: Self = Self::SHUT.union(Self::GIFT).union(Self::EXIT);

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
    /// The fingerprints of the items that changed.
    pub(crate) changed: u64,
    /// Whether no counter or slot was among them.
    pub(crate) changed_only_keys: bool,
}

/// An inventory, and the class that each tile had when it was last classified.
pub(crate) struct TileTable<'a> {
    board: &'a Board,
    probe: Probe<'a>,
    replies: &'a ReplyCache,
    /// The bits of each tile's class, by tile number.
    classes: ByteClassifier<3>,
}

impl<'a> TileTable<'a> {
    /// A table in which every tile is a wall until it is classified.
    pub(crate) fn new(board: &'a Board, inventory: Inventory) -> Self {
        let masks = [TileClass::OPEN, TileClass::SPECIAL, TileClass::MARKED];
        let classes = ByteClassifier::new(board.legend.tiles.len(), masks.map(|mask| mask.bits()));
        Self::with_classes(board, inventory, classes)
    }

    /// A table that starts from the [`Self::classes`] of another with the same legend.
    pub(crate) fn with_classes(
        board: &'a Board,
        inventory: Inventory,
        classes: ByteClassifier<3>,
    ) -> Self {
        let replies = board.legend.cache.replies(board);
        Self { board, probe: Probe::new(board, inventory), replies, classes }
    }

    /// The recorded classes, in the form that vector kernels read. Its three questions are whether
    /// a tile is `OPEN`, `SPECIAL` and `MARKED`.
    #[inline]
    pub(crate) fn classes(&self) -> &ByteClassifier<3> {
        &self.classes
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
        TileClass::from_bits_retain(self.classes.get(tile.index()))
    }

    /// Records a class that the caller has adjusted.
    #[inline]
    pub(crate) fn set_class(&mut self, tile: Tile, class: TileClass) {
        self.classes.set(tile.index(), class.bits());
    }

    /// What entering `tile` would do with the inventory as it is now.
    #[inline(always)]
    pub(crate) fn reply(&mut self, tile: Tile) -> Reply {
        match self.replies.get(tile, self.inventory()) {
            Some(reply) => reply,
            None => self.ask(tile, None),
        }
    }

    /// Finds and records the class of `tile` for the inventory as it is now.
    pub(crate) fn classify(&mut self, tile: Tile) -> TileClass {
        let class = TileClass::of(self.reply(tile));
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
    #[inline]
    pub(crate) fn enter(&mut self, tile: Tile) -> Arrival {
        let Some(key) = self.replies.sole_gift(tile) else { return self.enter_by_handler(tile) };
        let class = TileClass::of(self.reply(tile));
        let changed = self.probe.keep(key);
        Arrival { class, gives_again: false, changed, changed_only_keys: true }
    }

    fn enter_by_handler(&mut self, tile: Tile) -> Arrival {
        let class = TileClass::of(self.probe.enter(tile, None));
        if !class.is_open() {
            self.probe.undo();
        }
        let changed_only_keys = self.probe.changed_only_keys();
        let changed = self.probe.commit();
        let gives_again = class.contains(TileClass::GIFT)
            && !class.contains(TileClass::TAKEN)
            && self.reply(tile).changed_inventory;
        Arrival { class, gives_again, changed, changed_only_keys }
    }

    /// Tries the handler, and takes back what it did.
    fn ask(&mut self, tile: Tile, direction: Option<Direction>) -> Reply {
        let reply = self.probe.enter(tile, direction);
        self.probe.undo();
        reply
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ruleset::{Level, Registry};

    /// The first set of cells is simple, so its replies are cached. The pit makes the second not
    /// so.
    const CELL_SETS: [&str; 2] = ["", "'O' = 'pit'"];

    fn level(more_cells: &str) -> Level {
        let rules = format!(
            "format = 1
            name = 'table'
            start = {{ glyph = '@' }}
            goal = 'exit'
            [cells]
            '#' = 'wall'
            '!' = 'exit'
            'a' = 'key'
            'A' = 'door'
            '$' = 'document'
            'w' = {{ rule = 'key', item = 'water', amount = 2, stays = true }}
            {more_cells}"
        );
        Registry::builtin().parse(&rules).unwrap().level("@#!aA$w").unwrap()
    }

    fn tile(glyph: u8) -> Tile {
        Tile(glyph.into())
    }

    #[test]
    fn a_key_opens_its_door_and_has_no_more_to_give() {
        for level in CELL_SETS.map(level) {
            let mut table = TileTable::new(&level.board, level.start.inventory.clone());
            let taken = TileClass::OPEN | TileClass::TAKEN;
            assert_eq!(table.classify(tile(b'#')), TileClass::empty());
            assert_eq!(table.classify(tile(b'!')), TileClass::OPEN | TileClass::EXIT);
            assert_eq!(table.classify(tile(b'A')), TileClass::SHUT);

            let arrival = table.enter(tile(b'a'));
            assert_eq!(arrival.class, taken | TileClass::GIFT);
            assert_eq!(arrival.changed, table.reply(tile(b'A')).asked);
            assert!(arrival.changed_only_keys && !arrival.gives_again);

            assert_eq!(table.class(tile(b'A')), TileClass::SHUT, "a class is kept until asked");
            assert_eq!(table.classify(tile(b'A')), TileClass::OPEN);
            assert_eq!(table.classify(tile(b'a')), taken);
        }
    }

    #[test]
    fn only_a_cell_that_stays_gives_again() {
        for level in CELL_SETS.map(level) {
            let mut table = TileTable::new(&level.board, level.start.inventory.clone());
            let water = level.legend().item_named("water").unwrap();
            assert_eq!(table.gifts(tile(b'w')), [(water, 2)]);
            assert!(table.enter(tile(b'w')).gives_again);
            assert_eq!(table.inventory().count(water), 2);

            let arrival = table.enter(tile(b'$'));
            assert!(!arrival.gives_again && !arrival.changed_only_keys);
        }
    }
}
