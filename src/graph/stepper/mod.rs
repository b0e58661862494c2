//! The successor function: the only place that says what a move does.
//!
//! A *step* takes a walker from one place to the next; [`Step::cross`] says how the handlers of the
//! two cells combine. A *move* is what the player chooses: one step, a jump or an action of the
//! movement's own, and then every step that the cells force. Those forced steps are its *ride*.
//! Kinds of move, headings and time make a move into a *turn*, which the module `turn` adds.

mod turn;

use smallvec::SmallVec;

use super::Handling;
use crate::model::{Action, Direction, Fate, Move, Position, State, Tile};
use crate::rule::{
    Board, Change, Journal, Movement, Outcome, Participant, Properties, Step, Transition,
};
use crate::ruleset::{Level, Mechanics, WinPlace};

/// A ride this short is not watched for going round in circles.
const SHORT_RIDE: u64 = 64;

/// The mechanics under which a step onto floor changes nothing but the walker's place.
const PREDICTABLE: Mechanics = Mechanics::WALKING
    .union(Mechanics::ANY_ANSWER)
    .union(Mechanics::OWN_ACTIONS)
    .union(Mechanics::GOAL_OUTSIDE)
    .union(Mechanics::FLOORS)
    .union(Mechanics::GOAL_BLOCKS);

/// The mechanics under which a move is no more than its steps.
const WITHOUT_TURNS: Mechanics = PREDICTABLE.union(Mechanics::PLUGIN_GOAL);

/// What is known of a step without asking any handler.
pub(super) enum Prediction {
    /// It moves the walker to this cell, and that is all.
    Plain(Position),
    Refused,
    Unknown,
}

/// What a search may assume of a tile without asking its handler.
#[derive(Clone, Copy)]
struct Shortcut {
    entering: Handling,
    is_left_freely: bool,
}

/// Applies moves to a state in place, and takes them back.
pub(super) struct Stepper<'a> {
    level: &'a Level,
    board: &'a Board,
    movement: &'a dyn Movement,
    /// By tile number. It is empty if every handler is to be asked.
    shortcuts: Vec<Shortcut>,
    is_predictable: bool,
    pub(super) has_turns: bool,
    /// Whether the last move ended on an exit.
    is_at_exit: bool,
    pub(super) journal: Journal,
    /// Who moved last, and from where.
    walker: usize,
    origin: Position,
    /// The cells that the last move entered. With shortcuts, only those of ignored pickups.
    pub(super) trail: Vec<Position>,
    /// The cell whose handler was asked last.
    pub(super) asked_at: Option<Position>,
}

impl<'a> Stepper<'a> {
    /// A stepper that trusts no promise and leaves nothing out.
    pub(super) fn faithful(level: &'a Level) -> Self {
        Self {
            level,
            board: &level.board,
            movement: level.movement(),
            shortcuts: Vec::new(),
            is_predictable: false,
            has_turns: !level.uses_only(WITHOUT_TURNS),
            is_at_exit: false,
            journal: Journal::default(),
            walker: 0,
            origin: level.start.walkers[0],
            trail: Vec::new(),
            asked_at: None,
        }
    }

    /// A stepper that treats each tile as `handling` says, by tile number.
    pub(super) fn with_shortcuts(level: &'a Level, handling: &[Handling]) -> Self {
        let mut stepper = Self::faithful(level);
        stepper.is_predictable = level.uses_only(PREDICTABLE);
        for (&entering, info) in handling.iter().zip(&level.legend().tiles) {
            let is_left_freely =
                info.as_ref().is_some_and(|info| info.properties.contains(Properties::UNDIRECTED));
            stepper.shortcuts.push(Shortcut { entering, is_left_freely });
        }
        stepper
    }

    /// What `walker` may try, jumps apart.
    pub(super) fn attempts(&self, state: &State, walker: usize) -> SmallVec<[Action; 8]> {
        if state.walkers[walker] != Position::OUTSIDE {
            return self.attempts_on_the_map();
        }
        let mut entries = SmallVec::new();
        self.board.topology.for_each_step(Position::OUTSIDE, |entry, _| entries.push(entry));
        entries.extend(self.board.legend.moves.can_wait().then_some(Action::Wait));
        entries.extend((!self.level.goal.stops).then_some(Action::Stop));
        entries
    }

