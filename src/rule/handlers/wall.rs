use crate::{CellRule, Description, Outcome, Properties, Role, Step};

/// Never lets the walker in.
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Wall;

impl CellRule for Wall {
    fn enter(&self, _step: &mut Step) -> Outcome {
        Outcome::Blocked
    }

    fn properties(&self) -> Properties {
        Properties::WALL
    }

    fn describe(&self) -> Description {
        Description::new(Role::Wall)
    }
}
