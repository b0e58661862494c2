//! Bridges, which are the edges that no route can go round.
//!
//! A *territory* is the part of the network that a walker can reach with every door open. A *cut*
//! is all the bridges of a territory that have the same sites beyond them, as seen from its first
//! walker's start. Tarjan's depth-first search finds them in linear time. It lists the sites in the
//! order in which it meets them, so the sites beyond a bridge are one run of that list.

use std::cmp::Reverse;
use std::ops::Range;

use super::super::network::Network;
use super::super::prizes::PrizeSet;
use super::table::SCALE;
use crate::bits::members;

/// Only the dearest cuts are kept. The others stay part of the distances.
pub(super) const MAX_CUTS: usize = 64;

#[derive(Default)]
pub(super) struct Territory {
    pub(super) prizes: PrizeSet,
    /// Its sites that have a prize, in depth-first order.
    sites: Vec<usize>,
    /// Each cut, as the run of `sites` beyond it and the scaled cost of crossing it.
    cuts: Vec<(Range<usize>, i64)>,
}

/// The territories of the walkers, and for each walker the index of its own.
pub(super) fn territories(network: &Network) -> (Vec<Territory>, Vec<usize>) {
    let mut search = BridgeSearch { network, times: vec![0; network.graph.node_count()], clock: 0 };
    let mut territories = Vec::new();
    let mut of_walker = Vec::new();
    // By territory, the time of its last node. One territory is searched after another.
    let mut last_times = Vec::new();
    for &start in &network.starts {
        let start = usize::from(start);
        if search.times[start] == 0 {
            territories.push(search.explore(start));
            last_times.push(search.clock);
        }
        of_walker.push(last_times.partition_point(|&last| last < search.times[start]));
    }
    (territories, of_walker)
}

struct BridgeSearch<'a> {
    network: &'a Network,
    /// By node, when it was discovered, counting from 1. It is 0 until then.
    times: Vec<u32>,
    clock: u32,
}

/// A node on the stack of the depth-first search.
struct SearchFrame<E> {
    node: usize,
    /// The edges that are still to be followed.
    edges: E,
    /// The earliest time of a node that its subtree has an edge to, which is Tarjan's low-link.
    low_link: u32,
    /// How many sites were listed before it.
    sites_before: usize,
    /// The cost of the edge from its parent, in the cheaper direction.
    cost: u32,
}

impl BridgeSearch<'_> {
    fn explore(&mut self, start: usize) -> Territory {
        let network = self.network;
        let mut territory = Territory::default();
        let mut stack = Vec::new();
        let mut discovered = Some((start, 0));
        loop {
            if let Some((node, cost)) = discovered.take() {
                self.clock += 1;
                self.times[node] = self.clock;
                let edges = network.graph.edges(node);
                let sites_before = territory.sites.len();
                stack.push(SearchFrame { node, edges, low_link: self.clock, sites_before, cost });
                let prizes = network.landmark(node).prizes;
                if prizes != 0 {
                    territory.prizes |= prizes;
                    territory.sites.push(node);
                }
            }
            let (frame, ancestors) = stack.split_last_mut().expect("the root is never popped");
            let parent = ancestors.last_mut();
            if let Some((target, corridor)) = frame.edges.next() {
                if parent.is_some_and(|parent| parent.node == target) {
                    frame.cost = frame.cost.min(corridor.cost);
                } else if self.times[target] != 0 {
                    frame.low_link = frame.low_link.min(self.times[target]);
                } else if !network.landmark(target).is_unreachable {
                    discovered = Some((target, corridor.cost));
                }
                continue;
            }
            let Some(parent) = parent else { return territory };
            parent.low_link = parent.low_link.min(frame.low_link);
            // The edge from the parent is a bridge if nothing below it leads back past it.
            if frame.low_link == self.times[frame.node] {
                territory.add_bridge(frame.sites_before, SCALE * i64::from(frame.cost));
            }
            stack.pop();
        }
    }
}

impl Territory {
    /// Adds a bridge that has all the sites from index `first` on beyond it.
    fn add_bridge(&mut self, first: usize, cost: i64) {
        let beyond = first..self.sites.len();
        match self.cuts.last_mut() {
            _ if beyond.is_empty() => {}
            Some((sites, total)) if *sites == beyond => *total += cost,
            _ => self.cuts.push((beyond, cost)),
        }
    }

