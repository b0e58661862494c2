//! The handler that makes one door or key of several cells.

use crate::{CellRule, Error, Outcome, Properties, Setup, Step, Tile};

/// Goes last in a cell. Once the handlers before it have taken the cell, it takes the cells that
/// belong with it, so that a wide door uses up one key.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// The glyphs whose cells all go together.
    with: Vec<String>,
}

pub(super) struct Linked(Vec<Tile>);

impl Linked {
    pub(super) fn new(params: Params, setup: &mut Setup) -> Result<Self, Error> {
        let tiles: Result<_, Error> = params.with.iter().map(|glyph| setup.tile(glyph)).collect();
        tiles.map(Self).map_err(|error| error.in_field("with"))
    }
}

impl CellRule for Linked {
    fn enter(&self, step: &mut Step) -> Outcome {
        if step.is_floor(step.position()) {
            for &tile in &self.0 {
                for &cell in step.cells_of(tile) {
                    step.clear(cell);
                }
            }
        }
        Outcome::Pass
    }

    fn properties(&self) -> Properties {
        Properties::UNDIRECTED | Properties::KEEPS_KEYS | Properties::KEEPS_COUNTS
    }
}
