//! Counts the states of a level. A plain area is one node, which counts as a state for each of its
//! cells that leads out of it.

use super::partial_graph::PartialGraph;
use crate::collections::IndexSet;
use crate::graph::{Node, Profile, Regions, Space};
use crate::model::Position;
use crate::rule::Properties;
use crate::ruleset::Level;

/// Searches the state graph breadth first. Returns what it saw if there are more than `max_states`.
pub(super) fn explore(level: &Level, profile: &Profile, max_states: u64) -> Option<PartialGraph> {
    let topology = level.topology();
    let regions = match areas_stay_plain(level, profile) {
        true => Regions::contracted(level, profile),
        false => Regions::cell_by_cell(level),
    };
    let area_of = |place: u32| {
        regions.of_place(place as usize).filter(|&region| regions.graph[region].size > 1)
    };
    let representative = |node: Node| match area_of(node.place) {
        Some(area) => Node { place: topology.place(regions.graph[area].cell).0, ..node },
        None => node,
    };
    let mut exits = vec![Vec::new(); regions.count()];
    for (cell, _) in level.grid().iter() {
        let place = topology.place(cell).0;
        let Some(area) = area_of(place) else { continue };
        let beside = |&way| regions.at(topology.neighbor(cell, way).unwrap_or(Position::OUTSIDE));
        if topology.directions().iter().filter_map(beside).any(|other| other != area) {
            exits[area.index()].push(place);
        }
    }

    let mut space = Space::new(level, &profile.handling);
    let mut nodes = IndexSet::from_iter([representative(space.start())]);
    let mut graph = PartialGraph::default();
    let mut states = 0;
    while states <= max_states {
        let from = graph.wins.len();
        let node = *nodes.get_index(from)?;
        let alone = [node.place];
        let places = area_of(node.place).map_or(&alone[..], |area| &exits[area.index()]);
        for &place in places {
            space.expand(Node { place, ..node }, |edge| {
                let (to, _) = nodes.insert_full(representative(edge.to));
                graph.edges.push((from as u32, to as u32));
            });
        }
        graph.wins.push(space.is_won(node));
        states += places.len().max(1) as u64;
    }
    Some(graph)
}

/// Whether one walker only walks and can turn back, and nothing can change the floor or win on it.
fn areas_stay_plain(level: &Level, profile: &Profile) -> bool {
    let spares_floor = |&tile| {
        level.legend().tile(tile).properties.intersects(Properties::LOCAL | Properties::STAYS)
    };
    level.start.walkers.len() == 1
        && level.movement().actions().is_empty()
        && level.goal.plugin.is_none()
        && Regions::is_two_way(level)
        && profile.tiles.iter().all(spares_floor)
}
