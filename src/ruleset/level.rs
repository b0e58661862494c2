use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{LevelGoal, Measure, PositionNames, RuleSet, Start, WinPlace};
use crate::error::Error;
use crate::model::{
    Changes, Direction, Fate, Grid, Inventory, Item, Phase, Position, State, Tile, Topology,
};
use crate::rule::{
    Board, Journal, Legend, Movement, Outcome, Participant, Properties, Schedule, Step,
};
use crate::words::counted;

/// A grid under a rule set, with its start and goal: one thing to solve, check or play.
#[derive(Clone)]
pub struct Level {
    pub(crate) rules: RuleSet,
    pub(crate) board: Board,
    pub(crate) start: State,
    pub(crate) goal: LevelGoal,
    /// The most that the moves of a route may cost, beside `start_cost`.
    pub(crate) limit: Option<u64>,
    /// What it cost to enter the start, under rules that do. A search leaves it out.
    pub(crate) start_cost: u64,
    /// The board, the inventory and the limit as they were before the start was entered.
    pub(super) unentered: Option<Arc<(Board, Inventory, Option<u64>)>>,
    pub(super) origin: Option<Arc<Origin>>,
}

/// What a reader knows of a level beside its cells.
#[derive(Clone, Default)]
pub(super) struct Origin {
    pub(super) name: Option<String>,
    pub(super) position_names: Option<Arc<dyn PositionNames>>,
    pub(super) warnings: Vec<String>,
    pub(super) unmatched: Vec<Unmatched>,
    /// Whether its reader has placed the start and the goal that were given beside the file.
    pub(super) has_marks: bool,
    /// The cells at which an editor's canvas ends.
    pub(super) rim: Vec<Position>,
    /// Whether it lacks its start or its exit, and so can only be drawn.
    pub(super) is_unfinished: bool,
}

