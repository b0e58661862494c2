//! The goal: as a rule file states it, and as it stands on one level.

use std::sync::Arc;

use toml::{Table, Value};

use super::decode::decode;
use super::start::Anchor;
use super::{Binding, Registry};
use crate::error::Error;
use crate::model::{Inventory, Item, Position};
use crate::rule::{Amounts, Board, Goal, Legend, Number, Setup, Step};
use crate::words::listed;

/// How the game is won, and what the answer is. With no `most` or `yes-no`, the answer is the
/// lowest cost of a win.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "goal"))]
pub(super) struct GoalFields {
    /// Where a walker must get to: `"exit"`, `"outside"` (off the map), a corner such as
    /// `"bottom-right"`, or `[row, column]`.
    #[cfg_attr(test, schemars(with = "Option<super::reference::AnchorField>"))]
    reach: Option<Value>,
    /// Items that must be held. An amount may be `"all"`.
    holding: Amounts,
    /// Whether every key that the map hands out must be held. Default: false.
    every_key: bool,
    /// Makes the answer the most of this counter that can be held: on winning, or at any time if
    /// nothing else is asked.
    most: Option<String>,
    /// Makes the answer only whether the game can be won. Default: false.
    yes_no: bool,
    /// Added to a numeric answer, for a problem that counts cells rather than moves. Default: 0.
    plus: u32,
    /// A goal from a Rust plugin, in place of `reach`, `holding` and `every-key`. Other fields are
    /// its parameters.
    rule: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Exit,
    Outside,
    Anchor(Anchor),
}

/// A rule set's goal.
#[derive(Clone)]
pub(crate) struct GoalSpec {
    pub(crate) reach: Option<Reach>,
    pub(crate) holding: Vec<(Item, Number)>,
    pub(crate) every_key: bool,
    pub(crate) plugin: Option<Arc<dyn Goal>>,
    pub(crate) most: Option<Item>,
    pub(crate) yes_no: bool,
    pub(crate) plus: u32,
}

impl GoalSpec {
    /// Leaves in `setup.asked_items` the items that decide a win.
    pub(super) fn new(
        table: Option<&Table>,
        registry: &Registry,
        setup: &mut Setup,
    ) -> Result<Self, Error> {
        let help = "write goal = \"exit\", goal = \"every-key\" or goal = { most = \"documents\" }";
        let mut table =
            table.cloned().ok_or_else(|| Error::new("`goal` is missing").with_help(help))?;
        let mut plugin = None;
        if table.contains_key("rule") {
            let own = ["most", "yes-no", "plus"]
                .into_iter()
                .filter_map(|field| table.remove_entry(field))
                .collect();
            plugin = Some(
                registry
                    .goals
                    .build(Binding::from_table(std::mem::replace(&mut table, own), None)?, setup)?,
            );
        }
        let GoalFields { reach, holding, every_key, most, yes_no, plus, rule: _ } = decode(table)?;
        let reach = reach.map(|value| match value.as_str() {
            Some("exit") => Ok(Reach::Exit),
            Some("outside") => Ok(Reach::Outside),
            Some("every-key") => Err(Error::new("`every-key` is no place")
                .with_help("write every-key = true")
                .in_field("reach")),
            _ => Anchor::new(&value, &["exit", "outside", "every-key"])
                .map(Reach::Anchor)
                .map_err(|error| error.in_field("reach")),
        });
        let known = |name: &String, field| match setup.may_know(name) {
            true => Ok(()),
            false => Err(Error::unknown("item", name, setup.item_names()).in_field(field)),
        };
        holding.iter().try_for_each(|(name, _)| known(name, "holding"))?;
        most.iter().try_for_each(|name| known(name, "most"))?;
        let holding = setup.amounts(&holding).map_err(|error| error.in_field("holding"))?;
        let deciding = setup.asked_items.len();
        let most = most.map(|name| setup.counter(&name));
        setup.asked_items.truncate(deciding);
        let aim =
            Self { reach: reach.transpose()?, holding, every_key, plugin, most, yes_no, plus };
        match (aim.can_be_won(), aim.most, aim.yes_no) {
            (false, None, _) => Err(Error::new("the goal asks for nothing").with_help(help)),
            (_, Some(_), true) => {
                Err(Error::new("`most` and `yes-no` rule each other out").in_field("yes-no"))
            }
            _ => Ok(aim),
        }
    }

    /// The fixed cell that it asks for, if any.
    pub(crate) fn anchor(&self) -> Option<Anchor> {
        if let Some(Reach::Anchor(anchor)) = self.reach { Some(anchor) } else { None }
    }

    pub(crate) fn asks_for_exit(&self) -> bool {
        self.reach == Some(Reach::Exit)
    }

    fn can_be_won(&self) -> bool {
        self.reach.is_some() || !self.holding.is_empty() || self.every_key || self.plugin.is_some()
    }

