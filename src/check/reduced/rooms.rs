//! Which blocks can be left out of the search.
//!
//! A *room* is a connected stretch of floor with its blocks, if no block can be pushed into or out
//! of it. Its *waypoints* are the pickups within the range of the blocks, and its *ports* are the
//! cells that it can be left from.
//!
//! A room is *passable* if, however its blocks have been pushed, every step into it can be made,
//! and from there the walker can get to every port and every waypoint. Then each route of the level
//! without those blocks can be followed in the real level, with the same effect on all else, and
//! the reverse is plain. So both have the same verdicts, and the blocks are taken off the map.
//!
//! The test searches the room alone, and lets a walker who has left it come back by any way in. Its
//! cost is that of the room's own states, which thus add to those of the level and do not multiply.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::blocks::is_mere_obstacle;
use super::prober::ForcedStep;
use super::tiles::{Class, Tiles};
use crate::check::escapes::Escapes;
use crate::check::level::promises;
use crate::collections::{IndexSet, Map, Set, breadth_first_path, mark_ancestors};
use crate::graph::Tracer;
use crate::model::{Action, Direction, Fate, Move, Position};
use crate::reach::components;
use crate::rule::{Probe, Properties};
use crate::ruleset::Level;

/// A room that might have more states than this is not tested.
const MAX_ROOM_STATES: f64 = 500_000.0;

/// The cells of a room's blocks, sorted.
type Arrangement = SmallVec<[Position; 4]>;

/// An index of [`RoomSearch::arrangements`], and the walker's cell if that is in the room.
type RoomState = (u32, Option<Position>);

/// A passable room.
pub(super) struct Room {
    pub(super) cells: Set<Position>,
    /// The cells that a block might stand on.
    range: Set<Position>,
    waypoints: Set<Position>,
    pub(super) blocks: Arrangement,
    /// The cells that no walker can ever enter, as a block is always in the way.
    pub(super) sealed: Vec<Position>,
}

/// One step within a room, or into it.
struct RoomStep {
    blocks: Option<Arrangement>,
    /// Whether it pushes a block onto a waypoint, which works only once the pickup is gone.
    needs_pickup_gone: bool,
    /// Whether it steps on a waypoint, and so might take a pickup.
    may_take_pickup: bool,
}

/// The passable rooms of `level`.
pub(super) fn passable_rooms(
    level: &Level,
    tiles: &Tiles,
    range: &FixedBitSet,
    escapes: &Escapes,
) -> Vec<Room> {
    let mut rooms = Vec::new();
    if range.is_clear() || tiles.has_opaque || level.goal.block_targets.is_some() {
        return rooms;
    }
    let grid = level.grid();
    let is_in_a_room = |index| {
        let cell = grid.position(index);
        let tile = grid.tile(index);
        let is_pickup = promises(level, tile, Properties::PICKUP)
            && !tiles[tile].is_made
            && (range.contains(index) || level.legend().is_unread_pickup(tile));
        let is_ground =
            tiles[tile].class == Class::Floor || is_pickup || is_mere_obstacle(level, tiles, tile);
        is_ground && level.goal.cell() != Some(cell) && !escapes.is_checkpoint(cell)
    };
    components(
        level.topology(),
        |index| is_in_a_room(index).then_some(()),
        |(), cells| {
            let with = |properties| {
                cells.iter().copied().filter(move |&cell| {
                    let index = grid.index(cell);
                    range.contains(index) && promises(level, grid.tile(index), properties)
                })
            };
            let mut blocks: Arrangement = with(Properties::PUSHABLE).collect();
            blocks.sort_unstable();
            let places: Set<Position> = with(Properties::empty()).collect();
            let arrangements: f64 =
                (0..blocks.len()).map(|n| (places.len() - n) as f64 / (n + 1) as f64).product();
            if blocks.is_empty() || arrangements * cells.len() as f64 > MAX_ROOM_STATES {
                return;
            }
            let mut room = Room {
                cells: cells.iter().copied().collect(),
                range: places,
                waypoints: with(Properties::PICKUP).collect(),
                blocks,
                sealed: Vec::new(),
            };
            let start = level.start.walkers[0];
            let is_warped_into = |step: &ForcedStep| step.is_warp && room.cells.contains(&step.to);
            let is_landed_in = tiles.forced_steps.iter().any(is_warped_into)
                || (room.cells.contains(&start)
                    && (escapes.respawns() || room.blocks.contains(&start)))
                || room.waypoints.contains(&start);
            if !is_landed_in
                && let Some(sealed) = RoomSearch::run(level, tiles, range, &room, cells)
            {
                room.sealed = sealed;
                rooms.push(room);
            }
        },
    );
    rooms
}

