//! Asks a handler what it would do, away from any game. This is how strategies learn the rules.

use super::{
    Board, Change, Journal, MoveOption, Outcome, Participant, Reads, Step, Transition, Writes,
};
use crate::model::{Direction, Inventory, Item, Phase, Position, State, Tile};

/// What a handler answered. Its effect on the inventory stays in the [`Probe`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reply {
    pub(crate) outcome: Outcome,
    /// Whether the step reached an exit, which it can do on the way to a forced step.
    pub(crate) is_exit: bool,
    pub(crate) cost: u32,
    pub(crate) changed_inventory: bool,
    /// The fingerprints of the items on which the answer may depend.
    pub(crate) asked: u64,
    pub(crate) reads: Reads,
    pub(crate) writes: Writes,
}

impl Reply {
    /// Whether the walker makes the step and lives.
    pub(crate) fn gets_through(self) -> bool {
        !matches!(self.outcome, Outcome::Blocked | Outcome::Die)
    }
}

/// An inventory on which handlers are tried. It speaks for every cell of a tile only if that
/// tile is [`LOCAL`](super::Properties::LOCAL).
pub(crate) struct Probe<'a> {
    board: &'a Board,
    state: State,
    journal: Journal,
    position: Position,
    counts_supply: bool,
    /// What the step costs when the handler is asked.
    pub(crate) cost: u32,
}

impl<'a> Probe<'a> {
    pub(crate) fn new(board: &'a Board, inventory: Inventory) -> Self {
        let state = State { inventory, ..State::default() };
        Self {
            board,
            state,
            journal: Journal::default(),
            position: Position::default(),
            counts_supply: false,
            cost: 1,
        }
    }

    pub(super) fn without_supply(board: &'a Board) -> Self {
        Self { counts_supply: true, ..Self::new(board, board.legend.empty_inventory()) }
    }

    pub(crate) fn stand_at(&mut self, position: Position) {
        self.position = position;
    }

    pub(crate) fn inventory(&self) -> &Inventory {
        &self.state.inventory
    }

    pub(crate) fn phase(&self) -> Phase {
        self.state.phase
    }

    /// Sets the phase, right after [`Self::hold`].
    pub(crate) fn set_phase(&mut self, phase: Phase) {
        debug_assert!(self.journal.changes.is_empty());
        self.state.phase = phase;
    }

    /// The tile that is now at `position`. Only a cell that is not frozen can change.
    pub(crate) fn tile_at(&self, position: Position) -> Tile {
        self.state.tile_at(&self.board.grid, position)
    }

    /// Puts `tile` at `position`, right after [`Self::hold`].
    pub(crate) fn set_tile(&mut self, position: Position, tile: Tile) {
        debug_assert!(self.journal.changes.is_empty());
        self.state.set_tile(&self.board.grid, position, tile);
    }

    /// Starts afresh with `inventory`.
    pub(crate) fn hold(&mut self, inventory: &Inventory) {
        self.undo();
        self.state.inventory.clone_from(inventory);
    }

    /// Takes back all that happened since the last [`Self::hold`] or [`Self::commit`].
    #[inline]
    pub(crate) fn undo(&mut self) {
        self.journal.undo(0, &mut self.state, &self.board.grid);
    }

    /// Adds a kept key, as a handler might.
    #[inline]
    pub(crate) fn give(&mut self, key: Item) {
        if !self.state.inventory.keys.contains(key) {
            self.journal.changes.push(Change::Item(key, 0));
            self.state.inventory.set(key, 1);
        }
    }

    /// As [`Self::give`] and then [`Self::commit`], when nothing else has happened.
    #[inline]
    pub(crate) fn keep(&mut self, key: Item) -> u64 {
        let is_new = !self.state.inventory.keys.contains(key);
        self.state.inventory.keys.set(key, true);
        if is_new { key.fingerprint() } else { 0 }
    }

    /// Whether no counter or slot has changed since the last [`Self::hold`] or [`Self::commit`].
    pub(crate) fn changed_only_keys(&self) -> bool {
        self.journal
            .changes
            .iter()
            .all(|change| matches!(change, Change::Item(item, _) if item.is_kept_key()))
    }

