use crate::{Direction, Directions, Error, Movement, Setup};

/// Steps by a list of offsets.
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Params {
    /// The moves that a walker may try. Default: 4.
    directions: Option<Directions>,
    /// Whether walking off one edge leads in at the opposite edge. Default: false.
    #[serde(default)]
    wrap: bool,
    /// What a move costs. Default: 1.
    cost: Option<u32>,
    /// What a move that changes both row and column costs. Default: `cost`.
    diagonal_cost: Option<u32>,
}

pub(crate) struct Walking {
    directions: Vec<Direction>,
    wrap: bool,
    cost: u32,
    diagonal_cost: u32,
}

impl Walking {
    pub(crate) fn new(params: Params, _setup: &mut Setup) -> Result<Self, Error> {
        let directions = params
            .directions
            .map_or(Direction::ORTHOGONAL.to_vec(), |directions| directions.to_vec());
        if directions.is_empty() {
            return Err(Error::new("a walker needs at least one direction").in_field("directions"));
        }
        let cost = params.cost.unwrap_or(1);
        Ok(Self {
            directions,
            wrap: params.wrap,
            cost,
            diagonal_cost: params.diagonal_cost.unwrap_or(cost),
        })
    }
}

impl Movement for Walking {
    fn directions(&self) -> &[Direction] {
        &self.directions
    }

    fn cost(&self, direction: Direction) -> u32 {
        if direction.rows() != 0 && direction.columns() != 0 {
            self.diagonal_cost
        } else {
            self.cost
        }
    }

    fn wraps(&self) -> bool {
        self.wrap
    }
}
