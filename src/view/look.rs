//! How each tile and item of a level looks, from what its handler tells and does.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::badge::{Badge, badges, initial, items_of};
use super::color::Rgb;
use super::floor_plan::FloorPlan;
use crate::collections::Set;
use crate::graph::Walk;
use crate::model::{Direction, Inventory, Item, Position, Sides, Tile};
use crate::reach::{TileClass, TileTable};
use crate::rule::schedule::{Behavior, Motion};
use crate::rule::{ItemKind, Legend, Properties, Role, TileInfo};
use crate::ruleset::Level;
use crate::words::{listed, printable};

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

    /// What is left when a pickup is taken.
    pub(super) fn left_by(&self, pickup: Tile) -> Tile {
        let legend = self.level.legend();
        legend.tile(pickup).under.unwrap_or(legend.floor)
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

    fn choose_look(&self, tile: Tile, info: &TileInfo) -> Look {
        let description = &info.description;
        let role = description.role;
        let mut badges: Vec<&Badge> =
            items_of(description).map(|item| &self.badges[&item]).collect();
        badges.dedup();
        let stated_color = description.color.as_deref().and_then(Rgb::parse);
        let item_color = badges.first().map(|badge| badge.color);
        let label = label(info, &badges);
        let is_plain_floor =
            info.properties.contains(Properties::FLOOR) && description.symbol.is_none();
        let is_bare = match role {
            Role::Wall => label.is_empty(),
            Role::Floor => is_plain_floor || label.is_empty(),
            _ => false,
        };
        let is_uncolored = stated_color.is_none_or(|color| color == Rgb::PLAIN);
        let mobility = info.behavior.as_deref().map(Mobility::of);
        let is_timed = self.level.legend().reads_time
            && matches!(role, Role::Wall | Role::Hazard)
            && !info.properties.contains(Properties::WALL)
            && mobility.is_none();
        let is_special = is_timed || mobility.is_some() || !description.sides.is_empty();
        // The walker leaves its glyph behind.
        let glyph = info.glyph().filter(|_| !self.level.rules().start_tiles().contains(&tile));
        let symbol = description.symbol.or(glyph);
        let noun = match mobility.filter(|_| description.name.is_none()) {
            Some(mobility) => format!("{} that {}", info.noun(), mobility.verb()),
            None => info.noun().into(),
        };
        // A gate has the colour of its plates.
        let legend = self.level.legend();
        let is_plate = |other: &Tile| legend.tile(*other).description.role == Role::Plate;
        let usual_color = || match info.tiles.iter().copied().find(is_plate) {
            Some(plate) if role == Role::Gate => {
                let stated = legend.tile(plate).description.color.as_deref().and_then(Rgb::parse);
                stated.unwrap_or(usual_color(Role::Plate, None, plate))
            }
            _ => usual_color(role, mobility, tile),
        };
        Look {
            role,
            color: stated_color.or(item_color).unwrap_or_else(usual_color),
            symbol: symbol.unwrap_or_else(|| usual_symbol(role, &label, description.arrow)),
            label: printable(&label).into(),
            arrow: description.arrow.or_else(|| first_step(info.behavior.as_deref()?)),
            sides: description.sides,
            key_within: None,
            is_ground: is_bare && is_uncolored && !is_special,
            is_barrier: is_timed || matches!(role, Role::Door | Role::Gate),
            mobility,
            value_share: None,
            noun: printable(&noun).into(),
            details: printable(&self.details(info)).into(),
        }
    }

    fn key_within(&self, info: &TileInfo, cell: &Look) -> Option<Box<Look>> {
        let gifts = &info.description.gives;
        let badge = &self.badges[&gifts.first()?.0];
        let more = if gifts.iter().any(|gift| gift.0 != gifts[0].0) { "+" } else { "" };
        (cell.role != Role::Key && !cell.sides.is_empty()).then(|| {
            Box::new(Look {
                role: Role::Key,
                color: badge.color,
                label: printable(&format!("{}{more}", badge.label)).into(),
                sides: Sides::empty(),
                ..cell.clone()
            })
        })
    }

    fn details(&self, info: &TileInfo) -> String {
        let description = &info.description;
        let quoted = |item| format!("`{}`", self.item_name(item));
        let needs = listed(description.needs.iter().map(|&item| quoted(item)), "and");
        let gives = listed(description.gives.iter().map(|&(item, _)| quoted(item)), "and");
        let facts = match description.role {
            Role::Gate | Role::Switch => [("follows", needs), ("works", gives)],
            _ => [("needs", needs), ("gives", gives)],
        };
        let mut details = info.title();
        for (verb, items) in facts {
            if !items.is_empty() {
                details += &format!(", {verb} {items}");
            }
        }
        if self.level.legend().reads_both_cells && !info.properties.contains(Properties::WALL) {
            details += &format!(", value {}", info.value);
        }
        details
    }
}

