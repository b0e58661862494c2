//! A lower bound on the cost of a win: the distance to one in the [`Relaxation`].
//!
//! On its own the relaxation is too hopeful, since it may find a key wherever one could ever be
//! dropped. So the bound also remembers a few *events*, such as "a red key was put into some cell"
//! or "some locked red door was changed". A move that finds a changed cell *needs* the events of
//! that change, and is allowed only after they have happened. For each subset of the *tracked*
//! events, a *layer* holds the distance of every relaxed node. A move leads to the same layer or to
//! a superset, so one backward Dijkstra search fills each layer, the larger subsets first.
//!
//! A real state is looked up in the layer of the events that its changed cells show. A real move is
//! allowed in that layer, and shows no new event but those that it causes. More events never
//! lengthen a distance, so the bound is consistent.
//!
//! Which events to track is found by refinement: follow a cheapest relaxed route, and add an event
//! that it needs but has not caused. Each such event doubles the time and the memory.

use super::astar::LowerBound;
use crate::bits::members;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{Dijkstra, IndexMap, Set};
use crate::graph::{Node, Relaxation, Space};
use crate::model::{Grid, Position, Tile};

/// No event is added that would take the work on all layers past this many edges.
const MAX_EDGE_VISITS: usize = 1 << 27;

/// The distance of a node from which no win can be reached.
const NO_WIN: u32 = u32::MAX;

/// A bit for each of the first 64 events. Any later ones are never tracked.
type EventSet = u64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Event {
    /// Some cell whose first tile is this one has had another.
    Changed(Tile),
    /// Some cell has had this tile, which is not its first.
    Made(Tile),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RelaxedEdge {
    to: u32,
    from: u32,
    cost: u32,
    needs: EventSet,
    causes: EventSet,
}

/// The events of a level, each with the number of possible changes that show it.
struct Events<'a> {
    grid: &'a Grid,
    sizes: IndexMap<Event, usize>,
}

impl Events<'_> {
    fn of_change(&self, cell: Position, tile: Tile) -> [Event; 2] {
        [Event::Changed(self.grid.tile(self.grid.index(cell))), Event::Made(tile)]
    }

    fn shown_by(&self, changes: impl Iterator<Item = (Position, Tile)>) -> EventSet {
        let events = changes.flat_map(|(cell, tile)| self.of_change(cell, tile));
        let indices = events.filter_map(|event| self.sizes.get_index_of(&event));
        indices.fold(0, |set, index| set | EventSet::unbounded_shl(1, index as u32))
    }
}

pub(super) struct RelaxedBound<'a> {
    relaxation: Relaxation<'a>,
    events: Events<'a>,
    /// Sorted by target. Those into node `n` begin at `first_edges[n]`.
    edges: Vec<RelaxedEdge>,
    first_edges: Vec<usize>,
    /// The indices of the tracked events. Bit `n` of a layer's number stands for the `n`th of them.
    tracked: Vec<usize>,
    /// By layer, and then by node.
    distances: Vec<Vec<u32>>,
    /// By world of the real space, its relaxed world and its layer, once they have been looked up.
    real_worlds: Vec<Option<(u32, u32)>>,
}

impl<'a> RelaxedBound<'a> {
    /// The bound of a `relaxation` that is at its fixed point, with no event tracked.
    pub(super) fn new(
        mut relaxation: Relaxation<'a>,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        let mut events = Events { grid: relaxation.level().grid(), sizes: IndexMap::default() };
        for (cell, tile) in relaxation.possible_changes() {
            for event in events.of_change(cell, tile) {
                *events.sizes.entry(event).or_default() += 1;
            }
        }
        let mut edges = Vec::new();
        for state in 0..relaxation.state_count() {
            relaxation.for_each_move(state, |next| {
                let caused = next.left.iter().filter(|change| !next.found.contains(change));
                edges.push(RelaxedEdge {
                    to: next.to as u32,
                    from: next.from as u32,
                    cost: next.cost.min(u32::MAX.into()) as u32,
                    needs: events.shown_by(next.found.iter().copied()),
                    causes: events.shown_by(caused.copied()),
                });
            });
            meter.work(|| relaxation.bytes() + size_of_val(&edges[..]))?;
        }
        edges.sort_unstable();
        edges.dedup();
        let first_edges = (0..=relaxation.node_count())
            .map(|node| edges.partition_point(|edge| (edge.to as usize) < node))
            .collect();
        let mut bound = Self {
            relaxation,
            events,
            edges,
            first_edges,
            tracked: Vec::new(),
            distances: Vec::new(),
            real_worlds: Vec::new(),
        };
        bound.fill_layers(meter)?;
        Ok(bound)
    }

    /// The edges that it took to fill the layers, as a measure of the work.
    pub(super) fn edge_visits(&self) -> usize {
        self.edges.len() << self.tracked.len()
    }

