//! The most of a counter that nothing reads, without putting the subsets taken into the state.
//!
//! Within a strongly connected component a walker can cross every edge and still leave by any way
//! out. So a route is a chain of components, and its yield is the union of their pickups. Only the
//! choice of chain is searched, and where moves can be undone the first chain tried is the best.

use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::budget::{Meter, OutOfBudget};
use crate::collections::Map;
use crate::graph::StateGraph;
use crate::model::{Item, Position, Route};
use crate::rule::Probe;
use crate::ruleset::WinPlace;
use crate::search::{Found, Job};

/// A set of pickups, one bit each.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Haul(Vec<u64>);

impl Haul {
    /// Returns whether any of `pickups` is new.
    fn add(&mut self, pickups: &[usize]) -> bool {
        let is_new = self.lacks_any(pickups);
        pickups.iter().for_each(|pickup| self.0[pickup / 64] |= 1 << (pickup % 64));
        is_new
    }

    fn lacks_any(&self, pickups: &[usize]) -> bool {
        pickups.iter().any(|pickup| self.0[pickup / 64] >> (pickup % 64) & 1 == 0)
    }

    fn with(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
        self
    }
}

struct Component {
    /// The pickups on its own edges, and on all edges that can be reached from it.
    own: Haul,
    ahead: Haul,
    ways_out: Vec<EdgeIndex>,
    can_end: bool,
}

struct Field<'a> {
    states: StateGraph<'a>,
    /// What each pickup is worth, and the pickups on each edge that has any.
    worth: Vec<u64>,
    on_edge: Map<EdgeIndex, Vec<usize>>,
    component_of: Vec<usize>,
}

pub(super) fn search(job: &Job, item: Item, meter: &mut Meter) -> Result<Found, OutOfBudget> {
    let mut field = Field::explore(job, item, meter)?;
    let components = field.components(job.level.goal.place != WinPlace::NoWin, meter)?;
    let Some((total, chain)) = field.best_chain(&components, meter)? else {
        return Ok(Found::Unsolvable);
    };
    let total = total + u64::from(job.level.start.inventory.count(item));
    let route = job.wants_route.then(|| field.route(&chain, meter)).transpose()?;
    Ok(Found::Solved(total.min(job.level.legend().item(item).max.into()), route))
}

impl<'a> Field<'a> {
    fn explore(job: &Job<'a>, item: Item, meter: &mut Meter) -> Result<Self, OutOfBudget> {
        let (board, mut worth, mut on_edge) = (&job.level.board, Vec::new(), Map::default());
        let (mut numbers, mut probe) =
            (Map::<Position, usize>::default(), Probe::new(board, board.legend.empty_inventory()));
        let states =
            StateGraph::metered(job.level, &job.profile().handling, meter, |edge, cells| {
                let mut number = |cell: &Position| {
                    *numbers.entry(*cell).or_insert_with(|| {
                        probe.undo();
                        probe.enter(board.grid.tile(board.grid.index(*cell)), None);
                        worth.push(probe.inventory().count(item).into());
                        worth.len() - 1
                    })
                };
                on_edge.insert(edge, cells.iter().map(&mut number).collect());
            })?;
        Ok(Self { states, worth, on_edge, component_of: Vec::new() })
    }

    fn pickups(&self, edge: EdgeIndex) -> &[usize] {
        self.on_edge.get(&edge).map_or(&[], Vec::as_slice)
    }

    fn nothing(&self) -> Haul {
        Haul(vec![0; self.worth.len().div_ceil(64)])
    }

    fn value(&self, haul: &Haul) -> u64 {
        self.worth
            .iter()
            .enumerate()
            .filter(|&(pickup, _)| !haul.lacks_any(&[pickup]))
            .map(|(_, worth)| worth)
            .sum()
    }

    fn head(&self, edge: EdgeIndex) -> NodeIndex {
        self.states.graph().raw_edges()[edge.index()].target()
    }

