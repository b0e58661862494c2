//! How each tile and item of a level looks, from what its handler tells and does.

use std::collections::{BTreeMap, BTreeSet};

use super::color::Rgb;
use crate::model::{Direction, Inventory, Item, Position, Sides, State, Tile};
use crate::rule::{ItemInfo, ItemKind, Probe, Properties, Role, TileInfo};
use crate::ruleset::Level;
use crate::words::{listed, printable};

/// The colour and label that an item shares with every cell that gives or needs it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Badge {
    pub(crate) color: Rgb,
    pub(crate) label: String,
}

/// One kind of cell, as people see it.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub(crate) role: Role,
    pub(crate) color: Rgb,
    pub(crate) label: String,
    /// What stands for it in a terminal.
    pub(crate) symbol: char,
    pub(crate) arrow: Option<Direction>,
    pub(crate) sides: Sides,
    /// Bare floor or wall, on which nothing is drawn.
    pub(crate) is_ground: bool,
    pub(crate) noun: String,
    /// "door `A`: needs `a`".
    pub(crate) details: String,
}

/// Something in the inventory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Held {
    pub(crate) text: String,
    pub(crate) color: Rgb,
}

/// The looks of one level.
pub(crate) struct Looks<'a> {
    pub(crate) level: &'a Level,
    tiles: Vec<Option<Look>>,
    badges: BTreeMap<Item, Badge>,
    /// The slots that a cell gives or needs; any other is a plugin's private memory.
    shown_slots: BTreeSet<Item>,
}

fn items_of(info: &TileInfo) -> impl Iterator<Item = Item> {
    info.description
        .needs
        .iter()
        .copied()
        .chain(info.description.gives.iter().map(|&(item, _)| item))
}