impl Room {
    /// What a step in `direction` onto the room's cell `to` does; `None` if it is refused.
    fn step(
        &self,
        level: &Level,
        blocks: &Arrangement,
        to: Position,
        direction: Direction,
    ) -> Option<RoomStep> {
        let Ok(pushed) = blocks.binary_search(&to) else {
            let may_take_pickup = self.waypoints.contains(&to);
            return Some(RoomStep { blocks: None, needs_pickup_gone: false, may_take_pickup });
        };
        let ahead = level.topology().neighbor(to, direction)?;
        // On a map that wraps round, the cell ahead can be the one that the walker comes from.
        let behind = level.topology().neighbor(to, direction.reversed());
        if !self.range.contains(&ahead) || blocks.contains(&ahead) || behind == Some(ahead) {
            return None;
        }
        let mut blocks = blocks.clone();
        blocks[pushed] = ahead;
        blocks.sort_unstable();
        let needs_pickup_gone = self.waypoints.contains(&ahead);
        Some(RoomStep { blocks: Some(blocks), needs_pickup_gone, may_take_pickup: false })
    }

    /// The fewest steps from `from` to `to` that take no pickup on the way.
    fn path(
        &self,
        level: &Level,
        blocks: &Arrangement,
        from: Position,
        to: Position,
    ) -> Option<Vec<Direction>> {
        let topology = level.topology();
        let mut arrangements = IndexSet::from_iter([blocks.clone()]);
        let successors = |(arrangement, at): (usize, Position)| {
            let mut next = SmallVec::<[_; 8]>::new();
            for &direction in topology.directions() {
                if let Some(cell) =
                    topology.neighbor(at, direction).filter(|cell| self.cells.contains(cell))
                    && let Some(step) =
                        self.step(level, &arrangements[arrangement], cell, direction)
                    && !step.needs_pickup_gone
                    && (!step.may_take_pickup || cell == to)
                {
                    let moved = step.blocks.map(|blocks| arrangements.insert_full(blocks).0);
                    next.push((moved.unwrap_or(arrangement), cell));
                }
            }
            next
        };
        let states = breadth_first_path((0, from), successors, |(_, at)| at == to)?;
        let direction_of = |pair: &[(usize, Position)]| {
            let [(before, from), (after, to)] = [pair[0], pair[1]];
            topology.directions().iter().copied().find(|&direction| {
                let leads_there = |step: RoomStep| {
                    step.blocks.as_ref().unwrap_or(&arrangements[before]) == &arrangements[after]
                };
                topology.neighbor(from, direction) == Some(to)
                    && self
                        .step(level, &arrangements[before], to, direction)
                        .is_some_and(leads_there)
            })
        };
        states.windows(2).map(direction_of).collect()
    }
}

/// Every state of one room.
struct RoomSearch {
    arrangements: IndexSet<Arrangement>,
    states: IndexSet<RoomState>,
    /// The steps within the room that always work, and whether each might take a pickup.
    steps: Vec<(u32, u32, bool)>,
}

impl RoomSearch {
    /// The sealed cells of `room`, if it is passable. `cells` are its cells in a fixed order.
    fn run(
        level: &Level,
        tiles: &Tiles,
        range: &FixedBitSet,
        room: &Room,
        cells: &[Position],
    ) -> Option<Vec<Position>> {
        let border = Border::new(level, tiles, range, room, cells)?;
        let mut search = Self {
            arrangements: IndexSet::from_iter([room.blocks.clone()]),
            states: IndexSet::default(),
            steps: Vec::new(),
        };
        // The states in which a walker can first find itself in the room.
        let mut first_states = Vec::new();
        let start = level.start.walkers[0];
        if room.cells.contains(&start) {
            first_states.push(search.states.insert_full((0, Some(start))).0 as u32);
        } else {
            for &(cell, direction) in &border.entries {
                first_states.push(search.add(
                    0,
                    cell,
                    room.step(level, &room.blocks, cell, direction)?,
                ));
            }
            search.states.insert((0, None));
        }
        search.explore(level, room, &border)?;

        let entered: Set<Position> = search.states.iter().filter_map(|&(_, at)| at).collect();
        let mut goals = border.ports.iter().chain(&room.waypoints);
        let is_passable = goals
            .all(|&goal| search.always_reaches(goal, border.ports.contains(&goal)))
            && first_states.iter().all(|&first| search.cells_reached(first) == entered.len());
        is_passable.then(|| cells.iter().copied().filter(|cell| !entered.contains(cell)).collect())
    }