    /// Keeps what happened, and returns the fingerprints of the items that changed.
    pub(crate) fn commit(&mut self) -> u64 {
        let fingerprint =
            |change| if let Change::Item(item, _) = change { item.fingerprint() } else { 0 };
        self.journal.changes.drain(..).map(fingerprint).fold(0, |all, one| all | one)
    }

    #[inline]
    pub(crate) fn enter(&mut self, tile: Tile, direction: Option<Direction>) -> Reply {
        self.cross(None, Some(tile), direction)
    }

    /// The reply of `tile` to a walker who holds `held`, and what it takes from that walker.
    pub(crate) fn price(&mut self, tile: Tile, held: &Inventory) -> (Reply, Vec<(Item, u32)>) {
        self.hold(held);
        let reply = self.enter(tile, None);
        let taken = |&item| (item, held.count(item).saturating_sub(self.inventory().count(item)));
        let items = self.board.legend.tile(tile).items.iter();
        (reply, items.map(taken).filter(|&(_, count)| count > 0).collect())
    }

    /// A whole step out of one tile and into another. Either is `None` if it has nothing to say.
    #[inline]
    pub(crate) fn cross(
        &mut self,
        left: Option<Tile>,
        entered: Option<Tile>,
        direction: Option<Direction>,
    ) -> Reply {
        let position = self.position;
        let cell = |tile| Participant { position, tile, is_frozen: true };
        self.ask(self.board.legend.floor, direction, |step| {
            step.cross(left.map(cell), |_| entered.map(cell))
        })
    }

    /// The first step of a move, with all that its kind and the heading add. `None` is the outside,
    /// and a wait or a turn ignores `to`. The clock does not move: a turn ends only after its ride.
    pub(crate) fn make(
        &mut self,
        option: &MoveOption,
        from: Option<Participant>,
        to: Option<Participant>,
    ) -> Reply {
        let to = if option.length == 0 { from } else { to };
        self.ask(self.board.legend.floor, None, |step| {
            step.ends = [from, to].map(|cell| Some(cell?.tile));
            match step.set_out(option) {
                Outcome::Pass if option.length > 0 => step.cross(from, |_| to),
                outcome => step.conclude(outcome),
            }
        })
    }

    /// A further step of a move: one that is forced, or the next of a run, whose price is 0.
    pub(crate) fn go_on(
        &mut self,
        from: Option<Participant>,
        to: Option<Participant>,
        direction: Direction,
        price: u32,
    ) -> Reply {
        self.ask(self.board.legend.floor, Some(direction), |step| {
            step.ends = [from, to].map(|cell| Some(cell?.tile));
            step.cost = price;
            step.cross(from, |_| to)
        })
    }

    pub(crate) fn leave(&mut self, tile: Tile, direction: Direction) -> Reply {
        self.cross(Some(tile), None, Some(direction))
    }

    /// A reply that gets through, at the jump's cost, if `tile` offers a jump.
    pub(crate) fn jump(&mut self, tile: Tile) -> Reply {
        let rule = &self.board.legend.tile(tile).rule;
        self.ask(tile, None, |step| match rule.jump_cost(step) {
            Some(cost) => Transition::plain(cost),
            None => step.conclude(Outcome::Blocked),
        })
    }

    #[inline]
    fn ask(
        &mut self,
        tile: Tile,
        direction: Option<Direction>,
        call: impl FnOnce(&mut Step) -> Transition,
    ) -> Reply {
        let logged = self.journal.changes.len();
        let mut step =
            Step::new(self.board, &mut self.state, &mut self.journal, self.position, tile);
        (step.direction, step.cost) = (direction, self.cost);
        (step.leaves_cell, step.counts_supply) = (true, self.counts_supply);
        let Transition { outcome, is_exit, cost } = call(&mut step);
        let asked = step.asked.get();
        let reads = step.reads.get();
        let writes = step.writes;
        let changed_inventory =
            self.journal.changes[logged..].iter().any(|change| matches!(change, Change::Item(..)));
        Reply { outcome, is_exit, cost, changed_inventory, asked, reads, writes }
    }
}
