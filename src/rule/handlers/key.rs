use crate::{
    CellRule, Description, Error, Item, Number, Outcome, Properties, Quantity, Role, Setup, Step,
};

/// Gives a key and leaves floor. A walker at the carrying limit walks over it.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// The key's name. Default: the glyph.
    item: Option<String>,
    /// How many copies it gives. Default: 1.
    amount: Option<Quantity>,
    /// Whether it stays, to be taken again on every entry. Default: false.
    #[serde(default)]
    stays: bool,
    /// Whether it is a wall to a walker who cannot carry it. Default: false.
    #[serde(default)]
    blocks_when_full: bool,
}

pub(crate) struct Key {
    key: Item,
    amount: Number,
    stays: bool,
    blocks_when_full: bool,
}

impl Key {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let Params { item, amount, stays, blocks_when_full } = params;
        let (name, amount) =
            (item.unwrap_or_else(|| setup.glyph().into()), amount.unwrap_or(1.into()));
        let number = setup.number(&amount).map_err(|error| error.in_field("amount"))?;
        let (key, _) = setup.amount(&name, &amount)?;
        if !key.is_kept_key() {
            setup.counter(&name);
        }
        Ok(Self { key: setup.key(&name), amount: number, stays, blocks_when_full })
    }
}

impl CellRule for Key {
    fn enter(&self, step: &mut Step) -> Outcome {
        match step.gain(self.key, step.value(self.amount)) {
            true if !self.stays => step.take(),
            false if self.blocks_when_full => return step.refuse(|_| "no room to carry it".into()),
            _ => {}
        }
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        match (self.stays, self.blocks_when_full) {
            (false, false) => Properties::PICKUP,
            (false, true) => Properties::SIMPLE - Properties::STAYS,
            (true, _) => Properties::SIMPLE,
        }
    }

    fn describe(&self) -> Description {
        Description::new(Role::Key).with_gift(self.key, self.amount)
    }
}
