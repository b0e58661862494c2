//! A game between two legs.

use super::prizes::PrizeSet;

/// A state has one byte for each walker.
pub(super) const MAX_WALKERS: usize = 8;

/// Where each walker rests, and what is left to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RestState {
    /// The tracked prizes that are not held. It is empty once the game is won.
    pub(super) missing: PrizeSet,
    /// By walker. The entries past the last walker are 0.
    pub(super) sites: [u8; MAX_WALKERS],
}

impl RestState {
    pub(super) fn new(missing: PrizeSet, sites: &[u8]) -> Self {
        let mut state = Self { missing, sites: [0; MAX_WALKERS] };
        state.sites[..sites.len()].copy_from_slice(sites);
        state
    }

    #[inline]
    pub(super) fn site(&self, walker: usize) -> usize {
        self.sites[walker].into()
    }

    /// The prizes that count as held, which include all that are not tracked.
    #[inline]
    pub(super) fn held(&self) -> PrizeSet {
        !self.missing
    }
}
