//! A lower bound on the cost of taking the required prizes that are still missing.
//!
//! Walkers who can reach the same prizes are a team. Teams take different prizes, so their bounds add up.

mod bridges;
mod penalties;
mod shared;
mod solo;
mod table;

use bridges::Territories;
use shared::Shared;
use solo::Solo;
use table::{SCALE, Table};

use super::MAX_WALKERS;
use super::astar::State;
use super::legs::Legs;
use super::prizes::Mask;
use crate::bits::members;

enum Team<'a> {
    Solo(Box<Solo<'a>>),
    Shared(Box<Shared>),
}

/// The bound of each team.
#[derive(Clone, Copy, Default)]
pub(super) struct Shares([u32; MAX_WALKERS]);

impl Shares {
    pub(super) fn total(&self) -> u64 {
        self.0.iter().map(|&share| u64::from(share)).sum()
    }
}

pub(super) struct Bound<'a> {
    /// Each with the required prizes that it alone can take.
    teams: Vec<(Team<'a>, Mask)>,
    team_of: Vec<usize>,
}

impl<'a> Bound<'a> {
    pub(super) fn new(legs: &Legs<'a>) -> Self {
        let (network, order) = (legs.network, legs.order);
        let (territories, start) =
            (Territories::new(network), State::start(order.tracked, &network.starts));
        let mut prizes: Vec<Mask> =
            territories.all.iter().map(|territory| territory.prizes & order.required).collect();
        let mut team_of = territories.of_walker;
        // Copies of one key in two territories tie them together.
        if prizes.iter().map(|prizes| prizes.count_ones()).sum::<u32>()
            > order.required.count_ones()
        {
            prizes = vec![order.required];
            team_of.fill(0);
        }
        let team = |(number, prizes): (usize, Mask)| {
            let walkers: Vec<usize> =
                (0..team_of.len()).filter(|&walker| team_of[walker] == number).collect();
            let team = match walkers[..] {
                [walker] => {
                    let cuts = territories.all[number].cuts(network, prizes);
                    Team::Solo(Box::new(Solo::new(start.site(walker), prizes, cuts, legs, order)))
                }
                _ => Team::Shared(Box::new(Shared::new(
                    walkers,
                    &start,
                    prizes,
                    Table::new(legs, prizes, |_, _| 0),
                    network,
                ))),
            };
            (team, prizes)
        };
        Self { teams: prizes.into_iter().enumerate().map(team).collect(), team_of }
    }

    pub(super) fn of_start(&mut self, state: &State) -> Shares {
        (0..self.team_of.len())
            .fold(Shares::default(), |shares, walker| self.after_leg(shares, walker, state))
    }

    /// The bound of `state`, given the `shares` before `walker` took a leg to it.
    pub(super) fn after_leg(&mut self, mut shares: Shares, walker: usize, state: &State) -> Shares {
        let (team, prizes) = &mut self.teams[self.team_of[walker]];
        let scaled = match (team, state.missing & *prizes) {
            (_, 0) => 0,
            (Team::Solo(solo), missing) => solo.bound(state.site(walker), missing),
            (Team::Shared(shared), missing) => shared.bound(state, missing),
        };
        shares.0[self.team_of[walker]] =
            ((scaled + SCALE - 1) / SCALE).clamp(0, u32::MAX.into()) as u32;
        shares
    }

    /// How far the bound of `state` rises if the next leg of `walker` is known: it goes to `end`,
    /// costs `length` and takes `gains`. This is far quicker than the bound after that leg.
    #[inline]
    pub(super) fn surcharge(
        &mut self,
        state: &State,
        walker: usize,
        (end, length): (usize, u32),
        gains: Mask,
    ) -> u64 {
        let (team, prizes) = &mut self.teams[self.team_of[walker]];
        let (missing, length) = (state.missing & *prizes, SCALE * i64::from(length));
        let scaled = match (team, members(gains & missing).next()) {
            (_, None) => 0,
            (Team::Solo(solo), Some(prize)) => {
                length - solo.allowance((state.site(walker), end), missing, prize)
            }
            (Team::Shared(shared), Some(prize)) => {
                length - shared.allowance(state, walker, missing, prize)
            }
        };
        (scaled / SCALE).max(0) as u64
    }

    pub(super) fn bytes(&self) -> usize {
        self.teams
            .iter()
            .map(|(team, _)| if let Team::Solo(solo) = team { solo.bytes() } else { 0 })
            .sum()
    }
}
