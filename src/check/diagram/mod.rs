//! A level's region graph or state graph, for other tools.

mod dot;

use std::collections::BTreeSet;
use std::io::{self, Write};

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use serde::Serialize;

use super::Subject;
use super::survey::spread_backward;
use crate::budget::{Budget, OutOfBudget};
use crate::graph::{Handling, Regions, StateGraph};
use crate::model::{Direction, Item, Position, Route, State, Tile};
use crate::rule::{Probe, Properties, Role};
use crate::ruleset::{Level, WinPlace};
use crate::words::counted;

#[derive(Default, Serialize)]
pub(crate) struct Diagram {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Serialize)]
struct Node {
    id: usize,
    kind: &'static str,
    label: String,
    start: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u32>,
}

#[derive(Serialize)]
struct Edge {
    from: usize,
    to: usize,
    kind: &'static str,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
}

impl Diagram {
    /// Plain areas and the cells between them, with what leads where and what opens what.
    pub(crate) fn of_regions(level: &Level) -> Self {
        let mut subject = Subject::new(level);
        // Treasure is floor to a search, but not to someone who looks at the picture.
        subject
            .profile
            .handling
            .iter_mut()
            .filter(|way| **way == Handling::Ignored)
            .for_each(|way| *way = Handling::Asked);
        let regions = Regions::contracted(level, &subject.profile);
        let (graph, mut diagram) = (&regions.graph, Self::default());
        for node in graph.node_indices() {
            let region = graph[node];
            let cell = Some(region.cell).filter(|&cell| cell != Position::OUTSIDE);
            let (kind, name) = match (cell, region.tile) {
                (None, _) => ("outside", "outside".into()),
                (Some(cell), _) if level.goal.place == WinPlace::Cell(cell) => {
                    ("goal", "goal".into())
                }
                (_, None) => ("region", format!("region of {}", counted(region.size, "cell"))),
                (_, Some(tile)) => (kind_of(subject.role(tile)), subject.info(tile).title()),
            };
            let label = cell
                .map_or(name.clone(), |cell| format!("{name}\n{}", level.describe_position(cell)));
            diagram.add(kind, label, cell, regions.starts(level).any(|start| start == node)).size =
                Some(region.size);
        }
        for (from, to) in graph.edge_references().map(|edge| (edge.source(), edge.target())) {
            let (forth, back) =
                (leads(&subject, &regions, from, to), leads(&subject, &regions, to, from));
            if forth && (!back || from < to) {
                diagram.link(from, to, if back { "two-way" } else { "one-way" });
            }
        }
        let nodes_of =
            |tile| level.board.cells_of(tile).iter().filter_map(|&cell| regions.at(cell));
        let gifts = subject
            .tiles()
            .flat_map(|tile| subject.gifts(tile).iter().map(move |&(item, _)| (item, tile)));
        let gifts: BTreeSet<(Item, Tile)> = gifts.collect();
        let givers = |&item: &Item| {
            gifts.range((item, Tile(0))..=(item, Tile(u16::MAX))).map(|&(_, tile)| tile)
        };
        for door in subject.tiles() {
            let keys: BTreeSet<Tile> =
                subject.needs(door).iter().flat_map(givers).filter(|&key| key != door).collect();
            let keys: Vec<NodeIndex> = keys.into_iter().flat_map(nodes_of).collect();
            diagram.link_all(
                &keys,
                &Vec::from_iter(nodes_of(door)),
                "opens",
                &subject.info(door).title(),
            );
        }
        for pad in subject.tiles().filter(|&tile| subject.role(tile) == Role::Teleporter) {
            let landings = subject.landings(pad).iter().filter_map(|&cell| regions.at(cell));
            let (from, to) = (Vec::from_iter(nodes_of(pad)), Vec::from_iter(landings));
            diagram.link_all(&from, &to, "teleports", &subject.info(pad).title());
        }
        diagram
    }

