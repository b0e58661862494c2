//! The most of a counter that nothing reads, without putting the pickups taken into the state.
//!
//! Within a strongly connected component of the state graph, a walker can cross every edge and
//! still leave by any way out. So a route is a *chain* of components, and it collects the union of
//! their pickups. Only the chain is searched for, by branch and bound. That is exponential in the
//! worst case, but where moves can be undone the first chain that is tried is the best.

use fixedbitset::FixedBitSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::budget::{Meter, OutOfBudget};
use crate::collections::{IndexSet, Map, Set, breadth_first_path};
use crate::graph::StateGraph;
use crate::model::{Item, Position, Route};
use crate::rule::Probe;
use crate::ruleset::WinPlace;
use crate::search::{Found, Job};

/// A bit for each pickup that some edge enters.
type PickupSet = FixedBitSet;

/// A strongly connected component.
struct Component {
    /// The pickups on its own edges.
    inside: PickupSet,
    /// The pickups on all edges that can be reached from it.
    ahead: PickupSet,
    /// One edge for each next component and set of pickups on the way there.
    ways_out: Vec<EdgeIndex>,
    can_end: bool,
}

/// A route through the components.
struct Chain {
    worth: u64,
    /// The edges from each component to the next.
    edges: Vec<EdgeIndex>,
}

/// The state graph, with the pickups on its edges.
struct PickupGraph<'a> {
    states: StateGraph<'a>,
    /// By pickup, how much of the counter it gives.
    worths: Vec<u64>,
    /// The pickups on each edge that has any.
    on_edge: Map<EdgeIndex, Vec<usize>>,
    /// By node, the number of its component. Each component comes after all that it leads to.
    component_of: Vec<usize>,
}

/// Every tile that gives `item` must be an ignored pickup.
pub(super) fn search(job: &Job, item: Item, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let level = job.level;
    let mut graph = PickupGraph::explore(job, item, meter)?;
    let components = graph.find_components(level.goal.place != WinPlace::NoWin, meter)?;
    let Some(chain) = graph.best_chain(&components, meter)? else { return Ok(Found::Unsolvable) };
    let total = chain.worth + u64::from(level.start.inventory.count(item));
    let route = if job.wants_route { Some(graph.route(&chain, meter)?) } else { None };
    Ok(Found::Solved(total.min(level.board.capacity(item).into()), route))
}

impl<'a> PickupGraph<'a> {
    fn explore(job: &Job<'a>, item: Item, meter: &mut Meter) -> Result<Self, OutOfBudget> {
        let mut cells = IndexSet::<Position>::default();
        let mut on_edge = Map::default();
        let note_pickups = |edge, entered: &[Position]| {
            on_edge.insert(edge, entered.iter().map(|&cell| cells.insert_full(cell).0).collect());
        };
        let states = StateGraph::metered(job.level, &job.profile().handling, meter, note_pickups)?;

        let board = &job.level.board;
        let mut probe = Probe::new(board, board.legend.empty_inventory());
        let mut worths = Vec::with_capacity(cells.len());
        for cell in cells {
            probe.enter(board.grid.tile(board.grid.index(cell)), None);
            worths.push(probe.inventory().count(item).into());
            probe.undo();
        }
        Ok(Self { states, worths, on_edge, component_of: Vec::new() })
    }

    fn pickups(&self, edge: EdgeIndex) -> &[usize] {
        self.on_edge.get(&edge).map_or(&[], Vec::as_slice)
    }

    fn no_pickups(&self) -> PickupSet {
        PickupSet::with_capacity(self.worths.len())
    }

    fn worth(&self, pickups: impl Iterator<Item = usize>) -> u64 {
        pickups.map(|pickup| self.worths[pickup]).sum()
    }

    fn target(&self, edge: EdgeIndex) -> NodeIndex {
        self.states.graph().raw_edges()[edge.index()].target()
    }

