use super::one_way::directions;
use crate::{
    CellRule, Description, Direction, Directions, Error, Outcome, Properties, Role, Setup, Step,
};

/// Moves the walker on in its own direction, unless that step is refused.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// The way it runs. Default: the way its glyph points, if that is one of `^v<>↑↓←→`.
    direction: Option<Directions>,
    /// Whether the forced step costs as much as a move. Default: false, it is free.
    #[serde(default)]
    paid: bool,
}

pub(crate) struct Conveyor {
    direction: Direction,
    paid: bool,
}

impl Conveyor {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        match directions(params.direction, setup)?[..] {
            [direction] => Ok(Self { direction, paid: params.paid }),
            _ => Err(Error::new("a conveyor runs in one direction").in_field("direction")),
        }
    }
}

impl CellRule for Conveyor {
    fn enter(&self, _step: &mut Step) -> Outcome {
        if self.paid { Outcome::Slide(self.direction) } else { Outcome::Carry(self.direction) }
    }

    fn properties(&self) -> Properties {
        Properties::SIMPLE - Properties::UNDIRECTED - Properties::MONOTONE
    }

    fn describe(&self) -> Description {
        Description::new(Role::Conveyor).with_arrow(self.direction)
    }
}
