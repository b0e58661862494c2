use crate::{
    CellRule, Description, Direction, Directions, Error, Outcome, Properties, Role, Setup, Step,
};

/// Can be entered only by a move in its direction.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// The way, or ways, in. Default: the way its glyph points, if that is one of `^v<>↑↓←→`.
    direction: Option<Directions>,
    /// Whether it must be left that way too. Default: false.
    #[serde(default)]
    leaving: bool,
}

pub(crate) struct OneWay {
    directions: Vec<Direction>,
    leaving: bool,
}

/// The directions given, or else the one that the glyph points in.
pub(super) fn directions(
    given: Option<Directions>,
    setup: &Setup,
) -> Result<Vec<Direction>, Error> {
    let arrow = ["^↑", "v↓", "<←", ">→"].iter().position(|arrows| arrows.contains(setup.glyph()));
    let directions = given
        .map(|directions| directions.to_vec())
        .or(arrow.map(|index| vec![Direction::ORTHOGONAL[index]]));
    directions.filter(|directions| !directions.is_empty()).ok_or_else(|| {
        Error::new(format!("`{}` is no arrow, so it needs a `direction`", setup.glyph()))
            .in_field("direction")
    })
}

impl OneWay {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        Ok(Self { directions: directions(params.direction, setup)?, leaving: params.leaving })
    }
}

impl CellRule for OneWay {
    fn enter(&self, step: &mut Step) -> Outcome {
        match step.direction() {
            Some(direction) if !self.directions.contains(&direction) => {
                step.refuse(|_| "it does not lead that way".into())
            }
            _ => Outcome::Pass,
        }
    }

    fn leave(&self, step: &mut Step) -> Outcome {
        if self.leaving { self.enter(step) } else { Outcome::Pass }
    }

    fn properties(&self) -> Properties {
        Properties::SIMPLE - Properties::UNDIRECTED
    }

    fn describe(&self) -> Description {
        Description::new(Role::OneWay).with_arrow(self.directions[0])
    }
}
