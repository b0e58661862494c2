//! The bound for a walker with a territory to itself.
//!
//! The cost of a route is its cost on bridges plus its cost elsewhere. The first part is at least the
//! crossings that the order of the prizes forces. The second is at least a leg to some first prize and a
//! spanning tree of all of them, with the bridges free.

use super::bridges::{Crossings, Cuts};
use super::penalties::tune;
use super::table::{FAR, Table};
use crate::bits::members;
use crate::collections::Map;
use crate::search::landmarks::legs::Legs;
use crate::search::landmarks::order::Order;
use crate::search::landmarks::prizes::Mask;

const DECAY: f64 = 0.93;

pub(super) struct Solo<'a> {
    order: &'a Order,
    table: Table,
    crossings: Crossings,
    penalties: Vec<i64>,
    /// The tree over each set of prizes met so far.
    trees: Map<Mask, i64>,
    /// The site and prizes last given to [`Self::allowance`], and their cheapest first leg.
    latest: ((usize, Mask), i64),
}

impl<'a> Solo<'a> {
    pub(super) fn new(
        start: usize,
        prizes: Mask,
        cuts: Cuts,
        legs: &Legs,
        order: &'a Order,
    ) -> Self {
        let mut table = Table::new(legs, prizes, |from, to| cuts.cost_between(from, to));
        let crossings = Crossings::new(cuts, legs, prizes);
        for prize in members(prizes) {
            let earlier = order.before_prize[prize] & prizes & !crossings.just_before(prize);
            members(earlier).for_each(|earlier| table.separate(earlier, prize));
        }
        let penalties = vec![0; table.width];
        let mut solo = Self {
            order,
            table,
            crossings,
            penalties,
            trees: Map::default(),
            latest: Default::default(),
        };
        if prizes.count_ones() > 2 {
            solo.penalties = solo.tuned(start, prizes);
        }
        solo
    }

    pub(super) fn bound(&mut self, site: usize, missing: Mask) -> i64 {
        let Self { table, penalties, .. } = self;
        let tree = *self
            .trees
            .entry(missing)
            .or_insert_with(|| tree(table, missing, penalties, |_, _, _| {}));
        let mut last = FAR;
        self.crossings.by_last_prize(site, missing, |prize, cost| {
            last = last.min(cost + self.penalties[prize])
        });
        self.first_leg(site, missing, &self.penalties).0 + tree + last
    }

    /// What the bound has already counted for a first leg from `site` to `prize` at `end`.
    #[inline]
    pub(super) fn allowance(
        &mut self,
        (site, end): (usize, usize),
        missing: Mask,
        prize: usize,
    ) -> i64 {
        if self.latest.0 != (site, missing) {
            self.latest = ((site, missing), self.first_leg(site, missing, &self.penalties).0);
        }
        self.latest.1 - self.penalties[prize] + self.crossings.cuts.cost_between(site, end)
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.trees.allocation_size()
    }

    /// The cheapest leg to a prize that need not wait for another, and that prize.
    fn first_leg(&self, site: usize, missing: Mask, penalties: &[i64]) -> (i64, usize) {
        let firsts =
            members(missing).filter(|&prize| self.order.before_prize[prize] & missing == 0);
        firsts
            .map(|prize| (self.table.leg(site, prize) + penalties[prize], prize))
            .min()
            .unwrap_or_default()
    }

    fn tuned(&mut self, start: usize, prizes: Mask) -> Vec<i64> {
        let mut lasts = Vec::new();
        self.crossings.by_last_prize(start, prizes, |prize, cost| lasts.push((prize, cost)));
        let typical_leg = tree(&self.table, prizes, &self.penalties, |_, _, _| {})
            / i64::from(prizes.count_ones());
        tune(self.table.width, typical_leg, DECAY, |penalties, excess| {
            let first = self.first_leg(start, prizes, penalties);
            let last = lasts
                .iter()
                .map(|&(prize, cost)| (cost + penalties[prize], prize))
                .min()
                .unwrap_or_default();
            let mut join = |one: usize, other: usize| {
                [one, other].into_iter().for_each(|end| excess[end] += 1)
            };
            join(first.1, last.1);
            let tree = tree(&self.table, prizes, penalties, |one, other, _| join(one, other));
            members(prizes).for_each(|prize| excess[prize] -= 2);
            first.0 + tree + last.0
        })
    }
}

/// The cheapest tree over `prizes` alone, with each penalty paid back twice.
fn tree(
    table: &Table,
    prizes: Mask,
    penalties: &[i64],
    join: impl FnMut(usize, usize, i64),
) -> i64 {
    let root = prizes.trailing_zeros() as usize;
    let to_root = |prize| (table.between(root, prize) + penalties[root], root);
    table.tree(prizes ^ 1 << root, penalties, to_root, join)
        - 2 * members(prizes).map(|at| penalties[at]).sum::<i64>()
}
