//! The kinds of move, and the part of a move that does not depend on the handlers of its cells.
//!
//! A rule set has one or more *kinds* of move. On a level they give a list of *options*, each of
//! which is one action that a walker may try on any cell.

use std::sync::Arc;

use super::{Board, CellRule, Movement, Number, Outcome, Properties, Step};
use crate::collections::Set;
use crate::model::{Action, Direction, Phase};

pub(crate) struct MoveKind {
    /// Its name in routes, which is written only where an earlier kind of move has the same offset.
    pub(crate) name: &'static str,
    /// Each direction, with the price of a move that way.
    pub(crate) steps: Vec<(Direction, u32)>,
    /// The most cells that one move may cover in a straight line.
    pub(crate) run: Number,
    /// The price of waiting, if this kind can.
    pub(crate) wait: Option<u32>,
    /// Its condition, its cost and its effects, as a handler that each move enters first.
    pub(crate) rule: Option<Arc<dyn CellRule>>,
    /// Those as the rule file writes them, for a summary.
    pub(crate) terms: String,
}

/// How a walker with a heading may turn.
pub(crate) struct Steering {
    pub(crate) movement: Arc<dyn Movement>,
    pub(crate) quarter_turn_cost: Number,
    pub(crate) turns_in_place: bool,
    pub(crate) reverses: bool,
    /// The fewest steps in a straight line before a turn or a win, and the most.
    pub(crate) min_straight: Number,
    pub(crate) max_straight: Option<Number>,
}

pub(crate) struct MoveRules {
    pub(crate) kinds: Vec<MoveKind>,
    /// `None` if no heading is kept.
    pub(crate) steering: Option<Steering>,
    /// Whether only stairs lead from one floor to the next.
    pub(crate) needs_stairs: bool,
}

/// One action that a walker may try on any cell of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveOption {
    pub(crate) action: Action,
    /// The direction of each of its steps, or the one that it turns to.
    pub(crate) direction: Option<Direction>,
    /// How many steps it takes: 0 for a wait or a turn, and more than 1 for a run.
    pub(crate) length: u32,
    /// Its price, unless its kind or a cell sets another.
    pub(crate) cost: u32,
    /// An index of [`MoveRules::kinds`]; `None` for a turn.
    pub(crate) kind: Option<usize>,
}

impl MoveRules {
    /// Whether a move is anything but one step at a price that depends on its direction alone.
    pub(crate) fn has_own_rules(&self) -> bool {
        self.kinds.len() > 1 || self.kinds[0].rule.is_some()
    }

    pub(crate) fn has_runs(&self) -> bool {
        self.kinds.iter().any(|kind| kind.run.constant() != Some(1))
    }

    pub(crate) fn can_wait(&self) -> bool {
        self.kinds.iter().any(|kind| kind.wait.is_some())
    }

    /// What the conditions, costs and effects of all kinds promise, as a handler would.
    pub(crate) fn properties(&self) -> Properties {
        let rules = self.kinds.iter().filter_map(|kind| kind.rule.as_ref());
        rules.fold(Properties::SIMPLE, |shared, rule| shared & rule.properties())
    }

    /// The longest offset of any move on `board`.
    pub(crate) fn longest_offset(&self, board: &Board) -> u64 {
        let mut longest = 0;
        for kind in &self.kinds {
            for (direction, _) in &kind.steps {
                let step = direction.rows().unsigned_abs().max(direction.columns().unsigned_abs());
                longest = longest.max(u64::from(step) * u64::from(run_on(board, kind)));
            }
        }
        longest
    }

