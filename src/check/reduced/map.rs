//! The part of a level that no state changes: its regions, their classes and the exits between them.
//!
//! An *exit* is a move out of a region, from one of its cells. Where it *ends* is found by making
//! the move on a copy of the level that has floor for every cell that is not fixed. That is where
//! the real move ends whenever it is not refused, because a fixed cell that could force the walker
//! on to anything but floor, a pickup or another fixed cell is itself made variable.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::blocks;
use super::cells::{classify_cells, fixed_only, simplify};
use super::rooms::{Room, passable_rooms};
use super::tiles::{Class, Tiles};
use crate::check::escapes::Escapes;
use crate::check::level::promises;
use crate::graph::{CellKind, Regions, Tracer};
use crate::model::{Action, Fate, Inventory, Move, PlaceId, Position, State, Tile};
use crate::rule::Properties;
use crate::ruleset::{Level, Mechanics, WinPlace};

/// The mechanics that the arguments of this module and its siblings cover. A limit on moves is left
/// to the caller.
const SUPPORTED: Mechanics = Mechanics::ANY_ANSWER
    .union(Mechanics::SEVERAL_WALKERS)
    .union(Mechanics::OUTSIDE)
    .union(Mechanics::WRAPAROUND)
    .union(Mechanics::FLOORS)
    .union(Mechanics::GOAL_BLOCKS)
    .union(Mechanics::MOVE_LIMIT)
    .union(Mechanics::CARRY_LIMIT);

/// Values of [`Exit::end`] that are no place.
const UNTRACED: u32 = u32::MAX;
const REFUSED: u32 = u32::MAX - 1;

/// The value of [`Exit::direction`] for a jump.
const JUMP: u16 = u16::MAX;

pub(super) struct Exit {
    pub(super) origin: u32,
    pub(super) from: PlaceId,
    /// The place that it sets out for.
    to: PlaceId,
    /// The number of the place where it ends. Long rides are traced only once they are needed.
    end: Cell<u32>,
    /// An index of the topology's directions.
    direction: u16,
    /// Whether it is a single step with no fixed cell at either end.
    pub(super) is_plain: bool,
}

/// What is known of one region.
#[derive(Clone, Copy)]
pub(super) struct RegionFacts {
    pub(super) class: Class,
    /// Its first cell, and the tile that this has at the start.
    pub(super) cell: Position,
    pub(super) tile: Tile,
    pub(super) is_in_block_range: bool,
    pub(super) is_checkpoint: bool,
    /// Whether it is a key that no state records as taken. A key that is never lost is like floor
    /// to a walker who holds it, so it does not matter which of its copies were picked up.
    pub(super) is_left_lying: bool,
}

pub(in crate::check) struct RegionMap {
    /// The level without its limit on moves, the blocks of passable rooms, and the pickups that
    /// nothing reads.
    pub(super) level: Level,
    /// The copy on which exits are traced; `None` if no cell is fixed.
    fixed_only: Option<Level>,
    pub(super) tiles: Tiles,
    pub(super) rooms: Vec<Room>,
    /// Where the other blocks start, if they are nothing but obstacles.
    pub(super) obstacles: Vec<Position>,
    pub(super) escapes: Escapes,
    pub(in crate::check) regions: Rc<Regions>,
    /// By region.
    pub(super) facts: Vec<RegionFacts>,
    /// The region of the cell that the goal names.
    pub(super) goal: Option<u32>,
    /// Sorted by their regions, and then by their cells.
    pub(super) exits: Vec<Exit>,
    /// The exits of region `n` are `first_exits[n]..first_exits[n + 1]`.
    first_exits: Vec<u32>,
    /// Whether every real move ends where a chain of exits does.
    pub(super) are_exits_complete: bool,
}

