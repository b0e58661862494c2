use crate::{
    CellRule, Description, Error, Item, Number, Outcome, Properties, Quantity, Role, Setup, Step,
};

/// Something to collect: it adds to a counter and leaves floor.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// The counter. Default: `"documents"`.
    item: Option<String>,
    /// How much it is worth. Default: 1.
    amount: Option<Quantity>,
}

pub(crate) struct Document {
    counter: Item,
    amount: Number,
}

impl Document {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let amount = setup
            .number(&params.amount.unwrap_or(1.into()))
            .map_err(|error| error.in_field("amount"))?;
        Ok(Self { counter: setup.counter(params.item.as_deref().unwrap_or("documents")), amount })
    }
}

impl CellRule for Document {
    fn enter(&self, step: &mut Step) -> Outcome {
        if step.gain(self.counter, step.value(self.amount)) {
            step.take();
        }
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        Properties::PICKUP
    }

    fn describe(&self) -> Description {
        Description::new(Role::Treasure).with_gift(self.counter, self.amount)
    }
}
