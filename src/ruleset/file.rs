//! The fields of a rule file, as written, and how a file builds on the one that it extends.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::escapes::EscapeFields;
use super::layout::InputFields;
use super::limits::Limits;
use super::output::OutputFields;
use super::start::StartFields;
use crate::rule::{ItemKind, Quantity};

/// The newest version of the format that this release reads.
pub(super) const FORMAT: i64 = 1;

/// A keygrid rule file.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct RuleFile {
    /// The version of this format: 1. Required.
    pub(super) format: i64,
    /// The rule set's name. Default: the file's.
    pub(super) name: Option<String>,
    /// What the puzzle is, in a sentence.
    pub(super) about: Option<String>,
    /// Where the puzzle comes from.
    pub(super) source: Option<String>,
    /// A bundled rule set, or a path from this file, whose fields this file adds to or replaces.
    pub(super) extends: Option<String>,
    /// Where walkers start. A string is short for `at`.
    pub(super) start: Option<StartFields>,
    /// How the game is won. A string is short for `reach`, or `"every-key"`.
    #[cfg_attr(test, schemars(with = "Option<super::goal::GoalFields>"))]
    pub(super) goal: Option<Table>,
    /// The most keys that can be held at once, counting copies. Default: no limit.
    pub(super) carry_limit: Option<Quantity>,
    /// How walkers move.
    #[cfg_attr(test, schemars(with = "super::reference::MovementFields"))]
    pub(super) movement: Table,
    /// Further kinds of move, beside that of `movement`.
    #[cfg_attr(test, schemars(with = "Option<Vec<super::moves::MoveFields>>"))]
    pub(super) r#move: Option<Vec<Table>>,
    /// How each item is held, by name or range of names. A string is short for `kind`.
    pub(super) inventory: BTreeMap<String, ItemFields>,
    /// What each glyph, run of glyphs or range is: a handler's name, a table with `rule` and the
    /// handler's parameters, a list of those for one cell, or `false` to drop an inherited glyph.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, super::Bindings>"))]
    pub(super) cells: Table,
    /// What gets a player out of a trap, for `keygrid check`.
    pub(super) escapes: Option<EscapeFields>,
    /// The form of text input.
    pub(super) input: InputFields,
    /// A reader that replaces text input: `rule` is its name, the rest are its parameters.
    #[cfg_attr(test, schemars(with = "super::reference::ReaderFields"))]
    pub(super) reader: Table,
    /// The form of an answer.
    pub(super) output: OutputFields,
    /// What the problem promises about its input.
    pub(super) limits: Limits,
    /// Inputs with their answers, for `keygrid rules test`. They are not inherited.
    pub(super) example: Vec<Example>,
}

/// How an item is held.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "item"))]
pub(super) struct ItemFields {
    /// `"kept"` (held or not), `"counted"` (copies add up), `"spent"` (doors use copies up) or
    /// `"slot"` (a number that is no key). Default: what its handlers need.
    pub(super) kind: Option<ItemKind>,
    /// How many are held at the start. Default: 0.
    pub(super) start: Option<Quantity>,
    /// The most that can be held. Any that are picked up beyond it are lost.
    pub(super) max: Option<Quantity>,
}

/// An input with its answer.
#[derive(Clone, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "example"))]
#[serde(deny_unknown_fields)]
pub(crate) struct Example {
    /// The text of an input file.
    pub(crate) input: String,
    /// What `keygrid solve` prints for it.
    pub(crate) output: String,
}

/// Rewrites the short forms as the tables that they stand for.
pub(super) fn spell_out(file: &mut Table) {
    let wrap = |value: &mut Value, field: &str| {
        if !value.is_table() {
            *value = Table::from_iter([(field.to_owned(), value.clone())]).into();
        }
    };
    let wrap_place = |value: &mut Value, field: &str| {
        if !value.is_table() || value.get("first").or(value.get("last")).is_some() {
            *value = Table::from_iter([(field.to_owned(), value.clone())]).into();
        }
    };
    for (name, value) in file {
        match (name.as_str(), value.as_str()) {
            ("goal", Some("every-key")) => {
                *value = Table::from_iter([("every-key".to_owned(), true.into())]).into()
            }
            ("goal", _) => wrap_place(value, "reach"),
            ("start", _) => wrap_place(value, "at"),
            ("reader" | "movement", Some(_)) => wrap(value, "rule"),
            ("inventory", _) => {
                value.as_table_mut().into_iter().flatten().for_each(|(_, item)| wrap(item, "kind"))
            }
            _ => {}
        }
    }
}

impl RuleFile {
    /// Whether it has no place to start at, and whether its goal is incomplete without a place.
    pub(super) fn leaves_ends_open(&self) -> [bool; 2] {
        let wins = ["reach", "holding", "every-key", "most", "rule"];
        let says_what_wins = |goal: &Table| wins.iter().any(|field| goal.contains_key(*field));
        let has_start = self.start.as_ref().is_some_and(StartFields::has_place);
        [!has_start, !self.goal.as_ref().is_some_and(says_what_wins)]
    }

    /// Fills what this file leaves out from the one it extends. Cells are merged glyph by glyph elsewhere.
    pub(super) fn inherit(self, parent: Self) -> Self {
        let plugin = |mut inherited: Table, own: Table| {
            if own.get("rule").is_some_and(|rule| inherited.get("rule") != Some(rule)) {
                inherited.retain(|field, _| field == "limit");
            }
            inherited.extend(own);
            inherited
        };
        Self {
            start: self.start.or(parent.start),
            goal: self.goal.or(parent.goal),
            escapes: self.escapes.or(parent.escapes),
            carry_limit: self.carry_limit.or(parent.carry_limit),
            movement: plugin(parent.movement, self.movement),
            r#move: self.r#move.or(parent.r#move),
            reader: plugin(parent.reader, self.reader),
            input: self.input.inherit(parent.input),
            output: self.output.inherit(parent.output),
            limits: self.limits.inherit(parent.limits),
            ..self
        }
    }
}
