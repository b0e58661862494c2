//! The model whose nodes are floods, and whose edges are the choices that lead out of them.
//!
//! A node has a *world*, which is its inventory without the mode, its cells and its checkpoint. A
//! state belongs to a node if it has that world once everything harmless is taken, and each of its
//! walkers is on a member. Every move from a member stays in the node or is one of its edges.

mod play;

use std::convert::Infallible;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::bound::Bound;
use super::flood::{Area, Flood, Gates};
use super::map::RegionMap;
use super::modes::{Attempt, Spot};
use super::stranding::Stranding;
use crate::budget::{Meter, OutOfBudget};
use crate::check::level::promises;
use crate::check::search::{Model, MoveKey, Plan, Successors, WIN};
use crate::check::states::move_key;
use crate::collections::{IndexSet, Map, Set};
use crate::graph::{Tracer, Worlds};
use crate::model::{Fate, Move, Position, State, Tile};
use crate::rule::Properties;

/// The work of one edge beside its flood: making the move, and looking up its end.
const WORK_PER_EDGE: u64 = 20;

/// A flood counts as one state of a budget for this much of its work, so that a limit on states
/// bounds the time nearly as tightly as it does in the other searches.
const WORK_PER_STATE: u64 = 128;

/// The id of a packed inventory and cells, and the last checkpoint entered.
type World = (u32, Option<Position>);

/// Locks that were opened one after another from a node, which some other move led to. The regions
/// of the locks are sorted, as their order makes no difference.
type LockSet = (u32, SmallVec<[u32; 6]>);

struct Node {
    world: World,
    /// A member for each walker.
    walkers: SmallVec<[Position; 2]>,
    area: Area,
    /// An index of [`Nodes::lock_sets`].
    lock_set: Option<u32>,
    wins: bool,
    /// Whether it lacks blocks, and so is no state of the real game.
    is_relaxed: bool,
    is_novel: bool,
    progress: u32,
}

/// An edge of a node.
#[derive(Clone, Copy)]
struct Choice {
    attempt: Attempt,
    opens_lock: bool,
    to: u32,
}

pub(super) struct Nodes<'a> {
    map: &'a RegionMap,
    bound: Option<&'a Bound>,
    pub(super) flood: Flood<'a>,
    stranding: Stranding<'a>,
    tracer: Tracer<'a>,
    worlds: Worlds,
    nodes: Vec<Node>,
    /// The node of a world with its walkers on these spots, for those that have been looked up.
    entries: Map<(World, SmallVec<[Spot; 1]>), u32>,
    /// The last node that was made with each world.
    newest: Map<World, u32>,
    lock_sets: IndexSet<LockSet>,
    /// By lock set.
    lock_set_nodes: Vec<u32>,
    /// By region: whether some move enters it.
    pub(super) reached: FixedBitSet,
    reached_count: usize,
    bound_count: Option<usize>,
    /// The exits whose trails are in `reached`.
    followed: FixedBitSet,
    /// The steps of the commitments, where the map's exits do not tell them all.
    pub(super) steps: IndexSet<(Position, Position)>,
    /// Each tile that some node has in each cell.
    changes_seen: Set<(Position, Tile)>,
    /// Whether no choice but that of a lock can ever come up, once that has been asked.
    has_only_locks: Option<bool>,
    /// Whether the nodes that are being added are relaxed ones.
    is_relaxing: bool,
    node_bytes: usize,
}

impl<'a> Nodes<'a> {
    /// With `opens_locks`, a solvent player's locks are no choices.
    pub(super) fn new(map: &'a RegionMap, bound: Option<&'a Bound>, opens_locks: bool) -> Self {
        let mut nodes = Self {
            map,
            bound,
            flood: Flood::new(map, bound, opens_locks),
            stranding: Stranding::new(map, bound),
            tracer: Tracer::new(&map.level),
            worlds: Worlds::default(),
            nodes: Vec::new(),
            entries: Map::default(),
            newest: Map::default(),
            lock_sets: IndexSet::default(),
            lock_set_nodes: Vec::new(),
            reached: FixedBitSet::with_capacity(map.facts.len()),
            reached_count: 0,
            bound_count: bound.map(|bound| bound.entered.count_ones(..)),
            followed: FixedBitSet::with_capacity(map.exits.len()),
            steps: IndexSet::default(),
            changes_seen: Set::default(),
            has_only_locks: None,
            is_relaxing: false,
            node_bytes: 0,
        };
        nodes.real_node_of(map.level.start.clone(), None);
        nodes
    }

    /// The node of a state that a player can be in.
    pub(super) fn real_node_of(&mut self, state: State, checkpoint: Option<Position>) -> u32 {
        self.is_relaxing = false;
        self.node_of(state, checkpoint)
    }

