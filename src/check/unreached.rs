//! The findings about what no route reaches: the goal, items and rooms.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::NodeIndex;

use super::blame::{Blame, Reason};
use super::{Cause, Finding, Kind, Subject, Survey};
use crate::collections::Map;
use crate::graph::Handling;
use crate::model::{Item, Position, Tile};
use crate::rule::Role;
use crate::ruleset::WinPlace;
use crate::words::counted;

/// With more items than this out of reach, those of one kind behind one obstacle share a finding.
const MAX_SINGLED_OUT: usize = 1000;

fn finding(kind: Kind, what: &str, cells: Vec<Position>, reason: Reason) -> Finding {
    let (mut blamed, mut seen) = (reason.blamed, Map::default());
    blamed.retain(|&cell| !cells.contains(&cell) && seen.insert(cell, ()).is_none());
    Finding {
        cause: Some(reason.cause),
        blamed,
        ..Finding::new(kind, format!("{what} {}", reason.words), cells)
    }
}

/// Why a level that is proved unsolvable is.
pub(super) fn goal(subject: &Subject, survey: &Survey) -> Finding {
    let (level, objective) = (subject.level, &subject.level.goal);
    let plain = |cause, message| Finding {
        cause: Some(cause),
        ..Finding::new(Kind::Unsolvable, message, Vec::new())
    };
    let never_met = || {
        plain(Cause::GoalNeverMet, format!("no route meets the goal: {}", level.goal_in_words()))
    };
    if let Some(limit) = level.limit.filter(|_| survey.solvable != Some(false)) {
        return plain(
            Cause::TooFewMoves,
            format!("no route wins within the limit of {}", counted(limit, "move")),
        );
    }
    if survey.stopped.is_some() {
        return never_met();
    }
    let mut blame = Blame::new(subject, survey);
    let is_exit = |tile| subject.role(tile) == Role::Exit;
    let exits: Vec<Position> = subject
        .tiles()
        .filter(|&tile| is_exit(tile))
        .flat_map(|tile| level.board.cells_of(tile))
        .copied()
        .collect();
    let aim = match objective.place {
        WinPlace::Cell(cell) => {
            Some((format!("the goal at {}", level.describe_position(cell)), cell))
        }
        _ if objective.place != WinPlace::Exit && objective.plugin.is_none() => None,
        _ if exits.iter().any(|&exit| survey.has_reached(exit)) => None,
        _ => blame.nearest(is_exit).map(|exit| (subject.the(exit), exit)),
    };
    if let Some((what, cell)) = aim.filter(|&(_, cell)| !survey.has_reached(cell)) {
        return finding(Kind::Unsolvable, &what, vec![cell], blame.reason(cell));
    }
    if let Some(&(item, count)) =
        objective.needs.iter().find(|&&(item, count)| blame.found.count(item) < count)
    {
        let (name, supply) = (subject.name(item), blame.supply.count(item));
        return match blame.nearest(|tile| subject.gives(tile, item)).filter(|_| supply >= count) {
            Some(cell) => {
                let what = format!("the goal needs {}, which", subject.the(cell));
                finding(Kind::Unsolvable, &what, vec![cell], blame.reason(cell))
            }
            None if supply == 0 => {
                plain(Cause::NoSuchKey, format!("the goal needs `{name}`, and the map has none"))
            }
            None => plain(
                Cause::TooFewKeys,
                format!("the goal needs {count} of `{name}`, and the map has {supply}"),
            ),
        };
    }
    // A plugin's cell may be a way out without saying so.
    let may_be_exit = |&tile: &_| matches!(subject.role(tile), Role::Exit | Role::Other);
    if objective.place != WinPlace::Exit || subject.profile.tiles.iter().any(may_be_exit) {
        return never_met();
    }
    match level.unmatched().iter().find(|thing| thing.is_exit) {
        Some(exit) => {
            Finding { cells: exit.cells.clone(), ..plain(Cause::WalledOff, exit.message.clone()) }
        }
        None => plain(Cause::NoExit, "the map has no exit".into()),
    }
}

