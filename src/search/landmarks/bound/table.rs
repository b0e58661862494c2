//! The least that a leg to each prize can cost, and the cheapest tree of such legs.

use super::super::legs::Legs;
use super::super::prizes::{MAX_PRIZES, PrizeSet};
use crate::bits::members;

/// Bounds are worked out in this fraction of a move, which lets penalties settle finely.
pub(super) const SCALE: i64 = 16;

/// More than any leg costs.
pub(super) const FAR: i64 = 1 << 48;

/// Scaled distances with every door open. The distance to a prize is that to its nearest copy.
pub(super) struct LegTable {
    /// The length of a row, which is one more than the highest prize.
    pub(super) width: usize,
    /// A row for each site.
    from_sites: Vec<i64>,
    /// A row for each prize, with the cheaper direction between it and each other.
    from_prizes: Vec<i64>,
}

impl LegTable {
    /// `counted` gives the part of the distance between two sites that the caller counts otherwise.
    pub(super) fn new(
        legs: &Legs,
        prizes: PrizeSet,
        counted: impl Fn(usize, usize) -> i64,
    ) -> Self {
        let network = legs.network;
        let width = (PrizeSet::BITS - prizes.leading_zeros()) as usize;
        let mut table = Self {
            width,
            from_sites: vec![FAR; network.site_count * width],
            from_prizes: vec![FAR; width * width],
        };
        let prizes_at = |site: usize| members(network.landmarks[site].prizes & prizes);
        for site in 0..network.site_count {
            for (end, distance) in legs.distances(site) {
                for prize in prizes_at(end) {
                    let cost = SCALE * i64::from(distance) - counted(site, end);
                    table.from_sites[site * width + prize] =
                        cost.min(table.site_to_prize(site, prize));
                    for other in prizes_at(site) {
                        table.set_between(prize, other, cost.min(table.between(prize, other)));
                    }
                }
            }
        }
        table
    }

    #[inline]
    pub(super) fn site_to_prize(&self, site: usize, prize: usize) -> i64 {
        self.from_sites[site * self.width + prize]
    }

    #[inline]
    pub(super) fn between(&self, one: usize, other: usize) -> i64 {
        self.from_prizes[one * self.width + other]
    }

    pub(super) fn set_between(&mut self, one: usize, other: usize, cost: i64) {
        self.from_prizes[one * self.width + other] = cost;
        self.from_prizes[other * self.width + one] = cost;
    }

    /// The cost of the cheapest tree that joins `prizes` to a root, by Prim's algorithm in
    /// quadratic time. The *price* of a leg is its cost plus the penalties at both its ends.
    ///
    /// `leg_from_root` gives the price of the root's leg to a prize, without that prize's penalty,
    /// and the vertex from which it starts. `on_leg` sees the child, the parent and the price of
    /// each leg that is chosen, parents first.
    #[inline]
    pub(super) fn spanning_tree(
        &self,
        prizes: PrizeSet,
        penalties: &[i64],
        leg_from_root: impl Fn(usize) -> (i64, usize),
        mut on_leg: impl FnMut(usize, usize, i64),
    ) -> i64 {
        // The first `count` slots hold the prizes outside the tree, and the cheapest leg to each.
        let mut outside = [0u8; MAX_PRIZES];
        let mut cheapest = [0; MAX_PRIZES];
        let mut count = 0;
        let mut best = i64::MAX;
        for prize in members(prizes) {
            let (price, parent) = leg_from_root(prize);
            outside[count] = prize as u8;
            cheapest[count] = pack(price + penalties[prize], parent);
            best = best.min(cheapest[count] | count as i64);
            count += 1;
        }
        let mut total = 0;
        while count > 0 {
            let slot = best as usize % MAX_PRIZES;
            let child = usize::from(outside[slot]);
            total += best >> PRICE_SHIFT;
            on_leg(child, usize::from((best >> PARENT_SHIFT) as u8), best >> PRICE_SHIFT);
            count -= 1;
            outside[slot] = outside[count];
            cheapest[slot] = cheapest[count];

            best = i64::MAX;
            let row = &self.from_prizes[child * self.width..][..self.width];
            let from_child = pack(penalties[child], child);
            for (slot, (&prize, leg)) in outside.iter().zip(&mut cheapest[..count]).enumerate() {
                let prize = usize::from(prize);
                *leg = (*leg).min(from_child + pack(row[prize] + penalties[prize], 0));
                best = best.min(*leg | slot as i64);
            }
        }
        total
    }
}

// Prim's algorithm packs a leg into one integer, so that one `min` carries all its parts. Bits 0 to
// 5 hold the slot of the child, bits 6 to 13 the parent, and the rest the price.
const PARENT_SHIFT: u32 = 6;
const PRICE_SHIFT: u32 = 14;

/// A packed leg with slot 0.
#[inline]
fn pack(price: i64, parent: usize) -> i64 {
    price << PRICE_SHIFT | (parent as i64) << PARENT_SHIFT
}
