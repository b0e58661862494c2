//! The maze as a graph: first each corridor becomes an edge, and then the junctions go too.
//!
//! Both steps keep every distance between landmarks, whichever doors are shut, because a plain cell
//! costs the same whatever is held.

use std::rc::Rc;

use super::batch::{BatchSearch, LANES};
use super::graph::{Corridor, CorridorGraph, GraphBuilder, UNREACHED};
use super::locks::{Lock, LockTester};
use super::maze::{CellKind, Maze};
use super::prizes::PrizeSet;
use crate::bits::members;
use crate::budget::{Meter, OutOfBudget};
use crate::search::{Job, Stop};

/// The number of a site fits in a byte.
const MAX_SITES: usize = 256;

/// Among more landmarks than this, the edges between all pairs could outnumber the corridors.
const MAX_LANDMARKS_TO_JOIN: usize = 256;

/// A site or a door.
#[derive(Clone, Copy, Default)]
pub(super) struct Landmark {
    pub(super) prizes: PrizeSet,
    pub(super) lock: Lock,
    /// Whether it is proved that no walker ever gets here.
    pub(super) is_unreachable: bool,
}

impl Landmark {
    /// Whether a walker who holds `held` may enter.
    #[inline]
    pub(super) fn admits(&self, held: PrizeSet, tester: &mut LockTester) -> bool {
        !self.is_unreachable && tester.opens(self.lock, held)
    }
}

/// The graph of corridors. Its nodes are the sites, then the doors, and then the junctions.
pub(super) struct Network {
    pub(super) graph: Rc<CorridorGraph>,
    /// The cell of each node.
    pub(super) cells: Vec<usize>,
    pub(super) landmarks: Vec<Landmark>,
    pub(super) site_count: usize,
    /// The site of each walker.
    pub(super) starts: Vec<u8>,
    /// The memory that it and the maze take, with room for searching it.
    pub(super) bytes: usize,
}

impl Network {
    pub(super) fn new(maze: &Maze, meter: &mut Meter) -> Result<Self, Stop> {
        let level = maze.level;
        let unsorted = maze.landmarks_and_junctions();
        let of_kind = |kind| unsorted.iter().copied().filter(move |&cell| maze.kinds[cell] == kind);
        let mut cells = Vec::with_capacity(unsorted.len());
        cells.extend(of_kind(CellKind::Site));
        let site_count = cells.len();
        Job::require(site_count <= MAX_SITES, "there are more than 256 starts, keys and exits")?;
        cells.extend(of_kind(CellKind::Door));
        let landmarks = cells.iter().map(|&cell| landmark_at(maze, cell)).collect();
        cells.extend(of_kind(CellKind::Plain));

        let corridor_count: usize =
            cells.iter().map(|&cell| maze.openings[cell].count_ones() as usize).sum();
        let bytes = Maze::bytes(level)
            .saturating_add(cells.len().saturating_mul(128))
            .saturating_add(corridor_count.saturating_mul(28));
        meter.check(bytes)?;

        // By cell, its node plus 1. Other cells have 0, so that their pages need no writing.
        let mut numbers = vec![0u32; maze.kinds.len()];
        for (&cell, number) in cells.iter().zip(1..) {
            numbers[cell] = number;
        }
        let node_at = |cell: usize| numbers[cell] as usize - 1;
        let mut builder = GraphBuilder::with_capacity(corridor_count);
        for (node, &cell) in cells.iter().enumerate() {
            let corridor_toward = |direction| {
                let mut cost = 0;
                let add_cost = |cell, direction| cost += maze.cost(cell, direction);
                let end = maze.follow(cell, direction, |cell| numbers[cell] != 0, add_cost);
                (node_at(end), Corridor { cost, direction: direction as u8 })
            };
            builder.add(node, members(maze.openings[cell].into()).map(corridor_toward));
        }
        let graph = Rc::new(builder.finish(cells.len()));
        let walkers = level.start.walkers.iter();
        let starts = walkers.map(|&start| node_at(level.grid().index(start)) as u8).collect();
        Ok(Self { graph, cells, landmarks, site_count, starts, bytes })
    }

    /// A graph of the landmarks alone, whose edges are the shortest paths that touch no third
    /// landmark. If there are too many landmarks for that, it is the graph of corridors.
    pub(super) fn between_landmarks(
        &self,
        map_width: usize,
        meter: &mut Meter,
    ) -> Result<Rc<CorridorGraph>, OutOfBudget> {
        let count = self.landmarks.len();
        if count > MAX_LANDMARKS_TO_JOIN {
            return Ok(self.graph.clone());
        }
        let mut builder = GraphBuilder::with_capacity(0);
        let mut search = BatchSearch::new(&self.graph, count, &self.cells, map_width);
        for first in (0..count).step_by(LANES) {
            let sources = first..count.min(first + LANES);
            let costs = search.run(sources.clone(), || meter.check(self.bytes))?;
            for (lane, source) in sources.enumerate() {
                let reached = (0..count).filter(|&target| costs[target][lane] < UNREACHED);
                let corridor =
                    |target: usize| Corridor { cost: costs[target][lane] as u32, direction: 0 };
                builder.add(source, reached.map(|target| (target, corridor(target))));
            }
        }
        Ok(Rc::new(builder.finish(count)))
    }

    /// The landmark at `node`. A junction counts as one that asks and gives nothing.
    #[inline]
    pub(super) fn landmark(&self, node: usize) -> Landmark {
        self.landmarks.get(node).copied().unwrap_or_default()
    }

    pub(super) fn is_start(&self, node: usize) -> bool {
        self.starts.iter().any(|&start| usize::from(start) == node)
    }
}

fn landmark_at(maze: &Maze, cell: usize) -> Landmark {
    let passable = maze.catalog.passable(maze.level.grid().tile(cell));
    Landmark {
        prizes: maze.catalog.prizes_at(maze.level, cell),
        lock: passable.map(|passable| passable.lock).unwrap_or_default(),
        is_unreachable: false,
    }
}
