use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{LevelGoal, PositionNames, RuleSet, Start, WinPlace};
use crate::error::Error;
use crate::model::{Changes, Fate, Grid, Item, Position, State, Tile, Topology};
use crate::rule::{Board, Journal, Legend, Movement, Properties, Step};

/// A grid under a rule set, with its start and goal: one thing to solve, check or play.
#[derive(Clone)]
pub struct Level {
    pub(crate) rules: RuleSet,
    pub(crate) board: Board,
    pub(crate) start: State,
    pub(crate) goal: LevelGoal,
    /// The most that a route may cost.
    pub(crate) limit: Option<u64>,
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
        let walkers =
            if parts.starts.is_empty() { walkers(rules, &grid)? } else { parts.starts.into() };
        if walkers.len() > State::MAX_WALKERS {
            let message = format!("a level can have at most {} walkers", State::MAX_WALKERS);
            return Err(AssembleError::new(message, &grid, walkers[State::MAX_WALKERS]));
        }
        let board = Board::new(legend.clone(), grid, parts.numbers);
        let objective = rules.0.goal.on(&board, parts.goal);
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
        let start = State { walkers, inventory, ..State::default() };
        let mut level =
            Self { rules: rules.clone(), board, start, goal: objective, limit, origin: None };
        level.judge_start();
        Ok(level)
    }

    /// A level can be won before the first move.
    fn judge_start(&mut self) {
        let is_won = self.goal.place != WinPlace::NoWin
            && self.view(&self.start, |step| self.goal.is_met(step));
        self.start.fate = if is_won { Fate::Won } else { Fate::default() };
    }

    /// Moves the start and the goal to those cells of the grid that are given.
    pub(crate) fn relocate(&mut self, start: Option<Position>, goal: Option<Position>) {
        if let Some(start) = start {
            self.start.walkers = [start][..].into();
        }
        if goal.is_some() {
            self.goal = self.rules.0.goal.on(&self.board, goal);
        }
        self.judge_start();
        self.warn_of_walled_ends();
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
            limit: self.limit.map(|limit| limit.saturating_sub(spent)),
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
        let at = state.walkers[0];
        let grid = self.grid();
        let tile = if grid.contains(at) { state.tile_at(grid, at) } else { self.legend().floor };
        look(&Step::new(&self.board, state, &mut Journal::default(), at, tile))
    }

    /// Which of its places adjoin.
    #[inline]
    pub(crate) fn topology(&self) -> &Topology {
        &self.board.topology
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

    /// Its cells at the start.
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

    /// A cell in the terms of the level's own file: "row 3, column 5" for text.
    pub fn describe_position(&self, position: Position) -> String {
        let names = self.origin.as_ref().and_then(|origin| origin.position_names.as_ref());
        names.map_or_else(|| position.to_string(), |names| names.describe(position))
    }
}

fn walkers(rules: &RuleSet, grid: &Grid) -> Result<SmallVec<[Position; 2]>, AssembleError> {
    let (tile, several) = match rules.0.start {
        Start::Outside => return Ok([Position::OUTSIDE][..].into()),
        Start::At(spot) => return Ok([spot.on(grid)][..].into()),
        Start::Placed => {
            return Err(AssembleError::new(
                "the level has no start".into(),
                grid,
                Position::default(),
            ));
        }
        Start::Glyph { tile, several } => (tile, several),
    };
    let (cells, glyph) = (grid.find(tile), &rules.0.legend.tile(tile).name);
    match cells[..] {
        [] => Err(AssembleError::new(
            format!("the map has no start `{glyph}`"),
            grid,
            Position::default(),
        )),
        [first, second, ..] if !several => Err(AssembleError::new(
            format!("a second start `{glyph}`; the first is at {first} of the map"),
            grid,
            second,
        )),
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
