//! The legs that a walker can take next.
//!
//! A *row* holds one shortest path from a site to each site that has a prize. Every site has a row
//! that was found with all doors open, and a path of that row serves while its own doors are open.
//! Otherwise a longer way round may exist, and the graph is searched again. Where that keeps
//! happening, rows of *detours* are stored too, each found with the doors of some prizes shut.

use super::graph::CorridorGraph;
use super::locks::LockTester;
use super::network::Network;
use super::precedence::Precedence;
use super::prizes::PrizeSet;
use crate::bits::members;
use crate::budget::{Meter, OutOfBudget};
use crate::collections::{Dijkstra, Map};

/// A site is searched afresh this often before its detours are worth storing.
const SEARCHES_BEFORE_STORING: u32 = 8;
const MAX_STORED_PATHS: usize = 1 << 20;

/// A graph with more nodes takes so long to search that the clock is read after each search.
const LARGE_GRAPH: usize = 1 << 12;

#[derive(Clone, Copy)]
struct StoredPath {
    cost: u32,
    /// The unions of the same fields of its doors' locks.
    necessary: PrizeSet,
    sufficient: PrizeSet,
    /// The prizes that it passes between its ends.
    passes: PrizeSet,
}

impl StoredPath {
    const NONE: Self = Self { cost: u32::MAX, necessary: 0, sufficient: 0, passes: 0 };
}

pub(super) struct Legs<'a> {
    pub(super) network: &'a Network,
    pub(super) precedence: &'a Precedence,
    graph: &'a CorridorGraph,
    /// The sites that have a prize, and where a leg may therefore end. A row has a column for each.
    pub(super) ends: Vec<usize>,
    /// All rows, one after another. A row is known by the index at which it begins.
    paths: Vec<StoredPath>,
    /// By site, its row with every door open, if a walker can rest there.
    direct_rows: Vec<Option<usize>>,
    /// The row from a site that avoids every door for which one of some prizes is necessary.
    detour_rows: Map<(usize, PrizeSet), usize>,
    /// By site, how often it was searched afresh.
    search_counts: Vec<u32>,
    search: Dijkstra<u32>,
    /// By node, its path in the row that is being made.
    scratch: Vec<StoredPath>,
}

impl<'a> Legs<'a> {
    /// The first nodes of `graph` are the landmarks of `network`.
    pub(super) fn new(
        network: &'a Network,
        graph: &'a CorridorGraph,
        precedence: &'a Precedence,
        meter: &mut Meter,
    ) -> Result<Self, OutOfBudget> {
        let has_prize = |site: usize| network.landmarks[site].prizes != 0;
        let ends: Vec<usize> = (0..network.site_count).filter(|&site| has_prize(site)).collect();
        let mut legs = Self {
            network,
            precedence,
            graph,
            paths: Vec::with_capacity((ends.len() + network.starts.len()) * ends.len()),
            ends,
            direct_rows: vec![None; network.site_count],
            detour_rows: Map::default(),
            search_counts: vec![0; network.site_count],
            search: Dijkstra::new(graph.node_count()),
            scratch: vec![StoredPath::NONE; graph.node_count()],
        };
        for site in 0..network.site_count {
            if has_prize(site) || network.is_start(site) {
                meter.check(network.bytes)?;
                legs.direct_rows[site] = Some(legs.add_row(site, 0));
            }
        }
        Ok(legs)
    }

    /// Each end that `site` is joined to, with a cost that no leg to it can beat.
    pub(super) fn distances(&self, site: usize) -> impl Iterator<Item = (usize, u32)> {
        let row = self.direct_rows[site].map_or(&[][..], |row| &self.paths[row..]);
        let costs = row.iter().map(|path| path.cost);
        self.ends.iter().copied().zip(costs).filter(|&(_, cost)| cost != StoredPath::NONE.cost)
    }

