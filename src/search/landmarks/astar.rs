//! A* over the walkers' sites and the prizes that are still missing.
//!
//! The frontier holds legs, each ranked by a lower bound on the cheapest win that uses it. Most
//! legs never come to the front, so a leg first waits under a quick estimate, and its state gets
//! the full bound only when it does. The bound need not be consistent, so a state that is reached
//! again more cheaply is reopened. In the worst case the search is exponential in the prizes.

use super::bound::{Bound, TeamBounds};
use super::legs::Legs;
use super::locks::LockTester;
use super::prizes::PrizeSet;
use super::state::RestState;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{IndexMap, RadixHeap, path_to};

/// Many states may be bounded between two that are expanded, so they too read the clock.
const STATES_BETWEEN_CHECKS: usize = 4096;

/// What is known of a state.
#[derive(Clone, Copy)]
struct Label {
    /// The cheapest way to it so far, and the index of the state from which that comes.
    cost: u64,
    parent: u32,
    /// A lower bound on the cost from it to a win.
    bounds: TeamBounds,
}

/// A leg in the frontier.
#[derive(Clone, Copy)]
struct QueuedLeg {
    /// The cost from the start of the game to the end of the leg.
    cost: u64,
    has_full_bound: bool,
    /// The index of the state that it leaves.
    parent: u32,
    walker: u8,
    /// The site at which it ends.
    end: u8,
}

pub(super) struct AStar<'a, 'b> {
    legs: Legs<'a>,
    bound: Bound<'a>,
    tester: &'a mut LockTester<'b>,
    limit: u64,
    /// The start has index 0.
    labels: IndexMap<RestState, Label>,
    /// Of equal ranks the newest comes first, which makes the search dive for the goal.
    frontier: RadixHeap<QueuedLeg>,
    /// A buffer for [`Legs::list`].
    listed: Vec<(usize, u32)>,
}

impl<'a, 'b> AStar<'a, 'b> {
    pub(super) fn new(legs: Legs<'a>, tester: &'a mut LockTester<'b>, limit: Option<u64>) -> Self {
        let start = RestState::new(legs.precedence.tracked, &legs.network.starts);
        let mut bound = Bound::new(&legs, &start);
        let label = Label { cost: 0, parent: 0, bounds: bound.of_state(&start) };
        Self {
            legs,
            bound,
            tester,
            limit: limit.unwrap_or(u64::MAX),
            labels: IndexMap::from_iter([(start, label)]),
            frontier: RadixHeap::new(),
            listed: Vec::new(),
        }
    }

    /// The cost of a cheapest win and the states on its way, unless none is within the limit.
    pub(super) fn run(
        &mut self,
        meter: &mut Meter,
    ) -> Result<Option<(u64, Vec<RestState>)>, OutOfBudget> {
        let mut next = Some(0);
        while let Some(index) = next {
            if self.state(index).missing == 0 {
                return Ok(Some((self.labels[index].cost, self.states_to(index))));
            }
            meter.spend(1, || self.bytes())?;
            if self.legs.is_graph_large() {
                meter.check(self.bytes())?;
            }
            self.expand(index);
            next = self.next_to_expand(meter)?;
        }
        Ok(None)
    }

    #[inline]
    fn state(&self, index: usize) -> RestState {
        self.labels.keys()[index]
    }

    /// The prizes that are worth a leg. The finish is not, until the goal's other demands are met.
    fn wanted(&mut self, state: &RestState) -> PrizeSet {
        let precedence = self.legs.precedence;
        if self.tester.opens(precedence.goal, state.held()) {
            state.missing
        } else {
            state.missing & !precedence.finish
        }
    }

    /// Queues every leg from a state, under its quick estimate.
    fn expand(&mut self, index: usize) {
        let state = self.state(index);
        let label = self.labels[index];
        let network = self.legs.network;
        let wanted = self.wanted(&state);
        for walker in 0..network.starts.len() {
            self.legs.list(state.site(walker), state.held(), wanted, self.tester, &mut self.listed);
            for &(end, length) in &self.listed {
                let gains = network.landmarks[end].prizes & wanted;
                let surcharge =
                    self.bound.surcharge(&label.bounds, &state, walker, end, length, gains);
                let leg = QueuedLeg {
                    cost: label.cost + u64::from(length),
                    has_full_bound: false,
                    parent: index as u32,
                    walker: walker as u8,
                    end: end as u8,
                };
                let estimate = label.cost + label.bounds.total() + surcharge;
                self.frontier.push(estimate.max(leg.cost), leg);
            }
        }
    }

    /// Takes legs from the frontier, until one is still at the front under its full bound.
    fn next_to_expand(&mut self, meter: &mut Meter) -> Result<Option<usize>, OutOfBudget> {
        while let Some((rank, leg)) = self.frontier.pop()
            && rank <= self.limit
        {
            let index = self.index_after(leg);
            if index.is_multiple_of(STATES_BETWEEN_CHECKS) {
                meter.check(self.bytes())?;
            }
            let label = &mut self.labels[index];
            // A leg that has its full bound has set the label itself, and so ties with it.
            let is_best = leg.cost < label.cost || (leg.cost == label.cost && leg.has_full_bound);
            if !is_best {
                continue;
            }
            label.cost = leg.cost;
            label.parent = leg.parent;
            let estimate = leg.cost + label.bounds.total();
            if estimate <= rank {
                return Ok(Some(index));
            }
            self.frontier.push(estimate, QueuedLeg { has_full_bound: true, ..leg });
        }
        Ok(None)
    }

