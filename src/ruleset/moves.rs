//! The `[movement]` table and each `[[move]]`: the kinds of move, and how the walker turns.

use std::sync::Arc;

use toml::{Table, Value};

use super::decode::{decode, suggest_among};
use super::source::Source;
use super::{Binding, Registry};
use crate::collections::{IndexSet, intern};
use crate::error::Error;
use crate::model::Direction;
use crate::rule::{
    CellRule, Directions, MoveKind, Movement, Number, Priced, Quantity, Setup, Steering,
};

/// The most kinds of move in a rule set.
const MAX_KINDS: usize = 64;

/// The fields of a kind of move that are those of `when` too.
const EFFECTS: [&str; 5] = ["spend", "lose", "gain", "set", "toggle"];
const STEERING: [&str; 4] = ["turn-cost", "turn-in-place", "straight", "reverses"];

/// A kind of move.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "move"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct MoveFields {
    /// Its name in routes, which is written only where an earlier kind of move has the same offset.
    /// Default: `move2` and so on.
    name: Option<String>,
    /// The directions in which it can go. Default: the four neighbours, or none if it waits.
    directions: Option<Directions>,
    /// What one such move costs. Default: 1.
    cost: Option<Quantity>,
    /// An expression that must be true, or the conditions of `when`.
    #[cfg_attr(test, schemars(with = "Option<super::reference::ConditionField>"))]
    r#if: Option<Value>,
    /// The most cells that one move may cover in a straight line. Default: 1.
    run: Option<Quantity>,
    /// Whether the walker may also stay where it is. Default: false.
    wait: bool,
    /// Items used up. The move is refused if too few are held.
    #[cfg_attr(test, schemars(with = "Option<crate::Amounts>"))]
    spend: Option<Value>,
    /// Items lost entirely, if held.
    #[cfg_attr(test, schemars(with = "Option<crate::Names>"))]
    lose: Option<Value>,
    /// Items gained.
    #[cfg_attr(test, schemars(with = "Option<crate::Amounts>"))]
    gain: Option<Value>,
    /// Items whose count is set.
    #[cfg_attr(test, schemars(with = "Option<crate::Amounts>"))]
    set: Option<Value>,
    /// Switches flipped.
    #[cfg_attr(test, schemars(with = "Option<crate::Names>"))]
    toggle: Option<Value>,
}

/// How a walker turns.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct SteeringFields {
    /// What each quarter turn costs, on top of the move. Default: 0.
    turn_cost: Option<Quantity>,
    /// Whether the walker may also turn without moving. Default: false.
    turn_in_place: bool,
    /// `[fewest, most]`: how many steps the walker must take in a straight line before it turns or
    /// wins, and how many it may take.
    straight: Option<[Quantity; 2]>,
    /// Whether a move may reverse the heading. Default: true.
    reverses: Option<bool>,
}

/// All that a rule file says of moving.
pub(super) struct Moves {
    pub(super) movement: Arc<dyn Movement>,
    /// The most that a route may cost.
    pub(super) limit: Option<Number>,
    pub(super) kinds: Vec<MoveKind>,
    pub(super) steering: Steering,
    /// Whether anything here needs a heading to be kept.
    pub(super) steers: bool,
    /// Whether steps between floors were added for the stairs.
    pub(super) needs_stairs: bool,
}

impl Moves {
    pub(super) fn new(source: &Source, has_stairs: bool, setup: &mut Setup) -> Result<Self, Error> {
        let mut moves =
            Self::of_movement(source, has_stairs, setup).map_err(|it| it.in_field("movement"))?;
        for (index, table) in source.file.r#move.iter().flatten().enumerate() {
            moves
                .add_kind(table.clone(), &source.registry, setup)
                .map_err(|error| error.in_field(index.to_string()).in_field("move"))?;
        }
        Ok(moves)
    }

    fn of_movement(source: &Source, has_stairs: bool, setup: &mut Setup) -> Result<Self, Error> {
        let registry = &source.registry;
        let mut binding = Binding::from_table(source.file.movement.clone(), Some("walking"))?;
        let limit = binding.params.remove("limit").map(|limit| setup.number(&decode(limit)?));
        let limit = limit.transpose().map_err(|error| error.in_field("limit"))?;
        let steering = registry.movements.take_fields(&mut binding, &[], &STEERING);
        let mut own = registry.movements.take_fields(&mut binding, &[], &EFFECTS);
        own.extend(registry.movements.take_fields(&mut binding, &[], &["if", "run", "wait"]));
        // The movement is asked for a cost with no step to look at, so an expression is kept here.
        if binding.rule == "walking" && binding.params.get("cost").is_some_and(Value::is_str) {
            if binding.params.contains_key("diagonal-cost") {
                let error = Error::new("`diagonal-cost` needs a `cost` that is a plain number");
                return Err(error
                    .with_help("make the diagonals a [[move]]")
                    .in_field("diagonal-cost"));
            }
            own.extend(binding.params.remove_entry("cost"));
        }
        let wait_cost = binding.params.get("cost").and_then(|it| it.as_integer()?.try_into().ok());
        let shared = EFFECTS.into_iter().chain(STEERING).chain(["if", "run", "wait", "limit"]);
        let movement =
            registry.movements.build(binding, setup).map_err(|it| suggest_among(it, shared))?;
        if let Some(name) = movement.actions().iter().find(|name| !is_word(name)) {
            let message =
                format!("the action `{name}` needs a name of letters, digits and hyphens");
            return Err(Error::new(message));
        }

        let mut directions = movement.directions().to_vec();
        let needs_stairs = has_stairs && directions.iter().all(|it| it.floors() == 0);
        if needs_stairs {
            directions.extend([Direction::NEXT_FLOOR, Direction::PREVIOUS_FLOOR]);
        }
        let steps = directions.iter().map(|&it| (it, movement.cost(it))).collect();
        let first = kind("walk", decode(own)?, steps, wait_cost.unwrap_or(1), registry, setup)?;
        let turn_costs = |&from| directions.iter().any(|&to| movement.turn_cost(from, to) > 0);
        let steers = !steering.is_empty() || directions.iter().any(turn_costs);
        let steering = build_steering(decode(steering)?, movement.clone(), setup)?;
        Ok(Self { movement, limit, kinds: vec![first], steering, steers, needs_stairs })
    }

    fn add_kind(
        &mut self,
        table: Table,
        registry: &Registry,
        setup: &mut Setup,
    ) -> Result<(), Error> {
        if self.kinds.len() == MAX_KINDS {
            return Err(Error::new(format!(
                "there are more kinds of move than the limit of {MAX_KINDS}"
            )));
        }
        let mut fields: MoveFields = decode(table)?;
        let name = fields.name.take().unwrap_or_else(|| format!("move{}", self.kinds.len() + 1));
        if !is_word(&name) || self.kinds.iter().any(|kind| kind.name == name) {
            let error =
                Error::new("a move needs a name of its own, of letters, digits and hyphens");
            return Err(error.in_field("name"));
        }
        if fields.wait && self.kinds.iter().any(|kind| kind.wait.is_some()) {
            return Err(Error::new("only one kind of move can wait").in_field("wait"));
        }
        let directions = match fields.directions.take() {
            Some(directions) => directions.to_vec(),
            None if fields.wait => Vec::new(),
            None => Direction::ORTHOGONAL.to_vec(),
        };
        let steps = directions.into_iter().map(|direction| (direction, 1)).collect();
        self.kinds.push(kind(intern(&name), fields, steps, 1, registry, setup)?);
        Ok(())
    }

    /// The directions of all kinds, each once.
    pub(super) fn directions(&self) -> Vec<Direction> {
        let all = self.kinds.iter().flat_map(|kind| &kind.steps).map(|&(direction, _)| direction);
        all.collect::<IndexSet<_>>().into_iter().collect()
    }
}

