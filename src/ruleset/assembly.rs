//! A grid and its parts become a level: its walkers, its goal, and its state before the first move.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Level, LevelGoal, RuleSet, Start, WinPlace};
use crate::error::Error;
use crate::model::{Direction, Fate, Grid, Item, Phase, Position, State, Tile};
use crate::rule::{Board, Journal, Outcome, Participant, Schedule, Step};
use crate::words::counted;

/// What a level is made of beside its grid. Whatever is left empty comes from the rule set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub(crate) numbers: SmallVec<[i64; 4]>,
    pub(crate) held: Vec<(Item, u32)>,
    pub(crate) starts: Vec<Position>,
    pub(crate) goal: Option<Position>,
    /// The floors that the rows make. Both 0 and 1 mean one.
    pub(crate) floors: u32,
    /// The way that the walker faces at the start, and must face at the goal.
    pub(crate) heading: Option<Direction>,
    pub(crate) goal_heading: Option<Direction>,
    pub(crate) limit: Option<u64>,
}

/// Why a grid makes no level, with the cell at fault and its row.
pub(crate) struct AssembleError {
    pub(crate) error: Error,
    pub(crate) cell: Position,
    pub(crate) row: Vec<Tile>,
}

impl AssembleError {
    fn at(error: Error, grid: &Grid, cell: Position) -> Self {
        let row = (0..grid.width()).filter_map(|column| grid.get(Position::new(cell.row, column)));
        Self { error, cell, row: row.collect() }
    }

    /// An error of the whole map, which is shown at its first cell.
    fn of_map(error: Error, grid: &Grid) -> Self {
        Self::at(error, grid, Position::default())
    }
}

impl Level {
    pub(crate) fn assemble(
        rules: &RuleSet,
        grid: Grid,
        mut parts: Parts,
    ) -> Result<Self, AssembleError> {
        let legend = &rules.0.legend;
        parts.numbers.resize(rules.0.layout.numbers.len(), 0);
        let mut board = Board::new(legend.clone(), grid, parts.numbers);
        let prepared = board.prepare(parts.floors);
        let blame = |error| AssembleError::of_map(error, &board.grid);
        prepared.map_err(blame)?;
        let walkers =
            if parts.starts.is_empty() { walkers(rules, &board)? } else { parts.starts.into() };
        let most = if legend.moves.steering.is_some() { 1 } else { State::MAX_WALKERS };
        if walkers.len() > most {
            let message = format!("a level can have at most {}", counted(most, "walker"));
            return Err(AssembleError::at(Error::new(message), &board.grid, walkers[most]));
        }
        let mut objective = rules.0.goal.on(&board, parts.goal).map_err(blame)?;
        objective.heading = parts.goal_heading.or(objective.heading);
        let goal = objective.cell().map(|cell| ("goal", cell));
        let starts = walkers
            .iter()
            .filter(|_| rules.0.start != Start::Outside || walkers[0] != Position::OUTSIDE);
        if let Some((what, cell)) = starts
            .map(|&cell| ("start", cell))
            .chain(goal)
            .find(|&(_, cell)| !board.grid.contains(cell))
        {
            return Err(blame(Error::new(format!("the {what}, at {cell}, is off the map"))));
        }
        let mut inventory = legend.empty_inventory();
        let starting =
            rules.0.starting_items.iter().map(|&(item, amount)| (item, board.value(amount)));
        for (item, amount) in starting.chain(parts.held) {
            inventory
                .set(item, inventory.count(item).saturating_add(amount).min(board.capacity(item)));
        }
        let limit =
            parts.limit.or(rules.0.limit.map(|limit| limit.exact(&board, |_| 0).max(0) as u64));
        let phase = Phase { heading: parts.heading.or(rules.0.heading), ..Phase::default() };
        let mut level = Self {
            rules: rules.clone(),
            board,
            start: State { walkers, inventory, phase, ..State::default() },
            goal: objective,
            limit,
            start_cost: 0,
            unentered: None,
            origin: None,
        };
        if let Some(cell) = level.schedule().and_then(Schedule::obstructed_patrol) {
            let cell = level.describe_position(cell);
            level.warn(format!(
                "the patrol from {cell} runs into a wall or the edge, and waits there"
            ));
        }
        level.begin();
        Ok(level)
    }

