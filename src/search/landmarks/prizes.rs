//! The things to pick up, one bit each.

use crate::bits::members;
use crate::model::{Inventory, Item};
use crate::search::{Job, Stop};

/// A set of prizes.
pub(super) type Mask = u64;

/// What each prize adds to the inventory. All copies of a kept key are one prize, as any of them
/// will do, but each pickup of a counter is its own.
#[derive(Default)]
pub(super) struct Prizes(Vec<(Item, u32)>);

impl Prizes {
    /// Leaves a bit for [`Self::finish`].
    const MOST: usize = Mask::BITS as usize - 1;

    pub(super) fn add(&mut self, item: Item, amount: u32) -> Result<Mask, Stop> {
        if let Some(known) =
            self.0.iter().position(|&(other, _)| other == item && item.is_kept_key())
        {
            return Ok(1 << known);
        }
        Job::require(self.0.len() < Self::MOST, "there are more than 63 things to pick up")?;
        self.0.push((item, amount));
        Ok(1 << (self.0.len() - 1))
    }

    pub(super) fn all(&self) -> Mask {
        self.finish() - 1
    }

    /// One more prize, which stands for arriving at the goal.
    pub(super) fn finish(&self) -> Mask {
        1 << self.0.len()
    }

    /// The prizes whose items may be among `fingerprints`.
    pub(super) fn matching(&self, fingerprints: u64) -> Mask {
        let matches = self.0.iter().map(|(item, _)| item.fingerprint() & fingerprints != 0);
        matches.enumerate().fold(0, |mask, (prize, matches)| mask | Mask::from(matches) << prize)
    }

    /// Turns an inventory that has the prizes `from` into one that has the prizes `to`.
    pub(super) fn exchange(&self, inventory: &mut Inventory, from: Mask, to: Mask) {
        for prize in members((from ^ to) & self.all()) {
            let ((item, amount), is_gained) = (self.0[prize], to >> prize & 1 == 1);
            let count = inventory.count(item);
            inventory.set(item, if is_gained { count + amount } else { count - amount });
        }
    }

    /// The counters among the prizes, each with all that the map has of it.
    pub(super) fn totals(&self) -> impl Iterator<Item = (Item, u64)> {
        let total = |item| {
            self.0.iter().filter(|other| other.0 == item).map(|other| u64::from(other.1)).sum()
        };
        self.0
            .iter()
            .filter(|(item, _)| !item.is_kept_key())
            .map(move |&(item, _)| (item, total(item)))
    }
}