    /// Fills `legs` with the end and cost of each leg from `site` to a prize among `wanted`. A leg
    /// that passes another such prize is left out, as the two legs that stop there cost no more.
    pub(super) fn list(
        &mut self,
        site: usize,
        held: PrizeSet,
        wanted: PrizeSet,
        tester: &mut LockTester,
        legs: &mut Vec<(usize, u32)>,
    ) {
        legs.clear();
        for column in 0..self.ends.len() {
            let end = self.ends[column];
            if self.network.landmarks[end].prizes & wanted == 0
                || self.precedence.before_site[end] & !held != 0
            {
                continue;
            }
            let Some(path) = self.stored_path(site, column, held) else {
                return self.list_by_search(site, held, wanted, tester, legs);
            };
            if path.cost != StoredPath::NONE.cost && path.passes & wanted == 0 {
                legs.push((end, path.cost));
            }
        }
    }

    pub(super) fn is_graph_large(&self) -> bool {
        self.graph.node_count() > LARGE_GRAPH
    }

    pub(super) fn bytes(&self) -> usize {
        self.network.bytes
            + size_of::<StoredPath>() * self.paths.capacity()
            + 2 * self.detour_rows.allocation_size()
    }

    /// A shortest path that is open with `held`, or `None` if the rows cannot tell.
    ///
    /// It shuts the doors of one missing prize after another, until the shortest path is open. Only
    /// doors that are truly shut were avoided, so no open path is shorter. Few doors are shut by
    /// then, so other states will ask for the same rows.
    #[inline]
    fn stored_path(&mut self, site: usize, column: usize, held: PrizeSet) -> Option<StoredPath> {
        let mut path = self.paths[self.direct_rows[site]? + column];
        let mut lacking = 0;
        while path.sufficient & !held != 0 {
            let prize = members(path.necessary & !held).next()?;
            if self.search_counts[site] < SEARCHES_BEFORE_STORING {
                return None;
            }
            lacking |= 1 << prize;
            let row = match self.detour_rows.get(&(site, lacking)) {
                Some(&row) => row,
                None if self.paths.len() > MAX_STORED_PATHS || self.is_graph_large() => {
                    return None;
                }
                None => self.add_row(site, lacking),
            };
            path = self.paths[row + column];
        }
        Some(path)
    }

    /// Stores the row from `site` that avoids every door for which one of `lacking` is necessary.
    #[inline(never)]
    fn add_row(&mut self, site: usize, lacking: PrizeSet) -> usize {
        let network = self.network;
        self.scratch[..network.site_count].fill(StoredPath::NONE);
        self.search.restart_from(site, 0);
        while let Some((node, cost)) = self.search.settle_next() {
            let landmark = network.landmark(node);
            if landmark.is_unreachable || landmark.lock.necessary & lacking != 0 {
                continue;
            }
            let parent = self.search.parent(node);
            let before = self.scratch[parent];
            let passed = if parent == site { 0 } else { network.landmark(parent).prizes };
            self.scratch[node] = StoredPath {
                cost,
                necessary: before.necessary | landmark.lock.necessary,
                sufficient: before.sufficient | landmark.lock.sufficient,
                passes: before.passes | passed,
            };
            self.graph.relax_edges(&mut self.search, node, cost);
        }
        let row = self.paths.len();
        self.paths.extend(self.ends.iter().map(|&end| self.scratch[end]));
        if lacking != 0 {
            self.detour_rows.insert((site, lacking), row);
        }
        row
    }

    /// [`Self::list`], by a search that asks each door.
    #[inline(never)]
    fn list_by_search(
        &mut self,
        site: usize,
        held: PrizeSet,
        wanted: PrizeSet,
        tester: &mut LockTester,
        legs: &mut Vec<(usize, u32)>,
    ) {
        legs.clear();
        self.search_counts[site] = self.search_counts[site].saturating_add(1);
        self.search.restart_from(site, 0);
        while let Some((node, cost)) = self.search.settle_next() {
            let landmark = self.network.landmark(node);
            if !landmark.admits(held, tester) {
                continue;
            }
            if landmark.prizes & wanted == 0 {
                self.graph.relax_edges(&mut self.search, node, cost);
            } else {
                legs.push((node, cost));
            }
        }
    }
}
