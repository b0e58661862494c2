//! The model that leaves nothing out: each state is a node, and each move an edge.
//!
//! It asks [`Space`] for every move, so it is exact under any mechanic and any plugin.

use fixedbitset::FixedBitSet;

use super::escapes::Escapes;
use super::search::{Model, MoveKey, Plan, Successors, WIN};
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{IndexSet, Map};
use crate::graph::{Node, Profile, Space, Tracer};
use crate::model::{Action, Move, Position, State};
use crate::rule::{Properties, Role};
use crate::ruleset::{Level, Mechanics};

/// The mechanics under which a walker who steps onto a cell enters no other on the way.
const SINGLE_STEPS: Mechanics = Mechanics::WALKING
    .union(Mechanics::ANY_ANSWER)
    .union(Mechanics::OWN_ACTIONS)
    .union(Mechanics::PLUGIN_GOAL)
    .union(Mechanics::GOAL_OUTSIDE)
    .union(Mechanics::GOAL_BLOCKS)
    .union(Mechanics::FLOORS);

/// The work of one edge, which is mostly that of finding its end in a hash table.
const WORK_PER_EDGE: u64 = 8;

/// A move, its cost and its end. The take-off of a jump has no move.
type SpaceEdge = (Option<Move>, u64, Node);

pub(super) struct States<'a> {
    level: &'a Level,
    escapes: &'a Escapes,
    space: Space<'a>,
    tracer: Tracer<'a>,
    /// Each state with the last checkpoint entered, as an index of `checkpoints`.
    nodes: IndexSet<(Node, u32)>,
    checkpoints: IndexSet<Option<Position>>,
    /// Whether a step enters only the cell that it sets out for, so that it need not be traced.
    has_single_steps: bool,
    /// The pairs of places of which some move enters the second straight after the first.
    pub(super) steps: IndexSet<(Position, Position)>,
    /// By place and direction: the single steps that are in `steps`, which spares hashing them.
    known_steps: FixedBitSet,
    /// The walker and the first landing of each jump that has been seen.
    jump_hubs: Map<Node, Option<(usize, Position)>>,
    work: u64,
}

impl<'a> States<'a> {
    pub(super) fn new(level: &'a Level, profile: &Profile, escapes: &'a Escapes) -> Self {
        let space = Space::new(level, &profile.handling);
        let ends_the_move = |&tile| {
            let resting = Properties::UNDIRECTED | Properties::MONOTONE | Properties::PUSHABLE;
            level.legend().tile(tile).properties.intersects(resting)
        };
        Self {
            level,
            escapes,
            nodes: IndexSet::from_iter([(space.start(), 0)]),
            space,
            tracer: Tracer::new(level),
            checkpoints: IndexSet::from_iter([None]),
            has_single_steps: level.uses_only(SINGLE_STEPS)
                && level.start.walkers.len() == 1
                && escapes.is_empty()
                && profile.tiles.iter().all(ends_the_move),
            steps: IndexSet::default(),
            known_steps: FixedBitSet::new(),
            jump_hubs: Map::default(),
            work: 0,
        }
    }

    fn edges(&mut self, node: u32) -> Vec<SpaceEdge> {
        let mut edges = Vec::new();
        let (from, _) = self.nodes[node as usize];
        self.space.expand(from, |edge| edges.push((edge.by, edge.cost, edge.to)));
        edges
    }

    /// Notes a step between neighbours. Says whether `by` is one, and so needs no tracing.
    fn note_single_step(&mut self, from: Node, by: Move) -> bool {
        let topology = self.level.topology();
        let (Action::Go(direction), Some(at)) = (by.action, self.space.first_walker(from)) else {
            return false;
        };
        let directions = topology.directions();
        let index = directions.iter().position(|&other| other == direction);
        let (Some(index), true) = (index, self.has_single_steps) else { return false };
        let bit = topology.place(at).index() * directions.len() + index;
        self.known_steps.grow(bit + 1);
        if !self.known_steps.put(bit) {
            self.steps.insert((at, topology.neighbor(at, direction).unwrap_or(Position::OUTSIDE)));
        }
        true
    }

    /// Notes the steps of a move, and returns the checkpoint after it.
    fn trace(&mut self, state: &mut State, by: Move, to: Node, checkpoint: u32) -> u32 {
        let mut from = state.walkers[by.walker];
        let Some((_, trail)) = self.tracer.preview(state, by) else { return checkpoint };
        let after = self.escapes.checkpoint_after(self.checkpoints[checkpoint as usize], trail);
        for &cell in trail {
            self.steps.insert((from, cell));
            from = cell;
        }
        // A trail holds only cells of the map.
        let topology = self.level.topology();
        let ends_outside = topology.has_outside()
            && self.space.state(to).is_some_and(|end| end.walkers[by.walker] == Position::OUTSIDE);
        if ends_outside {
            self.steps.insert((from, Position::OUTSIDE));
        }
        self.checkpoints.insert_full(after).0 as u32
    }

