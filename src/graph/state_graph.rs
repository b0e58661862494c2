use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};

use super::{Handling, Node, Profile, Space};
use crate::budget::{Budget, Meter, OutOfBudget};
use crate::collections::Map;
use crate::model::{Move, Position, Route, State};
use crate::ruleset::Level;

/// Every state of a level that can be reached alive, as a `petgraph` graph whose edges weigh what
/// their moves cost.
///
/// States that differ only in pickups that can never matter are one node, and their
/// [`state`](Self::state) shows those pickups untaken. A jump passes through a node of its own,
/// which has no state. A limit on moves is left to the caller.
pub struct StateGraph<'a> {
    /// Finding a move plays it and takes it back, which needs the space for itself.
    space: Mutex<Space<'a>>,
    graph: DiGraph<(), u64>,
    /// By node: its packed state, whether that is won, and its first edge.
    nodes: Vec<Node>,
    wins: Vec<bool>,
    first_edges: Vec<u32>,
}

impl<'a> StateGraph<'a> {
    /// Explores `level`, breadth first.
    ///
    /// # Errors
    /// If the graph outgrows `budget`.
    pub fn explore(level: &'a Level, budget: &Budget) -> Result<Self, OutOfBudget> {
        Self::metered(level, &Profile::new(level).handling, &mut Meter::new(budget), |_, _| {})
    }

    /// `on_pickups` hears of each edge that enters ignored pickups.
    pub(crate) fn metered(
        level: &'a Level,
        handling: &[Handling],
        meter: &mut Meter,
        mut on_pickups: impl FnMut(EdgeIndex, &[Position]),
    ) -> Result<Self, OutOfBudget> {
        let (mut space, mut graph) = (Space::new(level, handling), DiGraph::default());
        let (mut nodes, mut first_edges) = (vec![space.start()], Vec::new());
        let mut ids: Map<Node, NodeIndex> = Map::from_iter([(space.start(), graph.add_node(()))]);
        while let Some(&node) = nodes.get(first_edges.len()) {
            let from = NodeIndex::new(first_edges.len());
            first_edges.push(graph.edge_count() as u32);
            space.expand(node, |edge| {
                let to = *ids.entry(edge.to).or_insert_with(|| {
                    nodes.push(edge.to);
                    graph.add_node(())
                });
                let added = graph.add_edge(from, to, edge.cost);
                if !edge.ignored.is_empty() {
                    on_pickups(added, edge.ignored);
                }
            });
            if graph.edge_count() > i32::MAX as usize {
                return Err(OutOfBudget::Memory);
            }
            meter.spend(1, || {
                space.bytes()
                    + 2 * ids.allocation_size()
                    + 20 * nodes.len()
                    + 24 * graph.edge_count()
            })?;
        }
        let wins = nodes.iter().map(|&node| space.is_won(node)).collect();
        Ok(Self { space: Mutex::new(space), graph, nodes, wins, first_edges })
    }

    /// The graph, for any `petgraph` traversal or algorithm.
    pub fn graph(&self) -> &DiGraph<(), u64> {
        &self.graph
    }

    /// The node of the level's start.
    pub fn start(&self) -> NodeIndex {
        NodeIndex::new(0)
    }

    /// Whether the game is won at `node`, which then has no way out.
    ///
    /// # Panics
    /// If `node` is not in the graph.
    pub fn is_won(&self, node: NodeIndex) -> bool {
        self.wins[node.index()]
    }

    /// The state at `node`; `None` if that is the middle of a jump, or not in the graph.
    pub fn state(&self, node: NodeIndex) -> Option<State> {
        self.space().state(*self.nodes.get(node.index())?)
    }

    /// The cheapest moves along a path of nodes, such as `petgraph` returns.
    ///
    /// # Panics
    /// If a node is not in the graph.
    pub fn route(&self, path: &[NodeIndex]) -> Route {
        let (mut space, node) = (self.space(), |index: NodeIndex| self.nodes[index.index()]);
        path.windows(2)
            .filter_map(|pair| space.move_between(node(pair[0]), node(pair[1])))
            .collect()
    }

    /// The move that `edge` stands for; `None` for the take-off of a jump.
    pub(crate) fn move_of(&self, edge: EdgeIndex) -> Option<Move> {
        let (from, _) = self.graph.edge_endpoints(edge)?;
        self.moves_from(from)[edge.index() - self.first_edges[from.index()] as usize]
    }

    /// The moves of the edges out of `node`, in the order of their numbers.
    pub(crate) fn moves_from(&self, node: NodeIndex) -> Vec<Option<Move>> {
        let mut moves = Vec::new();
        self.space().expand(self.nodes[node.index()], |edge| moves.push(edge.by));
        moves
    }

    pub(crate) fn bytes(&self) -> usize {
        self.space().bytes() + 21 * self.nodes.len() + 24 * self.graph.edge_count()
    }

    fn space(&self) -> MutexGuard<'_, Space<'a>> {
        self.space.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for StateGraph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut graph = f.debug_struct("StateGraph");
        graph
            .field("nodes", &self.graph.node_count())
            .field("edges", &self.graph.edge_count())
            .finish()
    }
}