    /// The index of the state to which `leg` leads. A new state gets its bound, but no cost yet.
    fn index_after(&mut self, leg: QueuedLeg) -> usize {
        let parent = leg.parent as usize;
        let state = self.state_after(self.state(parent), leg.walker.into(), leg.end.into());
        let bounds_before = self.labels[parent].bounds;
        let entry = self.labels.entry(state);
        let index = entry.index();
        entry.or_insert_with(|| Label {
            cost: u64::MAX,
            parent: leg.parent,
            bounds: self.bound.after_leg(bounds_before, leg.walker.into(), &state),
        });
        index
    }

    /// What `state` becomes when `walker` takes a leg to the site `end`.
    fn state_after(&mut self, mut state: RestState, walker: usize, end: usize) -> RestState {
        let precedence = self.legs.precedence;
        state.missing &= !(self.legs.network.landmarks[end].prizes & self.wanted(&state));
        state.sites[walker] = end as u8;
        let has_arrived = state.missing & precedence.finish == 0;
        if has_arrived && self.tester.opens(precedence.goal, state.held()) {
            state.missing = 0;
        }
        state
    }

    fn states_to(&self, end: usize) -> Vec<RestState> {
        let parent = |&index: &usize| (index != 0).then(|| self.labels[index].parent as usize);
        path_to(end, parent).into_iter().map(|index| self.state(index)).collect()
    }

    fn bytes(&self) -> usize {
        // An ordered map keeps a hash beside each entry, and a table of indices.
        let entry = size_of::<(RestState, Label)>() + 3 * size_of::<usize>();
        let tables = entry * self.labels.capacity() + self.frontier.bytes();
        self.legs.bytes() + self.bound.bytes() + tables
    }
}

#[cfg(test)]
mod tests {
    use super::super::catalog::Catalog;
    use super::super::maze::Maze;
    use super::super::network::Network;
    use super::super::precedence::Precedence;
    use super::*;
    use crate::budget::Budget;
    use crate::collections::Map;
    use crate::ruleset::RuleSet;
    use crate::search::Job;

    /// The true cost from `state` to a win, by trying every leg. On the way it holds the full bound
    /// and the quick estimate to that cost.
    fn checked_cost(search: &mut AStar, state: RestState, known: &mut Map<RestState, u64>) -> u64 {
        if state.missing == 0 {
            return 0;
        } else if let Some(&cost) = known.get(&state) {
            return cost;
        }
        let bounds = search.bound.of_state(&state);
        let bound = bounds.total();
        let wanted = search.wanted(&state);
        let mut best = u64::MAX;
        let mut legs = Vec::new();
        for walker in 0..search.legs.network.starts.len() {
            search.legs.list(state.site(walker), state.held(), wanted, search.tester, &mut legs);
            for &(end, length) in &legs {
                let next = search.state_after(state, walker, end);
                let cost = u64::from(length) + checked_cost(search, next, known);
                let gains = search.legs.network.landmarks[end].prizes & wanted;
                let surcharge = search.bound.surcharge(&bounds, &state, walker, end, length, gains);
                assert!(bound + surcharge <= cost, "{bound} + {surcharge} > {cost} at {state:?}");
                best = best.min(cost);
            }
        }
        known.insert(state, best);
        best
    }

    /// The bound at the start and the true cost, if the level can be won.
    fn bound_and_cost(text: &str) -> Option<(u64, u64)> {
        let level = RuleSet::load("aoc2019-18").unwrap().level(text).unwrap();
        let budget = Budget::default();
        let meter = &mut Meter::new(&budget);
        let catalog = Catalog::new(&Job::new(&level, false)).ok().unwrap();
        let maze = Maze::new(&level, &catalog, meter).unwrap();
        let mut network = Network::new(&maze, meter).ok().unwrap();
        let graph = network.between_landmarks(level.grid().width() as usize, meter).unwrap();
        let tester = &mut LockTester::new(&level, &catalog.prizes);
        let precedence =
            Precedence::new(&mut network, &graph, &catalog, 0, tester, meter).unwrap()?;
        let legs = Legs::new(&network, &graph, &precedence, meter).unwrap();
        let mut search = AStar::new(legs, tester, None);
        let start = search.state(0);
        let cost = checked_cost(&mut search, start, &mut Map::default());
        Some((search.labels[0].bounds.total(), cost))
    }

    #[test]
    fn no_bound_exceeds_the_true_cost_in_any_state() {
        let mut random = fastrand::Rng::with_seed(1);
        // One walker has the solo bound, and several in one room have the shared bound.
        for things in ["@abcdefABC", "@aabbcdAB", "@@abcdeAB", "@@@aabcA"] {
            let mut bounds = 0;
            let mut costs = 0;
            for _ in 0..100 {
                let walls = "#".repeat(random.usize(..22));
                let mut cells: Vec<char> = format!("{:.<56}", walls + things).chars().collect();
                random.shuffle(&mut cells);
                let rows: Vec<String> = cells.chunks(8).map(String::from_iter).collect();
                if let Some((bound, cost)) = bound_and_cost(&rows.join("\n")) {
                    bounds += bound;
                    costs += cost;
                }
            }
            assert!(costs > 400 && 2 * bounds > costs, "{things}: {bounds} of {costs} is too weak");
        }
    }

    #[test]
    fn bridge_crossings_are_exact_where_doors_force_the_order() {
        // The walker goes left for `a`, right for `b`, and left again for `c`.
        assert_eq!(bound_and_cost("cB.a.@..Ab"), Some((2 + 6 + 9, 2 + 6 + 9)));
    }
}