    /// Notes the jumps from `state` as steps by way of their first landing, so that the steps
    /// among many pads stay linear in number.
    fn note_jumps(&mut self, state: &State, mid_jump: Node) {
        let hub = self.jump_hubs.entry(mid_jump).or_insert_with(|| {
            let mut hub = None;
            self.space.expand(mid_jump, |edge| {
                if let Some(Move { walker, action: Action::Jump(landing) }) = edge.by {
                    let (_, first) = *hub.get_or_insert((walker, landing));
                    self.steps.insert((first, landing));
                }
            });
            hub
        });
        if let Some((walker, first)) = *hub {
            self.steps.insert((state.walkers[walker], first));
        }
    }

    fn id(&mut self, node: Node, checkpoint: u32) -> u32 {
        if self.space.is_won(node) {
            WIN
        } else {
            self.nodes.insert_full((node, checkpoint)).0 as u32
        }
    }
}

impl Model for States<'_> {
    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn expand(
        &mut self,
        node: u32,
        successors: &mut Successors,
        _: &mut Meter,
    ) -> Result<(), OutOfBudget> {
        let (from, checkpoint) = self.nodes[node as usize];
        // Unpacking the state is slow, and most moves do not need it.
        let mut unpacked = None;
        for (by, _, to) in self.edges(node) {
            self.work += WORK_PER_EDGE;
            let mut next_checkpoint = checkpoint;
            if !by.is_some_and(|by| self.note_single_step(from, by)) {
                match (unpacked.get_or_insert_with(|| self.space.state(from)), by) {
                    (Some(state), Some(by)) => {
                        next_checkpoint = self.trace(state, by, to, checkpoint)
                    }
                    (Some(state), None) => self.note_jumps(state, to),
                    (None, Some(Move { action: Action::Jump(landing), .. })) => {
                        let before = self.checkpoints[checkpoint as usize];
                        let after = self.escapes.checkpoint_after(before, &[landing]);
                        next_checkpoint = self.checkpoints.insert_full(after).0 as u32;
                    }
                    _ => {}
                }
            }
            successors.moves.push(self.id(to, next_checkpoint));
        }
        if !self.escapes.is_empty()
            && let Some(state) = self.space.state(from)
        {
            let home = self.checkpoints[checkpoint as usize];
            for target in self.escapes.targets(self.level, &state, home) {
                let to = self.space.node_of(&target);
                successors.escapes.push(self.id(to, checkpoint));
            }
        }
        Ok(())
    }

    fn describe_moves(&mut self, node: u32) -> Vec<(MoveKey, u64)> {
        let state = self.space.state(self.nodes[node as usize].0);
        let state = state.as_ref().unwrap_or(&self.level.start);
        let take_off = MoveKey { cell: Position::OUTSIDE, action: None };
        let edges = self.edges(node).into_iter();
        edges
            .map(|(by, cost, _)| (by.map_or(take_off, |by| move_key(self.level, state, by)), cost))
            .collect()
    }

    fn wins_within(&self, node: u32) -> bool {
        self.space.is_won(self.nodes[node as usize].0)
    }

    fn covers(&self, node: u32, cell: Position) -> bool {
        let (node, _) = self.nodes[node as usize];
        if self.level.start.walkers.len() == 1 {
            return self.space.first_walker(node) == Some(cell);
        }
        self.space.state(node).is_some_and(|state| state.walkers.contains(&cell))
    }

    fn forces(&self, node: u32, cells: &[Position]) -> bool {
        self.space
            .first_walker(self.nodes[node as usize].0)
            .is_some_and(|at| cells.binary_search(&at).is_ok())
    }

    fn route(&mut self, plan: &Plan) -> Option<Vec<Move>> {
        Some(plan.edges.iter().filter_map(|&(node, index)| self.edges(node)[index].0).collect())
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn bytes(&self) -> usize {
        // An entry of an index set also holds its hash and its index, and the sets need room to grow.
        self.space.bytes() + 48 * self.nodes.len() + 48 * self.steps.len()
    }
}

/// What the move `by` from `state` is to a designer.
pub(super) fn move_key(level: &Level, state: &State, by: Move) -> MoveKey {
    let from = state.walkers[by.walker];
    let cell = match by.action {
        Action::Go(direction) | Action::Named(_, direction) => {
            level.topology().neighbor(from, direction)
        }
        Action::Enter(_, cell) | Action::Jump(cell) => Some(cell),
        _ => return MoveKey { cell: from, action: Some(by.action) },
    };
    let role =
        cell.map(|cell| level.legend().tile(state.tile_at(level.grid(), cell)).description.role);
    let action = (role == Some(Role::Block)).then_some(by.action);
    MoveKey { cell: cell.unwrap_or(Position::OUTSIDE), action }
}
