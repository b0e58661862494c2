//! The goal as a rule file states it.

use std::sync::Arc;

use toml::{Table, Value};

use super::decode::decode;
use super::place::{self, Anchor, Area, Locator};
use super::win::{BlockTargets, LevelGoal, Measure, WinPlace};
use super::{Binding, Registry};
use crate::error::Error;
use crate::model::{Direction, Item, Position};
use crate::rule::{Amounts, Board, Goal, Legend, Number, Quantity, Role, Setup};
use crate::words::listed;

/// How the game is won, and what the answer is. With no `most`, `yes-no` or `answer`, the answer
/// is the lowest cost of a win.
#[derive(Clone, Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(rename = "goal"))]
pub(super) struct GoalFields {
    /// Where a walker must get to: `"exit"`, `"outside"` (off the map), a corner such as
    /// `"bottom-right"`, or another place.
    #[cfg_attr(test, schemars(with = "Option<super::reference::AnchorField>"))]
    reach: Option<Value>,
    /// Items that must be held. An amount may be `"all"`.
    holding: Amounts,
    /// Whether every key that the map hands out must be held. Default: false.
    every_key: bool,
    /// Where every block must be: on the cells of these glyphs, on a place, or `"outside"`.
    #[cfg_attr(test, schemars(with = "Option<super::reference::AreaField>"))]
    blocks_on: Option<Value>,
    /// Where every walker must be at once: on the cells of these glyphs, or on a place.
    #[cfg_attr(test, schemars(with = "Option<super::reference::AreaField>"))]
    walkers_on: Option<Value>,
    /// The way that the walker must face.
    #[cfg_attr(test, schemars(with = "Option<crate::Directions>"))]
    heading: Option<Value>,
    /// An expression that must be true as well.
    r#if: Option<Quantity>,
    /// Whether meeting the goal ends the walk. If not, the walker may pass and come back with more
    /// of `most`. Default: true.
    stops: Option<bool>,
    /// What the answer is: the `"sum"` of the costs of the cheapest win, or their `"max"`. With
    /// nothing to win: the most kept `"keys"` that can be held, the number of `"cells-reached"`, the
    /// most `"cells-changed"` at once, or the lowest cost of `"each-cell"`. Default: `"sum"`.
    answer: Option<Measure>,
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
    Found(Locator),
    /// The input says where.
    Given,
}

impl Reach {
    fn new(value: &Value, setup: &mut Setup) -> Result<Self, Error> {
        match value.as_str() {
            Some("exit") => Ok(Self::Exit),
            Some("outside") => Ok(Self::Outside),
            Some("every-key") => {
                Err(Error::new("`every-key` is no place").with_help("write every-key = true"))
            }
            _ => match Locator::new(value, setup)? {
                Some(locator) => Ok(Self::Found(locator)),
                None => Anchor::new(value, &["exit", "outside", "every-key"]).map(Self::Anchor),
            },
        }
    }
}

