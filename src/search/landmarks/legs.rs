//! The legs that a walker can take next.
//!
//! One shortest path is stored for each pair of sites, found with every door open. It serves while
//! its own doors are open. Otherwise a longer way round may exist, and the graph is searched again.
//! Where that keeps happening, the ways round are stored too.

use super::dijkstra::{Dijkstra, Next};
use super::locks::Locks;
use super::network::{Graph, Landmark, Network};
use super::order::Order;
use super::prizes::Mask;
use crate::bits::members;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::Map;

/// A site is searched afresh this often before its ways round are worth keeping.
const SEARCHES_BEFORE_KEEPING: u32 = 8;
const MAX_PATHS_KEPT: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Path {
    cost: u32,
    /// What its doors need, and what is enough for them.
    needs: Mask,
    enough: Mask,
    /// The prizes that it passes before its end.
    passes: Mask,
}

impl Path {
    const NONE: Self = Self { cost: u32::MAX, needs: 0, enough: 0, passes: 0 };
}

pub(super) struct Legs<'a> {
    pub(super) network: &'a Network,
    pub(super) order: &'a Order,
    /// The sites that give something, and where a leg may therefore end.
    pub(super) ends: Vec<usize>,
    /// Rows, each with a shortest path from one site to each of `ends`.
    paths: Vec<Path>,
    /// Where the row with every door open begins, for each site where a walker can rest.
    direct: Vec<Option<usize>>,
    /// Where the row begins that goes from a site round all doors that need one of some prizes.
    round: Map<(usize, Mask), usize>,
    /// By site, how often it was searched afresh.
    searches: Vec<u32>,
    dijkstra: Dijkstra<'a>,
    /// Scratch: the path to each node.
    found: Vec<Path>,
}

impl<'a> Legs<'a> {
    pub(super) fn new(
        network: &'a Network,
        graph: &'a Graph,
        order: &'a Order,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        let ends: Vec<usize> =
            (0..network.sites).filter(|&site| network.landmarks[site].gives != 0).collect();
        let mut legs = Self {
            network,
            order,
            paths: Vec::with_capacity((ends.len() + network.starts.len()) * ends.len()),
            ends,
            direct: vec![None; network.sites],
            round: Map::default(),
            searches: vec![0; network.sites],
            dijkstra: Dijkstra::new(graph),
            found: vec![Path::NONE; graph.node_count()],
        };
        for site in 0..network.sites {
            if network.landmarks[site].gives != 0 || network.starts.contains(&(site as u8)) {
                meter.check(network.bytes)?;
                legs.direct[site] = Some(legs.add_row(site, 0));
            }
        }
        Ok(legs)
    }

    /// Each end that `site` is joined to, with a cost that no leg to it can beat.
    pub(super) fn distances(&self, site: usize) -> impl Iterator<Item = (usize, u32)> {
        let costs = self.direct[site]
            .map_or(&[][..], |row| &self.paths[row..])
            .iter()
            .map(|path| path.cost);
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
        for column in 0..self.ends.len() {
            let end = self.ends[column];
            if self.network.landmarks[end].gives & wanted == 0
                || self.order.before_site[end] & !held != 0
            {
                continue;
            }
            let Some(path) = self.stored_path(site, column, held) else {
                return self.search(site, (held, wanted), locks, legs);
            };
            if path.cost != Path::NONE.cost && path.passes & wanted == 0 {
                legs.push((end, path.cost));
            }
        }
    }

    /// Whether the graph is so large that each search of it should be followed by a look at the clock.
    pub(super) fn is_slow(&self) -> bool {
        self.found.len() > 1 << 12
    }

    pub(super) fn bytes(&self) -> usize {
        self.network.bytes
            + size_of::<Path>() * self.paths.capacity()
            + 2 * self.round.allocation_size()
    }

    /// Shuts only doors that are truly shut, until the shortest path is open: then it is a shortest
    /// open path. Few doors are shut by then, so other states will ask for the same rows.
    #[inline]
    fn stored_path(&mut self, site: usize, column: usize, held: Mask) -> Option<Path> {
        let (mut path, mut lacking) = (self.paths[self.direct[site]? + column], 0);
        while path.enough & !held != 0 {
            let prize = members(path.needs & !held).next()?;
            if self.searches[site] < SEARCHES_BEFORE_KEEPING {
                return None;
            }
            lacking |= 1 << prize;
            let row = match self.round.get(&(site, lacking)) {
                Some(&row) => row,
                None if self.paths.len() > MAX_PATHS_KEPT || self.is_slow() => return None,
                None => self.add_row(site, lacking),
            };
            path = self.paths[row + column];
        }
        Some(path)
    }

    #[inline(never)]
    fn add_row(&mut self, site: usize, lacking: Mask) -> usize {
        let (network, found, row) = (self.network, &mut self.found, self.paths.len());
        found[..network.sites].fill(Path::NONE);
        self.dijkstra.run(site, |node, cost, parent| {
            let (Landmark { lock, is_sealed, .. }, before) =
                (network.landmark(node), found[parent]);
            if is_sealed || lock.needs & lacking != 0 {
                return Next::Prune;
            }
            let passes =
                before.passes | if parent == site { 0 } else { network.landmark(parent).gives };
            found[node] = Path {
                cost,
                needs: before.needs | lock.needs,
                enough: before.enough | lock.enough,
                passes,
            };
            Next::Continue
        });
        self.paths.extend(self.ends.iter().map(|&end| found[end]));
        if lacking != 0 {
            self.round.insert((site, lacking), row);
        }
        row
    }

    /// [`Self::list`] by a search that asks each door.
    #[inline(never)]
    fn search(
        &mut self,
        site: usize,
        (held, wanted): (Mask, Mask),
        locks: &mut Locks,
        legs: &mut Vec<(usize, u32)>,
    ) {
        legs.clear();
        self.searches[site] = self.searches[site].saturating_add(1);
        self.dijkstra.run(site, |node, cost, _| match self.network.landmark(node) {
            landmark if landmark.is_sealed || !locks.opens(landmark.lock, held) => Next::Prune,
            landmark if landmark.gives & wanted == 0 => Next::Continue,
            _ => {
                legs.push((node, cost));
                Next::Prune
            }
        });
    }
}
