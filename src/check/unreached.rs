//! The findings about what no route reaches: the goal, items and rooms.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::NodeIndex;

use super::blame::{Blame, Reason};
use super::finding::{Cause, Finding, Kind};
use super::level::CheckedLevel;
use super::reachability::Reachability;
use crate::collections::Set;
use crate::graph::Handling;
use crate::model::{Item, Position, Tile};
use crate::reach::components;
use crate::rule::Role;
use crate::ruleset::WinPlace;
use crate::words::counted;

/// With more items than this out of reach, those of one kind behind one obstacle share a finding.
const MAX_SINGLED_OUT: usize = 1000;

/// A finding that says `what`, and goes on with `reason`.
fn finding(kind: Kind, what: &str, cells: Vec<Position>, reason: Reason) -> Finding {
    let mut seen = Set::from_iter(cells.iter().copied());
    let mut blamed = reason.blamed;
    blamed.retain(|&cell| seen.insert(cell));
    let message = format!("{what} {}", reason.words);
    Finding { cause: Some(reason.cause), blamed, ..Finding::new(kind, message, cells) }
}

/// A reason why the level cannot be won that points at no cell.
fn unsolvable(cause: Cause, message: String) -> Finding {
    Finding { cause: Some(cause), ..Finding::new(Kind::Unsolvable, message, Vec::new()) }
}

/// Why a level that is proved unsolvable is.
pub(super) fn goal(checked: &CheckedLevel, reach: &Reachability) -> Finding {
    let level = checked.level;
    if let Some(limit) = level.limit.filter(|_| reach.solvable != Some(false)) {
        let message = format!("no route wins within the limit of {}", counted(limit, "move"));
        return unsolvable(Cause::TooFewMoves, message);
    }
    if reach.knows_reach {
        let mut blame = Blame::new(checked, reach);
        let found = unreached_place(checked, reach, &mut blame)
            .or_else(|| unreached_item(checked, &mut blame))
            .or_else(|| missing_exit(checked));
        if let Some(finding) = found {
            return finding;
        }
    }
    unsolvable(Cause::GoalNeverMet, format!("no route meets the goal: {}", level.goal_in_words()))
}

/// Why the cell that the goal names, or else every exit, is out of reach, if it is.
fn unreached_place(
    checked: &CheckedLevel,
    reach: &Reachability,
    blame: &mut Blame,
) -> Option<Finding> {
    let level = checked.level;
    let is_exit = |tile| checked.is_exit(tile);
    let heeds_exits = level.goal.place == WinPlace::Exit || level.goal.plugin.is_some();
    let (what, cell) = match level.goal.cell() {
        Some(cell) => (format!("the goal at {}", level.describe_position(cell)), cell),
        None if !heeds_exits
            || checked.cells(is_exit).iter().any(|&exit| reach.has_reached(exit)) =>
        {
            return None;
        }
        None => blame.nearest(is_exit).map(|exit| (checked.the(exit), exit))?,
    };
    (!reach.has_reached(cell))
        .then(|| finding(Kind::Unsolvable, &what, vec![cell], blame.reason(cell)))
}

/// Why an item that the goal asks for cannot be had, if one cannot.
fn unreached_item(checked: &CheckedLevel, blame: &mut Blame) -> Option<Finding> {
    let mut needs = checked.level.goal.needs.iter();
    let &(item, count) = needs.find(|&&(item, count)| blame.found.count(item) < count)?;
    let name = checked.name(item);
    let supply = blame.supply.count(item);
    Some(match blame.nearest(|tile| checked.gives(tile, item)).filter(|_| supply >= count) {
        Some(cell) => {
            let what = format!("the goal needs {}, which", checked.the(cell));
            finding(Kind::Unsolvable, &what, vec![cell], blame.reason(cell))
        }
        None if supply == 0 => {
            unsolvable(Cause::NoSuchKey, format!("the goal needs `{name}`, and the map has none"))
        }
        None => {
            let message = format!("the goal needs {count} of `{name}`, and the map has {supply}");
            unsolvable(Cause::TooFewKeys, message)
        }
    })
}

fn missing_exit(checked: &CheckedLevel) -> Option<Finding> {
    let level = checked.level;
    // A plugin's cell may be a way out without saying so.
    let may_be_exit = |&tile: &Tile| checked.is_exit(tile) || checked.role(tile) == Role::Other;
    if level.goal.place != WinPlace::Exit || checked.profile.tiles.iter().any(may_be_exit) {
        return None;
    }
    Some(match level.unmatched().iter().find(|thing| thing.is_exit) {
        Some(exit) => Finding {
            cells: exit.cells.clone(),
            ..unsolvable(Cause::WalledOff, exit.message.clone())
        },
        None => unsolvable(Cause::NoExit, "the map has no exit".into()),
    })
}

