//! The general handler: conditions and effects put together in a rule file.

mod condition;
mod effect;

use condition::Condition;
use effect::Effect;

use crate::{CellRule, Description, Error, Item, Number, Outcome, Properties, Role, Setup, Step};

/// Does one thing if its conditions hold and another if not.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// An expression, or a table of conditions that must all hold. Default: none.
    #[serde(deserialize_with = "condition::table_or_expression")]
    #[cfg_attr(test, schemars(with = "condition::TableOrExpression"))]
    r#if: condition::Params,
    /// What happens if they do. Default: the walker passes.
    then: effect::Params,
    /// What happens if not; `{}` lets the walker pass. Default: the step is refused.
    r#else: Option<effect::Params>,
    /// Whether it acts when the walker leaves instead of enters. Default: false.
    leaving: bool,
}

pub(crate) struct When {
    condition: Condition,
    then: Effect,
    otherwise: Effect,
    /// The most of each item that one visit can hand out.
    gifts: Vec<(Item, Number)>,
    leaving: bool,
}

impl When {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let leaving = params.leaving;
        let condition = Condition::new(params.r#if, setup).map_err(|error| error.in_field("if"))?;
        let then =
            Effect::new(params.then, leaving, setup).map_err(|error| error.in_field("then"))?;
        let otherwise = params.r#else.unwrap_or_else(effect::Params::refusal);
        let otherwise =
            Effect::new(otherwise, leaving, setup).map_err(|error| error.in_field("else"))?;
        let mut gifts: Vec<_> = then.gifts().collect();
        if !condition.always_holds() {
            add_alternatives(&mut gifts, otherwise.gifts(), setup);
        }
        Ok(Self { condition, then, otherwise, gifts, leaving })
    }

    fn run(&self, step: &mut Step) -> Outcome {
        match self.condition.unmet(step) {
            None => self.then.apply(step),
            Some(unmet) if self.otherwise.refuses() => step.refuse(|step| unmet.explain(step)),
            Some(_) => self.otherwise.apply(step),
        }
    }
}

/// A visit takes only one of the two branches, so an item that both give counts once.
fn add_alternatives(
    gifts: &mut Vec<(Item, Number)>,
    alternatives: impl Iterator<Item = (Item, Number)>,
    setup: &mut Setup,
) {
    for (item, amount) in alternatives {
        match gifts.iter_mut().find(|(given, _)| *given == item) {
            Some((_, most)) => *most = setup.max(*most, amount),
            None => gifts.push((item, amount)),
        }
    }
}

impl CellRule for When {
    fn enter(&self, step: &mut Step) -> Outcome {
        if self.leaving { Outcome::Pass } else { self.run(step) }
    }

    fn leave(&self, step: &mut Step) -> Outcome {
        if self.leaving { self.run(step) } else { Outcome::Pass }
    }

    fn properties(&self) -> Properties {
        let mut properties =
            self.condition.properties() & self.then.properties() & self.otherwise.properties();
        if self.condition.reads_items() && !self.otherwise.stops() {
            // What is held picks between two ways through, and either may be the better one.
            properties -= Properties::MONOTONE | Properties::STEADY;
        }
        if self.leaving {
            properties -= Properties::UNDIRECTED;
        }
        properties | Properties::NAMED_ITEMS
    }

    fn describe(&self) -> Description {
        let mut description = Description::default().with_name("cell");
        description.gives = self.gifts.clone();
        description.needs = self.then.prices().collect();
        if self.otherwise.stops() {
            description.needs.extend(self.condition.required());
        }
        description.role = match self.then.role() {
            Role::Other if !description.needs.is_empty() => Role::Door,
            role => role,
        };
        description
    }
}