    /// The state after `step` onto `cell`.
    fn add(&mut self, arrangement: u32, cell: Position, step: RoomStep) -> u32 {
        let moved = step.blocks.map(|blocks| self.arrangements.insert_full(blocks).0 as u32);
        self.states.insert_full((moved.unwrap_or(arrangement), Some(cell))).0 as u32
    }

    /// `None` if some step into the room might be refused.
    fn explore(&mut self, level: &Level, room: &Room, border: &Border) -> Option<()> {
        let topology = level.topology();
        let mut next = 0;
        while let Some(&(arrangement, at)) = self.states.get_index(next) {
            let blocks = self.arrangements[arrangement as usize].clone();
            if let Some(at) = at {
                for &direction in topology.directions() {
                    if let Some(cell) =
                        topology.neighbor(at, direction).filter(|cell| room.cells.contains(cell))
                        && let Some(step) = room.step(level, &blocks, cell, direction)
                    {
                        let RoomStep { needs_pickup_gone, may_take_pickup, .. } = step;
                        let to = self.add(arrangement, cell, step);
                        if !needs_pickup_gone {
                            self.steps.push((next as u32, to, may_take_pickup));
                        }
                    }
                }
                if border.ports.contains(&at) {
                    self.states.insert((arrangement, None));
                }
            } else {
                for &(cell, direction) in &border.entries {
                    let step = room.step(level, &blocks, cell, direction)?;
                    if step.needs_pickup_gone {
                        return None;
                    }
                    self.add(arrangement, cell, step);
                }
            }
            next += 1;
        }
        Some(())
    }

    /// Whether the walker can get to `goal` from every state, and take no other pickup on the way.
    fn always_reaches(&self, goal: Position, is_port: bool) -> bool {
        // A waypoint under a block has been taken, so there is no need to go there.
        let is_done = |&(arrangement, at): &RoomState| {
            at.is_none_or(|at| at == goal)
                || (!is_port && self.arrangements[arrangement as usize].contains(&goal))
        };
        let mut marked: Vec<bool> = self.states.iter().map(is_done).collect();
        let steps = self.steps.iter().filter(|&&(_, to, may_take_pickup)| {
            !may_take_pickup || self.states[to as usize].1 == Some(goal)
        });
        mark_ancestors(&mut marked, steps.map(|&(from, to, _)| (from, to)));
        !marked.contains(&false)
    }

    /// How many cells the walker can enter from the state `first` without leaving the room.
    fn cells_reached(&self, first: u32) -> usize {
        let mut marked = vec![false; self.states.len()];
        marked[first as usize] = true;
        mark_ancestors(&mut marked, self.steps.iter().map(|&(from, to, _)| (to, from)));
        let reached = self.states.iter().zip(marked).filter(|&(_, is_marked)| is_marked);
        reached.filter_map(|(&(_, at), _)| at).collect::<Set<_>>().len()
    }
}

/// The ways into a room and out of it.
struct Border {
    /// Each cell that can be entered from beyond the room, with the direction of that step.
    entries: Vec<(Position, Direction)>,
    ports: IndexSet<Position>,
}

