//! What a strategy is given, and what it gives back.

use std::cell::OnceCell;

use crate::budget::{Meter, OutOfBudget};
use crate::graph::Profile;
use crate::model::Route;
use crate::rule::{Properties, TileInfo};
use crate::ruleset::{Level, Mechanics};

pub(crate) struct Job<'a> {
    pub(crate) level: &'a Level,
    pub(crate) wants_route: bool,
    pub(super) mechanics: Mechanics,
    /// Left for a strategy to ask for, as it takes a pass over the whole grid.
    profile: OnceCell<Profile>,
}

/// A finished search.
pub(crate) enum Found {
    /// The lowest cost or the highest count, any number if only yes or no is asked, and the route
    /// if one is wanted.
    Solved(u64, Option<Route>),
    /// By cell, the lowest cost of a walk that ends there.
    EachCell(Vec<Option<u64>>),
    Unsolvable,
}

/// Why a strategy gave no answer.
pub(crate) enum Stop {
    /// It cannot be exact here, for this reason, and hands the level back.
    Declined(String),
    OutOfBudget(OutOfBudget),
}

impl From<OutOfBudget> for Stop {
    fn from(cause: OutOfBudget) -> Self {
        Self::OutOfBudget(cause)
    }
}

/// The signature of a strategy's search.
pub(super) type Search = fn(&Job, &mut Meter) -> Result<Found, Stop>;

impl<'a> Job<'a> {
    pub(crate) fn new(level: &'a Level, wants_route: bool) -> Self {
        Self { level, wants_route, mechanics: level.mechanics(), profile: OnceCell::new() }
    }

    pub(crate) fn profile(&self) -> &Profile {
        self.profile.get_or_init(|| Profile::new(self.level))
    }

    /// Declines with `reason` unless `holds`.
    pub(super) fn require(holds: bool, reason: &str) -> Result<(), Stop> {
        if holds { Ok(()) } else { Err(Stop::Declined(reason.into())) }
    }

    /// Declines unless every handler present promises `properties`.
    pub(super) fn require_all(&self, properties: Properties) -> Result<(), Stop> {
        let profile = self.profile();
        let Some(missing) = properties.iter().find(|&one| !profile.shared.contains(one)) else {
            return Ok(());
        };
        Err(Stop::Declined(match profile.lacking(self.level, missing) {
            Some(tile) => unpromised(self.level.legend().tile(tile), missing),
            None => "there is a carrying limit".into(),
        }))
    }
}

/// Why a tile that does not promise one `property` is in the way.
pub(super) fn unpromised(tile: &TileInfo, property: Properties) -> String {
    let might = match property {
        Properties::LOCAL => "look at or change other cells",
        Properties::STAYS => "change its cell",
        Properties::UNDIRECTED => "depend on the direction, or move the walker",
        Properties::MONOTONE => "treat a walker who holds more worse",
        Properties::KEEPS_KEYS => "take a key away",
        Properties::KEEPS_COUNTS => "use something up",
        _ => "act differently by what is held",
    };
    let name = property.iter_names().next().map_or("", |(name, _)| name);
    format!("the {} can {might} (it is not {name})", tile.title())
}
