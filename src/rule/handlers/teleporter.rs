use crate::{
    CellRule, Description, Error, Number, Outcome, Properties, Quantity, Role, Setup, Step, Tile,
};

/// Sends a walker who walks in to the next cell of its glyph in reading order, the last to the first.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// Sends the walker to the first cell of this glyph instead.
    to: Option<String>,
    /// Makes it floor from which the walker may, as a move of this cost, jump to any other cell
    /// of its glyph.
    jump_cost: Option<Quantity>,
}

pub(crate) enum Teleporter {
    ToNext,
    To(Tile),
    Optional(Number),
}

impl Teleporter {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        match (params.to, params.jump_cost) {
            (None, None) => Ok(Self::ToNext),
            (Some(glyph), None) => {
                setup.tile(&glyph).map(Self::To).map_err(|error| error.in_field("to"))
            }
            (None, Some(cost)) => {
                setup.number(&cost).map(Self::Optional).map_err(|error| error.in_field("jump-cost"))
            }
            (Some(_), Some(_)) => {
                Err(Error::new("a teleporter has `to` or `jump-cost`, not both").in_field("to"))
            }
        }
    }
}

impl CellRule for Teleporter {
    fn enter(&self, step: &mut Step) -> Outcome {
        let target = match *self {
            Self::Optional(_) => None,
            // A walker who was just sent here stays, or a pair would bounce it for ever.
            _ if step.direction().is_none() => None,
            Self::To(tile) => step.cells_of(tile).first(),
            Self::ToNext => {
                let (pads, here) = (step.cells_of(step.tile()), step.position());
                pads.get(pads.partition_point(|&pad| pad <= here)).or(pads.first())
            }
        };
        target.map_or(Outcome::Pass, |&target| Outcome::Warp(target))
    }

    fn jump_cost(&self, step: &Step) -> Option<u32> {
        if let Self::Optional(cost) = *self { Some(step.value(cost)) } else { None }
    }

    fn properties(&self) -> Properties {
        match self {
            Self::Optional(_) => Properties::SIMPLE - Properties::UNDIRECTED,
            _ => {
                Properties::STAYS
                    | Properties::KEEPS_KEYS
                    | Properties::KEEPS_COUNTS
                    | Properties::STEADY
            }
        }
    }

    fn describe(&self) -> Description {
        Description::new(Role::Teleporter)
    }
}
