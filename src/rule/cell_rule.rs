use super::{Description, Properties, Step};
use crate::model::{Direction, Position};

/// What one kind of cell does.
///
/// A handler is pure: it answers from its own fields and the [`Step`] alone, and whatever it must
/// remember lives in an [`Item`](crate::Item) of the state. Only [`enter`](Self::enter) is required.
///
/// ```
/// use keygrid::{CellRule, Outcome, Step};
///
/// /// Lets the walker through only with empty pockets.
/// struct Scanner;
///
/// impl CellRule for Scanner {
///     fn enter(&self, step: &mut Step) -> Outcome {
///         if step.keys().is_empty() { Outcome::Pass } else { Outcome::Blocked }
///     }
/// }
/// ```
pub trait CellRule: Send + Sync + 'static {
    /// The walker is about to enter this cell. Changes to `step` are undone if it is refused.
    fn enter(&self, step: &mut Step) -> Outcome;

    /// The walker is about to walk out of this cell. Only [`Outcome::Blocked`] and
    /// [`Outcome::Die`] stop that.
    fn leave(&self, _step: &mut Step) -> Outcome {
        Outcome::Pass
    }

    /// What it costs a walker standing here to jump to any other cell of this kind, if it may.
    /// A jump only moves the walker: neither cell is asked.
    fn jump_cost(&self, _step: &Step) -> Option<u32> {
        None
    }

    /// A [`Movement`](crate::Movement) aims one of its own actions at this cell, through
    /// [`Step::act_on`]. No [`Properties`] promise anything about it.
    fn act(&self, _action: &str, _step: &mut Step) -> Outcome {
        Outcome::Blocked
    }

    /// A move has ended and the clock has gone on. This is called once for each cell that held this
    /// kind of cell at the start, if the handler asked for it with
    /// [`Setup::act_after_moves`](crate::Setup::act_after_moves). Only [`Outcome::Die`] has an
    /// effect, and no [`Properties`] promise anything about it.
    fn after_move(&self, _step: &mut Step) -> Outcome {
        Outcome::Pass
    }

    /// Promises that let a faster strategy run. Promising nothing is always correct.
    fn properties(&self) -> Properties {
        Properties::empty()
    }

    /// What this cell is to people: how it is drawn, named and blamed in reports.
    fn describe(&self) -> Description {
        Description::default()
    }
}

/// A handler's answer to a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The step happens.
    Pass,
    /// The step does not happen. [`Step::refuse`] also says why.
    Blocked,
    /// The step happens and ends the game, lost.
    Die,
    /// The step happens and this is a way out: it wins if the goal asks for nothing more.
    Exit,
    /// The walker must step on, at the usual cost of a move, unless that step is refused.
    Slide(Direction),
    /// As [`Slide`](Self::Slide), but the further step is free.
    Carry(Direction),
    /// The walker is sent to a cell for free, and enters it with no direction, unless refused.
    Warp(Position),
}
