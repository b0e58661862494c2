//! What the handlers present in a level promise, and what a search may therefore leave out.

use fixedbitset::FixedBitSet;

use crate::model::{Item, Tile};
use crate::rule::Properties;
use crate::ruleset::{Level, Measure, Mechanics};

/// The mechanics under which only the handlers and the kinds of move read the inventory and change
/// it or the cells, so that their promises hold for the whole game.
const ONLY_HANDLERS_ACT: Mechanics = Mechanics::WALKING
    .union(Mechanics::ANY_ANSWER)
    .union(Mechanics::GOAL_OUTSIDE)
    .union(Mechanics::FLOORS)
    .union(Mechanics::MOVE_RULES)
    .union(Mechanics::BOTH_CELLS)
    .union(Mechanics::RUNS)
    .union(Mechanics::WAITING)
    .union(Mechanics::HEADING)
    .union(Mechanics::CLOCK)
    .union(Mechanics::SCHEDULE)
    .union(Mechanics::OPTIONAL_STOP)
    .union(Mechanics::GOAL_BLOCKS);

/// How a search treats a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handling {
    /// Its handler decides, and every change is kept.
    Asked,
    /// A pickup of kept keys that is left lying. No key is ever lost and no handler reads another
    /// cell, so taking it again is the same as walking on the floor it would have left.
    LeftLying,
    /// A pickup of counters that nothing reads, treated as floor: taking it changes no later move.
    Ignored,
    Floor,
    Wall,
}

/// The tiles of one level, their promises, and the shortcuts that those allow.
pub(crate) struct Profile {
    /// The tiles that are on the map or can come to be.
    pub(crate) tiles: Vec<Tile>,
    /// What all of those and the kinds of move promise, given the carrying limit. A pickup that is left lying or ignored
    /// counts as one that stays.
    pub(crate) shared: Properties,
    /// By tile number.
    pub(crate) handling: Vec<Handling>,
}

impl Profile {
    pub(crate) fn new(level: &Level) -> Self {
        // Under a limit on moves, the order in which things are collected matters.
        Self::keeping(level, level.goal.most.filter(|_| level.limit.is_some()))
    }

    /// For a search that asks what can be reached, but not how much can be collected.
    pub(crate) fn of_reach(level: &Level) -> Self {
        Self::keeping(level, None)
    }

    /// Pickups of `counted` are never ignored.
    fn keeping(level: &Level, counted: Option<Item>) -> Self {
        let legend = level.legend();
        let tiles = level.board.possible_tiles();
        let mut shared = if level.uses_only(ONLY_HANDLERS_ACT) {
            legend.moves.properties()
        } else {
            Properties::empty()
        };
        if legend.carry_limit.is_some() {
            shared -= Properties::MONOTONE | Properties::STEADY;
        }
        // The tiles that some cell can turn into.
        let mut made = FixedBitSet::with_capacity(legend.tiles.len());
        for &tile in &tiles {
            shared &= legend.tile(tile).properties;
            made.extend(legend.tile(tile).tiles.iter().map(|tile| tile.index()));
        }

        let is_local = shared.contains(Properties::LOCAL);
        // A pickup is not like the floor that it leaves if its value or its absence can be seen.
        let is_like_floor = !legend.reads_both_cells && level.goal.measure != Measure::CellsChanged;
        let mut handling = vec![Handling::Asked; legend.tiles.len()];
        for &tile in &tiles {
            let promises = |properties| legend.tile(tile).properties.contains(properties);
            // A pickup that is left out must be found where the grid has it, so it is not a made one.
            let may_leave_out =
                promises(Properties::PICKUP) && is_local && is_like_floor && !made[tile.index()];
            if promises(Properties::FLOOR) {
                handling[tile.index()] = Handling::Floor;
            } else if promises(Properties::WALL) {
                handling[tile.index()] = Handling::Wall;
            } else if may_leave_out {
                handling[tile.index()] = pickup_handling(level, tile, shared, counted);
            }
        }

        let mut profile = Self { tiles, shared, handling };
        let all_stay = profile.lacking(level, Properties::STAYS).is_none();
        profile.shared.set(Properties::STAYS, is_local && all_stay);
        profile
    }

    /// A tile that does not promise `properties`, to say why a strategy cannot run.
    pub(crate) fn lacking(&self, level: &Level, properties: Properties) -> Option<Tile> {
        self.tiles.iter().copied().find(|&tile| {
            let mut promised = level.legend().tile(tile).properties;
            if self.handling[tile.index()] != Handling::Asked {
                promised |= Properties::STAYS;
            }
            !promised.contains(properties)
        })
    }
}

fn pickup_handling(
    level: &Level,
    tile: Tile,
    shared: Properties,
    counted: Option<Item>,
) -> Handling {
    let items = &level.legend().tile(tile).items;
    let is_counted = counted.is_some_and(|item| items.contains(&item));
    let gives_only_kept_keys = items.iter().all(|item| item.is_kept_key());
    if level.legend().is_unread_pickup(tile) && !is_counted {
        Handling::Ignored
    } else if gives_only_kept_keys && shared.contains(Properties::KEEPS_KEYS) {
        Handling::LeftLying
    } else {
        Handling::Asked
    }
}