/// A rule set's goal.
#[derive(Clone)]
pub(crate) struct GoalSpec {
    pub(crate) reach: Option<Reach>,
    pub(crate) holding: Vec<(Item, Number)>,
    pub(crate) every_key: bool,
    pub(crate) blocks_on: Option<Area>,
    pub(crate) walkers_on: Option<Area>,
    pub(crate) heading: Option<Direction>,
    pub(crate) condition: Option<Number>,
    pub(crate) stops: bool,
    pub(crate) measure: Measure,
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
        let mut table = match table {
            Some(table) => table.clone(),
            None if setup.input_gives_goal => Table::new(),
            None => return Err(Error::new("`goal` is missing").with_help(help)),
        };
        let mut plugin = None;
        if table.contains_key("rule") {
            let mut binding = Binding::from_table(table, None)?;
            table = registry.goals.take_fields(
                &mut binding,
                &["most", "yes-no", "plus"],
                &["answer", "stops"],
            );
            plugin = Some(registry.goals.build(binding, setup)?);
        }
        let goal = Self::from_fields(decode(table)?, plugin, setup)?;
        let answers = [goal.most.is_some(), goal.yes_no, goal.measure != Measure::Sum];
        let fault = |field, message| Err(Error::new(message).in_field(field));
        if goal.most.is_some() && goal.yes_no {
            fault("yes-no", "`most` and `yes-no` rule each other out")
        } else if answers.into_iter().filter(|&is_asked| is_asked).count() > 1 {
            fault("answer", "`answer` cannot stand with `most` or `yes-no`")
        } else if !goal.measure.is_of_a_win() && goal.can_be_won() {
            fault(
                "answer",
                "this answer is about all that can be reached, so there is nothing to win",
            )
        } else if goal.measure.is_of_a_win() && !goal.can_be_won() && goal.most.is_none() {
            Err(Error::new("the goal asks for nothing").with_help(help))
        } else {
            Ok(goal)
        }
    }

    fn from_fields(
        fields: GoalFields,
        plugin: Option<Arc<dyn Goal>>,
        setup: &mut Setup,
    ) -> Result<Self, Error> {
        let within = |field: &'static str| move |error: Error| error.in_field(field);
        let named = fields.holding.iter().map(|(name, _)| (name, "holding"));
        for (name, field) in named.chain(fields.most.iter().map(|name| (name, "most"))) {
            if !setup.may_know(name) {
                return Err(Error::unknown("item", name, setup.item_names()).in_field(field));
            }
        }
        let holding = setup.amounts(&fields.holding).map_err(within("holding"))?;
        let condition =
            fields.r#if.map(|it| setup.expression(&it)).transpose().map_err(within("if"))?;
        let deciding = setup.asked_items.len();
        let most = fields.most.map(|name| setup.counter(&name));
        setup.asked_items.truncate(deciding);

        let reach =
            fields.reach.map(|it| Reach::new(&it, setup)).transpose().map_err(within("reach"))?;
        let mut area = |value: Option<Value>| value.map(|it| Area::new(&it, setup)).transpose();
        let blocks_on = area(fields.blocks_on).map_err(within("blocks-on"))?;
        let walkers_on = area(fields.walkers_on).map_err(within("walkers-on"))?;
        if walkers_on == Some(Area::Outside) {
            let error = Error::new("walkers cannot all leave the map");
            return Err(error
                .with_help("for one, write reach = \"outside\"")
                .in_field("walkers-on"));
        }
        Ok(Self {
            reach: reach.or(setup.input_gives_goal.then_some(Reach::Given)),
            holding,
            every_key: fields.every_key,
            blocks_on,
            walkers_on,
            heading: fields
                .heading
                .as_ref()
                .map(place::heading)
                .transpose()
                .map_err(within("heading"))?,
            condition,
            // Walking on past the goal can change no answer but the most of an item.
            stops: fields.stops.unwrap_or(true) || most.is_none(),
            measure: fields.answer.unwrap_or_default(),
            plugin,
            most,
            yes_no: fields.yes_no,
            plus: fields.plus,
        })
    }

    /// The fixed cell that it asks for, if any.
    pub(crate) fn anchor(&self) -> Option<Anchor> {
        if let Some(Reach::Anchor(anchor)) = self.reach { Some(anchor) } else { None }
    }

    pub(crate) fn asks_for_a_cell(&self) -> bool {
        matches!(self.reach, Some(Reach::Anchor(_) | Reach::Found(_) | Reach::Given))
    }

    pub(crate) fn asks_for_exit(&self) -> bool {
        self.reach == Some(Reach::Exit)
    }

    fn can_be_won(&self) -> bool {
        self.reach.is_some()
            || !self.holding.is_empty()
            || self.every_key
            || self.plugin.is_some()
            || self.blocks_on.is_some()
            || self.walkers_on.is_some()
            || self.condition.is_some()
    }

    /// The goal on `board`. `cell` replaces the place that it asks for.
    pub(super) fn on(&self, board: &Board, cell: Option<Position>) -> Result<LevelGoal, Error> {
        let mut needs: Vec<(Item, u32)> =
            self.holding.iter().map(|&(item, amount)| (item, board.value(amount))).collect();
        if self.every_key {
            needs.extend(board.supply().iter().filter(|&(item, _)| board.legend.item(item).is_key));
        }
        let place = match (cell, self.reach) {
            (Some(cell), _) => WinPlace::Cell(cell),
            (None, Some(Reach::Anchor(anchor))) => WinPlace::Cell(anchor.on(&board.grid)),
            (None, Some(Reach::Found(locator))) => WinPlace::Cell(locator.on(board, "goal")?),
            (None, Some(Reach::Given)) => return Err(Error::new("the level has no goal")),
            (None, Some(Reach::Exit)) => WinPlace::Exit,
            (None, Some(Reach::Outside)) => WinPlace::Anywhere,
            (None, None) if self.can_be_won() => WinPlace::Anywhere,
            (None, None) => WinPlace::NoWin,
        };
        let is_outside = cell.is_none() && self.reach == Some(Reach::Outside);
        let steering = board.legend.moves.steering.as_ref();
        let places = |area: &Option<Area>| area.as_ref().map(|area| area.on(board)).transpose();
        let block_targets = places(&self.blocks_on)?.map(|places| {
            let blocks = board.legend.bound().filter(|(_, info)| info.role == Role::Block);
            Arc::new(BlockTargets { blocks: blocks.map(|(tile, _)| tile).collect(), places })
        });
        // A walker who leaves a map with a closed border cannot come back.
        let cannot_go_on = place == WinPlace::NoWin || is_outside && !board.topology.has_outside();
        Ok(LevelGoal {
            place,
            is_outside,
            needs,
            heading: self.heading,
            min_straight: steering.map_or(0, |steering| board.value(steering.min_straight)),
            condition: self.condition,
            walker_targets: places(&self.walkers_on)?.map(Arc::new),
            block_targets,
            stops: self.stops || cannot_go_on,
            // A cell that is given in place of a count makes the answer the cost of getting there.
            measure: if cell.is_some() && !self.measure.is_of_a_win() {
                Measure::Sum
            } else {
                self.measure
            },
            most: self.most,
            plugin: self.plugin.clone().filter(|_| cell.is_none()),
        })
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
            Reach::Found(locator) => locator.in_words(legend),
            Reach::Given => "the cell that the input names".into(),
        });
        let plugin = self.plugin.as_ref().filter(|_| cell.is_none());
        let win = match (cell.or(place), plugin) {
            (_, Some(plugin)) => Some(plugin.describe()),
            (Some(place), _) if held.is_empty() => Some(format!("reach {place}")),
            (Some(place), _) => Some(format!("reach {place} holding {held}")),
            (None, _) => (!held.is_empty()).then(|| format!("hold {held}")),
        };
        let win = match (win, self.heading) {
            (Some(win), Some(heading)) => Some(format!("{win} facing {}", heading.in_words())),
            (win, _) => win,
        };
        let count = match self.measure {
            Measure::Sum => self.most.map(|item| format!("collect the most {}", name(item))),
            Measure::Max => Some("keep the dearest move cheap".into()),
            Measure::Keys => Some("collect the most keys".into()),
            Measure::CellsReached => Some("count the cells that can be reached".into()),
            Measure::CellsChanged => Some("change the most cells".into()),
            Measure::EachCell => Some("find the lowest cost of each cell".into()),
        };
        let parts = [
            count,
            win,
            self.blocks_on
                .as_ref()
                .map(|area| format!("get every block {}", area.in_words(legend))),
            self.walkers_on
                .as_ref()
                .map(|area| format!("get every walker {}", area.in_words(legend))),
            self.condition.map(|condition| format!("end with {}", legend.text_of(condition))),
        ];
        listed(parts.into_iter().flatten(), "and")
    }
}