/// Whether a tile is floor that stands for a number, such as a height or a cost.
fn shows_value(legend: &Legend, info: &TileInfo) -> bool {
    // The digits of a map of zeros and ones are only glyphs.
    let is_plain_digit = info.glyph().is_some() && info.properties.contains(Properties::FLOOR);
    // The tile of a number in the input has that number at the end of its name.
    let last_word = info.name.rsplit(' ').next().unwrap_or_default();
    let is_number = last_word.parse() == Ok(info.value) && !is_plain_digit;
    info.description.role == Role::Floor
        && info.behavior.is_none()
        && info.description.sides.is_empty()
        && (legend.reads_both_cells || is_number)
}

/// The lowest and the highest of the values that the map shows, unless they are all 0.
fn value_range(level: &Level) -> Option<RangeInclusive<i64>> {
    let legend = level.legend();
    let on_map = level.board.tiles_on_grid().map(|tile| legend.tile(tile));
    let values: Vec<i64> =
        on_map.filter(|info| shows_value(legend, info)).map(|info| info.value).collect();
    Some(*values.iter().min()?..=*values.iter().max()?).filter(|range| *range != (0..=0))
}

fn show_value(look: &mut Look, info: &TileInfo, values: &RangeInclusive<i64>) {
    let above_lowest = info.value as f32 - *values.start() as f32;
    let spread = *values.end() as f32 - *values.start() as f32;
    look.value_share = Some((above_lowest / spread.max(1.0)).clamp(0.0, 1.0));
    look.is_ground = false;
    if info.description.symbol.is_none() {
        look.label =
            info.glyph().map_or_else(|| info.value.to_string(), |_| printable(&info.name).into());
    }
    if look.color == Rgb::PLAIN {
        look.color = Rgb(0xc9924a);
    }
    look.noun += " by value";
}

/// The way in which a thing sets out.
fn first_step(behavior: &Behavior) -> Option<Direction> {
    match &behavior.motion {
        Motion::Drifts { direction, .. } | Motion::Paces(direction) => Some(*direction),
        Motion::Patrols(steps) => steps.iter().flatten().next().copied(),
        Motion::Still | Motion::Spreads { .. } => None,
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

/// What is written on a tile whose items have `badges`.
fn label(info: &TileInfo, badges: &[&Badge]) -> String {
    let description = &info.description;
    let own = description.symbol.or(info.glyph()).map(String::from);
    match description.role {
        Role::Wall | Role::Floor if matches!(description.symbol, Some('#' | '.' | ' ')) => {
            String::new()
        }
        // Reports call a tile by its glyph, so the map must too.
        Role::Key | Role::Door | Role::Switch | Role::Gate | Role::Plate
            if info.glyph().is_some() =>
        {
            own.unwrap_or_default()
        }
        Role::Key | Role::Door | Role::Switch | Role::Gate if !badges.is_empty() => {
            let more = if badges.len() > 2 { "+" } else { "" };
            let labels: Vec<&str> = badges.iter().take(2).map(|it| it.label.as_str()).collect();
            // Two numbers side by side would read as one.
            let is_number = labels[0].ends_with(|last: char| last.is_ascii_digit());
            labels.join(if is_number { "," } else { "" }) + more
        }
        // With no item to tie them, a key and its door have only their colour in common.
        Role::Key | Role::Door => {
            description.color.as_deref().and_then(Rgb::label).or(own).unwrap_or_default()
        }
        Role::Other | Role::Floor | Role::Teleporter => own.unwrap_or_else(|| initial(info.noun())),
        _ => description.symbol.map(String::from).unwrap_or_default(),
    }
}

fn usual_color(role: Role, mobility: Option<Mobility>, tile: Tile) -> Rgb {
    match role {
        Role::Treasure => Rgb::GOLD,
        Role::Exit => Rgb::GOOD,
        Role::Hazard if mobility == Some(Mobility::Drifts) => Rgb(0x6cb8f0),
        Role::Hazard => Rgb(0xf0563c),
        Role::Stairs => Rgb(0xb48cff),
        Role::Target => Rgb::GOOD,
        Role::Ice => Rgb(0x8fd8f7),
        Role::Block => Rgb(0xc4935f),
        Role::Teleporter | Role::Plate => Rgb::nth(tile.index()),
        _ => Rgb::PLAIN,
    }
}

/// A symbol for a tile that has only a long name.
fn usual_symbol(role: Role, label: &str, arrow: Option<Direction>) -> char {
    if let Some(direction) = arrow {
        return arrow_symbol(direction);
    }
    match (role, label.chars().next()) {
        (Role::Key | Role::Switch, Some(letter)) => letter.to_ascii_lowercase(),
        (_, Some(letter)) => letter,
        (Role::Key, None) => 'k',
        (Role::Door | Role::Gate, None) => 'D',
        (Role::Treasure, None) => '$',
        (Role::Exit, None) => '!',
        (Role::Hazard, None) => '~',
        (Role::Block, None) => '%',
        (Role::Ice, None) => '_',
        (Role::Wall, None) => '#',
        (Role::Stairs, None) => '≡',
        (Role::Plate | Role::Target, None) => '◦',
        (_, None) => '?',
    }
}

pub(super) fn arrow_symbol(direction: Direction) -> char {
    const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']];
    let index = |offset: i32| (offset.signum() + 1) as usize;
    ARROWS[index(direction.rows())][index(direction.columns())]
}