    /// The index of an event that is worth tracking next, if there is one and room for it.
    ///
    /// Of the events that a cheapest route lacks, it takes the one that the fewest changes show,
    /// as that is the hardest to cause in some other way.
    pub(super) fn next_event(&self) -> Option<usize> {
        if 2 * self.edge_visits() > MAX_EDGE_VISITS {
            return None;
        }
        let mut by_source = self.edges.clone();
        by_source.sort_unstable_by_key(|edge| (edge.from, edge.needs.count_ones()));
        let mut node = 0;
        let mut happened: EventSet = 0;
        let mut lacking: EventSet = 0;
        // Free moves can lead in a circle, which ends the route early.
        let mut passed = Set::default();
        while !self.relaxation.is_won(node) && passed.insert((node, happened)) {
            let layer = self.layer(happened);
            let is_on_a_cheapest_route = |edge: &&RelaxedEdge| {
                let rest = self.distances[layer | self.layer(edge.causes)][edge.to as usize];
                self.layer(edge.needs) & !layer == 0
                    && rest != NO_WIN
                    && add(rest, edge.cost) == self.distances[layer][node]
            };
            let first = by_source.partition_point(|edge| (edge.from as usize) < node);
            let edges = by_source[first..].iter().take_while(|edge| edge.from as usize == node);
            let newly_lacking = |edge: &&RelaxedEdge| (edge.needs & !happened).count_ones();
            let edge = edges.filter(is_on_a_cheapest_route).min_by_key(newly_lacking)?;
            lacking |= edge.needs & !happened;
            happened |= edge.causes;
            node = edge.to as usize;
        }
        members(lacking).min_by_key(|&event| self.events.sizes[event])
    }

    pub(super) fn track(&mut self, event: usize, meter: &mut Meter) -> Result<(), OutOfBudget> {
        self.tracked.push(event);
        self.fill_layers(meter)
    }

    /// The layer of the tracked events among `events`.
    fn layer(&self, events: EventSet) -> usize {
        let bits = self.tracked.iter().map(|&event| (events >> event & 1) as usize);
        bits.enumerate().fold(0, |layer, (position, bit)| layer | bit << position)
    }

    fn fill_layers(&mut self, meter: &mut Meter) -> Result<(), OutOfBudget> {
        let node_count = self.relaxation.node_count();
        let layers_of = |edge: &RelaxedEdge| (self.layer(edge.needs), self.layer(edge.causes));
        let labels: Vec<(usize, usize)> = self.edges.iter().map(layers_of).collect();
        let causing: Vec<usize> = (0..labels.len()).filter(|&edge| labels[edge].1 != 0).collect();
        let wins: Vec<usize> =
            (0..node_count).filter(|&node| self.relaxation.is_won(node)).collect();
        let mut search = Dijkstra::new(node_count);
        self.distances = vec![Vec::new(); 1 << self.tracked.len()];
        for layer in (0..self.distances.len()).rev() {
            meter.check(self.bytes())?;
            search.clear();
            for &win in &wins {
                search.add_source(win, 0);
            }
            for &index in &causing {
                let edge = self.edges[index];
                let (needs, causes) = labels[index];
                if needs & !layer == 0 && causes & !layer != 0 {
                    let rest = self.distances[layer | causes][edge.to as usize];
                    if rest != NO_WIN {
                        search.add_source(edge.from as usize, add(rest, edge.cost));
                    }
                }
            }
            let mut distances = vec![NO_WIN; node_count];
            while let Some((node, distance)) = search.settle_next() {
                distances[node] = distance;
                let inward = self.first_edges[node]..self.first_edges[node + 1];
                for (edge, &(needs, causes)) in
                    self.edges[inward.clone()].iter().zip(&labels[inward])
                {
                    if (needs | causes) & !layer != 0 {
                        continue;
                    } else if edge.cost == 1 {
                        search.relax_unit_edge(node, edge.from as usize, add(distance, 1));
                    } else {
                        search.relax(node, edge.from as usize, add(distance, edge.cost));
                    }
                }
            }
            self.distances[layer] = distances;
        }
        Ok(())
    }

    #[cold]
    fn look_up_world(&mut self, space: &Space, node: Node) -> (u32, u32) {
        let state = space.state(node).expect("a level that offers a jump has no relaxation");
        let layer = self.layer(self.events.shown_by(state.changed_cells()));
        let entry = (self.relaxation.world_of(state), layer as u32);
        let world = node.world as usize;
        self.real_worlds.resize(self.real_worlds.len().max(world + 1), None);
        self.real_worlds[world] = Some(entry);
        entry
    }
}

impl LowerBound for RelaxedBound<'_> {
    fn forget_worlds(&mut self) {
        self.real_worlds.clear();
    }

    #[inline]
    fn cost_to_win(&mut self, space: &Space, node: Node) -> Option<u64> {
        let (world, layer) = match self.real_worlds.get(node.world as usize) {
            Some(&Some(known)) => known,
            _ => self.look_up_world(space, node),
        };
        // Only a handler that is not pure can reach a state that the relaxation lacks.
        let Some(index) = self.relaxation.index_of(Node { world, ..node }) else { return Some(0) };
        let distance = self.distances[layer as usize][index];
        (distance != NO_WIN).then_some(distance.into())
    }

    fn bytes(&self) -> usize {
        let layers = size_of::<u32>() * self.relaxation.node_count() * self.distances.len();
        // Filling the layers and finding a route each take about as much as the edges again.
        let edges = 2 * size_of_val(&self.edges[..]);
        self.relaxation.bytes() + layers + edges + size_of_val(&self.real_worlds[..])
    }
}

/// A sum that stays below [`NO_WIN`]. Capping every distance alike keeps the bound consistent.
#[inline]
fn add(distance: u32, cost: u32) -> u32 {
    distance.saturating_add(cost).min(NO_WIN - 1)
}
