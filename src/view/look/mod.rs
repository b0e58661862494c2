//! How each tile and item of a level looks, and the questions that pictures ask about that.

mod choice;

use std::collections::{BTreeMap, BTreeSet};

use choice::{show_value, shows_value, value_range};

use super::badge::{Badge, badges, items_of};
use super::color::Rgb;
use super::floor_plan::FloorPlan;
use crate::collections::Set;
use crate::graph::Walk;
use crate::model::{Direction, Inventory, Item, Position, Sides, Tile};
use crate::reach::{TileClass, TileTable};
use crate::rule::schedule::{Behavior, Motion};
use crate::rule::{ItemKind, Properties, Role};
use crate::ruleset::Level;
use crate::words::printable;

/// How many turns are searched for the cells that things visit, and how many things in all.
const MAX_TURNS_SEARCHED: u32 = 1024;
const MAX_THINGS_SEARCHED: usize = 200_000;

/// What a thing does by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mobility {
    Spreads,
    Drifts,
    Patrols,
    Blinks,
    /// It stays on the grid, and only watches.
    Watches,
}

impl Mobility {
    fn of(behavior: &Behavior) -> Self {
        match behavior.motion {
            Motion::Spreads { .. } => Self::Spreads,
            Motion::Drifts { .. } => Self::Drifts,
            Motion::Paces(_) | Motion::Patrols(_) => Self::Patrols,
            Motion::Still if behavior.is_fixture() => Self::Watches,
            Motion::Still => Self::Blinks,
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Spreads => "spreads",
            Self::Drifts => "drifts",
            Self::Patrols => "patrols",
            Self::Blinks => "blinks",
            Self::Watches => "watches",
        }
    }
}

/// One kind of cell, as people see it.
#[derive(Clone, Debug)]
pub(super) struct Look {
    pub(super) role: Role,
    pub(super) color: Rgb,
    /// What is written on its picture.
    pub(super) label: String,
    /// What stands for it in a terminal.
    pub(super) symbol: char,
    pub(super) arrow: Option<Direction>,
    pub(super) sides: Sides,
    /// The key in the middle of a cell that has something else on its `sides`.
    pub(super) key_within: Option<Box<Look>>,
    /// Whether it is bare floor or wall, on which nothing is drawn.
    pub(super) is_ground: bool,
    /// Whether it is drawn open or shut, as a door is, or a pit that kills only at some times.
    pub(super) is_barrier: bool,
    pub(super) mobility: Option<Mobility>,
    /// For floor whose value matters: where that lies between the map's lowest, 0, and highest, 1.
    pub(super) value_share: Option<f32>,
    /// Its word in a legend, such as "small lock".
    pub(super) noun: String,
    /// Such as "door `A`, needs `a`".
    pub(super) details: String,
}

impl Look {
    /// Whether a track is drawn over it, and not under it.
    pub(super) fn is_underfoot(&self) -> bool {
        use Role::{Conveyor, Floor, Ice, Plate, Target};
        matches!(self.role, Floor | Ice | Conveyor | Plate | Target)
    }

    /// Whether it still shows when something stands on it.
    pub(super) fn is_marked_ground(&self) -> bool {
        self.role.is_marked_ground()
    }

    pub(super) fn is_bare_wall(&self) -> bool {
        self.is_ground && self.role == Role::Wall
    }
}

/// Something in the inventory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HeldItem {
    pub(crate) text: String,
    pub(crate) color: Rgb,
}

/// The looks of one level.
pub(crate) struct Looks<'a> {
    pub(crate) level: &'a Level,
    pub(crate) plan: FloorPlan<'a>,
    /// By tile number.
    tiles: Vec<Option<Look>>,
    /// The barriers that only the inventory opens, and the others of this level.
    item_barriers: Vec<Tile>,
    other_barriers: Vec<Tile>,
    /// The cells to which something that patrols or blinks comes.
    pub(super) visited_by_things: Set<Position>,
    badges: BTreeMap<Item, Badge>,
    /// The items that a cell gives or needs. Any other slot is a plugin's private memory.
    described_items: BTreeSet<Item>,
}