impl<'a> Looks<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        let legend = level.legend();
        let shown_slots = legend.bound().flat_map(|(_, info)| items_of(info)).collect();
        let mut looks = Self {
            level,
            tiles: vec![None; legend.tiles.len()],
            badges: badges(level),
            shown_slots,
        };
        legend
            .bound()
            .for_each(|(tile, info)| looks.tiles[tile.index()] = Some(looks.dress(tile, info)));
        looks
    }

    pub(crate) fn of(&self, tile: Tile) -> &Look {
        self.tiles[tile.index()].as_ref().expect("a tile of this level")
    }

    /// "door `A` at row 2, column 5".
    pub(super) fn name(&self, tile: Tile, at: Position) -> String {
        let place = self.level.describe_position(at);
        printable(&if self.of(tile).is_ground {
            place
        } else {
            format!("{} at {place}", self.level.legend().tile(tile).title())
        })
        .into()
    }

    pub(crate) fn item_name(&self, item: Item) -> String {
        printable(&self.level.legend().item(item).name).into()
    }

    pub(crate) fn held(&self, inventory: &Inventory) -> Vec<Held> {
        let kind = |item| self.level.legend().item(item).kind;
        let shown = inventory
            .iter()
            .filter(|&(item, _)| kind(item) != ItemKind::Slot || self.shown_slots.contains(&item));
        let text = |item, count| match kind(item) {
            ItemKind::Kept => self.item_name(item),
            ItemKind::Slot if count == 1 => format!("{} on", self.item_name(item)),
            _ => format!("{} {count}", self.item_name(item)),
        };
        shown
            .map(|(item, count)| Held { text: text(item, count), color: self.badges[&item].color })
            .collect()
    }

    /// The way the walker faces, and the movement's notes.
    pub(crate) fn bearing(&self, state: &State) -> (Option<Direction>, Vec<String>) {
        let movement = self.level.movement();
        let (heading, notes) =
            self.level.view(state, |step| (movement.heading(step), movement.notes(step)));
        (heading, notes.iter().map(|note| printable(note).into()).collect())
    }

    /// The doors and gates that would let in a walker with `inventory`, and take nothing for it.
    pub(crate) fn open_tiles(&self, inventory: &Inventory) -> Vec<Tile> {
        let board = &self.level.board;
        let mut probe = Probe::new(board, inventory.clone());
        let barriers = board
            .legend
            .bound()
            .filter(|&(tile, _)| matches!(self.of(tile).role, Role::Door | Role::Gate));
        let is_open = |&(tile, info): &(Tile, &TileInfo)| {
            if !info.properties.contains(Properties::LOCAL) {
                probe.stand_at(board.cells_of(tile).first().copied().unwrap_or_default());
            }
            let sides = info.description.sides;
            let crosses =
                |way: &Direction| sides.is_empty() || sides.intersects(way.reversed().sides());
            Direction::ORTHOGONAL.into_iter().filter(crosses).any(|way| {
                let reply = probe.enter(tile, Some(way));
                probe.undo();
                reply.gets_through() && !reply.changed_inventory
            })
        };
        barriers.filter(is_open).map(|(tile, _)| tile).collect()
    }

    fn dress(&self, tile: Tile, info: &TileInfo) -> Look {
        let (description, role) = (&info.description, info.description.role);
        let mut badges: Vec<&Badge> = items_of(info).map(|item| &self.badges[&item]).collect();
        badges.dedup();
        let stated = description.color.as_deref().and_then(Rgb::parse);
        let usual = match role {
            Role::Treasure => Rgb::GOLD,
            Role::Exit => Rgb::GOOD,
            Role::Hazard => Rgb(0xf0563c),
            Role::Ice => Rgb(0x8fd8f7),
            Role::Block => Rgb(0xc4935f),
            Role::Teleporter => Rgb::nth(tile.index()),
            _ => Rgb::PLAIN,
        };
        let own = description.symbol.or(info.glyph());
        let color_name = description.color.as_deref().and_then(Rgb::label);
        let label = match (description.symbol, role) {
            // With no item to tie them, a key and its door have only their colour in common.
            (_, Role::Key | Role::Door) if badges.is_empty() && color_name.is_some() => {
                color_name.unwrap_or_default()
            }
            (Some('#' | '.' | ' '), Role::Wall | Role::Floor) => String::new(),
            (_, Role::Key | Role::Door | Role::Switch | Role::Gate) if !badges.is_empty() => {
                let more = if badges.len() > 2 { "+" } else { "" };
                badges.iter().take(2).map(|badge| badge.label.as_str()).chain([more]).collect()
            }
            (Some(symbol), _) => symbol.into(),
            (_, Role::Other | Role::Floor | Role::Teleporter) => {
                own.map_or(initial(info.noun()), String::from)
            }
            _ => String::new(),
        };
        let is_uncolored =
            stated.is_none_or(|color| color == Rgb::PLAIN) && description.sides.is_empty();
        let is_plain_floor =
            info.properties.contains(Properties::FLOOR) && description.symbol.is_none();
        let is_bare = role == Role::Wall && label.is_empty()
            || role == Role::Floor && (is_plain_floor || label.is_empty());
        Look {
            role,
            color: stated.or(badges.first().map(|badge| badge.color)).unwrap_or(usual),
            symbol: own.unwrap_or_else(|| stand_in(role, &label, description.arrow)),
            label: printable(&label).into(),
            arrow: description.arrow,
            sides: description.sides,
            is_ground: is_bare && is_uncolored,
            noun: printable(info.noun()).into(),
            details: printable(&self.details(info)).into(),
        }
    }

    fn details(&self, info: &TileInfo) -> String {
        let quoted = |item| format!("`{}`", self.item_name(item));
        let needs = listed(info.description.needs.iter().map(|&item| quoted(item)), "and");
        let gives = listed(info.description.gives.iter().map(|&(item, _)| quoted(item)), "and");
        let (asks, does) = match info.description.role {
            Role::Gate | Role::Switch => ("follows", "works"),
            _ => ("needs", "gives"),
        };
        let facts =
            [(asks, needs), (does, gives)].into_iter().filter(|(_, items)| !items.is_empty());
        facts.fold(info.title(), |text, (verb, items)| format!("{text}, {verb} {items}"))
    }
}

