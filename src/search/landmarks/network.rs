//! The maze as a graph: first each corridor becomes an edge, then the junctions go too.
//!
//! This keeps every distance between landmarks. [`Regions`](crate::graph::Regions) makes a whole plain
//! area one node, which is smaller, but answers only what can be reached.

use std::rc::Rc;

use petgraph::Directed;
use petgraph::csr::Csr;

use super::joining::{Batch, LANES, UNREACHED};
use super::locks::Lock;
use super::maze::{Maze, Part, other_ways};
use super::prizes::Mask;
use crate::bits::members;
use crate::budget::{Meter, OutOfBudget};
use crate::search::{Job, Stop};

/// Every edge has a twin that leads back, perhaps at another cost.
pub(super) type Graph = Csr<(), Corridor, Directed, u32>;

#[derive(Clone, Copy)]
pub(super) struct Corridor {
    pub(super) cost: u32,
    /// The direction of its first step, if it is a single corridor.
    pub(super) way: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Landmark {
    pub(super) gives: Mask,
    pub(super) lock: Lock,
    /// Whether it is proved that no walker ever gets here.
    pub(super) is_sealed: bool,
}

/// Its nodes are the sites, then the doors, then the junctions.
pub(super) struct Network {
    pub(super) graph: Rc<Graph>,
    /// The cell of each node.
    pub(super) cells: Vec<usize>,
    pub(super) landmarks: Vec<Landmark>,
    pub(super) sites: usize,
    /// The site of each walker.
    pub(super) starts: Vec<u8>,
    /// What it and the maze take, with room for searching it.
    pub(super) bytes: usize,
}

/// The edges out of `node`, as target and corridor.
#[inline]
pub(super) fn edges(graph: &Graph, node: usize) -> impl Iterator<Item = (usize, Corridor)> {
    let targets = graph.neighbors_slice(node as u32).iter().map(|&target| target as usize);
    targets.zip(graph.edges_slice(node as u32).iter().copied())
}

/// Gathers a graph's edges, node by node.
struct Builder(Vec<(u32, u32, Corridor)>);

impl Builder {
    /// Keeps the cheapest edge to each other node.
    fn add(&mut self, node: usize, edges: impl Iterator<Item = (usize, Corridor)>) {
        let first = self.0.len();
        self.0.extend(
            edges
                .filter(|edge| edge.0 != node)
                .map(|(to, corridor)| (node as u32, to as u32, corridor)),
        );
        self.0[first..].sort_unstable_by_key(|&(_, to, corridor)| {
            u64::from(to) << 32 | u64::from(corridor.cost)
        });
    }

    fn finish(mut self, nodes: usize) -> Rc<Graph> {
        self.0.dedup_by_key(|&mut (from, to, _)| (from, to));
        let mut graph =
            Graph::from_sorted_edges(&self.0).expect("the edges are sorted and distinct");
        while graph.node_count() < nodes {
            graph.add_node(());
        }
        Rc::new(graph)
    }
}

impl Network {
    /// A site's number fits in a byte.
    const MAX_SITES: usize = 256;
    /// Among more landmarks than this, the edges between all pairs could outnumber the corridors.
    const MAX_TO_JOIN: usize = 256;

    pub(super) fn new(maze: &Maze, meter: &mut Meter) -> Result<Self, Stop> {
        let (level, catalog) = (maze.level, maze.catalog);
        let found = maze.cells_where(|openings, part| {
            (part >= Part::Door) | (other_ways(other_ways(openings)) != 0)
        });
        let with_part = |part| found.iter().copied().filter(move |&cell| maze.parts[cell] == part);
        let mut cells = Vec::with_capacity(found.len());
        cells.extend(with_part(Part::Site));
        let sites = cells.len();
        Job::require(sites <= Self::MAX_SITES, "there are more than 256 starts, keys and exits")?;
        cells.extend(with_part(Part::Door));
        let landmark = |&cell: &usize| Landmark {
            gives: catalog.gifts(level, cell),
            lock: catalog.kind(level.grid().tile(cell)).map(|kind| kind.lock).unwrap_or_default(),
            is_sealed: false,
        };
        let landmarks = cells.iter().map(landmark).collect();
        cells.extend(with_part(Part::Plain));
        let corridors: usize =
            cells.iter().map(|&cell| maze.openings[cell].count_ones() as usize).sum();
        let bytes = Maze::bytes(level) + 128 * cells.len() + 28 * corridors;
        meter.check(bytes)?;

        // Counted from 1, so that the pages of a fresh table need no writing.
        let mut numbers = vec![0u32; maze.parts.len()];
        cells.iter().zip(1..).for_each(|(&cell, number)| numbers[cell] = number);
        let mut builder = Builder(Vec::with_capacity(corridors));
        for (node, &cell) in cells.iter().enumerate() {
            let follow = |way| {
                let mut cost = 0;
                let end = maze.follow(
                    (cell, way),
                    |cell| numbers[cell] != 0,
                    |cell, way| cost += maze.cost(cell, way),
                );
                (numbers[end] as usize - 1, Corridor { cost, way: way as u8 })
            };
            builder.add(node, members(maze.openings[cell].into()).map(follow));
        }
        let starts = level
            .start
            .walkers
            .iter()
            .map(|&at| (numbers[level.grid().index(at)] - 1) as u8)
            .collect();
        Ok(Self { graph: builder.finish(cells.len()), cells, landmarks, sites, starts, bytes })
    }

    /// A graph with the same distances between landmarks, whichever doors are shut. Its edges are
    /// the shortest paths that touch no third landmark.
    pub(super) fn between_landmarks(&self, meter: &mut Meter) -> Result<Rc<Graph>, OutOfBudget> {
        let count = self.landmarks.len();
        if count > Self::MAX_TO_JOIN {
            return Ok(self.graph.clone());
        }
        let (mut builder, mut batch) = (Builder(Vec::new()), Batch::new(&self.graph, count));
        for first in (0..count).step_by(LANES) {
            let sources = first..count.min(first + LANES);
            let costs = batch.run(sources.clone(), || meter.check(self.bytes))?;
            for (lane, source) in sources.enumerate() {
                let met = costs
                    .iter()
                    .map(|lanes| lanes[lane])
                    .enumerate()
                    .filter(|&(_, cost)| cost < UNREACHED);
                builder.add(
                    source,
                    met.map(|(node, cost)| (node, Corridor { cost: cost as u32, way: 0 })),
                );
            }
        }
        Ok(builder.finish(count))
    }

    /// A junction is a landmark that asks and gives nothing.
    #[inline]
    pub(super) fn landmark(&self, node: usize) -> Landmark {
        self.landmarks.get(node).copied().unwrap_or_default()
    }
}
