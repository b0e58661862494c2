//! The most of an item that one walker can collect within a limit on moves, which is the
//! orienteering problem.
//!
//! The *worth* of a prize is how much of that item it gives. A state's *promise* is an upper bound
//! on the worth of any route through it. States are expanded by falling promise, and then by rising
//! cost. The search ends when no promise beats the best route that has been found.
//!
//! The promise comes from a knapsack. A route that takes a prize has a leg into it and a leg out,
//! and those are no shorter than the distances to its two nearest neighbours. Half of their sum is
//! the prize's *weight*, so the weights of the prizes that are taken fit in what is left of the
//! limit. Weights are kept doubled, which makes them whole numbers. In the worst case the search is
//! exponential in the prizes.

use super::legs::Legs;
use super::locks::LockTester;
use super::prizes::PrizeSet;
use super::state::RestState;
use crate::bits::members;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{Map, RadixHeap, SearchTree};

/// The distance between two sites that are not joined. It is more than any limit.
const NOT_JOINED: u64 = 1 << 40;

/// A state in the frontier.
#[derive(Clone, Copy)]
struct QueuedRest {
    state: RestState,
    cost: u32,
    worth: u32,
    parent: Option<u32>,
}

/// A site that still has some worth, as a thing to pack.
#[derive(Clone, Copy)]
struct KnapsackItem {
    site: usize,
    worth: u64,
    weight: u64,
}

pub(super) struct Orienteering<'a, 'b> {
    legs: Legs<'a>,
    tester: &'a mut LockTester<'b>,
    limit: u64,
    /// By site, the worth of its prizes, and those of them that have any.
    worths: Vec<(u64, PrizeSet)>,
    /// By site, with every door open: the distance to each site, and to the finish if there is one.
    distances: Vec<Vec<u64>>,
    to_finish: Vec<u64>,
    /// By site, the other sites that have worth, with the distance in the cheaper direction. The
    /// nearest come first.
    neighbors: Vec<Vec<(u64, usize)>>,
}

impl<'a, 'b> Orienteering<'a, 'b> {
    /// `prize_worths` has an entry for each prize but the finish. Their sum and `limit` fit in 32
    /// bits.
    pub(super) fn new(
        legs: Legs<'a>,
        tester: &'a mut LockTester<'b>,
        prize_worths: &[u64],
        limit: u64,
    ) -> Self {
        let finish = legs.precedence.finish;
        let sites = &legs.network.landmarks[..legs.network.site_count];
        let mut worths = vec![(0, 0); sites.len()];
        let mut distances = vec![vec![NOT_JOINED; sites.len()]; sites.len()];
        let mut to_finish = vec![if finish == 0 { 0 } else { NOT_JOINED }; sites.len()];
        for (site, landmark) in sites.iter().enumerate() {
            for prize in members(landmark.prizes & !finish).filter(|&prize| prize_worths[prize] > 0)
            {
                worths[site].0 += prize_worths[prize];
                worths[site].1 |= 1 << prize;
            }
            for (end, distance) in legs.distances(site) {
                distances[site][end] = distance.into();
                if sites[end].prizes & finish != 0 {
                    to_finish[site] = to_finish[site].min(distance.into());
                }
            }
        }
        let neighbors_of = |site: usize| {
            let others = (0..sites.len()).filter(|&other| other != site && worths[other].0 > 0);
            let with_distance =
                |other: usize| (distances[site][other].min(distances[other][site]), other);
            let mut neighbors: Vec<_> = others.map(with_distance).collect();
            neighbors.sort_unstable();
            neighbors
        };
        let neighbors = (0..sites.len()).map(neighbors_of).collect();
        Self { legs, tester, limit, worths, distances, to_finish, neighbors }
    }

