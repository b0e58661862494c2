//! A lower bound on the cost of taking the required prizes that are still missing.
//!
//! Walkers who can reach the same prizes are a team. Teams take different prizes, so their bounds add up.

mod bridges;
mod penalties;
mod shared;
mod solo;
mod table;

use bridges::Survey;
use shared::Shared;
use solo::Solo;
use table::{SCALE, Table};

use super::astar::State;
use super::legs::Legs;
use super::network::Network;
use super::order::Order;
use super::prizes::Mask;

enum Team<'a> {
    Solo(Box<Solo<'a>>),
    Shared(Shared),
}

pub(super) struct Bound<'a> {
    /// Each with the required prizes that it alone can take.
    teams: Vec<(Team<'a>, Mask)>,
    team_of: Vec<usize>,
}

impl<'a> Bound<'a> {
    pub(super) fn new(network: &Network, order: &'a Order, legs: &Legs) -> Self {
        let (survey, start) = (Survey::new(network), State::start(order.tracked, &network.starts));
        let mut prizes: Vec<Mask> = survey.regions.iter().map(|region| region.prizes & order.required).collect();
        let mut team_of = survey.region_of;
        // Copies of one key in two regions tie them together.
        if prizes.iter().map(|prizes| prizes.count_ones()).sum::<u32>() > order.required.count_ones() {
            prizes = vec![order.required];
            team_of.fill(0);
        }
        let team = |(number, prizes): (usize, Mask)| {
            let walkers: Vec<usize> = (0..team_of.len()).filter(|&walker| team_of[walker] == number).collect();
            let team = match walkers[..] {
                [walker] => {
                    let cuts = survey.regions[number].cuts(network, prizes);
                    Team::Solo(Box::new(Solo::new(start.site(walker), prizes, cuts, legs, order)))
                }
                _ => Team::Shared(Shared::new(walkers, &start, prizes, Table::new(legs, prizes, |_, _| 0), network)),
            };
            (team, prizes)
        };
        Self { teams: prizes.into_iter().enumerate().map(team).collect(), team_of }
    }

    /// The bound for the team of `walker`.
    pub(super) fn of(&mut self, walker: usize, state: &State) -> u64 {
        let (team, prizes) = &mut self.teams[self.team_of[walker]];
        let scaled = match (team, state.missing & *prizes) {
            (_, 0) => 0,
            (Team::Solo(solo), missing) => solo.bound(state.site(walker), missing),
            (Team::Shared(shared), missing) => shared.bound(state, missing),
        };
        (scaled.max(0) as u64).div_ceil(SCALE as u64)
    }

    /// The bound for all teams but that of `walker`, given the `total` for all.
    pub(super) fn of_others(&mut self, walker: usize, state: &State, total: u64) -> u64 {
        if self.teams.len() == 1 { 0 } else { total - self.of(walker, state) }
    }

    pub(super) fn of_all(&mut self, state: &State) -> u64 {
        let mut of_team = vec![0; self.teams.len()];
        (0..self.team_of.len()).for_each(|walker| of_team[self.team_of[walker]] = self.of(walker, state));
        of_team.into_iter().sum()
    }

    pub(super) fn bytes(&self) -> usize {
        self.teams.iter().map(|(team, _)| if let Team::Solo(solo) = team { solo.bytes() } else { 0 }).sum()
    }
}
