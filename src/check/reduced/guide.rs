//! Turns the choices of a plan into moves, and fetches pickups only while it must.
//!
//! The guide plays a real game, in which it holds less than the plan's nodes do. Between choices it
//! keeps to the *safe* spots: those that it can get to and come back from with what it holds now.
//! So it can always still fetch what a node has, and whatever it leaves lying changes no verdict.

use smallvec::SmallVec;

use super::flood::Flood;
use super::map::RegionMap;
use super::modes::{Attempt, Landing, Spot};
use super::tiles::Class;
use crate::check::level::promises;
use crate::collections::{IndexSet, Map, Set, breadth_first_path, mark_ancestors};
use crate::graph::Tracer;
use crate::model::{Action, Fate, Move, Position, State, Tile};
use crate::reach::{TileClass, TileTable};
use crate::rule::Properties;

/// The work of visiting one place on the way to an aim.
const WORK_PER_PLACE: u64 = 8;

/// A cell, or the outside, in one layer.
type Place = (u32, Position);

/// What the guide is to do next.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    /// Open the lock of this region, from any side.
    Open(u32),
    /// Make this very move, and win by it or not.
    Commit { attempt: Attempt, wins: bool },
    /// Win. The region is that of a finish, if the goal is a place.
    Finish(Option<u32>),
}

pub(super) struct Guide<'a, 'f> {
    map: &'a RegionMap,
    flood: &'f mut Flood<'a>,
    tracer: Tracer<'a>,
    table: TileTable<'a>,
    avoided: &'f [Position],
    pub(super) state: State,
    pub(super) checkpoint: Option<Position>,
    pub(super) moves: Vec<Move>,
    /// Whether a move has not gone as planned, which takes a handler that breaks a promise.
    is_misled: bool,
    /// The harmless tiles that can be shut.
    doors: Vec<Tile>,
    /// Which doors were open, and whether the goal's items were held, when `safe` was found. It is
    /// empty if `safe` is out of date for another reason.
    safe_for: Vec<bool>,
    safe: Set<Spot>,
    /// The moves from a safe spot that open a lock, and those that win.
    locks: Vec<Attempt>,
    finishes: Vec<Attempt>,
}

impl<'a, 'f> Guide<'a, 'f> {
    pub(super) fn new(flood: &'f mut Flood<'a>, avoided: &'f [Position]) -> Self {
        let map = flood.map;
        let level = &map.level;
        let is_door = |&tile: &Tile| {
            map.tiles[tile].class == Class::Harmless && !promises(level, tile, Properties::PICKUP)
        };
        Self {
            map,
            flood,
            tracer: Tracer::new(level),
            table: TileTable::new(&level.board, level.start.inventory.clone()),
            avoided,
            state: level.start.clone(),
            checkpoint: None,
            moves: Vec::new(),
            is_misled: false,
            doors: map.tiles.present.iter().copied().filter(is_door).collect(),
            safe_for: Vec::new(),
            safe: Set::default(),
            locks: Vec::new(),
            finishes: Vec::new(),
        }
    }

    fn is_over(&self) -> bool {
        self.state.fate == Fate::Won || self.is_misled
    }

    /// Carries out `aim` from within a node whose cells are those of `world`, unless the game is
    /// won first. `None` if there is no way to.
    pub(super) fn pursue(&mut self, aim: Aim, world: &State) -> Option<()> {
        let map = self.map;
        let target = match aim {
            Aim::Open(lock) => Some(lock),
            Aim::Commit { attempt, .. } => Some(map.exits[attempt.exit as usize].origin),
            Aim::Finish(finish) => finish,
        };
        while !self.is_over() {
            self.find_safe_spots();
            let ready = match aim {
                Aim::Open(lock) => self.affordable_locks(|_, region| region == lock),
                Aim::Commit { attempt, wins } => {
                    Vec::from_iter(self.can_commit(attempt, wins).then_some(attempt))
                }
                Aim::Finish(_) => self.finishes.clone(),
            };
            if self.make_one_of(&ready) {
                break;
            }
            let is_on_the_way = |guide: &mut Self, lock| {
                map.is_taken(world, lock)
                    && target.is_some_and(|target| {
                        guide.flood.reversibility.is_surely_open(lock, target)
                    })
            };
            let on_the_way = self.affordable_locks(is_on_the_way);
            if !self.make_one_of(&on_the_way)
                && !self.fetch_one(world, true)
                && !self.fetch_one(world, false)
            {
                return None;
            }
        }
        (!self.is_misled).then_some(())
    }

