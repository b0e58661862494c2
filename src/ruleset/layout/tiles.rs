//! The tiles that a case needs beside those of its rule set.
//!
//! The engine knows only tiles, so each distinct number, each filled cell and each distinct pile of
//! listed things becomes a tile of its own, in a copy of the rule set made for this case. A tile's
//! name says what it is made of, so equal names mean equal handlers.

use std::collections::BTreeMap;

use super::{Case, List, ListLine, Stencil};
use crate::collections::{IndexMap, Map};
use crate::error::Error;
use crate::model::{Grid, Position, Tile};
use crate::rule::Properties;
use crate::ruleset::{AssembleError, Binding, Bindings, RuleSet};

/// Puts the final tiles on the grid of `case`. Returns the rule set that has them, if `rules` does not.
pub(super) fn define(case: &mut Case, rules: &RuleSet) -> Result<Option<RuleSet>, AssembleError> {
    let layout = rules.layout();
    if layout.number_cells.is_none() && layout.fill.is_none() && layout.lists.is_empty() {
        return Ok(None);
    }
    let mut definer = Definer::new(case, rules);
    let mut grid = case.grid.clone();
    if let Some(stencil) = &layout.number_cells {
        let mut by_value = Map::default();
        for cell in case.grid.find(stencil.sample) {
            let value = case.values[grid.index(cell)];
            if !by_value.contains_key(&value) {
                by_value.insert(value, definer.number(stencil, value)?);
            }
            grid.set(cell, by_value[&value]);
        }
    }
    if let Some(stencil) = layout.fill.as_ref().filter(|fill| !fill.placeholders.is_empty()) {
        for (cell, _) in case.grid.iter() {
            grid.set(cell, definer.filled(stencil, cell)?);
        }
    }
    for (index, pile) in definer.piles() {
        let tile = definer.stacked(grid.tile(index), case.grid.tile(index), &pile)?;
        grid.set(grid.position(index), tile);
    }
    let own_rules = definer.finish(&grid)?;
    case.grid = grid;
    Ok(own_rules)
}

/// What one line of a list adds to a cell.
struct ListedThing {
    bindings: Bindings,
    /// Whether it is never taken.
    stays: bool,
    is_border: bool,
}

struct Definer<'a> {
    case: &'a Case,
    rules: &'a RuleSet,
    /// The tiles beside those of the rule file, by name. The first has the number `first_tile`.
    tiles: IndexMap<String, Bindings>,
    first_tile: usize,
    things: IndexMap<String, ListedThing>,
}

impl<'a> Definer<'a> {
    fn new(case: &'a Case, rules: &'a RuleSet) -> Self {
        let tiles: IndexMap<_, _> = rules.0.defined.iter().cloned().collect();
        let first_tile = rules.legend().tiles.len() - tiles.len();
        Self { case, rules, tiles, first_tile, things: IndexMap::default() }
    }

    fn finish(self, grid: &Grid) -> Result<Option<RuleSet>, AssembleError> {
        if self.tiles.is_empty() {
            return Ok(None);
        }
        let tiles: Vec<_> = self.tiles.into_iter().collect();
        let own_rules = self.rules.with_tiles(&tiles).map_err(|error| {
            // The samples were built without fault, so the blame is the input's.
            let name = error.field().0.first().map_or("a cell", String::as_str);
            let index = tiles.iter().position(|(own, _)| own == name);
            let tile = index.map(|index| Tile((self.first_tile + index) as u16));
            let cell = tile.and_then(|tile| grid.find(tile).first().copied());
            let place = cell.map(|cell| format!(" at {cell} of the map")).unwrap_or_default();
            let message =
                format!("`{name}`{place} does not suit its handlers: {}", error.message());
            AssembleError { cell: cell.unwrap_or_default(), ..Error::new(message).into() }
        })?;
        Ok(Some(own_rules))
    }

    fn tile(&mut self, name: String, bindings: impl FnOnce() -> Bindings) -> Result<Tile, Error> {
        let entry = self.tiles.entry(name);
        let number = u16::try_from(self.first_tile + entry.index()).ok();
        let number = number.filter(|&number| number < u16::MAX).ok_or_else(Tile::too_many)?;
        entry.or_insert_with(bindings);
        Ok(Tile(number))
    }

    /// The text of a placeholder that a stencil has not defined itself.
    fn header_number(case: &Case, rules: &RuleSet, name: &str) -> String {
        let index = rules.layout().numbers.iter().position(|known| known == name);
        index.map_or_else(String::new, |index| case.numbers[index].to_string())
    }

    fn number(&mut self, stencil: &Stencil, value: i64) -> Result<Tile, Error> {
        let Self { case, rules, .. } = *self;
        self.tile(format!("{} {value}", stencil.name), || {
            let mut bindings = stencil.bindings_with(|name| match name {
                "value" => value.to_string(),
                _ => Self::header_number(case, rules, name),
            });
            bindings.0[0].params.insert("value".into(), value.into());
            bindings
        })
    }