/// The items and rooms out of reach.
pub(super) fn things(checked: &CheckedLevel, reach: &Reachability) -> Vec<Finding> {
    let items = items(checked, reach);
    let rooms = rooms(checked, reach, &items);
    if items.is_empty() && rooms.is_empty() {
        return Vec::new();
    }
    let mut blame = Blame::new(checked, reach);
    let are_many = items.len() > MAX_SINGLED_OUT;
    let mut item_groups = BTreeMap::<_, Vec<Position>>::new();
    for cell in items {
        item_groups.entry((checked.tile_at(cell), blame.barrier(cell))).or_default().push(cell);
    }
    let mut findings = Vec::new();
    for group in item_groups.values() {
        for cells in group.chunks(if are_many { group.len() } else { 1 }) {
            let reason = blame.reason(cells[0]);
            findings.push(finding(
                Kind::ItemOutOfReach,
                &checked.these(cells),
                cells.to_vec(),
                reason,
            ));
        }
    }
    findings.sort_by_key(|finding| finding.cells[0]);

    let explained = BTreeSet::from_iter(item_groups.keys().filter_map(|&(_, barrier)| barrier));
    let mut room_groups = BTreeMap::<_, (Vec<Position>, u32)>::new();
    for room in rooms {
        let barrier = blame.barrier(room.first);
        if !room.is_backdrop || barrier.is_some() {
            let (cells, size) = room_groups.entry(barrier).or_default();
            cells.push(room.first);
            *size += room.size;
        }
    }
    for (barrier, (cells, size)) in room_groups {
        let place = checked.level.describe_position(cells[0]);
        let size = counted(size, "cell");
        let what = match cells.len() - 1 {
            0 => format!("the room at {place} ({size})"),
            more => format!("the room at {place} (and {more} more, {size} in all)"),
        };
        let mut reason = blame.reason(cells[0]);
        // An item's finding has told why this door stays shut.
        if let Some(door) =
            barrier.filter(|door| explained.contains(door) && reason.blamed.len() > 1)
        {
            reason.words = format!("lies behind {}", checked.the(door));
            reason.blamed = vec![door];
        }
        findings.push(finding(Kind::RoomOutOfReach, &what, cells, reason));
    }
    findings
}

/// The cells of the items that no route reaches.
fn items(checked: &CheckedLevel, reach: &Reachability) -> Vec<Position> {
    let is_reached =
        |tile| checked.level.board.cells_of(tile).iter().any(|&cell| reach.has_reached(cell));
    // An exit is an item only beside one that works; else it is why the level cannot be won.
    let has_way_out = checked.tiles().any(|tile| checked.is_exit(tile) && is_reached(tile));
    // A button in a wall has cells on both its sides, and one of them is enough.
    let switches =
        checked.tiles().filter(|&tile| checked.role(tile) == Role::Switch && is_reached(tile));
    let worked: Set<Item> =
        switches.flat_map(|tile| checked.gifts(tile)).map(|&(item, _)| item).collect();
    let is_worked_elsewhere = |tile| {
        let gifts = checked.gifts(tile);
        checked.role(tile) == Role::Switch
            && !gifts.is_empty()
            && gifts.iter().all(|(item, _)| worked.contains(item))
    };
    let mut cells = checked.cells(|tile| {
        (checked.is_item(tile) || (has_way_out && checked.is_exit(tile)))
            && !is_worked_elsewhere(tile)
    });
    cells.retain(|&cell| !reach.has_reached(cell));
    cells
}

/// A stretch of floor out of reach, with the items on it.
struct UnreachedRoom {
    first: Position,
    size: u32,
    /// Whether it is bare and runs to the end of an editor's canvas, as the space round a building does.
    is_backdrop: bool,
}

/// `items` are the cells of those that are out of reach.
fn rooms(checked: &CheckedLevel, reach: &Reachability, items: &[Position]) -> Vec<UnreachedRoom> {
    let graph = &reach.regions.graph;
    let regions_of = |cells: &[Position]| {
        Set::from_iter(cells.iter().filter_map(|&cell| reach.regions.at(cell)))
    };
    let rim = regions_of(checked.level.rim());
    let stocked = regions_of(items);
    let is_floor = |tile: Tile| checked.profile.handling[tile.index()] == Handling::Floor;
    let is_unreached_ground = |index| {
        let region = graph[NodeIndex::new(index)];
        let is_ground = region.tile.is_none_or(|tile| is_floor(tile) || checked.is_item(tile));
        (is_ground && region.size > 0 && !reach.reached.contains(index)).then_some(())
    };
    let mut rooms = Vec::new();
    components(graph, is_unreached_ground, |(), regions| {
        let has_floor = |&region: &NodeIndex| {
            graph[region].size > 1 || is_floor(checked.tile_at(graph[region].cell))
        };
        let touches =
            |others: &Set<NodeIndex>| regions.iter().any(|region| others.contains(region));
        if regions.iter().any(has_floor) {
            rooms.push(UnreachedRoom {
                first: graph[regions[0]].cell,
                size: regions.iter().map(|&region| graph[region].size).sum(),
                is_backdrop: touches(&rim) && !touches(&stocked),
            });
        }
    });
    rooms
}