/// The items and rooms out of reach.
pub(super) fn things(subject: &Subject, survey: &Survey) -> Vec<Finding> {
    let (graph, board) = (&survey.regions.graph, &subject.level.board);
    // An exit is an item only beside one that works; else it is why the level cannot be won.
    let mut exits = subject
        .tiles()
        .filter(|&tile| subject.role(tile) == Role::Exit)
        .flat_map(|tile| board.cells_of(tile));
    let has_way_out = exits.any(|&exit| survey.has_reached(exit));
    let tiles = subject
        .tiles()
        .filter(|&t| subject.is_item(t) || (has_way_out && subject.role(t) == Role::Exit));
    let worked = switches_worked(subject, survey);
    let is_worked_elsewhere = |tile| {
        let gifts = subject.gifts(tile);
        subject.role(tile) == Role::Switch
            && !gifts.is_empty()
            && gifts.iter().all(|(item, _)| worked.contains(item))
    };
    let cells =
        tiles.filter(|&tile| !is_worked_elsewhere(tile)).flat_map(|tile| board.cells_of(tile));
    let items: Vec<Position> = cells.copied().filter(|&cell| !survey.has_reached(cell)).collect();
    let rooms = rooms(subject, survey, &items);
    if items.is_empty() && rooms.is_empty() {
        return Vec::new();
    }
    let (mut blame, mut groups) =
        (Blame::new(subject, survey), BTreeMap::<_, Vec<Position>>::new());
    let shares = items.len() > MAX_SINGLED_OUT;
    for cell in items {
        groups.entry((subject.tile_at(cell), blame.barrier(cell))).or_default().push(cell);
    }
    let (mut findings, explained) =
        (Vec::new(), BTreeSet::from_iter(groups.keys().map(|&(_, barrier)| barrier)));
    for cells in
        groups.values().flat_map(|cells| cells.chunks(if shares { cells.len() } else { 1 }))
    {
        findings.push(finding(
            Kind::ItemOutOfReach,
            &subject.these(cells),
            cells.to_vec(),
            blame.reason(cells[0]),
        ));
    }
    findings.sort_by_key(|finding| finding.cells[0]);
    let mut groups = BTreeMap::<_, (Vec<Position>, u32)>::new();
    for Room { first, size, is_backdrop } in rooms {
        if is_backdrop && blame.barrier(graph[first].cell).is_none() {
            continue;
        }
        let (cells, total) = groups.entry(blame.barrier(graph[first].cell)).or_default();
        cells.push(graph[first].cell);
        *total += size;
    }
    for (barrier, (cells, size)) in groups {
        let (place, size) = (subject.level.describe_position(cells[0]), counted(size, "cell"));
        let what = match cells.len() - 1 {
            0 => format!("the room at {place} ({size})"),
            more => format!("the room at {place} (and {more} more, {size} in all)"),
        };
        let mut reason = blame.reason(cells[0]);
        // An item's finding has told why this door stays shut.
        if let Some(door) =
            barrier.filter(|_| explained.contains(&barrier) && reason.blamed.len() > 1)
        {
            (reason.words, reason.blamed) =
                (format!("lies behind {}", subject.the(door)), vec![door]);
        }
        findings.push(finding(Kind::RoomOutOfReach, &what, cells, reason));
    }
    findings
}

/// The switches of which some route reaches a cell. A button in a wall has cells on both its sides.
fn switches_worked(subject: &Subject, survey: &Survey) -> BTreeSet<Item> {
    let is_reached =
        |tile| subject.level.board.cells_of(tile).iter().any(|&cell| survey.has_reached(cell));
    let switches =
        subject.tiles().filter(|&tile| subject.role(tile) == Role::Switch && is_reached(tile));
    switches.flat_map(|tile| subject.gifts(tile)).map(|&(item, _)| item).collect()
}

/// A stretch of floor out of reach, with the items on it.
struct Room {
    first: NodeIndex,
    size: u32,
    /// Whether it is bare and runs to the end of an editor's canvas, as the space round a building does.
    is_backdrop: bool,
}

/// `items` are the cells of those that are out of reach.
fn rooms(subject: &Subject, survey: &Survey, items: &[Position]) -> Vec<Room> {
    let graph = &survey.regions.graph;
    let regions_of = |cells: &[Position]| {
        BTreeSet::from_iter(cells.iter().filter_map(|&cell| survey.regions.at(cell)))
    };
    let (rim, stocked) = (regions_of(subject.level.rim()), regions_of(items));
    let is_floor = |tile: Tile| subject.profile.handling[tile.index()] == Handling::Floor;
    let is_ground = |node: NodeIndex| {
        graph[node].size > 0
            && graph[node].tile.is_none_or(|tile| is_floor(tile) || subject.is_item(tile))
    };
    let mut left: Vec<bool> =
        graph.node_indices().map(|node| !survey.reached[node.index()] && is_ground(node)).collect();
    let (mut rooms, mut stack) = (Vec::new(), Vec::new());
    for first in graph.node_indices() {
        let (mut size, mut has_floor, mut has_item, mut has_rim) = (0, false, false, false);
        stack.extend(std::mem::take(&mut left[first.index()]).then_some(first));
        while let Some(node) = stack.pop() {
            size += graph[node].size;
            has_floor |= graph[node].size > 1 || is_floor(subject.tile_at(graph[node].cell));
            has_item |= stocked.contains(&node);
            has_rim |= rim.contains(&node);
            stack.extend(
                graph.neighbors(node).filter(|next| std::mem::take(&mut left[next.index()])),
            );
        }
        rooms.extend(has_floor.then_some(Room { first, size, is_backdrop: has_rim && !has_item }));
    }
    rooms
}