    /// The options on `board`, in the order of the rule file.
    pub(super) fn options(&self, board: &Board) -> Vec<MoveOption> {
        let mut options = Vec::new();
        let mut offsets = Set::default();
        for (index, kind) in self.kinds.iter().enumerate() {
            let option = |action, direction, length, cost| MoveOption {
                action,
                direction,
                length,
                cost,
                kind: Some(index),
            };
            for &(direction, cost) in &kind.steps {
                for (length, offset) in runs(board, kind, direction) {
                    let is_first = offsets.insert(offset);
                    let action = if is_first {
                        Action::Go(offset)
                    } else {
                        Action::Named(kind.name, offset)
                    };
                    options.push(option(action, Some(direction), length, cost));
                }
            }
            options.extend(kind.wait.map(|cost| option(Action::Wait, None, 0, cost)));
        }
        if self.steering.as_ref().is_some_and(|steering| steering.turns_in_place) {
            for &(direction, _) in self.kinds[0].steps.iter().filter(|it| it.0.floors() == 0) {
                let action = Action::Turn(direction);
                let direction = Some(direction);
                options.push(MoveOption { action, direction, length: 0, cost: 0, kind: None });
            }
        }
        options
    }
}

/// The longest run of `kind` on `board`. None need be longer than the map.
fn run_on(board: &Board, kind: &MoveKind) -> u32 {
    let map = board.grid.height().max(board.grid.width());
    board.value(kind.run).min(map)
}

/// Each length of a move in `direction`, with its whole offset. A change of floor is never a run.
fn runs(board: &Board, kind: &MoveKind, direction: Direction) -> Vec<(u32, Direction)> {
    if direction.floors() != 0 {
        return Vec::from_iter((board.topology.floors() > 1).then_some((1, direction)));
    }
    let offset = |length: u32| {
        let times = |step: i32| step * length as i32;
        Some((length, Direction::new(times(direction.rows()), times(direction.columns()))?))
    };
    (1..=run_on(board, kind)).map_while(offset).collect()
}

impl Step<'_> {
    /// Begins a move: checks the heading, asks the move's kind, and turns the walker. The cells
    /// have their say afterwards. If the outcome stops the walker, the caller must undo the journal.
    pub(crate) fn set_out(&mut self, option: &MoveOption) -> Outcome {
        let moves = &self.board.legend.moves;
        self.direction = option.direction;
        self.cost = option.cost;
        let mut turn = (self.state.phase, 0);
        if let Some(steering) = &moves.steering
            && let Some(direction) = option.direction.filter(|it| it.floors() == 0)
        {
            match self.steer(steering, direction, option.length) {
                Ok(steered) => turn = steered,
                Err(why) => return self.refuse(|_| why.into()),
            }
        }
        // The kind sees the heading that the walker had before the move.
        if let Some(rule) = option.kind.and_then(|kind| moves.kinds[kind].rule.as_ref()) {
            let outcome = rule.enter(self);
            if outcome.stops() {
                return outcome;
            }
        }
        self.set_phase(turn.0);
        self.add_cost(turn.1);
        self.record(Outcome::Pass);
        Outcome::Pass
    }

    /// The phase after `length` steps in `direction`, and the cost of turning that way.
    fn steer(
        &self,
        steering: &Steering,
        direction: Direction,
        length: u32,
    ) -> Result<(Phase, u32), &'static str> {
        let phase = self.state.phase;
        let min = self.value(steering.min_straight);
        let max = steering.max_straight.map(|max| self.value(max));
        let mut straight = length;
        let mut cost = 0;
        match phase.heading {
            Some(heading) if heading != direction => {
                if direction == heading.reversed() && !steering.reverses {
                    return Err("the walker cannot reverse");
                }
                if (1..min).contains(&phase.straight) {
                    return Err("the walker must go further straight on first");
                }
                let quarters = heading.quarter_turns(direction);
                cost = self.value(steering.quarter_turn_cost).saturating_mul(quarters);
                cost = cost.saturating_add(steering.movement.turn_cost(heading, direction));
            }
            Some(_) if length == 0 => return Err("the walker faces that way already"),
            _ => straight += phase.straight,
        }
        if max.is_some_and(|max| straight > max) {
            return Err("the walker cannot go further straight on");
        }
        let straight = straight.min(max.unwrap_or(min)).min(Phase::MAX_STRAIGHT);
        Ok((Phase { heading: Some(direction), straight, ..phase }, cost))
    }
}
