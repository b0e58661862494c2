//! Counts the states of a level on which the only choice is which locks to spend keys on. A state
//! is then a set of opened locks, with everything fetched that this puts within reach.

use fixedbitset::FixedBitSet;
use petgraph::graph::NodeIndex;

use super::partial_graph::PartialGraph;
use crate::collections::{IndexSet, Map};
use crate::graph::{Handling, Profile, Regions};
use crate::model::{Inventory, Item, Tile};
use crate::reach::{GatedFlood, TileClass, TileTable};
use crate::rule::{Probe, Properties};
use crate::ruleset::{Level, WinPlace};

pub(super) struct LockSets<'a> {
    level: &'a Level,
    regions: Regions,
    /// What each kind of lock takes.
    prices: Map<Tile, Vec<(Item, u32)>>,
}

/// What is within reach while some locks are open and the rest are shut.
struct Reach {
    /// What is held once the open locks are paid for.
    inventory: Inventory,
    /// The regions of the locks that it touches, in order.
    locks: Vec<usize>,
    wins: bool,
}

impl<'a> LockSets<'a> {
    /// `None` if the level offers other choices too.
    pub(super) fn new(level: &'a Level, profile: &Profile) -> Option<Self> {
        let needed = Properties::SIMPLE - Properties::STAYS - Properties::KEEPS_COUNTS;
        let grid = level.grid();
        let is_floor = |at| profile.handling[grid.tile(grid.index(at)).index()] == Handling::Floor;
        let starts_on_floor = level.start.walkers().flatten().all(is_floor);
        if !(profile.shared.contains(needed) && Regions::is_two_way(level) && starts_on_floor) {
            return None;
        }
        let plenty = level.board.full_inventory();
        let mut probe = Probe::new(&level.board, plenty.clone());
        let mut prices = Map::default();
        for &tile in &profile.tiles {
            if level.legend().tile(tile).properties.contains(Properties::KEEPS_COUNTS) {
                continue;
            }
            let (reply, price) = probe.price(tile, &plenty);
            if !TileClass::of(reply).contains(TileClass::TAKEN) {
                return None;
            }
            prices.insert(tile, price);
        }
        Some(Self { level, regions: Regions::contracted(level, profile), prices })
    }

    /// Searches the sets breadth first. Returns what it saw if the sets and the regions together
    /// number more than `max_states`.
    pub(super) fn explore(&self, max_states: u64) -> Option<PartialGraph> {
        let all_locks = self.flood(|_| true).locks;
        let mut sets = IndexSet::from_iter([FixedBitSet::with_capacity(self.regions.count())]);
        let mut graph = PartialGraph::default();
        loop {
            let from = graph.wins.len();
            let opened = sets.get_index(from)?.clone();
            if (self.regions.count() + from) as u64 >= max_states {
                return Some(graph);
            }
            let reach = self.flood(|lock| opened[lock]);
            let is_shut = |lock: &usize| !opened[*lock];
            // Whoever can pay for all locks has no choice to make, and this level can be won.
            let wins = reach.wins
                || self.pay(&reach.inventory, all_locks.iter().copied().filter(is_shut)).is_some();
            graph.wins.push(wins);
            for lock in reach.locks.into_iter().filter(is_shut) {
                if !wins && self.pay(&reach.inventory, [lock]).is_some() {
                    let mut next = opened.clone();
                    next.insert(lock);
                    graph.edges.push((from as u32, sets.insert_full(next).0 as u32));
                }
            }
        }
    }

    fn tile(&self, region: usize) -> Option<Tile> {
        self.regions.graph[NodeIndex::new(region)].tile
    }

    /// What is left of `inventory` after `locks`, if it is enough for them.
    fn pay(
        &self,
        inventory: &Inventory,
        locks: impl IntoIterator<Item = usize>,
    ) -> Option<Inventory> {
        let mut left = inventory.clone();
        for lock in locks {
            for &(item, price) in &self.prices[&self.tile(lock)?] {
                left.set(item, left.count(item).checked_sub(price)?);
            }
        }
        Some(left)
    }

    fn flood(&self, is_open: impl Fn(usize) -> bool) -> Reach {
        let Self { level, regions, prices } = self;
        let goal = &level.goal;
        let goal_region = goal.cell().and_then(|cell| regions.at(cell));
        let mut table = TileTable::new(&level.board, level.start.inventory.clone());
        let mut flood = GatedFlood::new(regions.count());
        for start in regions.starts(level) {
            flood.discover(start.index());
        }
        let mut locks = Vec::new();
        let mut is_there = goal.place == WinPlace::Anywhere;
        while flood.next_round(|door| table.classify(door).is_open()) {
            while let Some(region) = flood.pop_newest() {
                let mut is_exit = false;
                match self.tile(region) {
                    Some(lock) if prices.contains_key(&lock) => {
                        locks.push(region);
                        if !is_open(region) {
                            continue;
                        }
                    }
                    Some(tile) => {
                        let class = table.enter(tile).class;
                        if !class.is_open() {
                            flood.postpone(region, tile);
                            continue;
                        }
                        is_exit = class.contains(TileClass::EXIT) && goal.place == WinPlace::Exit;
                    }
                    None => {}
                }
                let node = NodeIndex::new(region);
                is_there |= is_exit || goal_region == Some(node);
                if !(is_exit && level.exits_end()) {
                    for next in regions.graph.neighbors(node) {
                        flood.discover(next.index());
                    }
                }
            }
        }
        locks.sort_unstable();
        let opened = locks.iter().copied().filter(|&lock| is_open(lock));
        let inventory =
            self.pay(table.inventory(), opened).unwrap_or_else(|| level.start.inventory.clone());
        Reach { wins: is_there && goal.has_required_items(&inventory), inventory, locks }
    }
}
