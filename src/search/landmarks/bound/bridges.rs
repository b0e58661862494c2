//! Bridges, the edges that no route can go round, and how often a route must cross them.

use std::cmp::Reverse;
use std::ops::Range;

use super::table::{PRIZES, SCALE};
use crate::bits::members;
use crate::search::landmarks::legs::Legs;
use crate::search::landmarks::network::{Network, edges};
use crate::search::landmarks::prizes::Mask;

/// Only the dearest cuts are kept. The others stay part of the distances.
const MAX_CUTS: usize = 64;

/// What one walker can reach.
#[derive(Default)]
pub(super) struct Territory {
    pub(super) prizes: Mask,
    /// Its sites that give something, in depth-first order.
    sites: Vec<usize>,
    /// For each run of `sites` that bridges cut off from the start, what crossing them all costs.
    bridges: Vec<(Range<usize>, i64)>,
}

pub(super) struct Territories {
    pub(super) all: Vec<Territory>,
    /// Indices of `all`.
    pub(super) of_walker: Vec<usize>,
}

impl Territories {
    pub(super) fn new(network: &Network) -> Self {
        let (mut territories, mut clock) = (Self { all: Vec::new(), of_walker: Vec::new() }, 0);
        let (mut times, mut last_times) = (vec![0; network.graph.node_count()], Vec::new());
        for &start in &network.starts {
            if times[usize::from(start)] == 0 {
                territories.all.push(Territory::explore(
                    network,
                    start.into(),
                    &mut times,
                    &mut clock,
                ));
                last_times.push(clock);
            }
            territories
                .of_walker
                .push(last_times.partition_point(|&last| last < times[usize::from(start)]));
        }
        territories
    }
}

impl Territory {
    /// Tarjan's search: an edge is a bridge if nothing beyond it leads back to an earlier time.
    fn explore(network: &Network, start: usize, times: &mut [u32], clock: &mut u32) -> Self {
        struct Frame<E> {
            node: usize,
            edges: E,
            earliest: u32,
            sites_before: usize,
            /// The cheaper direction of the edge from its parent.
            cost: u32,
        }
        let (mut territory, mut stack, mut entering) =
            (Self::default(), Vec::new(), Some((start, 0)));
        loop {
            if let Some((node, cost)) = entering.take() {
                *clock += 1;
                times[node] = *clock;
                let (edges, gives) = (edges(&network.graph, node), network.landmark(node).gives);
                stack.push(Frame {
                    node,
                    edges,
                    earliest: *clock,
                    sites_before: territory.sites.len(),
                    cost,
                });
                territory.prizes |= gives;
                territory.sites.extend((gives != 0).then_some(node));
            }
            let Some((frame, above)) = stack.split_last_mut() else { return territory };
            match (frame.edges.next(), above.last_mut()) {
                (Some((next, back)), Some(parent)) if next == parent.node => {
                    frame.cost = frame.cost.min(back.cost)
                }
                (Some((next, _)), _) if times[next] != 0 => {
                    frame.earliest = frame.earliest.min(times[next])
                }
                (Some((next, _)), _) if network.landmark(next).is_sealed => {}
                (Some((next, corridor)), _) => entering = Some((next, corridor.cost)),
                (None, Some(parent)) => {
                    parent.earliest = parent.earliest.min(frame.earliest);
                    if frame.earliest == times[frame.node] {
                        territory.add_bridge(
                            frame.sites_before..territory.sites.len(),
                            SCALE * i64::from(frame.cost),
                        );
                    }
                    stack.pop();
                }
                (None, None) => return territory,
            }
        }
    }

    fn add_bridge(&mut self, beyond: Range<usize>, cost: i64) {
        match self.bridges.last_mut() {
            _ if beyond.is_empty() => {}
            Some((sites, total)) if *sites == beyond => *total += cost,
            _ => self.bridges.push((beyond, cost)),
        }
    }

    /// The cuts that have some of `prizes` beyond them, and no prize with copies on both sides.
    pub(super) fn cuts(&self, network: &Network, prizes: Mask) -> Cuts {
        let on = |sites: &[usize]| {
            sites.iter().fold(0, |all, &site| all | network.landmarks[site].gives) & prizes
        };
        let is_useful = |(run, _): &&(Range<usize>, i64)| {
            let beyond = on(&self.sites[run.clone()]);
            beyond != 0 && beyond & (on(&self.sites[..run.start]) | on(&self.sites[run.end..])) == 0
        };
        let mut bridges: Vec<_> = self.bridges.iter().filter(is_useful).collect();
        if bridges.len() > MAX_CUTS {
            bridges.sort_by_key(|(_, cost)| Reverse(*cost));
        }
        let mut cuts = Cuts { costs: [0; MAX_CUTS], beyond: vec![0; network.sites] };
        for (cut, (run, cost)) in bridges.into_iter().take(MAX_CUTS).enumerate() {
            cuts.costs[cut] = *cost;
            self.sites[run.clone()].iter().for_each(|&site| cuts.beyond[site] |= 1 << cut);
        }
        cuts
    }
}

