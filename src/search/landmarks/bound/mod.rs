//! A lower bound on the cost of taking the required prizes that are still missing.
//!
//! Walkers who can reach the same prizes are a *team*. Teams take different prizes, so their bounds
//! add up. The files below work in units of `1 / SCALE` of a move, and this one rounds to moves.

mod bridges;
mod crossings;
mod penalties;
mod shared;
mod solo;
mod table;

use shared::SharedBound;
use solo::SoloBound;
use table::SCALE;

use super::legs::Legs;
use super::prizes::PrizeSet;
use super::state::{MAX_WALKERS, RestState};
use crate::bits::members;

enum TeamBound<'a> {
    Solo(Box<SoloBound<'a>>),
    Shared(Box<SharedBound>),
}

struct Team<'a> {
    bound: TeamBound<'a>,
    /// The required prizes that this team alone can take.
    prizes: PrizeSet,
}

/// The bound of each team in one state. A leg changes only that of its walker's team.
#[derive(Clone, Copy, Default)]
pub(super) struct TeamBounds([u32; MAX_WALKERS]);

impl TeamBounds {
    pub(super) fn total(&self) -> u64 {
        self.0.iter().map(|&bound| u64::from(bound)).sum()
    }
}

pub(super) struct Bound<'a> {
    teams: Vec<Team<'a>>,
    /// By walker, an index of `teams`.
    team_of: Vec<usize>,
}

impl<'a> Bound<'a> {
    pub(super) fn new(legs: &Legs<'a>, start: &RestState) -> Self {
        let network = legs.network;
        let required = legs.precedence.required;
        let (territories, mut team_of) = bridges::territories(network);
        let mut team_prizes: Vec<PrizeSet> =
            territories.iter().map(|territory| territory.prizes & required).collect();
        // Copies of one key in two territories tie all the walkers into one team.
        let copies: u32 = team_prizes.iter().map(|prizes| prizes.count_ones()).sum();
        if copies > required.count_ones() {
            team_prizes = vec![required];
            team_of.fill(0);
        }
        let mut teams = Vec::with_capacity(team_prizes.len());
        for (team, prizes) in team_prizes.into_iter().enumerate() {
            let walkers: Vec<usize> =
                (0..team_of.len()).filter(|&walker| team_of[walker] == team).collect();
            let bound = if let [walker] = walkers[..] {
                let cuts = territories[team].cuts(network, prizes);
                TeamBound::Solo(Box::new(SoloBound::new(legs, start.site(walker), prizes, cuts)))
            } else {
                TeamBound::Shared(Box::new(SharedBound::new(legs, walkers, start, prizes)))
            };
            teams.push(Team { bound, prizes });
        }
        Self { teams, team_of }
    }

    pub(super) fn of_state(&mut self, state: &RestState) -> TeamBounds {
        let mut bounds = TeamBounds::default();
        for walker in 0..self.team_of.len() {
            bounds = self.after_leg(bounds, walker, state);
        }
        bounds
    }

    /// The bounds of `state`, given the `bounds` before `walker` took a leg to it.
    pub(super) fn after_leg(
        &mut self,
        mut bounds: TeamBounds,
        walker: usize,
        state: &RestState,
    ) -> TeamBounds {
        let team = &mut self.teams[self.team_of[walker]];
        let missing = state.missing & team.prizes;
        let scaled = match &mut team.bound {
            _ if missing == 0 => 0,
            TeamBound::Solo(solo) => solo.bound(state.site(walker), missing),
            TeamBound::Shared(shared) => shared.bound(state, missing),
        };
        // Costs are whole numbers, so the bound may be rounded up.
        let moves = (scaled + SCALE - 1) / SCALE;
        bounds.0[self.team_of[walker]] = moves.clamp(0, u32::MAX.into()) as u32;
        bounds
    }

    /// How far the `bounds` of `state` rise once the next leg of `walker` is known: it goes to the
    /// site `end`, costs `length` and takes `gains`. This is far quicker than [`Self::after_leg`].
    #[inline]
    pub(super) fn surcharge(
        &mut self,
        bounds: &TeamBounds,
        state: &RestState,
        walker: usize,
        end: usize,
        length: u32,
        gains: PrizeSet,
    ) -> u64 {
        // Penalties can take a bound below 0, and it is then stored as 0. The rise counts from the
        // lower number, so added to 0 it could overestimate.
        if bounds.0[self.team_of[walker]] == 0 {
            return 0;
        }
        let team = &mut self.teams[self.team_of[walker]];
        let missing = state.missing & team.prizes;
        let Some(prize) = members(gains & missing).next() else { return 0 };
        let counted = match &mut team.bound {
            TeamBound::Solo(solo) => solo.counted_for_leg(state.site(walker), end, missing, prize),
            TeamBound::Shared(shared) => shared.counted_for_leg(state, walker, missing, prize),
        };
        ((SCALE * i64::from(length) - counted) / SCALE).max(0) as u64
    }

    pub(super) fn bytes(&self) -> usize {
        let bytes = |team: &Team| match &team.bound {
            TeamBound::Solo(solo) => solo.bytes(),
            TeamBound::Shared(_) => 0,
        };
        self.teams.iter().map(bytes).sum()
    }
}
