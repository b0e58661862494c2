use crate::{CellRule, Description, Outcome, Properties, Role, Step};

/// A way out. Entering it wins if the goal asks for nothing more; until then it is floor.
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Exit;

impl CellRule for Exit {
    fn enter(&self, _step: &mut Step) -> Outcome {
        Outcome::Exit
    }

    fn properties(&self) -> Properties {
        Properties::SIMPLE
    }

    fn describe(&self) -> Description {
        Description::new(Role::Exit)
    }
}
