//! The warnings that need no search: doors without keys, keys without doors, doors that guard nothing.

use petgraph::graph::NodeIndex;
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;

use super::{Finding, Kind, Subject};
use crate::graph::{Handling, Regions};
use crate::model::{Item, Position, Tile};
use crate::rule::{Properties, Role};
use crate::words::listed;

pub(super) fn findings(subject: &Subject, regions: &Regions) -> Vec<Finding> {
    let (board, supply) = (&subject.level.board, subject.supply());
    let mut findings = Vec::new();
    for tile in subject.tiles() {
        let absent = || subject.needs(tile).iter().filter(|&&item| supply.count(item) == 0);
        if absent().next().is_some() && !subject.opens(tile, &supply) {
            let (cells, names) =
                (board.cells_of(tile), absent().map(|&item| format!("`{}`", subject.name(item))));
            let message = format!(
                "{} needs {}, which nothing on the map gives",
                subject.these(cells),
                listed(names, "and")
            );
            findings.push(Finding::new(Kind::DoorWithoutKey, message, cells.to_vec()));
        }
        let gifts = subject.gifts(tile);
        let is_key = matches!(subject.role(tile), Role::Key | Role::Switch) && !gifts.is_empty();
        if is_key && !gifts.iter().any(|&(item, _)| is_wanted(subject, item)) {
            let message =
                format!("{} opens nothing on the map", subject.these(board.cells_of(tile)));
            findings.push(Finding::new(
                Kind::KeyWithoutDoor,
                message,
                board.cells_of(tile).to_vec(),
            ));
        }
    }
    findings.extend(bypassed(subject, regions));
    for thing in subject.level.unmatched().iter().cloned().chain(subject.level.walled_ends()) {
        findings.push(Finding::new(Kind::Unmatched, thing.message, thing.cells));
    }
    findings.sort_by_key(|finding| finding.kind);
    findings
}

/// Whether the goal or some cell may ask for `item`.
fn is_wanted(subject: &Subject, item: Item) -> bool {
    let objective = &subject.level.goal;
    let asks = |&tile: &Tile| {
        subject.needs(tile).contains(&item)
            || (subject.info(tile).items.contains(&item) && !subject.gives(tile, item))
    };
    objective.plugin.is_some()
        || objective.most == Some(item)
        || objective.needs.iter().any(|&(needed, _)| needed == item)
        || subject.profile.tiles.iter().any(asks)
}

/// The doors whose sides are all joined by ground that is always open.
fn bypassed(subject: &Subject, regions: &Regions) -> Vec<Finding> {
    let graph = &regions.graph;
    if !Regions::is_two_way(subject.level) {
        return Vec::new();
    }
    let is_ground = |node: NodeIndex| {
        let is_open = |tile| {
            subject.promises(tile, Properties::FLOOR) || subject.promises(tile, Properties::PICKUP)
        };
        graph[node].tile.is_none_or(is_open)
    };
    let mut grounds = UnionFind::<NodeIndex>::new(graph.node_count());
    for edge in
        graph.edge_references().filter(|edge| is_ground(edge.source()) && is_ground(edge.target()))
    {
        grounds.union(edge.source(), edge.target());
    }
    let is_bypassed = |&cell: &Position| {
        let Some(door) = regions.at(cell) else { return false };
        // Walls, pits and the other leaves of a wide door lead nowhere new.
        let leads_on = |tile: Tile| {
            subject.profile.handling[tile.index()] != Handling::Wall
                && subject.role(tile) != Role::Hazard
        };
        let level = subject.level;
        let beside =
            |&way| regions.at(level.topology().neighbor(cell, way).unwrap_or(Position::OUTSIDE));
        let sides = level.movement().directions().iter().filter_map(beside);
        let sides = sides.filter(|&side| {
            graph[side].tile != graph[door].tile && graph[side].tile.is_none_or(leads_on)
        });
        let Some(ground) = sides.clone().find(|&side| is_ground(side)) else { return false };
        let is_joined = |side| {
            grounds.equiv(side, ground)
                || (!is_ground(side)
                    && graph.neighbors(side).any(|next| grounds.equiv(next, ground)))
        };
        sides.clone().count() > 1 && sides.clone().all(is_joined)
    };
    let is_whole_door = |&tile: &Tile| {
        subject.role(tile) == Role::Door && subject.info(tile).description.sides.is_empty()
    };
    let groups = subject.tiles().filter(is_whole_door).filter_map(|tile| {
        let cells: Vec<Position> =
            subject.level.board.cells_of(tile).iter().copied().filter(is_bypassed).collect();
        let message = (!cells.is_empty())
            .then(|| format!("{} can be walked around", subject.these(&cells)))?;
        Some(Finding::new(Kind::DoorBypassed, message, cells))
    });
    groups.collect()
}
