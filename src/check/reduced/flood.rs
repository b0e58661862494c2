//! Makes every move that can be taken back, and takes everything harmless on the way.
//!
//! The *members* of a flood are the spots that it enters. The invariant is that each exit of a
//! member has been followed, or is on one of three lists: it is a commitment, a lock that could be
//! opened, or a door or lock that is shut. Shut ones are tried again whenever the inventory grows.
//! So a flood takes time in proportion to its exits, plus its shut doors for each round of pickups.

use super::bound::Bound;
use super::map::RegionMap;
use super::modes::{Attempt, Landing, Modes, Spot};
use super::reversible::Reversibility;
use super::solvency::Solvency;
use super::tiles::Class;
use crate::model::{Inventory, State};
use crate::reach::{TileClass, TileTable};
use crate::ruleset::WinPlace;

/// How a flood treats doors and locks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gates {
    /// As the game does.
    Real,
    /// Those that are surely open after a move between these regions are passed for free. No other
    /// lock is.
    SureAfter([u32; 2]),
    /// All that might ever open are passed for free.
    AllOpen,
}

/// What a flood has found.
#[derive(Clone, Default)]
pub(super) struct Area {
    /// Sorted, once the flood is done.
    pub(super) members: Vec<Spot>,
    /// The moves that cannot be taken back, or that only the handlers can judge.
    pub(super) commitments: Vec<Attempt>,
    /// The steps into a lock that can be opened, and from which the walker can come back.
    pub(super) locks: Vec<Attempt>,
    pub(super) shut: Vec<Attempt>,
    /// Whether some member is a place to win.
    pub(super) has_finish: bool,
}

pub(super) struct Flood<'a> {
    pub(super) map: &'a RegionMap,
    bound: Option<&'a Bound>,
    pub(super) modes: Modes<'a>,
    pub(super) reversibility: Reversibility<'a>,
    /// `None` if locks are always choices.
    solvency: Option<Solvency>,
    /// Whether some flood has opened a lock because the player was solvent.
    pub(super) has_opened_locks: bool,
    /// Whether a win ends the game. It does not if the goal asks for something harmless, as a real
    /// player may come to the exit without it and walk on.
    pub(super) stops_at_wins: bool,
    pub(super) work: u64,
    /// By layer and region: the number of the last flood that entered it.
    visits: Vec<u32>,
    visit: u32,

    // The flood in progress.
    table: TileTable<'a>,
    gates: Gates,
    area: Area,
    frontier: Vec<Spot>,
    has_new_items: bool,
    is_solvent: bool,
    /// The exits with a ride or a fixed cell that it has followed.
    pub(super) rides: Vec<u32>,
}

impl<'a> Flood<'a> {
    pub(super) fn new(map: &'a RegionMap, bound: Option<&'a Bound>, opens_locks: bool) -> Self {
        let mut reversibility = Reversibility::new(map, bound);
        let has_solvency = opens_locks && map.tiles.prices_suffice;
        Self {
            map,
            bound,
            modes: Modes::new(map),
            solvency: has_solvency.then(|| Solvency::new(map, bound, &mut reversibility)),
            reversibility,
            has_opened_locks: false,
            stops_at_wins: !(0..map.facts.len() as u32).any(|region| map.gives_goal_item(region)),
            work: 0,
            visits: Vec::new(),
            visit: 0,
            table: TileTable::new(&map.level.board, map.level.start.inventory.clone()),
            gates: Gates::Real,
            area: Area::default(),
            frontier: Vec::new(),
            has_new_items: false,
            is_solvent: false,
            rides: Vec::new(),
        }
    }

    /// Floods from `spots`, and leaves in `state` what that has taken.
    pub(super) fn run(&mut self, state: &mut State, spots: &[Spot], gates: Gates) -> Area {
        self.begin(state, gates);
        for &spot in spots {
            self.mark(spot);
            self.area.members.push(spot);
            self.area.has_finish |= self.map.is_finish(spot.region);
            self.frontier.push(spot);
        }
        self.finish(state)
    }

    /// Opens a lock of `area`, and goes on with the flood that found it. The result is the same in
    /// whichever order several locks are opened.
    pub(super) fn resume(&mut self, state: &mut State, area: &Area, lock: u32) -> Area {
        self.begin(state, Gates::Real);
        for &spot in &area.members {
            self.mark(spot);
        }
        self.work += area.members.len() as u64;
        self.area.members.clone_from(&area.members);
        self.area.commitments.clone_from(&area.commitments);
        self.area.has_finish = area.has_finish;
        self.take(state, lock);
        for &attempt in area.locks.iter().chain(&area.shut) {
            self.try_exit(state, attempt);
        }
        self.finish(state)
    }

    /// Whether the game can be won within an `area` that has left the player with `state`.
    pub(super) fn wins(&self, area: &Area, state: &State) -> bool {
        (area.has_finish || self.map.level.goal.place == WinPlace::Anywhere)
            && self.map.is_ready_to_win(state, &state.inventory)
    }

