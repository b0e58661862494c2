//! What a check finds, as plain values.

use std::fmt;
use std::str::FromStr;

use super::Progression;
use crate::budget::OutOfBudget;
use crate::error::Error;
use crate::model::{Move, Position, Route};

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
    /// The rounds in which the level opens up; `None` if a budget ran out first.
    pub progression: Option<Progression>,
    /// Each kind of key on the map of a level that can be won.
    pub keys: Vec<Key>,
    /// Why some question was left open, if one was.
    pub out_of_budget: Option<OutOfBudget>,
    pub(super) knows_soft_locks: bool,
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
            Kind::ItemOutOfReach | Kind::RoomOutOfReach => self.progression.is_some(),
            Kind::DoorWithoutKey | Kind::KeyWithoutDoor | Kind::DoorBypassed | Kind::Unmatched => {
                true
            }
        }
    }
}

/// One fault or warning. `Display` gives its message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of thing was found.
    pub kind: Kind,
    /// Why the goal or an item cannot be reached.
    pub cause: Option<Cause>,
    /// In the designer's words. Names from the level's files stand in it unescaped.
    pub message: String,
    /// The cells that it is about; for a soft-lock, the cell of the fatal move.
    pub cells: Vec<Position>,
    /// The doors, keys and obstacles that the message blames.
    pub blamed: Vec<Position>,
    /// For a soft-lock: moves from the start, of which the last is fatal.
    pub route: Option<Route>,
}

impl Finding {
    pub(super) fn new(kind: Kind, message: String, cells: Vec<Position>) -> Self {
        Self { kind, cause: None, message, cells, blamed: Vec::new(), route: None }
    }

    /// For a soft-lock: the move after which all is lost.
    pub(super) fn fatal_move(&self) -> Option<Move> {
        self.route.as_ref()?.moves().last().copied()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What sort of thing a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No route wins.
    Unsolvable,
    /// A move leaves the player alive, with no way to win.
    SoftLock,
    /// No route gets to a key, a treasure, a switch or an exit.
    ItemOutOfReach,
    /// No route gets to a stretch of floor.
    RoomOutOfReach,
    /// Nothing on the map gives what a door needs.
    DoorWithoutKey,
    /// Nothing on the map, nor the goal, needs a key.
    KeyWithoutDoor,
    /// Open ground joins all sides of a door.
    DoorBypassed,
    /// The level's file holds something that was not understood, or a start or an exit in a wall.
    /// The verdict rests on ignoring it.
    Unmatched,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Unsolvable,
        Self::SoftLock,
        Self::ItemOutOfReach,
        Self::RoomOutOfReach,
        Self::DoorWithoutKey,
        Self::KeyWithoutDoor,
        Self::DoorBypassed,
        Self::Unmatched,
    ];

    /// Its name in reports and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unsolvable => "unsolvable",
            Self::SoftLock => "soft-lock",
            Self::ItemOutOfReach => "item-out-of-reach",
            Self::RoomOutOfReach => "room-out-of-reach",
            Self::DoorWithoutKey => "door-without-key",
            Self::KeyWithoutDoor => "key-without-door",
            Self::DoorBypassed => "door-bypassed",
            Self::Unmatched => "unmatched",
        }
    }

    /// Whether it fails a check by default. The other kinds are warnings.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Unsolvable | Self::SoftLock)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Error::choose("kind", name, Self::ALL, Self::name)
    }
}

/// The root of why something cannot be reached. A switch counts as the key of its gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A key is needed that is nowhere on the map.
    NoSuchKey,
    /// A key lies behind a door that needs it.
    KeyBehindOwnDoor,
    /// Several keys lock each other in.
    KeyCycle,
    /// Keys that are counted or spent do not go round.
    TooFewKeys,
    /// Walls leave no way there.
    WalledOff,
    /// Something else is in the way, such as a ledge, a pit or a block.
    Obstacle,
    /// The map has no exit.
    NoExit,
    /// Every win takes more moves than the limit allows.
    TooFewMoves,
    /// No single cell is to blame: no route meets all of the goal at once.
    GoalNeverMet,
}

impl Cause {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoSuchKey => "no-such-key",
            Self::KeyBehindOwnDoor => "key-behind-own-door",
            Self::KeyCycle => "key-cycle",
            Self::TooFewKeys => "too-few-keys",
            Self::WalledOff => "walled-off",
            Self::Obstacle => "obstacle",
            Self::NoExit => "no-exit",
            Self::TooFewMoves => "too-few-moves",
            Self::GoalNeverMet => "goal-never-met",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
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
