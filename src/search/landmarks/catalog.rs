//! What each tile is to this search, learnt by probing its handler.
//!
//! This is also where a level is declined for what only probing can show.

use super::graph::UNREACHED;
use super::locks::{Lock, LockTester};
use super::prizes::{PrizeSet, Prizes};
use crate::collections::Map;
use crate::graph::Handling;
use crate::model::Tile;
use crate::reach::{TileClass, TileTable};
use crate::rule::Properties;
use crate::ruleset::{Level, WinPlace};
use crate::search::{Job, Stop};

/// A cell has one bit of a byte for each direction.
pub(super) const MAX_DIRECTIONS: usize = 8;

/// What entering a tile costs, by the number of the direction.
type EntryCosts = [u32; MAX_DIRECTIONS];

/// A tile that can be entered, now or with more in hand.
#[derive(Clone, Copy, Default)]
pub(super) struct PassableTile {
    pub(super) costs: EntryCosts,
    pub(super) lock: Lock,
    /// The kept keys that it gives.
    keys: PrizeSet,
    /// Whether it gives anything, or is an exit that the goal asks for.
    pub(super) is_site: bool,
    is_exit: bool,
}

/// The passable tiles of a level, its prizes, and its goal.
pub(super) struct Catalog {
    pub(super) prizes: Prizes,
    /// What must be held to win. It is `None` if the map does not have that much.
    pub(super) goal: Option<Lock>,
    /// The prize for arriving at the goal. It is empty if the goal names no place.
    pub(super) finish: PrizeSet,
    passable: Vec<PassableTile>,
    /// By tile number, an index of `passable`.
    indices: Vec<Option<u16>>,
    /// The prizes that belong to one cell rather than to its tile.
    cell_prizes: Map<usize, PrizeSet>,
}

impl Catalog {
    pub(super) fn new(job: &Job) -> Result<Self, Stop> {
        let level = job.level;
        let profile = job.profile();
        let mut catalog = Self {
            prizes: Prizes::default(),
            goal: None,
            finish: 0,
            passable: Vec::with_capacity(profile.tiles.len()),
            // Any byte of a narrow grid can then be looked up.
            indices: vec![None; level.legend().tiles.len().max(256)],
            cell_prizes: Map::default(),
        };
        let mut table = TileTable::new(&level.board, level.start.inventory.clone());
        let mut doors = Vec::new();
        for &tile in &profile.tiles {
            match profile.handling[tile.index()] {
                Handling::Wall => {}
                Handling::Floor | Handling::Ignored => {
                    let costs = entry_costs(level, |cost| cost);
                    catalog.insert(level, tile, PassableTile { costs, ..Default::default() })?;
                }
                _ if table.classify(tile).is_open() => catalog.add_open(level, tile, &mut table)?,
                _ => doors.push(tile),
            }
        }
        // A counter that stops at its maximum would not be the sum of its prizes.
        for item in catalog.prizes.counters() {
            let room = level.board.capacity(item) - level.start.inventory.count(item);
            let total: u64 = catalog.prizes.amounts_of(item).sum();
            Job::require(total < u64::from(room), "a counter can reach its maximum")?;
        }
        if matches!(level.goal.place, WinPlace::Exit | WinPlace::Cell(_)) {
            catalog.finish = catalog.prizes.finish();
        }
        catalog.add_locks(level, &doors)?;
        catalog.check_starts(level)?;
        Ok(catalog)
    }

    /// What `tile` is, or `None` if no walker can ever enter it.
    #[inline]
    pub(super) fn passable(&self, tile: Tile) -> Option<&PassableTile> {
        self.indices[tile.index()].map(|index| &self.passable[usize::from(index)])
    }

    /// The prizes at `cell`, with the finish if the goal is there.
    pub(super) fn prizes_at(&self, level: &Level, cell: usize) -> PrizeSet {
        let Some(passable) = self.passable(level.grid().tile(cell)) else { return 0 };
        let mut prizes = passable.keys | self.cell_prizes.get(&cell).unwrap_or(&0);
        let goal_cell = level.goal.cell().map(|goal| level.grid().index(goal));
        if passable.is_exit || goal_cell == Some(cell) {
            prizes |= self.finish;
        }
        prizes
    }