    /// Enters the start if the rules say so. A level can be won or lost before the first move.
    fn begin(&mut self) {
        self.start.fate = Fate::Playing;
        let at_exit = self.rules.0.enters_start && self.enter_start();
        self.start.phase.is_at_exit = at_exit && !self.goal.stops;
        if self.start.fate == Fate::Playing && self.goal.stops && self.goal.place != WinPlace::NoWin
        {
            let mut state = self.start.clone();
            let mut journal = Journal::default();
            let mut step = self.step_at_first_walker(&mut state, &mut journal);
            step.at_exit = at_exit;
            if self.goal.is_met(&step) {
                self.start.fate = Fate::Won;
            }
        }
    }

    /// Lets each walker enter its cell, with no direction, and says whether any is an exit. A cell
    /// that refuses changes nothing, and none moves the walker on.
    fn enter_start(&mut self) -> bool {
        let before = || Arc::new((self.board.clone(), self.start.inventory.clone(), self.limit));
        let before = self.unentered.clone().unwrap_or_else(before);
        (self.board, self.start.inventory, self.limit) = (*before).clone();
        let mut state = self.start.clone();
        let mut cost = 0;
        let mut at_exit = false;
        for &position in self.start.walkers.iter().filter(|&&at| at != Position::OUTSIDE) {
            let tile = state.tile_at(self.grid(), position);
            let mut journal = Journal::default();
            let mut step = Step::new(&self.board, &mut state, &mut journal, position, tile);
            let entered =
                step.cross(None, |_| Some(Participant { position, tile, is_frozen: false }));
            match entered.outcome {
                Outcome::Blocked => journal.undo(0, &mut state, self.grid()),
                Outcome::Die => state.fate = Fate::Dead,
                _ => cost = self.goal.measure.combine(cost, entered.cost.into()),
            }
            at_exit |= entered.is_exit;
        }
        if self.limit.is_some_and(|limit| cost > limit) {
            state.fate = Fate::Dead;
        }
        self.start_cost = 0;
        *self = Self { start_cost: cost, unentered: Some(before), ..self.resumed(&state, cost) };
        at_exit
    }

    /// Moves the start and the goal to those cells of the grid that are given.
    pub(crate) fn relocate(&mut self, start: Option<Position>, goal: Option<Position>) {
        if let Some(start) = start {
            self.start.walkers = [start][..].into();
        }
        // All else that the goal asks for has been found on this board before.
        if let Some(Ok(moved)) = goal.map(|_| self.rules.0.goal.on(self.board.first(), goal)) {
            self.goal = LevelGoal { heading: self.goal.heading, ..moved };
        }
        self.begin();
        self.warn_of_walled_ends();
    }
}

/// Where the rules put the walkers on `board`.
pub(super) fn walkers(
    rules: &RuleSet,
    board: &Board,
) -> Result<SmallVec<[Position; 2]>, AssembleError> {
    let grid = &board.grid;
    let blame = |error| AssembleError::of_map(error, grid);
    let (tile, several) = match rules.0.start {
        Start::Outside => return Ok([Position::OUTSIDE][..].into()),
        Start::At(spot) => return Ok([spot.on(grid)][..].into()),
        Start::Found(locator) => return Ok([locator.on(board, "start").map_err(blame)?][..].into()),
        Start::Placed => return Err(blame(Error::new("the level has no start"))),
        Start::Glyph { tile, several } => (tile, several),
    };
    let glyph = &rules.0.legend.tile(tile).name;
    let mut cells: Vec<Position> =
        rules.0.start_tiles.iter().flat_map(|&it| grid.find(it)).collect();
    cells.sort_unstable();
    cells.dedup();
    match cells[..] {
        [] => Err(blame(Error::new(format!("the map has no start `{glyph}`")))),
        [first, second, ..] if !several => {
            let message = format!("a second start `{glyph}`; the first is at {first} of the map");
            let help = "for a walker on each, add `several = true` to `start`";
            Err(AssembleError::at(Error::new(message).with_help(help), grid, second))
        }
        _ => Ok(cells.into()),
    }
}
