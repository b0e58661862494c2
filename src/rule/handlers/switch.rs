use crate::{CellRule, Description, Error, Item, Outcome, Properties, Role, Setup, Step};

/// The switch that switches and gates share unless they name one.
pub(super) const DEFAULT: &str = "switch";

/// Flips between off and on at every entry. It starts off.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// Its name, for gates to follow. Default: `"switch"`.
    switch: Option<String>,
    /// Whether it stays on once entered, like a button. Default: false.
    #[serde(default)]
    latches: bool,
}

pub(crate) struct Switch {
    slot: Item,
    latches: bool,
}

impl Switch {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        Ok(Self {
            slot: setup.slot(params.switch.as_deref().unwrap_or(DEFAULT)),
            latches: params.latches,
        })
    }
}

impl CellRule for Switch {
    fn enter(&self, step: &mut Step) -> Outcome {
        let position = step.count(self.slot);
        step.set(self.slot, if self.latches { position.max(1) } else { (position == 0).into() });
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        let always =
            Properties::LOCAL | Properties::STAYS | Properties::UNDIRECTED | Properties::KEEPS_KEYS;
        Properties::NAMED_ITEMS | if self.latches { Properties::SIMPLE } else { always }
    }

    fn describe(&self) -> Description {
        Description::new(Role::Switch).with_gift(self.slot, 1)
    }
}
