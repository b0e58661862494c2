use std::cell::Cell;
use std::fmt;

use super::expression::Variable;
use super::formulas::as_count;
use super::{Board, Change, Journal, Number, Outcome, Properties};
use crate::model::{Direction, Grid, Item, KeySet, Phase, Position, State, Tile};

bitflags::bitflags! {
    /// What a handler looked at, beside single items.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Reads: u8 {
        const DIRECTION = 1;
        /// Where it is, or what is in another cell.
        const SURROUNDINGS = 2;
        /// Anything that differs from level to level, yet not from cell to cell.
        const LEVEL = 4;
        /// Anything but the inventory that can change in the course of a game.
        const STATE = 0x80;
    }

    /// Which cells a handler set out to change.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Writes: u8 {
        const TAKEN = 1;
        const OWN_CELL = 2;
        const OTHER_CELL = 4;
    }
}

/// One step of one walker, as a plugin sees it: the way to read and change the state.
pub struct Step<'a> {
    pub(crate) board: &'a Board,
    pub(crate) state: &'a mut State,
    pub(crate) journal: &'a mut Journal,
    /// The cell whose handler runs, and its tile.
    pub(crate) position: Position,
    pub(crate) tile: Tile,
    pub(crate) direction: Option<Direction>,
    /// The tiles of the cell that is left and of the cell that is entered; `None` for the outside.
    /// They need be right only if the legend reads both cells.
    pub(crate) ends: [Option<Tile>; 2],
    /// After a move, the cell on which it began.
    pub(crate) origin: Option<Position>,
    /// What the step costs so far: its price, and all extra costs.
    pub(crate) cost: u32,
    /// The extra costs within `cost`, and those of them that earlier handlers added.
    pub(crate) extra_cost: u32,
    pub(super) earlier_extra_cost: u32,
    /// Whether a handler has answered [`Outcome::Exit`].
    pub(super) met_exit: bool,
    /// The last outcome that moves the walker on.
    pub(super) forced: Option<Outcome>,
    pub(crate) at_exit: bool,
    /// Set where the search has proved that a change to this cell could never be noticed.
    pub(crate) leaves_cell: bool,
    /// Set while the supply is being counted, which must not ask for itself.
    pub(crate) counts_supply: bool,
    /// The fingerprints of the items asked about: the answer holds until one of them changes.
    pub(crate) asked: Cell<u64>,
    pub(crate) reads: Cell<Reads>,
    pub(crate) writes: Writes,
}

impl<'a> Step<'a> {
    #[inline]
    pub(crate) fn new(
        board: &'a Board,
        state: &'a mut State,
        journal: &'a mut Journal,
        position: Position,
        tile: Tile,
    ) -> Self {
        Self {
            board,
            state,
            journal,
            position,
            tile,
            direction: None,
            ends: [Some(tile); 2],
            origin: None,
            cost: 0,
            extra_cost: 0,
            earlier_extra_cost: 0,
            met_exit: false,
            forced: None,
            at_exit: false,
            leaves_cell: false,
            counts_supply: false,
            asked: Cell::new(0),
            reads: Cell::default(),
            writes: Writes::empty(),
        }
    }

    #[inline]
    fn note(&self, read: Reads) {
        self.reads.set(self.reads.get() | read);
    }

    #[inline]
    pub(crate) fn set_phase(&mut self, phase: Phase) {
        if phase != self.state.phase {
            self.journal.changes.push(Change::Phase(self.state.phase));
            self.state.phase = phase;
        }
    }
}

/// The inventory.
impl Step<'_> {
    /// The kept keys held now.
    pub fn keys(&self) -> &KeySet {
        self.asked.set(u64::MAX);
        self.state.inventory.keys()
    }

    /// How many of `item` are held: 0 or 1 for a kept key, the value for a slot.
    #[inline]
    pub fn count(&self, item: Item) -> u32 {
        self.asked.set(self.asked.get() | item.fingerprint());
        self.state.inventory.count(item)
    }

    /// Whether `item` is held at all.
    #[inline]
    pub fn holds(&self, item: Item) -> bool {
        self.count(item) > 0
    }

    /// Sets the count of `item`, up to its maximum and whatever the carrying limit.
    #[inline]
    pub fn set(&mut self, item: Item, count: u32) {
        let old = self.count(item);
        let new = count.min(self.value(self.board.legend.item(item).capacity));
        if old != new {
            self.journal.changes.push(Change::Item(item, old));
            self.state.inventory.set(item, new);
        }
    }

    /// Adds `amount` of `item`. Returns false, and adds none, if that passes the carrying limit.
    #[inline]
    pub fn gain(&mut self, item: Item, amount: u32) -> bool {
        let legend = &self.board.legend;
        let held = self.count(item);
        let total = held.saturating_add(amount).min(self.value(legend.item(item).capacity));
        if legend.carry_limit.is_some() && legend.item(item).is_key {
            self.asked.set(u64::MAX);
            if total.saturating_sub(held) > self.room() {
                return false;
            }
        }
        self.set(item, total);
        true
    }

    /// How many more keys can be carried.
    fn room(&self) -> u32 {
        let legend = &self.board.legend;
        let limit = legend.carry_limit.map_or(u32::MAX, |limit| self.value(limit));
        let keys = self.state.inventory.iter().filter(|&(item, _)| legend.item(item).is_key);
        keys.fold(limit, |room, (_, count)| room.saturating_sub(count))
    }

    /// Uses up `amount` of `item`. Returns false, and uses none, if fewer are held.
    pub fn spend(&mut self, item: Item, amount: u32) -> bool {
        let Some(left) = self.count(item).checked_sub(amount) else { return false };
        self.set(item, left);
        true
    }

    /// The name of `item`, for messages.
    pub fn name_of(&self, item: Item) -> &str {
        &self.board.legend.item(item).name
    }
}

