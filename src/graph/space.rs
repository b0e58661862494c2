//! The state graph, explored lazily, with states packed behind ids.
//!
//! A state is split into the first walker's place and everything else, which is its *world*. Most
//! moves change only that place, so a node is two numbers and most edges need no hashing.

use super::Handling;
use super::stepper::{Prediction, Stepper};
use super::worlds::Worlds;
use crate::model::{Action, Fate, Move, PlaceId, Position, State, Tile, Topology};
use crate::ruleset::Level;

/// A walker in the middle of a jump has this row, and the tile it jumps to as its column. Passing
/// through that one node keeps the jumps among `n` cells at `2n` edges instead of `n²`.
const MID_JUMP: u32 = u32::MAX - 1;

/// A state: the id of its world, and where the first walker is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub(crate) world: u32,
    /// The number of a [`PlaceId`]. The numbers after the last place are the middles of jumps, one
    /// for each tile.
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
    topology: &'a Topology,
    stepper: Stepper<'a>,
    worlds: Worlds,
    /// The state being expanded, and the id of its world.
    state: State,
    loaded: u32,
    start: Node,
    /// What a walker on the map may try, which is the same everywhere, with the cost of each step.
    attempts: Vec<(Action, u32)>,
}

impl<'a> Space<'a> {
    pub(crate) fn new(level: &'a Level, handling: &[Handling]) -> Self {
        let topology = level.topology();
        let state = level.start.clone();
        let mut worlds = Worlds::default();
        let start = Node { world: worlds.intern(&state), place: place(topology, state.walkers[0]) };
        let stepper = Stepper::with_shortcuts(level, handling);
        let priced = |action| match action {
            Action::Go(direction) => (action, level.movement().cost(direction)),
            _ => (action, 0),
        };
        let attempts = stepper.attempts_on_the_map().into_iter().map(priced).collect();
        Self { topology, stepper, worlds, state, loaded: start.world, start, attempts }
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
        state.walkers[0] = position(self.topology, node.place);
        state.walkers.iter().all(|at| at.row != MID_JUMP).then_some(state)
    }

    /// The inverse of [`Self::state`].
    pub(crate) fn node_of(&mut self, state: &State) -> Node {
        Node { world: self.worlds.intern(state), place: place(self.topology, state.walkers[0]) }
    }

    /// Where the first walker is, unless it is in the middle of a jump.
    #[inline]
    pub(crate) fn first_walker(&self, node: Node) -> Option<Position> {
        Some(position(self.topology, node.place)).filter(|at| at.row != MID_JUMP)
    }

    /// Calls `visit` for each edge out of `node`, always in the same order. A won state has none.
    #[inline]
    pub(crate) fn expand(&mut self, node: Node, mut visit: impl FnMut(Edge)) {
        if self.loaded != node.world {
            self.worlds.load(node.world, &mut self.state);
            self.loaded = node.world;
        }
        self.state.walkers[0] = position(self.topology, node.place);
        if self.state.fate != Fate::Playing {
            return;
        }
        if let Some(walker) = self.state.walkers.iter().position(|at| at.row == MID_JUMP) {
            return self.land(walker, &mut visit);
        }
        for walker in 0..self.state.walkers.len() {
            let from = self.state.walkers[walker];
            if from == Position::OUTSIDE {
                self.enter_the_map(walker, &mut visit);
                continue;
            }
            // Only the first walker's plain steps leave the world as it is.
            let can_predict = walker == 0 && self.stepper.can_predict(&self.state, from);
            for index in 0..self.attempts.len() {
                let (action, cost) = self.attempts[index];
                let by = Move::new(walker, action);
                let prediction = match action {
                    Action::Go(direction) if can_predict => {
                        self.stepper.predict(&self.state, from, direction)
                    }
                    _ => Prediction::Unknown,
                };
                match prediction {
                    Prediction::Plain(to) => {
                        let to = Node { place: self.topology.place(to).0, ..node };
                        visit(Edge { to, by: Some(by), cost: cost.into(), ignored: &[] });
                    }
                    Prediction::Refused => {}
                    Prediction::Unknown => self.attempt(by, &mut visit),
                }
            }
            if let Some((tile, cost)) = self.stepper.jump(&mut self.state, walker) {
                if self.stepper.has_turns {
                    self.jump_directly(walker, tile, cost, &mut visit);
                    continue;
                }
                self.state.walkers[walker] = Position::new(MID_JUMP, tile.0.into());
                let to = self.current_node(walker > 0);
                visit(Edge { to, by: None, cost: cost.into(), ignored: &[] });
                self.state.walkers[walker] = from;
            }
        }
    }

