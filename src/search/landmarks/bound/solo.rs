//! The bound for a walker with a territory to itself.
//!
//! The cost of a route is its cost on cuts plus its cost elsewhere. The first part is at least the
//! crossings that the order of the prizes forces. The second is at least a leg to some first prize
//! and a spanning tree of all of them, with the cuts free.

use super::super::legs::Legs;
use super::super::precedence::Precedence;
use super::super::prizes::PrizeSet;
use super::bridges::Cuts;
use super::crossings::Crossings;
use super::penalties::tune;
use super::table::{FAR, LegTable};
use crate::bits::members;
use crate::collections::Map;

/// How fast the tuning of the penalties slows down.
const DECAY: f64 = 0.93;

pub(super) struct SoloBound<'a> {
    precedence: &'a Precedence,
    table: LegTable,
    crossings: Crossings,
    /// By prize.
    penalties: Vec<i64>,
    /// The cost of the tree over each set of prizes that was met so far.
    tree_costs: Map<PrizeSet, i64>,
    /// The site and prizes that were last given to [`Self::counted_for_leg`], and the price of
    /// their cheapest first leg.
    cached_query: (usize, PrizeSet),
    cached_first_leg: i64,
}

impl<'a> SoloBound<'a> {
    pub(super) fn new(legs: &Legs<'a>, start: usize, prizes: PrizeSet, cuts: Cuts) -> Self {
        let precedence = legs.precedence;
        let mut table = LegTable::new(legs, prizes, |from, to| cuts.cost_between(from, to));
        let crossings = Crossings::new(cuts, legs, prizes);
        // No leg joins two prizes if a third must come between them.
        for prize in members(prizes) {
            let long_before = precedence.before_prize[prize] & !crossings.just_before(prize);
            for earlier in members(long_before & prizes) {
                table.set_between(earlier, prize, FAR);
            }
        }
        let mut solo = Self {
            precedence,
            penalties: vec![0; table.width],
            table,
            crossings,
            tree_costs: Map::default(),
            cached_query: (0, 0),
            cached_first_leg: 0,
        };
        if prizes.count_ones() > 2 {
            solo.penalties = solo.tuned_penalties(start, prizes);
        }
        solo
    }

    pub(super) fn bound(&mut self, site: usize, missing: PrizeSet) -> i64 {
        let new_tree = || tree_cost(&self.table, missing, &self.penalties, |_, _, _| {});
        let tree = *self.tree_costs.entry(missing).or_insert_with(new_tree);
        let mut ending = FAR;
        self.crossings.for_each_last_prize(site, missing, |prize, on_cuts| {
            ending = ending.min(on_cuts + self.penalties[prize]);
        });
        let (first_leg, _) = self.first_leg(site, missing, &self.penalties);
        first_leg + tree + ending
    }

    /// What the bound has already counted for a first leg from `site` to `prize` at the site `end`.
    #[inline]
    pub(super) fn counted_for_leg(
        &mut self,
        site: usize,
        end: usize,
        missing: PrizeSet,
        prize: usize,
    ) -> i64 {
        if self.cached_query != (site, missing) {
            self.cached_query = (site, missing);
            (self.cached_first_leg, _) = self.first_leg(site, missing, &self.penalties);
        }
        self.cached_first_leg - self.penalties[prize] + self.crossings.cuts.cost_between(site, end)
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.tree_costs.allocation_size()
    }

    /// The price of the cheapest leg to a prize that need not wait for another, and that prize.
    fn first_leg(&self, site: usize, missing: PrizeSet, penalties: &[i64]) -> (i64, usize) {
        let can_be_first = |&prize: &usize| self.precedence.before_prize[prize] & missing == 0;
        let priced = |prize| (self.table.site_to_prize(site, prize) + penalties[prize], prize);
        members(missing).filter(can_be_first).map(priced).min().unwrap_or_default()
    }

    /// The penalties that make the bound at the start highest. They serve for every later state.
    fn tuned_penalties(&mut self, start: usize, prizes: PrizeSet) -> Vec<i64> {
        let mut endings = Vec::new();
        self.crossings.for_each_last_prize(start, prizes, |prize, on_cuts| {
            endings.push((prize, on_cuts));
        });
        let plain_tree = tree_cost(&self.table, prizes, &self.penalties, |_, _, _| {});
        let typical_leg = plain_tree / i64::from(prizes.count_ones());
        tune(self.table.width, typical_leg, DECAY, |penalties, excess| {
            let (first_leg, first) = self.first_leg(start, prizes, penalties);
            let priced =
                endings.iter().map(|&(prize, on_cuts)| (on_cuts + penalties[prize], prize));
            let (ending, last) = priced.min().unwrap_or_default();
            excess[first] += 1;
            excess[last] += 1;
            let tree = tree_cost(&self.table, prizes, penalties, |child, parent, _| {
                excess[child] += 1;
                excess[parent] += 1;
            });
            for prize in members(prizes) {
                excess[prize] -= 2;
            }
            first_leg + tree + ending
        })
    }
}

/// The cost of the cheapest tree over `prizes` alone, with each penalty paid back twice.
fn tree_cost(
    table: &LegTable,
    prizes: PrizeSet,
    penalties: &[i64],
    on_leg: impl FnMut(usize, usize, i64),
) -> i64 {
    let root = prizes.trailing_zeros() as usize;
    let leg_from_root = |prize| (table.between(root, prize) + penalties[root], root);
    let refund = 2 * members(prizes).map(|prize| penalties[prize]).sum::<i64>();
    table.spanning_tree(prizes ^ (1 << root), penalties, leg_from_root, on_leg) - refund
}