impl RegionMap {
    /// `None` if the reductions do not apply. `present` are the tiles that can occur.
    pub(in crate::check) fn new(
        level: &Level,
        present: &[Tile],
        with_escapes: bool,
    ) -> Option<Self> {
        let escapes_of =
            |level| if with_escapes { Escapes::new(level) } else { Escapes::default() };
        let escapes = escapes_of(level);
        let mut goal_blocks = level.goal.block_targets.iter().flat_map(|targets| &targets.blocks);
        let is_supported = level.uses_only(SUPPORTED)
            && goal_blocks.all(|&block| promises(level, block, Properties::PUSHABLE))
            && !level.topology().directions().is_empty()
            && level.start.fate == Fate::Playing
            && (escapes.is_empty() || level.start.walkers.len() == 1);
        if !is_supported {
            return None;
        }
        let tiles = Tiles::new(level, present)?;
        let mut range = blocks::range(level, &tiles, &escapes);
        let rooms = passable_rooms(level, &tiles, &range, &escapes);
        for &cell in rooms.iter().flat_map(|room| &room.cells) {
            range.remove(level.grid().index(cell));
        }
        let simplified = simplify(level, &tiles, &range, &rooms);
        let escapes = escapes_of(&simplified);
        let (classes, are_warps_fixed) = classify_cells(&simplified, &tiles, &range, &escapes)?;

        let grid = simplified.grid();
        let mut sealed = FixedBitSet::with_capacity(grid.area());
        sealed.extend(rooms.iter().flat_map(|room| &room.sealed).map(|&cell| grid.index(cell)));
        let regions = Regions::new(level, |index| {
            let cell = grid.position(index);
            let stands_out = || {
                sealed.contains(index)
                    || level.goal.cell() == Some(cell)
                    || escapes.is_threshold(cell)
            };
            match classes[index] {
                Class::Wall => CellKind::Wall,
                Class::Floor if !stands_out() => CellKind::Plain,
                _ => CellKind::Single,
            }
        });
        let facts = regions.graph.node_weights().map(|region| {
            let index = grid.contains(region.cell).then(|| grid.index(region.cell));
            let class = match index {
                Some(index) if sealed.contains(index) => Class::Wall,
                Some(index) => classes[index],
                None => Class::Floor,
            };
            let tile = index.map_or(level.legend().floor, |index| grid.tile(index));
            let is_in_block_range = index.is_some_and(|index| range.contains(index));
            RegionFacts {
                class,
                cell: region.cell,
                tile,
                is_in_block_range,
                is_checkpoint: escapes.is_checkpoint(region.cell),
                is_left_lying: class == Class::Harmless
                    && !is_in_block_range
                    && tiles[tile].is_lasting_key,
            }
        });
        let mut map = Self {
            facts: facts.collect(),
            goal: level
                .goal
                .cell()
                .and_then(|cell| regions.at(cell))
                .map(|goal| goal.index() as u32),
            fixed_only: fixed_only(&simplified, &classes),
            are_exits_complete: are_warps_fixed && !tiles.has_unknown_rides,
            obstacles: blocks::obstacles(&simplified, &tiles, &range),
            level: simplified,
            tiles,
            rooms,
            escapes,
            regions: Rc::new(regions),
            exits: Vec::new(),
            first_exits: Vec::new(),
        };
        map.find_exits();
        Some(map)
    }

