//! The bound for walkers who share their prizes.
//!
//! Their routes form a tree once the walkers are merged into one root, so the cheapest such tree is
//! a bound. For the penalties, each walker has one leg and each prize has two, where the end of a
//! walker's route counts as a leg. So there are as many ends as walkers, at distinct vertices.
//!
//! A *vertex* is whatever has a penalty: each prize is one, and after them each walker's start. A
//! walker who rests on a prize has that prize's vertex.

use super::super::legs::Legs;
use super::super::prizes::{MAX_PRIZES, PrizeSet};
use super::super::state::{MAX_WALKERS, RestState};
use super::penalties::tune;
use super::table::LegTable;
use crate::bits::members;

/// How fast the tuning of the penalties slows down.
const DECAY: f64 = 0.98;

const MAX_VERTICES: usize = MAX_PRIZES + MAX_WALKERS;

/// Where a walker rests.
#[derive(Clone, Copy, Default)]
struct Root {
    site: usize,
    vertex: usize,
}

pub(super) struct SharedBound {
    walkers: Vec<usize>,
    table: LegTable,
    /// By vertex.
    penalties: Vec<i64>,
    /// By site, the vertex of a prize there.
    site_vertices: Vec<Option<usize>>,
    /// The state that was last given to [`Self::counted_for_leg`], and for each prize the dearest
    /// leg on the path to it in that state's tree.
    cached_state: Option<RestState>,
    dearest_legs: [i64; MAX_VERTICES],
}

impl SharedBound {
    pub(super) fn new(
        legs: &Legs,
        walkers: Vec<usize>,
        start: &RestState,
        prizes: PrizeSet,
    ) -> Self {
        let table = LegTable::new(legs, prizes, |_, _| 0);
        let vertex_count = table.width + MAX_WALKERS;
        let sites = &legs.network.landmarks[..legs.network.site_count];
        let mut shared = Self {
            walkers,
            table,
            penalties: vec![0; vertex_count],
            site_vertices: sites.iter().map(|site| members(site.prizes & prizes).next()).collect(),
            cached_state: None,
            dearest_legs: [0; MAX_VERTICES],
        };
        let typical_leg = shared.bound(start, prizes) / i64::from(prizes.count_ones().max(1));
        shared.penalties = tune(vertex_count, typical_leg, DECAY, |penalties, excess| {
            shared.bound_under(start, prizes, penalties, |vertex, legs| excess[vertex] += legs)
        });
        shared
    }

    pub(super) fn bound(&self, state: &RestState, missing: PrizeSet) -> i64 {
        self.bound_under(state, missing, &self.penalties, |_, _| {})
    }

    /// What the bound has already counted for a leg of `walker` to `prize`. If that leg were forced
    /// into the tree, it would replace the dearest one on the path from the root.
    #[inline]
    pub(super) fn counted_for_leg(
        &mut self,
        state: &RestState,
        walker: usize,
        missing: PrizeSet,
        prize: usize,
    ) -> i64 {
        if self.cached_state != Some(*state) {
            let mut dearest = [i64::MIN; MAX_VERTICES];
            let roots = &self.roots(state)[..self.walkers.len()];
            self.tree(roots, missing, &self.penalties, |child, parent, price| {
                dearest[child] = price.max(dearest[parent]);
            });
            self.cached_state = Some(*state);
            self.dearest_legs = dearest;
        }
        let penalties = self.penalties[prize] + self.penalties[self.root(state, walker).vertex];
        self.dearest_legs[prize] - penalties
    }

    fn root(&self, state: &RestState, walker: usize) -> Root {
        let site = state.site(walker);
        Root { site, vertex: self.site_vertices[site].unwrap_or(self.table.width + walker) }
    }

    /// The root of each walker of the team, followed by unused entries.
    fn roots(&self, state: &RestState) -> [Root; MAX_WALKERS] {
        let mut roots = [Root::default(); MAX_WALKERS];
        for (root, &walker) in roots.iter_mut().zip(&self.walkers) {
            *root = self.root(state, walker);
        }
        roots
    }

    /// [`LegTable::spanning_tree`], with all of `roots` merged into one.
    #[inline]
    fn tree(
        &self,
        roots: &[Root],
        missing: PrizeSet,
        penalties: &[i64],
        on_leg: impl FnMut(usize, usize, i64),
    ) -> i64 {
        let leg_from_root = |prize| {
            let leg = |root: &Root| {
                (self.table.site_to_prize(root.site, prize) + penalties[root.vertex], root.vertex)
            };
            roots.iter().map(leg).min_by_key(|&(price, _)| price).unwrap_or_default()
        };
        self.table.spanning_tree(missing, penalties, leg_from_root, on_leg)
    }

    /// The bound under `penalties`. The numbers that `add_excess` is given for a vertex add up to
    /// its legs in the tree, less those that it has on a route.
    #[inline]
    fn bound_under(
        &self,
        state: &RestState,
        missing: PrizeSet,
        penalties: &[i64],
        mut add_excess: impl FnMut(usize, i64),
    ) -> i64 {
        let roots = &self.roots(state)[..self.walkers.len()];
        let mut total = self.tree(roots, missing, penalties, |child, parent, _| {
            add_excess(child, 1);
            add_excess(parent, 1);
        });
        // The routes end most cheaply at the lowest penalties, which an insertion sort keeps here.
        let mut ends = [(i64::MAX, 0); MAX_WALKERS];
        let ends = &mut ends[..roots.len()];
        let walker_legs = roots.iter().map(|root| (root.vertex, 1));
        let prize_legs = members(missing).map(|prize| (prize, 2));
        for (vertex, legs) in walker_legs.chain(prize_legs) {
            total -= legs * penalties[vertex];
            add_excess(vertex, -legs);
            let mut candidate = (penalties[vertex], vertex);
            for end in ends.iter_mut() {
                if candidate.0 < end.0 {
                    std::mem::swap(end, &mut candidate);
                }
            }
        }
        for &(penalty, vertex) in ends.iter() {
            total += penalty;
            add_excess(vertex, 1);
        }
        total
    }
}
