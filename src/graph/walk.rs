//! Playing a level move by move, through the handlers alone.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::stepper::Stepper;
use crate::model::{Action, Direction, Fate, Move, Position, State, Tile};
use crate::rule::{Change, Journal, Outcome, Participant, Step};
use crate::ruleset::Level;
use crate::words::counted;

/// A game in progress. It trusts no declared property, so it is the judge of every route.
///
/// Clone it to remember a moment.
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    level: LevelHandle<'a>,
    state: State,
    cost: u64,
}

/// A level that is borrowed or owned. Either is cheap to clone.
#[derive(Clone, Debug)]
enum LevelHandle<'a> {
    Borrowed(&'a Level),
    Owned(Arc<Level>),
}

impl Deref for LevelHandle<'_> {
    type Target = Level;

    fn deref(&self) -> &Level {
        match self {
            Self::Borrowed(level) => level,
            Self::Owned(level) => level,
        }
    }
}

/// Why a move cannot be made. `Display` gives the reason.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Refusal {
    /// In words, such as "the door `A` at row 2, column 5: needs `a`".
    pub reason: String,
    /// The cell that refused, if one did.
    pub cell: Option<Position>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Refusal {}

fn refuse<T>(reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { reason: reason.into(), cell: None })
}

impl<'a> Walk<'a> {
    /// A game at the level's start.
    pub fn new(level: &'a Level) -> Self {
        Self {
            level: LevelHandle::Borrowed(level),
            state: level.start.clone(),
            cost: level.start_cost,
        }
    }

    /// A game at the level's start that owns or shares its level, and so borrows nothing.
    pub fn owning(level: impl Into<Arc<Level>>) -> Self {
        let level: Arc<Level> = level.into();
        Self {
            state: level.start.clone(),
            cost: level.start_cost,
            level: LevelHandle::Owned(level),
        }
    }

    /// The level that is being played.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The state now.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// What the moves so far have cost: their sum, or the highest if the goal's answer is that.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Makes a move, and returns the cells that it entered: several if it was carried on.
    ///
    /// # Errors
    /// If the move is refused. Nothing has changed then.
    pub fn step(&mut self, next: impl Into<Move>) -> Result<Vec<Position>, Refusal> {
        Ok(self.step_noting_changes(next.into())?.0)
    }

    /// As [`Self::step`], and returns the cells that were written to as well.
    pub(crate) fn step_noting_changes(
        &mut self,
        next: Move,
    ) -> Result<(Vec<Position>, impl Iterator<Item = Position> + use<>), Refusal> {
        let level = self.level.clone();
        let mut stepper = Stepper::faithful(&level);
        stepper.journal.explains = true;
        let fare = self.offer(&mut stepper, next)?;
        let Some(cost) = stepper.apply(&mut self.state, next) else {
            return Err(self.explain(stepper, next));
        };
        let total = self.level.goal.measure.combine(self.cost, fare + cost);
        if let Some(limit) = self.level.whole_limit().filter(|&limit| total > limit) {
            stepper.undo(&mut self.state);
            return refuse(format!("it would pass the limit of {}", counted(limit, "move")));
        }
        self.cost = total;
        let cell = |change| if let Change::Cell(at, _) = change { Some(at) } else { None };
        Ok((stepper.trail, stepper.journal.changes.into_iter().filter_map(cell)))
    }

    /// Lets a plugin look at the state, which is not copied.
    pub(crate) fn view<T>(&mut self, look: impl FnOnce(&Step) -> T) -> T {
        self.level.view_in_place(&mut self.state, look)
    }

    /// Whether `tile` at `cell` would now let in a walker who comes in `direction`, alive and with
    /// the inventory unchanged.
    pub(crate) fn is_free_to_enter(
        &mut self,
        cell: Position,
        tile: Tile,
        direction: Direction,
    ) -> bool {
        let mut journal = Journal::default();
        let mut step = Step::new(&self.level.board, &mut self.state, &mut journal, cell, tile);
        step.direction = Some(direction);
        let entered = Participant { position: cell, tile, is_frozen: true };
        let outcome = step.cross(None, |_| Some(entered)).outcome;
        let changes_items = journal.changes.iter().any(|change| matches!(change, Change::Item(..)));
        journal.undo(0, &mut self.state, self.level.grid());
        !changes_items && !matches!(outcome, Outcome::Blocked | Outcome::Die)
    }

