//! The warnings that need no search: doors without keys, keys without doors, doors that guard nothing.

use petgraph::graph::NodeIndex;
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;

use super::finding::{Finding, Kind};
use super::level::CheckedLevel;
use crate::graph::{Handling, Regions};
use crate::model::{Item, Position, Tile};
use crate::rule::{Properties, Role};
use crate::ruleset::Mechanics;
use crate::words::listed;

pub(super) fn findings(checked: &CheckedLevel, regions: &Regions) -> Vec<Finding> {
    let board = &checked.level.board;
    let supply = checked.supply();
    let mut findings = Vec::new();
    for tile in checked.tiles() {
        let absent = || checked.needs(tile).iter().filter(|&&item| supply.count(item) == 0);
        if absent().next().is_some() && !checked.opens(tile, &supply) {
            let cells = board.cells_of(tile);
            let names = absent().map(|&item| format!("`{}`", checked.name(item)));
            let message = format!(
                "{} needs {}, which nothing on the map gives",
                checked.these(cells),
                listed(names, "and")
            );
            findings.push(Finding::new(Kind::DoorWithoutKey, message, cells.to_vec()));
        }
        let gifts = checked.gifts(tile);
        let is_key = matches!(checked.role(tile), Role::Key | Role::Switch) && !gifts.is_empty();
        if is_key && !gifts.iter().any(|&(item, _)| is_wanted(checked, item)) {
            let message =
                format!("{} opens nothing on the map", checked.these(board.cells_of(tile)));
            findings.push(Finding::new(
                Kind::KeyWithoutDoor,
                message,
                board.cells_of(tile).to_vec(),
            ));
        }
    }
    findings.extend(bypassed(checked, regions));
    for thing in checked.level.unmatched().iter().cloned().chain(checked.level.walled_ends()) {
        findings.push(Finding::new(Kind::Unmatched, thing.message, thing.cells));
    }
    findings.sort_by_key(|finding| finding.kind);
    findings
}

/// Whether the goal or some cell may ask for `item`.
fn is_wanted(checked: &CheckedLevel, item: Item) -> bool {
    let goal = &checked.level.goal;
    let asks = |&tile: &Tile| {
        checked.needs(tile).contains(&item)
            || (checked.info(tile).items.contains(&item) && !checked.gives(tile, item))
    };
    // Moves and expressions do not say which items they read.
    let unknown_readers = Mechanics::PLUGIN_GOAL
        | Mechanics::GOAL_CONDITION
        | Mechanics::MOVE_RULES
        | Mechanics::MOST_KEYS;
    checked.level.mechanics().intersects(unknown_readers)
        || goal.most == Some(item)
        || goal.needs.iter().any(|&(needed, _)| needed == item)
        || checked.profile.tiles.iter().any(asks)
}

/// The doors whose sides are all joined by ground that is always open.
fn bypassed(checked: &CheckedLevel, regions: &Regions) -> Vec<Finding> {
    let graph = &regions.graph;
    if !Regions::is_two_way(checked.level) {
        return Vec::new();
    }
    let is_ground = |node: NodeIndex| {
        let is_open = |tile| {
            checked.promises(tile, Properties::FLOOR) || checked.promises(tile, Properties::PICKUP)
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
        if checked.level.goal.cell() == Some(cell) {
            return false;
        }
        // Walls, pits and the other leaves of a wide door lead nowhere new.
        let leads_on = |tile: Tile| {
            checked.profile.handling[tile.index()] != Handling::Wall
                && checked.role(tile) != Role::Hazard
        };
        let level = checked.level;
        let beside = |&direction| regions.at(level.topology().step(cell, direction)?);
        let sides = level.topology().directions().iter().filter_map(beside);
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
    // A locked exit guards itself, so there is no way round it.
    let is_whole_door = |&tile: &Tile| {
        checked.role(tile) == Role::Door
            && checked.info(tile).description.sides.is_empty()
            && !checked.is_exit(tile)
    };
    let groups = checked.tiles().filter(is_whole_door).filter_map(|tile| {
        let cells: Vec<Position> =
            checked.level.board.cells_of(tile).iter().copied().filter(is_bypassed).collect();
        let message = (!cells.is_empty())
            .then(|| format!("{} can be walked around", checked.these(&cells)))?;
        Some(Finding::new(Kind::DoorBypassed, message, cells))
    });
    groups.collect()
}
