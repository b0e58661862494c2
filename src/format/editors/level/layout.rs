//! Which rooms are played as one puzzle, and where each lies in that puzzle's grid.
//!
//! Rooms that share edges make an *island*, within which they keep their places in the world.
//! Islands between which a passage leads make a puzzle. They are packed into its grid in rows, with
//! more wall between them than any move can cross.

use petgraph::unionfind::UnionFind;

use super::puzzle::{PlacedRoom, Puzzle};
use crate::error::{Error, Setting};
use crate::format::editors::geometry::{MapCell, MapRect};
use crate::format::editors::map::EditorMap;
use crate::input::Input;

/// The most that the widths and heights of all rooms add up to, since each level lists the cells on
/// its rim.
const MAX_SIDES: i64 = 4 << 20;

/// The puzzles of a map, in the order of their first rooms. `passages` are pairs of rooms, and
/// `gap` is the thickness of the wall between islands.
pub(super) fn puzzles(
    map: &EditorMap,
    joins_edges: bool,
    passages: &[(usize, usize)],
    gap: i64,
) -> Vec<Puzzle> {
    let mut sets = UnionFind::new(map.rooms.len());
    if joins_edges {
        join_neighbors(map, &mut sets);
    }
    let islands = group(0..map.rooms.len(), |&room| room, &mut sets);
    for &(from, to) in passages {
        sets.union(from, to);
    }
    let puzzles = group(islands, |island| island[0], &mut sets);
    puzzles.iter().map(|islands| pack(map, islands, gap)).collect()
}

/// Each island of `puzzle` as a puzzle of its own.
pub(super) fn islands(map: &EditorMap, puzzle: &Puzzle) -> Vec<Puzzle> {
    let alone =
        |island: &[PlacedRoom]| pack(map, &[island.iter().map(|placed| placed.room).collect()], 0);
    puzzle.rooms.chunk_by(|a, b| a.island == b.island).map(alone).collect()
}

fn join_neighbors(map: &EditorMap, sets: &mut UnionFind<usize>) {
    let placed = map.rooms.iter().enumerate();
    let placed: Vec<_> =
        placed.filter_map(|(index, room)| Some((index, room.placement.as_ref()?))).collect();
    for (count, &(index, a)) in placed.iter().enumerate() {
        for &(other, b) in &placed[..count] {
            if a.world == b.world && a.floor == b.floor && a.pixels.adjoins(&b.pixels) {
                sets.union(index, other);
            }
        }
    }
}

/// Groups `members` by the set that the room of each is in, and keeps their order.
fn group<T>(
    members: impl IntoIterator<Item = T>,
    room_of: impl Fn(&T) -> usize,
    sets: &mut UnionFind<usize>,
) -> Vec<Vec<T>> {
    let mut groups = indexmap::IndexMap::<usize, Vec<T>>::new();
    for member in members {
        groups.entry(sets.find_mut(room_of(&member))).or_default().push(member);
    }
    groups.into_values().collect()
}

/// Lays islands out in rows about twice as wide as all the rows are high. The first keeps its own
/// coordinates.
fn pack(map: &EditorMap, islands: &[Vec<usize>], gap: i64) -> Puzzle {
    let bounds: Vec<MapRect> = islands.iter().map(|island| bounds_of(map, island)).collect();
    let cells: f64 = bounds.iter().map(|area| area.grown(gap, gap).size() as f64).sum();
    let row_width = (2.0 * cells).sqrt() as i64;
    let left = bounds[0].x.start;
    let mut next = (left, bounds[0].y.start);
    let mut puzzle =
        Puzzle { rooms: Vec::new(), area: MapRect::default(), room_noun: map.dialect.room_noun };
    for (island, own) in islands.iter().zip(&bounds) {
        if next.0 > left && next.0 - left + own.width() > row_width {
            next = (left, puzzle.area.y.end.max(next.1) + gap);
        }
        let moved = (next.0 - own.x.start, next.1 - own.y.start);
        for &room in island {
            let corner = corner_of(map, room, island);
            puzzle.rooms.push(PlacedRoom {
                room,
                name: map.rooms[room].name.clone(),
                shift: (corner.0 + moved.0, corner.1 + moved.1),
                area: map.rooms[room].area.clone(),
                island: own.shifted(moved),
            });
        }
        puzzle.area = puzzle.area.around(own.shifted(moved));
        next.0 += own.width() + gap;
    }
    puzzle
}

/// Where a room lies in its island. One that is alone keeps its own coordinates.
fn corner_of(map: &EditorMap, room: usize, island: &[usize]) -> MapCell {
    match &map.rooms[room].placement {
        Some(placement) if island.len() > 1 => placement.corner,
        _ => (0, 0),
    }
}

fn bounds_of(map: &EditorMap, island: &[usize]) -> MapRect {
    let area = |&room: &usize| map.rooms[room].area.shifted(corner_of(map, room, island));
    island.iter().map(area).fold(MapRect::default(), MapRect::around)
}

/// All the levels of a map are in memory at once, but for any that is too large alone.
pub(super) fn check_total_size(puzzles: &[Puzzle], max_cells: u64) -> Result<(), Error> {
    let mut cells = 0;
    let mut sides = 0;
    for puzzle in puzzles.iter().filter(|puzzle| puzzle.area.size() <= max_cells) {
        let areas = || puzzle.rooms.iter().map(|placed| &placed.area);
        cells += puzzle.area.size().max(areas().map(MapRect::size).sum());
        sides += areas().map(|area| area.width() + area.height()).sum::<i64>();
    }
    let most = max_cells.max(Input::DEFAULT_MAX_CELLS);
    if cells > most {
        let message =
            format!("the levels have {cells} cells in all, more than the limit of {most}");
        return Err(
            Error::new(message).mended_by(Setting::MaxCells, "raise the limit, up to 2 billion")
        );
    }
    if sides > MAX_SIDES {
        return Err(Error::new(format!(
            "widths and heights add up to {sides} cells, more than the limit of {MAX_SIDES}"
        )));
    }
    Ok(())
}
