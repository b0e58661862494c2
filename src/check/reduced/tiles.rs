//! Sorts the tiles of a level by what a search may assume of them.
//!
//! All of it follows from declared [`Properties`] and from trying the handlers.

use super::prober::{ForcedStep, Prober};
use crate::check::level::promises;
use crate::collections::{IndexSet, Set};
use crate::model::{Item, Tile};
use crate::rule::{ItemKind, Probe, Properties, Writes};
use crate::ruleset::Level;

/// Holding more never hurts at such a tile, and it takes nothing away.
const ONLY_GIVES: Properties = Properties::MONOTONE
    .union(Properties::STEADY)
    .union(Properties::KEEPS_KEYS)
    .union(Properties::KEEPS_COUNTS);

/// The most settings of the switches that are tried, to learn whether a gate can be an exit.
const MAX_SETTINGS: usize = 1024;

/// What a tile, or a cell, is to the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Floor,
    Wall,
    /// Does the same in every state, and changes nothing: a ledge, a pit, ice, a teleporter.
    Fixed,
    /// Reads and writes only the slots of the mode: a switch or a gate.
    Toggle,
    /// Entering it can never hurt, and once it can be entered it always can: a key, a door, an exit.
    Harmless,
    /// Is entered once, by choice, and is floor from then on. It is harmless but for its price,
    /// which is in items that only pickups give and only locks ask for.
    Lock,
    /// Anything else. Each move into or out of it is made by the handlers, as a choice.
    Variable,
}

/// What is known of one tile.
#[derive(Clone)]
pub(super) struct TileFacts {
    pub(super) class: Class,
    /// The items that entering can add to. It is filled in for harmless tiles.
    pub(super) gives: Vec<Item>,
    /// What entering takes. It is filled in for locks.
    pub(super) price: Vec<(Item, u32)>,
    pub(super) may_be_exit: bool,
    /// Whether it may ask for kept keys that it has not named.
    pub(super) may_read_any_key: bool,
    /// Whether a cell may turn into it, or a block may be pushed into it.
    pub(super) is_made: bool,
    pub(super) offers_jumps: bool,
    /// Whether it is a pickup of keys that are never lost, and that the goal does not ask for.
    pub(super) is_lasting_key: bool,
}

pub(super) struct Tiles {
    /// The tiles that are on the map or can come to be.
    pub(super) present: Vec<Tile>,
    /// By tile number.
    facts: Vec<TileFacts>,
    /// Each step that a fixed cell can force.
    pub(super) forced_steps: Vec<ForcedStep>,
    /// Whether some handler may read other cells, or move the walker on, in ways that are not known.
    pub(super) has_opaque: bool,
    /// Whether some handler may move the walker on in ways that are not known.
    pub(super) has_unknown_rides: bool,
    /// The slots that toggles use. Their values are the *mode*.
    pub(super) mode_slots: Vec<Item>,
    /// Whether every lock opens for a walker who holds just its price.
    pub(super) prices_suffice: bool,
}

impl std::ops::Index<Tile> for Tiles {
    type Output = TileFacts;

    #[inline]
    fn index(&self, tile: Tile) -> &TileFacts {
        &self.facts[tile.index()]
    }
}

impl Tiles {
    /// `None` if a handler may change floor or walls in ways that are not known, or offers jumps
    /// that depend on the state.
    pub(super) fn new(level: &Level, present: &[Tile]) -> Option<Self> {
        let unknown = TileFacts {
            class: Class::Variable,
            gives: Vec::new(),
            price: Vec::new(),
            may_be_exit: false,
            may_read_any_key: false,
            is_made: false,
            offers_jumps: false,
            is_lasting_key: false,
        };
        let mut tiles = Self {
            present: present.to_vec(),
            facts: vec![unknown; level.legend().tiles.len()],
            forced_steps: Vec::new(),
            has_opaque: false,
            has_unknown_rides: false,
            mode_slots: Vec::new(),
            prices_suffice: true,
        };
        for &tile in present.iter().filter(|&&tile| !promises(level, tile, Properties::STAYS)) {
            // A block that is pushed off its ground is still the same block.
            let info = level.legend().tile(tile);
            for &made in info.tiles.iter().filter(|&&made| info.bare != Some(made)) {
                tiles.facts[made.index()].is_made = !promises(level, made, Properties::FLOOR);
            }
        }
        let mut prober = Prober::new(level);
        for &tile in present {
            tiles.classify(level, tile, &mut prober)?;
        }
        let sensitive = tiles.demote_for_sensitive_items(level);
        tiles.find_toggles(level, &sensitive);
        tiles.find_lasting_keys(level);
        Some(tiles)
    }

    fn find_lasting_keys(&mut self, level: &Level) {
        if !self.present.iter().all(|&tile| promises(level, tile, Properties::KEEPS_KEYS)) {
            return;
        }
        let is_lasting = |item: &Item| {
            item.is_kept_key() && level.goal.needs.iter().all(|(needed, _)| needed != item)
        };
        for &tile in &self.present {
            let facts = &mut self.facts[tile.index()];
            facts.is_lasting_key = promises(level, tile, Properties::PICKUP)
                && !facts.gives.is_empty()
                && facts.gives.iter().all(is_lasting);
        }
    }

