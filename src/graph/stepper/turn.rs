//! One turn, in order:
//!
//! 1. The kind of move checks its condition and has its effects, and the walker turns.
//! 2. The walker takes the steps of the move, and then those of its ride.
//! 3. The clock goes on by one, the things of the schedule move, and the handlers that asked for it
//!    act. A walker whom any of those kills has not won, even on an exit.
//! 4. The goal is judged.

use super::Stepper;
use crate::model::{Action, Fate, Phase, Position, State};
use crate::rule::{MoveOption, Outcome, Step, Transition};

impl Stepper<'_> {
    /// [`Self::apply`] on a level that has turns.
    #[inline(never)]
    pub(super) fn take_turn(&mut self, state: &mut State, action: Action) -> Option<u64> {
        self.asked_at = None;
        self.is_at_exit =
            matches!(action, Action::Wait | Action::Turn(_)) && state.phase.is_at_exit;
        let first = match action {
            Action::Stop => {
                self.judge(state, state.phase.is_at_exit);
                return (state.fate == Fate::Won).then_some(0);
            }
            Action::Own(name) => self.act(state, name),
            Action::Jump(cell) => Some(self.land(state, cell)),
            _ => self.make(state, action),
        };
        let Some(first) = first else {
            self.undo(state);
            return None;
        };
        let ride_cost = if first.outcome == Outcome::Pass { 0 } else { self.ride(state, first) };
        // A jump passes between no two cells, so it swaps with nothing.
        let origin =
            if matches!(action, Action::Jump(_)) { Position::OUTSIDE } else { self.origin };
        let later_cost = if state.fate == Fate::Dead { 0 } else { self.end_turn(state, origin) };
        self.judge_at_rest(state);
        // A map with a closed border can be left only by a move that ends the game.
        let has_left = state.walkers[self.walker] == Position::OUTSIDE;
        if has_left && state.fate == Fate::Playing && !self.board.topology.has_outside() {
            self.undo(state);
            return None;
        }
        Some(u64::from(first.cost) + ride_cost + later_cost)
    }

    /// The steps of one of the level's options, up to its ride.
    fn make(&mut self, state: &mut State, action: Action) -> Option<Transition> {
        let board = self.board;
        let option = board.moves().iter().find(|option| match action {
            Action::Enter(direction, _) => {
                option.direction == Some(direction) && option.length == 1
            }
            _ => option.action == action,
        })?;
        let to = match (action, option.direction) {
            (Action::Enter(_, cell), _) => cell,
            (_, Some(direction)) if option.length > 0 => {
                board.topology.neighbor(self.origin, direction).unwrap_or(Position::OUTSIDE)
            }
            _ => self.origin,
        };

        let ends = self.ends(state, to);
        let mut step = Step::new(board, state, &mut self.journal, self.origin, board.legend.floor);
        step.ends = ends;
        if step.set_out(option) != Outcome::Pass {
            return None;
        }
        // A cell may replace the price, but not what comes on top of it.
        let extra_cost = step.extra_cost;
        let price = step.cost - extra_cost;
        let mut first = match action {
            _ if option.length == 0 => Transition::plain(price),
            Action::Enter(direction, cell) => {
                self.step(state, None, cell, Some(direction), price)?
            }
            _ => self.run(state, option, price)?,
        };
        first.cost = first.cost.saturating_add(extra_cost);
        Some(first)
    }

    /// The steps of `option`, in a straight line. It is refused if the walker cannot pass over
    /// every cell but the last.
    fn run(&mut self, state: &mut State, option: &MoveOption, price: u32) -> Option<Transition> {
        let direction = option.direction?;
        let mut last = self.walk(state, direction, price)?;
        for _ in 1..option.length {
            let passes = matches!(last.outcome, Outcome::Pass | Outcome::Exit);
            if !passes || self.is_deadly_in_passing(state, state.walkers[self.walker]) {
                self.asked_at =
                    Some(state.walkers[self.walker]).filter(|&it| it != Position::OUTSIDE);
                return None;
            }
            let next = self.walk(state, direction, 0)?;
            last = Transition { cost: last.cost.saturating_add(next.cost), ..next };
        }
        Some(last)
    }

    /// Lets the rest of the level have its turn, and returns what that costs.
    fn end_turn(&mut self, state: &mut State, origin: Position) -> u64 {
        let board = self.board;
        let is_caught = board.schedule.as_ref().is_some_and(|schedule| {
            state.walkers.iter().enumerate().any(|(walker, &at)| {
                let from = if walker == self.walker { origin } else { at };
                schedule.kills(state.phase.time, from, at)
            })
        });
        let mut step = Step::new(board, state, &mut self.journal, origin, board.legend.floor);
        step.origin = Some(origin).filter(|&origin| origin != Position::OUTSIDE);
        step.set_phase(Phase {
            time: board.clock.next(step.state.phase.time),
            is_at_exit: self.is_at_exit && !self.level.goal.stops,
            ..step.state.phase
        });
        let is_killed = is_caught || step.ask_after_move() == Outcome::Die;
        let cost = step.cost;
        if is_killed {
            self.end(state, Fate::Dead);
        }
        cost.into()
    }

    pub(super) fn is_blocked_by_a_thing(&mut self, state: &State, cell: Position) -> bool {
        let schedule = self.board.schedule.as_ref();
        let is_blocked = schedule.is_some_and(|it| it.blocks(state.phase.time, cell));
        if is_blocked && self.journal.explains {
            let cell = self.level.describe_position(cell);
            self.asked_at = None;
            self.journal.refusal = Some(format!("something is in the way at {cell} just now"));
        }
        is_blocked
    }

    /// Whether a thing kills a walker who passes over `cell` in the middle of a move.
    pub(super) fn is_deadly_in_passing(&self, state: &State, cell: Position) -> bool {
        self.board.schedule.as_ref().is_some_and(|it| it.is_deadly(state.phase.time, cell))
    }
}
