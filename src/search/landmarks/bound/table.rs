//! The least that a leg to each prize can cost, and the cheapest tree of such legs.

use crate::bits::members;
use crate::search::landmarks::legs::Legs;
use crate::search::landmarks::prizes::Mask;

/// Bounds are worked out in fractions of a move, which lets penalties settle finely.
pub(super) const SCALE: i64 = 16;

/// Dearer than any leg.
pub(super) const FAR: i64 = 1 << 48;

pub(super) const PRIZES: usize = Mask::BITS as usize;

/// Distances to a prize are to its nearest copy.
pub(super) struct Table {
    /// The length of a row: one more than the highest prize.
    pub(super) width: usize,
    from_site: Vec<i64>,
    /// The cheaper direction between two prizes.
    between: Vec<i64>,
}

impl Table {
    /// `counted` is the part of the distance between two sites that the caller counts by other means.
    pub(super) fn new(legs: &Legs, prizes: Mask, counted: impl Fn(usize, usize) -> i64) -> Self {
        let (network, width) = (legs.network, (Mask::BITS - prizes.leading_zeros()) as usize);
        let (mut from_site, mut between) =
            (vec![FAR; network.sites * width], vec![FAR; width * width]);
        let prizes_at = |site: usize| members(network.landmarks[site].gives & prizes);
        for site in 0..network.sites {
            for (end, cost) in legs.distances(site) {
                for prize in prizes_at(end) {
                    let cost = SCALE * i64::from(cost) - counted(site, end);
                    from_site[site * width + prize] = cost.min(from_site[site * width + prize]);
                    for other in prizes_at(site) {
                        let cost = cost.min(between[prize * width + other]);
                        (between[prize * width + other], between[other * width + prize]) =
                            (cost, cost);
                    }
                }
            }
        }
        Self { width, from_site, between }
    }

    #[inline]
    pub(super) fn leg(&self, site: usize, prize: usize) -> i64 {
        self.from_site[site * self.width + prize]
    }

    #[inline]
    pub(super) fn between(&self, one: usize, other: usize) -> i64 {
        self.between[one * self.width + other]
    }

    /// Rules out that one of these two is taken right after the other.
    pub(super) fn separate(&mut self, one: usize, other: usize) {
        (self.between[one * self.width + other], self.between[other * self.width + one]) =
            (FAR, FAR);
    }

    /// Prim's algorithm: the cheapest tree that joins `prizes` to a root, if each leg also pays the
    /// penalties at its ends. `to_root` prices a prize's leg to the root, its own penalty apart, and
    /// names that end. `join` sees the new end, the old end and the price of each leg chosen.
    #[inline]
    pub(super) fn tree(
        &self,
        prizes: Mask,
        penalties: &[i64],
        to_root: impl Fn(usize) -> (i64, usize),
        mut join: impl FnMut(usize, usize, i64),
    ) -> i64 {
        // An offer packs a price, the end already in the tree and a slot, so that one `min` carries all three.
        let offer = |price: i64, from: usize| price << 14 | (from as i64) << 6;
        let (mut waiting, mut offers, mut count, mut best) =
            ([0; PRIZES], [0; PRIZES], 0, i64::MAX);
        for prize in members(prizes) {
            let (price, from) = to_root(prize);
            (waiting[count], offers[count]) = (prize as u8, offer(price + penalties[prize], from));
            best = best.min(offers[count] | count as i64);
            count += 1;
        }
        let mut total = 0;
        while count > 0 {
            let slot = best as usize % PRIZES;
            let added = usize::from(waiting[slot]);
            total += best >> 14;
            join(added, usize::from((best >> 6) as u8), best >> 14);
            count -= 1;
            (waiting[slot], offers[slot], best) = (waiting[count], offers[count], i64::MAX);
            let (row, own) =
                (&self.between[added * self.width..][..self.width], offer(penalties[added], added));
            for (slot, (&prize, held)) in waiting.iter().zip(&mut offers[..count]).enumerate() {
                *held = (*held)
                    .min(own + offer(row[usize::from(prize)] + penalties[usize::from(prize)], 0));
                best = best.min(*held | slot as i64);
            }
        }
        total
    }
}