    /// The cheapest move from one node to the next; `None` if that is the take-off of a jump.
    pub(crate) fn move_between(&mut self, from: Node, to: Node) -> Option<Move> {
        let mut lowest_cost = u64::MAX;
        let mut cheapest = None;
        self.expand(from, |edge| {
            if edge.to == to && edge.cost < lowest_cost {
                lowest_cost = edge.cost;
                cheapest = edge.by;
            }
        });
        cheapest
    }

    /// The edges of a walker who is in the middle of a jump.
    #[inline(never)]
    fn land(&mut self, walker: usize, mut visit: &mut dyn FnMut(Edge)) {
        let tile = Tile(self.state.walkers[walker].column as u16);
        for landing in self.stepper.landings(&self.state, tile) {
            self.attempt(Move::new(walker, Action::Jump(landing)), &mut visit);
        }
    }

    /// An edge for each jump from where `walker` stands. The shared node in the middle of a jump
    /// would also lead back to that cell, and so be a way to let a turn pass.
    #[inline(never)]
    fn jump_directly(&mut self, walker: usize, tile: Tile, cost: u32, visit: &mut dyn FnMut(Edge)) {
        let from = self.state.walkers[walker];
        for landing in self.stepper.landings(&self.state, tile) {
            if landing != from {
                let by = Move::new(walker, Action::Jump(landing));
                self.attempt(by, &mut |edge| {
                    visit(Edge { cost: edge.cost + u64::from(cost), ..edge })
                });
            }
        }
    }

    /// The edges of a walker who is outside.
    #[inline(never)]
    fn enter_the_map(&mut self, walker: usize, mut visit: &mut dyn FnMut(Edge)) {
        for action in self.stepper.attempts(&self.state, walker) {
            self.attempt(Move::new(walker, action), &mut visit);
        }
    }

    #[inline(never)]
    fn attempt(&mut self, by: Move, visit: &mut impl FnMut(Edge)) {
        let Some(cost) = self.stepper.apply(&mut self.state, by) else { return };
        if self.state.fate != Fate::Dead {
            let to = self.current_node(by.walker > 0 || !self.stepper.journal.changes.is_empty());
            visit(Edge { to, by: Some(by), cost, ignored: &self.stepper.trail });
        }
        self.stepper.undo(&mut self.state);
    }

    #[inline]
    fn current_node(&mut self, has_world_changed: bool) -> Node {
        let world = if has_world_changed { self.worlds.intern(&self.state) } else { self.loaded };
        Node { world, place: place(self.topology, self.state.walkers[0]) }
    }
}

/// [`Node::place`] for a walker at `at`.
#[inline]
fn place(topology: &Topology, at: Position) -> u32 {
    match at.row {
        MID_JUMP => topology.place_count() as u32 + at.column,
        _ => topology.place(at).0,
    }
}

/// The inverse of [`place`].
#[inline]
fn position(topology: &Topology, place: u32) -> Position {
    match place.checked_sub(topology.place_count() as u32) {
        None => topology.position(PlaceId(place)),
        Some(tile) => Position::new(MID_JUMP, tile),
    }
}