    /// Every state that can be reached alive, whatever the limit on moves.
    pub(crate) fn of_states(level: &Level, budget: &Budget) -> Result<Self, OutOfBudget> {
        let (states, mut diagram) = (StateGraph::explore(level, budget)?, Self::default());
        let graph = states.graph();
        let mut solvable: Vec<bool> =
            graph.node_indices().map(|node| states.is_won(node)).collect();
        let ends = graph
            .raw_edges()
            .iter()
            .map(|edge| (edge.source().index() as u32, edge.target().index() as u32));
        spread_backward(&mut solvable, ends);
        for node in graph.node_indices() {
            let state = states.state(node);
            let kind = match &state {
                None => "jump",
                _ if states.is_won(node) => "won",
                _ if solvable[node.index()] || level.goal.place == WinPlace::NoWin => "state",
                _ => "lost",
            };
            let cell = state.as_ref().and_then(|state| state.walkers().next()?);
            diagram.add(
                kind,
                state.map_or("jump".into(), |state| in_words(level, &state)),
                cell,
                node == states.start(),
            );
        }
        for (edge, by) in graph
            .raw_edges()
            .iter()
            .zip(graph.node_indices().flat_map(|node| states.moves_from(node)))
        {
            let by = by.map(|by| Route::from_iter([by]).to_string());
            let (from, to) = (edge.source().index(), edge.target().index());
            diagram.edges.push(Edge { from, to, kind: "move", by, cost: Some(edge.weight) });
        }
        Ok(diagram)
    }

    fn add(
        &mut self,
        kind: &'static str,
        label: String,
        cell: Option<Position>,
        start: bool,
    ) -> &mut Node {
        let (id, row, column) =
            (self.nodes.len(), cell.map(|at| at.row + 1), cell.map(|at| at.column + 1));
        self.nodes.push(Node { id, kind, label, start, row, column, size: None });
        &mut self.nodes[id]
    }

    fn link(&mut self, from: NodeIndex, to: NodeIndex, kind: &'static str) {
        self.edges.push(Edge { from: from.index(), to: to.index(), kind, by: None, cost: None });
    }

    /// Links each of `sources` to each of `targets`: through a hub, if that takes fewer edges.
    fn link_all(
        &mut self,
        sources: &[NodeIndex],
        targets: &[NodeIndex],
        kind: &'static str,
        name: &str,
    ) {
        if sources.len() * targets.len() > sources.len() + targets.len() {
            let hub = NodeIndex::new(self.add("hub", format!("any {name}"), None, false).id);
            sources.iter().for_each(|&source| self.link(source, hub, kind));
            return targets.iter().for_each(|&target| self.link(hub, target, kind));
        }
        for &source in sources {
            targets
                .iter()
                .filter(|&&target| target != source)
                .for_each(|&target| self.link(source, target, kind));
        }
    }

    pub(crate) fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }
}

fn kind_of(role: Role) -> &'static str {
    match role {
        Role::Key => "key",
        Role::Door => "door",
        Role::Treasure => "treasure",
        Role::Exit => "exit",
        Role::OneWay => "one-way",
        Role::Switch => "switch",
        Role::Gate => "gate",
        Role::Teleporter => "teleporter",
        Role::Conveyor => "conveyor",
        Role::Ice => "ice",
        Role::Hazard => "hazard",
        Role::Block => "block",
        Role::Floor | Role::Wall | Role::Other => "cell",
    }
}

/// Whether a move leads from one region to the next, but for what is held.
fn leads(subject: &Subject, regions: &Regions, from: NodeIndex, to: NodeIndex) -> bool {
    let (level, source, target) = (subject.level, regions.graph[from], regions.graph[to]);
    let is_directed = |&tile: &Tile| {
        subject.promises(tile, Properties::LOCAL)
            && !subject.promises(tile, Properties::UNDIRECTED)
            && !subject.is_door(tile)
    };
    let (left, entered) = (source.tile.filter(is_directed), target.tile.filter(is_directed));
    let beside =
        |cell, way| regions.at(level.topology().neighbor(cell, way).unwrap_or(Position::OUTSIDE));
    let allows = |&way: &Direction| {
        let joins = match source.tile {
            Some(_) => beside(source.cell, way) == Some(to),
            None => target.tile.is_none() || beside(target.cell, way.reversed()) == Some(from),
        };
        let mut probe = Probe::new(&level.board, level.start.inventory.clone());
        joins
            && left.is_none_or(|tile| probe.leave(tile, way).gets_through())
            && entered.is_none_or(|tile| probe.enter(tile, Some(way)).gets_through())
    };
    let directions = level.movement().directions();
    directions.is_empty() || directions.iter().any(allows)
}

fn in_words(level: &Level, state: &State) -> String {
    let legend = level.legend();
    let places =
        state.walkers().map(|at| at.map_or("outside".into(), |at| level.describe_position(at)));
    let held = state.inventory.iter().map(|(item, count)| match (&legend.item(item).name, count) {
        (name, 1) => format!("holds {name}"),
        (name, _) => format!("holds {name} x{count}"),
    });
    let changed = state.changed_cells().map(|(at, tile)| {
        format!("{} at {}", legend.tile(tile).noun(), level.describe_position(at))
    });
    places.chain(held).chain(changed).collect::<Vec<_>>().join("\n")
}
