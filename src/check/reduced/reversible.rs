//! Which moves can be taken back by *every* walker who is able to make them.
//!
//! Such a walker may have skipped any pickup, so the way back must not count on one. It may pass
//! floor, fixed cells, pickups and toggles. It may pass a door or a lock only if that is *surely
//! open*: every way from the start to the move passes it, or a door of the same tile.
//!
//! "No" is always a safe answer, as it only makes a choice of the move. It is given whenever the
//! search for a way back grows long. Answers hold in every state, so each is found once.

use std::cell::OnceCell;

use fixedbitset::FixedBitSet;
use petgraph::graph::DiGraph;

use super::bound::Bound;
use super::map::RegionMap;
use super::modes::{Attempt, Landing, Modes, Spot};
use super::tiles::Class;
use crate::collections::{Map, breadth_first_path};
use crate::model::Tile;

/// The most exits that the search for one way back tries.
const MAX_WAY_BACK: u64 = 1 << 14;
/// Past this much work in all, only very short ways back are looked for, and no door is sure.
const MAX_WORK: u64 = 1 << 23;
const SHORT_WAY_BACK: u64 = 32;

/// What a walker must have opened to get past a cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Barrier {
    /// One door of a tile opens for a walker who could open another.
    Door(Tile),
    Lock(u32),
}

pub(super) struct Reversibility<'a> {
    map: &'a RegionMap,
    bound: Option<&'a Bound>,
    /// By region: its strongly connected component among the regions that are always open.
    zones: OnceCell<Vec<u32>>,
    /// By region: its strongly connected component if every cell were open.
    components: OnceCell<Vec<u32>>,
    /// The regions that might be reached without passing a barrier.
    before_barriers: Map<Barrier, FixedBitSet>,
    answers: Map<Attempt, bool>,
    work: u64,
}

impl<'a> Reversibility<'a> {
    pub(super) fn new(map: &'a RegionMap, bound: Option<&'a Bound>) -> Self {
        Self {
            map,
            bound,
            zones: OnceCell::new(),
            components: OnceCell::new(),
            before_barriers: Map::default(),
            answers: Map::default(),
            work: 0,
        }
    }

    /// Whether `attempt`, which ends at `to` and meets no cell that is variable now, can be taken back.
    #[inline]
    pub(super) fn holds(&mut self, modes: &mut Modes, attempt: Attempt, to: Spot) -> bool {
        let exit = &self.map.exits[attempt.exit as usize];
        let is_toggle = |region| self.map.region(region).class == Class::Toggle;
        // Every direction has its reverse, and the cell that was left can be entered again.
        if exit.is_plain && !is_toggle(exit.origin) && !is_toggle(to.region) {
            return true;
        }
        if self.zone(exit.origin) == self.zone(to.region) && self.map.is_always_open(to.region) {
            return true;
        }
        if !self.may_lead_back(exit.origin, to.region) {
            return false;
        }
        if let Some(&answer) = self.answers.get(&attempt) {
            return answer;
        }
        let answer =
            self.has_way_back(modes, Spot { layer: attempt.layer, region: exit.origin }, to);
        self.answers.insert(attempt, answer);
        answer
    }

    fn has_way_back(&mut self, modes: &mut Modes, from: Spot, to: Spot) -> bool {
        let map = self.map;
        let is_lasting = |region| {
            let facts = map.region(region);
            facts.class != Class::Variable && !facts.is_in_block_range
        };
        if !is_lasting(from.region) || !is_lasting(to.region) {
            return false;
        }
        let just_passed = [self.barrier(from.region), self.barrier(to.region)];
        let mut tries_left = if self.work < MAX_WORK { MAX_WAY_BACK } else { SHORT_WAY_BACK };
        let successors = |spot: Spot| {
            let mut next = Vec::new();
            for exit in map.exits_of(spot.region).take(tries_left as usize) {
                tries_left -= 1;
                self.work += 1;
                if let Landing::At(end) = modes.landing(Attempt { layer: spot.layer, exit })
                    && is_lasting(end.region)
                    && (map.is_always_open(end.region)
                        || map.region(end.region).class == Class::Toggle
                        || just_passed.contains(&self.barrier(end.region))
                        || self.is_surely_open(end.region, from.region))
                {
                    next.push(end);
                }
            }
            next
        };
        breadth_first_path(to, successors, |spot| spot == from).is_some()
    }

    fn barrier(&self, region: u32) -> Option<Barrier> {
        let facts = self.map.region(region);
        match facts.class {
            Class::Harmless => Some(Barrier::Door(facts.tile)),
            Class::Lock => Some(Barrier::Lock(region)),
            _ => None,
        }
    }

    /// Whether every walker who has got to `region` can pass the door or lock of `gate` for free.
    pub(super) fn is_surely_open(&mut self, gate: u32, region: u32) -> bool {
        let (Some(barrier), Some(bound)) = (self.barrier(gate), self.bound) else { return false };
        if !self.before_barriers.contains_key(&barrier) {
            if self.work >= MAX_WORK {
                return false;
            }
            let map = self.map;
            let mut reached = FixedBitSet::with_capacity(map.facts.len());
            let mut stack: Vec<u32> =
                map.level.start.walkers.iter().map(|&at| map.region_at(at)).collect();
            while let Some(next) = stack.pop() {
                let is_passable =
                    bound.resting.contains(next as usize) && self.barrier(next) != Some(barrier);
                if is_passable && !reached.put(next as usize) {
                    stack.extend(map.exits_of(next).filter_map(|exit| map.end(exit)));
                }
            }
            self.work += map.exits.len() as u64;
            self.before_barriers.insert(barrier, reached);
        }
        !self.before_barriers[&barrier].contains(region as usize)
    }

    /// As [`Self::is_surely_open`], for a walker who has moved from one of `ends` to the other. The
    /// move may itself have been the step into the door.
    pub(super) fn is_surely_open_after(&mut self, gate: u32, ends: [u32; 2]) -> bool {
        ends.into_iter().any(|region| self.is_surely_open(gate, region))
    }

    /// Two regions that are always open have the same zone if each leads to the other through such.
    pub(super) fn zone(&self, region: u32) -> u32 {
        let find = || self.find_components(|region| self.map.is_always_open(region));
        self.zones.get_or_init(find)[region as usize]
    }

    /// Whether a walker who has gone from `origin` to `region` might come back, in any state.
    pub(super) fn may_lead_back(&self, origin: u32, region: u32) -> bool {
        let components = self.components.get_or_init(|| self.find_components(|_| true));
        components[origin as usize] == components[region as usize]
    }

    /// By region: its strongly connected component among the regions that are `included`.
    fn find_components(&self, included: impl Fn(u32) -> bool) -> Vec<u32> {
        let map = self.map;
        let mut graph = DiGraph::<(), ()>::new();
        for _ in &map.facts {
            graph.add_node(());
        }
        let can_rest =
            |region| self.bound.is_none_or(|bound| bound.resting.contains(region as usize));
        for region in
            (0..map.facts.len() as u32).filter(|&region| included(region) && can_rest(region))
        {
            for end in map.exits_of(region).filter_map(|exit| map.end(exit)) {
                if included(end) {
                    graph.add_edge(region.into(), end.into(), ());
                }
            }
        }
        let mut components = vec![0; map.facts.len()];
        // Unlike petgraph's other algorithm for this, Kosaraju's does not recurse.
        for (number, regions) in (0..).zip(petgraph::algo::kosaraju_scc(&graph)) {
            for region in regions {
                components[region.index()] = number;
            }
        }
        components
    }
}
