//! A* over the walkers' sites and the prizes still missing.

use super::MAX_WALKERS;
use super::bound::{Bound, Shares};
use super::legs::Legs;
use super::locks::Locks;
use super::prizes::Mask;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::Map;
use crate::collections::RadixHeap;

/// Many states may be bounded between two that are expanded.
const VISITS_BETWEEN_LOOKS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// Empty once the game is won.
    pub(super) missing: Mask,
    pub(super) sites: [u8; MAX_WALKERS],
}

impl State {
    pub(super) fn start(missing: Mask, starts: &[u8]) -> Self {
        Self {
            missing,
            sites: std::array::from_fn(|walker| starts.get(walker).copied().unwrap_or(0)),
        }
    }

    #[inline]
    pub(super) fn site(&self, walker: usize) -> usize {
        self.sites[walker].into()
    }
}

/// The states of a best route, from the start to the win.
pub(super) struct Plan {
    pub(super) cost: u64,
    pub(super) states: Vec<State>,
}

/// A state, and the cheapest way to it so far.
#[derive(Clone, Copy)]
struct Visit {
    state: State,
    rest: Shares,
    cost: u64,
    parent: u32,
}

/// A leg from a visited state. Most never come to the front of the queue, so they wait there under a
/// quick estimate, and only then get the full bound.
#[derive(Clone, Copy)]
struct Offer {
    cost: u64,
    has_full_bound: bool,
    parent: u32,
    walker: u8,
    end: u8,
}

pub(super) struct Search<'a, 'b> {
    legs: Legs<'a>,
    bound: Bound<'a>,
    locks: &'a mut Locks<'b>,
    limit: u64,
    visits: Vec<Visit>,
    numbers: Map<State, u32>,
    /// Ranked by a lower bound on the whole route. The newest of equals is first, which dives for the goal.
    queue: RadixHeap<Offer>,
    /// Scratch: the legs of one walker.
    choices: Vec<(usize, u32)>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub(super) fn new(legs: Legs<'a>, locks: &'a mut Locks<'b>, limit: Option<u64>) -> Self {
        let (mut bound, state) =
            (Bound::new(&legs), State::start(legs.order.tracked, &legs.network.starts));
        let visits = vec![Visit { state, rest: bound.of_start(&state), cost: 0, parent: 0 }];
        let (numbers, queue, choices) = (Map::default(), RadixHeap::new(), Vec::new());
        Self {
            legs,
            bound,
            locks,
            limit: limit.unwrap_or(u64::MAX),
            visits,
            numbers,
            queue,
            choices,
        }
    }

    /// A best plan, unless none is within the limit.
    pub(super) fn run(&mut self, meter: &mut Meter) -> Result<Option<Plan>, OutOfBudget> {
        let mut due = Some(0);
        while let Some(number) = due {
            if self.visits[number].state.missing == 0 {
                return Ok(Some(self.plan(number)));
            }
            meter.spend(1, || self.bytes())?;
            if self.legs.is_slow() {
                meter.check(self.bytes())?;
            }
            self.expand(number);
            due = self.next_due(meter)?;
        }
        Ok(None)
    }

    /// The prizes that are worth a leg: the finish is not until the goal's other demands are met.
    fn wanted(&mut self, state: &State) -> Mask {
        let order = self.legs.order;
        if self.locks.opens(order.goal, !state.missing) {
            state.missing
        } else {
            state.missing & !order.finish
        }
    }

    fn expand(&mut self, number: usize) {
        let Visit { state, rest, cost, .. } = self.visits[number];
        let (network, wanted) = (self.legs.network, self.wanted(&state));
        for walker in 0..network.starts.len() {
            self.legs.list(
                state.site(walker),
                (!state.missing, wanted),
                self.locks,
                &mut self.choices,
            );
            for &(end, length) in &self.choices {
                let gains = network.landmarks[end].gives & wanted;
                let estimate = cost
                    + rest.total()
                    + self.bound.surcharge(&state, walker, (end, length), gains);
                let (cost, parent, walker, end) =
                    (cost + u64::from(length), number as u32, walker as u8, end as u8);
                self.queue.push(
                    estimate.max(cost),
                    Offer { cost, has_full_bound: false, parent, walker, end },
                );
            }
        }
    }

    /// The visit to expand next. The bound need not be consistent, so a cheaper way to a state reopens it.
    fn next_due(&mut self, meter: &mut Meter) -> Result<Option<usize>, OutOfBudget> {
        while let Some((rank, offer)) = self.queue.pop().filter(|&(rank, _)| rank <= self.limit) {
            let number = self.arrive(offer);
            if number.is_multiple_of(VISITS_BETWEEN_LOOKS) {
                meter.check(self.bytes())?;
            }
            let visit = &mut self.visits[number];
            if offer.cost > visit.cost || (offer.cost == visit.cost && !offer.has_full_bound) {
                continue;
            }
            (visit.cost, visit.parent) = (offer.cost, offer.parent);
            let estimate = offer.cost + visit.rest.total();
            if estimate <= rank {
                return Ok(Some(number));
            }
            self.queue.push(estimate, Offer { has_full_bound: true, ..offer });
        }
        Ok(None)
    }

    /// The visit that `offer` leads to.
    fn arrive(&mut self, Offer { parent, walker, end, .. }: Offer) -> usize {
        let (Visit { mut state, rest, .. }, order) =
            (self.visits[parent as usize], self.legs.order);
        state.missing &=
            !(self.legs.network.landmarks[usize::from(end)].gives & self.wanted(&state));
        state.sites[usize::from(walker)] = end;
        if state.missing & order.finish == 0 && self.locks.opens(order.goal, !state.missing) {
            state.missing = 0;
        }
        *self.numbers.entry(state).or_insert_with(|| {
            let rest = self.bound.after_leg(rest, walker.into(), &state);
            self.visits.push(Visit { state, rest, cost: u64::MAX, parent });
            self.visits.len() as u32 - 1
        }) as usize
    }

    fn bytes(&self) -> usize {
        let lists = size_of::<Visit>() * self.visits.capacity() + self.queue.bytes();
        self.legs.bytes() + self.bound.bytes() + 2 * self.numbers.allocation_size() + lists
    }

    fn plan(&self, last: usize) -> Plan {
        let earlier = |&number: &usize| (number != 0).then(|| self.visits[number].parent as usize);
        let numbers = std::iter::successors(Some(last), earlier);
        let mut states: Vec<State> = numbers.map(|number| self.visits[number].state).collect();
        states.reverse();
        Plan { cost: self.visits[last].cost, states }
    }
}