/// Something in a level's file that the level leaves out, so that a verdict may not hold in the game.
#[derive(Clone)]
pub(crate) struct Unmatched {
    pub(crate) message: String,
    pub(crate) cells: Vec<Position>,
    /// Whether it is an exit that a wall covers.
    pub(crate) is_exit: bool,
}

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
    fn new(message: String, grid: &Grid, cell: Position) -> Self {
        let row = (0..grid.width())
            .filter_map(|column| grid.get(Position::new(cell.row, column)))
            .collect();
        Self { error: Error::new(message), cell, row }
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
        let blame = |error| AssembleError {
            error,
            ..AssembleError::new(String::new(), &board.grid, Position::default())
        };
        prepared.map_err(blame)?;
        let walkers =
            if parts.starts.is_empty() { walkers(rules, &board)? } else { parts.starts.into() };
        let most = if legend.moves.steering.is_some() { 1 } else { State::MAX_WALKERS };
        if walkers.len() > most {
            let message = format!("a level can have at most {}", counted(most, "walker"));
            return Err(AssembleError::new(message, &board.grid, walkers[most]));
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
            return Err(AssembleError::new(
                format!("the {what}, at {cell}, is off the map"),
                &board.grid,
                Position::default(),
            ));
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

    /// The most that a walk may cost, with the cost of entering the start.
    pub(crate) fn whole_limit(&self) -> Option<u64> {
        self.limit.map(|limit| self.goal.measure.combine(self.start_cost, limit))
    }

    /// The goal and the starts that lie in walls, which is most likely a slip.
    pub(crate) fn walled_ends(&self) -> Vec<Unmatched> {
        let is_wall = |tile| self.legend().tile(tile).properties.contains(Properties::WALL);
        let goal = self.goal.cell().map(|cell| ("goal", cell));
        let starts = self.start.walkers.iter().map(|&cell| ("start", cell));
        let mut ends = Vec::new();
        for (what, cell) in goal.into_iter().chain(starts) {
            if self.grid().get(cell).is_some_and(is_wall) {
                let place = self.describe_position(cell);
                let message = format!("the {what}, at {place}, is in a wall");
                ends.push(Unmatched { message, cells: vec![cell], is_exit: false });
            }
        }
        ends
    }

    pub(crate) fn warn_of_walled_ends(&mut self) {
        for end in self.walled_ends() {
            self.warn(end.message);
        }
    }

    /// What its reader did not understand, or could not place.
    pub(crate) fn unmatched(&self) -> &[Unmatched] {
        self.origin.as_ref().map_or(&[], |origin| &origin.unmatched)
    }

    pub(crate) fn warn(&mut self, warning: String) {
        Arc::make_mut(self.origin.get_or_insert_default()).warnings.push(warning);
    }

    pub(crate) fn has_marks(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.has_marks)
    }

    /// The cells at which an editor's canvas ends; none for other levels.
    pub(crate) fn rim(&self) -> &[Position] {
        self.origin.as_ref().map_or(&[], |origin| &origin.rim)
    }

    /// Marks it as one that can only be drawn, for want of what `lack` tells.
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    pub(crate) fn leave_unfinished(&mut self, lack: &Error, has_start: bool) {
        if !has_start {
            (self.start.walkers[0], self.start.fate) = (Position::OUTSIDE, Fate::Playing);
        }
        self.warn(format!("{}, so only the map is drawn", lack.message()));
        Arc::make_mut(self.origin.get_or_insert_default()).is_unfinished = true;
    }

    /// Whether it lacks its start or its exit, and so is good only for drawing. Only
    /// [`RuleSet::taking_unfinished`] reads such levels.
    pub fn is_unfinished(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_unfinished)
    }

    /// The rest of a game that has reached `state` at a cost of `spent`, as a level of its own.
    pub(crate) fn resumed(&self, state: &State, spent: u64) -> Self {
        let mut board = self.board.clone();
        if !state.changes.is_empty() {
            state.changed_cells().for_each(|(position, tile)| board.grid.set(position, tile));
            board = self.board.with_grid(board.grid);
        }
        Self {
            rules: self.rules.clone(),
            board,
            start: State { changes: Changes::default(), ..state.clone() },
            goal: self.goal.clone(),
            limit: match self.goal.measure {
                Measure::Max => self.limit,
                _ => self.whole_limit().map(|limit| limit.saturating_sub(spent)),
            },
            start_cost: 0,
            unentered: None,
            origin: self.origin.clone(),
        }
    }

    /// Lets a plugin look at `state`, from where the first walker stands.
    pub(crate) fn view<T>(&self, state: &State, look: impl FnOnce(&Step) -> T) -> T {
        self.view_in_place(&mut state.clone(), look)
    }

    /// As [`Self::view`], with no copy. A [`Step`] borrows its state mutably, but `look` cannot
    /// change it.
    pub(crate) fn view_in_place<T>(&self, state: &mut State, look: impl FnOnce(&Step) -> T) -> T {
        look(&self.step_at_first_walker(state, &mut Journal::default()))
    }

    fn step_at_first_walker<'a>(
        &'a self,
        state: &'a mut State,
        journal: &'a mut Journal,
    ) -> Step<'a> {
        let at = state.walkers[0];
        let grid = self.grid();
        let tile = if grid.contains(at) { state.tile_at(grid, at) } else { self.legend().floor };
        Step::new(&self.board, state, journal, at, tile)
    }

    /// Which of its places adjoin.
    #[inline]
    pub(crate) fn topology(&self) -> &Topology {
        &self.board.topology
    }

    /// The things that move, blink or watch by themselves, if there are any.
    #[inline]
    pub(crate) fn schedule(&self) -> Option<&Schedule> {
        self.board.schedule.as_deref()
    }

    #[inline]
    pub(crate) fn legend(&self) -> &Legend {
        &self.board.legend
    }

    #[inline]
    pub(crate) fn movement(&self) -> &dyn Movement {
        self.rules.movement()
    }

    /// "reach an exit holding every key".
    pub(crate) fn goal_in_words(&self) -> String {
        self.rules
            .0
            .goal
            .in_words(&self.board.legend, self.goal.cell().map(|cell| self.describe_position(cell)))
    }

    /// How much of `item` there is, in hand at the start and on the map.
    pub(crate) fn total_of(&self, item: Item) -> u64 {
        u64::from(self.board.supply().count(item)) + u64::from(self.start.inventory.count(item))
    }

    /// Its rule set, with any tiles that its reader defined.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// How many floors it has. They lie one below the other in its grid, the first at the top.
    pub fn floors(&self) -> u32 {
        self.topology().floors()
    }

    /// Its cells at the start. Where a thing that moves or blinks starts, it has the ground.
    pub fn grid(&self) -> &Grid {
        &self.board.grid
    }

    /// The state before the first move.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// Its name, if its file gives one.
    pub fn name(&self) -> Option<&str> {
        self.origin.as_ref()?.name.as_deref()
    }

    /// What its reader passed over or had to assume.
    pub fn warnings(&self) -> &[String] {
        self.origin.as_ref().map_or(&[], |origin| &origin.warnings)
    }

    /// How its reader names cells, if not by row and column.
    pub(crate) fn position_names(&self) -> Option<&dyn PositionNames> {
        self.origin.as_ref()?.position_names.as_deref()
    }

    /// A cell in the terms of the level's own file: "row 3, column 5" for text.
    pub fn describe_position(&self, position: Position) -> String {
        let names = self.origin.as_ref().and_then(|origin| origin.position_names.as_ref());
        match names {
            Some(names) => names.describe(position),
            None if self.floors() > 1 && self.grid().contains(position) => {
                let (floor, cell) = self.topology().locate(position);
                format!("floor {}, {cell}", floor + 1)
            }
            None => position.to_string(),
        }
    }
}

pub(super) fn walkers(
    rules: &RuleSet,
    board: &Board,
) -> Result<SmallVec<[Position; 2]>, AssembleError> {
    let grid = &board.grid;
    let (tile, several) = match rules.0.start {
        Start::Outside => return Ok([Position::OUTSIDE][..].into()),
        Start::At(spot) => return Ok([spot.on(grid)][..].into()),
        Start::Found(locator) => {
            let blame = |error: Error| {
                AssembleError::new(error.message().into(), grid, Position::default())
            };
            return Ok([locator.on(board, "start").map_err(blame)?][..].into());
        }
        Start::Placed => {
            return Err(AssembleError::new(
                "the level has no start".into(),
                grid,
                Position::default(),
            ));
        }
        Start::Glyph { tile, several } => (tile, several),
    };
    let glyph = &rules.0.legend.tile(tile).name;
    let mut cells: Vec<Position> =
        rules.0.start_tiles.iter().flat_map(|&it| grid.find(it)).collect();
    cells.sort_unstable();
    cells.dedup();
    match cells[..] {
        [] => Err(AssembleError::new(
            format!("the map has no start `{glyph}`"),
            grid,
            Position::default(),
        )),
        [first, second, ..] if !several => {
            let mut fault = AssembleError::new(
                format!("a second start `{glyph}`; the first is at {first} of the map"),
                grid,
                second,
            );
            let help = "for a walker on each, add `several = true` to `start`";
            fault.error = fault.error.with_help(help);
            Err(fault)
        }
        _ => Ok(cells.into()),
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut level = f.debug_struct("Level");
        level
            .field("rules", &self.rules)
            .field("height", &self.grid().height())
            .field("width", &self.grid().width());
        level.finish_non_exhaustive()
    }
}