    /// What a walker may try on any cell, jumps apart.
    pub(super) fn attempts_on_the_map(&self) -> SmallVec<[Action; 8]> {
        let mut actions: SmallVec<_> = self.board.moves().iter().map(|it| it.action).collect();
        actions.extend(self.movement.actions().iter().copied().map(Action::Own));
        actions.extend((!self.level.goal.stops).then_some(Action::Stop));
        actions
    }

    /// The tile that `walker` may jump from, to any other cell of that tile, and at what cost.
    #[inline]
    pub(super) fn jump(&mut self, state: &mut State, walker: usize) -> Option<(Tile, u32)> {
        let at = state.walkers[walker];
        if at == Position::OUTSIDE {
            return None;
        }
        let tile = state.tile_at(&self.board.grid, at);
        if self.shortcut(tile).is_left_freely {
            return None;
        }
        let step = Step::new(self.board, state, &mut self.journal, at, tile);
        Some((tile, self.board.legend.tile(tile).rule.jump_cost(&step)?))
    }

    /// The cells that hold `tile` now.
    pub(super) fn landings(&self, state: &State, tile: Tile) -> Vec<Position> {
        let mut cells = self.board.cells_of(tile).to_vec();
        cells.retain(|&at| state.tile_at(&self.board.grid, at) == tile);
        cells.extend(state.changed_cells().filter(|&(_, now)| now == tile).map(|(at, _)| at));
        cells
    }

    /// Whether [`Self::predict`] holds for steps from the cell `from`.
    #[inline]
    pub(super) fn can_predict(&self, state: &State, from: Position) -> bool {
        self.is_predictable && self.shortcut(state.tile_at(&self.board.grid, from)).is_left_freely
    }

    /// What [`Self::apply`] would make of a step onto floor or into a wall, as most steps are.
    #[inline]
    pub(super) fn predict(
        &self,
        state: &State,
        from: Position,
        direction: Direction,
    ) -> Prediction {
        let Some(to) = self.board.topology.neighbor(from, direction) else {
            return Prediction::Unknown;
        };
        match self.shortcut(state.tile_at(&self.board.grid, to)).entering {
            Handling::Floor if self.level.goal.place != WinPlace::Cell(to) => Prediction::Plain(to),
            Handling::Wall => Prediction::Refused,
            _ => Prediction::Unknown,
        }
    }

    /// Makes a move that [`Self::attempts`] or [`Self::jump`] offers. It returns the cost, which
    /// for a jump leaves out the jump's own. A refused move changes nothing.
    #[inline]
    pub(super) fn apply(&mut self, state: &mut State, next: Move) -> Option<u64> {
        self.journal.changes.clear();
        self.trail.clear();
        self.walker = next.walker;
        self.origin = state.walkers[next.walker];
        if self.has_turns {
            return self.take_turn(state, next.action);
        }
        let first = match next.action {
            Action::Go(direction) => self.walk(state, direction, self.movement.cost(direction))?,
            Action::Enter(direction, cell) => {
                self.step(state, None, cell, Some(direction), self.movement.cost(direction))?
            }
            Action::Own(name) => self.act(state, name)?,
            Action::Jump(cell) => self.land(state, cell),
            Action::Named(..) | Action::Wait | Action::Turn(_) | Action::Stop => return None,
        };
        let ride_cost = if first.outcome == Outcome::Pass { 0 } else { self.ride(state, first) };
        self.judge_at_rest(state);
        Some(u64::from(first.cost) + ride_cost)
    }

    #[inline]
    fn judge_at_rest(&mut self, state: &mut State) {
        let goal = &self.level.goal;
        let can_win_at_rest = goal.stops && !matches!(goal.place, WinPlace::Exit | WinPlace::NoWin);
        if can_win_at_rest && state.fate == Fate::Playing {
            self.judge(state, false);
        }
    }

    /// The end of a jump, of which neither cell is asked.
    fn land(&mut self, state: &mut State, cell: Position) -> Transition {
        self.arrive(state, cell, Handling::Asked);
        Transition::plain(0)
    }

    /// Takes back the last move.
    #[inline]
    pub(super) fn undo(&mut self, state: &mut State) {
        self.journal.undo(0, state, &self.board.grid);
        state.walkers[self.walker] = self.origin;
    }

