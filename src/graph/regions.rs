//! The map with its plain areas contracted.
//!
//! Where every move has its reverse, a walker can go from any cell of a connected plain area to any
//! other and change nothing. So what can still be reached is the same from all of them, and they
//! can be one node. Only distances are lost, so the `landmarks` strategy, which needs them, contracts
//! corridors into weighted edges instead.

use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use super::{Handling, Profile};
use crate::model::{Direction, Position, Tile};
use crate::ruleset::{Level, WinPlace};

const WALL: u32 = u32::MAX;
const UNLABELLED: u32 = u32::MAX - 1;

/// A plain area, the outside, or one cell that is not plain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    /// Its first cell in reading order.
    pub(crate) cell: Position,
    pub(crate) size: u32,
    /// `None` for a plain area and the outside.
    pub(crate) tile: Option<Tile>,
}

pub(crate) struct Regions {
    /// An edge is one move from region to region, whatever the handlers would say to it.
    pub(crate) graph: DiGraph<Region, ()>,
    /// The region of each cell, then that of the outside.
    labels: Vec<u32>,
    width: usize,
}

impl Regions {
    /// Whether every move has its reverse.
    pub(crate) fn is_two_way(level: &Level) -> bool {
        let directions = level.movement().directions();
        !directions.is_empty()
            && directions.iter().all(|direction| directions.contains(&direction.reversed()))
    }

    /// Plain areas are one region each, and walls none. That is exact only on a level that is
    /// [two-way](Self::is_two_way).
    pub(crate) fn contracted(level: &Level, profile: &Profile) -> Self {
        let grid = level.grid();
        let goal =
            if let WinPlace::Cell(cell) = level.goal.place { grid.index(cell) } else { usize::MAX };
        let handling = |index: usize| profile.handling[grid.tile(index).index()];
        let is_plain =
            |index| index != goal && matches!(handling(index), Handling::Floor | Handling::Ignored);
        let mut labels: Vec<u32> = (0..grid.area())
            .map(|index| if handling(index) == Handling::Wall { WALL } else { UNLABELLED })
            .collect();
        // A walker may start inside a wall.
        level.start.walkers().flatten().for_each(|at| labels[grid.index(at)] = UNLABELLED);
        let (mut graph, mut stack) = (DiGraph::new(), Vec::new());
        // Only a picture asks for this of a level that is not two-way, and wants its areas whole.
        let mut directions = Self::directions(level);
        directions.extend(Self::directions(level).iter().map(|direction| direction.reversed()));
        directions.sort_unstable();
        directions.dedup();
        for first in 0..grid.area() {
            if labels[first] != UNLABELLED {
                continue;
            }
            let (cell, label, mut size) = (grid.position(first), graph.node_count() as u32, 1);
            labels[first] = label;
            stack.extend(is_plain(first).then_some(cell));
            while let Some(from) = stack.pop() {
                for to in directions
                    .iter()
                    .filter_map(|&direction| level.topology().neighbor(from, direction))
                {
                    let index = grid.index(to);
                    if labels[index] == UNLABELLED && is_plain(index) {
                        (labels[index], size) = (label, size + 1);
                        stack.push(to);
                    }
                }
            }
            graph.add_node(Region {
                cell,
                size,
                tile: (!is_plain(first)).then(|| grid.tile(first)),
            });
        }
        Self::joined(level, graph, labels, &directions)
    }

    /// Every cell is a region, walls too: for levels on which a plain area may not stay one.
    pub(crate) fn cell_by_cell(level: &Level) -> Self {
        let mut graph = DiGraph::new();
        let add = |(cell, tile)| {
            graph.add_node(Region { cell, size: 1, tile: Some(tile) }).index() as u32
        };
        let labels = level.grid().iter().map(add).collect();
        Self::joined(level, graph, labels, &Self::directions(level))
    }

    /// The ways in which cells adjoin. A movement made only of its own actions is taken to step
    /// up, down, left and right; no verdict rests on that.
    fn directions(level: &Level) -> SmallVec<[Direction; 8]> {
        match level.movement().directions() {
            [] => Direction::ORTHOGONAL[..].into(),
            directions => directions.into(),
        }
    }

    fn joined(
        level: &Level,
        mut graph: DiGraph<Region, ()>,
        mut labels: Vec<u32>,
        directions: &[Direction],
    ) -> Self {
        let outside = Region { cell: Position::OUTSIDE, size: 0, tile: None };
        labels.push(if level.topology().has_outside() {
            graph.add_node(outside).index() as u32
        } else {
            WALL
        });
        let mut regions = Self { graph, labels, width: level.grid().width() as usize };
        // Two plain areas never touch, so every edge has a single cell or the outside at one end.
        for node in regions.graph.node_indices() {
            let Region { cell, tile, .. } = regions.graph[node];
            let beside = |&direction| {
                level.topology().neighbor(cell, direction).unwrap_or(Position::OUTSIDE)
            };
            let mut others: SmallVec<[NodeIndex; 8]> = match tile {
                Some(_) => directions.iter().map(beside).filter_map(|at| regions.at(at)).collect(),
                None if cell != Position::OUTSIDE => continue,
                None => {
                    let entrances = directions
                        .iter()
                        .flat_map(|&direction| level.topology().entrances(direction));
                    entrances.filter_map(|at| regions.at(at)).collect()
                }
            };
            others.sort_unstable();
            others.dedup();
            for other in others.into_iter().filter(|&other| other != node) {
                regions.graph.add_edge(node, other, ());
                if regions.graph[other].tile.is_none()
                    && regions.graph[other].cell != Position::OUTSIDE
                {
                    regions.graph.add_edge(other, node, ());
                }
            }
        }
        regions
    }

    /// The region of a cell of the map or of [`Position::OUTSIDE`]; `None` for a wall.
    #[inline]
    pub(crate) fn at(&self, at: Position) -> Option<NodeIndex> {
        self.of_place(match at {
            Position::OUTSIDE => self.labels.len() - 1,
            _ => at.row as usize * self.width + at.column as usize,
        })
    }

    /// The region of a [`Node`](super::Node)'s place.
    #[inline]
    pub(crate) fn of_place(&self, place: usize) -> Option<NodeIndex> {
        self.labels
            .get(place)
            .filter(|&&label| label != WALL)
            .map(|&label| NodeIndex::new(label as usize))
    }

    /// The regions in which the walkers start.
    pub(crate) fn starts<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = NodeIndex> + 'a {
        level.start.walkers.iter().filter_map(|&at| self.at(at))
    }

    pub(crate) fn count(&self) -> usize {
        self.graph.node_count()
    }

    pub(crate) fn bytes(&self) -> usize {
        4 * self.labels.len() + 24 * self.count() + 16 * self.graph.edge_count()
    }
}
