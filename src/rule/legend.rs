//! Every kind of cell and item of one rule set.

use std::sync::Arc;

use super::formulas::Formula;
use super::schedule::Behavior;
use super::{CellRule, Description, MoveRules, Number, Properties, Role};
use crate::model::{Border, Clock, Direction, Inventory, Item, Tile};

/// A kind of cell with its handler.
#[derive(Clone)]
pub(crate) struct TileInfo {
    /// Its glyph, or the name that a reader gave it.
    pub(crate) name: String,
    /// The names of its handlers in the registry.
    pub(crate) handler: String,
    pub(crate) rule: Arc<dyn CellRule>,
    pub(crate) properties: Properties,
    pub(crate) description: Description,
    /// The items and tiles that its handlers asked for while they were built.
    pub(crate) items: Vec<Item>,
    pub(crate) tiles: Vec<Tile>,
    /// What it leaves when it is taken, if that is not the usual floor.
    pub(crate) under: Option<Tile>,
    /// For a block with something under it, the same block with nothing.
    pub(crate) bare: Option<Tile>,
    /// The role that its handlers give it, whatever `look` says.
    pub(crate) role: Role,
    /// Its number in expressions.
    pub(crate) value: i64,
    /// How it moves, blinks or watches, if it does.
    pub(crate) behavior: Option<Arc<Behavior>>,
    pub(crate) acts_after_moves: bool,
    /// What its author should know about how its handlers combine.
    pub(crate) remarks: Vec<&'static str>,
}

impl TileInfo {
    /// Its glyph, unless it exists only under a longer name.
    pub(crate) fn glyph(&self) -> Option<char> {
        let mut chars = self.name.chars();
        chars.next().filter(|_| chars.next().is_none())
    }

    /// Its word in reports: "door", "small lock".
    pub(crate) fn noun(&self) -> &str {
        self.description.name.as_deref().unwrap_or(&self.handler)
    }

    /// Its word with its glyph: "door `A`".
    pub(crate) fn title(&self) -> String {
        self.glyph()
            .map_or_else(|| self.noun().to_owned(), |glyph| format!("{} `{glyph}`", self.noun()))
    }
}

/// How an item is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ItemKind {
    /// Held or not; doors leave it with the walker.
    Kept,
    /// Copies add up; doors leave them with the walker.
    Counted,
    /// Copies add up; doors use them up.
    Spent,
    /// A number that a handler remembers, such as a switch's position.
    Slot,
}

#[derive(Clone, Debug)]
pub(crate) struct ItemInfo {
    pub(crate) item: Item,
    pub(crate) name: String,
    pub(crate) kind: ItemKind,
    /// The most that can be held. [`Board::capacity`](super::Board::capacity) gives its value.
    pub(crate) capacity: Number,
    /// Whether it is a key, and so counts toward the carrying limit.
    pub(crate) is_key: bool,
    /// Whether anything but a pickup knows of it. If not, holding it changes nothing.
    pub(crate) watched: bool,
}

pub(crate) struct Legend {
    /// By tile number, with gaps for the ASCII glyphs that are not bound.
    pub(crate) tiles: Vec<Option<TileInfo>>,
    pub(crate) keys: Vec<ItemInfo>,
    pub(crate) numbered: Vec<ItemInfo>,
    /// What a taken thing leaves behind.
    pub(crate) floor: Tile,
    /// The expressions that a [`Number`] can stand for.
    pub(crate) formulas: Vec<Formula>,
    /// Whether any of those reads the value of the cell left or of the cell entered.
    pub(crate) reads_both_cells: bool,
    /// The clock that the plugins have asked for.
    pub(crate) clock: Clock,
    /// Whether a plugin or an expression reads the time.
    pub(crate) reads_time: bool,
    /// Whether any tile has a behaviour, and the tiles that act after every move.
    pub(crate) has_things: bool,
    pub(crate) acting_after_moves: Vec<Tile>,
    pub(crate) moves: MoveRules,
    pub(crate) carry_limit: Option<Number>,
    /// The directions of all kinds of move, and what lies past the edge of a map.
    pub(crate) directions: Vec<Direction>,
    pub(crate) border: Border,
    /// Whether every tile is simple or a pickup, with no carrying limit: then any level is too.
    pub(crate) is_simple: bool,
    /// What has been learnt from the handlers, and is kept for the next level.
    pub(crate) cache: super::cache::RuleCache,
}

impl Legend {
    /// # Panics
    /// If `tile` belongs to another rule set.
    #[inline]
    pub(crate) fn tile(&self, tile: Tile) -> &TileInfo {
        self.tiles[tile.index()].as_ref().expect("a tile of this rule set")
    }

    /// What a cell of `tile` becomes when that is taken or moves away.
    pub(crate) fn left_by(&self, tile: Tile) -> Tile {
        self.tile(tile).under.unwrap_or(self.floor)
    }

    pub(crate) fn bound(&self) -> impl Iterator<Item = (Tile, &TileInfo)> + Clone {
        self.tiles
            .iter()
            .enumerate()
            .filter_map(|(index, info)| Some((Tile(index as u16), info.as_ref()?)))
    }

    pub(crate) fn tile_named(&self, name: &str) -> Option<Tile> {
        self.bound().find(|(_, info)| info.name == name).map(|(tile, _)| tile)
    }

    #[inline]
    pub(crate) fn item(&self, item: Item) -> &ItemInfo {
        if item.is_kept_key() { &self.keys[item.index()] } else { &self.numbered[item.index()] }
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = &ItemInfo> + Clone {
        self.keys.iter().chain(&self.numbered)
    }

    pub(crate) fn item_named(&self, name: &str) -> Option<Item> {
        self.items().find(|info| info.name == name).map(|info| info.item)
    }

    /// Whether `tile` is a pickup of items that nothing reads, so that taking it changes no later move.
    #[inline]
    pub(crate) fn is_unread_pickup(&self, tile: Tile) -> bool {
        let info = self.tile(tile);
        info.properties.contains(Properties::PICKUP)
            && info.items.iter().all(|&item| !self.item(item).watched)
    }

    pub(crate) fn empty_inventory(&self) -> Inventory {
        Inventory::empty(self.numbered.len())
    }
}
