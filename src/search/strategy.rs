//! The list of strategies, and what the solver needs of each.

use std::fmt;
use std::str::FromStr;

use super::job::Search;
use super::{Job, Stop, closure, general, landmarks, layered};
use crate::error::Error;
use crate::ruleset::Mechanics;

/// A way to find the answer. All that accept a level give the same answer on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// One flood, in which doors wait for their keys. For counts and yes-or-no goals where nothing
    /// is ever lost and every move can be undone.
    Closure,
    /// A* from key to key, over a graph with the plain cells contracted away. For many keys or
    /// several walkers, where things are kept and only open doors.
    Landmarks,
    /// A search over the grid with one layer for each inventory. For handlers that are local and
    /// change at most a few cells.
    Layered,
    /// A search of the state graph itself, guided by a lower bound where it can find one. For
    /// everything.
    General,
    /// A search of the state graph in order of cost, with no bound. It is the reference for the
    /// others, and runs only if it is asked for.
    Plain,
}

/// What the front door needs of a strategy.
pub(super) struct Entry {
    name: &'static str,
    /// The mechanics with which it can be exact. It is offered no level that has any other.
    supported: Mechanics,
    /// Whether it is exact on a level that has only those mechanics.
    accepts: fn(&Job) -> Result<(), Stop>,
    /// Whether it is also likely to beat those after it.
    pub(super) volunteers: fn(&Job) -> Result<(), Stop>,
    pub(super) search: Search,
}

impl Entry {
    /// Declines unless the strategy is exact on the level.
    pub(super) fn accepts(&self, job: &Job) -> Result<(), Stop> {
        match job.mechanics.difference(self.supported).in_words() {
            Some(reason) => Err(Stop::Declined(reason.into())),
            None => (self.accepts)(job),
        }
    }
}

impl Strategy {
    /// Every strategy that the solver can choose, in the order in which they are offered a level.
    /// [`Plain`](Self::Plain) is not among them.
    pub const ALL: &[Self] = &[Self::Closure, Self::Landmarks, Self::Layered, Self::General];

    /// Every strategy that can be asked for by name.
    pub(crate) const NAMED: &[Self] =
        &[Self::Closure, Self::Landmarks, Self::Layered, Self::General, Self::Plain];

    pub(super) fn entry(self) -> Entry {
        let entry = |name, supported, accepts, search| Entry {
            name,
            supported,
            accepts,
            volunteers: |_| Ok(()),
            search,
        };
        match self {
            Self::Closure => {
                entry("closure", closure::SUPPORTED, closure::accepts, closure::search)
            }
            Self::Landmarks => Entry {
                volunteers: landmarks::volunteers,
                ..entry("landmarks", landmarks::SUPPORTED, landmarks::accepts, landmarks::search)
            },
            Self::Layered => Entry {
                volunteers: layered::volunteers,
                ..entry("layered", layered::SUPPORTED, layered::accepts, layered::search)
            },
            Self::General => entry("general", Mechanics::all(), |_| Ok(()), general::search),
            Self::Plain => Entry {
                volunteers: |_| Job::require(false, "it is the reference, and must be asked for"),
                ..entry("plain", Mechanics::all(), |_| Ok(()), general::plain_search)
            },
        }
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// What it needs of a level, in words.
    pub(crate) fn condition(self) -> &'static str {
        match self {
            Self::Closure => {
                "nothing is ever lost and every move can be undone, so one flood is enough"
            }
            Self::Landmarks => "few cells matter, and keys are kept and only open things",
            Self::Layered => {
                "a step depends only on glyphs, move and inventory, and few cells can change"
            }
            Self::General => "it takes whatever the others cannot",
            Self::Plain => "it takes everything",
        }
    }

    /// Why it would not take `level` if the choice were left to the solver.
    pub(crate) fn objection(self, level: &crate::ruleset::Level) -> Option<String> {
        let (entry, job) = (self.entry(), Job::new(level, false));
        match entry.accepts(&job).and_then(|()| (entry.volunteers)(&job)) {
            Err(Stop::Declined(reason)) => Some(reason),
            _ => None,
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Error::choose("strategy", name, Self::NAMED, Self::name)
    }
}
