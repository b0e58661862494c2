//! The diagram of a level's regions, keys and doors.

use std::collections::BTreeSet;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::graph::Diagram;
use crate::graph::{Handling, Profile, Regions};
use crate::model::{Direction, Item, Position, Tile};
use crate::rule::{Probe, Properties, Role};
use crate::ruleset::{Level, WinPlace};
use crate::words::counted;

impl Diagram {
    /// The plain areas of `level` and the cells between them, with what leads where and what opens
    /// what.
    #[must_use]
    pub fn of_regions(level: &Level) -> Self {
        let mut profile = Profile::of_reach(level);
        // Treasure is floor to a search, but not to someone who looks at the picture.
        for handling in &mut profile.handling {
            if *handling == Handling::Ignored {
                *handling = Handling::Asked;
            }
        }
        let regions = Regions::contracted(level, &profile);
        let mut diagram = Self::empty();
        diagram.add_regions(level, &regions);
        diagram.add_passages(level, &regions);
        diagram.add_locks(level, &regions);
        diagram.add_teleporters(level, &regions);
        diagram
    }

    /// Each region's node gets that region's index as its id.
    fn add_regions(&mut self, level: &Level, regions: &Regions) {
        for index in regions.graph.node_indices() {
            let region = regions.graph[index];
            let cell = Some(region.cell).filter(|&cell| cell != Position::OUTSIDE);
            let (kind, mut label) = match (cell, region.tile) {
                (None, _) => ("outside", "outside".into()),
                (Some(cell), _) if level.goal.place == WinPlace::Cell(cell) => {
                    ("goal", "goal".into())
                }
                (_, None) => ("region", format!("region of {}", counted(region.size, "cell"))),
                (_, Some(tile)) => {
                    let info = level.legend().tile(tile);
                    match info.description.role {
                        Role::Floor | Role::Wall | Role::Other => ("cell", info.title()),
                        role => (role.name(), info.title()),
                    }
                }
            };
            if let Some(cell) = cell {
                label += &format!("\n{}", level.describe_position(cell));
            }
            self.add_node(kind, label, cell).size = Some(region.size);
        }
        for start in regions.starts(level) {
            self.nodes[start.index()].start = true;
        }
    }

    fn add_passages(&mut self, level: &Level, regions: &Regions) {
        for edge in regions.graph.edge_references() {
            let (from, to) = (edge.source(), edge.target());
            if !leads(level, regions, from, to) {
                continue;
            }
            if !leads(level, regions, to, from) {
                self.add_edge(from.index(), to.index(), "one-way");
            } else if from < to {
                self.add_edge(from.index(), to.index(), "two-way");
            }
        }
    }

    fn add_locks(&mut self, level: &Level, regions: &Regions) {
        let board = &level.board;
        let mut gifts: BTreeSet<(Item, Tile)> = BTreeSet::new();
        for tile in board.tiles_on_grid() {
            gifts.extend(board.gifts(tile).into_iter().map(|(item, _)| (item, tile)));
        }
        for door in board.tiles_on_grid() {
            let info = level.legend().tile(door);
            let mut keys = BTreeSet::new();
            for &item in &info.description.needs {
                let givers = gifts.range((item, Tile(0))..=(item, Tile(u16::MAX)));
                keys.extend(givers.map(|&(_, tile)| tile).filter(|&tile| tile != door));
            }
            let sources: Vec<usize> =
                keys.into_iter().flat_map(|key| ids(regions, board.cells_of(key))).collect();
            self.link_all(&sources, &ids(regions, board.cells_of(door)), "opens", &info.title());
        }
    }

    fn add_teleporters(&mut self, level: &Level, regions: &Regions) {
        for pad in level.board.tiles_on_grid() {
            let info = level.legend().tile(pad);
            if info.description.role == Role::Teleporter {
                // It leads to the tile that it names, or else to the other cells of its own.
                let landing = info.tiles.first().copied().unwrap_or(pad);
                let sources = ids(regions, level.board.cells_of(pad));
                let targets = ids(regions, level.board.cells_of(landing));
                self.link_all(&sources, &targets, "teleports", &info.title());
            }
        }
    }

    /// Links each of `sources` to each of `targets`: through a hub, if that takes fewer edges.
    fn link_all(&mut self, sources: &[usize], targets: &[usize], kind: &'static str, name: &str) {
        if sources.len().saturating_mul(targets.len()) > sources.len() + targets.len() {
            let hub = self.add_node("hub", format!("any {name}"), None).id;
            for &source in sources {
                self.add_edge(source, hub, kind);
            }
            for &target in targets {
                self.add_edge(hub, target, kind);
            }
            return;
        }
        for &source in sources {
            for &target in targets.iter().filter(|&&target| target != source) {
                self.add_edge(source, target, kind);
            }
        }
    }
}

/// The ids of the nodes that hold `cells`.
fn ids(regions: &Regions, cells: &[Position]) -> Vec<usize> {
    cells.iter().filter_map(|&cell| regions.at(cell)).map(NodeIndex::index).collect()
}

/// Whether a move leads from one region to the next, but for what is held.
fn leads(level: &Level, regions: &Regions, from: NodeIndex, to: NodeIndex) -> bool {
    let source = regions.graph[from];
    let target = regions.graph[to];
    // A door is not asked, as it would refuse for want of its key in every direction.
    let depends_on_direction = |&tile: &Tile| {
        let info = level.legend().tile(tile);
        info.properties.contains(Properties::LOCAL)
            && !info.properties.contains(Properties::UNDIRECTED)
            && info.description.needs.is_empty()
            && info.description.role != Role::Door
    };
    let left = source.tile.filter(depends_on_direction);
    let entered = target.tile.filter(depends_on_direction);
    let beside = |cell, direction| {
        regions.at(level.topology().neighbor(cell, direction).unwrap_or(Position::OUTSIDE))
    };
    let allows = |&direction: &Direction| {
        let joins = match source.tile {
            Some(_) => beside(source.cell, direction) == Some(to),
            None => {
                target.tile.is_none() || beside(target.cell, direction.reversed()) == Some(from)
            }
        };
        let mut probe = Probe::new(&level.board, level.start.inventory.clone());
        joins
            && left.is_none_or(|tile| probe.leave(tile, direction).gets_through())
            && entered.is_none_or(|tile| probe.enter(tile, Some(direction)).gets_through())
    };
    let directions = level.movement().directions();
    directions.is_empty() || directions.iter().any(allows)
}
