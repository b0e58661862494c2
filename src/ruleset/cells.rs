//! The `[cells]` table: from glyph ranges to one built handler per glyph.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use toml::{Table, Value};

use super::decode::decode;
use super::expansion::{Expansion, bytes_of};
use super::{Binding, Bindings, Registry};
use crate::error::Error;
use crate::model::{Direction, Sides, Tile};
use crate::rule::{
    CellRule, Description, Priced, Properties, Quantity, Role, Setup, Sided, Stack, TileInfo,
    expand_glyphs, expand_range,
};

/// One glyph's handlers, with its parameters filled in for that glyph.
pub(super) struct Cell {
    /// The key of `[cells]` that binds it.
    pub(super) key: Arc<str>,
    pub(super) bindings: Bindings,
}

/// Adds one file's `[cells]` to those of the files that it extends.
pub(super) fn bind(
    table: &Table,
    cells: &mut BTreeMap<char, Cell>,
    expansion: &mut Expansion,
) -> Result<(), Error> {
    let mut own: BTreeMap<char, &str> = BTreeMap::new();
    for (key, value) in table {
        let blame_key = |error: Error| error.in_field(key).blaming_name();
        if key.len() > 3 && matches!(value, Value::Integer(_) | Value::Boolean(true)) {
            let error = Error::new(format!(
                "`{key}` stands in [cells], where each key is glyphs and each value a handler"
            ));
            return Err(blame_key(
                error.with_help("a field of the whole file goes above its first [table]"),
            ));
        }
        let glyphs = expand_glyphs(key).map_err(|cause| blame_key(Error::new(cause)))?;
        let is_dropped = *value == Value::Boolean(false);
        let bindings = (!is_dropped).then(|| Bindings::from_value(value.clone())).transpose();
        let bindings = bindings.map_err(|error| error.in_field(key))?;
        check_glyphs(&glyphs).map_err(blame_key)?;
        expansion.add(glyphs.len(), bytes_of(value)).map_err(blame_key)?;
        let (shared_key, ranges) = (Arc::<str>::from(key.as_str()), Ranges::default());
        for (index, &glyph) in glyphs.iter().enumerate() {
            if let Some(other) = own.insert(glyph, key) {
                let error = Error::new(format!(
                    "the glyph `{glyph}` is bound twice, by \"{other}\" and by \"{key}\""
                ));
                let help = format!(
                    "leave it out of one; for two handlers in one cell, write \"{glyph}\" = [..., ...]"
                );
                return Err(blame_key(error.with_help(help)));
            }
            cells.remove(&glyph);
            if let Some(bindings) = &bindings {
                let bindings = bindings.map_strings(&|text| fill_in(text, &glyphs, index, &ranges));
                cells.insert(
                    glyph,
                    Cell {
                        key: shared_key.clone(),
                        bindings: bindings.map_err(|error| error.in_field(key))?,
                    },
                );
            }
        }
        if cells.len() > Tile::ASCII + Tile::MAX_OTHERS {
            return Err(blame_key(Tile::too_many()));
        }
    }
    Ok(())
}

fn check_glyphs(glyphs: &[char]) -> Result<(), Error> {
    let is_unseen = |c: char| {
        c != ' '
            && (c.is_control()
                || c.is_whitespace()
                || matches!(c, '\u{200b}'..='\u{200d}' | '\u{feff}'))
    };
    match glyphs.iter().find(|&&glyph| is_unseen(glyph)) {
        Some(glyph) => Err(Error::new(format!(
            "{} cannot be a glyph: a glyph is one visible character",
            glyph.escape_unicode()
        ))),
        None if glyphs.is_empty() => Err(Error::new("no glyph is given")),
        None => Ok(()),
    }
}

/// The members of each parameter that is a range, spelt out once for all the glyphs of a key.
type Ranges = RefCell<BTreeMap<String, Option<Vec<char>>>>;

