//! The state graph, explored lazily, with states packed behind ids.

use smallvec::SmallVec;

use super::Handling;
use super::stepper::{Foresight, Stepper};
use super::worlds::Worlds;
use crate::model::{Action, Fate, Grid, Move, Position, State, Tile};
use crate::ruleset::Level;

/// A walker in the middle of a jump has this row, and the tile it jumps to as its column. Passing
/// through that one node keeps the jumps among `n` cells at `2n` edges instead of `n²`.
const MID_JUMP: u32 = u32::MAX - 1;

/// A state: the id of its world, and the first walker's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub(crate) world: u32,
    /// A cell's number; the grid's area for outside; beyond that, the middle of a jump.
    pub(crate) place: u32,
}

/// A move that leaves the walker alive.
pub(crate) struct Edge<'a> {
    pub(crate) to: Node,
    /// `None` for the take-off of a jump; the landing has the move.
    pub(crate) by: Option<Move>,
    pub(crate) cost: u64,
    /// The cells of [`Handling::Ignored`] pickups that it enters.
    pub(crate) ignored: &'a [Position],
}

/// The state graph of a level, less what `handling` leaves out. It knows nothing of a limit on moves.
pub(crate) struct Space<'a> {
    grid: &'a Grid,
    stepper: Stepper<'a>,
    worlds: Worlds,
    /// The state being expanded, and its world.
    state: State,
    loaded: u32,
    start: Node,
    /// What a walker on the map may try, which is the same everywhere, with the cost of each step.
    inside: Vec<(Action, u32)>,
}

impl<'a> Space<'a> {
    pub(crate) fn new(level: &'a Level, handling: &[Handling]) -> Self {
        let (grid, mut worlds, state) = (level.grid(), Worlds::default(), level.start.clone());
        let start = Node { world: worlds.intern(&state), place: place(grid, state.walkers[0]) };
        let stepper = Stepper::with_shortcuts(level, handling);
        let inside = stepper
            .attempts(&State { walkers: [Position::default()][..].into(), ..State::default() }, 0);
        let cost = |action| {
            if let Action::Go(direction) = action { level.movement().cost(direction) } else { 0 }
        };
        let inside = inside.into_iter().map(|action| (action, cost(action))).collect();
        Self { grid, stepper, worlds, state, loaded: start.world, start, inside }
    }

    pub(crate) fn start(&self) -> Node {
        self.start
    }

    #[inline]
    pub(crate) fn is_won(&self, node: Node) -> bool {
        self.worlds.is_won(node.world)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.worlds.bytes()
    }

    /// The state of `node`, unless it is the middle of a jump.
    pub(crate) fn state(&self, node: Node) -> Option<State> {
        let mut state = self.state.clone();
        self.worlds.load(node.world, &mut state);
        state.walkers[0] = position(self.grid, node.place);
        state.walkers.iter().all(|at| at.row != MID_JUMP).then_some(state)
    }

    /// Calls `visit` for each edge out of `node`, always in the same order. A won state has none.
    #[inline]
    pub(crate) fn expand(&mut self, node: Node, mut visit: impl FnMut(Edge)) {
        if self.loaded != node.world {
            self.worlds.load(node.world, &mut self.state);
            self.loaded = node.world;
        }
        self.state.walkers[0] = position(self.grid, node.place);
        if self.state.fate != Fate::Playing {
            return;
        }
        if let Some(walker) = self.state.walkers.iter().position(|at| at.row == MID_JUMP) {
            let landings =
                self.stepper.landings(&self.state, Tile(self.state.walkers[walker].column as u16));
            return self.attempt_all(
                walker,
                landings.into_iter().map(Action::Jump).collect(),
                &mut visit,
            );
        }
        for walker in 0..self.state.walkers.len() {
            if self.state.walkers[walker] == Position::OUTSIDE {
                self.attempt_all(walker, self.stepper.attempts(&self.state, walker), &mut visit);
                continue;
            }
            // Only the first walker's plain steps leave the world as it is.
            let from = self.state.walkers[walker];
            let can_foresee = walker == 0 && self.stepper.can_foresee(&self.state, from);
            for index in 0..self.inside.len() {
                let (action, cost) = self.inside[index];
                let foresight = match action {
                    Action::Go(direction) if can_foresee => {
                        self.stepper.foresee(&self.state, from, direction)
                    }
                    _ => Foresight::Unknown,
                };
                match foresight {
                    Foresight::Plain(to) => {
                        let to = Node { place: self.grid.index(to) as u32, ..node };
                        visit(Edge {
                            to,
                            by: Some(Move::new(0, action)),
                            cost: cost.into(),
                            ignored: &[],
                        });
                    }
                    Foresight::Refused => {}
                    Foresight::Unknown => self.attempt(Move::new(walker, action), &mut visit),
                }
            }
            if let Some((tile, cost)) = self.stepper.jump(&mut self.state, walker) {
                let from = std::mem::replace(
                    &mut self.state.walkers[walker],
                    Position::new(MID_JUMP, tile.0.into()),
                );
                visit(Edge {
                    to: self.node(walker > 0),
                    by: None,
                    cost: cost.into(),
                    ignored: &[],
                });
                self.state.walkers[walker] = from;
            }
        }
    }

    /// The cheapest move from one node to the next; `None` if that is the take-off of a jump.
    pub(crate) fn move_between(&mut self, from: Node, to: Node) -> Option<Move> {
        let mut best = (u64::MAX, None);
        self.expand(from, |edge| {
            if edge.to == to && edge.cost < best.0 {
                best = (edge.cost, edge.by);
            }
        });
        best.1
    }

    #[inline(never)]
    fn attempt_all(
        &mut self,
        walker: usize,
        actions: SmallVec<[Action; 8]>,
        mut visit: &mut dyn FnMut(Edge),
    ) {
        actions.into_iter().for_each(|action| self.attempt(Move::new(walker, action), &mut visit));
    }

    #[inline(never)]
    fn attempt(&mut self, by: Move, visit: &mut impl FnMut(Edge)) {
        let Some(cost) = self.stepper.apply(&mut self.state, by) else { return };
        if self.state.fate != Fate::Dead {
            let to = self.node(by.walker > 0 || !self.stepper.journal.changes.is_empty());
            visit(Edge { to, by: Some(by), cost, ignored: &self.stepper.trail });
        }
        self.stepper.undo(&mut self.state);
    }

    #[inline]
    fn node(&mut self, world_changed: bool) -> Node {
        let world = if world_changed { self.worlds.intern(&self.state) } else { self.loaded };
        Node { world, place: place(self.grid, self.state.walkers[0]) }
    }
}

#[inline]
fn place(grid: &Grid, at: Position) -> u32 {
    match at.row {
        ..MID_JUMP => grid.index(at) as u32,
        MID_JUMP => grid.area() as u32 + 1 + at.column,
        _ => grid.area() as u32,
    }
}

#[inline]
fn position(grid: &Grid, place: u32) -> Position {
    match place.checked_sub(grid.area() as u32) {
        None => grid.position(place as usize),
        Some(0) => Position::OUTSIDE,
        Some(beyond) => Position::new(MID_JUMP, beyond - 1),
    }
}