    /// Fetches all that the node of `world` has, but for what is to be avoided.
    pub(super) fn fetch_all(&mut self, world: &State) {
        while !self.is_over() {
            self.find_safe_spots();
            if !self.fetch_one(world, true) {
                break;
            }
        }
    }

    /// Takes the nearest pickup, or else opens the nearest lock that is open in `world`.
    fn fetch_one(&mut self, world: &State, avoids: bool) -> bool {
        let map = self.map;
        let is_gift = |guide: &mut Self, (_, at): Place| {
            let region = map.region_at(at);
            let facts = map.region(region);
            if facts.class != Class::Harmless || map.is_taken(&guide.state, region) {
                return false;
            }
            let class = guide.table.classify(facts.tile);
            class.contains(TileClass::GIFT)
                || (class.contains(TileClass::TAKEN) && facts.is_in_block_range)
        };
        if let Some(place) = self.walk_to(is_gift, avoids) {
            self.is_misled |= !self.is_over() && is_gift(self, place);
            return true;
        }
        let locks = self.affordable_locks(|_, lock| map.is_taken(world, lock));
        self.make_one_of(&locks)
    }

    fn affordable_locks(
        &mut self,
        mut is_wanted: impl FnMut(&mut Self, u32) -> bool,
    ) -> Vec<Attempt> {
        let mut locks = self.locks.clone();
        locks.retain(|attempt| {
            self.map.end(attempt.exit).is_some_and(|lock| {
                is_wanted(self, lock) && self.table.classify(self.map.region(lock).tile).is_open()
            })
        });
        locks
    }

    /// Whether the walker can get to `attempt`, and holds enough for it to go as planned.
    fn can_commit(&mut self, attempt: Attempt, wins: bool) -> bool {
        let origin = self.map.exits[attempt.exit as usize].origin;
        if !self.safe.contains(&Spot { layer: attempt.layer, region: origin }) {
            return false;
        }
        let mut state = self.state.clone();
        let by = self.flood.modes.stage(attempt, &mut state);
        self.tracer
            .preview(&mut state, by)
            .is_some_and(|(fate, _)| fate == Fate::Won || (fate == Fate::Playing && !wins))
    }

    /// Walks to the nearest of `attempts` and makes it. Says whether there was one.
    fn make_one_of(&mut self, attempts: &[Attempt]) -> bool {
        if attempts.is_empty() {
            return false;
        }
        let starts: Map<Place, Attempt> = (attempts.iter().rev())
            .map(|&attempt| ((attempt.layer, self.map.start_of(attempt.exit)), attempt))
            .collect();
        let is_start = |_: &mut Self, place| starts.contains_key(&place);
        let Some(place) = self.walk_to(is_start, true).or_else(|| self.walk_to(is_start, false))
        else {
            return false;
        };
        self.play(place.0, self.map.action(starts[&place].exit));
        self.safe_for.clear();
        true
    }

    /// Walks by safe spots to the nearest place that `is_goal`, and returns it.
    fn walk_to(
        &mut self,
        is_goal: impl Fn(&mut Self, Place) -> bool,
        avoids: bool,
    ) -> Option<Place> {
        let spots = self.flood.modes.spots(&self.state);
        let starts: Vec<Place> =
            spots.iter().zip(&self.state.walkers).map(|(spot, &at)| (spot.layer, at)).collect();
        // The search asks about a place and then for its steps, so the two never borrow at once.
        let guide = std::cell::RefCell::new(&mut *self);
        let successors =
            |place| guide.borrow_mut().steps(place, avoids).into_iter().map(|(_, to)| to);
        let path = starts.into_iter().find_map(|start| {
            breadth_first_path(start, successors, |place| is_goal(&mut guide.borrow_mut(), place))
        })?;
        let mut actions = Vec::new();
        for pair in path.windows(2) {
            let steps = self.steps(pair[0], avoids);
            actions.push(steps.into_iter().find(|&(_, to)| to == pair[1])?.0);
        }
        for (action, &(layer, _)) in actions.into_iter().zip(&path) {
            self.play(layer, action);
        }
        path.last().copied()
    }

    fn play(&mut self, layer: u32, action: Action) {
        if self.is_over() {
            return;
        }
        let by = Move::new(self.flood.modes.walker(layer), action);
        let trail = self.tracer.play(&mut self.state, by);
        self.is_misled |= trail.is_none() || self.state.fate == Fate::Dead;
        self.checkpoint =
            self.map.escapes.checkpoint_after(self.checkpoint, trail.unwrap_or_default());
        self.table.hold(&self.state.inventory);
        self.moves.push(by);
    }

