//! What one step does: the only place that says how the handlers' answers combine.
//!
//! The handlers of the cell that is left are asked first, and then those of the cell that is
//! entered, each cell's in the order of the rule file. Then:
//!
//! - The first refusal undoes the whole step, and the first death ends it.
//! - The step has one *price*: the move's own cost, or else the last cost that a handler set. Every
//!   extra cost is added to the price, whichever came first.
//! - If any handler is an exit, the step reaches an exit.
//! - If handlers force a further step, the last of them decides which. It is taken unless the exit
//!   has won the game.

use super::{Movement, Outcome, Step};
use crate::model::{Direction, Position, State, Tile};

/// A cell whose handlers take part in a step.
#[derive(Clone, Copy)]
pub(crate) struct Participant {
    pub(crate) position: Position,
    pub(crate) tile: Tile,
    /// Whether to drop the changes that the handlers make to their own cell.
    pub(crate) is_frozen: bool,
}

/// What all the handlers made of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transition {
    /// A refusal, a death or a forced step if there is one; else `Exit` or `Pass`.
    pub(crate) outcome: Outcome,
    /// Whether the step reached an exit, which it can do on the way to a forced step.
    pub(crate) is_exit: bool,
    pub(crate) cost: u32,
}

impl Transition {
    /// A step that costs `cost` and does nothing else.
    #[inline]
    pub(crate) fn plain(cost: u32) -> Self {
        Self { outcome: Outcome::Pass, is_exit: false, cost }
    }
}

impl Outcome {
    /// The direction of the step that this forces, and its cost before the handlers are asked.
    #[inline]
    pub(crate) fn forced_step(self, movement: &dyn Movement) -> Option<(Direction, u32)> {
        match self {
            Self::Slide(direction) => Some((direction, movement.cost(direction))),
            Self::Carry(direction) => Some((direction, 0)),
            _ => None,
        }
    }

    /// Whether no further handler is asked after this answer.
    #[inline]
    pub(super) fn stops(self) -> bool {
        matches!(self, Self::Blocked | Self::Die)
    }
}

impl Step<'_> {
    /// Leaves one cell and enters another. Either is `None` if it has nothing to say.
    ///
    /// `entered` is called only once the walker has got out, since leaving may change that cell.
    /// If the step is refused, the caller must undo the journal.
    #[inline]
    pub(crate) fn cross(
        &mut self,
        left: Option<Participant>,
        entered: impl FnOnce(&State) -> Option<Participant>,
    ) -> Transition {
        let legend = &self.board.legend;
        if let Some(cell) = left {
            self.turn_to(cell);
            let outcome = legend.tile(cell.tile).rule.leave(self);
            if outcome.stops() {
                return self.conclude(outcome);
            }
        }
        let mut outcome = Outcome::Pass;
        if let Some(cell) = entered(self.state) {
            self.turn_to(cell);
            outcome = legend.tile(cell.tile).rule.enter(self);
        }
        self.conclude(outcome)
    }

    /// Asks the handlers that act after every move, until one kills the walker.
    pub(crate) fn ask_after_move(&mut self) -> Outcome {
        let board = self.board;
        for &tile in &board.legend.acting_after_moves {
            for &position in board.first().cells_of(tile) {
                self.turn_to(Participant { position, tile, is_frozen: false });
                self.ends = [Some(tile); 2];
                if board.legend.tile(tile).rule.after_move(self) == Outcome::Die {
                    return Outcome::Die;
                }
            }
        }
        Outcome::Pass
    }

    /// Sums up the step, given the answer of the last handler asked.
    #[inline]
    pub(crate) fn conclude(&mut self, last: Outcome) -> Transition {
        if last.stops() {
            return Transition { outcome: last, is_exit: false, cost: self.cost };
        }
        self.record(last);
        let at_rest = if self.met_exit { Outcome::Exit } else { Outcome::Pass };
        let outcome = self.forced.unwrap_or(at_rest);
        Transition { outcome, is_exit: self.met_exit, cost: self.cost }
    }

    /// Takes note of one handler's answer, before the next handler is asked.
    #[inline]
    pub(super) fn record(&mut self, outcome: Outcome) {
        self.earlier_extra_cost = self.extra_cost;
        match outcome {
            Outcome::Exit => self.met_exit = true,
            Outcome::Slide(_) | Outcome::Carry(_) | Outcome::Warp(_) => self.forced = Some(outcome),
            Outcome::Pass | Outcome::Blocked | Outcome::Die => {}
        }
    }

    #[inline]
    fn turn_to(&mut self, cell: Participant) {
        self.earlier_extra_cost = self.extra_cost;
        self.position = cell.position;
        self.tile = cell.tile;
        self.leaves_cell = cell.is_frozen;
    }
}
