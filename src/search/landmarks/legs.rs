//! The legs that a walker can take next.
//!
//! One shortest path is stored for each pair of sites, found with every door open. It serves while
//! its own doors are open. Otherwise a longer way round may exist, and the graph is searched again.

use super::dijkstra::{Dijkstra, Next};
use super::locks::Locks;
use super::network::{Graph, Network};
use super::order::Order;
use super::prizes::Mask;
use crate::graph::{Meter, OutOfBudget};

#[derive(Clone, Copy)]
struct Path {
    cost: u32,
    /// The prizes that are enough for its doors.
    keys: Mask,
    /// The prizes that it passes before its end.
    passes: Mask,
}

impl Path {
    const NONE: Self = Self { cost: u32::MAX, keys: 0, passes: 0 };
}

pub(super) struct Legs<'a> {
    pub(super) network: &'a Network,
    pub(super) order: &'a Order,
    /// The sites that give something, and where a leg may therefore end.
    pub(super) ends: Vec<usize>,
    /// For each site where a walker can rest, its path to each of `ends`.
    paths: Vec<Vec<Path>>,
    dijkstra: Dijkstra<'a>,
    /// Whether the graph is so large that each search of it should look at the clock.
    is_slow: bool,
}

impl<'a> Legs<'a> {
    pub(super) fn new(
        network: &'a Network,
        graph: &'a Graph,
        order: &'a Order,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        let ends: Vec<usize> = (0..network.sites).filter(|&site| network.landmarks[site].gives != 0).collect();
        let (mut dijkstra, mut paths) = (Dijkstra::new(graph), vec![Vec::new(); network.sites]);
        let mut found = vec![Path::NONE; graph.node_count()];
        for source in ends.iter().copied().chain(network.starts.iter().map(|&start| start.into())) {
            meter.check(network.bytes)?;
            found.fill(Path::NONE);
            dijkstra.run(source, |node, cost, parent| {
                let (landmark, before) = (network.landmark(node), found[parent]);
                let passed = if parent == source { 0 } else { network.landmark(parent).gives };
                found[node] = Path { cost, keys: before.keys | landmark.lock.enough, passes: before.passes | passed };
                if landmark.is_sealed { Next::Prune } else { Next::Continue }
            });
            paths[source] = ends.iter().map(|&end| found[end]).collect();
        }
        Ok(Self { network, order, ends, paths, dijkstra, is_slow: graph.edge_count() > 1 << 16 })
    }

    /// Each end that `site` is joined to, with a cost that no leg to it can beat.
    pub(super) fn distances(&self, site: usize) -> impl Iterator<Item = (usize, u32)> {
        let costs = self.paths[site].iter().map(|path| path.cost);
        self.ends.iter().copied().zip(costs).filter(|&(_, cost)| cost != Path::NONE.cost)
    }

    /// Lists, as end and cost, the legs from `site` to a prize among `wanted`. A leg that passes
    /// another such prize is left out, as the two legs that stop there cost no more.
    pub(super) fn list(
        &mut self,
        site: usize,
        (held, wanted): (Mask, Mask),
        locks: &mut Locks,
        legs: &mut Vec<(usize, u32)>,
    ) {
        legs.clear();
        for (&end, path) in self.ends.iter().zip(&self.paths[site]) {
            let is_due = self.network.landmarks[end].gives & wanted != 0 && self.order.before_site[end] & !held == 0;
            if !is_due || path.cost == Path::NONE.cost {
                continue;
            } else if path.keys & !held != 0 {
                return self.list_detours(site, (held, wanted), locks, legs);
            } else if path.passes & wanted == 0 {
                legs.push((end, path.cost));
            }
        }
    }

    fn list_detours(
        &mut self,
        site: usize,
        (held, wanted): (Mask, Mask),
        locks: &mut Locks,
        legs: &mut Vec<(usize, u32)>,
    ) {
        legs.clear();
        self.dijkstra.run(site, |node, cost, _| match self.network.landmark(node) {
            landmark if landmark.is_sealed || !locks.opens(landmark.lock, held) => Next::Prune,
            landmark if landmark.gives & wanted == 0 => Next::Continue,
            _ => {
                legs.push((node, cost));
                Next::Prune
            }
        });
    }

    pub(super) fn is_slow(&self) -> bool {
        self.is_slow
    }
}