impl Border {
    /// `None` if a block might cross it, or it touches the outside.
    fn new(
        level: &Level,
        tiles: &Tiles,
        range: &FixedBitSet,
        room: &Room,
        cells: &[Position],
    ) -> Option<Self> {
        let grid = level.grid();
        let mut probe = Probe::new(&level.board, level.start.inventory.clone());
        let mut border = Self { entries: Vec::new(), ports: IndexSet::default() };
        for &cell in cells {
            for &direction in level.topology().directions() {
                let Some(beside) = level.topology().step(cell, direction) else { continue };
                if room.cells.contains(&beside) {
                    continue;
                }
                if beside == Position::OUTSIDE || range.contains(grid.index(beside)) {
                    return None;
                }
                let tile = grid.tile(grid.index(beside));
                let is_fixed = matches!(tiles[tile].class, Class::Fixed | Class::Wall);
                probe.stand_at(beside);
                let mut lets_in =
                    |direction| !is_fixed || probe.enter(tile, direction).gets_through();
                if lets_in(Some(direction)) {
                    border.ports.insert(cell);
                }
                let ways_in = level.topology().directions().iter().copied().map(Some);
                if ways_in.chain([None]).any(lets_in)
                    || level.start.walkers[0] == beside
                    || tiles[tile].offers_jumps
                {
                    border.entries.push((cell, direction.reversed()));
                }
            }
        }
        Some(border)
    }
}

/// Turns a route of `simplified`, which lacks the blocks of `rooms`, into one of the real `level`
/// that takes the same pickups and leaves each room by the same steps.
pub(super) fn route_past_blocks(
    level: &Level,
    simplified: &Level,
    rooms: &[Room],
    moves: Vec<Move>,
) -> Option<Vec<Move>> {
    if rooms.is_empty() {
        return Some(moves);
    }
    let grid = level.grid();
    let cells = rooms.iter().flat_map(|room| room.cells.iter().map(move |&cell| (cell, room)));
    let room_at: Map<Position, &Room> = cells.collect();
    let mut simple_tracer = Tracer::new(simplified);
    let mut simple_state = simplified.start.clone();
    let mut tracer = Tracer::new(level);
    let mut state = level.start.clone();
    let mut route = Vec::new();
    for next in moves {
        let from = simple_state.walkers[0];
        let first = simple_tracer.play(&mut simple_state, next)?.first().copied();
        let mut steps = vec![next];
        if let Some(room) = room_at.get(&from) {
            let inside = first.filter(|cell| room.cells.contains(cell));
            let is_untaken = |cell| promises(level, state.tile_at(grid, cell), Properties::PICKUP);
            if inside.is_some_and(|cell| !room.waypoints.contains(&cell) || !is_untaken(cell)) {
                continue;
            }
            let is_block =
                |cell: &Position| promises(level, state.tile_at(grid, *cell), Properties::PUSHABLE);
            let mut blocks: Arrangement = room.cells.iter().copied().filter(is_block).collect();
            blocks.sort_unstable();
            let path = room.path(level, &blocks, state.walkers[0], inside.unwrap_or(from))?;
            steps = path.into_iter().map(|direction| Move::new(0, Action::Go(direction))).collect();
            steps.extend(inside.is_none().then_some(next));
        }
        for step in steps {
            tracer.play(&mut state, step)?;
            route.push(step);
        }
        debug_assert!(state.fate != Fate::Dead);
    }
    Some(route)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::reduced::blocks::range;
    use crate::graph::Profile;
    use crate::ruleset::RuleSet;

    /// The number of sealed cells of each passable room.
    fn rooms(map: &str) -> Vec<usize> {
        let level = RuleSet::load("dungeon").unwrap().level(&map.replace('/', "\n")).unwrap();
        let tiles = Tiles::new(&level, &Profile::of_reach(&level).tiles).unwrap();
        let escapes = Escapes::default();
        let rooms = passable_rooms(&level, &tiles, &range(&level, &tiles, &escapes), &escapes);
        rooms.iter().map(|room| room.sealed.len()).collect()
    }

    #[test]
    fn a_room_is_passable_only_if_no_push_can_shut_a_way() {
        assert_eq!(rooms("!@.%.."), [1], "a block in a dead end");
        assert_eq!(rooms("##...##/@>.%.>!/##...##"), [0], "ports in the middle of the walls");
        assert_eq!(rooms("##...>!/@>.%.##/##...##"), [0; 0], "a port in a corner");
        assert_eq!(rooms("##..a##/@>.%.>!/##...##"), [0; 0], "a key whose cell a block can reach");
        assert_eq!(rooms("##...##/@>.%.K!/##...##"), [0; 0], "a lock that the block can pass");
    }
}
