//! Makes single moves, and tells which cells they pass over.

use super::stepper::Stepper;
use crate::model::{Fate, Move, Position, State};
use crate::ruleset::Level;

/// Asks every handler, as a [`Walk`](super::Walk) does, but on any state and at any cost. It must
/// be given only moves that the rules offer.
pub(crate) struct Tracer<'a>(Stepper<'a>);

impl<'a> Tracer<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        Self(Stepper::faithful(level))
    }

    /// Makes the move, and returns the cells that it enters, in order. A move that is refused
    /// returns `None` and changes nothing.
    pub(crate) fn play(&mut self, state: &mut State, by: Move) -> Option<&[Position]> {
        self.0.apply(state, by)?;
        Some(&self.0.trail)
    }

    /// As [`Self::play`], but it takes the move back, and also returns how the game would stand.
    pub(crate) fn preview(&mut self, state: &mut State, by: Move) -> Option<(Fate, &[Position])> {
        self.0.apply(state, by)?;
        let fate = state.fate;
        self.0.undo(state);
        Some((fate, &self.0.trail))
    }
}
