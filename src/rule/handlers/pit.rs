use crate::{CellRule, Description, Outcome, Properties, Role, Step};

/// Entering it is death.
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Pit;

impl CellRule for Pit {
    fn enter(&self, _step: &mut Step) -> Outcome {
        Outcome::Die
    }

    fn properties(&self) -> Properties {
        Properties::SIMPLE
    }

    fn describe(&self) -> Description {
        Description::new(Role::Hazard)
    }
}