    fn find_exits(&mut self) {
        let topology = self.level.topology();
        let mut exits = Vec::new();
        let mut add = |from: Position, to: Position, direction: u16| {
            let (Some(origin), Some(target)) = (self.regions.at(from), self.regions.at(to)) else {
                return;
            };
            let classes = [origin, target].map(|region| self.facts[region.index()].class);
            if classes[1] == Class::Wall || (origin == target && classes[0] == Class::Floor) {
                return;
            }
            // A walker may start in a wall, and can never step back into it.
            let is_plain = !classes.contains(&Class::Fixed) && classes[0] != Class::Wall;
            let to = topology.place(to);
            let is_traced = classes.contains(&Class::Fixed) && direction != JUMP;
            exits.push(Exit {
                origin: origin.index() as u32,
                from: topology.place(from),
                to,
                end: Cell::new(if is_traced { UNTRACED } else { to.0 }),
                direction,
                is_plain,
            });
        };
        for (from, _) in
            self.level.grid().iter().filter(|&(cell, _)| self.regions.at(cell).is_some())
        {
            for (index, &direction) in (0..).zip(topology.directions()) {
                if let Some(to) = topology.step(from, direction) {
                    add(from, to, index);
                }
            }
        }
        if topology.has_outside() {
            for (index, &direction) in (0..).zip(topology.directions()) {
                for to in topology.entrances(direction) {
                    add(Position::OUTSIDE, to, index);
                }
            }
        }
        // Jumps by way of the first pad join all pads of a tile, with a linear number of exits.
        for &tile in self.tiles.present.iter().filter(|&&tile| self.tiles[tile].offers_jumps) {
            if let Some((&hub, pads)) = self.level.board.cells_of(tile).split_first() {
                for &pad in pads {
                    add(hub, pad, JUMP);
                    add(pad, hub, JUMP);
                }
            }
        }
        exits.sort_by_key(|exit| (exit.origin, exit.from));
        let mut first = 0;
        for region in 0..=self.facts.len() as u32 {
            first += exits[first..].iter().take_while(|exit| exit.origin < region).count();
            self.first_exits.push(first as u32);
        }
        self.exits = exits;
    }

    #[inline]
    pub(super) fn region(&self, region: u32) -> &RegionFacts {
        &self.facts[region as usize]
    }

    /// The region of a place that a walker can be on.
    #[inline]
    pub(super) fn region_at(&self, place: Position) -> u32 {
        self.regions.at(place).expect("no walker is in a wall").index() as u32
    }

    /// The indices of the exits of `region`.
    #[inline]
    pub(super) fn exits_of(&self, region: u32) -> Range<u32> {
        self.first_exits[region as usize]..self.first_exits[region as usize + 1]
    }

    /// The indices of the exits that start on `place`.
    pub(super) fn exits_at(&self, place: Position) -> Range<u32> {
        let all = self.exits_of(self.region_at(place));
        let exits = &self.exits[all.start as usize..all.end as usize];
        let place = self.level.topology().place(place);
        let first = exits.partition_point(|exit| exit.from < place);
        let count = exits[first..].iter().take_while(|exit| exit.from == place).count();
        all.start + first as u32..all.start + (first + count) as u32
    }

    pub(super) fn start_of(&self, exit: u32) -> Position {
        self.level.topology().position(self.exits[exit as usize].from)
    }

    pub(super) fn action(&self, exit: u32) -> Action {
        let topology = self.level.topology();
        let exit = &self.exits[exit as usize];
        let to = topology.position(exit.to);
        match topology.directions().get(usize::from(exit.direction)) {
            None => Action::Jump(to),
            Some(&direction) if exit.from == topology.outside() => Action::Enter(direction, to),
            Some(&direction) => Action::Go(direction),
        }
    }

    /// The place where `exit` ends; `None` if fixed cells refuse the walker or kill it.
    #[inline]
    pub(super) fn end_place(&self, exit: u32) -> Option<PlaceId> {
        let end = &self.exits[exit as usize].end;
        if end.get() == UNTRACED {
            let last = self.trail(exit).last().copied();
            end.set(last.map_or(REFUSED, |last| self.level.topology().place(last).0));
        }
        (end.get() != REFUSED).then(|| PlaceId(end.get()))
    }

    /// The region where `exit` ends.
    #[inline]
    pub(super) fn end(&self, exit: u32) -> Option<u32> {
        Some(self.regions.of_place(self.end_place(exit)?.index())?.index() as u32)
    }

    /// The places that `exit` enters, in order. There are none if it is refused or deadly.
    pub(super) fn trail(&self, exit: u32) -> Vec<Position> {
        let Some(level) = self.fixed_only.as_ref().filter(|_| !self.exits[exit as usize].is_plain)
        else {
            return vec![self.level.topology().position(self.exits[exit as usize].to)];
        };
        let mut state = level.start.clone();
        state.walkers[0] = self.start_of(exit);
        let mut tracer = Tracer::new(level);
        let trail = tracer.play(&mut state, Move::new(0, self.action(exit)));
        let Some(trail) = trail.filter(|_| state.fate != Fate::Dead) else { return Vec::new() };
        let outside = Some(state.walkers[0]).filter(|&end| end == Position::OUTSIDE);
        trail.iter().copied().chain(outside).collect()
    }

