//! The things to pick up, with one bit for each.

use crate::bits::members;
use crate::model::{Inventory, Item};
use crate::search::{Job, Stop};

/// A set of prizes, in which bit `n` stands for prize `n`.
pub(super) type PrizeSet = u64;

/// The length of a table with an entry for each prize.
pub(super) const MAX_PRIZES: usize = PrizeSet::BITS as usize;

#[inline]
pub(super) fn contains(prizes: PrizeSet, prize: usize) -> bool {
    prizes >> prize & 1 == 1
}

/// What each prize adds to the inventory. All copies of a kept key are one prize, as any of them
/// will do, but each pickup of a counter is a prize of its own.
#[derive(Default)]
pub(super) struct Prizes {
    gifts: Vec<(Item, u32)>,
}

impl Prizes {
    /// Returns the set of just the prize that gives `amount` of `item`.
    pub(super) fn add(&mut self, item: Item, amount: u32) -> Result<PrizeSet, Stop> {
        if item.is_kept_key()
            && let Some(known) = self.gifts.iter().position(|&(other, _)| other == item)
        {
            return Ok(1 << known);
        }
        // The last bit is left for the finish.
        let has_room = self.gifts.len() < MAX_PRIZES - 1;
        Job::require(has_room, "there are more than 63 things to pick up")?;
        self.gifts.push((item, amount));
        Ok(1 << (self.gifts.len() - 1))
    }

    /// Every prize but the finish.
    pub(super) fn all(&self) -> PrizeSet {
        self.finish() - 1
    }

    /// One more prize, which stands for arriving at the goal.
    pub(super) fn finish(&self) -> PrizeSet {
        1 << self.gifts.len()
    }

    /// The prizes whose items may be among `fingerprints`.
    pub(super) fn matching(&self, fingerprints: u64) -> PrizeSet {
        let mut prizes = 0;
        for (prize, (item, _)) in self.gifts.iter().enumerate() {
            prizes |= PrizeSet::from(item.fingerprint() & fingerprints != 0) << prize;
        }
        prizes
    }

    /// Turns an inventory that has the prizes `from` into one that has the prizes `to`.
    pub(super) fn exchange(&self, inventory: &mut Inventory, from: PrizeSet, to: PrizeSet) {
        for prize in members((from ^ to) & self.all()) {
            let (item, amount) = self.gifts[prize];
            let count = inventory.count(item);
            inventory.set(item, if contains(to, prize) { count + amount } else { count - amount });
        }
    }

    /// The counters that prizes raise, perhaps more than once each.
    pub(super) fn counters(&self) -> impl Iterator<Item = Item> {
        self.gifts.iter().map(|&(item, _)| item).filter(|item| !item.is_kept_key())
    }

    /// The prizes that give `item`.
    pub(super) fn giving(&self, item: Item) -> PrizeSet {
        members(self.all())
            .filter(|&prize| self.gifts[prize].0 == item)
            .map(|prize| 1 << prize)
            .sum()
    }

    /// How much of `item` each prize gives.
    pub(super) fn amounts_of(&self, item: Item) -> impl Iterator<Item = u64> {
        self.gifts.iter().map(move |&(given, amount)| if given == item { amount.into() } else { 0 })
    }
}