    /// Gives `tile` the best class that it could have, whatever other tiles there are.
    fn classify(&mut self, level: &Level, tile: Tile, prober: &mut Prober) -> Option<()> {
        let properties = level.legend().tile(tile).properties;
        let facts = &mut self.facts[tile.index()];
        if properties.contains(Properties::FLOOR) {
            facts.class = Class::Floor;
            return Some(());
        }
        if properties.contains(Properties::WALL) {
            facts.class = Class::Wall;
            return Some(());
        }
        if properties.contains(Properties::PUSHABLE) {
            return (!facts.is_made && level.start.walkers.len() == 1).then_some(());
        }
        let is_local = properties.contains(Properties::LOCAL);
        if !is_local && !properties.contains(Properties::STAYS) {
            return None;
        }

        let trial = prober.try_everywhere(tile)?;
        let never_moves_on = properties.intersects(Properties::UNDIRECTED | Properties::MONOTONE);
        // Where a made tile will stand is not known, and so neither is where it sends the walker.
        let is_placeless = facts.is_made && (!is_local || trial.forces);
        if trial.is_fixed && !is_placeless && !(trial.may_jump && facts.is_made) {
            facts.class = Class::Fixed;
            facts.offers_jumps = trial.may_jump;
            self.forced_steps.extend(trial.forced_steps);
            // A jump that only some of the cells offer would not lead both ways.
            return (is_local || !trial.may_jump).then_some(());
        }
        if trial.may_jump && !properties.contains(Properties::UNDIRECTED) {
            return None;
        }
        self.has_opaque |= !is_local || !never_moves_on;
        self.has_unknown_rides |= !never_moves_on;
        facts.may_read_any_key = trial.reads_items
            && !properties.contains(Properties::NAMED_ITEMS)
            && !properties.contains(Properties::PICKUP);
        let is_monotone = properties.contains(Properties::LOCAL | Properties::MONOTONE);
        facts.may_be_exit = !is_monotone || trial.is_exit;

        let shared =
            Properties::LOCAL | Properties::UNDIRECTED | (ONLY_GIVES - Properties::KEEPS_COUNTS);
        let (reply, price) = prober.enter_with_plenty(tile);
        if !properties.contains(shared) || !reply.gets_through() {
            return Some(());
        }
        let Some(gives) = prober.gifts(tile) else { return Some(()) };
        let is_taken = reply.writes == Writes::TAKEN;
        if properties.contains(Properties::KEEPS_COUNTS) {
            // An exit may end the game, so what it gives or uses up is no use afterwards.
            let is_plain_exit = reply.writes.is_empty() && gives.is_empty();
            if (is_taken || reply.writes.is_empty()) && (!reply.is_exit || is_plain_exit) {
                facts.class = Class::Harmless;
                facts.gives = gives;
            }
        } else if is_taken && !reply.is_exit && gives.is_empty() && !price.is_empty() {
            self.prices_suffice &= prober.opens_for(tile, &price);
            facts.class = Class::Lock;
            facts.price = price;
        }
        Some(())
    }

    /// Finds the *sensitive* items, those of which holding more might hurt, and makes every tile
    /// that names one variable.
    fn demote_for_sensitive_items(&mut self, level: &Level) -> Set<Item> {
        let legend = level.legend();
        let grid = level.grid();
        let mut sensitive = Set::default();
        let mut are_keys_sensitive = false;
        let mut is_all_sensitive = self.has_opaque || legend.carry_limit.is_some();
        // A door that opens takes away a place where a ride stops.
        let ride_ends: Set<Tile> =
            self.forced_steps.iter().map(|step| grid.tile(grid.index(step.to))).collect();
        for &tile in &self.present {
            let facts = &self[tile];
            let stops_rides =
                ride_ends.contains(&tile) && !promises(level, tile, Properties::PICKUP);
            let can_hurt = facts.class == Class::Variable && !promises(level, tile, ONLY_GIVES);
            if stops_rides || can_hurt {
                sensitive.extend(&legend.tile(tile).items);
                are_keys_sensitive |= facts.may_read_any_key;
            }
            let may_become_other = legend.tile(tile).tiles.iter().any(|&next| self[next].is_made);
            is_all_sensitive |= stops_rides && may_become_other;
        }
        for &tile in &self.present {
            let prices = self[tile].price.iter().map(|&(item, _)| item);
            sensitive.extend(prices.filter(|&item| !self.is_currency(level, item)));
        }
        for info in legend.items() {
            if is_all_sensitive || (are_keys_sensitive && info.item.is_kept_key()) {
                sensitive.insert(info.item);
            }
        }

        let can_lose_keys =
            self.present.iter().any(|&tile| !promises(level, tile, Properties::KEEPS_KEYS));
        loop {
            let known = sensitive.len();
            for &tile in &self.present {
                let facts = &mut self.facts[tile.index()];
                let is_unsafe = legend.tile(tile).items.iter().any(|item| sensitive.contains(item))
                    || (facts.may_read_any_key && (can_lose_keys || is_all_sensitive))
                    || (is_all_sensitive && !promises(level, tile, Properties::STAYS));
                if is_unsafe && matches!(facts.class, Class::Harmless | Class::Lock) {
                    facts.class = Class::Variable;
                    sensitive.extend(facts.price.drain(..).map(|(item, _)| item));
                }
            }
            if sensitive.len() == known {
                return sensitive;
            }
        }
    }

