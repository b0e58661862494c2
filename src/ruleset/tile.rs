//! Builds one kind of cell from its handlers and the fields that any handler accepts.

use std::collections::BTreeSet;
use std::sync::Arc;

use toml::Value;

use super::behavior::{self, BehaviorFields};
use super::decode::{decode, suggest_among};
use super::{Binding, Bindings, Registry};
use crate::collections::IndexSet;
use crate::error::Error;
use crate::model::{Direction, Sides, Tile};
use crate::rule::handlers::empty::Empty;
use crate::rule::schedule::Behavior;
use crate::rule::{
    CellRule, Description, Guarded, Priced, Properties, Quantity, Role, Setup, Sided, Stack,
    TileInfo,
};

/// The common fields that no handler can have as parameters, and those that one can.
const RESERVED: [&str; 3] = ["sides", "cost", "look"];
const YIELDING: [&str; 3] = ["if", "value", "under"];

/// Fields that any handler's table may have beside its own parameters.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "cell"))]
pub(super) struct CommonFields {
    /// Puts the handler on these sides of the cell, such as `"UL"`, to be met by crossing one
    /// either way. The rest of the cell is floor.
    sides: Option<String>,
    /// What entering the cell costs, in place of the move's own cost. Any `extra-cost` comes on top.
    cost: Option<Quantity>,
    /// An expression. The handler acts only while it is true.
    r#if: Option<Quantity>,
    /// The cell's number in expressions: a whole number, or a direction such as `"right"`.
    /// Default: the glyph if it is a digit, and otherwise 0.
    #[cfg_attr(test, schemars(with = "Option<Quantity>"))]
    value: Option<Value>,
    /// The glyph that lies under the cell, and is left when it is taken or moves. Default: plain floor.
    under: Option<String>,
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

/// One handler of a cell, with its `cost` and `sides` applied.
struct Part {
    rule: Arc<dyn CellRule>,
    fields: CommonFields,
    /// What the handler promised before those were applied.
    own_properties: Properties,
    behavior: Option<Behavior>,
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
    setup.acts_after_moves = false;
    let blame_part = |error: Error, index: usize| {
        if bindings.0.len() > 1 { error.in_field(index.to_string()) } else { error }
    };
    setup.tile_value = None;
    let mut value = if name.len() == 1 { name.parse().unwrap_or(0) } else { 0 };
    for (index, binding) in bindings.0.iter().enumerate() {
        if let Some(written) = binding.params.get("value")
            && !registry.cells.declares(binding, "value")
        {
            value =
                read_value(written, setup).map_err(|it| blame_part(it.in_field("value"), index))?;
        }
    }
    setup.tile_value = Some(value);

    let mut parts = Vec::new();
    let mut under = None;
    for (index, binding) in bindings.0.iter().enumerate() {
        let blame = |error| blame_part(error, index);
        let part = Part::new(binding.clone(), registry, setup).map_err(blame)?;
        if let Some(glyph) = &part.fields.under {
            let blame = |error: Error| blame(error.in_field("under"));
            if under.replace(setup.tile(glyph).map_err(blame)?).is_some() {
                return Err(blame(Error::new("only one glyph can lie under a cell")));
            }
        }
        parts.push(part);
    }

