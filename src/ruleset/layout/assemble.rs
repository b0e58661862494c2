//! A case becomes a level.

use super::{Case, tiles};
use crate::error::Error;
use crate::model::Position;
use crate::rule::Board;
use crate::ruleset::assembly::walkers;
use crate::ruleset::{AssembleError, Level, Parts, RuleSet};

/// An error of the whole map, which blames no cell.
impl From<Error> for AssembleError {
    fn from(error: Error) -> Self {
        Self { error, cell: Position::default(), row: Vec::new() }
    }
}

impl Case {
    pub(crate) fn into_level(mut self, rules: &RuleSet) -> Result<Level, AssembleError> {
        let layout = rules.layout();
        let floor_height = self.floor_height();
        let mut warnings = Vec::new();
        for (rewrite, number) in layout.rewrites.iter().zip(1..) {
            if !rewrite.apply(&mut self.grid, floor_height) {
                warnings
                    .push(format!("rewrite {number} of the rule set matches nothing on this map"));
            }
        }
        let [start, goal] = self.ends;
        let mut parts = Parts {
            numbers: self.numbers.clone(),
            held: self.keys.iter().map(|&key| (key, 1)).collect(),
            starts: Vec::from_iter(start),
            goal,
            floors: self.floors,
            heading: self.headings[0],
            goal_heading: self.headings[1],
            ..Parts::default()
        };
        // A list may put something on the start, whose glyph could then no longer be found.
        if start.is_none() && !layout.lists.is_empty() {
            let mut board =
                Board::new(rules.0.legend.clone(), self.grid.clone(), parts.numbers.clone());
            board.prepare(self.floors)?;
            parts.starts = walkers(rules, &board)?.to_vec();
        }
        let own_rules = tiles::define(&mut self, rules)?;
        if let Some(own_rules) = &own_rules {
            // Further tiles can change how items are numbered.
            for (key, _) in &mut parts.held {
                *key = own_rules.item(&rules.legend().item(*key).name).unwrap_or(*key);
            }
        }
        let mut level = Level::assemble(own_rules.as_ref().unwrap_or(rules), self.grid, parts)?;
        for warning in warnings {
            level.warn(warning);
        }
        Ok(level)
    }
}