    /// The node that `state` belongs to.
    fn node_of(&mut self, mut state: State, checkpoint: Option<Position>) -> u32 {
        let spots = self.flood.modes.spots(&state);
        for &slot in &self.map.tiles.mode_slots {
            state.inventory.set(slot, 0);
        }
        let is_left_lying =
            |&cell: &Position| self.map.region(self.map.region_at(cell)).is_left_lying;
        let keys = state.changed_cells().map(|(cell, _)| cell).filter(is_left_lying);
        for cell in SmallVec::<[Position; 4]>::from_iter(keys) {
            state.changes.set(cell, None);
        }
        let entry = ((self.intern(&mut state), checkpoint), spots);
        let (world, spots) = &entry;
        if let Some(&node) = self.newest.get(world).filter(|&&node| self.has_members(node, spots)) {
            return node;
        }
        if let Some(&node) = self.entries.get(&entry) {
            return node;
        }
        let area = self.flood.run(&mut state, spots, Gates::Real);
        let node = self.find_or_add(&mut state, checkpoint, spots, area);
        self.entries.insert(entry, node);
        node
    }

    /// The node after the lock at the end of `attempt` is opened from `node`, whose state is `state`.
    fn node_behind_lock(&mut self, node: u32, state: &State, attempt: Attempt) -> u32 {
        let lock = self.map.end(attempt.exit).expect("a lock at the end of the exit");
        let known =
            self.nodes[node as usize].lock_set.map(|set| self.lock_sets[set as usize].clone());
        let (base, mut locks) = known.unwrap_or((node, SmallVec::new()));
        locks.insert(locks.partition_point(|&other| other < lock), lock);
        let lock_bytes = size_of::<LockSet>() + size_of_val(&locks[..]);
        let (set, is_new) = self.lock_sets.insert_full((base, locks));
        if is_new {
            let mut state = state.clone();
            let parent = &self.nodes[node as usize];
            let checkpoint = parent.world.1;
            let area = self.flood.resume(&mut state, &parent.area, lock);
            let members = SmallVec::<[Spot; 8]>::from_slice(&area.members);
            let count = self.nodes.len() as u32;
            let child = self.find_or_add(&mut state, checkpoint, &members, area);
            if child == count {
                self.nodes[child as usize].lock_set = Some(set as u32);
            }
            self.lock_set_nodes.push(child);
            self.node_bytes += 2 * lock_bytes;
        }
        self.lock_set_nodes[set]
    }

    /// A node of the world of `state` that has `spots` as members. If none is found, `area` is one.
    fn find_or_add(
        &mut self,
        state: &mut State,
        checkpoint: Option<Position>,
        spots: &[Spot],
        mut area: Area,
    ) -> u32 {
        let world = (self.intern(state), checkpoint);
        let first_member = (world, SmallVec::from_slice(&area.members[..1]));
        let is_match = |&&node: &&u32| {
            self.nodes[node as usize].world == world && self.has_members(node, spots)
        };
        if let Some(&node) = self.entries.get(&first_member).filter(is_match) {
            return node;
        }

        let reached_before = self.reached_count;
        for spot in &area.members {
            self.reach(spot.region);
        }
        for exit in std::mem::take(&mut self.flood.rides) {
            if !self.is_relaxing && !self.followed.put(exit as usize) {
                for place in self.map.trail(exit) {
                    self.reach(self.map.region_at(place));
                }
            }
        }
        let mut is_novel = self.reached_count > reached_before;
        for change in state.changed_cells().filter(|_| !self.is_relaxing) {
            is_novel |= self.changes_seen.insert(change);
        }
        let held: u32 = state.inventory.iter().map(|(_, count)| count.min(1 << 16)).sum();
        area.members.shrink_to_fit();
        let attempts = area.commitments.capacity() + area.locks.capacity() + area.shut.capacity();
        self.node_bytes +=
            2 * size_of::<Node>() + size_of::<Spot>() * (area.members.len() + attempts);

        let node = self.nodes.len() as u32;
        self.entries.insert(first_member, node);
        self.newest.insert(world, node);
        self.nodes.push(Node {
            world,
            walkers: state.walkers.clone(),
            wins: self.flood.wins(&area, state),
            progress: (area.members.len() as u32).saturating_add(held.saturating_mul(4)),
            is_relaxed: self.is_relaxing,
            is_novel,
            lock_set: None,
            area,
        });
        node
    }

    fn reach(&mut self, region: u32) {
        debug_assert!(self.bound.is_none_or(|bound| bound.entered.contains(region as usize)));
        if !self.is_relaxing && !self.reached.put(region as usize) {
            self.reached_count += 1;
        }
    }

