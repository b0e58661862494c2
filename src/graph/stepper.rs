//! The successor function: the only place that says what a move does.

use smallvec::SmallVec;

use super::Handling;
use crate::model::{Action, Direction, Fate, Move, Position, State, Tile};
use crate::rule::{Board, CellRule, Change, Journal, Movement, Outcome, Properties, Step};
use crate::ruleset::{Level, WinPlace};

/// A ride this short is not watched for going round in circles.
const SHORT_RIDE: u64 = 64;

/// One step of a move, with what the handler said should follow.
type Hop = (Outcome, u32);

/// What is known of a step without asking any handler.
pub(super) enum Foresight {
    /// It moves the walker to this cell, and that is all.
    Plain(Position),
    Refused,
    Unknown,
}

/// Applies moves to a state in place, and takes them back.
pub(super) struct Stepper<'a> {
    level: &'a Level,
    board: &'a Board,
    movement: &'a dyn Movement,
    /// By tile number, with whether the tile lets a walker leave unasked. Empty to ask every handler.
    shortcuts: Vec<(Handling, bool)>,
    pub(super) journal: Journal,
    /// Who moved last, and from where.
    walker: usize,
    origin: Position,
    /// The cells that the last move entered: all of them without shortcuts, else the ignored pickups.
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
            journal: Journal::default(),
            walker: 0,
            origin: level.start.walkers[0],
            trail: Vec::new(),
            asked_at: None,
        }
    }

    pub(super) fn with_shortcuts(level: &'a Level, handling: &[Handling]) -> Self {
        let tiles = level.legend().tiles.iter();
        let free = tiles.map(|info| {
            info.as_ref().is_some_and(|info| info.properties.contains(Properties::UNDIRECTED))
        });
        Self { shortcuts: handling.iter().copied().zip(free).collect(), ..Self::faithful(level) }
    }

    /// What `walker` may try, jumps apart.
    pub(super) fn attempts(&self, state: &State, walker: usize) -> SmallVec<[Action; 8]> {
        let directions = self.movement.directions().iter().copied();
        if state.walkers[walker] == Position::OUTSIDE {
            let entries = |direction| {
                self.board
                    .topology
                    .entrances(direction)
                    .map(move |cell| Action::Enter(direction, cell))
            };
            return directions.flat_map(entries).collect();
        }
        directions
            .map(Action::Go)
            .chain(self.movement.actions().iter().map(|&name| Action::Own(name)))
            .collect()
    }

    /// The tile that `walker` may jump from, to any other cell of that tile, and at what cost.
    #[inline]
    pub(super) fn jump(&mut self, state: &mut State, walker: usize) -> Option<(Tile, u32)> {
        let at = state.walkers[walker];
        let tile = self.board.grid.contains(at).then(|| state.tile_at(&self.board.grid, at))?;
        if self.shortcut(tile).1 {
            return None;
        }
        let step = Step::new(self.board, state, &mut self.journal, at, tile);
        Some((tile, self.board.legend.tile(tile).rule.jump_cost(&step)?))
    }

    /// The cells that hold `tile` now.
    pub(super) fn landings(&self, state: &State, tile: Tile) -> Vec<Position> {
        let unchanged = self
            .board
            .cells_of(tile)
            .iter()
            .copied()
            .filter(|&at| state.tile_at(&self.board.grid, at) == tile);
        unchanged
            .chain(state.changed_cells().filter(|&(_, now)| now == tile).map(|(at, _)| at))
            .collect()
    }

    /// Whether steps from `from` can be foreseen: it is left freely, and no plugin judges each step.
    #[inline]
    pub(super) fn can_foresee(&self, state: &State, from: Position) -> bool {
        self.level.goal.plugin.is_none() && self.shortcut(state.tile_at(&self.board.grid, from)).1
    }

    /// What [`Self::apply`] would make of a step onto floor or into a wall, as most steps are.
    #[inline]
    pub(super) fn foresee(&self, state: &State, from: Position, direction: Direction) -> Foresight {
        let Some(to) = self.board.topology.neighbor(from, direction) else {
            return Foresight::Unknown;
        };
        match self.shortcut(state.tile_at(&self.board.grid, to)).0 {
            Handling::Floor if self.level.goal.place != WinPlace::Cell(to) => Foresight::Plain(to),
            Handling::Wall => Foresight::Refused,
            _ => Foresight::Unknown,
        }
    }

    /// Makes a move that [`Self::attempts`] or [`Self::jump`] offers, and returns its cost, a jump's
    /// apart. A refused move changes nothing.
    #[inline]
    pub(super) fn apply(
        &mut self,
        state: &mut State,
        Move { walker, action }: Move,
    ) -> Option<u64> {
        self.journal.changes.clear();
        self.trail.clear();
        (self.walker, self.origin) = (walker, state.walkers[walker]);
        let (outcome, cost) = match action {
            Action::Go(direction) => self.walk(state, direction, self.movement.cost(direction))?,
            Action::Enter(direction, cell) => {
                self.enter(state, cell, Some(direction), self.movement.cost(direction))?
            }
            Action::Own(name) => self.act(state, name)?,
            Action::Jump(cell) => {
                state.walkers[walker] = cell;
                self.trail.extend(self.shortcuts.is_empty().then_some(cell));
                (Outcome::Pass, 0)
            }
        };
        let forced = if outcome == Outcome::Pass { 0 } else { self.ride(state, outcome) };
        if !matches!(self.level.goal.place, WinPlace::Exit | WinPlace::NoWin)
            && state.fate == Fate::Playing
        {
            self.judge(state, false);
        }
        Some(u64::from(cost) + forced)
    }

    /// Takes back the last move.
    #[inline]
    pub(super) fn undo(&mut self, state: &mut State) {
        self.journal.undo(0, state, &self.board.grid);
        state.walkers[self.walker] = self.origin;
    }

    #[inline]
    fn shortcut(&self, tile: Tile) -> (Handling, bool) {
        self.shortcuts.get(tile.index()).copied().unwrap_or((Handling::Asked, false))
    }

    #[inline]
    fn walk(&mut self, state: &mut State, direction: Direction, cost: u32) -> Option<Hop> {
        let (from, logged) = (state.walkers[self.walker], self.journal.changes.len());
        let to = self
            .board
            .grid
            .contains(from)
            .then(|| self.board.topology.neighbor(from, direction))?;
        if to.is_none() && !self.level.topology().has_outside() {
            self.asked_at = None;
            return None;
        }
        let tile = state.tile_at(&self.board.grid, from);
        let (outcome, cost) = match self.shortcut(tile) {
            (_, true) => (Outcome::Pass, cost),
            _ => {
                self.ask(state, (from, tile), Some(direction), cost, |rule, step| rule.leave(step))?
            }
        };
        match to {
            _ if outcome == Outcome::Die => Some((outcome, cost)),
            Some(cell) => self.enter(state, cell, Some(direction), cost).or_else(|| {
                self.journal.undo(logged, state, &self.board.grid);
                None
            }),
            None => {
                state.walkers[self.walker] = Position::OUTSIDE;
                Some((Outcome::Pass, cost))
            }
        }
    }

    #[inline]
    fn enter(
        &mut self,
        state: &mut State,
        cell: Position,
        direction: Option<Direction>,
        cost: u32,
    ) -> Option<Hop> {
        let tile = state.tile_at(&self.board.grid, cell);
        let handling = self.shortcut(tile).0;
        let hop = match handling {
            Handling::Wall => return None,
            Handling::Floor | Handling::Ignored => (Outcome::Pass, cost),
            Handling::Asked | Handling::LeftLying => {
                self.ask(state, (cell, tile), direction, cost, |rule, step| rule.enter(step))?
            }
        };
        if handling == Handling::Ignored || self.shortcuts.is_empty() {
            self.trail.push(cell);
        }
        state.walkers[self.walker] = cell;
        Some(hop)
    }

    /// Calls a handler, and undoes what it did if it refuses.
    #[inline(never)]
    fn ask(
        &mut self,
        state: &mut State,
        (cell, tile): (Position, Tile),
        direction: Option<Direction>,
        cost: u32,
        call: impl FnOnce(&dyn CellRule, &mut Step) -> Outcome,
    ) -> Option<Hop> {
        let (logged, leaves_cell) =
            (self.journal.changes.len(), self.shortcut(tile).0 == Handling::LeftLying);
        self.asked_at = Some(cell);
        let mut step = Step::new(self.board, state, &mut self.journal, cell, tile);
        (step.direction, step.cost, step.leaves_cell) = (direction, cost, leaves_cell);
        let hop = (call(&*self.board.legend.tile(tile).rule, &mut step), step.cost);
        if hop.0 == Outcome::Blocked {
            self.journal.undo(logged, state, &self.board.grid);
            return None;
        }
        Some(hop)
    }

    #[inline(never)]
    fn act(&mut self, state: &mut State, name: &str) -> Option<Hop> {
        let (movement, here) =
            (self.movement, (self.origin, state.tile_at(&self.board.grid, self.origin)));
        let (outcome, cost) =
            self.ask(state, here, None, 1, |_, step| movement.act(name, step)).or_else(|| {
                self.asked_at = None;
                None
            })?;
        if !matches!(outcome, Outcome::Slide(_) | Outcome::Carry(_) | Outcome::Warp(_)) {
            return Some((outcome, cost));
        }
        let first = self.follow(state, outcome);
        if first.is_none() {
            self.undo(state);
        }
        first.map(|(outcome, more)| (outcome, cost.saturating_add(more)))
    }

    /// The step that `outcome` forces, if it forces one and that is not refused.
    fn follow(&mut self, state: &mut State, outcome: Outcome) -> Option<Hop> {
        match outcome {
            Outcome::Slide(direction) => self.walk(state, direction, self.movement.cost(direction)),
            Outcome::Carry(direction) => self.walk(state, direction, 0),
            Outcome::Warp(cell) if self.board.grid.contains(cell) => {
                self.enter(state, cell, None, 0)
            }
            _ => None,
        }
    }

    /// Follows forced steps to their end and returns their cost. A ride with no end is death.
    #[inline(never)]
    fn ride(&mut self, state: &mut State, mut outcome: Outcome) -> u64 {
        // A ride that keeps counting never repeats itself, so length alone must also end it.
        let longest = 8 * self.board.grid.area() as u64 + (1 << 16);
        let (mut total, mut hops, mut milestone) = (0, 0u64, None::<(Outcome, State)>);
        while let Some((next, cost)) = self.follow(state, outcome) {
            (outcome, total, hops) = (next, total + u64::from(cost), hops + 1);
            if hops > longest
                || milestone
                    .as_ref()
                    .is_some_and(|(then, there)| *then == outcome && there == state)
            {
                outcome = Outcome::Die;
            } else if hops >= SHORT_RIDE && hops.is_power_of_two() {
                milestone = Some((outcome, state.clone()));
            }
        }
        match outcome {
            Outcome::Die => self.end(state, Fate::Dead),
            Outcome::Exit => self.judge(state, true),
            _ => {}
        }
        total
    }

    fn judge(&mut self, state: &mut State, at_exit: bool) {
        let (at, grid, objective) =
            (state.walkers[self.walker], &self.board.grid, &self.level.goal);
        let is_asked = objective.plugin.is_some() && grid.contains(at);
        let tile = if is_asked { state.tile_at(grid, at) } else { self.board.legend.floor };
        let mut step = Step::new(self.board, state, &mut self.journal, at, tile);
        step.at_exit = at_exit;
        if objective.is_met(&step) {
            self.end(state, Fate::Won);
        }
    }

    fn end(&mut self, state: &mut State, fate: Fate) {
        self.journal.changes.push(Change::Fate);
        state.fate = fate;
    }
}