    #[inline]
    fn shortcut(&self, tile: Tile) -> Shortcut {
        let none = Shortcut { entering: Handling::Asked, is_left_freely: false };
        self.shortcuts.get(tile.index()).copied().unwrap_or(none)
    }

    /// A step from where the walker stands, unless it is refused.
    #[inline]
    fn walk(&mut self, state: &mut State, direction: Direction, cost: u32) -> Option<Transition> {
        let from = state.walkers[self.walker];
        if from == Position::OUTSIDE {
            return None;
        }
        let Some(to) = self.board.topology.step(from, direction) else {
            return self.walk_off_the_map(state, direction, cost);
        };
        let is_free = self.shortcut(state.tile_at(&self.board.grid, from)).is_left_freely;
        self.step(state, (!is_free).then_some(from), to, Some(direction), cost)
    }

    /// A map with a closed border can be left only by a step that wins.
    #[inline]
    fn walk_off_the_map(
        &mut self,
        state: &mut State,
        direction: Direction,
        cost: u32,
    ) -> Option<Transition> {
        self.asked_at = None;
        let from = state.walkers[self.walker];
        if !self.level.goal.is_outside || !self.board.topology.leads_out(from, direction) {
            return None;
        }
        let logged = self.journal.changes.len();
        let step = self.step(state, Some(from), Position::OUTSIDE, Some(direction), cost)?;
        if step.outcome == Outcome::Die || self.level.goal.has_required_items(&state.inventory) {
            return Some(step);
        }
        self.journal.undo(logged, state, &self.board.grid);
        state.walkers[self.walker] = from;
        self.asked_at = None;
        None
    }

    /// A step to `to`, unless it is refused. `from` is the cell left, if its handler has a say.
    #[inline]
    fn step(
        &mut self,
        state: &mut State,
        from: Option<Position>,
        to: Position,
        direction: Option<Direction>,
        cost: u32,
    ) -> Option<Transition> {
        if self.has_turns && self.is_blocked_by_a_thing(state, to) {
            return None;
        }
        if from.is_none() {
            match self.handling_at(state, to) {
                Handling::Wall => return None,
                handling @ (Handling::Floor | Handling::Ignored) => {
                    self.arrive(state, to, handling);
                    return Some(Transition::plain(cost));
                }
                Handling::Asked | Handling::LeftLying => {}
            }
        }
        self.ask(state, from, to, direction, cost)
    }

    /// As [`Self::step`], by asking the handlers.
    #[inline(never)]
    fn ask(
        &mut self,
        state: &mut State,
        from: Option<Position>,
        to: Position,
        direction: Option<Direction>,
        cost: u32,
    ) -> Option<Transition> {
        let mut journal = std::mem::take(&mut self.journal);
        let logged = journal.changes.len();
        let left = from.map(|cell| self.participant(state, cell));
        // This stays `None` if the walker does not get out of its cell.
        let mut entering = None;
        let ends = self.board.legend.reads_both_cells.then(|| self.ends(state, to));
        let mut step = Step::new(self.board, state, &mut journal, to, self.board.legend.floor);
        step.direction = direction;
        step.cost = cost;
        step.ends = ends.unwrap_or_default();
        let transition = step.cross(left, |state| {
            let handling = *entering.insert(self.handling_at(state, to));
            let is_asked = !matches!(handling, Handling::Floor | Handling::Ignored);
            is_asked.then(|| self.participant(state, to))
        });
        self.asked_at = Some(step.position);
        self.journal = journal;
        if transition.outcome == Outcome::Blocked {
            self.journal.undo(logged, state, &self.board.grid);
            return None;
        }
        if let Some(handling) = entering {
            self.arrive(state, to, handling);
        }
        Some(transition)
    }

    /// The tiles of the walker's place and of `to`.
    fn ends(&self, state: &State, to: Position) -> [Option<Tile>; 2] {
        let tile = |at| (at != Position::OUTSIDE).then(|| state.tile_at(&self.board.grid, at));
        [state.walkers[self.walker], to].map(tile)
    }

    /// How to treat a step onto `place`. The outside is like floor.
    #[inline]
    fn handling_at(&self, state: &State, place: Position) -> Handling {
        if place == Position::OUTSIDE {
            return Handling::Floor;
        }
        self.shortcut(state.tile_at(&self.board.grid, place)).entering
    }