    let rule = combine(&parts);
    let behavior = parts.iter().find_map(|part| part.behavior.clone());
    let moves = behavior.as_ref().is_some_and(|behavior| !behavior.is_fixture());
    if behavior.is_some() && parts.len() > 1 || moves && parts[0].is_modified() {
        let error = Error::new("a thing that moves, blinks or watches must be one plain handler");
        return Err(
            error.with_help("name its ground with `under`, and leave out `sides`, `cost` and `if`")
        );
    }
    if under.is_some() && !moves && rule.properties().contains(Properties::STAYS) {
        let error =
            Error::new("this cell is never taken, so what lies `under` it would never show");
        return Err(error.with_help("for two handlers in one cell, write a list of them"));
    }
    let mut description = rule.describe();
    let role = description.role;
    for part in parts.iter().rev() {
        description = part.fields.look.clone().apply(description);
    }
    if role == Role::Door && parts.iter().any(|part| part.rule.describe().role == Role::Exit) {
        description.name.get_or_insert_with(|| "locked exit".into());
    }
    let names: Vec<&str> = bindings.0.iter().map(|binding| binding.rule.as_str()).collect();
    // With no glyph to call it by, a pile of handlers is named for the kinds that it holds.
    if name.chars().count() > 1 && names.len() > 1 {
        let kinds: IndexSet<&str> = names.iter().copied().filter(|&it| it != "empty").collect();
        if !kinds.is_empty() {
            description.name.get_or_insert_with(|| Vec::from_iter(kinds).join(" with "));
        }
    }
    Ok(TileInfo {
        name: name.into(),
        handler: names.join(" + "),
        properties: rule.properties(),
        description,
        rule,
        items: setup.asked_items.drain(..).collect::<BTreeSet<_>>().into_iter().collect(),
        tiles: std::mem::take(&mut setup.asked_tiles),
        under,
        bare: None,
        role,
        value,
        behavior: behavior.map(Arc::new),
        acts_after_moves: setup.acts_after_moves,
        remarks: remarks(&parts),
    })
}

fn read_value(written: &Value, setup: &Setup) -> Result<i64, Error> {
    match written {
        Value::Integer(value) => Ok(*value),
        Value::String(text) => setup.constant(text),
        other => Err(Error::new(format!("expected a whole number, not {}", other.type_str()))),
    }
}

/// The one of `others` that has the same handlers as `bindings`, with nothing under it.
fn bare_twin<'a>(
    bindings: &Bindings,
    mut others: impl Iterator<Item = (Tile, &'a Bindings)>,
) -> Option<Tile> {
    let without = |bindings: &Bindings, fields: &[&str]| {
        let mut bindings = bindings.clone();
        for binding in &mut bindings.0 {
            binding.params.retain(|name, _| !fields.contains(&name));
        }
        bindings
    };
    let bare = without(bindings, &["under", "look"]);
    others.find(|(_, other)| without(other, &["look"]) == bare).map(|(tile, _)| tile)
}

/// Settles what depends on the tile under `tile`, once all tiles are built.
pub(super) fn relate<'a>(
    tiles: &mut [Option<TileInfo>],
    tile: Tile,
    bindings: &Bindings,
    others: impl Iterator<Item = (Tile, &'a Bindings)>,
) -> Result<(), Error> {
    let under = tiles[tile.index()].as_ref().and_then(|info| tiles[info.under?.index()].as_ref());
    let Some(under) = under else { return Ok(()) };
    if under.behavior.is_some() {
        return Err(Error::new("a thing that moves, blinks or watches cannot lie under a cell"));
    }
    let is_on_floor = under.properties.contains(Properties::FLOOR);
    let Some(info) = &mut tiles[tile.index()] else { return Ok(()) };
    if !is_on_floor && info.properties.contains(Properties::PICKUP) {
        // A pickup promises to leave plain floor.
        info.properties &= Properties::SIMPLE;
    }
    if info.role == Role::Block {
        info.bare = bare_twin(bindings, others);
        info.tiles.extend(info.bare);
        if info.bare.is_none() && !is_on_floor {
            let error = Error::new("this block would carry along what lies `under` it");
            return Err(error.with_help("bind another glyph to the same block, with no `under`"));
        }
    }
    Ok(())
}

/// One handler that does what all the parts do. Plain floor adds nothing to another handler.
fn combine(parts: &[Part]) -> Arc<dyn CellRule> {
    let mut rules: Vec<_> = parts.iter().map(|part| part.rule.clone()).collect();
    // Floor that has a meaning, such as stairs, stays for the sake of its role.
    rules.retain(|rule| {
        !rule.properties().contains(Properties::FLOOR) || rule.describe().role.is_marked_ground()
    });
    match rules.len() {
        0 => parts[0].rule.clone(),
        1 => rules.remove(0),
        _ => Arc::new(Stack(rules)),
    }
}

/// The ways in which one part overrides another, which are allowed but seldom meant.
fn remarks(parts: &[Part]) -> Vec<&'static str> {
    let whole_cell = || parts.iter().filter(|part| part.fields.sides.is_none());
    let moves_on = |part: &&Part| {
        matches!(part.rule.describe().role, Role::Ice | Role::Conveyor)
            || part.rule.describe().role == Role::Teleporter
                && !part.own_properties.contains(Properties::LOCAL)
    };
    let is_taken = |part: &Part| {
        part.own_properties.contains(Properties::PICKUP)
            || part.rule.describe().role == Role::Block
            || part.rule.describe().role == Role::Door
                && !part.own_properties.contains(Properties::STAYS)
    };
    let would_last = |part: &Part| {
        let properties = part.rule.properties();
        properties.contains(Properties::STAYS) && !properties.contains(Properties::FLOOR)
    };
    let mut remarks = Vec::new();
    if whole_cell().filter(|part| part.fields.cost.is_some()).count() > 1 {
        remarks.push("it has several costs, and only the last applies; `extra-cost` adds up");
    }
    if whole_cell().filter(moves_on).count() > 1 {
        remarks.push("several of its handlers move the walker on, and only the last does so");
    }
    if parts.iter().any(is_taken)
        && parts.iter().any(would_last)
        && parts.iter().all(|part| part.fields.under.is_none())
    {
        remarks.push("once it is taken, its other handlers are gone too; `under` can keep them");
    }
    remarks
}

