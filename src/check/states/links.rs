//! The state graph as seen on the map: which regions are entered, and from which.

use petgraph::graph::{DiGraph, NodeIndex};

use crate::check::Subject;
use crate::collections::Map;
use crate::graph::{Node, Regions, Space, Tracer};
use crate::model::{Action, Move, Position, State};
use crate::rule::Properties;
use crate::ruleset::Level;

/// The cell that `by` sets out for from `from`: for an action of the movement's own, that same cell.
pub(super) fn aim(level: &Level, from: Position, by: Move) -> Position {
    match by.action {
        Action::Go(way) | Action::Named(_, way) => {
            level.topology().neighbor(from, way).unwrap_or(Position::OUTSIDE)
        }
        Action::Enter(_, cell) | Action::Jump(cell) => cell,
        Action::Own(_) | Action::Wait | Action::Turn(_) | Action::Stop => from,
    }
}

pub(super) struct Links<'a> {
    subject: &'a Subject<'a>,
    regions: &'a Regions,
    tracer: Tracer<'a>,
    /// By tile number: whether entering it may move the walker on.
    carries: Vec<bool>,
    /// The state of the last node, kept as most nodes in a row share their world.
    loaded: Option<(u32, State)>,
    graph: DiGraph<(), ()>,
    known: Map<(NodeIndex, NodeIndex), ()>,
}

impl<'a> Links<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, regions: &'a Regions) -> Self {
        let resting = Properties::UNDIRECTED | Properties::MONOTONE;
        let tiles = subject.level.legend().tiles.iter();
        let carries = tiles
            .map(|info| info.as_ref().is_some_and(|info| !info.properties.intersects(resting)))
            .collect();
        let (tracer, graph) =
            (Tracer::new(subject.level), regions.graph.filter_map(|_, _| Some(()), |_, _| None));
        Self { subject, regions, tracer, carries, loaded: None, graph, known: Map::default() }
    }

    /// Notes the `moves` out of `node`. If that is the middle of a jump, it took off at `parent`.
    pub(super) fn record(&mut self, space: &Space, node: Node, parent: Node, moves: &[Move]) {
        let (level, grid) = (self.subject.level, self.subject.level.grid());
        let mut state = match self.loaded.take() {
            Some((world, mut state))
                if world == node.world && (node.place as usize) < grid.area() =>
            {
                state.walkers[0] = grid.position(node.place as usize);
                state
            }
            _ => match space.state(node).or_else(|| space.state(parent)) {
                Some(state) => state,
                None => return,
            },
        };
        for &by in moves {
            let mut from = state.walkers[by.walker];
            let to = aim(level, from, by);
            let is_ride = grid.contains(to) && self.carries[state.tile_at(grid, to).index()];
            let cells = match is_ride || matches!(by.action, Action::Own(_)) {
                true => self.tracer.trail(&mut state, by),
                false => &[to],
            };
            for &cell in cells {
                let ends =
                    self.regions.at(std::mem::replace(&mut from, cell)).zip(self.regions.at(cell));
                if let Some((a, b)) =
                    ends.filter(|&(a, b)| a != b && self.known.insert((a, b), ()).is_none())
                {
                    self.graph.add_edge(a, b, ());
                }
            }
        }
        self.loaded = Some((node.world, state));
    }

    /// Which regions were entered, and the links.
    pub(super) fn finish(self) -> (Vec<bool>, DiGraph<(), ()>) {
        let mut reached = vec![false; self.regions.count()];
        let entered = self.graph.raw_edges().iter().map(|edge| edge.target());
        entered
            .chain(self.regions.starts(self.subject.level))
            .for_each(|region| reached[region.index()] = true);
        (reached, self.graph)
    }
}