    /// The moves from `place` that end on a safe spot.
    fn steps(&mut self, (layer, at): Place, avoids: bool) -> SmallVec<[(Action, Place); 8]> {
        let map = self.map;
        self.flood.work += WORK_PER_PLACE;
        let topology = map.level.topology();
        let region = map.region_at(at);
        let mut steps = SmallVec::<[_; 8]>::new();
        if map.region(region).class == Class::Floor && at != Position::OUTSIDE {
            topology.for_each_step(at, |action, to| {
                if map.regions.at(to).is_some_and(|other| other.index() as u32 == region) {
                    steps.push((action, (layer, to)));
                }
            });
        }
        for exit in map.exits_at(at) {
            if let Some(to) = self.free_landing(Attempt { layer, exit })
                && self.safe.contains(&to)
                && let Some(end) = map.end_place(exit)
            {
                steps.push((map.action(exit), (to.layer, topology.position(end))));
            }
        }
        if avoids {
            steps.retain(|(_, (_, to))| self.avoided.binary_search(to).is_err());
        }
        steps
    }

    /// Where `attempt` ends, if it can be made now and meets no variable cell.
    fn landing(&mut self, attempt: Attempt) -> Option<Spot> {
        let map = self.map;
        self.flood.work += 1;
        let Landing::At(to) = self.flood.modes.landing(attempt) else { return None };
        let facts = map.region(to.region);
        let is_variable = map.is_variable(&self.state, map.exits[attempt.exit as usize].origin)
            || map.is_variable(&self.state, to.region);
        let is_shut = facts.class == Class::Harmless
            && !map.is_taken(&self.state, to.region)
            && !self.table.classify(facts.tile).is_open();
        (!is_variable && !is_shut).then_some(to)
    }

    /// As [`Self::landing`], unless the move opens a lock or wins.
    fn free_landing(&mut self, attempt: Attempt) -> Option<Spot> {
        self.landing(attempt)
            .filter(|to| !self.is_shut_lock(to.region) && !self.ends_the_game(to.region))
    }

    fn is_shut_lock(&self, region: u32) -> bool {
        self.map.region(region).class == Class::Lock && !self.map.is_taken(&self.state, region)
    }

    fn ends_the_game(&self, region: u32) -> bool {
        self.map.is_finish(region) && self.map.is_ready_to_win(&self.state, &self.state.inventory)
    }

    /// Brings `safe`, `locks` and `finishes` up to date.
    fn find_safe_spots(&mut self) {
        let map = self.map;
        let mut now: Vec<bool> =
            self.doors.iter().map(|&door| self.table.classify(door).is_open()).collect();
        now.push(map.level.goal.has_required_items(&self.state.inventory));
        if now == self.safe_for {
            return;
        }
        self.safe_for = now;

        let mut spots: IndexSet<Spot> = self.flood.modes.spots(&self.state).into_iter().collect();
        let walker_count = spots.len();
        let mut edges = Vec::new();
        let mut stops = Vec::new();
        let mut next = 0;
        while let Some(&spot) = spots.get_index(next) {
            for exit in map.exits_of(spot.region) {
                let attempt = Attempt { layer: spot.layer, exit };
                let Some(to) = self.landing(attempt) else { continue };
                if self.is_shut_lock(to.region) || self.ends_the_game(to.region) {
                    stops.push((next, attempt, to));
                } else if map.exits[exit as usize].is_plain
                    || self.flood.reversibility.may_lead_back(spot.region, to.region)
                {
                    edges.push((next as u32, spots.insert_full(to).0 as u32));
                }
            }
            next += 1;
        }
        let mut leads_back = vec![false; spots.len()];
        leads_back[..walker_count].fill(true);
        mark_ancestors(&mut leads_back, edges.into_iter());

        self.locks.clear();
        self.finishes.clear();
        for (_, attempt, to) in stops.into_iter().filter(|&(from, ..)| leads_back[from]) {
            if !self.is_shut_lock(to.region) {
                self.finishes.push(attempt);
            } else if self.flood.reversibility.holds(&mut self.flood.modes, attempt, to) {
                self.locks.push(attempt);
            }
        }
        self.safe = spots
            .into_iter()
            .zip(leads_back)
            .filter(|&(_, is_safe)| is_safe)
            .map(|(spot, _)| spot)
            .collect();
    }
}
