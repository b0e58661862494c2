//! How often a route must cross each cut.
//!
//! A *chain* is a list of prizes of which each must come before the next. A route crosses a cut
//! each time that a chain changes sides, so the worst chain gives a count for that cut. The count
//! rises by one if the route must then end on the other side. The counts are a longest path in the
//! order of the prizes, and are worked out for all cuts at once, with a byte for each.

use super::super::legs::Legs;
use super::super::prizes::{MAX_PRIZES, PrizeSet, contains};
use super::bridges::{Cuts, MAX_CUTS};
use crate::bits::members;

/// A number for each cut.
type ByCut = [u8; MAX_CUTS];

/// For each cut, 1 if it is among `cuts` and 0 if not.
fn unpack(cuts: u64) -> ByCut {
    let mut sides = [0; MAX_CUTS];
    for cut in members(cuts) {
        sides[cut] = 1;
    }
    sides
}

struct OrderedPrize {
    prize: usize,
    /// The cuts that it lies beyond, as bits and as bytes. All its copies lie beyond the same.
    beyond: u64,
    sides: ByCut,
    /// The prizes that must come before it, with none that must come between.
    just_before: PrizeSet,
}

pub(super) struct Crossings {
    pub(super) cuts: Cuts,
    /// Each comes after those that must come before it.
    ordered: Vec<OrderedPrize>,
    /// By prize, its index in `ordered`.
    indices: [u8; MAX_PRIZES],
    /// A buffer that holds, for each of `ordered`, the fewest crossings on arriving there.
    on_arrival: Vec<ByCut>,
}

impl Crossings {
    pub(super) fn new(cuts: Cuts, legs: &Legs, prizes: PrizeSet) -> Self {
        let precedence = legs.precedence;
        let mut ordered = Vec::new();
        let mut indices = [0; MAX_PRIZES];
        for &prize in precedence.sequence.iter().filter(|&&prize| contains(prizes, prize)) {
            let has_copy = |&&site: &&usize| contains(legs.network.landmarks[site].prizes, prize);
            let beyond = legs.ends.iter().find(has_copy).map_or(0, |&site| cuts.beyond[site]);
            let before = precedence.before_prize[prize] & prizes;
            let mut just_before = before;
            for earlier in members(before) {
                just_before &= !precedence.before_prize[earlier];
            }
            indices[prize] = ordered.len() as u8;
            ordered.push(OrderedPrize { prize, beyond, sides: unpack(beyond), just_before });
        }
        Self { cuts, on_arrival: vec![[0; MAX_CUTS]; ordered.len()], ordered, indices }
    }

    pub(super) fn just_before(&self, prize: usize) -> PrizeSet {
        self.ordered[usize::from(self.indices[prize])].just_before
    }

    /// Calls `visit` for each prize that can be the last of `missing`, with the least that a route
    /// from `site` spends on cuts if it ends there.
    #[inline]
    pub(super) fn for_each_last_prize(
        &mut self,
        site: usize,
        missing: PrizeSet,
        mut visit: impl FnMut(usize, i64),
    ) {
        let start_sides = unpack(self.cuts.beyond[site]);
        let mut worst: ByCut = [0; MAX_CUTS];
        let mut never_last = 0;
        for (index, next) in self.ordered.iter().enumerate() {
            if !contains(missing, next.prize) {
                continue;
            }
            let mut counts: ByCut = std::array::from_fn(|cut| start_sides[cut] ^ next.sides[cut]);
            for earlier in members(next.just_before & missing) {
                let earlier = usize::from(self.indices[earlier]);
                let so_far = &self.on_arrival[earlier];
                let sides = &self.ordered[earlier].sides;
                counts = std::array::from_fn(|cut| {
                    counts[cut].max(so_far[cut].wrapping_add(sides[cut] ^ next.sides[cut]))
                });
            }
            worst = std::array::from_fn(|cut| worst[cut].max(counts[cut]));
            self.on_arrival[index] = counts;
            never_last |= next.just_before;
        }

        // The cost of ending on the near side of every cut, and what ending beyond each adds to it.
        let mut near_cost = 0;
        let mut far_changes = [0; MAX_CUTS];
        for (cut, &cost) in self.cuts.costs.iter().enumerate().take_while(|&(_, &cost)| cost > 0) {
            let chain_ends_beyond = i64::from((worst[cut] ^ start_sides[cut]) & 1);
            near_cost += cost * (i64::from(worst[cut]) + chain_ends_beyond);
            far_changes[cut] = cost * (1 - 2 * chain_ends_beyond);
        }
        for prize in members(missing & !never_last) {
            let beyond = self.ordered[usize::from(self.indices[prize])].beyond;
            visit(prize, near_cost + members(beyond).map(|cut| far_changes[cut]).sum::<i64>());
        }
    }
}