    /// Whether the game ends for a walker who enters `region` with `inventory`.
    #[inline]
    pub(super) fn stops_in(&self, region: u32, state: &State, inventory: &Inventory) -> bool {
        self.map.is_finish(region)
            && self.stops_at_wins
            && self.map.is_ready_to_win(state, inventory)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.visits[..])
    }

    fn begin(&mut self, state: &State, gates: Gates) {
        self.visit += 1;
        self.table.hold(&state.inventory);
        self.gates = gates;
        self.has_new_items = false;
        self.is_solvent = false;
        self.rides.clear();
    }

    fn finish(&mut self, state: &mut State) -> Area {
        loop {
            while let Some(spot) = self.frontier.pop() {
                for exit in self.map.exits_of(spot.region) {
                    self.try_exit(state, Attempt { layer: spot.layer, exit });
                }
            }
            let retried = if std::mem::take(&mut self.has_new_items) {
                // A lock that could be opened before may be too dear now.
                let mut retried = std::mem::take(&mut self.area.shut);
                retried.append(&mut self.area.locks);
                retried
            } else if self.becomes_solvent(state) {
                std::mem::take(&mut self.area.locks)
            } else {
                break;
            };
            for attempt in retried {
                self.try_exit(state, attempt);
            }
        }
        state.inventory.clone_from(self.table.inventory());
        // A resumed flood is mostly in order already, which the stable sort makes use of.
        self.area.members.sort();
        std::mem::take(&mut self.area)
    }

    fn becomes_solvent(&mut self, state: &State) -> bool {
        if self.is_solvent || self.gates != Gates::Real || self.area.locks.is_empty() {
            return false;
        }
        let inventory = self.table.inventory();
        self.is_solvent = self
            .solvency
            .as_ref()
            .is_some_and(|solvency| solvency.is_solvent(self.map, state, inventory));
        self.is_solvent
    }

    #[inline]
    fn try_exit(&mut self, state: &mut State, attempt: Attempt) {
        let map = self.map;
        self.work += 1;
        let exit = &map.exits[attempt.exit as usize];
        let Some(end) = map.end(attempt.exit) else { return };
        if map.is_variable(state, exit.origin) || map.is_variable(state, end) {
            return self.area.commitments.push(attempt);
        }
        let to = match self.modes.landing(attempt) {
            Landing::At(to) => to,
            Landing::Refused => return,
            Landing::MayWin => return self.area.commitments.push(attempt),
        };
        let facts = map.region(end);
        let is_new = !self.is_marked(to);
        let mut takes = is_new
            && matches!(facts.class, Class::Harmless | Class::Lock)
            && !map.is_taken(state, end);
        if takes {
            let is_open = self.table.classify(facts.tile).is_open();
            if self.is_free(end, is_open) {
                takes = false;
            } else if !is_open || self.gates == Gates::AllOpen {
                return self.area.shut.push(attempt);
            }
        }
        if !self.reversibility.holds(&mut self.modes, attempt, to) {
            return self.area.commitments.push(attempt);
        }
        if takes && facts.class == Class::Lock {
            if !self.is_solvent || map.tiles[facts.tile].price.is_empty() {
                return self.area.locks.push(attempt);
            }
            self.has_opened_locks = true;
        }
        if takes {
            self.take(state, end);
        }
        if !exit.is_plain {
            self.rides.push(attempt.exit);
        }
        if is_new {
            self.enter(state, to);
        }
    }

    /// Whether the door or lock of `gate` is passed without asking its handler.
    fn is_free(&mut self, gate: u32, is_open: bool) -> bool {
        match self.gates {
            Gates::Real => false,
            Gates::SureAfter(ends) => {
                (!is_open || self.map.region(gate).class == Class::Lock)
                    && self.reversibility.is_surely_open_after(gate, ends)
            }
            Gates::AllOpen => self.bound.is_none_or(|bound| bound.resting.contains(gate as usize)),
        }
    }

    /// Lets the handler of a harmless cell or a lock act.
    fn take(&mut self, state: &mut State, region: u32) {
        let facts = self.map.region(region);
        let class = self.table.enter(facts.tile).class;
        debug_assert!(class.is_open());
        if class.contains(TileClass::GIFT) {
            self.has_new_items = true;
            // Whether a key that is left lying counts as taken is read from the state's inventory.
            state.inventory.clone_from(self.table.inventory());
        }
        if class.contains(TileClass::TAKEN) && !facts.is_left_lying {
            state.set_tile(self.map.level.grid(), facts.cell, self.map.floor_under(facts.cell));
        }
    }

    fn enter(&mut self, state: &State, spot: Spot) {
        self.mark(spot);
        self.area.members.push(spot);
        self.area.has_finish |= self.map.is_finish(spot.region);
        if !self.stops_in(spot.region, state, self.table.inventory()) {
            self.frontier.push(spot);
        }
    }

    #[inline]
    fn index(&self, spot: Spot) -> usize {
        spot.layer as usize * self.map.facts.len() + spot.region as usize
    }

    #[inline]
    fn is_marked(&self, spot: Spot) -> bool {
        self.visits.get(self.index(spot)) == Some(&self.visit)
    }

    #[inline]
    fn mark(&mut self, spot: Spot) {
        let index = self.index(spot);
        if index >= self.visits.len() {
            self.visits.resize(index + 1, 0);
        }
        self.visits[index] = self.visit;
    }
}