impl<'a> Looks<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        let legend = level.legend();
        let descriptions = legend.bound().map(|(_, info)| &info.description);
        let mut looks = Self {
            level,
            plan: FloorPlan::new(level),
            tiles: vec![None; legend.tiles.len()],
            item_barriers: Vec::new(),
            other_barriers: Vec::new(),
            visited_by_things: visited_by_things(level),
            badges: badges(level),
            described_items: descriptions.flat_map(items_of).collect(),
        };
        let values = value_range(level);
        for (tile, info) in legend.bound() {
            let mut look = looks.choose_look(tile, info);
            look.key_within = looks.key_within(info, &look);
            if let Some(values) = values.as_ref().filter(|_| shows_value(legend, info)) {
                show_value(&mut look, info, values);
            }
            if look.is_barrier && info.properties.contains(Properties::LOCAL) && !legend.reads_time
            {
                looks.item_barriers.push(tile);
            } else if look.is_barrier {
                looks.other_barriers.push(tile);
            }
            looks.tiles[tile.index()] = Some(look);
        }
        if !looks.other_barriers.is_empty() {
            let possible = level.board.possible_tiles();
            looks.other_barriers.retain(|tile| possible.binary_search(tile).is_ok());
        }
        looks
    }

    pub(super) fn of(&self, tile: Tile) -> &Look {
        self.tiles[tile.index()].as_ref().expect("a tile of this level")
    }

    /// The look of what `cell` holds at the start.
    pub(super) fn at_start(&self, cell: Position) -> &Look {
        let grid = self.level.grid();
        self.of(grid.tile(grid.index(cell)))
    }

    /// The cells at which a walker or the blocks must end, where no tile shows that. They are in
    /// reading order.
    pub(crate) fn goal_cells(&self) -> Vec<Position> {
        let goal = &self.level.goal;
        let grid = self.level.grid();
        let blocks = goal.block_targets.iter().map(|targets| &targets.places);
        let places = blocks.chain(goal.walker_targets.as_deref()).flat_map(|places| places.ones());
        let targets = places.filter(|&index| index < grid.area()).map(|index| grid.position(index));
        let unmarked = targets.filter(|&cell| self.marked_ground(cell).is_none());
        let mut cells: Vec<Position> = unmarked.chain(goal.cell()).collect();
        cells.sort_unstable();
        cells
    }

    /// The stairs, plate or target that `cell` has, whatever stands on it.
    pub(super) fn marked_ground(&self, cell: Position) -> Option<Tile> {
        let grid = self.level.grid();
        let tile = grid.tile(grid.index(cell));
        let ground = self.level.legend().tile(tile).under.unwrap_or(tile);
        self.of(ground).is_marked_ground().then_some(ground)
    }

    /// The [marked ground](Self::marked_ground) of `cell`, if `tile` hides it.
    pub(super) fn ground_under(&self, cell: Position, tile: Tile) -> Option<Tile> {
        self.marked_ground(cell).filter(|&ground| self.of(ground).role != self.of(tile).role)
    }

    /// "door `A` at row 2, column 5".
    pub(super) fn name(&self, tile: Tile, cell: Position) -> String {
        let mut name = self.level.describe_position(cell);
        if !self.of(tile).is_ground && self.of(tile).value_share.is_none() {
            name = format!("{} at {name}", self.level.legend().tile(tile).title());
        }
        printable(&name).into()
    }

    pub(super) fn item_name(&self, item: Item) -> String {
        printable(&self.level.legend().item(item).name).into()
    }

    /// What is shown of `inventory`.
    pub(crate) fn held(&self, inventory: &Inventory) -> Vec<HeldItem> {
        inventory.iter().filter_map(|(item, count)| self.held_item(item, count)).collect()
    }

    /// How `count` of `item` is shown, if it is.
    pub(super) fn held_item(&self, item: Item, count: u32) -> Option<HeldItem> {
        let name = self.item_name(item);
        let text = match self.level.legend().item(item).kind {
            ItemKind::Slot if !self.described_items.contains(&item) => return None,
            ItemKind::Slot if count == 1 => format!("{name} on"),
            ItemKind::Kept => name,
            _ => format!("{name} {count}"),
        };
        Some(HeldItem { text, color: self.badges[&item].color })
    }

    /// Whether a barrier can open or shut while the inventory stays as it is.
    pub(super) fn has_other_barriers(&self) -> bool {
        !self.other_barriers.is_empty()
    }

    /// The barriers that would now let the walker in and take nothing for it, in order. The first
    /// cell of a tile speaks for all.
    pub(super) fn open_tiles(&self, walk: &mut Walk) -> Vec<Tile> {
        let board = &self.level.board;
        let ways_in = |tile| {
            let sides = self.of(tile).sides;
            let meets_it = move |direction: &Direction| {
                sides.is_empty() || sides.intersects(direction.reversed().sides())
            };
            Direction::ORTHOGONAL.into_iter().filter(meets_it)
        };
        let mut open = Vec::new();
        let mut table = TileTable::new(board, walk.state().inventory().clone());
        for &tile in &self.item_barriers {
            let mut classes = ways_in(tile).map(|direction| table.class_toward(tile, direction));
            if classes.any(|class| class.is_open() && !class.contains(TileClass::GIFT)) {
                open.push(tile);
            }
        }
        for &tile in &self.other_barriers {
            let cell = board.cells_of(tile).first().copied().unwrap_or_default();
            if ways_in(tile).any(|direction| walk.is_free_to_enter(cell, tile, direction)) {
                open.push(tile);
            }
        }
        open.sort_unstable();
        open
    }
}

fn visited_by_things(level: &Level) -> Set<Position> {
    let mut visited = Set::default();
    let Some(schedule) = level.schedule().filter(|schedule| schedule.has_actors()) else {
        return visited;
    };
    let mut searched = 0;
    for time in 0..schedule.clock.period.min(MAX_TURNS_SEARCHED) {
        for thing in schedule.things_at(time) {
            let mobility = level.legend().tile(thing.tile).behavior.as_deref().map(Mobility::of);
            if matches!(mobility, Some(Mobility::Patrols | Mobility::Blinks)) {
                visited.insert(thing.cell);
            }
            searched += 1;
        }
        if searched > MAX_THINGS_SEARCHED {
            break;
        }
    }
    visited
}

pub(super) fn arrow_symbol(direction: Direction) -> char {
    const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']];
    let index = |offset: i32| (offset.signum() + 1) as usize;
    ARROWS[index(direction.rows())][index(direction.columns())]
}
