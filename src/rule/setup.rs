use std::collections::{BTreeMap, BTreeSet};

use super::quantity::{Source, Written};
use super::{Amounts, ItemInfo, ItemKind, Number, Quantity};
use crate::error::Error;
use crate::model::{Item, Tile};

/// What a plugin sees while it is built: the place to declare the items that it needs.
///
/// Plugins that ask for one name get one item. A plugin may be built more than once.
#[derive(Debug)]
pub struct Setup {
    pub(crate) keys: Vec<ItemInfo>,
    pub(crate) numbered: Vec<ItemInfo>,
    by_name: BTreeMap<String, Item>,
    /// The kinds that the rule file declares, or that an earlier round of building found needed.
    pub(crate) kinds: BTreeMap<String, ItemKind>,
    /// Set when a kept key turned out to need counting: everything must be built again.
    pub(crate) outdated: bool,
    /// The items asked for as counters, and as slots.
    counters: BTreeSet<Item>,
    slots: BTreeSet<Item>,
    pub(crate) tiles: BTreeMap<String, Tile>,
    pub(crate) header_numbers: Vec<String>,
    pub(crate) maxima: Vec<[Number; 2]>,
    pub(crate) has_reader: bool,
    /// The tile being built, and what its handlers have asked for so far.
    pub(crate) tile_name: String,
    pub(crate) asked_items: Vec<Item>,
    pub(crate) asked_tiles: Vec<Tile>,
}

impl Setup {
    /// The glyph that the handler is being built for. A cell that a reader defines has a name instead.
    pub fn glyph(&self) -> &str {
        &self.tile_name
    }

    /// The key called `name`. It is a kept key unless the rule file or another plugin counts it.
    pub fn key(&mut self, name: &str) -> Item {
        let item = self.item(name, ItemKind::Kept);
        let info = self.info(item);
        info.is_key |= info.kind != ItemKind::Slot;
        item
    }

    /// The counter called `name`. It is no burden to carry unless it also serves as a key.
    pub fn counter(&mut self, name: &str) -> Item {
        let item = self.item(name, ItemKind::Counted);
        self.counters.insert(item);
        item
    }

    /// A number in the state for the plugin to remember something in. It starts at 0. No counter
    /// may have its name.
    pub fn slot(&mut self, name: &str) -> Item {
        let item = self.item(name, ItemKind::Slot);
        self.slots.insert(item);
        item
    }

    /// Whether the rule file declares `item` as one that doors use up.
    pub fn is_spent(&self, item: Item) -> bool {
        !item.is_kept_key() && self.numbered[item.index()].kind == ItemKind::Spent
    }

    /// The tile of a glyph, to turn cells into or to look for.
    ///
    /// # Errors
    /// If the rule set has no such glyph.
    pub fn tile(&mut self, glyph: &str) -> Result<Tile, Error> {
        let Some(&tile) = self.tiles.get(&glyph.replace('\u{fe0f}', "")) else {
            return Err(Error::unknown(
                "glyph",
                glyph,
                self.tiles.keys().map(String::as_str).take(200),
            ));
        };
        self.asked_tiles.push(tile);
        Ok(tile)
    }

    /// Checks a numeric parameter.
    ///
    /// # Errors
    /// If it names no header number, or is `"all"`, which needs an item.
    pub fn number(&self, quantity: &Quantity) -> Result<Number, Error> {
        match &quantity.0 {
            Written::Constant(number) => Ok((*number).into()),
            Written::All => Err(Error::new("\"all\" has no meaning here; give a number")),
            Written::Header(name, offset) => {
                match self.header_numbers.iter().position(|known| known == name) {
                    Some(index) => Ok(Number(Source::Header(index, *offset))),
                    None => Err(Error::unknown(
                        "header number",
                        name,
                        self.header_numbers.iter().map(String::as_str),
                    )),
                }
            }
        }
    }

    /// The number that is the larger of `first` and `second` on every level.
    pub fn max(&mut self, first: Number, second: Number) -> Number {
        if let (Some(first), Some(second)) = (first.constant(), second.constant()) {
            return first.max(second).into();
        }
        self.maxima.push([first, second]);
        Number(Source::Max(self.maxima.len() - 1))
    }

    /// The item called `name` with an amount of it, counted if that amount is not simply 1.
    ///
    /// # Errors
    /// If `quantity` names no header number.
    pub fn amount(&mut self, name: &str, quantity: &Quantity) -> Result<(Item, Number), Error> {
        let item = match quantity.0 {
            Written::Constant(0 | 1) => self.item(name, ItemKind::Kept),
            _ => self.item(name, ItemKind::Counted),
        };
        Ok((
            item,
            if quantity.0 == Written::All { Number::all(item) } else { self.number(quantity)? },
        ))
    }

    /// [`amount`](Self::amount) for each entry of a parameter.
    ///
    /// # Errors
    /// If an amount names no header number.
    pub fn amounts(&mut self, amounts: &Amounts) -> Result<Vec<(Item, Number)>, Error> {
        amounts.iter().map(|(name, quantity)| self.amount(name, quantity)).collect()
    }

    pub(crate) fn new(kinds: BTreeMap<String, ItemKind>, tiles: BTreeMap<String, Tile>) -> Self {
        Self {
            keys: Vec::new(),
            numbered: Vec::new(),
            by_name: BTreeMap::new(),
            kinds,
            outdated: false,
            counters: BTreeSet::new(),
            slots: BTreeSet::new(),
            tiles,
            header_numbers: Vec::new(),
            maxima: Vec::new(),
            has_reader: false,
            tile_name: String::new(),
            asked_items: Vec::new(),
            asked_tiles: Vec::new(),
        }
    }

    /// Whether `name` is an item so far, or could be one that a reader's map brings.
    pub(crate) fn may_know(&self, name: &str) -> bool {
        self.has_reader || self.by_name.contains_key(name)
    }

    /// Setting and adding do not commute, so one item must not get both.
    pub(crate) fn check_slots(&mut self) -> Result<(), Error> {
        let Some(&item) = self.counters.intersection(&self.slots).next() else { return Ok(()) };
        let error = Error::new(format!(
            "`{}` names both a counter and a switch or slot",
            self.info(item).name
        ));
        Err(error.with_help("give one of the two another name").in_field("cells"))
    }

    pub(crate) fn item_names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    pub(crate) fn info(&mut self, item: Item) -> &mut ItemInfo {
        if item.is_kept_key() {
            &mut self.keys[item.index()]
        } else {
            &mut self.numbered[item.index()]
        }
    }

    pub(crate) fn item(&mut self, name: &str, wanted: ItemKind) -> Item {
        let item = self.by_name.get(name).copied().unwrap_or_else(|| self.add(name, wanted));
        if item.is_kept_key() && wanted != ItemKind::Kept {
            self.kinds.insert(name.into(), wanted);
            self.outdated = true;
        }
        self.asked_items.push(item);
        item
    }

    fn add(&mut self, name: &str, wanted: ItemKind) -> Item {
        let kind = self.kinds.get(name).copied().unwrap_or(wanted);
        let (item, max, list) = match kind {
            ItemKind::Kept => (Item::kept_key(self.keys.len()), 1, &mut self.keys),
            _ => (Item::numbered(self.numbered.len()), u32::MAX, &mut self.numbered),
        };
        list.push(ItemInfo {
            item,
            name: name.into(),
            kind,
            max,
            capacity: max.into(),
            is_key: matches!(kind, ItemKind::Kept | ItemKind::Spent),
            watched: false,
        });
        self.by_name.insert(name.into(), item);
        item
    }
}
