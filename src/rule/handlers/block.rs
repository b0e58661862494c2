use crate::{CellRule, Description, Error, Names, Outcome, Properties, Role, Setup, Step, Tile};

/// Walking into it pushes it one move on, if that cell is plain floor with no walker on it.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// Glyphs, such as a pit's, that it can also be pushed into. Both then become floor.
    #[serde(default)]
    fills: Names,
    /// Whether it can be pushed off the edge of the map, and is then gone. Default: false.
    #[serde(default)]
    falls_off: bool,
}

pub(crate) struct Block {
    fills: Vec<Tile>,
    falls_off: bool,
}

impl Block {
    pub(crate) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let fills: Result<_, Error> = params.fills.iter().map(|glyph| setup.tile(glyph)).collect();
        Ok(Self {
            fills: fills.map_err(|error| error.in_field("fills"))?,
            falls_off: params.falls_off,
        })
    }
}

impl CellRule for Block {
    fn enter(&self, step: &mut Step) -> Outcome {
        let direction = step.direction();
        match direction.and_then(|direction| step.neighbor(direction)) {
            None if self.falls_off && direction.is_some_and(|it| it.floors() == 0) => {}
            Some(beyond) if step.has_walker(beyond) => {
                return step.refuse(|_| "there is no floor to push it onto".into());
            }
            Some(beyond) if step.is_floor(beyond) => step.set_tile(beyond, step.tile()),
            Some(beyond) if step.tile_at(beyond).is_some_and(|tile| self.fills.contains(&tile)) => {
                step.clear(beyond)
            }
            _ => return step.refuse(|_| "there is no floor to push it onto".into()),
        }
        step.take();
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        let mut properties = Properties::KEEPS_KEYS | Properties::KEEPS_COUNTS | Properties::STEADY;
        properties.set(Properties::PUSHABLE, !self.falls_off);
        properties
    }

    fn describe(&self) -> Description {
        Description::new(Role::Block)
    }
}