/// A parameter's text for one of the glyphs bound together, if it differs from what is written.
fn fill_in(
    text: &str,
    glyphs: &[char],
    index: usize,
    ranges: &Ranges,
) -> Result<Option<String>, Error> {
    let glyph = glyphs[index];
    let mut ranges = ranges.borrow_mut();
    match ranges
        .entry(text.into())
        .or_insert_with(|| expand_range(text).filter(|_| glyphs.len() > 1))
    {
        Some(range) if range.len() == glyphs.len() => Ok(Some(range[index].into())),
        Some(range) => {
            let error = Error::new(format!(
                "`{text}` has {} members to pair with {} glyphs",
                range.len(),
                glyphs.len()
            ));
            Err(error
                .with_help("make the two ranges equally long, or write the names out as a list"))
        }
        None if text.contains('{') => {
            let text = text.replace("{lower}", &glyph.to_lowercase().to_string());
            Ok(Some(text.replace("{glyph}", &glyph.to_string())))
        }
        None => Ok(None),
    }
}

/// Fields that any handler's table may have beside its own parameters.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "cell"))]
pub(super) struct CommonFields {
    /// Puts the handler on these sides of the cell, such as `"UL"`, to be met by crossing one
    /// either way. The rest of the cell is floor.
    sides: Option<String>,
    /// What entering the cell costs, in place of the move's own cost.
    cost: Option<Quantity>,
    /// How the cell is drawn and named.
    look: LookFields,
}

/// How a cell is drawn and named.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "look"))]
struct LookFields {
    /// Its word in reports, such as `"small lock"`.
    name: Option<String>,
    /// The kind of picture that it gets.
    role: Option<Role>,
    /// `"#rrggbb"` or a common colour name.
    color: Option<String>,
    /// The character that stands for it in pictures.
    symbol: Option<char>,
}

impl LookFields {
    fn apply(self, description: Description) -> Description {
        Description {
            role: self.role.unwrap_or(description.role),
            name: self.name.or(description.name),
            color: self.color.or(description.color),
            symbol: self.symbol.or(description.symbol),
            ..description
        }
    }
}

/// Builds the handlers of the tile called `name`.
pub(super) fn build(
    name: &str,
    bindings: &Bindings,
    registry: &Registry,
    setup: &mut Setup,
) -> Result<TileInfo, Error> {
    name.clone_into(&mut setup.tile_name);
    setup.asked_items.clear();
    setup.asked_tiles.clear();
    let (mut parts, mut looks) = (Vec::new(), Vec::new());
    for (index, binding) in bindings.0.iter().enumerate() {
        let blame = |error: Error| {
            if bindings.0.len() > 1 { error.in_field(index.to_string()) } else { error }
        };
        let (rule, look) = build_one(binding.clone(), registry, setup).map_err(blame)?;
        parts.push(rule);
        looks.push(look);
    }
    let is_floor = |rule: &Arc<dyn CellRule>| rule.properties().contains(Properties::FLOOR);
    let (floors, mut others): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_floor);
    let rule = match (others.len(), floors.into_iter().next()) {
        (0, Some(floor)) => floor,
        (1, _) => others.remove(0),
        _ => Arc::new(Stack(others)),
    };
    let names: Vec<&str> = bindings.0.iter().map(|binding| binding.rule.as_str()).collect();
    Ok(TileInfo {
        name: name.into(),
        handler: names.join(" + "),
        properties: rule.properties(),
        description: looks
            .into_iter()
            .rev()
            .fold(rule.describe(), |description, look| look.apply(description)),
        rule,
        items: setup.asked_items.drain(..).collect::<BTreeSet<_>>().into_iter().collect(),
        tiles: std::mem::take(&mut setup.asked_tiles),
    })
}

fn build_one(
    mut binding: Binding,
    registry: &Registry,
    setup: &mut Setup,
) -> Result<(Arc<dyn CellRule>, LookFields), Error> {
    let common: Table = ["sides", "cost", "look"]
        .into_iter()
        .filter_map(|field| binding.params.remove_entry(field))
        .collect();
    let common: CommonFields =
        if common.is_empty() { CommonFields::default() } else { decode(common)? };
    let mut rule = registry.cells.build(binding, setup)?;
    if let Some(cost) = &common.cost {
        rule = Arc::new(Priced(setup.number(cost).map_err(|error| error.in_field("cost"))?, rule));
    }
    if let Some(letters) = &common.sides {
        let sides: Option<Sides> = letters
            .chars()
            .map(|letter| Direction::from_letter(letter).map(Direction::sides))
            .collect();
        let malformed =
            || Error::new("`sides` is some of the letters U, D, L and R").in_field("sides");
        rule =
            Arc::new(Sided(sides.filter(|sides| !sides.is_empty()).ok_or_else(malformed)?, rule));
    }
    Ok((rule, common.look))
}