/// The step itself.
impl Step<'_> {
    /// The way the walker is moving; `None` if it arrives by a warp or is not walking.
    #[inline]
    pub fn direction(&self) -> Option<Direction> {
        self.note(Reads::DIRECTION);
        self.direction
    }

    /// Makes this step cost `cost`, in place of the move's own cost. What other handlers
    /// [add](Self::add_cost) to the same step still comes on top.
    pub fn set_cost(&mut self, cost: u32) {
        self.extra_cost = self.earlier_extra_cost;
        self.cost = cost.saturating_add(self.extra_cost);
    }

    /// Makes this step cost `extra` more.
    pub fn add_cost(&mut self, extra: u32) {
        self.extra_cost = self.extra_cost.saturating_add(extra);
        self.cost = self.cost.saturating_add(extra);
    }

    /// [`Outcome::Blocked`] with a reason, such as "needs the key `a`". `why` runs only when
    /// someone will read it.
    #[inline]
    #[must_use = "the outcome has an effect only if it is returned"]
    pub fn refuse(&mut self, why: impl FnOnce(&Self) -> String) -> Outcome {
        if self.journal.explains {
            self.journal.refusal = Some(why(self));
        }
        Outcome::Blocked
    }

    /// For a [`Goal`](crate::Goal): whether the step just taken ended in [`Outcome::Exit`].
    pub fn at_exit(&self) -> bool {
        self.at_exit
    }

    /// The value of `number` now. A negative value counts as 0.
    #[inline]
    pub fn value(&self, number: Number) -> u32 {
        number.constant().unwrap_or_else(|| {
            self.note(Reads::LEVEL);
            as_count(number.evaluate(self.board, &|variable| self.variable(variable)))
        })
    }

    /// The `value` that the rule file gives to the cells of `tile`.
    pub fn value_of(&self, tile: Tile) -> i64 {
        self.board.legend.tile(tile).value
    }

    /// The turns taken so far, less whole periods: see [`State::time`]. A plugin that reads it must
    /// call [`Setup::keep_time`](crate::Setup::keep_time).
    pub fn time(&self) -> u32 {
        self.note(Reads::STATE);
        self.state.phase.time
    }

    /// The way that the walker faces, if the rules keep a heading and it has one yet.
    pub fn heading(&self) -> Option<Direction> {
        self.note(Reads::STATE);
        self.state.phase.heading
    }

    fn variable(&self, variable: Variable) -> i64 {
        match variable {
            Variable::Supply(_) if self.counts_supply => 0,
            Variable::Supply(item) => self.board.supply().count(item).into(),
            Variable::Item(item) => self.count(item).into(),
            Variable::Here | Variable::There => {
                self.note(Reads::STATE);
                let end = self.ends[usize::from(variable == Variable::There)];
                end.map_or(0, |tile| self.value_of(tile))
            }
            Variable::Direction => self.direction().map_or(0, Direction::code),
            Variable::Heading => self.heading().map_or(0, Direction::code),
            Variable::Time => self.time().into(),
            Variable::Header(_) | Variable::Height | Variable::Width => {
                self.board.measurement(variable)
            }
        }
    }
}

/// The handler's own cell.
impl Step<'_> {
    /// The kind of this cell.
    pub fn tile(&self) -> Tile {
        self.tile
    }

    /// Takes this cell off the map. It leaves floor, or what the rule file puts `under` it.
    #[inline]
    pub fn take(&mut self) {
        if let Some(under) = self.board.legend.tile(self.tile).under
            && !self.is_plain(under)
        {
            return self.turn_into(under);
        }
        self.writes |= Writes::TAKEN;
        if !self.leaves_cell {
            self.replace(self.position, self.floor_under(self.position));
        }
    }

    /// Turns this cell into `tile`.
    pub fn turn_into(&mut self, tile: Tile) {
        self.writes |= Writes::OWN_CELL;
        if !self.leaves_cell {
            self.replace(self.position, tile);
        }
    }
}