impl Part {
    fn new(mut binding: Binding, registry: &Registry, setup: &mut Setup) -> Result<Self, Error> {
        let cells = &registry.cells;
        let common = cells.take_fields(&mut binding, &RESERVED, &YIELDING);
        let behavior = cells.take_fields(&mut binding, &[], &behavior::FIELDS);
        let fields: CommonFields =
            if common.is_empty() { CommonFields::default() } else { decode(common)? };
        let shared = RESERVED.iter().chain(&YIELDING).chain(&behavior::FIELDS).copied();
        let mut rule = cells.build(binding, setup).map_err(|error| suggest_among(error, shared))?;
        let own_properties = rule.properties();
        let behavior = match behavior.is_empty() {
            true => None,
            false => Some(decode::<BehaviorFields>(behavior)?.build(
                own_properties,
                rule.describe().role,
                setup,
            )?),
        };
        if let Some(cost) = &fields.cost {
            let cost = setup.expression(cost).map_err(|error| error.in_field("cost"))?;
            rule = Arc::new(Priced(cost, rule));
        }
        if let Some(condition) = &fields.r#if {
            let condition = setup.expression(condition).map_err(|error| error.in_field("if"))?;
            rule = match condition.constant() {
                Some(0) => Arc::new(Empty),
                Some(_) => rule,
                None => Arc::new(Guarded(condition, rule)),
            };
        }
        if let Some(letters) = &fields.sides {
            let sides = parse_sides(letters).ok_or_else(|| {
                Error::new("`sides` is some of the letters U, D, L and R").in_field("sides")
            })?;
            rule = Arc::new(Sided(sides, rule));
        }
        Ok(Self { rule, fields, own_properties, behavior })
    }

    fn is_modified(&self) -> bool {
        self.fields.sides.is_some() || self.fields.cost.is_some() || self.fields.r#if.is_some()
    }
}

fn parse_sides(letters: &str) -> Option<Sides> {
    let side = |letter| Direction::from_letter(letter).map(Direction::sides);
    letters.chars().map(side).collect::<Option<Sides>>().filter(|sides| !sides.is_empty())
}
