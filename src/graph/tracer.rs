use super::stepper::Stepper;
use crate::model::{Move, Position, State};
use crate::ruleset::Level;

/// Tells which cells a move passes over, which an edge of the state graph does not keep.
pub(crate) struct Tracer<'a>(Stepper<'a>);

impl<'a> Tracer<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        Self(Stepper::faithful(level))
    }

    /// The cells that `by` enters from `state`, in order. It must be a move that the rules offer.
    pub(crate) fn trail(&mut self, state: &mut State, by: Move) -> &[Position] {
        if self.0.apply(state, by).is_some() {
            self.0.undo(state);
        }
        &self.0.trail
    }
}
