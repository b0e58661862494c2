//! The settings of the switches, and the places of a walker under them.

use smallvec::SmallVec;

use super::map::RegionMap;
use super::tiles::Class;
use crate::collections::{IndexSet, Map};
use crate::model::{Inventory, Move, State, Tile};
use crate::rule::Probe;

/// A region in one *layer*. With one walker, the layer is the number of the mode. With several
/// there are no toggles, and it is the number of the walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub(super) layer: u32,
    pub(super) region: u32,
}

/// An exit, as tried in one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attempt {
    pub(super) layer: u32,
    pub(super) exit: u32,
}

/// What an attempt comes to, as far as the map and the mode decide it.
#[derive(Clone, Copy)]
pub(super) enum Landing {
    Refused,
    At(Spot),
    /// A toggle is an exit in this mode.
    MayWin,
}

/// Numbers the modes, and remembers what toggles do to them.
pub(super) struct Modes<'a> {
    map: &'a RegionMap,
    probe: Probe<'a>,
    /// The values of the mode's slots.
    values: IndexSet<SmallVec<[u32; 4]>>,
    /// The mode after entering a tile in a mode, or else why there is none.
    transitions: Map<(Tile, u32), Result<u32, Landing>>,
}

impl<'a> Modes<'a> {
    pub(super) fn new(map: &'a RegionMap) -> Self {
        let probe = Probe::new(&map.level.board, map.level.start.inventory.clone());
        Self { map, probe, values: IndexSet::default(), transitions: Map::default() }
    }

    fn mode_of(&mut self, inventory: &Inventory) -> u32 {
        let values = self.map.tiles.mode_slots.iter().map(|&slot| inventory.count(slot));
        self.values.insert_full(values.collect()).0 as u32
    }

    /// The spot of each walker.
    pub(super) fn spots(&mut self, state: &State) -> SmallVec<[Spot; 1]> {
        let mode = self.mode_of(&state.inventory);
        let spot = |(walker, &at)| Spot { layer: mode + walker, region: self.map.region_at(at) };
        (0..).zip(&state.walkers).map(spot).collect()
    }

    pub(super) fn walker(&self, layer: u32) -> usize {
        if self.map.level.start.walkers.len() > 1 { layer as usize } else { 0 }
    }

    /// Sets the slots of `inventory` to the mode of `layer`.
    pub(super) fn apply(&self, layer: u32, inventory: &mut Inventory) {
        for (index, &slot) in self.map.tiles.mode_slots.iter().enumerate() {
            inventory.set(slot, self.values[layer as usize][index]);
        }
    }

    /// Puts the walker of `attempt` where that starts, in its mode, and returns its move.
    pub(super) fn stage(&self, attempt: Attempt, state: &mut State) -> Move {
        let walker = self.walker(attempt.layer);
        state.walkers[walker] = self.map.start_of(attempt.exit);
        self.apply(attempt.layer, &mut state.inventory);
        Move::new(walker, self.map.action(attempt.exit))
    }

    #[inline]
    pub(super) fn landing(&mut self, attempt: Attempt) -> Landing {
        let Some(region) = self.map.end(attempt.exit) else { return Landing::Refused };
        let facts = self.map.region(region);
        if facts.class != Class::Toggle {
            return Landing::At(Spot { layer: attempt.layer, region });
        }
        match self.enter(facts.tile, attempt.layer) {
            Ok(layer) => Landing::At(Spot { layer, region }),
            Err(landing) => landing,
        }
    }

    fn enter(&mut self, toggle: Tile, mode: u32) -> Result<u32, Landing> {
        if let Some(&known) = self.transitions.get(&(toggle, mode)) {
            return known;
        }
        let mut inventory = self.map.level.start.inventory.clone();
        self.apply(mode, &mut inventory);
        self.probe.hold(&inventory);
        let reply = self.probe.enter(toggle, None);
        let result = if !reply.gets_through() {
            Err(Landing::Refused)
        } else if reply.is_exit {
            Err(Landing::MayWin)
        } else {
            inventory.clone_from(self.probe.inventory());
            Ok(self.mode_of(&inventory))
        };
        self.transitions.insert((toggle, mode), result);
        result
    }
}
