//! An upper bound on what can be reached, from a game in which nothing is ever lost.
//!
//! In that game no key is spent, every move can be made from every cell that was reached, and a
//! cell that might let the walker through does. Only a cell at which holding more never hurts can
//! stay shut, for want of what the cells within reach could give. It costs one flood.

use fixedbitset::FixedBitSet;

use super::map::RegionMap;
use super::tiles::Class;
use crate::check::level::promises;
use crate::model::{Inventory, Tile};
use crate::reach::{GatedFlood, TileTable};
use crate::rule::Properties;
use crate::ruleset::WinPlace;

pub(super) struct Bound {
    /// By region: whether a move might end there, and whether one might enter it at all.
    pub(super) resting: FixedBitSet,
    pub(super) entered: FixedBitSet,
    pub(super) could_win: bool,
}

impl Bound {
    /// The bound with floor in place of the pickups `without`; `None` if some moves are not known.
    pub(super) fn new(map: &RegionMap, without: &[Tile]) -> Option<Self> {
        if !map.are_exits_complete {
            return None;
        }
        let level = &map.level;
        let mut held = InventoryBound::new(map);
        let count = map.facts.len();
        let mut resting = FixedBitSet::with_capacity(count);
        let mut entered = FixedBitSet::with_capacity(count);
        let starts: Vec<u32> = level.start.walkers.iter().map(|&at| map.region_at(at)).collect();
        let mut flood = GatedFlood::new(count);
        for &start in &starts {
            flood.discover(start as usize);
        }
        let made = map.tiles.present.iter().filter(|&&tile| map.tiles[tile].is_made);
        let mut has_exit = false;
        for &tile in made {
            held.fill(tile);
            has_exit |= map.tiles[tile].may_be_exit;
        }
        loop {
            while let Some(node) = flood.pop_newest() {
                let region = node as u32;
                let tile = map.region(region).tile;
                let is_start = starts.contains(&region);
                if !is_start && !held.may_enter(tile) {
                    flood.postpone(node, tile);
                    continue;
                }
                if is_start {
                    held.fill(tile);
                } else if !without.contains(&tile) {
                    held.enter(tile);
                }
                resting.insert(node);
                has_exit |= map.tiles[tile].may_be_exit;
                if map.always_ends_the_game(region) {
                    continue;
                }
                for exit in map.exits_of(region) {
                    let Some(end) = map.end(exit) else { continue };
                    flood.discover(end as usize);
                    if !map.exits[exit as usize].is_plain {
                        let trail = map.trail(exit);
                        let passed = trail[..trail.len() - 1].iter();
                        entered.extend(passed.map(|&cell| map.region_at(cell) as usize));
                    }
                }
            }
            if !flood.next_round(|tile| held.may_enter(tile)) {
                break;
            }
        }
        entered.union_with(&resting);
        let is_there = match level.goal.place {
            WinPlace::NoWin => false,
            WinPlace::Anywhere => true,
            WinPlace::Exit => has_exit,
            WinPlace::Cell(_) => map.goal.is_some_and(|goal| resting.contains(goal as usize)),
        };
        let could_win = is_there && level.goal.has_required_items(held.table.inventory());
        Some(Self { resting, entered, could_win })
    }
}

/// At least as much as any walker could hold after entering the cells seen so far.
struct InventoryBound<'a> {
    map: &'a RegionMap,
    table: TileTable<'a>,
}

impl<'a> InventoryBound<'a> {
    fn new(map: &'a RegionMap) -> Self {
        Self { map, table: TileTable::new(&map.level.board, map.level.start.inventory.clone()) }
    }

    /// A carrying limit voids the promise that holding more never hurts.
    fn trusts(&self, tile: Tile, properties: Properties) -> bool {
        let level = &self.map.level;
        level.legend().carry_limit.is_none() && promises(level, tile, properties)
    }

    fn may_enter(&mut self, tile: Tile) -> bool {
        let facts = &self.map.tiles[tile];
        let can_stay_shut = !matches!(facts.class, Class::Floor | Class::Fixed)
            && !facts.is_made
            && self.trusts(tile, Properties::LOCAL | Properties::UNDIRECTED | Properties::MONOTONE);
        !can_stay_shut || self.table.classify(tile).is_open()
    }

    fn enter(&mut self, tile: Tile) {
        let class = self.map.tiles[tile].class;
        if class == Class::Harmless || self.trusts(tile, Properties::PICKUP) {
            self.table.enter(tile);
        } else if matches!(class, Class::Toggle | Class::Variable) {
            self.fill(tile);
        }
    }

    /// Takes as much as can be held of each item that `tile` names.
    fn fill(&mut self, tile: Tile) {
        let level = &self.map.level;
        let mut inventory: Inventory = self.table.inventory().clone();
        for &item in &level.legend().tile(tile).items {
            inventory.set(item, level.board.capacity(item));
        }
        self.table.hold(&inventory);
    }
}

impl RegionMap {
    /// Whether the bound proves that the level cannot be won with floor in place of `tiles`.
    pub(in crate::check) fn is_hopeless_without(&self, tiles: &[Tile]) -> bool {
        tiles.iter().all(|&tile| {
            promises(&self.level, tile, Properties::PICKUP) && !self.tiles[tile].is_made
        }) && Bound::new(self, tiles).is_some_and(|bound| !bound.could_win)
    }
}