/// Items on the map choose first, so that they get the most distinct colours and the shortest labels.
fn badges(level: &Level) -> BTreeMap<Item, Badge> {
    let (board, legend) = (&level.board, level.legend());
    let on_map: BTreeSet<Item> =
        board.tiles_on_grid().flat_map(|tile| items_of(legend.tile(tile))).collect();
    let mut givers = BTreeMap::new();
    // A key's own cell speaks for it, rather than a chest that it comes from.
    let mut cells: Vec<&TileInfo> = legend.bound().map(|(_, info)| info).collect();
    cells.sort_by_key(|info| info.description.role != Role::Key);
    for info in cells {
        info.description
            .gives
            .iter()
            .for_each(|&(item, _)| _ = givers.entry(item).or_insert(&info.description));
    }
    let mut items: Vec<_> = legend.items().collect();
    let needed: BTreeSet<Item> =
        legend.bound().flat_map(|(_, info)| info.description.needs.clone()).collect();
    items.sort_by_key(|info| {
        (
            !on_map.contains(&info.item),
            !needed.contains(&info.item),
            info.name.chars().count() > 1,
            &info.name,
        )
    });
    let stated = |info: &ItemInfo| {
        givers
            .get(&info.item)
            .and_then(|giver| Rgb::parse(giver.color.as_deref()?))
            .or(Rgb::parse(&info.name))
    };
    let in_use: Vec<Rgb> = items
        .iter()
        .filter(|info| on_map.contains(&info.item))
        .filter_map(|info| stated(info))
        .collect();
    let (mut taken, mut spare_colors) = (BTreeSet::new(), Rgb::unlike(&in_use).into_iter().cycle());
    let badge = |info: &ItemInfo| {
        let giver = givers.get(&info.item);
        let is_treasure = giver.is_some_and(|giver| giver.role == Role::Treasure);
        let color = stated(info)
            .or(is_treasure.then_some(Rgb::GOLD))
            .or_else(|| spare_colors.next())
            .unwrap_or(Rgb::PLAIN);
        let first =
            info.name.split(' ').find_map(Rgb::label).or_else(|| giver?.symbol.map(String::from));
        let first = first.unwrap_or_else(|| initial(&info.name));
        let longer = info
            .name
            .chars()
            .skip(1)
            .filter(|c| c.is_alphanumeric())
            .map(|c| format!("{first}{c}"));
        let numbered = (taken.len()..).map(|number| number.to_string());
        let mut choices = [first.clone()].into_iter().chain(longer).chain(numbered);
        let label =
            choices.find(|label| is_treasure || taken.insert(label.clone())).unwrap_or_default();
        (info.item, Badge { color, label })
    };
    items.into_iter().map(badge).collect()
}

fn initial(name: &str) -> String {
    name.chars().take(1).map(|c| c.to_ascii_uppercase()).collect()
}

/// A symbol for a tile that has only a long name.
fn stand_in(role: Role, label: &str, arrow: Option<Direction>) -> char {
    match (role, label.chars().next(), arrow) {
        (_, _, Some(way)) => pointer(way),
        (Role::Key | Role::Switch, Some(letter), _) => letter.to_ascii_lowercase(),
        (_, Some(letter), _) => letter,
        (Role::Key, ..) => 'k',
        (Role::Door | Role::Gate, ..) => 'D',
        (Role::Treasure, ..) => '$',
        (Role::Exit, ..) => '!',
        (Role::Hazard, ..) => '~',
        (Role::Block, ..) => '%',
        (Role::Ice, ..) => '_',
        (Role::Wall, ..) => '#',
        _ => '?',
    }
}

pub(crate) fn pointer(way: Direction) -> char {
    ['↖', '↑', '↗', '←', '·', '→', '↙', '↓', '↘']
        [(4 + 3 * way.rows().signum() + way.columns().signum()) as usize]
}