    fn filled(&mut self, stencil: &Stencil, cell: Position) -> Result<Tile, Error> {
        let Self { case, rules, .. } = *self;
        let value = |name: &str| match name {
            "cell" => case.coordinates(cell, ",", rules.layout()),
            _ => Self::header_number(case, rules, name),
        };
        self.tile(stencil.name_with(value), || stencil.bindings_with(value))
    }

    /// The things that the lists add to each cell, as indices of `things`, by the cell's index.
    fn piles(&mut self) -> BTreeMap<usize, Vec<usize>> {
        let Self { case, rules, .. } = *self;
        let mut piles = BTreeMap::<usize, Vec<usize>>::new();
        for (list, lines) in rules.layout().lists.iter().zip(&case.lists) {
            for line in lines {
                let indices = line.cells.map(|cell| case.grid.index(cell));
                // A border belongs to the cell above it or to its left.
                let host = if list.is_between { indices[0].min(indices[1]) } else { indices[0] };
                piles.entry(host).or_default().push(self.thing(list, line));
            }
        }
        piles
    }

    fn thing(&mut self, list: &List, line: &ListLine) -> usize {
        let Self { case, rules, .. } = *self;
        let value = |name: &str| match (name, list.numbers.iter().position(|own| own == name)) {
            (_, Some(index)) => line.numbers[index].to_string(),
            ("cell", _) => case.coordinates(line.cells[0], ",", rules.layout()),
            ("other", _) => case.coordinates(line.cells[1], ",", rules.layout()),
            _ => Self::header_number(case, rules, name),
        };
        let side = if line.cells[0].row == line.cells[1].row { "R" } else { "D" };
        let mut name = list.handlers.name_with(value);
        if list.is_between {
            name = format!("{name} {side}");
        }
        let entry = self.things.entry(name);
        let index = entry.index();
        entry.or_insert_with(|| {
            let mut bindings = list.handlers.bindings_with(value);
            if list.is_between {
                for binding in &mut bindings.0 {
                    binding.params.insert("sides".into(), side.into());
                }
            }
            let sample = rules.legend().tile(list.handlers.sample);
            let stays = sample.properties.contains(Properties::STAYS);
            ListedThing { bindings, stays, is_border: list.is_between }
        });
        index
    }

    /// The tile of a cell that holds `base` and the things of `pile`. `model` is the tile of the rule
    /// set that behaves as `base` does: itself, or the sample of its stencil.
    ///
    /// Taking anything replaces the whole tile, so what is never taken is put `under` it again.
    fn stacked(&mut self, base: Tile, model: Tile, pile: &[usize]) -> Result<Tile, Error> {
        let legend = self.rules.legend();
        let lasting: Vec<usize> =
            pile.iter().copied().filter(|&thing| self.things[thing].stays).collect();
        let lasting_base = match legend.tile(model).properties.contains(Properties::STAYS) {
            true => base,
            false => legend.left_by(model),
        };
        if lasting_base == base && lasting.len() == pile.len() {
            return self.pile_on(base, pile, None);
        }
        let under = self.pile_on(lasting_base, &lasting, None)?;
        self.pile_on(base, pile, Some(under))
    }

    fn pile_on(&mut self, base: Tile, pile: &[usize], under: Option<Tile>) -> Result<Tile, Error> {
        if pile.is_empty() {
            return Ok(base);
        }
        let mut name = self.name_of(base).to_owned();
        let mut borders = Vec::new();
        let mut bindings = self.bindings_of(base);
        for (thing_name, thing) in pile.iter().filter_map(|&thing| self.things.get_index(thing)) {
            name.push_str(" + ");
            name.push_str(thing_name);
            let handlers = if thing.is_border { &mut borders } else { &mut bindings };
            handlers.extend(thing.bindings.iter().cloned());
        }
        if let Some(under) = under {
            for binding in &mut bindings {
                binding.params.remove("under");
            }
            bindings[0].params.insert("under".into(), self.name_of(under).into());
        }
        // A border is met before anything in the cell.
        self.tile(name, || borders.into_iter().chain(bindings).collect())
    }

    fn own(&self, tile: Tile) -> Option<(&String, &Bindings)> {
        self.tiles.get_index(tile.index().checked_sub(self.first_tile)?)
    }

    fn name_of(&self, tile: Tile) -> &str {
        self.own(tile).map_or_else(|| &self.rules.legend().tile(tile).name, |(name, _)| name)
    }

    fn bindings_of(&self, tile: Tile) -> Vec<Binding> {
        if let Some((_, bindings)) = self.own(tile) {
            return bindings.0.clone();
        }
        let info = self.rules.legend().tile(tile);
        let bound = info.glyph().and_then(|glyph| self.rules.0.source.cells.get(&glyph));
        let mut bindings = match (bound, &self.rules.layout().fill) {
            (Some(cell), _) => cell.bindings.0.clone(),
            (None, Some(fill)) if fill.sample == tile => fill.bindings_with(|_| String::new()).0,
            (None, _) => vec![Binding::new("empty")],
        };
        // A digit's value comes from its name, which the new tile does not share.
        if info.value != 0 && bindings.iter().all(|binding| !binding.params.contains_key("value")) {
            bindings[0].params.insert("value".into(), info.value.into());
        }
        bindings
    }
}
