//! A* over the walkers' sites and the prizes still missing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MOST_WALKERS;
use super::bound::Bound;
use super::legs::Legs;
use super::locks::Locks;
use super::prizes::Mask;
use crate::graph::{Map, Meter, OutOfBudget};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// Empty once the game is won.
    pub(super) missing: Mask,
    pub(super) sites: [u8; MOST_WALKERS],
}

impl State {
    pub(super) fn start(missing: Mask, starts: &[u8]) -> Self {
        Self { missing, sites: std::array::from_fn(|walker| starts.get(walker).copied().unwrap_or(0)) }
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
struct Visit {
    state: State,
    cost: u64,
    rest: u64,
    parent: u32,
}

struct Frontier {
    limit: u64,
    visits: Vec<Visit>,
    numbers: Map<State, u32>,
    /// The lowest estimate of the whole route first; of equals, the one that has come furthest.
    queue: BinaryHeap<(Reverse<u64>, u64, u32)>,
}

impl Frontier {
    /// The bound need not be consistent, so a cheaper way to a state reopens it.
    fn offer(&mut self, state: State, cost: u64, parent: u32, rest: impl FnOnce() -> u64) {
        let number = *self.numbers.entry(state).or_insert_with(|| {
            self.visits.push(Visit { state, cost: u64::MAX, rest: rest(), parent });
            self.visits.len() as u32 - 1
        });
        let visit = &mut self.visits[number as usize];
        if cost < visit.cost && cost + visit.rest <= self.limit {
            (visit.cost, visit.parent) = (cost, parent);
            self.queue.push((Reverse(cost + visit.rest), cost, number));
        }
    }

    fn bytes(&self) -> usize {
        2 * self.numbers.allocation_size() + size_of::<Visit>() * self.visits.capacity() + 24 * self.queue.capacity()
    }

    fn plan(&self, last: u32) -> Plan {
        let earlier = |&number: &u32| (number != 0).then(|| self.visits[number as usize].parent);
        let numbers = std::iter::successors(Some(last), earlier);
        let mut states: Vec<State> = numbers.map(|number| self.visits[number as usize].state).collect();
        states.reverse();
        Plan { cost: self.visits[last as usize].cost, states }
    }
}

/// A best plan, unless none is within `limit`.
pub(super) fn search(
    limit: Option<u64>,
    legs: &mut Legs,
    bound: &mut Bound,
    locks: &mut Locks,
    meter: &mut Meter,
) -> Result<Option<Plan>, OutOfBudget> {
    let (network, order, mut choices) = (legs.network, legs.order, Vec::new());
    let limit = limit.unwrap_or(u64::MAX);
    let mut frontier = Frontier { limit, visits: Vec::new(), numbers: Map::default(), queue: BinaryHeap::new() };
    let start = State::start(order.tracked, &network.starts);
    frontier.offer(start, 0, 0, || bound.of_all(&start));
    while let Some((_, cost, number)) = frontier.queue.pop() {
        let Visit { state, cost: best, rest, .. } = frontier.visits[number as usize];
        if cost > best {
            continue;
        } else if state.missing == 0 {
            return Ok(Some(frontier.plan(number)));
        }
        meter.spend(1, || network.bytes + frontier.bytes() + bound.bytes())?;
        if legs.is_slow() {
            meter.check(network.bytes + frontier.bytes())?;
        }
        let held = !state.missing;
        let wanted = if locks.opens(order.goal, held) { state.missing } else { state.missing & !order.finish };
        for walker in 0..network.starts.len() {
            legs.list(state.site(walker), (held, wanted), locks, &mut choices);
            let mut others = None;
            for &(end, length) in &choices {
                let mut next = State { missing: state.missing & !(network.landmarks[end].gives & wanted), ..state };
                next.sites[walker] = end as u8;
                if next.missing & order.finish == 0 && locks.opens(order.goal, !next.missing) {
                    next.missing = 0;
                }
                frontier.offer(next, cost + u64::from(length), number, || match next.missing {
                    0 => 0,
                    _ => *others.get_or_insert_with(|| bound.of_others(walker, &state, rest)) + bound.of(walker, &next),
                });
            }
        }
    }
    Ok(None)
}
