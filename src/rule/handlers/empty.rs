use crate::{CellRule, Description, Outcome, Properties, Role, Step};

/// Plain floor.
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Empty;

impl CellRule for Empty {
    fn enter(&self, _step: &mut Step) -> Outcome {
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        Properties::FLOOR
    }

    fn describe(&self) -> Description {
        Description::new(Role::Floor).with_name("floor")
    }
}