    /// Adds a tile that `table` has found open to the starting inventory.
    fn add_open(&mut self, level: &Level, tile: Tile, table: &mut TileTable) -> Result<(), Stop> {
        let class = table.class(tile);
        let is_exit = class.contains(TileClass::EXIT) && level.goal.place == WinPlace::Exit;
        let gifts = if class.contains(TileClass::GIFT) { table.gifts(tile) } else { Vec::new() };
        let is_site = is_exit || !gifts.is_empty();
        let mut keys = 0;
        for (item, amount) in gifts {
            if is_exit {
                return Err(declined(level, tile, "is an exit that hands something out"));
            } else if item.is_kept_key() {
                keys |= self.prizes.add(item, amount)?;
            } else if level.legend().tile(tile).properties.contains(Properties::PICKUP) {
                for &cell in level.board.cells_of(tile) {
                    let prize = self.prizes.add(item, amount)?;
                    *self.cell_prizes.entry(level.grid().index(cell)).or_default() |= prize;
                }
            } else {
                return Err(declined(level, tile, "raises a number each time it is entered"));
            }
        }
        let costs = entry_costs(level, |cost| table.cost(tile, cost));
        let lock = Lock::default();
        self.insert(level, tile, PassableTile { costs, lock, keys, is_site, is_exit })
    }

    /// Learns the locks of `doors` and of the goal. A door that nothing opens is left as a wall.
    fn add_locks(&mut self, level: &Level, doors: &[Tile]) -> Result<(), Stop> {
        let prizes = std::mem::take(&mut self.prizes);
        let mut tester = LockTester::new(level, &prizes);
        for &door in doors {
            let Some((lock, reply)) = tester.door_lock(door) else { continue };
            let costs = entry_costs(level, |cost| match cost {
                1 => reply.cost,
                _ => tester.enter(door, prizes.all(), cost).cost,
            });
            if tester.saw_gift {
                let fault = "both asks for something and hands something out";
                return Err(declined(level, door, fault));
            }
            let is_exit = reply.is_exit && level.goal.place == WinPlace::Exit;
            let passable = PassableTile { costs, lock, keys: 0, is_site: is_exit, is_exit };
            self.insert(level, door, passable)?;
        }
        self.goal = tester.goal_lock();
        drop(tester);
        self.prizes = prizes;
        Ok(())
    }

    fn insert(&mut self, level: &Level, tile: Tile, passable: PassableTile) -> Result<(), Stop> {
        for &cost in &passable.costs[..level.topology().directions().len()] {
            // With free moves, a best route might win before its last leg is over.
            if cost == 0 {
                return Err(declined(level, tile, "can be entered for free"));
            } else if u64::from(cost) * level.grid().area() as u64 >= UNREACHED as u64 {
                return Err(declined(level, tile, "costs too much for a map of this size"));
            }
        }
        self.indices[tile.index()] = Some(self.passable.len() as u16);
        self.passable.push(passable);
        Ok(())
    }

    /// The search treats a start like any other cell. That is exact only if a walker could come
    /// back to it, and would change nothing by that.
    fn check_starts(&self, level: &Level) -> Result<(), Stop> {
        // Such a walker leaves its start in any case, so an exit there is won on the way back.
        let must_leave = level.start.walkers.len() == 1
            && !level.goal.has_required_items(&level.start.inventory);
        for &start in &level.start.walkers {
            let cell = level.grid().index(start);
            let tile = level.grid().tile(cell);
            let is_harmless = self.passable(tile).is_some_and(|passable| {
                passable.lock.is_always_open() && (must_leave || !passable.is_exit)
            });
            if !is_harmless || self.prizes_at(level, cell) & self.prizes.all() != 0 {
                return Err(declined(level, tile, "has a walker on it at the start"));
            }
        }
        Ok(())
    }
}

fn declined(level: &Level, tile: Tile, fault: &str) -> Stop {
    Stop::Declined(format!("the {} {fault}", level.legend().tile(tile).title()))
}

/// The costs of a tile whose handler turns a move's own cost into `price` of that cost. Handlers
/// are `STEADY` here, so the costs hold whatever the walker has.
fn entry_costs(level: &Level, mut price: impl FnMut(u32) -> u32) -> EntryCosts {
    let mut costs = EntryCosts::default();
    let mut previous_move_cost = None;
    for (number, &direction) in level.topology().directions().iter().enumerate() {
        let move_cost = level.movement().cost(direction);
        // Most directions cost alike, and the handler need be asked only once for those.
        let is_alike = previous_move_cost == Some(move_cost);
        costs[number] = if is_alike { costs[number - 1] } else { price(move_cost) };
        previous_move_cost = Some(move_cost);
    }
    costs
}