    /// Whether only pickups give `item`, only locks ask for it, and none is ever wasted on a full
    /// inventory. Then it does not matter when it is picked up.
    fn is_currency(&self, level: &Level, item: Item) -> bool {
        let is_fit = |&tile: &Tile| {
            !level.legend().tile(tile).items.contains(&item)
                || self[tile].class == Class::Lock
                || (promises(level, tile, Properties::PICKUP) && !self[tile].is_made)
        };
        level.total_of(item) <= u64::from(level.board.capacity(item))
            && self.present.iter().all(is_fit)
            && level.goal.needs.iter().all(|&(needed, _)| needed != item)
    }

    fn find_toggles(&mut self, level: &Level, sensitive: &Set<Item>) {
        if level.start.walkers.len() > 1 {
            return;
        }
        let legend = level.legend();
        let is_mode_slot = |item: &Item| {
            legend.item(*item).kind == ItemKind::Slot
                && sensitive.contains(item)
                && level.goal.needs.iter().all(|(needed, _)| needed != item)
        };
        let needed = Properties::LOCAL
            | Properties::STAYS
            | Properties::UNDIRECTED
            | Properties::NAMED_ITEMS;
        let mut toggles = Vec::new();
        for &tile in &self.present {
            let items = &legend.tile(tile).items;
            let fits = promises(level, tile, needed) && items.iter().all(is_mode_slot);
            if self[tile].class == Class::Variable && fits && !items.is_empty() {
                self.facts[tile.index()].class = Class::Toggle;
                self.mode_slots.extend(items);
                toggles.push(tile);
            }
        }
        self.mode_slots.sort_unstable();
        self.mode_slots.dedup();

        let shares_slots = |&tile: &Tile| {
            self[tile].class != Class::Toggle
                && legend.tile(tile).items.iter().any(|item| self.mode_slots.contains(item))
        };
        if !self.present.iter().any(shares_slots) && !can_toggles_exit(level, &toggles) {
            for tile in toggles {
                self.facts[tile.index()].may_be_exit = false;
            }
        }
    }
}

/// Whether some order of entering `toggles` reaches an exit. If there are too many orders to try,
/// it might.
fn can_toggles_exit(level: &Level, toggles: &[Tile]) -> bool {
    let mut probe = Probe::new(&level.board, level.start.inventory.clone());
    let mut settings = IndexSet::from_iter([level.start.inventory.clone()]);
    for next in 0..MAX_SETTINGS {
        let Some(setting) = settings.get_index(next).cloned() else { return false };
        for &tile in toggles {
            probe.hold(&setting);
            if probe.enter(tile, None).is_exit {
                return true;
            }
            settings.insert(probe.inventory().clone());
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Profile;
    use crate::ruleset::Registry;

    /// The first letter of the class of each glyph of `map`, with `X` for a fixed one.
    fn classes(cells: &str, map: &str) -> String {
        let rules = format!("format = 1\nextends = 'dungeon'\n[cells]\n{cells}");
        let level = Registry::builtin().parse(&rules).unwrap().level(map).unwrap();
        let tiles = Tiles::new(&level, &Profile::of_reach(&level).tiles).unwrap();
        let letter = |(_, tile)| match tiles[tile].class {
            Class::Fixed => 'X',
            class => format!("{class:?}").chars().next().unwrap(),
        };
        level.grid().iter().map(letter).collect()
    }

    #[test]
    fn the_cells_of_a_dungeon_get_their_classes_side_by_side() {
        assert_eq!(classes("T = 'teleporter'", "@#>~TTaA!kK?ox%"), "FWXXXXHHHHLTTTV");
    }

    #[test]
    fn a_key_is_harmless_only_if_nothing_can_make_it_hurt() {
        assert_eq!(classes("S = { rule = 'when', if = { lacks = 'a' } }", "@aASbB"), "FVVVHH");
        assert_eq!(classes("_ = 'ice'", "@a_A.bB"), "FVXVFHH");
        assert_eq!(
            classes("W = { rule = 'door', opened-by = 'small key', stays = true }", "@kKW"),
            "FVVV"
        );
        assert_eq!(
            classes("j = { rule = 'key', item = 'j', amount = 2, stays = true }", "@j"),
            "FV"
        );
    }
}