    /// The cuts that have some of `prizes` beyond them, and none of them on both sides.
    pub(super) fn cuts(&self, network: &Network, prizes: PrizeSet) -> Cuts {
        let prizes_at = |sites: &[usize]| {
            sites.iter().fold(0, |all, &site| all | network.landmarks[site].prizes) & prizes
        };
        let is_useful = |run: &Range<usize>| {
            let beyond = prizes_at(&self.sites[run.clone()]);
            let before = prizes_at(&self.sites[..run.start]) | prizes_at(&self.sites[run.end..]);
            beyond != 0 && beyond & before == 0
        };
        let mut useful: Vec<_> = self.cuts.iter().filter(|(run, _)| is_useful(run)).collect();
        if useful.len() > MAX_CUTS {
            useful.sort_by_key(|(_, cost)| Reverse(*cost));
        }
        let mut cuts = Cuts { costs: [0; MAX_CUTS], beyond: vec![0; network.site_count] };
        for (cut, (run, cost)) in useful.into_iter().take(MAX_CUTS).enumerate() {
            cuts.costs[cut] = *cost;
            for &site in &self.sites[run.clone()] {
                cuts.beyond[site] |= 1 << cut;
            }
        }
        cuts
    }
}

/// The cuts that a bound counts, numbered from 0.
pub(super) struct Cuts {
    /// By cut, the scaled cost of crossing it. The entries past the last cut are 0.
    pub(super) costs: [i64; MAX_CUTS],
    /// By site, a bit for each cut that it lies beyond.
    pub(super) beyond: Vec<u64>,
}

impl Cuts {
    /// The scaled cost of the cuts that lie between two sites.
    pub(super) fn cost_between(&self, site: usize, other: usize) -> i64 {
        members(self.beyond[site] ^ self.beyond[other]).map(|cut| self.costs[cut]).sum()
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::super::super::graph::{Corridor, GraphBuilder};
    use super::super::super::network::Landmark;
    use super::*;

    /// A network of sites, each but the starts with a prize of its own, and edges that go both
    /// ways.
    fn network(site_count: usize, starts: &[u8], edges: &[(usize, usize, u32)]) -> Network {
        let mut builder = GraphBuilder::with_capacity(0);
        let mut landmarks = Vec::new();
        for site in 0..site_count {
            let incident = edges.iter().filter(|&&(one, other, _)| one == site || other == site);
            let outward = |&(one, other, cost): &(usize, usize, u32)| {
                (one + other - site, Corridor { cost, direction: 0 })
            };
            builder.add(site, incident.map(outward));
            let prizes = if starts.contains(&(site as u8)) { 0 } else { 1 << site };
            landmarks.push(Landmark { prizes, ..Landmark::default() });
        }
        let graph = Rc::new(builder.finish(site_count));
        Network { graph, cells: Vec::new(), landmarks, site_count, starts: starts.into(), bytes: 0 }
    }

    fn are_joined(from: usize, to: usize, edges: &[(usize, usize, u32)]) -> bool {
        let mut reached = 1u64 << from;
        for &(one, other, _) in edges.iter().cycle().take(edges.len() * edges.len()) {
            if reached & (1 << one | 1 << other) != 0 {
                reached |= 1 << one | 1 << other;
            }
        }
        reached >> to & 1 == 1
    }

    #[test]
    fn the_cuts_between_two_sites_are_the_edges_whose_removal_parts_them() {
        const SITES: usize = 9;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            // A random tree, and a few more edges that make cycles.
            let mut pairs: Vec<_> = (1..SITES).map(|site| (random.usize(..site), site)).collect();
            for _ in 0..random.usize(..4) {
                let site = random.usize(1..SITES);
                pairs.push((random.usize(..site), site));
            }
            pairs.sort_unstable();
            pairs.dedup();
            let edges: Vec<_> = pairs.iter().map(|&(a, b)| (a, b, random.u32(1..9))).collect();
            let network = network(SITES, &[0], &edges);
            let cuts = territories(&network).0[0].cuts(&network, PrizeSet::MAX);
            let from = random.usize(..SITES);
            for to in 0..SITES {
                let mut expected = 0;
                for removed in 0..edges.len() {
                    let mut others = edges.clone();
                    let (_, _, cost) = others.remove(removed);
                    expected += if are_joined(from, to, &others) { 0 } else { i64::from(cost) };
                }
                assert_eq!(cuts.cost_between(from, to), SCALE * expected, "{edges:?}");
            }
        }
    }

    #[test]
    fn walkers_who_can_meet_share_a_territory() {
        let network = network(5, &[0, 1, 2], &[(0, 3, 1), (3, 2, 1), (1, 4, 1)]);
        let (territories, of_walker) = territories(&network);
        assert_eq!(of_walker, [0, 1, 0]);
        assert_eq!([territories[0].prizes, territories[1].prizes], [1 << 3, 1 << 4]);
    }
}