    fn has_members(&self, node: u32, spots: &[Spot]) -> bool {
        let members = &self.nodes[node as usize].area.members;
        spots.iter().all(|spot| members.binary_search(spot).is_ok())
    }

    /// The id of the inventory and the cells of `state`.
    fn intern(&mut self, state: &mut State) -> u32 {
        let walkers =
            std::mem::replace(&mut state.walkers, SmallVec::from_slice(&[Position::default()]));
        let id = self.worlds.intern(state);
        state.walkers = walkers;
        id
    }

    /// A state of `node`, but with all slots of the mode at 0.
    fn state_of(&self, node: u32) -> State {
        let node = &self.nodes[node as usize];
        let mut state = self.map.level.start.clone();
        state.walkers.truncate(1);
        self.worlds.load(node.world.0, &mut state);
        state.walkers.clone_from(&node.walkers);
        state
    }

    /// The edges of a node that has been expanded. They are found again, and need no new flood.
    fn choices(&mut self, node: u32) -> Vec<Choice> {
        let Ok(choices) = self.find_choices(node, |_| Ok::<_, Infallible>(()));
        choices
    }

    /// The edges of `node`, always in the same order. `may_go_on` is asked before each.
    fn find_choices<E>(
        &mut self,
        node: u32,
        mut may_go_on: impl FnMut(&Self) -> Result<(), E>,
    ) -> Result<Vec<Choice>, E> {
        let map = self.map;
        self.is_relaxing = self.nodes[node as usize].is_relaxed;
        let before = self.state_of(node);
        let mut choices = Vec::new();
        let mut locks = self.nodes[node as usize].area.locks.clone();
        locks.sort_by_key(|attempt| map.end(attempt.exit));
        locks.dedup_by_key(|attempt| map.end(attempt.exit));
        for attempt in locks {
            may_go_on(self)?;
            let to = self.node_behind_lock(node, &before, attempt);
            choices.push(Choice { attempt, opens_lock: true, to });
        }
        for attempt in self.nodes[node as usize].area.commitments.clone() {
            may_go_on(self)?;
            let mut state = before.clone();
            let by = self.flood.modes.stage(attempt, &mut state);
            let Some(trail) = self.tracer.play(&mut state, by) else { continue };
            if state.fate == Fate::Dead {
                continue;
            }
            let checkpoint = map.escapes.checkpoint_after(self.nodes[node as usize].world.1, trail);
            let places: SmallVec<[Position; 4]> =
                trail.iter().copied().chain([state.walkers[by.walker]]).collect();
            let mut from = map.start_of(attempt.exit);
            for place in places {
                if !map.are_exits_complete && !self.is_relaxing {
                    self.steps.insert((from, place));
                }
                from = place;
                // Its end is marked with its node, which is thus seen to be novel.
                if place != state.walkers[by.walker] || state.fate == Fate::Won {
                    self.reach(map.region_at(place));
                }
            }
            if state.fate == Fate::Won {
                choices.push(Choice { attempt, opens_lock: false, to: WIN });
                if self.flood.stops_at_wins {
                    continue;
                }
                state.fate = Fate::Playing;
            }
            choices.push(Choice {
                attempt,
                opens_lock: false,
                to: self.node_of(state, checkpoint),
            });
        }
        self.flood.work += WORK_PER_EDGE * choices.len() as u64;
        Ok(choices)
    }

    /// The regions of what a player can leave behind by each edge of `node` that `is_wanted`, given
    /// its end.
    pub(super) fn stranded(&mut self, node: u32, is_wanted: impl Fn(u32) -> bool) -> Vec<Vec<u32>> {
        if self.nodes[node as usize].area.commitments.is_empty() {
            return Vec::new();
        }
        let choices = self.choices(node);
        let stranded = |choice: Choice| match is_wanted(choice.to) {
            true => self.stranded_by(node, choice),
            false => Vec::new(),
        };
        choices.into_iter().map(stranded).collect()
    }

    fn stranded_by(&mut self, node: u32, choice: Choice) -> Vec<u32> {
        if choice.opens_lock || choice.to == WIN {
            return Vec::new();
        }
        let mut state = self.state_of(node);
        let by = self.flood.modes.stage(choice.attempt, &mut state);
        self.tracer.play(&mut state, by);
        state.fate = Fate::Playing;
        let origin = self.map.exits[choice.attempt.exit as usize].origin;
        let end = self.map.region_at(state.walkers[by.walker]);
        self.stranding.after(&mut self.flood, &state, [origin, end])
    }
}

