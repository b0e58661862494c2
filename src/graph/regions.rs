//! The map with its plain areas contracted.
//!
//! Where every move has its reverse, a walker can go from any cell of a connected plain area to any
//! other and change nothing. So what can still be reached is the same from all of them, and they
//! can be one node. Only distances are lost, so the `landmarks` strategy, which needs them, contracts
//! corridors into weighted edges instead.

use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use super::profile::{Handling, Profile};
use crate::model::{Direction, Position, Tile, Topology};
use crate::reach::components;
use crate::ruleset::Level;

/// The label of a cell that is in no region.
const WALL: u32 = u32::MAX;

/// What a cell comes to among the regions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CellKind {
    /// It is in no region, unless a walker starts on it.
    Wall,
    /// It shares a region with the plain cells that it adjoins.
    Plain,
    /// It is a region of its own.
    Single,
}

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
        !level.topology().directions().is_empty() && level.topology().is_symmetric()
    }

    /// The regions of `level`, given the `kind` of the cell at each index. They are numbered in the
    /// reading order of their first cells, and the outside comes last.
    pub(crate) fn new(level: &Level, kind: impl Fn(usize) -> CellKind) -> Self {
        // Only a picture asks for this of a level that is not two-way, and wants its areas whole.
        let mut directions = adjoining_directions(level);
        directions.extend(adjoining_directions(level).iter().map(|direction| direction.reversed()));
        directions.sort_unstable();
        directions.dedup();
        Self::on(level, &level.topology().with_directions(&directions), kind)
    }

    /// Floor and ignored pickups are plain, and walls are in no region.
    pub(crate) fn contracted(level: &Level, profile: &Profile) -> Self {
        let grid = level.grid();
        let goal = level.goal.cell().map(|cell| grid.index(cell));
        Self::new(level, |index| match profile.handling[grid.tile(index).index()] {
            Handling::Wall => CellKind::Wall,
            Handling::Floor | Handling::Ignored if goal != Some(index) => CellKind::Plain,
            _ => CellKind::Single,
        })
    }

    /// Every cell is a region, walls too: for levels on which a plain area may not stay one.
    pub(crate) fn cell_by_cell(level: &Level) -> Self {
        let topology = level.topology().with_directions(&adjoining_directions(level));
        Self::on(level, &topology, |_| CellKind::Single)
    }

    fn on(level: &Level, topology: &Topology, kind: impl Fn(usize) -> CellKind) -> Self {
        let grid = level.grid();
        let mut starts: Vec<usize> =
            level.start.walkers().flatten().map(|at| grid.index(at)).collect();
        starts.sort_unstable();
        // Cells are joined if they have the same key, and a single cell has its own index for one.
        let key = |index| match kind(index) {
            CellKind::Wall if starts.binary_search(&index).is_err() => None,
            CellKind::Plain => Some(None),
            _ => Some(Some(index)),
        };
        let mut graph = DiGraph::new();
        let mut labels = vec![WALL; topology.place_count()];
        components(topology, key, |single, cells| {
            let tile = single.map(|index| grid.tile(index));
            let region = graph.add_node(Region { cell: cells[0], size: cells.len() as u32, tile });
            for &cell in cells {
                labels[grid.index(cell)] = region.index() as u32;
            }
        });
        if topology.has_outside() {
            let outside = graph.add_node(Region { cell: Position::OUTSIDE, size: 0, tile: None });
            labels[topology.outside().index()] = outside.index() as u32;
        }
        let mut regions = Self { graph, labels, width: grid.width() as usize };
        regions.add_edges(topology);
        regions
    }

    /// Two plain areas never touch, so every edge has a single cell or the outside at one end.
    fn add_edges(&mut self, topology: &Topology) {
        let is_area = |region: Region| region.tile.is_none() && region.cell != Position::OUTSIDE;
        for node in self.graph.node_indices() {
            if is_area(self.graph[node]) {
                continue;
            }
            let mut others = SmallVec::<[NodeIndex; 8]>::new();
            topology.for_each_step(self.graph[node].cell, |_, to| others.extend(self.at(to)));
            others.sort_unstable();
            others.dedup();
            for other in others.into_iter().filter(|&other| other != node) {
                self.graph.add_edge(node, other, ());
                if is_area(self.graph[other]) {
                    self.graph.add_edge(other, node, ());
                }
            }
        }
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

/// The ways in which cells adjoin. A movement made only of its own actions is taken to step up,
/// down, left and right; no verdict rests on that.
fn adjoining_directions(level: &Level) -> SmallVec<[Direction; 8]> {
    match level.topology().directions() {
        [] => Direction::ORTHOGONAL[..].into(),
        directions => directions.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ruleset::RuleSet;

    #[test]
    fn floor_and_treasure_are_one_area_and_a_door_stands_between_two() {
        let level = RuleSet::load("dungeon").unwrap().level("@$A.\n.##!").unwrap();
        let regions = Regions::contracted(&level, &Profile::of_reach(&level));
        let sizes: Vec<u32> = regions.graph.node_weights().map(|region| region.size).collect();
        assert_eq!(sizes, [3, 1, 1, 1]);
        assert_eq!(regions.at(Position::new(1, 1)), None);
        let door = regions.at(Position::new(0, 2)).unwrap();
        let mut sides: Vec<usize> = regions.graph.neighbors(door).map(NodeIndex::index).collect();
        sides.sort_unstable();
        assert_eq!(sides, [0, 2]);
        assert_eq!(regions.graph.edge_count(), 6);
    }
}
