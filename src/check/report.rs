//! What a check finds, as plain values.

use super::finding::{Finding, Kind};
use super::rounds::Progression;
use crate::budget::OutOfBudget;
use crate::model::{Position, Route};

/// All that [`Checker::check`](super::Checker::check) learnt of one level. Whatever it states is
/// proved, also when a budget ran out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Report {
    /// Whether the level can be won; `None` if a budget left that open.
    pub solvable: Option<bool>,
    /// A route that wins, though not always the shortest. Where the goal asks for the most of an item,
    /// a budget may run out after `solvable` is known and before this is.
    pub route: Option<Route>,
    /// Where the goal asks for the most of an item: that most, which `route` collects.
    pub collected: Option<u64>,
    /// Faults first, soft-locks by the length of their routes, then warnings.
    pub findings: Vec<Finding>,
    /// How many more fatal moves there are than the 100 that `findings` lists at most.
    pub soft_locks_omitted: usize,
    /// Whether there may be fatal moves that are neither listed nor counted. The search stops
    /// listing them soon after it has proved that there is one.
    pub soft_locks_partial: bool,
    /// The rounds in which the level opens up; `None` if a budget ran out first.
    pub progression: Option<Progression>,
    /// Each kind of key on the map of a level that can be won.
    pub keys: Vec<Key>,
    /// Why some question was left open, if one was.
    pub out_of_budget: Option<OutOfBudget>,
    pub(super) knows_soft_locks: bool,
    pub(super) knows_missables: bool,
}

impl Report {
    /// Whether every question was answered.
    pub fn is_complete(&self) -> bool {
        self.out_of_budget.is_none()
    }

    /// Whether it is proved that the level can be won and cannot strand the player.
    pub fn is_sound(&self) -> bool {
        self.solvable == Some(true) && self.knows_soft_locks && self.soft_lock().is_none()
    }

    /// The soft-lock with the shortest route.
    pub fn soft_lock(&self) -> Option<&Finding> {
        self.findings_of(Kind::SoftLock).next()
    }

    /// The findings of one kind.
    pub fn findings_of(&self, kind: Kind) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.kind == kind)
    }

    /// Whether the search for `kind` was finished, so that finding none proves that there is none.
    pub(crate) fn is_settled(&self, kind: Kind) -> bool {
        match kind {
            Kind::Unsolvable => self.solvable.is_some(),
            Kind::SoftLock => self.knows_soft_locks,
            Kind::Missable => self.knows_missables,
            Kind::ItemOutOfReach | Kind::RoomOutOfReach => self.progression.is_some(),
            Kind::DoorWithoutKey | Kind::KeyWithoutDoor | Kind::DoorBypassed | Kind::Unmatched => {
                true
            }
        }
    }
}

/// One kind of key, with all its copies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Key {
    /// The name of the item that it gives, such as `a` or `small key`.
    pub name: String,
    /// Where it lies.
    pub cells: Vec<Position>,
    /// Whether the level could not be won, or would yield less, with floor in place of all of
    /// `cells`; `None` if a budget left that open.
    pub required: Option<bool>,
}
