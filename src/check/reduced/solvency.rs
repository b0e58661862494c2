//! Tells when the order of opening the locks can no longer matter.
//!
//! The *refund* of a lock is the currency that lies behind it, can be reached in no other way, and
//! can always be fetched once it is open. A player is *solvent* who holds enough for what all shut
//! locks cost beyond their refunds, and for the largest price that must be advanced on top of that.
//!
//! A solvent player who opens any lock and fetches its refund is solvent again. So every lock can
//! be paid for in every order, and from then on a lock is as harmless as a door.

use super::bound::Bound;
use super::map::RegionMap;
use super::reversible::Reversibility;
use super::tiles::Class;
use crate::collections::{IndexMap, Map, Set};
use crate::model::{Inventory, Item, State};

/// What one lock takes of one currency.
struct Debt {
    lock: u32,
    price: u32,
    /// At most the price.
    refund: u32,
}

/// The debts of the locks that might be reached, by currency.
pub(super) struct Solvency(IndexMap<Item, Vec<Debt>>);

impl Solvency {
    pub(super) fn new(
        map: &RegionMap,
        bound: Option<&Bound>,
        reversibility: &mut Reversibility,
    ) -> Self {
        let regions = (0..map.facts.len() as u32)
            .filter(|&region| bound.is_none_or(|bound| bound.resting.contains(region as usize)));
        let price = |region| &map.tiles[map.region(region).tile].price;
        let locks: Vec<u32> = regions.clone().filter(|&region| !price(region).is_empty()).collect();
        let mut debts = IndexMap::<_, Vec<Debt>>::default();
        if locks.is_empty() {
            return Self(debts);
        }
        // Each pickup is struck from its zone once it is counted as a refund.
        let mut pickups = Map::<u32, Vec<u32>>::default();
        for region in regions {
            if map.region(region).class == Class::Harmless && map.is_always_open(region) {
                pickups.entry(reversibility.zone(region)).or_default().push(region);
            }
        }
        for lock in locks {
            let facts = map.region(lock);
            let has_refund = facts.class == Class::Lock && !facts.is_in_block_range;
            let steps =
                map.exits_of(lock).filter(|&exit| has_refund && map.exits[exit as usize].is_plain);
            let beside =
                steps.filter_map(|exit| map.end(exit)).filter(|&end| map.is_always_open(end));
            let zones: Set<u32> = beside.map(|end| reversibility.zone(end)).collect();
            let mut refunds = Map::<Item, u32>::default();
            for zone in zones {
                // The regions of a zone lead to each other, so all or none lie behind the lock.
                if pickups
                    .get(&zone)
                    .is_some_and(|keys| reversibility.is_surely_open(lock, keys[0]))
                {
                    for key in pickups.remove(&zone).into_iter().flatten() {
                        for (item, amount) in map.level.board.gifts(map.region(key).tile) {
                            let refund = refunds.entry(item).or_default();
                            *refund = refund.saturating_add(amount);
                        }
                    }
                }
            }
            for &(item, price) in price(lock) {
                let refund = refunds.get(&item).map_or(0, |&refund| refund.min(price));
                debts.entry(item).or_default().push(Debt { lock, price, refund });
            }
        }
        Self(debts)
    }

    /// Whether a player is solvent who holds `inventory`, and has opened the locks that are gone
    /// from `state` and fetched their refunds.
    pub(super) fn is_solvent(&self, map: &RegionMap, state: &State, inventory: &Inventory) -> bool {
        self.0.iter().all(|(&item, debts)| {
            let mut loss = 0;
            let mut advance = 0;
            for debt in debts.iter().filter(|debt| !map.is_taken(state, debt.lock)) {
                loss += u64::from(debt.price - debt.refund);
                advance = advance.max(debt.refund);
            }
            u64::from(inventory.count(item)) >= loss + u64::from(advance)
        })
    }
}