    /// Every move that would not be refused now, deadly ones included.
    #[must_use]
    pub fn moves(&self) -> Vec<Move> {
        let (mut stepper, mut trial, mut moves) =
            (Stepper::faithful(&self.level), self.clone(), Vec::new());
        for walker in 0..self.state.walkers.len() {
            let landings = stepper
                .jump(&mut trial.state, walker)
                .map(|(tile, _)| stepper.landings(&self.state, tile));
            for action in stepper
                .attempts(&self.state, walker)
                .into_iter()
                .chain(landings.into_iter().flatten().map(Action::Jump))
            {
                if trial.step(Move::new(walker, action)).is_ok() {
                    moves.push(Move::new(walker, action));
                    trial.clone_from(self);
                }
            }
        }
        moves
    }

    /// The rest of this game as a level of its own, to solve or check from here.
    #[must_use]
    pub fn remainder(&self) -> Level {
        self.level.resumed(&self.state, self.cost)
    }

    /// Checks that the rules offer `next` at all, and returns the cost of a jump.
    fn offer(
        &mut self,
        stepper: &mut Stepper,
        Move { walker, action }: Move,
    ) -> Result<u64, Refusal> {
        let (grid, movement) = (self.level.grid(), self.level.movement());
        let Some(&from) = self.state.walkers.get(walker) else {
            return refuse(format!(
                "the level has only {}",
                counted(self.state.walkers.len(), "walker")
            ));
        };
        let is_an_option = self.level.board.moves().iter().any(|option| option.action == action);
        let no_move = |direction: Direction| {
            refuse(format!("these rules have no move {}", direction.in_words()))
        };
        match action {
            _ if self.state.fate == Fate::Won => refuse("the game is already won"),
            _ if self.state.fate == Fate::Dead => refuse("the walker is dead"),
            Action::Go(direction) if !is_an_option => no_move(direction),
            Action::Enter(direction, _)
                if !self.level.topology().directions().contains(&direction) =>
            {
                no_move(direction)
            }
            Action::Named(..) | Action::Wait | Action::Turn(_) if !is_an_option => {
                refuse(format!("these rules have no move `{action}`"))
            }
            Action::Stop if self.level.goal.stops => {
                refuse("under these rules the walk ends by itself")
            }
            Action::Own(name) if !movement.actions().contains(&name) => {
                refuse(format!("these rules have no action `{name}`"))
            }
            Action::Enter(..) if from != Position::OUTSIDE => refuse("the walker is not outside"),
            Action::Enter(direction, cell)
                if !self.level.topology().is_entrance(cell, direction) =>
            {
                refuse(format!(
                    "{cell} cannot be entered from outside by moving {}",
                    direction.in_words()
                ))
            }
            Action::Enter(..) | Action::Wait | Action::Stop => Ok(0),
            _ if from == Position::OUTSIDE => {
                refuse("the walker is outside, and must enter by a move such as `R[3,1]`")
            }
            Action::Jump(cell) => match stepper.jump(&mut self.state, walker) {
                None => refuse(format!("{} offers no jump", self.level.describe_position(from))),
                Some((tile, cost))
                    if cell != from
                        && grid.contains(cell)
                        && self.state.tile_at(grid, cell) == tile =>
                {
                    Ok(cost.into())
                }
                Some((tile, _)) => refuse(format!(
                    "{cell} is not another {}",
                    self.level.legend().tile(tile).title()
                )),
            },
            Action::Go(_) | Action::Own(_) | Action::Named(..) | Action::Turn(_) => Ok(0),
        }
    }

    fn explain(&self, stepper: Stepper, next: Move) -> Refusal {
        let culprit = stepper.asked_at.map(|cell| {
            let info = self.level.legend().tile(self.state.tile_at(self.level.grid(), cell));
            format!("the {} at {}", info.title(), self.level.describe_position(cell))
        });
        let reason = match (culprit, stepper.journal.refusal, next.action) {
            (Some(culprit), Some(why), _) => format!("{culprit}: {why}"),
            (Some(culprit), None, _) => format!("{culprit} is in the way"),
            (None, Some(why), _) => why,
            (None, None, Action::Own(name)) => format!("`{name}` cannot be done here"),
            (None, None, Action::Stop) => "the goal is not met here".into(),
            (None, None, Action::Go(direction)) if direction.floors() != 0 => {
                format!("nothing here leads {}", direction.in_words())
            }
            (None, None, _) => "it leads off the map".into(),
        };
        Refusal { reason, cell: stepper.asked_at }
    }
}