fn in_words(value: &Value) -> String {
    value.as_str().map_or_else(|| serde_json::json!(value).to_string(), String::from)
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '-')
}

/// A kind of move with these `steps`, whose prices stand unless `fields` give a cost.
fn kind(
    name: &'static str,
    fields: MoveFields,
    mut steps: Vec<(Direction, u32)>,
    mut wait_cost: u32,
    registry: &Registry,
    setup: &mut Setup,
) -> Result<MoveKind, Error> {
    let run = setup.number(&fields.run.unwrap_or(1.into())).map_err(|it| it.in_field("run"))?;
    let is_unit = |(it, _): &(Direction, u32)| it.rows().abs().max(it.columns().abs()) <= 1;
    if run.constant() != Some(1) && !steps.iter().all(is_unit) {
        return Err(
            Error::new("a run is made of steps to a neighbour, not of leaps").in_field("run")
        );
    }
    let mut terms = Vec::from_iter(fields.cost.as_ref().map(|cost| format!("cost {cost}")));
    terms.extend(fields.r#if.as_ref().map(|condition| format!("if {}", in_words(condition))));
    let mut cost = fields
        .cost
        .map(|it| setup.expression(&it))
        .transpose()
        .map_err(|it| it.in_field("cost"))?;
    // The first kind keeps even a constant in its handler, as its prices are the movement's.
    if let Some(price) = cost.and_then(Number::constant).filter(|_| name != "walk") {
        steps.iter_mut().for_each(|(_, own)| *own = price);
        wait_cost = price;
        cost = None;
    }

    let values = [fields.spend, fields.lose, fields.gain, fields.set, fields.toggle];
    let named = EFFECTS.into_iter().zip(values);
    let effects: Table = named.filter_map(|(name, value)| Some((name.into(), value?))).collect();
    terms.extend(effects.iter().map(|(name, value)| format!("{name} {}", in_words(value))));
    let mut rule: Option<Arc<dyn CellRule>> = None;
    if cost.is_some() || fields.r#if.is_some() || !effects.is_empty() {
        let mut when = Binding::new("when").with_param("then", effects);
        when.params.extend(fields.r#if.map(|condition| ("if".to_owned(), condition)));
        let when = registry.cells.build(when, setup).map_err(|error| error.out_of_field("then"))?;
        rule = Some(match cost {
            Some(cost) => Arc::new(Priced(cost, when)),
            None => when,
        });
    }
    Ok(MoveKind {
        name,
        steps,
        run,
        wait: fields.wait.then_some(wait_cost),
        rule,
        terms: terms.join(", "),
    })
}

fn build_steering(
    fields: SteeringFields,
    movement: Arc<dyn Movement>,
    setup: &Setup,
) -> Result<Steering, Error> {
    let number = |quantity: Option<&Quantity>, field: &str| {
        quantity.map(|it| setup.number(it)).transpose().map_err(|error| error.in_field(field))
    };
    let straight = |end: usize| number(fields.straight.as_ref().map(|it| &it[end]), "straight");
    Ok(Steering {
        movement,
        quarter_turn_cost: number(fields.turn_cost.as_ref(), "turn-cost")?.unwrap_or(0.into()),
        turns_in_place: fields.turn_in_place,
        reverses: fields.reverses.unwrap_or(true),
        min_straight: straight(0)?.unwrap_or(0.into()),
        max_straight: straight(1)?,
    })
}