    /// The goal on `board`. `cell` replaces the place that it asks for.
    pub(super) fn on(&self, board: &Board, cell: Option<Position>) -> LevelGoal {
        let mut needs: Vec<(Item, u32)> =
            self.holding.iter().map(|&(item, amount)| (item, board.value(amount))).collect();
        if self.every_key {
            needs.extend(board.supply().iter().filter(|&(item, _)| board.legend.item(item).is_key));
        }
        let place = match (cell, self.reach) {
            (Some(cell), _) => WinPlace::Cell(cell),
            (None, Some(Reach::Anchor(anchor))) => WinPlace::Cell(anchor.on(&board.grid)),
            (None, Some(Reach::Exit)) => WinPlace::Exit,
            (None, Some(Reach::Outside)) => WinPlace::Anywhere,
            (None, None) if self.can_be_won() => WinPlace::Anywhere,
            (None, None) => WinPlace::NoWin,
        };
        LevelGoal {
            place,
            is_outside: cell.is_none() && self.reach == Some(Reach::Outside),
            needs,
            most: self.most,
            plugin: self.plugin.clone().filter(|_| cell.is_none()),
        }
    }

    /// "reach an exit holding every key". `cell` replaces the place that it asks for, as in [`Self::on`].
    pub(crate) fn in_words(&self, legend: &Legend, cell: Option<String>) -> String {
        let name = |item| format!("`{}`", legend.item(item).name);
        let held = self.holding.iter().map(|&(item, amount)| match amount.constant() {
            Some(1) => name(item),
            Some(count) => format!("{count} of {}", name(item)),
            None if amount == Number::all(item) => format!("all of {}", name(item)),
            None => format!("enough of {}", name(item)),
        });
        let held = listed(held.chain(self.every_key.then(|| "every key".into())), "and");
        let place = self.reach.map(|reach| match reach {
            Reach::Exit => "an exit".into(),
            Reach::Outside => "the outside".into(),
            Reach::Anchor(anchor) => anchor.in_words(),
        });
        let plugin = self.plugin.as_ref().filter(|_| cell.is_none());
        let win = match (cell.or(place), plugin) {
            (_, Some(plugin)) => Some(plugin.describe()),
            (Some(place), _) if held.is_empty() => Some(format!("reach {place}")),
            (Some(place), _) => Some(format!("reach {place} holding {held}")),
            (None, _) => (!held.is_empty()).then(|| format!("hold {held}")),
        };
        listed(
            self.most.map(|item| format!("collect the most {}", name(item))).into_iter().chain(win),
            "and",
        )
    }
}

/// Where a walker must be to win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WinPlace {
    /// The game is never won; only a count is asked.
    NoWin,
    Anywhere,
    Exit,
    Cell(Position),
}

/// A level's goal.
#[derive(Clone)]
pub(crate) struct LevelGoal {
    pub(crate) place: WinPlace,
    /// Whether a walker must also be off the map.
    pub(crate) is_outside: bool,
    /// What must be held, at least.
    pub(crate) needs: Vec<(Item, u32)>,
    pub(crate) most: Option<Item>,
    /// If set, it alone decides a win.
    pub(crate) plugin: Option<Arc<dyn Goal>>,
}

impl LevelGoal {
    /// The one cell to reach, if the goal is that.
    pub(crate) fn cell(&self) -> Option<Position> {
        if let WinPlace::Cell(cell) = self.place { Some(cell) } else { None }
    }

    #[inline]
    pub(crate) fn has_required_items(&self, inventory: &Inventory) -> bool {
        self.needs.iter().all(|&(item, count)| inventory.count(item) >= count)
    }

    /// Whether reaching an exit can win, even in the middle of a ride.
    #[inline]
    pub(crate) fn heeds_exits(&self) -> bool {
        self.place == WinPlace::Exit || self.plugin.is_some()
    }

    /// Whether a walker who reaches an exit with `inventory` wins. No plugin may decide the goal.
    #[inline]
    pub(crate) fn wins_at_exit(&self, inventory: &Inventory) -> bool {
        debug_assert!(self.plugin.is_none());
        self.place == WinPlace::Exit && self.has_required_items(inventory)
    }

    /// Whether a walker who comes to rest on the map with `inventory` wins. No plugin may decide
    /// the goal.
    #[inline]
    pub(crate) fn wins_at_rest(&self, is_on_goal_cell: bool, inventory: &Inventory) -> bool {
        debug_assert!(self.plugin.is_none());
        let is_there = match self.place {
            WinPlace::Anywhere => !self.is_outside,
            WinPlace::Cell(_) => is_on_goal_cell,
            WinPlace::Exit | WinPlace::NoWin => false,
        };
        is_there && self.has_required_items(inventory)
    }

    #[inline]
    pub(crate) fn is_met(&self, step: &Step) -> bool {
        if let Some(plugin) = &self.plugin {
            return plugin.is_met(step);
        }
        let is_there = match self.place {
            WinPlace::NoWin => false,
            WinPlace::Anywhere => {
                !self.is_outside || step.state.walkers.contains(&Position::OUTSIDE)
            }
            WinPlace::Exit => step.at_exit,
            WinPlace::Cell(cell) => step.state.walkers.contains(&cell),
        };
        is_there && self.has_required_items(&step.state.inventory)
    }
}
