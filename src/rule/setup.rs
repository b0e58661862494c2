use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use super::expression::{self, Expression, Operator, Variable};
use super::formulas::Formula;
use super::quantity::{self, Source, Written};
use super::{Amounts, ItemInfo, ItemKind, Number, Quantity};
use crate::error::Error;
use crate::model::{Clock, Direction, Item, Tile};

/// The variables whose values change in the course of a game, beside the items.
const CHANGING: [(&str, Variable); 5] = [
    ("here", Variable::Here),
    ("there", Variable::There),
    ("direction", Variable::Direction),
    ("heading", Variable::Heading),
    ("time", Variable::Time),
];
const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];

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
    /// It is behind a lock because [`Self::number`] adds to it through a shared reference.
    formulas: Mutex<Vec<Formula>>,
    /// The items of an earlier round of building. An expression may name an item that a later
    /// handler declares, so only the second round can tell that a name is unknown.
    pub(crate) all_items: Option<BTreeSet<String>>,
    pub(crate) clock: Clock,
    pub(crate) has_reader: bool,
    /// Whether the layout of the input says where the walker starts, which way it faces, and
    /// where it must go.
    pub(crate) input_gives_start: bool,
    pub(crate) input_gives_heading: bool,
    pub(crate) input_gives_goal: bool,
    /// The tile being built, and what its handlers have asked for so far.
    pub(crate) tile_name: String,
    pub(crate) tile_value: Option<i64>,
    pub(crate) acts_after_moves: bool,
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

    /// Checks a numeric parameter that has one value for a whole level.
    ///
    /// # Errors
    /// If it is malformed, names anything but a header number or the like, or is `"all"`, which
    /// needs an item.
    pub fn number(&self, quantity: &Quantity) -> Result<Number, Error> {
        match &quantity.0 {
            Written::Constant(number) => Ok((*number).into()),
            Written::All => Err(Error::new("\"all\" has no meaning here; give a number")),
            Written::Expression(text) => self.formula(text, self.parse_fixed(text)?),
        }
    }

    /// Checks a numeric parameter that may also read the items, the two cells of a step, its
    /// direction, the heading and the time. The handler must promise no more than
    /// [`Number::properties`] allows.
    ///
    /// # Errors
    /// If it is malformed or has an unknown name, or if it depends on the time and never repeats.
    pub fn expression(&mut self, quantity: &Quantity) -> Result<Number, Error> {
        let Written::Expression(text) = &quantity.0 else { return self.number(quantity) };
        let expression = expression::parse(text, &mut |name, is_quoted| {
            let changing = CHANGING.iter().find(|(known, _)| *known == name);
            let built_in = changing.map(|&(_, variable)| Expression::Variable(variable));
            match self.fixed(name).or(built_in) {
                Some(meaning) if !is_quoted => Ok(meaning),
                _ => self.item_in_expression(name),
            }
        })?;
        expression.check_use_of_time().map_err(|error| {
            let message = format!("this {}", error.message());
            error.reworded(message).in_string(text, text.find("time").unwrap_or(0))
        })?;
        self.formula(text, expression)
    }

    /// The number that is the larger of `first` and `second`.
    pub fn max(&mut self, first: Number, second: Number) -> Number {
        if let (Some(first), Some(second)) = (first.constant(), second.constant()) {
            return first.max(second).into();
        }
        let formulas = self.formulas.get_mut().unwrap_or_else(PoisonError::into_inner);
        let [(first_text, first), (second_text, second)] = [first, second].map(|it| match it.0 {
            Source::Constant(number) => (number.to_string(), Expression::Constant(number.into())),
            Source::Supply(item) => ("all".into(), Expression::Variable(Variable::Supply(item))),
            Source::Formula { index, .. } => {
                let formula = formulas[index as usize].clone();
                (formula.text, formula.expression)
            }
        });
        let text = format!("max({first_text}, {second_text})");
        self.add_formula(text, Expression::binary(Operator::Max, first, second))
    }

    /// Asks for [`Step::time`](crate::Step::time) to be counted. The plugin promises that, after
    /// the first `lead_in` turns, all that it does repeats every `period` turns.
    ///
    /// # Errors
    /// If the rule set would then take over a billion turns to repeat.
    pub fn keep_time(&mut self, lead_in: u32, period: u32) -> Result<(), Error> {
        self.clock = self.clock.join(Clock::new(lead_in.into(), period.into())?)?;
        Ok(())
    }

    /// Asks for [`CellRule::after_move`](crate::CellRule::after_move) to be called on the handler
    /// that is being built.
    pub fn act_after_moves(&mut self) {
        self.acts_after_moves = true;
    }

    /// The item called `name` with an amount of it, counted if that amount is not simply 1.
    ///
    /// # Errors
    /// If `quantity` is not `"all"`, and [`number`](Self::number) refuses it.
    pub fn amount(&mut self, name: &str, quantity: &Quantity) -> Result<(Item, Number), Error> {
        let amount = (quantity.0 != Written::All).then(|| self.number(quantity)).transpose()?;
        Ok(self.with_item(name, amount))
    }

    /// [`amount`](Self::amount) for each entry of a parameter.
    ///
    /// # Errors
    /// As for that method.
    pub fn amounts(&mut self, amounts: &Amounts) -> Result<Vec<(Item, Number)>, Error> {
        amounts.iter().map(|(name, quantity)| self.amount(name, quantity)).collect()
    }

    /// As [`amounts`](Self::amounts), where each amount may be any
    /// [`expression`](Self::expression).
    ///
    /// # Errors
    /// As for that method.
    pub fn variable_amounts(&mut self, amounts: &Amounts) -> Result<Vec<(Item, Number)>, Error> {
        let mut checked = Vec::new();
        for (name, quantity) in amounts.iter() {
            let amount = (quantity.0 != Written::All).then(|| self.expression(quantity));
            let amount = amount.transpose().map_err(|error| error.in_field(name))?;
            checked.push(self.with_item(name, amount));
        }
        Ok(checked)
    }

    /// The item called `name` with `amount`, which is `None` for all of it.
    fn with_item(&mut self, name: &str, amount: Option<Number>) -> (Item, Number) {
        let is_a_bit = matches!(amount.and_then(Number::constant), Some(0 | 1));
        let item = self.item(name, if is_a_bit { ItemKind::Kept } else { ItemKind::Counted });
        (item, amount.unwrap_or(Number::all(item)))
    }

    /// The value of an expression that reads nothing of a level.
    pub(crate) fn constant(&self, text: &str) -> Result<i64, Error> {
        match self.parse_fixed(text)? {
            Expression::Constant(value) => Ok(value),
            _ => Err(Error::new("this must be the same on every level")),
        }
    }

    fn parse_fixed(&self, text: &str) -> Result<Expression, Error> {
        expression::parse(text, &mut |name, _| {
            self.fixed(name).ok_or_else(|| {
                let known = self.header_numbers.iter().map(String::as_str);
                let error = Error::unknown("header number", name, known);
                if self.by_name.contains_key(name) || CHANGING.iter().any(|it| it.0 == name) {
                    return error.with_help("this number must have one value for a whole level");
                }
                error
            })
        })
    }

    /// The meaning of a name that has one value for a whole level. A header number comes first.
    fn fixed(&self, name: &str) -> Option<Expression> {
        if let Some(index) = self.header_numbers.iter().position(|known| known == name) {
            return Some(Expression::Variable(Variable::Header(index)));
        }
        if let Some(index) = DIRECTIONS.iter().position(|&known| known == name) {
            return Some(Expression::Constant(Direction::ORTHOGONAL[index].code()));
        }
        match name {
            "height" | "size" => Some(Expression::Variable(Variable::Height)),
            "width" => Some(Expression::Variable(Variable::Width)),
            "value" => self.tile_value.map(Expression::Constant),
            _ => None,
        }
    }

    fn item_in_expression(&mut self, name: &str) -> Result<Expression, Error> {
        match &self.all_items {
            _ if self.may_know(name) => {}
            Some(items) if items.contains(name) => {}
            Some(items) => {
                let built_in = CHANGING.iter().map(|it| it.0).chain(DIRECTIONS);
                let own = self.header_numbers.iter().chain(items).map(String::as_str);
                let sizes = ["height", "width"].into_iter().chain(self.tile_value.map(|_| "value"));
                return Err(Error::unknown(
                    "name",
                    name,
                    own.take(200).chain(built_in).chain(sizes),
                ));
            }
            None => {
                self.outdated = true;
                return Ok(Expression::Variable(Variable::Height));
            }
        }
        Ok(Expression::Variable(Variable::Item(self.item(name, ItemKind::Kept))))
    }

    fn formula(&self, text: &str, expression: Expression) -> Result<Number, Error> {
        match expression {
            Expression::Constant(value) => Ok(quantity::count(value).map_err(Error::new)?.into()),
            _ => Ok(self.add_formula(text.into(), expression)),
        }
    }

    fn add_formula(&self, text: String, expression: Expression) -> Number {
        let trend = expression.trend();
        let reads_direction = expression.reads(|variable| variable == Variable::Direction);
        let mut formulas = self.formulas.lock().unwrap_or_else(PoisonError::into_inner);
        // The glyphs of a range are built one after the other, and most often share their numbers.
        let recent = formulas.len().saturating_sub(8)..formulas.len();
        let index = recent.into_iter().find(|&index| formulas[index].expression == expression);
        let index = index.unwrap_or_else(|| {
            formulas.push(Formula { text, expression });
            formulas.len() - 1
        });
        Number(Source::Formula { index: index as u32, trend, reads_direction })
    }

    pub(crate) fn take_formulas(&mut self) -> Vec<Formula> {
        std::mem::take(self.formulas.get_mut().unwrap_or_else(PoisonError::into_inner))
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
            formulas: Mutex::default(),
            all_items: None,
            clock: Clock::STOPPED,
            has_reader: false,
            input_gives_start: false,
            input_gives_heading: false,
            input_gives_goal: false,
            tile_name: String::new(),
            tile_value: None,
            acts_after_moves: false,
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

    pub(crate) fn name_of(&self, item: Item) -> &str {
        let list = if item.is_kept_key() { &self.keys } else { &self.numbered };
        &list[item.index()].name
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
            capacity: max.into(),
            is_key: matches!(kind, ItemKind::Kept | ItemKind::Spent),
            watched: false,
        });
        self.by_name.insert(name.into(), item);
        item
    }
}
