//! The bound for walkers who share their prizes.
//!
//! Their routes form a tree once the walkers are merged into one root, so the cheapest such tree is a
//! bound. For the penalties, each walker has one leg and each prize has two, where the end of a
//! walker's route counts as a leg: so there are as many ends as walkers, at distinct places.

use super::penalties::tune;
use super::table::{PRIZES, Table};
use crate::bits::members;
use crate::search::landmarks::MAX_WALKERS;
use crate::search::landmarks::astar::State;
use crate::search::landmarks::network::Network;
use crate::search::landmarks::prizes::Mask;

const DECAY: f64 = 0.98;

pub(super) struct Shared {
    walkers: Vec<usize>,
    table: Table,
    /// One for each prize, then one for each walker at its start.
    penalties: Vec<i64>,
    /// By site, the prize whose penalty a walker takes over by standing there.
    heirs: Vec<Option<usize>>,
    /// The state last given to [`Self::allowance`], and the dearest leg on its tree's way to each prize.
    latest: Option<State>,
    dearest: [i64; PRIZES + MAX_WALKERS],
}

impl Shared {
    pub(super) fn new(
        walkers: Vec<usize>,
        start: &State,
        prizes: Mask,
        table: Table,
        network: &Network,
    ) -> Self {
        let heirs = network.landmarks[..network.sites]
            .iter()
            .map(|site| members(site.gives & prizes).next())
            .collect();
        let mut shared = Self {
            penalties: vec![0; table.width + MAX_WALKERS],
            walkers,
            table,
            heirs,
            latest: None,
            dearest: [0; PRIZES + MAX_WALKERS],
        };
        let typical_leg = shared.bound(start, prizes) / i64::from(prizes.count_ones().max(1));
        shared.penalties = tune(shared.penalties.len(), typical_leg, DECAY, |penalties, excess| {
            shared.relax(start, prizes, penalties, |place, legs| excess[place] += legs)
        });
        shared
    }

    pub(super) fn bound(&self, state: &State, missing: Mask) -> i64 {
        self.relax(state, missing, &self.penalties, |_, _| {})
    }

    /// What the bound has already counted for a leg of `walker` to `prize`: forced into the tree,
    /// that leg would replace the dearest one on the way from the root.
    #[inline]
    pub(super) fn allowance(
        &mut self,
        state: &State,
        walker: usize,
        missing: Mask,
        prize: usize,
    ) -> i64 {
        if self.latest != Some(*state) {
            let mut dearest = [i64::MIN; PRIZES + MAX_WALKERS];
            let note =
                |added: usize, from: usize, price: i64| dearest[added] = price.max(dearest[from]);
            self.tree(&self.team(state)[..self.walkers.len()], missing, &self.penalties, note);
            (self.latest, self.dearest) = (Some(*state), dearest);
        }
        self.dearest[prize] - self.penalties[prize] - self.penalties[self.place(state, walker)]
    }

    /// Whose penalty `walker` pays.
    fn place(&self, state: &State, walker: usize) -> usize {
        self.heirs[state.site(walker)].unwrap_or(self.table.width + walker)
    }

    /// The site and place of each walker.
    fn team(&self, state: &State) -> [(usize, usize); MAX_WALKERS] {
        let spot = |&walker: &usize| (state.site(walker), self.place(state, walker));
        std::array::from_fn(|number| self.walkers.get(number).map(spot).unwrap_or_default())
    }

    #[inline]
    fn tree(
        &self,
        team: &[(usize, usize)],
        missing: Mask,
        penalties: &[i64],
        join: impl FnMut(usize, usize, i64),
    ) -> i64 {
        let to_root = |prize| {
            let legs = team
                .iter()
                .map(|&(site, place)| (self.table.leg(site, prize) + penalties[place], place));
            legs.min_by_key(|leg| leg.0).unwrap_or_default()
        };
        self.table.tree(missing, penalties, to_root, join)
    }

    /// The bound under `penalties`. `count` hears of the legs at each place, less those of a route.
    #[inline]
    fn relax(
        &self,
        state: &State,
        missing: Mask,
        penalties: &[i64],
        mut count: impl FnMut(usize, i64),
    ) -> i64 {
        let team = &self.team(state)[..self.walkers.len()];
        let mut total = self.tree(team, missing, penalties, |one, other, _| {
            count(one, 1);
            count(other, 1);
        });
        // The lowest penalties so far, in order: that is where ends are cheapest.
        let mut ends = [(i64::MAX, 0); MAX_WALKERS];
        let ends = &mut ends[..team.len()];
        for (place, legs) in team
            .iter()
            .map(|&(_, place)| (place, 1))
            .chain(members(missing).map(|prize| (prize, 2)))
        {
            total -= legs * penalties[place];
            count(place, -legs);
            let mut end = (penalties[place], place);
            for lower in ends.iter_mut() {
                if end.0 < lower.0 {
                    std::mem::swap(lower, &mut end);
                }
            }
        }
        ends.iter().for_each(|&(_, place)| count(place, 1));
        total + ends.iter().map(|end| end.0).sum::<i64>()
    }
}
