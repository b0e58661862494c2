//! What each tile is to this search, learnt by probing its handler.

use super::MAX_DIRECTIONS;
use super::joining::UNREACHED;
use super::locks::{Lock, Locks};
use super::prizes::{Mask, Prizes};
use crate::collections::Map;
use crate::graph::Handling;
use crate::model::{Item, Tile};
use crate::rule::{Outcome, Probe, Properties};
use crate::ruleset::{Level, WinPlace};
use crate::search::{Job, Stop};

/// What entering a tile costs, by direction.
type Costs = [u32; MAX_DIRECTIONS];

/// A tile that can be entered, now or with more in hand.
#[derive(Clone, Copy, Default)]
pub(super) struct Kind {
    pub(super) costs: Costs,
    pub(super) lock: Lock,
    /// The kept keys that it gives.
    keys: Mask,
    /// Whether it gives anything, or is an exit that the goal asks for.
    pub(super) is_site: bool,
    is_exit: bool,
}

pub(super) struct Catalog {
    pub(super) prizes: Prizes,
    /// What must be held to win; `None` if the map does not have it.
    pub(super) goal: Option<Lock>,
    pub(super) has_finish: bool,
    kinds: Vec<Kind>,
    /// By tile number.
    kind_of: Vec<Option<u16>>,
    /// The prizes that belong to one cell rather than to its tile.
    of_cell: Map<usize, Mask>,
}

fn declined(level: &Level, tile: Tile, fault: &str) -> Stop {
    Stop::Declined(format!("the {} {fault}", level.legend().tile(tile).title()))
}

/// Handlers are `STEADY`, so these hold whatever the walker has. `price` maps a move's own cost.
fn costs(level: &Level, mut price: impl FnMut(u32) -> u32) -> Costs {
    let (movement, mut costs, mut last) = (level.movement(), Costs::default(), None);
    for (cost, &way) in costs.iter_mut().zip(movement.directions()) {
        let usual = movement.cost(way);
        *cost = last
            .filter(|&(before, _)| before == usual)
            .map_or_else(|| price(usual), |(_, cost)| cost);
        last = Some((usual, *cost));
    }
    costs
}

impl Catalog {
    pub(super) fn new(job: &Job) -> Result<Self, Stop> {
        let (level, profile) = (job.level, job.profile());
        let mut catalog = Self {
            prizes: Prizes::default(),
            goal: None,
            has_finish: level.goal.place != WinPlace::Anywhere,
            kinds: Vec::with_capacity(profile.tiles.len()),
            kind_of: vec![None; level.legend().tiles.len().max(256)],
            of_cell: Map::default(),
        };
        let (mut probe, mut doors) =
            (Probe::new(&level.board, level.start.inventory.clone()), Vec::new());
        for &tile in &profile.tiles {
            let kind = match profile.handling[tile.index()] {
                Handling::Wall => continue,
                Handling::Floor | Handling::Ignored => {
                    Some(Kind { costs: costs(level, |cost| cost), ..Kind::default() })
                }
                Handling::Asked | Handling::LeftLying => {
                    catalog.open_kind(level, tile, &mut probe)?
                }
            };
            match kind {
                Some(kind) => catalog.insert(level, tile, kind)?,
                None => doors.push(tile),
            }
        }
        for (item, total) in catalog.prizes.totals() {
            let room = level.legend().item(item).max - level.start.inventory.count(item);
            Job::require(total < room.into(), "a counter can reach its maximum")?;
        }
        catalog.add_doors(level, &doors)?;
        catalog.check_starts(level)?;
        Ok(catalog)
    }

    #[inline]
    pub(super) fn kind(&self, tile: Tile) -> Option<&Kind> {
        self.kind_of[tile.index()].map(|kind| &self.kinds[usize::from(kind)])
    }

    /// The prizes at `cell`, with the finish if the goal is there.
    pub(super) fn gifts(&self, level: &Level, cell: usize) -> Mask {
        let Some(kind) = self.kind(level.grid().tile(cell)) else { return 0 };
        let is_goal = kind.is_exit
            || matches!(level.goal.place, WinPlace::Cell(goal) if level.grid().index(goal) == cell);
        kind.keys
            | self.of_cell.get(&cell).unwrap_or(&0)
            | if is_goal { self.prizes.finish() } else { 0 }
    }

