//! How each tile and item of a level looks, from what its handler tells and does.

use std::collections::{BTreeMap, BTreeSet};

use super::badge::{Badge, badges, initial, items_of};
use super::color::Rgb;
use super::floor_plan::FloorPlan;
use crate::model::{Direction, Inventory, Item, Position, Sides, Tile};
use crate::reach::{TileClass, TileTable};
use crate::rule::{ItemKind, Properties, Role, TileInfo};
use crate::ruleset::Level;
use crate::words::{listed, printable};

/// One kind of cell, as people see it.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub(super) role: Role,
    pub(super) color: Rgb,
    /// What is written on its picture.
    pub(super) label: String,
    /// What stands for it in a terminal.
    pub(super) symbol: char,
    pub(super) arrow: Option<Direction>,
    pub(super) sides: Sides,
    /// Whether it is bare floor or wall, on which nothing is drawn.
    pub(super) is_ground: bool,
    /// Its word in a legend, such as "small lock".
    pub(super) noun: String,
    /// Such as "door `A`, needs `a`".
    pub(super) details: String,
}

impl Look {
    /// Whether it can be drawn open or shut.
    pub(super) fn is_barrier(&self) -> bool {
        matches!(self.role, Role::Door | Role::Gate)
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
    /// The tiles that are doors or gates, in order.
    barriers: Vec<Tile>,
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
            barriers: Vec::new(),
            badges: badges(level),
            described_items: descriptions.flat_map(items_of).collect(),
        };
        for (tile, info) in legend.bound() {
            let look = looks.choose_look(tile, info);
            if look.is_barrier() {
                looks.barriers.push(tile);
            }
            looks.tiles[tile.index()] = Some(look);
        }
        looks
    }

    pub(crate) fn of(&self, tile: Tile) -> &Look {
        self.tiles[tile.index()].as_ref().expect("a tile of this level")
    }

    /// The look of what `cell` holds at the start.
    pub(super) fn at_start(&self, cell: Position) -> &Look {
        let grid = self.level.grid();
        self.of(grid.tile(grid.index(cell)))
    }

    /// "door `A` at row 2, column 5".
    pub(super) fn name(&self, tile: Tile, cell: Position) -> String {
        let mut name = self.level.describe_position(cell);
        if !self.of(tile).is_ground {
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

    /// The doors and gates that would let in a walker with `inventory`, and take nothing for it.
    pub(super) fn open_tiles(&self, inventory: &Inventory) -> Vec<Tile> {
        let mut table = TileTable::new(&self.level.board, inventory.clone());
        let is_open = |&tile: &Tile| {
            let sides = self.of(tile).sides;
            let meets_it = |direction: &Direction| {
                sides.is_empty() || sides.intersects(direction.reversed().sides())
            };
            Direction::ORTHOGONAL.into_iter().filter(meets_it).any(|direction| {
                let class = table.class_toward(tile, direction);
                class.is_open() && !class.contains(TileClass::GIFT)
            })
        };
        self.barriers.iter().copied().filter(is_open).collect()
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
        let symbol = description.symbol.or(info.glyph());
        Look {
            role,
            color: stated_color.or(item_color).unwrap_or_else(|| usual_color(role, tile)),
            symbol: symbol.unwrap_or_else(|| usual_symbol(role, &label, description.arrow)),
            label: printable(&label).into(),
            arrow: description.arrow,
            sides: description.sides,
            is_ground: is_bare && is_uncolored && description.sides.is_empty(),
            noun: printable(info.noun()).into(),
            details: printable(&self.details(info)).into(),
        }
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
        details
    }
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
        Role::Key | Role::Door | Role::Switch | Role::Gate if info.glyph().is_some() => {
            own.unwrap_or_default()
        }
        Role::Key | Role::Door | Role::Switch | Role::Gate if !badges.is_empty() => {
            let more = if badges.len() > 2 { "+" } else { "" };
            badges.iter().take(2).map(|badge| badge.label.as_str()).chain([more]).collect()
        }
        // With no item to tie them, a key and its door have only their colour in common.
        Role::Key | Role::Door => {
            description.color.as_deref().and_then(Rgb::label).or(own).unwrap_or_default()
        }
        Role::Other | Role::Floor | Role::Teleporter => own.unwrap_or_else(|| initial(info.noun())),
        _ => description.symbol.map(String::from).unwrap_or_default(),
    }
}

fn usual_color(role: Role, tile: Tile) -> Rgb {
    match role {
        Role::Treasure => Rgb::GOLD,
        Role::Exit => Rgb::GOOD,
        Role::Hazard => Rgb(0xf0563c),
        Role::Ice => Rgb(0x8fd8f7),
        Role::Block => Rgb(0xc4935f),
        Role::Teleporter => Rgb::nth(tile.index()),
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
        (_, None) => '?',
    }
}

pub(super) fn arrow_symbol(direction: Direction) -> char {
    const ARROWS: [[char; 3]; 3] = [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']];
    let index = |offset: i32| (offset.signum() + 1) as usize;
    ARROWS[index(direction.rows())][index(direction.columns())]
}
