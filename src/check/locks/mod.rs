//! Levels on which the only choice is which locks to spend keys on.
//!
//! Here every move can be taken back, holding more never hurts, and nothing is lost but what a
//! *lock* takes: a cell that spends counted items once and is floor from then on. Nothing else asks
//! for those items. So a player can at any time go and fetch whatever is within reach, come back,
//! and be no worse off. A state can therefore be won exactly if the state with all of that fetched
//! can, and that one depends only on the set of locks opened. The search is over those sets.
//! Without locks there is one set, and nothing can strand the player.

mod flood;
mod guide;
mod search;

use search::Sets;

use super::survey::{MAX_TRAPS, Trap};
use super::{Ask, Subject, Survey};
use crate::budget::{Meter, OutOfBudget};
use crate::graph::{Handling, Regions};
use crate::model::{Fate, Item, Tile};
use crate::rule::{Outcome, Probe, Properties, Writes};

/// What a lock takes.
type Price = Vec<(Item, u32)>;

pub(super) struct Locks<'a> {
    subject: &'a Subject<'a>,
    regions: &'a Regions,
    prices: Vec<(Tile, Price)>,
    /// Tiles that count as floor, to learn whether they are needed.
    without: &'a [Tile],
}

enum Stop {
    /// A handler does something that the argument above does not cover.
    Declined,
    OutOfBudget(OutOfBudget),
}

impl From<OutOfBudget> for Stop {
    fn from(cause: OutOfBudget) -> Self {
        Self::OutOfBudget(cause)
    }
}

impl<'a> Locks<'a> {
    /// `None` if the level is not of this kind.
    pub(super) fn survey(subject: &Subject, ask: Ask, meter: &mut Meter) -> Option<Survey> {
        let prices = prices(subject)?;
        let regions = Regions::contracted(subject.level, &subject.profile);
        let locks = Locks { subject, regions: &regions, prices, without: &[] };
        let sets = Sets::search(&locks, ask, meter)?;
        let (mut win, mut traps, mut fatal) = (None, Vec::new(), Vec::new());
        if ask == Ask::Everything {
            fatal = sets.fatal_plans();
            // Which of them fit in a limit on moves depends on distances, which are not known here.
            if subject.level.limit.is_some() && !fatal.is_empty() {
                return None;
            }
            if let Some(plan) = sets.winning_plan().filter(|_| !subject.needs_solver()) {
                win = Some(guide::to_win(&locks, &plan, &sets.bound)?);
            }
            for (plan, is_last_move_fatal) in fatal.iter().take(MAX_TRAPS) {
                traps.push(Trap {
                    route: guide::through(&locks, plan)?,
                    is_last_move_fatal: *is_last_move_fatal,
                });
            }
        }
        Some(Survey {
            solvable: sets.solvable(),
            win,
            more_traps: fatal.len() - traps.len(),
            traps,
            knows_traps: sets.knows_traps,
            stopped: sets.stopped,
            reached: sets.reached,
            ..Survey::blank(regions)
        })
    }

    /// Whether the level could be won with floor for the tiles `without`; `None` if the level is
    /// not of this kind.
    pub(super) fn is_solvable_without(
        subject: &Subject,
        regions: &Regions,
        without: &[Tile],
        meter: &mut Meter,
    ) -> Option<Result<bool, OutOfBudget>> {
        let sets = Sets::search(
            &Locks { subject, regions, prices: prices(subject)?, without },
            Ask::Win,
            meter,
        )?;
        sets.solvable().map(Ok).or(sets.stopped.map(Err))
    }

    fn price(&self, tile: Tile) -> Option<&Price> {
        self.prices.iter().find(|(lock, _)| *lock == tile).map(|(_, price)| price)
    }
}

/// The price of each kind of lock, if the level meets every condition that can be told in advance.
fn prices(subject: &Subject) -> Option<Vec<(Tile, Price)>> {
    let (level, profile, legend) = (subject.level, &subject.profile, subject.level.legend());
    let is_plain = |cell| profile.handling[subject.tile_at(cell).index()] == Handling::Floor;
    let fits =
        profile.shared.contains(Properties::SIMPLE - Properties::STAYS - Properties::KEEPS_COUNTS)
            && Regions::is_two_way(level)
            && level.start.fate == Fate::Playing
            && level.start.walkers().flatten().all(is_plain);
    if !fits {
        return None;
    }
    let is_lock = |tile: &Tile| !subject.promises(*tile, Properties::KEEPS_COUNTS);
    let mut prices = Vec::new();
    for lock in profile.tiles.iter().copied().filter(is_lock) {
        let mut ample = legend.empty_inventory();
        legend.items().for_each(|info| ample.set(info.item, info.max));
        let mut probe = Probe::new(&level.board, ample.clone());
        let reply = probe.enter(lock, None);
        if reply.outcome != Outcome::Pass
            || reply.writes != Writes::TAKEN
            || !subject.gifts(lock).is_empty()
        {
            return None;
        }
        let taken = ample.iter().map(|(item, count)| (item, count - probe.inventory().count(item)));
        prices.push((lock, taken.filter(|&(_, count)| count > 0).collect::<Price>()));
    }
    let is_only_for_locks = |item: Item| {
        let is_other_user = |tile: &Tile| {
            !is_lock(tile)
                && !subject.promises(*tile, Properties::PICKUP)
                && subject.info(*tile).items.contains(&item)
        };
        // A key fetched while the pocket is full would be wasted.
        subject.supply().count(item) <= legend.item(item).max
            && !profile.tiles.iter().any(is_other_user)
            && level.goal.needs.iter().all(|&(needed, _)| needed != item)
    };
    prices
        .iter()
        .flat_map(|(_, price)| price)
        .all(|&(item, _)| is_only_for_locks(item))
        .then_some(prices)
}