    #[inline]
    fn participant(&self, state: &State, position: Position) -> Participant {
        let tile = state.tile_at(&self.board.grid, position);
        let is_frozen = self.shortcut(tile).entering == Handling::LeftLying;
        Participant { position, tile, is_frozen }
    }

    #[inline]
    fn arrive(&mut self, state: &mut State, place: Position, handling: Handling) {
        state.walkers[self.walker] = place;
        let is_recorded = handling == Handling::Ignored || self.shortcuts.is_empty();
        if is_recorded && place != Position::OUTSIDE {
            self.trail.push(place);
        }
    }

    /// One of the movement's own actions. If it forces a step, it stands or falls with that step.
    #[inline(never)]
    fn act(&mut self, state: &mut State, name: &str) -> Option<Transition> {
        let tile = state.tile_at(&self.board.grid, self.origin);
        let mut step = Step::new(self.board, state, &mut self.journal, self.origin, tile);
        step.cost = 1;
        let outcome = self.movement.act(name, &mut step);
        let action = step.conclude(outcome);
        self.asked_at = None;
        let whole = match action.outcome {
            Outcome::Blocked => None,
            Outcome::Slide(_) | Outcome::Carry(_) | Outcome::Warp(_) => self
                .follow(state, action.outcome)
                .map(|first| Transition { cost: action.cost.saturating_add(first.cost), ..first }),
            _ => Some(action),
        };
        if whole.is_none() {
            self.undo(state);
        }
        whole
    }

    /// The step that `outcome` forces, if it forces one and that is not refused.
    fn follow(&mut self, state: &mut State, outcome: Outcome) -> Option<Transition> {
        if let Outcome::Warp(cell) = outcome {
            let is_on_the_map = self.board.grid.contains(cell);
            return if is_on_the_map { self.step(state, None, cell, None, 0) } else { None };
        }
        let (direction, cost) = outcome.forced_step(self.movement)?;
        self.walk(state, direction, cost)
    }

    /// Follows the steps that `last` forces, and returns their cost. A ride with no end is death.
    #[inline(never)]
    fn ride(&mut self, state: &mut State, mut last: Transition) -> u64 {
        // A ride that keeps counting never repeats itself, so its length alone must also end it.
        let longest = 8 * self.board.grid.area() as u64 + (1 << 16);
        // Brent's cycle detection: each state is compared with that of the last power of two.
        let mut checkpoint: Option<(Outcome, State)> = None;
        let mut cost = 0;
        for length in 1u64.. {
            if last.outcome == Outcome::Die {
                self.end(state, Fate::Dead);
                break;
            }
            if last.is_exit && self.level.goal.heeds_exits() {
                // The goal sees the time as it will be once the turn is over.
                let time = state.phase.time;
                state.phase.time = self.board.clock.next(time);
                self.judge(state, true);
                state.phase.time = time;
                if state.fate == Fate::Won {
                    break;
                }
            }
            let passed = state.walkers[self.walker];
            let Some(next) = self.follow(state, last.outcome) else {
                self.is_at_exit = last.is_exit;
                break;
            };
            last = next;
            cost += u64::from(next.cost);
            let has_come_round = checkpoint
                .as_ref()
                .is_some_and(|(outcome, earlier)| *outcome == last.outcome && earlier == state);
            if length > longest || has_come_round || self.is_deadly_in_passing(state, passed) {
                last.outcome = Outcome::Die;
            } else if length >= SHORT_RIDE && length.is_power_of_two() {
                checkpoint = Some((last.outcome, state.clone()));
            }
        }
        cost
    }

    /// Ends the game as won if the goal is met.
    fn judge(&mut self, state: &mut State, at_exit: bool) {
        let at = state.walkers[self.walker];
        let goal = &self.level.goal;
        // Only a plugin or an expression can look at the tile, and finding it takes time.
        let tile = if (goal.plugin.is_some() || goal.condition.is_some()) && at != Position::OUTSIDE
        {
            state.tile_at(&self.board.grid, at)
        } else {
            self.board.legend.floor
        };
        let mut step = Step::new(self.board, state, &mut self.journal, at, tile);
        step.at_exit = at_exit;
        if goal.is_met(&step) {
            self.end(state, Fate::Won);
        }
    }

    fn end(&mut self, state: &mut State, fate: Fate) {
        self.journal.changes.push(Change::Fate);
        state.fate = fate;
    }
}
