use crate::{CellRule, Description, Error, Item, Outcome, Properties, Role, Setup, Step};

/// Opens and shuts as its switch flips.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// The switch that it follows. Default: `"switch"`.
    switch: Option<String>,
    /// Whether it is open while the switch is off, as at the start. Default: false.
    #[serde(default)]
    open: bool,
}

pub(crate) struct Gate {
    slot: Item,
    starts_open: bool,
}

impl Gate {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let slot = setup.slot(params.switch.as_deref().unwrap_or(super::switch::DEFAULT));
        Ok(Self { slot, starts_open: params.open })
    }
}

impl CellRule for Gate {
    fn enter(&self, step: &mut Step) -> Outcome {
        if step.holds(self.slot) == self.starts_open {
            step.refuse(|_| "it is shut".into())
        } else {
            Outcome::Pass
        }
    }

    fn properties(&self) -> Properties {
        let mut properties = Properties::SIMPLE | Properties::NAMED_ITEMS;
        properties.set(Properties::MONOTONE, !self.starts_open);
        properties
    }

    fn describe(&self) -> Description {
        Description::new(Role::Gate).with_needs([self.slot])
    }
}
