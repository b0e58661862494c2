//! Finds the pickups that a commitment lets a player leave behind.
//!
//! A node holds all that is harmless, and a real player may hold any part of it. That changes no
//! verdict while the player can still fetch the rest. So after a commitment, everything harmless is
//! put back, and a flood from there must take it all again. What it misses is *stranded*, unless
//! nothing that lies ahead asks for it.

use super::bound::Bound;
use super::flood::{Flood, Gates};
use super::map::RegionMap;
use super::tiles::Class;
use crate::check::level::promises;
use crate::collections::{IndexSet, Map, Set, mark_ancestors};
use crate::model::{Item, State, Tile};
use crate::rule::Properties;

pub(super) struct Stranding<'a> {
    map: &'a RegionMap,
    bound: Option<&'a Bound>,
    /// The items that harmless cells give.
    gifts: IndexSet<Item>,
    /// The harmless cells that give something and stay, so that no changed cell tells of a visit.
    lasting_givers: Vec<u32>,
    /// For each tile, by region: whether a cell of that tile might be reached from there.
    leads_to: Map<Tile, Vec<bool>>,
}

impl<'a> Stranding<'a> {
    pub(super) fn new(map: &'a RegionMap, bound: Option<&'a Bound>) -> Self {
        let mut gifts = IndexSet::default();
        let mut lasting_givers = Vec::new();
        for (region, facts) in
            (0..).zip(&map.facts).filter(|(_, facts)| facts.class == Class::Harmless)
        {
            let gives = &map.tiles[facts.tile].gives;
            gifts.extend(gives);
            let stays =
                facts.is_left_lying || !promises(&map.level, facts.tile, Properties::PICKUP);
            if !gives.is_empty() && stays {
                lasting_givers.push(region);
            }
        }
        Self { map, bound, gifts, lasting_givers, leads_to: Map::default() }
    }

    /// The regions of what is stranded in the state `after` a commitment. `ends` are the
    /// regions in which that move began and ended.
    pub(super) fn after(&mut self, flood: &mut Flood, after: &State, ends: [u32; 2]) -> Vec<u32> {
        let map = self.map;
        let level = &map.level;
        let mut bare = after.clone();
        let mut taken = Vec::new();
        for (cell, tile) in after.changed_cells() {
            let region = map.region_at(cell);
            let facts = map.region(region);
            // A real player may not have opened the locks that a flood has, but can pay for them.
            let is_free_lock = flood.has_opened_locks
                && facts.class == Class::Lock
                && !map.tiles[facts.tile].price.is_empty();
            let is_clear = map.tiles[tile].class == Class::Floor;
            let is_known_taken =
                !is_clear || (after.walkers.len() == 1 && after.walkers[0] == cell);
            if (facts.class == Class::Harmless || is_free_lock) && !is_known_taken {
                bare.changes.set(cell, None);
                taken.push(region);
            }
        }
        let has_gained =
            |item: &Item| after.inventory.count(*item) > level.start.inventory.count(*item);
        for &giver in &self.lasting_givers {
            let facts = map.region(giver);
            if after.changes.get(facts.cell).is_none()
                && map.tiles[facts.tile].gives.iter().any(has_gained)
            {
                taken.push(giver);
            }
        }
        if taken.is_empty() {
            return taken;
        }
        for item in self.gifts.iter().filter(|item| has_gained(item)) {
            bare.inventory.set(*item, level.start.inventory.count(*item));
        }
        // Where the other walkers really stand is not known, so with several nothing is fetched.
        if after.walkers.len() == 1 {
            let spots = flood.modes.spots(&bare);
            let area = flood.run(&mut bare, &spots, Gates::SureAfter(ends));
            let fetched: Set<u32> = area.members.iter().map(|spot| spot.region).collect();
            taken.retain(|region| !fetched.contains(region));
        }
        taken.retain(|&region| {
            let facts = map.region(region);
            let is_missed = |&item: &Item| {
                !(item.is_kept_key() && bare.inventory.count(item) > 0)
                    && self.is_asked_for(flood, item, after, ends)
            };
            // What is left lying stands in the way of a block.
            facts.is_in_block_range || map.tiles[facts.tile].gives.iter().any(is_missed)
        });
        taken
    }

    /// Whether the goal, or a cell that might be reached from `state`, could ask for `item`.
    fn is_asked_for(
        &mut self,
        flood: &mut Flood,
        item: Item,
        state: &State,
        ends: [u32; 2],
    ) -> bool {
        let map = self.map;
        let level = &map.level;
        if level.goal.needs.iter().any(|&(needed, _)| needed == item) {
            return true;
        }
        map.tiles.present.iter().any(|&tile| {
            let facts = &map.tiles[tile];
            let names_it = level.legend().tile(tile).items.contains(&item)
                && !promises(level, tile, Properties::PICKUP);
            let may_ask = names_it || (facts.may_read_any_key && item.is_kept_key());
            if !may_ask || facts.class == Class::Wall {
                return false;
            }
            // An escape leads back to where the player has been.
            let Some(bound) = self.bound.filter(|_| !facts.is_made && map.escapes.is_empty())
            else {
                return true;
            };
            let cells = level.board.cells_of(tile).iter().map(|&cell| map.region_at(cell));
            let mut doors = cells.clone().filter(|&door| map.region(door).class == Class::Harmless);
            if doors.next().is_some_and(|door| flood.reversibility.is_surely_open_after(door, ends))
            {
                return false;
            }
            let leads_to = self.leads_to.entry(tile).or_insert_with(|| {
                let mut marked = vec![false; map.facts.len()];
                for region in cells {
                    marked[region as usize] = true;
                }
                let regions = (0..map.facts.len() as u32)
                    .filter(|&region| bound.resting.contains(region as usize));
                let exits = regions.flat_map(|from| {
                    map.exits_of(from).filter_map(move |exit| Some((from, map.end(exit)?)))
                });
                mark_ancestors(&mut marked, exits);
                marked
            });
            state.walkers.iter().any(|&at| leads_to[map.region_at(at) as usize])
        })
    }
}
