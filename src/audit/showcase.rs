//! A level that holds one cell of every kind, to ask about a rule set as a whole.

use crate::error::Error;
use crate::model::{Cells, Grid, Position};
use crate::ruleset::{Level, Parts, RuleSet, Start};

/// What stands in for each header number.
const SOME_NUMBER: i64 = 3;

pub(crate) fn showcase(rules: &RuleSet) -> Result<Level, Error> {
    let mut cells = Cells::Narrow(Vec::new());
    cells.push(rules.legend().floor);
    for (tile, _) in rules.legend().bound() {
        cells.push(tile);
    }
    let grid = Grid::new(cells.len() as u32, cells);
    let parts = Parts {
        numbers: smallvec::smallvec![SOME_NUMBER; rules.layout().numbers.len()],
        starts: vec![if rules.start() == Start::Outside {
            Position::OUTSIDE
        } else {
            Position::default()
        }],
        goal: rules.goal().asks_for_a_cell().then(|| Position::new(0, grid.width() - 1)),
        ..Parts::default()
    };
    Level::assemble(rules, grid, parts).map_err(|fault| fault.error)
}