    /// The highest worth and the states of a route that has it, unless no route ends in time.
    pub(super) fn run(
        &mut self,
        meter: &mut Meter,
    ) -> Result<Option<(u64, Vec<RestState>)>, OutOfBudget> {
        let network = self.legs.network;
        let finish = self.legs.precedence.finish;
        let total: u64 = self.worths.iter().map(|&(worth, _)| worth).sum();
        let start = RestState::new(self.legs.precedence.tracked, &network.starts);
        // A rank has what the promise lacks of the total in its high half, and the cost in its low.
        let mut frontier = RadixHeap::new();
        frontier.push(0, QueuedRest { state: start, cost: 0, worth: 0, parent: None });
        let mut lowest_costs = Map::<RestState, u32>::default();
        let mut tree = SearchTree::default();
        // The worth of the best route, the index of its last rest, and the site at which it ends.
        let mut best: Option<(u64, u32, usize)> = None;
        let mut items = Vec::new();
        let mut listed = Vec::new();
        while let Some((rank, QueuedRest { state, cost, worth, parent })) = frontier.pop() {
            let promise = total - (rank >> 32);
            if best.is_some_and(|(best_worth, ..)| promise <= best_worth) {
                break;
            } else if lowest_costs.get(&state).is_some_and(|&lowest| lowest <= cost) {
                continue;
            }
            lowest_costs.insert(state, cost);
            let index = tree.push(parent, state);
            let tables = || frontier.bytes() + 2 * lowest_costs.allocation_size() + tree.bytes();
            meter.spend(1, || self.legs.bytes() + tables())?;
            if self.legs.is_graph_large() {
                meter.check(self.legs.bytes() + tables())?;
            }

            let worth = u64::from(worth);
            let left = self.limit - u64::from(cost);
            if best.is_none_or(|(best_worth, ..)| worth > best_worth)
                && let Some(end) = self.ending(&state, left, &mut listed)
            {
                best = Some((worth, index, end));
            }
            self.list_items(&state, left, &mut items);
            let wanted = state.missing & !finish;
            self.legs.list(state.site(0), state.held(), wanted, self.tester, &mut listed);
            for &(end, length) in &listed {
                if u64::from(length) + self.to_finish[end] > left {
                    continue;
                }
                let (site_worth, worthy) = self.worths[end];
                let mut worth = worth;
                let mut promise = promise;
                // A leg to a mere key keeps the promise of the state that it leaves.
                if worthy & wanted != 0 {
                    worth += site_worth;
                    promise =
                        promise.min(worth + pack(&items, end, 2 * (left - u64::from(length))));
                }
                if best.is_none_or(|(best_worth, ..)| promise > best_worth) {
                    let missing = state.missing & !(network.landmarks[end].prizes & wanted);
                    let state = RestState::new(missing, &[end as u8]);
                    let cost = cost + length;
                    let next = QueuedRest { state, cost, worth: worth as u32, parent: Some(index) };
                    frontier.push((total - promise) << 32 | u64::from(cost), next);
                }
            }
        }
        let Some((worth, index, end)) = best else { return Ok(None) };
        let mut states: Vec<RestState> = tree.path_to(index).into_iter().copied().collect();
        states.push(RestState::new(0, &[end as u8]));
        Ok(Some((worth, states)))
    }

    /// A site at which the walk can end, with no more prizes and at a cost of at most `left`.
    fn ending(
        &mut self,
        state: &RestState,
        left: u64,
        listed: &mut Vec<(usize, u32)>,
    ) -> Option<usize> {
        let precedence = self.legs.precedence;
        if !self.tester.opens(precedence.goal, state.held()) {
            return None;
        } else if precedence.finish == 0 {
            return Some(state.site(0));
        }
        self.legs.list(state.site(0), state.held(), precedence.finish, self.tester, listed);
        listed.iter().find(|&&(_, length)| u64::from(length) <= left).map(|&(end, _)| end)
    }

    /// Fills `items` with the sites that have worth and are within reach, the most worth for the
    /// weight first. The weights hold for the rest of a route once it has got to one of the items.
    fn list_items(&self, state: &RestState, left: u64, items: &mut Vec<KnapsackItem>) {
        let here = state.site(0);
        let mut candidates: PrizeSet = 0;
        items.clear();
        for (site, &(worth, worthy)) in self.worths.iter().enumerate() {
            if worthy & state.missing != 0
                && self.distances[here][site] + self.to_finish[site] <= left
            {
                candidates |= worthy;
                items.push(KnapsackItem { site, worth, weight: 0 });
            }
        }
        for item in items.iter_mut() {
            let is_candidate = |&&(_, site): &&(u64, usize)| self.worths[site].1 & candidates != 0;
            let mut nearest = self.neighbors[item.site].iter().filter(is_candidate);
            let mut next_distance = || nearest.next().map_or(NOT_JOINED, |&(distance, _)| distance);
            let first = next_distance();
            let second = next_distance();
            // The last leg has no other item to share its cost with, so it counts in full.
            let as_last = first + 2 * self.to_finish[item.site];
            item.weight = (first + second).min(as_last);
        }
        items.sort_unstable_by(|one, other| {
            let scaled = |item: &KnapsackItem, by: &KnapsackItem| {
                u128::from(item.weight) * u128::from(by.worth)
            };
            scaled(one, other).cmp(&scaled(other, one))
        });
    }
}

/// The most worth that fits in `capacity`, without the item at `site`, if a part of one may be
/// taken.
fn pack(items: &[KnapsackItem], site: usize, mut capacity: u64) -> u64 {
    let mut worth = 0;
    for item in items.iter().filter(|item| item.site != site) {
        if item.weight > capacity {
            return worth
                + (u128::from(item.worth) * u128::from(capacity) / u128::from(item.weight)) as u64;
        }
        capacity -= item.weight;
        worth += item.worth;
    }
    worth
}