    /// The components, each after all that it leads to.
    fn components(
        &mut self,
        must_win: bool,
        meter: &mut Meter,
    ) -> Result<Vec<Component>, OutOfBudget> {
        let groups = kosaraju_scc(self.states.graph());
        meter.check(self.states.bytes() + groups.len() * (160 + self.worth.len() / 4))?;
        self.component_of = vec![0; self.states.graph().node_count()];
        let mut components: Vec<Component> = Vec::new();
        for (number, group) in groups.iter().enumerate() {
            group.iter().for_each(|node| self.component_of[node.index()] = number);
            let (mut own, mut ahead, mut ways_out) =
                (self.nothing(), self.nothing(), Map::default());
            for edge in group.iter().flat_map(|&node| self.states.graph().edges(node)) {
                let (beyond, pickups) =
                    (self.component_of[edge.target().index()], self.pickups(edge.id()));
                ahead.add(pickups);
                if beyond == number {
                    own.add(pickups);
                } else if ways_out.insert((beyond, pickups), edge.id()).is_none() {
                    ahead = ahead.with(&components[beyond].ahead);
                }
            }
            let mut ways_out: Vec<EdgeIndex> = ways_out.into_values().collect();
            ways_out.sort_unstable();
            components.push(Component {
                own,
                ahead,
                ways_out,
                can_end: !must_win || self.states.is_won(group[0]),
            });
        }
        Ok(components)
    }

    /// The highest yield, and the edges between the components of a chain that has it.
    fn best_chain(
        &self,
        components: &[Component],
        meter: &mut Meter,
    ) -> Result<Option<(u64, Vec<EdgeIndex>)>, OutOfBudget> {
        let (mut best, mut chain, mut tried) =
            (None::<(u64, Vec<EdgeIndex>)>, Vec::new(), Map::default());
        let mut stack = vec![(0, None, self.nothing())];
        while let Some((depth, edge, haul)) = stack.pop() {
            chain.truncate(depth);
            chain.extend(edge);
            let number =
                self.component_of[edge.map_or(self.states.start(), |edge| self.head(edge)).index()];
            let (component, record) = (&components[number], best.as_ref().map(|best| best.0));
            let haul = haul.with(&component.own);
            if Some(self.value(&haul.clone().with(&component.ahead))) <= record
                || tried.insert((number, haul.clone()), ()).is_some()
            {
                continue;
            }
            meter.spend(1, || {
                self.states.bytes() + (tried.len() + stack.len()) * (96 + self.worth.len() / 8)
            })?;
            if component.can_end && Some(self.value(&haul)) > record {
                best = Some((self.value(&haul), chain.clone()));
            }
            for &edge in &component.ways_out {
                let mut haul = haul.clone();
                haul.add(self.pickups(edge));
                stack.push((chain.len(), Some(edge), haul));
            }
        }
        Ok(best)
    }

    /// Sweeps each component of `chain`, nearest pickup first, before it leaves by the next edge.
    fn route(&mut self, chain: &[EdgeIndex], meter: &mut Meter) -> Result<Route, OutOfBudget> {
        let (mut edges, mut haul, mut at) = (Vec::new(), self.nothing(), self.states.start());
        for way_out in chain.iter().map(Some).chain([None]) {
            let component = self.component_of[at.index()];
            while self.component_of[at.index()] == component {
                let stays = |edge| self.component_of[self.head(edge).index()] == component;
                let leg = self.leg(at, |edge| stays(edge) && haul.lacks_any(self.pickups(edge)));
                let Some(leg) = leg.or_else(|| self.leg(at, |edge| Some(&edge) == way_out)) else {
                    break;
                };
                meter.check(self.states.bytes())?;
                for edge in leg {
                    haul.add(self.pickups(edge));
                    at = self.head(edge);
                    edges.push(edge);
                }
            }
        }
        Ok(edges.into_iter().filter_map(|edge| self.states.move_of(edge)).collect())
    }

    /// The fewest edges inside the component of `from` that lead across a `wanted` one.
    fn leg(&self, from: NodeIndex, wanted: impl Fn(EdgeIndex) -> bool) -> Option<Vec<EdgeIndex>> {
        let graph = self.states.graph();
        let (mut came_by, mut queue) = (Map::from_iter([(from, None)]), VecDeque::from([from]));
        while let Some(node) = queue.pop_front() {
            for edge in graph.edges(node) {
                if wanted(edge.id()) {
                    let earlier =
                        |edge: &EdgeIndex| came_by[&graph.raw_edges()[edge.index()].source()];
                    let mut leg: Vec<EdgeIndex> =
                        std::iter::successors(Some(edge.id()), earlier).collect();
                    leg.reverse();
                    return Some(leg);
                }
                let stays =
                    self.component_of[edge.target().index()] == self.component_of[from.index()];
                if stays && came_by.try_insert(edge.target(), Some(edge.id())).is_ok() {
                    queue.push_back(edge.target());
                }
            }
        }
        None
    }
}
