//! A log of changes to a state, so that a step can be tried in place and taken back.

use crate::model::{Fate, Grid, Item, Phase, Position, State, Tile};

/// One change, with the value from before it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Item(Item, u32),
    Cell(Position, Tile),
    Phase(Phase),
    Fate,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    pub(crate) changes: Vec<Change>,
    /// Whether to word refusals, which searches have no use for.
    pub(crate) explains: bool,
    pub(crate) refusal: Option<String>,
}

impl Journal {
    /// Takes back every change but the first `kept`.
    #[inline]
    pub(crate) fn undo(&mut self, kept: usize, state: &mut State, grid: &Grid) {
        while self.changes.len() > kept {
            match self.changes.pop() {
                Some(Change::Item(item, count)) => state.inventory.set(item, count),
                Some(Change::Cell(position, tile)) => state.set_tile(grid, position, tile),
                Some(Change::Phase(phase)) => state.phase = phase,
                Some(Change::Fate) | None => state.fate = Fate::Playing,
            }
        }
    }
}