    /// Numbers the components, and returns them in that order.
    fn find_components(
        &mut self,
        must_win: bool,
        meter: &mut Meter,
    ) -> Result<Vec<Component>, OutOfBudget> {
        let graph = self.states.graph();
        let groups = kosaraju_scc(graph);
        let component_bytes = 160 + self.worths.len() / 4;
        meter.check(
            self.states.bytes().saturating_add(groups.len().saturating_mul(component_bytes)),
        )?;
        self.component_of = vec![0; graph.node_count()];
        let mut components: Vec<Component> = Vec::new();
        for (number, nodes) in groups.iter().enumerate() {
            for node in nodes {
                self.component_of[node.index()] = number;
            }
            let mut inside = self.no_pickups();
            let mut ahead = self.no_pickups();
            let mut ways_out = Map::default();
            for edge in nodes.iter().flat_map(|&node| graph.edges(node)) {
                let next = self.component_of[edge.target().index()];
                let pickups = self.pickups(edge.id());
                ahead.extend(pickups.iter().copied());
                if next == number {
                    inside.extend(pickups.iter().copied());
                } else if ways_out.insert((next, pickups), edge.id()).is_none() {
                    ahead.union_with(&components[next].ahead);
                }
            }
            let mut ways_out: Vec<EdgeIndex> = ways_out.into_values().collect();
            ways_out.sort_unstable();
            // A won state has no way out, so it is a component by itself.
            let can_end = !must_win || self.states.is_won(nodes[0]);
            components.push(Component { inside, ahead, ways_out, can_end });
        }
        Ok(components)
    }

    /// The chain of the highest worth, by depth-first search. A branch is cut if even all the
    /// pickups ahead of it would not beat the best chain so far.
    fn best_chain(
        &self,
        components: &[Component],
        meter: &mut Meter,
    ) -> Result<Option<Chain>, OutOfBudget> {
        let mut best: Option<Chain> = None;
        let mut edges = Vec::new();
        let mut visited = Set::default();
        // Each entry has the number of edges before its own, that edge, and the pickups so far.
        let mut stack = vec![(0, None, self.no_pickups())];
        while let Some((depth, edge, mut taken)) = stack.pop() {
            edges.truncate(depth);
            edges.extend(edge);
            let entrance = edge.map_or(self.states.start(), |edge| self.target(edge));
            let number = self.component_of[entrance.index()];
            let component = &components[number];
            taken.union_with(&component.inside);
            let beats_best = |worth| best.as_ref().is_none_or(|best| worth > best.worth);
            if !beats_best(self.worth(taken.union(&component.ahead)))
                || !visited.insert((number, taken.clone()))
            {
                continue;
            }
            let entry_bytes = 96 + self.worths.len() / 8;
            meter.spend(1, || self.states.bytes() + (visited.len() + stack.len()) * entry_bytes)?;
            if component.can_end {
                let worth = self.worth(taken.ones());
                if beats_best(worth) {
                    best = Some(Chain { worth, edges: edges.clone() });
                }
            }
            for &way_out in &component.ways_out {
                let mut taken = taken.clone();
                taken.extend(self.pickups(way_out).iter().copied());
                stack.push((edges.len(), Some(way_out), taken));
            }
        }
        Ok(best)
    }

    /// Empties each component of `chain`, nearest pickup first, and then leaves by the next edge.
    fn route(&self, chain: &Chain, meter: &mut Meter) -> Result<Route, OutOfBudget> {
        let mut moves = Vec::new();
        let mut taken = self.no_pickups();
        let mut node = self.states.start();
        let mut ways_out = chain.edges.iter();
        loop {
            meter.check(self.states.bytes())?;
            let gains = |edge| {
                self.pickups(edge).iter().any(|&pickup| !taken[pickup])
                    && self.are_in_one_component(node, self.target(edge))
            };
            let leg = self.shortest_leg(node, gains).or_else(|| {
                let way_out = *ways_out.next()?;
                self.shortest_leg(node, |edge| edge == way_out)
            });
            let Some(leg) = leg else { return Ok(Route::from_iter(moves)) };
            for edge in leg {
                taken.extend(self.pickups(edge).iter().copied());
                moves.extend(self.states.move_of(edge));
                node = self.target(edge);
            }
        }
    }

    fn are_in_one_component(&self, node: NodeIndex, other: NodeIndex) -> bool {
        self.component_of[node.index()] == self.component_of[other.index()]
    }

    /// The fewest edges from `start` that end with one that `is_wanted`. All but that last edge
    /// stay inside the component of `start`.
    fn shortest_leg(
        &self,
        start: NodeIndex,
        is_wanted: impl Fn(EdgeIndex) -> bool,
    ) -> Option<Vec<EdgeIndex>> {
        let graph = self.states.graph();
        let wanted_edge = |node| graph.edges(node).map(|edge| edge.id()).find(|&id| is_wanted(id));
        let successors =
            |node| graph.neighbors(node).filter(|&next| self.are_in_one_component(start, next));
        let nodes = breadth_first_path(start, successors, |node| wanted_edge(node).is_some())?;
        let edges = nodes.windows(2).map(|pair| graph.find_edge(pair[0], pair[1]));
        edges.chain([wanted_edge(*nodes.last()?)]).collect()
    }
}