    /// The floor that is left in `cell` once what stands there is gone.
    pub(super) fn floor_under(&self, cell: Position) -> Tile {
        let legend = self.level.legend();
        let first = self.level.grid().tile(self.level.grid().index(cell));
        let ground = legend.tile(first).under.unwrap_or(first);
        if promises(&self.level, ground, Properties::FLOOR) { ground } else { legend.floor }
    }

    /// Whether the harmless cell or lock of `region` has been taken off the map.
    #[inline]
    pub(super) fn is_taken(&self, state: &State, region: u32) -> bool {
        let facts = self.region(region);
        if facts.is_left_lying {
            return self.tiles[facts.tile].gives.iter().all(|&key| state.inventory.count(key) > 0);
        }
        state.changes.get(facts.cell).is_some()
    }

    /// Whether a move into or out of `region` must be left to the handlers in `state`.
    #[inline]
    pub(super) fn is_variable(&self, state: &State, region: u32) -> bool {
        let facts = self.region(region);
        if facts.class != Class::Variable && !facts.is_in_block_range {
            return false;
        }
        match (state.changes.get(facts.cell), facts.class) {
            (None, Class::Harmless | Class::Lock) => false,
            (now, _) => {
                facts.is_checkpoint || self.tiles[now.unwrap_or(facts.tile)].class != Class::Floor
            }
        }
    }

    /// Whether a walker can always enter `region`, and lose nothing by it.
    pub(super) fn is_always_open(&self, region: u32) -> bool {
        let facts = self.region(region);
        let is_pickup = || promises(&self.level, facts.tile, Properties::PICKUP);
        match facts.class {
            Class::Floor | Class::Fixed => true,
            Class::Harmless => !facts.is_in_block_range && is_pickup(),
            _ => false,
        }
    }

    /// Whether a walker who enters `region` wins, if the rest of the goal is met.
    #[inline]
    pub(super) fn is_finish(&self, region: u32) -> bool {
        let facts = self.region(region);
        let is_exit = facts.class == Class::Harmless && self.tiles[facts.tile].may_be_exit;
        self.goal == Some(region) || (is_exit && self.level.goal.place == WinPlace::Exit)
    }

    /// Whether a walker who holds `inventory` would win at a finish, with the blocks of `state`.
    pub(super) fn is_ready_to_win(&self, state: &State, inventory: &Inventory) -> bool {
        let goal = &self.level.goal;
        let mut targets = goal.block_targets.iter();
        goal.has_required_items(inventory)
            && targets.all(|targets| self.level.view(state, |step| targets.are_met(step)))
    }

    /// Whether no walker who enters `region` ever leaves it. A variable cell may carry one on.
    pub(super) fn always_ends_the_game(&self, region: u32) -> bool {
        self.is_finish(region)
            && self.level.goal.needs.is_empty()
            && self.level.goal.block_targets.is_none()
            && self.region(region).class != Class::Variable
    }

    /// Whether `region` is harmless, and gives something that the goal asks for.
    pub(super) fn gives_goal_item(&self, region: u32) -> bool {
        let facts = self.region(region);
        let gives = &self.tiles[facts.tile].gives;
        facts.class == Class::Harmless
            && self.level.goal.needs.iter().any(|(item, _)| gives.contains(item))
    }

    /// Makes it a choice whether to enter the harmless cell of `region`.
    pub(super) fn make_optional(&mut self, region: u32) {
        let facts = self.region(region);
        if facts.class == Class::Harmless {
            // What the goal asks for can turn an exit from floor into the end of the game.
            let is_like_a_lock = promises(&self.level, facts.tile, Properties::PICKUP)
                && !self.gives_goal_item(region);
            self.facts[region as usize].class =
                if is_like_a_lock { Class::Lock } else { Class::Variable };
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.regions.bytes() + size_of_val(&self.exits[..]) + size_of_val(&self.facts[..])
    }
}