/// A cut is all the bridges that have the same sites beyond them.
pub(super) struct Cuts {
    costs: [i64; MAX_CUTS],
    /// By site, the cuts that it lies beyond.
    beyond: Vec<u64>,
}

impl Cuts {
    pub(super) fn cost_between(&self, site: usize, other: usize) -> i64 {
        members(self.beyond[site] ^ self.beyond[other]).map(|cut| self.costs[cut]).sum()
    }
}

/// A number for each cut.
type Counts = [u8; MAX_CUTS];

fn sides(beyond: u64) -> Counts {
    let mut sides = [0; MAX_CUTS];
    members(beyond).for_each(|cut| sides[cut] = 1);
    sides
}

/// A prize, as [`Crossings`] sees it.
struct Stop {
    prize: usize,
    beyond: u64,
    sides: Counts,
    /// The prizes that must come before it, with none that must come between.
    just_before: Mask,
}

pub(super) struct Crossings {
    pub(super) cuts: Cuts,
    /// Each after those that must come before it.
    stops: Vec<Stop>,
    stop_of: [u8; PRIZES],
    /// Scratch: by stop, the fewest crossings of each cut on arriving there.
    on_arrival: Vec<Counts>,
}

impl Crossings {
    pub(super) fn new(cuts: Cuts, legs: &Legs, prizes: Mask) -> Self {
        let (order, mut stops, mut stop_of) = (legs.order, Vec::new(), [0; PRIZES]);
        for &prize in order.sequence.iter().filter(|&prize| prizes >> prize & 1 == 1) {
            let copy = legs
                .ends
                .iter()
                .find(|&&site| legs.network.landmarks[site].gives >> prize & 1 == 1);
            let (beyond, before) =
                (copy.map_or(0, |&site| cuts.beyond[site]), order.before_prize[prize] & prizes);
            let just_before =
                members(before).fold(before, |rest, other| rest & !order.before_prize[other]);
            stop_of[prize] = stops.len() as u8;
            stops.push(Stop { prize, beyond, sides: sides(beyond), just_before });
        }
        Self { cuts, on_arrival: vec![[0; MAX_CUTS]; stops.len()], stops, stop_of }
    }

    pub(super) fn just_before(&self, prize: usize) -> Mask {
        self.stops[usize::from(self.stop_of[prize])].just_before
    }

    /// Shows `each` the prizes that can be the last of `missing`, with the least that a route from
    /// `site` that ends there spends on bridges.
    ///
    /// A chain of prizes that must come in order crosses a cut each time it changes sides. The worst
    /// chain gives a count for each cut, which rises by one if it ends on the wrong side.
    #[inline]
    pub(super) fn by_last_prize(
        &mut self,
        site: usize,
        missing: Mask,
        mut each: impl FnMut(usize, i64),
    ) {
        let (here, mut most, mut not_last) = (sides(self.cuts.beyond[site]), [0; MAX_CUTS], 0);
        for (number, stop) in
            self.stops.iter().enumerate().filter(|(_, stop)| missing >> stop.prize & 1 == 1)
        {
            let mut counts: Counts = std::array::from_fn(|cut| here[cut] ^ stop.sides[cut]);
            for earlier in
                members(stop.just_before & missing).map(|prize| usize::from(self.stop_of[prize]))
            {
                let (so_far, sides) = (&self.on_arrival[earlier], &self.stops[earlier].sides);
                counts = std::array::from_fn(|cut| {
                    counts[cut].max(so_far[cut].wrapping_add(sides[cut] ^ stop.sides[cut]))
                });
            }
            most = std::array::from_fn(|cut| most[cut].max(counts[cut]));
            self.on_arrival[number] = counts;
            not_last |= stop.just_before;
        }
        // The cost of ending at the start, and what ending beyond each cut adds to that.
        let (mut home, mut extra) = (0, [0; MAX_CUTS]);
        for (cut, &cost) in self.cuts.costs.iter().enumerate().take_while(|&(_, &cost)| cost > 0) {
            let ends_beyond = i64::from((most[cut] ^ here[cut]) & 1);
            home += cost * (i64::from(most[cut]) + ends_beyond);
            extra[cut] = cost * (1 - 2 * ends_beyond);
        }
        for prize in members(missing & !not_last) {
            let beyond = self.stops[usize::from(self.stop_of[prize])].beyond;
            each(prize, home + members(beyond).map(|cut| extra[cut]).sum::<i64>());
        }
    }
}