impl Model for Nodes<'_> {
    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn expand(
        &mut self,
        node: u32,
        successors: &mut Successors,
        meter: &mut Meter,
    ) -> Result<(), OutOfBudget> {
        let mut states = self.work() / WORK_PER_STATE;
        let mut charge = |nodes: &Self| {
            let before = std::mem::replace(&mut states, nodes.work() / WORK_PER_STATE);
            meter.spend((states - before) as usize, || nodes.bytes())
        };
        successors
            .moves
            .extend(self.find_choices(node, &mut charge)?.iter().map(|choice| choice.to));
        let map = self.map;
        if !map.escapes.is_empty() {
            let checkpoint = self.nodes[node as usize].world.1;
            let mut state = self.state_of(node);
            let mut last_layer = None;
            // A respawn keeps the mode, so it is tried once in each.
            for spot in self.nodes[node as usize].area.members.clone() {
                // An escape from the exit would let the player walk on beyond it.
                if self.flood.stops_in(spot.region, &state, &state.inventory) {
                    continue;
                }
                let cell = map.region(spot.region).cell;
                if last_layer.replace(spot.layer) != Some(spot.layer)
                    || map.escapes.is_threshold(cell)
                {
                    state.walkers[0] = cell;
                    self.flood.modes.apply(spot.layer, &mut state.inventory);
                    for target in map.escapes.targets(&map.level, &state, checkpoint) {
                        successors.escapes.push(self.node_of(target, checkpoint));
                    }
                }
            }
        }
        charge(self)
    }

    fn describe_moves(&mut self, node: u32) -> Vec<(MoveKey, u64)> {
        let mut state = self.state_of(node);
        let choices = self.choices(node).into_iter();
        let describe = |choice: Choice| {
            let by = self.flood.modes.stage(choice.attempt, &mut state);
            (move_key(&self.map.level, &state, by), 0)
        };
        choices.map(describe).collect()
    }

    fn wins_within(&self, node: u32) -> bool {
        self.nodes[node as usize].wins
    }

    fn covers(&self, node: u32, cell: Position) -> bool {
        let region = self.map.region_at(cell);
        self.nodes[node as usize].area.members.iter().any(|spot| spot.region == region)
    }

    fn route(&mut self, plan: &Plan) -> Option<Vec<Move>> {
        self.play(plan).map(|playthrough| playthrough.moves)
    }

    /// The node with each block that has been moved left alone on the map.
    fn relaxations(&mut self, node: u32) -> Vec<u32> {
        let map = self.map;
        let grid = map.level.grid();
        if map.obstacles.len() < 2
            || !map.escapes.is_empty()
            || self.nodes[node as usize].is_relaxed
        {
            return Vec::new();
        }
        let mut bare = self.state_of(node);
        // The walker is put on a member, as only that tells of a mode.
        let member = self.nodes[node as usize].area.members[0];
        bare.walkers[0] = map.region(member.region).cell;
        self.flood.modes.apply(member.layer, &mut bare.inventory);
        let is_block = |tile| promises(&map.level, tile, Properties::PUSHABLE);
        let moved: Vec<_> = bare.changed_cells().filter(|&(_, tile)| is_block(tile)).collect();
        for cell in moved.iter().map(|&(cell, _)| cell).chain(map.obstacles.iter().copied()) {
            bare.set_tile(grid, cell, map.floor_under(cell));
        }
        self.is_relaxing = true;
        let with_block = |(cell, tile)| {
            let mut state = bare.clone();
            state.set_tile(grid, cell, tile);
            self.node_of(state, None)
        };
        moved.into_iter().map(with_block).collect()
    }

    fn progress(&self, node: u32) -> u32 {
        self.nodes[node as usize].progress
    }

    fn is_novel(&self, node: u32) -> bool {
        self.nodes[node as usize].is_novel
    }

    fn is_hopeless(&self) -> bool {
        self.bound.is_some_and(|bound| !bound.could_win)
    }

    fn has_reached_all(&self) -> bool {
        self.bound_count == Some(self.reached_count)
    }

    /// Where all but locks can be taken back, a player can always return to a win.
    fn stays_winning(&mut self, node: u32) -> bool {
        let node = &self.nodes[node as usize];
        if !node.wins || node.area.locks.is_empty() {
            return false;
        }
        *self.has_only_locks.get_or_insert_with(|| {
            let mut state = self.map.level.start.clone();
            let spots = self.flood.modes.spots(&state);
            self.flood.run(&mut state, &spots, Gates::AllOpen).commitments.is_empty()
        })
    }

    fn work(&self) -> u64 {
        self.flood.work
    }

    fn bytes(&self) -> usize {
        let tables = self.entries.allocation_size() + self.newest.allocation_size();
        self.map.bytes() + self.flood.bytes() + self.worlds.bytes() + self.node_bytes + 2 * tables
    }
}