    /// The kind of `tile`, if the starting inventory gets through it.
    fn open_kind(
        &mut self,
        level: &Level,
        tile: Tile,
        probe: &mut Probe,
    ) -> Result<Option<Kind>, Stop> {
        probe.undo();
        let reply = probe.enter(tile, None);
        if !reply.gets_through() {
            return Ok(None);
        }
        let is_exit = reply.outcome == Outcome::Exit && level.goal.place == WinPlace::Exit;
        let mut kind = Kind { is_exit, is_site: is_exit, ..Kind::default() };
        let (before, after) = (&level.start.inventory, probe.inventory());
        for (item, count) in after.iter() {
            let amount = count.saturating_sub(before.count(item));
            if amount > 0 {
                self.add_gift(level, tile, &mut kind, item, amount)?;
            }
        }
        kind.costs = costs(level, |cost| {
            probe.undo();
            probe.cost = cost;
            probe.enter(tile, None).cost
        });
        Ok(Some(kind))
    }

    fn add_gift(
        &mut self,
        level: &Level,
        tile: Tile,
        kind: &mut Kind,
        item: Item,
        amount: u32,
    ) -> Result<(), Stop> {
        kind.is_site = true;
        if kind.is_exit {
            return Err(declined(level, tile, "is an exit that hands something out"));
        } else if item.is_kept_key() {
            kind.keys |= self.prizes.add(item, amount)?;
        } else if level.legend().tile(tile).properties.contains(Properties::PICKUP) {
            for &cell in level.board.cells_of(tile) {
                *self.of_cell.entry(level.grid().index(cell)).or_default() |=
                    self.prizes.add(item, amount)?;
            }
        } else {
            return Err(declined(level, tile, "raises a number each time it is entered"));
        }
        Ok(())
    }

    /// A door that nothing on the map opens gets no kind, and so is a wall.
    fn add_doors(&mut self, level: &Level, doors: &[Tile]) -> Result<(), Stop> {
        let prizes = std::mem::take(&mut self.prizes);
        let mut locks = Locks::new(level, &prizes);
        for &door in doors {
            let Some((lock, reply)) = locks.of_door(door) else { continue };
            let costs = costs(
                level,
                |cost| if cost == 1 { reply } else { locks.enter(door, Mask::MAX, cost) }.cost,
            );
            if locks.saw_gift {
                return Err(declined(
                    level,
                    door,
                    "both asks for something and hands something out",
                ));
            }
            let is_exit = reply.outcome == Outcome::Exit && level.goal.place == WinPlace::Exit;
            self.insert(level, door, Kind { costs, lock, keys: 0, is_site: is_exit, is_exit })?;
        }
        self.goal = locks.of_goal();
        drop(locks);
        self.prizes = prizes;
        Ok(())
    }

    fn insert(&mut self, level: &Level, tile: Tile, kind: Kind) -> Result<(), Stop> {
        for &cost in &kind.costs[..level.movement().directions().len()] {
            // With free moves, a best route might win before its last leg is over.
            if cost == 0 {
                return Err(declined(level, tile, "can be entered for free"));
            } else if u64::from(cost) * level.grid().area() as u64 >= UNREACHED as u64 {
                return Err(declined(level, tile, "costs too much for a map of this size"));
            }
        }
        self.kind_of[tile.index()] = Some(self.kinds.len() as u16);
        self.kinds.push(kind);
        Ok(())
    }

    /// A start is a cell like any other only if coming back to it would be possible and change nothing.
    fn check_starts(&self, level: &Level) -> Result<(), Stop> {
        let must_leave = level.start.walkers.len() == 1
            && !level.goal.has_required_items(&level.start.inventory);
        for cell in level.start.walkers.iter().map(|&at| level.grid().index(at)) {
            let (tile, gives) =
                (level.grid().tile(cell), self.gifts(level, cell) & self.prizes.all() != 0);
            if gives
                || self
                    .kind(tile)
                    .is_none_or(|kind| kind.lock.enough != 0 || (kind.is_exit && !must_leave))
            {
                return Err(declined(level, tile, "has a walker on it at the start"));
            }
        }
        Ok(())
    }
}
