use crate::{CellRule, Description, Outcome, Properties, Role, Step};

/// Moves the walker on the way it came, unless that step is refused.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Ice {
    /// Whether the forced step costs as much as a move. Default: false, it is free.
    #[serde(default)]
    paid: bool,
}

impl CellRule for Ice {
    fn enter(&self, step: &mut Step) -> Outcome {
        step.direction()
            .map_or(Outcome::Pass, if self.paid { Outcome::Slide } else { Outcome::Carry })
    }

    fn properties(&self) -> Properties {
        // A key that opens a door ahead takes away a place to stop, so holding more can hurt.
        Properties::SIMPLE - Properties::UNDIRECTED - Properties::MONOTONE
    }

    fn describe(&self) -> Description {
        Description::new(Role::Ice)
    }
}