/// The rest of the level. A handler that uses these is not [`Properties::LOCAL`].
impl<'a> Step<'a> {
    /// The cell whose handler is asked; for a movement or a goal, where the walker stands.
    ///
    /// For a walker outside the map, it is a position off the map. Which one is not specified.
    pub fn position(&self) -> Position {
        self.note(Reads::SURROUNDINGS);
        self.position
    }

    /// The map as it was at the start.
    pub fn grid(&self) -> &'a Grid {
        self.note(Reads::SURROUNDINGS);
        &self.board.first().grid
    }

    /// The cells that held `tile` at the start, in reading order.
    pub fn cells_of(&self, tile: Tile) -> &'a [Position] {
        self.note(Reads::SURROUNDINGS);
        self.board.first().cells_of(tile)
    }

    /// The cells that held `tile` at the start, and those that had it `under` them.
    pub fn cells_of_or_over(&self, tile: Tile) -> impl Iterator<Item = Position> + use<'a> {
        self.note(Reads::SURROUNDINGS);
        let board = self.board.first();
        let covers = board.legend.bound().filter(move |(_, info)| info.under == Some(tile));
        let tiles = covers.map(|(cover, _)| cover).chain([tile]);
        tiles.flat_map(|tile| board.cells_of(tile)).copied()
    }

    /// For [`CellRule::after_move`](crate::CellRule::after_move): the cell on which the move began,
    /// unless it began outside or was a jump.
    pub fn origin(&self) -> Option<Position> {
        self.note(Reads::SURROUNDINGS);
        self.origin
    }

    /// The cell one move from this one, if there is one.
    pub fn neighbor(&self, direction: Direction) -> Option<Position> {
        self.board
            .grid
            .contains(self.position())
            .then(|| self.board.topology.neighbor(self.position, direction))?
    }

    /// The tile now at `position`, if that is on the map.
    pub fn tile_at(&self, position: Position) -> Option<Tile> {
        self.note(Reads::STATE);
        self.grid().contains(position).then(|| self.state.tile_at(&self.board.grid, position))
    }

    /// Whether `position` is now [`Properties::FLOOR`].
    pub fn is_floor(&self, position: Position) -> bool {
        self.tile_at(position).is_some_and(|tile| self.is_plain(tile))
    }

    /// Whether a walker stands at `position`. One who is entering a cell is not there yet.
    pub fn has_walker(&self, position: Position) -> bool {
        self.note(Reads::SURROUNDINGS | Reads::STATE);
        self.state.walkers.contains(&position)
    }

    /// Turns the cell at `position` into `tile`. Off the map, it does nothing.
    pub fn set_tile(&mut self, position: Position, tile: Tile) {
        self.writes |= Writes::OTHER_CELL;
        // A block leaves behind what it lay on. Back on its first cell, it is as it was.
        let legend = &self.board.legend;
        let bare = legend.tile(tile).bare.unwrap_or(tile);
        let was_here = |&first: &Tile| {
            let info = legend.tile(first);
            info.bare == Some(bare) && info.under.is_some_and(|under| self.is_plain(under))
        };
        let first = self.board.first().grid.get(position).filter(was_here);
        self.replace(position, first.unwrap_or(bare));
    }

    /// Turns the cell at `position` into floor. Off the map, it does nothing.
    pub fn clear(&mut self, position: Position) {
        self.set_tile(position, self.floor_under(position));
    }

    /// Passes `action` to [`CellRule::act`](crate::CellRule::act) of the cell at `position`.
    #[must_use = "the outcome has an effect only if it is returned"]
    pub fn act_on(&mut self, position: Position, action: &str) -> Outcome {
        let Some(tile) = self.tile_at(position) else { return Outcome::Blocked };
        let own = (self.position, self.tile, self.leaves_cell);
        (self.position, self.tile, self.leaves_cell) = (position, tile, false);
        self.writes |= Writes::OTHER_CELL;
        let outcome = self.board.legend.tile(tile).rule.act(action, self);
        (self.position, self.tile, self.leaves_cell) = own;
        outcome
    }

    fn is_plain(&self, tile: Tile) -> bool {
        self.board.legend.tile(tile).properties.contains(Properties::FLOOR)
    }

    /// The floor that the cell started with or on, so that a cell restored is a cell unchanged.
    fn floor_under(&self, position: Position) -> Tile {
        let legend = &self.board.legend;
        let first = self.board.first().grid.get(position);
        let ground = first.map(|tile| legend.tile(tile).under.unwrap_or(tile));
        ground.filter(|&tile| self.is_plain(tile)).unwrap_or(legend.floor)
    }

    fn replace(&mut self, position: Position, tile: Tile) {
        let grid = &self.board.grid;
        let old = grid.contains(position).then(|| self.state.tile_at(grid, position));
        if let Some(old) = old.filter(|&old| old != tile) {
            self.journal.changes.push(Change::Cell(position, old));
            self.state.set_tile(grid, position, tile);
        }
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut step = f.debug_struct("Step");
        step.field("position", &self.position).field("direction", &self.direction);
        step.field("state", &self.state).finish_non_exhaustive()
    }
}
