//! A level, and what can be asked of it.

use std::fmt;
use std::sync::Arc;

use super::{LevelGoal, Measure, PositionNames, RuleSet, WinPlace};
use crate::model::{Changes, Grid, Inventory, Item, Position, State, Topology};
use crate::rule::{Board, Journal, Legend, Movement, Properties, Schedule, Step};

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

impl Level {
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
    pub(crate) fn leave_unfinished(&mut self, lack: &crate::error::Error, has_start: bool) {
        if !has_start {
            self.start.walkers[0] = Position::OUTSIDE;
            self.start.fate = crate::model::Fate::Playing;
        }
        self.warn(format!("{}, so only the map is drawn", lack.message()));
        Arc::make_mut(self.origin.get_or_insert_default()).is_unfinished = true;
    }

    /// Whether it lacks its start or its exit, and so is good only for drawing. Only
    /// [`RuleSet::with_unfinished_levels`] reads such levels.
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

    pub(super) fn step_at_first_walker<'a>(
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

    /// Whether entering an exit always ends the game, given that what the goal needs is never lost.
    pub(crate) fn exits_end(&self) -> bool {
        let goal = &self.goal;
        goal.place == WinPlace::Exit && goal.has_required_items(&self.start.inventory)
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
